"""A term's values at many values of its bound variables at once.

NaN stands for what is undefined or could not be estimated, and a condition is 1 or 0.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import compress, repeat
from typing import Protocol

from proofcheck.documents.numeric import rules
from proofcheck.documents.numeric.rules import Sampling
from proofcheck.models.run import Meter
from proofcheck.models.values import CannotTell
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.term import Sort, Term

Column = list[float]
NAN = math.nan
_MOST_ROWS = 15_000
_MOST_MEMBERS = 400
_ROWS_IN_A_UNIT = 12  # of work
_CLOSE = 1e-9
_KINKS = (Op.ABS, Op.SIGN, Op.FLOOR, Op.CEIL, Op.MIN, Op.MAX, Op.IN)
_VARIABLE = Term(Op.BOUND, (), 0)


class Names(Protocol):
    def values(self, name: Term, arguments: Sequence[Column]) -> Column:
        """For each row of the arguments, or just one if there are none."""

    def members(self, name: Term) -> Column: ...


def _ordered(*orders: int) -> Callable[[float, float], float]:
    def holds(left: float, right: float) -> float:
        gap = left - right
        if not math.isfinite(gap):
            return NAN
        is_tie = abs(gap) <= _CLOSE * max(abs(left), abs(right), 1e-3)
        return float((0 if is_tie else math.copysign(1, gap)) in orders)

    return holds


def _whole(value: float) -> int:
    if value != int(value):
        raise ValueError
    return int(value)


def _factorial(n: float) -> float:
    return math.gamma(_whole(n) + 1)


def _binomial(n: float, k: float) -> float:
    if min(k, n - k) > _MOST_MEMBERS:
        raise OverflowError
    return float(math.comb(_whole(n), _whole(k))) if k >= 0 else 0.0


_CONSTANTS = {Op.PI: math.pi, Op.INFINITY: math.inf, Op.TRUE: 1.0, Op.FALSE: 0.0}
# Of any number of arguments, taken two at a time.
_FOLDS: dict[Op, Callable[[float, float], float]] = {
    Op.ADD: operator.add,
    Op.MUL: operator.mul,
    Op.MIN: lambda a, b: a if a <= b else b if b < a else NAN,
    Op.MAX: lambda a, b: a if a >= b else b if b > a else NAN,
    Op.AND: lambda a, b: b if a == 1 else a,
    Op.OR: lambda a, b: b if a == 0 else a,
}
_FUNCTIONS: dict[Op, Callable[..., float]] = {
    Op.NEG: operator.neg,
    Op.DIV: operator.truediv,
    Op.POW: math.pow,
    Op.EXP: math.exp,
    Op.LOG: math.log,
    Op.XLOG: lambda weight, inside: weight * math.log(inside) if weight else 0.0,
    Op.ABS: abs,
    Op.SIGN: lambda x: x and x / abs(x),
    Op.FLOOR: lambda x: float(math.floor(x + _CLOSE)),
    Op.CEIL: lambda x: float(math.ceil(x - _CLOSE)),
    Op.SIN: math.sin,
    Op.COS: math.cos,
    Op.TAN: math.tan,
    Op.ARCTAN: math.atan,
    Op.GAMMA: math.gamma,
    Op.FACTORIAL: _factorial,
    Op.BINOM: _binomial,
    Op.PHI: lambda x: math.erfc(-x / math.sqrt(2)) / 2,
    Op.INDICATOR: float,
    Op.IF: lambda test, then, otherwise: then if test == 1 else otherwise if test == 0 else NAN,
    Op.EQ: _ordered(0),
    Op.NE: _ordered(-1, 1),
    Op.LT: _ordered(-1),
    Op.LE: _ordered(-1, 0),
    Op.GT: _ordered(1),
    Op.GE: _ordered(0, 1),
    Op.NOT: lambda a: 1 - a,
    Op.IMPLIES: lambda a, b: b if a == 1 else 1 - a,
}
# What each makes of the values of its body.
_GATHERED: dict[Op, Callable[[Sequence[float]], float]] = {
    Op.SUM: sum,
    Op.PRODUCT: math.prod,
    Op.MINIMUM: lambda values: reduce(_FOLDS[Op.MIN], values) if values else NAN,
    Op.MAXIMUM: lambda values: reduce(_FOLDS[Op.MAX], values) if values else NAN,
    Op.FORALL: math.prod,
}


def _mapped(function: Callable[..., float], *columns: Column) -> Column:
    try:
        return list(map(function, *columns))
    except (ArithmeticError, ValueError):
        return list(map(_or_nan, repeat(function), *columns))


def _or_nan(function: Callable[..., float], *arguments: object) -> float:
    try:
        return function(*arguments)
    except (ArithmeticError, ValueError):
        return NAN


class Frame:
    """Each row gives values to the bound variables, innermost first. Raises CannotTell."""

    def __init__(
        self, names: Names, meter: Meter, bound: Sequence[Column] = (), root: "Frame | None" = None
    ) -> None:
        self._names, self._meter, self._bound, self._root = names, meter, bound, root
        self._rows = len(bound[0]) if bound else 1
        self._values: dict[Term, Column] = {}
        # Kept so that an edit within a body costs only the part that it changes.
        self._bodies: dict[tuple[object, ...], tuple[Frame, list[Sampling]]] = {}

    def value(self, term: Term) -> Column:
        found = self._values.get(term)
        if found is None:
            if self._root and not term.loose:
                found = self._root.value(term) * self._rows
            else:
                self._meter.spend(1 + self._rows // _ROWS_IN_A_UNIT)
                found = self._worked_out(term)
            self._values[term] = found
        return found

    def _worked_out(self, term: Term) -> Column:
        op, args = term.op, term.args
        if fold := _FOLDS.get(op):
            found = self.value(args[0])
            for arg in args[1:]:
                found = list(map(fold, found, self.value(arg)))
            return found
        if function := _FUNCTIONS.get(op):
            return _mapped(function, *map(self.value, args))
        if op is Op.NUMBER:
            return [_or_nan(operator.truediv, int(term.data.p), int(term.data.q))]
        if op is Op.BOUND:
            return self._bound[int(term.data)]
        if op in (Op.SYMBOL, Op.APPLY) and term.sort is Sort.VALUE:
            name, *arguments = args if op is Op.APPLY else (term,)
            return self._names.values(name, list(map(self.value, arguments)))
        if op in _GATHERED or op in (Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT):
            return self._over_body(term)
        if op in _CONSTANTS:
            return [_CONSTANTS[op]]
        if op in (Op.CALL, Op.SURELY):
            return self.value(args[0])
        if op is Op.IN:
            return self._within(self.value(args[0]), args[1])
        if op is Op.CARD:
            return [float(len(members)) for members in self.members(args[0])]
        if op is Op.SUBSET:
            rows = self.members(args[0])
            return [math.prod(self._within([x], args[1])[0] for x in row) for row in rows]
        raise CannotTell(f"{op.name.lower()} is not estimated")

    def _over_body(self, binder: Term) -> Column:
        breaks = _breaks(binder.args[-1]) if binder.op is Op.INTEGRAL else ()
        key = (binder.op, *binder.args[:-1], *breaks)
        if key not in self._bodies:
            samplings = self._samplings(binder, breaks)
            self._bodies[key] = self._inner([each.places for each in samplings]), samplings
        inner, samplings = self._bodies[key]
        return rules.results(samplings, inner.value(binder.args[-1]))

    def _samplings(self, binder: Term, breaks: Sequence[Term]) -> list[Sampling]:
        op, first = binder.op, binder.args[0]
        if op is Op.INTEGRAL:
            return list(map(rules.in_pieces, *map(self.value, (*binder.args[:2], *breaks))))
        if op is Op.DERIVATIVE:
            return list(map(rules.derivative, self.value(first)))
        if op is Op.LIMIT:
            places = self.value(first)
            above = self._within([place + 1e-6 for place in places], binder.args[1])
            return list(map(rules.limit, places, [1 if each else -1 for each in above]))
        if op is Op.SUM and first.op is Op.RANGE and first.args[1].op is Op.INFINITY:
            return list(map(rules.series, self.value(first.args[0])))
        return [Sampling(row, _GATHERED[op]) for row in self.members(first, op is Op.FORALL)]

    def _inner(self, rows: Sequence[Sequence[float]]) -> "Frame":
        count = sum(map(len, rows))
        if count > _MOST_ROWS:
            raise CannotTell("its binders nest too deeply")
        self._meter.spend(count // _ROWS_IN_A_UNIT * (1 + len(self._bound)))
        outer = [
            [value for value, row in zip(column, rows, strict=True) for _ in row]
            for column in self._bound
        ]
        own = [place for row in rows for place in row]
        return Frame(self._names, self._meter, [own, *outer], self._root or self)

    def members(self, domain: Term, some_will_do: bool = False) -> list[Column]:
        """Of a finite set, for each row."""
        op, args = domain.op, domain.args
        if op is Op.RANGE:
            return list(map(_between, *map(self.value, args), repeat(some_will_do)))
        if op is Op.SET and args:
            return [list(dict.fromkeys(row)) for row in zip(*map(self.value, args), strict=True)]
        if op is Op.SYMBOL:
            return [self._names.members(domain)] * self._rows
        if op is Op.FILTER:
            rows = self.members(args[0])
            kept = self._inner(rows).value(args[1])
            if math.isfinite(sum(kept)):
                flags = iter(kept)
                return [list(compress(row, flags)) for row in rows]
        raise CannotTell("the members of this set are not listed")

    def _within(self, values: Column, domain: Term) -> Column:
        if domain.op not in (Op.RANGE, Op.INTERVAL):
            return [float(x in row) for x, row in zip(values, self.members(domain), strict=True)]
        with_low, with_high = domain.data or (True, True)

        def holds(x: float, low: float, high: float) -> float:
            is_inside = low < x < high or (with_low and x == low) or (with_high and x == high)
            return (
                NAN
                if math.isnan(x)
                else float(is_inside and (domain.op is Op.INTERVAL or x % 1 == 0))
            )

        return list(map(holds, values, *map(self.value, domain.args)))


def _between(low: float, high: float, some_will_do: bool) -> Column:
    if some_will_do:
        low = low if math.isfinite(low) else min(high, 0.0)
        high = high if math.isfinite(high) else low + 5
    if not high - low < _MOST_MEMBERS or not math.isfinite(high - low):
        raise CannotTell("the range is too long")
    return list(map(float, range(math.ceil(low), math.floor(high) + 1)))


def _breaks(body: Term) -> tuple[Term, ...]:
    """The values of an integral's variable at which a condition in its body turns."""
    found: dict[Term, None] = {}
    for part in body.subterms() if body.contains(*_KINKS, *COMPARISONS) else ():
        if part.loose and (part.op in COMPARISONS or part.op in _KINKS):
            others = [arg for arg in part.args if arg is not _VARIABLE]
            if part.op not in COMPARISONS or any(other.loose for other in others):
                raise CannotTell("it is not known where the function is smooth")
            found.update(dict.fromkeys(others))
    return tuple(found)
