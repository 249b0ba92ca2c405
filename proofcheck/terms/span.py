"""Places in source text."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Span:
    """Lines and columns count characters from 1; the end column is one past the last."""

    line: int
    column: int
    end_line: int
    end_column: int

    def through(self, last: "Span") -> "Span":
        return Span(self.line, self.column, last.end_line, last.end_column)
