"""Maxima, minima and picks over a finite set. A minimum is kept as minus a maximum."""

from collections.abc import Iterator, Sequence

from proofcheck.proving.algebra.atoms import replace_atoms
from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.factoring import content, factored
from proofcheck.proving.algebra.polynomial import NOUGHT, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.problem import Cost, Problem
from proofcheck.proving.sums.indexed import (
    Indexed,
    finite_binders,
    finite_binders_in_scope,
    has_guard,
    named_members,
)
from proofcheck.terms.binding import bind, fresh, instance, opened
from proofcheck.terms.build import (
    ONE,
    ZERO,
    add,
    all_of,
    conjuncts,
    eq,
    ge,
    gt,
    implies,
    indicator,
    le,
    log,
    make,
    mul,
    neg,
    negate,
    sub,
)
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, is_inhabited, listed
from proofcheck.terms.term import Term

_MOST_ATTAINED = 4
_MOST_WEIGHTS = 4


def as_maximum(least: Indexed) -> Term:
    return neg(least.with_body(neg(least.body), op=Op.MAXIMUM))


def without_constants(greatest: Indexed) -> Term | None:
    """Take out what is added to every member, and any factor that is not negative."""
    steady = greatest.poly.separated(greatest.varies).get((), NOUGHT)
    moving = greatest.poly - steady
    if not moving:
        return greatest.body
    if has_guard(greatest.body):
        return None
    if steady:
        return add(steady.term(), greatest.with_body(moving.term()))
    scale = Poly.constant(abs(content(moving)))
    for factor, times in factored(moving)[1].items():
        is_plain = not greatest.varies(factor) and factor in moving.atoms
        if is_plain and greatest.scope.knows(ge(factor, ZERO)):
            scale *= Poly.atom(factor, times)
    if scale.value == 1 or len(scale) > 1:
        return None
    return mul(scale.term(), greatest.with_body((moving * scale**-1).term()))


def as_a_count(atom: Term, scope: Scope) -> Term | None:
    """The indicator of a random quantifier, or of a bound on a maximum, counts the members."""
    test = atom.args[0]
    if not test.random:
        return None
    if test.op in (Op.FORALL, Op.EXISTS):
        if not is_finite(test.args[0]) or test.args[0].random:
            return None
        each = Indexed.of(test, scope)
        event = each.body if test.op is Op.EXISTS else negate(each.body)
        some = indicator(ge(each.with_body(indicator(event), op=Op.SUM), ONE))
        return some if test.op is Op.EXISTS else sub(ONE, some)
    if not compares_values(test, (Op.GE, Op.GT, Op.EQ)):
        return None
    gap = difference_of(test)
    for greatest in finite_binders((a for a in gap.atoms if a.random), Op.MAXIMUM, scope):
        line = gap.linear_in(greatest.atom)
        if line is None or line[0].value is None:
            continue
        if test.op is Op.EQ:
            return sub(indicator(ge(*test.args)), indicator(gt(*test.args)))
        index, body = opened(greatest.atom, atom, *scope.guards)
        holds = make(test.op, add(mul(line[0].term(), body), line[1].term()), ZERO)
        quantifier = Op.EXISTS if line[0].value > 0 else Op.FORALL
        return indicator(bind(quantifier, index, greatest.domain, holds))
    return None


def bounds_each_member(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    for greatest in finite_binders(atoms, Op.MAXIMUM, scope):
        first = greatest.domain.args[:1] if greatest.domain.op is Op.RANGE else ()
        for value in dict.fromkeys([*named_members(greatest, atoms), *first]):
            bound = le(instance(greatest.atom, value), greatest.atom)
            yield scope.condition(implies(greatest.has(value), bound))


def picks_attain(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    """A pick may be met only inside a conditional expectation, as `best(X)` is."""
    parts = ((atom, part) for atom in atoms for part in atom.subterms() if part.op is Op.CHOICE)
    for pick in {p: None for atom, p in parts if not p.loose and atom.random >= p.random}:
        options = pick.args[0]
        if options.op not in (Op.ARGMIN, Op.ARGMAX) or not is_finite(options):
            continue
        if listed(options.args[0]) is None and scope.knows(is_inhabited(options)):
            best = Term(Op.MINIMUM if options.op is Op.ARGMIN else Op.MAXIMUM, options.args)
            yield scope.condition(eq(instance(options, pick), best))


def above_averages(problem: Problem) -> Iterator[Term]:
    """With weights that are not negative, the weighted sum is at most that of the maximum."""
    for greatest in finite_binders(problem.atoms, Op.MAXIMUM, problem.scope):
        sums = (a for a in problem.atoms if a.op is Op.SUM and a.args[0] is greatest.domain)
        weights = [instance(atom, greatest.index) for atom in sums][:_MOST_WEIGHTS]
        for weight in dict.fromkeys([ONE, greatest.body, *weights]):
            if greatest.knows_each(ge(weight, ZERO)):
                weighted, total = (
                    greatest.with_body(body, op=Op.SUM)
                    for body in (mul(weight, greatest.body), weight)
                )
                yield le(weighted, mul(greatest.atom, total))


def with_the_greatest(problem: Problem) -> Iterator[Term]:
    """`sum(f(a_i))` is at most the count times f at the maximum, if f rises."""
    for greatest in finite_binders_in_scope(problem.atoms, Op.MAXIMUM, problem.scope):
        sums = (a for a in problem.atoms if a.op is Op.SUM and a.args[0] is greatest.domain)
        for total in sums:
            term = instance(total, greatest.index)
            level = replace_atoms(term, {greatest.body: greatest.atom}.get)
            if greatest.varies(level) or not problem.scope.knows_defined(level):
                continue
            if greatest.knows_each(le(term, level)):
                bound = mul(greatest.count, level)
                yield le(total, bound)
                yield from [le(log(total), log(bound))] if log(total) in problem.atoms else ()


def picks(problem: Problem) -> Iterator[Term]:
    return picks_attain(problem.atoms, problem.scope)


def where_attained(problem: Problem) -> bool:
    """Prove the goal for each member at which a maximum may be attained.

    The members are finitely many, so this is sound even if the maximiser is random.
    """
    scope = problem.scope
    taken = [guard.args[0] for guard in scope.guards if guard.op is Op.EQ]
    maxima = finite_binders((a for a in problem.atoms if a not in taken), Op.MAXIMUM, scope)
    presupposed = conjuncts(scope.condition(has_value(problem.goal))) if maxima else ()
    for greatest in maxima[:_MOST_ATTAINED]:
        inhabited = greatest.inhabited
        if scope.condition(inhabited) in presupposed or problem.scope.knows(inhabited):
            index = fresh(greatest.domain, (problem.goal, *problem.atoms, *scope.guards))
            scope = scope.with_variable(index)
            scope = scope.assuming(eq(greatest.atom, instance(greatest.atom, index)))
    return scope is not problem.scope and problem.prove(problem.goal, scope)


def by_the_best_member(problem: Problem) -> bool:
    """Some member meets an inequality if the best one does."""
    if problem.goal.op is not Op.EXISTS:
        return False
    margin = _margin(problem.goal, problem.scope)
    if margin is None:
        return False
    claim = make(margin[1], margin[0], ZERO)
    return problem.prove(all_of(has_value(claim), claim), cost=Cost.MIDDLE)


def _margin(claim: Term, scope: Scope) -> tuple[Term, Op] | None:
    """A term and an order such that the claim says `term order 0`, if the term is defined."""
    if claim.op in (Op.GE, Op.GT):
        return sub(*claim.args), claim.op
    if claim.op in (Op.LE, Op.LT):
        return sub(*reversed(claim.args)), Op.GE if claim.op is Op.LE else Op.GT
    if claim.op not in (Op.EXISTS, Op.FORALL) or not is_finite(claim.args[0]):
        return None
    index, body, inside = scope.open(claim)
    margin = _margin(body, inside)
    extremum = Op.MAXIMUM if claim.op is Op.EXISTS else Op.MINIMUM
    return margin and (bind(extremum, index, claim.args[0], margin[0]), margin[1])
