"""Asymptotic series as t grows without bound, in powers, logarithms and exponentials of t."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import factorial
from typing import TypeAlias

from flint import fmpq

from proofcheck.proving.algebra.factoring import cancelled, reciprocal
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import Diverges, Stuck, holds, sign
from proofcheck.terms.build import ONE, exp, log, power
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

# A product of bases, each with a constant exponent. The base 0 is t, 1 is log(t), and so on; one
# that is itself a scale stands for the exponential of that scale.
Scale: TypeAlias = tuple[tuple["int | Scale", Term], ...]

LEVEL: Scale = ()
GROWING: Scale = ((0, ONE),)


class Imprecise(Stuck):
    """All the terms that were kept have cancelled. More may settle it."""


@dataclass(frozen=True)
class Series:
    terms: tuple[tuple[Scale, Poly], ...] = ()  # largest first; a coefficient may yet be zero
    error: Scale | None = None  # the rest is at most a constant times this

    @property
    def size(self) -> Scale | None:
        """A bound on the whole, or None if it is exactly zero."""
        return self.terms[0][0] if self.terms else self.error


BOUNDED = Series(error=LEVEL)


def constant(value: Poly) -> Series:
    return Series(((LEVEL, value),) if value else ())


def _rank(base: int | Scale) -> tuple[bool, int]:
    if isinstance(base, int):
        return False, base
    return True, hash(tuple((_rank(inner), exponent.key) for inner, exponent in base))


def times(this: Scale, that: Scale, exponent: Poly = UNIT) -> Scale:
    """`this * that^exponent`."""
    total = {base: Poly.read(own) for base, own in this}
    for base, own in that:
        total[base] = cancelled(total.get(base, NOUGHT) + Poly.read(own) * exponent)
    return tuple((base, total[base].term()) for base in sorted(total, key=_rank) if total[base])


def _depth(scale: Scale) -> int:
    return max((base if isinstance(base, int) else _depth(base) for base, _ in scale), default=0)


def _logarithm(scale: Scale) -> list[tuple[Scale, Poly]]:
    return [
        (((base + 1, ONE),) if isinstance(base, int) else base, Poly.read(exponent))
        for base, exponent in scale
    ]


@dataclass(frozen=True)
class Asymptotics:
    """Arithmetic on series that keep `width` terms."""

    scope: Scope
    width: int

    def direction(self, scale: Scale) -> int:
        """1 if it grows without bound, -1 if it tends to 0, and 0 if it is 1."""
        self.scope.setting.budget.spend()
        parts = _logarithm(scale)
        if not all(isinstance(base, int) for base, _ in scale):
            parts = self._sorted(parts)
        return next((s for _, weight in parts if (s := sign(weight, self.scope))), 0)

    def is_integrable(self, scale: Scale) -> bool:
        borderline: Scale = tuple((base, ONE) for base in range(_depth(scale) + 2))
        return self.direction(times(scale, borderline)) < 0

    def _order(self, this: Scale, that: Scale) -> int:
        return 0 if this == that else self.direction(times(this, that, -UNIT))

    def _sorted(self, terms: Iterable[tuple[Scale, Poly]]) -> list[tuple[Scale, Poly]]:
        merged: dict[Scale, Poly] = {}
        for scale, weight in terms:
            merged[scale] = merged.get(scale, NOUGHT) + weight
        result: list[tuple[Scale, Poly]] = []
        for scale, weight in merged.items():
            if not (weight := cancelled(weight)):
                continue
            place, order = len(result), 1
            while place and (order := self._order(scale, result[place - 1][0])) > 0:
                place -= 1
            if order == 0:
                result[place - 1] = (result[place - 1][0], result[place - 1][1] + weight)
            else:
                result.insert(place, (scale, weight))
        return result

    def _series(
        self, terms: Iterable[tuple[Scale, Poly]], errors: Iterable[Scale | None]
    ) -> Series:
        error = None
        for other in errors:
            if other is not None and (error is None or self._order(other, error) > 0):
                error = other
        kept = self._sorted(t for t in terms if error is None or self._order(t[0], error) > 0)
        if len(kept) > self.width:
            error = kept[self.width][0]
        return Series(tuple(kept[: self.width]), error)

    def add(self, *parts: Series) -> Series:
        return self._series((t for part in parts for t in part.terms), (p.error for p in parts))

    def scaled(self, series: Series, weight: Poly, scale: Scale = LEVEL) -> Series:
        if not weight:
            return Series()
        terms = tuple((times(own, scale), cancelled(c * weight)) for own, c in series.terms)
        return Series(terms, None if series.error is None else times(series.error, scale))

    def multiply(self, this: Series, that: Series) -> Series:
        terms = [(times(s, t), a * b) for s, a in this.terms for t, b in that.terms]
        pairs = ((this.error, that.size), (that.error, this.size))
        errors = [times(s, t) for s, t in pairs if s is not None and t is not None]
        return self._series(terms, errors)

    def trimmed(self, series: Series) -> Series:
        """With a first coefficient that is not zero, unless the whole is exactly zero."""
        for place, (_, weight) in enumerate(series.terms):
            if holds(Op.NE, weight, self.scope):
                return Series(series.terms[place:], series.error)
        if series.error is not None:
            raise Imprecise
        return Series()

    def sign(self, series: Series) -> int:
        terms = self.trimmed(series).terms
        return sign(terms[0][1], self.scope) if terms else 0

    def parts(self, series: Series) -> tuple[Series, Poly, Series]:
        """What grows, what is constant, and what tends to 0. The first is empty or trimmed."""
        if series.error is not None and self.direction(series.error) >= 0:
            raise Imprecise
        groups: dict[int, list[tuple[Scale, Poly]]] = {1: [], 0: [], -1: []}
        for term in series.terms:
            groups[self.direction(term[0])].append(term)
        level = Poly.sum(weight for _, weight in groups[0])
        return (
            self.trimmed(Series(tuple(groups[1]))),
            level,
            Series(tuple(groups[-1]), series.error),
        )

    def grows(self, series: Series) -> bool:
        """Whether its size is sure to tend to infinity."""
        large = tuple(term for term in series.terms if self.direction(term[0]) > 0)
        return bool(self.trimmed(Series(large)).terms)

    def taylor(self, coefficient: Callable[[int], Poly], small: Series) -> Series:
        """An analytic function, by its Taylor coefficients, at a series that tends to 0."""
        total, raised = constant(coefficient(0)), constant(UNIT)
        if small.size is None:
            return total
        error = Series(error=times(LEVEL, small.size, UNIT * self.width))
        for degree in range(1, self.width):
            raised = self.multiply(raised, small)
            total = self.add(total, self.scaled(raised, coefficient(degree)), error)
        return self.add(total, error)

    def _factored(self, series: Series) -> tuple[Scale, Poly, Series]:
        """As `scale * weight * (1 + small)`."""
        series = self.trimmed(series)
        if not series.terms:
            raise Diverges
        (scale, weight), rest = series.terms[0], Series(series.terms[1:], series.error)
        return scale, weight, self.scaled(rest, reciprocal(weight), times(LEVEL, scale, -UNIT))

    def power(self, series: Series, exponent: Poly) -> Series:
        """Of a series that is positive, or is not zero and has a whole exponent."""
        scale, weight, small = self._factored(series)

        def choose(count: int) -> Poly:
            return choose(count - 1) * (exponent - count + 1) * fmpq(1, count) if count else UNIT

        first = self.scope.poly(power(weight.term(), exponent.term()))
        return self.scaled(self.taylor(choose, small), first, times(LEVEL, scale, exponent))

    def log(self, series: Series) -> Series:
        scale, weight, small = self._factored(series)
        if sign(weight, self.scope) < 0:
            raise Diverges
        first = self.scope.poly(log(weight.term()))
        rest = self.taylor(lambda k: UNIT * fmpq((-1) ** (k + 1), k) if k else first, small)
        return self.add(Series(tuple(_logarithm(scale))), rest)

    def exp(self, series: Series) -> Series:
        if series.error is not None and self.direction(series.error) == 0:
            return Series(error=self.exp(Series(series.terms)).size)
        if series.error is not None and self.direction(series.error) > 0:
            raise Imprecise
        scale, level, small = LEVEL, NOUGHT, []
        for own, weight in series.terms:
            direction = self.direction(own)
            if direction > 0:
                base, exponent = own[0]
                is_log = len(own) == 1 and isinstance(base, int) and base > 0 and exponent is ONE
                raised = base - 1 if is_log and isinstance(base, int) else own
                scale = times(scale, ((raised, ONE),), weight)
            elif direction == 0:
                level += weight
            else:
                small.append((own, weight))
        rest = self.taylor(
            lambda k: UNIT * fmpq(1, factorial(k)), Series(tuple(small), series.error)
        )
        return self.scaled(rest, self.scope.poly(exp(level.term())), scale)
