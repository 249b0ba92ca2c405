"""The kinds of file, by name. Folders are searched with this, without loading the checker."""

import os

SUFFIX = ".proof"
DOCUMENT_SUFFIXES = (".md", ".markdown", ".myst", ".qmd", ".rmd", ".tex", ".ltx", ".ipynb", ".txt")


def is_document(path: str) -> bool:
    return path.lower().endswith(DOCUMENT_SUFFIXES)


def sidecar_of(document: str) -> str:
    return os.path.splitext(document)[0] + SUFFIX
