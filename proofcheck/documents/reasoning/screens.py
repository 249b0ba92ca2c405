"""Places at which a step fails, where an edit is tried before any proof of it is."""

from contextlib import suppress
from fractions import Fraction
from typing import Protocol, TypeVar

from flint import fmpq

from proofcheck.checking.mending.sieve import Sieve
from proofcheck.checking.refutation import Refutation
from proofcheck.documents.numeric.points import Point, points_for
from proofcheck.documents.reasoning.questions import Posing
from proofcheck.models.run import Meter
from proofcheck.models.values import is_rational
from proofcheck.terms.build import sub
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_Number = TypeVar("_Number", float, fmpq)
_CALCULUS = (Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT, Op.SUM, Op.EXPECT)
_MOST_POINTS = 2
_WORK = 40_000
_LARGEST_DENOMINATOR = 5_000
_EXACT = 1e-6  # of the gap between such fractions


class Screen(Protocol):
    """Claims are given as they would be written."""

    @property
    def is_spent(self) -> bool: ...

    def admits(self, claim: Term) -> bool:
        """A first look, cheap enough for every edit."""

    def holds(self, claim: Term) -> bool | None:
        """None if only the prover could tell."""

    def fails(self, claim: Term) -> bool: ...

    def shift(self, *equations: Term) -> fmpq | None:
        """Given an equation with 0, 1 and 2 added to one of its numbers, what it lacks."""


class ModelScreen:
    """Exact finite models, which serve for chance and for inequalities."""

    def __init__(self, failing: Posing, refutation: Refutation) -> None:
        self._view = failing.view
        self._sieve = Sieve(failing.question, refutation)
        self._sieve.add_general_counterexample()

    @property
    def is_spent(self) -> bool:
        return self._sieve.is_spent

    def admits(self, claim: Term) -> bool:
        return True

    def holds(self, claim: Term) -> bool | None:
        posed = self._view(claim)
        if self._sieve.passes(posed):
            return self._sieve.survives_search(posed)
        return None if posed.contains(*_CALCULUS) and not self._sieve.fails(posed) else False

    def fails(self, claim: Term) -> bool:
        return self._sieve.fails(self._view(claim))

    def shift(self, *equations: Term) -> fmpq | None:
        gaps = [self._sieve.values(self._view(sub(*equation.args))) for equation in equations]
        if not all(is_rational(gap) for row in gaps for gap in row):
            return None
        shifts = set(map(_shift_to_zero, *(map(fmpq, row) for row in gaps))) - {None}
        return shifts.pop() if len(shifts) == 1 else None


class PointScreen:
    """Estimates, which are quicker, and see into integrals and limits. It may have no points."""

    def __init__(self, failing: Posing) -> None:
        self._written_out, self._meter = failing.written_out, Meter(_WORK)
        claim = failing.question.claim
        # A worked sum is left to exact arithmetic.
        self.is_suited = claim.op is Op.EQ and bool(claim.symbols or claim.contains(*_CALCULUS))
        points = points_for(failing.question, self._meter) if self.is_suited else iter(())
        self.points: list[Point] = []  # at which it fails
        undefined: list[Point] = []
        held = 0
        for point in points:
            truth = point.holds(claim)
            held += truth is True
            if truth is not True:
                (undefined if truth is None else self.points).append(point)
            if held + len(self.points) == _MOST_POINTS:
                break
        self.has_held = held > 0 and not self.points
        self._is_undefined = not held and not self.points and len(undefined) >= _MOST_POINTS
        if self._is_undefined:
            self.points = undefined if all(point.fault(claim) for point in undefined) else []

    @property
    def is_spent(self) -> bool:
        return False  # every edit has been seen by the time that they are ranked

    def admits(self, claim: Term) -> bool:
        return self._meter.left > 0 and self.holds(claim)

    def holds(self, claim: Term) -> bool:
        posed = self._written_out(claim)
        truths = (point.holds(posed) for point in self.points)
        if self._is_undefined:  # so it must not just be undefined in fewer places
            return all(truths)
        return next((truth for truth in truths if truth is not None), False) and False not in truths

    def fails(self, claim: Term) -> bool:
        posed = self._written_out(claim)
        return any(point.holds(posed) is False for point in self.points)

    def shift(self, *equations: Term) -> fmpq | None:
        gaps = (self.points[0].value(self._written_out(sub(*each.args))) for each in equations)
        with suppress(ValueError, OverflowError):
            if shift := _shift_to_zero(*gaps):
                near = Fraction(shift).limit_denominator(_LARGEST_DENOMINATOR)
                if abs(near - shift) < _EXACT / near.denominator:
                    return fmpq(near.numerator, near.denominator)
        return None


def _shift_to_zero(at_0: _Number, at_1: _Number, at_2: _Number) -> _Number | None:
    """Where `(a t + b)/(c t + d)` with these values is 0. That covers a factor and a divisor."""
    top, rest = at_0 * (at_1 - at_2), at_2 * (at_1 - at_0)
    return 2 * top / (top + rest) if top + rest else None
