"""Work shared among forked processes, any of which may die without harming the rest."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from typing import Generic, NoReturn, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_Work = Callable[[Sequence[Item]], Iterable[Result]]


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # macOS has no affinity
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_jobs(
    work: _Work[Item, Result],
    runs: Iterator[Sequence[Item]],
    count: int,
    lost: Callable[[str], Result],
) -> Generator[tuple[Item, Result], None, None]:
    """`work` gives a result for each item of a run. Runs are drawn only as jobs fall idle.

    The items that a dead job still owed get `lost` of the cause of its death.
    """
    jobs: dict[Connection, _Job[Item]] = {}
    try:
        while True:
            while len(jobs) < count and (run := next(runs, None)):
                job = _Job(work, list(jobs))
                jobs[job.connection] = job
                job.give(run)
            if not jobs:
                return
            ready = wait(list(jobs))
            for job in [job for connection, job in jobs.items() if connection in ready]:
                try:
                    result = job.connection.recv()
                except (EOFError, OSError):
                    instead = lost(_cause(jobs.pop(job.connection).stop()))
                    yield from ((item, instead) for item in job.run)
                    continue
                yield job.run.popleft(), result
                if job.run:
                    continue
                if run := next(runs, None):
                    job.give(run)
                else:
                    jobs.pop(job.connection).stop()
    finally:
        for job in jobs.values():
            job.stop()


def _cause(exit_code: int) -> str:
    return str(signal.strsignal(-exit_code)) if exit_code < 0 else f"exit status {exit_code}"


class _Job(Generic[Item]):
    """A process that leads its own group: Ctrl-C passes it by, and its solver is killed with it."""

    def __init__(self, work: _Work[Item, object], others: Sequence[Connection]) -> None:
        self.run: deque[Item] = deque()  # the items that it still owes
        self.connection, theirs = Pipe()
        self._pid = os.fork()
        if self._pid == 0:
            _serve(work, theirs, [self.connection, *others])
        theirs.close()
        with suppress(ProcessLookupError):  # it has died already, which the next read finds
            os.setpgid(self._pid, self._pid)

    def give(self, run: Sequence[Item]) -> None:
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
    work: _Work[Item, object], connection: Connection, inherited: Sequence[Connection]
) -> NoReturn:
    try:
        # Each end of a pipe stays in one process, so that either side notices the other's death.
        for other in inherited:
            other.close()
        os.register_at_fork(after_in_child=connection.close)
        while True:
            for result in work(connection.recv()):
                connection.send(result)
    finally:
        os._exit(1)
