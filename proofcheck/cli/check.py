"""`proofcheck check`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from proofcheck.cli.console import Status, complain, output_style, write_output
from proofcheck.cli.progress import ProgressBar
from proofcheck.results.steps import Report

_STANDARD_INPUT = "-"


def _as_text(report: Report, options: Namespace) -> str:
    from proofcheck.report.terminal import render_text

    return render_text(report, output_style(), options.quiet)


def _as_json(report: Report, options: Namespace) -> str:
    from proofcheck.report.as_json import render_json

    return render_json(report)


_FORMATS = {"text": _as_text, "json": _as_json}


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "check",
        help="check proof files",
        description="Check each step of the proof files, and show why the false ones fail.",
        epilog="The exit status is 0 if every step is proved or verified, 1 if not, "
        "and 2 if the command could not run.",
    )
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a proof file, a folder to search for *.proof, or - for standard input",
    )
    parser.add_argument("--format", choices=_FORMATS, default="text", help="default: text")
    parser.add_argument(
        "-j",
        "--jobs",
        type=_job_count,
        metavar="N",
        help="how many processes to use (default: one for each core, if there is enough work)",
    )
    parser.add_argument(
        "-q", "--quiet", action="store_true", help="in text, show only the faults and the count"
    )
    parser.set_defaults(run=run)


def _job_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def run(options: Namespace) -> Status:
    from proofcheck.checking.batch import check_scripts
    from proofcheck.checking.paths import BadPath, find_proofs, read_found
    from proofcheck.language.reader import read_text

    if _STANDARD_INPUT in options.paths and sys.stdin is None:
        complain("standard input is closed")
        return Status.COULD_NOT_RUN
    found = [
        each
        for path in options.paths
        for each in ([path] if path == _STANDARD_INPUT else find_proofs(path))
    ]
    piped = _standard_input() if _STANDARD_INPUT in found else ""
    with ProgressBar(sys.stderr) as bar:
        scripts = [
            read_text(piped, "<stdin>") if each == _STANDARD_INPUT else read_found(each)
            for each in found
        ]
        report = check_scripts(scripts, options.jobs, bar.update)
    written = write_output(_FORMATS[options.format](report, options))
    bad_paths = [each for each in found if isinstance(each, BadPath)]
    for bad in bad_paths:
        complain(f"{bad.path}: {bad.reason}")
    if bad_paths or not written:
        return Status.COULD_NOT_RUN
    return Status.PASSED if report.passed else Status.FAILED


def _standard_input() -> str:
    """As UTF-8, whatever the locale. Reading stops once the text is too long to be checked."""
    from proofcheck.language.limits import FILE_SIZE

    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as stream:
        return stream.read(FILE_SIZE + 1)
