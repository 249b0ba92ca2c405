"""The grade of one submission, from its bytes."""

from dataclasses import dataclass

from proofcheck.checking.runner import as_step
from proofcheck.checking.tasks import Task
from proofcheck.documents.readers import read_document
from proofcheck.documents.readers.parts import UnreadableError
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.difficulty import Difficulty
from proofcheck.grading.layout import theorem_name
from proofcheck.grading.marker import Sitting
from proofcheck.grading.marks import Paper
from proofcheck.grading.policy import MOST_STEPS, Policy
from proofcheck.grading.submission import Submission, read_submission
from proofcheck.grading.transcript import Transcript
from proofcheck.language import limits
from proofcheck.language.lines import Source, split_statements
from proofcheck.language.syntax import nearest
from proofcheck.results.file_kinds import is_document
from proofcheck.results.grades import ProblemGrade, Standing
from proofcheck.results.steps import Finding, Step
from proofcheck.results.verdict import Verdict


@dataclass(frozen=True)
class Marked:
    """All of a grade that does not depend on whose submission it is."""

    problems: tuple[ProblemGrade, ...]
    trouble: str = ""
    notes: tuple[Step, ...] = ()
    source: str = ""


class Grader:
    def __init__(self, assignment: Assignment, policy: Policy) -> None:
        self.assignment, self.policy = assignment, policy
        self.difficulties = {
            name: Difficulty(problem, policy.rules_per_step)
            for name, problem in assignment.problems.items()
        }

    def ungraded(self, trouble: str, standing: Standing = Standing.REVIEW) -> Marked:
        problems = self.assignment.problems.values()
        grades = (ProblemGrade(p.name, p.points, 0, standing, trouble) for p in problems)
        return Marked(tuple(grades), trouble)

    def mark(self, content: bytes, suffix: str) -> Marked:
        """The suffix of the file's name picks the reader."""
        text = content.decode("utf-8-sig", errors="replace")
        if not text.strip():
            return self.ungraded("the file is empty", Standing.MISSING)
        if "\0" in text or text.startswith("%PDF"):
            return self.ungraded("the file is binary, not UTF-8 text")
        if len(text) > limits.FILE_SIZE and suffix != ".ipynb":
            return self.ungraded(f"the file is too large: the limit is {limits.FILE_SIZE} bytes")
        if not is_document(suffix) or (suffix == ".txt" and self._is_proof_file(text)):
            return self._marked(text, is_transcript=False)
        try:
            document = read_document(f"submission{suffix}", text, follow_inputs=False)
        except UnreadableError as error:
            return self.ungraded(error.message)
        transcript = Transcript(document, self.assignment)
        marked = self._marked(transcript.text, is_transcript=True)
        problems = tuple(map(transcript.placed, marked.problems))
        notes = tuple(map(transcript.placed_step, marked.notes))
        return Marked(problems, marked.trouble, notes, text[: limits.FILE_SIZE])

    def _is_proof_file(self, text: str) -> bool:
        return any(map(theorem_name, split_statements(Source(text))))

    def _marked(self, text: str, is_transcript: bool) -> Marked:
        source = Source(text)
        lines = split_statements(source)
        too_long = self.ungraded(f"it is too long: the limit is {MOST_STEPS} steps")
        if len(lines) > 4 * MOST_STEPS:
            return too_long
        submission = read_submission(self.assignment, source, lines, is_transcript)
        if sum(len(answer.tasks) for answer in submission.answers) > MOST_STEPS:
            return too_long
        theorems = [n for n in map(theorem_name, lines) if n and n not in self.assignment.theorems]
        if not submission.answers:
            names = ", ".join(self.assignment.problems)
            return self.ungraded(f"no problem was found in it; their names are: {names}")
        graded = self._grades(submission)
        problems = tuple(
            graded.get(name)
            or ProblemGrade(name, problem.points, 0, Standing.MISSING, _absent(name, theorems))
            for name, problem in self.assignment.problems.items()
        )
        notes = (as_step(n, Finding(Verdict.ERROR, n.invalid.message)) for n in submission.notes)
        return Marked(problems, "", tuple(filter(None, notes)), text)

    def _grades(self, submission: Submission) -> dict[str, ProblemGrade]:
        written = frozenset(task for answer in submission.answers for task in answer.tasks)
        failed: set[Task] = set()
        grades = {}
        for answer in submission.answers:
            name = answer.problem.name
            sitting = Sitting(self.assignment, self.difficulties[name], answer.qed, written, failed)
            grades[name] = Paper(answer, sitting).grade(self.policy.partial_credit)
        return grades


def _absent(name: str, theorems: list[str]) -> str:
    near = nearest(name, theorems)
    return f"no answer to `{name}` was found" + (f"; is `{near}` meant for it?" if near else "")
