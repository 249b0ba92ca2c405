"""A process that answers one request at a time, and is killed if its answer is not wanted.

It is forked from the server, so it starts with the checker loaded and the text already read.
"""

import asyncio
import os
import signal
import stat
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from proofcheck.explore.outlines import OutdatedError, Outlines, Revision
from proofcheck.results.bugs import as_a_bug
from proofcheck.solvers.children import Channel, Child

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
        self._child: Child | None = None
        self._is_busy = False

    async def run(
        self, work: Callable[..., Iterable[Item]], revision: Revision, *arguments: Any
    ) -> AsyncIterator[Item]:
        """What `work(outline, *arguments)` yields."""
        await self.rest()
        self._started().send((work, revision, arguments))
        self._is_busy = True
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
            self._child.stop()
        self._child, self._is_busy = None, False

    async def _drain(self) -> None:
        while self._is_busy:
            await self._receive()

    async def _receive(self) -> tuple[int, Any]:
        child, loop = self._started(), asyncio.get_running_loop()
        ready, descriptor = asyncio.Event(), child.fileno()
        loop.add_reader(descriptor, ready.set)
        try:
            await ready.wait()
        finally:
            loop.remove_reader(descriptor)
        try:
            kind, value = child.receive()
        except EOFError:
            self.stop()
            return _FAILED, "the process that was working on this died"
        self._is_busy = kind == _ITEM
        return kind, value

    def _started(self) -> Child:
        if self._child is None:
            self._child = Child(partial(_serve, self._outlines))
        return self._child


def _serve(outlines: Outlines, server: Channel) -> None:
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _let_go_of_sockets()
    while True:
        work, revision, arguments = server.receive()
        try:
            for item in work(outlines.at(revision), *arguments):
                server.send((_ITEM, item))
        except OutdatedError as error:
            server.send((_FAILED, str(error)))
        except Exception as error:
            server.send((_FAILED, as_a_bug(error)))
        else:
            server.send((_DONE, None))


def _let_go_of_sockets() -> None:
    """They must close when the server closes them. Their numbers stay taken, since the objects
    that held them may yet close those."""
    with open(os.devnull, "rb") as nothing:
        for descriptor in map(int, os.listdir("/dev/fd")):
            with suppress(OSError):  # the listing's own, which is closed again
                if descriptor > 2 and stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                    os.dup2(nothing.fileno(), descriptor)
