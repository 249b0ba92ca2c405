"""Unicode mathematics respelt as LaTeX, keeping track of where each character stood."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from proofcheck.language.spellings import COMBINING_ACCENTS, UNICODE

# Ends a command's name without counting as white space.
JOINER = "\u200b"

_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_FONTS = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "BOLD": "mathbf"}
_LONGEST_CLUSTER = 8  # normalising one takes time quadratic in its accents


class CleanLine(NamedTuple):
    text: str
    starts: Sequence[int]  # for each character of the text, its first column in the file
    ends: Sequence[int]  # and one past its last


def clean(line: str) -> CleanLine:
    if line.isascii():
        return CleanLine(line, range(1, len(line) + 1), range(2, len(line) + 2))
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for start, end in _clusters(line):
        piece = _respell(line[start:end], line[start - 1 : start], line[end : end + 1])
        pieces.append(piece)
        starts += [start + 1] * len(piece)
        ends += [end + 1] * len(piece)
    return CleanLine("".join(pieces), tuple(starts), tuple(ends))


def _clusters(line: str) -> Iterator[tuple[int, int]]:
    """Each character together with the accents on it."""
    start = 0
    for end in range(1, len(line) + 1):
        if end in (len(line), start + _LONGEST_CLUSTER) or not unicodedata.combining(line[end]):
            yield start, end
            start = end


@lru_cache(maxsize=4096)
def _respell(cluster: str, before: str, after: str) -> str:
    if cluster.isascii():
        return cluster
    if script := _script(cluster):
        opening = "" if _script(before) == script else script + "{"
        closing = "" if _script(after) == script else "}"
        return opening + _symbol(unicodedata.normalize("NFKC", cluster)) + closing
    if before.isdecimal() and unicodedata.decomposition(cluster[0]).startswith("<fraction>"):
        return " " + unicodedata.normalize("NFKC", cluster).replace("⁄", "/")  # `2½` is no product
    composed = unicodedata.normalize("NFC", cluster)
    letter, *accents = list(unicodedata.normalize("NFD", cluster))
    # In a word of some language, a letter such as `ê` is only a letter.
    in_word = len(composed) == 1 and any(
        side.isascii() and side.isalpha() for side in (before, after)
    )
    if len(accents) == 1 and accents[0] in COMBINING_ACCENTS and not in_word:
        return f"{COMBINING_ACCENTS[accents[0]]}{{{_symbol(letter)}}}"
    return _symbol(composed)


def _script(character: str) -> str | None:
    if len(character) != 1:
        return None
    return _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0])


def _symbol(character: str) -> str:
    if character in UNICODE:
        return UNICODE[character] + JOINER * UNICODE[character].startswith("\\")
    if len(character) != 1 or character.isascii():
        return character
    if unicodedata.category(character) == "Cf":
        return JOINER
    plain = unicodedata.normalize("NFKC", character)
    words = unicodedata.name(character, "").split()
    if words[:1] == ["VULGAR"]:
        return r"\frac{{{}}}{{{}}}".format(*plain.split("⁄"))
    if plain != character:
        text = "".join(map(_symbol, plain))
        font = next((font for word, font in _FONTS.items() if word in words), None)
        return rf"\{font}{{{text.strip(JOINER)}}}" if font else text
    if words[:1] == ["GREEK"] and len(words) == 4 and words[2] == "LETTER":
        name = words[3].lower().replace("lamda", "lambda")
        return "\\" + (name.capitalize() if words[1] == "CAPITAL" else name) + JOINER
    return character
