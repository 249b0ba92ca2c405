"""The one gate through which a step is refuted: every candidate is replayed here first."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck.checking.obligations import Question
from proofcheck.checking.reducing.reductions import closed_forms
from proofcheck.models.display import describe
from proofcheck.models.instantiate import hunt
from proofcheck.models.model import Model
from proofcheck.models.replay import replay
from proofcheck.models.search import Effort, search
from proofcheck.models.shrink import shrink
from proofcheck.results.counterexample import Counterexample
from proofcheck.terms.build import mirrored
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import COMPARISONS
from proofcheck.terms.printing import show

_Values = tuple[tuple[str, str], ...]
_FURTHER_SEARCHES = 6


@dataclass(frozen=True)
class Refutation:
    """A model that has been replayed."""

    obligation: Obligation
    model: Model
    values: _Values  # of what was settled before the search

    def shown(self) -> Counterexample:
        smaller = shrink(self.obligation, self.model)
        model = smaller if replay(self.obligation, smaller) else self.model
        counterexample = describe(self.obligation, model)
        return replace(counterexample, values=(*self.values, *counterexample.values))


class Refuter:
    def __init__(self, question: Question) -> None:
        self.obligation, defined_away = question.for_models
        self._units = question.units
        self.passed = 0  # models of the hypotheses in which the claim held
        self.found: Refutation | None = None
        self._values = tuple((show(name), show(value)) for name, value in defined_away)

    def quickly(self) -> Refutation | None:
        """Cheap enough to run on every step."""
        return self._gate(self.obligation, self._search(Effort.QUICK)(self.obligation))

    def briefly(self) -> Refutation | None:
        """The quick search, in the closed forms too."""
        return self.quickly() or self._in_closed_forms

    def moderately(self) -> Refutation | None:
        return self._in_closed_forms or self._first(self._search(Effort.MODERATE), self._forms())

    def thoroughly(self) -> Refutation | None:
        return self._in_closed_forms or self._first(self._search(Effort.THOROUGH), self._forms())

    def stubbornly(self) -> Refutation | None:
        """With other seeds, for a claim that nothing has proved."""
        seeds = range(1, 1 + _FURTHER_SEARCHES) if self.passed else ()
        found = (self.accept(self._search(Effort.THOROUGH, s)(self.obligation)) for s in seeds)
        return next(filter(None, found), None)

    def by_solver(self) -> Refutation | None:
        """Finds the needles, but is slow to give up on a claim that is true."""
        return self._first(hunt, self._forms())

    def _first(
        self,
        find: Callable[[Obligation], Model | None],
        forms: Iterable[tuple[Obligation, _Values]],
    ) -> Refutation | None:
        found = (self._gate(obligation, find(obligation), values) for obligation, values in forms)
        return next(filter(None, found), None)

    def accept(self, model: Model | None) -> Refutation | None:
        return self._gate(self.obligation, model)

    def _forms(self) -> Iterator[tuple[Obligation, _Values]]:
        yield self.obligation, ()
        yield from self._closed_forms

    @cached_property
    def _in_closed_forms(self) -> Refutation | None:
        return self._first(self._search(Effort.QUICK), self._closed_forms)

    @cached_property
    def _closed_forms(self) -> list[tuple[Obligation, _Values]]:
        return [
            (form.obligation, tuple(form.values))
            for form in closed_forms(self.obligation, self._units)
        ]

    def _search(self, effort: Effort, seed: int = 0) -> Callable[[Obligation], Model | None]:
        def find(obligation: Obligation) -> Model | None:
            result = search(_smaller_side_first(obligation), effort, seed)
            self.passed += result.passed
            return result.model

        return find

    def _gate(
        self, obligation: Obligation, model: Model | None, values: _Values = ()
    ) -> Refutation | None:
        if model is None or replay(obligation, model) is None:
            return None
        self.found = Refutation(obligation, model, (*self._values, *values))
        return self.found


def _smaller_side_first(obligation: Obligation) -> Obligation:
    """So that the search's luck does not depend on which side the author wrote first."""
    claim = obligation.claim
    if claim.op not in COMPARISONS or claim.args[0].size <= claim.args[1].size:
        return obligation
    return replace(obligation, claim=mirrored(claim))
