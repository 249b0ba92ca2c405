"""What each name of a section is, from how the section uses it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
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
from proofcheck.documents.notation.operators import (
    BARS,
    PROBABILITY,
    SEPARATORS,
    about_chance,
    bound_names,
    differentials,
    has_separator,
    operator_of,
    ranges,
    ranging_name,
)
from proofcheck.language.syntax import Node


class Role(Enum):
    CONSTANT = auto()
    RANDOM = auto()
    EVENT = auto()
    SET = auto()
    MATRIX = auto()  # or a vector


_MATRIX_WORDS = frozenset({"tr", "Tr", "trace", "det", "diag", "vec", "rank", "rk"})
_MATRIX_SIGNS = frozenset(
    {
        TRANSPOSE,
        r"\begin",
        r"\matrix",
        r"\det",
        r"\otimes",
        r"\nabla",
        r"\odot",
        r"\vec",
    }
)
_Shape = tuple[str, str]  # a stem, and the pattern of its indices


def indices(name: Name) -> tuple[str, list[list[Item]]]:
    """The pattern of its scripts, with a dot for each part that could be an index, and those."""
    script = name.subscript
    is_compound = any(item.kind in ("SIGN", "COMMA", "TIMES") for item in script)
    parts = split(script, ",") if is_compound else [[item] for item in script]
    pattern, found = "", []
    for part in parts:
        one = sole_name(part)
        is_label = (
            one
            and (one.is_upright or one.is_word)
            or (part and not one and len(part) == 1 and part[0].kind != "NUMBER")
        )
        if is_label or not part or part[-1].kind in ("SIGN", "TIMES"):
            pattern += spelling(part)
        else:
            pattern += "·"
            found.append(part)
    if name.upper_index:
        pattern += "^·"
        found.append(name.upper_index)
    return pattern, found


@dataclass
class Vocabulary:
    """Roles are kept by `identity`, so that all the members of a family share one."""

    roles: dict[str, Role] = field(default_factory=dict)
    families: set[_Shape] = field(default_factory=set)
    bare: set[str] = field(default_factory=set)  # written with no bracket after them
    applied: set[str] = field(default_factory=set)  # plainly functions
    masses: set[str] = field(default_factory=set)  # written as in `D(y | x)`
    variables: set[str] = field(default_factory=set)  # `e` or `pi`, if they are not the constants
    has_averages: bool = False  # if the document has none, nothing in it need be random
    supports: dict[str, str] = field(default_factory=dict)  # the law whose density it is put in
    integrated: list[str] = field(default_factory=list)  # the variables of integrals
    limits: dict[str, tuple[list[Item], list[Item]]] = field(default_factory=dict)  # by index

    def is_member(self, name: Name) -> bool:
        return (name.stem + name.marks, indices(name)[0]) in self.families

    def identity(self, name: Name) -> str:
        if self.is_member(name):
            return f"{name.stem}{name.marks}_{indices(name)[0]}"
        return name.text + ("" if name.call else "'" * name.primes)

    def role(self, name: Name) -> Role | None:
        return self.roles.get(self.identity(name))

    def is_applied(self, name: Name, clause: Sequence[Item]) -> bool:
        """Whether its bracket holds arguments, as opposed to a factor."""
        if name.call is None:
            return False
        identity = self.identity(name)
        if has_separator(name.call):
            return True
        if (
            self.role(name) in (Role.RANDOM, Role.CONSTANT)
            or name.stem in ("e", "pi")
            and not sole_name(name.call.items)
        ):
            return False
        if identity in (spelling(upper) for _, upper in self.limits.values()):
            return False
        if name.is_apart or (name.call.text == "[]" and identity in self.bare):
            return identity not in self.bare and name.is_word
        if _is_plainly_applied(name):
            return (
                name.call.items[-1].kind != "NUMBER"
                or identity not in self.bare
                or identity in self.applied
            )
        if identity not in self.bare:
            return (
                identity in self.applied
                or name.is_word
                or (not self.is_member(name) and name.letter in _FUNCTION_LETTERS)
            )
        is_bare_here = any(not n.call and self.identity(n) == identity for n in names_in(clause))
        return identity in self.applied and not is_bare_here


_FUNCTION_LETTERS = frozenset("f g h u F G H J K L M Q R S T U V W phi psi ell sigma".split())


def _is_plainly_applied(name: Name) -> bool:
    if name.call is None or name.is_apart:
        return False
    items = name.call.items
    is_atom = (
        len(items) == 1
        and items[0].kind in ("name", "NUMBER")
        and (items[0].text != name.text or name.is_upright or name.text == "p")
    )
    is_negative = len(items) == 2 and items[0].text == "-" and items[1].kind == "NUMBER"
    return is_atom or is_negative or bool(name.primes) or has_separator(name.call)


def vocabulary_of(
    clauses: Sequence[Clause], told: Sequence[tuple[Name, Role]], earlier: Vocabulary
) -> Vocabulary:
    """`told` are the roles that the prose gives. What the section does not show is as `earlier`."""
    found = Vocabulary(limits=dict(earlier.limits), has_averages=earlier.has_averages)
    _learn_shapes(found, clauses, earlier)
    said = {found.identity(name): role for name, role in told}
    found.roles.update(
        pair for pair in said.items() if found.has_averages or pair[1] is not Role.RANDOM
    )
    _learn_sets(found, clauses)
    _learn_chance(found, clauses, earlier.roles)
    _learn_matrices(found, clauses, said)
    is_about_matrices = Role.MATRIX in found.roles.values()
    for identity, role in earlier.roles.items():
        is_small = identity[:1].islower() and "·" not in identity
        if not is_small or (role is Role.MATRIX and is_about_matrices):
            found.roles.setdefault(identity, role)
    _follow_definitions(found, clauses)
    return found


def first_vocabulary(clauses: Sequence[Clause]) -> Vocabulary:
    """For the start of a document, where a name may be defined long before it shows itself random."""
    operators = about_chance([item for clause in clauses for item in clause.items])
    has_averages = any(operator_of(op) not in ("iid", "independent") for op in operators)
    whole = Vocabulary(has_averages=has_averages)
    _learn_shapes(whole, clauses, Vocabulary())
    _learn_chance(whole, clauses, {})
    chance = {name: role for name, role in whole.roles.items() if role is not Role.CONSTANT}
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
        elif _is_plainly_applied(name) and name.call.items and name.call.items[-1].kind != "NUMBER":
            found.applied.add(found.identity(name))
        if name.call and len(name.call.items) > 2 and name.call.items[1].text == ";":
            found.supports[name.call.items[0].text] = name.stem
        if name.call and any(item.text in BARS for item in name.call.items):
            found.masses |= {name.text} & {"D", "pi", "Q"}
    found.applied |= earlier.applied - found.bare
    found.masses |= earlier.masses | {"p", "q", "P", "Pr", r"\Pr", PROBABILITY}
    text = " ".join(spelling(side) for clause in clauses for side in clause.sides)
    heads = {spelling(clause.sides[0]) for clause in clauses if clause.signs}
    found.variables = heads & {"e", "pi"} | ({"pi"} if "1-pi" in text else set())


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
    for _, _, upper in ranges(items):
        learn([n for n in names_in(upper) if n.is_capital and not n.call], Role.CONSTANT)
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
            [n for n in _values(found, names_in(_arguments(op)), items[:0]) if n.is_capital],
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
        for name in _outside_chance(clause.items)
        if name.text not in {bound.text for bound in bound_names(clause.items)}
    }
    averaged = [
        _values(found, names_in(split(_arguments(op), r"\mid")[0]), clause.items)
        for clause in clauses
        for op in about_chance(clause.items)
    ]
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


def is_matrix_notation(level: Sequence[Item], place: int) -> bool:
    item = level[place]
    if not isinstance(item, Name):
        return item.text in _MATRIX_SIGNS
    is_operator = operator_of(item) or (item.call and has_separator(item.call))
    is_bold = item.stem.startswith((r"\vec", r"\mathbf")) or r"{\mathbf" in item.stem
    is_before_name = any(isinstance(other, Name) for other in level[place + 1 : place + 2])
    is_transposed = item.primes and item.is_capital and not item.call and is_before_name  # X'X
    return bool(item.stem in _MATRIX_WORDS or (is_bold and not is_operator) or is_transposed)


def shows_matrices(items: Sequence[Item]) -> bool:
    return any(is_matrix_notation(level, at) for level in levels(items) for at in range(len(level)))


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
        is_in_space = (
            clause.signs
            and clause.signs[-1].text == "in"
            and spelling(clause.sides[-1]).startswith(r"\mathbb{R}^")
        )
        if is_in_space and spelling(clause.sides[-1]) != r"\mathbb{R}^{+}":
            learn(names_in(clause.sides[0][:1]))
        for level in levels(clause.items):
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
