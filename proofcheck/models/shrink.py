"""Making a counterexample simpler: `shrink(obligation, model)`. Every step is replayed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from flint import ctx, fmpq

from proofcheck.models import joint, knobs
from proofcheck.models.arithmetic import rounded
from proofcheck.models.dice import Dice
from proofcheck.models.evaluate import PRECISIONS, Meter, Run, indices
from proofcheck.models.goals import instances
from proofcheck.models.model import Cell, Model, is_set
from proofcheck.models.repair import Repair, failing_outcomes
from proofcheck.models.replay import as_instantiated, replay
from proofcheck.models.sets import Finite
from proofcheck.models.values import NoValue, Rational, Value, is_rational, tidy
from proofcheck.terms.build import conjuncts
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_a_fixed_number
from proofcheck.terms.term import Kind, Term

_WORK = 12_000
_PLAINEST = (0, 1, -1, 2, fmpq(1, 2), 3, -2, fmpq(1, 4), fmpq(3, 4), fmpq(1, 3), 4)
_PLAINEST_SHARES = (fmpq(1, 2), fmpq(1, 3), fmpq(2, 3), fmpq(1, 4), fmpq(3, 4))


def complexity(model: Model) -> tuple[int, ...]:
    """The one order of "simpler": fewest points, then smallest denominators and magnitudes."""
    points = sum(len(value.members) for value in model.values.values() if isinstance(value, Finite))
    values = [*model.values.values(), *model.entries.values()]
    for column in model.columns.values():
        values += _distinct(column)
    return (
        len(model.weights) + points + len(model.columns),
        len(model.entries),
        sum(map(_cost, model.weights)) + sum(map(_cost, values)),
    )


def _cost(value: Value) -> int:
    value = tidy(value)
    if type(value) is int:
        return 2 * abs(value) + (value < 0)
    return int(2 * abs(value.p) + 2 * value.q - 1 + (value.p < 0)) if type(value) is fmpq else 0


def _distinct(values: Sequence[Value]) -> list[Value]:
    return list(dict.fromkeys(values))


def _simpler(value: Value) -> list[Value]:
    if not is_rational(value) or not value:
        return []
    options = [*_PLAINEST, -value]
    if _cost(value) > 9:
        exact = fmpq(value)
        digits = len(str(exact.q)) - len(str(abs(exact.p)))
        options += [rounded(exact, scale) for scale in (1, 2, 4, 10, 100)]
        options += [fmpq(10) ** (step - digits) for step in (1, 0, -1)]
        options += [(exact / 2).floor() + fmpq(0), (exact * 3 / 4).floor() + fmpq(0), exact - 1]
    cheaper = [option for option in map(tidy, options) if _cost(option) < _cost(value)]
    return sorted(cheaper, key=_cost)


def _rescaled(model: Model, cells: list[Cell], origin: Value, unit: fmpq) -> Model:
    return knobs.mapped(model, cells, range(len(model.weights)), lambda x: (x - origin) / unit)


def shrink(obligation: Obligation, model: Model) -> Model:
    """A counterexample no more complex than the given one."""
    shrinker = _Shrinker(as_instantiated(obligation, model), model)
    with ctx.workprec(PRECISIONS[0]), suppress(NoValue):
        shrinker.run()
    return shrinker.best


def _named_means(hypotheses: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """As m is after `E[X] = m`. When the law changes, it is the name that should follow."""
    for equation in (part for h in hypotheses for part in conjuncts(h) if part.op is Op.EQ):
        for name, mean in permutations(equation.args) if not equation.random else ():
            is_name = name.op is Op.SYMBOL and is_a_fixed_number(name)
            if is_name and mean.contains(Op.EXPECT) and name not in mean.symbols:
                yield name, mean


class _Shrinker:
    def __init__(self, obligation: Obligation, model: Model) -> None:
        self.obligation, self.symbols = obligation, obligation.symbols
        self.best = model.finished().reweighted(list(model.weights))
        self._complexity = complexity(self.best)
        self._meter = Meter(_WORK)
        self._dice = Dice(0, ())
        self._has_equations = any(
            part.op is Op.EQ and part.contains(Op.EXPECT, Op.SUM)
            for hypothesis in obligation.hypotheses
            for part in hypothesis.subterms()
            if hypothesis.op is not Op.DEFINED
        )
        self._named = dict(_named_means(obligation.hypotheses))

    def run(self) -> None:
        passes: list[Callable[[Model], Iterator[Model]]] = [
            self._smaller_counts,
            self._fewer_outcomes,
            self._fewer_points,
            self._plainer_weights,
            self._fewer_entries,
            self._plainer_scales,
        ]
        before = None
        while before != self._complexity:
            before = self._complexity
            for candidates in passes:
                while any(map(self._accept, candidates(self.best))):
                    pass
            self._plainer_values()

    def _accept(self, model: Model) -> bool:
        self._meter.spend(15 + len(model.weights) * len(model.columns) // 2)
        try:
            model = knobs.merged(model)
            if complexity(model) >= self._complexity:
                return False
            if self._has_equations:
                model = self._repaired(model)
            run = Run(model, self._meter, hopeful=True)
            if not failing_outcomes(run, self.obligation.claim):
                return False
            if any(failing_outcomes(run, each) for each in self.obligation.hypotheses):
                return False
        except NoValue:
            self._meter.spend(0)
            return False
        self._meter.spend(40)
        if complexity(model) >= self._complexity or not replay(self.obligation, model):
            self._meter.spend(100)
            return False
        self.best, self._complexity = model, complexity(model)
        return True

    def _repaired(self, model: Model) -> Model:
        meter = Meter(400)
        for name, meaning in self._named.items():
            if is_rational(value := Run(model, self._meter).value(meaning)):
                model = knobs.constant(model, name).turn(tidy(value))
        repair = Repair(model, self.symbols, self._dice, meter)
        repair.identical = [h.args[0] for h in self.obligation.hypotheses if h.op is Op.IID]
        try:
            for hypothesis in self.obligation.hypotheses:
                if not all(map(repair.meet, instances(repair.run, hypothesis))):
                    break
        finally:
            self._meter.left -= 400 - meter.left
        return repair.run.model

    def _groups(self, model: Model) -> list[list[Cell]]:
        """Variables to change together: each family, then each variable."""
        families = [model.members(s) for s in self.symbols if s.random and s.is_function]
        return [cells for cells in families if len(cells) > 1] + [[cell] for cell in model.columns]

    def _smaller_counts(self, model: Model) -> Iterator[Model]:
        for symbol in self.symbols:
            if symbol.data.kind is Kind.FIXED and symbol.args[0].op is Op.RANGE:
                for value in _simpler(model.values[symbol]):
                    if type(value) is int:
                        yield self._within_domains(knobs.constant(model, symbol).turn(value))

    def _within_domains(self, model: Model) -> Model:
        """Without the members and entries whose arguments are no longer in their domains."""
        run = Run(model, self._meter)
        with suppress(NoValue):
            for function in (symbol for symbol in self.symbols if symbol.is_function):
                cells = indices(run, function)
                table: dict[Cell, Value] = model.columns if function.random else model.entries
                for cell in list(table) if cells is not None else ():
                    if cell[0] is function and cell not in (cells or ()):
                        del table[cell]
        return model

    def _fewer_outcomes(self, model: Model) -> Iterator[Model]:
        outcomes = range(len(model.weights))
        if len(outcomes) == 1:
            return

        def keeping(test: Callable[[int], bool]) -> Iterator[Model]:
            weights = [weight if test(o) else 0 for o, weight in enumerate(model.weights)]
            if 0 < sum(map(bool, weights)) < len(weights):
                yield model.reweighted(weights)

        for outcome in outcomes[:4]:
            yield from keeping(outcome.__eq__)
        for cells in self._groups(model):
            columns = [model.columns[cell] for cell in cells]
            values = _distinct([value for column in columns for value in column])
            for value in values[:8] if len(values) > 1 else ():
                yield from keeping(lambda o: all(c[o] != value for c in columns))  # noqa: B023
        if len(outcomes) > 6:
            yield from keeping((len(outcomes) // 2).__gt__)
            yield from keeping((len(outcomes) // 2).__le__)
        for outcome in outcomes[:12] if len(outcomes) > 2 else ():
            yield from keeping(outcome.__ne__)
        for cells in self._groups(model):
            values = _distinct(model.columns[cells[0]])[:4]
            for old, new in zip(values[1:], values, strict=False):
                yield knobs.moved_value(model, cells, outcomes, old).turn(new)

    def _fewer_points(self, model: Model) -> Iterator[Model]:
        for symbol in filter(is_set, self.symbols):
            points = model.values[symbol].members
            used = {x for cell, c in model.columns.items() if cell[0].args[0] is symbol for x in c}
            if 0 < len(used) < len(points) - 1:
                yield self._on_points(model, symbol, [x for x in points if x in used])
            for point in reversed(points[:8]) if len(points) > 1 else ():
                yield self._on_points(model, symbol, [x for x in points if x != point])

    def _on_points(self, model: Model, domain: Term, kept: list[Value]) -> Model:
        """With the kept points renumbered from 1, and the others sent to the first."""
        numbers = {point: place + 1 for place, point in enumerate(kept)}

        def moved(symbol: Term, value: Value) -> Value:
            return numbers.get(value, 1) if symbol.args[0] is domain else value

        def rekeyed(table: dict[Cell, Value]) -> Iterator[tuple[Cell, Value]]:
            for (symbol, arguments), value in table.items():
                pairs = zip(arguments, symbol.args[1:], strict=True)
                renamed = tuple([numbers.get(x) if own is domain else x for x, own in pairs])
                if None not in renamed:
                    yield (symbol, renamed), value

        changed = model.copy()
        changed.values = {symbol: moved(symbol, value) for symbol, value in model.values.items()}
        changed.values[domain] = Finite(numbers.values())
        changed.entries = {cell: moved(cell[0], value) for cell, value in rekeyed(model.entries)}
        changed.columns = {
            cell: tuple([moved(cell[0], value) for value in column])
            for cell, column in rekeyed(model.columns)
        }
        return changed

    def _plainer_weights(self, model: Model) -> Iterator[Model]:
        count = len(model.weights)
        if count == 1:
            return
        uniform: list[Rational] = [1] * count
        yield model.reweighted(uniform)
        for cells in self._groups(model):
            margin = joint.masses(model.columns[cells[0]], model.weights)
            for value in list(margin)[: min(2, len(margin) - 1)]:
                for share in _PLAINEST_SHARES:
                    if _cost(share) < _cost(margin[value]):
                        yield knobs.share_of_value(model, cells, value).turn(share)
        for scale in (4, 10, 100):
            if max(map(_cost, model.weights)) > 4 * scale:
                yield model.reweighted([rounded(w, scale) or fmpq(1, scale) for w in model.weights])

    def _fewer_entries(self, model: Model) -> Iterator[Model]:
        for function in _distinct([cell[0] for cell in model.entries]):
            table = {cell: value for cell, value in model.entries.items() if cell[0] is function}
            for default in _distinct([model.values[function], *table.values()])[:3]:
                changed = knobs.constant(model, function).turn(default)
                changed.entries = {c: v for c, v in model.entries.items() if c not in table}
                yield changed
        for cell in list(model.entries)[:8]:
            changed = model.copy()
            del changed.entries[cell]
            yield changed

    def _plainer_scales(self, model: Model) -> Iterator[Model]:
        """Each variable moved and stretched, so that two of its values are 0 and 1."""
        for cells in self._groups(model):
            values = _distinct(model.columns[cells[0]])
            numeric = all(is_rational(x) for cell in cells for x in model.columns[cell])
            if numeric and len(values) > 1 and sum(map(_cost, values)) > 3 * len(values):
                low, high = sorted(values)[:2]
                for origin, unit in ((low, high - low), (high, high - low), (0, high or low)):
                    yield _rescaled(model, cells, origin, fmpq(unit))

    def _plainer_values(self) -> None:
        for old in _distinct([v for v in self.best.values.values() if is_rational(v)]):
            if self._occurrences(old) > 1:
                any(self._accept(self._replaced(old, new)) for new in _simpler(old))
        for symbol, old in list(self.best.values.items()):
            if not is_set(symbol) and symbol not in self._named:
                self._turn_down(knobs.constant(self.best, symbol), old)
        for cell, old in list(self.best.entries.items()):
            self._turn_down(knobs.entry(self.best, cell), old)
        for cells in self._groups(self.best):
            for old in _distinct(self.best.columns.get(cells[0], ())):
                if all(cell in self.best.columns for cell in cells):
                    everywhere = range(len(self.best.weights))
                    self._turn_down(knobs.moved_value(self.best, cells, everywhere, old), old)

    def _turn_down(self, knob: knobs.Knob, old: Value) -> None:
        region = Run(self.best, self._meter).value(knob.domain) if knob.domain else None
        for new in _simpler(old):
            if (region is None or region.contains(new) is True) and self._accept(knob.turn(new)):
                return

    def _occurrences(self, value: Value) -> int:
        model = self.best
        held = [*model.values.values(), *model.entries.values()]
        held += [argument for cell in model.entries for argument in cell[1]]
        return held.count(value) + sum(value in column for column in model.columns.values())

    def _replaced(self, old: Value, new: Value) -> Model:
        """With a number changed wherever it stands, which keeps the ties that it is in."""

        def moved(value: Value) -> Value:
            return new if is_rational(value) and value == old else value

        model = knobs.mapped(
            self.best, list(self.best.columns), range(len(self.best.weights)), moved
        )
        model.values = {symbol: moved(value) for symbol, value in model.values.items()}
        model.entries = {
            (f, tuple(map(moved, at))): moved(v) for (f, at), v in model.entries.items()
        }
        return model
