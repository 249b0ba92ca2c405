"""What the server holds for one browser tab: its latest revision, its lanes, and its instances."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from itertools import count
from time import monotonic
from typing import Any

from proofcheck.checking.tasks import Task
from proofcheck.explore.lanes import Lane, LaneError
from proofcheck.explore.memory import Memory
from proofcheck.explore.outlines import Outline, Outlines
from proofcheck.explore.reading import OutOfTimeError
from proofcheck.explore.rechecking import Recheck, stands_on
from proofcheck.explore.topics import TOPICS, Request, Shown
from proofcheck.explore.views.proof import ProofView
from proofcheck.results.bugs import as_a_bug
from proofcheck.results.steps import Finding

Message = dict[str, Any]

_CHECK = "check"
_MOST_INSTANCES = 32
# The clock decides only when the page is told, and never what.
_FIRST_READING_SECONDS = 0.05
_WAIT_FOR_EDITED_STEP, _BETWEEN_UPDATES = 0.12, 0.25


class Page:
    """A new request on a topic ends the one before it, and a new text ends them all."""

    def __init__(self, outlines: Outlines, memory: Memory) -> None:
        self._outlines, self._memory = outlines, memory
        self._lanes = {name: Lane(outlines) for name in (_CHECK, *TOPICS)}
        self._locks = {name: asyncio.Lock() for name in self._lanes}
        self._work: dict[str, asyncio.Task[None]] = {}
        self._view = ProofView()
        self._outline: Outline | None = None
        self._findings: dict[Task, Finding] = {}
        self._instances: OrderedDict[int, Shown] = OrderedDict()
        self._names = count(1)

    def check(self, text: str, path: str, line: int) -> AsyncIterator[Message]:
        last = self._outline.revision if self._outline else None
        # The same text comes again in case a file that it uses has changed.
        if last is None or (last.text, last.path) != (text, path):
            self._outline = None
            for work in self._work.values():
                work.cancel()
        return self._start(_CHECK, self._check(text, path, line))

    def ask(
        self, topic: str, revision: str, number: int, instance: int, choices: dict[str, str]
    ) -> AsyncIterator[Message] | None:
        """None if the question is about a text that is not the latest."""
        outline = self._outline
        if not outline or outline.revision.digest != revision or not 0 <= number < len(outline.own):
            return None
        finding = self._findings.get(outline.own[number])
        request = Request(number, finding, self._instances.get(instance), choices)
        return self._start(topic, self._answers(topic, outline, request))

    async def close(self) -> None:
        for work in self._work.values():
            work.cancel()
        await asyncio.gather(*self._work.values(), return_exceptions=True)
        for lane in self._lanes.values():
            lane.stop()

    def _start(self, name: str, messages: AsyncGenerator[Message, None]) -> AsyncIterator[Message]:
        queue: asyncio.Queue[Message | None] = asyncio.Queue()

        async def produce() -> None:
            async with self._locks[name], aclosing(messages):
                try:
                    async for message in messages:
                        queue.put_nowait(message)
                    queue.put_nowait({"done": True})
                except LaneError as error:
                    queue.put_nowait({"error": str(error)})
                except Exception as error:
                    queue.put_nowait({"error": as_a_bug(error)})
                finally:
                    await self._lanes[name].rest()

        async def consume() -> AsyncIterator[Message]:
            try:
                while message := await queue.get():
                    yield message
            finally:
                work.cancel()  # the reader may have gone

        if name in self._work:
            self._work[name].cancel()
        work = self._work[name] = asyncio.create_task(produce())
        work.add_done_callback(lambda _: queue.put_nowait(None))
        return consume()

    async def _answers(
        self, topic: str, outline: Outline, request: Request
    ) -> AsyncGenerator[Message, None]:
        async for answer in self._lanes[topic].run(TOPICS[topic], outline.revision, request):
            if isinstance(answer.get("instance"), Shown):
                name = next(self._names)
                self._instances[name], answer["instance"] = answer["instance"], name
                if len(self._instances) > _MOST_INSTANCES:
                    self._instances.popitem(last=False)
            yield answer

    async def _check(self, text: str, path: str, line: int) -> AsyncGenerator[Message, None]:
        outline = await self._read(text, path)
        recheck = Recheck(outline, self._memory)
        findings = {task: outcome.finding for task, outcome in recheck.outcomes.items()}
        self._outline, self._findings = outline, findings
        is_due, is_changed = asyncio.Event(), True

        async def collect() -> None:
            nonlocal is_changed
            async for task, finding in recheck.findings(self._lanes[_CHECK], line):
                findings[task], is_changed = finding, True
                if stands_on(task, line):
                    is_due.set()
            is_due.set()

        collecting = asyncio.create_task(collect())
        try:
            wait = _WAIT_FOR_EDITED_STEP
            while is_changed or not collecting.done():
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(is_due.wait(), 0 if collecting.done() else wait)
                is_due.clear()
                if is_changed:
                    is_changed, started = False, monotonic()
                    yield self._view.message(outline, findings)
                    wait = max(_BETWEEN_UPDATES, 4 * (monotonic() - started))
            collecting.result()
        finally:
            collecting.cancel()
            await asyncio.wait([collecting])

    async def _read(self, text: str, path: str) -> Outline:
        """In slices, between which a newer text can take its place."""
        seconds = _FIRST_READING_SECONDS
        while True:
            try:
                return self._outlines.read(text, path, monotonic() + seconds)
            except OutOfTimeError:
                seconds *= 1.5
                await asyncio.sleep(0.001)
