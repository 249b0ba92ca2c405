"""The rules that gather this package's rewrites, facts and moves. They count as algebra."""

from proofcheck.proving.problem import Cost, Instances, Rule, Tactic
from proofcheck.proving.sums import (
    binomials,
    bounds,
    closed_forms,
    domains,
    expectations,
    extrema,
    linear,
    nested,
    pairs,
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
    binomials.whole_row,
    linear.split,  # all that follow see one monomial
    linear.count,
    linear.needless_switch,
    linear.kronecker_delta,
    linear.over_the_values,
    domains.shared_members,
    ranges.narrowed,
    ranges.on_each_side,
    closed_forms.closed_form,
    binomials.closed_form,
    domains.many_members,
    closed_forms.partial_fractions,
    nested.off_the_diagonal,
    nested.half_a_square,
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
)

# These see at once whether they apply, so they go before the general methods of their cost.
sum_moves = Rule(
    "sums",
    "bounds on finite sums, products and extrema",
    moves=(
        Instances(Cost.LOW, bounds.long_sums, normal=True, lasting=True),
        Instances(Cost.LOW, bounds.total_masses, normal=True, lasting=True),
        Instances(Cost.LOW, bounds.summed_hypotheses, lasting=True),
        Instances(Cost.LOW, bounds.counts_of_events, lasting=True),
        Instances(Cost.LOW, expectations.convolutions, lasting=True),
        Instances(Cost.LOW, expectations.as_sums, normal=True, lasting=True),
        Instances(Cost.LOW, bounds.declared_bounds),
        Instances(Cost.LOW, bounds.products_against_sums),
        Instances(Cost.LOW, extrema.picks, normal=True, lasting=True),
        Instances(Cost.LOW, extrema.above_averages, lasting=True),
        Instances(Cost.LOW, extrema.with_the_greatest),
        Tactic(Cost.LOW, extrema.where_attained),
        Tactic(Cost.LOW, extrema.by_the_best_member),
        Tactic(Cost.LOW, expectations.under_one_expectation),
        Tactic(Cost.LOW, pairs.pair_by_pair),
    ),
)
