"""The rule that gathers this package's rewrites, facts and moves. It counts as algebra."""

from proofcheck.proving.problem import Rule
from proofcheck.proving.sums import domains, linear
from proofcheck.proving.sums.indexed import in_turn
from proofcheck.terms.ops import Op

_SUM = in_turn(
    domains.few_members,
    domains.plainer_domain,
    domains.whole_ends,
    linear.split,
    linear.count,
    linear.kronecker_delta,
    linear.over_the_values,
    domains.shared_members,
    domains.many_members,
)
_PRODUCT = in_turn(domains.written_out, domains.plainer_domain)
_EXTREMUM = in_turn(domains.written_out)

sums = Rule(
    "sums",
    "the algebra of finite sums, products and extrema",
    rewrites=(
        (Op.SUM, _SUM),
        (Op.PRODUCT, _PRODUCT),
        (Op.MINIMUM, _EXTREMUM),
        (Op.MAXIMUM, _EXTREMUM),
        (Op.CARD, domains.cardinality),
    ),
)
