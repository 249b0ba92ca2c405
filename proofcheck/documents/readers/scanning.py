"""Finding the mathematics between the marks of a format's structure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from proofcheck.documents import limits
from proofcheck.documents.readers.located import Located
from proofcheck.documents.readers.macros import Macros
from proofcheck.documents.readers.parts import (
    Annotation,
    Begin,
    Break,
    End,
    Formula,
    Part,
    Problem,
    Prose,
    Reasons,
)

DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray"
_IN_ALL = rf"""
      (?P<environment> \\begin\s*\{{(?P<name>(?:{DISPLAYS}|math)\*?)\}} )
    | (?P<dollars>     \$\$? )
    | (?P<paragraph>   \n[ \t]*\n\s* )
    | (?P<bracket>     \\[(\[] )
"""
_IN_TEX = re.compile(_IN_ALL + r"| \\.", re.VERBOSE)
_IN_MARKDOWN = re.compile(
    r"(?P<doubled> \\\\[(\[] ) | (?P<role> \{math\}` | \$` ) |"
    + _IN_ALL
    + r"""
    | \\.
    | (?P<code>    `+ )
    | (?P<struck>  ~~(?=\S) [^~\n]+ ~~ )
    | (?P<html>    <!-- | <(?:code|pre|script|style)\b )
    | (?P<comment> (?<!\S) %[ \t]*(?:proofcheck:|by\ ).* )
    | (?P<step>    \[(?P<closes>/)?(?P<tag>step|proofplan|guided)
                   (?::(?P<title>(?:\$[^$\n]*\$|[^\]\n$]|\$(?![^$\n]*\$)){0,300}))?\] )
    """,
    re.VERBOSE,
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_DOLLAR = re.compile(r"\\(?:text|mbox)\w*\{(?:[^{}$]|\$[^$]*\$)*\}|\\.|(\$)", re.DOTALL)
_SENTENCE = re.compile(r"(?m)\n[ \t]*\n[^\w\\\n]*(?:[A-Za-z]{2,},? ){2}|^#+ |^\\(?:sub)*section")
_WORDS = re.compile(r"(?<![\\{\w])[A-Za-z]{3,}[,.]? [A-Za-z]{2,}\b")
_CLOSERS = {"$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}
_CLOSERS |= {"{math}`": "`", "$`": "`$"}
_ASIDES = (Annotation, Reasons, Problem)


@dataclass(frozen=True)
class Mark:
    """A stretch that is not prose, and what stands for it."""

    start: int
    end: int
    parts: tuple[Part, ...] = ()


def comment_parts(comment: Located) -> tuple[Part, ...]:
    """What the inside of a comment says to the checker, if anything."""
    if said := re.match(r"[\s%]*proofcheck:\s*(?=\S)", comment.text):
        return (Annotation(comment[said.end() :].stripped()),)
    if said := re.fullmatch(r"\s*by\s+(\w+(?:\s*,\s*\w+)*)\s*", comment.text):
        return (Reasons(comment[said.start(1) : said.end(1)]),)
    return ()


def formula_parts(inside: Located, display: bool, macros: Macros) -> list[Part]:
    """Outside LaTeX files, a `%` straight after a digit is meant as a percentage."""
    comments = [m for m in re.finditer(r"(?s:\\.)|(?<!\d)%(.*)", inside.text) if m[1] is not None]
    parts = [p for m in comments for p in comment_parts(inside[m.start(1) : m.end()])]
    source = macros.expanded(inside.blanked(m.span() for m in comments)).stripped()
    parts += macros.problems
    macros.problems.clear()
    return [*parts, Formula(source, display)] if source.text else parts


def scan(text: Located, marks: Sequence[Mark], macros: Macros, is_tex: bool) -> Iterator[Part]:
    """Structure that seems to begin inside a formula, such as a row's leading `+`, is dropped."""
    pattern = _IN_TEX if is_tex else _IN_MARKDOWN
    ahead = sorted(marks, key=lambda mark: mark.start)[::-1]
    done = position = 0
    found = pattern.search(text.text)
    while found or ahead:
        if ahead and (found is None or ahead[-1].start <= found.start()):
            mark: Mark | None = ahead.pop()
        elif found:
            mark, position = _meaning(text, found, macros, is_tex), found.end()
        if mark:
            if mark.start > done:
                yield Prose(text[done : mark.start])
            while ahead and ahead[-1].start < mark.end:
                yield from (p for p in ahead.pop().parts if isinstance(p, _ASIDES))
            yield from mark.parts
            done = max(done, mark.end)
            position = max(position, done)
        if found and found.start() < position:
            found = pattern.search(text.text, position)
    if done < len(text.text):
        yield Prose(text[done:])


def _meaning(text: Located, found: re.Match[str], macros: Macros, is_tex: bool) -> Mark | None:
    (start, after), opener = found.span(), found[0]
    source = text[start:after]
    match found.lastgroup:
        case None:
            return None
        case "paragraph":
            return Mark(start, start + 1, (Break(source, "paragraph"),))
        case "struck":
            return Mark(start, after)
        case "comment":
            return Mark(start, after, comment_parts(source[1:]))
        case "step":
            tag, title = found["tag"], (found["title"] or "").strip()
            return Mark(
                start, after, (End(source, tag) if found["closes"] else Begin(source, tag, title),)
            )
        case "code":
            closer = re.compile(rf"(?<!`){opener}(?!`)").search(
                text.text, after, _paragraph_end(text, after)
            )
            return Mark(start, closer.end()) if closer else None
        case "html":
            ending = "-->" if opener == "<!--" else f"</{opener[1:]}>"
            if _last_place(text.text, ending) < after:
                return None
            end = text.text.find(ending, after)
            return Mark(start, end + len(ending), comment_parts(text[after:end]))
    if opener == "$":
        end = _closing_dollar(text, after)
        if not is_tex and (
            end < 0 or _is_money(text.text[after:end], text.text[end + 1 : end + 2])
        ):
            return None
        ending = "$"
    else:
        ending = _CLOSERS.get(opener) or rf"\end{{{found['name']}}}"
        end = _closing(text.text, after, opener, ending)
    if end < 0:
        if found.lastgroup == "doubled" or (found.lastgroup == "bracket" and not is_tex):
            return None  # an escaped bracket
        message = f"this `{opener}` is never closed"
        if len(text.text) - after > limits.FORMULA_LENGTH:
            message += f", or holds over {limits.FORMULA_LENGTH:,} characters"
        return Mark(start, after, (Problem(source, message),))
    display = ending not in ("$", r"\)", r"\\)", "`", "`$", r"\end{math}")
    if found["name"] and found["name"].startswith(("alignat", "IEEE")):
        after = text.text.find("}", after, end) + 1 or after  # its columns
    return Mark(start, end + len(ending), tuple(formula_parts(text[after:end], display, macros)))


@lru_cache(maxsize=4)
def _last_place(text: str, ending: str) -> int:
    return text.rfind(ending)


def _paragraph_end(text: Located, start: int) -> int:
    limit = start + limits.FORMULA_LENGTH
    blank = _BLANK_LINE.search(text.text, start, limit)
    return blank.start() if blank else limit


def _closing_dollar(text: Located, start: int) -> int:
    found = _DOLLAR.finditer(text.text, start, _paragraph_end(text, start))
    return next((match.start() for match in found if match[1]), -1)


def _closing(text: str, start: int, opener: str, ending: str) -> int:
    end = text.find(ending, start, start + limits.FORMULA_LENGTH)
    inside = text[start : max(end, start)].replace("\\\\", "")
    return -1 if end < 0 or opener in inside or _SENTENCE.search(inside) else end


def _is_money(inside: str, following: str) -> bool:
    """Whether two dollar signs are prices, or names in a shell, and not a pair of delimiters."""
    if following.isdigit() or "`" in inside:
        return True
    is_lopsided = inside[-1:].isspace() and not inside[:1].isspace()
    if inside[:1].isdigit() and "\\" not in inside:
        return is_lopsided or bool(_WORDS.search(inside))
    return is_lopsided and not re.search(r"[\\=^_<>]", inside)
