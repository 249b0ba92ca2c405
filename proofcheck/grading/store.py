"""Marks kept on disk, so that a second run grades only what is new, and memory stays flat."""

import hashlib
import json
import os
from dataclasses import asdict, is_dataclass
from enum import Enum
from functools import cache
from importlib.resources import files
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from proofcheck.grading.grader import Grader, Marked

_hints = cache(get_type_hints)


class Store:
    def __init__(self, folder: Path, grader: Grader) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        policy = grader.policy
        sources = [script.source for script in grader.assignment.scripts()]
        terms = json.dumps([sources, policy.rules_per_step, policy.partial_credit])
        self._conditions = hashlib.sha256(terms.encode())
        for _, file in program_files():
            self._conditions.update(file.read_bytes())

    def key(self, content: bytes, suffix: str) -> str:
        """It changes with the submission, the assignment, the policy, and proofcheck itself."""
        digest = self._conditions.copy()
        digest.update(ascii(suffix).encode() + content)
        return digest.hexdigest()

    def load(self, key: str) -> Marked | None:
        """None if it is missing or damaged."""
        try:
            marked: Marked = _decoded(Marked, json.loads((self._folder / key).read_bytes()))
        except (OSError, ValueError, TypeError, LookupError, RecursionError):
            return None
        return marked

    def save(self, key: str, marked: Marked) -> None:
        partial = self._folder / f"{key}.{os.getpid()}"
        partial.write_text(json.dumps(asdict(marked)), encoding="ascii")
        partial.replace(self._folder / key)


def program_files() -> list[tuple[str, Path]]:
    """The files of proofcheck, each with its path in an installed copy."""
    found = {}
    for package in ("proofcheck", "proofcheck.grammars", "proofcheck.proofs"):
        root = Path(str(files(package)))
        for file in root.rglob("*"):
            if file.suffix in (".py", ".lark", ".proof"):
                found[f"{package.replace('.', '/')}/{file.relative_to(root).as_posix()}"] = file
    return sorted(found.items())


def _decoded(kind: Any, value: Any) -> Any:
    """The reverse of `asdict` and `json.dumps`."""
    options = get_args(kind)
    if get_origin(kind) is UnionType:
        return None if value is None else _decoded(options[0], value)
    if get_origin(kind) is tuple:
        kinds = [options[0]] * len(value) if options[-1] is ... else options
        return tuple(_decoded(*pair) for pair in zip(kinds, value, strict=True))
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _decoded(hint, value[name]) for name, hint in _hints(kind).items()})
    if issubclass(kind, Enum):
        return kind(value)
    if not isinstance(value, int | float if kind is float else kind):
        raise TypeError(f"expected {kind.__name__}")
    return value
