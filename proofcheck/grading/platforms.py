"""What a package runs on Gradescope or PrairieLearn, and the results that it writes there."""

import json
from html import escape
from pathlib import Path
from typing import Any

from proofcheck.grading.assignment import Assignment
from proofcheck.grading.classes import grade_class
from proofcheck.grading.feedback import AWAITING, faults
from proofcheck.grading.grader import Grader
from proofcheck.grading.policy import Policy
from proofcheck.grading.roster import sole_handin
from proofcheck.report.style import Style
from proofcheck.results.grades import Grade, ProblemGrade

_MOST_OUTPUT = 80_000  # characters in all: as JSON escapes, still within PrairieLearn's 1 MB


def grade_on_platform(bundle: Path, submission: str, results: Path) -> None:
    settings = json.loads((bundle / "settings.json").read_text(encoding="utf-8"))
    grader = Grader(Assignment(bundle / settings["assignment"]), Policy(**settings["policy"]))
    (grade,) = grade_class(grader, [sole_handin(submission)], jobs=1)
    fields = _for_gradescope if settings["platform"] == "gradescope" else _for_prairielearn
    results.parent.mkdir(exist_ok=True)
    results.write_text(json.dumps(fields(grade)), encoding="ascii")


def _for_gradescope(grade: Grade) -> dict[str, Any]:
    tests = [
        {
            "name": problem.name,
            "score": problem.score,
            "max_score": problem.points,
            "output": _output(grade, problem),
            "output_format": "text",
            "visibility": "visible",
            "tags": [problem.standing.value],
        }
        for problem in grade.problems
    ]
    return {
        "score": grade.score,
        "output": _overall(grade),
        "output_format": "text",
        "tests": tests,
    }


def _for_prairielearn(grade: Grade) -> dict[str, Any]:
    if grade.trouble:  # which costs the student no attempt
        return {"gradable": False, "format_errors": [escape(Style().safe(grade.trouble))]}
    tests = [
        {"name": p.name, "points": p.score, "max_points": p.points, "output": _output(grade, p)}
        for p in grade.problems
    ]
    score = grade.score / grade.points if grade.points else 0
    return {"gradable": True, "score": score, "output": _overall(grade), "tests": tests}


def _overall(grade: Grade) -> str:
    notes = Style().safe(grade.trouble) or faults(grade, grade.notes, Style())
    return notes[: _MOST_OUTPUT // (len(grade.problems) + 1)]


def _output(grade: Grade, problem: ProblemGrade) -> str:
    verdict = Style().safe(f"{problem.standing.value}: {problem.message}")
    awaiting = AWAITING if problem.needs_review else ""
    text = "\n\n".join(filter(None, [verdict, awaiting, faults(grade, problem.steps, Style())]))
    return text[: _MOST_OUTPUT // (len(grade.problems) + 1)]
