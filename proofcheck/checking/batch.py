"""Many files checked at once, by several processes.

The files are read first and the jobs forked afterwards, so only step numbers and results travel.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection, Pipe, wait
from time import monotonic
from typing import NoReturn

from proofcheck.checking.outline import outline
from proofcheck.checking.runner import FileChecker, as_step
from proofcheck.language.statements import Script
from proofcheck.results.steps import Finding, Report, Step
from proofcheck.results.verdict import Verdict

Progress = Callable[[int, int], None]  # the steps done, and their total
_Place = tuple[int, int]  # the index of a file, and of a step in it
_Result = Step | Finding | None  # a bare finding says why the step was not checked
_Results = Generator[tuple[_Place, _Result], None, None]

# Each job starts its own solver, so less work than this is done sooner without them.
_SECONDS_WORTH_JOBS = 0.5
_SECONDS_OF_TRIAL = 0.2
# A run may have to check earlier steps of its file again, so very short ones do not pay.
_SHORTEST_RUN = 4


def check_scripts(
    scripts: Sequence[Script], jobs: int | None = None, progress: Progress | None = None
) -> Report:
    """The report does not depend on `jobs`, whose default suits the cores and the work."""
    if jobs is not None and jobs < 1:
        raise ValueError(f"jobs must be at least 1, not {jobs}")
    checkers = [FileChecker(script) for script in scripts]
    places = [(file, i) for file, checker in enumerate(checkers) for i in range(len(checker))]
    if jobs is None:
        results = _in_jobs_if_slow(checkers, places, _available_cores())
    else:
        results = _in_jobs(checkers, places, jobs) if jobs > 1 else _in_process(checkers, places)
    found: list[list[_Result]] = [[None] * len(checker) for checker in checkers]
    with closing(results):
        for done, ((file, index), result) in enumerate(results, start=1):
            found[file][index] = result
            if progress:
                progress(done, len(places))
    return Report(tuple(map(FileChecker.report, checkers, map(_steps, scripts, found))))


def _steps(script: Script, results: Sequence[_Result]) -> list[Step | None]:
    tasks = outline(script) if any(isinstance(result, Finding) for result in results) else []
    return [
        as_step(tasks[index], result) if isinstance(result, Finding) else result
        for index, result in enumerate(results)
    ]


def _available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # macOS has no affinity
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_process(checkers: Sequence[FileChecker], places: Sequence[_Place]) -> _Results:
    for file, index in places:
        result: _Result
        try:
            result = checkers[file].step(index)
        except Exception as error:  # a bug costs one step, here or in a job alike
            cause = f"{type(error).__name__}: {error}"
            result = Finding(Verdict.UNKNOWN, f"proofcheck failed here, which is a bug ({cause})")
        yield (file, index), result


def _in_jobs_if_slow(
    checkers: Sequence[FileChecker], places: Sequence[_Place], count: int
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


def _in_jobs(checkers: Sequence[FileChecker], places: Sequence[_Place], count: int) -> _Results:
    waiting = deque(places)
    jobs: dict[Connection, _Job] = {}
    try:
        while waiting or jobs:
            while waiting and len(jobs) < count:
                job = _Job(checkers, list(jobs))
                jobs[job.connection] = job
                job.give(_next_run(waiting, count))
            ready = wait(list(jobs))
            for job in [job for connection, job in jobs.items() if connection in ready]:
                try:
                    result = job.connection.recv()
                except (EOFError, OSError):
                    lost = _lost(jobs.pop(job.connection).stop())
                    yield from ((place, lost) for place in job.run)
                    continue
                yield job.run.popleft(), result
                if job.run:
                    continue
                if waiting:
                    job.give(_next_run(waiting, count))
                else:
                    jobs.pop(job.connection).stop()
    finally:
        for job in jobs.values():
            job.stop()


def _next_run(waiting: deque[_Place], jobs: int) -> list[_Place]:
    """Consecutive steps of one file. Runs shorten as the work ends, so the jobs end together."""
    longest = max(_SHORTEST_RUN, len(waiting) // (2 * jobs))
    run = [waiting.popleft()]
    while waiting and waiting[0][0] == run[0][0] and len(run) < longest:
        run.append(waiting.popleft())
    return run


def _lost(exit_code: int) -> Finding:
    cause = signal.strsignal(-exit_code) if exit_code < 0 else f"exit status {exit_code}"
    return Finding(Verdict.UNKNOWN, f"the process that was to check this step died ({cause})")


class _Job:
    """A process that leads its own group: Ctrl-C passes it by, and its solver is killed with it."""

    def __init__(self, checkers: Sequence[FileChecker], others: Sequence[Connection]) -> None:
        self.run: deque[_Place] = deque()  # the steps that it still owes
        self.connection, theirs = Pipe()
        self._pid = os.fork()
        if self._pid == 0:
            _serve(checkers, theirs, [self.connection, *others])
        theirs.close()
        with suppress(ProcessLookupError):  # it has died already, which the next read finds
            os.setpgid(self._pid, self._pid)

    def give(self, run: Sequence[_Place]) -> None:
        self.run.extend(run)
        with suppress(OSError):  # as above
            self.connection.send(run)

    def stop(self) -> int:
        """Returns its exit code."""
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that is dead
            os.killpg(self._pid, signal.SIGKILL)
        self.connection.close()
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])


def _serve(
    checkers: Sequence[FileChecker], connection: Connection, inherited: Sequence[Connection]
) -> NoReturn:
    try:
        # Each end of a pipe stays in one process, so that either side notices the other's death.
        for other in inherited:
            other.close()
        os.register_at_fork(after_in_child=connection.close)
        while True:
            for _, result in _in_process(checkers, connection.recv()):
                connection.send(result)
    finally:
        os._exit(1)
