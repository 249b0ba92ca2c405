"""Text made safe to print on a terminal, and the room that it takes there."""

import unicodedata

_TAB = "    "
# Controls, direction overrides, line separators, and the undecodable bytes of file names.
_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def printable(text: str) -> str:
    """With each character that a terminal might act on replaced by its code."""
    return text if text.isprintable() else "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character == "\t":
        return _TAB
    return f"<U+{ord(character):04X}>" if unicodedata.category(character) in _UNSAFE else character


def width(text: str) -> int:
    """The columns that printable text takes."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
