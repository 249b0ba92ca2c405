"""The named laws: their parameters, supports and densities, as terms."""

from collections.abc import Callable
from dataclasses import dataclass

from proofcheck.terms.build import (
    HALF,
    INFINITY,
    NAT,
    ONE,
    PI,
    POSITIVE,
    REAL,
    TWO,
    ZERO,
    add,
    all_of,
    div,
    eq,
    exp,
    ge,
    gt,
    if_else,
    interval,
    le,
    lt,
    make,
    member,
    mul,
    neg,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


@dataclass(frozen=True)
class Law:
    """Each callable takes the parameters; `density` takes a point of the support before them."""

    name: str
    parameters: tuple[str, ...]
    discrete: bool
    valid: Callable[..., Term]
    support: Callable[..., Term]  # has probability 1
    density: Callable[..., Term]  # the mass function, for a discrete law


def _is_chance(p: Term) -> Term:
    return all_of(ge(p, ZERO), le(p, ONE))


def _all_positive(*parameters: Term) -> Term:
    return all_of(*(gt(parameter, ZERO) for parameter in parameters))


def _gamma(z: Term) -> Term:
    return make(Op.GAMMA, z)


LAWS = {
    "Bernoulli": Law(
        "Bernoulli",
        ("p",),
        discrete=True,
        valid=_is_chance,
        support=lambda p: make(Op.SET, ZERO, ONE),
        density=lambda k, p: if_else(eq(k, ONE), p, sub(ONE, p)),
    ),
    "Binomial": Law(
        "Binomial",
        ("n", "p"),
        discrete=True,
        valid=lambda n, p: all_of(member(n, NAT), _is_chance(p)),
        support=lambda n, p: make(Op.RANGE, ZERO, n),
        density=lambda k, n, p: mul(
            make(Op.BINOM, n, k), power(p, k), power(sub(ONE, p), sub(n, k))
        ),
    ),
    "Geometric": Law(
        "Geometric",
        ("p",),
        discrete=True,
        valid=lambda p: all_of(gt(p, ZERO), le(p, ONE)),
        support=lambda p: make(Op.RANGE, ONE, INFINITY),
        density=lambda k, p: mul(p, power(sub(ONE, p), sub(k, ONE))),
    ),
    "Poisson": Law(
        "Poisson",
        ("rate",),
        discrete=True,
        valid=lambda rate: ge(rate, ZERO),
        support=lambda rate: NAT,
        density=lambda k, rate: div(mul(exp(neg(rate)), power(rate, k)), make(Op.FACTORIAL, k)),
    ),
    "DiscreteUniform": Law(
        "Uniform",
        ("set",),
        discrete=True,
        valid=lambda values: ge(make(Op.CARD, values), ONE),
        support=lambda values: values,
        density=lambda x, values: div(ONE, make(Op.CARD, values)),
    ),
    "Uniform": Law(
        "Uniform",
        ("a", "b"),
        discrete=False,
        valid=lt,
        support=interval,
        density=lambda x, a, b: div(ONE, sub(b, a)),
    ),
    "Exponential": Law(
        "Exponential",
        ("rate",),
        discrete=False,
        valid=_all_positive,
        support=lambda rate: interval(ZERO, INFINITY),
        density=lambda x, rate: mul(rate, exp(neg(mul(rate, x)))),
    ),
    "Normal": Law(
        "Normal",
        ("mean", "variance"),
        discrete=False,
        valid=lambda mean, variance: gt(variance, ZERO),
        support=lambda mean, variance: REAL,
        density=lambda x, mean, variance: div(
            exp(neg(div(power(sub(x, mean), 2), mul(TWO, variance)))),
            power(mul(TWO, PI, variance), HALF),
        ),
    ),
    "Beta": Law(
        "Beta",
        ("a", "b"),
        discrete=False,
        valid=_all_positive,
        support=lambda a, b: interval(ZERO, ONE, with_low=False, with_high=False),
        density=lambda x, a, b: div(
            mul(_gamma(add(a, b)), power(x, sub(a, ONE)), power(sub(ONE, x), sub(b, ONE))),
            mul(_gamma(a), _gamma(b)),
        ),
    ),
    "Gamma": Law(
        "Gamma",
        ("shape", "rate"),
        discrete=False,
        valid=_all_positive,
        support=lambda shape, rate: POSITIVE,
        density=lambda x, shape, rate: div(
            mul(power(rate, shape), power(x, sub(shape, ONE)), exp(neg(mul(rate, x)))),
            _gamma(shape),
        ),
    ),
}


def support(law: Term) -> Term:
    return LAWS[law.data].support(*law.args)


def density(law: Term, point: Term) -> Term:
    return LAWS[law.data].density(point, *law.args)


def has_valid_parameters(law: Term) -> Term:
    return LAWS[law.data].valid(*law.args)


def is_discrete(law: Term) -> bool:
    return LAWS[law.data].discrete
