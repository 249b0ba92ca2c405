"""Tokens into a surface tree, by the LALR grammars in `proofcheck.grammars`."""

from collections.abc import Collection, Sequence
from typing import Any

from proofcheck.language.punctuation import settle
from proofcheck.language.syntax import Node, ReadError, phrase, quoted
from proofcheck.language.tables import END, tables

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


def parse_statement(keyword: Node, tokens: Sequence[Node]) -> Node:
    """The phrase that the keyword begins."""
    terminals = [keyword, *settle(tokens)]
    start, accept, moves, rules = tables()
    states = [start]
    values: list[Any] = []  # nodes, and the lists of them that rules named with `_` gather
    for place, kind in enumerate([*(token.kind for token in terminals), END]):
        while states[-1] != accept:
            move = moves[states[-1]].get(kind)
            if move is None:
                raise _explain(terminals, place, moves[states[-1]])
            if move >= 0:
                states.append(move)
                values.append(terminals[place])
                break
            name, length, result = rules[~move]
            if result:
                values[-length:] = [_reduced(result, values[-length:])]
                del states[len(values) + 1 :]
            states[-1] = moves[states[-2]][name]
    return _finished(values[0])


class _Gathering(list[Node]):
    """A left-recursive phrase that may yet grow. Copying it at each operand would be quadratic."""

    kind: str


def _reduced(kind: str, values: list[Any]) -> Node | list[Node]:
    first = values[0]
    goes_on = type(first) is list or (type(first) is _Gathering and first.kind == kind)
    parts: list[Node] = first if goes_on else [_finished(first)]
    for value in values[1:]:
        if type(value) is list:
            parts += value
        else:
            parts.append(_finished(value))
    if kind[0] == "_" or type(parts) is _Gathering:
        return parts
    if kind in _LISTS:
        gathering = _Gathering(parts)
        gathering.kind = kind
        return gathering
    if kind == "group":
        opener, closer = parts[0], parts[-1]
        span = opener.span.through(closer.span)
        return Node("group", opener.text + closer.text, span, tuple(parts[1:-1]), opener.spaced)
    return phrase(kind, parts)


def _finished(value: Node | _Gathering) -> Node:
    return phrase(value.kind, value) if isinstance(value, _Gathering) else value


def _explain(terminals: Sequence[Node], place: int, expected: Collection[str]) -> ReadError:
    wants_operand = "WORD" in expected and "TIMES" not in expected
    at_end = place == len(terminals)
    found, read = terminals[-1 if at_end else place], terminals[:place]
    kinds = [token.kind for token in read]
    if wants_operand:
        instead = "" if at_end else f", but found {quoted(found.text)}"
        return ReadError(found.span, f"expected an expression after `{read[-1].text}`{instead}")
    if "ELSE" in expected and (at_end or found.kind == "CLOSE"):
        return ReadError(found.span, "an `if` needs its `else`: write `a if p else b`")
    if not at_end:
        return ReadError(
            found.span, f"unexpected {quoted(found.text)}{_ADVICE.get(found.kind, '')}"
        )
    if kinds[0] == "USE":
        return ReadError(found.span, 'expected a path in quotes, as in `use "other.proof"`')
    if "QUANTIFIER" in kinds:
        return ReadError(found.span, "a quantifier needs a colon and a body: `forall x in D: p`")
    if kinds[0] == "LET" and "DEFINE" in expected:
        return ReadError(found.span, "expected `=` and a value, as in `let f(x) = x^2`")
    return ReadError(found.span, f"the statement is incomplete after {quoted(found.text)}")
