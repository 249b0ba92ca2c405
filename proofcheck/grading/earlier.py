"""Earlier steps as grounds for a later one, and what would follow if they were all true."""

from collections.abc import Sequence
from dataclasses import replace

from proofcheck.checking.judge import Judge
from proofcheck.checking.lemmas import Lemma, restated
from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import Support
from proofcheck.checking.tasks import Claim, Fact, Qed, Task
from proofcheck.grading.assignment import granted
from proofcheck.proving.catalogue import in_force
from proofcheck.results.verdict import Verdict
from proofcheck.terms.term import Term

MOST_FACTS = 30  # the nearest so many are in view of a step that does not cite them


def as_fact(task: Claim) -> Fact:
    return Fact(task.claim, task.presupposed, task.context, (task,), None, False)


def names_in(question: Question) -> set[Term]:
    return set(question.claim.symbols).union(*(h.term.symbols for h in question.hypotheses))


def as_stated(lemmas: Sequence[Lemma], question: Question) -> Support:
    """Not applied to other values or variables, which makes every search much longer.

    A step about a constant that the question lacks, though, can serve only at other values.
    """
    known = names_in(question)

    def is_general(lemma: Lemma) -> bool:
        return any(not name.random and name not in known for name in lemma.fact.claim.symbols)

    statements = (s for x in lemmas for s in restated(x, question.context, is_general(x)))
    return Support(tuple(lemmas), tuple(dict.fromkeys(statements)))


def trusted(facts: Sequence[Fact]) -> list[Lemma]:
    """Those that could be read, as if they were proved."""
    return [Lemma(fact, tuple(map(_taken_for_true, fact.tasks))) for fact in facts if fact.tasks]


def _taken_for_true(task: Task) -> Outcome:
    if not isinstance(task, Claim):
        raise TypeError("only a claim can be taken for true")
    return granted(Question.of(task))


class Trusting(Judge):
    """Takes every step for true."""

    rules_for_conditions = in_force(())

    def __init__(self) -> None:
        super().__init__(lambda tasks: [*map(_taken_for_true, tasks)])

    def concludes(self, qed: Qed, facts: Sequence[Fact]) -> bool:
        """Whether these steps alone would give the theorem."""
        readable = tuple(fact for fact in facts if fact.tasks)
        return self.judge_qed(replace(qed, steps=(), facts=readable)).verdict is Verdict.PROVED
