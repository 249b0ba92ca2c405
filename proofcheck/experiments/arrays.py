"""Terms worked out at many outcomes at once, in floating point.

A condition is 1 or 0, a label is a number that stands for it, and what is undefined is NaN.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, TypeAlias
from zlib import crc32

import numpy as np

from proofcheck.experiments.decimals import as_float
from proofcheck.results.experiments import ExperimentError
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

# With an entry for each outcome, or one number that holds at all of them.
Array: TypeAlias = Any
Bindings: TypeAlias = tuple[float, ...]  # of the enclosing binders' variables, innermost first

_ROUNDING = 1e-13  # a sum that is this small a part of its terms is taken to be 0
_MOST_MEMBERS = 1_000_000
_EXACT_BINOMIALS = 1000


def label_number(label: str) -> float:
    """Far from any number that could share a set with it."""
    return -1e200 * (1 + crc32(label.encode()))


def _sum(*terms: Array) -> Array:
    """0.1 + 0.2 - 0.3 must be 0, or an event of positive probability is lost."""
    total, scale = sum(terms), reduce(np.maximum, map(np.abs, terms))
    return np.where(np.abs(total) < _ROUNDING * scale, 0.0, total)


def _whole_if_near(value: Array) -> Array:
    return np.where(_sum(value, -np.round(value)) == 0, np.round(value), value)


def _is_whole(value: Array) -> Array:
    return _whole_if_near(value) == np.round(value)


def _comparison(test: Callable[[Array, int], Array]) -> Callable[[Array, Array], Array]:
    def compare(left: Array, right: Array) -> Array:
        gap = _sum(left, -right)
        return np.where(np.isnan(gap), np.nan, test(gap, 0))

    return compare


def _choose(condition: Array, then: Array, otherwise: Array) -> Array:
    return np.where(condition == 1, then, np.where(condition == 0, otherwise, np.nan))


def _and(first: Array, second: Array) -> Array:
    return _choose(first, second, 0.0)


def _or(first: Array, second: Array) -> Array:
    return _choose(first, 1.0, second)


def _log(value: Array) -> Array:
    return np.log(np.where(value > 0, value, np.nan))


def _power(base: Array, exponent: Array) -> Array:
    is_undefined = np.isnan(base + exponent) | ((base == 0) & (exponent < 0))
    return np.where(is_undefined, np.nan, np.power(base, _whole_if_near(exponent)))


def _one_by_one(function: Callable[..., float]) -> Callable[..., Array]:
    def total(*arguments: float) -> float:
        try:
            return float(function(*arguments))
        except (ValueError, OverflowError):
            return math.nan

    return np.vectorize(total, otypes=[float])


def _binomial(n: float, k: float) -> float:
    if not (n >= 0 and _is_whole(n) and _is_whole(k)):
        return math.nan
    if not 0 <= k <= n:
        return 0
    if n <= _EXACT_BINOMIALS:
        return math.comb(round(n), round(k))
    return math.exp(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1))


_gamma = _one_by_one(math.gamma)
_OPERATIONS: dict[Op, Callable[..., Array]] = {
    Op.PI: lambda: np.float64(math.pi),
    Op.INFINITY: lambda: np.float64(math.inf),
    Op.TRUE: lambda: np.float64(1),
    Op.FALSE: lambda: np.float64(0),
    Op.ADD: _sum,
    Op.MUL: lambda *factors: reduce(np.multiply, factors),
    Op.NEG: np.negative,
    Op.DIV: lambda top, bottom: top / np.where(bottom == 0, np.nan, bottom),
    Op.POW: _power,
    Op.EXP: np.exp,
    Op.LOG: _log,
    Op.XLOG: lambda weight, inside: np.where(weight == 0, 0.0, weight * _log(inside)),
    Op.ABS: np.abs,
    Op.SIGN: np.sign,
    Op.FLOOR: lambda value: np.floor(_whole_if_near(value)),
    Op.CEIL: lambda value: np.ceil(_whole_if_near(value)),
    Op.MIN: lambda *values: reduce(np.minimum, values),
    Op.MAX: lambda *values: reduce(np.maximum, values),
    Op.SIN: np.sin,
    Op.COS: np.cos,
    Op.ARCTAN: np.arctan,
    Op.GAMMA: _gamma,
    Op.FACTORIAL: lambda n: np.where(_is_whole(n), _gamma(np.round(n) + 1), np.nan),
    Op.BINOM: _one_by_one(_binomial),
    Op.PHI: _one_by_one(lambda z: math.erfc(-z / math.sqrt(2)) / 2),
    Op.INDICATOR: lambda condition: condition,
    Op.IF: _choose,
    Op.EQ: _comparison(np.equal),
    Op.NE: _comparison(np.not_equal),
    Op.LT: _comparison(np.less),
    Op.LE: _comparison(np.less_equal),
    Op.GT: _comparison(np.greater),
    Op.GE: _comparison(np.greater_equal),
    Op.NOT: lambda condition: 1 - condition,
    Op.AND: lambda *conditions: reduce(_and, conditions),
    Op.OR: lambda *conditions: reduce(_or, conditions),
    Op.IMPLIES: lambda premise, conclusion: _choose(premise, conclusion, 1.0),
    Op.IFF: _comparison(np.equal),
    Op.DEFINED: lambda value: 1.0 - np.isnan(value),
}
# Each with its value over no members, and how it takes in one more.
_FOLDS: dict[Op, tuple[float, Callable[[Array, Array], Array]]] = {
    Op.SUM: (0, _sum),
    Op.PRODUCT: (1, np.multiply),
    Op.MINIMUM: (math.inf, np.minimum),
    Op.MAXIMUM: (-math.inf, np.maximum),
    Op.FORALL: (1, np.multiply),
    Op.EXISTS: (0, np.maximum),
}


class Arrays(ABC):
    """Use it with numpy's warnings off."""

    @abstractmethod
    def other(self, term: Term, bound: Bindings) -> Array:
        """A name, an application, or an expectation: all that arithmetic does not settle."""

    def value(self, term: Term, bound: Bindings = ()) -> Array:
        op, args = term.op, term.args
        if op in _OPERATIONS:
            return _OPERATIONS[op](*[self.value(arg, bound) for arg in args])
        match op:
            case Op.NUMBER:
                return np.float64(as_float(term.data))
            case Op.LABEL:
                return np.float64(label_number(term.data))
            case Op.BOUND:
                return np.float64(bound[term.data])
            case Op.IN:
                return self.contains(args[1], self.value(args[0], bound), bound)
            case Op.CARD:
                return sum((inside for _, inside in self.members(args[0], bound)), np.float64(0))
        return self._fold(term, bound) if op in _FOLDS else self.other(term, bound)

    def _fold(self, binder: Term, bound: Bindings) -> Array:
        empty, join = _FOLDS[binder.op]
        result = np.float64(empty)
        for member, inside in self.members(binder.args[0], bound):
            more = join(result, self.value(binder.args[1], (member, *bound)))
            result = more if np.ndim(inside) == 0 and inside == 1 else _choose(inside, more, result)
        return np.where(np.isinf(result), np.nan, result)

    def members(self, domain: Term, bound: Bindings) -> Iterator[tuple[float, Array]]:
        """Each value that may be in a finite set, with the outcomes at which it is."""
        is_plain = domain.op in (Op.SET, Op.RANGE) and not domain.random
        for member in dict.fromkeys(self._candidates(domain, bound)):
            yield member, 1.0 if is_plain else self.contains(domain, np.float64(member), bound)

    def _candidates(self, domain: Term, bound: Bindings) -> Iterator[float]:
        if domain.op in (Op.FILTER, Op.DIFFERENCE, Op.INTERSECTION, Op.UNION):
            for part in domain.args if domain.op is Op.UNION else domain.args[:1]:
                yield from self._candidates(part, bound)
        elif domain.op is Op.SET and not domain.random:
            values = np.array([float(self.value(member, bound)) for member in domain.args])
            # 0.3 and 0.1 + 0.2 are one member.
            yield from (v for n, v in enumerate(values.tolist()) if _sum(values[:n], -v).all())
        elif domain.op is Op.RANGE:
            low, high = (_whole_if_near(self.value(end, bound)) for end in domain.args)
            if np.isnan(low + high).any():
                raise ExperimentError(f"the ends of {show(domain)} are undefined at some outcome")
            if not np.max(high) - np.min(low) < _MOST_MEMBERS:
                raise ExperimentError(f"{show(domain)} is too large to go through")
            yield from map(float, range(math.ceil(np.min(low)), math.floor(np.max(high)) + 1))
        else:
            raise ExperimentError(f"the members of {show(domain)} are not listed")

    def contains(self, domain: Term, value: Array, bound: Bindings = ()) -> Array:
        op, args = domain.op, domain.args
        if op is Op.SET:
            tests = (_OPERATIONS[Op.EQ](value, self.value(member, bound)) for member in args)
            return reduce(_or, tests, np.float64(0))
        if op in (Op.RANGE, Op.INTERVAL):
            ends = (True, True) if op is Op.RANGE else domain.data
            above, below = (_OPERATIONS[Op.LE if closed else Op.LT] for closed in ends)
            low, high = (self.value(end, bound) for end in args)
            between = above(low, value) * below(value, high)
            return between * _is_whole(value) if op is Op.RANGE else between
        if op is Op.FILTER:
            return _and(self.contains(args[0], value, bound), self.value(args[1], (value, *bound)))
        if op not in (Op.UNION, Op.INTERSECTION, Op.DIFFERENCE):
            raise ExperimentError(f"the members of {show(domain)} are not listed")
        first, *rest = (self.contains(part, value, bound) for part in args)
        if op is Op.DIFFERENCE:
            return _and(first, 1 - rest[0])
        return reduce(_or if op is Op.UNION else _and, rest, first)
