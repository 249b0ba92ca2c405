"""The scores that the instructor sets in a spreadsheet, in place of the checker's."""

import csv
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from proofcheck.grading.assignment import Problem
from proofcheck.grading.policy import GradingError
from proofcheck.grading.sheets import OVERRIDE_COLUMNS, cell, digest_cell, number
from proofcheck.results.grades import Grade, ProblemGrade, Standing


@dataclass(frozen=True)
class _Override:
    line: int
    score: float
    comment: str
    digest: str  # of the submission that was marked, if that is given


class Overrides:
    """Raises GradingError on any row that cannot be followed. A row without a score is ignored."""

    def __init__(self, path: Path | None, problems: Mapping[str, Problem]) -> None:
        self._path, self._problems = path, problems
        self._rows: dict[tuple[str, str], _Override] = {}
        self._used: set[tuple[str, str]] = set()
        self._stale: list[str] = []
        if path is None:
            return
        try:
            with path.open(encoding="utf-8-sig", newline="") as stream:
                rows = csv.DictReader(stream, restval="", skipinitialspace=True, strict=True)
                rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
                if not set(OVERRIDE_COLUMNS[:3]) <= set(rows.fieldnames):
                    wanted = "student, problem and score, with commas between them"
                    raise self._error(1, f"the first line must name {wanted}")
                for row in rows:
                    self._add(row, rows.line_num)
        except OSError as error:
            raise GradingError(f"{path}: it cannot be read: {error.strerror}") from None
        except (UnicodeDecodeError, csv.Error) as error:
            raise GradingError(f"{path}: it is not a CSV file in UTF-8: {error}") from None

    def applied_to(self, grade: Grade) -> Grade:
        return replace(grade, problems=tuple(self._applied(p, grade) for p in grade.problems))

    def warnings(self) -> list[str]:
        """Of the rows that were not applied, once every grade has been seen."""
        unused = ((key[0], row) for key, row in self._rows.items() if key not in self._used)
        absent = [f"{self._path}:{row.line}: no student is known as {who}" for who, row in unused]
        return [*self._stale, *absent]

    def _applied(self, problem: ProblemGrade, grade: Grade) -> ProblemGrade:
        keys = ((who, problem.name) for who in (cell(grade.student.id), grade.student.id))
        if (key := next((key for key in keys if key in self._rows), None)) is None:
            return problem
        self._used.add(key)
        row = self._rows[key]
        if row.digest and row.digest != digest_cell(grade):
            changed = "the submission has changed since, so this override was not applied"
            self._stale.append(f"{self._path}:{row.line}: {changed}")
            return problem
        message = ": ".join(filter(None, ["marked by the instructor", row.comment]))
        return replace(problem, score=row.score, standing=Standing.OVERRIDDEN, message=message)

    def _add(self, row: dict[str, str], line: int) -> None:
        student, name, written = (row[column].strip() for column in OVERRIDE_COLUMNS[:3])
        if not written:
            return
        if name not in self._problems:
            raise self._error(line, f"the assignment has no problem `{name}`")
        if (student, name) in self._rows:
            raise self._error(line, f"line {self._rows[student, name].line} has set this score")
        try:
            score = float(written)
        except ValueError:
            score = math.nan
        points = self._problems[name].points
        if not 0 <= score <= points:
            raise self._error(line, f"the score must be a number from 0 to {number(points)}")
        comment, digest = (row.get(column, "").strip() for column in OVERRIDE_COLUMNS[3:])
        if None in row or not re.fullmatch("(v[0-9a-f]+)?", digest):
            raise self._error(line, "the cells do not fit the columns: quote any that has a comma")
        self._rows[student, name] = _Override(line, score, comment, digest)

    def _error(self, line: int, message: str) -> GradingError:
        return GradingError(f"{self._path}:{line}: {message}")
