"""Reduce a claim about expectations, sums or integrals to one about a single symbolic point."""

from collections.abc import Iterator
from itertools import combinations

from proofcheck.proving.algebra.atoms import atoms_of, replace_atoms
from proofcheck.proving.algebra.conditions import compares_values
from proofcheck.proving.algebra.derivative import derivative
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import held_variables
from proofcheck.proving.measures import Measure, measures_of
from proofcheck.proving.problem import Cost, Problem
from proofcheck.terms.binding import instance, substitute
from proofcheck.terms.build import (
    ONE,
    REAL,
    TRUE,
    ZERO,
    add,
    all_of,
    div,
    eq,
    expect,
    ge,
    gt,
    make,
    mul,
    neg,
    negate,
    power,
    probability,
    sub,
    symbol,
)
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import listed
from proofcheck.terms.term import Kind, Term

_ORDERS = (Op.EQ, Op.GE, Op.GT, Op.LE, Op.LT)
_MOST_COMPARED = 10


def _as_gap(relation: Term) -> tuple[Term, Op] | None:
    """The relation as `gap = 0`, `gap >= 0` or `gap > 0`."""
    if not compares_values(relation, _ORDERS):
        return None
    if relation.op in (Op.LE, Op.LT):
        return sub(*reversed(relation.args)), Op.GE if relation.op is Op.LE else Op.GT
    return sub(*relation.args), relation.op


def _slopes(gap: Term, measure: Measure) -> tuple[dict[Term, Term], bool]:
    """The derivative of the gap in each of the measure's terms, and whether any depends on them.

    Any steady numbers would be sound here, since each multiplies something whose integral is 0.
    """
    stand_ins = {
        term: symbol("m", Kind.FIXED, REAL, serial=-1000 - place)
        for place, term in enumerate(measure.integrands)
    }
    shape = replace_atoms(gap, stand_ins.get)
    if measure.varies(shape):
        return {}, False
    slopes, is_curved = {}, False
    for term, stand_in in stand_ins.items():
        slope = derivative(shape, stand_in, through_kinks=True)
        if slope is None:
            return {}, False
        is_curved |= not set(slope.symbols).isdisjoint(stand_ins.values())
        slopes[term] = substitute(slope, {new: old for old, new in stand_ins.items()})
    return slopes, is_curved


def _outermost(gap: Term, scope: Scope) -> list[Measure]:
    """Terms under an `if` may be undefined, so a gap with any is left to its normal form."""
    atoms = atoms_of([gap])
    guarded = [a for a in atoms if a.op in (Op.IF, Op.INDICATOR) and a.args[1:] != (ONE, ZERO)]
    hidden = set(atoms_of(guarded))
    return measures_of([atom for atom in atoms if atom not in hidden], scope)


def at_one_point(problem: Problem) -> bool:
    """For a goal that is linear in some integrals: put the integrands for them."""
    return _at_one_point(problem, curved=False)


def along_the_tangent(problem: Problem) -> bool:
    """For any other: do the same with its tangent plane, at the integrals' own values."""
    return _at_one_point(problem, curved=True)


def around_a_kink(problem: Problem) -> bool:
    """Set apart the case in which there is no tangent, such as a square root of 0."""
    for _, _, _, slopes in _reductions(problem, curved=True) if problem.depth == 0 else ():
        exist = all_of(*map(has_value, slopes.values()))
        if not (exist.random or problem.scope.knows(exist) or problem.scope.knows(negate(exist))):
            return all(problem.prove(problem.goal, assuming=[c]) for c in (exist, negate(exist)))
    return False


def _at_one_point(problem: Problem, curved: bool) -> bool:
    for measure, gap, op, slopes in _reductions(problem, curved):
        scope = measure.inside if measure.is_expectation else problem.scope
        exist = all_of(*map(has_value, slopes.values()))
        if scope.knows(exist) and _with_slopes(problem, measure, gap, op, slopes):
            problem.scope.setting.used.update(dict.fromkeys(_rules_needed(measure, gap, op)))
            return True
    return False


def _rules_needed(measure: Measure, gap: Term, op: Op) -> tuple[str, ...]:
    if not measure.is_expectation:
        return ()
    beside = replace_atoms(gap, dict.fromkeys(measure.integrands, ONE).get)
    return (
        "linearity",
        *(() if op is Op.EQ else ("monotonicity",)),
        *(("pullout",) if beside.random else ()),
    )


def _reductions(
    problem: Problem, curved: bool
) -> Iterator[tuple[Measure, Term, Op, dict[Term, Term]]]:
    for form in dict.fromkeys([problem.normal, problem.goal]):
        gap, op = _as_gap(form) or (ZERO, Op.EQ)
        for measure in _outermost(gap, problem.scope):
            if measure.op is Op.SUM and listed(measure.over[0]):
                continue  # the normal form has its terms written out
            if _is_a_constant_here(measure, problem.scope):
                continue
            slopes, is_curved = _slopes(gap, measure)
            is_wanted = is_curved == curved and not (curved and op is Op.EQ)
            if slopes and is_wanted and problem.allows(*_rules_needed(measure, gap, op)):
                yield measure, gap, op, slopes


def _is_a_constant_here(measure: Measure, scope: Scope) -> bool:
    """Whether we are at a point of this very sum already, and its terms are mere numbers there."""
    points = [g.args[0] for g in scope.guards if g.op is Op.IN and g.args[1:] == measure.over]
    return bool(points) and not any(p in t.symbols for p in points for t in measure.integrands)


def _with_slopes(
    problem: Problem, measure: Measure, gap: Term, op: Op, slopes: dict[Term, Term]
) -> bool:
    scope, inside = problem.scope, measure.inside
    linear = add(*(mul(slope, term) for term, slope in slopes.items()))
    pointwise = add(*(mul(slope, measure.integrands[term]) for term, slope in slopes.items()))
    rest = sub(gap, linear)
    if measure.is_expectation:
        # The goal is known to be defined only where the guards hold, and the average sees more.
        everywhere = inside is scope or not gap.random or inside.knows_defined(gap)
        claim = make(op, add(pointwise, rest), ZERO)
        is_progress = everywhere and measure.varies(inside.condition(claim))
        return everywhere and problem.prove(claim, inside, cost=None if is_progress else Cost.FREE)
    weak = Op.EQ if op is Op.EQ else Op.GE
    if problem.follows_from(scope.condition(make(weak, linear, ZERO))) and problem.prove(
        make(weak, pointwise, ZERO), inside
    ):
        return True
    if not measure.is_finite or (op is not Op.GT and not scope.poly(rest)):
        return False
    # The rest is spread over the points: evenly, or by weights whose total is known.
    for weight in dict.fromkeys([ONE, *_known_weights(problem, measure)]):
        total = scope.poly(measure.of(weight)).term()
        share = div(mul(rest, weight), total)
        if scope.knows(gt(total, ZERO)) and problem.prove(
            make(op, add(pointwise, share), ZERO), inside
        ):
            return True
    return False


def _known_weights(problem: Problem, measure: Measure) -> list[Term]:
    sums = (a for a in problem.atoms if a.op is Op.SUM and a.args[:-1] == measure.over)
    known = [total for total in sums if problem.scope.poly(total).value is not None]
    return [instance(total, measure.variable) for total in known if measure.variable][:1]


def equal_integrands(problem: Problem) -> Iterator[Term]:
    """Equals for equals inside an expectation, a sum or an integral."""
    scope, in_goal = problem.scope, set(atoms_of([problem.normal]))
    # With linearity, the pointwise method has tried the rules on the integrands already.
    cost = Cost.MIDDLE if problem.depth == 0 and not problem.allows("linearity") else Cost.FREE
    for measure in measures_of(problem.atoms, scope):
        terms = list(measure.integrands.items())[:_MOST_COMPARED]
        constants = [(measure.of(level), level) for level in (ZERO, ONE)]
        for (first, this), (second, that) in combinations([*terms, *constants], 2):
            if _are_plainly_apart(this, that, problem):
                continue
            if in_goal & {first, second} and problem.prove(
                eq(this, that), measure.inside, cost=cost
            ):
                yield eq(
                    first, second if second in measure.integrands else scope.poly(second).term()
                )


def _are_plainly_apart(this: Term, that: Term, problem: Problem) -> bool:
    """Different polynomials in names on which nothing is known."""
    atoms = atoms_of([this, that])
    constrained = {atom for fact in problem.context for atom in atoms_of([fact])}
    return all(
        atom.op is Op.SYMBOL and atom.args[0].op is Op.INTERVAL and atom not in constrained
        for atom in atoms
    ) and not any(fact.random for fact in problem.scope.knowledge.facts)


def from_null_integrals(problem: Problem) -> bool:
    """What is never negative and has an integral of at most 0 is itself 0."""
    scope = problem.scope
    if problem.depth > 1:
        return False
    found = []
    for fact in dict.fromkeys([*scope.knowledge.stated, *scope.knowledge.facts]):
        gap, op = _as_gap(fact) or (ZERO, Op.GT)
        for measure in _outermost(gap, scope.averaged()) if op is not Op.GT else ():
            conditions = measure.over[0]
            if not measure.is_expectation or len(held_variables(conditions)) < len(conditions.args):
                continue
            slopes, _ = _slopes(gap, measure)
            changes = (mul(s, sub(measure.integrands[t], t)) for t, s in slopes.items())
            integrand = add(gap, *changes)
            sides = (neg(integrand), integrand) if op is Op.EQ else (neg(integrand),)
            inside = measure.inside
            if (
                slopes
                and inside.knows_defined(integrand)
                and any(inside.knows(ge(z, ZERO)) for z in sides)
            ):
                found.append(eq(integrand, ZERO))
    found = [fact for fact in found if scope.averaged().condition(fact) is not TRUE]
    return bool(found) and problem.prove(problem.goal, assuming=found)


def with_probability_one(problem: Problem) -> bool:
    """Prove a claim about random variables by way of one about expectations."""
    goal, scope = problem.goal, problem.scope
    outcome = [guard for guard in scope.guards if guard.random]
    if problem.depth > 0 or not (goal.random or outcome):
        return False
    if problem.prove(eq(probability(all_of(*outcome, negate(goal))), ZERO), scope.averaged()):
        return True
    is_equation = compares_values(goal, [Op.EQ]) and not outcome
    return is_equation and problem.prove(eq(expect(power(sub(*goal.args), 2)), ZERO), afresh=True)
