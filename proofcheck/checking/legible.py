"""Terms that the checker has made, put back into the notation that a person would use."""

from proofcheck.terms.binding import map_children
from proofcheck.terms.build import ONE, TWO, add, div, exp, make, mul, neg, number, power, sub
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term


def legible(term: Term) -> Term:
    """The same value, with minus signs, fractions, `P` and `Var`. It is for showing only."""
    if term.op is Op.SURELY:
        return legible(term.args[0])
    if term.op is Op.EXPECT and (folded := _as_notation(*term.args)):
        return map_children(folded, legible)
    if term.op in (Op.MUL, Op.POW):
        return _as_fraction(term.args if term.op is Op.MUL else (term,))
    term = map_children(term, legible)
    if term.op is Op.ADD:
        return add(*sorted(term.args, key=_is_negative))
    return term


def shown(unfolded: Term) -> str:
    return show(legible(unfolded))


def _as_notation(integrand: Term, conditions: Term) -> Term | None:
    if integrand.op is Op.INDICATOR:
        return make(Op.PROBABILITY, integrand.args[0], conditions)
    if integrand.op is Op.POW and integrand.args[1] is TWO and integrand.args[0].op is Op.ADD:
        value = add(*integrand.args[0].args[:-1])
        if integrand.args[0] is sub(value, make(Op.EXPECT, value, conditions)):
            return make(Op.VARIANCE, value, conditions)
    return None


def _as_fraction(factors: tuple[Term, ...]) -> Term:
    above, below, is_negative = [], [], False
    for factor in factors:
        base, exponent = factor.args if factor.op is Op.POW else (factor, ONE)
        if factor.op is Op.NUMBER:
            is_negative ^= factor.data < 0
            above.append(number(abs(factor.data.p)))
            below.append(number(factor.data.q))
        elif exponent.op is not Op.NUMBER or exponent is ONE:
            above.append(power(legible(base), legible(exponent)))
        elif base.op is Op.EXP:
            above.append(exp(legible(mul(exponent, base.args[0]))))
        else:
            side = below if exponent.data < 0 else above
            side.append(power(legible(base), abs(exponent.data)))
    size = div(mul(*above), mul(*below))
    return neg(size) if is_negative else size


def _is_negative(term: Term) -> bool:
    return term.op is Op.NEG or (term.op is Op.NUMBER and term.data < 0)
