"""Outcomes drawn by a plan, and the values of terms at them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.experiments.arrays import Array, Arrays, Bindings, label_number
from proofcheck.experiments.planning import Plan, Unspecified
from proofcheck.results.experiments import ExperimentError
from proofcheck.terms.build import make, number
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.sets import listed
from proofcheck.terms.term import Term

Functions = Mapping[str, Callable[..., Any]]
Held = tuple[tuple[Term, Term], ...]  # variables that are set, not drawn, with their values

_BATCH = 4096  # outcomes at once, since a family may have thousands of members
_MOST_VARIABLES = 12_000
_MOST_VALUES = 30_000_000  # that are kept, in all the columns together
_WORK = 1_500_000  # operations on a batch


@dataclass
class Sampler:
    plan: Plan
    functions: Functions
    rng: np.random.Generator
    work_left: int = field(default=_WORK, init=False)
    room: int = field(default=_MOST_VALUES, init=False)
    members: dict[object, Term | None] = field(default_factory=dict, init=False)  # by their indices

    def columns(self, terms: Sequence[Term], size: int, held: Held = ()) -> list[Array]:
        """Each term's values at the same new outcomes."""
        self.room -= size * len(terms)
        if self.room < 0:
            raise ExperimentError("the sample would take too much memory: ask for fewer samples")
        columns = [np.empty(size) for _ in terms]
        for start in range(0, size, _BATCH):
            batch = _Batch(self, min(_BATCH, size - start), held)
            for term, column in zip(terms, columns, strict=True):
                with np.errstate(all="ignore"):
                    column[start : start + _BATCH] = batch.value(term)
        return columns


class _Batch(Arrays):
    def __init__(self, sampler: Sampler, size: int, held: Held) -> None:
        self._sampler, self._size = sampler, size
        self._drawn: dict[Term, Array] = {}
        self._known: dict[Term, Array] = {}
        self._drawn.update({variable: self.value(value) for variable, value in held})

    def value(self, term: Term, bound: Bindings = ()) -> Array:
        if term in self._known:
            return self._known[term]
        self._sampler.work_left -= 1
        if self._sampler.work_left < 0:
            raise ExperimentError("sampling this takes too much work: ask for fewer samples")
        value = super().value(term, bound)
        if not term.loose:
            self._known[term] = value
        return value

    def other(self, term: Term, bound: Bindings) -> Array:
        if term.op is Op.SYMBOL and term.random:
            return self._variable(term)
        if term.op is Op.SYMBOL:
            raise Unspecified(f"{show(term)} has no value: add `assume {show(term)} = ...`")
        if term.op is not Op.APPLY:
            raise ExperimentError(f"{show(term)} cannot be sampled")
        head, arguments = term.args[0], [self.value(arg, bound) for arg in term.args[1:]]
        return self._member(head, arguments) if head.random else self._call(head, arguments)

    def _variable(self, variable: Term) -> Array:
        if variable not in self._drawn:
            if len(self._drawn) > _MOST_VARIABLES:
                raise ExperimentError(f"at most {_MOST_VARIABLES} variables can be drawn")
            draw = self._sampler.plan.draw_of(variable)
            self._drawn[variable] = draw.draw(self, self._sampler.rng, self._size)
        return self._drawn[variable]

    def _in_domain(self, head: Term, arguments: Sequence[Array]) -> Array:
        inside = np.True_
        for domain, values in zip(head.args[1:], arguments, strict=True):
            inside = inside & (self.contains(domain, values) == 1)
        return inside

    def _member(self, family: Term, indices: Sequence[Array]) -> Array:
        def at(point: Sequence[float]) -> Array:
            key, members = (family, *map(float, point)), self._sampler.members
            if key not in members:
                indexed = map(_as_term, family.args[1:], point)
                is_member = self._in_domain(family, point)
                members[key] = make(Op.APPLY, family, *indexed) if is_member else None
            member = members[key]
            return self._variable(member) if member else np.float64(np.nan)

        if not any(map(np.ndim, indices)):
            return at(indices)
        points = np.column_stack(np.broadcast_arrays(*indices))
        values = np.full(len(points), np.nan)
        for point in np.unique(points[~np.isnan(points).any(axis=1)], axis=0):
            values = np.where((points == point).all(axis=1), at(point), values)
        return values

    def _call(self, function: Term, arguments: Sequence[Array]) -> Array:
        name = show(function)
        if name not in self._sampler.functions:
            raise Unspecified(f"the function {name} has no definition: give one with `let`")
        inside, *arguments = np.broadcast_arrays(self._in_domain(function, arguments), *arguments)
        values = np.full(inside.shape, np.nan)
        if inside.any():
            given = map(with_labels, function.args[1:], (each[inside] for each in arguments))
            values[inside] = self._checked(
                function, self._sampler.functions[name](*given), int(inside.sum())
            )
        return values

    def _checked(self, function: Term, returned: Any, count: int) -> Array:
        """What a user's callable returned, as numbers."""
        name, domain, values = show(function), function.args[0], np.asarray(returned)
        if values.shape not in ((), (count,)):
            raise ExperimentError(
                f"the callable for {name} must return one value for each of the {count} entries "
                f"of its arguments, not an array of shape {values.shape}"
            )
        codes = {label: label_number(label) for label in _labels(domain)}
        try:
            if values.dtype.kind not in "biuf":
                values = np.array([codes.get(value, value) for value in values.ravel().tolist()])
            values = values.astype(float, casting="same_kind")
        except TypeError:
            values = np.array(np.nan)
        if not np.all(self.contains(domain, values) == 1):
            raise ExperimentError(
                f"the callable for {name} returned a value outside {show(domain)}"
            )
        return values


def _labels(domain: Term) -> list[str]:
    return [member.data for member in listed(domain) or () if member.op is Op.LABEL]


def with_labels(domain: Term, values: Array) -> Array:
    """With the labels of a set as strings, in place of the numbers that stand for them."""
    names = {label_number(label): label for label in _labels(domain)}
    return np.array([names.get(v, v) for v in values.tolist()], dtype=object) if names else values


def _as_term(domain: Term, value: float) -> Term:
    labels = (label for label in _labels(domain) if label_number(label) == value)
    if label := next(labels, None):
        return Term(Op.LABEL, (), label)
    if value != round(value):
        raise ExperimentError("a family can be sampled only at integers and labels")
    return number(fmpq(round(float(value))))
