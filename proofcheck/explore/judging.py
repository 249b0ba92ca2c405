"""Judging one task in a lane, and noting all that the verdict looked at."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from proofcheck.checking.judge import Judge
from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import Support
from proofcheck.checking.reasons import UnknownReasonError, resolve
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Claim, Task
from proofcheck.checking.truth import refuted
from proofcheck.explore.outlines import Outline
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.solvers.worker import worker


@dataclass(frozen=True)
class Judged:
    outcome: bytes  # see `packed`
    asked: frozenset[int]  # the tasks whose outcomes it read
    looked_around: bool  # for earlier steps that it does not cite
    is_repeatable: bool


class Needs(Exception):
    """These tasks must be judged first."""

    def __init__(self, numbers: Sequence[int]) -> None:
        super().__init__(numbers)
        self.numbers = numbers


def packed(outline: Outline, outcome: Outcome) -> bytes:
    """A hypothesis is known by its identity, so it travels as its number."""
    numbers = [outline.hypothesis_numbers.get(each) for each in outcome.hypotheses]
    known = [number for number in numbers if number is not None]
    return pickle.dumps((outcome.finding, known, outcome.conditions))


def unpacked(outline: Outline, data: bytes) -> Outcome:
    finding, numbers, conditions = pickle.loads(data)
    return Outcome(finding, frozenset(outline.hypotheses[n] for n in numbers), conditions)


def judge(
    outline: Outline, number: int, known: Mapping[int, bytes], is_urgent: bool
) -> Iterator[Judged | Needs | Finding]:
    """An urgent step's refutation comes ahead, as a bare finding, since its mends take longer."""
    task, losses = outline.tasks[number], worker.losses
    watched = _WatchedJudge(outline, known)
    try:
        if is_urgent and isinstance(task, Claim):
            yield from watched.quick_refutation(task)
        outcome = packed(outline, watched.judge(task))
    except Needs as needs:
        yield needs
    else:
        yield Judged(
            outcome, frozenset(watched.asked), watched.looked_around, worker.losses == losses
        )


class _WatchedJudge(Judge):
    def __init__(self, outline: Outline, known: Mapping[int, bytes]) -> None:
        super().__init__(self._look_up)
        self._outline, self._known = outline, known
        self.asked: set[int] = set()
        self.looked_around = False

    def quick_refutation(self, task: Claim) -> Iterator[Finding]:
        """The one that `judge` is about to find, if it is going to."""
        assumed = self._look_up(task.context.assumptions)
        if all(outcome.verdict is not Verdict.ERROR for outcome in assumed):
            with suppress(UnknownReasonError):
                resolve(task)
                question = Question.of(task)
                if refutation := Refuter(question).quickly():
                    yield refuted(question, refutation).finding

    def _look_up(self, tasks: Sequence[Task]) -> list[Outcome]:
        numbers = [self._outline.numbers[task] for task in tasks]
        if missing := [number for number in numbers if number not in self._known]:
            raise Needs(missing)
        self.asked.update(numbers)
        return [unpacked(self._outline, self._known[number]) for number in numbers]

    def nearby_supports(self, task: Claim, question: Question) -> Iterator[Support]:
        self.looked_around = True
        return super().nearby_supports(task, question)
