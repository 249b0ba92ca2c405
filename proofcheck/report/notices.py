"""Faults as CI services want them: each with a place, a headline and an explanation."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from proofcheck.report.characters import printable
from proofcheck.report.style import Style
from proofcheck.report.terminal import fault_blocks
from proofcheck.results.steps import FileReport, Report, Step


@dataclass(frozen=True)
class Notice:
    path: str  # relative to the root of the checkout
    step: Step
    message: str  # of several lines, each printable


def notices(report: Report, strict: bool, root: str) -> Iterator[Notice]:
    for file in report.files:
        for step, explanation in explanations(file, strict):
            yield Notice(os.path.relpath(file.path_of(step), root), step, explanation)


def headline(step: Step) -> str:
    cell = f"in cell {step.cell[0]}, line {step.cell[1]}: " if step.cell else ""
    return printable(cell + (step.finding.message or step.verdict.value))


def explanations(file: FileReport, strict: bool) -> Iterator[tuple[Step, str]]:
    """Each fault, with what the terminal shows of it, but for the place."""
    for step, block in zip(file.faults(strict), fault_blocks(file, Style(), strict), strict=True):
        yield step, "\n".join([headline(step), *map(str.rstrip, block[1:])])
