"""Where to sample an integral, a series, a derivative or a limit, and what the samples come to.

Each rule gives NaN unless its samples show that it has settled.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from operator import mul
from typing import NamedTuple

_STEP = 1 / 16  # of the double exponential rule
_TIMES = [k * _STEP for k in range(-54, 55)]
_STRETCHED = [(math.pi / 2 * math.sinh(t), math.pi / 2 * math.cosh(t) * _STEP) for t in _TIMES]
_HUGE = 1e12  # an end of an integral that is growing past this makes it infinite
_TERMS_OF_A_SERIES = 120
_NUDGE = 2e-3
_APPROACH = (1e-3, 1e-4, 1e-5)
_BEFORE_OVERFLOW = (100, 50)  # where exponential growth can still be seen


class Sampling(NamedTuple):
    places: Sequence[float]
    result: Callable[[Sequence[float]], float]  # of the values there


NOWHERE = Sampling((), lambda _: math.nan)


@lru_cache(maxsize=64)
def integral(low: float, high: float) -> Sampling:
    if math.isnan(high - low):
        return NOWHERE
    if math.isinf(low) and math.isinf(high):
        pairs = [(math.sinh(u), math.cosh(u) * du) for u, du in _STRETCHED]
    elif math.isinf(low) or math.isinf(high):
        end, far = (high, low) if math.isinf(low) else (low, high)
        pairs = [(end + math.copysign(math.exp(u), far), math.exp(u) * du) for u, du in _STRETCHED]
    else:
        width = high - low
        pairs = [
            (low + width / (1 + math.exp(-2 * u)), abs(width) * du / (2 * math.cosh(u) ** 2))
            for u, du in _STRETCHED
        ]
    weights = [math.copysign(weight, high - low) for _, weight in pairs]
    return Sampling([place for place, _ in pairs], partial(_area, weights))


def in_pieces(low: float, high: float, *breaks: float) -> Sampling:
    """An integral whose function is smooth only between the breaks."""
    inside = sorted({x for x in breaks if min(low, high) < x < max(low, high)}, reverse=high < low)
    if not inside:
        return integral(low, high)
    pieces = [integral(*ends) for ends in pairwise((low, *inside, high))]

    def total(values: Sequence[float]) -> float:
        return sum(results(pieces, values))

    return Sampling([place for piece in pieces for place in piece.places], total)


def results(samplings: Sequence[Sampling], values: Sequence[float]) -> list[float]:
    """Of each, from the values at all of their places in turn."""
    found, start = [], 0
    for places, result in samplings:
        found.append(result(values[start : start + len(places)]))
        start += len(places)
    return found


def _area(weights: Sequence[float], values: Sequence[float]) -> float:
    terms = _without_lost_ends(list(map(mul, weights, values)))
    total, size = sum(terms), sum(map(abs, terms))
    if len(terms) < len(weights) // 3:
        return math.nan
    for last, before in ((terms[0], terms[1]), (terms[-1], terms[-2])):
        if abs(last) > _HUGE and before and last / before > 2:
            return math.copysign(math.inf, last)
    has_faded = max(abs(terms[0]), abs(terms[-1])) <= 1e-7 * size
    return total if has_faded and abs(total - 2 * sum(terms[::2])) <= 1e-4 * size else math.nan


def series(start: float) -> Sampling:
    return Sampling([start + k for k in range(_TERMS_OF_A_SERIES)], _total)


def _total(values: Sequence[float]) -> float:
    terms = _without_lost_ends(list(values))
    if len(terms) < len(values) // 3 or not math.isfinite(values[0]):
        return math.nan
    return sum(terms) if max(map(abs, terms[-4:])) <= 1e-10 * sum(map(abs, terms)) else math.nan


def _without_lost_ends(terms: list[float]) -> list[float]:
    """Far out, a term that fades may yet overflow on the way to its value."""
    if math.isfinite(sum(terms)):
        return terms
    kept = [place for place, term in enumerate(terms) if math.isfinite(term)]
    return terms[kept[0] : kept[-1] + 1] if kept else []


def derivative(place: float) -> Sampling:
    return Sampling([place + k * _NUDGE for k in (-2, -1, 1, 2)], _slope)


def _slope(values: Sequence[float]) -> float:
    near, far = (values[2] - values[1]) / (2 * _NUDGE), (values[3] - values[0]) / (4 * _NUDGE)
    return (4 * near - far) / 3 if abs(near - far) <= 1e-3 * abs(near) + 1e-5 else math.nan


def limit(place: float, side: float) -> Sampling:
    """`side` is 1 from above, and -1 from below."""
    if math.isinf(place):
        far = (*(round(1 / gap) for gap in _APPROACH), *_BEFORE_OVERFLOW)
        return Sampling([math.copysign(distance, place) for distance in far], _far_away)
    return Sampling([place + side * gap for gap in _APPROACH], _extrapolated)


def _far_away(values: Sequence[float]) -> float:
    *far, near, nearer = values
    if math.isnan(far[-1]) and abs(near) > 1e4 and nearer and near / nearer > 50:
        return math.copysign(math.inf, near)
    return _extrapolated(far)


def _extrapolated(values: Sequence[float]) -> float:
    rough, fine = ((10 * values[k + 1] - values[k]) / 9 for k in (0, 1))
    return fine if abs(rough - fine) <= 5e-6 * max(abs(fine), 1) else math.nan
