"""A text's tasks and hypotheses, numbered alike in every process that reads it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from hashlib import sha256

from proofcheck.checking.outline import outline
from proofcheck.checking.tasks import Assumption, Claim, Context, Fact, Facts, Fault, Qed, Task
from proofcheck.explore.reading import Parsed, Reader
from proofcheck.language.statements import Have, Script
from proofcheck.language.walking import statements_in
from proofcheck.terms.span import Span


class OutdatedError(Exception):
    """A file that the text uses has changed since the server read it."""


@dataclass(frozen=True)
class Revision:
    """All that another process needs in order to arrive at the same outline."""

    path: str
    text: str
    digest: str  # of the text and of the files that it uses


class Outline:
    def __init__(self, parsed: Parsed) -> None:
        self.script: Script = parsed.script
        self.scopes = parsed.scopes
        digest = sha256(ascii((parsed.script.path, parsed.sources)).encode()).hexdigest()
        self.revision = Revision(parsed.script.path, parsed.sources[0], digest)
        self.own = outline(parsed.script)
        # The text's own come first, and then those of the files that it uses.
        self.tasks = list(self.own)
        self.numbers = {task: number for number, task in enumerate(self.own)}
        contexts = list(self._walk())
        self.hypotheses = list({h: None for context in contexts for h in context.hypotheses})
        self.hypothesis_numbers = {h: number for number, h in enumerate(self.hypotheses)}

    def statement_of(self, task: Claim) -> Have | None:
        """None for the covering of a `cases`."""
        found = (s for s in statements_in(self.script.body) if isinstance(s, Have))
        return next((have for have in found if any(x is task.link for x in have.links)), None)

    def chain_of(self, task: Claim) -> list[Claim]:
        have, number = self.statement_of(task), self.numbers[task]
        links = [id(link) for link in (have.links if have else [task.link])]
        first = number - links.index(id(task.link))
        return [each for each in self.own[first : first + len(links)] if isinstance(each, Claim)]

    def _walk(self) -> Iterator[Context]:
        """Numbers each task that another can ask about."""
        seen: set[Facts] = set()
        for task in self.tasks:
            if isinstance(task, Fault):
                continue
            context = context_of(task)
            yield context
            reached: list[Task] = list(context.assumptions)
            facts: list[Fact] = []
            if isinstance(task, Assumption):
                yield Context(hypotheses=task.hypotheses)
            elif isinstance(task, Qed):
                reached += task.steps
                facts += task.facts
            elif task.proof:
                reached.append(task.proof)
            link = context.facts
            while link and link not in seen:
                seen.add(link)
                facts.append(link.newest)
                link = link.older
            for fact in facts:
                yield fact.context
                reached += fact.tasks
            for other in reached:
                if other not in self.numbers:
                    self.numbers[other] = len(self.tasks)
                    self.tasks.append(other)


def span_of(task: Task) -> Span:
    if isinstance(task, Claim):
        return task.link.span
    return task.invalid.span if isinstance(task, Fault) else task.span


def context_of(task: Assumption | Claim | Qed) -> Context:
    return task.earlier if isinstance(task, Assumption) else task.context


class Outlines:
    def __init__(self, allowed: Collection[str] = ()) -> None:
        self._reader = Reader(allowed)
        self._last: Outline | None = None

    def read(self, text: str, path: str, deadline: float | None = None) -> Outline:
        self._last = Outline(self._reader.read(text, path, deadline))
        return self._last

    def at(self, revision: Revision) -> Outline:
        if self._last and self._last.revision.digest == revision.digest:
            return self._last
        found = self.read(revision.text, revision.path)
        if found.revision.digest != revision.digest:
            raise OutdatedError("a file that this one uses has just changed")
        return found
