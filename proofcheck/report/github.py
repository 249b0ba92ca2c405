"""A report as workflow commands, which GitHub Actions shows beside the lines of a pull request."""

from proofcheck.report.characters import printable
from proofcheck.report.notices import Notice, notices
from proofcheck.report.style import Style
from proofcheck.report.terminal import count_line
from proofcheck.results.gate import Gate
from proofcheck.results.steps import Report

_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})


def render_github(report: Report, gate: Gate, style: Style, root: str) -> str:
    """Users' text stands only inside commands, where it cannot begin another."""
    lines = [_annotation(notice) for notice in notices(report, gate.strict, root)]
    if shortfall := gate.shortfall(report):
        lines.append(_command({"title": "proofcheck (coverage)"}, shortfall))
    lines.append(count_line(report, Style()))
    return "".join(style.safe(line) + "\n" for line in lines)


def _annotation(notice: Notice) -> str:
    span = notice.step.span
    properties = {
        "title": f"proofcheck ({notice.step.verdict.value})",
        "file": printable(notice.path),
        "line": str(span.line),
        "endLine": str(span.end_line),
    }
    if span.line == span.end_line:  # GitHub takes columns only within one line
        properties |= {"col": str(span.column), "endColumn": str(span.end_column)}
    return _command(properties, notice.message)


def _command(properties: dict[str, str], message: str) -> str:
    listed = ",".join(f"{key}={text.translate(_IN_PROPERTIES)}" for key, text in properties.items())
    return f"::error {listed}::{message.translate(_IN_MESSAGES)}"
