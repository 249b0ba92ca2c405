"""Seeded draws of values and weights, biased to where claims tend to break."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from flint import fmpq

from proofcheck.models.model import Model
from proofcheck.models.sets import Integers, Interval, Region
from proofcheck.models.values import CannotTell, Rational, Value, is_rational, tidy
from proofcheck.terms.term import Term

_Item = TypeVar("_Item")


def _fractions(text: str) -> tuple[Rational, ...]:
    return tuple(tidy(fmpq(part)) for part in text.split())


# Each holds a pool for each degree of wildness.
_SIZES = (
    _fractions("0 1 1 2 2 3 1/2"),
    _fractions("0 1 1 2 3 4 5 1/2 1/2 1/3 1/4 3/4 3/2 5/2 3/5 4/5 1/10 10"),
    _fractions("0 1 2 7 1/2 9/10 11/10 20 100 1000 1000000 1/20 1/100 1/1000 1/1000000"),
)
_SHARES = (
    _fractions("0 1 1/2 1/2 1/4 3/4 1/3"),
    _fractions("0 1 1/2 1/2 1/4 3/4 1/3 2/3 1/5 2/5 3/5 4/5 1/10 9/10"),
    _fractions("0 1 1/2 49/100 51/100 1/20 19/20 1/100 99/100 1/1000 999/1000 1/1000000000000000"),
)
_COUNTS = ((0, 1, 1, 2, 2, 2, 3), (0, 1, 2, 2, 3, 3, 4, 5), (*range(3, 13), 16, 20, 50, 100, 1000))
_ODDS = ((1, 1, 1, 2, 3), (1, 1, 1, 2, 3, 4, 9), (1, 1, 2, 4, 9, 19, 99, 999))


@dataclass(frozen=True)
class Style:
    points: int  # in a set or a support
    wildness: int  # 0 for the plainest numbers, to 2 for extreme ones
    # If set, the model is as even as can be: this is every count, and every law is uniform.
    count: int | None = None
    independent: bool = False  # of an even model: its variables are independent, functions flat


class Dice:
    """Also the `Improviser` of a draft's functions and tie-breaks."""

    def __init__(self, seed: int, constants: Sequence[Value]) -> None:
        self._random = Random(seed)
        self._constants = [*constants, *(-constant for constant in constants)]
        self.counts_are_dear = False  # if so, only the large styles draw large counts
        self.begin(Style(2, 0))

    def begin(self, style: Style) -> None:
        """Start on another model."""
        self.style = style
        self._drawn: list[Value] = []
        self.even = style.count is not None
        self._extreme = self.chance(0.35)  # variables take the ends of their domains
        self._uniform = self.even or self.chance(0.6 if style.points > 4 else 0.25)
        self._flatness = int(style.independent) if self.even else self.pick((0, 0.15, 0.15, 0.6))

    def chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[int(self._random.random() * len(items))]

    def shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        return sorted(items, key=lambda _: self._random.random())

    def size(self) -> int:
        most = self.style.points
        return most if self.even or self.chance(0.7) else self.pick(range(1, most + 1))

    def weights(self, count: int) -> list[Rational]:
        if count == 1:
            return [1]
        odds = [1 if self._uniform else self._from(_ODDS) for _ in range(count)]
        total = sum(odds)
        return [fmpq(odd, total) for odd in odds]

    def share(self) -> Rational:
        return self._from(_SHARES)

    def member(self, region: Region, insistent: bool = False) -> Value:
        """An `insistent` draw follows a rejected one, so it leans on the constants in sight."""
        members = region.members
        if members is not None and not members:
            raise CannotTell("a domain is empty")
        if members is not None and (len(members) <= 8 or not isinstance(region, Interval)):
            return self.pick(members)
        for _ in range(12):
            value = tidy(self._guess(region, insistent))
            if region.contains(value) is True:
                self._drawn.append(value)
                return value
        likely = region.likely_members(self._constants)
        if not likely:
            raise CannotTell("no member of a domain was found")
        return self.pick(likely)

    def constant(self, region: Region, attempt: int) -> Value:
        is_count = self.even and not attempt and isinstance(region, Integers)
        if is_count and region.contains(self.style.count):
            return self.style.count
        return self.member(region, attempt > 1)

    def palette(self, region: Region, count: int) -> list[Value]:
        """Up to `count` distinct members."""
        if region.members and len(region.members) <= 4 * count:
            return self.shuffled(region.members)[:count]
        if count > 4 and (self.even or self.chance(0.3)):
            steps = [*range(1, count + 1), *(fmpq(step, count + 1) for step in range(1, count + 1))]
            start = next(filter(is_rational, region.landmarks), 0)
            grid = [start + step for step in steps if region.contains(start + step) is True]
            return grid[:count] or [self.member(region)]
        found: list[Value] = []
        if self._extreme and count > 1:
            ends = dict.fromkeys(filter(is_rational, region.landmarks[:2]))
            found = [end for end in ends if region.contains(end) is True]
        for _ in range(3 * count if len(found) < count else 0):
            value = self.member(region)
            if value not in found:
                found.append(value)
            if len(found) == count:
                break
        return found

    def _from(self, pools: Sequence[Sequence[_Item]]) -> _Item:
        wildness = self.style.wildness
        return self.pick(pools[wildness - 1 if wildness == 2 and self.chance(0.4) else wildness])

    def _guess(self, region: Region, insistent: bool) -> Value:
        whole, roll = isinstance(region, Integers), self._random.random()
        if roll < 0.12 and self._drawn:
            return self.pick(self._drawn)
        if roll < (0.6 if insistent else 0.12 + 0.1 * self.style.wildness) and self._constants:
            step: Value = 1 if whole else self.pick((1, fmpq(1, 10), fmpq(1, 1000)))
            return self.pick(self._constants) + self.pick((0, 0, 1, -1)) * step
        size: Value = self._from(_COUNTS) if whole else self._from(_SIZES)
        if whole and self.counts_are_dear and self.style.points <= 4:
            size = self.pick(_COUNTS[0])
        if not isinstance(region, Interval):
            return self.pick([0, *filter(is_rational, region.landmarks)]) + self._signed(size)
        low, high = (end if is_rational(end) else None for end in (region.low, region.high))
        if low is not None and high is not None:
            if not whole:
                return low + (high - low) * self.share()
            return self.pick((low + size, low + size, high - size, (low + high) // 2))
        if low is not None:
            return size if whole and low <= size else low + size
        return self._signed(size) if high is None else high - size

    def _signed(self, size: Rational) -> Rational:
        return -size if self.chance(0.4) else size

    def entry(self, model: Model, function: Term, codomain: Region) -> Value:
        return model.values[function] if self.chance(self._flatness) else self.member(codomain)

    def choice(self, options: Region) -> Value:
        return self.pick(options.listed())
