"""Reports to JSON and back."""

import json

from proofcheck.results.decoding import decoded
from proofcheck.results.steps import FileReport


def encode(report: FileReport) -> str:
    return json.dumps(report, default=vars, separators=(",", ":"))


def decode(text: str) -> FileReport:
    """Only for what `encode` wrote."""
    report: FileReport = decoded(FileReport, json.loads(text))
    return report
