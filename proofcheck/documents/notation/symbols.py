"""The symbols of names that no annotation declares."""

from collections.abc import Sequence

from proofcheck.terms.build import ANYTHING, REAL, symbol
from proofcheck.terms.term import Kind, Term

INFERRED = 10**6  # the serial of a name that no annotation declares


def inferred(text: str, kind: Kind = Kind.FIXED, takes: Sequence[Term] = ()) -> Term:
    has_values = kind in (Kind.FIXED, Kind.RANDOM)
    return symbol(text, kind, REAL if has_values else ANYTHING, takes, INFERRED)


def is_inferred(name: Term) -> bool:
    return bool(name.data.serial == INFERRED)
