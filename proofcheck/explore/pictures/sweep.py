"""Each line of a chain, as one dial goes through its settings and the hypotheses stay true."""

import math
from collections.abc import Sequence

from proofcheck.explore.instances.dials import Dial
from proofcheck.explore.instances.setting import Setting
from proofcheck.explore.instances.turning import turned
from proofcheck.explore.instances.values import as_float, value_of
from proofcheck.explore.pictures.labels import dial_name, lettering
from proofcheck.models.evaluate import Meter, Run
from proofcheck.models.model import Model
from proofcheck.models.values import Value, is_rational
from proofcheck.report import charts
from proofcheck.terms.term import Term

_OTHER_HUES = (charts.GREEN, charts.PURPLE, charts.GREY)
_FINENESS = 3
_MOST_OUTCOMES_IN_DETAIL = 40


def fixed_lines(setting: Setting) -> list[Term]:
    lines = [line for line in setting.lines if not line.random]
    return lines[: 2 + len(_OTHER_HUES)] if any(line.symbols for line in lines) else []


def can_be_swept(dial: Dial) -> bool:
    return is_rational(dial.value) and len(dial.settings()) > 1


def sweep(
    setting: Setting, model: Model, dial: Dial, size: tuple[int, int] = (480, 300)
) -> charts.Chart | None:
    """None if the hypotheses allow it no other setting."""
    lines = fixed_lines(setting)
    is_small = len(model.weights) <= _MOST_OUTCOMES_IN_DETAIL
    stops = dial.settings(_FINENESS if is_small else 1)
    rows: dict[Value, list[float]] = {}
    for stop in stops:
        if sheet := turned(setting, dial, stop):
            rows[stop] = _heights(setting, sheet.model, lines)
    if len(rows) < 2:
        return None
    hues = (charts.BLUE, charts.ORANGE, *_OTHER_HUES)
    marks: list[charts.Mark] = [charts.Reference(float(dial.value), upright=True)]
    here = _heights(setting, model, lines)
    rows = _without_poles(rows, here) if dial.is_continuous else rows
    # The chosen sides are drawn last, the right one dashed, so that equal lines all show.
    for place in [*range(2, len(lines)), *range(min(len(lines), 2))]:
        points = [(float(x), rows[x][place] if x in rows else math.nan) for x in stops]
        marks.append(charts.Line(points, lettering(lines[place]), hues[place], dashed=place == 1))
        dots = [(float(dial.value), here[place])] if dial.is_continuous else points
        marks.append(charts.Dots(dots, hue=hues[place]))
    title = f"Each side against {dial_name(dial)}"
    return charts.Chart(
        title, charts.Axis(dial_name(dial)), charts.Axis(), marks, size[0], size[1] - 40
    )


def _without_poles(rows: dict[Value, list[float]], here: list[float]) -> dict[Value, list[float]]:
    """A line leaves the chart where it would otherwise flatten all the rest."""
    sizes = sorted(abs(y) for row in rows.values() for y in row if math.isfinite(y))
    usual = sizes[int(0.85 * len(sizes))] if sizes else 0
    limit = 2 * max([usual, *(abs(y) for y in here if math.isfinite(y))]) if usual else math.inf
    return {x: [y if abs(y) <= limit else math.nan for y in row] for x, row in rows.items()}


def _heights(setting: Setting, model: Model, lines: Sequence[Term]) -> list[float]:
    run = Run(model, Meter())
    return [as_float(value_of(run, setting.meaning(line))) for line in lines]
