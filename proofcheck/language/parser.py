"""Tokens into a surface tree, by the LALR grammars in `proofcheck.grammars`."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, cast

from lark import Lark, Token, Transformer, Tree, UnexpectedToken
from lark.lexer import Lexer

from proofcheck.language.punctuation import settle
from proofcheck.language.syntax import Node, ReadError, phrase, quoted

# Left-recursive rules, each of which becomes one flat phrase.
_LISTS = {"equivalence", "disjunction", "conjunction", "relation", "combination"}
_LISTS |= {"relations", "generator", "formulas"}
_ADVICE = {
    "ARROW": "; for an implication write `implies`",
    "DEFINE": "; only `let` defines a name",
    "QUANTIFIER": "; a quantifier stands before its body, as in `forall x in D: p`",
    "FOR": "; it belongs inside brackets, as in `sum(f(x) for x in D)`",
    "COMMA": "; join conditions with `and`",
}


class _Prepared(Lexer):
    """Hands lark the tokens that `lexer` and `punctuation` have made."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, nodes: Sequence[Node]) -> Iterator[Token]:  # type: ignore[override]
        for node in nodes:
            token = Token(node.kind, "")
            token.value = node
            yield token


class _Builder(Transformer[Token, Node]):
    def __default__(self, data: str, children: list[Any], meta: object) -> Any:
        if data.startswith("_"):
            return Tree(data, children)  # lark splices these into their parents
        parts = [child.value if isinstance(child, Token) else child for child in children]
        if data == "group":
            opener, closer = parts[0], parts[-1]
            span = opener.span.through(closer.span)
            return Node("group", opener.text + closer.text, span, tuple(parts[1:-1]), opener.spaced)
        if data in _LISTS and parts[0].kind == data:
            parts[:1] = parts[0].parts
        return phrase(str(data), parts)


def _cache_file() -> str | bool:
    """Where lark keeps its tables. It unpickles them, so they stay out of shared folders."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "proofcheck")
    if not folder.is_absolute():
        return False
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return False
    return str(folder / f"parser-{sys.implementation.cache_tag}.pickle")


@cache
def build_parser(strict: bool = False) -> Lark:
    """With `strict`, a conflict in the grammars is an error."""
    folder = files("proofcheck.grammars")
    names = ("statements.lark", "mathematics.lark")
    return Lark(
        "\n".join((folder / name).read_text(encoding="utf-8") for name in names),
        parser="lalr",
        lexer=_Prepared,
        start="statement",
        transformer=_Builder(),
        maybe_placeholders=False,
        strict=strict,
        cache=False if strict else _cache_file(),
    )


def parse_statement(keyword: Node, tokens: Sequence[Node]) -> Node:
    """The phrase that the keyword begins."""
    terminals = [keyword, *settle(tokens)]
    try:
        tree: object = build_parser().parse(terminals)
    except UnexpectedToken as error:
        raise _explain(error, terminals) from None
    return cast(Node, tree.value if isinstance(tree, Token) else tree)


def _explain(error: UnexpectedToken, terminals: Sequence[Node]) -> ReadError:
    wants_operand = "WORD" in error.expected and "TIMES" not in error.expected
    at_end = error.token.type == "$END"
    found = terminals[-1] if at_end else error.token.value
    read = terminals[: len(terminals) if at_end else [id(t) for t in terminals].index(id(found))]
    kinds = [token.kind for token in read]
    if wants_operand:
        instead = "" if at_end else f", but found {quoted(found.text)}"
        return ReadError(found.span, f"expected an expression after `{read[-1].text}`{instead}")
    if "ELSE" in error.expected and (at_end or found.kind == "CLOSE"):
        return ReadError(found.span, "an `if` needs its `else`: write `a if p else b`")
    if not at_end:
        return ReadError(
            found.span, f"unexpected {quoted(found.text)}{_ADVICE.get(found.kind, '')}"
        )
    if kinds[0] == "USE":
        return ReadError(found.span, 'expected a path in quotes, as in `use "other.proof"`')
    if "QUANTIFIER" in kinds:
        return ReadError(found.span, "a quantifier needs a colon and a body: `forall x in D: p`")
    if kinds[0] == "LET" and "DEFINE" in error.expected:
        return ReadError(found.span, "expected `=` and a value, as in `let f(x) = x^2`")
    return ReadError(found.span, f"the statement is incomplete after {quoted(found.text)}")
