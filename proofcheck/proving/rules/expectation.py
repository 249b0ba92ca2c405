"""Linearity, monotonicity, the tower property and pulling out what is known."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.factoring import factored, reciprocal
from proofcheck.proving.algebra.polynomial import Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.algebra.signs import SIGNS_OF, evident_signs
from proofcheck.proving.dependence import (
    are_determined,
    conditioned_on,
    held_variables,
    is_held_or_pinned,
)
from proofcheck.proving.laws.integrability import may_average_in_stages
from proofcheck.proving.measures import Measure
from proofcheck.proving.problem import Cost, Instances, Problem, Rule, Tactic
from proofcheck.proving.rules.writing_out import averaged_termwise, listed_part
from proofcheck.terms.binding import bind, opened
from proofcheck.terms.build import ONE, ZERO, eq, expect, given, make, mul
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term

ALMOST_EVERY = "for almost every value conditioned on"
_MOST_COMPARED = 6


def _split(atom: Term, scope: Scope) -> Poly | None:
    integrand, conditions = atom.args
    groups = Poly.read(integrand).separated(lambda factor: factor.random)
    if [monomial_term(varying) for varying in groups] == [integrand]:
        return None
    return averaged_termwise(groups, conditions, scope)


def _through_a_sum(atom: Term, scope: Scope) -> Term | None:
    integrand, conditions = atom.args
    poly = Poly.read(integrand)
    held = held_variables(conditions)
    [(monomial, _)] = poly.terms.items()
    sums = [
        factor
        for factor, times in monomial
        if factor.op is Op.SUM and isinstance(times, int) and times > 0
        if is_finite(factor.args[0]) and not factor.args[0].random
    ]
    unknown = [factor for factor in sums if not are_determined([factor], held, scope)]
    # Beside a function of the sum, such as its indicator, the sum is better kept whole.
    others = (factor for factor in poly.atoms if factor not in sums)
    if not unknown or any(unknown[0] in atoms_of([factor]) for factor in others):
        return None
    index, body = opened(unknown[0], atom, *scope.guards)
    rest = (poly * Poly.atom(unknown[0], -1)).term()
    return bind(Op.SUM, index, unknown[0].args[0], expect(mul(rest, body), conditions))


linearity = Rule(
    "linearity",
    "E[a Z + W] = a E[Z] + E[W] for a that is not random, and likewise for finite sums",
    rewrites=((Op.EXPECT, _split), (Op.EXPECT, listed_part), (Op.EXPECT, _through_a_sum)),
)


def _evident_sign(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    for atom in atoms:
        if atom.op is Op.EXPECT:
            signs = evident_signs(Poly.read(atom.args[0]))
            yield from [make(op, atom, ZERO) for op in (Op.GT, Op.GE) if signs <= SIGNS_OF[op]][:1]


def _compare_sides(problem: Problem) -> bool:
    """The usual step, which can afford a real proof of the comparison at one outcome."""
    goal = problem.goal
    if goal.op not in (Op.LE, Op.LT, Op.GE, Op.GT) or problem.allows("linearity"):
        return False
    for measure in problem.measures:
        inner = [measure.integrands.get(side, side) for side in goal.args]
        is_whole = all(side in measure.integrands or not side.random for side in goal.args)
        if measure.is_expectation and is_whole and inner != list(goal.args):
            pointwise = goal.with_args(inner)
            if measure.inside.knows_defined(pointwise) and problem.prove(pointwise, measure.inside):
                return True
    return False


def _compare_integrands(problem: Problem) -> Iterator[Term]:
    for measure in problem.measures:
        if not measure.is_expectation:
            continue
        terms = list(measure.integrands.items())[:_MOST_COMPARED]
        for term, integrand in terms:
            for level in dict.fromkeys([ZERO, *_level_in_goal(term, problem)]):
                yield from _ordered(problem, measure, (term, integrand), (level, level))
                yield from _ordered(problem, measure, (level, level), (term, integrand))
        # With linearity, the pointwise method compares whole sides at once.
        if not problem.allows("linearity"):
            for lower, upper in permutations(terms, 2):
                yield from _ordered(problem, measure, lower, upper)


def _level_in_goal(term: Term, problem: Problem) -> Iterator[Term]:
    """The number that the goal compares the term with."""
    normal = problem.normal
    if compares_values(normal):
        line = difference_of(normal).linear_in(problem.scope.poly(term).term())
        if line is not None:
            level = (-line[1] * reciprocal(line[0])).term()
            if not level.random and problem.scope.knows_defined(level):
                yield level


def _ordered(
    problem: Problem, measure: Measure, lower: tuple[Term, Term], upper: tuple[Term, Term]
) -> Iterator[Term]:
    """Each pair is an expectation with its integrand."""
    weak, strict = (make(op, lower[1], upper[1]) for op in (Op.LE, Op.LT))
    if measure.inside.knows_defined(weak) and problem.prove(weak, measure.inside, cost=Cost.FREE):
        needs_strict = problem.normal.op not in (Op.LE, Op.GE, Op.EQ)
        op = Op.LT if needs_strict and measure.inside.knows(strict) else Op.LE
        yield make(op, lower[0], upper[0])


monotonicity = Rule(
    "monotonicity",
    "E[Z] <= E[W] if Z <= W",
    facts=(_evident_sign,),
    moves=(
        Tactic(Cost.MIDDLE, _compare_sides),
        Instances(Cost.MIDDLE, _compare_integrands, subsumed_by=("moments",)),
    ),
)


def _collapse(atom: Term, scope: Scope) -> Term | None:
    """Remove an inner conditioning that is not one of the steps of the filtration."""
    integrand, conditions = atom.args
    poly = Poly.read(integrand)
    if len(poly) != 1:
        return None
    for inner in poly.atoms:
        if inner.op is not Op.EXPECT or not inner.random:
            continue
        rest = (poly * Poly.atom(inner, -1)).term()
        if rest is not ONE and "pullout" not in scope.setting.rules:
            continue
        held, pinned = held_variables(inner.args[1]), pinned_values(inner.args[1])
        variables = conditioned_on(inner.args[1])
        in_filtration = any(set(variables) == set(step) for step in scope.knowledge.filtration)
        if (
            (not in_filtration or are_determined(inner.args[:1], held, scope))
            and (inner, 1) in next(iter(poly.terms))
            and is_held_or_pinned(inner.args[1])
            and pinned == pinned_values(conditions)
            and is_held_or_pinned(conditions)
            and are_determined((rest, *held_variables(conditions)), held, scope)
            and may_average_in_stages(mul(rest, inner.args[0]), scope)
        ):
            _note_versions(conditions, scope)
            return expect(mul(rest, inner.args[0]), conditions)
    return None


def _expand(atom: Term, scope: Scope) -> Term | None:
    """Condition on the next step of the filtration, so that pointwise arguments can see it."""
    integrand, conditions = atom.args
    known = conditioned_on(conditions)
    if not is_held_or_pinned(conditions):
        return None
    for step in scope.knowledge.filtration:
        if are_determined(known, step, scope) and not are_determined(step, known, scope):
            if are_determined([integrand], step, scope) or not may_average_in_stages(
                integrand, scope
            ):
                return None
            _note_versions(conditions, scope)
            return expect(expect(integrand, given(*step)), conditions)
    return None


def _note_versions(conditions: Term, scope: Scope) -> None:
    # A bound variable stands for the variable conditioned on, or is weighted by its chance.
    values = pinned_values(conditions).values()
    if not all(value.is_local for value in values):
        scope.setting.provisos[ALMOST_EVERY] = None


def _written_towers(problem: Problem) -> Iterator[Term]:
    """Without the other rules, normal forms may hide that one term is the other, conditioned."""
    scope = problem.scope
    written = [term for term in problem.goal.subterms() if term.op is Op.EXPECT and not term.loose]
    steps = dict.fromkeys(conditioned_on(term.args[1]) for term in written if term.random)
    for term in written:
        integrand, conditions = term.args
        known = conditioned_on(conditions)
        is_plain = is_held_or_pinned(conditions)
        for step in (step for step in steps if is_plain and are_determined(known, step, scope)):
            if not are_determined(step, known, scope) and may_average_in_stages(integrand, scope):
                _note_versions(conditions, scope)
                yield eq(term, expect(expect(integrand, given(*step)), conditions))


tower = Rule(
    "tower",
    "E[E[Z | X]] = E[Z], and E[E[Z | X, Y] | X] = E[Z | X]",
    rewrites=((Op.EXPECT, _collapse), (Op.EXPECT, _expand)),
    moves=(Instances(Cost.LOW, _written_towers, subsumed_by=("linearity", "pullout")),),
)


def _pull_out(atom: Term, scope: Scope) -> Poly | None:
    integrand, conditions = atom.args
    if not conditions.args:
        return None
    held = held_variables(conditions)
    scale, factors = factored(Poly.read(integrand))
    known = {f: times for f, times in factors.items() if are_determined([f], held, scope)}
    if not known and scale == 1:  # a number comes out too, so that `W - c` meets `c - W`
        return None
    rest = Poly.product({f: times for f, times in factors.items() if f not in known})
    return Poly.product(known) * scale * scope.poly(expect(rest.term(), conditions))


pullout = Rule("pullout", "E[f(X) Z | X] = f(X) E[Z | X]", rewrites=((Op.EXPECT, _pull_out),))
