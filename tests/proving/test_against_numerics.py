"""Closed forms, found for symbolic parameters, against floating-point quadrature and summation."""

import random
from itertools import pairwise
from math import atan, comb, cos, cosh, erf, exp, gamma, inf, lgamma, log, pi, sin, sinh, sqrt, tanh

import pytest
from expressions import read_expression
from flint import arb, fmpq

from proofcheck.language.reader import read_text
from proofcheck.models.evaluate import evaluate
from proofcheck.models.model import Model
from proofcheck.proving.budget import Budget
from proofcheck.proving.calculus.cases import guarded
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.prover import Prover
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import number
from proofcheck.terms.unfold import unfold

CONTEXT = "fix a, b in [1, 3]\nfix c in Real\nfix p in (0, 1)\nfix n in Nat\n"


def quad(f, *ends):
    """By the tanh-sinh rule between neighbouring ends. The integrands here are negligible by 60."""
    total, step = 0.0, 1 / 64
    for low, high in pairwise(max(-60, min(60, end)) for end in ends):
        for t in (k * step for k in range(-190, 191)):
            point = low + (high - low) * (1 + tanh(pi / 2 * sinh(t))) / 2
            if point not in (low, high):
                weight = pi / 4 * cosh(t) / cosh(pi / 2 * sinh(t)) ** 2
                total += (high - low) * step * weight * f(point)
    return total


def series(f, start=0):
    return sum(f(k) for k in range(start, 400))


def over_factorial(x, k):
    return 1 if k == 0 else (-1 if x < 0 and k % 2 else 1) * exp(k * log(abs(x)) - lgamma(k + 1))


def normal(x, mean, variance):
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


def slope(f, x):
    return (f(x + 1e-5) - f(x - 1e-5)) / 2e-5


def binomial(f, n, p):
    return sum(f(k) * comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1))


INTEGRALS = {
    "integral(u^2/((u + a)^2 (u + 4)), u, 0, b)": lambda a, b, **_: quad(
        lambda u: u**2 / ((u + a) ** 2 * (u + 4)), 0, b
    ),
    "integral((u + c)/(u^2 + a)^2, u, -1, b)": lambda a, b, c, **_: quad(
        lambda u: (u + c) / (u * u + a) ** 2, -1, b
    ),
    "integral(u^2 sqrt(a^2 - u^2), u, 0, a)": lambda a, **_: quad(
        lambda u: u * u * sqrt(a * a - u * u), 0, a
    ),
    "integral(u exp(c u) sin(a u) cos(u), u, 0, 2)": lambda a, c, **_: quad(
        lambda u: u * exp(c * u) * sin(a * u) * cos(u), 0, 2
    ),
    "integral(u^3 exp(-a u^2 + c u), u, p, inf)": lambda a, c, p, **_: quad(
        lambda u: u**3 * exp(-a * u * u + c * u), p, 8, inf
    ),
    "integral(u^a exp(-b u^2), u, 0, inf)": lambda a, b, **_: quad(
        lambda u: u**a * exp(-b * u * u), 0, 8, inf
    ),
    "integral(u^a (b - u)^p, u, 0, b)": lambda a, b, p, **_: quad(
        lambda u: u**a * (b - u) ** p, 0, b
    ),
    "integral(u^a log(u)^2, u, 0, b)": lambda a, b, **_: quad(lambda u: u**a * log(u) ** 2, 0, b),
    "integral(u arctan(u), u, c, a)": lambda a, c, **_: quad(lambda u: u * atan(u), c, a),
    "integral(abs(u - c) 1{u < a}, u, 0, 2)": lambda a, c, **_: quad(
        lambda u: abs(u - c), 0, min(max(c, 0), a, 2), min(a, 2)
    ),
    "integral(exp(u)/(a + exp(u))^2, u, c, inf)": lambda a, c, **_: quad(
        lambda u: exp(u) / (a + exp(u)) ** 2, c, 5, inf
    ),
}
SERIES = {
    "sum(k^2 p^k for k in {n..inf})": lambda p, n, **_: series(lambda k: k * k * p**k, n),
    "sum(k^2 c^k/(k + 2)! for k in Nat)": lambda c, **_: series(
        lambda k: k * k * over_factorial(c, k) / ((k + 1) * (k + 2))
    ),
    "sum(k binom(k + n, k) p^k for k in Nat)": lambda p, n, **_: series(
        lambda k: k * comb(k + n, k) * p**k
    ),
    "sum(p^k/((k + 1) (2 k + 3)) for k in Nat)": lambda p, **_: series(
        lambda k: p**k / ((k + 1) * (2 * k + 3))
    ),
    "sum((-a)^k/(2 k + 1)! for k in Nat)": lambda a, **_: sum(
        (-a) ** k / gamma(2 * k + 2) for k in range(30)
    ),
}
LIMITS_AND_DERIVATIVES = {
    "limit((exp(c u) - 1 - c u)/sin(a u)^2, u, 0)": lambda a, c, **_: (
        sum((exp(c * u) - 1 - c * u) / sin(a * u) ** 2 for u in (1e-4, -1e-4)) / 2
    ),
    "limit((a^(1/u)/2 + b^(1/u)/2)^u, u, inf)": lambda a, b, **_: (
        (a**1e-8 / 2 + b**1e-8 / 2) ** 1e8
    ),
    "diff(a^a arctan(c a) Phi(a), a)": lambda a, c, **_: slope(
        lambda x: x**x * atan(c * x) * (1 + erf(x / sqrt(2))) / 2, a
    ),
}
MEANS = {
    ("Normal(c, a)", "abs(X - p) X"): lambda a, c, p, **_: quad(
        lambda x: abs(x - p) * x * normal(x, c, a), -20, p, 20
    ),
    ("Normal(c, a)", "X^4 + X^3"): lambda a, c, **_: quad(
        lambda x: (x**4 + x**3) * normal(x, c, a), -20, c, 20
    ),
    ("Exponential(a)", "min(X, b)^2"): lambda a, b, **_: quad(
        lambda x: min(x, b) ** 2 * a * exp(-a * x), 0, b, inf
    ),
    ("Gamma(a, b)", "sqrt(X) exp(-p X)"): lambda a, b, p, **_: quad(
        lambda x: sqrt(x) * exp(-p * x) * b**a * x ** (a - 1) * exp(-b * x) / gamma(a), 0, 5, inf
    ),
    ("Beta(a, b)", "X^n (1 - X)"): lambda a, b, n, **_: quad(
        lambda x: x ** (n + a - 1) * (1 - x) ** b * gamma(a + b) / gamma(a) / gamma(b), 0, 1
    ),
    ("Uniform(0, a)", "max(X, b)"): lambda a, b, **_: quad(
        lambda x: max(x, b) / a, 0, min(a, b), a
    ),
    ("Poisson(a)", "1{X >= 2}/(X + 1)"): lambda a, **_: series(
        lambda k: exp(-a) * over_factorial(a, k) / (k + 1), 2
    ),
    ("Geometric(p)", "min(X, 3) X"): lambda p, **_: series(
        lambda k: min(k, 3) * k * p * (1 - p) ** (k - 1), 1
    ),
    ("Binomial(n, p)", "X^2 exp(c X) + 1/(X + 1)"): lambda n, p, c, **_: binomial(
        lambda k: k * k * exp(c * k) + 1 / (k + 1), n, p
    ),
}


def compare(context, expression, reference):
    term = unfold(read_expression(expression, context))
    laws = tuple(unfold(law) for line in read_text(context).body for law in line.laws)
    closed = guarded(Prover(EVERY_RULE, Budget(100_000)).scope(laws, term).poly(term))
    dice = random.Random(expression)
    for _ in range(4):
        values = {
            "a": fmpq(dice.randint(8, 24), 8),
            "b": fmpq(dice.randint(7, 21), 7),
            "c": fmpq(dice.randint(-10, 10) or 11, 6),
            "p": fmpq(dice.randint(2, 8), 10),
            "n": fmpq(dice.randint(0, 5)),
        }
        numerals = {name: number(values[name.data.text]) for name in closed.symbols}
        found = float(arb(evaluate(substitute(closed, numerals), Model())))
        floats = {name: int(v) if name == "n" else float(v) for name, v in values.items()}
        assert found == pytest.approx(reference(**floats), rel=1e-5, abs=1e-7), (expression, values)


@pytest.mark.parametrize("table", [INTEGRALS, SERIES, LIMITS_AND_DERIVATIVES])
def test_calculus(table):
    for expression, reference in table.items():
        compare(CONTEXT, expression, reference)


@pytest.mark.parametrize(("law", "integrand"), MEANS)
def test_means(law, integrand):
    compare(f"{CONTEXT}random X ~ {law}", f"E[{integrand}]", MEANS[law, integrand])
