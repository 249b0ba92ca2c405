"""A whole class graded: each submission in a process that can be stopped, and none twice."""

import hashlib
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from proofcheck.checking.jobs import available_cores, in_jobs
from proofcheck.grading.grader import Grader, Marked
from proofcheck.grading.policy import GradingError
from proofcheck.grading.roster import Handin, HandinError
from proofcheck.grading.store import Store
from proofcheck.results.bugs import as_a_bug
from proofcheck.results.grades import Grade
from proofcheck.solvers.children import limit_memory


class _Work(NamedTuple):
    key: str
    content: bytes
    suffix: str


class _Receipt(NamedTuple):
    key: str
    path: str
    digest: str


def grade_class(
    grader: Grader,
    handins: Sequence[Handin],
    jobs: int | None = None,
    kept_in: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Grade]:
    """In the order of the hand-ins, whatever the number of jobs.

    Marks are saved in `kept_in` as they arrive, and those that it holds already are not redone.
    """
    if jobs is not None and jobs < 1:
        raise GradingError(f"jobs must be at least 1, not {jobs}")
    with ExitStack() as stack:
        store = Store(kept_in or Path(stack.enter_context(TemporaryDirectory())), grader)
        receipts: list[_Receipt | str] = []  # a string says why there is nothing to grade
        troubles: dict[str, str] = {}  # by key; these may pass on another run, so are not saved
        running: set[str] = set()

        def runs() -> Iterator[list[_Work]]:
            for handin in handins:
                if progress:
                    progress(len(receipts) - len(running), len(handins))
                try:
                    content, suffix, path = handin.read()
                except HandinError as error:
                    receipts.append(str(error))
                    continue
                key = store.key(content, suffix)
                receipts.append(_Receipt(key, path, hashlib.sha256(content).hexdigest()[:12]))
                if key not in running and key not in troubles and store.load(key) is None:
                    running.add(key)
                    yield [_Work(key, content, suffix)]

        lost = partial(_why_lost, grader.policy.cpu_seconds)
        results = in_jobs(partial(_mark, grader), runs(), jobs or available_cores(), lost)
        for work, result in stack.enter_context(closing(results)):
            running.remove(work.key)
            if isinstance(result, Marked):
                store.save(work.key, result)
            else:
                troubles[work.key] = result
        for handin, receipt in zip(handins, receipts, strict=True):
            if isinstance(receipt, str):
                marked, path, digest = grader.ungraded(receipt), handin.path, ""
            else:
                key, path, digest = receipt
                why = troubles.get(key, "its marks were lost from the disk")
                marked = store.load(key) or grader.ungraded(why)
            student, problems = handin.student, marked.problems
            yield Grade(
                path, student, problems, marked.trouble, marked.notes, digest, marked.source
            )


def _mark(grader: Grader, run: Sequence[_Work]) -> Iterator[Marked | str]:
    """In a job. The limit is on processor time, which a loaded machine does not reach sooner."""
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    limit_memory()
    for work in run:
        signal.setitimer(signal.ITIMER_PROF, grader.policy.cpu_seconds)
        result: Marked | str
        try:
            result = grader.mark(work.content, work.suffix)
        except MemoryError:
            result = "grading it took too much memory"
        except Exception as error:  # a bug costs one submission
            result = as_a_bug(error)
        signal.setitimer(signal.ITIMER_PROF, 0)
        yield result


def _why_lost(cpu_seconds: float, cause: str) -> Marked | str:
    if cause == signal.strsignal(signal.SIGPROF):
        return f"grading it took more than {cpu_seconds:g} seconds of processor time"
    return f"the process that was grading it died ({cause})"
