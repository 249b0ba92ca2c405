"""Values of no special kind for a question's names, which meet its hypotheses."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import NamedTuple

from flint import fmpq

from proofcheck.checking.obligations import Question
from proofcheck.documents.numeric.frames import Column, Frame
from proofcheck.models.run import Meter
from proofcheck.models.values import CannotTell
from proofcheck.results.counterexample import Counterexample
from proofcheck.terms.build import REAL, ZERO, add, all_of, conjuncts, make, number, sub
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Kind, Name, Sort, Term

_Key = tuple[Name, int]  # with its count of arguments, and whatever its domain
_Cell = tuple[_Key, tuple[float, ...]]  # a number, a member of a family, or a function's height
_Spread = tuple[float, float]

_CHANCES, _SIZES, _ANY = (0.15, 0.85), (1.1, 2.4), (-2.0, 3.0)
_SPREADS = (_CHANCES, _SIZES, _SIZES, _CHANCES, (0.1, 0.4), (0.3, 3.0), (0.3, 3.0), _ANY)
_WORK = 5_000
_SECANT_STEPS = 12
_MOST_MISSES = 3  # of the hypotheses, before the first point that meets them
_MOST_MOVES = 30
_SCALES = (0.2, 0.45, 2.1, 5.3)
_ESTIMATED = "it was estimated in floating point"
_SOLVED = 1e-11
_RELATIVE, _ABSOLUTE = 1e-5, 1e-7  # the least differences that are not put down to the estimate
_INDEPENDENCE = (Op.INDEPENDENT, Op.INDEPENDENT_FAMILY, Op.IID)
_FAILS_WHEN = {Op.LT: (1,), Op.LE: (1,), Op.GT: (-1,), Op.GE: (-1,), Op.EQ: (-1, 1), Op.NE: ()}


class _Solution(NamedTuple):
    equation: Term
    cell: _Cell  # that is moved to meet it
    earlier: tuple["_Solution", ...]  # which read that cell


def _key(name: Term) -> _Key:
    return name.data, len(name.args) - 1


class Point:
    """Each value is drawn when it is first read. A function of real numbers is a smooth hump."""

    def __init__(self, names: Sequence[Term], seed: int, spread: _Spread, meter: Meter) -> None:
        self._declared = {_key(name): name for name in names}
        self._dice, self._spread, self._meter = Random(seed), spread, meter
        self._cells: dict[_Cell, float] = {}
        self._room: dict[_Cell, _Spread] = {}  # for those that may be moved
        self._humps: dict[tuple[_Key, int], tuple[float, float]] = {}  # centre and steepness
        self._sets: dict[_Key, Column] = {}
        self._read: dict[_Cell, None] = {}
        self._solved: list[_Solution] = []
        self._frame = Frame(self, meter)

    def value(self, term: Term) -> float:
        try:
            found = self._frame.value(term)[0]
        except CannotTell:
            return math.nan
        return found if math.isfinite(found) else math.nan

    def holds(self, comparison: Term, margin: float = 1) -> bool | None:
        """False only if it fails by `margin` times what the estimate may be out by."""
        left, right = map(self.value, comparison.args)
        if math.isnan(gap := left - right):
            return None
        is_apart = abs(gap) > margin * max(_RELATIVE * max(abs(left), abs(right)), _ABSOLUTE)
        return not (is_apart and math.copysign(1, gap) in _FAILS_WHEN[comparison.op])

    def fault(self, term: Term) -> Term | None:
        """A part that plainly has no value: it divides by 0, or it blows up."""
        for part in (part for part in term.subterms() if not part.loose):
            if part.op is Op.IF:
                return None  # the part may be in the branch that is not taken
            if part.op in (Op.DIV, Op.LOG) and self.value(part.args[-1]) == 0:
                return part
            with suppress(CannotTell):
                if part.op in (Op.INTEGRAL, Op.LIMIT) and math.isinf(self._frame.value(part)[0]):
                    return part
        return None

    def climb(self, shortfall: Term) -> None:
        """Scale values at random, and keep the moves that bring it nearer to 0."""
        best = self.value(shortfall)
        cells = [cell for cell in self._read if cell in self._room]
        for _ in range(_MOST_MOVES if cells else 0):
            if not best < 0:
                break
            cell = self._dice.choice(cells)
            old, (low, high) = self._cells[cell], self._room[cell]
            new = round(old * self._dice.choice(_SCALES), 4)
            if low < new < high and 0.02 < abs(new) < 60:
                self._cells[cell], self._frame = new, Frame(self, self._meter)
                if (now := self.value(shortfall)) > best:
                    best = now
                else:
                    self._cells[cell], self._frame = old, Frame(self, self._meter)

    def meet(self, hypotheses: Sequence[Term]) -> bool:
        """Each equation is solved for one value. Raises CannotTell."""
        settled: set[_Cell] = set()
        for equation in (each for each in hypotheses if each.op is Op.EQ):
            self._read = {}
            self._gap(equation)
            taken = [each.cell for each in self._solved]
            movable = [cell for cell in self._read if cell in self._room and cell not in taken]
            free = [cell for cell in movable if cell not in settled]
            settled.update(self._read)
            if movable:
                earlier = () if free else tuple(self._solved)
                self._solved.append(
                    _Solution(equation, self._dice.choice(free or movable), earlier)
                )
                self._solve(self._solved[-1])
        return all(map(self._meets, hypotheses))

    def _meets(self, hypothesis: Term) -> bool:
        if hypothesis.op is Op.EQ:
            return abs(self._gap(hypothesis, afresh=False)) < 100 * _SOLVED
        return self._frame.value(hypothesis)[0] == 1

    def _gap(self, equation: Term, afresh: bool = True) -> float:
        if afresh:
            self._frame = Frame(self, self._meter)
        left, right = (self._frame.value(side)[0] for side in equation.args)
        return left - right

    def _solve(self, solution: _Solution) -> None:
        """By secants. The equations that its value disturbs are solved again at each step."""
        equation, cell, earlier = solution
        (low, high), gap, step = self._room[cell], self._gap(equation), 0.05
        for _ in range(_SECANT_STEPS):
            if not (abs(gap) > _SOLVED and low < self._cells[cell] + step < high):
                return
            self._cells[cell] += step
            for other in earlier:
                self._solve(other)
            before, gap = gap, self._gap(equation)
            step = step * gap / (before - gap) if gap != before else math.nan

    def values(self, name: Term, arguments: Sequence[Column]) -> Column:
        name = self._declared.get(_key(name), name)
        if name.op is not Op.SYMBOL or len(arguments) != len(name.args) - 1:
            raise CannotTell("a function is not a number")
        if not arguments:
            return [self._cell(name, ())]
        is_smooth = [domain.op is Op.INTERVAL for domain in name.args[1:]]
        if any(is_smooth) and not self._ends(name.args[0], Op.INTERVAL)[0] <= 0:
            raise CannotTell("a hump would leave the function's values")
        self._meter.spend(len(arguments[0]) // 2)
        indices = [column for column, flag in zip(arguments, is_smooth, strict=True) if not flag]
        if indices:
            rows = list(zip(*indices, strict=True))
            drawn = {row: self._cell(name, row) for row in dict.fromkeys(rows)}
            heights = list(map(drawn.__getitem__, rows))
        else:
            heights = [self._cell(name, ())] * len(arguments[0])
        if not any(is_smooth):
            return heights
        spans = [1.0] * len(heights)
        for place in (place for place, flag in enumerate(is_smooth) if flag):
            centre, steepness = self._hump(_key(name), place)
            gaps = (x - centre for x in arguments[place])
            spans = [span + steepness * gap * gap for span, gap in zip(spans, gaps, strict=True)]
        return [height * (1 / span) ** 4 for height, span in zip(heights, spans, strict=True)]

    def members(self, name: Term) -> Column:
        if name.data.kind is not Kind.FINITE_SET:
            raise CannotTell("the set may be infinite")
        if _key(name) not in self._sets:
            self._sets[_key(name)] = [0.5, 1.0, self._dice.choice((2.0, 3.0))]
        return self._sets[_key(name)]

    def _hump(self, key: _Key, place: int) -> tuple[float, float]:
        if (key, place) not in self._humps:
            self._humps[key, place] = self._between(0, 1.5), self._between(0.1, 0.3)
        return self._humps[key, place]

    def _cell(self, name: Term, indices: tuple[float, ...]) -> float:
        if math.isnan(sum(indices)):
            return math.nan
        cell = _key(name), indices
        if cell not in self._cells:
            self._cells[cell] = self._drawn(cell, name.args[0])
        self._read[cell] = None
        return self._cells[cell]

    def _drawn(self, cell: _Cell, domain: Term) -> float:
        options: Sequence[float]
        if domain.op is Op.RANGE:
            low, high = self._ends(domain, Op.RANGE)
            # A count of 1 hides many slips, and an index must stay within the counts.
            usual = (1, 2) if low == -math.inf else (2, 3, 4) if high == math.inf else (1, 2, 3, 4)
            options = [k for k in usual if low <= k <= high]
            options = options or [k for k in (low, high) if math.isfinite(k) and low <= high]
        elif domain.op is Op.INTERVAL:
            low, high = self._room[cell] = self._ends(domain, Op.INTERVAL)
            value = self._between(*self._spread)
            moved = (
                value,
                low + (high - low) * self._between(*_CHANCES),
                low + value,
                high - value,
            )
            options = [x for x in moved if low < x < high][:1]
        else:
            options = self._frame.members(domain)[0]
        if not options:
            raise CannotTell("no value was found in a name's domain")
        return float(self._dice.choice(options))

    def _ends(self, domain: Term, shape: Op) -> _Spread:
        if domain is REAL:
            return -math.inf, math.inf
        if domain.op is not shape:
            raise CannotTell("the domain has no ends")
        return self._frame.value(domain.args[0])[0], self._frame.value(domain.args[1])[0]

    def _between(self, low: float, high: float) -> float:
        return round(self._dice.uniform(low, high), 3)

    def shown(self, comparison: Term) -> Counterexample:
        self._frame, self._read = Frame(self, Meter()), {}
        left, right = (f"about {self.value(side):.5g}" for side in comparison.args)
        sets = [
            (name.text, f"{{{', '.join(f'{x:g}' for x in members)}}}")
            for (name, _), members in self._sets.items()
        ]
        values = (*sets, *map(self._described, self._read))
        if fault := self.fault(comparison):
            return Counterexample(values, undefined=show(fault), notes=(_ESTIMATED,))
        return Counterexample(values, left=left, right=right, notes=(_ESTIMATED,))

    def _described(self, cell: _Cell) -> tuple[str, str]:
        (name, count), indices = cell
        arguments, squares, rest = [], "", iter(indices)
        for place in range(count):
            hump = self._humps.get((cell[0], place))
            arguments.append(f"t{place + 1}" if hump else f"{next(rest):g}")
            squares += f" + {hump[1]:g} ({arguments[-1]} - {hump[0]:g})^2" if hump else ""
        head = f"{name.text}({', '.join(arguments)})" if count else name.text
        return head, f"{self._cells[cell]:.6g}" + (f"/(1{squares})^4" if squares else "")


def points_for(question: Question, meter: Meter | None = None) -> Iterator[Point]:
    """The same ones each time. None for a claim that has an expectation, or is no comparison."""
    claim = question.claim
    if claim.op not in COMPARISONS or claim.args[0].sort is not Sort.VALUE:
        return
    hypotheses = [part for each in question.hypotheses for part in conjuncts(each.term)]
    names = [name for term in (claim, *hypotheses) for name in term.symbols]
    if question.context.outcome or any(t.contains(Op.EXPECT) for t in (claim, *hypotheses)):
        return
    # One outcome is looked at, on which independence has no bearing.
    hypotheses = [each for each in hypotheses if each.op not in _INDEPENDENCE]
    meter = meter or Meter(_WORK)
    # A small power at the end of an integral is hard on the rule.
    spreads = _SPREADS[claim.contains(Op.INTEGRAL) :] if names else _SPREADS[:1]
    misses, shortfall = 0, _shortfall(all_of(*hypotheses, has_value(claim)))
    with suppress(CannotTell):
        for seed, spread in enumerate(spreads):
            point = Point(names, seed, spread, meter)
            if seed % 2 and shortfall is not ZERO:
                point.climb(shortfall)
            if point.meet(hypotheses):
                yield point
            elif (misses := misses + 1) > _MOST_MISSES and misses > seed:
                return


@lru_cache(maxsize=1 << 12)
def _shortfall(condition: Term) -> Term:
    """A term that is negative by as much as the inequalities in the condition fail."""
    if condition.op in (Op.GT, Op.GE, Op.LT, Op.LE):
        larger, smaller = condition.args[:: 1 if condition.op in (Op.GT, Op.GE) else -1]
        return make(Op.MIN, ZERO, sub(larger, add(smaller, number(fmpq(1, 100)))))
    if condition.op is Op.FORALL and is_finite(condition.args[0]):
        return make(Op.SUM, condition.args[0], _shortfall(condition.args[1]))
    parts = map(_shortfall, condition.args) if condition.op is Op.AND else ()
    return add(*(part for part in parts if part is not ZERO))


def seems_to_hold(question: Question) -> bool | None:
    """None if no point was found that meets its hypotheses and gives it a value."""
    truths = (point.holds(question.claim) for point in points_for(question))
    decided = (truth for truth in truths if truth is not None)
    return next(decided, None) and next(decided, True)
