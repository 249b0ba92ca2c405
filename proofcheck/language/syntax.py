"""The surface tree: text as it was written, before any name is looked up."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from proofcheck.terms.span import Span


class Node(NamedTuple):
    """A token, whose kind is a terminal of the grammar, or a phrase, whose kind is a rule."""

    kind: str
    text: str  # a token's standard spelling; a group's two brackets
    span: Span
    parts: tuple["Node", ...] = ()
    spaced: bool = False  # it follows white space
    whole: bool = False  # a word such as `\eta`, which is never a product of its letters

    @property
    def operands(self) -> tuple["Node", ...]:
        """Of a phrase in which operands and operators alternate."""
        return self.parts[::2]

    @property
    def operators(self) -> tuple["Node", ...]:
        return self.parts[1::2]

    @property
    def signs(self) -> list[str]:
        """Of a relation or a chain of them. Any other node has none."""
        return [sign.text for sign in self.operators] if self.kind == "relation" else []


class ReadError(Exception):
    """Why a statement cannot be read, in words for its author."""

    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.span, self.message = span, message


def phrase(kind: str, parts: Sequence[Node], text: str = "") -> Node:
    first = parts[0]
    span = first.span if len(parts) == 1 else first.span.through(parts[-1].span)
    return Node(kind, text, span, tuple(parts), first.spaced)


def braced(pieces: Sequence[Node]) -> Node:
    return phrase("group", [phrase("run", pieces)], "{}")


def sole_piece(node: Node) -> Node:
    """The word, number or group that a run consists of; any other node is itself."""
    return node.parts[0] if node.kind == "run" and len(node.parts) == 1 else node


def is_sum(pieces: Sequence[Node]) -> bool:
    return any(after.kind == "SIGN" and before.kind != "MARK" for before, after in pairwise(pieces))


def holds_sum(group: Node) -> bool:
    return bool(group.parts) and is_sum(group.parts[0].parts)


def split_at(parts: Sequence[Node], separator: str) -> list[list[Node]]:
    sections: list[list[Node]] = [[]]
    for part in parts:
        if part.text == separator:
            sections.append([])
        else:
            sections[-1].append(part)
    return sections


def comma_separated(parts: Sequence[Node]) -> list[Node]:
    """The items among a group's parts, where only commas may stand between them."""
    for separator in parts[1::2]:
        if separator.text != ",":
            raise ReadError(separator.span, f"`{separator.text}` has no meaning here")
    return list(parts[::2])


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def quoted(text: str) -> str:
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is probably a slip for."""
    from difflib import get_close_matches  # only a faulty file needs it

    others = [other for other in known if other != word]
    same_letters = [other for other in others if other.lower() == word.lower()]
    # Comparing two words closely is slow, and a file may have thousands of names and of errors.
    letters = set(word)
    likely = sorted(others, key=lambda other: len(letters.symmetric_difference(other)))[:10]
    return next(iter(same_letters or get_close_matches(word[:60], likely, n=1, cutoff=0.65)), None)


def suggestion(word: str, known: Iterable[str]) -> str:
    near = nearest(word, known)
    return f"; did you mean `{near}`?" if near else ""
