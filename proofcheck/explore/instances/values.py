"""What each line of a chain comes to in one model."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import arb

from proofcheck.explore.instances.setting import Setting, has_sides
from proofcheck.models.arithmetic import ORDERS, sign
from proofcheck.models.evaluate import Meter, Run
from proofcheck.models.goals import possible_ties
from proofcheck.models.model import Cell, Model
from proofcheck.models.structure import cells_read
from proofcheck.models.values import OPEN, CannotTell, NoValue, Value, is_rational
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

Place = tuple[int, tuple[tuple[Cell, Value], ...]]  # an outcome, and the values that pick it out


@dataclass(frozen=True)
class Evaluated:
    """A statement at one outcome. A value that could not be had is the `NoValue` that says why."""

    truth: Value
    sides: tuple[Value, ...]
    slack: Value | None  # by how much an inequality holds; negative if it fails


def names_in(model: Model) -> set[Term]:
    return {*model.values, *(symbol for symbol, _ in model.columns)}


def value_of(run: Run, term: Term, outcome: int = 0) -> Value:
    if not names_in(run.model).issuperset(term.symbols):
        return CannotTell("it has a name that this instance gives no value")
    try:
        return run.value(term, outcome)
    except NoValue as fault:
        return fault


def is_number(value: Value) -> bool:
    return is_rational(value) or type(value) is arb


def places(setting: Setting, run: Run) -> list[Place]:
    """The outcomes that the statements tell apart, among those on which they are claimed."""
    columns = run.model.columns
    terms = [setting.meaning(statement) for statement in setting.statements]
    read = {cell for term in terms for cell in cells_read(run, term, list(columns))}
    found: dict[tuple[tuple[Cell, Value], ...], int] = {}
    for outcome in run.outcomes:
        if value_of(run, setting.event, outcome) is True:
            found.setdefault(tuple((c, columns[c][outcome]) for c in columns if c in read), outcome)
    return [(outcome, values) for values, outcome in found.items()]


def evaluated(setting: Setting, run: Run, statement: Term, outcome: int) -> Evaluated:
    truth = value_of(run, setting.meaning(statement), outcome)
    written = statement.args[:2] if has_sides(statement) else ()
    sides = tuple(value_of(run, setting.meaning(side), outcome) for side in written)
    slack = None
    if statement.op in ORDERS and all(map(is_number, sides)):
        slack = sides[1] - sides[0] if statement.op in (Op.LT, Op.LE) else sides[0] - sides[1]
    return Evaluated(truth, sides, slack)


def interest(setting: Setting, model: Model) -> float:
    """How much an instance has to show: parts that vary and are not 0 or 1, in plain numbers."""
    run = Run(model, Meter(), hopeful=True)
    score, outcomes = 0.0, [outcome for outcome, _ in places(setting, run)]
    for place, statement in enumerate(setting.statements):
        found = [evaluated(setting, run, statement, outcome) for outcome in outcomes]
        values = [value for each in found for value in (each.truth, *each.sides)]
        has_values = found and not any(isinstance(v, NoValue) for v in values)
        has_sides_known = not any(side is OPEN for each in found for side in each.sides)
        has_slack = any(each.slack is not None and sign(each.slack) in (1, -1) for each in found)
        score += 20 * (bool(has_values) + has_sides_known) / len(setting.statements)
        score += has_slack * (3 if place == setting.chosen else 1)
    parts = [p for p in setting.obligation.claim.subterms() if p.symbols and not p.loose][:120]
    varieties = [v for part in parts if (v := _variety(run, part)) is not None]
    score += 12 * sum(varieties) / max(len(varieties), 1)
    # A value that sits on a threshold hides which side of it counts.
    ties = possible_ties(setting.obligation.claim)[:8]
    score -= 0.5 * sum(
        any(value_of(run, tie, at) is True for at in run.outcomes_of(tie))
        for tie in ties
        if tie.random
    )
    return score - 0.12 * max(len(model.weights) - 6, 0)


def _variety(run: Run, term: Term) -> float | None:
    """From 0, for a term that is 0 throughout, to 1."""
    with suppress(NoValue):
        values = [run.value(term, outcome) for outcome in run.outcomes_of(term)[:64]]
        if all(type(value) is bool for value in values):
            return float(len(set(values)) > 1) if term.random else None
        if all(map(is_number, values)):
            return _variety_of([float(value) for value in values], term)
    return None


def _variety_of(numbers: Sequence[float], term: Term) -> float:
    distinct = set(numbers)
    spread = (min(len(distinct), 3) - 1) / 2 if term.random else float(distinct != {0})
    is_extreme = any(abs(x) > 30 or 0 < abs(x) < 0.03 for x in distinct)
    return 0.7 * spread + 0.3 * len(distinct - {0, 1}) / len(distinct) - 0.4 * is_extreme


def as_float(value: Value) -> float:
    """NaN, which no chart draws, for what is not a number or is too large."""
    try:
        return float(value) if is_number(value) else math.nan
    except OverflowError:
        return math.nan
