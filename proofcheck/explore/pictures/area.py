"""An expectation as an area, over the values of one variable.

Each value has a stretch of the axis as long as its probability. Its bar is as high as the
integrand's mean there, so the bar's area is what it contributes. Above the bars are the functions
of the variable that the integrand is made of, with their thresholds.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from proofcheck.explore.instances.dials import cell_term
from proofcheck.explore.instances.setting import Setting
from proofcheck.explore.instances.values import as_float, is_number, value_of
from proofcheck.explore.pictures.anatomy import features, integrand, moments_in
from proofcheck.explore.pictures.labels import lettering
from proofcheck.models import joint
from proofcheck.models.display import written
from proofcheck.models.evaluate import Meter, Run
from proofcheck.models.model import Cell, Model
from proofcheck.models.structure import cells_read
from proofcheck.models.values import Value, is_rational
from proofcheck.report import charts
from proofcheck.terms.build import expect, given, make, negate
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_CURVE_HUES = (charts.GREEN, charts.PURPLE, charts.GREY, charts.ORANGE)
_WORK = 2_000_000
_MOST_VARIABLES = 8


@dataclass(frozen=True)
class Area:
    quantities: list[Term]  # that could be drawn, as written
    quantity: Term
    variables: list[Term]
    variable: Term
    contributions: list[tuple[Value, Value]]
    total: Value
    charts: list[charts.Chart]


def quantities(setting: Setting) -> list[Term]:
    """The lines that are random or are expectations, and the expectations within the others."""
    lines = setting.lines
    whole = [line for line in lines if _integrand(setting, line)]
    others = [line for line in lines if line not in whole]
    within = [part for line in others for part in moments_in(line) if _integrand(setting, part)]
    return list(dict.fromkeys([*whole, *within]))


def _integrand(setting: Setting, line: Term) -> Term | None:
    term = setting.meaning(line)
    return term if term.random else integrand(term)


def area(
    setting: Setting,
    model: Model,
    quantity: int = 0,
    variable: int = 0,
    edges: Sequence[float] | None = None,
    size: tuple[int, int] = (540, 340),
) -> Area | None:
    """A model on a grid has `edges`: see `Grid`."""
    drawable, run = quantities(setting), Run(model, Meter(_WORK))
    cells = list(model.columns)[: _MOST_VARIABLES if edges is None else 1]
    if not drawable or not cells:
        return None
    chosen = drawable[quantity % len(drawable)]
    strips = [_Strips(setting, run, cell, chosen) for cell in cells]
    strips.sort(key=lambda each: -each.relevance())
    strip = strips[variable % len(strips)]
    axis = charts.Axis(
        f"{show(cell_term(strip.cell))}, each value as wide as its probability",
        ticks=strip.ticks(edges),
        includes=(0, 1),
    )
    region, (width, height) = strip.region(), size
    drawn = []
    if curves := list(strip.curves()):
        bare, height = replace(axis, label=""), height // 2
        above: list[charts.Mark] = [*region, *curves]
        title = f"The functions in {show(chosen)}"
        drawn.append(charts.Chart(title, bare, charts.Axis(), above, width, height - 20))
        region = [charts.Regions(each.stretches) for each in region]
    marks: list[charts.Mark] = [*region, strip.bars(edges is None), *strip.other_side()]
    title = f"{show(chosen)} as an area"
    drawn.append(charts.Chart(title, axis, charts.Axis(), marks, width, height - 20))
    variables = [cell_term(each.cell) for each in strips]
    return Area(
        drawable,
        chosen,
        variables,
        cell_term(strip.cell),
        strip.contributions(),
        strip.total(),
        drawn,
    )


class _Strips:
    """The unit interval, cut among the values of one variable."""

    def __init__(self, setting: Setting, run: Run, cell: Cell, quantity: Term) -> None:
        self._setting, self._run, self.cell, self._quantity = setting, run, cell, quantity
        column = run.model.columns[cell]
        self._masses = joint.masses(column, run.model.weights)
        self._values: list[Value] = list(self._masses)
        if all(map(is_rational, self._values)):
            self._values.sort()
        ends = [0.0, *accumulate(float(self._masses[value]) for value in self._values)]
        self._stretches = list(pairwise(ends))
        self._outcomes = [column.index(value) for value in self._values]
        self._features = features(quantity, *setting.lines)

    def relevance(self) -> float:
        own = [*self._features.comparisons, *self._features.functions]
        is_read = self.cell in self._cells_read(_integrand(self._setting, self._quantity))
        return sum(map(self._is_own, own)) + is_read / 2

    def ticks(self, edges: Sequence[float] | None) -> list[tuple[float, str]]:
        if edges:
            marked = zip([*(left for left, _ in self._stretches), 1.0], edges, strict=True)
            return [(at, f"{edge:.4g}") for at, edge in marked if not math.isnan(edge)]
        pairs = zip(self._stretches, self._values, strict=True)
        return [((left + right) / 2, written(value)) for (left, right), value in pairs]

    def contributions(self) -> list[tuple[Value, Value]]:
        """The width and the height of each bar."""
        masses = (self._masses[value] for value in self._values)
        return list(zip(masses, self._heights(self._quantity), strict=True))

    def bars(self, is_exact: bool) -> charts.Bars:
        bars = []
        for (left, right), value, (mass, height) in zip(
            self._stretches, self._values, self.contributions(), strict=True
        ):
            tip = ""
            if is_exact and is_number(height):
                product = f"{written(mass)} × {written(height)} = {written(mass * height)}"
                tip = f"{show(cell_term(self.cell))} = {written(value)}: {product}"
            bars.append((left, right, as_float(height), tip))
        return charts.Bars(bars, lettering(self._quantity), self._hue(self._quantity))

    def total(self) -> Value:
        term = _integrand(self._setting, self._quantity)
        return term and value_of(self._run, expect(term))

    def other_side(self) -> Iterator[charts.Line]:
        comparison = self._setting.comparison
        sides = comparison.args[:2] if comparison else ()
        for side in sides if self._quantity in sides else ():
            if side is not self._quantity and _integrand(self._setting, side):
                points = self._steps(self._heights(side))
                yield charts.Line(points, lettering(side), self._hue(side), dashed=True)

    def curves(self) -> Iterator[charts.Mark]:
        """The sides of its comparisons; or, if it has none, the functions that it applies."""
        sides = [side for each in self._thresholds() for side in each.args]
        terms = sides or [term for term in self._features.functions if self._is_own(term)]
        varying = [term for term in dict.fromkeys(terms) if term.random]
        for term in dict.fromkeys(term for term in terms if not term.random):
            level = as_float(value_of(self._run, self._setting.meaning(term)))
            if not math.isnan(level):
                yield charts.Reference(level, lettering(term))
        for term, hue in zip(varying, _CURVE_HUES, strict=False):
            points = self._steps(self._at_each(self._setting.meaning(term)), are_joined=False)
            if not all(math.isnan(y) for _, y in points):
                yield charts.Line(points, lettering(term), hue)

    def region(self) -> list[charts.Regions]:
        """Where its event holds. If its events are two comparisons, where they disagree."""
        own = [event for event in features(self._quantity).events if self._is_own(event)]
        every = [event for event in self._features.events if self._is_own(event)]
        thresholds = [event for event in own if event in self._thresholds()]
        if len(own) == len(thresholds) == 2:
            truths = self._truths(negate(make(Op.IFF, *thresholds)))
            # Another line of the chain may have a name for it.
            both = (e for e in every if set(own) <= set(features(e).comparisons))
            names = (event for event in both if self._truths(event) == truths)
            label = next(map(lettering, names), f"{' and '.join(map(lettering, own))} disagree")
        elif every:
            truths, label = self._truths(every[0]), lettering(every[0])
        else:
            return []
        runs = groupby(zip(truths, self._stretches, strict=True), lambda pair: pair[0])
        inside = [[stretch for _, stretch in run] for holds, run in runs if holds]
        return [charts.Regions([(run[0][0], run[-1][1]) for run in inside], label)]

    def _truths(self, event: Term) -> list[bool]:
        return [truth is True for truth in self._at_each(self._setting.meaning(event))]

    def _thresholds(self) -> list[Term]:
        return [each for each in self._features.comparisons if self._is_own(each)]

    def _hue(self, line: Term) -> int:
        comparison = self._setting.comparison
        return charts.ORANGE if comparison and line is comparison.args[1] else charts.BLUE

    def _is_own(self, term: Term) -> bool:
        return self._cells_read(self._setting.meaning(term)) == [self.cell]

    def _cells_read(self, term: Term | None) -> list[Cell]:
        return cells_read(self._run, term, list(self._run.model.columns)) if term else []

    def _heights(self, line: Term) -> list[Value]:
        term = _integrand(self._setting, line)
        return self._at_each(expect(term, given(cell_term(self.cell)))) if term else []

    def _at_each(self, term: Term) -> list[Value]:
        return [value_of(self._run, term, outcome) for outcome in self._outcomes]

    def _steps(self, heights: Sequence[Value], are_joined: bool = True) -> list[charts.Point]:
        """Very many values are drawn as a curve."""
        pairs = list(zip(self._stretches, map(as_float, heights), strict=True))
        if len(pairs) > 20:
            return [((left + right) / 2, y) for (left, right), y in pairs]
        gap = [] if are_joined else [math.nan]
        return [(x, y) for stretch, y in pairs for x in (*stretch, *gap)]
