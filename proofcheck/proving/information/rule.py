"""The rule that gathers what is known of entropy. It counts as algebra."""

from proofcheck.proving.information import entropies, masses, shannon
from proofcheck.proving.problem import Cost, Instances, Rule, Tactic
from proofcheck.terms.ops import Op

information = Rule(
    "information",
    "the definition of entropy, Shannon's and Fano's inequalities, and the log-sum inequality",
    rewrites=((Op.ENTROPY, entropies.simplified),),
    moves=(
        Instances(Cost.LOW, shannon.inequalities, normal=True),
        Instances(Cost.LOW, masses.log_sum, normal=True),
        Tactic(Cost.LOW, masses.written_out),
        Tactic(Cost.MIDDLE, shannon.independence_by_information),
    ),
)
