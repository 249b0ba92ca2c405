"""A file's statements grouped into passages, before any mathematics is read.

A submission is matched with its assignment passage by passage, so that each part of it can be
read among the names of the problem that it serves.
"""

from collections.abc import Collection, Iterator, Sequence

from proofcheck.language.lines import Line

Passage = Sequence[Line]
Wording = tuple[tuple[str | None, ...], ...]


def word(line: Line) -> str | None:
    return line.keyword.text if line.has_keyword else None


def theorem_name(line: Line) -> str | None:
    return line.label if word(line) == "theorem" else None


def wording(passage: Passage) -> Wording:
    """The same for passages that differ only in spacing, comments and the spelling of signs."""
    return tuple(
        (line.keyword.text, line.label, *(t.text for t in line.tokens)) for line in passage
    )


def passages(lines: Sequence[Line], problems: Collection[str]) -> Iterator[Passage]:
    """Single statements, whole blocks, and theorems with their proofs.

    A problem always begins a passage. The `section` and `end` around one stand alone.
    """
    start = 0
    while start < len(lines):
        end, is_closed = _extent(lines, start, problems)
        if word(lines[start]) == "section" and not is_closed:
            end = start + 1
        yield lines[start:end]
        start = end


def _extent(lines: Sequence[Line], start: int, problems: Collection[str]) -> tuple[int, bool]:
    blocks: list[str | None] = []
    for end in range(start + 1, len(lines) + 1):
        this = word(lines[end - 1])
        if this in ("section", "suppose", "cases", "proof"):
            blocks.append(this)
        elif this == "qed":
            while blocks and blocks.pop() != "proof":
                pass
        elif this == "end" and blocks and blocks[-1] != "proof":
            blocks.pop()
        if end == len(lines) or theorem_name(lines[end]) in problems:
            break
        if not blocks and not (this == "theorem" and word(lines[end]) == "proof"):
            break
    return end, not blocks
