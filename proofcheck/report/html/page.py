"""A report as one page that loads nothing and runs nothing: its filter is a style rule."""

from collections import Counter
from collections.abc import Sequence

from proofcheck.language.reader import read_text
from proofcheck.language.syntax import counted
from proofcheck.report.html.chains import anchor
from proofcheck.report.html.frame import framed
from proofcheck.report.html.graph import graph_html
from proofcheck.report.html.listing import document_html, document_prefix, proof_html
from proofcheck.report.html.markup import badge, badges, text
from proofcheck.report.wording import share_decided
from proofcheck.results.gate import LENIENT, Gate
from proofcheck.results.steps import FileReport, Report
from proofcheck.results.verdict import Verdict

_MEANINGS = {
    Verdict.PROVED: "true in every model",
    Verdict.VERIFIED: "true in every model up to a size, and no larger counterexample was found",
    Verdict.ASSUMED: "taken as given, and not checked",
    Verdict.UNKNOWN: "neither proved nor refuted",
    Verdict.SKIPPED: "could not be read as a claim",
    Verdict.UNJUSTIFIED: "does not follow from the reasons given",
    Verdict.SUSPECT: "false under all that the document states, and a small edit makes it true",
    Verdict.REFUTED: "false, or undefined, in the counterexample shown",
    Verdict.ERROR: "ill-formed, or under hypotheses that contradict each other",
}
_FILTER = (
    '<input type="checkbox" id="only-open">'
    '<label for="only-open">Show only what was not proved or verified</label>'
)


def render_html(report: Report, gate: Gate = LENIENT) -> str:
    name = report.files[0].path if len(report.files) == 1 else counted(len(report.files), "file")
    counts = report.counts
    sections = "\n".join(
        _section(file, f"f{number}-", gate, len(report.files) > 1)
        for number, file in enumerate(report.files, start=1)
    )
    is_filtered = any(not verdict.accepted for verdict in counts)
    body = f"""<header><h1>{text(name)}</h1>{summary_html(report, gate)}</header>
{_contents(report.files, gate)}{_FILTER * is_filtered}
<main>{sections}</main>
<footer>{_legend(counts)}</footer>"""
    return framed(f"{name}: proofcheck", body)


def file_html(file: FileReport, prefix: str = "") -> str:
    """A report holds only steps, so a proof is read again for what stands between them."""
    if file.is_document:
        listing = document_html(file, prefix)
    else:
        listing = proof_html(read_text(file.source, file.path), file.steps, prefix)
    return listing if file.steps else f'{listing}<p class="comment">No steps to check.</p>'


def summary_html(report: Report, gate: Gate = LENIENT) -> str:
    counts, shortfall = report.counts, gate.shortfall(report)
    return (
        f'<p class="counts">{_outcome(gate.passes(report))}{badges(counts)}</p>{_bar(counts)}'
        f'<p class="coverage">{text(shortfall or share_decided(report.coverage))}</p>'
    )


def _section(file: FileReport, prefix: str, gate: Gate, is_headed: bool) -> str:
    head = f"<h2>{text(file.path)}</h2>{summary_html(Report((file,)), Gate(gate.strict))}"
    graph = graph_html(file.steps, lambda step: anchor(step, document_prefix(file, step, prefix)))
    settled = " settled" * all(step.verdict.accepted for step in file.steps)
    return (
        f'<article class="file{settled}" id="{prefix}top">'
        f"{head * is_headed}{file_html(file, prefix)}{graph}</article>"
    )


def _contents(reports: Sequence[FileReport], gate: Gate) -> str:
    if len(reports) < 2:
        return ""
    items = "".join(
        f'<li>{_outcome(file.passes(gate.strict))}<a href="#f{number}-top">{text(file.path)}</a>'
        f"<span>{badges(Report((file,)).counts)}</span></li>"
        for number, file in enumerate(reports, start=1)
    )
    return f'<nav aria-label="Files"><ul>{items}</ul></nav>'


def _outcome(passes: bool) -> str:
    verdict, word = (Verdict.PROVED, "passes") if passes else (Verdict.REFUTED, "fails")
    return f'<strong class="outcome {verdict.value}">{word}</strong>'


def _bar(counts: Counter[Verdict]) -> str:
    parts, start = [], 0
    for verdict in (verdict for verdict in Verdict if counts[verdict]):
        parts.append(
            f'<rect class="{verdict.value}" x="{start}" width="{counts[verdict]}" height="1"/>'
        )
        start += counts[verdict]
    return (
        f'<svg class="bar" viewBox="0 0 {start or 1} 1" preserveAspectRatio="none" '
        f'aria-hidden="true">{"".join(parts)}</svg>'
    )


def _legend(counts: Counter[Verdict]) -> str:
    shown = (verdict for verdict in Verdict if counts[verdict])
    return (
        f"<dl>{''.join(f'<dt>{badge(each)}</dt><dd>{_MEANINGS[each]}</dd>' for each in shown)}</dl>"
    )
