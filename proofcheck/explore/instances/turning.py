"""Setting one dial, and moving others as little as will make the hypotheses true again.

The search's own repair draws at random and rebuilds the law. A slider needs the same answer each
time, in the same tables.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from proofcheck.explore.instances.dials import Dial, dials_of
from proofcheck.explore.instances.setting import Setting
from proofcheck.explore.instances.sheets import Sheet
from proofcheck.models.evaluate import Meter, Run
from proofcheck.models.goals import instances
from proofcheck.models.repair import failing_outcomes, roots_through
from proofcheck.models.replay import lies_in_domain
from proofcheck.models.structure import cells_read
from proofcheck.models.values import CannotTell, NoValue, Value, is_rational, tidy
from proofcheck.terms.ops import ABOUT_LAWS, COMPARISONS, Op
from proofcheck.terms.term import Sort, Term

_WORK = 30_000
_MOST_MOVES = 8
_MOST_OUTCOMES_TRIED = 64
_Fault = tuple[Term, tuple[Value, ...]]  # a condition, and the values of its variables


def turned(setting: Setting, dial: Dial, value: Value) -> Sheet | None:
    """One that certainly meets the hypotheses."""
    sheet = Turner(setting.symbols, setting.obligation.hypotheses).turned(dial, value)
    return sheet if sheet and setting.admits(sheet.model) else None


def held_dials(setting: Setting, sheet: Sheet) -> frozenset[str]:
    """The keys of those that cannot be turned to the next stop either way, nor to either end."""

    def is_held(dial: Dial) -> bool:
        stops = dial.settings()
        place = stops.index(dial.value)
        tried = dict.fromkeys(
            [*stops[place + 1 : place + 2], stops[place - 1], stops[0], stops[-1]]
        )
        return not any(turned(setting, dial, stop) for stop in tried if stop != dial.value)

    is_small = len(sheet.model.weights) <= _MOST_OUTCOMES_TRIED
    dials = dials_of(sheet, setting.symbols) if setting.hypotheses and is_small else []
    return frozenset(dial.key for dial in dials if not dial.is_count and is_held(dial))


class Turner:
    """Its answers are only candidates, which `Setting.admits` must pass."""

    def __init__(self, symbols: Sequence[Term], hypotheses: Sequence[Term]) -> None:
        self._symbols, self._hypotheses = symbols, hypotheses
        self._meter = Meter()

    def turned(self, dial: Dial, value: Value) -> Sheet | None:
        with suppress(NoValue):
            return self.mended(dial.put(value), {dial.key}) if dial.allows(value) else None
        return None

    def mended(self, sheet: Sheet, held: Collection[str]) -> Sheet | None:
        """The dials with these keys keep their values."""
        self._meter = Meter(_WORK + 200 * len(sheet.model.weights))
        with suppress(NoValue):
            faults = self._faults(sheet)
            for _ in range(_MOST_MOVES):
                if not faults:
                    return sheet
                sheet, faults = self._improved(sheet, faults, held)
        return None

    def _run(self, sheet: Sheet) -> Run:
        self._meter.spend(20 + 4 * len(sheet.model.weights))
        return Run(sheet.model, self._meter, hopeful=True)

    def _faults(self, sheet: Sheet) -> dict[_Fault, int]:
        """Each with an outcome at which it shows."""
        run, faults = self._run(sheet), dict[_Fault, int]()
        if not all(lies_in_domain(run, symbol) for symbol in self._symbols):
            raise CannotTell("a value has left its domain")
        columns = run.model.columns
        for condition in (part for each in self._hypotheses for part in instances(run, each)):
            for outcome in failing_outcomes(run, condition):
                read = cells_read(run, condition, list(columns))
                faults[condition, tuple(columns[cell][outcome] for cell in read)] = outcome
        return faults

    def _improved(
        self, sheet: Sheet, faults: dict[_Fault, int], held: Collection[str]
    ) -> tuple[Sheet, dict[_Fault, int]]:
        (condition, _), outcome = next(iter(faults.items()))
        dials = dials_of(sheet, self._symbols)
        kept = {dial.key: dial.value for dial in dials if dial.key in held}
        is_hopeless = condition.op in ABOUT_LAWS or condition.op is Op.DEFINED
        for dial in dials if not is_hopeless else ():
            if dial.key in held or dial.owner not in condition.symbols:
                continue
            for value in filter(dial.allows, self._settings(sheet, dial, condition, outcome)):
                with suppress(NoValue):
                    moved = dial.put(value)
                    left = self._faults(moved)
                    if len(left) < len(faults) and self._keeps(moved, kept):
                        return moved, left
                self._meter.spend(0)
        raise CannotTell("no dial mends it")

    def _keeps(self, sheet: Sheet, kept: dict[str, Value]) -> bool:
        """To change one chance rescales the others in its row."""
        return kept.items() <= {d.key: d.value for d in dials_of(sheet, self._symbols)}.items()

    def _settings(self, sheet: Sheet, dial: Dial, condition: Term, outcome: int) -> Iterator[Value]:
        """Where the condition may just hold, nearest first."""
        stops = [stop for stop in dial.settings() if stop != dial.value]
        is_comparison = condition.op in COMPARISONS and condition.args[0].sort is Sort.VALUE
        if not is_rational(dial.value) or not all(map(is_rational, stops)):
            yield from stops
        elif not (is_comparison and dial.is_continuous):
            yield from sorted(stops, key=lambda stop: abs(stop - dial.value))[:6]
        else:
            roots = self._roots(sheet, dial, condition, outcome)
            for root in sorted(roots, key=lambda root: abs(root - dial.value)):
                yield root
                if condition.op is not Op.EQ:
                    yield from sorted(stops, key=lambda stop: abs(stop - root))[:3]

    def _roots(self, sheet: Sheet, dial: Dial, condition: Term, outcome: int) -> list[Value]:
        # Trials close to the value cross none of the variable's other values.
        base = fmpq(1, 2) if dial.is_chance else fmpq(dial.value)
        points, gaps = [base + fmpq(step, 1009) for step in (1, 2, 3)], []
        before = self._run(sheet)
        read = cells_read(before, condition, list(sheet.model.columns))
        with suppress(NoValue):
            for point in points:
                run = self._run(dial.put(point))
                place = _counterpart(run, before, read, outcome)
                left, right = (run.value(side, place) for side in condition.args)
                gaps.append(left - right)
                if not is_rational(gaps[-1]) or gaps.count(gaps[-1]) > 1:
                    return []
            return [*map(tidy, roots_through(points, gaps))]
        return []


def _counterpart(run: Run, before: Run, read: Sequence[Value], outcome: int) -> int:
    """The outcome that is the same as one in the model before a dial was turned."""
    if len(run.outcomes) == len(before.outcomes):
        return outcome
    now, then = run.model.columns, before.model.columns
    return next((o for o in run.outcomes if all(now[c][o] == then[c][outcome] for c in read)), 0)
