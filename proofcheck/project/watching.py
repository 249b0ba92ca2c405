"""Noticing that files have changed. Polling works alike on every system, and on network disks."""

import os
import time
from collections.abc import Callable, Iterable

_SECONDS_BETWEEN_LOOKS = 0.3
Snapshot = dict[str, tuple[int, ...] | None]


def snapshot(paths: Iterable[str]) -> Snapshot:
    return {path: _state(path) for path in paths}


def wait_for_change(before: Snapshot, look: Callable[[], Snapshot]) -> None:
    """Returns once the files differ and are still again, since a save can take several steps."""
    previous = before
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        now = look()
        if now != before and now == previous:
            return
        previous = now


def _state(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino
