"""The rule that gathers this package's rewrites, facts and moves. It needs no citing."""

from proofcheck.proving.laws import (
    averaging,
    conditioning,
    exchanges,
    gaussian,
    goals,
    integrability,
    weak_law,
)
from proofcheck.proving.problem import Cost, Instances, Rule, Tactic
from proofcheck.terms.ops import Op

laws = Rule(
    "laws",
    "the chances and moments of the named laws",
    rewrites=(
        (Op.EXPECT, averaging.integrate_out),
        (Op.EXPECT, conditioning.by_the_posterior),
        (Op.EXPECT, gaussian.given_a_combination),
        (Op.EXPECT, conditioning.given_a_likely_value),
        (Op.LIMIT, weak_law.limit_of_a_chance),
        # These are applied by `calculus.analysis.convergence`, not by the normaliser.
        (Op.CONVERGES, integrability.expectation_converges),
        (Op.CONVERGES, weak_law.chance_converges),
        (Op.CONVERGES, exchanges.exchange_converges),
    ),
    facts=(goals.within_the_support,),
    moves=(
        Tactic(Cost.LOW, goals.has_the_law),
        Tactic(Cost.LOW, gaussian.uncorrelated_are_independent),
        Tactic(Cost.LOW, goals.by_its_chance),
        Instances(Cost.LOW, exchanges.exchanged, normal=True),
        Instances(Cost.MIDDLE, goals.sure_hypotheses),
    ),
)

laws_before_linearity = Rule(
    laws.name, laws.statement, rewrites=((Op.EXPECT, integrability.integrate_out_whole),)
)
