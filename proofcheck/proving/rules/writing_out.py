"""What algebra alone may do with an expectation."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.conditions import compares_values, difference_of, solved_for
from proofcheck.proving.algebra.factoring import cancelled, is_zero, reciprocal
from proofcheck.proving.algebra.polynomial import Monomial, Poly, is_switch, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import are_determined, held_variables
from proofcheck.proving.problem import Cost, Instances, Problem, Rule, Tactic
from proofcheck.proving.rules.symmetry import same_distribution_function
from proofcheck.terms.binding import (
    at_outcome,
    bind,
    fresh,
    is_family_member,
    random_variables,
)
from proofcheck.terms.build import (
    ONE,
    ZERO,
    all_of,
    eq,
    expect,
    ge,
    if_else,
    indicator,
    le,
    make,
    mul,
    probability,
)
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import listed, values_of
from proofcheck.terms.term import Term

_FEW_VALUES = 6  # a variable with more is written out only if the problem names its values
_MOST_CELLS = 128


def _constant(atom: Term, _: Scope) -> Term | None:
    return None if atom.args[0].random else atom.args[0]


def _needless_condition(atom: Term, scope: Scope) -> Term | None:
    """Drop a variable from the conditions if the others tell its value."""
    integrand, conditions = atom.args
    held = held_variables(conditions)
    for variable in held:
        if are_determined([variable], [other for other in held if other is not variable], scope):
            kept = [pair for pair in conditions.args if pair.args[0] is not variable]
            return expect(integrand, conditions.with_args(kept))
    return None


def _at_another_variable(atom: Term, scope: Scope) -> Term | None:
    """`eta(W)` for a random W is worked out at a fixed point, and W is then put in."""
    integrand, conditions = atom.args
    for pair in conditions.args:
        variable, value = pair.args
        if value.random and value is not variable:
            point = fresh(values_of(value), (atom, *scope.guards))
            moved = [make(Op.VALUE, variable, point) if p is pair else p for p in conditions.args]
            return bind(Op.AT, point, value, expect(integrand, conditions.with_args(moved)))
    return None


def _equal_on_the_event(atom: Term, scope: Scope) -> Term | None:
    """Beside the indicator of `X = x`, put x for X."""
    integrand, conditions = atom.args
    poly = Poly.read(integrand)
    if len(poly) != 1:
        return None
    for switch in poly.atoms:
        if switch.op is not Op.INDICATOR or switch.args[0].op is not Op.EQ:
            continue
        for variable in random_variables(switch):
            value = solved_for(switch.args[0], variable)
            if value is None or value.term().random:
                continue
            rest = at_outcome(integrand, {switch: ONE})
            if variable in random_variables(rest):
                inside = scope.averaged()
                there = inside.made_total(inside.poly(at_outcome(rest, {variable: value.term()})))
                return expect(mul(switch, there.term()), conditions)
    return None


def _listed_variables(atom: Term, scope: Scope) -> Poly | None:
    """If all that is not conditioned on has listed values, sum over them."""
    integrand, conditions = atom.args
    held = held_variables(conditions)
    unknown = [v for v in random_variables(integrand) if not are_determined([v], held, scope)]
    if not unknown or not all(_values(variable, scope) for variable in unknown):
        return None
    poly = Poly.read(integrand)
    for variable in unknown:
        poly = _by_values(poly, variable, scope.averaged())
    groups = poly.separated(lambda factor: not are_determined([factor], held, scope))
    if [monomial_term(cell) for cell in groups] == [integrand] and poly.term() is integrand:
        return None
    return averaged_termwise(groups, conditions, scope)


def averaged_termwise(weights: dict[Monomial, Poly], conditions: Term, scope: Scope) -> Poly:
    def part(varying: Term, weight: Poly) -> Poly:
        mean = scope.poly(expect(varying, conditions))
        is_guarded = varying.contains(Op.IF, Op.INDICATOR)
        return scope.weighted(mean, weight) if is_guarded else mean * weight

    return Poly.sum(part(monomial_term(varying), weight) for varying, weight in weights.items())


def listed_part(atom: Term, scope: Scope) -> Term | None:
    """Write any listed part of the integrand by the indicators of its values."""
    integrand, conditions = atom.args
    held = held_variables(conditions)
    parts = [*random_variables(integrand), *reversed(atoms_of([integrand]))]
    for part in dict.fromkeys(parts):
        if _values(part, scope) and not are_determined([part], held, scope):
            written = _by_values(Poly.read(integrand), part, scope.averaged()).term()
            if written is not integrand:
                return expect(written, conditions)
    return None


def _values(part: Term, scope: Scope) -> tuple[Term, ...]:
    is_whole_family = part.is_function
    values = () if is_whole_family else listed(values_of(part)) or ()
    is_variable = part.op is Op.SYMBOL or is_family_member(part)
    head = part.args[0] if part.op is Op.APPLY else part
    if len(values) > _FEW_VALUES and not (is_variable and head in scope.knowledge.enumerated):
        return ()
    return values


def _by_values(poly: Poly, part: Term, scope: Scope) -> Poly:
    """The first value gets no indicator of its own, so that the form is unique."""
    first, *others = _values(part, scope)
    pins = {Term(Op.INDICATOR, (eq(part, value),)) for value in others}
    if all(atom in pins or not _reads(atom, part) for atom in poly.atoms):
        return poly

    def at(value: Term) -> Poly:
        return scope.made_total(scope.poly(at_outcome(poly.term(), {part: value})))

    scope.setting.budget.spend(poly.term().size * len(others) // 6)
    base = at(first)
    changes = (scope.poly(indicator(eq(part, value))) * (at(value) - base) for value in others)
    return base + Poly.sum(changes)


def _reads(atom: Term, part: Term) -> bool:
    return part in random_variables(atom) or any(inner is part for inner in atom.subterms())


def _chances_are_bounded(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    """A probability lies in [0, 1], and so does that of each joint value of listed variables."""
    parts: dict[Term, dict[Term, None]] = {}
    for atom in atoms:
        if atom.op is not Op.EXPECT:
            continue
        factors = atom.args[0].args if atom.args[0].op is Op.MUL else atom.args[:1]
        if all(map(is_switch, factors)):
            yield all_of(ge(atom, ZERO), le(atom, ONE))
            sides = [f.args[0].args[0] for f in factors if f.args[0].op is Op.EQ]
            listed_sides = dict.fromkeys(side for side in sides if _values(side, scope))
            parts.setdefault(atom.args[1], {}).update(listed_sides)
    for conditions, variables in parts.items():
        sizes = [len(_values(variable, scope)) for variable in variables]
        groups = [list(variables)] if prod(sizes) <= _MOST_CELLS else [[v] for v in variables]
        for group in groups if prod(sizes) > 2 else ():
            for values in product(*(_values(variable, scope) for variable in group)):
                chance = probability(all_of(*map(eq, group, values)), conditions)
                yield ge(scope.poly(chance).term(), ZERO)


def _written_chances_are_bounded(problem: Problem) -> Iterator[Term]:
    for measure in problem.measures:
        for chance in measure.events() if measure.is_expectation else ():
            normal = problem.scope.poly(chance).term()
            if problem.scope.knows_defined(chance):
                yield all_of(ge(normal, ZERO), le(normal, ONE))


def _conditioning_on_a_value(problem: Problem) -> Iterator[Term]:
    """`E[Z | X = x] P(X = x)` is the expectation of Z on the event `X = x`."""
    for term in dict.fromkeys([*problem.written, *problem.atoms]):
        if term.op is Op.EXPECT and (pinned := pinned_values(term.args[1])):
            integrand, conditions = term.args
            for group in dict.fromkeys([tuple(pinned), *((variable,) for variable in pinned)]):
                event = all_of(*(eq(variable, pinned[variable]) for variable in group))
                rest = conditions.with_args([p for p in conditions.args if p.args[0] not in group])
                on_event = expect(if_else(event, integrand, ZERO), rest)
                yield eq(mul(term, probability(event, rest)), on_event)


def _by_joint_chances(problem: Problem) -> bool:
    """Do the same by substitution, in an equation, which the solver would find hard."""
    scope, normal = problem.scope, problem.normal
    if not compares_values(normal, [Op.EQ]):
        return False
    gap = original = difference_of(normal)
    steps = [set(step) for step in scope.knowledge.filtration]
    for atom in original.atoms:
        pinned = pinned_values(atom.args[1]) if atom.op is Op.EXPECT and not atom.random else {}
        line = gap.linear_in(atom) if pinned and set(pinned) not in steps else None
        if line is not None:
            event = all_of(*map(eq, pinned, pinned.values()))
            chance = scope.poly(probability(event))
            ratio = cancelled(line[0] * reciprocal(chance))
            divides = all(times > 0 for monomial in ratio.terms for _, times in monomial)
            if not is_zero(chance) and (divides or scope.knows_sign(Op.NE, chance)):
                gap = ratio * scope.poly(expect(if_else(event, atom.args[0], ZERO))) + line[1]
    return gap is not original and is_zero(gap)


writing_out = Rule(
    "algebra",
    "E[c] = c, probabilities lie in [0, 1], and listed variables may be summed over",
    rewrites=(
        (Op.EXPECT, _constant),
        (Op.EXPECT, same_distribution_function),
        (Op.EXPECT, _needless_condition),
        (Op.EXPECT, _at_another_variable),
        (Op.EXPECT, _equal_on_the_event),
        (Op.EXPECT, _listed_variables),
    ),
    facts=(_chances_are_bounded,),
    moves=(
        Instances(
            Cost.LOW,
            _written_chances_are_bounded,
            normal=True,
            subsumed_by=("linearity", "additivity"),
        ),
        Tactic(Cost.FREE, _by_joint_chances),
        Instances(Cost.LOW, _conditioning_on_a_value, lasting=True),
    ),
)
