"""The typeset proof, and where each step stands in the editor."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from proofcheck.checking.runner import as_step
from proofcheck.checking.tasks import Assumption, Claim, Task
from proofcheck.explore.outlines import Outline, span_of
from proofcheck.report.html.chains import anchor
from proofcheck.report.html.listing import proof_html
from proofcheck.report.html.markup import MARKS, badge, badges
from proofcheck.results.steps import Finding, Step
from proofcheck.results.verdict import Verdict

# No step of a proof file is ever skipped, so that verdict can stand for the lack of one.
_PENDING = Finding(Verdict.SKIPPED)
_CHECKING = '<span class="badge pending"><span aria-hidden="true">…</span> checking</span>'
_DIVISION = re.compile(r'</div>|<div( class="step )?')


class ProofView:
    def __init__(self) -> None:
        self._written_out: dict[Hashable, Step | None] = {}  # the claims of the last revision

    def message(self, outline: Outline, findings: Mapping[Task, Finding]) -> dict[str, Any]:
        before, self._written_out = self._written_out, {}
        steps = {
            task: step
            for task in outline.own
            if (task in findings or not isinstance(task, Assumption))
            and (step := self._step(task, findings.get(task, _PENDING), before))
        }
        counts = Counter(step.verdict for step in steps.values())
        pending = counts.pop(_PENDING.verdict, 0)
        summary = badges(counts)
        summary += _CHECKING.replace("checking", f"{pending} to check") if pending else ""
        listing = proof_html(outline.script, steps.values())
        return {
            "revision": outline.revision.digest,
            "pieces": _pieces(listing.replace(badge(_PENDING.verdict), _CHECKING)),
            "summary": summary or "No steps yet",
            "steps": [_place(outline, task, step) for task, step in steps.items()],
        }

    def _step(
        self, task: Task, finding: Finding, before: Mapping[Hashable, Step | None]
    ) -> Step | None:
        if not isinstance(task, Claim) or finding.part:
            return as_step(task, finding)
        key = (task.kind, task.link, task.name)
        step = self._written_out[key] = before.get(key) or as_step(task, _PENDING)
        return step and replace(step, finding=finding)


def _pieces(listing: str) -> list[str]:
    """What lies between the steps' rows, and the rows, in turn: the page parses only what is new.

    The blocks lose the class that says if all in them is settled, which the page has no use for.
    """
    pieces, start, depth = [], 0, 0
    for tag in _DIVISION.finditer(listing):
        if depth:
            depth += -1 if tag[0] == "</div>" else 1
            if not depth:
                pieces.append(listing[start : tag.end()])
                start = tag.end()
        elif tag[1]:
            pieces.append(listing[start : tag.start()].replace(' settled"', '"'))
            start, depth = tag.start(), 1
    return [*pieces, listing[start:]]


def _place(outline: Outline, task: Task, step: Step) -> dict[str, Any]:
    is_pending, span = step.finding is _PENDING, span_of(task)
    return {
        "number": outline.numbers[task],
        "id": anchor(step),
        "line": step.line,
        "column": step.column,
        "from": span.line,
        "to": span.end_line,
        "verdict": "pending" if is_pending else step.verdict.value,
        "mark": "…" if is_pending else MARKS[step.verdict],
        "accepted": step.verdict.accepted,
        "finding": hash(step.finding) % 2**32,  # by which the page sees that it has changed
    }
