"""Items as terms. Each name gets a symbol for its role, and the proof language does the rest."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from proofcheck.documents.notation.items import (
    NOWHERE,
    Group,
    Item,
    Name,
    everything,
    names_in,
    sole_name,
    spelling,
    split,
    token,
)
from proofcheck.documents.notation.matrices import has_matrix, is_matrix_notation, number_at
from proofcheck.documents.notation.operators import (
    ABOUT_CHANCE,
    BARS,
    PROBABILITY,
    RANGING,
    SEPARATORS,
    bound_names,
    differentials,
    is_d,
    operator_of,
    ranging_name,
    scripts_after,
)
from proofcheck.documents.notation.shorthand import (
    has_mixed_number,
    index_range,
    limits,
    says_range,
    unsaid_index,
    with_dots_summed,
    with_products_closed,
)
from proofcheck.documents.notation.symbols import INFERRED, inferred
from proofcheck.documents.notation.tidying import PERCENT, WORDS
from proofcheck.documents.notation.vocabulary import Role, Vocabulary, indices
from proofcheck.language.context import Work
from proofcheck.language.expressions import Elaborator
from proofcheck.language.parser import parse_statement
from proofcheck.language.scope import Scope, Serials, is_function
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.build import INT, REAL, make, symbol
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Term

_KINDS = {Role.RANDOM: Kind.RANDOM, Role.EVENT: Kind.EVENT, Role.SET: Kind.FINITE_SET}
_LAWS = {"Bet": "Beta", "Gam": "Gamma", "Poiss": "Poisson", "Norm": "Normal", "Be": "Beta"}
_ORDERS = ("O", "o", r"\mathcal{O}", "Theta", "O_p", "o_p", "O_P", "o_P")
_ZERO, _INFINITY = [token("NUMBER", "0")], [token("WORD", r"\infty")]
# An integral with no limits, of a variable that has one of these densities, is over its support.
_SUPPORTS = {
    **dict.fromkeys(("Bet", "Beta"), (_ZERO, [token("NUMBER", "1")])),
    **dict.fromkeys(("Gam", "Exp"), (_ZERO, _INFINITY)),
    r"\mathcal{N}": ([token("SIGN", "-"), *_INFINITY], _INFINITY),
}
_MATRICES = "matrix algebra is not checked"


def _refusal(message: str) -> ReadError:
    return ReadError(NOWHERE, message)


def _word(text: str) -> Node:
    return token("WORD", text)


def _bracketed(brackets: Sequence[str], *parts: Sequence[Node]) -> list[Node]:
    inside = [node for part in parts for node in (token("COMMA", ","), *part)][1:]
    return [token("OPEN", brackets[0]), *inside, token("CLOSE", brackets[1])]


@dataclass
class Translator:
    """Reads the sides of one clause."""

    vocabulary: Vocabulary
    declared: Scope
    clause: Sequence[Item]
    guessed: bool = False  # some notation was read by convention
    has_unknowns: bool = False  # some part was not looked into, or its extent was guessed
    _is_averaging: bool = False
    _meanings: dict[str, Term] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._differentials = {id(sign) for sign, _ in differentials(self.clause)}
        self._varied = [name.text for _, name in differentials(self.clause) if name]
        self._bound = {name.text: name for name in bound_names(self.clause)}

    def parsed(self, items: Sequence[Item]) -> tuple[Node, Elaborator]:
        """The phrase, and the context in which to read it. Raises ReadError."""
        formulas = parse_statement(token("ASSUME", "the start"), self._level(items)).parts[1]
        if len(formulas.parts) > 1:
            raise _refusal("a list stands where one value was expected")
        sets = [m for m in self._meanings.values() if m.data.kind is Kind.FINITE_SET]
        scope = self.declared.declaring(self._meanings).assuming(
            make(Op.SUBSET, each, REAL) for each in sets
        )
        return formulas.parts[0], Elaborator(
            scope, Work(Serials(), integrated=[*(self._varied or self.vocabulary.integrated)])
        )

    def term(self, items: Sequence[Item]) -> Term:
        node, context = self.parsed(items)
        return context.term(node)

    def _level(self, items: Sequence[Item]) -> list[Node]:
        level, is_guess = with_products_closed(with_dots_summed(items))
        self.has_unknowns |= is_guess
        found: list[Node] = []
        place = 0
        while place < len(level):
            item, place = level[place], place + 1
            if not self._is_averaging and (after := number_at(level, place - 1, self.vocabulary)):
                found += self._unknown(level[place - 1 : after])
                place = after
            elif self._is_lone_differential(level, place - 1):
                raise _refusal("a differential outside an integral or a derivative is not checked")
            elif is_matrix_notation(level, place - 1):
                raise _refusal(_MATRICES)
            elif item.text in (*RANGING, r"\int") and isinstance(item, Node):
                scripts, end = scripts_after(level, place - 1)
                read = self._ends if item.text == r"\int" else self._range
                found += [item, *read(item, scripts, level[end:])]
                place = end
            elif item.text == PERCENT and found and found[-1].kind == "NUMBER":
                found[-1:] = _bracketed(
                    "()", [found[-1], token("TIMES", "/"), token("NUMBER", "100")]
                )
            elif (
                isinstance(item, Name)
                and place > 1
                and id(level[place - 2]) in self._differentials
                and item.letter == "P"
                and item.subscript
            ):
                found += [
                    _word("P"),
                    token("MARK", "_"),
                    *self._level([*item.subscript, *([item.call] if item.call else [])]),
                ]
            elif (
                item.text == "~" and isinstance(law := sole_name(level[place:]), Name) and law.call
            ):
                stem = _LAWS.get(law.text, law.text)
                return [*found, token("RELATION", "~"), _word(stem), *self._item(law.call)]
            elif isinstance(item, Group) and found[-1:] and found[-1].text in (r"\log", r"\ln"):
                opener, *rest = self._item(item)
                found += [opener._replace(spaced=True), *rest]  # so `\log(a)^2` is refused
            elif has_mixed_number(level, place - 1):
                raise _refusal("a number before a fraction could be a product or a mixed number")
            else:
                found += self._item(item)
        return found

    def _is_lone_differential(self, level: Sequence[Item], place: int) -> bool:
        sign, following = level[place], [item.text for item in level[place + 1 : place + 2]]
        if not isinstance(sign, Name) or not is_d(sign) or id(sign) in self._differentials:
            return False
        return sign.is_upright or any(text in self.vocabulary.integrated for text in following)

    def _unknown(self, items: Sequence[Item]) -> list[Node]:
        """One unknown function for each way of writing it, of the small letters in it."""
        self.has_unknowns = True
        varying = {
            name.text: name
            for name in everything(items)
            if isinstance(name, Name)
            if name.text in self._bound or self._may_vary(name)
        }
        head = self._symbol(spelling(items), spelling(items), takes=[REAL] * len(varying))
        arguments = _bracketed("()", *map(self._value, varying.values()))
        return _bracketed("()", [head, *(arguments if varying else [])])

    def _may_vary(self, name: Name) -> bool:
        is_plain = name.letter.islower() and not (name.is_word or name.subscript or name.call)
        is_number = self.vocabulary.role(name) in (None, Role.CONSTANT, Role.MATRIX)
        return is_plain and is_number and not self.declared.own(name.text)

    def _item(self, item: Item) -> list[Node]:
        if isinstance(item, Name):
            return self._name(item)
        if isinstance(item, Node):
            if item.text == WORDS:
                raise _refusal("it has words among its symbols")
            return [] if item.kind == "LAYOUT" else [item._replace(spaced=item.text == "!=")]
        items = item.items
        if (
            item.text == r"\{\}"
            and len(items) > 2
            and items[1].text in (":", *BARS)
            and isinstance(items[0], Name)
        ):
            domain = [
                token("RELATION", "in"),
                *self._values_of(items[0], finite=False),
                token("COLON", ":"),
            ]
            return [
                item.opener,
                _word(items[0].text),
                *domain,
                *self._level(items[2:]),
                item.closer,
            ]
        return [item.opener._replace(spaced=False), *self._level(items), item.closer]

    def _script(self, mark: str, nodes: Sequence[Node]) -> list[Node]:
        return [token("MARK", mark), *_bracketed("{}", nodes)]

    def _scripts(self, scripts: dict[str, Group]) -> list[Node]:
        return [
            n
            for mark, group in scripts.items()
            for n in self._script(mark, self._level(group.items))
        ]

    def _range(self, sign: Node, scripts: dict[str, Group], body: Sequence[Item]) -> list[Node]:
        if not scripts and sign.text not in (r"\sum", r"\prod"):
            return []
        lower = scripts["_"].items if "_" in scripts else unsaid_index(split(body, "+", "-")[0])
        if "^" in scripts and (name := sole_name(lower)):
            return self._level(limits(name, [token("NUMBER", "1")], scripts["^"].items))
        if says_range(lower, "^" in scripts):
            return self._scripts(scripts)
        index = ranging_name(lower) or self._unsaid_value(lower)
        self.guessed = True
        known = index_range(index, body, self.vocabulary)
        domain = self._item(known) if known else self._values_of(index, finite=True)
        is_named_apart = lower[0] is index and (
            len(lower) == 1 or lower[1].text in (":", ",", *BARS)
        )
        conditions = lower[2:] if is_named_apart else lower
        filters = [token("COLON", ":"), *self._level(conditions)] if conditions else []
        return self._script("_", [_word(index.text), token("RELATION", "in"), *domain, *filters])

    def _unsaid_value(self, condition: Sequence[Item]) -> Name:
        r"""The x of `\sum_{p(y=1|x) < 1/2}`."""
        pinned = {
            a.text
            for level in (n.call.items for n in names_in(condition) if n.call)
            for a, b in itertools.pairwise(level)
            if b.text == "="
        }
        free = {n.text: n for n in names_in(condition) if not n.call and n.text not in pinned}
        if len(free) != 1:
            raise _refusal("it is unclear what this sum runs over")
        return next(iter(free.values()))

    def _declared_variable(self, value: str) -> Term | None:
        """The X of which x is a value, if an annotation declares it."""
        meaning = self.declared.own(value.upper()) if len(value) == 1 and value.islower() else None
        return (
            meaning
            if isinstance(meaning, Term) and meaning.random and not is_function(meaning)
            else None
        )

    def _values_of(self, name: Name, finite: bool) -> list[Node]:
        variable = self._declared_variable(name.text)
        if variable is None and not finite:
            return [_word(r"\mathbb{R}")]
        text = rf"\mathcal{{{name.text.upper()}}}"
        if variable:
            self.declared = self.declared.declaring({text: variable.args[0]})
            return [_word(text)]
        return [self._symbol(text, text, Kind.FINITE_SET)]

    def _ends(self, sign: Node, scripts: dict[str, Group], body: Sequence[Item]) -> list[Node]:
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
            return self._scripts(scripts)
        depth = sum(
            item.text == r"\int"
            for item in body[: next(at for at, i in enumerate(body) if i is variables[0])]
        )
        region = spelling(lower) or variables[min(depth, len(variables) - 1)].text
        self.guessed = True
        if not lower and (support := _SUPPORTS.get(self.vocabulary.supports.get(region, ""))):
            return [
                n for mark, end in zip("_^", support, strict=True) for n in self._script(mark, end)
            ]
        ends = {"_": f"inf({region})?", "^": f"sup({region})?"}
        return [
            n for mark, end in ends.items() for n in self._script(mark, [self._symbol(end, end)])
        ]

    def _symbol(
        self, key: str, text: str, kind: Kind = Kind.FIXED, takes: Sequence[Term] = ()
    ) -> Node:
        self._meanings.setdefault(key, inferred(text, kind, takes))
        return _word(key)

    def _name(self, name: Name) -> list[Node]:
        factor = self._item(name.call) if name.call and id(name) in self._differentials else []
        if id(name) in self._differentials:
            return [_word("d"), *factor]
        if nodes := self._as_declared(name):
            return nodes
        if operator := operator_of(name):
            return self._operator(operator, name)
        if (name.text in _ORDERS and name.call) or name.stem.rstrip(".") in ("const", "constant"):
            raise _refusal("orders of magnitude and unnamed constants are not checked")
        if self.vocabulary.is_applied(name, self.clause):
            return self._application(name)
        factor = self._item(name.call) if name.call else []
        is_constant = name.text in ("e", "pi") and name.text not in self.vocabulary.variables
        if is_constant or (name.text == "Omega" and self.vocabulary.role(name) is not Role.MATRIX):
            return [_word(name.text), *factor]
        if self.vocabulary.role(name) is Role.MATRIX and name.text not in self._varied:
            raise _refusal(_MATRICES)
        return [*self._value(name), *factor]

    def _value(self, name: Name) -> list[Node]:
        kind = _KINDS.get(self.vocabulary.role(name) or Role.CONSTANT, Kind.FIXED)
        identity = self.vocabulary.identity(name)
        if self.vocabulary.is_member(name) and name.text in self._varied:
            return [self._symbol(name.text, name.text)]
        if self.vocabulary.is_member(name):
            pattern, parts = indices(name)
            text = (
                name.stem
                + name.marks
                + "'" * name.primes
                + ("" if set(pattern) == {"·"} else f"_{{{pattern}}}")
            )
            if kind is Kind.FINITE_SET:
                raise _refusal("a family of sets is not supported")
            head = self._symbol(identity + "'" * name.primes, text, kind, [INT] * len(parts))
            return _bracketed("()", [head, *_bracketed("()", *map(self._level, parts))])
        if identity not in self._meanings and (variable := self._declared_variable(identity)):
            self._meanings[identity] = symbol(identity, kind, variable.args[0], (), INFERRED)
        return [self._symbol(identity, identity, Kind.FIXED if identity in self._bound else kind)]

    def _as_declared(self, name: Name) -> list[Node]:
        call = [name.call] if name.call else []
        primes = [token("MARK", "'")] * name.primes
        if self.declared.own(name.text + "'" * name.primes):
            return [_word(name.text + "'" * name.primes), *self._level(call)]
        if name.primes and is_function(self.declared.own(name.text)):
            return [_word(name.text), *primes, *self._level(call)]
        if (
            name.subscript
            and is_function(self.declared.own(name.stem + name.marks))
            and not any(n.is_word for n in names_in(name.subscript))
        ):
            script = _bracketed("{}", *map(self._level, indices(name)[1]))
            return [
                _word(name.stem + name.marks),
                token("MARK", "_"),
                *script,
                *primes,
                *self._level(call),
            ]
        return []

    def _operator(self, operator: str, name: Name) -> list[Node]:
        if name.subscript or name.call is None:
            return self._unknown([name])  # it is not known which law the subscript means
        whole = sole_name(name.call.items) if operator in ("iid", "independent") else None
        if whole and self.vocabulary.is_member(whole):
            return [
                _word(operator),
                *_bracketed("()", self._as_declared(whole)[:1] or self._value(whole)[1:2]),
            ]
        self.guessed |= operator in ("B", "Phi", r"\mathbb{H}", "I") or name.stem in ("V", "p")
        is_known = all(
            self.vocabulary.role(n) is Role.CONSTANT or self.declared.own(n.text)
            for n in names_in(name.call.items)
        )
        has_chance = any(map(self._may_be_random, names_in(self.clause)))
        if operator in ABOUT_CHANCE and not (is_known or has_chance):
            raise _refusal("it is unclear what is random here")
        outer, self._is_averaging = (
            self._is_averaging,
            self._is_averaging or operator in ABOUT_CHANCE,
        )
        arguments = self._level(name.call.items)
        self._is_averaging = outer
        return [_word(operator), *_bracketed("()", arguments)]

    def _may_be_random(self, name: Name) -> bool:
        is_declared = self.declared.own(name.text) or self.declared.own(name.stem)
        return (
            bool(is_declared)
            or name.text == "Omega"
            or self.vocabulary.role(name) in (Role.RANDOM, Role.EVENT, Role.MATRIX)
        )

    def _application(self, name: Name) -> list[Node]:
        items = name.call.items if name.call else []
        parts = split(items, *SEPARATORS) if _separates(items) else [list(items)]
        pins = [split(part, "=") for part in parts]
        is_mass = name.text in self.vocabulary.masses
        if is_mass and (nodes := self._mass_of_declared(items, pins)):
            return nodes
        roles = {self.vocabulary.role(each) for each in names_in(items)}
        if is_mass and roles == {Role.EVENT}:
            return self._operator(PROBABILITY, name)
        values = [pin[-1] for pin in pins]
        if (
            any(has_matrix(value, self.vocabulary) for value in values)
            and name.text not in self.vocabulary.masses
        ):
            return self._unknown([name])
        is_of_law = name.is_word or name.is_upright
        if not all(values) or any(self._is_no_number(value, bool(is_of_law)) for value in values):
            return self._unknown([name])  # such as `KL[P || Q]` or `Skew(X)`
        text, takes = name.text, [REAL] * len(values)
        if self.vocabulary.is_member(name):
            text, values = name.stem + name.marks, [*indices(name)[1], *values]
            takes = [INT] * (len(values) - len(takes)) + takes
        if is_mass or any(len(pin) > 1 for pin in pins):
            # In `p(y | x)` the letters say which density is meant, besides where it is taken.
            signs = [
                ",|"[item.text in BARS]
                for item in items
                if isinstance(item, Node) and item.text in SEPARATORS
            ]
            letters = [self._subject(pin[0]) for pin in pins]
            text += "_{" + "".join(a + b for a, b in zip(letters, [*signs, ""], strict=False)) + "}"
        head = self._symbol(f"{text}/{len(takes)}", text, takes=takes)
        primes = [token("MARK", "'")] * name.primes
        return [head, *primes, *_bracketed("()", *map(self._argument, values))]

    def _argument(self, value: Sequence[Item]) -> list[Node]:
        """A vector that is only passed to an unknown function may stand as one unknown."""
        name = sole_name(value)
        if name and not name.call and self.vocabulary.role(name) is Role.MATRIX:
            return self._value(name)
        return self._level(value)

    def _is_no_number(self, value: Sequence[Item], is_of_law: bool) -> bool:
        roles = {self.vocabulary.role(name) for name in names_in(value)}
        has_capital = any(n.is_capital and not n.call for n in names_in(value))
        is_condition = any(item.kind in ("RELATION", "SET_OPERATOR", "ELLIPSIS") for item in value)
        name = sole_name(value)
        return (
            bool(name and not name.call and is_function(self.declared.own(name.text)))
            or is_condition
            or bool(roles & {Role.EVENT, Role.SET})
            or (is_of_law and has_capital and Role.RANDOM in roles)
        )

    def _subject(self, items: Sequence[Item]) -> str:
        name = next(names_in(items), None)
        if name is None:
            return "·"
        return name.letter + ("_·" if self.vocabulary.is_member(name) else "")

    def _mass_of_declared(
        self, items: Sequence[Item], pins: Sequence[list[list[Item]]]
    ) -> list[Node]:
        """`D(y=1 | x)` as `P(Y = 1 | X = x)`, where X and Y are declared."""
        variables = [self._declared_variable(spelling(pin[0])) for pin in pins]
        if not all(variables):
            return []
        self.guessed = True
        signs = [item for item in items if isinstance(item, Node) and item.text in SEPARATORS]
        nodes: list[Node] = []
        for pin, sign in zip(pins, [*signs, None], strict=True):
            nodes += [
                _word(spelling(pin[0]).upper()),
                token("RELATION", "="),
                *self._level(pin[-1]),
            ]
            nodes += [sign] if sign else []
        return [_word(PROBABILITY), *_bracketed("()", nodes)]


def _separates(items: Sequence[Item]) -> bool:
    """Two bars that stand apart are an absolute value."""
    bars = [at for at, item in enumerate(items) if item.text == "|"]
    return len(bars) != 2 or bars[1] == bars[0] + 1
