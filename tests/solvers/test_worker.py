"""A call that goes wrong costs that call alone."""

import os
import signal
import time

import pytest

from proofcheck.solvers.children import MEMORY_BYTES
from proofcheck.solvers.worker import Worker, WorkerLostError


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.stop()


# The worker is sent functions by name, so these are all built-in ones.
@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        pytest.param(sum, [range(10**15)], "out of time", id="spins"),
        pytest.param(bytes, [2 * MEMORY_BYTES], "MemoryError", id="exhausts memory"),
        pytest.param(signal.raise_signal, [signal.SIGKILL], "out of time or memory", id="killed"),
        pytest.param(os._exit, [3], "out of time or memory", id="exits"),
        pytest.param(divmod, [1, 0], "ZeroDivisionError", id="raises"),
    ],
)
def test_a_lost_call_is_reported_and_the_next_one_works(worker, function, arguments, cause):
    first = worker.call(os.getpid, cpu_seconds=5)
    with pytest.raises(WorkerLostError, match=cause):
        worker.call(function, *arguments, cpu_seconds=0.2)
    assert worker.losses == 1
    assert worker.call(pow, 2, 10, cpu_seconds=5) == 1024
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)


def test_a_worker_killed_between_calls_is_replaced(worker):
    os.kill(worker.call(os.getpid, cpu_seconds=5), signal.SIGKILL)
    with pytest.raises(WorkerLostError):
        worker.call(pow, 2, 10, cpu_seconds=5)
    assert worker.call(pow, 2, 10, cpu_seconds=5) == 1024


def test_one_other_process_serves_every_call(worker):
    first, second = (worker.call(os.getpid, cpu_seconds=5) for _ in range(2))
    assert first == second != os.getpid()


def test_waiting_does_not_count_against_the_limit(worker):
    worker.call(time.sleep, 0.3, cpu_seconds=0.1)
    assert worker.losses == 0
