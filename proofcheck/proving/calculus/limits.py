"""Limits and comparison tests, by expanding a term near a point, which shows it defined there."""

from collections.abc import Callable
from math import factorial
from typing import TypeVar

from flint import fmpq

from proofcheck.proving.algebra.derivative import derivative
from proofcheck.proving.algebra.factoring import is_zero
from proofcheck.proving.algebra.polynomial import UNIT, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.branches import Branches
from proofcheck.proving.calculus.cases import Diverges, Stuck, decide, require, require_value
from proofcheck.proving.calculus.scales import (
    BOUNDED,
    GROWING,
    LEVEL,
    Asymptotics,
    Imprecise,
    Series,
    constant,
    times,
)
from proofcheck.proving.calculus.univariate import natural, new_variable, put
from proofcheck.terms.build import (
    HALF,
    INFINITY,
    INT,
    NAT,
    ONE,
    PI,
    REAL,
    TWO,
    ZERO,
    add,
    div,
    exp,
    gt,
    is_infinite,
    log,
    make,
    member,
    mul,
    neg,
    number,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_integer
from proofcheck.terms.term import Term

_Result = TypeVar("_Result")
_WIDTHS = (2, 4, 7)
_MOST_MULTIPLIED = 6


class _Expansion(Branches):
    """The variable tends to `point`; from above if `side` is 1 and from below if it is -1."""

    def __init__(self, variable: Term, point: Term, side: int, scope: Scope, width: int) -> None:
        super().__init__(variable, scope)
        self.ring = ring = Asymptotics(scope, width)
        if is_infinite(point):
            start = Series(((GROWING, UNIT if point is INFINITY else -UNIT),))
        else:
            step = Series(((times(LEVEL, GROWING, -UNIT), UNIT * side),))
            start = ring.add(constant(scope.poly(point)), step)
        self._done = {variable: start}

    def sign_of(self, term: Term) -> int:
        return self.ring.sign(self.series(term))

    def series(self, term: Term) -> Series:
        if term not in self._done:
            self._done[term] = self._expanded(term)
        return self._done[term]

    def _expanded(self, term: Term) -> Series:
        ring, args = self.ring, term.args
        if self.variable not in term.symbols:
            require_value(term, self.scope)
            return constant(self.scope.poly(term))
        if term.op is Op.ABS and not self.series(args[0]).terms:
            return self.series(args[0])
        if (branch := self.branch(term)) is not None:
            return self.series(branch)
        match term.op:
            case Op.ADD:
                total = ring.add(*map(self.series, args))
                return total if total.terms or not is_zero(self.scope.poly(term)) else Series()
            case Op.NEG:
                return ring.scaled(self.series(args[0]), -UNIT)
            case Op.MUL:
                product = constant(UNIT)
                for factor in args:
                    product = ring.multiply(product, self.series(factor))
                return product
            case Op.DIV:
                return ring.multiply(self.series(args[0]), ring.power(self.series(args[1]), -UNIT))
            case Op.POW:
                return self._power(*args)
            case Op.EXP:
                return ring.exp(self.series(args[0]))
            case Op.LOG:
                return ring.log(self.series(args[0]))
            case Op.SIN | Op.COS | Op.ARCTAN | Op.PHI:
                return self._bounded_function(term)
            case Op.FLOOR | Op.CEIL:
                return self._rounded(term)
            case Op.GAMMA | Op.FACTORIAL | Op.BINOM:
                return self._gamma(term)
            case Op.EXPECT if args[0].op is Op.INDICATOR and self.scope.knows_defined(term):
                return BOUNDED
        raise Stuck

    def _power(self, base: Term, exponent: Term) -> Series:
        ring, raised = self.ring, self.series(exponent)
        is_steady = self.variable not in exponent.symbols
        normal = self.scope.poly(exponent)
        if is_steady and (count := natural(normal)) is not None and count <= _MOST_MULTIPLIED:
            return self.series(mul(*[base] * count) if count else add(ONE, mul(ZERO, base)))
        side = self.sign_of(base)
        if side == 0:
            return self.series(self.power_of_zero(exponent))
        if is_steady:
            if side < 0 and not decide(member(exponent, INT), self.scope):
                raise Diverges
            return ring.power(self.series(base), normal)
        if side < 0 and not is_integer(normal.term()):
            raise Stuck
        size = ring.exp(
            ring.multiply(raised, ring.log(ring.scaled(self.series(base), UNIT * side)))
        )
        for parity in (0, 1):
            if side > 0 or is_integer(((normal - parity) * fmpq(1, 2)).term()):
                return ring.scaled(size, UNIT * (-1) ** parity)
        return Series(error=size.size)

    def _bounded_function(self, term: Term) -> Series:
        ring, inside = self.ring, term.args[0]
        series = self.series(inside)
        if ring.grows(series):
            side = self.sign_of(inside)
            if term.op is Op.ARCTAN:
                far = make(Op.ARCTAN, div(ONE, inside))
                return self.series(sub(mul(number(fmpq(side, 2)), PI), far))
            return self._normal_tail(inside, side) if term.op is Op.PHI else BOUNDED
        if not series.terms and series.error is not None and ring.direction(series.error) >= 0:
            return BOUNDED
        _, level, small = ring.parts(series)
        point, _ = new_variable(REAL, self.scope, term)
        slopes = [make(term.op, point)]

        def coefficient(order: int) -> Poly:
            while len(slopes) <= order:
                slope = derivative(slopes[-1], point)
                if slope is None:
                    raise Stuck
                slopes.append(self.scope.poly(slope).term())
            return self.scope.poly(put(slopes[order], point, level)) * fmpq(1, factorial(order))

        return ring.taylor(coefficient, small)

    def _normal_tail(self, inside: Term, side: int) -> Series:
        ring = self.ring
        bell = div(exp(neg(mul(HALF, power(inside, 2)))), power(mul(TWO, PI), HALF))
        ratio = ring.add(self.series(div(ONE, inside)), self._order_of(power(inside, -3)))
        tail = ring.multiply(self.series(neg(bell)), ratio)
        return ring.add(constant(UNIT), tail) if side > 0 else tail

    def _order_of(self, term: Term) -> Series:
        return Series(error=self.series(term).size)

    def _rounded(self, term: Term) -> Series:
        if term.op is Op.CEIL:
            return self.series(neg(make(Op.FLOOR, neg(term.args[0]))))
        inside = self.series(term.args[0])
        if self.ring.grows(inside):
            return self.ring.add(inside, BOUNDED)
        _, level, small = self.ring.parts(inside)
        is_just_below = decide(member(level.term(), INT), self.scope) and self.ring.sign(small) < 0
        return constant(self.scope.poly(make(Op.FLOOR, level.term())) - int(is_just_below))

    def _gamma(self, term: Term) -> Series:
        args = term.args
        if term.op is not Op.GAMMA and not all(map(is_integer, args)):
            raise Stuck
        if term.op is Op.BINOM:
            counts = (args[0], args[1], sub(*args))
            if any(self.sign_of(count) < 0 for count in counts):
                raise Stuck
            top, *below = (make(Op.FACTORIAL, count) for count in counts)
            return self.series(div(top, mul(*below)))
        point = args[0] if term.op is Op.GAMMA else add(args[0], ONE)
        if not self.ring.grows(self.series(point)):
            _, level, small = self.ring.parts(self.series(point))
            require(gt(level.term(), ZERO), self.scope)
            value = constant(self.scope.poly(make(Op.GAMMA, level.term())))
            return self.ring.add(value, Series(error=small.size))
        if self.sign_of(point) < 0:
            raise Stuck
        stirling = add(
            mul(sub(point, HALF), log(point)),
            neg(point),
            mul(HALF, log(mul(TWO, PI))),
            div(number(fmpq(1, 12)), point),
        )
        return self.ring.exp(self.ring.add(self.series(stirling), self._order_of(power(point, -3))))


def _expanding(
    read: Callable[[_Expansion], _Result], variable: Term, point: Term, side: int, scope: Scope
) -> _Result:
    for width in _WIDTHS:
        try:
            return read(_Expansion(variable, point, side, scope, width))
        except Imprecise:
            continue
    raise Stuck


def limit(body: Term, variable: Term, point: Term, side: int, scope: Scope) -> Poly:
    """From one side, which does not matter at infinity. An infinite limit Diverges."""

    def of(term: Term) -> Poly:
        def read(expansion: _Expansion) -> Poly:
            series = expansion.series(term)
            if expansion.ring.grows(series):
                raise Diverges
            return expansion.ring.parts(series)[1]

        return _expanding(read, variable, point, side, scope)

    if body.op is Op.ADD:
        # Apart, the summands need not be ranked, which may take many cases.
        try:
            return Poly.sum([of(part) for part in body.args])
        except (Stuck, Diverges):
            pass
    return of(body)


def subsequences(body: Term, index: Term, scope: Scope) -> tuple[Term, list[Term]]:
    """A new index, and the even and the odd terms at it."""
    half, _ = new_variable(NAT, scope, body)
    return half, [put(body, index, add(mul(TWO, half), rest)) for rest in (ZERO, ONE)]


def is_integrable_near(body: Term, variable: Term, point: Term, side: int, scope: Scope) -> bool:
    """True if it is so absolutely, and False if it has one sign there and is not."""

    def read(expansion: _Expansion) -> bool:
        ring, series = expansion.ring, expansion.series(body)
        if not is_infinite(point):
            series = ring.scaled(series, UNIT, times(LEVEL, GROWING, UNIT * -2))
        if series.size is None or ring.is_integrable(series.size):
            return True
        heavy = tuple(term for term in series.terms if not ring.is_integrable(term[0]))
        if ring.trimmed(Series(heavy)).terms:
            return False
        if series.error is not None and not ring.is_integrable(series.error):
            raise Imprecise
        return True

    return _expanding(read, variable, point, side, scope)
