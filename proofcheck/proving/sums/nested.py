"""Double sums: their order, their diagonal, and claims that hold pair by pair."""

from proofcheck.proving.algebra.conditions import difference_of
from proofcheck.proving.algebra.polynomial import Monomial, Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.problem import Problem
from proofcheck.proving.sums.indexed import Indexed, only_if
from proofcheck.proving.sums.ranges import greater, lesser, unit_line
from proofcheck.terms.binding import bind, fresh, instance, substitute
from proofcheck.terms.build import (
    ONE,
    ZERO,
    add,
    div,
    eq,
    gt,
    if_else,
    indicator,
    lt,
    make,
    member,
    mul,
    ne,
    number,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import holds_integers, is_finite
from proofcheck.terms.term import Sort, Term

_WEAK_ORDERS = (Op.EQ, Op.GE, Op.LE)


def _is_plain_sum(atom: Term) -> bool:
    return atom.op is Op.SUM and is_finite(atom.args[0]) and not atom.args[0].random


def swapped(total: Indexed) -> Term | None:
    """Sum over the outer index first if that can be done, or else keep to one fixed order."""
    inner = [atom for atom, _ in total.factors if _is_plain_sum(atom)]
    if len(inner) != 1 or (inner[0], 1) not in total.factors or total.domain.random:
        return None
    hull = _hull(total, inner[0].args[0])
    if hull is None:
        return None
    other = fresh(hull, (total.index, total.atom, *total.scope.guards))
    scope = total.scope.with_variable(other)
    body = mul(total.without(inner[0]), instance(inner[0], other))
    first = total.with_body(body, _section(total, inner[0].args[0], other, scope))
    if _places(other, body) >= _places(total.index, body):
        left = scope.poly(first).atoms
        if any(atom.contains(Op.SUM) and other in atom.symbols for atom in left):
            return None
    return bind(Op.SUM, other, hull, first)


def _places(index: Term, body: Term) -> list[tuple[int, int]]:
    """The functions that are read at the index, which does not depend on the order of the sums."""
    uses = (part for part in body.subterms() if part.op is Op.APPLY)
    return sorted(
        (part.args[0].key, place)
        for part in uses
        for place, argument in enumerate(part.args[1:])
        if index in argument.symbols
    )


def _hull(total: Indexed, domain: Term) -> Term | None:
    """All that the inner index ranges over. One end of its range may move with the outer index."""
    if not total.varies(domain):
        return domain
    if domain.op is not Op.RANGE or total.domain.op is not Op.RANGE:
        return None
    moving = [unit_line(total, end) for end in domain.args if total.varies(end)]
    if len(moving) > 1 or moving[0] is None or moving[0][0] != 1:
        return None
    ends = zip(total.domain.args, domain.args, strict=True)
    return total.scope.normal(make(Op.RANGE, *(total.at(outer, inner) for outer, inner in ends)))


def _section(total: Indexed, domain: Term, other: Term, scope: Scope) -> Term:
    """The values of the outer index at which the inner domain holds `other`."""
    if not total.varies(domain):
        return total.domain
    low, high = total.domain.args
    start, end = (add(other, sub(total.index, moving)) for moving in reversed(domain.args))
    if total.varies(domain.args[1]):
        return make(Op.RANGE, greater(low, total.inside.normal(start), scope), high)
    return make(Op.RANGE, low, lesser(high, total.inside.normal(end), scope))


def off_the_diagonal(total: Indexed) -> Term | None:
    """Hypotheses on `i != j` or `i < j` settle a summand only once its cases are taken apart."""
    if not any(len(equation.variables) > 1 for equation in total.scope.knowledge.equations):
        return None
    index, inside = total.index, total.inside
    uses = [part for part in total.body.subterms() if part.op is Op.APPLY and not part.loose]
    heads = {part.args[0] for part in uses if index in part.args}
    others = (arg for part in uses if part.args[0] in heads for arg in part.args[1:])
    for other in dict.fromkeys(o for o in others if not total.varies(o) and not o.random):
        apart = inside.assuming(ne(index, other)).normal(total.body)
        if apart is total.body and holds_integers(total.domain):
            below, above = (inside.assuming(c(index, other)).normal(total.body) for c in (lt, gt))
            apart = below if below is above else if_else(lt(index, other), below, above)
            if total.body in (below, above):
                continue
        if apart is not total.body:
            return total.with_body(if_else(eq(index, other), total.at(other), apart))
    return None


def pair_by_pair(problem: Problem) -> bool:
    """Write the goal as one sum over pairs, and add each term to its mirror image."""
    normal = problem.normal
    if normal.op not in _WEAK_ORDERS or normal.args[0].sort is not Sort.VALUE:
        return False
    groups = difference_of(normal).separated(_is_plain_sum)
    if not any(_depth(sums) == 2 for sums in groups):
        return False
    sums = (part for part in normal.subterms() if not part.loose and _is_plain_sum(part))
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
            if problem.prove(make(normal.op, add(term, mirrored), ZERO), scope):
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
    return only_if(member(index, total.args[0]), instance(total, index), scope)


def _nested_term(total: Term, first: Term, second: Term, scope: Scope) -> Term | None:
    body = instance(total, first)
    factors = list(body.args if body.op is Op.MUL else (body,))
    inner = next(factor for factor in factors if factor.op is Op.SUM)
    there = scope.assuming(member(first, total.args[0]))
    if not _is_plain_sum(inner) or not _lies_within(inner.args[0], first.args[0], there):
        return None
    factors[factors.index(inner)] = _term_at(inner, second, there)
    return only_if(member(first, total.args[0]), mul(*factors), scope)
