"""How much it takes to reach a problem's statement, with or without a student's steps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from proofcheck.checking.inference import Allowance, infer, needed_rules
from proofcheck.checking.judge import BEYOND_THE_SOLVER
from proofcheck.checking.obligations import Question
from proofcheck.checking.proofs import Support
from proofcheck.checking.tasks import Claim, Fact
from proofcheck.grading.assignment import BACKGROUND, Problem
from proofcheck.grading.earlier import MOST_FACTS, as_fact, as_stated, trusted
from proofcheck.proving.problem import Cost
from proofcheck.terms.build import all_of
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_OF_THE_BACKGROUND = (*BEYOND_THE_SOLVER, Op.ENTROPY, Op.DISTRIBUTED, Op.MINIMUM, Op.MAXIMUM)


def has_background(claim: Term) -> bool:
    """Whether the background has anything to say of it."""
    return any(
        part.op in _OF_THE_BACKGROUND or (part.op is Op.POW and part.args[1].op is not Op.NUMBER)
        for part in claim.subterms()
    )


class Difficulty:
    """Each measure is taken once for a whole class."""

    def __init__(self, problem: Problem, rules_per_step: int) -> None:
        self.problem = problem
        self.allowance = Allowance(problem.rules, rules_per_step)
        links = problem.links
        claim = all_of(*(link.claim for link in links))
        self._question = Question(claim, links[0].presupposed, problem.context)
        self._given = list(problem.context.newest_facts())[:MOST_FACTS]

    @property
    def may_withhold(self) -> bool:
        """False if nothing is `withheld`, as far as that is known without the long searches."""
        if "withheld" in vars(self):
            return bool(self.withheld)
        said = (self._question.claim, *(h.term for h in self._question.hypotheses))
        return any(map(has_background, said))

    @cached_property
    def withheld(self) -> frozenset[str]:
        """Background that would hand over the statement, so that restating it would be a proof.

        A statement that needs a named rule as well is an exercise in that rule. There, only the
        plain algebra of sums is left in force.
        """
        names = frozenset(BACKGROUND).difference(self.problem.allowed)
        if not self.may_withhold or not self._falls(self.allowance):
            return frozenset()
        if not self._falls(Allowance((), withheld=names - {"sums"})):
            names -= {"sums"}
        return frozenset() if self._falls(replace(self.allowance, withheld=names)) else names

    def is_lessened_by(self, steps: Sequence[Claim]) -> bool | None:
        """Whether the statement takes fewer rules with the steps than without them.

        Steps that are beside the point cannot change that. None if it takes too much to tell.
        """
        question = self._aided([*map(as_fact, reversed(steps)), *self._given][:MOST_FACTS])
        allowance, needed = replace(self.allowance, withheld=self.withheld), self._needed
        if needed is None:
            return allowance.attempt(question, allowance.rules, Cost.MIDDLE).proved or None
        fewer = [[name for name in needed if name != spared] for spared in needed]
        for cost in (Cost.FREE, Cost.MIDDLE):
            if any(allowance.attempt(question, names, cost).proved for names in fewer):
                return True
        # The steps may lead along another route than the one that was measured.
        other = needed_rules(question, allowance)
        return other is not None and len(other) < len(needed)

    @cached_property
    def _needed(self) -> tuple[str, ...] | None:
        allowance = replace(self.allowance, withheld=self.withheld)
        found = (needed_rules(q, allowance) for q in (self._question, self._aided(self._given)))
        return min((rules for rules in found if rules is not None), key=len, default=None)

    def _aided(self, facts: Sequence[Fact]) -> Question:
        support = as_stated(trusted(facts), self._question)
        return replace(self._question, lemmas=support.statements)

    def _falls(self, allowance: Allowance) -> bool:
        supports = [Support(), as_stated(trusted(self._given), self._question)]
        return infer(self._question, supports, allowance, Cost.HIGH).attempt.proved
