"""Results rebuilt from JSON, led by their annotations, so that a new field needs no code here."""

from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

_hints = cache(get_type_hints)


def decoded(kind: Any, value: Any) -> Any:
    """The reverse of `asdict` and `json.dumps`. Raises TypeError, ValueError or LookupError."""
    options = get_args(kind)
    if get_origin(kind) is UnionType:
        return None if value is None else decoded(options[0], value)
    if get_origin(kind) is tuple:
        kinds = [options[0]] * len(value) if options[-1] is ... else options
        return tuple(decoded(*pair) for pair in zip(kinds, value, strict=True))
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: decoded(hint, value[name]) for name, hint in _hints(kind).items()})
    if issubclass(kind, Enum):
        return kind(value)
    if not isinstance(value, int | float if kind is float else kind):
        raise TypeError(f"expected {kind.__name__}")
    return value
