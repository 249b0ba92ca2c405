"""Checking one document, together with its sidecar."""

import os
from pathlib import Path

from proofcheck.documents.annotations import Annotations
from proofcheck.documents.context import as_statements
from proofcheck.documents.prose.sentences import Outline
from proofcheck.documents.readers import read_document
from proofcheck.documents.readers.parts import UnreadableError
from proofcheck.documents.steps import relative_to, skipped_step
from proofcheck.documents.walk import Walk
from proofcheck.language.reader import contents
from proofcheck.language.syntax import ReadError
from proofcheck.results.file_kinds import sidecar_of
from proofcheck.results.steps import FileReport, Finding, Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.span import Span


def check_document(path: str, text: str | None = None) -> FileReport:
    """The file is read unless its `text` is given. Bad input is reported, and never raised."""
    try:
        document = read_document(path, text)
    except UnreadableError as error:
        return FileReport(path, (_error(error.message, error.line),), is_document=True)
    sources = document.sources
    annotations, sidecar, steps = Annotations(sources), sidecar_of(path), []
    try:
        if os.path.exists(sidecar) and (declarations := contents(Path(sidecar))).strip():
            annotations.add(sources.add(sidecar, declarations))
    except ReadError as error:
        steps.append((0, _error(f"{sidecar} cannot be read: {error.message}", 1)))
    outline = Outline(document, annotations)
    steps += [*Walk(outline, annotations, sources).steps, *annotations.steps()]
    steps += [skipped_step(each.source, each.message, sources) for each in outline.problems]
    return FileReport(
        path,
        tuple(relative_to(path, step) for _, step in sorted(steps, key=lambda pair: pair[0])),
        sources.texts[path],
        is_document=True,
        depends_on=tuple(dict.fromkeys((sidecar, *document.inputs, *annotations.used))),
        other_sources=tuple(pair for pair in sources.texts.items() if pair[0] != path),
    )


def inferred_context(path: str) -> str:
    """As statements for its sidecar. Raises UnreadableError."""
    document = read_document(path)
    annotations = Annotations(document.sources)
    walk = Walk(Outline(document, annotations), annotations, document.sources)
    return as_statements(walk.knowledge, walk.terms, os.path.basename(sidecar_of(path)))


def _error(message: str, line: int) -> Step:
    return Step(
        "statement", line, 1, Span(line, 1, line, 2), "", None, Finding(Verdict.ERROR, message)
    )
