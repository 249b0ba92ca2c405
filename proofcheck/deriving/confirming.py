"""Asking the checker whether a step follows from its reasons, within a budget of work."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question
from proofcheck.checking.proofs import is_defined, is_true
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Context
from proofcheck.deriving.drafts import Ground, Reasons
from proofcheck.grading.difficulty import Difficulty
from proofcheck.grading.earlier import Trusting
from proofcheck.proving.budget import Budget
from proofcheck.proving.catalogue import ARITHMETIC, in_force
from proofcheck.proving.problem import Cost, Rule
from proofcheck.proving.prover import Attempt
from proofcheck.terms.build import all_of
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

# For one attempt. A failure uses them all, and a step that needs more is no small step.
_UNITS = {Cost.FREE: 3_000, Cost.LOW: 3_000, Cost.MIDDLE: 6_000, Cost.HIGH: 15_000}
_PER_ATTEMPT = 100  # for setting it up
_PER_SEARCH = 200
_PER_THEOREM = 1_000


class Examiner:
    """Raises OverBudgetError once the budget is spent."""

    def __init__(
        self, context: Context, budget: Budget, difficulty: Difficulty | None = None
    ) -> None:
        self.context, self.budget, self._difficulty = context, budget, difficulty
        self._attempts: dict[object, Attempt] = {}
        self._refuted: dict[Term, bool] = {}
        self._grounds: dict[tuple[Lemma, Term], Ground] = {}

    @property
    def withholds(self) -> bool:
        """Whether the problem is itself a known result, which its proof may not just quote."""
        return bool(self._difficulty and self._difficulty.withheld)

    def within(self, context: Context) -> "Examiner":
        return Examiner(context, self.budget, self._difficulty)

    def attempt(
        self,
        claim: Term,
        rules: Collection[str],
        grounds: Sequence[Ground] = (),
        cost: Cost = Cost.MIDDLE,
    ) -> Attempt:
        """Wherever the claim is defined."""
        return self._attempt(self._question(claim, grounds), in_force(rules), cost)

    def follows(self, claim: Term, reasons: Reasons, cost: Cost = Cost.MIDDLE) -> bool:
        """As the grader has it: a step that is the whole problem may not quote a known result."""
        if not self.attempt(claim, reasons.rules, reasons.grounds, cost).proved:
            return False
        difficulty = self._difficulty
        if difficulty is None or not difficulty.may_withhold:
            return True
        statement = all_of(*(link.claim for link in difficulty.problem.links))
        whole = Question(statement, (), self.context, (unfold(claim),))
        if not self._attempt(whole, [ARITHMETIC], Cost.LOW).proved:
            return True
        rules = [rule for rule in in_force(reasons.rules) if rule.name not in difficulty.withheld]
        return self._attempt(self._question(claim, reasons.grounds), rules, cost).proved

    def is_defined(self, claim: Term, given: Term, grounds: Sequence[Ground] = ()) -> bool:
        """Whether it has a value wherever the given term has."""
        self.budget.spend(_PER_ATTEMPT)
        question = self._question(claim, grounds)
        asked = replace(question, presupposed=(unfold(given),), units=_UNITS[Cost.LOW])
        return is_defined(asked, Cost.MIDDLE)

    def hypotheses_needed(self, claim: Term, rules: Collection[str]) -> list[str]:
        """The labels of those without which the rules do not give it."""
        hypotheses, needed = self.context.hypotheses, []
        labels = [h.label for h in self._question(claim, ()).hypotheses if h.label]
        costs = (Cost.FREE, Cost.LOW) if labels else ()
        cost = next((c for c in costs if self.attempt(claim, rules, (), c).proved), Cost.MIDDLE)
        for label in dict.fromkeys(labels):
            others = tuple(h for h in hypotheses if h.label != label)
            without = self.within(replace(self.context, hypotheses=others))
            needed += [] if without.attempt(claim, rules, (), cost).proved else [label]
        return needed

    def is_false(self, claim: Term) -> bool:
        """By the quick search, which costs far less than a proof that fails."""
        if claim not in self._refuted:
            self.budget.spend(_PER_SEARCH)
            question = Question(unfold(claim), (unfold(claim),), self.context)
            self._refuted[claim] = Refuter(question).quickly() is not None
        return self._refuted[claim]

    def ground(self, lemma: Lemma, claim: Term) -> Ground:
        """An earlier step or theorem, applied as it would be if a step with this claim cited it.

        An instance is left out if it has a premise that the hypotheses do not give.
        """
        if (lemma, claim) not in self._grounds:
            self.budget.spend(_PER_THEOREM)
            support = Trusting().support([lemma], self._question(claim, ()), cited=True)
            statements = tuple(
                statement
                for statement in support.statements
                if statement.op is not Op.IMPLIES
                or statement.random
                or not self.is_false(statement.args[0])
            )
            self._grounds[lemma, claim] = Ground(lemma.fact.label or "", statements, lemma)
        return self._grounds[lemma, claim]

    def _attempt(self, question: Question, rules: Sequence[Rule], cost: Cost) -> Attempt:
        key = question.claim, question.lemmas, tuple(map(id, rules)), cost
        if key not in self._attempts:
            self._attempts[key] = is_true(replace(question, units=_UNITS[cost]), rules, cost)
            self.budget.spend(_PER_ATTEMPT + self._attempts[key].spent)
        return self._attempts[key]

    def _question(self, claim: Term, grounds: Sequence[Ground]) -> Question:
        lemmas = tuple({s: None for ground in grounds for s in ground.statements})
        return Question(unfold(claim), (), self.context, lemmas)
