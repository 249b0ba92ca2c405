"""Files as prose, structure, formulas and annotations, each with its exact place.

    document = read_document("notes.tex", follow_inputs=False)
    for part in document.parts:          # see `parts` for the kinds
        if isinstance(part, Formula):
            print(part.source.text, document.sources.place_of(part.source))

A slice of `part.source` keeps its places. Nothing here knows what a formula means.
"""

from collections.abc import Iterable
from pathlib import Path

from proofcheck.documents.limits import NOTEBOOK_SIZE
from proofcheck.documents.readers.labels import with_labels
from proofcheck.documents.readers.located import Sources
from proofcheck.documents.readers.macros import Macros
from proofcheck.documents.readers.parts import Document, Part, UnreadableError
from proofcheck.language.limits import FILE_SIZE
from proofcheck.language.reader import contents
from proofcheck.language.syntax import ReadError


def read_document(path: str, text: str | None = None, follow_inputs: bool = True) -> Document:
    """The suffix of `path` picks the reader. The file is read unless its `text` is given.

    With `follow_inputs` off no other file is opened, and each `\\input` is a `Problem`.
    Raises `UnreadableError` if the file as a whole cannot be read.
    """
    suffix = Path(path).suffix.lower()
    try:
        if text is None:
            text = contents(Path(path), NOTEBOOK_SIZE if suffix == ".ipynb" else FILE_SIZE)
    except ReadError as error:
        raise UnreadableError(error.message, error.span.line) from None
    if "\0" in text:
        raise UnreadableError("the file is binary, not UTF-8 text")
    sources = Sources()
    located = sources.add(path, text)
    inputs: list[str] = []
    parts: Iterable[Part]
    # Each parser is loaded only for its own kind of file.
    if suffix in (".tex", ".ltx"):
        from proofcheck.documents.readers.latex import LatexReader

        reader = LatexReader(sources, path, follow_inputs)
        parts, inputs = reader.read(located), reader.inputs
    elif suffix == ".ipynb":
        from proofcheck.documents.readers.notebook import read_notebook

        parts = read_notebook(located, sources)
    elif suffix == ".txt":
        from proofcheck.documents.readers.plain import read_plain

        parts = read_plain(located, Macros())
    else:
        from proofcheck.documents.readers.markdown import read_markdown

        parts = read_markdown(located, Macros())
    return Document(tuple(with_labels(parts)), sources, tuple(dict.fromkeys(inputs)))
