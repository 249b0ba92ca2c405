"""The rules that gather what is known of entropy. They count as algebra."""

from proofcheck.proving.information import entropies, masses, shannon
from proofcheck.proving.problem import Cost, Instances, Rule, Tactic
from proofcheck.terms.ops import Op

information = Rule(
    "information",
    "a joint entropy ignores what is redundant, and adds over independent variables",
    rewrites=((Op.ENTROPY, entropies.simplified),),
)

# These see at once whether they apply, so they go before the general methods of their cost.
information_moves = Rule(
    "information",
    "the definition of entropy, Shannon's and Fano's inequalities, and the log-sum inequality",
    moves=(
        Instances(Cost.LOW, shannon.inequalities, normal=True),
        Instances(Cost.LOW, masses.log_sum, normal=True),
        Tactic(Cost.LOW, shannon.independence_by_information),
        Tactic(Cost.LOW, masses.written_out),
    ),
)
