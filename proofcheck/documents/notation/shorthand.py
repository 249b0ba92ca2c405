"""Abbreviations written out: dots in a sum, and sums or integrals that leave their range unsaid."""

import re
from collections.abc import Sequence
from copy import deepcopy

from proofcheck.documents.notation.items import (
    NOWHERE,
    Group,
    Item,
    Name,
    everything,
    grouped,
    names_in,
    spelling,
    split,
    token,
)
from proofcheck.documents.notation.operators import ranging_name, scripts_after
from proofcheck.documents.notation.vocabulary import Vocabulary
from proofcheck.language.syntax import Node, ReadError

_INDEX = "iota"  # the letter that authors are least likely to be using


def with_dots_summed(level: Sequence[Item]) -> list[Item]:
    r"""`a_1 + a_2 + \dots + a_n` as `\sum_{i=1}^n a_i`, where all but the subscripts agree."""
    for place, item in enumerate(level):
        if item.kind == "RELATION":
            return [*with_dots_summed(level[:place]), item, *with_dots_summed(level[place + 1 :])]
    terms = split(level, "+")
    dots = [at for at, term in enumerate(terms) if [item.kind for item in term] == ["ELLIPSIS"]]
    if len(dots) != 1 or not 0 < dots[0] < len(terms) - 1:
        return list(level)
    last = terms[dots[0] + 1]
    shape, ends = _shape(last)
    start = dots[0]
    while start and _shape(terms[start - 1])[0] == shape:
        start -= 1
    written = [_shape(term)[1] for term in terms[start : dots[0]]]
    varying = [at for at, end in enumerate(ends) if written and written[0][at] != end]
    counts = [{row[at] for at in varying} for row in written]
    first = min(counts[0]) if varying else ""
    is_regular = first.isdecimal() and counts == [{str(int(first) + n)} for n in range(len(counts))]
    if (
        not is_regular
        or len({ends[at] for at in varying}) != 1
        or any(i.kind in ("SIGN", "RELATION", "COMMA") for i in last)
    ):
        return list(level)
    body = deepcopy(last)
    members = [name for name in names_in(body) if name.subscript]
    upper = members[varying[0]].subscript
    for at in varying:
        members[at].subscript = [Name(_INDEX, NOWHERE)]
    total = [
        token("WORD", r"\sum"),
        *limits(Name(_INDEX, NOWHERE), [token("NUMBER", first)], upper),
        *body,
    ]
    terms[start : dots[0] + 2] = [[grouped("()", total)]]
    return [item for term in terms for item in (token("SIGN", "+"), *term)][1:]


def _shape(term: Sequence[Item]) -> tuple[str, list[str]]:
    blank = deepcopy(list(term))
    members = [name for name in names_in(blank) if name.subscript]
    subscripts = [spelling(name.subscript) for name in members]
    for name in members:
        name.subscript = [token("NUMBER", "0")]
    return spelling(blank), subscripts


def limits(index: Name, lower: Sequence[Item], upper: Sequence[Item]) -> list[Item]:
    below = grouped("{}", [index, token("RELATION", "="), *lower], True)
    return [token("MARK", "_"), below, token("MARK", "^"), grouped("{}", upper, True)]


def unsaid_index(body: Sequence[Item]) -> list[Item]:
    r"""The index of a bare `\sum`, if its term has only one."""
    letters = {
        item.text: item
        for name in names_in(body)
        for item in name.subscript
        if isinstance(item, Name) and item.text in "ijkt"
    }
    if len(letters) != 1:
        raise ReadError(NOWHERE, "it is unclear what this sum runs over")
    return list(letters.values())


def index_range(index: Name, body: Sequence[Item], vocabulary: Vocabulary) -> Group | None:
    """What the section lets the index run over elsewhere. None if it is not used as an index."""
    subscripts = (item for name in names_in(body) for item in everything(name.subscript))
    if index.text not in vocabulary.limits and all(item.text != index.text for item in subscripts):
        return None
    known = {(spelling(low), spelling(up)): (low, up) for low, up in vocabulary.limits.values()}
    unknown = [token("NUMBER", "1")], [Name(f"n_{index.text}?", NOWHERE)]
    lower, upper = vocabulary.limits.get(index.text) or (
        next(iter(known.values())) if len(known) == 1 else unknown
    )
    if not re.fullmatch(r"\d+", spelling(lower)):
        lower = unknown[0]
    return grouped((r"\{", r"\}"), [*lower, token("SEPARATOR", ".."), *upper])


def says_range(lower: Sequence[Item], has_upper: bool) -> bool:
    name = ranging_name(lower)
    signs = [item.text for item in lower if isinstance(item, Node) and item.kind == "RELATION"]
    is_first = bool(lower) and lower[0] is name and len(lower) > 1
    is_listed = any(item.kind == "ELLIPSIS" for item in lower)
    is_between = len(signs) > 1 and set(signs) <= {"<", "<="}
    is_from = is_first and lower[1].text in (">", ">=") and lower[-1].kind == "NUMBER"
    return has_upper or is_listed or is_between or is_from or (is_first and lower[1].text == "in")


def with_products_closed(level: list[Item]) -> tuple[list[Item], bool]:
    r"""A `\prod` ends at the next over its index, and at a bracket or a `\cdot` that the index does
    not follow. Also returns whether that was a guess."""
    for start, item in enumerate(level):
        scripts, body = scripts_after(level, start) if item.text == r"\prod" else ({}, 0)
        index = ranging_name(scripts["_"].items) if "_" in scripts else None
        if index is None:
            continue
        term = split(level[body:], "+", "-", "=", "<", "<=", ">", ">=")[0]
        for end in range(1, len(term)):
            rest = [other.text for other in everything(term[end:])]
            following = scripts_after(term, end)[0].get("_") if rest[0] == r"\prod" else None
            is_again = following is not None and spelling(following.items[:1]) == index.text
            is_after_bracket = end == 1 and term[0].kind == "group" and rest[0] != "^"
            is_free_of_index = index.text not in rest[: [*rest, r"\sum"].index(r"\sum")]
            if is_again or (is_free_of_index and (rest[0] == "*" or is_after_bracket)):
                stop = body + end - (term[end - 1].text == "*")
                after, is_guess = with_products_closed(level[stop:])
                closed = [*level[:start], grouped("()", level[start:stop]), *after]
                return closed, is_guess or not (is_again or is_after_bracket)
    return level, False


def has_slashed_product(level: Sequence[Item], place: int) -> bool:
    """As in `1/2n`, which in print usually means `1/(2n)`."""
    if level[place].kind != "NUMBER":
        return False
    *fraction, name = level[place : place + 4]
    is_fraction = re.fullmatch(r"\d+/\d+", spelling(fraction)) is not None
    return is_fraction and isinstance(name, Name) and _touches(fraction[-1], name)


def _touches(first: Item, second: Item) -> bool:
    return (first.span.end_line, first.span.end_column) == (second.span.line, second.span.column)


def has_mixed_number(level: Sequence[Item], place: int) -> bool:
    written = spelling(level[place : place + 4]) if level[place].kind == "NUMBER" else ""
    return re.fullmatch(r"\d+\\frac\{\d+\}\{\d+\}", written) is not None
