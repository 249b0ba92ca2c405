"""Plain text, as copied from a page: its headings and some of its displays are bare lines."""

import re
from collections.abc import Iterator

from proofcheck.documents.readers.located import Located
from proofcheck.documents.readers.macros import Macros
from proofcheck.documents.readers.parts import Formula, Heading, Part
from proofcheck.documents.readers.scanning import Mark, scan

_LONE_LINE = re.compile(r"(?:\A|(?<=\n\n))[^\n]+(?=\n[ \t]*\n|\n?\Z)")
_TITLE = re.compile(r"(?:#+ |[\d.]+ )?[A-Z][\w ,:'’-]{2,70}(?<![:,\s])\s*")
_DELIMITED = re.compile(r"\$|\\[(\[]|\\begin\{(?!cases)")
_RELATION = re.compile(r"[=<>]|\\[lg]eq?\b")
_COMMAND = re.compile(r"\\(?:text\w*|mathrm|operatorname)\{[^{}]*\}|\\[A-Za-z]+")
_ENDS_A_LEAD = re.compile(r"\b(?:is|are|then|have|get|gives|that|by|as|of|to|and)\s*$")


def read_plain(text: Located, macros: Macros) -> Iterator[Part]:
    marks = []
    for line in _LONE_LINE.finditer(text.text):
        source = text[line.start() : line.end()]
        if _is_formula(line[0]):
            marks.append(Mark(*line.span(), (Formula(source.stripped(), True),)))
        elif _TITLE.fullmatch(line[0]) and not _ENDS_A_LEAD.search(line[0]):
            marks.append(Mark(*line.span(), (Heading(source, line[0].strip("# "), 1),)))
    return scan(text, marks, macros, is_tex=False)


def _is_formula(line: str) -> bool:
    rest = _COMMAND.sub(" ", line)
    has_words = re.search(r"[A-Za-z]{4}|\b(?:is|the|we|so)\b|['\"]\w+['\"]", rest)
    return (
        rest != line and bool(_RELATION.search(line)) and not (has_words or _DELIMITED.search(line))
    )
