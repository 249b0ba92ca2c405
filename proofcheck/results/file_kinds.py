"""The kinds of file, by name. This imports nothing, so folders are searched without the checker."""

SUFFIX = ".proof"
DOCUMENT_SUFFIXES = (".md", ".markdown", ".myst", ".qmd", ".rmd", ".tex", ".ltx", ".ipynb", ".txt")


def is_document(path: str) -> bool:
    return path.lower().endswith(DOCUMENT_SUFFIXES)
