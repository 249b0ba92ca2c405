"""What every part of elaboration is given: a scope, and ways to read a phrase as a typed term."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import TypeVar

from proofcheck.language import limits
from proofcheck.language.pieces import Pieces
from proofcheck.language.scope import Scope, Serials
from proofcheck.language.syntax import Node, ReadError, quoted, sole_piece
from proofcheck.language.types import (
    Type,
    are_comparable,
    describe_type,
    is_field,
    is_numeric,
    is_undecided,
    type_of,
)
from proofcheck.terms.build import FALSE, ONE, is_infinite, make, symbol
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.span import Span
from proofcheck.terms.term import Kind, Sort, Term

EMPTY_SET = Term(Op.SET)
# Above any declaration's serial, so that binding a variable never captures a declared name.
_FIRST_LOCAL_SERIAL = 10**9
_Self = TypeVar("_Self", bound="Context")


class TooLarge(ReadError):
    """A limit was passed, which is no fault of the definition being written out at the time."""


@dataclass
class Work:
    """What is shared while one statement is read."""

    serials: Serials
    steps: int = 0
    depth: int = 0
    spans: dict[Term, Span] = field(default_factory=dict)
    calls: dict[Hashable, Term] = field(default_factory=dict)
    integrated: list[str] = field(default_factory=list)  # the variables of its integrals so far
    local_serials: Iterator[int] = field(default_factory=lambda: count(_FIRST_LOCAL_SERIAL))

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *exception: object) -> None:
        self.depth -= 1


def is_local(variable: Term) -> bool:
    return bool(variable.data.serial >= _FIRST_LOCAL_SERIAL)


def depth_of(term: Term, through_domains: bool = False) -> int:
    level, depth = {term}, 0
    while level and depth <= limits.TERM_DEPTH:
        level = {arg for t in level if through_domains or t.op is not Op.SYMBOL for arg in t.args}
        depth += 1
    return depth


def mention(term: Term) -> str:
    return quoted(show(term))


def describe(term: Term) -> str:
    if is_field(term):
        return "a sigma-field"
    if term.sort is Sort.CONDITION:
        return "an event" if term.random else "a condition"
    return "a set" if term.sort is Sort.SET else describe_type(type_of(term)) or "a value"


@dataclass(frozen=True)
class Context(ABC):
    scope: Scope
    work: Work
    in_event: bool = False  # within `P(...)` or `1{...}`, where `A = B` is itself an event
    in_definition: bool = False  # the phrases are those of an earlier statement

    @abstractmethod
    def term(self, node: Node) -> Term:
        """The phrase as a term of any sort."""

    @abstractmethod
    def product(self, pieces: Pieces) -> Term:
        """All at the cursor up to the next `+` or `-`."""

    @abstractmethod
    def factor(self, pieces: Pieces) -> Term:
        """One operand at the cursor, with its exponent."""

    def within(self: _Self, scope: Scope) -> _Self:
        return type(self)(scope, self.work, self.in_event, self.in_definition)

    def within_event(self: _Self) -> _Self:
        return type(self)(self.scope, self.work, True, self.in_definition)

    def binding(self: _Self, variable: Term) -> _Self:
        return self.within(self.scope.binding({variable.data.text: variable}))

    def new_variable(self, name: str, domain: Term, kind: Kind = Kind.FIXED) -> Term:
        return symbol(name, kind, domain, serial=next(self.work.local_serials))

    def nested(self, span: Span) -> Work:
        """For a `with`. Stops runaway recursion, which definitions can cause in a short text."""
        work = self.work
        work.steps += 1
        if work.depth >= limits.TERM_DEPTH:
            raise _too_deep(span)
        if work.steps > limits.READING_STEPS:
            raise TooLarge(span, "the definitions here take too long to write out")
        return work

    def made(self, term: Term, span: Span) -> Term:
        """The term, once it is known to be within the limits, with its place recorded."""
        if term.size > limits.TERM_DEPTH:
            if term.size > limits.TERM_SIZE:
                size = f"more than {limits.TERM_SIZE} parts"
                raise TooLarge(span, f"with its definitions written out, this has {size}")
            if depth_of(term) > limits.TERM_DEPTH:
                raise _too_deep(span)
        if not self.in_definition:
            self.work.spans.setdefault(term, span)
        return term

    def value(self, node: Node) -> Term:
        return self.as_value(self.term(ungrouped(node)), node.span)

    def number(self, node: Node) -> Term:
        return self.as_number(self.term(ungrouped(node)), node.span)

    def end(self, node: Node) -> Term:
        """A number, or an infinity."""
        term = self.term(ungrouped(node))
        return term if is_infinite(term) else self.as_number(term, node.span)

    def condition(self, node: Node) -> Term:
        return self.as_condition(self.term(node), node.span)

    def event(self, node: Node) -> Term:
        return self.within_event().condition(node)

    def set(self, node: Node) -> Term:
        group = sole_piece(node)
        if group.text == "[]" and len(group.parts) == 1:
            return make(Op.RANGE, ONE, self.number(group.parts[0]))  # `[n]`
        return self.as_set(self.term(node), node.span)

    def as_value(self, term: Term, span: Span, wanted: str = "a value") -> Term:
        if is_infinite(term):
            where = "an interval, a range, an integral or a limit"
            raise ReadError(span, f"infinity is not a number: it can only be an end of {where}")
        if term.sort is not Sort.VALUE or is_field(term):
            advice = "; its indicator is `1{...}`" if term.sort is Sort.CONDITION else ""
            raise mismatch(term, span, wanted, advice)
        return term

    def as_number(self, term: Term, span: Span) -> Term:
        if not is_numeric(type_of(self.as_value(term, span, "a number")), self.scope.inclusions):
            raise mismatch(term, span, "a number")
        return term

    def as_condition(self, term: Term, span: Span) -> Term:
        if term is EMPTY_SET:
            return FALSE
        if term.sort is not Sort.CONDITION and not is_undecided(term):
            raise mismatch(term, span, "a condition or an event")
        return term

    def as_set(self, term: Term, span: Span) -> Term:
        if term.sort is not Sort.SET and not is_undecided(term):
            raise mismatch(term, span, "a set")
        return term

    def require_comparable(self, value: Term, others: Type, span: Span) -> None:
        if not are_comparable(type_of(value), others, self.scope.inclusions):
            raise mismatch(value, span, describe_type(others))


def ungrouped(node: Node) -> Node:
    """Without the braces with which TeX groups. Only where a set would make no sense."""
    while (group := sole_piece(node)).text == "{}" and len(group.parts) == 1:
        node = group.parts[0]
    return node


def mismatch(term: Term, span: Span, wanted: str, advice: str = "") -> ReadError:
    return ReadError(span, f"expected {wanted}, but {mention(term)} is {describe(term)}{advice}")


def _too_deep(span: Span) -> TooLarge:
    return TooLarge(
        span, f"this is more than {limits.TERM_DEPTH} levels deep, definitions included"
    )
