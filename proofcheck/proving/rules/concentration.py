"""Exponential tail bounds: Chernoff's step, and Hoeffding's lemma and inequality."""

from collections.abc import Iterator

from proofcheck.proving.algebra.polynomial import Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import has_independent_terms
from proofcheck.proving.laws.stated import has_laws, unconditional_law
from proofcheck.proving.measures import Measure
from proofcheck.proving.problem import Cost, Instances, Problem, Rule
from proofcheck.proving.rules.inequalities import tails
from proofcheck.proving.sums.indexed import Indexed, is_plain_sum
from proofcheck.terms.build import (
    MINUS_ONE,
    ONE,
    TRUE,
    TWO,
    UNCONDITIONAL,
    ZERO,
    add,
    all_of,
    div,
    exp,
    expect,
    ge,
    gt,
    implies,
    is_infinite,
    le,
    log,
    make,
    mul,
    neg,
    number,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import values_of
from proofcheck.terms.term import Term


def _exponential_tails(problem: Problem) -> Iterator[tuple[Term, Term, Term]]:
    """A probability, and a Z and a t such that its event implies `Z >= t`."""
    for measure, event, size, least in tails(problem) if problem.normal.contains(Op.EXP) else ():
        is_plain = measure.over[0] is UNCONDITIONAL and measure.event is TRUE and not least.random
        if is_plain and measure.inside.knows(implies(event, ge(size, least))):
            yield measure.chance(event), size, least


def _chernoff(problem: Problem) -> Iterator[Term]:
    scope = problem.scope.averaged()
    slopes = [slope for measure in problem.measures for slope, _ in _exponents(measure)]
    for chance, size, least in _exponential_tails(problem):
        rates = [*slopes, least] if slopes or scope.knowledge.universals else []
        if has_laws(scope):  # the best rate for a normal law
            spread = expect(power(sub(size, expect(size)), 2))
            rates.append(div(sub(least, expect(size)), spread))
        for rate in dict.fromkeys(rate for rate in rates if not rate.random):
            bound = mul(exp(neg(mul(rate, least))), expect(exp(mul(rate, size))))
            yield implies(ge(rate, ZERO), le(chance, bound))


def _exponents(measure: Measure) -> Iterator[tuple[Term, Term]]:
    """s and Z, for each `E[exp(s Z)]`."""
    for integrand in measure.integrands.values() if measure.is_expectation else ():
        if integrand.op is Op.EXP and measure.inside.knows_defined(integrand):
            groups = measure.inside.poly(log(integrand)).separated(measure.varies)
            groups.pop((), None)
            if len(groups) == 1:
                [(varying, slope)] = groups.items()
                yield slope.term(), monomial_term(varying)


def _hoeffdings_lemma(problem: Problem) -> Iterator[Term]:
    for measure in problem.measures:
        for slope, quantity in _exponents(measure):
            if width := _width(quantity, measure.inside):
                spread = div(power(mul(slope, width), 2), number(8))
                bound = exp(add(mul(slope, measure.of(quantity)), spread))
                yield le(measure.of(exp(mul(slope, quantity))), bound)


def _hoeffdings_inequality(problem: Problem) -> Iterator[Term]:
    scope = problem.scope.averaged()
    for chance, size, least in _exponential_tails(problem):
        is_two_sided = size.op is Op.ABS
        quantity = size.args[0] if is_two_sided else size
        if squares := _sum_of_squared_widths(scope.poly(quantity), scope):
            mean = expect(quantity)
            gap = sub(least, make(Op.ABS, mean) if is_two_sided else mean)
            bound = exp(neg(div(mul(TWO, power(gap, 2)), squares)))
            applies = all_of(ge(gap, ZERO), gt(squares, ZERO))
            yield implies(applies, le(chance, mul(TWO if is_two_sided else ONE, bound)))


def _sum_of_squared_widths(quantity: Poly, scope: Scope) -> Term | None:
    """If it is a constant plus a sum of independent terms, each within an interval."""
    groups = quantity.separated(lambda atom: atom.random)
    groups.pop((), None)
    if len(groups) != 1:
        return None
    [(varying, weight)] = groups.items()
    total, scale = monomial_term(varying), power(weight.term(), 2)
    if not is_plain_sum(total):
        law = unconditional_law(total, scope)
        return mul(scale, law.args[0]) if law and law.data == "Binomial" else None
    each = Indexed.of(total, scope)
    width = has_independent_terms(total, each.index, each.inside) and _width(each.body, each.inside)
    return mul(scale, each.with_body(power(width, 2))) if width else None


def _width(quantity: Term, scope: Scope) -> Term | None:
    """The length of an interval that holds it."""
    declared = values_of(quantity)
    is_bounded = declared.op in (Op.INTERVAL, Op.RANGE) and not any(map(is_infinite, declared.args))
    if is_bounded and not declared.random:  # a maximiser may be picked from a random set
        return sub(declared.args[1], declared.args[0])
    for low in (ZERO, MINUS_ONE):
        if scope.knows(all_of(ge(quantity, low), le(quantity, ONE))):
            return sub(ONE, low)
    return None


concentration = Rule(
    "concentration",
    "Chernoff's and Hoeffding's bounds",
    moves=(
        Instances(Cost.LOW, _hoeffdings_inequality, lasting=True),
        Instances(Cost.LOW, _hoeffdings_lemma, lasting=True),
        Instances(Cost.MIDDLE, _chernoff, lasting=True),
    ),
)
