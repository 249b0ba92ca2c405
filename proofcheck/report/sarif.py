"""A report as SARIF 2.1.0, for code scanning services and editors."""

import json
import os
from typing import Any
from urllib.parse import quote

from proofcheck.report.notices import Notice, notices
from proofcheck.results.gate import Gate
from proofcheck.results.steps import Report
from proofcheck.results.verdict import Verdict

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULES = {
    Verdict.REFUTED: "The step is false or undefined in the counterexample shown.",
    Verdict.SUSPECT: "The step fails under what the document states, and a small edit mends it.",
    Verdict.UNJUSTIFIED: "The reasons cited do not give the step.",
    Verdict.ERROR: "The statement is unreadable or ill-formed.",
    Verdict.UNKNOWN: "The step could be neither proved nor refuted.",
    Verdict.SKIPPED: "The formula could not be read as a claim.",
}


def render_sarif(report: Report, gate: Gate, root: str, version: str) -> str:
    rules = [
        {"id": verdict.value, "shortDescription": {"text": text}}
        for verdict, text in _RULES.items()
    ]
    shortfall = gate.shortfall(report)
    invocation = {
        "executionSuccessful": True,
        "toolExecutionNotifications": (
            [{"level": "error", "message": {"text": shortfall}}] if shortfall else []
        ),
    }
    run = {
        "tool": {"driver": {"name": "proofcheck", "version": version, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": list(map(_result, notices(report, gate.strict, root))),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(notice: Notice) -> dict[str, Any]:
    step, span = notice.step, notice.step.span
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(notice.path)), "uriBaseId": "%SRCROOT%"},
        "region": {
            "startLine": span.line,
            "startColumn": span.column,
            "endLine": span.end_line,
            "endColumn": span.end_column,
        },
    }
    return {
        "ruleId": step.verdict.value,
        "ruleIndex": list(_RULES).index(step.verdict),
        "level": "error" if step.verdict.flagged else "warning",
        "message": {"text": _as_text(notice.message)},
        "locations": [{"physicalLocation": location}],
    }


def _as_text(message: str) -> str:
    """In a SARIF message, `{0}` is a placeholder and `[text](target)` a link."""
    return message.replace("{", "{{").replace("}", "}}").replace("](", "] (")
