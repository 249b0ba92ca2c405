"""What `eval` and `simulate` share: their first arguments, and how they report."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import asdict

from proofcheck.cli.console import Status, write_lines
from proofcheck.results.experiments import Evaluation, Simulation

EPILOG = (
    "Put -- before an expression that begins with a minus sign. "
    "The exit status is 0, or 2 if the command could not run."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a proof file, which gives the model")
    parser.add_argument("expression", metavar="EXPR", help="in the language of proof files")
    parser.add_argument(
        "--assume",
        action="append",
        default=[],
        metavar="HYPOTHESIS",
        help='a further one, such as "n = 100"; may be repeated',
    )
    parser.add_argument(
        "--line", type=int, metavar="N", help="read EXPR after this line (default: at the end)"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def show(result: Evaluation | Simulation, lines: Iterable[str], options: Namespace) -> Status:
    if options.format == "json":
        lines = [json.dumps({"version": 1, **asdict(result)})]
    return write_lines(lines)
