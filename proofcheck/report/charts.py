"""Small charts as SVG text: `svg(Chart(title, x, y, marks))`.

Lettering takes the colour of the page's text, and the hues read on light and on dark. A chart has
no script or style of its own, so it may stand in a page with a strict content policy.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from proofcheck.report.html.markup import text as escaped

Point = tuple[float, float]

BLUE, ORANGE, GREEN, PURPLE, RED, GREY = range(6)
_HUES = ("#2f7fe0", "#dd7418", "#1f9d72", "#a56bdb", "#e0505a", "#8a8f98")
_FONT, _LETTER, _ROW = 13, 7.0, 20  # a letter's width is an estimate
_LONGEST_LABEL = 56


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    ticks: Sequence[tuple[float, str]] | None = None  # round numbers by default
    includes: Sequence[float] = ()  # besides what is drawn


@dataclass(frozen=True)
class Line:
    """It breaks at a point that is not finite."""

    points: Sequence[Point]
    label: str = ""
    hue: int = BLUE
    dashed: bool = False


@dataclass(frozen=True)
class Dots:
    points: Sequence[Point]
    label: str = ""
    hue: int = BLUE


@dataclass(frozen=True)
class Band:
    points: Sequence[tuple[float, float, float]]  # x, low, high
    label: str = ""
    hue: int = BLUE


@dataclass(frozen=True)
class Bars:
    """They stand on zero."""

    bars: Sequence[tuple[float, float, float, str]]  # left, right, height, tooltip
    label: str = ""
    hue: int = BLUE


@dataclass(frozen=True)
class Regions:
    """Stretches of the x axis, shaded to the full height."""

    stretches: Sequence[tuple[float, float]]
    label: str = ""
    hue: int = RED


@dataclass(frozen=True)
class Reference:
    """A dotted line across the chart, at a value of y, or of x if it is `upright`."""

    at: float
    label: str = ""
    hue: int = GREY
    upright: bool = False


Mark = Line | Dots | Band | Bars | Regions | Reference


@dataclass(frozen=True)
class Chart:
    title: str  # for those who cannot see it
    x: Axis
    y: Axis
    marks: Sequence[Mark]  # later ones lie on top
    width: int = 640
    height: int = 300  # without the legend


def svg(*charts: Chart, standalone: bool = False) -> str:
    """One above another. If `standalone` it is a file's content, and follows the viewer's theme."""
    parts = ["<style>:root{color-scheme:light dark;background:Canvas}</style>"] * standalone
    width, height = max(chart.width for chart in charts), 0
    for chart in charts:
        drawing, own_height = _drawing(chart)
        parts.append(f'<g transform="translate(0 {height})">{drawing}</g>')
        height += own_height
    title = escaped("; ".join(chart.title for chart in charts))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" aria-label="{title}" '
        f'viewBox="0 0 {width} {height}" width="{width}" font-family="system-ui, sans-serif" '
        f'font-size="{_FONT}" fill="currentColor">{"".join(parts)}</svg>'
    )


def _drawing(chart: Chart) -> tuple[str, int]:
    """And its height."""
    legend, rows = _legend(chart)
    top, height = 12 + _ROW * rows, chart.height + _ROW * rows
    spots = [spot for mark in chart.marks for spot in _spots(mark)]
    left, foot = 68 if chart.y.label else 50, 46 if chart.x.label else 30
    across = _Scale(chart.x, [x for x, _ in spots], left, chart.width - 18, margin=0)
    up = _Scale(chart.y, [y for _, y in spots], height - foot, top, margin=0.05)
    marks = (_drawn(mark, across, up) for mark in chart.marks)
    return "".join([*_axes(chart, across, up), *marks, legend]), height


class _Scale:
    """From the values on an axis to places between `start` and `end`."""

    def __init__(
        self, axis: Axis, values: Sequence[float], start: float, end: float, margin: float
    ) -> None:
        self._axis, self.start, self.end = axis, start, end
        known = [self._level(v) for v in (*values, *axis.includes) if self.shows(v)]
        low, high = min(known, default=0), max(known, default=1)
        is_flat = high - low <= 1e-9 * max(abs(low), abs(high), 1e-200)
        room = (abs(low) / 2 or 1) if is_flat else (high - low) * margin
        self._low, self._high = low - room, high + room

    def shows(self, value: float) -> bool:
        return abs(value) < 1e300 and (value > 0 or not self._axis.log)

    def _level(self, value: float) -> float:
        return math.log10(value) if self._axis.log else value

    def __call__(self, value: float) -> float:
        """What lies below a log axis is put at its foot."""
        level = self._level(value) if self.shows(value) else self._low
        share = (level - self._low) / (self._high - self._low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, most: int) -> Sequence[tuple[float, str]]:
        if self._axis.ticks is not None:
            return self._axis.ticks
        rough = (self._high - self._low) / most
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        if self._axis.log and self._high - self._low >= 1:
            step = max(step, 1)
        counts = range(math.ceil(self._low / step - 1e-9), math.floor(self._high / step + 1e-9) + 1)
        if self._axis.log:
            return [(10 ** (n * step), f"{float(f'{10 ** (n * step):.3g}'):g}") for n in counts]
        return [(n * step, f"{n * step:.10g}".replace("-", "−", n < 0)) for n in counts]


def _spots(mark: Mark) -> list[Point]:
    """What the axes must reach."""
    match mark:
        case Band():
            return [(x, y) for x, *ends in mark.points for y in ends]
        case Bars():
            return [spot for left, right, y, _ in mark.bars for spot in ((left, 0), (right, y))]
        case Regions():
            return [(x, math.nan) for stretch in mark.stretches for x in stretch]
        case Reference():
            return [(mark.at, math.nan) if mark.upright else (math.nan, mark.at)]
    return list(mark.points)


def _axes(chart: Chart, across: _Scale, up: _Scale) -> Iterator[str]:
    for value, text in up.ticks(max(3, min(7, int(up.start - up.end) // 22))):
        yield _path(f"M{across.start} {up(value)}H{across.end}", "currentColor", 1, 'opacity=".12"')
        yield _text(across.start - 7, up(value) + 4, text, "end")
    reached = -math.inf
    for value, text in across.ticks(8):
        half = len(_short(text)) * _LETTER / 2
        if across(value) - half >= reached:  # one that would overprint its neighbour is left out
            yield _path(f"M{across(value)} {up.start}v5", "currentColor", 1, 'opacity=".5"')
            yield _text(across(value), up.start + 19, text, "middle")
            reached = across(value) + half + 4
    yield _path(f"M{across.start} {up.start}H{across.end}", "currentColor", 1, 'opacity=".5"')
    yield _text((across.start + across.end) / 2, up.start + 39, chart.x.label, "middle")
    label = _text(-(up.start + up.end) / 2, 14, chart.y.label, "middle")
    yield f'<g transform="rotate(-90)">{label}</g>'


def _drawn(mark: Mark, across: _Scale, up: _Scale) -> str:
    hue = _HUES[mark.hue % len(_HUES)]
    match mark:
        case Line():
            runs = groupby(mark.points, lambda p: across.shows(p[0]) and up.shows(p[1]))
            route = "".join(_route(list(run), across, up) for shown, run in runs if shown)
            return _path(route, hue, 2.5, 'stroke-dasharray="8 5"' if mark.dashed else "")
        case Dots():
            return "".join(
                f'<circle cx="{across(x)}" cy="{up(y)}" r="4" fill="{hue}"/>'
                for x, y in mark.points
                if across.shows(x) and up.shows(y)
            )
        case Band():
            known = [p for p in mark.points if across.shows(p[0]) and math.isfinite(p[1] + p[2])]
            edge = [(x, high) for x, _, high in known] + [(x, low) for x, low, _ in known[::-1]]
            return f'<path d="{_route(edge, across, up)}" fill="{hue}" opacity=".25"/>'
        case Bars():
            return "".join(
                _box(across(left), across(right), up(0), up(y), hue, 0.55, tooltip)
                for left, right, y, tooltip in mark.bars
                if abs(y) < 1e300
            )
        case Regions():
            return "".join(
                _box(across(left), across(right), up.start, up.end, hue, 0.14)
                for left, right in mark.stretches
            )
    if mark.upright:
        route = f"M{across(mark.at)} {up.start}V{up.end}"
    else:
        route = f"M{across.start} {up(mark.at)}H{across.end}"
    return _path(route, hue, 1.75, 'stroke-dasharray="2 4"')


def _legend(chart: Chart) -> tuple[str, int]:
    """And how many rows it takes. Each key is its mark in small."""
    parts, x, rows = [], float(chart.width), 0
    for mark in (mark for mark in chart.marks if mark.label):
        width = 44 + len(_short(mark.label)) * _LETTER
        if x + width > chart.width:
            x, rows = 8, rows + 1
        y = _ROW * rows - 10
        across = _Scale(Axis(), (0, 1), x, x + 21, margin=0)
        up = _Scale(Axis(), (0, 1), y + 6, y - 6, margin=0)
        parts += [_drawn(_key(mark), across, up), _text(x + 27, y + 4, mark.label, "start")]
        x += width
    return "".join(parts), rows


def _key(mark: Mark) -> Mark:
    match mark:
        case Line():
            return Line([(0, 0.5), (1, 0.5)], hue=mark.hue, dashed=mark.dashed)
        case Dots():
            return Dots([(0.5, 0.5)], hue=mark.hue)
        case Band():
            return Band([(0, 0, 1), (1, 0, 1)], hue=mark.hue)
        case Bars():
            return Bars([(0, 1, 1, "")], hue=mark.hue)
        case Regions():
            return Regions([(0, 1)], hue=mark.hue)
    return Reference(0.5, hue=mark.hue, upright=mark.upright)


def _route(points: Sequence[Point], across: _Scale, up: _Scale) -> str:
    return "".join(f"{'L' if n else 'M'}{across(x)} {up(y)}" for n, (x, y) in enumerate(points))


def _path(route: str, colour: str, width: float, more: str) -> str:
    return (
        f'<path d="{route}" fill="none" stroke="{colour}" stroke-width="{width}" '
        f'stroke-linejoin="round" {more}/>'
    )


def _box(
    x: float, other_x: float, y: float, other_y: float, hue: str, opacity: float, tooltip: str = ""
) -> str:
    title = f"<title>{escaped(tooltip)}</title>" if tooltip else ""
    return (
        f'<path d="M{x} {y}H{other_x}V{other_y}H{x}Z" fill="{hue}" fill-opacity="{opacity}" '
        f'stroke="{hue}" stroke-opacity="{min(1, 2 * opacity)}">{title}</path>'
    )


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escaped(_short(text))}</text>'


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
