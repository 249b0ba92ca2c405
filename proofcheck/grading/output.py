"""The folder that grading a class leaves."""

import csv
import hashlib
import re
import unicodedata
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from proofcheck.grading import sheets
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.pages import Summary, feedback_page
from proofcheck.results.grades import Grade, Student

OVERRIDES = "overrides.csv"
MARKS = ".marks"


def prepare(folder: Path) -> None:
    """An overrides file that is there already is the instructor's, and is left alone."""
    (folder / "feedback").mkdir(parents=True, exist_ok=True)
    if not (folder / OVERRIDES).exists():
        (folder / OVERRIDES).write_text(",".join(sheets.REVIEW_COLUMNS) + "\n", encoding="utf-8")


def recorded(
    grades: Iterable[Grade], assignment: Assignment, folder: Path
) -> Generator[Grade, None, None]:
    """Passes each grade on as it is written. The files of the class appear once all have been."""
    summary = Summary()
    with _replacing(folder / "gradebook.csv") as book, _replacing(folder / "review.csv") as review:
        gradebook, reviews = csv.writer(book), csv.writer(review)
        gradebook.writerow(sheets.gradebook_columns(assignment.problems))
        reviews.writerow(sheets.REVIEW_COLUMNS)
        for grade in grades:
            page = f"feedback/{_file_name(grade.student)}.html"
            (folder / page).write_text(feedback_page(grade), encoding="utf-8")
            gradebook.writerow(sheets.gradebook_row(grade, page))
            reviews.writerows(sheets.review_rows(grade))
            summary.add(grade)
            yield grade
    (folder / "summary.html").write_text(summary.page(), encoding="utf-8")


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    """An interrupted run leaves the old file, and never half a class."""
    partial = path.with_name(f".{path.name}")
    try:
        with partial.open("w", encoding="utf-8", newline="") as stream:
            yield stream
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _file_name(student: Student) -> str:
    """Plain letters, and different for each student even where case does not count."""
    plain = unicodedata.normalize("NFKD", student.name).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:40] or "student"
    return f"{words}-{hashlib.sha256(ascii(student.id).encode()).hexdigest()[:12]}"
