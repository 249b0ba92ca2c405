"""The files whose contents, or whose absence, the result for a file may depend on.

They are found without parsing, from every name that the text mentions. One name too many costs
nothing. A result that proves to depend on a file not foreseen here is not cached.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from proofcheck.results.file_kinds import is_document, sidecar_of

# In a notebook's JSON, a backslash comes before each quote.
_USE = re.compile(r"""use(?=\s*\\?["“”'‘]([^"“”\n]{1,4096})["“”'’])""")
_TEX_INPUT = re.compile(
    r"\\(?:input|include|subfile|usepackage(?:\[[^\]\n]*\])?)"
    r"(?:\s*\{([^{}\n]{1,4096})\}|[ ]([\w./-]+))"
)
_LARGEST_FILE = 100_000_000  # no reader takes more


def dependencies(path: str) -> list[str]:
    """The file itself is among them."""
    pending = [path]
    if is_document(path):
        pending.append(sidecar_of(path))
    found, followed = set(), set()
    while pending:
        current = pending.pop()
        found.add(current)
        # Links can give a file any number of names, but it mentions the same files under each.
        place = os.path.realpath(current), os.path.realpath(os.path.dirname(current))
        if place not in followed:
            followed.add(place)
            text = _text(current)
            for folder in dict.fromkeys((Path(path).parent, Path(current).parent)):
                pending += [name for name in _mentioned(text, folder) if "\0" not in name]
    return sorted(found)


def _mentioned(text: str, folder: Path) -> Iterator[str]:
    for name in dict.fromkeys(_USE.findall(text)):
        yield str(folder / name.removesuffix("\\"))
    for braced, bare in dict.fromkeys(_TEX_INPUT.findall(text)):
        name = (braced or bare).strip()
        files = (name, f"{name}.tex", *(f"{package.strip()}.sty" for package in name.split(",")))
        yield from (os.path.normpath(folder / file) for file in files)


def _text(path: str) -> str:
    with suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST_FILE:
            return Path(path).read_text(encoding="utf-8", errors="replace")
    return ""
