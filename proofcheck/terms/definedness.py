"""When a term has a value, as a condition."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain, combinations

from proofcheck.terms.binding import at_outcome, bind, from_outside, opened
from proofcheck.terms.build import (
    INT,
    NAT,
    TRUE,
    UNCONDITIONAL,
    ZERO,
    all_of,
    any_of,
    conjuncts,
    eq,
    ge,
    gt,
    implies,
    make,
    member,
    ne,
    negate,
    probability,
    surely,
)
from proofcheck.terms.laws import has_valid_parameters
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import (
    is_finite,
    is_inhabited,
    is_integer,
    is_natural,
    lies_in,
    rational_value,
)
from proofcheck.terms.term import Term

_EXTREMA = (Op.MINIMUM, Op.MAXIMUM)
_OVER_A_DOMAIN = (Op.SUM, Op.PRODUCT, *_EXTREMA, Op.ARGMIN, Op.ARGMAX, Op.FILTER)


@lru_cache(maxsize=1 << 16)
def defined(term: Term) -> Term:
    """The condition under which an unfolded term has a value. It is itself always defined.

    That an integral, series, limit, derivative or expectation exists is left as a CONVERGES.
    """
    args = term.args
    match term.op:
        case Op.SYMBOL | Op.DEFINED | Op.CONVERGES:
            return TRUE
        case Op.AND | Op.OR | Op.IMPLIES:
            return _guarded(term)
        case Op.IF:
            condition, then, otherwise = args
            return all_of(
                defined(condition),
                implies(condition, defined(then)),
                implies(negate(condition), defined(otherwise)),
            )
        case Op.XLOG:
            weight, inside = args
            has_log = all_of(defined(inside), gt(inside, ZERO))
            return all_of(defined(weight), implies(ne(weight, ZERO), has_log))
        case Op.EXPECT:
            return _expectation(term)
        case Op.SURELY | Op.TUPLE:
            return all_of(*(surely(defined(arg)) for arg in args))
        case Op.VALUE:
            return all_of(surely(defined(args[0])), defined(args[1]))
        case Op.DISTRIBUTED | Op.INDEPENDENT:
            return _about_a_law(term)
        case Op.AT:
            variable, body = opened(term)
            return all_of(defined(args[0]), from_outside(defined(body), variable, args[0]))
        case Op.INTEGRAL | Op.DERIVATIVE | Op.LIMIT:
            return all_of(*map(defined, args[:-1]), make(Op.CONVERGES, term))
        case op if op in _OVER_A_DOMAIN or op in (Op.FORALL, Op.EXISTS):
            variable, body = opened(term)
            each = defined(body)
            everywhere = TRUE if each is TRUE else bind(Op.FORALL, variable, args[0], each)
            return all_of(defined(args[0]), everywhere, _own_condition(term))
    return all_of(*map(defined, args), _own_condition(term))


@lru_cache(maxsize=1 << 14)
def has_value(term: Term) -> Term:
    """`defined`, with each expectation, series and the like taken to exist."""
    return granting(defined(term), lambda _: True)


def defined_but_for_means(term: Term) -> Term:
    """`defined`, with each expectation taken to exist. A series or a limit still has to."""
    return granting(defined(term), lambda whole: whole.op in (Op.EXPECT, Op.ENTROPY))


def granting(condition: Term, exists: Callable[[Term], bool]) -> Term:
    """A result of `defined`, less the CONVERGES of those terms that are taken to exist."""
    match condition.op:
        case Op.CONVERGES:
            return TRUE if exists(condition.args[0]) else condition
        case Op.AND:
            return all_of(*(granting(part, exists) for part in condition.args))
        case Op.IMPLIES:
            return implies(condition.args[0], granting(condition.args[1], exists))
        case Op.FORALL | Op.SURELY | Op.AT:
            body = granting(condition.args[-1], exists)
            return TRUE if body is TRUE else condition.with_args((*condition.args[:-1], body))
    return condition


def pinned_values(conditions: Term) -> dict[Term, Term]:
    """For `| X = x`, X mapped to x."""
    pairs = (given.args for given in conditions.args if given.op is Op.VALUE)
    return {variable: value for variable, value in pairs if not value.random}


def given_event(conditions: Term) -> Term:
    """The outcomes that the conditions confine a statement to."""
    events = (given for given in conditions.args if given.op is not Op.VALUE)
    pins = pinned_values(conditions)
    return all_of(*events, *map(eq, pins, pins.values()))


def _about_a_law(term: Term) -> Term:
    """In `log(Y) | Y > 0 ~ law`, the logarithm is needed only on the event."""
    conditions = term.args[0 if term.op is Op.INDEPENDENT else 2]
    parts = (
        arg.args if arg.op is Op.TUPLE else (arg,) for arg in term.args if arg is not conditions
    )
    needs, there = all_of(*map(defined, chain(*parts))), given_event(conditions)
    events = [given for given in conditions.args if given.op is not Op.VALUE]
    return all_of(
        surely(defined(conditions)),
        *(surely(implies(there, need)) if need.random else need for need in conjuncts(needs)),
        gt(probability(all_of(*events)), ZERO) if events else TRUE,
    )


def _guarded(connective: Term) -> Term:
    *guards, last = connective.args
    condition = defined(last)
    for guard in reversed(guards):
        goes_on = negate(guard) if connective.op is Op.OR else guard
        condition = all_of(defined(guard), implies(goes_on, condition))
    return condition


def _expectation(term: Term) -> Term:
    integrand, conditions = term.args
    needs = conjuncts(defined(at_outcome(integrand, pinned_values(conditions))))
    each = all_of(
        *(
            eq(probability(negate(need), conditions), ZERO)
            if need.random and conditions is not UNCONDITIONAL and not need.contains(Op.CONVERGES)
            else surely(need)
            for need in needs
        )
    )
    bounded = integrand.op is Op.INDICATOR or not integrand.random
    pairs = combinations((pin.args for pin in conditions.args if pin.op is Op.VALUE), 2)
    agree = all_of(*(eq(a, b) for (x, a), (y, b) in pairs if x is y and a is not b))
    return all_of(defined(conditions), agree, each, TRUE if bounded else make(Op.CONVERGES, term))


def _own_condition(term: Term) -> Term:
    """What the outermost operation needs, once its arguments have values."""
    args = term.args
    match term.op:
        case Op.APPLY:
            return all_of(*map(lies_in, args[1:], args[0].args[1:]))
        case Op.DIV:
            return _compared(Op.NE, args[1])
        case Op.LOG:
            return _compared(Op.GT, args[0])
        case Op.POW:
            return _power(*args)
        case Op.GAMMA:
            return any_of(_compared(Op.GT, args[0]), negate(member(args[0], INT)))
        case Op.FACTORIAL:
            return lies_in(args[0], NAT)
        case Op.BINOM:
            return all_of(lies_in(args[0], NAT), _whole(args[1]))
        case Op.CHOICE:
            return is_inhabited(args[0])
        case Op.LAW:
            return has_valid_parameters(term)
        case Op.ENTROPY:
            return make(Op.CONVERGES, term)
        case Op.SUM | Op.PRODUCT | Op.CARD | Op.MINIMUM | Op.MAXIMUM if not is_finite(args[0]):
            return make(Op.CONVERGES, term)
        case Op.MINIMUM | Op.MAXIMUM:
            return is_inhabited(args[0])
    return TRUE


def _power(base: Term, exponent: Term) -> Term:
    if is_natural(exponent):
        return TRUE
    value = rational_value(exponent)
    if value is None:
        at_zero = any_of(_compared(Op.NE, base), ge(exponent, ZERO))
        return all_of(at_zero, any_of(_compared(Op.GE, base), _whole(exponent)))
    if value.q == 1:
        return TRUE if value >= 0 else _compared(Op.NE, base)
    return _compared(Op.GE if value > 0 else Op.GT, base)


def _whole(term: Term) -> Term:
    return TRUE if is_integer(term) else member(term, INT)


def _compared(op: Op, term: Term) -> Term:
    """`term op 0`, for an `op` that any positive term meets."""
    if op is Op.NE and term.op is Op.POW and rational_value(term.args[1]):
        return _compared(op, term.args[0])
    value = rational_value(term)
    evident = term.op in (Op.EXP, Op.PI, Op.FACTORIAL) or (value is not None and value > 0)
    evident = evident or (term.op is Op.POW and _compared(Op.GT, term.args[0]) is TRUE)
    if evident or (op is Op.NE and value is not None and value != 0):
        return TRUE
    return make(op, term, ZERO)
