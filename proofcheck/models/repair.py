"""Making a draft meet conditions, one after another, by solving each for one knob.

Drawing at random never meets an equation. But the gap between its sides is usually a linear,
quadratic or fractional-linear function of some knob, which three trials pin down.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from flint import fmpq

from proofcheck.models import joint, knobs
from proofcheck.models.arithmetic import power
from proofcheck.models.dice import Dice
from proofcheck.models.evaluate import Meter, Run, meeting
from proofcheck.models.knobs import Knob
from proofcheck.models.model import Cell, Model, is_set
from proofcheck.models.replay import lies_in_domain
from proofcheck.models.structure import cells_mentioned, cells_read
from proofcheck.models.values import NoValue, Value, is_rational, tidy
from proofcheck.terms.ops import ABOUT_LAWS, COMPARISONS, Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Kind, Sort, Term

_SHARE_TRIALS = (fmpq(1, 2), fmpq(1, 3), fmpq(2, 3))
_TRIALS = (fmpq(1), fmpq(1, 2), fmpq(2))
_MARGINS = tuple(fmpq(1, denominator) for denominator in (1, 2, 4, 10, 100))
_MOST_KNOBS = 14


def failing_outcomes(run: Run, condition: Term) -> list[int]:
    """Those at which the condition is not known to hold."""
    failing = []
    for outcome in run.outcomes_of(condition):
        try:
            if run.value(condition, outcome) is True:
                continue
        except NoValue:
            run.meter.spend(0)
        failing.append(outcome)
    return failing


class Repair:
    """Holds a model, and the conditions that it is known to meet."""

    def __init__(self, model: Model, symbols: Sequence[Term], dice: Dice, meter: Meter) -> None:
        self.symbols, self.dice, self.meter = symbols, dice, meter
        self.run = Run(model, meter, hopeful=True)
        self.identical: Sequence[Term] = ()  # families whose members must change together
        self.frozen: set[Term] = set()  # constants and functions that must not change
        self._met: list[Term] = []

    def branch(self, model: Model) -> "Repair":
        """A repair of an extension of the model, which leaves this one as it is."""
        repair = Repair(model, self.symbols, self.dice, self.meter)
        repair._met = list(self._met)
        return repair

    def meet(self, condition: Term) -> bool:
        """Whether the model now meets this condition too."""
        while failing := failing_outcomes(self.run, condition):
            if condition.op in ABOUT_LAWS or condition.op is Op.DEFINED:
                return False
            faults = self._faults(self.run, condition, failing)
            for model in self._candidates(condition, failing):
                run = self._run(model)
                if self._improves(run, condition, faults):
                    self.run = run
                    break
            else:
                return False
        self._met.append(condition)
        return True

    def _run(self, model: Model) -> Run:
        self.meter.spend(25 + 2 * len(model.weights))
        return Run(model, self.meter, hopeful=True)

    def _faults(self, run: Run, condition: Term, failing: list[int]) -> int:
        """For how many values of its variables the condition fails."""
        if not failing or not condition.random:
            return len(failing)
        columns = run.model.columns
        read = [columns[cell] for cell in cells_read(run, condition, list(columns))]
        return len({tuple([column[outcome] for column in read]) for outcome in failing})

    def _improves(self, run: Run, condition: Term, faults: int) -> bool:
        failing = failing_outcomes(run, condition)
        return self._faults(run, condition, failing) < faults and self._is_allowed(run)

    def _is_allowed(self, run: Run) -> bool:
        try:
            if not all(lies_in_domain(run, symbol) for symbol in self.symbols):
                return False
        except NoValue:
            return False
        return not any(failing_outcomes(run, earlier) for earlier in reversed(self._met))

    def adopt(self, model: Model) -> bool:
        """Go on with this model instead, if it meets all that the present one does."""
        run = self._run(model)
        is_allowed = self._is_allowed(run)
        self.run = run if is_allowed else self.run
        return is_allowed

    def adopt_mended(self, model: Model) -> None:
        """As `adopt`, but solving again any equations that the change has upset."""
        if not self.adopt(model) and any(each.op is Op.EQ for each in self._met):
            mending = Repair(model, self.symbols, self.dice, self.meter)
            mending.identical = self.identical
            if all(map(mending.meet, self._met)):
                self.adopt(mending.run.model)

    def seek_tie(self, equation: Term) -> None:
        """Try to make the equation hold at some outcome."""
        with suppress(NoValue):
            for outcome in self.dice.shuffled(self.run.outcomes_of(equation))[:2]:
                for knob in islice(self.knobs(equation, outcome), 2):
                    roots = self._roots(knob, equation, outcome)[:1]
                    if any(knob.allows(x) and self.adopt(knob.turn(tidy(x))) for x in roots):
                        return

    def _candidates(self, condition: Term, failing: list[int]) -> Iterator[Model]:
        model = self.run.model
        is_pointwise = condition.random and not condition.contains(Op.EXPECT)
        if is_pointwise and len(failing) < len(model.weights) and condition.op is not Op.EQ:
            lost = set(failing)
            yield model.reweighted([w * (o not in lost) for o, w in enumerate(model.weights)])
        for knob in islice(self.knobs(condition, failing[0]), _MOST_KNOBS):
            with suppress(NoValue):
                for setting in self._settings(knob, condition, failing[0]):
                    if knob.allows(setting):
                        yield knob.turn(tidy(setting))
            self.meter.spend(0)

    def _settings(self, knob: Knob, condition: Term, outcome: int) -> Iterator[Value]:
        dice = self.dice
        region = self.run.value(knob.domain) if knob.domain else None
        if region and region.members is not None:
            yield from dice.shuffled(region.members[:8])[:4]
            return
        if condition.op in COMPARISONS and condition.args[0].sort is Sort.VALUE:
            with suppress(NoValue):
                yield from dice.shuffled(self._roots(knob, condition, outcome))
        if condition.op is not Op.EQ and (region or knob.is_share):
            for _ in range(2):
                yield dice.member(region, True) if region else dice.share()

    def _roots(self, knob: Knob, condition: Term, outcome: int) -> list[Value]:
        """Settings at which the comparison may just hold."""
        op, (left, right) = condition.op, condition.args
        tight = op is Op.EQ or (op in (Op.LE, Op.GE) and self.dice.chance(0.5))
        target = 0 if tight else self.dice.pick(_MARGINS) * (-1 if op in (Op.LT, Op.LE) else 1)
        points, gaps = _SHARE_TRIALS if knob.is_share else _TRIALS, []
        columns = self.run.model.columns
        read = cells_read(self.run, condition, list(columns)) if condition.random else []
        for point in points:
            run = self._run(knob.turn(tidy(point)))
            place = outcome
            if len(run.outcomes) != len(self.run.outcomes):
                changed = run.model.columns
                alike = (
                    o
                    for o in run.outcomes
                    if all(changed[c][o] == columns[c][outcome] for c in read)
                )
                place = next(alike, 0)
            gaps.append(run.value(left, place) - run.value(right, place) - target)
            if not is_rational(gaps[-1]) or (len(gaps) == 2 and gaps[0] == gaps[1]):
                return []
        return roots_through(points, gaps)

    def knobs(self, condition: Term, outcome: int) -> Iterator[Knob]:
        """Those that may bear on the condition, the least disruptive first."""
        model, dice = self.run.model, self.dice
        fixed = [s for s in condition.symbols if not (s.random or is_set(s) or s in self.frozen)]
        # A count decides which members a family has, so only a new draft can change it.
        shaping = {
            used for cell in model.columns for arg in cell[0].args[1:] for used in arg.symbols
        }
        constants = [s for s in dice.shuffled(fixed) if not s.is_function and s not in shaping]
        taken = self._mentioned()
        yield from (knobs.constant(model, symbol) for symbol in constants if symbol not in taken)
        for function in dice.shuffled([symbol for symbol in fixed if symbol.is_function]):
            cells = [cell for cell in model.entries if cell[0] is function]
            if condition.contains(Op.SUM) and not is_finite(function.args[0]):
                yield knobs.scaled_function(model, function)
            # Entries are drawn as they are first read, so the latest are the likeliest to matter.
            yield from (knobs.entry(model, cell) for cell in cells[:-4:-1])
            if condition.op is Op.FORALL:
                yield knobs.constant(model, function)
        if model.columns:
            yield from self._law_knobs(condition, outcome)
        yield from (knobs.constant(model, symbol) for symbol in constants if symbol in taken)

    def _mentioned(self) -> set[Term]:
        return {symbol for earlier in self._met for symbol in earlier.symbols}

    def _law_knobs(self, condition: Term, outcome: int) -> Iterator[Knob]:
        run, model, dice = self.run, self.run.model, self.dice
        parts = [part for part in condition.subterms() if not part.loose]
        scope = self._scope(condition, parts, outcome)
        inside = set(scope)
        within = [0 if place in inside else None for place in run.outcomes]
        events = self._events(parts)
        if events:
            settled = self._events([p for met in self._met for p in met.subterms() if not p.loose])
            rows = joint.jointly([*settled, *events[1:]], len(within))
            blocks = [row if place in inside else None for place, row in enumerate(rows)]
            yield knobs.share_of_event(model, events[0], within if condition.random else blocks)
        cells = dice.shuffled(cells_mentioned(run, condition, list(model.columns)))
        is_tied = len(cells) > 1 and any(cell[0] in self._mentioned() for cell in cells)
        if is_tied and all(isinstance(x, int | fmpq) for c in cells[:2] for x in model.columns[c]):
            yield from (knobs.recoupled(model, cells[0], cells[1], up) for up in (True, False))
        for cell in cells:
            yield from self._variable_knobs(cell, scope, within)

    def _variable_knobs(
        self, cell: Cell, scope: Sequence[int], within: list[int | None]
    ) -> Iterator[Knob]:
        model, symbol = self.run.model, cell[0]
        column = model.columns[cell]
        together = model.members(symbol) if symbol in self.identical else [cell]
        value = column[self.dice.pick(scope)]
        varies = any(column[place] != value for place in scope)
        is_number = symbol.data.kind is Kind.RANDOM and not is_finite(symbol.args[0])
        is_number = is_number and symbol.args[0].op is not Op.SYMBOL and is_rational(value)
        if is_number:
            yield knobs.shifted(model, together, scope)
            if varies:
                yield knobs.stretched(model, together, scope)
        if varies and len(together) > 1:
            yield knobs.share_of_value(model, together, value)
        elif varies:
            yield knobs.share_of_event(model, [own == value for own in column], within)
        if symbol.data.kind is Kind.RANDOM and not symbol.args[0].random:
            yield knobs.moved_value(model, together, scope, value)
        if is_number:
            yield knobs.spread(model, together, scope, self.dice.pick((1, -1)))

    def _scope(self, condition: Term, parts: list[Term], outcome: int) -> Sequence[int]:
        """The outcomes on which the condition's truth at one outcome depends."""
        run = self.run
        for part in parts:
            if part.op is Op.EXPECT:
                with suppress(NoValue):
                    return meeting(run, part.args[1], outcome, ()) or run.outcomes
        columns = run.model.columns
        read = [columns[cell] for cell in cells_read(run, condition, list(columns))]
        return [o for o in run.outcomes if all(column[o] == column[outcome] for column in read)]

    def _events(self, parts: list[Term]) -> list[list[bool]]:
        """Those whose probabilities are taken."""
        events = []
        for part in parts:
            if part.op is Op.EXPECT and part.args[0].op is Op.INDICATOR:
                with suppress(NoValue):
                    events.append(
                        [bool(self.run.value(part.args[0], o)) for o in self.run.outcomes]
                    )
        return events


def roots_through(points: Sequence[fmpq], gaps: Sequence[Value]) -> list[Value]:
    """The rational zeros of the parabola, and of the hyperbola, through three points."""
    (x0, x1, x2), (y0, y1, y2) = points, gaps
    slope, next_slope = (y1 - y0) / (x1 - x0), (y2 - y1) / (x2 - x1)
    a = (next_slope - slope) / (x2 - x0)
    if not a:
        return [x0 - y0 / slope]
    b, c = slope - a * (x0 + x1), y0 - slope * x0 + a * x0 * x1
    root = power(b * b - 4 * a * c, fmpq(1, 2))
    roots = [(-b + side * root) / (2 * a) for side in (1, -1)] if is_rational(root) else []
    # A fractional-linear map keeps cross-ratios.
    top, bottom = y0 * (y1 - y2) * (x1 - x0), y2 * (y1 - y0) * (x1 - x2)
    if top != bottom:
        roots.append((top * x2 - bottom * x0) / (top - bottom))
    return roots
