"""Reading a text that differs little from the last: each statement is read once in each scope."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Any

from proofcheck.explore.files import LIBRARY, examples
from proofcheck.language.lines import Line, Source
from proofcheck.language.reader import Reading
from proofcheck.language.scope import Scope, Serials
from proofcheck.language.sentences import Names, Sentences
from proofcheck.language.statements import Invalid, Script, Statement
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.span import Span
from proofcheck.terms.term import Term

_MOST_KEPT = 50_000  # statements
_Draw = tuple[str, tuple[Hashable, ...], int]  # a name, its identity if it has one, and its serial


class OutOfTimeError(Exception):
    """What was read so far is kept, so another try gets further."""


@dataclass(frozen=True)
class Parsed:
    script: Script
    sources: tuple[str, ...]  # of the text and of each file that it uses
    scopes: dict[int, Scope]  # in which each claim of the text was read, by its first line


@dataclass(frozen=True)
class _Kept:
    line: int
    result: Any
    before: Scope  # held, so that no other scope takes its address
    after: Scope
    own: frozenset[str]
    draws: tuple[_Draw, ...]


class Reader:
    """Gives the script that `read_text` would, but follows a `use` only to the allowed files."""

    def __init__(self, allowed: Collection[str] = ()) -> None:
        self._allowed = {*allowed, *map(os.path.abspath, examples().values())}
        self._kept: dict[Hashable, _Kept] = {}

    def read(self, text: str, path: str, deadline: float | None = None) -> Parsed:
        if len(self._kept) > _MOST_KEPT:
            self._kept.clear()
        reading = _Rereading(self._allowed, self._kept, deadline)
        script = reading.read(text, path)[0]
        return Parsed(script, (text, *reading.sources), reading.claim_scopes.get(path, {}))


class _Rereading(Reading):
    def __init__(
        self, allowed: Collection[str], kept: dict[Hashable, _Kept], deadline: float | None
    ) -> None:
        super().__init__()
        self._allowed, self.kept, self.deadline = allowed, kept, deadline
        self.sources: list[str] = []
        self.repeats: Counter[Hashable] = Counter()
        self.claim_scopes: dict[str, dict[int, Scope]] = {}  # by path

    def sentences(self, path: str, source: Source) -> Sentences:
        self.sources.append("\n".join(source.lines))
        load = super().sentences(path, source).load
        return _KeptSentences(path, source, self.serials, load, reading=self)

    def use(self, name: Node, user: str) -> tuple[Script, Scope]:
        path = Path(user).parent / name.text
        is_shipped = os.path.abspath(LIBRARY / name.text) in self._allowed
        # A file beside the user's would take the place of the library's.
        if os.path.abspath(path) in self._allowed or (is_shipped and not os.path.exists(path)):
            return super().use(name, user)
        raise ReadError(
            name.span,
            f'cannot use "{name.text}": the explorer reads only the library and the files that '
            "were in use when it started; save, and start it again",
        )


class _NotedSerials(Serials):
    def __init__(self, serials: Serials) -> None:
        self._serials = serials
        self.draws: list[_Draw] = []

    def new(self, text: str) -> int:
        self.draws.append((text, (), self._serials.new(text)))
        return self.draws[-1][2]

    def of(self, text: str, identity: Hashable) -> int:
        self.draws.append((text, (identity,), self._serials.of(text, identity)))
        return self.draws[-1][2]


def _draws_alike(serials: Serials, draws: tuple[_Draw, ...]) -> bool:
    return all(
        serial == (serials.of(text, *identity) if identity else serials.new(text))
        for text, identity, serial in draws
    )


@dataclass(frozen=True, kw_only=True)
class _KeptSentences(Sentences):
    """A statement that is recalled leaves the very scope that it left before.

    So scopes can be told apart by address, and an edit to a claim changes none.
    """

    reading: _Rereading

    def read(self, line: Line, names: Names) -> Statement:
        if line.keyword.kind == "HAVE":
            self.reading.claim_scopes.setdefault(self.path, {})[line.span.line] = names.scope
        statement: Statement = self._once(Sentences.read, line, names)
        return statement

    def supposition(self, line: Line, names: Names) -> Term | Invalid:
        condition: Term | Invalid = self._once(Sentences.supposition, line, names)
        return condition

    def _once(self, read: Callable[[Sentences, Line, Names], Any], line: Line, names: Names) -> Any:
        first, table = line.span.line, self.reading.kept
        text = "\n".join(self.source.lines[first - 1 : line.span.end_line])
        reading = (read, self.path, text, id(names.scope), frozenset(names.own))
        # Two sections may begin alike, and yet declare different names.
        self.reading.repeats[reading] += 1
        key = (reading, self.reading.repeats[reading])
        kept = table.get(key)
        if kept and line.keyword.kind != "USE" and self._still_holds(kept, first):
            _draws_alike(self.serials, kept.draws)
            if kept.line != first:
                moved = _moved(kept.result, first - kept.line)
                kept = table[key] = replace(kept, line=first, result=moved)
            names.scope, names.own = kept.after, set(kept.own)
            return kept.result
        before, serials = names.scope, _NotedSerials(self.serials)
        result = read(Sentences(self.path, self.source, serials, self.load), line, names)
        if kept and kept.after == names.scope:
            names.scope = kept.after
        draws = tuple(serials.draws)
        table[key] = _Kept(first, result, before, names.scope, frozenset(names.own), draws)
        if not kept and self.reading.deadline is not None and monotonic() > self.reading.deadline:
            raise OutOfTimeError
        return result

    def _still_holds(self, kept: _Kept, line: int) -> bool:
        # The names of a faulty declaration record its line.
        if kept.line != line and isinstance(kept.result, Invalid):
            return False
        return not kept.draws or _draws_alike(self.serials.copy(), kept.draws)


def _moved(value: Any, lines: int) -> Any:
    """With every span in it further down."""
    if isinstance(value, Span):
        return Span(value.line + lines, value.column, value.end_line + lines, value.end_column)
    if isinstance(value, tuple):
        return tuple(_moved(each, lines) for each in value)
    if isinstance(value, dict):
        return {key: _moved(each, lines) for key, each in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        parts = {part.name: _moved(getattr(value, part.name), lines) for part in fields(value)}
        return replace(value, **parts)
    return value
