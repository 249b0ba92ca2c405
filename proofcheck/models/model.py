"""A finite model: a value for every symbol, and a law on finitely many outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeAlias

from flint import fmpq

from proofcheck.models.sets import Region
from proofcheck.models.values import CannotTell, Rational, Value
from proofcheck.terms.term import Kind, Name, Term

Arguments: TypeAlias = tuple[Value, ...]
# A symbol with its arguments: a random variable, a family's member, or an entry of a function.
Cell: TypeAlias = tuple[Term, Arguments]
Column: TypeAlias = tuple[Value, ...]


class Improviser(Protocol):
    """Fills in a draft as it is read, so that only the entries that matter are ever drawn."""

    def entry(self, model: "Model", function: Term, codomain: Region) -> Value: ...

    def choice(self, options: Region) -> Value: ...


class Unlisted(CannotTell):
    """A member of a family was read that the model does not list."""

    def __init__(self, cell: Cell) -> None:
        super().__init__("a member of an infinite family is not listed")
        self.cell = cell


@dataclass
class Model:
    """All values are exact.

    A function is its formula if it has one. Otherwise it is its `entries`, and elsewhere its value
    in `values`. An infinite family lists some members; the rest are copies of the first listed,
    independent of each other and of all else.
    """

    values: dict[Term, Value] = field(default_factory=dict)  # of constants, sets and functions
    entries: dict[Cell, Value] = field(default_factory=dict)
    weights: tuple[Rational, ...] = (1,)  # of each outcome
    columns: dict[Cell, Column] = field(default_factory=dict)  # the value at each outcome
    choices: dict[tuple[Name, Arguments], Value] = field(default_factory=dict)  # tie-breaks
    formulas: dict[Term, Term] = field(default_factory=dict)  # total, in the one variable BOUND 0
    improviser: Improviser | None = None

    def copy(self) -> "Model":
        return Model(
            dict(self.values),
            dict(self.entries),
            self.weights,
            dict(self.columns),
            dict(self.choices),
            dict(self.formulas),
            self.improviser,
        )

    def finished(self) -> "Model":
        return replace(self.copy(), improviser=None)

    def members(self, family: Term) -> list[Cell]:
        return [cell for cell in self.columns if cell[0] is family]

    def split(self, cell: Cell, parts: Sequence[tuple[int, Value, Rational]]) -> "Model":
        """Each new outcome is an old one, with a value for the cell, and a weight."""
        model = self.copy()
        for other, column in self.columns.items():
            model.columns[other] = tuple([column[outcome] for outcome, _, _ in parts])
        model.columns[cell] = tuple([value for _, value, _ in parts])
        model.weights = tuple([weight for _, _, weight in parts])
        return model

    def reweighted(self, weights: list[Rational]) -> "Model":
        """With these weights, scaled to sum to 1, and without the outcomes of weight zero."""
        kept = [outcome for outcome, weight in enumerate(weights) if weight]
        scale = fmpq(1) / sum(weights)
        model = self.copy()
        model.weights = tuple([scale * weights[outcome] for outcome in kept])
        for cell, column in self.columns.items():
            model.columns[cell] = tuple([column[outcome] for outcome in kept])
        return model


def is_set(symbol: Term) -> bool:
    return symbol.data.kind in (Kind.SET, Kind.FINITE_SET)
