"""What each name of a section is, from how the section uses it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from proofcheck.documents.notation.clauses import Clause
from proofcheck.documents.notation.items import (
    TRANSPOSE,
    Group,
    Item,
    Name,
    everything,
    levels,
    names_in,
    sole_name,
    spelling,
    split,
)
from proofcheck.documents.notation.matrices import shows_matrices
from proofcheck.documents.notation.operators import (
    BARS,
    PROBABILITY,
    SEPARATORS,
    about_chance,
    bound_names,
    differentials,
    operator_of,
    ranges,
    ranging_name,
)
from proofcheck.documents.notation.vocabulary import Role, Vocabulary, indices, is_plainly_applied
from proofcheck.language.syntax import Node

_SPACE = re.compile(r"(?:\\mathbb\{[RC]\}|\\\{[-+\d,]+\\\}|\[[-\d,]+\])\^(?!\{[-+]\})|M_.*\(")
_IMAGINARY_UNIT = re.compile(r"[ij](?:\^\{?2\}?=-1|=\\sqrt\{-1\})")


@dataclass(frozen=True)
class Said:
    """What the prose of a section tells of its names."""

    roles: Sequence[tuple[Name, Role]]
    functions: Sequence[Name]
    introduced: Sequence[Name]
    algebraic: Sequence[Name]
    has_matrices: bool
    own: frozenset[str]


def vocabulary_of(clauses: Sequence[Clause], prose: Said, earlier: Vocabulary) -> Vocabulary:
    """What the section does not show is as `earlier`."""
    found = Vocabulary(
        limits=dict(earlier.limits),
        own=prose.own,
        has_averages=earlier.has_averages,
        has_matrices=earlier.has_matrices or prose.has_matrices,
    )
    _learn_shapes(found, clauses, earlier)
    found.applied.update(map(found.identity, prose.functions), prose.own)
    found.variables |= {name.text for name in prose.introduced} & {"e", "pi"}
    said = {found.identity(name): role for name, role in prose.roles if role is not Role.ABSTRACT}
    found.roles.update(
        pair for pair in said.items() if found.has_averages or pair[1] is not Role.RANDOM
    )
    found.drawn |= earlier.drawn
    _learn_complex(found, clauses)
    _learn_sets(found, clauses)
    _learn_chance(found, clauses, earlier.roles)
    _learn_matrices(found, clauses, said)
    _learn_abstract(found, clauses, prose)
    is_about_matrices = Role.MATRIX in found.roles.values()
    for identity, role in earlier.roles.items():
        is_small = identity[:1].islower() and "·" not in identity
        if not is_small or (role is Role.MATRIX and is_about_matrices):
            found.roles.setdefault(identity, role)
    _follow_definitions(found, clauses)
    return found


def first_vocabulary(clauses: Sequence[Clause]) -> Vocabulary:
    """For the start of a document, since a name may be defined before it is seen to be random."""
    operators = about_chance([item for clause in clauses for item in clause.items])
    has_averages = any(operator_of(op) not in ("iid", "independent") for op in operators)
    whole = Vocabulary(has_averages=has_averages)
    _learn_shapes(whole, clauses, Vocabulary())
    _learn_chance(whole, clauses, {})
    chance: dict[str, Role] = {
        name: role for name, role in whole.roles.items() if role is not Role.CONSTANT
    }
    return Vocabulary(chance if has_averages else {}, has_averages=has_averages)


def _learn_shapes(found: Vocabulary, clauses: Sequence[Clause], earlier: Vocabulary) -> None:
    items = [item for clause in clauses for item in clause.items]
    letters = {"i", "j"}
    own_limits: dict[str, tuple[list[Item], list[Item]]] = {}
    for sign, lower, upper in ranges(items):
        if sign.text != r"\int" and (index := ranging_name(lower)):
            letters.add(index.text)
            if upper and len(lower) > 2 and lower[1].text == "=":
                own_limits.setdefault(index.text, (lower[2:], upper))
    for clause in clauses:
        if any(item.kind == "ELLIPSIS" for item in clause.items):
            members = [n for n in names_in(clause.items) if n.subscript]
            found.families |= {
                (a.stem + a.marks, indices(a)[0]) for a, b in pairwise(members) if a.stem == b.stem
            }
            listed = split(clause.sides[-1], ",")
            if (index := sole_name(clause.sides[0])) and clause.signs and len(listed) > 2:
                letters.add(index.text)
                own_limits.setdefault(index.text, (listed[0], listed[-1]))
    found.limits.update(own_limits)
    found.integrated = [name.text for c in clauses for _, name in differentials(c.items) if name]
    names = [item for item in everything(items) if isinstance(item, Name)]
    for name in names:
        pattern, parts = indices(name)
        if any(len(part) > 1 or part[0].text in letters for part in parts):
            found.families.add((name.stem + name.marks, pattern))
    found.families |= earlier.families
    for name in names_in(items):
        if name.call is None or name.is_apart:
            found.bare.add(found.identity(name))
        elif is_plainly_applied(name) and name.call.items and name.call.items[-1].kind != "NUMBER":
            found.applied.add(found.identity(name))
        if name.call and len(name.call.items) > 2 and name.call.items[1].text == ";":
            found.supports[name.call.items[0].text] = name.stem
        if name.call and any(item.text in BARS for item in name.call.items):
            found.masses |= {name.text} & {"D", "pi", "Q"}
    found.applied |= earlier.applied - found.bare
    # `f >= 0` and a lone `$f$` speak of a function, but `2f` of a number.
    computed = [side for clause in clauses for side in clause.sides if len(side) > 1]
    numbers = {name.text for side in computed for name in names_in(side) if not name.call}
    found.applied |= ({"f", "g", "phi", "psi"} & found.bare) - numbers
    found.masses |= earlier.masses | {"p", "q", "P", "Pr", r"\Pr", PROBABILITY}
    text = " ".join(spelling(side) for clause in clauses for side in clause.sides)
    heads = {spelling(clause.sides[0]) for clause in clauses if clause.signs}
    found.variables = heads & {"e", "pi"} | ({"pi"} if "1-pi" in text else set())
    # As the stationary law `\pi(1) = 0.4` is. Nobody multiplies by `(0)` or `(1)`.
    at_states = {*re.findall(r"\b(e|pi)\([01]\)", text)}
    at_states.update(each[1] for head in heads if (each := re.fullmatch(r"(e|pi)\(\d+\)", head)))
    found.variables |= at_states
    found.applied |= at_states


def _learn_complex(found: Vocabulary, clauses: Sequence[Clause]) -> None:
    for clause in (clause for clause in clauses if clause.signs):
        left, right = clause.sides[:2]
        is_unit = _IMAGINARY_UNIT.fullmatch(spelling([*left, clause.signs[0], *right]))
        is_member = clause.signs[0].text == "in" and spelling(right) == r"\mathbb{C}"
        is_made_of = clause.signs[0].text in ("=", ":=") and sole_name(left)
        if (
            is_unit
            or is_member
            or (is_made_of and any(found.role(name) is Role.COMPLEX for name in names_in(right)))
        ):
            found.roles.update({found.identity(name): Role.COMPLEX for name in names_in(left)})


def _learn_drawn(found: Vocabulary, clauses: Sequence[Clause]) -> None:
    """As the N of `N ~ ...`, `E[N]` or `P(N = n)`."""
    subjects = [c.sides[0] for c in clauses if c.signs and c.signs[0].text == "~"]
    for clause in clauses:
        subjects += [split(_arguments(op), "=")[0] for op in about_chance(clause.items)]
    found.drawn |= {found.identity(name) for name in map(sole_name, subjects) if name}


def _learn_sets(found: Vocabulary, clauses: Sequence[Clause]) -> None:
    for clause in clauses:
        sides = [
            item
            for side, sign in zip(clause.sides, [*clause.signs, None], strict=True)
            for item in (*side, sign)
            if item
        ]
        for level in levels(sides):
            for sign, name in pairwise(level):
                if sign.text in ("in", "notin") and isinstance(name, Name) and not name.call:
                    found.roles.setdefault(found.identity(name), Role.SET)
        head, value = sole_name(clause.sides[0]), clause.sides[-1]
        if (
            head
            and not head.call
            and head.is_capital
            and [i.text for i in value] == [r"\{\}"]
            and clause.signs[0].text == "="
        ):
            found.roles.setdefault(found.identity(head), Role.SET)


def _learn_abstract(found: Vocabulary, clauses: Sequence[Clause], prose: Said) -> None:
    """Last of all, since a set may have proved to be an event or the range of a sum."""
    names = [*prose.algebraic, *(name for name, role in prose.roles if role is Role.ABSTRACT)]
    groups = {name.text for name in prose.algebraic}
    for clause in clauses:
        signs = {sign.text for sign in clause.signs}
        is_member = signs == {"in"} and spelling(clause.sides[-1]) in groups
        if is_member or signs & {"subset", r"\supset"}:
            parts = (part for side in clause.sides for part in split(side, ","))
            names += [name for name in map(sole_name, parts) if name]
    for name in names:
        if name.text not in ("i", "j", "n"):  # which count, wherever they stand
            found.roles.setdefault(found.identity(name), Role.ABSTRACT)


def _arguments(operator: Name) -> list[Item]:
    return operator.call.items if operator.call else []


def _outside_chance(items: Sequence[Item]) -> Iterator[Name]:
    within = {id(name) for op in about_chance(items) for name in (op, *names_in(_arguments(op)))}
    return (name for name in names_in(items) if id(name) not in within)


def _values(found: Vocabulary, names: Iterator[Name], clause: Sequence[Item]) -> list[Name]:
    """Those that are neither operators nor functions."""
    return [n for n in names if not operator_of(n) and not found.is_applied(n, clause)]


def _events(items: Sequence[Item]) -> Iterator[Name]:
    """The names that stand by themselves, or among unions and intersections."""
    for part in split(items, *SEPARATORS, "union", "intersect", "setminus", "and", "or", "not"):
        if any(item.kind == "RELATION" for item in part):
            continue
        for place, item in enumerate(part):
            if isinstance(item, Name) and (item.is_capital or item.is_word):
                yield item
            elif isinstance(item, Group) and not (place and part[place - 1].kind == "MARK"):
                yield from _events(item.items)


def _learn_chance(
    found: Vocabulary, clauses: Sequence[Clause], earlier: Mapping[str, Role]
) -> None:
    roles = found.roles

    def learn(names: Sequence[Name], role: Role) -> None:
        for name in names:
            roles.setdefault(found.identity(name), role)

    items = [item for clause in clauses for item in clause.items]
    _learn_drawn(found, clauses)
    for _, _, upper in ranges(items):
        for name in (n for n in names_in(upper) if n.is_capital and not n.call):
            is_drawn = found.has_averages and found.identity(name) in found.drawn
            learn([name], Role.RANDOM if is_drawn else Role.CONSTANT)
    operators = about_chance(items)
    chances = [op for op in operators if operator_of(op) == PROBABILITY]
    for op in chances:
        learn(
            list(_events(split(_arguments(op), *BARS)[0]))
            if not any(i.kind == "RELATION" for i in _arguments(op))
            else [],
            Role.EVENT,
        )
    for op in operators:
        compared = [
            p for p in split(_arguments(op), ",", r"\mid") if any(i.kind == "RELATION" for i in p)
        ]
        for part in compared if op in chances else split(_arguments(op), *BARS)[:1]:
            lone = {id(n) for n in _events(split(part, "|")[-1])} if op in chances else set()
            values = _values(found, names_in(part), part)
            learn(
                [n for n in values if n.is_capital and "math" not in n.stem and id(n) not in lone],
                Role.RANDOM,
            )
    for clause in clauses:
        if found.has_averages and any(sign.text in ("~", r"\perp") for sign in clause.signs):
            subjects = (
                clause.items if clause.signs[0].text != "~" else split(clause.sides[0], *BARS)[0]
            )
            learn(
                [n for n in map(sole_name, split(subjects, ",")) if n]
                if clause.signs[0].text == "~"
                else list(names_in(subjects)),
                Role.RANDOM,
            )
    for op in operators:
        inherited = [
            n for n in names_in(_arguments(op)) if earlier.get(found.identity(n)) is Role.RANDOM
        ]
        learn([n for n in inherited if not n.is_capital or op not in chances], Role.RANDOM)
        if op in chances:
            learn([n for n in _events(_arguments(op)) if n.is_capital or n.is_word], Role.EVENT)
        learn(
            [n for n in _values(found, names_in(_arguments(op)), ()) if n.is_capital],
            Role.RANDOM,
        )
    _follow_definitions(found, clauses)
    _learn_small_variables(found, clauses)
    _follow_definitions(found, clauses)
    for level in levels(items):
        for before, after in pairwise(level):
            if "SET_OPERATOR" in (before.kind, after.kind):
                learn(
                    [
                        n
                        for n in (before, after)
                        if isinstance(n, Name) and n.is_capital and not n.call
                    ],
                    Role.EVENT,
                )


def _learn_small_variables(found: Vocabulary, clauses: Sequence[Clause]) -> None:
    """An average of nothing that is known to be random is of the names that occur only in such."""
    outside = {
        found.identity(name)
        for clause in clauses
        if about_chance(clause.items)
        for bound in [{name.text for name in bound_names(clause.items)}]
        for name in _outside_chance(clause.items)
        if name.text not in bound
    }
    averaged = [
        _values(found, names_in(split(_arguments(op), r"\mid")[0]), clause.items)
        for clause in clauses
        for op in about_chance(clause.items)
    ]
    heads = [(sole_name(c.sides[0]), c.sides[-1]) for c in clauses if c.signs]
    models = [value for head, value in heads if head and found.role(head) is Role.RANDOM]
    moments = [
        op for c in clauses for op in about_chance(c.items) if operator_of(op) != PROBABILITY
    ]
    bounded = [c.sides[0] for c in clauses if c.signs and c.signs[0].text in (">", ">=", "in")]
    fixed = outside | {found.identity(name) for name in map(sole_name, bounded) if name}
    # Beside a capital too, these are noise and estimates, unless they are used as constants.
    for name in (n for items in (*models, *map(_arguments, moments)) for n in names_in(items)):
        is_usually_random = name.stem == "epsilon" or name.stem.startswith(r"\hat")
        if is_usually_random and not name.call and found.identity(name) not in fixed:
            found.roles.setdefault(found.identity(name), Role.RANDOM)
    for names in sorted(averaged, key=len):
        if not any(found.role(name) in (Role.RANDOM, Role.EVENT) for name in names):
            new = [name for name in names if found.identity(name) not in outside]
            if len({found.identity(name) for name in new}) <= 2:
                for name in new:
                    found.roles.setdefault(found.identity(name), Role.RANDOM)


def _follow_definitions(found: Vocabulary, clauses: Sequence[Clause]) -> None:
    """What is defined from a random variable is one, and a random variable is made of such."""
    definitions = [
        (head, _values(found, _outside_chance(clause.sides[1]), clause.items))
        for clause in clauses
        if clause.signs and clause.signs[0].text in ("=", ":=")
        if (head := sole_name(clause.sides[0])) and not head.call
    ]
    for head, parts in (*definitions, *definitions[::-1], *definitions):
        if any(found.role(part) is Role.RANDOM for part in parts):
            found.roles.setdefault(found.identity(head), Role.RANDOM)
        if found.role(head) is Role.RANDOM:
            made_of = [part for part in parts if part.is_capital]
            if not any(found.role(part) is Role.RANDOM for part in parts):
                made_of = made_of or [part for part in parts if found.is_member(part)]
            for part in made_of:
                found.roles.setdefault(found.identity(part), Role.RANDOM)


def _is_large(name: Name) -> bool:
    return (
        not name.is_word
        and name.letter[:1].isupper()
        and not operator_of(name)
        and not name.is_upright
        and "mathcal" not in name.stem
    )


def _learn_matrices(found: Vocabulary, clauses: Sequence[Clause], said: Mapping[str, Role]) -> None:
    def learn(names: Iterator[Name] | Sequence[Name]) -> None:
        found.roles.update({found.identity(name): Role.MATRIX for name in names})

    for clause in clauses:
        if [s.text for s in clause.signs[-1:]] == ["in"] and _SPACE.match(
            spelling(clause.sides[-1])
        ):
            learn([n for part in split(clause.sides[0], ",") for n in names_in(part[:1])])
        for level in (level for side in clause.sides for level in levels(side)):
            for pair in pairwise(level) if found.has_matrices else ():
                # A product is where it would show that they do not commute.
                capitals = [n for n in pair if isinstance(n, Name) and _is_large(n) and not n.call]
                is_known = any(found.role(n) or found.identity(n) in said for n in capitals)
                if len(capitals) == 2 and not is_known:
                    learn(capitals)
            for place, item in enumerate(level):
                if isinstance(item, Node) and item.text == TRANSPOSE and place:
                    neighbours = [level[place - 1], *level[place + 1 : place + 2]]
                    learn([n for n in neighbours if isinstance(n, Name) and not operator_of(n)])
                    if isinstance(before := level[place - 1], Group):
                        learn(
                            [
                                n
                                for n in before.items
                                if isinstance(n, Name)
                                and n.letter not in ("n", "lambda", "sigma", "tau")
                            ]
                        )
    # Capitals that keep company with a matrix are taken for matrices, which can only cost a step.
    for clause in (*clauses, *clauses):
        names = _values(found, names_in(clause.items), clause.items)
        if shows_matrices(clause.items) or any(
            found.role(n) is Role.MATRIX and _is_large(n) for n in names
        ):
            large = [n for n in names if _is_large(n) and found.identity(n) not in said]
            learn([n for n in large if found.role(n) is not Role.CONSTANT])
