"""What a sum, a product or an integral runs over, where the author may have left it unsaid."""

import itertools
from collections.abc import Sequence

from proofcheck.documents.notation.items import (
    Group,
    Item,
    Name,
    names_in,
    sole_name,
    spelling,
    split,
    token,
)
from proofcheck.documents.notation.lexicon import Lexicon, bracketed, refusal, word
from proofcheck.documents.notation.operators import BARS, differentials, ranging_name
from proofcheck.documents.notation.shorthand import index_range, limits, says_range, unsaid_index
from proofcheck.language.syntax import Node

_ZERO, _INFINITY = [token("NUMBER", "0")], [token("WORD", r"\infty")]
# An integral with no limits, of a variable that has one of these densities, is over its support.
_SUPPORTS = {
    **dict.fromkeys(("Bet", "Beta"), (_ZERO, [token("NUMBER", "1")])),
    **dict.fromkeys(("Gam", "Exp"), (_ZERO, _INFINITY)),
    r"\mathcal{N}": ([token("SIGN", "-"), *_INFINITY], _INFINITY),
}


def _script(mark: str, nodes: Sequence[Node]) -> list[Node]:
    return [token("MARK", mark), *bracketed("{}", nodes)]


def _scripts(reader: Lexicon, scripts: dict[str, Group]) -> list[Node]:
    return [n for mark, group in scripts.items() for n in _script(mark, reader.level(group.items))]


def range_of(
    reader: Lexicon, sign: Node, scripts: dict[str, Group], body: Sequence[Item]
) -> list[Node]:
    if not scripts and sign.text not in (r"\sum", r"\prod"):
        return []
    lower = scripts["_"].items if "_" in scripts else unsaid_index(split(body, "+", "-")[0])
    if "^" in scripts and (name := sole_name(lower)):
        return reader.level(limits(name, [token("NUMBER", "1")], scripts["^"].items))
    if says_range(lower, "^" in scripts):
        return _scripts(reader, scripts)
    index = ranging_name(lower) or _unsaid_value(lower)
    reader.guessed = True
    known = index_range(index, body, reader.vocabulary)
    domain = reader.level([known]) if known else reader.values_of(index, finite=True)
    is_named_apart = lower[0] is index and (len(lower) == 1 or lower[1].text in (":", ",", *BARS))
    conditions = lower[2:] if is_named_apart else lower
    filters = [token("COLON", ":"), *reader.level(conditions)] if conditions else []
    return _script("_", [word(index.text), token("RELATION", "in"), *domain, *filters])


def _unsaid_value(condition: Sequence[Item]) -> Name:
    r"""The x of `\sum_{p(y=1|x) < 1/2}`."""
    pinned = {
        a.text
        for level in (n.call.items for n in names_in(condition) if n.call)
        for a, b in itertools.pairwise(level)
        if b.text == "="
    }
    free = {n.text: n for n in names_in(condition) if not n.call and n.text not in pinned}
    if len(free) != 1:
        raise refusal("it is unclear what this sum runs over")
    return next(iter(free.values()))


def ends_of(
    reader: Lexicon, sign: Node, scripts: dict[str, Group], body: Sequence[Item]
) -> list[Node]:
    """An integral over a set that is only named is over some interval, the same each time."""
    variables = [
        name
        for mark, name in differentials([sign, *body])
        if name and any(mark is item for item in body)
    ]
    lower = scripts["_"].items if "_" in scripts else []
    if (
        "^" in scripts
        or not variables
        or variables[-1].letter == "P"
        or (lower and not sole_name(lower))
    ):
        return _scripts(reader, scripts)
    depth = sum(
        item.text == r"\int"
        for item in body[: next(at for at, i in enumerate(body) if i is variables[0])]
    )
    region = spelling(lower) or variables[min(depth, len(variables) - 1)].text
    reader.guessed = True
    if not lower and (support := _SUPPORTS.get(reader.vocabulary.supports.get(region, ""))):
        return [n for mark, end in zip("_^", support, strict=True) for n in _script(mark, end)]
    ends = {"_": f"inf({region})?", "^": f"sup({region})?"}
    return [n for mark, end in ends.items() for n in _script(mark, [reader.symbol(end, end)])]
