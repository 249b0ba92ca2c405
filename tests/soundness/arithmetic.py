"""The oracle's arithmetic.

A number is an int or a Fraction, exact or good to 70 digits, or else a float from a numerical
method, good to about seven.
"""

import math
from fractions import Fraction

import mpmath

_MP = mpmath.mp.clone()
_MP.dps = 70
_FLOAT_TIE, _FLOAT_GAP = 1e-8, 1e-5
_MOST_BITS = 4000


class Undefined(Exception):
    """The term has no value."""


class Unsure(Exception):
    """The oracle cannot tell."""


def _precise(function, *numbers):
    result = function(*(_MP.mpf(x) if type(x) is float else _MP.convert(x) for x in numbers))
    if not _MP.isfinite(result) or (result and abs(_MP.mag(result)) > _MOST_BITS):
        raise Unsure
    if float in map(type, numbers):
        return float(result)
    mantissa, exponent = result.man_exp
    value = int(_MP.sign(result)) * abs(int(mantissa)) * Fraction(2) ** exponent
    simple = round(value * 5040)  # so that sqrt(4/9) and sin(pi) come out exact
    if abs(value * 5040 - simple) < 1e-60 and (simple or function in (_MP.sin, _MP.cos, _MP.log)):
        return Fraction(simple, 5040)
    return value


PI, EULER = _precise(lambda: +_MP.pi), _precise(_MP.exp, 1)


def is_rounded(x):
    return type(x) is Fraction and max(abs(x.numerator), x.denominator).bit_length() > 150


def recognised(x):
    """As an exact number, so that two ways of working it out give the same key in a table."""
    if type(x) is float:
        simple = Fraction(x).limit_denominator(1000)
        return simple if abs(simple - x) < 1e-10 else x
    return Fraction(float(x)) if is_rounded(x) else x


def add(x, y):
    total = x + y
    is_rough = type(total) is Fraction and (is_rounded(x) or is_rounded(y))
    return 0 if is_rough and abs(total) * 10**45 < abs(x) else total


def compare(x, y):
    """-1, 0 or 1; None for floats that agree as far as they are known."""
    if type(x) is float or type(y) is float:
        gap = abs(x - y) / max(1, abs(x), abs(y))
        if gap < _FLOAT_TIE:
            return None
        if not gap > _FLOAT_GAP:
            raise Unsure
    elif is_rounded(x) or is_rounded(y):
        x, y = add(x, -y), 0
    return 0 if x == y else 1 if x > y else -1


def divide(x, y):
    if y == 0:
        raise Undefined
    return Fraction(x, y) if type(x) is int and type(y) is int else x / y


def whole(x):
    if is_rounded(x) or type(x) is float:
        if compare(x, round(x)):
            raise Undefined
        return round(x)
    if x.denominator != 1:
        raise Undefined
    return int(x)


def natural(x):
    if whole(x) < 0:
        raise Undefined
    if x > 1000:
        raise Unsure
    return whole(x)


def power(x, y):
    if x == 0:
        if y < 0:
            raise Undefined
        return int(y == 0)
    if x < 0 or (type(y) is not float and y.denominator == 1):
        y = whole(y)
    if type(x) is float or type(y) is float:
        return float(x) ** y
    if type(y) is int and abs(y) * max(abs(x.numerator), x.denominator).bit_length() < _MOST_BITS:
        return x**y if y >= 0 else Fraction(x) ** y
    if abs(y) > 1e15:
        raise Unsure
    return _precise(_MP.power, x, y)


def _function(precise, quick, is_defined=lambda x: True):
    def function(x):
        if not is_defined(x):
            raise Undefined
        if type(x) is float:
            return quick(x)
        if abs(x) > 1e30:
            raise Unsure
        return _precise(precise, x)

    return function


def _floor(x):
    return round(x) if is_rounded(x) and compare(x, round(x)) == 0 else math.floor(x)


def _binomial(n, k):
    n, k = natural(n), whole(k)
    return math.comb(n, k) if k >= 0 else 0


log = _function(_MP.log, math.log, lambda x: x > 0)
sin, cos = _function(_MP.sin, math.sin), _function(_MP.cos, math.cos)
OPERATIONS = {
    "add": add,
    "sub": lambda x, y: add(x, -y),
    "div": divide,
    "pow": power,
    "neg": lambda x: -x,
    "abs": abs,
    "min": min,
    "max": max,
    "sqrt": _function(_MP.sqrt, math.sqrt, lambda x: x >= 0),
    "exp": _function(_MP.exp, math.exp),
    "log": log,
    "log2": lambda x: log(x) / log(2),
    "sin": sin,
    "cos": cos,
    "tan": lambda x: divide(sin(x), cos(x)),
    "arctan": _function(_MP.atan, math.atan),
    "gamma": _function(_MP.gamma, math.gamma, lambda x: x > 0 or x != round(x)),
    "Phi": _function(_MP.ncdf, lambda x: math.erfc(-x / math.sqrt(2)) / 2),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "sign": lambda x: (x > 0) - (x < 0),
    "fact": lambda n: math.factorial(natural(n)),
    "binom": _binomial,
    "ind": int,
    "pi": lambda: PI,
    "e": lambda: EULER,
    "inf": lambda: math.inf,
    "true": lambda: True,
    "false": lambda: False,
    "not": lambda p: not p,
    "iff": lambda p, q: p == q,
    "pair": lambda *values: values,
}
