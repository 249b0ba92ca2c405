"""Variables with the same law can stand in for each other."""

from collections.abc import Iterator
from itertools import combinations, permutations

from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import (
    conditioned_on,
    family_of,
    held_variables,
    is_iid,
    variables_of,
)
from proofcheck.proving.problem import Problem
from proofcheck.terms.binding import at_outcome, bind, opened, random_variables
from proofcheck.terms.build import (
    REAL,
    UNCONDITIONAL,
    add,
    eq,
    expect,
    is_infinite,
    make,
    ne,
    number,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, is_integer, listed
from proofcheck.terms.term import Term

_MOST_RENAMED = 3


def rename_copies(atom: Term, scope: Scope) -> Term | None:
    """Distinct members of an iid family are exchangeable, so use the first few."""
    integrand, conditions = atom.args
    held = held_variables(conditions)
    # What is held stays as it is, so it must be blind to the renaming.
    renamed = [integrand] if held else [integrand, *conditioned_on(conditions)]
    members = variables_of(renamed)
    family = family_of(members[0]) if members else atom
    if (
        not is_iid(family, scope)
        or len(members) > (1 if held else _MOST_RENAMED)
        or any(member is family or family_of(member) is not family for member in members)
        or (atom.random and len(held) < len(conditions.args))
        or not all(scope.knows(ne(a.args[1], b.args[1])) for a, b in combinations(members, 2))
    ):
        return None
    inside = scope.averaged()
    firsts = [inside.normal(member) for member in first_members(family, len(members))]
    if not firsts or not all(_is_symmetric(each, members[0], firsts[0], inside) for each in held):
        return None

    def after(renaming: dict[Term, Term]) -> Term:
        pairs = (p.with_args((at_outcome(p.args[0], renaming), p.args[1])) for p in conditions.args)
        moved = conditions if held else conditions.with_args(list(pairs))
        return expect(inside.poly(at_outcome(integrand, renaming)).term(), moved)

    forms = (after(dict(zip(members, order, strict=True))) for order in permutations(firsts))
    return min(forms, key=lambda term: (term.size, term.key))


def first_members(family: Term, count: int) -> list[Term]:
    domain = family.args[1]
    indices = list((listed(domain) or ())[:count])
    if domain.op is Op.RANGE and not is_infinite(domain.args[0]) and is_integer(domain.args[0]):
        indices = [add(domain.args[0], number(step)) for step in range(count)]
    is_plain = len(family.args) == 2 and len(indices) == count
    return [make(Op.APPLY, family, index) for index in indices] if is_plain else []


def _is_symmetric(term: Term, this: Term, that: Term, scope: Scope) -> bool:
    """Whether swapping two members of a family leaves the term as it is."""
    family, variables = family_of(this), random_variables(term)
    if any(family_of(variable) is not family for variable in variables):
        return False
    if family not in variables:
        named = {*variables, this, that}
        is_plain = all(member.args[1].op is Op.NUMBER for member in named)
        return is_plain and scope.normal(at_outcome(term, {this: that, that: this})) is term
    if term.op in (Op.SUM, Op.PRODUCT, Op.MINIMUM, Op.MAXIMUM) and term.args[0] is family.args[1]:
        index, body = opened(term)
        member = make(Op.APPLY, family, index)
        rest = at_outcome(body, {member: number(0)})
        return not rest.random and index not in rest.symbols
    parts = [part for part in term.args if part.random]
    is_arithmetic = term.op in (Op.ADD, Op.MUL, Op.POW)
    return is_arithmetic and all(_is_symmetric(part, this, that, scope) for part in parts)


def same_distribution_function(atom: Term, scope: Scope) -> Term | None:
    """Under `forall t: P(X <= t) = P(Y <= t)`, an average over Y alone is one over X."""
    integrand, conditions = atom.args
    for fact in scope.knowledge.quantified if conditions is UNCONDITIONAL else ():
        if fact.op is Op.FORALL and fact.args[0] is REAL and fact.args[1].op is Op.EQ:
            level, body = opened(fact)
            first, second = (_distribution_of(side, level) for side in body.args)
            if first and second and random_variables(integrand) == (second,):
                return expect(at_outcome(integrand, {second: first}))
    return None


def _distribution_of(chance: Term, level: Term) -> Term | None:
    """X, if the term is `P(X <= level)`."""
    for variable in random_variables(chance.args[0]) if chance.op is Op.EXPECT else ():
        is_plain = variable.op is Op.SYMBOL and len(variable.args) == 1
        if is_plain and chance is expect(make(Op.INDICATOR, make(Op.LE, variable, level))):
            return variable
    return None


def sums_that_are_known(problem: Problem) -> Iterator[Term]:
    """Given a sum, the expectations of its terms add up to it."""
    for conditions in dict.fromkeys(a.args[1] for a in problem.atoms if a.op is Op.EXPECT):
        for known in held_variables(conditions) if problem.allows("linearity", "pullout") else ():
            yield eq(_termwise(known, conditions), known)


def _termwise(term: Term, conditions: Term) -> Term:
    """Split by hand, since `pullout` would take the sum out whole."""
    if term.op is Op.SUM and is_finite(term.args[0]) and not term.args[0].random:
        index, body = opened(term, conditions)
        return bind(Op.SUM, index, term.args[0], expect(body, conditions))
    if term.op is Op.ADD:
        return add(*(_termwise(part, conditions) for part in term.args))
    return expect(term, conditions)
