"""The kinds of file, by name. This imports nothing, so folders are searched without the checker."""

SUFFIX = ".proof"
DOCUMENT_SUFFIXES = (".md", ".markdown", ".myst", ".qmd", ".rmd", ".tex", ".ltx", ".ipynb", ".txt")
