"""What the commands share: exit statuses, and the standard streams."""

import os
import shutil
import signal
import sys
from argparse import ArgumentTypeError
from collections.abc import Iterable
from enum import IntEnum
from typing import TextIO

from proofcheck.report.characters import printable
from proofcheck.report.style import Style

_FEWEST_COLUMNS = 60


class Status(IntEnum):
    PASSED = 0
    FAILED = 1
    COULD_NOT_RUN = 2
    INTERRUPTED = 128 + signal.SIGINT


def job_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def output_style() -> Style:
    """Output to a file or a pipe is the same whatever the size of the window."""
    if not sys.stdout.isatty():
        return Style(encoding=sys.stdout.encoding)
    return Style(
        coloured=not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        columns=max(_FEWEST_COLUMNS, shutil.get_terminal_size().columns),
        encoding=sys.stdout.encoding,
    )


def write_output(text: str) -> bool:
    """Whether all went well. A reader that stops early, as `head` does, is no failure."""
    # Ctrl-C waits until a file or a pipe has the whole text.
    held = [] if sys.stdout.isatty() else [signal.SIGINT]
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, held)
    try:
        # Unbuffered Python overlooks a write that a full disk cuts short. The next write fails.
        sys.stdout.writelines((text[:-1], text[-1:]))
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            complain(f"the report cannot be written: {error.strerror}")
            return False
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    return True


def write_lines(lines: Iterable[str]) -> Status:
    """All of a command's output, made safe to print."""
    text = "".join(f"{line}\n" for line in map(output_style().safe, lines))
    return Status.PASSED if write_output(text) else Status.COULD_NOT_RUN


def complain(message: str) -> None:
    if sys.stderr is not None:
        try:
            print(f"proofcheck: {printable(message)}", file=sys.stderr)
        except OSError:
            _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Python flushes once more as it exits, and would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def exit_if_interrupted(unraisable: "sys.UnraisableHookArgs") -> None:
    """For `sys.unraisablehook`. Python drops a Ctrl-C that arrives while a term is being freed."""
    if unraisable.exc_type is KeyboardInterrupt:
        os._exit(Status.INTERRUPTED)
    sys.__unraisablehook__(unraisable)
