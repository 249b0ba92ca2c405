"""Asking the checker whether a step follows from its reasons, within a budget of work."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question
from proofcheck.checking.proofs import is_defined, is_true
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Context
from proofcheck.grading.earlier import Trusting
from proofcheck.proving.budget import Budget
from proofcheck.proving.catalogue import in_force
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import Attempt
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

_UNITS = 8_000  # for one attempt: a step that needs more is no small step
_PER_ATTEMPT = 150  # for setting it up
_PER_SEARCH = 300
_PER_THEOREM = 500


@dataclass(frozen=True)
class Ground:
    """Something that a step may cite, and what it says there."""

    label: str
    statements: tuple[Term, ...]  # unfolded


class Examiner:
    """Raises OverBudgetError once the budget is spent."""

    def __init__(self, context: Context, budget: Budget, withheld: Collection[str] = ()) -> None:
        self.context, self.budget, self._withheld = context, budget, withheld
        self._attempts: dict[object, Attempt] = {}
        self._grounds: dict[tuple[Lemma, Term], Ground] = {}

    def within(self, context: Context) -> "Examiner":
        return Examiner(context, self.budget, self._withheld)

    def attempt(
        self,
        claim: Term,
        rules: Collection[str],
        grounds: Sequence[Ground] = (),
        cost: Cost = Cost.MIDDLE,
    ) -> Attempt:
        """Wherever the claim is defined."""
        question = self._question(claim, grounds)
        key = question.claim, question.lemmas, frozenset(rules), cost
        if key not in self._attempts:
            self._attempts[key] = is_true(question, in_force(rules), cost)
            self.budget.spend(_PER_ATTEMPT + self._attempts[key].spent)
        return self._attempts[key]

    def is_defined(self, term: Term, given: Term, grounds: Sequence[Ground] = ()) -> bool:
        """Whether the term has a value wherever the given one has."""
        self.budget.spend(_PER_ATTEMPT)
        question = replace(self._question(term, grounds), presupposed=(unfold(given),))
        return is_defined(question, Cost.MIDDLE)

    def is_false(self, claim: Term) -> bool:
        self.budget.spend(_PER_SEARCH)
        question = self._question(claim, ())
        return Refuter(replace(question, presupposed=(question.claim,))).quickly() is not None

    def ground(self, lemma: Lemma, claim: Term) -> Ground:
        """An earlier step or theorem, applied as it would be if a step with this claim cited it."""
        if (lemma, claim) not in self._grounds:
            self.budget.spend(_PER_THEOREM)
            support = Trusting().support([lemma], self._question(claim, ()))
            self._grounds[lemma, claim] = Ground(lemma.fact.label or "", support.statements)
        return self._grounds[lemma, claim]

    def _question(self, claim: Term, grounds: Sequence[Ground]) -> Question:
        lemmas = tuple({s: None for ground in grounds for s in ground.statements})
        return Question(unfold(claim), (), self.context, lemmas, _UNITS)
