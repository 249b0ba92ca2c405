"""Files read and checked. Alone in this package it loads the checker, so import it only at need."""

from collections.abc import Callable, Sequence

from proofcheck.checking.batch import Progress, WholeFile, check_scripts
from proofcheck.language.reader import read_file, read_text
from proofcheck.language.statements import Invalid, Script
from proofcheck.project.discovery import Found
from proofcheck.results.file_kinds import is_document
from proofcheck.results.steps import FileReport
from proofcheck.terms.span import Span


def check_afresh(
    found: Sequence[Found],
    jobs: int | None,
    progress: Progress | None,
    finished: Callable[[int, FileReport], None],
) -> None:
    check_scripts(list(map(_read, found)), jobs, progress, finished)


def _read(found: Found) -> Script | WholeFile:
    """A bad path reads as one error, so that a report cannot pass by having checked nothing."""
    if found.trouble is not None:
        return Script(found.path, "", (Invalid(Span(1, 1, 1, 2), found.trouble, ""),))
    if found.text is not None:
        return read_text(found.text, found.path)
    if is_document(found.path):
        from proofcheck.documents.checker import check_document

        return WholeFile(found.path, check_document)
    return read_file(found.path)
