"""A cursor over a run: the flat list of words, numbers, groups, marks and signs in arithmetic."""

from collections.abc import Sequence
from itertools import takewhile

from proofcheck.language.scope import Scope
from proofcheck.language.syntax import Node, ReadError, phrase, quoted
from proofcheck.terms.span import Span

ROUND_OR_SQUARE = ("()", "[]")
BRACES = ("{}", r"\{\}")
ANY_BRACKETS = (*ROUND_OR_SQUARE, *BRACES)


def cut(token: Node, length: int) -> tuple[Node, Node]:
    """A word or number as two tokens."""
    line, column, end = token.span.line, token.span.column, token.span.end_column
    middle = min(column + length, end)
    head = token._replace(text=token.text[:length], span=Span(line, column, line, middle))
    kind = "NUMBER" if token.text[length:].isdecimal() else token.kind
    return head, Node(kind, token.text[length:], Span(line, middle, line, end))


def is_run_of_letters(token: Node, scope: Scope) -> bool:
    """Whether the word can only be a product of names."""
    splits = token.kind == "WORD" and len(token.text) > 1 and not token.whole
    return splits and scope.find(token.text) is None


class Pieces:
    def __init__(self, parts: Sequence[Node]) -> None:
        self._rest = [Node("END", "", parts[-1].span), *reversed(parts)]
        self.next = parts[0]  # the piece at the cursor
        self.last = parts[0]  # the piece most recently taken

    def __bool__(self) -> bool:
        return len(self._rest) > 1

    def peek(self, ahead: int) -> Node:
        return self._rest[-1 - ahead if ahead < len(self._rest) else 0]

    def at(self, *texts: str) -> bool:
        return self.next.text in texts

    def at_operand(self) -> bool:
        return self.next.kind in ("WORD", "NUMBER", "group")

    def at_glued_word(self) -> bool:
        return self.next.kind == "WORD" and not self.next.spaced

    def product_ahead(self) -> list[Node]:
        """The pieces up to the next `+` or `-`, without moving the cursor."""
        return list(takewhile(lambda p: p.kind not in ("SIGN", "END"), reversed(self._rest)))

    def take(self) -> Node:
        self.last = self._rest.pop()
        self.next = self._rest[-1]
        return self.last

    def take_all(self) -> list[Node]:
        return [self.take() for _ in range(len(self._rest) - 1)]

    def skip(self, text: str) -> bool:
        found = self.at(text)
        if found:
            self.take()
        return found

    def put_back(self, *parts: Node) -> None:
        self._rest += reversed(parts)
        self.next = self._rest[-1]

    def since(self, first: Node) -> Span:
        return first.span if first is self.last else first.span.through(self.last.span)

    def missing(self, what: str) -> ReadError:
        found = f", but found {quoted(self.next.text)}" if self else ""
        return ReadError(self.next.span, f"expected {what} after `{self.last.text}`{found}")

    def take_group(self, brackets: Sequence[str], example: str) -> Node:
        if not self.at(*brackets):
            raise self.missing(f"brackets, as in `{example}`,")
        return self.take()

    def take_argument(self, scope: Scope, one_digit: bool = False) -> Node:
        """What TeX would give a command or a script: a group, a number or one name."""
        if not self.at_operand():
            raise self.missing("an argument")
        token = self.take()
        splits = one_digit and token.text.isdecimal() and len(token.text) > 1
        if splits or is_run_of_letters(token, scope):
            self.last, rest = cut(token, 1)
            self.put_back(rest)
        return self.last

    def take_scripts(self, scope: Scope) -> tuple[Node | None, Node | None]:
        """The lower and upper limits of an operator, in either order."""
        scripts: dict[str, Node] = {}
        while self.at("_", "^") and self.next.text not in scripts:
            mark = self.take().text
            parts = [self.take()] if self.next.kind == "SIGN" else []
            parts.append(self.take_argument(scope))
            if parts[-1].text == r"\frac":
                parts += [self.take_argument(scope, one_digit=True) for _ in range(2)]
            scripts[mark] = phrase("run", parts)
        if self.last.text.isdecimal() and len(self.last.text) > 1 and self.at_glued_word():
            raise ReadError(self.last.span, "TeX takes one digit as this limit: put it in braces")
        return scripts.get("_"), scripts.get("^")
