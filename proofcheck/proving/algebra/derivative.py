"""Formal differentiation. Whoever calls it must see that the term is smooth where it is used."""

from proofcheck.terms.binding import bind, fresh, instance, opened
from proofcheck.terms.build import (
    HALF,
    ONE,
    PI,
    REAL,
    TRUE,
    TWO,
    ZERO,
    add,
    div,
    eq,
    exp,
    if_else,
    is_infinite,
    log,
    make,
    mul,
    neg,
    power,
    sub,
)
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, rational_value
from proofcheck.terms.term import Term


class _NotSmoothError(Exception):
    pass


def derivative(
    term: Term, variable: Term, through_kinks: bool = False, through_unknowns: bool = False
) -> Term | None:
    """None if it meets a kink that it was not asked to pass through, or has no rule.

    Declared functions and integrals stop it too, unless it is to pass `through_unknowns`.
    """
    done: dict[Term, Term] = {variable: ONE}

    def slope(part: Term) -> Term:
        if part not in done:
            done[part] = by_shape(part) if mentions(part) else ZERO
        return done[part]

    def mentions(part: Term) -> bool:
        return variable in part.symbols

    def times(inner: Term, *outer: Term) -> Term:
        return ZERO if slope(inner) is ZERO else mul(*outer, slope(inner))

    def by_shape(part: Term) -> Term:
        args = part.args
        match part.op:
            case Op.ADD:
                return add(*map(slope, args))
            case Op.NEG:
                return neg(slope(args[0]))
            case Op.MUL:
                return add(*(times(arg, *args[:k], *args[k + 1 :]) for k, arg in enumerate(args)))
            case Op.DIV:
                top, bottom = args
                return sub(div(slope(top), bottom), times(bottom, top, power(bottom, -2)))
            case Op.POW:
                base, exponent = args
                value = rational_value(exponent)
                if value == 0:
                    return ZERO
                lowered = power(base, sub(exponent, ONE) if value is None else value - 1)
                return add(times(base, exponent, lowered), times(exponent, log(base), part))
            case Op.EXP:
                return times(args[0], part)
            case Op.LOG:
                return div(slope(args[0]), args[0])
            case Op.XLOG:
                return slope(mul(args[0], log(args[1])))
            case Op.SIN:
                return times(args[0], make(Op.COS, *args))
            case Op.COS:
                return neg(times(args[0], make(Op.SIN, *args)))
            case Op.ARCTAN:
                return div(slope(args[0]), add(ONE, power(args[0], 2)))
            case Op.PHI:
                bell = exp(neg(mul(HALF, power(args[0], 2))))
                return times(args[0], div(bell, power(mul(TWO, PI), HALF)))
            case Op.ABS if through_kinks:
                return times(args[0], make(Op.SIGN, *args))
            case Op.MIN | Op.MAX if through_kinks:
                rest = part.with_args(args[1:]) if len(args) > 2 else args[-1]
                return if_else(eq(part, args[0]), slope(args[0]), slope(rest))
            case Op.SUM if is_finite(args[0]) and not mentions(args[0]):
                index, body = opened(part, term, variable)
                return bind(Op.SUM, index, args[0], slope(body))
        if not through_unknowns:
            raise _NotSmoothError
        return by_unknown_shape(part)

    def by_unknown_shape(part: Term) -> Term:
        args = part.args
        match part.op:
            case Op.INDICATOR | Op.SIGN | Op.FLOOR | Op.CEIL if through_kinks:
                return ZERO
            case Op.IF if through_kinks:
                return if_else(args[0], slope(args[1]), slope(args[2]))
            case Op.PRODUCT if is_finite(args[0]) and not mentions(args[0]):
                index, body = opened(part, term, variable)
                return mul(part, bind(Op.SUM, index, args[0], div(slope(body), body)))
            case Op.APPLY | Op.DERIVATIVE if outer := outer_derivative(part, variable):
                return times(outer.args[0], outer)
            case Op.INTEGRAL if not any(map(is_infinite, args[:2])):
                low, high = (times(end, instance(part, end)) for end in args[:2])
                index, body = opened(part, term, variable)
                within = (
                    bind(Op.INTEGRAL, index, *args[:2], slope(body)) if mentions(body) else ZERO
                )
                return add(sub(high, low), within)
        raise _NotSmoothError

    try:
        return slope(term)
    except _NotSmoothError:
        return None


def may_jump_at_an_end(term: Term, variable: Term) -> bool:
    """`p log(u)` is 0 where p is, and tends to that unless u is as steep as `exp(1/p)`."""
    insides = (part.args[1] for part in term.subterms() if part.op is Op.XLOG)
    return any(
        variable in part.args[-1].symbols and (part.loose or has_value(part) is not TRUE)
        for inside in insides
        for part in inside.subterms()
        if part.op in (Op.EXP, Op.POW, Op.PHI)
    )


def outer_derivative(application: Term, variable: Term) -> Term | None:
    """For `f(u)` or `f'(u)`, where only u varies: the next derivative of f, at u."""
    places = [place for place, arg in enumerate(application.args) if variable in arg.symbols]
    is_argument = places == [0] if application.op is Op.DERIVATIVE else 0 not in places
    if len(places) != 1 or not is_argument:
        return None
    point, args = fresh(REAL, [application]), list(application.args)
    inner, args[places[0]] = args[places[0]], point
    return bind(Op.DERIVATIVE, point, inner, application.with_args(args))
