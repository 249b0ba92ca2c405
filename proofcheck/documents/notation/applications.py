"""A name with arguments: a built-in operator, a mass function, or an unknown function."""

from collections.abc import Sequence

from proofcheck.documents.notation.items import (
    Item,
    Name,
    names_in,
    sole_name,
    spelling,
    split,
    token,
)
from proofcheck.documents.notation.lexicon import Lexicon, bracketed, refusal, word
from proofcheck.documents.notation.matrices import has_matrix
from proofcheck.documents.notation.operators import (
    ABOUT_CHANCE,
    BARS,
    PROBABILITY,
    SEPARATORS,
)
from proofcheck.documents.notation.vocabulary import Role, indices
from proofcheck.language.scope import is_function
from proofcheck.language.syntax import Node
from proofcheck.terms.build import INT, REAL


def as_operator(reader: Lexicon, operator: str, name: Name) -> list[Node]:
    if name.subscript or name.call is None:
        return reader.unknown([name])  # it is not known which law the subscript means
    whole = sole_name(name.call.items) if operator in ("iid", "independent") else None
    if whole and reader.vocabulary.is_member(whole):
        return [
            word(operator),
            *bracketed("()", reader.as_declared(whole)[:1] or reader.value(whole)[1:2]),
        ]
    reader.guessed |= operator in ("B", "Phi", r"\mathbb{H}", "I") or name.stem in ("V", "p")
    is_known = all(
        reader.vocabulary.role(n) is Role.CONSTANT or reader.declared.own(n.text)
        for n in names_in(name.call.items)
    )
    has_chance = any(_may_be_random(reader, n) for n in names_in(reader.variables.clause))
    if operator in ABOUT_CHANCE and not (is_known or has_chance):
        raise refusal("it is unclear what is random here")
    outer, reader.is_averaging = (
        reader.is_averaging,
        reader.is_averaging or operator in ABOUT_CHANCE,
    )
    arguments = reader.level(name.call.items)
    reader.is_averaging = outer
    return [word(operator), *bracketed("()", arguments)]


def _may_be_random(reader: Lexicon, name: Name) -> bool:
    is_declared = reader.declared.own(name.text) or reader.declared.own(name.stem)
    return (
        bool(is_declared)
        or name.text == "Omega"
        or reader.vocabulary.role(name) in (Role.RANDOM, Role.EVENT, Role.MATRIX)
    )


def as_application(reader: Lexicon, name: Name) -> list[Node]:
    items = name.call.items if name.call else []
    parts = split(items, *SEPARATORS) if _separates(items) else [list(items)]
    pins = [split(part, "=") for part in parts]
    is_mass = name.text in reader.vocabulary.masses
    if is_mass and (nodes := _mass_of_declared(reader, items, pins)):
        return nodes
    roles = {reader.vocabulary.role(each) for each in names_in(items)}
    if is_mass and roles == {Role.EVENT} and not name.primes:
        return as_operator(reader, PROBABILITY, name)
    values = [pin[-1] for pin in pins]
    if (
        any(has_matrix(value, reader.vocabulary) for value in values)
        and name.text not in reader.vocabulary.masses
    ):
        return reader.unknown([name])
    is_of_law = name.is_word or name.is_upright
    if not all(values) or any(_is_no_number(reader, value, bool(is_of_law)) for value in values):
        return reader.unknown([name])  # such as `KL[P || Q]` or `Skew(X)`
    text, takes = name.text, [REAL] * len(values)
    if reader.vocabulary.is_member(name):
        text, values = name.stem + name.marks, [*indices(name)[1], *values]
        takes = [INT] * (len(values) - len(takes)) + takes
    if is_mass or any(len(pin) > 1 for pin in pins):
        # In `p(y | x)` the letters say which density is meant, besides where it is taken.
        signs = [
            ",|"[item.text in BARS]
            for item in items
            if isinstance(item, Node) and item.text in SEPARATORS
        ]
        letters = [_subject(reader, pin[0]) for pin in pins]
        text += "_{" + "".join(a + b for a, b in zip(letters, [*signs, ""], strict=False)) + "}"
    head = reader.symbol(f"{text}/{len(takes)}", text, takes=takes)
    primes = [token("MARK", "'")] * name.primes
    return [head, *primes, *bracketed("()", *(_argument(reader, v) for v in values))]


def _argument(reader: Lexicon, value: Sequence[Item]) -> list[Node]:
    """A vector that is only passed to an unknown function may stand as one unknown."""
    name = sole_name(value)
    if name and not name.call and reader.vocabulary.role(name) is Role.MATRIX:
        return reader.value(name)
    return reader.level(value)


def _is_no_number(reader: Lexicon, value: Sequence[Item], is_of_law: bool) -> bool:
    roles = {reader.vocabulary.role(name) for name in names_in(value)}
    has_capital = any(n.is_capital and not n.call for n in names_in(value))
    is_condition = any(item.kind in ("RELATION", "SET_OPERATOR", "ELLIPSIS") for item in value)
    name = sole_name(value)
    return (
        bool(name and not name.call and is_function(reader.declared.own(name.text)))
        or is_condition
        or bool(roles & {Role.EVENT, Role.SET})
        or (is_of_law and has_capital and Role.RANDOM in roles)
    )


def _subject(reader: Lexicon, items: Sequence[Item]) -> str:
    name = next(names_in(items), None)
    if name is None:
        return "·"
    return name.letter + ("_·" if reader.vocabulary.is_member(name) else "")


def _mass_of_declared(
    reader: Lexicon, items: Sequence[Item], pins: Sequence[list[list[Item]]]
) -> list[Node]:
    """`D(y=1 | x)` as `P(Y = 1 | X = x)`, where X and Y are declared."""
    variables = [reader.declared_variable(spelling(pin[0])) for pin in pins]
    if not all(variables):
        return []
    reader.guessed = True
    signs = [item for item in items if isinstance(item, Node) and item.text in SEPARATORS]
    nodes: list[Node] = []
    for pin, sign in zip(pins, [*signs, None], strict=True):
        nodes += [
            word(spelling(pin[0]).upper()),
            token("RELATION", "="),
            *reader.level(pin[-1]),
        ]
        nodes += [sign] if sign else []
    return [word(PROBABILITY), *bracketed("()", nodes)]


def _separates(items: Sequence[Item]) -> bool:
    """Two bars that stand apart are an absolute value."""
    bars = [at for at, item in enumerate(items) if item.text == "|"]
    return len(bars) != 2 or bars[1] == bars[0] + 1
