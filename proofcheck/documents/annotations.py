"""The statements of the proof language that come with a document, read and checked in order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofcheck.checking.judge import Judge
from proofcheck.checking.outline import outline_from
from proofcheck.checking.runner import Judgements, as_step
from proofcheck.checking.tasks import Context, Task
from proofcheck.documents.readers.located import Located, Sources
from proofcheck.language.expressions import EMPTY_SCOPE
from proofcheck.language.reader import Reading
from proofcheck.language.scope import Scope
from proofcheck.results.steps import Step

DIRECTIVES = ("ignore", "false")


@dataclass(frozen=True)
class Declared:
    """What the annotations so far have put in force."""

    scope: Scope = EMPTY_SCOPE
    context: Context = Context()  # noqa: RUF009


class Annotations:
    def __init__(self, sources: Sources) -> None:
        self.declared = Declared()
        self.judgements = Judgements(Judge)
        self._sources = sources
        self._reading = Reading()
        self._tasks: list[tuple[Task, Located, int]] = []

    @property
    def used(self) -> list[str]:
        """The files that `use` lines have sought."""
        return self._reading.sought

    def add(self, text: Located) -> None:
        place = self._sources.place_of(text)
        # Blank lines put each statement on its own line number, which messages refer to.
        above = place.span.line - 1
        script, scope = self._reading.read(
            "\n" * above + text.text, place.path, self.declared.scope
        )
        tasks, context = outline_from(self.declared.context, script.body)
        self.declared = Declared(scope, context)
        self._tasks += [(task, text, above) for task in tasks]

    def steps(self) -> Iterator[tuple[int, Step]]:
        """Each with its offset among the sources."""
        for task, text, above in self._tasks:
            step = as_step(task, self.judgements.outcome(task).finding)
            if step is not None:
                yield self._placed(step, text, above)

    def _placed(self, step: Step, text: Located, above: int) -> tuple[int, Step]:
        lines = [0, *(found.end() for found in re.finditer("\n", text.text))]

        def index(line: int, column: int) -> int:
            start = lines[min(max(line - above, 1), len(lines)) - 1]
            return min(max(start + column - 1, 0), len(text.text) - 1)

        span = step.span
        start, end = index(span.line, span.column), index(span.end_line, span.end_column - 1)
        offset = text.starts[index(step.line, step.column)]
        sign = self._sources.place(offset, offset)
        whole = self._sources.place(text.starts[start], text.ends[end]).span
        line, column = sign.span.line, sign.span.column
        return offset, replace(
            step, line=line, column=column, span=whole, path=sign.path, cell=sign.cell
        )
