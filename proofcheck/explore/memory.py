"""Outcomes kept from one revision to the next, each with all that it could have rested on.

The judge's answer depends on the task's shape, and on the outcomes that it asks for. A shape is
everything about a task but its place. It takes in the earlier steps that the task cites, and all
the others too if the judge looked among them.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain

from proofcheck.checking.judge import line_of
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.reasons import UnknownReasonError, resolve
from proofcheck.checking.tasks import Assumption, Claim, Context, Fact, Facts, Hypothesis, Qed, Task
from proofcheck.explore.outlines import Outline, context_of
from proofcheck.results.steps import Finding
from proofcheck.terms.term import Term

_MOST_SHAPES = 200_000
_MOST_RECORDS = 4  # of one shape
_NAMES_A_LINE = re.compile(r"\blines? \d")

_Judged = Assumption | Claim | Qed
_Gist = tuple[Finding, frozenset[int], tuple[Term, ...]]  # an outcome, with hypotheses as shapes


@dataclass(frozen=True)
class _Record:
    surroundings: int | None  # the shape of all the earlier steps, if they were looked among
    asked: tuple[tuple[int, _Gist, int], ...]  # a place in the task's reach, its outcome, its line
    gist: _Gist


class Memory:
    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._records: dict[int, list[_Record]] = {}

    def about(self, outline: Outline) -> "Recollection":
        if len(self._numbers) > _MOST_SHAPES:
            self._numbers, self._records = {}, {}
        return Recollection(_Shapes(outline, self._numbers), self._records)


class Recollection:
    """The memory as it bears on one outline."""

    def __init__(self, shapes: "_Shapes", records: dict[int, list[_Record]]) -> None:
        self._shapes, self._records = shapes, records

    def recall(self, task: _Judged, known: Mapping[Task, Outcome]) -> Outcome | list[Task]:
        """Its outcome; or else the tasks, if any, whose outcomes might yet let it be recalled."""
        shape, wanted = self._shapes.of(task), list[Task]()
        for record in reversed(self._records.get(shape, []) if shape is not None else []):
            is_wide = record.surroundings is not None
            if is_wide and record.surroundings != self._shapes.around(task):
                continue
            reach = self._shapes.reach(task, is_wide)
            asked = [(reach[place], gist, line) for place, gist, line in record.asked]
            if any(t in known and self._seen(known[t]) != gist for t, gist, _ in asked):
                continue
            if missing := [other for other, _, _ in asked if other not in known]:
                wanted = wanted or missing
            elif finding := _relined(
                task, record.gist[0], [(was, t) for t, _, was in asked], known
            ):
                hypotheses = frozenset(self._shapes.hypotheses[h] for h in record.gist[1])
                return Outcome(finding, hypotheses, record.gist[2])
        return wanted

    def keep(
        self, task: _Judged, asked: set[Task], is_wide: bool, known: Mapping[Task, Outcome]
    ) -> None:
        shape, reach = self._shapes.of(task), self._shapes.reach(task, is_wide)
        if shape is None or known[task].finding.part or not asked.issubset(reach):
            return
        record = _Record(
            self._shapes.around(task) if is_wide else None,
            tuple(
                (place, self._seen(known[other]), line_of(other))
                for place, other in enumerate(reach)
                if other in asked
            ),
            self._gist(known[task]),
        )
        self._records[shape] = [*self._records.get(shape, []), record][-_MOST_RECORDS:]

    def _gist(self, outcome: Outcome) -> _Gist:
        shapes = frozenset(self._shapes.of_hypothesis[each] for each in outcome.hypotheses)
        return outcome.finding, shapes, outcome.conditions

    def _seen(self, outcome: Outcome) -> _Gist:
        """Without the lines that it rests on, which no other verdict depends on."""
        return self._gist(replace(outcome, finding=replace(outcome.finding, steps=())))


def _relined(
    task: Task, finding: Finding, asked: list[tuple[int, Task]], known: Mapping[Task, Outcome]
) -> Finding | None:
    """With the lines that the tasks are on now, if that can be done."""
    if finding.method == "proof" and isinstance(task, Claim) and task.proof:
        return replace(finding, steps=known[task.proof].finding.steps)
    moves = {(was, line_of(other)) for was, other in asked}
    if all(was == now for was, now in moves):
        return finding
    # Two of them may have shared a line, or a line number in different files.
    lines = [{now for was, now in moves if was == line} for line in finding.steps]
    if _NAMES_A_LINE.search(finding.message) or any(len(now) != 1 for now in lines):
        return None
    return replace(finding, steps=tuple(sorted(set[int]().union(*lines))))


def _imported(context: Context, facts: Iterable[Fact]) -> tuple[int, ...]:
    """The places of those that stand in other files, whose lines a finding leaves out."""
    if not context.imported:
        return ()
    return tuple(place for place, fact in enumerate(facts) if fact in context.imported)


class _Shapes:
    """Equal shapes get equal numbers, in this outline and in others."""

    def __init__(self, outline: Outline, numbers: dict[Hashable, int]) -> None:
        self._numbers = numbers
        self._known: dict[object, int] = {}
        self._cited: dict[Claim, tuple[Fact, ...]] = {}
        self.of_hypothesis: dict[Hypothesis, int] = {}
        # The judge tells hypotheses that read alike apart, so their shapes must differ.
        repeats: Counter[Hashable] = Counter()
        for each in outline.hypotheses:
            reading = (each.term, each.role, each.written, each.label)
            repeats[reading] += 1
            self.of_hypothesis[each] = self._number(reading, repeats[reading])
        self.hypotheses = {shape: each for each, shape in self.of_hypothesis.items()}

    def of(self, task: _Judged) -> int | None:
        """None if it cites something unknown, where the advice depends on every label."""
        if task not in self._known:
            try:
                self._known[task] = self._number(self._context(context_of(task)), *self._own(task))
            except UnknownReasonError:
                return None
        return self._known[task]

    def around(self, task: _Judged) -> int:
        inner = task.proof.facts if isinstance(task, Claim) and task.proof else ()
        context = context_of(task)
        imported = _imported(context, chain(inner, context.newest_facts()))
        return self._number(self._facts(inner), self._chain(context.facts), imported)

    def reach(self, task: _Judged, is_wide: bool) -> list[Task]:
        """The tasks that it may ask about. Equal shapes list their counterparts in one order."""
        tasks: list[Task] = list(context_of(task).assumptions)
        facts: list[Fact] = []
        if isinstance(task, Qed):
            tasks += task.steps
            facts += task.facts
        elif isinstance(task, Claim):
            tasks += [task.proof] if task.proof else []
            facts += self._cited.get(task, ())
            if is_wide:
                facts += [*(task.proof.facts if task.proof else ()), *task.context.newest_facts()]
        return [*tasks, *(other for fact in facts for other in fact.tasks)]

    def _own(self, task: _Judged) -> tuple[Hashable, ...]:
        if isinstance(task, Assumption):
            own = tuple(self.of_hypothesis[each] for each in task.hypotheses)
            return "assumption", own, task.run
        if isinstance(task, Qed):
            facts = self._facts(task.facts), _imported(task.context, task.facts)
            return "qed", task.claim, len(task.steps), facts
        reasons = resolve(task)
        self._cited[task] = reasons.facts
        facts = self._facts(reasons.facts), _imported(task.context, reasons.facts)
        cited = task.link.reasons is not None, reasons.rules, facts
        return task.kind, task.link.claim, task.claim, task.presupposed, cited, bool(task.proof)

    def _context(self, context: Context) -> int:
        if context not in self._known:
            self._known[context] = self._number(
                context.symbols,
                tuple(self.of_hypothesis[each] for each in context.hypotheses),
                context.outcome,
                len(context.assumptions),
                context.in_proof,
                context.unreadable,
            )
        return self._known[context]

    def _facts(self, facts: Iterable[Fact]) -> tuple[int, ...]:
        return tuple(
            self._number(
                *(fact.claim, fact.presupposed, self._context(fact.context)),
                *(len(fact.tasks), fact.label, fact.is_theorem),
            )
            for fact in facts
        )

    def _chain(self, facts: Facts | None) -> int:
        links = []
        while facts and facts not in self._known:
            links.append(facts)
            facts = facts.older
        shape = self._known[facts] if facts else -1
        for link in reversed(links):
            shape = self._known[link] = self._number(shape, self._facts([link.newest]))
        return shape

    def _number(self, *parts: Hashable) -> int:
        return self._numbers.setdefault(parts, len(self._numbers))
