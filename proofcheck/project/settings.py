"""The `[tool.proofcheck]` table of `pyproject.toml`."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomli
from pathspec import GitIgnoreSpec

from proofcheck.project.storage import ProjectError, read_text
from proofcheck.results.gate import Gate, is_percentage

FILE_NAME = "pyproject.toml"


@dataclass(frozen=True)
class Settings:
    """`paths` and `baseline` are relative to the working folder, like those of the command."""

    file: Path | None = None  # absolute
    paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()  # relative to the folder of `file`
    respect_gitignore: bool = True
    strict: bool = False
    min_coverage: float = 0
    baseline: str = ""
    cache: bool = True

    @property
    def gate(self) -> Gate:
        return Gate(self.strict, self.min_coverage)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and value != ""


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


_SWITCH = (lambda value: isinstance(value, bool), "true or false")
_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "paths": (lambda value: _is_texts(value) and value != [], 'a list of paths, as in ["notes"]'),
    "exclude": (_is_texts, 'a list of patterns, as in ["drafts/"]'),
    "respect-gitignore": _SWITCH,
    "strict": _SWITCH,
    "min-coverage": (is_percentage, "a number from 0 to 100"),
    "baseline": (_is_text, "a path in quotes"),
    "cache": _SWITCH,
}


def find_settings(paths: Sequence[str] = ()) -> Settings:
    """The nearest ones above all the paths, or above the working folder if there are none."""
    start = Path(os.path.commonpath([os.path.abspath(path) for path in paths or ["."]]))
    for folder in folders_up_to_repository(start):
        file = folder / FILE_NAME
        if os.path.isfile(file) and (table := _table(file)) is not None:
            return _settings(file, table)
    return Settings()


def read_settings(path: str) -> Settings:
    file = Path(os.path.abspath(path))
    if (table := _table(file)) is None:
        raise ProjectError(f"{file}: there is no [tool.proofcheck] table")
    return _settings(file, table)


def folders_up_to_repository(start: Path) -> list[Path]:
    """Nearest first. Outside a Git repository they reach the root of the file system."""
    folders = []
    for folder in (start, *start.parents):
        folders.append(folder)
        if os.path.exists(folder / ".git"):
            break
    return folders


def _table(file: Path) -> object:
    try:
        tools = tomli.loads(read_text(file)).get("tool")
    except (ValueError, RecursionError) as error:
        raise ProjectError(f"{file}: this is not valid TOML: {error}") from None
    return tools.get("proofcheck") if isinstance(tools, dict) else None


def _settings(file: Path, table: object) -> Settings:
    if not isinstance(table, dict):
        raise ProjectError(f"{file}: tool.proofcheck must be a table")
    for key, value in table.items():
        if fault := _fault(key, value):
            raise ProjectError(f"{file}: in [tool.proofcheck], {fault}")
    values = {key.replace("-", "_"): value for key, value in table.items()}
    values["exclude"] = tuple(table.get("exclude", ()))
    if "paths" in table:
        values["paths"] = tuple(os.path.relpath(file.parent / path) for path in table["paths"])
    if "baseline" in table:
        values["baseline"] = os.path.relpath(file.parent / table["baseline"])
    return Settings(file, **values)


def _fault(key: str, value: Any) -> str | None:
    if key not in _KEYS:
        near = get_close_matches(key, _KEYS, n=1)
        advice = f"did you mean `{near[0]}`?" if near else f"the settings are {', '.join(_KEYS)}"
        return f"`{key}` is not a setting: {advice}"
    is_valid, expected = _KEYS[key]
    if not is_valid(value):
        return f"`{key}` must be {expected}, not {value!r}"
    if key == "exclude" and (bad := [line for line in value if not is_pattern(line)]):
        return f"`exclude` holds {bad[0]!r}, which is not a .gitignore pattern"
    return None


def is_pattern(line: str) -> bool:
    """Whether it is a well-formed line of a `.gitignore` file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
