"""What can be told from a name and its bracket alone: built-in operators, and bound variables."""

import itertools
from collections.abc import Iterator, Sequence

from proofcheck.documents.notation.items import (
    Group,
    Item,
    Name,
    everything,
    levels,
    names_in,
    sole_name,
    split,
)

PROBABILITY, EXPECTATION = r"\mathbb{P}", r"\mathbb{E}"
_PROBABILITIES = ("P", "Pr", r"\Pr", "Prob", PROBABILITY, r"\mathbf{P}", "p")
_MOMENTS = {
    **dict.fromkeys(("E", EXPECTATION, r"\mathbf{E}"), EXPECTATION),
    **dict.fromkeys(("Var", "var", r"\mathbb{V}", "V"), "Var"),
    **dict.fromkeys(("Cov", "cov"), "Cov"),
    **dict.fromkeys(("Corr", "corr", "Cor"), "Corr"),
}
ABOUT_CHANCE = (PROBABILITY, *_MOMENTS.values(), r"\mathbb{H}", "I", "independent", "iid")
_BUILT_IN = {*_PROBABILITIES, *_MOMENTS, "I", "H", "Gamma", "Phi", "B", "independent", "iid"}
BARS = ("|", r"\mid")
SEPARATORS = (",", ";", r"\Vert", *BARS)
RANGING = (r"\sum", r"\prod", r"\max", r"\min", r"\bigcup", r"\bigcap", r"\argmax", r"\argmin")


def operator_of(name: Name) -> str | None:
    """The built-in that it stands for, as the proof language spells it."""
    if name.call is None or name.stem not in _BUILT_IN or name.marks or name.primes:
        return None
    items = name.call.items
    kinds = {item.kind for item in items}
    names = list(names_in(items))
    are_variables = bool(names) and all(each.is_capital and each.stem.isalpha() for each in names)
    if name.stem in _MOMENTS and (name.stem != "V" or (are_variables and not name.subscript)):
        is_other = (
            name.stem == "E" and not name.is_upright and name.subscript and name.call.text == "()"
        )
        return None if is_other else _MOMENTS[name.stem]
    if name.subscript:
        return None
    if name.stem in _PROBABILITIES:
        has_order = any(i.text in ("<", "<=", ">", ">=", "!=", "in") for i in items)
        has_capital = any(n.is_capital or n.is_word or n.stem == "Omega" for n in names)
        if name.stem == "p":
            return (
                PROBABILITY
                if has_order
                or "SET_OPERATOR" in kinds
                or (has_capital and "RELATION" in kinds and names[0].is_capital)
                else None
            )
        is_mixed = any(
            (one := sole_name(part)) and not (one.is_capital or one.is_word or one.stem == "Omega")
            for part in split(items, *SEPARATORS)
        )
        is_empty = any(item.text == r"\emptyset" for item in items)
        return PROBABILITY if (has_order or has_capital or is_empty) and not is_mixed else None
    if name.stem == "I" and "RELATION" in kinds:
        return r"\mathbb{1}"
    if name.stem in ("H", "I") and are_variables and "SIGN" not in kinds:
        has_sides = any(item.text == ";" for item in items)
        return r"\mathbb{H}" if name.stem == "H" else "I" if has_sides else None
    count = len(split(items, ","))
    is_special = (name.stem, count) in (("Gamma", 1), ("Phi", 1), ("B", 2))
    is_special = is_special and not any(item.text == ";" for item in items)
    return name.stem if is_special or name.stem in ("independent", "iid") else None


def is_bare_operator(level: Sequence[Item], place: int) -> bool:
    r"""As in `E X^2` or `\operatorname{logit} p`, which are no products."""
    name, following = level[place], level[place + 1 : place + 2]
    if not isinstance(name, Name) or not following or name.call or name.subscript:
        return False
    if name.stem == "E":
        return isinstance(following[0], Name) and following[0].is_capital
    is_word = name.is_upright and name.is_word and name.stem.islower()
    is_built_in = name.stem in (*_MOMENTS, *_PROBABILITIES) and len(name.stem) > 1
    return is_built_in or (is_word and following[0].kind in ("name", "NUMBER"))


def has_separator(group: Group) -> bool:
    texts = [item.text for item in group.items]
    return (
        any(text in (",", ";", r"\mid", r"\Vert", "=") for text in texts)
        or texts.count("|") % 2 == 1
        or ("|", "|") in itertools.pairwise(texts)
    )


def scripts_after(level: Sequence[Item], place: int) -> tuple[dict[str, Group], int]:
    """The limits of the operator at `place`, by their marks, and the place after them."""
    found: dict[str, Group] = {}
    place += 1
    while (
        place + 1 < len(level) and level[place].text in ("_", "^") and level[place].kind == "MARK"
    ):
        script = level[place + 1]
        if not isinstance(script, Group):
            break
        found[level[place].text] = script
        place += 2
    return found, place


def ranges(items: Sequence[Item]) -> Iterator[tuple[Item, list[Item], list[Item]]]:
    """Each big operator or limit, with what stands below and above it."""
    for level in levels(items):
        for place, item in enumerate(level):
            if item.text in (*RANGING, r"\lim", r"\int"):
                scripts = scripts_after(level, place)[0]
                lower, upper = (scripts[m].items if m in scripts else [] for m in "_^")
                yield item, lower, upper


def ranging_name(lower: Sequence[Item]) -> Name | None:
    """The `i` of `i = 1`, `i \\in S` or `1 \\le i \\le n`."""
    first = next((item for item in lower if isinstance(item, Name)), None)
    return first if first and not first.call and not first.subscript else None


def is_d(item: Item) -> bool:
    is_plain = isinstance(item, Name) and item.stem == "d" and not item.subscript
    return is_plain or item.text == r"\partial"


def differentials(items: Sequence[Item]) -> Iterator[tuple[Item, Name | None]]:
    """Each `d` that is no number, with the variable that it varies."""
    for level in levels(items):
        integrals = 0
        for place, item in enumerate(level):
            integrals += item.text == r"\int"
            following = level[place + 1] if place + 1 < len(level) else None
            if is_d(item) and isinstance(following, Name) and integrals and not is_d(following):
                integrals -= 1
                yield item, following
            elif item.text == r"\frac" and place + 2 < len(level):
                yield from _in_fraction(level[place + 1], level[place + 2])


def _in_fraction(top: Item, bottom: Item) -> Iterator[tuple[Item, Name | None]]:
    if not (isinstance(top, Group) and isinstance(bottom, Group) and top.items):
        return
    below = bottom.items
    if is_d(top.items[0]) and len(below) > 1 and is_d(below[0]) and isinstance(below[1], Name):
        yield top.items[0], None
        for sign, name in itertools.pairwise(below):
            if is_d(sign) and isinstance(name, Name):
                yield sign, name


def bound_names(items: Sequence[Item]) -> list[Name]:
    found = [ranging_name(lower) for sign, lower, _ in ranges(items) if sign.text != r"\int"]
    return [name for name in (*found, *(name for _, name in differentials(items))) if name]


def about_chance(items: Sequence[Item]) -> list[Name]:
    return [
        item
        for item in everything(items)
        if isinstance(item, Name) and operator_of(item) in ABOUT_CHANCE
    ]
