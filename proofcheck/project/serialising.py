"""Results to JSON and back, led by their annotations, so that a new field needs no code here."""

import json
from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from proofcheck.results.steps import FileReport


def encode(report: FileReport) -> str:
    return json.dumps(report, default=vars, separators=(",", ":"))


def decode(text: str) -> FileReport:
    """Only for what `encode` wrote."""
    report: FileReport = _builder(FileReport)(json.loads(text))
    return report


@cache
def _builder(kind: Any) -> Callable[[Any], Any]:
    if kind in (str, int, float, bool):
        return lambda value: value
    if get_origin(kind) is UnionType:
        (present,) = (_builder(part) for part in get_args(kind) if part is not NoneType)
        return lambda value: None if value is None else present(value)
    if get_origin(kind) is tuple and get_args(kind)[-1] is ...:
        item = _builder(get_args(kind)[0])
        return lambda values: tuple(map(item, values))
    if get_origin(kind) is tuple:
        items = list(map(_builder, get_args(kind)))
        return lambda values: tuple(f(value) for f, value in zip(items, values, strict=True))
    if isinstance(kind, type) and is_dataclass(kind):
        parts = {name: _builder(hint) for name, hint in get_type_hints(kind).items()}
        return lambda values: kind(**{name: f(values[name]) for name, f in parts.items()})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind
    raise TypeError(f"{kind} cannot be read from JSON")
