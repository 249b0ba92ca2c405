"""The proof files that a path names."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from proofcheck.language.reader import read_file
from proofcheck.language.statements import Invalid, Script
from proofcheck.terms.span import Span

SUFFIX = ".proof"


@dataclass(frozen=True)
class BadPath:
    path: str
    reason: str


def find_proofs(path: str | os.PathLike[str]) -> list[str | BadPath]:
    """The file itself, or a folder's proof files in sorted order. Never empty."""
    name = os.fspath(path)
    if not os.path.exists(name):
        return [BadPath(name, "there is no such file or folder")]
    if not os.path.isdir(name):
        return [name]
    return list(_walk(name)) or [BadPath(name, f"this folder has no {SUFFIX} files")]


def read_found(found: str | BadPath) -> Script:
    """A bad path reads as one error, so that a report cannot pass by having checked nothing."""
    if isinstance(found, BadPath):
        return Script(found.path, "", (Invalid(Span(1, 1, 1, 2), found.reason, ""),))
    return read_file(found)


def _walk(folder: str) -> Iterator[str | BadPath]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield BadPath(folder, f"the folder cannot be read: {error.strerror}")
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):  # a link could lead round in a circle
            yield from _walk(entry.path)
        elif entry.name.endswith(SUFFIX):
            yield entry.path
