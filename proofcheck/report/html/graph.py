"""Which steps rest on which: the steps in order, with an arc from each to those beneath it.

Unlike a layered drawing, this needs no layout, and grows only with the steps and the arcs.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from math import log2
from textwrap import shorten

from proofcheck.report.html.markup import MARKS, text
from proofcheck.report.wording import title
from proofcheck.results.steps import Step

_ROW, _MARGIN = 26, 120  # pixels: of a step, and of the room for arcs
_LONGEST_TITLE = 96
_ASSUMED_AT = re.compile(r"line (\d+): ")


def supports(steps: Sequence[Step]) -> dict[int, list[int]]:
    """For each step that rests on others, their places in `steps`."""
    first_on: dict[tuple[str | None, int], int] = {}
    proofs: dict[int, int] = {}
    theorems: list[int] = []
    for place, step in enumerate(steps):
        first_on.setdefault((step.path, step.line), place)
        if step.kind == "theorem":
            theorems.append(place)
        elif step.kind == "qed":
            proofs.update(dict.fromkeys(_statement_of(step, steps, theorems), place))
    found = {}
    for place, step in enumerate(steps):
        if step.finding.method == "proof" and place in proofs:
            found[place] = [proofs[place]]
        elif lines := [line for line in _lines_under(step) if (step.path, line) in first_on]:
            found[place] = sorted({first_on[step.path, line] for line in lines} - {place})
    return {place: others for place, others in found.items() if others}


def _statement_of(qed: Step, steps: Sequence[Step], theorems: list[int]) -> Iterator[int]:
    """The links of the theorem that it closes, which are taken off the list."""
    while theorems and steps[theorems[-1]].name == qed.name:
        yield theorems.pop()


def _lines_under(step: Step) -> list[int]:
    stated = (_ASSUMED_AT.match(statement) for statement in step.finding.assumed)
    return [*step.finding.steps, *(int(match[1]) for match in stated if match)]


def graph_html(steps: Sequence[Step], anchor_of: Callable[[Step], str]) -> str:
    """Empty if each step stands alone."""
    edges = supports(steps)
    shown = sorted({*edges, *(other for others in edges.values() for other in others)})
    if not shown:
        return ""
    heights = {place: _ROW * row + _ROW // 2 for row, place in enumerate(shown)}
    nodes = []
    for place in shown:
        step, others = steps[place], edges.get(place, [])
        arcs = "".join(_arc(heights[place], heights[other]) for other in others)
        lines = ", ".join(str(steps[other].line) for other in others)
        tip = f"{step.verdict.value}; rests on {lines}" if others else step.verdict.value
        nodes.append(
            f'<a class="{step.verdict.value}" href="#{anchor_of(step)}"><title>{tip}</title>'
            f"{arcs}{_node(step, heights[place])}</a>"
        )
    return (
        '<details class="graph" open><summary>Which steps rest on which</summary>'
        "<p>Each arrow runs from a step to one that rests on it. "
        "A step that is not shown stands alone.</p>"
        f'<svg width="100%" height="{_ROW * len(shown)}">{"".join(nodes)}</svg></details>'
    )


def _arc(y: int, other_y: int) -> str:
    x = _MARGIN - 4
    bend = x - min(1.3 * x, 26 + 22 * log2(abs(y - other_y) / _ROW))
    y, other_y = (y - 3, other_y + 3) if other_y < y else (y + 3, other_y - 3)
    return f'<path d="M{x} {other_y}C{bend:.0f} {other_y} {bend:.0f} {y} {x} {y}m-5 -4l5 4l-6 3"/>'


def _node(step: Step, y: int) -> str:
    words = step.reading or title(step)
    if step.name:
        words = f"qed of {step.name}" if step.kind == "qed" else f"{step.name}: {words}"
    words = shorten(words, _LONGEST_TITLE, placeholder=" …")
    return (
        f'<text class="mark" x="{_MARGIN + 10}" y="{y + 5}">{MARKS[step.verdict]}</text>'
        f'<text class="number" x="{_MARGIN + 58}" y="{y + 5}">{step.line}</text>'
        f'<text x="{_MARGIN + 68}" y="{y + 5}">{text(words)}</text>'
    )
