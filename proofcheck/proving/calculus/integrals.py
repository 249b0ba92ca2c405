"""Definite integrals: their values, and whether they converge."""

from functools import partial

from proofcheck.proving.algebra.factoring import cancelled, reciprocal
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Monomial, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.antiderivatives import antiderivative, checked_suggestion
from proofcheck.proving.calculus.cases import EXISTS, Diverges, Stuck, holds, sign
from proofcheck.proving.calculus.limits import is_integrable_near, limit
from proofcheck.proving.calculus.pieces import Piece, pieces
from proofcheck.proving.calculus.univariate import (
    Calculator,
    line,
    put,
    quotient,
    shape_of,
    split,
    variable_between,
)
from proofcheck.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    add,
    is_infinite,
    mul,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def integral(
    body: Term, variable: Term, low: Term, high: Term, scope: Scope, weight: Term = ONE
) -> Term:
    """The value, or EXISTS. The ends must not be crossed, and the weight must be smooth between."""
    values = []
    for piece in pieces(body, variable, low, high, scope):
        whole = mul(piece.body, put(weight, variable, piece.variable))
        try:
            values.append(_value(whole, piece, scope))
        except Stuck:
            if piece.is_inhabited(scope):
                require_integrable(whole, piece, scope)
                values.append(Poly.atom(EXISTS))
    if any(EXISTS in value.atoms for value in values):
        return EXISTS
    return cancelled(Poly.sum(values)).term()


def require_integrable(body: Term, piece: Piece, scope: Scope) -> None:
    """Absolutely, on a piece that is not empty."""
    if not piece.is_elementary:
        raise Stuck
    for end, side in ((piece.low, 1), (piece.high, -1)):
        if not _is_continuous_at(body, piece.variable, end, scope) and not is_integrable_near(
            body, piece.variable, end, side, scope
        ):
            raise Diverges


def _is_continuous_at(smooth: Term, variable: Term, end: Term, scope: Scope) -> bool:
    """A formula with no cases is continuous wherever it is defined, unless it is like `0^x`."""
    powers = (part for part in smooth.subterms() if part.op is Op.POW)
    if is_infinite(end) or any(variable in part.args[1].symbols for part in powers):
        return False
    return scope.knows_defined(put(smooth, variable, end))


def _value(body: Term, piece: Piece, scope: Scope, may_shift: bool = True) -> Poly:
    x, inside = piece.variable, piece.inside
    known, primitive, left = NOUGHT, NOUGHT, NOUGHT
    for monomial, weight in split(inside.poly(body), x).items():
        if piece.low is ZERO and (value := _eulerian(monomial, piece, scope)) is not None:
            known += value * weight
            continue
        try:
            primitive += antiderivative(Poly.of(monomial), x, inside) * weight
        except Stuck:
            left += Poly.of(monomial) * weight
    if left:
        if not may_shift:
            raise Stuck
        try:
            known += _from_zero(left.term(), piece, scope)
        except Stuck:
            primitive += checked_suggestion(left, x, inside)
    formula = primitive.term()
    if not inside.knows_defined(formula):
        raise Stuck
    ends = []
    for end, side in ((piece.low, 1), (piece.high, -1)):
        if _is_continuous_at(formula, x, end, scope):
            ends.append(scope.poly(put(formula, x, end)))
        elif piece.is_inhabited(scope):
            ends.append(limit(formula, x, end, side, scope))
        else:
            return NOUGHT
    return known + ends[1] - ends[0]


def _from_zero(body: Term, piece: Piece, scope: Scope) -> Poly:
    """Move the range so that it starts at 0."""
    low, high = piece.low, piece.high
    if low is ZERO:
        raise Stuck
    if not piece.is_inhabited(scope):
        return NOUGHT
    length = INFINITY if is_infinite(low) or is_infinite(high) else scope.normal(sub(high, low))
    u, inside = variable_between(ZERO, length, scope, body, piece.variable)
    if low is not MINUS_INFINITY:
        points = [add(low, u)]
    else:
        points = [u, sub(ZERO, u)] if high is INFINITY else [sub(high, u)]
    moved = Piece(ZERO, length, u, inside, body, piece.is_elementary)
    try:
        halves = [put(body, piece.variable, point) for point in points]
        return Poly.sum([_value(half, moved, scope, may_shift=False) for half in halves])
    except Diverges:
        raise Stuck from None  # the rest of the integrand may make up for it


def _eulerian(monomial: Monomial, piece: Piece, scope: Scope) -> Poly | None:
    """The gamma and beta integrals, where they converge."""
    x = piece.variable
    shape = shape_of(monomial, x)
    order = shape.powers.pop(x, NOUGHT) + 1
    calculator = Calculator(scope)
    gamma, raised = partial(calculator.call, Op.GAMMA), calculator.raised

    def are_positive(*values: Poly) -> bool:
        return all(holds(Op.GT, value, scope) for value in values)

    if shape.others or len(shape.powers) + len(split(shape.exponent, x)) != 1:
        return None
    if shape.exponent:
        [(inner, weight)] = split(shape.exponent, x).items()
        decay = shape_of(inner, x)
        if piece.high is not INFINITY or decay.exponent or decay.others or [*decay.powers] != [x]:
            return None
        side = sign(decay.powers[x], scope)
        if not side or not are_positive(-weight, ratio := quotient(order, decay.powers[x])):
            return None
        return gamma(ratio) * raised(-weight, -ratio) * reciprocal(decay.powers[x]) * side
    [(base, exponent)] = shape.powers.items()
    straight = line(Poly.read(base), x)
    if straight is None or not (straight[1].value or scope.knows_sign(Op.NE, straight[1])):
        return None
    # The base is its value at 0 times `1 - x/root`.
    root = quotient(-straight[0], straight[1])
    if piece.high is INFINITY:
        reach, other = -root, -exponent - order
    elif not cancelled(root - scope.poly(piece.high)):
        reach, other = root, exponent + 1
    else:
        return None
    if not are_positive(reach, order, other):
        return None
    beta = gamma(order) * gamma(other) * reciprocal(gamma(order + other))
    return beta * raised(reach, order) * raised(straight[0], exponent) * (UNIT * shape.sign)
