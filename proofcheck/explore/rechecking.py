"""One revision's verdicts: recalled where they can be, and otherwise judged in a lane."""

from collections.abc import AsyncIterator, Sequence

from proofcheck.checking.judge import Judge, line_of
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.tasks import Fault, Task
from proofcheck.explore.judging import Judged, Needs, judge, packed, unpacked
from proofcheck.explore.lanes import Lane, LaneError
from proofcheck.explore.memory import Memory
from proofcheck.explore.outlines import Outline, span_of
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict


class Recheck:
    def __init__(self, outline: Outline, memory: Memory) -> None:
        self.outline = outline
        self.outcomes: dict[Task, Outcome] = {}
        self._packed: dict[int, bytes] = {}
        self._recollection = memory.about(outline)
        stuck: set[Task] = set()
        for task in outline.own:
            self._recall(task, stuck)

    async def findings(self, lane: Lane, line: int) -> AsyncIterator[tuple[Task, Finding]]:
        """For the text's tasks that were not recalled at once, starting with those on the line.

        A refutation there comes twice, the second time with its mends.
        """
        waiting = [task for task in self.outline.own if task not in self.outcomes]
        urgent = [task for task in waiting if stands_on(task, line)]
        unreported = set(waiting)
        later = sorted(waiting, key=lambda task: line_of(task) < line)
        for goal in [*urgent, *later]:
            pending = [goal]
            while pending:
                if task := self._recall(pending[-1], set()):
                    async for answer in self._judge(lane, task, task in urgent):
                        if isinstance(answer, Needs):
                            pending += [self.outline.tasks[n] for n in reversed(answer.numbers)]
                        else:
                            yield task, answer
                else:
                    task = pending.pop()
                if task in unreported and task in self.outcomes:
                    unreported.remove(task)
                    yield task, self.outcomes[task].finding

    def _recall(self, goal: Task, stuck: set[Task]) -> Task | None:
        """None if its outcome is known now, and otherwise the task to judge next for its sake."""
        pending = [goal]
        while pending:
            task = pending[-1]
            found: Outcome | Sequence[Task]
            if task in self.outcomes:
                pending.pop()
                continue
            if isinstance(task, Fault):
                found = Judge(lambda _: []).judge(task)
            else:
                found = [] if task in stuck else self._recollection.recall(task, self.outcomes)
            if isinstance(found, Outcome):
                self.outcomes[task] = found
            elif found:
                pending.append(found[0])
            else:
                stuck.update(pending)
                return task
        return None

    async def _judge(
        self, lane: Lane, task: Task, is_urgent: bool
    ) -> AsyncIterator[Needs | Finding]:
        outline = self.outline
        for other, outcome in self.outcomes.items():
            if outline.numbers[other] not in self._packed:
                self._packed[outline.numbers[other]] = packed(outline, outcome)
        number = outline.numbers[task]
        try:
            async for answer in lane.run(judge, outline.revision, number, self._packed, is_urgent):
                if not isinstance(answer, Judged):
                    yield answer
                    continue
                self.outcomes[task] = unpacked(outline, answer.outcome)
                if answer.is_repeatable and not isinstance(task, Fault):
                    asked = {outline.tasks[each] for each in answer.asked}
                    self._recollection.keep(task, asked, answer.looked_around, self.outcomes)
        except LaneError as error:
            self.outcomes[task] = Outcome(Finding(Verdict.UNKNOWN, str(error)))


def stands_on(task: Task, line: int) -> bool:
    span = span_of(task)
    return span.line <= line <= span.end_line
