"""Claims about double sums and products of sums that hold pair by pair."""

from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.polynomial import Monomial, Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.problem import Cost, Problem
from proofcheck.proving.sums.indexed import is_plain_sum
from proofcheck.terms.binding import fresh, instance, substitute
from proofcheck.terms.build import (
    ONE,
    ZERO,
    add,
    all_of,
    conjuncts,
    div,
    eq,
    gt,
    if_else,
    indicator,
    make,
    member,
    mul,
    number,
    power,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import membership
from proofcheck.terms.term import Term

_WEAK_ORDERS = (Op.EQ, Op.GE, Op.LE)


def pair_by_pair(problem: Problem) -> bool:
    """Write the goal as one sum over pairs, and add each term to its mirror image."""
    normal = problem.normal
    if not compares_values(normal, _WEAK_ORDERS):
        return False
    groups = difference_of(normal).separated(is_plain_sum)
    if not any(_depth(sums) == 2 for sums in groups):
        return False
    sums = (part for part in normal.subterms() if not part.loose and is_plain_sum(part))
    domains = list(dict.fromkeys(part.args[0] for part in sums))
    square = next(
        (d for d in domains if all(_lies_within(o, d, problem.scope) for o in domains)), None
    )
    if square is None or any(_depth(sums) not in (0, 1, 2) for sums in groups):
        return False
    # With no pairs at all, a constant would be left over.
    if () in groups and not problem.scope.knows(gt(make(Op.SUM, square, ONE), ZERO)):
        return False
    first = fresh(square, (normal, *problem.scope.guards))
    second = fresh(square, (normal, first, *problem.scope.guards))
    scope = problem.scope.with_variable(first).with_variable(second)
    for spread in (True, False):
        term = _pair_term(groups, first, second, scope, spread)
        if term is not None:
            mirrored = substitute(term, {first: second, second: first})
            if problem.prove(make(normal.op, add(term, mirrored), ZERO), scope, cost=Cost.FREE):
                return True
    return False


def _depth(sums: Monomial) -> int | None:
    """How many indices the product of sums runs over."""
    if not all(isinstance(times, int) and times > 0 for _, times in sums):
        return None
    if len(sums) == 1 and sums[0][1] == 1:
        body = sums[0][0].args[1]
        return 1 + any(f.op is Op.SUM for f in (body.args if body.op is Op.MUL else (body,)))
    return sum(int(times) for _, times in sums)


def _lies_within(inner: Term, outer: Term, scope: Scope) -> bool:
    index = fresh(inner, (outer, *scope.guards))
    return inner is outer or scope.with_variable(index).knows(member(index, outer))


def _pair_term(
    groups: dict[Monomial, Poly], first: Term, second: Term, scope: Scope, spread: bool
) -> Term | None:
    """A single sum lies on the diagonal, unless it is `spread` evenly over the other index."""
    count = scope.poly(make(Op.SUM, first.args[0], ONE)).term()
    parts = []
    for sums, weight in groups.items():
        atoms = [atom for atom, times in sums for _ in range(int(times))]
        if not atoms:
            parts.append(div(weight.term(), power(count, 2)))
        elif len(atoms) == 2:
            bodies = (_term_at(a, i, scope) for a, i in zip(atoms, (first, second), strict=True))
            parts.append(mul(weight.term(), *bodies))
        elif _depth(sums) == 2:
            term = _nested_term(atoms[0], first, second, scope)
            if term is None:
                return None
            parts.append(mul(weight.term(), term))
        else:
            share = _shares(weight, count, eq(first, second), groups if spread else {})
            parts.append(mul(share, _term_at(atoms[0], first, scope)))
    return add(*parts)


def _shares(weight: Poly, count: Term, diagonal: Term, groups: dict[Monomial, Poly]) -> Term:
    """The parts of the weight that have a factor of the count more than the double sums have
    are spread over the second index."""
    doubles = (m for sums, w in groups.items() if _depth(sums) == 2 for m in w.terms)
    least = min((dict(monomial).get(count, 0) for monomial in doubles), default=None)
    parts = []
    for monomial, times in weight:
        is_spread = least is not None and (
            dict(monomial).get(count, 0) > least or count.op not in (Op.SYMBOL, Op.CARD)
        )
        share = div(ONE, count) if is_spread else indicator(diagonal)
        parts.append(mul(number(times), monomial_term(monomial), share))
    return add(*parts)


def _term_at(total: Term, index: Term, scope: Scope) -> Term:
    return _within(index, total.args[0], instance(total, index), scope)


def _within(index: Term, domain: Term, term: Term, scope: Scope) -> Term:
    open_questions = (c for c in conjuncts(membership(index, domain)) if not scope.knows(c))
    return if_else(all_of(*open_questions), term, ZERO)


def _nested_term(total: Term, first: Term, second: Term, scope: Scope) -> Term | None:
    body = instance(total, first)
    factors = list(body.args if body.op is Op.MUL else (body,))
    inner = next(factor for factor in factors if factor.op is Op.SUM)
    there = scope.assuming(member(first, total.args[0]))
    if not is_plain_sum(inner) or not _lies_within(inner.args[0], first.args[0], there):
        return None
    factors[factors.index(inner)] = _term_at(inner, second, there)
    return _within(first, total.args[0], mul(*factors), scope)
