"""Notation replaced by what it means. Every method works on unfolded terms."""

from collections.abc import Iterator
from functools import lru_cache

from proofcheck.terms.binding import map_children
from proofcheck.terms.build import (
    HALF,
    ZERO,
    add,
    all_of,
    any_of,
    div,
    expect,
    ge,
    if_else,
    indicator,
    le,
    make,
    mul,
    neg,
    number,
    power,
    probability,
    sub,
)
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.term import Term

_NOTHING = Term(Op.TUPLE)


@lru_cache(maxsize=1 << 16)
def unfold(term: Term) -> Term:
    """The same value without notation, names on binders, or events among an EXPECT's conditions."""
    if term.op is Op.CALL:
        return unfold(term.args[0])
    if term.op in BINDERS:
        # The domain goes first, or unfolding the body would change its variable into another.
        outer = Term(term.op, (*map(unfold, term.args[:-1]), term.args[-1]))
        return Term(term.op, map_children(outer, unfold).args)
    args = tuple(map(unfold, term.args))
    match term.op:
        case Op.EXPECT:
            return _expectation(*args)
        case Op.GIVEN:
            return term.with_args(_guarded_in_order(args))
        case Op.PROBABILITY:
            return _expectation(indicator(args[0]), args[1])
        case Op.VARIANCE:
            return _covariance(args[0], *args)
        case Op.COVARIANCE:
            return _covariance(*args)
        case Op.CORRELATION:
            first, second, conditions = args
            spreads = (power(_covariance(z, z, conditions), HALF) for z in (first, second))
            return div(_covariance(*args), mul(*spreads))
        case Op.ENTROPY if args[1].args:
            return sub(_entropy(*args), _entropy(args[1]))
        case Op.INFORMATION:
            first, second, known = args
            apart = add(_entropy(first, known), _entropy(second, known))
            return add(apart, neg(_entropy(first, second, known)), neg(_entropy(known)))
        case Op.APPROX:
            value, decimal, margin = args
            low, high = (number(decimal.data + way * margin.data) for way in (-1, 1))
            return all_of(ge(value, low), le(value, high))
        case Op.TAN:
            return div(make(Op.SIN, *args), make(Op.COS, *args))
        case Op.MUL:
            return _with_zero_log_zero(args) or term.with_args(args)
    return term.with_args(args)


def _guarded_in_order(conditions: tuple[Term, ...]) -> list[Term]:
    """The values, and then the events as one conjunction. Each event guards what follows it."""
    values: list[Term] = []
    events: list[Term] = []
    for given in conditions:
        if given.op is not Op.VALUE:
            events.append(given)
        elif events and (needs := has_value(variable := given.args[0])).random:
            # Where the events fail, it does not matter what stands in for a missing value.
            total = if_else(any_of(needs, all_of(*events)), variable, ZERO)
            values.append(given.with_args([total if p is variable else p for p in given.args]))
        else:
            values.append(given)
    return [*values, all_of(*events)] if events else values


def _expectation(integrand: Term, conditions: Term) -> Term:
    values = conditions.with_args([given for given in conditions.args if given.op is Op.VALUE])
    events = [given for given in conditions.args if given.op is not Op.VALUE]
    if not events:
        return expect(integrand, values)
    event = all_of(*events)
    if integrand.op is Op.INDICATOR:
        restricted = indicator(all_of(event, integrand.args[0]))
    else:
        restricted = if_else(event, integrand, ZERO)
    return div(expect(restricted, values), probability(event, values))


def _covariance(first: Term, second: Term, conditions: Term) -> Term:
    # Inside the outer expectation, a pinned variable has its pinned value already.
    left, right = (sub(z, _expectation(z, conditions)) for z in (first, second))
    return _expectation(power(left, 2) if left is right else mul(left, right), conditions)


def _entropy(*tuples: Term) -> Term:
    joint = dict.fromkeys(part for group in tuples for part in group.args)
    return make(Op.ENTROPY, make(Op.TUPLE, *joint), _NOTHING) if joint else ZERO


def _with_zero_log_zero(factors: tuple[Term, ...]) -> Term | None:
    """Read `p log p`, and its kin `p log(p/q)` and `p log(1/p)`, as 0 at p = 0."""
    for place, factor in enumerate(factors):
        # A logarithm to another base is a quotient of two.
        logarithm, scale = factor.args if factor.op is Op.DIV else (factor, None)
        if logarithm.op is not Op.LOG:
            continue
        weight = mul(*factors[:place], *factors[place + 1 :])
        inside = set(_factors(logarithm.args[0], with_divisors=True))
        if any(part in inside for part in _factors(weight, with_divisors=False)):
            product = make(Op.XLOG, weight, logarithm.args[0])
            return div(product, scale) if scale else product
    return None


def _factors(term: Term, with_divisors: bool) -> Iterator[Term]:
    if term.op in (Op.MUL, Op.NEG, Op.DIV):
        for part in term.args[:1] if term.op is Op.DIV and not with_divisors else term.args:
            yield from _factors(part, with_divisors)
    elif term.op is not Op.NUMBER or term is ZERO:
        yield term
