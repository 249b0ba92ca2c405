"""Sets as values. Each can be asked about a member; only a finite one can be listed."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from flint import arb, fmpq

from proofcheck.models.arithmetic import ceiling, equal, floor, sign, whole
from proofcheck.models.values import OPEN, CannotTell, Label, Value, is_rational, tidy

MAX_LISTED = 20_000
_USUAL = (0, 1, -1, 2, -2, fmpq(1, 2), fmpq(-1, 2), 3, 10, -10, 1000, -1000, fmpq(1, 1000))


def negation(truth: Value) -> Value:
    return OPEN if truth is OPEN else not truth


def every(truths: Iterable[Value]) -> Value:
    result: Value = True
    for truth in truths:
        if truth is OPEN:
            result = OPEN
        elif not truth:
            return False
    return result


def some(truths: Iterable[Value]) -> Value:
    return negation(every(map(negation, truths)))


class Region:
    """A set known by a test of membership, with the points near which it is worth probing."""

    members: Sequence[Value] | None = None  # None if it is infinite or too large

    def __init__(self, test: Callable[[Value], Value], landmarks: Sequence[Value] = ()) -> None:
        self._test, self.landmarks = test, landmarks

    def contains(self, value: Value) -> Value:
        return self._test(value)

    def listed(self) -> Sequence[Value]:
        if self.members is None:
            raise CannotTell("a set is infinite, or too large to list")
        return self.members

    def likely_members(self, landmarks: Iterable[Value] = ()) -> list[Value]:
        """Some members: at, beside and between the landmarks."""
        known = [*self.landmarks, *landmarks]
        marks = sorted({mark for mark in known if is_rational(mark)})[:40]
        between = [tidy(fmpq(1, 2) * (low + high)) for low, high in pairwise(marks)]
        beside = [mark + step for mark in marks for step in (1, -1)]
        labels = [mark for mark in known if type(mark) is Label]
        points = dict.fromkeys((*_USUAL, *marks, *between, *beside, *labels))
        return [point for point in points if self.contains(point) is True]


class Finite(Region):
    """Exact values, in order of first appearance."""

    members: Sequence[Value]

    def __init__(self, members: Iterable[Value]) -> None:
        self._lookup = dict.fromkeys(members)
        self.members = self.landmarks = tuple(self._lookup)

    def contains(self, value: Value) -> Value:
        if type(value) is arb or value is OPEN:
            return some(equal(value, member) for member in self.members)
        return value in self._lookup


class Interval(Region):
    """An infinite end is None."""

    def __init__(self, low: Value, high: Value, closed: tuple[bool, bool]) -> None:
        self.low, self.high, self.closed = low, high, closed
        self.landmarks = [end for end in (low, high) if end is not None]
        if is_rational(low) and is_rational(high) and low >= high:
            self.members = (low,) if low == high and all(closed) else ()

    def contains(self, value: Value) -> Value:
        if type(value) is Label:
            return False
        above = 1 if self.low is None else sign(value - self.low)
        below = 1 if self.high is None else sign(self.high - value)
        if above == -1 or below == -1:
            return False
        if above is OPEN or below is OPEN:
            return OPEN
        return (above > 0 or self.closed[0]) and (below > 0 or self.closed[1])


class Integers(Interval):
    def __init__(self, low: Value, high: Value) -> None:
        low = None if low is None else ceiling(low)
        high = None if high is None else floor(high)
        if low is OPEN or high is OPEN:
            raise CannotTell("an end of a range is not known exactly")
        super().__init__(low, high, (True, True))
        if low is not None and high is not None and high - low < MAX_LISTED:
            self.members = range(low, high + 1)

    def contains(self, value: Value) -> Value:
        if type(value) is not int:
            if value is OPEN or (type(value) is arb and value.contains_integer()):
                return OPEN
            value = whole(value)
            if value is None:
                return False
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)


EVERYTHING = Region(lambda _: True)


def of_values(values: Sequence[Value]) -> Region:
    if any(type(value) is arb or value is OPEN for value in values):
        return Region(lambda point: some(equal(point, value) for value in values), values)
    return Finite(map(tidy, values))


def restricted(domain: Region, test: Callable[[Value], Value]) -> Region:
    """The members of the domain that pass the test."""
    if domain.members is not None:
        passes = [test(member) for member in domain.members]
        if not any(passed is OPEN for passed in passes):
            return Finite(member for member, ok in zip(domain.members, passes, strict=True) if ok)

    def contains(point: Value) -> Value:
        return test(point) if domain.contains(point) else False

    return Region(contains, domain.landmarks)


def union(*parts: Region) -> Region:
    if all(part.members is not None for part in parts):
        return Finite(member for part in parts for member in part.listed())
    return Region(lambda point: some(part.contains(point) for part in parts), _landmarks(parts))


def intersection(*parts: Region) -> Region:
    def in_all(point: Value) -> Value:
        return every(part.contains(point) for part in parts)

    listed = [part for part in parts if part.members is not None]
    return restricted(listed[0], in_all) if listed else Region(in_all, _landmarks(parts))


def difference(kept: Region, removed: Region) -> Region:
    outside = Region(lambda point: negation(removed.contains(point)), removed.landmarks)
    return intersection(kept, outside)


def _landmarks(parts: Iterable[Region]) -> list[Value]:
    return [mark for part in parts for mark in part.landmarks]


def cardinality(region: Region) -> int:
    if isinstance(region, Integers) and region.low is not None and region.high is not None:
        return max(0, int(region.high - region.low + 1))
    return len(region.listed())
