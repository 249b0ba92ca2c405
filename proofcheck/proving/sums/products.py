"""Products: one factor at a time, and as the exponential of a sum where all are positive."""

from proofcheck.proving.algebra.factoring import factored
from proofcheck.proving.algebra.polynomial import Poly, is_switch
from proofcheck.proving.sums.indexed import Indexed, has_guard, only_if
from proofcheck.terms.build import (
    NAT,
    ONE,
    ZERO,
    div,
    exp,
    ge,
    gt,
    le,
    log,
    make,
    member,
    mul,
    number,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def constant(product: Indexed) -> Term | None:
    if product.varies(product.body):
        return None
    result, scope = power(product.body, product.count), product.scope
    if scope.knows_defined(product.body):
        return result
    return only_if(product.inhabited, result, scope, otherwise=ONE)


def factor_by_factor(product: Indexed) -> Term | None:
    if has_guard(product.body):
        return None
    scale, factors = factored(product.poly)
    parts = []
    for factor, times in factors.items():
        poly = Poly.read(factor)
        if isinstance(times, int) and _is_better_negated(poly, product):
            poly, scale = -poly, scale * (-1) ** (times % 2)
        parts.append((poly.term(), times))
    if scale == 1 and parts == [(product.body, 1)]:
        return None
    if scale == -1 and len(parts) == 1 and parts[0][1] == 1 and len(product.poly) > 1:
        return None
    raised = (power(product.with_body(factor), times) for factor, times in parts)
    return mul(product.with_body(number(scale)), *raised)


def _is_better_negated(factor: Poly, product: Indexed) -> bool:
    """`1 - p_i` is to stay as it is, and not become -1 times `p_i - 1`."""
    if len(factor) == 1:
        return False
    return (product.inside.weak_sign(factor) or factor.terms.get((), 0)) < 0


def factorial(product: Indexed) -> Term | None:
    line = product.line(product.body)
    if product.domain.op is not Op.RANGE or line is None or line[0].value not in (1, -1):
        return None
    low, high = [product.at(end) for end in product.domain.args][:: int(line[0].value or 0)]
    before = sub(low, ONE)
    if not product.scope.knows(member(before, NAT)):
        return None
    ratio = div(make(Op.FACTORIAL, high), make(Op.FACTORIAL, before))
    return only_if(le(before, high), ratio, product.scope, otherwise=ONE)


def by_exponents(product: Indexed) -> Term | None:
    body = product.body
    if body.op is Op.EXP:
        return exp(product.with_body(body.args[0], op=Op.SUM))
    if body.op is Op.POW and not product.varies(body.args[0]):
        base, exponent = body.args
        # A base that may be 0 or negative allows its exponents to be added only in these cases.
        adds_up = product.knows_each(member(exponent, NAT)) or (
            product.knows_each(ge(base, ZERO)) and product.knows_each(ge(exponent, ZERO))
        )
        if adds_up and product.scope.knows_defined(base):
            return power(base, product.with_body(exponent, op=Op.SUM))
    if product.knows_each(gt(body, ZERO)):
        return exp(product.with_body(log(body), op=Op.SUM))
    return None


def of_switches(product: Indexed) -> Term | None:
    """It is 1 if none is off."""
    poly = product.poly
    if not all(map(is_switch, poly.atoms)) or (poly * poly - poly):
        return None
    off = product.with_body(sub(ONE, product.body), op=Op.SUM)
    return make(Op.INDICATOR, le(off, ZERO))
