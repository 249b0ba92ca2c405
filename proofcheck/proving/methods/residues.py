"""Goals that repeat as a name grows, as `floor(n/3)` and `(-1)^n` do, are tried on one period.

Over all the integers, the solver's search for a whole solution need not end.
"""

from collections.abc import Callable
from math import lcm

from flint import fmpq

from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.solver_input import constants_context, is_about_constants
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import (
    INT,
    MINUS_ONE,
    PI,
    ZERO,
    add,
    all_of,
    implies,
    interval,
    member,
    mul,
    number,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_a_fixed_number, is_integer
from proofcheck.terms.term import Term

_LONGEST_PERIOD = 12
_MOST_CASES = 12


def may_repeat(goal: Term) -> bool:
    is_counted = goal.contains(Op.POW, Op.PI) and any(map(is_integer, goal.symbols))
    return (is_counted or goal.contains(Op.FLOOR, Op.CEIL)) and is_about_constants(goal)


def on_one_period(goal: Term, scope: Scope, constant: Callable[[Term], Term]) -> list[Term]:
    """Claims that together give the goal, with `period q + r` for each name that it repeats in."""
    normal = scope.condition(goal)
    periods = _periods(normal)
    if not periods:
        return []
    within = (member(name, name.args[0]) for name in periods)
    cases = [implies(all_of(*within, *constants_context(normal, scope)), normal)]
    for name, period in periods.items():
        whole = mul(number(period), constant(INT))
        if is_integer(name):
            rests = list(map(number, range(period)))
        else:
            rests = [constant(interval(ZERO, number(period), with_high=False))]
        cases = [substitute(case, {name: add(whole, rest)}) for case in cases for rest in rests]
        if len(cases) > _MOST_CASES:
            return []
    return cases


def _periods(normal: Term) -> dict[Term, int]:
    """Each step in a name that moves every argument by whole turns, if some part needs it."""
    floors = [part for part in normal.subterms() if part.op is Op.FLOOR]
    turns = [Poly.read(floor.args[0]) for floor in floors]
    for part in normal.subterms():
        if part.op is Op.POW and part.args[0] is MINUS_ONE:
            turns.append(Poly.read(part.args[1]) * fmpq(1, 2))
        elif part.op in (Op.SIN, Op.COS) and PI in part.subterms():
            turns.append(Poly.read(part.args[0]) * Poly.atom(PI, -1) * fmpq(1, 2))
    periods: dict[Term, int] = {}
    for turn in turns:
        for monomial, times in turn.terms.items():
            for name in (name for atom, _ in monomial for name in atom.symbols):
                periods[name] = lcm(periods.get(name, 1), int(times.q))
    return {
        name: period
        for name, period in periods.items()
        if period <= _LONGEST_PERIOD and is_a_fixed_number(name) and not name.is_local
        if (period > 1 if is_integer(name) else sum(name in f.symbols for f in floors) > 1)
    }
