"""The rule that gathers this package's rewrites, facts and moves. It counts as algebra."""

from proofcheck.proving.problem import Cost, Instances, Rule, Tactic
from proofcheck.proving.sums import (
    bounds,
    closed_forms,
    domains,
    extrema,
    linear,
    nested,
    products,
    ranges,
)
from proofcheck.proving.sums.indexed import in_turn
from proofcheck.terms.ops import Op

_SUM = in_turn(
    domains.few_members,
    domains.plainer_domain,
    domains.whole_ends,
    ranges.short_range,
    linear.split,  # all that follow see one monomial
    linear.count,
    linear.kronecker_delta,
    linear.over_the_values,
    domains.shared_members,
    ranges.narrowed,
    closed_forms.closed_form,
    domains.many_members,
    closed_forms.partial_fractions,
    nested.off_the_diagonal,
    nested.swapped,
    ranges.shifted,
    ranges.peeled,
)
_PRODUCT = in_turn(
    domains.few_members,
    domains.plainer_domain,
    domains.whole_ends,
    ranges.short_range,
    products.constant,
    domains.many_members,
    products.of_switches,
    products.factor_by_factor,
    products.factorial,
    products.by_exponents,
    ranges.shifted,
    ranges.peeled,
)
_MAXIMUM = in_turn(
    domains.few_members,
    domains.whole_ends,
    domains.many_members,
    extrema.without_constants,
    ranges.shifted,
    ranges.peeled,
)

sums = Rule(
    "sums",
    "the algebra of finite sums, products and extrema",
    rewrites=(
        (Op.SUM, _SUM),
        (Op.PRODUCT, _PRODUCT),
        (Op.MINIMUM, in_turn(domains.few_members, extrema.as_maximum)),
        (Op.MAXIMUM, _MAXIMUM),
        (Op.CARD, domains.cardinality),
        (Op.INDICATOR, extrema.as_a_count),
    ),
    facts=(
        bounds.sizes_of_sets,
        bounds.signs_of_sums,
        bounds.signs_of_products,
        ranges.ranges_compared,
        extrema.picks_attain,
        extrema.bounds_each_member,
    ),
    moves=(
        Instances(Cost.LOW, bounds.long_sums, normal=True, lasting=True),
        Instances(Cost.LOW, bounds.total_masses, normal=True, lasting=True),
        Instances(Cost.LOW, bounds.counts_of_events, lasting=True),
        Instances(Cost.LOW, extrema.above_averages, lasting=True),
        Tactic(Cost.LOW, extrema.where_attained),
        Instances(Cost.MIDDLE, bounds.products_against_sums),
        Tactic(Cost.MIDDLE, nested.pair_by_pair),
        Tactic(Cost.MIDDLE, extrema.by_the_best_member),
    ),
)
