"""Inequalities in one variable: by the sign of a derivative, or by subdividing a bounded range."""

from collections.abc import Iterator
from math import prod

from flint import arb, fmpq

from proofcheck.models.arithmetic import OPERATIONS
from proofcheck.models.values import CannotTell, Value
from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.conditions import difference_of
from proofcheck.proving.algebra.derivative import derivative, may_jump_at_an_end
from proofcheck.proving.algebra.factoring import cancelled, factored
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.algebra.signs import POSITIVE, evident_signs
from proofcheck.proving.calculus.cases import is_closed, without_cases
from proofcheck.proving.calculus.derivatives import smooth_where
from proofcheck.proving.calculus.limits import limit
from proofcheck.proving.calculus.univariate import line, new_variable, put, quotient
from proofcheck.proving.problem import Cost, Problem
from proofcheck.terms.binding import at_outcome, evaluated_at
from proofcheck.terms.build import (
    HALF,
    ONE,
    PI,
    REAL,
    TWO,
    ZERO,
    add,
    all_of,
    conjuncts,
    div,
    exp,
    ge,
    implies,
    le,
    log,
    lt,
    mul,
    ne,
    neg,
    negate,
    power,
    sub,
)
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import membership, rational_value
from proofcheck.terms.term import Term

_CURVED = (Op.EXP, Op.LOG, Op.SIN, Op.COS, Op.ARCTAN, Op.PHI)
_ORDERS = (Op.GE, Op.GT, Op.LE, Op.LT)
_HIGHEST_ORDER = 5
_MOST_VARIABLES = 3
_MOST_TERMS = 70  # of a slope; a longer one is unlikely to have an evident sign
_MOST_BALLS = 600


def _gap(problem: Problem) -> Poly | None:
    """What the goal says is positive, or not negative."""
    normal = problem.normal
    if normal.op not in _ORDERS or problem.depth > 1:
        return None
    gap = difference_of(normal)
    return gap if normal.op in (Op.GE, Op.GT) else -gap


def _variables(gap: Poly) -> list[Term]:
    curved = [atom for atom in atoms_of([gap.term()]) if atom.op in _CURVED]
    found = [atom for atom in atoms_of(curved) if atom.op in (Op.SYMBOL, Op.APPLY, Op.EXPECT)]
    # Those inside most functions go first.
    found.sort(key=lambda name: -sum(name in atoms_of([atom]) for atom in curved))
    return found[:_MOST_VARIABLES]


def by_the_slope(problem: Problem) -> bool:
    gap = _gap(problem)
    if gap is None or not (variables := _variables(gap)):
        return False
    # The normal form of `p log p` is not defined at 0, so such ends are proved apart.
    needs = [part for part in conjuncts(has_value(gap.term())) if not problem.scope.knows(part)]
    scope = problem.scope.assuming(*needs)
    strict = problem.normal.op in (Op.GT, Op.LT)
    if not any(
        _is_above_zero(form, variable, strict, scope, _HIGHEST_ORDER)
        for form in _forms(gap, scope)
        for variable in variables
    ):
        return False
    return all(
        problem.prove(
            problem.goal, problem.scope.assuming(*needs[:place], negate(need)), cost=Cost.LOW
        )
        for place, need in enumerate(needs)
    )


def _forms(gap: Poly, scope: Scope) -> Iterator[Poly]:
    """Terms with the gap's sign."""
    yield gap
    gains = Poly.sum(Poly.of(monomial, times) for monomial, times in gap if times > 0)
    sides = (gains, gains - gap)
    has_exponential = any(atom.op is Op.EXP for atom in gap.atoms)
    if has_exponential and all(
        evident_signs(side) == POSITIVE or scope.knows_sign(Op.GT, side) for side in sides
    ):
        yield scope.poly(sub(*(log(side.term()) for side in sides)))


def _freed(term: Term, atom: Term, variable: Term) -> Term:
    """With the variable for the atom, but not in the domains of other names."""
    if atom.random:
        return at_outcome(term, {atom: variable})
    if atom.op is Op.SYMBOL:
        return evaluated_at(term, atom, variable)
    return put(term, atom, variable)


def _is_above_zero(
    gap: Poly, end: Term, strict: bool, scope: Scope, orders: int, start: Poly | None = None
) -> bool:
    """It is so at some starting point, and does not fall on the way from there to `end`."""
    t, anywhere = new_variable(REAL, scope, gap.term())
    curve = _freed(gap.term(), end, t)
    formal = derivative(curve, t)
    if formal is None or formal is ZERO or may_jump_at_an_end(curve, t):
        return False
    smooth = all_of(has_value(curve), smooth_where(curve, (t,), scope))
    for anchor in [start] if start is not None else _anchors(formal, t, end, anywhere):
        point = anchor.term()
        sides = [(1, lt(point, end)), (-1, lt(end, point))]
        sides = [(side, case) for side, case in sides if not scope.knows(negate(case))]
        height = _height(curve, t, end, point, sides, scope)
        if height is None or not scope.knows_sign(Op.GE, height):
            continue
        must_rise = strict and not scope.knows_sign(Op.GT, height)
        if must_rise and not scope.knows(ne(end, point)):
            continue
        for side, _ in sides:
            low, high = (point, end) if side > 0 else (end, point)
            between = anywhere.assuming(lt(low, t), lt(t, high))
            if not between.knows(smooth):
                break
            slope = cancelled(between.poly(formal)) * side
            if len(slope) > _MOST_TERMS:
                break
            if not between.knows_sign(Op.GT if must_rise else Op.GE, slope) and not (
                orders > 1 and _is_above_zero(slope, t, must_rise, between, orders - 1, anchor)
            ):
                break
        else:
            return True
    return False


def _height(
    curve: Term, t: Term, end: Term, point: Term, sides: list[tuple[int, Term]], scope: Scope
) -> Poly | None:
    """The curve's value at the point, or its limit there if the point itself is out of reach."""
    there = put(curve, t, point)
    if not scope.knows_defined(point):
        return None
    if scope.knows_defined(there):
        return scope.poly(there)
    if len(sides) != 1 or not scope.knows(ne(end, point)):
        return None
    value = without_cases(lambda branch: limit(curve, t, point, sides[0][0], branch).term(), scope)
    return scope.poly(value) if is_closed(value) else None


def _anchors(slope: Term, t: Term, end: Term, scope: Scope) -> list[Poly]:
    """Where the slope vanishes, then the usual points, then the ends of the domain."""
    normal = scope.poly(slope)
    candidates = [Poly.read(factor) for factor, times in factored(normal)[1].items() if times > 0]
    logs = [atom for atom in normal.atoms if atom.op is Op.LOG]
    candidates += [
        Poly.read(this.args[0]) - Poly.read(that.args[0])
        for place, this in enumerate(logs)
        for that in logs[:place]
        if t in this.symbols or t in that.symbols
    ]
    lines = (line(candidate, t) for candidate in candidates)
    found = [quotient(-straight[0], straight[1]) for straight in lines if straight]
    found += [NOUGHT, UNIT]
    if end.op is Op.SYMBOL and end.args[0].op in (Op.INTERVAL, Op.RANGE):
        found += [scope.poly(e) for e in end.args[0].args if not e.contains(Op.INFINITY)]
    return list({anchor.term(): anchor for anchor in found}.values())


def by_subdivision(problem: Problem) -> bool:
    """Ball arithmetic on ever smaller intervals, for a gap that stays clear of 0."""
    gap = _gap(problem)
    names = gap.term().symbols if gap is not None else ()
    if gap is None or len(names) != 1 or _variables(gap) != list(names):
        return False
    [name] = names
    facts = [*problem.context, *conjuncts(membership(name, name.args[0]))]
    sides = (
        side for fact in facts if fact.op in _ORDERS and name in fact.args for side in fact.args
    )
    levels = {level: side for side in sides if (level := rational_value(side)) is not None}
    lows = [level for level, side in levels.items() if problem.scope.knows(ge(name, side))]
    highs = [level for level, side in levels.items() if problem.scope.knows(ge(side, name))]
    pending = [(max(lows), min(highs))] if lows and highs else []
    for _ in range(_MOST_BALLS if pending else 0):
        low, high = pending.pop()
        middle = (low + high) / 2
        problem.scope.setting.budget.spend(2)
        if not _is_positive(gap.term(), name, arb(low).union(arb(high))):
            if not _is_positive(gap.term(), name, arb(middle)):
                return False
            pending += [(low, middle), (middle, high)]
        if not pending:
            return True
    return False


def _is_positive(term: Term, name: Term, ball: arb) -> bool:
    def value(part: Term) -> Value:
        if part is name or part.op is Op.NUMBER:
            return ball if part is name else fmpq(part.data)
        if part.op not in OPERATIONS and part.op not in (Op.ADD, Op.MUL):
            raise CannotTell
        values = [value(arg) for arg in part.args]
        if part.op in OPERATIONS:
            result = OPERATIONS[part.op](*values)
        else:
            result = sum(values) if part.op is Op.ADD else prod(values)
        if not isinstance(result, arb | fmpq | int):
            raise CannotTell
        return result

    try:
        return bool(value(term) > 0)
    except CannotTell:
        return False


def normal_tails(problem: Problem) -> Iterator[Term]:
    """The Chernoff bound and Mills' ratio, which no slope of one sign gives."""
    for atom in (atom for atom in problem.atoms if atom.op is Op.PHI):
        for z, tail in ((atom.args[0], sub(ONE, atom)), (neg(atom.args[0]), atom)):
            if not problem.scope.knows(lt(z, ZERO)):
                bell = exp(neg(mul(HALF, power(z, 2))))
                density = div(bell, power(mul(TWO, PI), HALF))
                yield implies(ge(z, ZERO), le(tail, mul(HALF, bell)))
                yield lt(mul(z, tail), density)
                yield lt(mul(z, density), mul(add(ONE, power(z, 2)), tail))
