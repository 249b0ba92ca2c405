"""Ways to change a model by one number. Most keep independence and equal laws as they were."""

from collections.abc import Callable, Hashable, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from flint import fmpq

from proofcheck.models import joint
from proofcheck.models.model import Cell, Model
from proofcheck.models.values import CannotTell, Rational, Value, tidy
from proofcheck.terms.term import Term

_MOST_OUTCOMES = 300


class Knob(NamedTuple):
    turn: Callable[[Value], Model]
    domain: Term | None = None  # from which to draw a setting at random
    is_share: bool = False  # whether settings lie in [0, 1]


def constant(model: Model, symbol: Term) -> Knob:
    def turn(value: Value) -> Model:
        changed = model.copy()
        changed.values[symbol] = value
        return changed

    return Knob(turn, symbol.args[0])


def entry(model: Model, cell: Cell) -> Knob:
    def turn(value: Value) -> Model:
        changed = model.copy()
        changed.entries[cell] = value
        return changed

    return Knob(turn, cell[0].args[0])


def scaled_function(model: Model, function: Term) -> Knob:
    def turn(factor: Value) -> Model:
        changed = model.copy()
        for cell, value in model.entries.items():
            if cell[0] is function:
                changed.entries[cell] = tidy(value * factor)
        return changed

    return Knob(turn)


def mapped(
    model: Model, cells: Sequence[Cell], scope: Sequence[int], change: Callable[[Value], Value]
) -> Model:
    """With the variables' values changed at some outcomes."""
    changed = model.copy()
    for cell in cells:
        column = list(model.columns[cell])
        for outcome in scope:
            column[outcome] = tidy(change(column[outcome]))
        changed.columns[cell] = tuple(column)
    return changed


def moved_value(model: Model, cells: Sequence[Cell], scope: Sequence[int], old: Value) -> Knob:
    return Knob(
        lambda new: mapped(model, cells, scope, lambda value: new if value == old else value),
        cells[0][0].args[0],
    )


def _mean(model: Model, cell: Cell, scope: Sequence[int]) -> Value:
    column, weights = model.columns[cell], model.weights
    mass = sum([weights[outcome] for outcome in scope], fmpq(0))
    return sum([weights[outcome] * column[outcome] for outcome in scope]) / mass


def shifted(model: Model, cells: Sequence[Cell], scope: Sequence[int]) -> Knob:
    return Knob(lambda shift: mapped(model, cells, scope, lambda value: value + shift))


def stretched(model: Model, cells: Sequence[Cell], scope: Sequence[int]) -> Knob:
    """About the mean."""
    mean = _mean(model, cells[0], scope)
    return Knob(lambda factor: mapped(model, cells, scope, lambda x: mean + (x - mean) * factor))


def spread(model: Model, cells: Sequence[Cell], scope: Sequence[int], reach: Rational) -> Knob:
    """Each variable becomes its mean plus independent noise, whose variance is linear in the knob.

    Stretching reaches a given variance only if that is a square.
    """
    mean, inside = _mean(model, cells[0], scope), set(scope)
    centred = mapped(model, cells, scope, lambda _: mean)
    # Outcomes that differed only in these variables are now one.
    keys = [
        (o in inside, *(c[o] for c in centred.columns.values())) for o in range(len(model.weights))
    ]
    representative = {key: outcome for outcome, key in enumerate(keys)}
    masses = joint.masses(keys, model.weights)

    def turn(share: Value) -> Model:
        noise = [(-reach, fmpq(share) / 2), (0, 1 - share), (reach, fmpq(share) / 2)]
        if len(masses) * 3 ** len(cells) > _MOST_OUTCOMES:
            raise CannotTell("the joint law has too many outcomes")
        splits = [
            (outcome, masses[key], steps)
            for key, outcome in representative.items()
            for steps in product(noise if outcome in inside else [(0, 1)], repeat=len(cells))
        ]
        changed = centred.copy()
        for cell, column in centred.columns.items():
            changed.columns[cell] = tuple([column[outcome] for outcome, _, _ in splits])
        for place, cell in enumerate(cells):
            pairs = zip(changed.columns[cell], splits, strict=True)
            changed.columns[cell] = tuple([tidy(x + steps[place][0]) for x, (_, _, steps) in pairs])
        return changed.reweighted([mass * prod(p for _, p in steps) for _, mass, steps in splits])

    return Knob(turn, is_share=True)


def share_of_event(model: Model, event: Sequence[bool], blocks: Sequence[Hashable]) -> Knob:
    """Sets the event's conditional probability in each block that it splits. None is no block."""
    parts = list(zip(blocks, event, strict=True))
    masses = joint.masses(parts, model.weights)

    def turn(share: Value) -> Model:
        weights = list(model.weights)
        for outcome, (block, inside) in enumerate(parts):
            if block is not None and (block, not inside) in masses:
                own = fmpq(masses[block, inside])
                wanted = (own + masses[block, not inside]) * (share if inside else 1 - share)
                weights[outcome] *= wanted / own
        return model.reweighted(weights)

    return Knob(turn, is_share=True)


def share_of_value(model: Model, cells: Sequence[Cell], value: Value) -> Knob:
    """Sets the chance that each of some independent variables takes the value."""
    everywhere = [0] * len(model.weights)

    def turn(share: Value) -> Model:
        changed = model
        for cell in cells:
            event = [own == value for own in changed.columns[cell]]
            changed = share_of_event(changed, event, everywhere[: len(event)]).turn(share)
        return changed

    return Knob(turn, is_share=True)


def merged(model: Model) -> Model:
    """With one outcome for each combination of values."""
    law = joint.masses(
        joint.jointly(list(model.columns.values()), len(model.weights)), model.weights
    )
    changed = model.copy()
    changed.weights = tuple(law.values())
    changed.columns = dict(zip(model.columns, zip(*law, strict=True), strict=True))
    return changed
