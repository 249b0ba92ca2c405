"""Expectations of products, and the laws of counts, over an independent family."""

from itertools import product

from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.polynomial import NOUGHT, Exponent, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import OF_FAMILIES
from proofcheck.terms.binding import at_outcome, bind, fresh, instance, random_variables
from proofcheck.terms.build import (
    INT,
    MINUS_ONE,
    NAT,
    ONE,
    UNCONDITIONAL,
    ZERO,
    add,
    any_of,
    eq,
    exp,
    expect,
    ge,
    indicator,
    make,
    member,
    mul,
    neg,
    number,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term

# A weighted sum of products over the index, each given by its weight and its body.
_Products = list[tuple[Term, Term]]
_MOST_FACTORS = 5


def expectation_of_a_product(atom: Term, scope: Scope) -> Term | None:
    integrand, conditions = atom.args
    families = [fact for fact in scope.knowledge.about_laws if fact.op in OF_FAMILIES]
    if conditions is not UNCONDITIONAL or not families:
        return None
    binders = [a for a in atoms_of([integrand]) if a.op in (Op.SUM, Op.PRODUCT) and a.random]
    if not binders or not is_finite(domain := binders[0].args[0]) or domain.random:
        return None
    index = fresh(domain, (atom, *scope.guards))
    if any(binder.args[0] is not domain for binder in binders):
        return None
    members = [v for binder in binders for v in random_variables(instance(binder, index))]
    kind = {fact.op for fact in families if _is_own_member(members, index, fact.args[0])}
    if not kind:
        return None
    inside = scope.averaged().with_variable(index)
    factored = _factor_by_factor(integrand, index, inside)
    if factored is None and Op.IID in kind and len(binders) == 1:
        return _by_the_binomial_law(integrand, binders[0], index, inside)
    return factored


def _is_own_member(members: list[Term], index: Term, family: Term) -> bool:
    """Whether all are one member of the family, which is a different one at each index."""
    first = members[0]
    if set(members) != {first} or first.op is not Op.APPLY or first.args[0] is not family:
        return False
    lines = (Poly.read(argument).linear_in(index) for argument in first.args[1:])
    return any(line is not None and line[0].value is not None for line in lines)


def _factor_by_factor(integrand: Term, index: Term, inside: Scope) -> Term | None:
    poly = Poly.read(integrand)
    if len(poly) != 1:
        return None
    [(monomial, coefficient)] = poly.terms.items()
    factors = [_as_products(factor, times, index, inside) for factor, times in monomial]
    if len(factors) > _MOST_FACTORS or not all(factors):
        return None
    terms = []
    for choice in product(*factors):
        weights, bodies = zip(*choice, strict=True)
        terms.append(mul(*weights, bind(Op.PRODUCT, index, index.args[0], expect(mul(*bodies)))))
    return mul(number(coefficient), add(*terms))


def _as_products(factor: Term, times: Exponent, index: Term, inside: Scope) -> _Products:
    """Empty if the factor is no such thing."""
    if not factor.random:
        return [(power(factor, times), ONE)]
    if factor.op is Op.PRODUCT:
        return [(ONE, power(instance(factor, index), times))] if isinstance(times, int) else []
    if factor.op is Op.INDICATOR:
        return _all_or_not(factor.args[0], index, inside)
    parts = _as_sum(Poly.read(factor.args[-1]), index) if factor.op in (Op.EXP, Op.POW) else None
    if parts is None or parts[1]:
        return []
    if factor.op is Op.EXP:
        return [(ONE, power(exp(parts[0]), times))]
    is_plain = not factor.args[0].random and isinstance(times, int)
    if is_plain and inside.knows(member(parts[0], NAT)):
        return [(ONE, power(power(factor.args[0], parts[0]), times))]
    return []


def _as_sum(poly: Poly, index: Term) -> tuple[Term, Poly] | None:
    """The summand at the index, and what is added to the sum, which is not random."""
    groups = poly.separated(lambda atom: atom.random)
    steady = groups.pop((), NOUGHT)
    if any(len(m) != 1 or m[0][0].op is not Op.SUM or m[0][1] != 1 for m in groups):
        return None
    return add(*(mul(w.term(), instance(m[0][0], index)) for m, w in groups.items())), steady


def _all_or_not(test: Term, index: Term, inside: Scope) -> _Products:
    """A sum is at its least, or its greatest, only if every term is."""
    if not compares_values(test, (Op.GE, Op.GT, Op.EQ)):
        return []
    parts = _as_sum(difference_of(test), index)
    if parts is None:
        return []
    summand, steady = parts
    count = inside.setting.scope(inside.guards[:-1]).poly(make(Op.SUM, index.args[0], ONE))
    for level in (ZERO, ONE, MINUS_ONE):
        # What is compared with 0 is the sum of the terms' distances from the level, and this.
        offset = (steady + count * level.data).value
        distance = sub(summand, level)
        every = indicator(eq(distance, ZERO))
        if offset is None or (offset != 0 and not inside.knows(member(distance, INT))):
            continue
        if (test.op, offset) in ((Op.GT, 0), (Op.GE, -1)) and inside.knows(ge(distance, ZERO)):
            return [(ONE, ONE), (MINUS_ONE, every)]
        if (test.op, offset) == (Op.EQ, 0) and inside.knows(ge(distance, ZERO)):
            return [(ONE, every)]
        is_top = (test.op, offset) in ((Op.EQ, 0), (Op.GE, 0), (Op.GT, 1))
        if is_top and inside.knows(ge(neg(distance), ZERO)):
            return [(ONE, every)]
    return []


def _by_the_binomial_law(integrand: Term, total: Term, index: Term, inside: Scope) -> Term | None:
    """The chance of an event about a count of iid successes."""
    summand = instance(total, index)
    if total.op is not Op.SUM or integrand.op is not Op.INDICATOR:
        return None
    trials = make(Op.SUM, total.args[0], ONE)
    successes = fresh(make(Op.RANGE, ZERO, trials), (integrand, *inside.guards))
    there = at_outcome(integrand, {total: successes})
    chance = inside.poly(expect(summand)).term()
    if there.random or index in chance.symbols:
        return None
    if not inside.knows(any_of(eq(summand, ZERO), eq(summand, ONE))):
        return None
    mass = mul(
        make(Op.BINOM, trials, successes),
        power(chance, successes),
        power(sub(ONE, chance), sub(trials, successes)),
    )
    return bind(Op.SUM, successes, successes.args[0], mul(mass, there))
