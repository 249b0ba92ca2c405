"""Searches for a counterexample that one student's step has made needless for the next."""

from collections.abc import Callable
from functools import lru_cache

from proofcheck.checking.refutation import Refuter
from proofcheck.models.model import Model
from proofcheck.models.search import Effort
from proofcheck.terms.obligation import Obligation


class ClassRefuter(Refuter):
    """Only searches that find nothing are remembered, since a model can be changed in place."""

    def _search(self, effort: Effort, seed: int = 0) -> Callable[[Obligation], Model | None]:
        afresh = super()._search(effort, seed)

        def find(obligation: Obligation) -> Model | None:
            if remembered := _fruitless(obligation, effort, seed):
                self.passed += remembered[0]
                return None
            before = self.passed
            if (model := afresh(obligation)) is None:
                remembered.append(self.passed - before)
            return model

        return find


@lru_cache(maxsize=1 << 12)
def _fruitless(obligation: Obligation, effort: Effort, seed: int) -> list[int]:
    """Empty until this search has found nothing. Then it holds how many models passed."""
    return []
