"""The two ways in which proofcheck is run here."""

from unittest.mock import patch

from proofcheck.checking import judge
from proofcheck.checking.obligations import Question
from proofcheck.checking.outline import outline
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.reasons import resolve
from proofcheck.checking.runner import Judgements, as_step
from proofcheck.checking.tasks import Claim
from proofcheck.language.reader import read_text
from proofcheck.proving.problem import Cost
from proofcheck.results.verdict import Verdict


class _Judge(judge.Judge):
    def proves(self, task, cost):
        """With no search first, since a counterexample would hide an unsound rule."""
        question = Question.of(task)
        cited = [lemma for lemma in self.lemmas(resolve(task).facts) if lemma.verdict.accepted]
        support = self.support(cited, question, cited=True)
        if not cited:
            support = [Support(), *self.nearby_supports(task, question)][-1]
        outcome = proof(question, support, cost)
        return outcome is not None and outcome.verdict is Verdict.PROVED


class Run:
    """A file's steps, by line."""

    def __init__(self, text):
        judgements, self.steps, self._tasks = Judgements(_Judge), {}, {}
        self._judge = _Judge(lambda tasks: list(map(judgements.outcome, tasks)))
        with patch.object(judge, "mends", lambda *_: ()):  # they are slow, and give no verdict
            for task in outline(read_text(text, "<generated>")):
                if step := as_step(task, judgements.outcome(task).finding):
                    self.steps[step.line], self._tasks[step.line] = step, task

    def prover_alone_accepts(self, line, cost):
        task = self._tasks[line]
        return isinstance(task, Claim) and self._judge.proves(task, Cost[cost])
