"""Many files checked at once, by several processes.

Proofs are read first and the jobs forked afterwards, so only step numbers and results travel.
"""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from proofcheck.checking.jobs import available_cores, in_jobs
from proofcheck.checking.outline import outline
from proofcheck.checking.runner import FileChecker, as_step
from proofcheck.language.statements import Script
from proofcheck.results.bugs import as_a_bug
from proofcheck.results.steps import FileReport, Finding, Report, Step
from proofcheck.results.verdict import Verdict
from proofcheck.solvers.worker import worker
from proofcheck.terms.span import Span

Progress = Callable[[int, int], None]  # the steps done, and their total
_Place = tuple[int, int]  # the index of a file, and of a step in it
_Result = Step | FileReport | Finding | None  # a bare finding says why the step was not checked
_Outcome = tuple[_Result, bool]  # and whether another run would give the same
_Results = Generator[tuple[_Place, _Outcome], None, None]

# Each job starts its own solver, so less work than this is done sooner without them.
_SECONDS_WORTH_JOBS = 0.5
_SECONDS_OF_TRIAL = 0.2
# A run may have to check earlier steps of its file again, so very short ones do not pay.
_SHORTEST_RUN = 4


@dataclass(frozen=True)
class WholeFile:
    """A file whose steps cannot be shared out, and which therefore counts as one."""

    path: str
    check: Callable[[str], FileReport]

    def __len__(self) -> int:
        return 1

    def step(self, index: int) -> FileReport:
        return self.check(self.path)


_Checker = FileChecker | WholeFile


def check_scripts(
    scripts: Sequence[Script | WholeFile],
    jobs: int | None = None,
    progress: Progress | None = None,
    finished: Callable[[int, FileReport], None] = lambda index, report: None,
) -> Report:
    """The report does not depend on `jobs`, whose default suits the cores and the work.

    `finished` gets each file's index and report as soon as its last step is done.
    """
    if jobs is not None and jobs < 1:
        raise ValueError(f"jobs must be at least 1, not {jobs}")
    checkers = [FileChecker(each) if isinstance(each, Script) else each for each in scripts]
    places = [(file, i) for file, checker in enumerate(checkers) for i in range(len(checker))]
    if jobs is None:
        results = _in_jobs_if_slow(checkers, places, available_cores())
    else:
        results = _in_jobs(checkers, places, jobs) if jobs > 1 else _in_process(checkers, places)
    found: list[dict[int, _Outcome]] = [{} for _ in checkers]
    reports: dict[int, FileReport] = {}

    def finish_if_whole(file: int) -> None:
        if len(found[file]) == len(checkers[file]):
            outcomes = [found[file][index] for index in range(len(found[file]))]
            reports[file] = _report(scripts[file], checkers[file], [each for each, _ in outcomes])
            if not all(is_repeatable for _, is_repeatable in outcomes):
                reports[file] = replace(reports[file], repeatable=False)
            finished(file, reports[file])

    for file in range(len(checkers)):
        finish_if_whole(file)  # it may have no steps
    with closing(results):
        for done, ((file, index), outcome) in enumerate(results, start=1):
            found[file][index] = outcome
            finish_if_whole(file)
            if progress:
                progress(done, len(places))
    return Report(tuple(reports[file] for file in range(len(checkers))))


def _report(script: Script | WholeFile, checker: _Checker, results: Sequence[Any]) -> FileReport:
    if isinstance(script, Script) and isinstance(checker, FileChecker):
        tasks = outline(script) if any(isinstance(result, Finding) for result in results) else []
        return checker.report(
            as_step(tasks[index], result) if isinstance(result, Finding) else result
            for index, result in enumerate(results)
        )
    if isinstance(results[0], FileReport):
        return results[0]
    # An error, since `unknown` would let a document pass of which nothing was checked.
    finding = replace(results[0], verdict=Verdict.ERROR)
    return FileReport(script.path, (Step("statement", 1, 1, Span(1, 1, 1, 2), "", None, finding),))


def _in_process(checkers: Sequence[_Checker], places: Sequence[_Place]) -> _Results:
    for file, index in places:
        result: _Result
        losses = worker.losses
        try:
            result = checkers[file].step(index)
        except MemoryError:
            result = Finding(Verdict.UNKNOWN, "checking this step took too much memory")
        except Exception as error:  # a bug costs one step, here or in a job alike
            result = Finding(Verdict.UNKNOWN, as_a_bug(error))
        yield (file, index), (result, worker.losses == losses and not isinstance(result, Finding))


def _in_jobs_if_slow(
    checkers: Sequence[_Checker], places: Sequence[_Place], count: int
) -> _Results:
    """Steps vary too much in cost to be counted. The clock decides only where they are checked."""
    started = monotonic()
    for done, result in enumerate(_in_process(checkers, places), start=1):
        yield result
        spent, left = monotonic() - started, len(places) - done
        is_slow = spent > _SECONDS_OF_TRIAL and spent / done * left > _SECONDS_WORTH_JOBS
        if is_slow and count > 1 and left > _SHORTEST_RUN:
            yield from _in_jobs(checkers, places[done:], count)
            return


def _in_jobs(checkers: Sequence[_Checker], places: Sequence[_Place], count: int) -> _Results:
    waiting = deque(places)
    runs = iter(lambda: _next_run(waiting, count) if waiting else None, None)
    return in_jobs(
        lambda run: (found for _, found in _in_process(checkers, run)), runs, count, _lost
    )


def _next_run(waiting: deque[_Place], jobs: int) -> list[_Place]:
    """Consecutive steps of one file. Runs shorten as the work ends, so the jobs end together."""
    longest = max(_SHORTEST_RUN, len(waiting) // (2 * jobs))
    run = [waiting.popleft()]
    while waiting and waiting[0][0] == run[0][0] and len(run) < longest:
        run.append(waiting.popleft())
    return run


def _lost(cause: str) -> _Outcome:
    return Finding(
        Verdict.UNKNOWN, f"the process that was to check this step died ({cause})"
    ), False
