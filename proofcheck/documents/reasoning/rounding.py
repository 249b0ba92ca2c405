"""Decimals and percentages, which are right if the true value rounds or truncates to them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from flint import fmpq, fmpz

from proofcheck.documents.notation.items import Item, spelling
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import all_of, le, lt, neg, number
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import rational_value
from proofcheck.terms.term import Term

_MOST_ROUNDED = 5
_NUMERAL = re.compile(r"([-+]?)(\d*)(?:\.(\d+))?(?:\*10\^\{([-+]?\d{1,3})\})?(\\percent)?")


@dataclass(frozen=True)
class Numeral:
    value: fmpq
    unit: fmpq  # of its last digit
    is_whole: bool  # written as an integer, which after `=` is exact

    def admits(self, term: Term) -> Term:
        size, unit = abs(self.value), self.unit
        signed = neg(term) if self.value < 0 else term
        return all_of(le(number(size - unit / 2), signed), lt(signed, number(size + unit)))


def numeral(side: Sequence[Item]) -> Numeral | None:
    found = _NUMERAL.fullmatch(spelling(side))
    if not found or not (found[2] or found[3]):
        return None
    sign, whole, fraction, power, percent = (part or "" for part in found.groups())
    unit = fmpq(10) ** (int(power or 0) - len(fraction) - 2 * bool(percent))
    value = fmpz((whole + fraction).lstrip("0") or "0") * unit * (-1 if sign == "-" else 1)
    if not fraction and not power:  # the zeros of `≈ 1200` may only hold places
        unit *= 10 ** (len(whole) - len(whole.rstrip("0") or whole))
    return Numeral(value, unit, not (fraction or power or percent))


def nudged(term: Term, decimals: Sequence[Term]) -> Iterator[Term]:
    """The term with these decimals one unit higher or lower in their last places, in every way."""
    for signs in product((-1, 1), repeat=len(decimals)):
        moved = (
            number(d.data + sign * _unit(d.data)) for d, sign in zip(decimals, signs, strict=True)
        )
        yield substitute(term, dict(zip(decimals, moved, strict=True)))


def _unit(value: fmpq) -> fmpq:
    return next(
        (unit for places in range(12) if (value / (unit := fmpq(1, 10**places))).q == 1), fmpq(0)
    )


def may_be_rounded(claim: Term, rounded: Collection[Term]) -> list[Term]:
    """Its decimals that were shown to be rounded before, or that may stand for a value which no
    decimal gives exactly."""
    decimals = [
        [p for p in side.subterms() if p.op is Op.NUMBER and 0 < _unit(p.data) < 1]
        for side in claim.args
    ]
    found = [d for side in decimals for d in side if d in rounded]
    for place, side in enumerate(claim.args):
        other = claim.args[1 - place]
        exact = rational_value(other)
        if side.op is not Op.NUMBER and (exact is None or not 0 < _unit(exact) >= fmpq(1, 1000)):
            found += [
                d
                for d in decimals[place]
                if d not in decimals[1 - place] and _unit(d.data) <= fmpq(1, 100)
            ]
    return list(dict.fromkeys(found))[:_MOST_ROUNDED]
