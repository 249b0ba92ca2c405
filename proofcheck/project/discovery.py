"""The files that paths name, and those that folders hold."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from proofcheck.project.ignoring import IgnoreRules
from proofcheck.project.settings import Settings
from proofcheck.results.file_kinds import SUFFIX, is_document, sidecar_of


@dataclass(frozen=True)
class Found:
    path: str
    is_named: bool = False  # by the user, and not merely met in a folder
    trouble: str | None = None  # why the path gives nothing to check
    text: str | None = None  # of a proof that is in no file


def find_files(path: str, settings: Settings) -> list[Found]:
    """The file itself, or what a folder holds, in sorted order. Never empty."""
    if not os.path.exists(path):
        return [Found(path, trouble="there is no such file or folder")]
    if not os.path.isdir(path):
        return [Found(path, is_named=True)]
    try:
        found = list(_walk(path, IgnoreRules.above(Path(os.path.abspath(path)), settings)))
    except OSError as error:
        return [_unreadable(path, error)]
    return found or [Found(path, trouble="this folder has no proof files or documents to check")]


def without_repeats(found: Iterable[Found]) -> list[Found]:
    """Each file once, where it first comes, however many of the paths lead to it."""
    kept: dict[str, Found] = {}
    for each in found:
        key = os.path.abspath(each.path)
        if key not in kept or each.is_named:
            kept[key] = each
    return list(kept.values())


def is_checkable(name: str) -> bool:
    return name.endswith(SUFFIX) or is_document(name)


def _walk(folder: str, rules: IgnoreRules) -> Iterator[Found]:
    place = Path(os.path.abspath(folder))
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        rules = rules.within(place)
    except OSError as error:
        yield _unreadable(folder, error)
        return
    # A sidecar is part of its document, and is left out even if the document is.
    sidecars = {sidecar_of(entry.name) for entry in entries if is_document(entry.name)}
    for entry in entries:
        path = entry.name if folder == os.curdir else entry.path
        is_folder = entry.is_dir(follow_symlinks=False)  # a link could lead round in a circle
        is_wanted = is_folder or (is_checkable(entry.name) and entry.name not in sidecars)
        if is_wanted and not rules.ignores(place / entry.name, is_folder):
            yield from _walk(path, rules) if is_folder else [Found(path)]


def _unreadable(folder: str, error: OSError) -> Found:
    return Found(folder, trouble=f"{error.filename} cannot be read: {error.strerror}")
