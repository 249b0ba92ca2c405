"""A model whose weights and values are terms, which may hold unknowns for the solver."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from proofcheck.models.folding import first_of, minus, ordered, times, total
from proofcheck.models.model import Cell, Model
from proofcheck.models.sets import Region
from proofcheck.models.values import as_term
from proofcheck.terms.build import (
    ANYTHING,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    all_of,
    any_of,
    interval,
    symbol,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Name, Term

_NON_NEGATIVE = interval(ZERO, INFINITY)


@dataclass
class Stage:
    """One factor of the chain rule: a draw among `size` options, given some earlier draws."""

    size: int
    parents: tuple[int, ...]
    chances: dict[tuple[int, ...], list[Term]]


@dataclass
class Space:
    """The outcomes are all sequences of draws, in lexicographic order."""

    scalars: dict[Term, Term] = field(default_factory=dict)
    sets: dict[Term, tuple[Term, ...]] = field(default_factory=dict)
    stages: list[Stage] = field(default_factory=list)
    columns: dict[Cell, list[Term]] = field(default_factory=dict)
    entries: dict[tuple[Term, tuple[Term, ...]], Term] = field(default_factory=dict)
    defaults: dict[Term, Term] = field(default_factory=dict)  # of the functions that are known
    formulas: dict[Term, Term] = field(default_factory=dict)
    choices: dict[tuple[Name, tuple[Term, ...]], Term] = field(default_factory=dict)
    owners: dict[Term, Term] = field(default_factory=dict)  # the set of each abstract point
    # The unknown values of one variable, which increase with their ranks.
    ranks: dict[Term, tuple[Cell, int]] = field(default_factory=dict)
    facts: list[Term] = field(default_factory=list)
    simplex_weights: set[Term] = field(default_factory=set)  # bound only by their simplices
    unknowns: dict[object, Term] = field(default_factory=dict)

    @staticmethod
    def of(model: Model) -> "Space":
        """With no unknowns."""
        space = Space(stages=[Stage(len(model.weights), (), {(): [*map(as_term, model.weights)]})])
        for name, value in model.values.items():
            if isinstance(value, Region):
                space.sets[name] = tuple(map(as_term, value.listed()))
            else:
                (space.defaults if name.is_function else space.scalars)[name] = as_term(value)
        for (function, arguments), value in model.entries.items():
            space.entries[function, tuple(map(as_term, arguments))] = as_term(value)
        space.columns = {cell: [*map(as_term, column)] for cell, column in model.columns.items()}
        space.formulas = model.formulas
        return space

    @property
    def count(self) -> int:
        return prod(stage.size for stage in self.stages)

    def draws(self) -> list[tuple[int, ...]]:
        return list(product(*(range(stage.size) for stage in self.stages)))

    def ranked(self, terms: Sequence[Term]) -> list[int] | None:
        """Numbers in the same order as the terms, if they are values of one variable."""
        known = [self.ranks.get(term) for term in terms]
        ranks = [each[1] for each in known if each and known[0] and each[0] == known[0][0]]
        return ranks if len(ranks) == len(terms) else None

    def unknown(
        self, key: object, domain: Term | None = ANYTHING, arguments: Sequence[Term] = ()
    ) -> Term:
        """A value, or without a domain a condition, that depends on the key and arguments alone."""
        if key not in self.unknowns:
            kind = Kind.EVENT if domain is None else Kind.FIXED
            takes = [ANYTHING] * len(arguments)
            self.unknowns[key] = symbol("u", kind, domain or ANYTHING, takes, len(self.unknowns))
        name = self.unknowns[key]
        return Term(Op.APPLY, (name, *arguments)) if arguments else name

    def one_of(self, key: object, options: Sequence[Term], arguments: Sequence[Term] = ()) -> Term:
        picks = [self.unknown((key, place), None, arguments) for place in range(len(options) - 1)]
        return first_of(zip(picks, options, strict=False), options[-1])

    def simplex(self, key: object, size: int) -> list[Term]:
        is_new = (key, 0) not in self.unknowns
        weights = [self.unknown((key, place), _NON_NEGATIVE) for place in range(size - 1)]
        last = total([ONE, *map(minus, weights)])
        if is_new:
            self.simplex_weights.update(weights)
            self.facts.append(ordered(Op.GE, last, ZERO))
        return [*weights, last]

    def average(self, values: Sequence[Term], fixed: dict[int, int] | None = None) -> Term:
        """The expectation of a value at each outcome, given the `fixed` draws of some stages."""
        return self._fold(values, fixed or {}, lambda pairs: total(map(times, pairs)))

    def surely(self, truths: Sequence[Term]) -> Term:
        def combine(pairs: list[tuple[Term, Term]]) -> Term:
            failing = [pair for pair in pairs if pair[1] is not TRUE]
            return all_of(*(any_of(ordered(Op.LE, w, ZERO), truth) for w, truth in failing))

        return self._fold(truths, {}, combine)

    def _fold(
        self,
        values: Sequence[Term],
        fixed: dict[int, int],
        combine: Callable[[list[tuple[Term, Term]]], Term],
    ) -> Term:
        def below(draws: tuple[int, ...], start: int, width: int) -> Term:
            first = values[start]
            if width == 1 or values[start : start + width].count(first) == width:
                return first
            stage = self.stages[len(draws)]
            width //= stage.size
            options = [fixed[len(draws)]] if len(draws) in fixed else range(stage.size)
            parts = [below((*draws, draw), start + draw * width, width) for draw in options]
            if parts.count(parts[0]) == len(parts):
                return parts[0]
            chances = stage.chances[tuple([draws[parent] for parent in stage.parents])]
            return combine(list(zip(chances, parts, strict=True)))

        return below((), 0, len(values))

    def draws_defining(self, outcomes: Sequence[int]) -> dict[int, int] | None:
        """The draws that single out these outcomes, if the chain rule conditions on just those."""
        every = self.draws()
        draws = [every[outcome] for outcome in outcomes]
        fixed = {
            place: draw
            for place, draw in enumerate(draws[0])
            if all(other[place] == draw for other in draws)
        }
        free = prod(stage.size for place, stage in enumerate(self.stages) if place not in fixed)
        closed = all(parent in fixed for place in fixed for parent in self.stages[place].parents)
        return fixed if closed and free == len(outcomes) else None

    def weights(self) -> list[Term]:
        return [
            times(
                stage.chances[tuple([draws[parent] for parent in stage.parents])][draw]
                for stage, draw in zip(self.stages, draws, strict=True)
            )
            for draws in self.draws()
        ]
