"""A term about expectations as a function of a sample, with a confidence interval."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isfinite, sqrt

import numpy as np

from proofcheck.checking.legible import shown
from proofcheck.experiments.arrays import Array, Arrays, Bindings
from proofcheck.experiments.formulas import NotFixed, computable, formula, written_out
from proofcheck.experiments.planning import Plan
from proofcheck.experiments.sampling import Held, Sampler
from proofcheck.results.experiments import Estimate, ExperimentError
from proofcheck.terms.build import REAL, symbol
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Term

GROUPS = 20  # of the jackknife
_STUDENT, _NORMAL = 2.093, 1.960  # the 97.5% points, with GROUPS - 1 degrees of freedom and without
# An estimate may stand under these. Under a comparison, its error could flip the result for good.
_CONTINUOUS = frozenset(
    {
        *(Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW, Op.EXP, Op.LOG, Op.XLOG, Op.ABS, Op.MIN, Op.MAX),
        *(Op.SIN, Op.COS, Op.ARCTAN, Op.GAMMA, Op.PHI),
    }
)


class Statistic:
    """Each expectation becomes a mean over columns: terms with a value at each outcome."""

    def __init__(self, term: Term, plan: Plan, is_probability: bool) -> None:
        self._plan, self._is_probability = plan, is_probability
        self._columns: dict[Held, dict[Term, Term]] = {}  # each with the name that stands for it
        self._data: dict[Term, Array] = {}
        self._term = self._prepared(term, ())
        if not any(self._columns.values()) or not self._term.contains(Op.EXPECT, Op.ENTROPY):
            raise ExperimentError(
                "no probability or expectation here depends on a sample: use `eval`"
            )

    def _column(self, term: Term, held: Held) -> Term:
        self._plan.cover([term])
        count = sum(map(len, self._columns.values()))
        name = symbol("column", Kind.RANDOM, REAL, serial=count)
        return self._columns.setdefault(held, {}).setdefault(term, name)

    def _prepared(self, term: Term, held: Held) -> Term:
        op, args = term.op, term.args
        if op is Op.EXPECT:
            return self._mean(term, held)
        if op is Op.ENTROPY:
            parts = [self._discrete(part, ()) for part in args[0].args]
            return term.with_args([args[0].with_args(parts), args[1]])
        if term.contains(Op.EXPECT, Op.ENTROPY):
            if op in _CONTINUOUS:
                return term.with_args([self._prepared(arg, held) for arg in args])
            if op is Op.IF:
                branches = (self._prepared(arg, held) for arg in args[1:])
                return term.with_args([self._exact(args[0], held), *branches])
            if op is not Op.CHOICE and (longer := written_out(term)):
                return self._prepared(longer, held)
        return self._exact(term, held)

    def _exact(self, term: Term, held: Held) -> Term:
        term = computable(term, self._plan.context)
        return self._column(term, held) if term.symbols else term

    def _discrete(self, term: Term, held: Held) -> Term:
        term = computable(term, self._plan.context)
        self._plan.cover([term])
        if term.is_function or not self._plan.is_discrete(term):
            raise ExperimentError(
                f"{shown(term)} is not a discrete variable, so a sample cannot be split by "
                "its value: use a range of values"
            )
        return self._column(term, held)

    def _mean(self, term: Term, outer: Held) -> Term:
        integrand, given = term.args
        if term.random:
            with suppress(NotFixed):
                return self._exact(formula(term, self._plan.context), outer)
            if outer or any(v is not at and at.random for v, at in (c.args for c in given.args)):
                raise NotFixed(term)
        pinned = {computable(v, self._plan.context): at for v, at in pinned_values(given).items()}
        self._plan.cover(list(pinned))
        continuous = [variable for variable in pinned if not self._plan.is_discrete(variable)]
        if continuous and not term.random and self._plan.can_be_held(list(pinned)):
            continuous = list(pinned)
        elif term.random or not self._plan.can_be_held(continuous):
            continuous = []
        held = tuple((variable, pinned[variable]) for variable in continuous)
        conditions = []
        for condition in (c for c in given.args if c.args[0] not in continuous):
            variable, value = condition.args
            column = self._discrete(variable, held)
            at = column if value is variable else self._exact(value, held)
            conditions.append(condition.with_args([column, at]))
        return term.with_args([self._prepared(integrand, held), given.with_args(conditions)])

    def sample(self, sampler: Sampler, size: int) -> None:
        for held, names in self._columns.items():
            columns = sampler.columns(list(names), size, held)
            self._data.update(zip(names.values(), columns, strict=True))

    def estimates(self, sizes: Sequence[int]) -> Iterator[Estimate]:
        """From the first so many outcomes. A size that gives no finite interval is passed over."""
        for size in sizes:
            with np.errstate(all="ignore"):
                value, low, high = self._interval(size)
            if isfinite(value + low + high):
                yield Estimate(size, value, low, high)

    def _without(self, group: int, size: int) -> "_Rows":
        left_out = slice(group * size // GROUPS, (group + 1) * size // GROUPS)
        return _Rows({name: np.delete(data[:size], left_out) for name, data in self._data.items()})

    def _interval(self, size: int) -> tuple[float, float, float]:
        whole = _Rows({name: data[:size] for name, data in self._data.items()})
        value = float(np.ravel(whole.value(self._term))[0])
        if self._is_probability:
            return value, *_wilson(value, whole.trials(self._term))
        values = [np.ravel(self._without(g, size).value(self._term))[0] for g in range(GROUPS)]
        margin = _STUDENT * sqrt(GROUPS - 1) * float(np.std(values))
        return value, value - margin, value + margin


def _wilson(share: float, trials: float) -> tuple[float, float]:
    """Unlike the jackknife's interval, this has a width for an event that was never seen."""
    spread = _NORMAL**2 / max(trials, 1)
    centre = (share + spread / 2) / (1 + spread)
    margin = float(np.sqrt(spread * (share * (1 - share) + spread / 4))) / (1 + spread)
    return min(share, max(centre - margin, 0)), max(share, min(centre + margin, 1))


class _Rows(Arrays):
    def __init__(self, columns: dict[Term, Array]) -> None:
        self._columns = columns
        self._size = len(next(iter(columns.values())))
        self._means: dict[Term, Array] = {}

    def value(self, term: Term, bound: Bindings = ()) -> Array:
        if term.op is Op.ADD and term.random:
            # Nothing compares it, so its rounding errors are not worth the cost of removing.
            return sum(self.value(part, bound) for part in term.args)
        return super().value(term, bound)

    def other(self, term: Term, bound: Bindings) -> Array:
        if term.op is Op.SYMBOL:
            return self._columns[term]
        if term not in self._means:
            self._means[term] = self._mean(term) if term.op is Op.EXPECT else self._entropy(term)
        return self._means[term]

    def trials(self, probability: Term) -> float:
        """How many outcomes meet its conditions."""
        if probability.op is Op.DIV:
            return float(self.value(probability.args[1])) * self.trials(probability.args[1])
        return float(self._meeting(probability.args[1]).sum())

    def _meeting(self, given: Term) -> Array:
        kept = np.ones(self._size, bool)
        for variable, value in (condition.args for condition in given.args):
            if variable is not value:
                kept &= self.value(Term(Op.EQ, (variable, value))) == 1
        return kept

    def _classes(self, columns: Sequence[Term]) -> Array:
        """A number for each outcome, the same where all the columns agree."""
        classes = np.zeros(self._size, np.int64)
        for column in columns:
            order = np.argsort(values := self.value(column), kind="stable")
            ranked = values[order]
            own = np.empty(self._size, np.int64)
            own[order] = np.cumsum(~np.isclose(ranked, np.roll(ranked, 1), rtol=1e-13, atol=0))
            classes = np.unique(classes * (self._size + 1) + own, return_inverse=True)[1]
        return classes

    def _mean(self, term: Term) -> Array:
        values = np.broadcast_to(self.value(term.args[0]), self._size)
        given = term.args[1]
        if not given.args:
            return values.mean()
        kept = self._meeting(given)
        varying = [c.args[0] for c in given.args if c.args[0] is c.args[1]]
        if not varying:
            return values[kept].sum() / kept.sum()
        classes = self._classes(varying)
        totals = np.bincount(classes, np.where(kept, values, 0))
        return (totals / np.bincount(classes, kept))[classes]

    def _entropy(self, term: Term) -> Array:
        if any(np.isnan(self.value(column)).any() for column in term.args[0].args):
            return np.float64(np.nan)
        shares = np.bincount(self._classes(term.args[0].args)) / self._size
        return -(shares * np.log(shares)).sum()
