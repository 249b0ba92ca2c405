"""Marks kept on disk, so that a second run grades only what is new, and memory stays flat."""

import json
from dataclasses import asdict, is_dataclass
from enum import Enum
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from proofcheck.grading.grader import Grader, Marked
from proofcheck.project.fingerprints import checker_digest, digest_of
from proofcheck.project.storage import write_atomically

_hints = cache(get_type_hints)


class Store:
    def __init__(self, folder: Path, grader: Grader) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        policy, sources = grader.policy, [script.source for script in grader.assignment.scripts()]
        self._conditions = digest_of(
            checker_digest(), sources, policy.rules_per_step, policy.partial_credit
        )

    def key(self, content: bytes, suffix: str) -> str:
        """It changes with the submission, the assignment, the policy, and proofcheck itself."""
        return digest_of(self._conditions, suffix, sha256(content).hexdigest())

    def load(self, key: str) -> Marked | None:
        """None if it is missing or damaged."""
        try:
            marked: Marked = _decoded(Marked, json.loads((self._folder / key).read_bytes()))
        except (OSError, ValueError, TypeError, LookupError, RecursionError):
            return None
        return marked

    def save(self, key: str, marked: Marked) -> None:
        write_atomically(self._folder / key, json.dumps(asdict(marked)).encode())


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
