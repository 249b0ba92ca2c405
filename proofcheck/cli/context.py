"""`proofcheck context`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from proofcheck.cli.console import Status, complain, write_lines
from proofcheck.results.file_kinds import DOCUMENT_SUFFIXES, is_document


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "context",
        help="print what was inferred from a document",
        description="Print the declarations, definitions and hypotheses that were inferred from a "
        "document. Correct them, and keep them as NAME.proof beside it. An existing NAME.proof "
        "is not read.",
    )
    parser.add_argument("path", metavar="FILE", help="a document")
    parser.set_defaults(run=run)


def run(options: Namespace) -> Status:
    from proofcheck.documents.checker import inferred_context
    from proofcheck.documents.readers.parts import UnreadableError

    try:
        if not is_document(options.path):
            raise UnreadableError(f"expected a name that ends in {', '.join(DOCUMENT_SUFFIXES)}")
        statements = inferred_context(options.path)
    except UnreadableError as error:
        complain(f"{options.path}: {error.message}")
        return Status.COULD_NOT_RUN
    return write_lines(statements.splitlines())
