"""Text that remembers where each of its characters stood, through cuts and macro expansions."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from proofcheck.terms.span import Span


@dataclass(frozen=True)
class Located:
    """The offsets run through all the files of one document: see `Sources`."""

    text: str
    starts: Sequence[int] = field(default=(), repr=False)
    ends: Sequence[int] = field(default=(), repr=False)

    def __getitem__(self, part: slice) -> "Located":
        return Located(self.text[part], self.starts[part], self.ends[part])

    def standing_for(self, text: str) -> "Located":
        """Other text, each character of which has the whole of this one's place."""
        return Located(text, [self.starts[0]] * len(text), [self.ends[-1]] * len(text))

    def stripped(self) -> "Located":
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def blanked(self, ranges: Iterable[tuple[int, int]]) -> "Located":
        """With spaces for all but the line breaks in the ranges."""
        letters = list(self.text)
        for start, end in ranges:
            letters[start:end] = re.sub(r"[^\n]", " ", self.text[start:end])
        return Located("".join(letters), self.starts, self.ends)

    def without(self, ranges: Iterable[tuple[int, int]]) -> "Located":
        """The ranges are in order, and do not overlap."""
        cuts = [0, *(end for pair in ranges for end in pair), len(self.text)]
        return joined(self[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


def joined(pieces: Iterable[Located]) -> Located:
    texts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for piece in pieces:
        texts.append(piece.text)
        starts += piece.starts
        ends += piece.ends
    return Located("".join(texts), starts, ends)


@dataclass(frozen=True)
class Place:
    path: str
    span: Span
    cell: tuple[int, int] | None = None  # in a notebook: the cell, and the line in it, from 1


class Sources:
    """The files of one document, laid end to end so that one number names a character."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self._files: list[tuple[int, str, list[int]]] = []  # first offset, path, line starts
        self._cell_lines: list[tuple[int, int, int]] = []  # offset, cell, line
        self._size = 0

    def add(self, path: str, text: str) -> Located:
        """The file's text, with every kind of line break as `\\n`."""
        base, self._size = self._size, self._size + len(text) + 1
        self.texts[path] = text
        lines = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))]
        self._files.append((base, path, lines))
        return with_plain_breaks(
            Located(text, range(base, self._size - 1), range(base + 1, self._size))
        )

    def add_cell(self, number: int, cell: Located) -> None:
        starts = [match.start() for match in re.finditer(r"(?ms)^.", cell.text)]
        self._cell_lines += [(cell.starts[at], number, n) for n, at in enumerate(starts, start=1)]

    def place(self, start: int, end: int) -> Place:
        base, path, lines = self._file(start)
        end = min(max(end, start + 1), base + len(self.texts[path]) + 1)
        line, end_line = bisect_right(lines, start - base), bisect_right(lines, end - 1 - base)
        span = Span(
            line, start - base - lines[line - 1] + 1, end_line, end - base - lines[end_line - 1] + 1
        )
        cells = bisect_right(self._cell_lines, start, key=lambda row: row[0])
        return Place(path, span, self._cell_lines[cells - 1][1:] if cells else None)

    def place_of(self, text: Located) -> Place:
        return self.place(text.starts[0], text.ends[-1])

    def _file(self, offset: int) -> tuple[int, str, list[int]]:
        return self._files[bisect_right(self._files, offset, key=lambda file: file[0]) - 1]


def with_plain_breaks(text: Located) -> Located:
    if "\r" not in text.text:
        return text
    kept = text.without((m.start(), m.start() + 1) for m in re.finditer("\r\n", text.text))
    return Located(kept.text.replace("\r", "\n"), kept.starts, kept.ends)
