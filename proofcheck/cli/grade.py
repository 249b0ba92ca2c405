"""`proofcheck grade`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from proofcheck.cli.console import Status, complain, job_count, output_style, write_output
from proofcheck.cli.progress import ProgressBar
from proofcheck.grading.policy import GradingError, Policy
from proofcheck.results.grades import Grade

if TYPE_CHECKING:
    from proofcheck.grading.grader import Grader


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "grade",
        help="grade proofs against an assignment",
        description="Grade each submission's proofs of an assignment's theorems.",
        epilog="The exit status is 0 once all are graded, whatever their marks; 1 if --audit finds "
        "a fault; and 2 if the command could not run.",
    )
    add = parser.add_argument
    add("assignment", metavar="ASSIGNMENT", help="a proof file whose theorems have no proofs")
    # With `*`, argparse would refuse submissions that come after an option.
    add(
        "submissions",
        nargs="+",
        metavar="SUBMISSION",
        help="a proof file or document; or a folder or zip of a whole class",
    ).required = False
    add("--format", choices=("text", "json"), default="text", help="default: text")
    add("-j", "--jobs", type=job_count, metavar="N", help="processes (default: one for each core)")
    add(
        "-o", "--out", type=Path, metavar="FOLDER", help="write a gradebook, feedback and a summary"
    )
    add("--overrides", type=Path, metavar="CSV", help="default: overrides.csv in the --out folder")
    add = parser.add_argument_group("policy").add_argument
    add("--rules-per-step", type=int, default=Policy.rules_per_step, metavar="N", help="default: 1")
    add(
        "--partial-credit",
        type=float,
        default=Policy.partial_credit,
        metavar="SHARE",
        help="the share of the points kept at each mistake; 0 for none (default: %(default)s)",
    )
    add(
        "--cpu-seconds",
        type=float,
        default=Policy.cpu_seconds,
        metavar="N",
        help="the limit for one submission (default: %(default)s)",
    )
    add = parser.add_argument_group("setting an assignment").add_argument
    add(
        "--audit",
        action="store_true",
        help="fail if a problem falls to one step, or a model solution given is not accepted",
    )
    add("--gradescope", type=Path, metavar="ZIP", help="write an autograder")
    add("--prairielearn", type=Path, metavar="FOLDER", help="write an externally graded question")
    add("--image", default="proofcheck-grader", help="the question's Docker image")
    parser.set_defaults(run=run)


def run(options: Namespace) -> Status:
    try:
        return _run(options)
    except OSError as error:
        place = error.filename or "the output"
        raise GradingError(f"{place} cannot be written: {error.strerror}") from None


def _run(options: Namespace) -> Status:
    from proofcheck.grading.assignment import Assignment
    from proofcheck.grading.audit import short_cuts
    from proofcheck.grading.grader import Grader
    from proofcheck.grading.output import MARKS
    from proofcheck.grading.packages import write_gradescope, write_prairielearn

    if not (options.submissions or options.audit or options.gradescope or options.prairielearn):
        raise GradingError("give the submissions to grade, or --audit to check the assignment")
    policy = Policy(options.rules_per_step, options.partial_credit, options.cpu_seconds)
    grader = Grader(Assignment(options.assignment), policy)
    # A student who checks their own work is not told of a short cut.
    is_first_run = options.out and not (options.out / MARKS).exists()
    is_instructor = options.audit or is_first_run or options.gradescope or options.prairielearn
    warnings = list(short_cuts(grader)) if is_instructor else []
    for warning in warnings:
        complain(f"{options.assignment}: {warning}")
    if options.gradescope:
        write_gradescope(grader, options.gradescope)
    if options.prairielearn:
        write_prairielearn(grader, options.prairielearn, options.image)
    status = _grade(grader, options) if options.submissions else Status.PASSED
    if options.audit and not warnings and options.format == "text":
        write_output("no problem falls to one step\n")
    return max(status, Status.FAILED) if options.audit and warnings else status


def _grade(grader: "Grader", options: Namespace) -> Status:
    from proofcheck.grading import output
    from proofcheck.grading.classes import grade_class
    from proofcheck.grading.overrides import Overrides
    from proofcheck.grading.roster import find_handins

    out, assignment = options.out, grader.assignment
    own = [*(s.path for s in assignment.scripts()), *filter(None, [out, options.overrides])]
    failed = False

    def watched(grades: Iterable[Grade]) -> Iterator[Grade]:
        nonlocal failed
        for grade in grades:
            bar.wipe()
            failed |= not all(problem.accepted for problem in grade.problems)
            yield overrides.applied_to(grade)

    with ExitStack() as stack:
        handins = find_handins(options.submissions, own, stack)
        if out:
            output.prepare(out)
        overrides = Overrides(
            options.overrides or (out and out / output.OVERRIDES), assignment.problems
        )
        bar = stack.enter_context(ProgressBar(sys.stderr, unit="submissions"))
        kept_in = out and out / output.MARKS
        grades = watched(grade_class(grader, handins, options.jobs, kept_in, bar.update))
        if out:
            grades = stack.enter_context(closing(output.recorded(grades, assignment, out)))
        pieces = _as_json(grades) if options.format == "json" else _as_text(grades, out)
        unwritten = sum(not write_output(piece) for piece in pieces)
    for warning in overrides.warnings():
        complain(warning)
    if unwritten:
        return Status.COULD_NOT_RUN
    return Status.FAILED if options.audit and failed else Status.PASSED


def _as_json(grades: Iterable[Grade]) -> Iterator[str]:
    from proofcheck.grading.feedback import as_fields
    from proofcheck.report.as_json import VERSION

    before = f'{{"version": {VERSION}, "submissions": ['
    for grade in grades:
        yield before + json.dumps(as_fields(grade))
        before = ", "
    yield "]}\n"


def _as_text(grades: Iterable[Grade], out: Path | None) -> Iterator[str]:
    """With a folder for the details, only a line for each."""
    from proofcheck.grading.feedback import as_text, headline

    style, count, reviews = output_style(), 0, 0
    for count, grade in enumerate(grades, start=1):
        reviews += grade.needs_review
        yield f"{headline(grade, style)}\n" if out else "\n" * (count > 1) + as_text(grade, style)
    if out:
        yield (
            style.safe(f"{count} graded, {reviews} for review; see {out / 'gradebook.csv'}") + "\n"
        )
