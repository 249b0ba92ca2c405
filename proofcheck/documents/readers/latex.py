"""LaTeX. Comments, inputs and macros are dealt with first, and then the structure is read.

pylatexenc is asked for one token or argument at a time. A tree of the whole file would let one
unclosed brace swallow all that follows.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pylatexenc.latexwalker import LatexWalker, LatexWalkerError

from proofcheck.documents import limits
from proofcheck.documents.readers.located import Located, Sources, joined
from proofcheck.documents.readers.macros import Macros, argument_at
from proofcheck.documents.readers.parts import Begin, Break, End, Heading, Part, Problem
from proofcheck.documents.readers.scanning import DISPLAYS, Mark, comment_parts, scan
from proofcheck.language.reader import contents
from proofcheck.language.syntax import ReadError
from proofcheck.terms.span import Span

_HIDDEN = re.compile(
    r"""
      %(?P<comment>[^\n]*)
    | \\begin\{(?P<name>verbatim\*?|Verbatim|lstlisting|minted|comment|tikzpicture|algorithmic
                       |alltt)\}.*?(?:\\end\{(?P=name)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<fence>[^\w\s{\[])[^\n]*?(?P=fence)
    | \\(?:url|href|texttt|lstinline)\{[^{}\n]*\}
    | \\(?P<input>input|include|subfile|(?P<package>usepackage)(?:\[[^\]\n]*\])?)
      (?:\s*\{(?P<path>[^{}\n]*)\}|[ ](?P<bare>[\w./-]+))
    | (?P<other>\\.)
    """,
    re.VERBOSE | re.DOTALL,
)
_LEVELS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_STRUCTURE = re.compile(rf"\\(?:begin|end|item|par|{'|'.join(_LEVELS)})(?![A-Za-z])|\\.|&")
_THEOREM = re.compile(r"\\newtheorem\*?\s*\{(\w+)\}\s*(?:\[\w+\])?\s*\{(\w+)")


class LatexReader:
    def __init__(self, sources: Sources, path: str, follow_inputs: bool) -> None:
        self.inputs: list[str] = []
        self._sources, self._follows = sources, follow_inputs
        self._folder = Path(path).parent
        self._macros = Macros(has_groups=True)
        self._active = [os.path.realpath(path)]
        self._asides: dict[int, list[Part]] = {}  # by the offset of the blank that they leave

    def read(self, text: Located) -> Iterator[Part]:
        text = self._macros.expanded(self._flattened(text, self._folder))
        for problem in self._macros.problems:
            self._asides.setdefault(problem.source.starts[0], []).append(problem)
        marks = [
            Mark(at, at, tuple(self._asides.pop(offset)))
            for at, offset in enumerate(text.starts)
            if offset in self._asides
        ]
        begin, end = text.text.find(r"\begin{document}"), text.text.find(r"\end{document}")
        names = {match[1]: match[2].lower() for match in _THEOREM.finditer(text.text)}
        text = text.blanked([(0, max(begin, 0)), (end, len(text.text) if end >= 0 else end)])
        return scan(text, [*marks, *_structure(text, names)], Macros(), is_tex=True)

    def _flattened(self, text: Located, folder: Path) -> Located:
        """With its inputs put in, and a blank for each comment or piece of code."""
        pieces, done = [], 0
        for found in _HIDDEN.finditer(text.text):
            if found["other"]:
                continue
            source = text[found.start() : found.end()]
            pieces += [text[done : found.start()], source[:1].standing_for(" ")]
            done = found.end()
            parts: tuple[Part, ...] = ()
            if found["comment"] is not None:
                parts = comment_parts(source[1:])
                # A line that holds only a comment does not end a paragraph.
                done += not text.text[text.text.rfind("\n", 0, done) + 1 : found.start()].strip()
            elif found["input"]:
                try:
                    name, is_package = found["path"] or found["bare"] or "", found["package"]
                    for each in name.split(",") if is_package else [name]:
                        pieces.append(self._input(each.strip(), bool(is_package), folder))
                except ReadError as error:
                    parts = (Problem(source, f"`{source.text}` was not read: {error.message}"),)
            if parts:
                self._asides.setdefault(source.starts[0], []).extend(parts)
        return joined([*pieces, text[done:]])

    def _input(self, name: str, is_package: bool, folder: Path) -> Located:
        """A package is read only if it is the author's own, for its macros."""
        suffix = ".sty" if is_package else "" if name.endswith((".tex", ".sty")) else ".tex"
        paths = [os.path.normpath(base / (name + suffix)) for base in (self._folder, folder)]
        can_read = self._follows and name.isprintable()
        path = next((p for p in paths if can_read and os.path.isfile(p)), paths[0])
        if is_package and not (can_read and os.path.isfile(path)):
            return Located("")
        if not can_read:
            raise _refusal("other files are not followed here")
        self.inputs.append(path)
        if os.path.realpath(path) in self._active:
            raise _refusal("it leads back to itself")
        if len(self._active) > limits.INPUT_DEPTH or len(self.inputs) > limits.INPUTS:
            raise _refusal("there are too many inputs")
        text = self._sources.add(path, contents(Path(path)))
        if (begin := text.text.find(r"\begin{document}")) >= 0:  # a subfile
            text = text[begin + len(r"\begin{document}") : text.text.find(r"\end{document}")]
        self._active.append(os.path.realpath(path))
        text = self._flattened(text, Path(path).parent)
        self._active.pop()
        return text


def _refusal(message: str) -> ReadError:
    return ReadError(Span(1, 1, 1, 2), message)


def _structure(text: Located, theorems: dict[str, str]) -> Iterator[Mark]:
    walker = LatexWalker(text.text, tolerant_parsing=True)
    for found in _STRUCTURE.finditer(text.text):
        start, source = found.start(), text[found.start() : found.end()]
        word = found[0][1:]
        if found[0] == "&" or word in ("item", "par"):
            kind = {"": "cell", "item": "item", "par": "paragraph"}[word]
            yield Mark(start, found.end(), (Break(source, kind),))
        elif word in _LEVELS:
            after = _option(text.text, found.end() + text.text.startswith("*", found.end()))[1]
            if title := argument_at(text.text, after):
                words = " ".join(text.text[title[0] : title[1]].split())
                yield Mark(start, title[2], (Heading(source, words, _LEVELS[word]),))
        elif word in ("begin", "end"):
            try:
                token = walker.get_token(start)
            except LatexWalkerError:
                continue
            name, end = str(token.arg).rstrip("*"), token.pos + token.len
            if token.tok.endswith("environment") and not re.fullmatch(f"{DISPLAYS}|math", name):
                name = theorems.get(name, name.lower())
                words, after = _option(text.text, end)
                if word == "begin":
                    yield Mark(start, after, (Begin(source, name, words),))
                else:
                    yield Mark(start, end, (End(source, name),))


def _option(text: str, start: int) -> tuple[str, int]:
    found = re.compile(r"\[([^\]\n]*)\]").match(text, start)
    return (found[1], found.end()) if found else ("", start)
