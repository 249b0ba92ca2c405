"""A child process for work that may hang or eat memory, which then costs only that one call.

The child is forked, so it starts in a millisecond and imports the heavy libraries itself.
"""

import atexit
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

from proofcheck.solvers.children import Channel, Child, limit_memory

Result = TypeVar("Result")


class WorkerLostError(Exception):
    """The call was killed, or raised. The next call gets a new process."""


class Worker:
    def __init__(self) -> None:
        self._child: Child | None = None
        self.losses = 0
        atexit.register(self.stop)
        os.register_at_fork(after_in_child=self._disown)

    def start(self, prepare: Callable[[], object]) -> None:
        """Ahead of the first call, so that the child can `prepare` while this process works."""
        with suppress(OSError):  # the first call tries again, and reports it
            self._child = self._child or Child(partial(_serve, prepare=prepare))

    def call(self, function: Callable[..., Result], *args: Any, cpu_seconds: float) -> Result:
        """The limit is on processor time, so a loaded machine does not reach it sooner."""
        try:
            child = self._child = self._child or Child(_serve)
            child.send((function, args, cpu_seconds))
            failure, result = child.receive()
        except EOFError:
            failure = "it ran out of time or memory"
        except OSError as error:
            failure = f"it could not be started: {error.strerror}"
        except BaseException:
            self.stop()  # its late answer must not be taken for that of the next call
            raise
        if failure:
            self.stop()
            self.losses += 1
            raise WorkerLostError(failure)
        return cast(Result, result)

    def stop(self) -> None:
        if child := self._child:
            self._disown()
            child.stop()

    def _disown(self) -> None:
        self._child = None


def _serve(parent: Channel, prepare: Callable[[], object] = lambda: None) -> None:
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    # Holding the parent's output open would keep a reader of it waiting.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    limit_memory()
    prepare()
    while True:
        function, args, cpu_seconds = parent.receive()
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        reply: tuple[str | None, Any]
        try:
            reply = None, function(*args)
        except Exception as error:
            reply = f"{type(error).__name__}: {error}", None
        signal.setitimer(signal.ITIMER_PROF, 0)
        parent.send(reply)


worker = Worker()  # the one that z3 and sympy share
