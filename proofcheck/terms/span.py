"""Places in source text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache


@lru_cache(maxsize=4)
def lines_of(text: str) -> Sequence[str]:
    """As spans count them. `str.splitlines` would also break at form feeds and the like."""
    return tuple(re.split(r"\r\n?|\n", text))


@dataclass(frozen=True, order=True)
class Span:
    """Lines and columns count characters from 1; the end column is one past the last."""

    line: int
    column: int
    end_line: int
    end_column: int

    def through(self, last: "Span") -> "Span":
        return Span(self.line, self.column, last.end_line, last.end_column)
