"""Operations on numbers: exact where that is cheap, and in balls otherwise.

A partial operation returns None where it is undefined.
"""

import math
from collections.abc import Callable

from flint import arb, fmpq

from proofcheck.models.values import OPEN, CannotTell, Label, Value, is_rational, tidy
from proofcheck.terms.ops import Op

MAX_BITS = 1 << 17  # of an exact power
MAX_FACTORIAL = 1000  # a larger one is a ball, since sums of exact ones take seconds


def sign(value: Value) -> Value:
    """-1, 0 or 1; OPEN for a ball that straddles zero."""
    kind = type(value)
    if kind is int:
        return (value > 0) - (value < 0)
    if kind is fmpq:
        return 0 if not value else 1 if value.p > 0 else -1
    if kind is arb:
        return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else OPEN
    if value is OPEN:
        return OPEN
    raise CannotTell("a value is not a number")


def equal(left: Value, right: Value) -> Value:
    """Of two numbers, labels or truth values."""
    if left is OPEN or right is OPEN:
        return OPEN
    if type(left) is not arb and type(right) is not arb:
        return left == right
    if type(left) is Label or type(right) is Label:
        return False
    order = sign(left - right)
    return OPEN if order is OPEN else order == 0


def whole(value: Value) -> int | None:
    """The value as an int, or None if it certainly is not one."""
    value = tidy(value)
    if type(value) is int:
        return value
    if value is OPEN or (type(value) is arb and value.contains_integer()):
        raise CannotTell("a value may or may not be a whole number")
    return None


def _known_sign(value: Value) -> int:
    result = sign(value)
    if result is OPEN:
        raise CannotTell("a term may or may not be defined")
    return int(result)


def _finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise CannotTell("a number is too large")
    return ball


def divide(top: Value, bottom: Value) -> Value:
    if not _known_sign(bottom):
        return None
    if sign(top) == 0:
        return 0
    return OPEN if top is OPEN else tidy((fmpq(top) if type(top) is int else top) / bottom)


def power(base: Value, exponent: Value) -> Value:
    exponent = tidy(exponent)
    if type(exponent) is int:
        return _whole_power(base, exponent)
    side = _known_sign(base)
    if side < 0:
        return whole(exponent)  # None, unless it cannot be told
    if side == 0:
        return 0 if _known_sign(exponent) > 0 else None
    if is_rational(base) and base == 1:
        return 1
    if sign(exponent) is OPEN and type(exponent) is not arb:
        return OPEN
    if is_rational(base) and is_rational(exponent):
        root = _exact_root(fmpq(base), int(exponent.q))
        if root is not None:
            return _whole_power(root, int(exponent.p))
    return _finite(arb(base) ** arb(exponent))


def _whole_power(base: Value, exponent: int) -> Value:
    if exponent == 0:
        return 1
    if exponent < 0:
        inverse = divide(1, base)
        return None if inverse is None else _whole_power(inverse, -exponent)
    if is_rational(base):
        if base in (0, 1, -1):
            return base if exponent % 2 else abs(base)
        bits = base.bit_length() if type(base) is int else base.height_bits()
        if bits * exponent <= MAX_BITS:
            return base**exponent
    elif type(base) is not arb:
        return sign(base)  # OPEN, or a refusal
    if exponent.bit_length() > 64:
        raise CannotTell("a number is too large")
    return _finite(arb(base) ** exponent)


def _exact_root(base: fmpq, degree: int) -> fmpq | None:
    if degree > base.height_bits():
        return None
    root = fmpq(base.p.root(degree), base.q.root(degree))
    return root if root**degree == base else None


def logarithm(value: Value) -> Value:
    if _known_sign(value) <= 0:
        return None
    return 0 if is_rational(value) and value == 1 else _finite(arb(value).log())


def _analytic(function: Callable[[arb], arb], at_zero: Value) -> Callable[[Value], Value]:
    def apply(value: Value) -> Value:
        if sign(value) == 0:
            return at_zero
        return OPEN if value is OPEN else _finite(function(arb(value)))

    return apply


def _absolute(value: Value) -> Value:
    return value if sign(value) == 0 or value is OPEN else abs(value)


def floor(value: Value) -> Value:
    if type(value) is int or value is OPEN:
        return value
    if type(value) is fmpq:
        return int(value.floor())
    if sign(value) is OPEN or not abs(value) < 1 << 4096:
        return OPEN
    rounded = value.floor().unique_fmpz()
    return OPEN if rounded is None else int(rounded)


def ceiling(value: Value) -> Value:
    return -floor(-value)


def rounded(value: Value, scale: int) -> fmpq:
    """The nearest multiple of 1/scale to a rational."""
    return fmpq(floor(value * scale + fmpq(1, 2)), scale)


def rational_ends(ball: arb, scale: int = 10**12) -> tuple[fmpq, fmpq] | None:
    """Multiples of 1/scale that enclose the ball."""
    scaled = ball * scale
    low, high = scaled.lower().floor().unique_fmpz(), scaled.upper().ceil().unique_fmpz()
    return None if low is None or high is None else (fmpq(low, scale), fmpq(high, scale))


def _factorial(value: Value) -> Value:
    count = whole(value)
    if count is None or count < 0:
        return None
    return math.factorial(count) if count <= MAX_FACTORIAL else _finite(arb(count + 1).gamma())


def _gamma(value: Value) -> Value:
    if type(value) is not arb and whole(value) is not None:
        return _factorial(value - 1)
    _known_sign(value)
    return _finite(arb(value).gamma())


def binomial(top: Value, bottom: Value) -> Value:
    n, k = whole(top), whole(bottom)
    if n is None or k is None or n < 0:
        return None
    if min(k, n - k) * n.bit_length() > MAX_BITS:
        raise CannotTell("a number is too large")
    return math.comb(n, k) if k >= 0 else 0


def extreme(values: list[Value], direction: int) -> Value:
    """The greatest for direction 1, and the least for -1."""
    best = values[0]
    for value in values[1:]:
        if value is OPEN or best is OPEN:
            return OPEN
        order = sign(value - best)
        if order is OPEN:
            best = arb(best).union(arb(value))
        elif order == direction:
            best = value
    return best


OPERATIONS: dict[Op, Callable[..., Value]] = {
    Op.NEG: lambda value: -value,
    Op.DIV: divide,
    Op.POW: power,
    Op.EXP: _analytic(arb.exp, 1),
    Op.LOG: logarithm,
    Op.ABS: _absolute,
    Op.SIGN: sign,
    Op.FLOOR: floor,
    Op.CEIL: ceiling,
    Op.MIN: lambda *values: extreme(list(values), -1),
    Op.MAX: lambda *values: extreme(list(values), 1),
    Op.SIN: _analytic(arb.sin, 0),
    Op.COS: _analytic(arb.cos, 1),
    Op.ARCTAN: _analytic(arb.atan, 0),
    Op.GAMMA: _gamma,
    Op.FACTORIAL: _factorial,
    Op.BINOM: binomial,
    Op.PHI: _analytic(lambda x: (-x / arb(2).sqrt()).erfc() / 2, fmpq(1, 2)),
    Op.PI: arb.pi,
}

# The signs of `left - right` at which each order holds.
ORDERS = {Op.LT: (-1,), Op.LE: (-1, 0), Op.GT: (1,), Op.GE: (0, 1)}
