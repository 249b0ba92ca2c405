"""The statements that open no block. Each is read by itself, and an error in it stays there."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from proofcheck.language import limits
from proofcheck.language.claims import read_have
from proofcheck.language.context import Work
from proofcheck.language.declarations import Introduction, assignable
from proofcheck.language.expressions import Elaborator
from proofcheck.language.groups import conjunction, listed_conditions
from proofcheck.language.lines import Line, Source
from proofcheck.language.names import take_new_name
from proofcheck.language.parser import parse_statement
from proofcheck.language.pieces import Pieces
from proofcheck.language.scope import Broken, Meaning, Scope, Serials
from proofcheck.language.statements import (
    Allow,
    Assume,
    Declare,
    Define,
    Have,
    Invalid,
    Points,
    Reason,
    Script,
    Statement,
    Theorem,
    Use,
)
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.span import Span
from proofcheck.terms.term import Term


@dataclass
class Names:
    """One block's scope as it grows, and the names that the block itself has declared."""

    scope: Scope
    own: set[str] = field(default_factory=set)

    def add(self, meanings: Mapping[str, Meaning], hypotheses: Iterable[Term]) -> None:
        self.scope = self.scope.declaring(meanings).assuming(hypotheses)


@dataclass(frozen=True)
class Sentences:
    path: str
    source: Source
    serials: Serials
    # The file that a `use` names, and the scope at its end. Raises ReadError.
    load: Callable[[Node], tuple[Script, Scope]]
    scopes: dict[Span, Scope] = field(default_factory=dict)  # in which each theorem was read

    def context(self, scope: Scope) -> Elaborator:
        return Elaborator(scope, Work(self.serials))

    def invalid(self, line: Line, error: ReadError, hides_hypothesis: bool = False) -> Invalid:
        text = self.source.text(line.span)
        return Invalid(error.span, error.message, text, hides_hypothesis, line.label)

    def read(self, line: Line, names: Names) -> Statement:
        kind = line.keyword.kind
        if kind == "HAVE":
            step = self._step(line, names)
            if line.keyword.text != "theorem":
                return step
            self.scopes[line.span] = names.scope
            return Theorem(step, None)
        if kind in ("ALLOW", "POINTS"):
            return self._grading_term(line)
        text = self.source.text(line.span)
        try:
            if kind == "ASSUME":
                return Assume(line.span, text, line.label, tuple(self._assume(line, names)))
            if kind == "USE":
                return Use(line.span, text, self._use(line, names))
            return self._introduce(line, names, text)
        except ReadError as error:
            hides = kind in ("ASSUME", "USE") or self._abandon(line, names)
            return self.invalid(line, error, hides)

    def supposition(self, line: Line, names: Names) -> Term | Invalid:
        try:
            return conjunction(self._assume(line, names))
        except ReadError as error:
            return self.invalid(line, error, hides_hypothesis=True)

    def _step(self, line: Line, names: Names) -> Have | Invalid:
        try:
            if line.keyword.text == "theorem" and line.label is None:
                raise ReadError(line.span, "a theorem needs a name, as in `theorem name: claim`")
            claim = line.parse(self.source).parts[1]
            return read_have(self.context(names.scope), line, claim, self.source)
        except ReadError as error:
            return self.invalid(line, error)

    def _grading_term(self, line: Line) -> Allow | Points | Invalid:
        text = self.source.text(line.span)
        try:
            value = line.parse(self.source).parts[1]
        except ReadError as error:
            return self.invalid(line, error)
        if line.keyword.kind == "POINTS":
            return Points(line.span, text, float(value.text))
        return Allow(line.span, text, tuple(Reason(name.span, name.text) for name in value.parts))

    def _assume(self, line: Line, names: Names) -> list[Term]:
        hypotheses = []
        context = self.context(names.scope)
        for node in listed_conditions(line.parse(self.source).parts[1].operands):
            if len(context.scope.hypotheses) >= limits.HYPOTHESES:
                message = f"at most {limits.HYPOTHESES} hypotheses may be in force"
                raise ReadError(node.span, message)
            hypotheses.append(context.condition(node))
            context = context.within(context.scope.assuming(hypotheses[-1:]))
        names.scope = context.scope
        return hypotheses

    def _use(self, line: Line, names: Names) -> Script:
        script, scope = self.load(line.parse(self.source).parts[1])
        brought = {
            name: meaning for name, meaning in scope.declared.items() if name not in names.own
        }
        known = set(names.scope.hypotheses)
        names.add(brought, [term for term in scope.hypotheses if term not in known])
        return script

    def _introduce(self, line: Line, names: Names, text: str) -> Statement:
        tree = line.parse(self.source)
        new = Introduction(self.context(names.scope), names.own)
        statement: Statement
        if tree.kind == "declaration":
            new.declare(tree)
            statement = Declare(line.span, text, tuple(new.symbols), tuple(new.hypotheses))
        elif defined := new.define(tree):
            statement = Define(line.span, text, *defined)
        else:
            statement = Assume(line.span, text, None, tuple(new.hypotheses))
        names.add(new.meanings, new.hypotheses)
        names.own.update(new.meanings)
        return statement

    def _abandon(self, line: Line, names: Names) -> bool:
        """Mark the names of a failed declaration, and say whether it held a hypothesis."""
        meant = _names_meant(line)
        if line.keyword.kind == "LET" and any(
            assignable(text, names.scope)
            for name in meant
            for text in (name, name.rpartition("_")[0])
        ):
            return True
        broken = Broken(f"on line {line.span.line} of {self.path}")
        # A long run of failures must leave room for the names that the rest of the file declares.
        if len(names.scope.declared) >= limits.NAMES // 2:
            names.scope = names.scope.without_broken()
        names.add({name: broken for name in meant if name not in names.own}, ())
        return any(token.text == "~" for token in line.tokens)


def _names_meant(line: Line) -> Sequence[str]:
    """Those at the start of a declaration, whatever is wrong with the rest."""
    enders = ("RELATION", "COLON", "DEFINE", "BAR", "SEPARATOR", "ERROR")
    head = list(takewhile(lambda t: t.kind not in enders and t.text != "(", line.tokens))
    with suppress(ReadError):
        listed = parse_statement(line.keyword._replace(kind="DECLARE"), head).parts[1]
        runs = [item for item in listed.operands if item.kind == "run"]
        return [take_new_name(Pieces(run.parts)).text for run in runs]
    return []
