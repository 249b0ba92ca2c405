"""Work shared among forked processes, any of which may die without harming the rest."""

import os
import select
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from proofcheck.solvers.children import Channel, Child
from proofcheck.solvers.worker import worker
from proofcheck.solvers.z3_calls import load_z3

Item = TypeVar("Item")
Result = TypeVar("Result")
_Work = Callable[[Sequence[Item]], Iterable[Result]]


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # macOS has no affinity
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def start_solver_early(jobs: int | None) -> None:
    """A spare core loads z3 while the checker is imported. Jobs have solvers of their own."""
    if jobs in (None, 1) and available_cores() > 1:
        worker.start(load_z3)


def in_jobs(
    work: _Work[Item, Result],
    runs: Iterator[Sequence[Item]],
    count: int,
    lost: Callable[[str], Result],
) -> Generator[tuple[Item, Result], None, None]:
    """`work` gives a result for each item of a run. Runs are drawn only as jobs fall idle.

    The item on which a job dies gets `lost` of the cause. The rest of its run goes to a new job.
    """
    owed: dict[Child, deque[Item]] = {}
    returned: list[Sequence[Item]] = []

    def next_run() -> Sequence[Item] | None:
        return returned.pop() if returned else next(runs, None)

    try:
        while True:
            while len(owed) < count and (run := next_run()):
                try:
                    job = Child(partial(_serve, work))
                except OSError as error:  # the system allows no more processes, or open files
                    if owed:
                        count = len(owed)
                        returned.append(run)
                    else:
                        instead = lost(f"it could not be started: {error.strerror}")
                        yield from ((item, instead) for item in run)
                    continue
                owed[job] = deque(run)
                job.send(run)
            if not owed:
                return
            for job in _with_news(owed):
                try:
                    result = job.receive()
                except EOFError:
                    fatal, *rest = owed.pop(job)
                    returned += [rest] if rest else []
                    yield fatal, lost(job.stop())
                    continue
                yield owed[job].popleft(), result
                if owed[job]:
                    continue
                if run := next_run():
                    owed[job].extend(run)
                    job.send(run)
                else:
                    del owed[job]
                    job.stop()
    finally:
        for job in owed:
            job.stop()


def _with_news(jobs: Collection[Child]) -> list[Child]:
    """Waits until some have a result, or have died."""
    poll = select.poll()
    for job in jobs:
        poll.register(job, select.POLLIN)
    ready = dict(poll.poll())
    return [job for job in jobs if job.fileno() in ready]


def _serve(work: _Work[Item, object], parent: Channel) -> None:
    while True:
        for result in work(parent.receive()):
            parent.send(result)
