"""The marks that a submission earns, with their grounds."""

from dataclasses import dataclass, field
from enum import Enum

from proofcheck.results.steps import Step


class Standing(str, Enum):
    """How a problem stands."""

    ACCEPTED = "accepted"
    PARTIAL = "partial"
    REJECTED = "rejected"
    MISSING = "missing"
    REVIEW = "review"  # the checker could not settle the mark, and the score is the least due
    OVERRIDDEN = "overridden"


@dataclass(frozen=True)
class Mistake:
    """A fault that counts. Steps that only carry it forward have none of their own."""

    line: int
    kind: str
    text: str  # the step, as written
    key: str  # the same for each student who makes this mistake


@dataclass(frozen=True)
class ProblemGrade:
    name: str
    points: float
    score: float
    standing: Standing
    message: str  # the grounds for the score
    steps: tuple[Step, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    accepted: bool = False  # by the checker, whatever an override says

    @property
    def needs_review(self) -> bool:
        return self.standing is Standing.REVIEW


@dataclass(frozen=True)
class Student:
    id: str  # unique within a class
    name: str
    late: bool = False


@dataclass(frozen=True)
class Grade:
    """Of one student's submission."""

    path: str
    student: Student
    problems: tuple[ProblemGrade, ...]
    trouble: str = ""  # why the submission could not be graded
    notes: tuple[Step, ...] = ()  # errors on lines that belong to no problem
    digest: str = ""  # of the submission's bytes
    source: str = field(default="", repr=False)

    @property
    def score(self) -> float:
        return round(sum(problem.score for problem in self.problems), 6)

    @property
    def points(self) -> float:
        return round(sum(problem.points for problem in self.problems), 6)

    @property
    def needs_review(self) -> bool:
        return any(problem.needs_review for problem in self.problems)
