"""Putting lines into a file, with every other byte left as it is."""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence

from proofcheck.terms.span import Span

_ENDING = re.compile(rb"\r\n?|\n")


def with_lines(content: bytes, added: Mapping[Span, Sequence[str]]) -> bytes:
    """After each statement, indented as it is and with the file's own line ending."""
    lines = content.splitlines(keepends=True)
    ending = next(iter(_ENDING.findall(content)), b"\n")
    for statement, texts in added.items():
        first = lines[statement.line - 1].removeprefix(BOM_UTF8)
        indent = first[: len(first) - len(first.lstrip())]
        block = ending.join(indent + text.encode() for text in texts)
        last = lines[statement.end_line - 1]
        is_ended = last.endswith((b"\n", b"\r"))
        lines[statement.end_line - 1] = last + (block + ending if is_ended else ending + block)
    return b"".join(lines)
