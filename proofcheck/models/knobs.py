"""Ways to change a model by one number. Most keep independence and equal laws as they were."""

from collections.abc import Callable, Hashable, Sequence
from math import isqrt
from typing import NamedTuple

from flint import fmpq

from proofcheck.models import joint
from proofcheck.models.arithmetic import floor
from proofcheck.models.model import Cell, Model
from proofcheck.models.values import CannotTell, Value, tidy
from proofcheck.terms.term import Term

_MOST_OUTCOMES = 1100
_MOST_BITS = 2_000  # of a weight


class Knob(NamedTuple):
    turn: Callable[[Value], Model]
    domain: Term | None = None  # from which to draw a setting at random
    is_share: bool = False  # whether settings lie in [0, 1]

    def allows(self, setting: Value) -> bool:
        return not self.is_share or 0 <= setting <= 1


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


def spread(model: Model, cells: Sequence[Cell], scope: Sequence[int], side: int) -> Knob:
    """Each variable becomes its mean plus independent noise, of which this sets the variance.

    Stretching reaches a given variance only by a square factor.
    """
    mean, inside = _mean(model, cells[0], scope), set(scope)
    centred = mapped(model, cells, scope, lambda _: mean)
    # Outcomes that differed only in these variables are now one.
    flags = [outcome in inside for outcome in range(len(model.weights))]
    keys = joint.jointly([flags, *centred.columns.values()], len(flags))
    masses, places = joint.masses(keys, model.weights), {key: o for o, key in enumerate(keys)}
    column = centred.columns[cells[0]]
    centred = centred.split(cells[0], [(o, column[o], masses[key]) for key, o in places.items()])

    def turn(variance: Value) -> Model:
        if variance <= 0 or len(places) << len(cells) > _MOST_OUTCOMES:
            raise CannotTell("the noise cannot be added")
        step = side * max(1, isqrt(floor(variance)))
        chance = fmpq(variance) / (variance + step**2)
        noise = [(tidy(mean + step), chance), (tidy(mean - fmpq(variance) / step), 1 - chance)]
        changed, noisy = centred, [flags[outcome] for outcome in places.values()]
        for cell in cells:
            old = changed.columns[cell]
            parts = [
                (outcome, value, weight * share)
                for outcome, weight in enumerate(changed.weights)
                for value, share in (noise if noisy[outcome] else [(old[outcome], fmpq(1))])
            ]
            changed, noisy = changed.split(cell, parts), [noisy[part[0]] for part in parts]
        return changed

    return Knob(turn)


def recoupled(model: Model, cell: Cell, leader: Cell, rising: bool) -> Knob:
    """Mixes in a law with the same margins, under which one variable moves with the other."""
    column, weights = model.columns[cell], model.weights
    order = sorted(range(len(weights)), key=model.columns[leader].__getitem__)
    margin = sorted(joint.masses(column, weights).items(), reverse=not rising)
    laws = joint.quantile_coupling([weights[outcome] for outcome in order], margin)

    def turn(share: Value) -> Model:
        parts = [(o, column[o], weight * (1 - share)) for o, weight in enumerate(weights)]
        for outcome, law in zip(order, laws, strict=True):
            parts += [(outcome, value, weights[outcome] * share * chance) for value, chance in law]
        return merged(model.split(cell, [part for part in parts if part[2]]))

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
            # If the variables are not independent, each turn multiplies the weights' digits.
            if any(fmpq(weight).height_bits() > _MOST_BITS for weight in changed.weights):
                break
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
