"""How much it takes to reach a problem's statement, with or without a student's steps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from proofcheck.checking.inference import Allowance, infer, needed_rules
from proofcheck.checking.judge import Judge
from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import Support, is_true
from proofcheck.checking.tasks import Claim, Fact, Qed, Task
from proofcheck.grading.assignment import BACKGROUND, Problem, granted
from proofcheck.proving.catalogue import in_force
from proofcheck.proving.problem import Cost
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import all_of

MOST_FACTS = 30  # the nearest so many are in view of a step that does not cite them


class Trusting(Judge):
    """Takes every step for true, to see what would follow."""

    rules_for_conditions = in_force(())

    def __init__(self) -> None:
        super().__init__(lambda tasks: [*map(_taken_for_true, tasks)])

    def support(self, facts: Sequence[Fact], question: Question) -> Support:
        return self._support(self._lemmas([f for f in facts if f.tasks]), question, cited=True)

    def concludes(self, qed: Qed, facts: Sequence[Fact]) -> bool:
        """Whether these steps alone would give the theorem."""
        readable = tuple(fact for fact in facts if fact.tasks)
        return self._qed(replace(qed, steps=(), facts=readable)).verdict is Verdict.PROVED


def _taken_for_true(task: Task) -> Outcome:
    if not isinstance(task, Claim):
        raise TypeError("only a claim can be taken for true")
    return granted(Question(task.claim, task.presupposed, task.context))


def as_fact(task: Claim) -> Fact:
    return Fact(task.claim, task.presupposed, task.context, (task,), None, False)


class Difficulty:
    """Each measure is taken once for a whole class."""

    def __init__(self, problem: Problem, rules_per_step: int) -> None:
        self.problem = problem
        self.allowance = Allowance(problem.rules, rules_per_step)
        links = problem.links
        claim = all_of(*(link.claim for link in links))
        self._question = Question(claim, links[0].presupposed, problem.context)
        self._given = list(problem.context.newest_facts())[:MOST_FACTS]

    @cached_property
    def one_step(self) -> tuple[str, ...] | None:
        """The rules with which a single step gives the statement, if one does."""
        return self._in_one_step(self.allowance)

    @cached_property
    def withheld(self) -> frozenset[str]:
        """Background that would hand over the statement, so that restating it would be a proof.

        A statement that needs a named rule as well is an exercise in that rule. There, only the
        plain algebra of sums is left in force.
        """
        names = frozenset(BACKGROUND).difference(self.problem.allowed)
        if self.one_step is None:
            return frozenset()
        if self._in_one_step(Allowance((), withheld=names - {"sums"})) is None:
            names -= {"sums"}
        is_exercise = self._in_one_step(replace(self.allowance, withheld=names)) is not None
        return frozenset() if is_exercise else names

    def is_lessened_by(self, steps: Sequence[Claim]) -> bool | None:
        """Whether the statement takes fewer rules with the steps than without them.

        Steps that are beside the point cannot change that. None if it takes too much to tell.
        """
        facts = [*map(as_fact, reversed(steps)), *self._given]
        question = self._aided(facts[:MOST_FACTS])
        bare = replace(self.allowance, withheld=self.withheld)
        if self._needed is None:
            return needed_rules(question, bare) is not None or None
        fewer = ([name for name in self._needed if name != spared] for spared in self._needed)
        if any(is_true(question, bare.in_force(names), Cost.HIGH).proved for names in fewer):
            return True
        # The steps may lead along another route than the one that was measured.
        other = needed_rules(question, bare)
        return other is not None and len(other) < len(self._needed)

    @cached_property
    def _needed(self) -> tuple[str, ...] | None:
        allowance = replace(self.allowance, withheld=self.withheld)
        alone = needed_rules(self._question, allowance)
        aided = needed_rules(self._aided(self._given), allowance) if self._given else None
        return min((rules for rules in (alone, aided) if rules is not None), key=len, default=None)

    def _aided(self, facts: Sequence[Fact]) -> Question:
        return replace(self._question, lemmas=Trusting().support(facts, self._question).statements)

    def _in_one_step(self, allowance: Allowance) -> tuple[str, ...] | None:
        supports = dict.fromkeys([Support(), Trusting().support(self._given, self._question)])
        attempt = infer(self._question, supports, allowance, thorough=True).attempt
        return tuple(n for n in attempt.rules if n in allowance.rules) if attempt.proved else None
