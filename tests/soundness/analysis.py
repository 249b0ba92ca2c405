"""Integrals, series, limits and named laws, numerically. Each is worked out twice, and compared."""

import math
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate, count, islice, pairwise

import numpy

from soundness.arithmetic import Undefined, Unsure, natural

CONTINUOUS = ("Uniform", "Exponential", "Normal", "Beta", "Gamma")
INFINITE = (*CONTINUOUS, "Geometric", "Poisson")
_STEP = Fraction(1, 10**12)


def agreed(*estimates, within=1e-7):
    best = estimates[-1]
    if not all(abs(other - best) <= within * max(1, abs(best)) for other in estimates):
        raise Unsure
    return float(best)


@cache
def _unit_rule(level):
    """Tanh-sinh nodes in (0, 1), each with its distance from 1 and its weight."""
    step = 0.2 / level
    rule = []
    for t in (index * step for index in range(-16 * level, 16 * level + 1)):
        grown = math.exp(math.pi * math.sinh(t))
        node, rest = grown / (1 + grown), 1 / (1 + grown)
        rule.append((node, rest, step * math.pi * math.cosh(t) * node * rest))
    return rule


def _nodes(low, high, level):
    is_endless = math.isinf(low) or math.isinf(high)
    for node, rest, weight in _unit_rule(level * (3 if is_endless else 1)):
        if is_endless:
            reach = node / rest
            x, weight = low + reach if math.isinf(high) else high - reach, weight / rest**2
        else:
            width = high - low
            x, weight = low + width * node if node < rest else high - width * rest, weight * width
        if low < x < high:
            yield x, weight


def _pieces(low, high, cuts):
    return list(pairwise([float(low), *sorted({float(c) for c in cuts if low < c < high}), high]))


def integral(function, low, high, cuts):
    """`cuts` are the points at which it may not be smooth."""
    if low >= high:
        return -integral(function, high, low, cuts) if low > high else 0
    estimates = []
    for level in (2, 3):
        total = size = 0
        for piece in _pieces(low, float(high), [0, *cuts]):
            parts = [weight * function(x) for x, weight in _nodes(*piece, level)]
            agreed(parts[0], parts[-1], 0, within=1e-6)  # or else it may diverge
            total, size = total + sum(parts), size + sum(map(abs, parts))
        # What rounding leaves of parts that cancel, as an odd integrand's do, is no divisor.
        estimates.append(total if abs(total) > 1e-12 * size else 0)
    return agreed(*estimates)


def series(term, start):
    terms = [float(term(index)) for index in range(start, start + 64)]
    sums = list(accumulate(terms))
    if max(map(abs, terms[-4:])) < 1e-12:
        return sums[-1]
    return agreed(_extrapolated(sums, 57), _extrapolated(sums, 64))


def _extrapolated(sums, last):
    """The polynomial in 1/n through some partial sums, at 0."""
    counts = range(last - 42, last + 1, 6)
    return sum(
        sums[n - 1] * math.prod(n / (n - other) for other in counts if other != n) for n in counts
    )


def limit(function, point, side):
    value = _approached(function, point, side)
    return value if abs(value) > 1e-9 else 0  # what is left of a vanishing term is no divisor


def _approached(function, point, side):
    if math.isinf(point):
        try:
            return agreed(*(function(n if point > 0 else -n) for n in (10**10, 10**10 + 1, 10**12)))
        except Unsure:
            return agreed(*(function(n if point > 0 else -n) for n in (200, 201, 400)))
    signs = [side] if side else [-1, 1]
    return agreed(*(function(point + sign * _STEP * far) for far in (7, 1) for sign in signs))


def derivative(function, point):
    left, middle, right = values = [function(point + sign * _STEP) for sign in (-1, 0, 1)]
    if float in map(type, values):
        raise Unsure
    agreed((middle - left) / _STEP, (right - middle) / _STEP)
    return float((right - left) / (2 * _STEP))


def finite_law(law, *parameters):
    """Its values with their chances."""
    if law == "Choice":
        (members,) = parameters
        _require(members)
        return [(member, Fraction(1, len(members))) for member in members]
    n, p = (1, *parameters) if law == "Bernoulli" else parameters
    n = natural(n)
    _require(0 <= p <= 1)
    return [(k, math.comb(n, k) * p**k * (1 - p) ** (n - k)) for k in range(n + 1)]


@lru_cache(maxsize=4096)
def infinite_law(law, parameters, cuts, level, few):
    """Values and chances that stand in for it. If `few`, they suit piecewise polynomials only."""
    if law not in CONTINUOUS:
        return _counts(law, *parameters, level)
    low, high, density = _density(law, *map(float, parameters))
    atoms = []
    for piece in _pieces(low, high, [parameters[0], *cuts] if law == "Normal" else cuts):
        own = [(x, weight * density(x)) for x, weight in _nodes(*piece, level + 1)]
        own = [(x, chance) for x, chance in own if chance > 1e-40 / level**40]
        atoms += _gauss_rule(own, 2 + 2 * level) if few and len(own) > 20 else own
    agreed(sum(chance for _, chance in atoms), 1)
    return atoms


def _counts(law, parameter, level):
    _require(parameter >= 0 if law == "Poisson" else 0 < parameter <= 1)
    if not parameter:
        return [(0, 1)]
    rate = float(parameter)
    if law == "Poisson":
        size = int(12 + 3 * rate + 8 * level)
        atoms = ((k, math.exp(k * math.log(rate) - rate - math.lgamma(k + 1))) for k in count())
    else:
        size = int((25 + 10 * level) / rate)
        atoms = ((k, rate * (1 - rate) ** (k - 1)) for k in count(1))
    if size > 400:
        raise Unsure
    return list(islice(atoms, size))


def _density(law, a, b=None):
    if law == "Uniform":
        _require(a < b)
        return a, b, lambda x: 1 / (b - a)
    if law == "Normal":
        _require(b > 0)
        scale = math.sqrt(2 * math.pi * b)
        return -math.inf, math.inf, lambda x: math.exp(-((x - a) ** 2) / (2 * b)) / scale
    if law == "Exponential":
        a, b = 1, a
    _require(a > 0 and b > 0)
    if law == "Beta":
        scale = math.gamma(a) * math.gamma(b) / math.gamma(a + b)
        return 0, 1, lambda x: x ** (a - 1) * (1 - x) ** (b - 1) / scale
    return 0, math.inf, lambda x: b**a * math.exp((a - 1) * math.log(x) - b * x) / math.gamma(a)


def _gauss_rule(atoms, size):
    """So many atoms with the same low moments, by the method of Golub and Welsch."""
    values, chances = numpy.array(atoms).T
    basis = [numpy.sqrt(chances / chances.sum())]
    while len(basis) < size:
        vector = values * basis[-1]
        for earlier in basis * 2:
            vector = vector - (vector @ earlier) * earlier
        basis.append(vector / numpy.linalg.norm(vector))
    nodes, vectors = numpy.linalg.eigh(numpy.array(basis) * values @ numpy.array(basis).T)
    return list(zip(nodes.tolist(), (vectors[0] ** 2 * chances.sum()).tolist(), strict=True))


def _require(condition):
    if not condition:
        raise Undefined
