"""One grade, as text and as JSON."""

from dataclasses import asdict
from typing import Any

from proofcheck.grading.sheets import number
from proofcheck.report.as_json import step_fields
from proofcheck.report.style import Colour, Style
from proofcheck.report.terminal import render_faults
from proofcheck.results.grades import Grade, ProblemGrade, Standing
from proofcheck.results.steps import FileReport, Step

AWAITING = "This awaits the instructor's review, and has not been marked wrong."
_COLOURS = {Standing.ACCEPTED: Colour.GREEN, Standing.REJECTED: Colour.RED}


def score_of(graded: Grade | ProblemGrade) -> str:
    score = f"{number(graded.score)}/{number(graded.points)}"
    return f"{score} so far" if graded.needs_review else score


def headline(grade: Grade, style: Style) -> str:
    trouble = f" ({grade.trouble})" if grade.trouble else ""
    return style.safe(f"{grade.path}: {score_of(grade)}{trouble}")


def as_text(grade: Grade, style: Style) -> str:
    lines = [style.paint(headline(grade, style), Colour.BOLD)]
    for problem in () if grade.trouble else grade.problems:
        standing = style.paint(
            problem.standing.value, _COLOURS.get(problem.standing, Colour.YELLOW)
        )
        name, message = style.safe(problem.name), style.safe(problem.message)
        lines.append(f"  {name}: {score_of(problem)}, {standing}: {message}")
    steps = [step for problem in grade.problems for step in problem.steps]
    details = faults(grade, (*steps, *grade.notes), style, grade.path)
    return "\n".join([*lines, *["", details] * bool(details)]).rstrip() + "\n"


def faults(grade: Grade, steps: tuple[Step, ...], style: Style, path: str = "submission") -> str:
    """Each step that did not pass, with its place, the reason, and any counterexample."""
    return render_faults(FileReport(path, steps, grade.source), style)


def as_fields(grade: Grade) -> dict[str, Any]:
    problems = [
        {
            "name": problem.name,
            "accepted": problem.accepted,
            "score": problem.score,
            "points": problem.points,
            "standing": problem.standing.value,
            "message": problem.message,
            "mistakes": list(map(asdict, problem.mistakes)),
            "steps": list(map(step_fields, problem.steps)),
        }
        for problem in grade.problems
    ]
    return {
        "path": grade.path,
        "student": asdict(grade.student),
        "score": grade.score,
        "points": grade.points,
        "review": grade.needs_review,
        "trouble": grade.trouble or None,
        "problems": problems,
        "notes": list(map(step_fields, grade.notes)),
    }
