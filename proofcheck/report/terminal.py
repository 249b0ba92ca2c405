"""A report for a person at a terminal: a line for each step, and each fault explained."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence

from proofcheck.language.syntax import counted
from proofcheck.report.counterexample import failure_facts, model_lines
from proofcheck.report.excerpt import excerpt
from proofcheck.report.style import Colour, Style
from proofcheck.report.wording import (
    corrections,
    part_of_file,
    remarks,
    share_decided,
    tally,
    title,
)
from proofcheck.results.gate import LENIENT, Gate
from proofcheck.results.steps import FileReport, Finding, Report, Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.span import lines_of

_COLOURS = {
    Verdict.PROVED: Colour.GREEN,
    Verdict.VERIFIED: Colour.CYAN,
    Verdict.ASSUMED: Colour.BLUE,
    Verdict.UNKNOWN: Colour.YELLOW,
    Verdict.SKIPPED: Colour.FAINT,
    Verdict.UNJUSTIFIED: Colour.YELLOW,
    Verdict.SUSPECT: Colour.RED,
    Verdict.REFUTED: Colour.RED,
    Verdict.ERROR: Colour.RED,
}
_MOST_LINES_OF_A_FACT = 12


def render_text(report: Report, style: Style, quiet: bool = False, gate: Gate = LENIENT) -> str:
    """With `quiet`, only the faults and the count."""
    blocks: list[list[str]] = []
    for file in report.files:
        if not quiet:
            blocks.append(list(_listing(file, style)))
        blocks += fault_blocks(file, style, gate.strict)
    blocks.append([count_line(report, style)])
    if shortfall := gate.shortfall(report):
        blocks[-1].append(style.paint(shortfall, Colour.RED))
    return _joined(blocks)


def render_faults(file: FileReport, style: Style) -> str:
    """Only the faults."""
    return _joined(fault_blocks(file, style))


def fault_blocks(file: FileReport, style: Style, strict: bool = False) -> list[list[str]]:
    """For each fault, its lines. The first gives the place, the verdict and the message."""
    echoes = defaultdict(list)
    for step in file.steps:
        echoes[step.path, step.finding.same_slip].append(step.line)
    faults = file.faults(strict)
    return [list(_fault_lines(file, step, echoes[step.path, step.line], style)) for step in faults]


def _joined(blocks: Sequence[Sequence[str]]) -> str:
    return "\n".join("".join(line.rstrip() + "\n" for line in block) for block in blocks)


def _listing(file: FileReport, style: Style) -> Iterator[str]:
    decided = style.paint(share_decided(file.coverage), Colour.FAINT) if file.is_document else ""
    yield f"{style.paint(style.safe(file.path), Colour.BOLD)}  {decided}"
    if not file.steps:
        yield "  no steps to check"
        return
    gutter = 2 + len(str(max(step.line for step in file.steps)))
    marks = max(len(step.verdict.value) for step in file.steps)
    indent = gutter + marks + 4
    part = ""
    for step in file.steps:
        if part_of_file(step) != part:
            part = part_of_file(step)
            heading = style.shorten(part or file.path, style.columns - 2)
            yield "  " + style.paint(heading, Colour.BOLD)
        mark = style.paint(step.verdict.value.ljust(marks), _COLOURS[step.verdict])
        heading = style.shorten(title(step), style.columns - indent)
        yield f"{step.line:>{gutter}}  {mark}  {heading}"
        if step.verdict.accepted or (file.is_document and not step.verdict.flagged):
            for caveat in _caveats(step.finding):
                for line in _wrapped(caveat, style.columns - indent - 2, style):
                    yield " " * (indent + 2) + style.paint(line, Colour.FAINT)


def _caveats(finding: Finding) -> Iterator[str]:
    yield from remarks(finding)
    if finding.provided:
        yield f"provided {'; '.join(finding.provided)}"
    yield from (mend.advice for mend in finding.mends)
    yield from (f"rests on {assumed}" for assumed in finding.assumed)


def _fault_lines(
    file: FileReport, step: Step, echoes: Sequence[int], style: Style
) -> Iterator[str]:
    path, text = file.path_of(step), file.source_of(step)
    source = lines_of(text) if text else ()
    finding, colour = step.finding, _COLOURS[step.verdict]
    place = style.paint(f"{style.safe(path)}:{step.line}:{step.column}:", Colour.BOLD)
    message = style.safe(finding.message)
    yield f"{place} {style.paint(step.verdict.value + ':' * bool(message), colour)} {message}"
    gutter = 2 + len(str(step.span.end_line))
    yield from excerpt(source, step.span, gutter, colour, style)
    written = source[step.span.line - 1 : step.span.end_line]
    if step.reading and not (step.reading == step.text and step.text in "\n".join(written)):
        yield from _fact("read as", step.reading, gutter, style)
    for proviso in finding.provided:
        yield from _fact("provided", proviso, gutter, style)
    for assumed in finding.assumed:
        yield from _fact("rests on", assumed, gutter, style)
    if step.cell:
        yield from _fact("in", "cell {}, line {}".format(*step.cell), gutter, style)
    for echo in echoes:
        yield from _fact("note", f"the same slip breaks the step on line {echo}", gutter, style)
    if finding.counterexample:
        indent = " " * (gutter + 5)
        model = list(model_lines(finding.counterexample, style.columns - len(indent), style))
        if model:
            yield from _fact("counterexample", "", gutter, style)
            yield from (indent + line for line in model)
        for label, text in failure_facts(finding.counterexample, finding.message):
            yield from _fact(label, text, gutter, style)
    for advice, corrected in corrections(step):
        yield from _fact("help", advice, gutter, style)
        indent = " " * (gutter + len(" = help: "))
        for line in _wrapped(corrected, style.columns - len(indent), style):
            yield indent + style.paint(line, Colour.GREEN)


def _fact(label: str, text: str, gutter: int, style: Style) -> Iterator[str]:
    indent = gutter + len(f" = {label}: ")
    first, *rest = _wrapped(text, style.columns - indent, style) or [""]
    sign, heading = style.paint("=", Colour.BLUE), style.paint(f"{label}:", Colour.BOLD)
    yield f"{'':{gutter}} {sign} {heading} {first}"
    yield from (" " * indent + line for line in rest)


def _wrapped(text: str, columns: int, style: Style) -> list[str]:
    return textwrap.wrap(
        style.safe(text),
        columns,
        break_on_hyphens=False,
        max_lines=_MOST_LINES_OF_A_FACT,
        placeholder=" ...",
    )


def count_line(report: Report, style: Style) -> str:
    counts = report.counts
    total = f"{counted(counts.total(), 'step')} in {counted(len(report.files), 'file')}"
    parts = [
        style.paint(tally(counts[verdict], verdict), _COLOURS[verdict])
        for verdict in Verdict
        if counts[verdict]
    ]
    accepted = sum(step.baselined for file in report.files for step in file.steps)
    baseline = f" ({accepted} in the baseline)" if accepted else ""
    return f"{total}: {', '.join(parts)}{baseline}" if parts else total
