"""Searches for a counterexample that one student's step has made needless for the next."""

from collections.abc import Callable
from functools import lru_cache

from proofcheck.checking.refutation import Refuter
from proofcheck.models.model import Model
from proofcheck.models.search import Effort, search
from proofcheck.terms.obligation import Obligation


class ClassRefuter(Refuter):
    """Only searches that find nothing are remembered, since a model can be changed in place."""

    def _search(self, effort: Effort, seed: int = 0) -> Callable[[Obligation], Model | None]:
        afresh = super()._search(effort, seed)

        def find(obligation: Obligation) -> Model | None:
            if (passed := _passed(obligation, effort, seed)) is None:
                return afresh(obligation)
            self.passed += passed
            return None

        return find


@lru_cache(maxsize=1 << 12)
def _passed(obligation: Obligation, effort: Effort, seed: int) -> int | None:
    result = search(obligation, effort, seed)
    return result.passed if result.model is None else None
