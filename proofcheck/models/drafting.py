"""Drawing a model that has the shape its hypotheses ask for.

Variables are added one at a time, each depending only on the earlier ones that it may, so that
independence and given laws hold by construction. `repair` sees to the equations that remain.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TypeAlias

from proofcheck.models import joint
from proofcheck.models.dice import Dice
from proofcheck.models.evaluate import Meter, Run, indices, law_at
from proofcheck.models.model import Cell, Model, Unlisted, is_set
from proofcheck.models.replay import is_empty_function
from proofcheck.models.run import exact
from proofcheck.models.sets import Finite, Integers, Region
from proofcheck.models.structure import Structure
from proofcheck.models.values import CannotTell, NoValue, Rational, Value, is_rational
from proofcheck.terms.build import (
    ANYTHING,
    ONE,
    TWO,
    ZERO,
    add,
    div,
    ge,
    indicator,
    mul,
    neg,
    power,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Term

_Law: TypeAlias = list[tuple[Value, Rational]]
_MOST_OUTCOMES = 1300
_MOST_MEMBERS = 120
_X = Term(Op.BOUND, (), 0)
_SIZE = Term(Op.ABS, (_X,))
# Between them: increasing, decreasing, convex, concave, bounded, odd, even, Lipschitz.
FORMULAS = (
    ONE,
    _X,
    neg(_X),
    power(_X, 2),
    power(_X, 3),
    neg(power(_X, 2)),
    _SIZE,
    add(_X, ONE),
    mul(TWO, _X),
    div(_X, TWO),
    Term(Op.MAX, (_X, ZERO)),
    indicator(ge(_X, ONE)),
    div(ONE, add(ONE, _SIZE)),
    div(_SIZE, add(ONE, _SIZE)),
    Term(Op.MIN, (Term(Op.MAX, (_X, ZERO)), ONE)),
)
_TRUTHS = Finite((True, False))


def draw_constant(run: Run, symbol: Term, checks: Sequence[Term], dice: Dice) -> None:
    """Give a set, constant or function a value, trying a few times to pass the checks."""
    model = run.model
    for attempt in range(8):
        if is_set(symbol):
            size = dice.member(Integers(1, 200), True) if attempt else dice.size()
            model.values[symbol] = Finite(range(1, size + 1))
        elif is_empty_function(run, symbol):
            model.values[symbol] = 0
        else:
            model.values[symbol] = dice.constant(run.value(symbol.args[0]), attempt)
        if not checks:
            return
        try:
            trial = Run(model, run.meter, hopeful=True)
            if all(trial.value(check) is True for check in checks):
                return
        except NoValue:
            continue


def values_of_variable(run: Run, symbol: Term) -> Region:
    if symbol.data.kind is Kind.EVENT:
        return _TRUTHS
    if symbol.data.kind is Kind.FIELD:
        return Integers(1, None)
    region: Region = run.value(ANYTHING if symbol.args[0].random else symbol.args[0])
    return region


def cells_needed(run: Run, symbols: Sequence[Term], terms: Sequence[Term]) -> list[Cell]:
    """Each variable and member of a finite family, and the members of others that are read."""
    cells: list[Cell] = []
    endless = []
    for symbol in symbols:
        members = indices(run, symbol) if symbol.is_function else [(symbol, ())]
        if members is None:
            endless.append(symbol)
        cells += members or ()
    if endless:
        cells = _with_members_read(run, cells, terms)
    for family in endless:
        if not any(cell[0] is family for cell in cells):
            domains = (run.value(domain).likely_members() for domain in family.args[1:])
            cells += [(family, index) for index in zip(*domains, strict=False)][:1]
    if len(cells) > _MOST_MEMBERS:
        raise CannotTell("there are too many random variables")
    return cells


def _with_members_read(run: Run, cells: list[Cell], terms: Sequence[Term]) -> list[Cell]:
    probe = run.model.copy()

    def add(cell: Cell) -> None:
        region = values_of_variable(run, cell[0])
        probe.columns[cell] = tuple(region.members or region.likely_members())[:1]
        if not probe.columns[cell] or len(probe.columns) > _MOST_MEMBERS:
            raise CannotTell("a family cannot be listed")

    for cell in cells:
        add(cell)
    for term in terms:
        while True:
            try:
                Run(probe, run.meter, hopeful=True).value(term)
            except Unlisted as missing:
                add(missing.cell)
                continue
            except NoValue:
                pass
            break
    return list(probe.columns)


class LawDraft:
    """Adds a joint law to a model. A `dense` one has every combination of values."""

    def __init__(
        self, model: Model, structure: Structure, dice: Dice, meter: Meter, dense: bool
    ) -> None:
        self.model, self.structure, self.dice, self.meter = model, structure, dice, meter
        self.dense = dense
        self.work_per_outcome = 8  # that evaluation will take, so as not to start on too much
        self.idle: Sequence[Term] = ()  # variables to be drawn constant
        self._ancestors: dict[Cell, set[Cell]] = {}
        self._margins: dict[Hashable, _Law] = {}
        has_family = any(cell[1] for cell in structure.cells)
        # Variables are made independent, or equal in law, at times when they need not be.
        self._apart = dice.style.independent if dice.even else dice.chance(0.15)
        self.alike = dice.even or dice.chance(0.5 if has_family else 0.25)

    def alone(self, cell: Cell) -> Model:
        """The model so far, with just this variable."""
        run = Run(self.model, self.meter)
        margin = self._margin(run, cell) or self._fresh_margin(run, cell)
        return self.model.split(cell, [(0, value, weight) for value, weight in margin])

    def keep_margin(self, cell: Cell, model: Model) -> None:
        """Take the variable's law, and the constants that go with it, from a model of it alone."""
        margin = list(joint.masses(model.columns[cell], model.weights).items())
        self._margins[cell] = self._margins[self._sharing(cell)] = margin
        self.model = replace(model, weights=(1,), columns={})

    def draw(self) -> Model:
        for cell in self._order():
            self._add(cell)
        return self.model

    def _order(self) -> list[Cell]:
        structure = self.structure
        given = [cell for separation in structure.separations for cell in separation.given]
        apart = {c for each in structure.separations for group in each.groups for c in group}
        needs = {cell: list(known) for cell, known in structure.determined.items()}
        for cell, (law, known) in structure.laws.items():
            needs.setdefault(cell, []).extend(known)
            needs[cell] += [other for other in structure.cells if other[0] in law.symbols]

        def rank(cell: Cell) -> int:
            return (
                0 if cell in given else 1 if cell in apart else 2 if cell in structure.laws else 3
            )

        cells = self.dice.shuffled(structure.cells) if self.dice.chance(0.5) else structure.cells
        ordered: dict[Cell, None] = {}
        seen: set[Cell] = set()

        def place(cell: Cell) -> None:
            if cell not in seen:
                seen.add(cell)
                for earlier in needs.get(cell, ()):
                    place(earlier)
                ordered[cell] = None

        for cell in sorted(cells, key=rank):
            place(cell)
        return list(ordered)

    def _parents(self, cell: Cell) -> list[Cell]:
        parents = list(self.model.columns)
        if cell in self.structure.determined:
            return [other for other in parents if other in self.structure.determined[cell]]
        if cell[0] in self.structure.identical:
            parents = [other for other in parents if other[1] == cell[1] and self.dice.chance(0.7)]
        for separation in self.structure.separations:
            others = separation.others(cell)
            if others:
                given = set(separation.given)
                barred = {a for other in others for a in self._ancestors.get(other, ())} - given
                for other in given:
                    barred -= self._ancestors.get(other, set()) - set(others)
                parents = [p for p in parents if p in given or not barred & self._ancestors[p]]
        return [] if self._apart else parents

    def _add(self, cell: Cell) -> None:
        model, dice = self.model, self.dice
        run = Run(model, self.meter)
        law = self.structure.law_of(cell)
        parents = (
            [c for c in law[1] if c in model.columns] if law and law[1] else self._parents(cell)
        )
        groups: dict[object, list[int]] = {}
        if len(parents) == len(model.columns):
            groups = {outcome: [outcome] for outcome in run.outcomes}
        else:
            rows = joint.jointly([model.columns[other] for other in parents], len(run.outcomes))
            for outcome, row in enumerate(rows):
                groups.setdefault(row, []).append(outcome)
        blocks = list(groups.values())
        if cell in self.structure.definitions:
            formula = self.structure.definitions[cell]
            laws: list[_Law] = [[(exact(run.value(formula, block[0])), 1)] for block in blocks]
        elif law and law[1]:
            laws = [list(law_at(run, law[0], block[0]).items()) for block in blocks]
        else:
            margin = list(law_at(run, law[0], 0).items()) if law else self._margin(run, cell)
            if margin is None:
                laws = self._conditional_laws(run, cell, len(blocks))
            elif len(blocks) == 1 or (not dice.even and dice.chance(0.5 if self.dense else 0.3)):
                laws = [margin] * len(blocks)
            else:
                laws = self._coupled(margin, blocks, parents)
        self._ancestors[cell] = {cell}.union(*(self._ancestors[other] for other in parents))
        self._extend(cell, blocks, laws)

    def _palette(self, run: Run, cell: Cell) -> list[Value]:
        region, count = values_of_variable(run, cell[0]), self.dice.size()
        self.meter.spend(3 * count)
        if cell[0] in self.idle:
            return self.dice.palette(region, 1)
        if region.members and len(region.members) <= 12 and (self.dense or self.dice.chance(0.4)):
            return list(region.members)
        crowded = len(self.structure.cells) > 4 and (self.dense or self.structure.separations)
        return self.dice.palette(region, min(2, count) if crowded else max(count, 1 + self.dense))

    def _sharing(self, cell: Cell) -> Hashable:
        """Variables for which this is the same are to have the same law."""
        symbol = cell[0]
        if symbol in self.structure.identical:
            return symbol
        if self.alike and symbol not in self.idle and cell not in self.structure.determined:
            return symbol.data.kind, symbol.args[0]
        return cell

    def _margin(self, run: Run, cell: Cell) -> _Law | None:
        """The variable's own law, if that is decided before how it depends on the others."""
        key = self._sharing(cell)
        if cell in self._margins and cell[0] not in self.structure.identical:
            return self._margins[cell]
        if key is not cell and key not in self._margins:
            self._margins[key] = self._fresh_margin(run, cell)
        return self._margins.get(key)

    def _fresh_margin(self, run: Run, cell: Cell) -> _Law:
        values = self._palette(run, cell)
        return list(zip(values, self.dice.weights(len(values)), strict=True))

    def _conditional_laws(self, run: Run, cell: Cell, count: int) -> list[_Law]:
        dice, palette = self.dice, self._palette(run, cell)
        is_function_of_parents = cell in self.structure.determined or (
            count > 1 and not self.dense and (len(run.outcomes) > 16 or dice.chance(0.3))
        )
        laws = []
        for _ in range(count):
            if is_function_of_parents:
                values = [dice.pick(palette)]
            elif count == 1 or self.dense:
                values = palette
            else:
                values = dice.shuffled(palette)[: dice.pick((1, 2, 2, 3))]
            laws.append(list(zip(values, dice.weights(len(values)), strict=True)))
        return laws

    def _coupled(self, margin: _Law, blocks: list[list[int]], parents: list[Cell]) -> list[_Law]:
        """Conditional laws that average to the margin, and rise or fall with one parent."""
        weights, leader = self.model.weights, self.model.columns[self.dice.pick(parents)]
        order = self.dice.shuffled(range(len(blocks)))
        if all(map(is_rational, (*leader, *(value for value, _ in margin)))):
            margin = sorted(margin, reverse=self.dice.chance(0.5))
            if self.dice.chance(0.8):
                order.sort(key=lambda block: leader[blocks[block][0]])
        needs = [sum([weights[outcome] for outcome in blocks[block]]) for block in order]
        laws = dict(zip(order, joint.quantile_coupling(needs, margin), strict=True))
        return [laws[block] for block in range(len(blocks))]

    def _extend(self, cell: Cell, blocks: list[list[int]], laws: list[_Law]) -> None:
        model = self.model
        count = sum(len(block) * len(law) for block, law in zip(blocks, laws, strict=True))
        if count > min(_MOST_OUTCOMES, self.meter.left // self.work_per_outcome) or not all(laws):
            raise CannotTell("the joint law has too many outcomes")
        self.meter.spend(25 + count * (3 + len(model.columns) // 4))
        splits = [
            (outcome, value, model.weights[outcome] * chance)
            for block, law in zip(blocks, laws, strict=True)
            for outcome in block
            for value, chance in law
        ]
        self.model = model.split(cell, splits)
