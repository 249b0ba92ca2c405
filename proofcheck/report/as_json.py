"""A report as JSON. Fields may be added within a version, but none is changed or removed."""

import json
from dataclasses import asdict
from typing import Any

from proofcheck.results.gate import LENIENT, Gate
from proofcheck.results.steps import Report, Step
from proofcheck.results.verdict import Verdict

VERSION = 1


def render_json(report: Report, gate: Gate = LENIENT) -> str:
    counts = report.counts
    files = [
        {
            "path": file.path,
            "passed": file.passes(gate.strict),
            "is_document": file.is_document,
            "coverage": asdict(file.coverage),
            "steps": list(map(step_fields, file.steps)),
        }
        for file in report.files
    ]
    document = {
        "version": VERSION,
        "passed": gate.passes(report),
        "counts": {verdict.value: counts[verdict] for verdict in Verdict},
        "files": files,
    }
    return json.dumps(document) + "\n"


def step_fields(step: Step) -> dict[str, Any]:
    """The step's fields and its finding's, side by side."""
    fields = asdict(step)
    finding = fields.pop("finding")
    return {**fields, **finding}
