"""`proofcheck eval`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from proofcheck.api import evaluate
from proofcheck.cli.console import Status
from proofcheck.cli.expressions import EPILOG, add_arguments, show


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "eval",
        help="give an expression's exact value, or its simplest form",
        description="Give the value of an expression under a file's hypotheses, or its simplest "
        "form if they leave it open. The checker proves whatever equality is shown.",
        epilog=EPILOG,
    )
    add_arguments(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> Status:
    from proofcheck.report.experiments import evaluation_text

    evaluation = evaluate(
        options.file, options.expression, assume=", ".join(options.assume), line=options.line
    )
    return show(evaluation, evaluation_text(evaluation), options)
