"""A child process for work that may hang or eat memory, which then costs only that one call.

The child is forked, so it starts in a millisecond and imports the heavy libraries itself.
"""

import atexit
import os
import resource
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn, TypeVar, cast

Result = TypeVar("Result")

MEMORY_BYTES = 2 << 30


class WorkerLostError(Exception):
    """The call was killed, or raised. The next call gets a new process."""


class Worker:
    def __init__(self) -> None:
        self._child: tuple[int, Connection] | None = None
        self.losses = 0
        atexit.register(self.stop)
        os.register_at_fork(after_in_child=self._disown)

    def call(self, function: Callable[..., Result], *args: Any, cpu_seconds: float) -> Result:
        """The limit is on processor time, so a loaded machine does not reach it sooner."""
        if self._child is None:
            self._child = self._start()
        connection = self._child[1]
        try:
            connection.send((function, args, cpu_seconds))
            failure, result = connection.recv()
        except (EOFError, OSError):
            failure = "it ran out of time or memory"
        except BaseException:
            self.stop()  # its late answer must not be taken for that of the next call
            raise
        if failure:
            self.stop()
            self.losses += 1
            raise WorkerLostError(failure)
        return cast(Result, result)

    def stop(self) -> None:
        if self._child is not None:
            pid = self._child[0]
            self._disown()
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)

    def _disown(self) -> None:
        if self._child is not None:
            self._child[1].close()
            self._child = None

    def _start(self) -> tuple[int, Connection]:
        ours, theirs = Pipe()
        pid = os.fork()
        if pid == 0:
            ours.close()
            _serve(theirs)
        theirs.close()
        return pid, ours


def _serve(connection: Connection) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        # Holding the parent's output open would keep a reader of it waiting.
        for stream in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        with suppress(ValueError, OSError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        while True:
            function, args, cpu_seconds = connection.recv()
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
            reply: tuple[str | None, Any]
            try:
                reply = None, function(*args)
            except Exception as error:
                reply = f"{type(error).__name__}: {error}", None
            signal.setitimer(signal.ITIMER_PROF, 0)
            connection.send(reply)
    finally:
        os._exit(0)


worker = Worker()  # the one that z3 and sympy share
