"""The arguments of `proofcheck check`."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from contextlib import suppress

from proofcheck.cli.console import Status, job_count
from proofcheck.cli.formats import FORMATS
from proofcheck.results.gate import is_percentage


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "check",
        help="check proof files and notes",
        description="Check each step of proof files and notes, and show why the false ones fail.",
        epilog="The exit status is 0 if the files pass, 1 if not, "
        "and 2 if the command could not run.",
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a proof file, a document, a folder to search, or - for a proof on standard input "
        "(default: the `paths` setting, or else this folder)",
    )
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    parser.add_argument(
        "-j",
        "--jobs",
        type=job_count,
        metavar="N",
        help="how many processes to use (default: one for each core, if there is enough work)",
    )
    parser.add_argument(
        "-q", "--quiet", action="store_true", help="in text, show only the faults and the count"
    )
    parser.add_argument(
        "--config", metavar="FILE", help="read [tool.proofcheck] from this TOML file"
    )
    once_or_often = parser.add_mutually_exclusive_group()
    once_or_often.add_argument(
        "--watch", action="store_true", help="check again whenever a file changes, until Ctrl-C"
    )
    once_or_often.add_argument(
        "--update-baseline", action="store_true", help="accept the present findings in the baseline"
    )
    _add_settings(parser)
    parser.set_defaults(run=run)


def _add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("settings, which override those in pyproject.toml")
    group.add_argument(
        "--strict",
        action=BooleanOptionalAction,
        help="fail a document on unknown and skipped steps too",
    )
    group.add_argument(
        "--min-coverage",
        type=_percentage,
        metavar="PERCENT",
        help="fail if fewer than this share of the steps are decided",
    )
    group.add_argument(
        "--baseline", metavar="FILE", help="do not fail on the findings accepted in this file"
    )
    group.add_argument(
        "--no-baseline", dest="baseline", action="store_const", const="", help="accept none"
    )
    group.add_argument(
        "--cache", action=BooleanOptionalAction, help="reuse the results of unchanged files"
    )


def _percentage(text: str) -> float:
    with suppress(ValueError):
        if is_percentage(value := float(text.removesuffix("%"))):
            return value
    raise ArgumentTypeError(f"expected a number from 0 to 100, not {text!r}")


def run(options: Namespace) -> Status:
    from proofcheck.cli.checking import check_once, watch

    return watch(options) if options.watch else check_once(options)
