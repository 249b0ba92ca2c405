"""The commands. Each is a module whose `add_to` adds its parser, with a `run` default.

A command imports the checker inside `run`, which keeps `--help` and `--version` quick.
"""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence

from proofcheck import __version__
from proofcheck.api import ExperimentError, GradingError
from proofcheck.cli import check, context, derive, evaluate, explore, grade, simulate
from proofcheck.cli.console import Status, complain, exit_if_interrupted
from proofcheck.terms.collecting import collecting_seldom

_COMMANDS = (check, context, grade, explore, derive, evaluate, simulate)


def main(arguments: Sequence[str] | None = None) -> int:
    """Without `arguments`, the command is all that this process does."""
    if arguments is None:
        sys.unraisablehook = exit_if_interrupted
        atexit.register(gc.freeze)  # spares the last collection, of all that was ever made
    try:
        return _run(_parser().parse_args(arguments))
    except KeyboardInterrupt:
        return int(Status.INTERRUPTED)


@collecting_seldom()
def _run(options: argparse.Namespace) -> int:
    if sys.stdout is None:
        complain("standard output is closed")
        return Status.COULD_NOT_RUN
    try:
        return int(options.run(options))
    except (ExperimentError, GradingError) as error:
        complain(str(error))
        return Status.COULD_NOT_RUN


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
