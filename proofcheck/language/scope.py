"""What each name means at one point of a file, and what has been assumed there."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from proofcheck.language.syntax import Node
from proofcheck.language.types import Inclusion, inclusions_in
from proofcheck.terms.term import Term


@dataclass(frozen=True)
class Builtin:
    """`read` takes the context, the pieces that follow the name, and the name's own token."""

    read: Callable[..., Term]
    is_function: bool = True
    by_name: bool = False  # a function of one number, which can be passed to a definition


@dataclass(frozen=True, eq=False)
class Definition:
    """A macro: its body is read again, in its own scope, at each use."""

    name: str
    parameters: tuple[str, ...]
    body: Node
    scope: "Scope"


@dataclass(frozen=True)
class Broken:
    """A name whose declaration could not be read."""

    place: str


Meaning = Term | Builtin | Definition | Broken


@dataclass(frozen=True)
class Scope:
    declared: Mapping[str, Meaning]
    builtins: Mapping[str, Builtin]
    local: Mapping[str, Meaning] = field(default_factory=dict)  # parameters and bound variables
    hypotheses: tuple[Term, ...] = ()
    inclusions: tuple[Inclusion, ...] = ()

    def own(self, name: str) -> Meaning | None:
        """The meaning that the file has given the name, if any."""
        return self.local.get(name) or self.declared.get(name)

    def find(self, name: str) -> Meaning | None:
        return self.own(name) or self.builtins.get(name) or self.builtins.get(name.lstrip("\\"))

    def declaring(self, meanings: Mapping[str, Meaning]) -> "Scope":
        declared = {**self.declared, **meanings}
        return Scope(declared, self.builtins, self.local, self.hypotheses, self.inclusions)

    def without_broken(self) -> "Scope":
        """They become undeclared. One that hides a built-in name must go on hiding it."""
        kept = {
            name: meaning
            for name, meaning in self.declared.items()
            if type(meaning) is not Broken or name in self.builtins
        }
        return replace(self, declared=kept)

    def binding(self, meanings: Mapping[str, Meaning]) -> "Scope":
        local = {**self.local, **meanings}
        return Scope(self.declared, self.builtins, local, self.hypotheses, self.inclusions)

    def assuming(self, hypotheses: Iterable[Term]) -> "Scope":
        new = tuple(hypotheses)
        inclusions = (*self.inclusions, *(found for term in new for found in inclusions_in(term)))
        return Scope(self.declared, self.builtins, self.local, self.hypotheses + new, inclusions)


def is_function(meaning: Meaning | None) -> bool:
    """Whether the name needs arguments."""
    if isinstance(meaning, Term):
        return meaning.is_function
    if isinstance(meaning, Definition):
        return bool(meaning.parameters)
    return isinstance(meaning, Builtin) and meaning.is_function


class Serials:
    """Tells apart the declarations of one spelling, in a file and in all that it uses."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()
        self._given: dict[Hashable, int] = {}

    def copy(self) -> "Serials":
        """One that goes on from here by itself."""
        other = Serials()
        other._used, other._given = self._used.copy(), self._given.copy()
        return other

    def new(self, text: str) -> int:
        self._used[text] += 1
        return self._used[text] - 1

    def of(self, text: str, identity: Hashable) -> int:
        """A new serial, unless `identity` has had one."""
        if identity not in self._given:
            self._given[identity] = self.new(text)
        return self._given[identity]
