"""What a section has shown of its names, and how a name is read in the light of that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from proofcheck.documents.notation.items import (
    Item,
    Name,
    names_in,
    sole_name,
    spelling,
    split,
)
from proofcheck.documents.notation.operators import has_separator


class Role(Enum):
    CONSTANT = auto()
    RANDOM = auto()
    EVENT = auto()
    SET = auto()
    MATRIX = auto()  # or a vector
    COMPLEX = auto()
    ABSTRACT = auto()  # a set, an operator or an element of a group, whose algebra is its own


_Shape = tuple[str, str]  # a stem, and the pattern of its indices


def indices(name: Name) -> tuple[str, list[list[Item]]]:
    """The pattern of its scripts, with a dot for each part that could be an index, and those."""
    script = name.subscript
    if not (script or name.upper_index):
        return "", []
    is_compound = any(item.kind in ("SIGN", "COMMA", "TIMES") for item in script)
    parts = split(script, ",") if is_compound else [[item] for item in script]
    pattern, found = "", []
    for part in parts:
        one = sole_name(part)
        is_label = (one and (one.is_upright or one.is_word)) or (
            part and not one and len(part) == 1 and part[0].kind != "NUMBER"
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
    drawn: set[str] = field(default_factory=set)  # given a law or an average of their own
    bare: set[str] = field(default_factory=set)  # written with no bracket after them
    applied: set[str] = field(default_factory=set)  # plainly functions
    masses: set[str] = field(default_factory=set)  # written as in `D(y | x)`
    variables: set[str] = field(default_factory=set)  # `e` or `pi`, if they are not the constants
    own: frozenset[str] = frozenset()  # such as `Phi` or `E`, if they are not the built-ins
    has_averages: bool = False  # if the document has none, nothing in it need be random
    has_matrices: bool = False  # the prose has spoken of them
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

    def is_own(self, name: Name) -> bool:
        """Beside an energy `E(w)`, `E[X]` is still an expectation."""
        return name.text in self.own and not (name.call and name.call.text == "[]")

    def is_applied(self, name: Name, clause: Sequence[Item]) -> bool:
        """Whether its bracket holds arguments, as opposed to a factor."""
        if name.call is None:
            return False
        identity = self.identity(name)
        if has_separator(name.call):
            return True
        if self.role(name) in (Role.RANDOM, Role.CONSTANT) or (
            name.stem in ("e", "pi")
            and not sole_name(name.call.items)
            and not (name.stem in self.variables and identity in self.applied)
        ):
            return False
        if identity in (spelling(upper) for _, upper in self.limits.values()):
            return False
        if name.is_apart or (name.call.text == "[]" and identity in self.bare):
            return identity not in self.bare and name.is_word
        if is_plainly_applied(name):
            return (
                not name.call.items
                or name.call.items[-1].kind != "NUMBER"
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


_FUNCTION_LETTERS = frozenset({*"fghuFGHJKLMQRSTUVW", "phi", "psi", "ell", "sigma"})


def is_plainly_applied(name: Name) -> bool:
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
