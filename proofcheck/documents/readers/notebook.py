"""The Markdown cells of a Jupyter notebook. Places are those in the JSON file, with the cell."""

import json
import re
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import Any

from proofcheck.documents.readers.located import Located, Sources, joined, with_plain_breaks
from proofcheck.documents.readers.macros import Macros
from proofcheck.documents.readers.markdown import read_markdown
from proofcheck.documents.readers.parts import Break, Part, UnreadableError

_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)


class _String(str):
    """A JSON string, and where its inside stands in the file."""

    span: tuple[int, int]


def _string(text: str, start: int, strict: bool) -> tuple[_String, int]:
    value, end = scanstring(text, start, strict)
    found = _String(value)
    found.span = start, end - 1
    return found, end


def _decoded(text: str) -> Any:
    # Only the scanner that is written in Python lets strings be given their places.
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _string
    decoder.scan_once = py_make_scanner(decoder)
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"the notebook is not JSON: {error.msg}", error.lineno) from None
    except (RecursionError, ValueError):
        raise UnreadableError(
            "the notebook is nested too deeply, or has too long a number"
        ) from None


def read_notebook(text: Located, sources: Sources) -> Iterator[Part]:
    notebook, macros = _decoded(text.text), Macros()
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise UnreadableError("this is not a notebook of format 4: it has no list of `cells`")
    for number, cell in enumerate(cells, start=1):
        kind = cell.get("cell_type") if isinstance(cell, dict) else None
        if kind not in ("markdown", "code", "raw"):
            raise UnreadableError(f"the `cell_type` of cell {number} must be markdown, code or raw")
        if kind != "markdown":
            continue
        source = cell.get("source")
        strings = source if isinstance(source, list) else [source]
        content = joined(_located(s, text) for s in strings if isinstance(s, _String))
        if content.text:
            content = with_plain_breaks(content)
            sources.add_cell(number, content)
            yield Break(content[:1], "paragraph")
            yield from read_markdown(content, macros)


def _located(string: _String, file: Located) -> Located:
    spans = [found.span() for found in _CHARACTER.finditer(file.text, *string.span)]
    return Located(
        str(string), [file.starts[s] for s, _ in spans], [file.ends[e - 1] for _, e in spans]
    )
