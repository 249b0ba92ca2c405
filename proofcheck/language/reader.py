"""Proof files as scripts. Bad input never raises: it becomes an `Invalid` in the script."""

from importlib.resources import files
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
from proofcheck.language.statements import Invalid, Script
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.span import Span
from proofcheck.terms.term import Term

_START = Span(1, 1, 1, 2)


def read_file(path: str | Path) -> Script:
    try:
        text = _contents(Path(path))
    except ReadError as error:
        return _unreadable(str(path), error)
    return read_text(text, str(path))


def read_text(text: str, path: str = "<text>") -> Script:
    """`use` lines are relative to the folder of `path`."""
    return _Reading().read(text, path)[0]


def read_expression(expression: str, after: str = "") -> Term | Invalid:
    """A value, set or condition, in the scope at the end of the proof text `after`."""
    reading = _Reading()
    scope = reading.read(after, "<text>")[1]
    lines = enumerate(Source(expression).lines, start=1)
    found = [token for number, line in lines for token in tokens(clean(line), number)]
    try:
        formulas = parse_statement(Node("ASSUME", "the start", _START), found).parts[1]
        if len(formulas.parts) > 1:
            raise ReadError(formulas.parts[1].span, "expected one expression")
        return Elaborator(scope, Work(reading.serials)).term(formulas.parts[0])
    except ReadError as error:
        return Invalid(error.span, error.message, expression)


def _unreadable(path: str, error: ReadError) -> Script:
    return Script(path, "", (Invalid(error.span, error.message, "", hides_hypothesis=True),))


def _contents(path: Path) -> str:
    try:
        if not path.is_file():
            raise ReadError(
                _START, "this is not a file" if path.exists() else "there is no such file"
            )
        _require_small(path.stat().st_size)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise ReadError(
            Span(line, 1, line, 2), "the file is not UTF-8 text: save it as that"
        ) from None
    except OSError as error:
        raise ReadError(_START, f"the file cannot be read: {error.strerror}") from None


def _require_small(size: int) -> None:
    if size > limits.FILE_SIZE:
        raise ReadError(_START, f"the file is too large: the limit is {limits.FILE_SIZE} bytes")


def _require_text(text: str) -> None:
    _require_small(len(text))
    if "\0" in text:
        raise ReadError(_START, "the file is binary, not text")


class _Reading:
    """A file and all that it uses. Each is read once, so any route gives the same symbols."""

    def __init__(self) -> None:
        self.serials = Serials()
        self._done: dict[str, tuple[Script, Scope]] = {}
        self._active: list[str] = []  # outermost first
        self._in_cycle: set[tuple[str, str]] = set()  # a file, and one that it uses

    def read(self, text: str, path: str) -> tuple[Script, Scope]:
        try:
            _require_text(text)
        except ReadError as error:
            return _unreadable(path, error), EMPTY_SCOPE
        source = Source(text)
        sentences = Sentences(path, source, self.serials, lambda name: self._use(name, path))
        self._active.append(realpath(path))
        body, scope = Nesting(sentences, EMPTY_SCOPE).read(split_statements(source))
        self._active.pop()
        return Script(path, text, body), scope

    def _use(self, name: Node, user: str) -> tuple[Script, Scope]:
        if not name.text.isprintable():
            raise ReadError(name.span, "this path has a character that cannot be printed")
        path = Path(user).parent / name.text
        shipped = Path(str(files("proofcheck.proofs"))) / name.text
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
                text = _contents(path)
                _require_text(text)
            except ReadError as error:
                raise ReadError(name.span, f'cannot use "{name.text}": {error.message}') from None
            self._done[target] = self.read(text, str(path))
        if (self._active[-1], target) in self._in_cycle:
            raise ReadError(
                name.span, f'`use` goes round in a cycle: "{name.text}" leads back here'
            )
        return self._done[target]
