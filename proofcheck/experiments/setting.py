"""A place in a proof file: the names that an expression may use there, and what is assumed."""

from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path

from proofcheck.checking.judge import Judge
from proofcheck.checking.outline import outline
from proofcheck.checking.runner import Judgements
from proofcheck.checking.tasks import Claim, Context, Fault, Task
from proofcheck.language.lines import Source, split_statements
from proofcheck.language.reader import Reading, contents, expression_in
from proofcheck.language.scope import Scope, Serials
from proofcheck.language.statements import Invalid
from proofcheck.language.syntax import ReadError
from proofcheck.results.experiments import ExperimentError
from proofcheck.results.file_kinds import is_document
from proofcheck.results.steps import FileReport
from proofcheck.results.verdict import Verdict
from proofcheck.terms.term import Term

_MARKER = "theorem the_place_of_the_expression: true"


@dataclass(frozen=True)
class Setting:
    scope: Scope
    serials: Serials
    context: Context

    def read(self, expression: str) -> Term:
        if not expression.strip():
            raise ExperimentError("the expression is empty")
        term = expression_in(self.scope, self.serials, expression)
        if isinstance(term, Invalid):
            raise ExperimentError(
                f"in the expression, at column {term.span.column}: {term.message}"
            )
        return term


def setting_in(
    source: str | PathLike[str] | FileReport, line: int | None = None, assume: str = ""
) -> Setting:
    """After a line of a file, or at its end. What is to be assumed is added there."""
    path = source.path if isinstance(source, FileReport) else fspath(source)
    if is_document(path):
        raise ExperimentError(f"{path}: expected a proof file, not a document")
    try:
        text = Source(source.source if isinstance(source, FileReport) else contents(Path(path)))
    except ReadError as error:
        raise ExperimentError(f"{path}: {error.message}") from None
    if line is not None and not 1 <= line <= len(text.lines):
        raise ExperimentError(f"{path} has no line {line}")
    # A theorem marks the place, since the reader keeps the scope in which each one stands.
    before = text.lines if line is None else text.lines[: _end_of_statement(text, line)]
    added = [f"assume {' '.join(assume.splitlines())}"] if assume.strip() else []
    reading = Reading()
    script = reading.read("\n".join([*before, *added, _MARKER]), path)[0]
    tasks = outline(script)
    place = _Place(path, len(before), tasks)
    marker = place.marker()
    scope = reading.scopes[max(reading.scopes)]
    return Setting(scope, reading.serials, replace(marker.context, facts=None))


def _end_of_statement(text: Source, line: int) -> int:
    """Cutting a statement short could change what it says."""
    spans = (statement.span for statement in split_statements(text))
    return max([line, *(span.end_line for span in spans if span.line <= line)])


@dataclass
class _Place:
    path: str
    lines: int  # of the file, before those that were added
    tasks: list[Task]

    def marker(self) -> Claim:
        claims = (task for task in self.tasks if isinstance(task, Claim))
        marker = next((claim for claim in claims if claim.link.sign.line > self.lines), None)
        if marker is None:
            fault = next((f for f in reversed(self.faults) if not f.text), None)
            why = fault.message if fault else "choose a line where a theorem could stand"
            raise ExperimentError(f"{self.path}: {why}")
        context = marker.context
        if context.unreadable:
            faults = (f for f in self.faults if f.hides_hypothesis)
            fault = next((f for f in faults if f.span.line == context.unreadable), None)
            if fault is None:
                raise ExperimentError(f"{self.path}: a file that it uses has an unreadable line")
            raise self._error(fault.span.line, fault.message)
        judgements = Judgements(Judge)
        for assumption in context.assumptions:
            if (outcome := judgements.outcome(assumption)).verdict is Verdict.ERROR:
                raise self._error(assumption.span.line, outcome.finding.message)
        return marker

    @cached_property
    def faults(self) -> list[Invalid]:
        return [task.invalid for task in self.tasks if isinstance(task, Fault)]

    def _error(self, line: int, message: str) -> ExperimentError:
        place = f"{self.path}:{line}" if line <= self.lines else "in what is to be assumed"
        return ExperimentError(f"{place}: {message}")
