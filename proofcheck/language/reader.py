"""Proof files as scripts. Bad input never raises: it becomes an `Invalid` in the script."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from os.path import exists, realpath
from pathlib import Path

from proofcheck.language import limits
from proofcheck.language.blocks import Nesting
from proofcheck.language.characters import clean
from proofcheck.language.context import Work
from proofcheck.language.expressions import EMPTY_SCOPE, Elaborator
from proofcheck.language.lexer import tokens
from proofcheck.language.lines import Source, split_statements
from proofcheck.language.parser import parse_statement
from proofcheck.language.scope import Scope, Serials
from proofcheck.language.sentences import Sentences
from proofcheck.language.shipped import shipped_folder
from proofcheck.language.statements import Invalid, Script
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.span import Span
from proofcheck.terms.term import Term

_START = Span(1, 1, 1, 2)


def read_file(path: str | Path) -> Script:
    return read_open(path).script


def read_text(text: str, path: str = "<text>") -> Script:
    """`use` lines are relative to the folder of `path`."""
    return Reading().read(text, path)[0]


@dataclass(frozen=True)
class OpenScript:
    """A script, with what it takes to read more text where one of its theorems stands."""

    script: Script
    scopes: Mapping[Span, Scope]  # by the span of the theorem's statement
    serials: Serials


def read_open(path: str | Path) -> OpenScript:
    reading = Reading()
    try:
        script = reading.read(contents(Path(path)), str(path))[0]
    except ReadError as error:
        script = _unreadable(str(path), error)
    return OpenScript(script, reading.scopes, reading.serials)


def expression_in(scope: Scope, serials: Serials, expression: str) -> Term | Invalid:
    lines = enumerate(Source(expression).lines, start=1)
    found = [token for number, line in lines for token in tokens(clean(line), number)]
    try:
        formulas = parse_statement(Node("ASSUME", "the start", _START), found).parts[1]
        if len(formulas.parts) > 1:
            raise ReadError(formulas.parts[1].span, "expected one expression")
        return Elaborator(scope, Work(serials)).term(formulas.parts[0])
    except ReadError as error:
        return Invalid(error.span, error.message, expression)


def _unreadable(path: str, error: ReadError) -> Script:
    return Script(path, "", (Invalid(error.span, error.message, "", hides_hypothesis=True),))


def contents(path: Path, limit: int = limits.FILE_SIZE) -> str:
    """Raises ReadError."""
    try:
        if not path.is_file():
            raise ReadError(
                _START, "this is not a file" if path.exists() else "there is no such file"
            )
        _require_small(path.stat().st_size, limit)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise ReadError(
            Span(line, 1, line, 2), "the file is not UTF-8 text: save it as that"
        ) from None
    except OSError as error:
        raise ReadError(_START, f"the file cannot be read: {error.strerror}") from None


def _require_small(size: int, limit: int = limits.FILE_SIZE) -> None:
    if size > limit:
        raise ReadError(_START, f"the file is too large: the limit is {limit} bytes")


def _require_text(text: str) -> None:
    _require_small(len(text))
    if "\0" in text:
        raise ReadError(_START, "the file is binary, not UTF-8 text")


class Reading:
    """A file and all that it uses. Each is read once, so any route gives the same symbols."""

    def __init__(self) -> None:
        self.serials = Serials()
        self.scopes: Mapping[Span, Scope] = {}  # of the file that was finished last
        self.sought: list[str] = []  # every path that a `use` has tried
        self._done: dict[str, tuple[Script, Scope]] = {}
        self._active: list[str] = []  # outermost first
        self._in_cycle: set[tuple[str, str]] = set()  # a file, and one that it uses

    def read(self, text: str, path: str, scope: Scope = EMPTY_SCOPE) -> tuple[Script, Scope]:
        try:
            _require_text(text)
        except ReadError as error:
            return _unreadable(path, error), scope
        source = Source(text)
        sentences = self.sentences(path, source)
        self._active.append(realpath(path))
        body, scope = Nesting(sentences, scope).read(split_statements(source))
        self._active.pop()
        self.scopes = sentences.scopes
        return Script(path, text, body), scope

    def sentences(self, path: str, source: Source) -> Sentences:
        return Sentences(path, source, self.serials, lambda name: self.use(name, path))

    def use(self, name: Node, user: str) -> tuple[Script, Scope]:
        if not name.text.isprintable():
            raise ReadError(name.span, "this path has a character that cannot be printed")
        path = Path(user).parent / name.text
        shipped = shipped_folder("proofcheck.proofs") / name.text
        self.sought.append(str(path))
        if not exists(path) and exists(shipped):
            path = shipped
        target = realpath(path)
        if target in self._active:
            loop = [*self._active[self._active.index(target) :], target]
            self._in_cycle.update(pairwise(loop))
        elif target not in self._done:
            if len(self._active) > limits.USE_DEPTH:
                raise ReadError(name.span, f"`use` may nest at most {limits.USE_DEPTH} files deep")
            try:
                text = contents(path)
                _require_text(text)
            except ReadError as error:
                raise ReadError(name.span, f'cannot use "{name.text}": {error.message}') from None
            self._done[target] = self.read(text, str(path))
        if (self._active[-1], target) in self._in_cycle:
            raise ReadError(
                name.span, f'`use` goes round in a cycle: "{name.text}" leads back here'
            )
        return self._done[target]
