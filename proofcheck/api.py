"""The public API. The checker is imported on first use, which keeps `--help` quick."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from os import PathLike, fspath
from typing import Any

from proofcheck.grading.policy import GradingError, Policy
from proofcheck.results.counterexample import Counterexample, Table
from proofcheck.results.derived import Derived
from proofcheck.results.display import RENDERERS
from proofcheck.results.experiments import (
    SAMPLES,
    Estimate,
    Evaluation,
    ExperimentError,
    Expression,
    Simulation,
)
from proofcheck.results.grades import Grade, Mistake, ProblemGrade, Standing, Student
from proofcheck.results.steps import FileReport, Finding, Formula, Mend, Report, Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.collecting import collecting_seldom
from proofcheck.terms.span import Span

__all__ = [
    "Counterexample",
    "Derived",
    "Estimate",
    "Evaluation",
    "ExperimentError",
    "Expression",
    "FileReport",
    "Finding",
    "Formula",
    "Grade",
    "GradingError",
    "Mend",
    "Mistake",
    "Policy",
    "ProblemGrade",
    "Report",
    "Simulation",
    "Span",
    "Standing",
    "Step",
    "Student",
    "Table",
    "Verdict",
    "check",
    "check_text",
    "derive",
    "evaluate",
    "grade",
    "sample",
    "simulate",
]


@collecting_seldom()
def check(*paths: str | PathLike[str], jobs: int | None = None) -> Report:
    """Check proof files, and those in folders. A path that gives none is reported as an error.

    `jobs` is the number of processes. By default, large runs use every available core.
    No settings, baseline or cache are read.
    """
    from proofcheck.project.discovery import find_files, without_repeats
    from proofcheck.project.driver import check_found
    from proofcheck.project.settings import Settings

    if not paths:
        raise TypeError("check() needs at least one path")
    found = (each for path in paths for each in find_files(fspath(path), Settings()))
    return check_found(without_repeats(found), jobs=jobs)


@collecting_seldom()
def check_text(text: str, path: str = "<text>") -> FileReport:
    """Check a proof held in a string. Its `use` lines are relative to the folder of `path`."""
    from proofcheck.checking.batch import check_scripts
    from proofcheck.language.reader import read_text

    return check_scripts([read_text(text, path)], jobs=1).files[0]


@collecting_seldom()
def grade(
    assignment: str | PathLike[str],
    *submissions: str | PathLike[str],
    policy: Policy | None = None,
    jobs: int | None = None,
) -> list[Grade]:
    """Grade files, and the classes in folders and zips. Each student gets a grade.

    Raises GradingError if the assignment is faulty, or if a path gives no submission.
    """
    from proofcheck.grading.assignment import Assignment
    from proofcheck.grading.classes import grade_class
    from proofcheck.grading.grader import Grader
    from proofcheck.grading.roster import find_handins

    grader = Grader(Assignment(assignment), policy or Policy())
    with ExitStack() as zips:
        handins = find_handins([fspath(path) for path in submissions], [fspath(assignment)], zips)
        return list(grade_class(grader, handins, jobs))


def derive(path: str | PathLike[str]) -> Derived:
    """A proof file's text, with a proof for each theorem that lacks one. The file is not changed.

    Raises GradingError if the file could not be set as an assignment.
    """
    from proofcheck.deriving.deriver import Deriver

    deriver = Deriver(fspath(path))
    derivations = list(deriver.derivations())
    failures = tuple(each.failure for each in derivations if each.failure)
    return Derived(deriver.filled(derivations).decode(), failures)


def evaluate(
    source: str | PathLike[str] | FileReport,
    expression: str,
    *,
    assume: str = "",
    line: int | None = None,
) -> Evaluation:
    """The expression's exact value, or else the simplest form that is proved equal to it.

    `source` is a proof file, or what `check_text` returned. The expression is read at its end, or
    after `line`, with `assume` as further hypotheses. Raises ExperimentError.
    """
    from proofcheck.experiments.evaluating import evaluate_in
    from proofcheck.experiments.setting import setting_in

    return evaluate_in(setting_in(source, line, assume), expression)


def simulate(
    source: str | PathLike[str] | FileReport,
    expression: str,
    *,
    samples: int = SAMPLES,
    seed: int = 0,
    functions: Mapping[str, Callable[..., Any]] | None = None,
    assume: str = "",
    line: int | None = None,
) -> Simulation:
    """Estimate a number, such as a probability, by sampling a fully specified model.

    `functions` binds names declared by `fix` to callables, which take a numpy array for each
    argument and return one. The rest is as for `evaluate`.
    """
    from proofcheck.experiments.setting import setting_in
    from proofcheck.experiments.simulating import simulate_in

    return simulate_in(setting_in(source, line, assume), expression, samples, seed, functions or {})


def sample(
    source: str | PathLike[str] | FileReport,
    *expressions: str,
    samples: int = SAMPLES,
    seed: int = 0,
    functions: Mapping[str, Callable[..., Any]] | None = None,
    assume: str = "",
    line: int | None = None,
) -> list[Any]:
    """A numpy array for each random expression, of its values at the same outcomes.

    The arguments are as for `simulate`.
    """
    from proofcheck.experiments.setting import setting_in
    from proofcheck.experiments.simulating import sample_in

    return sample_in(setting_in(source, line, assume), expressions, samples, seed, functions or {})


def _in_a_notebook(result: object) -> str:
    from proofcheck.report.html.notebook import notebook_html

    return notebook_html(result)


RENDERERS["html"] = _in_a_notebook
