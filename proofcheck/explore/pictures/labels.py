"""Terms and dials as lettering for a chart or a menu, which cannot hold typeset mathematics."""

import re
import unicodedata
from contextlib import suppress

from proofcheck.explore.instances.dials import Dial
from proofcheck.language.spellings import GREEK
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠", "-": "−", "^2": "²", " in ": " ∈ "}
_PIECE = re.compile(r"[<>!]=|-|\^2(?![\d.])| in |[A-Za-z]+")


def lettering(term: Term) -> str:
    return _PIECE.sub(lambda found: _character(found[0]), show(term))


def _character(piece: str) -> str:
    name = piece.upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
    case = "SMALL" if piece.islower() else "CAPITAL"
    with suppress(KeyError):
        return (
            unicodedata.lookup(f"GREEK {case} LETTER {name}") if piece in GREEK else _SIGNS[piece]
        )
    return piece


def dial_name(dial: Dial) -> str:
    return ", ".join(filter(None, (lettering(dial.name), dial.caption)))
