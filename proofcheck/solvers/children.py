"""Forked processes that exchange objects with their parent, and do not outlive it."""

import fcntl
import os
import pickle
import resource
import signal
from collections.abc import Callable
from contextlib import ExitStack, suppress
from io import BufferedReader, BufferedWriter, FileIO
from pathlib import Path
from typing import Any, NoReturn
from weakref import WeakSet

MEMORY_BYTES = 1 << 30

# Each end of a pipe stays in one process, so that either side notices the other's death.
_private_ends: WeakSet[FileIO] = WeakSet()


class Channel:
    def __init__(self, incoming: FileIO, outgoing: FileIO) -> None:
        # Nothing is read ahead, so polling the descriptor tells whether a message is waiting.
        self._incoming = BufferedReader(incoming, buffer_size=1)
        self._outgoing = BufferedWriter(outgoing)

    def fileno(self) -> int:
        return self._incoming.fileno()

    def send(self, message: object) -> None:
        """If the other side has died, the next `receive` finds that out."""
        with suppress(BrokenPipeError):
            self._outgoing.write(pickle.dumps(message))
            self._outgoing.flush()

    def receive(self) -> Any:
        """Raises EOFError if the other side has died."""
        try:
            return pickle.load(self._incoming)
        except pickle.UnpicklingError:  # it died in the middle of the message
            raise EOFError from None


class Child(Channel):
    """Runs `serve` with the other end of this channel. Raises OSError if it cannot start."""

    def __init__(self, serve: Callable[[Channel], object]) -> None:
        with ExitStack() as theirs, ExitStack() as ours:
            requests, outgoing = _pipe(theirs, ours)
            incoming, replies = _pipe(ours, theirs)
            lifeline, held = _pipe(theirs, ours)
            _private_ends.update((incoming, outgoing, held))
            # Ctrl-C is the parent's to handle: it stays blocked in the child, from the very start.
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                self._pid = os.fork()
                if self._pid == 0:
                    _run(serve, requests, replies, lifeline)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
            self._ends = ours.pop_all()
        super().__init__(incoming, outgoing)

    def stop(self) -> str:
        """Kills it, unless it is dead. Returns the cause of its death."""
        status = 0
        with self._ends, suppress(ProcessLookupError, ChildProcessError):  # if SIGCHLD is ignored
            os.kill(self._pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return str(signal.strsignal(-status)) if status < 0 else f"exit status {status}"


def limit_memory() -> None:
    """To MEMORY_BYTES more than this process holds, unless a lower limit is in force."""
    with suppress(FileNotFoundError):  # macOS has neither this file nor such a limit
        pages = int(Path("/proc/self/statm").read_bytes().split()[5])
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        limit = pages * resource.getpagesize() + MEMORY_BYTES
        if soft == resource.RLIM_INFINITY or limit < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[FileIO, FileIO]:
    reading, writing = map(_past_standard_streams, os.pipe())
    return reader.enter_context(FileIO(reading, "r")), writer.enter_context(FileIO(writing, "w"))


def _past_standard_streams(descriptor: int) -> int:
    """If one of them is closed, a pipe takes its number, and would get what is printed."""
    with FileIO(descriptor):
        return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, 3)


def _run(
    serve: Callable[[Channel], object], requests: FileIO, replies: FileIO, lifeline: FileIO
) -> NoReturn:
    try:
        _private_ends.update((requests, replies))
        # Nothing is ever written to the lifeline. When the parent's end closes, even by SIGKILL,
        # Linux sends SIGIO, which ends this process in the midst of any call. Elsewhere it ends at
        # its next message.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        if lifeline.read(1) is None:  # it has not closed already
            serve(Channel(requests, replies))
    finally:
        os._exit(1)


def _close_private_ends() -> None:
    for end in list(_private_ends):
        end.close()


os.register_at_fork(after_in_child=_close_private_ends)
