"""Independence: products factor, covariances vanish and conditions drop."""

from collections.abc import Iterator
from itertools import combinations, product
from math import prod

from proofcheck.proving.algebra.factoring import factored
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import (
    OF_FAMILIES,
    are_determined,
    are_independent,
    conditioned_on,
    family_of,
    held_variables,
    variables_of,
)
from proofcheck.proving.measures import Measure
from proofcheck.proving.problem import Cost, Instances, Problem, Rule, Tactic
from proofcheck.proving.rules.symmetry import rename_copies, sums_that_are_known
from proofcheck.proving.sums.expectations import for_each_length
from proofcheck.proving.sums.independent import expectation_of_a_product
from proofcheck.terms.binding import (
    at_outcome,
    bind,
    fresh,
    is_family_member,
    random_variables,
    substitute,
)
from proofcheck.terms.build import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    all_of,
    eq,
    expect,
    indicator,
    make,
    mul,
    ne,
    probability,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import listed, values_of
from proofcheck.terms.term import Kind, Sort, Term
from proofcheck.terms.unfold import unfold

_MOST_GROUPS = 6
_MOST_CELLS = 256
_KINDS = (Op.INDEPENDENT, *OF_FAMILIES)


def _is_assumed(scope: Scope) -> bool:
    return any(fact.op in _KINDS for fact in scope.knowledge.about_laws)


def _factor(atom: Term, scope: Scope) -> Poly | None:
    if not _is_assumed(scope):
        return None
    integrand, conditions = atom.args
    known = conditioned_on(conditions)
    scale, factors = factored(Poly.read(integrand))
    groups = _overlapping([factor for factor in factors if factor.random], known, scope)
    sizes = range(1, len(groups) // 2 + 1) if len(groups) <= _MOST_GROUPS else (1,)
    for chosen in (some for size in sizes for some in combinations(groups, size)):
        these = [factor for group in chosen for factor in group]
        those = [factor for factor in factors if factor.random and factor not in these]
        if are_independent(these, those, known, scope.averaged()):
            steady = Poly.product({f: times for f, times in factors.items() if not f.random})
            first, second = (
                scope.poly(expect(Poly.product({f: factors[f] for f in part}).term(), conditions))
                for part in (these, those)
            )
            return steady * scale * first * second
    return None


def _overlapping(factors: list[Term], known: tuple[Term, ...], scope: Scope) -> list[list[Term]]:
    """Factors that share a variable belong together; those that are known join any group."""
    groups: list[tuple[set[Term], list[Term]]] = []
    for factor in factors:
        own = {v for v in random_variables(factor) if not are_determined([v], known, scope)}
        # A whole family stands for members that may well be different ones.
        own = {variable for variable in own if len(variable.args) == 1 or variable.op is Op.APPLY}
        joined = [group for group in groups if group[0] & own]
        groups = [group for group in groups if not group[0] & own]
        members = [member for _, others in joined for member in others]
        groups.append((own.union(*(variables for variables, _ in joined)), [*members, factor]))
    unknown = [group for _, group in groups if not are_determined(group, known, scope)]
    return unknown if len(unknown) > 1 else []


def _drop_condition(atom: Term, scope: Scope) -> Term | None:
    integrand, conditions = atom.args
    if not _is_assumed(scope):
        return None
    held = held_variables(conditions)
    for pair in conditions.args:
        variable = pair.args[0]
        rest = conditions.with_args([other for other in conditions.args if other is not pair])
        others = conditioned_on(rest)
        if are_independent([integrand], [variable], others, scope.averaged()):
            return expect(integrand, rest)
        unknown = [v for v in random_variables(integrand) if v is not variable]
        is_mixed = variable in held and variable in random_variables(integrand) and unknown
        if is_mixed and are_independent(unknown, [variable], others, scope.averaged()):
            point = fresh(values_of(variable), (atom, *scope.guards))
            frozen = expect(at_outcome(integrand, {variable: point}), rest)
            return bind(Op.AT, point, variable, frozen) if _is_single(variable) else None
    return None


def _is_single(variable: Term) -> bool:
    is_plain = variable.op is Op.SYMBOL and len(variable.args) == 1
    return (is_plain and variable.data.kind is Kind.RANDOM) or is_family_member(variable)


def _members_by_family(atom: Term, scope: Scope) -> Iterator[tuple[Term, list[Term]]]:
    variables = variables_of([atom.args[0], *conditioned_on(atom.args[1])])
    for fact in scope.knowledge.about_laws:
        if fact.op in OF_FAMILIES and len(fact.args[0].args) == 2:
            yield fact.args[0], [v for v in variables if family_of(v) is fact.args[0]]


def _same_index_or_not(atom: Term, scope: Scope) -> Poly | None:
    """`E[X_i X_j]` is one thing where i = j and another elsewhere."""
    for family, members in _members_by_family(atom, scope):
        for this, that in combinations([m for m in members if m is not family], 2):
            same = eq(this.args[1], that.args[1])
            if not scope.knows(ne(*same.args)):
                together = scope.made_total(scope.poly(substitute(atom, {that: this})))
                apart = scope.made_total(scope.assuming(ne(*same.args)).poly(atom))
                return apart + scope.poly(indicator(same)) * (together - apart)
    return None


def _given_variables_only(problem: Problem) -> Iterator[tuple[Measure, tuple[Term, ...]]]:
    for measure in problem.measures if _is_assumed(problem.scope) else ():
        if measure.is_expectation and measure.event is TRUE:
            yield measure, conditioned_on(measure.over[0])


def _written_products_factor(problem: Problem) -> Iterator[Term]:
    """Without linearity, `1{not B}` and constant factors must stay as they were written."""
    scope = problem.scope
    for measure, known in _given_variables_only(problem):
        for term, integrand in measure.integrands.items():
            is_event = integrand.op is Op.INDICATOR
            whole = integrand.args[0] if is_event else integrand
            factors = whole.args if whole.op is (Op.AND if is_event else Op.MUL) else ()
            for cut in range(1, min(len(factors), _MOST_GROUPS)):
                halves = factors[:cut], factors[cut:]
                if are_independent(*halves, known, scope.averaged()):
                    parts = (indicator(all_of(*h)) if is_event else mul(*h) for h in halves)
                    yield eq(term, mul(*map(measure.of, parts)))


def _covariances_vanish(problem: Problem) -> Iterator[Term]:
    scope = problem.scope
    for measure, known in _given_variables_only(problem):
        for term in measure.integrands:
            factors = term.args[0].args if term.args[0].op is Op.MUL else ()
            means = [
                f.args[-1].args[0] for f in factors if f.op is Op.ADD and f.args[-1].op is Op.NEG
            ]
            if len(factors) == len(means) == 2 and all(mean.op is Op.EXPECT for mean in means):
                first, second = (mean.args[0] for mean in means)
                if are_independent([first], [second], known, scope.averaged()):
                    centred = (sub(z, measure.of(z)) for z in (first, second))
                    yield eq(measure.of(mul(*centred)), ZERO)


def _joint_laws_factor(problem: Problem) -> Iterator[Term]:
    """For the hypotheses that the rewrites cannot use: of compound events, or given an event."""
    for fact in problem.scope.knowledge.about_laws:
        if fact.op is Op.INDEPENDENT:
            conditions, *parts = fact.args
            members = [member for part in parts for member in part.args]
            plain = all(member.op in (Op.SYMBOL, Op.APPLY) for member in members)
            if not plain or len(held_variables(conditions)) < len(conditions.args):
                yield from product_equations(fact, problem.scope) or ()


def product_equations(independent: Term, scope: Scope) -> list[Term] | None:
    """Equations that say the same as an INDEPENDENT of terms that each have few values."""
    conditions, *parts = independent.args
    choices = [_outcomes(part, scope) for part in parts]
    if not all(choices) or prod(map(len, choices)) > _MOST_CELLS:
        return None

    def chance(event: Term) -> Term:
        return unfold(probability(event, conditions))

    return [
        eq(chance(all_of(*events)), mul(*map(chance, events)))
        for size in range(2, len(parts) + 1)
        for some in combinations(choices, size)
        for events in product(*some)
    ]


def _outcomes(part: Term, scope: Scope) -> list[Term]:
    """Events that settle the part's value, less one, which the others then imply."""
    each = [_cases(member, scope) for member in part.args]
    if not all(each) or prod(map(len, each)) > _MOST_CELLS:
        return []
    return [all_of(*events) for events in product(*each)][1:] or [FALSE]


def _cases(member: Term, scope: Scope) -> list[Term]:
    if member.sort is Sort.CONDITION:
        is_family = member.is_function
        return [] if is_family else [make(Op.NOT, member), member]
    return [eq(member, value) for value in possible_values(member, scope) or ()]


def possible_values(term: Term, scope: Scope) -> list[Term] | None:
    """A few distinct constants among which the term's value lies, if there are such."""
    if term.op is Op.INDICATOR:
        return [ZERO, ONE]
    if term.is_function:
        return None
    if declared := listed(values_of(term)):
        return list(declared)
    variables = random_variables(term)
    domains = [
        (FALSE, TRUE) if v.sort is Sort.CONDITION else listed(values_of(v)) or () for v in variables
    ]
    if any(v.is_function for v in variables) or not 0 < prod(map(len, domains)) <= _MOST_CELLS:
        return None
    values = {
        scope.normal(at_outcome(term, dict(zip(variables, point, strict=True)))): None
        for point in product(*domains)
    }
    return list(values) if all(value.op in (Op.NUMBER, Op.LABEL) for value in values) else None


def _prove_independence(problem: Problem) -> bool:
    if problem.goal.op is not Op.INDEPENDENT:
        return False
    scope = problem.scope.averaged()
    conditions, *parts = problem.goal.args
    known = held_variables(conditions)
    groups = [[scope.normal(member) for member in part.args] for part in parts]
    if len(known) == len(conditions.args) and all(
        are_independent(group, [m for later in groups[place + 1 :] for m in later], known, scope)
        for place, group in enumerate(groups[:-1])
    ):
        return True
    equations = product_equations(problem.goal, scope)
    return equations is not None and problem.prove(all_of(*equations), scope)


def _as_equations(problem: Problem) -> Iterator[Term]:
    """An independence that is denied, or is one of several alternatives."""
    for atom in problem.atoms:
        if atom.op is Op.INDEPENDENT and atom is not problem.normal:
            equations = product_equations(atom, problem.scope)
            if equations is not None and not any(equation.random for equation in equations):
                yield make(Op.IFF, atom, all_of(*equations))


independence = Rule(
    "independence",
    "E[Z W] = E[Z] E[W], Cov(Z, W) = 0 and E[Z | W] = E[Z] if Z and W are independent",
    rewrites=(
        (Op.EXPECT, _factor),
        (Op.EXPECT, _drop_condition),
        (Op.EXPECT, _same_index_or_not),
        (Op.EXPECT, rename_copies),
        (Op.EXPECT, expectation_of_a_product),
        (Op.EXPECT, for_each_length),
    ),
    moves=(
        Tactic(Cost.LOW, _prove_independence),
        Instances(Cost.LOW, _joint_laws_factor, lasting=True),
        Instances(Cost.LOW, sums_that_are_known),
        Instances(Cost.LOW, _as_equations, lasting=True),
        Instances(Cost.LOW, _written_products_factor, lasting=True, subsumed_by=("linearity",)),
        Instances(Cost.MIDDLE, _covariances_vanish, subsumed_by=("linearity",)),
    ),
)
