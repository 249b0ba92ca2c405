"""What a search of folders leaves out."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from proofcheck.project.settings import Settings, folders_up_to_repository, is_pattern


@dataclass(frozen=True)
class _Patterns:
    folder: Path  # they are relative to it
    spec: GitIgnoreSpec

    def ignores(self, path: Path, is_folder: bool) -> bool | None:
        """None if no pattern speaks of it."""
        if self.folder not in path.parents:
            return None
        return self.spec.check_file(f"{path.relative_to(self.folder)}{'/' * is_folder}").include


@dataclass(frozen=True)
class IgnoreRules:
    """Those in force in one folder. All paths are absolute."""

    patterns: tuple[_Patterns, ...]  # the first that speaks of a path decides
    excluded: tuple[_Patterns, ...]  # by the settings, which outrank every `.gitignore`
    reads_gitignore: bool

    @staticmethod
    def above(start: Path, settings: Settings) -> "IgnoreRules":
        """A folder that is asked for by name is searched, even if these would leave it out."""
        root = settings.file.parent if settings.file else start
        excluded = (_Patterns(root, GitIgnoreSpec.from_lines(settings.exclude)),)
        rules = IgnoreRules((), excluded, settings.respect_gitignore)
        folders = folders_up_to_repository(start)
        top = folders[-1] if os.path.exists(folders[-1] / ".git") else root
        for folder in reversed(folders[1:]):
            if folder.is_relative_to(top):
                rules = rules.within(folder)
        return IgnoreRules(
            _sparing(start, rules.patterns), _sparing(start, excluded), rules.reads_gitignore
        )

    def within(self, folder: Path) -> "IgnoreRules":
        """Raises OSError."""
        file = folder / ".gitignore"
        if not (self.reads_gitignore and os.path.isfile(file)):
            return self
        lines = file.read_text(encoding="utf-8-sig", errors="surrogateescape").split("\n")
        spec = GitIgnoreSpec.from_lines(filter(is_pattern, lines))  # Git passes over bad ones too
        return replace(self, patterns=(_Patterns(folder, spec), *self.patterns))

    def ignores(self, path: Path, is_folder: bool) -> bool:
        if path.name.startswith(".") or (is_folder and _holds_packages(path)):
            return True
        answers = (each.ignores(path, is_folder) for each in (*self.excluded, *self.patterns))
        return next((answer for answer in answers if answer is not None), False)


def _sparing(folder: Path, patterns: tuple[_Patterns, ...]) -> tuple[_Patterns, ...]:
    """Without the patterns that match the folder, and so all that it holds."""

    def spares(base: Path, pattern: Any) -> bool:
        return not _Patterns(base, GitIgnoreSpec([pattern])).ignores(folder, is_folder=True)

    return tuple(
        replace(each, spec=GitIgnoreSpec([p for p in each.spec.patterns if spares(each.folder, p)]))
        if each.ignores(folder, is_folder=True)
        else each
        for each in patterns
    )


def _holds_packages(folder: Path) -> bool:
    return folder.name == "node_modules" or os.path.exists(folder / "pyvenv.cfg")
