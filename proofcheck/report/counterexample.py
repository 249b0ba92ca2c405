"""A counterexample as lines of text: its values, its tables, and how the step fails in it."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from proofcheck.report.characters import width
from proofcheck.report.style import Style
from proofcheck.results.counterexample import Counterexample, Table

_MOST_ROWS = 32
_BETWEEN_TABLES = " " * 5


def model_lines(counterexample: Counterexample, room: int, style: Style) -> Iterator[str]:
    """Tables stand side by side while there is room."""
    values = [
        style.safe(f"{name}{sign_before(value)}{value}") for name, value in counterexample.values
    ]
    together = ",  ".join(values)
    yield from [together] if values and width(together) <= room else values
    band: list[str] = []
    for table in counterexample.tables:
        lines = _table_lines(table, style)
        if band and width(band[0] + _BETWEEN_TABLES + lines[0]) > room:
            yield from [*band, ""]
            band = []
        band = _beside(band, lines) if band else lines
    yield from band


def failure_facts(counterexample: Counterexample, message: str) -> Iterator[tuple[str, str]]:
    """Labels, each with its text. A place or a term that the message names is not repeated."""
    if counterexample.where not in message:
        yield "where", counterexample.where
    if counterexample.undefined and not message.startswith(counterexample.undefined):
        yield "undefined", counterexample.undefined
    if counterexample.left is not None and counterexample.right is not None:
        yield "left side", counterexample.left
        yield "right side", counterexample.right
    yield from (("note", note) for note in counterexample.notes)


def _table_lines(table: Table, style: Style) -> list[str]:
    """All of one width. The last column, a probability or a function's value, is ruled off."""
    rows = [table.columns, *table.rows[:_MOST_ROWS]]
    widths = [max(map(style.width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        *given, value = map(style.pad, row, widths)
        lines.append(f"{'  '.join(given)} | {value}")
    rule = "-" * (widths[-1] + 1)
    lines.insert(1, f"+{rule}".rjust(width(lines[0]), "-"))
    if len(table.rows) > _MOST_ROWS:
        lines.append(f"({len(table.rows) - _MOST_ROWS} more rows in --format json)")
    widest = max(map(width, lines))
    return [style.pad(line, widest) for line in lines]


def _beside(left: Sequence[str], right: Sequence[str]) -> list[str]:
    return [
        (one or " " * width(left[0])) + _BETWEEN_TABLES + (other or " " * width(right[0]))
        for one, other in zip_longest(left, right)
    ]


def sign_before(value: str) -> str:
    """A law brings its own."""
    return " " if value.startswith("~") else " = "
