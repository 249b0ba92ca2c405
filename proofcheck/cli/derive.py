"""`proofcheck derive`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from proofcheck.cli.console import Status, complain, write_output


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "derive",
        help="fill in the proofs that a file lacks",
        description="Print a proof file, with a proof in small steps for each theorem without one.",
        epilog="The exit status is 0 if every theorem has a proof; 1 if one is false or none was "
        "found for it; and 2 if the command could not run.",
    )
    parser.add_argument("file", metavar="FILE", help="a proof file; it is not changed")
    parser.set_defaults(run=run)


def run(options: Namespace) -> Status:
    from proofcheck.deriving.deriver import Deriver

    deriver = Deriver(options.file)
    derivations = list(deriver.derivations())
    # The file's own bytes come through, whatever the terminal's encoding and line endings.
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    if not write_output(deriver.filled(derivations).decode()):
        return Status.COULD_NOT_RUN
    failures = [derivation for derivation in derivations if derivation.failure]
    for derivation in failures:
        complain(f"{options.file}:{derivation.span.line}: {derivation.failure}")
    return Status.FAILED if failures else Status.PASSED
