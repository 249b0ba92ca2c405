"""Asking the solver about every model of a given shape at once.

`hunt(obligation)` looks for a counterexample on a few small shapes. `verify(obligation)` shows
that there is none on any shape up to a bound.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from flint import ctx

from proofcheck.models.candidates import attack
from proofcheck.models.closing import constants_in
from proofcheck.models.evaluate import PRECISIONS, Meter
from proofcheck.models.goals import premises, with_witnesses
from proofcheck.models.grounding_sets import MOST_OPTIONS
from proofcheck.models.model import Model, is_set
from proofcheck.models.search import Effort, obstacle, search
from proofcheck.models.shapes import Instance, Shape, counts_in
from proofcheck.models.shrink import shrink
from proofcheck.models.values import CannotTell, NoValue
from proofcheck.solvers.smt import Status
from proofcheck.terms.build import FALSE, TRUE, ZERO, all_of, gt, probability
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import listed
from proofcheck.terms.term import Term

LEAST_BOUND = 3
_HUNT_WORK, _HUNT_QUESTIONS = 25_000, 8
_VERIFY_WORK, _VERIFY_QUESTIONS = 120_000, 100
_MOST_SHAPES = 3000


@dataclass(frozen=True)
class Verification:
    """Exactly one of these is set."""

    bound: int | None = None  # there is no counterexample up to this size
    complete: bool = False  # nothing was unspecified, so there is none at all
    model: Model | None = None  # a counterexample, already replayed
    reason: str = ""  # why it gave up


def hunt(obligation: Obligation) -> Model | None:
    """A counterexample, already replayed. With the claim FALSE, any model of the hypotheses."""
    if obstacle(obligation):
        return None
    obligation = with_witnesses(obligation)
    meter, questions, asked = Meter(_HUNT_WORK), _HUNT_QUESTIONS, set()
    with ctx.workprec(PRECISIONS[0]):
        for shape in islice(_hunting_grounds(obligation), 200):
            if shape.sizes in asked:
                continue
            try:
                instance = Instance(obligation, shape, meter)
            except NoValue:
                return None
            if not instance.open_variables:
                asked.add(shape.sizes)
            questions -= _needs_solver(instance)
            status, model = attack(instance)
            if model or status is Status.UNKNOWN or not questions:
                return model
    return None


def _needs_solver(instance: Instance) -> bool:
    return instance.claim is not TRUE and FALSE not in instance.formulas


def _hunting_grounds(obligation: Obligation) -> Iterator[Shape]:
    sets = list(filter(is_set, obligation.symbols))
    counts = counts_in(obligation)
    terms = (*obligation.hypotheses, *counts)
    marks = [c for term in terms for c in constants_in(term) if type(c) is int and 3 < c < 60]
    largest = [3, 2, -2, *(mark + step for mark in marks[:2] for step in (0, 1))]
    for size, values in enumerate(([0, 1], [2, 1, 0, -1], largest), start=1):
        for chosen in product(*(_every_value(count) or values for count in counts)):
            sizes = (*((each, size) for each in sets), *zip(counts, chosen, strict=True))
            yield Shape(sizes, size)


def _every_value(count: Term) -> list[int] | None:
    """Its values, if they are so few that it does not count as unspecified."""
    values = listed(count.args[0])
    return [int(value.data) for value in values] if values and len(values) <= MOST_OPTIONS else None


def verify(obligation: Obligation) -> Verification:
    if reason := obstacle(obligation):
        return Verification(reason=reason)
    try:
        with ctx.workprec(PRECISIONS[0]):
            return _Verifier(with_witnesses(obligation)).run()
    except CannotTell as refusal:
        return Verification(reason=str(refusal))
    except NoValue:
        return Verification(reason="a domain is undefined")


class _Verifier:
    def __init__(self, obligation: Obligation) -> None:
        self.obligation = obligation
        self.sets = list(filter(is_set, obligation.symbols))
        self.counts = counts_in(obligation)
        self.is_bounded = bool(self.sets) or not all(map(_every_value, self.counts))
        self._meter, self._questions = Meter(_VERIFY_WORK), _VERIFY_QUESTIONS
        self._settled: set[tuple[tuple[Term, int], ...]] = set()

    def run(self) -> Verification:
        model = self._exhaust(LEAST_BOUND)
        if model is None and not self.is_bounded:
            return Verification(complete=True)
        bound = LEAST_BOUND
        if model is None:
            bound = max(bound, self._size_of_a_witness() + 1)
            model = self._exhaust(bound) if bound > LEAST_BOUND else None
        return Verification(model=model) if model else Verification(bound=bound)

    def _shapes(self, bound: int) -> list[Shape]:
        symbols = (*self.sets, *self.counts)
        ranges: list[Sequence[int]] = [range(1, bound + 1)] * len(self.sets)
        for count in self.counts:
            is_natural = _is_natural(count)
            ranges.append(_every_value(count) or range(0 if is_natural else -bound, bound + 1))
        choices = list(islice(product(*ranges), _MOST_SHAPES))
        if len(choices) == _MOST_SHAPES:
            raise CannotTell("there are too many sizes to try")
        choices.sort(key=lambda sizes: sum(map(abs, sizes)))
        return [Shape(tuple(zip(symbols, sizes, strict=True)), bound) for sizes in choices]

    def _exhaust(self, bound: int) -> Model | None:
        """A counterexample, or None if there is none up to the bound."""
        for shape in self._shapes(bound):
            if shape.sizes in self._settled:
                continue
            instance = Instance(self.obligation, shape, self._meter)
            self.is_bounded |= bool(instance.open_variables)
            self._questions -= _needs_solver(instance)
            if self._questions < 0:
                raise CannotTell("there are too many sizes to try")
            status, model = attack(instance)
            if model:
                return model
            if status is Status.UNKNOWN:
                raise CannotTell("the solver gave up on a finite model")
            if status is Status.SAT:
                raise CannotTell("the solver could not rule out a failure on a finite model")
            if not instance.open_variables:
                self._settled.add(shape.sizes)
        return None

    def _size_of_a_witness(self) -> int:
        """That of a replayed model which meets the hypotheses and the claim's premises."""
        premise = all_of(*premises(self.obligation.claim))
        met = gt(probability(premise), ZERO) if premise.random else premise
        # Mentioning the claim's symbols makes the witness give each of them a value.
        mentions = [Term(Op.DEFINED, (self.obligation.claim,))]
        question = Obligation((*self.obligation.hypotheses, met, *mentions), FALSE)
        witness = search(question, Effort.QUICK).model or hunt(question)
        witness = witness or search(question, Effort.THOROUGH).model
        if witness is None:
            raise CannotTell("no finite model was found that meets the hypotheses")
        size = self._size(witness)
        if size >= LEAST_BOUND:
            size = min(size, self._size(shrink(question, witness)))
        if size >= LEAST_BOUND and (smaller := hunt(question)):
            size = min(size, self._size(smaller))
        return size

    def _size(self, model: Model) -> int:
        """The least bound whose shapes cover the model."""
        sizes = {each: len(model.values[each].members) for each in self.sets}
        sizes |= {count: model.values[count] for count in self.counts}
        bounded = Instance(
            self.obligation, Shape(tuple(sizes.items()), 1), self._meter
        ).open_variables
        supports = [
            len(set(column)) for cell, column in model.columns.items() if cell[0] in bounded
        ]
        unspecified = [abs(size) for symbol, size in sizes.items() if not _every_value(symbol)]
        return max([0, *supports, *unspecified])


def _is_natural(count: Term) -> bool:
    domain = count.args[0]
    return domain.op is Op.RANGE and domain.args[0].op is Op.NUMBER and domain.args[0].data >= 0
