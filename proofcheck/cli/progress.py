"""A progress bar, for runs that are long enough to want one."""

from collections.abc import Callable
from time import monotonic
from typing import TextIO

_DELAY = 1.0  # seconds before it first shows
_INTERVAL = 0.1
_CELLS = 20


class ProgressBar:
    """Draws only on a terminal, and wipes itself on leaving a `with` block."""

    def __init__(
        self, stream: TextIO | None, clock: Callable[[], float] = monotonic, unit: str = "steps"
    ) -> None:
        self._stream, self._clock, self._unit = stream, clock, unit
        self._due = clock() + _DELAY
        self._shown = ""

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *exception: object) -> None:
        self.wipe()

    def wipe(self) -> None:
        if self._shown:
            self._draw(" " * len(self._shown) + "\r")
            self._shown = ""

    def update(self, done: int, total: int) -> None:
        now = self._clock()
        if now >= self._due and self._stream is not None and self._stream.isatty():
            self._due = now + _INTERVAL
            self._shown = (
                f"[{'#' * (_CELLS * done // total):<{_CELLS}}] {done}/{total} {self._unit}"
            )
            self._draw(self._shown)

    def _draw(self, text: str) -> None:
        print(f"\r{text}", end="", file=self._stream, flush=True)
