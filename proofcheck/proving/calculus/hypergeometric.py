"""Sums from 0 of a rational function times powers and factorials: the geometric, exponential,
binomial and logarithmic series and their kin."""

from collections.abc import Callable
from dataclasses import dataclass, field

from flint import fmpq

from proofcheck.proving.algebra.factoring import cancelled, factored, reciprocal
from proofcheck.proving.algebra.polynomial import COMPOSITE, NOUGHT, UNIT, Monomial, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.algebra.special import gamma_argument, rising
from proofcheck.proving.calculus.cases import Stuck, holds, require, sign
from proofcheck.proving.calculus.univariate import (
    Calculator,
    Coefficients,
    coefficients,
    falling_basis,
    line,
    natural,
    partial_fractions,
    put,
    quotient,
    shifted,
    value_at,
)
from proofcheck.terms.build import (
    MINUS_ONE,
    ONE,
    PI,
    TWO,
    ZERO,
    all_of,
    gt,
    le,
    log,
    lt,
    ne,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_LONGEST_SHIFT = 60
_ZETA = {2: fmpq(1, 6), 4: fmpq(1, 90), 6: fmpq(1, 945)}  # over the same power of pi


@dataclass
class _Gamma:
    """`gamma(slope k + start)^times`."""

    slope: int
    times: int
    start: Poly


@dataclass
class _Summand:
    """`rational(k) up^k down^(last - k)` times the gammas."""

    rational: Poly
    up: Poly = UNIT
    down: Poly = UNIT
    gammas: list[_Gamma] = field(default_factory=list)


def hypergeometric_sum(body: Poly, index: Term, last: Poly | None, scope: Scope) -> Poly:
    """From 0 to `last`, or without end. The body must be defined at each index."""

    def is_transcendental(atom: Term) -> bool:
        is_polynomial = atom.op in COMPOSITE and coefficients(Poly.read(atom), index)
        return index in atom.symbols and atom is not index and not is_polynomial

    summer = _Summer(index, last, scope)
    groups = body.separated(is_transcendental).items()
    return Poly.sum([summer.total(monomial, rational) for monomial, rational in groups])


class _Summer(Calculator):
    def __init__(self, index: Term, last: Poly | None, scope: Scope) -> None:
        super().__init__(scope)
        self.index, self.last = index, last

    def total(self, monomial: Monomial, rational: Poly) -> Poly:
        summand = self._read(monomial, rational)
        self._absorb_denominators(summand)
        kinds = [(gamma.slope, gamma.times) for gamma in summand.gammas]
        polynomial = coefficients(cancelled(summand.rational), self.index)
        is_plain = polynomial is not None and (not kinds or summand.gammas[0].start.value == 1)
        if self.last is None and not is_plain and holds(Op.EQ, summand.up, self.scope):
            return self.scope.poly(put((Poly.of(monomial) * rational).term(), self.index, ZERO))
        if self.last is None and not kinds:
            return self._geometric(summand)
        if polynomial is None:
            raise Stuck
        if self.last is None and kinds == [(2, -1)]:
            return self._every_other_term(summand, polynomial)
        if self.last is None and kinds == [(1, -1)]:
            return self._exponential(summand, polynomial)
        if self.last is None and kinds == [(1, -1), (1, 1)]:
            return self._negative_binomial(summand, polynomial)
        if self.last is not None and kinds == [(1, -1), (-1, -1)]:
            return self._binomial(summand, polynomial, self.last)
        raise Stuck

    def _read(self, monomial: Monomial, rational: Poly) -> _Summand:
        summand = _Summand(rational)
        for atom, times in monomial:
            is_gamma = atom.op in (Op.GAMMA, Op.FACTORIAL)
            if not is_gamma and atom.op not in (Op.EXP, Op.POW):
                raise Stuck
            straight = line(
                gamma_argument(atom) if is_gamma else Poly.read(atom.args[-1]), self.index
            )
            if straight is None:
                raise Stuck
            start, slope = straight
            if atom.op is Op.EXP:
                summand.rational *= self.call(Op.EXP, start * times)
                summand.up *= self.call(Op.EXP, slope * times)
            elif slope.value is None or slope.value.q != 1 or not isinstance(times, int):
                raise Stuck
            elif is_gamma:
                summand.gammas.append(_Gamma(int(slope.value), times, start))
            elif self.index in atom.args[0].symbols:
                raise Stuck
            else:
                self._read_power(summand, Poly.read(atom.args[0]), start * times, slope * times)
        summand.gammas.sort(key=lambda gamma: (gamma.times, -gamma.slope))
        return summand

    def _read_power(self, summand: _Summand, base: Poly, start: Poly, slope: Poly) -> None:
        """A base that may be 0 is counted from the end at which its exponent is least."""
        if sign(slope, self.scope) > 0 or self.scope.knows_sign(Op.NE, base):
            summand.rational *= self.raised(base, start)
            summand.up *= self.raised(base, slope)
        elif self.last is not None:
            summand.rational *= self.raised(base, start + slope * self.last)
            summand.down *= self.raised(base, -slope)
        else:
            raise Stuck

    def _absorb_denominators(self, summand: _Summand) -> None:
        """As `1/((k + 1) k!)` is `1/(k + 1)!`."""
        k = Poly.atom(self.index)
        for gamma in summand.gammas if all(abs(g.times) == 1 for g in summand.gammas) else ():
            steps = 0
            for factor, times in factored(summand.rational)[1].items():
                straight = line(Poly.read(factor), self.index) if times < 0 else None
                if straight and straight[1].value is not None:
                    gap = quotient(*straight) * gamma.slope - gamma.start
                    place = natural(gap if gamma.times < 0 else -gap - 1)
                    if place is not None and place < _LONGEST_SHIFT:
                        steps = max(steps, place + 1)
            lowest = gamma.start - (steps if gamma.times > 0 else 0)
            if steps and (gamma.times < 0 or self.scope.knows_sign(Op.GT, lowest)):
                product = rising(k * gamma.slope + lowest, steps)
                summand.rational = cancelled(summand.rational * product)
                gamma.start -= steps * gamma.times

    def _from_an_earlier_start(
        self,
        summand: _Summand,
        polynomial: Coefficients,
        moment: Callable[[int], Poly],
        weight: Callable[[Poly], Poly],
    ) -> Poly:
        """Sum `polynomial(k) up^k weight(i)/i!`, where i is k plus the first gamma's shift.

        `moment(r)` is the sum over all i of `i (i - 1) ... (i - r + 1) up^i weight(i)/i!`.
        """
        shift = natural(summand.gammas[0].start - 1)
        if shift is None:
            raise Stuck
        if shift:
            require(ne(summand.up.term(), ZERO), self.scope)
        moved = shifted(polynomial, UNIT * -shift)
        total = Poly.sum(w * moment(order) for order, w in enumerate(falling_basis(moved)) if w)
        for i in (UNIT * place for place in range(shift)):
            total -= self._term(summand, moved, i) * weight(i)
        return total * self.raised(summand.up, -shift)

    def _term(self, summand: _Summand, polynomial: Coefficients, i: Poly) -> Poly:
        over_factorial = reciprocal(self.call(Op.FACTORIAL, i))
        return value_at(polynomial, i) * self.raised(summand.up, i) * over_factorial

    def _exponential(self, summand: _Summand, polynomial: Coefficients) -> Poly:
        whole = self.call(Op.EXP, summand.up)
        return self._from_an_earlier_start(
            summand, polynomial, lambda order: summand.up**order * whole, lambda _: UNIT
        )

    def _every_other_term(self, summand: _Summand, polynomial: Coefficients) -> Poly:
        """The series of cosh, sinh, cos and sin."""
        shift, side = natural(summand.gammas[0].start - 1), sign(summand.up, self.scope)
        if shift not in (0, 1) or len(polynomial) > 1:
            raise Stuck
        root = self.raised(summand.up * side, fmpq(1, 2))
        if side < 0:
            whole = self.call(Op.SIN if shift else Op.COS, root)
        else:
            falling = self.call(Op.EXP, -root)
            whole = (self.call(Op.EXP, root) + (-falling if shift else falling)) * fmpq(1, 2)
        return polynomial[0] * (quotient(whole, root) if shift else whole)

    def _require_small(self, ratio: Poly) -> None:
        if not (holds(Op.LT, ratio - 1, self.scope) and holds(Op.GT, ratio + 1, self.scope)):
            raise Stuck

    def _negative_binomial(self, summand: _Summand, polynomial: Coefficients) -> Poly:
        below, above = summand.gammas
        order = above.start - below.start + 1
        require(gt(order.term(), ZERO), self.scope)
        self._require_small(summand.up)

        def moment(r: int) -> Poly:
            tail = self.raised(-summand.up + 1, -order - r)
            return summand.up**r * self.call(Op.GAMMA, order + r) * tail

        return self._from_an_earlier_start(
            summand, polynomial, moment, lambda i: self.call(Op.GAMMA, order + i)
        )

    def _binomial(self, summand: _Summand, polynomial: Coefficients, last: Poly) -> Poly:
        require(le(ZERO, last.term()), self.scope)
        shift = summand.gammas[0].start - 1
        count = summand.gammas[1].start - 1 + shift
        missing = natural(count - shift - last)
        if missing is None or missing > _LONGEST_SHIFT or (missing and summand.down.value != 1):
            raise Stuck
        both = cancelled(summand.up + summand.down)
        over_factorial = reciprocal(self.call(Op.FACTORIAL, count))

        def moment(r: int) -> Poly:
            ways = rising(count - r + 1, r) * over_factorial * summand.up**r
            if r and holds(Op.EQ, both, self.scope):
                return ways if holds(Op.EQ, count - r, self.scope) else NOUGHT
            return ways * self.raised(both, count - r)

        def weight(i: Poly) -> Poly:
            left = count - i
            return self.raised(summand.down, left) * reciprocal(self.call(Op.FACTORIAL, left))

        total = self._from_an_earlier_start(summand, polynomial, moment, weight)
        moved = shifted(polynomial, -shift)
        for i in (count - place for place in range(missing)):
            total -= self._term(summand, moved, i) * weight(i) * self.raised(summand.up, -shift)
        return total

    def _geometric(self, summand: _Summand) -> Poly:
        ratio = summand.up
        parts = partial_fractions(summand.rational, self.index, self.scope)
        if parts.rest:
            raise Stuck
        total = NOUGHT
        if parts.polynomial:
            self._require_small(ratio)
            over_rest = reciprocal(-ratio + 1)
            for order, weight in enumerate(falling_basis(parts.polynomial)):
                total += weight * rising(UNIT, order) * ratio**order * over_rest ** (order + 1)
        return total + self._poles(ratio, parts.poles) if parts.poles else total

    def _poles(self, ratio: Poly, poles: list[tuple[Poly, int, Poly]]) -> Poly:
        """Poles a whole distance apart are brought together, after which they may cancel."""
        if ratio.value != 1:
            require(all_of(le(MINUS_ONE, ratio.term()), lt(ratio.term(), ONE)), self.scope)
        total = NOUGHT
        gathered: dict[tuple[Term, int], Poly] = {}
        for root, order, weight in poles:
            offsets = [(other - root).value for other, _, _ in poles]
            steps = max(int(gap) for gap in offsets if gap is not None and gap.q == 1)
            if root.value is not None:
                steps = int((-root.value).ceil()) - 1
            if not 0 <= steps <= _LONGEST_SHIFT:
                raise Stuck
            start, weight = -root - steps, weight * self.raised(ratio, -steps)
            for step in range(steps):
                total -= weight * ratio**step * reciprocal(start + step) ** order
            key = (start.term(), order)
            gathered[key] = cancelled(gathered.get(key, NOUGHT) + weight)
        harmonic = Poly.sum(weight for (_, order), weight in gathered.items() if order == 1)
        if ratio.value == 1 and cancelled(harmonic):
            raise Stuck
        return total + Poly.sum(
            weight * self._lerch(ratio, order, Poly.read(start))
            for (start, order), weight in gathered.items()
            if weight
        )

    def _lerch(self, ratio: Poly, order: int, start: Poly) -> Poly:
        """The sum of `ratio^k/(k + start)^order`; less that of `1/(k + 1)` where both diverge."""
        is_half = start.value == fmpq(1, 2)
        if not is_half and start.value != 1:
            raise Stuck
        if order == 1 and ratio.value == 1:
            return self.scope.poly(log(TWO)) * 2 if is_half else NOUGHT
        if order == 1 and not is_half:
            return quotient(-self.call(Op.LOG, -ratio + 1), ratio)
        if order == 1:
            side = sign(ratio, self.scope)
            root = self.raised(ratio * side, fmpq(1, 2))
            if side < 0:
                return quotient(self.call(Op.ARCTAN, root) * 2, root)
            return quotient(self.call(Op.LOG, root + 1) - self.call(Op.LOG, -root + 1), root)
        if order not in _ZETA or ratio.value not in ((1,) if is_half else (1, -1)):
            raise Stuck
        share = 2**order - 1 if is_half else 1 - fmpq(2, 2**order) if ratio.value == -1 else 1
        return Poly.atom(PI, order) * _ZETA[order] * share
