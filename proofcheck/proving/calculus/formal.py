"""Integrals and series with no closed form: linearity, splitting a range, shifting an index."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from proofcheck.proving.algebra.derivative import derivative
from proofcheck.proving.algebra.factoring import is_zero
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.analysis import may_have_a_divergent_part
from proofcheck.proving.calculus.cases import Diverges, guarded, within, without_cases
from proofcheck.proving.calculus.derivatives import smooth_where
from proofcheck.proving.calculus.limits import limit
from proofcheck.proving.calculus.univariate import (
    mentions,
    new_variable,
    quotient,
    split,
    variable_between,
)
from proofcheck.proving.problem import Problem
from proofcheck.terms.binding import bind, instance
from proofcheck.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    REAL,
    ZERO,
    add,
    eq,
    is_infinite,
    le,
    make,
    mul,
    ne,
    neg,
    number,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_integer
from proofcheck.terms.term import Term

_MOST_RELATED = 6
_SHIFTS = (0, 1, -1, 2, -2)
_MOST_PEELED = 6


def inside_of(term: Term, scope: Scope) -> tuple[Term, Scope]:
    """A variable for an integral's or a series' body, and what is known of it."""
    if term.op is Op.SUM:
        return new_variable(term.args[0], scope, term)
    low, high = term.args[:2]
    ascends = low is MINUS_INFINITY or high is INFINITY
    if ascends or (not is_infinite(low) and not is_infinite(high) and scope.knows(le(low, high))):
        return variable_between(low, high, scope, term)
    return new_variable(REAL, scope, term)


def by_linearity(atom: Term, scope: Scope) -> Poly | None:
    """The parts need not converge. No rewrite shifts an index, which would then be unsound."""
    variable, inside = inside_of(atom, scope)
    groups = split(inside.poly(instance(atom, variable)), variable)
    parts = [
        (bind(atom.op, variable, *atom.args[:-1], guarded(Poly.of(monomial))), weight)
        for monomial, weight in groups.items()
    ]
    if len(parts) == 1 and parts[0][0] is atom:
        return None
    # A divisor may be 0 if the range is empty or the atom is under a guard, and must not cancel.
    return Poly.sum(scope.weighted(scope.poly(part), weight) for part, weight in parts)


def ranges_add_up(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    integrals = [atom for atom in atoms if atom.op is Op.INTEGRAL][:_MOST_RELATED]
    for count in (2, 3, 4):
        for group in combinations(integrals, count):
            if len({atom.args[2] for atom in group}) == 1:
                yield from _round_trip(group)


def _round_trip(group: Sequence[Term]) -> Iterator[Term]:
    """Integrals along a path that ends where it began add up to 0."""
    for order in permutations(group[1:]):
        total, (start, here) = Poly.atom(group[0]), group[0].args[:2]
        for atom in order:
            if here not in atom.args[:2]:
                break
            forwards = atom.args[0] is here
            total, here = total + Poly.atom(atom) * (1 if forwards else -1), atom.args[forwards]
        else:
            if here is start:
                yield eq(total.term(), ZERO)
                return


def shifted_series(problem: Problem) -> Iterator[Term]:
    """Between series that are known to converge."""
    scope = problem.scope
    known = [term for term in scope.knowledge.converging if _runs_up(term)][:_MOST_RELATED]
    for this, that in combinations(known, 2):
        for shift in _SHIFTS:
            if (relation := tail_in_terms_of(this, that, shift, scope)) is not None:
                yield eq(this, relation)
                break


def _runs_up(term: Term) -> bool:
    if term.op is not Op.SUM or term.args[0].op is not Op.RANGE:
        return False
    return term.args[0].args[1] is INFINITY and is_integer(term.args[0].args[0])


def tail_in_terms_of(this: Term, that: Term, shift: int, scope: Scope) -> Term | None:
    """This series by way of that one, if its term at k is a multiple of that one's at k + shift."""
    if not _runs_up(this) or not _runs_up(that):
        return None
    low, other_low = this.args[0].args[0], sub(that.args[0].args[0], number(shift))
    lead = scope.poly(sub(other_low, low)).value
    if lead is None or abs(lead) > _MOST_PEELED:
        return None
    k, inside = variable_between(
        other_low if lead > 0 else low, INFINITY, scope, this, that, whole=True
    )
    own, other = inside.poly(instance(this, k)), inside.poly(instance(that, add(k, number(shift))))
    ratio = quotient(own, other)
    if mentions(ratio, k) or is_zero(other) or not scope.knows_defined(ratio.term()):
        return None
    head = (instance(this, add(low, number(step))) for step in range(int(lead)))
    skipped = (instance(that, add(that.args[0].args[0], number(s))) for s in range(int(-lead)))
    return add(*head, mul(ratio.term(), sub(that, add(*skipped))))


def substitutions(problem: Problem) -> Iterator[Term]:
    """Between integrals known to converge, where one has `f(g(x))` for the other's `f(x)`."""
    known = [term for term in problem.scope.knowledge.converging if term.op is Op.INTEGRAL]
    for this, that in permutations(known[:_MOST_RELATED], 2):
        if (relation := substituted(this, that, problem.scope)) is not None:
            yield eq(this, relation)


def substituted(this: Term, that: Term, scope: Scope) -> Term | None:
    """This integral as a multiple of that one, by a change of variable that is monotone."""
    if this.op is not Op.INTEGRAL or not that.args[2].contains(Op.APPLY):
        return None
    x, inside = inside_of(this, within(scope, that))
    body = instance(this, x)
    calls = (part for part in body.subterms() if part.op is Op.APPLY and not part.loose)
    for inner in dict.fromkeys(a for call in calls for a in call.args[1:] if x in a.symbols):
        slope = derivative(inner, x)
        if inner is x or slope is None or not inside.knows(smooth_where(inner, (x,), inside)):
            continue
        there = mul(instance(that, inner), slope)
        ratio = quotient(inside.poly(body), inside.poly(there)).term()
        is_monotone = inside.knows_defined(inner) and inside.knows(ne(slope, ZERO))
        if x in ratio.symbols or not is_monotone or not scope.knows_defined(ratio):
            continue
        sides = zip(this.args[:2], (1, -1), strict=True)
        ends = [_image(inner, x, end, side, scope) for end, side in sides]
        wanted = [scope.normal(end) for end in that.args[:2]]
        if ratio is not ZERO and ends in (wanted, wanted[::-1]):
            return mul(ratio, that) if ends == wanted else neg(mul(ratio, that))
    return None


def _image(function: Term, x: Term, end: Term, side: int, scope: Scope) -> Term:
    """Its limit at the end, which may be infinite."""

    def calculate(branch: Scope) -> Term:
        try:
            return branch.normal(limit(function, x, end, side, branch).term())
        except Diverges:
            rises = limit(make(Op.SIGN, function), x, end, side, branch).value == 1
            return INFINITY if rises else MINUS_INFINITY

    return without_cases(calculate, scope)


def converges_with_another(term: Term, scope: Scope) -> bool:
    """It is a shifted multiple of a series, or a combination of integrals, known to converge."""
    known = [other for other in scope.knowledge.converging if other.op is term.op]
    if term.op not in (Op.SUM, Op.INTEGRAL) or not known:
        return False
    variable, inside = inside_of(term, scope)
    if not inside.knows_defined(instance(term, variable)) or term.args[-1].contains(
        Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT
    ):
        return False
    # That the terms of a series converge is a condition of its own.
    if term.op is Op.INTEGRAL and may_have_a_divergent_part(instance(term, variable), inside):
        return False
    if any(substituted(term, other, scope) for other in known) or any(
        tail_in_terms_of(term, other, shift, scope) for other in known for shift in _SHIFTS
    ):
        return True
    left = scope.poly(term)
    for other in known:
        own = scope.poly(other)
        atoms = [atom for atom in own.atoms if atom.op is term.op and atom in left.atoms]
        lines = [poly.linear_in(atoms[0]) for poly in (left, own)] if atoms else [None, None]
        if lines[0] and lines[1] and scope.knows_sign(Op.NE, lines[1][0]):
            left -= own * quotient(lines[0][0], lines[1][0])
    return not left.term().contains(term.op) and all(
        other.args[:-1] == term.args[:-1] for other in known
    )
