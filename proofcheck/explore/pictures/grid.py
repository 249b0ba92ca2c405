"""For a picture only: a variable whose law is infinite, replaced by one on a fine grid.

The other hypotheses are met at each point of the grid separately, and then checked on the mixture.
The result is no instance of the step, and its values are approximate.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import fmpq

from proofcheck.explore.instances.dials import dials_of
from proofcheck.explore.instances.drafts import sheets_for
from proofcheck.explore.instances.setting import Setting, is_model_of
from proofcheck.explore.instances.sheets import Sheet, Table
from proofcheck.explore.instances.turning import Turner
from proofcheck.explore.instances.values import as_float, interest, value_of
from proofcheck.explore.pictures.area import quantities
from proofcheck.models.evaluate import Meter, Run
from proofcheck.models.model import Model
from proofcheck.models.search import obstacle
from proofcheck.models.values import CannotTell, NoValue, Rational, as_term, tidy
from proofcheck.terms import laws
from proofcheck.terms.binding import instance
from proofcheck.terms.build import UNCONDITIONAL, ZERO, if_else, make, member
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term

_SCAN, _MOST_POINTS = 200, 130
_NEGLECTED = 0.002  # of the probability, at each end
_MOST_DOUBLINGS = 14


@dataclass(frozen=True)
class Grid:
    model: Model  # whose first variable is the one on the grid
    # Of the stretches that its values stand for: NaN if not worth a tick, none for whole numbers.
    edges: list[float]
    hypothesis: Term


def grid_for(setting: Setting) -> Grid | None:
    hypotheses = setting.obligation.hypotheses
    named = [h for h in hypotheses if h.op is Op.DISTRIBUTED]
    infinite = [h for h in named if not is_finite(laws.support(h.args[1]))]
    if len(infinite) != 1 or not quantities(setting):
        return None
    variable, law, conditions = infinite[0].args
    if variable.op is not Op.SYMBOL or variable.is_function or conditions is not UNCONDITIONAL:
        return None
    others = [
        _at_variable(h, variable)
        for h in hypotheses
        if not obstacle(Obligation((), h)) and h is not infinite[0]
    ]
    drawn = make(Op.TUPLE, variable, *map(setting.meaning, quantities(setting)))
    obligation = Obligation((laws.has_valid_parameters(law), *others), make(Op.DEFINED, drawn))
    symbols = [variable, *(s for s in obligation.symbols if s is not variable)]
    sheets = sheets_for(obligation, symbols, seed=0)
    for sheet in sorted(sheets, key=lambda each: -_plainness(setting, each))[:3]:
        with suppress(NoValue):
            points, weights, edges = _points(Run(sheet.fixed, Meter(4_000_000)), law)
            parts = [_at_point(sheet, symbols, obligation, point) for point in points]
            mixture = _mixed(parts, weights)
            if is_model_of(obligation, mixture):
                return Grid(mixture, edges, infinite[0])
    return None


def _plainness(setting: Setting, sheet: Sheet) -> float:
    sizes = [as_float(value) for value in sheet.fixed.values.values()]
    return interest(setting, sheet.model) - sum(abs(x - 1) for x in sizes if not math.isnan(x))


def _at_variable(hypothesis: Term, variable: Term) -> Term:
    """What is assumed at every point is needed at the variable's values."""
    is_pointwise = hypothesis.op is Op.FORALL and hypothesis.args[0] is variable.args[0]
    return (
        instance(hypothesis, variable)
        if is_pointwise and variable in hypothesis.symbols
        else hypothesis
    )


def _points(run: Run, law: Term) -> tuple[list[fmpq], list[fmpq], list[float]]:
    def density(point: fmpq) -> float:
        at = as_term(tidy(point))
        term = if_else(member(at, laws.support(law)), laws.density(law, at), ZERO)
        height = as_float(value_of(run, term))
        return 0 if math.isnan(height) else height

    is_discrete = laws.is_discrete(law)
    offset = fmpq(0) if is_discrete else fmpq(1, 2)
    for doubling in range(_MOST_DOUBLINGS):
        step = fmpq(1) if is_discrete else fmpq(2**doubling, _SCAN)
        masses = [density((n + offset) * step) * float(step) for n in range(-_SCAN, _SCAN)]
        if sum(masses) > 1 - 5 * _NEGLECTED:
            break
    else:
        raise CannotTell("the law is too widely spread to draw")
    low = (_tail(masses) - _SCAN) * step
    high = (_SCAN - _tail(masses[::-1])) * step
    if not is_discrete:
        unit = fmpq(10) ** math.floor(math.log10(float(high - low) / _MOST_POINTS))
        step = next(unit * n for n in (1, 2, 5, 10) if unit * n * _MOST_POINTS >= high - low)
    cells = range(int((low / step).floor()), int((high / step).ceil()))
    weights = {n: fmpq(round(density((n + offset) * step) * float(step) * 10**7)) for n in cells}
    kept = [n for n in cells if weights[n]]
    ticks = [float(n * step) if n % 10 == 0 else math.nan for n in (*kept, kept[-1] + 1)]
    return (
        [(n + offset) * step for n in kept],
        [weights[n] for n in kept],
        [] if is_discrete else ticks,
    )


def _tail(masses: Sequence[float]) -> int:
    """How many at the start can be neglected."""
    total = 0.0
    for count, mass in enumerate(masses):
        total += mass
        if total > _NEGLECTED:
            return count
    return 0


def _at_point(sheet: Sheet, symbols: Sequence[Term], obligation: Obligation, point: fmpq) -> Model:
    table = sheet.factors[0]
    if not isinstance(table, Table) or table.cells[0][0] is not symbols[0]:
        raise CannotTell("the variable depends on another")
    pinned = sheet.with_table(0, replace(table, values=(tidy(point),), chances={(): (1,)}))
    held = [d.key for d in dials_of(pinned, symbols) if d.owner is symbols[0] or not d.owner.random]
    mended = Turner(symbols, obligation.hypotheses).mended(pinned, held)
    if mended is None:
        raise CannotTell("the hypotheses were not met at a point of the grid")
    return mended.model


def _mixed(parts: Sequence[Model], weights: Sequence[fmpq]) -> Model:
    columns = {
        cell: tuple(value for part in parts for value in part.columns[cell])
        for cell in parts[0].columns
    }
    shares: list[Rational] = [
        w * own for part, w in zip(parts, weights, strict=True) for own in part.weights
    ]
    return replace(parts[0], columns=columns).reweighted(shares)
