"""Every rule, and the order in which their rewrites are tried."""

from collections.abc import Collection

from proofcheck.proving.algebra import piecewise, powers, special, trigonometry
from proofcheck.proving.calculus.rule import calculus, curve_sketching
from proofcheck.proving.hypotheses import SOLVABLE, by_hypothesis
from proofcheck.proving.information.rule import information, information_moves
from proofcheck.proving.laws.rule import laws, laws_before_linearity
from proofcheck.proving.methods import cells, logic, pointwise, transcendental
from proofcheck.proving.problem import Cost, Instances, Rule, Tactic
from proofcheck.proving.rules import events, expectation, independence, inequalities, writing_out
from proofcheck.proving.rules.concentration import concentration
from proofcheck.proving.rules.induction import automatic_induction, induction, telescoping
from proofcheck.proving.sums.rule import sum_moves, sums

# All that a `qed` may use: expectations, sums and integrals stay opaque.
ARITHMETIC = Rule(
    "algebra",
    "logic, arithmetic, and equals for equals",
    rewrites=(
        *((op, by_hypothesis) for op in SOLVABLE),
        *powers.REWRITES,
        *piecewise.REWRITES,
        *special.REWRITES,
        *trigonometry.REWRITES,
    ),
    facts=(
        logic.choices,
        transcendental.enclosures,
        transcendental.exponentials_and_logarithms,
        transcendental.powers,
        *special.FACTS,
        *trigonometry.FACTS,
    ),
    moves=(
        Tactic(Cost.LOW, logic.by_evaluation),
        Tactic(Cost.LOW, logic.with_quantifiers),
        Tactic(Cost.LOW, pointwise.at_one_point, eager=True),
        Tactic(Cost.LOW, logic.by_signs_of_bases),
        Tactic(Cost.LOW, transcendental.equation_on_the_other_scale),
        Instances(Cost.LOW, transcendental.order_on_the_curve, lasting=True),
        Tactic(Cost.MIDDLE, transcendental.on_the_other_scale),
        Instances(Cost.MIDDLE, transcendental.power_comparisons),
        Tactic(Cost.HIGH, logic.by_cases),
    ),
)

# Not part of arithmetic, since a student may be set to prove them.
ESTIMATES = Rule(
    calculus.name,
    "exp lies above its tangents, and Bernoulli's inequality",
    moves=(
        Instances(Cost.LOW, transcendental.tangents_at_zero),
        Tactic(Cost.MIDDLE, transcendental.one_tangent),
        Instances(Cost.MIDDLE, transcendental.tangents),
        Instances(Cost.MIDDLE, transcendental.power_estimates),
    ),
)

# What a step that cites no reason may use besides the named rules.
MOMENTS = Rule(
    "moments",
    "every inequality between moments that holds cell by cell",
    moves=(
        Instances(Cost.LOW, cells.linear_cells, normal=True),
        Instances(Cost.LOW, cells.moment_inequalities, normal=True),
        Tactic(Cost.LOW, pointwise.along_the_tangent),
        Instances(Cost.MIDDLE, inequalities.second_moment_tails),
        Tactic(Cost.MIDDLE, pointwise.from_null_integrals),
        Tactic(Cost.MIDDLE, pointwise.with_probability_one),
        Tactic(Cost.HIGH, pointwise.around_a_kink),
        Instances(Cost.HIGH, cells.curved_cells, normal=True),
    ),
)

# Last, so that it can tie the goal's terms to those that the rules brought in.
CONGRUENCE = Rule(
    "algebra",
    "equals for equals inside expectations and sums",
    moves=(Instances(Cost.MIDDLE, pointwise.equal_integrands, normal=True),),
)

# An atom's rewrites are tried in this order, and so are moves of equal cost.
EVERY_RULE = (
    concentration,
    curve_sketching,
    induction,
    telescoping,
    information_moves,
    sum_moves,
    ARITHMETIC,
    ESTIMATES,
    writing_out.writing_out,
    sums,
    information,
    laws_before_linearity,
    expectation.linearity,
    expectation.pullout,
    independence.independence,
    laws,
    calculus,
    expectation.tower,
    events.additivity,
    MOMENTS,
    inequalities.chebyshev,
    inequalities.markov,
    inequalities.jensen,
    inequalities.cauchy_schwarz,
    expectation.monotonicity,
    events.union_bound,
    events.complement,
    events.total_probability,
    events.bayes,
    automatic_induction,
    CONGRUENCE,
)
# In force whatever a step cites.
ALWAYS = (
    ARITHMETIC,
    ESTIMATES,
    writing_out.writing_out,
    sums,
    sum_moves,
    information,
    information_moves,
    laws,
    laws_before_linearity,
    calculus,
    curve_sketching,
    CONGRUENCE,
)
# In force only if it cites nothing.
UNNAMED = (MOMENTS, concentration, automatic_induction, telescoping)
CITABLE = {rule.name: rule for rule in EVERY_RULE if rule not in (*ALWAYS, *UNNAMED)}


def in_force(cited: Collection[str]) -> list[Rule]:
    return [
        rule
        for rule in EVERY_RULE
        if rule in ALWAYS or (rule.name in cited and rule.name in CITABLE)
    ]
