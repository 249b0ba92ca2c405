"""Markdown, with the fences of MyST, Quarto and R Markdown.

markdown-it gives the blocks. It gives no columns, so what is inside them is left to `scan`.
"""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from proofcheck.documents.readers.located import Located
from proofcheck.documents.readers.macros import Macros
from proofcheck.documents.readers.parts import Annotation, Begin, Break, End, Heading, Part, Prose
from proofcheck.documents.readers.scanning import Mark, formula_parts, scan

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w#\"']).*?\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_QUOTE_SIGNS = re.compile(r"[ \t]*(?:>[ \t]?)+")
_DIRECTIVE = re.compile(r"\{(?:prf:)?([\w-]+)\}\s*(.*)")
_PROSE_DIRECTIVES = re.compile(
    "note|tip|hint|warning|caution|danger|error|attention|important|admonition|dropdown|margin"
    "|theorem|lemma|corollary|proposition|proof|definition|example|remark|exercise|solution"
    "|property|observation|assumption|conjecture"
)
_OPTIONS = re.compile(r"(?:[ \t]*:[\w-]+:.*\n)*")
_COLONS = re.compile(r"(?m)^[ \t]*:{3,}[ \t]*(.*)$")
_DIVISION = re.compile(r"[{.#\s]*(?:prf:|callout-)?([A-Za-z]+)")
_DEEPEST = 8


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


def read_markdown(text: Located, macros: Macros, depth: int = 0) -> Iterator[Part]:
    if front := _FRONT_MATTER.match(text.text):
        text = text.blanked([front.span()])
    lines = [0, *(m.end() for m in re.finditer("\n", text.text)), len(text.text)]
    tokens = _parser().parse(text.text)
    quoted = (range(*t.map) for t in tokens if t.type == "blockquote_open" and t.map)
    signs = (_QUOTE_SIGNS.match(text.text, lines[n]) for span in quoted for n in span)
    text = text.blanked(sign.span() for sign in signs if sign)
    marks = list(_divisions(text))
    for place, token in enumerate(tokens):
        if token.map and (start := lines[token.map[0]]) < (end := lines[token.map[1]]):
            block = text[start:end]
            if token.type == "fence":
                marks.append(Mark(start, end, tuple(_fence(token, block, macros, depth))))
            elif token.type == "heading_open" and "$$" not in block.text:
                heading = Heading(block, tokens[place + 1].content, int(token.tag[1]))
                marks.append(Mark(start, end, (heading,)))
            else:
                marks += _block_marks(token.type, block, start)
    for part in scan(text, marks, macros, is_tex=False):
        if isinstance(part, Prose) and "command" in part.source.text:
            macros.expanded(part.source)  # for the definitions that stand outside mathematics
            macros.problems.clear()
        yield part


def _block_marks(kind: str, block: Located, start: int) -> Iterator[Mark]:
    end = start + len(block.text)
    if kind == "code_block" and not re.match(r"\s*(?:\$\$|\\\[|\\begin)", block.text):
        yield Mark(start, end)
    elif kind == "blockquote_open":
        yield Mark(start, start, (Begin(block, "quote"),))
        yield Mark(end, end, (End(block, "quote"),))
    elif kind == "list_item_open" and (bullet := re.match(r"\s*\S+", block.text)):
        yield Mark(start, start + bullet.end(), (Break(block, "item"),))
    elif kind == "hr":
        yield Mark(start, end, (Break(block, "rule"),))
    elif kind == "tr_open":
        for bar in re.finditer(r"\|", block.text):
            yield Mark(start + bar.start(), start + bar.end(), (Break(block, "cell"),))


def _divisions(text: Located) -> Iterator[Mark]:
    """`::: {.theorem}` and `:::{prf:proof}`."""
    names: list[str] = []
    for fence in _COLONS.finditer(text.text):
        source = text[fence.start() : fence.end()]
        if name := _DIVISION.match(fence[1]):
            names.append(name[1].lower())
            yield Mark(*fence.span(), (Begin(source, names[-1]),))
        elif names:
            yield Mark(*fence.span(), (End(source, names.pop()),))


def _fence(token: Token, block: Located, macros: Macros, depth: int) -> Iterator[Part]:
    first = block.text.find("\n") + 1
    closer = re.search(r"(?m)^[ \t]*(?:`{3,}|~{3,})\s*\Z", block.text[first:])
    inside = block[first : first + closer.start() if closer else None]
    directive = _DIRECTIVE.match(token.info.strip())
    name = directive[1] if directive else token.info.strip().partition(" ")[0]
    if not first or not inside.text.strip():
        return
    if directive and (options := _OPTIONS.match(inside.text)):
        inside = inside[options.end() :]
    if name in ("proof", "proofcheck") and "prf:" not in token.info:
        yield Annotation(inside, fenced=True)
    elif name == "math":
        yield from formula_parts(inside, True, macros)
    elif directive and _PROSE_DIRECTIVES.fullmatch(name) and depth < _DEEPEST:
        yield Begin(block, name, directive[2])
        yield from read_markdown(inside, macros, depth + 1)
        yield End(block, name)
