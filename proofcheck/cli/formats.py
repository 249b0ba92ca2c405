"""The output formats of `proofcheck check`. Each is loaded only when it is asked for."""

import os

from proofcheck import __version__
from proofcheck.cli.console import output_style
from proofcheck.results.gate import Gate
from proofcheck.results.steps import Report


def _text(report: Report, gate: Gate, quiet: bool) -> str:
    from proofcheck.report.terminal import render_text

    return render_text(report, output_style(), quiet, gate)


def _json(report: Report, gate: Gate, quiet: bool) -> str:
    from proofcheck.report.as_json import render_json

    return render_json(report, gate)


def _github(report: Report, gate: Gate, quiet: bool) -> str:
    from proofcheck.report.github import render_github

    return render_github(report, gate, output_style(), _checkout())


def _junit(report: Report, gate: Gate, quiet: bool) -> str:
    from proofcheck.report.junit import render_junit

    return render_junit(report, gate)


def _sarif(report: Report, gate: Gate, quiet: bool) -> str:
    from proofcheck.report.sarif import render_sarif

    return render_sarif(report, gate, _checkout(), __version__)


def _html(report: Report, gate: Gate, quiet: bool) -> str:
    from proofcheck.report.html.page import render_html

    return render_html(report, gate)


def _checkout() -> str:
    """GitHub places a finding by its path from here, wherever the command is run."""
    return os.environ.get("GITHUB_WORKSPACE") or os.curdir


FORMATS = {
    "text": _text,
    "json": _json,
    "html": _html,
    "github": _github,
    "junit": _junit,
    "sarif": _sarif,
}
