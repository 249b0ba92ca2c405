"""The ways in which a variable is drawn, once its parents have been."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from proofcheck.checking.legible import shown
from proofcheck.experiments.arrays import Array, Arrays
from proofcheck.results.experiments import ExperimentError
from proofcheck.terms import laws
from proofcheck.terms.build import TRUE
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_LAWS: dict[str, Callable[..., Array]] = {
    "Bernoulli": lambda rng, size, p: rng.random(size) < p,
    "Binomial": lambda rng, size, n, p: rng.binomial(np.round(n).astype(np.int64), p, size),
    "Geometric": lambda rng, size, p: rng.geometric(p, size),
    "Poisson": lambda rng, size, rate: rng.poisson(rate, size),
    "Uniform": lambda rng, size, a, b: rng.uniform(a, b, size),
    "Exponential": lambda rng, size, rate: rng.exponential(1 / rate, size),
    "Normal": lambda rng, size, mean, variance: rng.normal(mean, np.sqrt(variance), size),
    "Beta": lambda rng, size, a, b: rng.beta(a, b, size),
    "Gamma": lambda rng, size, shape, rate: rng.gamma(shape, 1 / rate, size),
}
_MISSING_MASS = 1e-9
_MOST_POINTS = 1 << 17


@dataclass(frozen=True)
class Named:
    """From a named law. Each branch has an event and the law there, and one event occurs."""

    branches: tuple[tuple[Term, Term], ...]

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(term for branch in self.branches for term in branch)

    def describe(self) -> str:
        return "~ " + ", ".join(
            show(law) + ("" if event is TRUE else f" if {show(event)}")
            for event, law in self.branches
        )

    def draw(self, at: Arrays, rng: Generator, size: int) -> Array:
        if self.branches[0][0] is TRUE:
            return _from_law(self.branches[0][1], at, rng, slice(None), size).astype(float)
        values = np.full(size, np.nan)
        for event, law in self.branches:
            here = np.broadcast_to(at.value(event) == 1, size)
            if here.any():
                values[here] = _from_law(law, at, rng, here, int(here.sum()))
        return values


def _from_law(law: Term, at: Arrays, rng: Generator, here: Array, size: int) -> Array:
    """At the outcomes that `here` selects, of which there are `size`."""

    def there(values: Array) -> Array:
        return values[here] if np.ndim(values) else values

    if law.data == "DiscreteUniform":
        members = [(value, there(inside)) for value, inside in at.members(law.args[0], ())]
        if np.all(sum(inside for _, inside in members) > 0):
            return _pick(members, rng, size)
    elif np.all(there(at.value(laws.has_valid_parameters(law))) == 1):
        parameters = [there(at.value(each)) for each in law.args]
        try:
            return _LAWS[law.data](rng, size, *parameters)
        except (ValueError, OverflowError):
            raise ExperimentError(f"the parameters of {show(law)} are too large") from None
    raise ExperimentError(f"the parameters of {show(law)} are out of range at some outcome")


def _pick(weighted: list[tuple[Array, Array]], rng: Generator, size: int) -> Array:
    left = rng.random(size) * sum(weight for _, weight in weighted)
    picked = np.full(size, np.nan)
    for value, weight in weighted:
        picked = np.where((left >= 0) & (weight > 0), value, picked)
        left = left - weight
    return picked


@dataclass(frozen=True)
class Listed:
    """From a few values, each with a formula for its probability."""

    chances: tuple[tuple[Term, Term], ...]

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(chance for _, chance in self.chances)

    def describe(self) -> str:
        return "from the probabilities that the hypotheses give"

    def draw(self, at: Arrays, rng: Generator, size: int) -> Array:
        weighted = [(at.value(value), at.value(chance)) for value, chance in self.chances]
        if not all(np.all(weight >= -_MISSING_MASS) for _, weight in weighted):
            raise ExperimentError("a probability is undefined, or outside [0, 1], at some outcome")
        return _pick(weighted, rng, size)


@dataclass(frozen=True)
class Counted:
    """From a range of integers, with the mass at the variable BOUND 0."""

    domain: Term
    mass: Term

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.mass,)

    def describe(self) -> str:
        return "from the mass function that the hypotheses give"

    def draw(self, at: Arrays, rng: Generator, size: int) -> Array:
        low, high = map(at.value, self.domain.args)
        count = 32
        while count <= _MOST_POINTS:
            points = np.ceil(low) + np.arange(count)
            masses = np.where(points <= high, at.value(self.mass, (points,)), 0)
            enough = np.flatnonzero(np.cumsum(masses) >= 1 - _MISSING_MASS)
            if enough.size:
                kept = np.maximum(masses[: enough[0] + 1], 0)
                return rng.choice(points[: kept.size], size, p=kept / kept.sum())
            count *= 4
        raise ExperimentError(f"the masses on {show(self.domain)} near 1 too slowly to be sampled")


@dataclass(frozen=True)
class Computed:
    """As a function of other variables."""

    value: Term

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.value,)

    def describe(self) -> str:
        return f"= {shown(self.value)}"

    def draw(self, at: Arrays, rng: Generator, size: int) -> Array:
        return np.broadcast_to(at.value(self.value), size)


Draw = Named | Listed | Counted | Computed
