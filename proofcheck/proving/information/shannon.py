"""Shannon's inequalities, as linear facts about the joint entropies of a few variables."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from proofcheck.proving.algebra.conditions import compares_values
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import are_determined, held_variables
from proofcheck.proving.information.entropies import (
    entropy,
    finite_range,
    has_continuous_law,
    members_of,
)
from proofcheck.proving.information.masses import by_masses
from proofcheck.proving.problem import Cost, Problem
from proofcheck.terms.binding import random_variables
from proofcheck.terms.build import (
    ONE,
    TWO,
    UNCONDITIONAL,
    ZERO,
    add,
    all_of,
    eq,
    ge,
    implies,
    indicator,
    le,
    log,
    make,
    member,
    mul,
    ne,
    probability,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

_MOST_VARIABLES = 7


def _variables(problem: Problem) -> list[Term]:
    """Those that have an entropy, since the problem speaks of it."""
    atoms = (a for a in (*problem.atoms, *problem.written) if a.op is Op.ENTROPY)
    scope = problem.scope.averaged()
    members = (scope.normal(m) for atom in atoms for m in members_of(atom))
    return [m for m in dict.fromkeys(members) if m.random and not has_continuous_law(m, scope)]


def _with_links(variables: list[Term], scope: Scope) -> list[Term]:
    """And those with finitely many values through which an independence may bear on them."""
    facts = (fact for fact in scope.knowledge.about_laws if fact.op is Op.INDEPENDENT)
    inner = {v for variable in variables for v in random_variables(variable)}
    named = (
        v
        for conditions, *parts in (fact.args for fact in facts)
        for v in (*held_variables(conditions), *(m for p in parts for m in p.args if m in inner))
    )
    linked = (variable for variable in named if finite_range(variable, scope))
    return list(dict.fromkeys([*variables, *linked]))[:_MOST_VARIABLES]


def _joint(members: Sequence[Term], scope: Scope) -> Poly:
    return scope.poly(entropy(dict.fromkeys(members)))


def _information(
    these: Sequence[Term], those: Sequence[Term], known: Sequence[Term], scope: Scope
) -> Poly:
    apart = _joint([*these, *known], scope) + _joint([*those, *known], scope)
    return apart - _joint([*these, *those, *known], scope) - _joint(known, scope)


def inequalities(problem: Problem) -> Iterator[Term]:
    scope, variables = problem.scope.averaged(), _variables(problem)
    if not variables:
        return
    errors = list(_errors(problem, variables))[:1]
    variables = _with_links([*variables, *(guess for _, guess in errors)], scope)
    yield from _elemental(variables, scope)
    yield from _independences(variables, scope)
    yield from _functional_dependences(variables, scope)
    for variable in variables:
        if values := finite_range(variable, scope):
            yield scope.condition(le(entropy([variable]), log(make(Op.CARD, values))))
    for truth, guess in errors:
        yield from map(scope.condition, _fano(truth, guess, scope))


def _elemental(variables: list[Term], scope: Scope) -> Iterator[Term]:
    """These imply every other inequality of Shannon's."""
    for variable in variables:
        others = [other for other in variables if other is not variable]
        yield ge(_information([variable], [variable], others, scope).term(), ZERO)
    for this, that in combinations(variables, 2):
        rest = [other for other in variables if other not in (this, that)]
        for known in (some for size in range(len(rest) + 1) for some in combinations(rest, size)):
            yield ge(_information([this], [that], known, scope).term(), ZERO)


def _independences(variables: list[Term], scope: Scope) -> Iterator[Term]:
    for fact in scope.knowledge.about_laws:
        if fact.op is not Op.INDEPENDENT:
            continue
        conditions, *parts = fact.args
        known = held_variables(conditions)
        if len(known) < len(conditions.args) or not set(known) <= set(variables):
            continue
        groups = [
            [v for v in variables if are_determined([v], (*part.args, *known), scope)]
            for part in parts
        ]
        for place, group in enumerate(groups[:-1]):
            later = [member for others in groups[place + 1 :] for member in others]
            yield eq(_information(group, later, known, scope).term(), ZERO)


def _functional_dependences(variables: list[Term], scope: Scope) -> Iterator[Term]:
    """From a hypothesis such as `Z = X + Y`, which holds almost surely."""
    for fact in scope.knowledge.facts:
        if fact.op is not Op.EQ or not fact.random or fact.args[0].sort is not Sort.VALUE:
            continue
        gap, named = Poly.read(fact.args[0]), random_variables(fact)
        for effect in named if set(named) <= set(variables) else ():
            line = gap.linear_in(effect)
            if line is not None and line[0].value is not None:
                causes = [cause for cause in named if cause is not effect]
                yield eq(_information([effect], [effect], causes, scope).term(), ZERO)


def _errors(problem: Problem, variables: list[Term]) -> Iterator[tuple[Term, Term]]:
    """A variable, and a guess at it whose chance of being wrong the problem mentions."""
    scope = problem.scope.averaged()
    for term in problem.written:
        if term.op is not Op.EXPECT or term.args[1] is not UNCONDITIONAL:
            continue
        event = term.args[0].args[0] if term.args[0].op is Op.INDICATOR else term
        if compares_values(event, (Op.EQ, Op.NE)):
            sides = sorted(map(scope.normal, event.args), key=lambda side: side not in variables)
            if sides[0] in variables and all(finite_range(side, scope) for side in sides):
                yield sides[0], sides[1]


def _fano(one: Term, other: Term, scope: Scope) -> Iterator[Term]:
    wrong = indicator(ne(one, other))
    chance, surprise = probability(ne(one, other)), entropy([wrong])
    if not scope.knows_defined(chance):
        return
    yield le(surprise, log(TWO))
    yield eq(surprise, by_masses(surprise, scope) or surprise)
    for truth, guess in ((one, other), (other, one)):
        values = finite_range(truth, scope) or ZERO
        count = make(Op.CARD, values)
        doubt = sub(entropy([truth, guess]), entropy([guess]))
        yield le(doubt, add(surprise, mul(chance, log(count))))
        if scope.knows(member(guess, values)):
            yield implies(
                ge(count, TWO), le(doubt, add(surprise, mul(chance, log(sub(count, ONE)))))
            )


def independence_by_information(problem: Problem) -> bool:
    """Variables with entropies are independent exactly if they share no information."""
    scope, goal = problem.scope.averaged(), problem.goal
    if problem.depth > 0 or not any(h.contains(Op.ENTROPY) for h in scope.knowledge.stated):
        return False
    variables = _variables(problem)

    def share_nothing(these: Sequence[Term], those: Sequence[Term], known: Sequence[Term]) -> bool:
        members = (scope.normal(member) for member in (*these, *those, *known))
        if not all(m in variables or finite_range(m, scope) for m in members):
            return False
        shared = _information(these, those, known, scope).term()
        return problem.prove(eq(shared, ZERO), scope, cost=Cost.LOW)

    if goal.op is Op.INDEPENDENT:
        conditions, *parts = goal.args
        known = held_variables(conditions)
        return len(known) == len(conditions.args) and all(
            share_nothing(part.args, [m for p in parts[place + 1 :] for m in p.args], known)
            for place, part in enumerate(parts[:-1])
        )
    if goal.contains(Op.ENTROPY):
        return False
    found = [
        make(Op.INDEPENDENT, UNCONDITIONAL, make(Op.TUPLE, this), make(Op.TUPLE, that))
        for this, that in combinations(variables[:_MOST_VARIABLES], 2)
        if share_nothing([this], [that], ())
    ]
    return bool(found) and problem.prove(goal, assuming=[all_of(*found)])
