"""The symbols that the names of one relation stand for, and the tokens that spell them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from proofcheck.documents.notation.items import (
    NOWHERE,
    Item,
    Name,
    everything,
    names_in,
    spelling,
    token,
)
from proofcheck.documents.notation.operators import bound_names, differentials
from proofcheck.documents.notation.symbols import INFERRED, inferred
from proofcheck.documents.notation.vocabulary import Role, Vocabulary, indices
from proofcheck.language.scope import Scope, is_function
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.build import INT, REAL, symbol
from proofcheck.terms.term import Kind, Term

_KINDS = {Role.RANDOM: Kind.RANDOM, Role.EVENT: Kind.EVENT, Role.SET: Kind.FINITE_SET}
MATRICES = "matrix algebra is not checked"


def refusal(message: str) -> ReadError:
    return ReadError(NOWHERE, message)


def word(text: str) -> Node:
    return token("WORD", text)


def bracketed(brackets: Sequence[str], *parts: Sequence[Node]) -> list[Node]:
    inside = [node for part in parts for node in (token("COMMA", ","), *part)][1:]
    return [token("OPEN", brackets[0]), *inside, token("CLOSE", brackets[1])]


class Variables:
    """Those that a clause binds. The same serve all its links."""

    def __init__(self, clause: Sequence[Item]) -> None:
        pairs = list(differentials(clause))
        self.clause = clause
        self.differentials = {id(sign) for sign, _ in pairs}
        self.varied = [name.text for _, name in pairs if name]
        self.bound = {name.text for name in bound_names(clause)}


@dataclass
class Lexicon(ABC):
    vocabulary: Vocabulary
    declared: Scope
    variables: Variables
    guessed: bool = False  # some notation was read by convention
    has_unknowns: bool = False  # some part was not looked into, or its extent was guessed
    is_averaging: bool = False
    meanings: dict[str, Term] = field(default_factory=dict)

    @abstractmethod
    def level(self, items: Sequence[Item]) -> list[Node]:
        """The tokens of the proof language that say the same. Raises ReadError."""

    def symbol(
        self, key: str, text: str, kind: Kind = Kind.FIXED, takes: Sequence[Term] = ()
    ) -> Node:
        self.meanings.setdefault(key, inferred(text, kind, takes))
        return word(key)

    def value(self, name: Name) -> list[Node]:
        kind = _KINDS.get(self.vocabulary.role(name) or Role.CONSTANT, Kind.FIXED)
        identity = self.vocabulary.identity(name)
        if self.vocabulary.is_member(name) and name.text in self.variables.varied:
            return [self.symbol(name.text, name.text)]
        if self.vocabulary.is_member(name):
            pattern, parts = indices(name)
            text = (
                name.stem
                + name.marks
                + "'" * name.primes
                + ("" if set(pattern) == {"·"} else f"_{{{pattern}}}")
            )
            if kind is Kind.FINITE_SET:
                raise refusal("a family of sets is not supported")
            head = self.symbol(identity + "'" * name.primes, text, kind, [INT] * len(parts))
            return bracketed("()", [head, *bracketed("()", *map(self.level, parts))])
        if identity not in self.meanings and (variable := self.declared_variable(identity)):
            self.meanings[identity] = symbol(identity, kind, variable.args[0], (), INFERRED)
        return [
            self.symbol(
                identity, identity, Kind.FIXED if identity in self.variables.bound else kind
            )
        ]

    def as_declared(self, name: Name) -> list[Node]:
        call = [name.call] if name.call else []
        primes = [token("MARK", "'")] * name.primes
        if self.declared.own(name.text + "'" * name.primes):
            return [word(name.text + "'" * name.primes), *self.level(call)]
        if name.primes and is_function(self.declared.own(name.text)):
            return [word(name.text), *primes, *self.level(call)]
        if (
            name.subscript
            and is_function(self.declared.own(name.stem + name.marks))
            and not any(n.is_word for n in names_in(name.subscript))
        ):
            script = bracketed("{}", *map(self.level, indices(name)[1]))
            return [
                word(name.stem + name.marks),
                token("MARK", "_"),
                *script,
                *primes,
                *self.level(call),
            ]
        return []

    def unknown(self, items: Sequence[Item]) -> list[Node]:
        """One unknown function for each way of writing it, of the small letters in it."""
        self.has_unknowns = True
        varying = {
            name.text: name
            for name in everything(items)
            if isinstance(name, Name)
            if name.text in self.variables.bound or self._may_vary(name)
        }
        head = self.symbol(spelling(items), spelling(items), takes=[REAL] * len(varying))
        arguments = bracketed("()", *map(self.value, varying.values()))
        return bracketed("()", [head, *(arguments if varying else [])])

    def _may_vary(self, name: Name) -> bool:
        is_plain = name.letter.islower() and not (name.is_word or name.subscript or name.call)
        is_number = self.vocabulary.role(name) in (None, Role.CONSTANT, Role.MATRIX)
        return is_plain and is_number and not self.declared.own(name.text)

    def declared_variable(self, value: str) -> Term | None:
        """The X of which x is a value, if an annotation declares it."""
        meaning = self.declared.own(value.upper()) if len(value) == 1 and value.islower() else None
        return (
            meaning
            if isinstance(meaning, Term) and meaning.random and not is_function(meaning)
            else None
        )

    def values_of(self, name: Name, finite: bool) -> list[Node]:
        variable = self.declared_variable(name.text)
        if variable is None and not finite:
            return [word(r"\mathbb{R}")]
        text = rf"\mathcal{{{name.text.upper()}}}"
        if variable:
            self.declared = self.declared.declaring({text: variable.args[0]})
            return [word(text)]
        return [self.symbol(text, text, Kind.FINITE_SET)]
