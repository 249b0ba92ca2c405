"""Checking one file: each task is judged once, when it is first needed."""

from collections.abc import Callable, Iterable, Sequence

from proofcheck.checking.judge import Judge, OutcomesOf
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.outline import outline
from proofcheck.checking.tasks import Assumption, Claim, Fault, Task
from proofcheck.language.reader import read_text
from proofcheck.language.statements import Script
from proofcheck.results.steps import FileReport, Finding, Formula, Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.latex import latex_sides
from proofcheck.terms.printing import show


class _NotJudgedYetError(Exception):
    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks = tasks


class Judgements:
    """Each task's outcome, found when it is first asked for."""

    def __init__(self, judge: Callable[[OutcomesOf], Judge]) -> None:
        self._outcomes: dict[Task, Outcome] = {}
        self._judge = judge(self._outcomes_of)

    def outcome(self, task: Task) -> Outcome:
        # A stack of our own, since a long file's steps can rest on each other thousands deep.
        pending = [task]
        while pending:
            try:
                if pending[-1] not in self._outcomes:
                    self._outcomes[pending[-1]] = self._judge.judge(pending[-1])
                pending.pop()
            except _NotJudgedYetError as needed:
                pending += reversed(needed.tasks)
        return self._outcomes[task]

    def _outcomes_of(self, tasks: Sequence[Task]) -> list[Outcome]:
        if missing := [task for task in tasks if task not in self._outcomes]:
            raise _NotJudgedYetError(missing)
        return [self._outcomes[task] for task in tasks]


class FileChecker:
    """Steps may be asked for in any order, with the same results."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._tasks = outline(script)
        self._judgements = Judgements(Judge)

    def __len__(self) -> int:
        return len(self._tasks)

    def step(self, index: int) -> Step | None:
        """None for a hypothesis that is in order."""
        task = self._tasks[index]
        return as_step(task, self._judgements.outcome(task).finding)

    def report(self, steps: Iterable[Step | None]) -> FileReport:
        return FileReport(self._script.path, tuple(filter(None, steps)), self._script.source)


def as_step(task: Task, finding: Finding) -> Step | None:
    if isinstance(task, Claim):
        link = task.link
        place = link.sign.line, link.sign.column, finding.part or link.span
        reading, formula = show(link.claim), Formula(*latex_sides(link.claim))
        return Step(task.kind, *place, link.text, reading, finding, task.name, formula=formula)
    if isinstance(task, Fault):
        span = task.invalid.span
        return Step("statement", span.line, span.column, span, task.invalid.text, None, finding)
    span = task.span
    if not isinstance(task, Assumption):
        return Step("qed", span.line, span.column, span, "qed", None, finding, task.name)
    if finding.verdict is Verdict.PROVED:
        return None
    return Step("assume", span.line, span.column, span, task.text, None, finding)


def check_text(text: str, path: str = "<text>") -> FileReport:
    checker = FileChecker(read_text(text, path))
    return checker.report(map(checker.step, range(len(checker))))
