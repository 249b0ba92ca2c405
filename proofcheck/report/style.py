"""What a terminal can show: colours, characters and columns."""

from dataclasses import dataclass
from enum import Enum

from proofcheck.report.characters import printable, width


class Colour(Enum):
    """The values are ANSI codes."""

    BOLD = "1"
    FAINT = "2"
    RED = "1;31"
    GREEN = "32"
    YELLOW = "1;33"
    BLUE = "34"
    CYAN = "36"


@dataclass(frozen=True)
class Style:
    coloured: bool = False
    columns: int = 100
    encoding: str = "utf-8"

    def paint(self, text: str, colour: Colour) -> str:
        return f"\x1b[{colour.value}m{text}\x1b[0m" if self.coloured and text else text

    def safe(self, text: str) -> str:
        """Text as it will be printed. All that comes from a user's file must pass through here."""
        return printable(text).encode(self.encoding, "backslashreplace").decode(self.encoding)

    def width(self, text: str) -> int:
        return width(self.safe(text))

    def pad(self, text: str, columns: int) -> str:
        return self.safe(text) + " " * (columns - self.width(text))

    def fitting(self, text: str, columns: int) -> int:
        """How many of the text's first characters fit."""
        for count, character in enumerate(text):
            columns -= self.width(character)
            if columns < 0:
                return count
        return len(text)

    def shorten(self, text: str, columns: int) -> str:
        if self.fitting(text, columns) == len(text):
            return self.safe(text)
        return self.safe(text[: self.fitting(text, columns - 3)]) + "..."
