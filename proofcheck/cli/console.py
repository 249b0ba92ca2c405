"""What the commands share: exit statuses, and the standard streams."""

import os
import shutil
import sys
from argparse import ArgumentTypeError
from enum import IntEnum

from proofcheck.report.characters import printable
from proofcheck.report.style import Style

_FEWEST_COLUMNS = 60


class Status(IntEnum):
    PASSED = 0
    FAILED = 1
    COULD_NOT_RUN = 2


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
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            complain(f"the report cannot be written: {error.strerror}")
            return False
    return True


def complain(message: str) -> None:
    if sys.stderr is not None:
        print(f"proofcheck: {printable(message)}", file=sys.stderr)
