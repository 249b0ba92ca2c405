"""A process that answers one request at a time, and is killed if its answer is not wanted.

It is forked from the server, so it starts with the checker loaded and the text already read.
"""

import asyncio
import gc
import multiprocessing
import os
import signal
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from proofcheck.explore.outlines import OutdatedError, Outlines, Revision
from proofcheck.results.bugs import as_a_bug

Item = TypeVar("Item")

# Work that is nearly done is worth waiting for, since a new process must start its solver.
_GRACE_SECONDS = 0.03
_ITEM, _DONE, _FAILED = range(3)


class LaneError(Exception):
    """The work failed, or its process died."""


class Lane:
    """Only one task may be reading from it at a time."""

    def __init__(self, outlines: Outlines) -> None:
        self._outlines = outlines
        self._child: tuple[BaseProcess, Connection] | None = None
        self._is_busy = False

    async def run(
        self, work: Callable[..., Iterable[Item]], revision: Revision, *arguments: Any
    ) -> AsyncIterator[Item]:
        """What `work(outline, *arguments)` yields."""
        await self.rest()
        connection = self._connection()
        self._is_busy = True
        with suppress(OSError):  # it has died, which the next read finds
            connection.send((work, revision, arguments))
        while True:
            kind, value = await self._receive()
            if kind == _DONE:
                return
            if kind == _FAILED:
                raise LaneError(value)
            yield value

    async def rest(self) -> None:
        """End any work that was abandoned."""
        if self._is_busy:
            try:
                await asyncio.wait_for(self._drain(), _GRACE_SECONDS)
            except asyncio.TimeoutError:
                self.stop()

    def stop(self) -> None:
        if self._child:
            process, connection = self._child
            process.kill()
            with suppress(ProcessLookupError, PermissionError):  # it has no group yet, or no more
                os.killpg(process.pid or 0, signal.SIGKILL)
            process.join()
            connection.close()
        self._child, self._is_busy = None, False

    async def _drain(self) -> None:
        while self._is_busy:
            await self._receive()

    async def _receive(self) -> tuple[int, Any]:
        connection, loop = self._connection(), asyncio.get_running_loop()
        ready, descriptor = asyncio.Event(), connection.fileno()
        loop.add_reader(descriptor, ready.set)
        try:
            await ready.wait()
        finally:
            loop.remove_reader(descriptor)
        try:
            kind, value = connection.recv()
        except (EOFError, OSError):
            self.stop()
            return _FAILED, "the process that was working on this died"
        self._is_busy = kind == _ITEM
        return kind, value

    def _connection(self) -> Connection:
        if self._child is None:
            ours, theirs = multiprocessing.Pipe()
            process = multiprocessing.get_context("fork").Process(
                target=_serve, args=(theirs, self._outlines), daemon=True
            )
            process.start()
            theirs.close()
            self._child = process, ours
        return self._child[1]


def _serve(connection: Connection, outlines: Outlines) -> None:
    try:
        os.setsid()  # Ctrl-C passes it by, and its solver is killed with it
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        # The server's sockets must close when the server closes them. Frozen, the objects that
        # held them are never collected, and so never close a number that is in use again.
        gc.freeze()
        os.closerange(3, connection.fileno())
        os.closerange(connection.fileno() + 1, _highest_descriptor() + 1)
        while True:
            work, revision, arguments = connection.recv()
            try:
                for item in work(outlines.at(revision), *arguments):
                    connection.send((_ITEM, item))
            except OutdatedError as error:
                connection.send((_FAILED, str(error)))
            except Exception as error:
                connection.send((_FAILED, as_a_bug(error)))
            else:
                connection.send((_DONE, None))
    finally:
        os._exit(0)


def _highest_descriptor() -> int:
    return max(map(int, os.listdir("/dev/fd")))
