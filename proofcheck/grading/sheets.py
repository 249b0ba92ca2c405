"""The instructor's spreadsheets: the gradebook and the review list."""

from collections.abc import Iterator, Mapping

from proofcheck.grading.assignment import Problem
from proofcheck.report.characters import printable
from proofcheck.results.grades import Grade
from proofcheck.results.verdict import Verdict

OVERRIDE_COLUMNS = ("student", "problem", "score", "comment", "digest")
# A row of the review list, with a score filled in, is an override.
REVIEW_COLUMNS = (*OVERRIDE_COLUMNS, "points", "reason", "path")
_LONGEST_CELL = 1000


def number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


def cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, even if it splits at semicolons."""
    parts = printable(text[:_LONGEST_CELL]).split(";")
    starts = tuple("=+-@＝＋－＠")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(starts) else part for part in parts)


def gradebook_columns(problems: Mapping[str, Problem]) -> list[str]:
    scores = [cell(f"{name} ({number(problem.points)})") for name, problem in problems.items()]
    return ["student", "name", *scores, "total", "out of", "late", "status", "feedback"]


def gradebook_row(grade: Grade, page: str) -> list[str]:
    """A score that awaits review is left blank, so that it cannot be uploaded as a zero."""
    scores = ["" if p.needs_review else number(p.score) for p in grade.problems]
    total = "" if grade.needs_review else number(grade.score)
    status = ": ".join(filter(None, ["review" if grade.needs_review else "graded", grade.trouble]))
    who = [cell(grade.student.id), cell(grade.student.name)]
    late = "late" if grade.student.late else ""
    return [*who, *scores, total, number(grade.points), late, cell(status), page]


def review_rows(grade: Grade) -> Iterator[list[str]]:
    for problem in grade.problems:
        if problem.needs_review:
            doubts = (Verdict.UNKNOWN, Verdict.VERIFIED)
            step = next((s for s in problem.steps if s.verdict in doubts), None)
            first = f" (line {step.line} is {step.verdict.value})" if step else ""
            who, points = [cell(grade.student.id), cell(problem.name)], number(problem.points)
            yield [
                *who,
                "",
                "",
                digest_cell(grade),
                points,
                cell(problem.message + first),
                cell(grade.path),
            ]


def digest_cell(grade: Grade) -> str:
    """With a letter in front, so that a spreadsheet keeps it as text."""
    return f"v{grade.digest}" if grade.digest else ""
