"""The commands. Each is a module whose `add_to` adds its parser, with a `run` default.

A command imports the checker inside `run`, which keeps `--help` and `--version` quick.
"""

import argparse
import gc
import signal
import sys
from collections.abc import Sequence

from proofcheck import __version__
from proofcheck.cli import check, context, grade
from proofcheck.cli.console import Status, complain

_COMMANDS = (check, context, grade)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if sys.stdout is None:
        complain("standard output is closed")
        return Status.COULD_NOT_RUN
    # Checking makes many small objects and few cycles: collecting them often only costs time.
    gc.set_threshold(100_000)
    try:
        return int(options.run(options))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="proofcheck",
        description="Check stepwise proofs in probability, statistics and learning theory.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in _COMMANDS:
        command.add_to(commands.add_parser)
    return parser
