"""Whether a constant made of roots, and of sines and cosines at fractions of pi, is exactly 0.

Such a number is U/L for algebraic integers U and L. If U is not 0, the product of its conjugates
is at least 1 in size, which keeps U away from 0. A ball within that distance can hold only 0.
This is the bound of Burnikel, Funke, Mehlhorn, Schirra and Schmitt.
"""

from math import lcm, prod

from flint import arb, ctx, fmpq, fmpz

from proofcheck.models.evaluate import Meter, Run
from proofcheck.models.model import Model
from proofcheck.models.values import NoValue
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.budget import Budget
from proofcheck.terms.build import PI
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_SQUARED_BITS_PER_UNIT = 10**8  # for each part of the constant
_MOST_PARTS = 1_000  # of pi


class _NotAlgebraicError(Exception):
    pass


def is_algebraic(atom: Term) -> bool:
    try:
        _Sizes().of(atom)
    except _NotAlgebraicError:
        return False
    return True


def vanishes(constant: Term, budget: Budget) -> bool:
    """For a normal term. False says nothing."""
    sizes = _Sizes()
    try:
        top, bottom = sizes.of(constant)
        bits = top * (sizes.degree - 1) + bottom
        # Most constants that are not 0 show it at once.
        return all(_is_within(constant, each, top, budget) for each in (0, bits))
    except (_NotAlgebraicError, NoValue):
        return False


def _is_within(constant: Term, bits: int, cancelling: int, budget: Budget) -> bool:
    """Whether it is surely less than 2^-bits in size, and may be 0."""
    precision = bits + 4 * cancelling + 64
    budget.spend(constant.size * precision**2 // _SQUARED_BITS_PER_UNIT + precision // 64)
    with ctx.workprec(precision):
        ball = arb(Run(Model(), Meter()).value(constant))
        return ball.contains(0) and abs(ball) < fmpq(1, fmpz(2) ** bits)


class _Sizes:
    def __init__(self) -> None:
        self._roots: dict[Term, int] = {}  # each radicand, with the degree of its root
        self._parts = 1  # of pi, in which every angle can be measured

    @property
    def degree(self) -> int:
        """At least that of a field that holds all the terms seen."""
        of_angles = max(1, int(fmpz(2 * self._parts).euler_phi()) // 2)
        return prod(self._roots.values()) * of_angles

    def of(self, term: Term) -> tuple[int, int]:
        """No conjugate of U, or of L, exceeds 2 to these powers."""
        match term.op:
            case Op.NUMBER:
                return term.data.p.bit_length(), (term.data.q - 1).bit_length()
            case Op.MUL:
                tops, bottoms = zip(*map(self.of, term.args), strict=True)
                return sum(tops), sum(bottoms)
            case Op.ADD:
                parts = list(map(self.of, term.args))
                bottom = sum(own for _, own in parts)
                largest = max(top + bottom - own for top, own in parts)
                return largest + (len(parts) - 1).bit_length(), bottom
            case Op.POW if term.args[1].op is Op.NUMBER:
                return self._of_power(term.args[0], term.args[1].data)
            case Op.SIN | Op.COS if share := (Poly.read(term.args[0]) * Poly.atom(PI, -1)).value:
                turn = share if term.op is Op.COS else fmpq(1, 2) - share
                self._parts = lcm(self._parts, int(turn.q))
                if self._parts <= _MOST_PARTS:
                    return 1, 1  # twice the cosine is a sum of two roots of unity
        raise _NotAlgebraicError

    def _of_power(self, base: Term, exponent: fmpq) -> tuple[int, int]:
        top, bottom = self.of(base)
        times, degree = int(exponent.p), int(exponent.q)
        if degree > 1:
            # The root of U/L is that of U L^(degree - 1), over L.
            self._roots[base] = lcm(self._roots.get(base, 1), degree)
            top = -(-(top + bottom * (degree - 1)) // degree)
        return (top * times, bottom * times) if times >= 0 else (-bottom * times, -top * times)
