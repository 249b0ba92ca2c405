"""What the plain and LaTeX printers share: precedence, brackets, and the names of variables."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum, auto
from itertools import chain, count
from typing import ClassVar, TypeVar

from flint import fmpq, fmpz

from proofcheck.terms.build import INFINITY, REAL, is_infinite
from proofcheck.terms.ops import BINDERS, COMPARISONS, Op
from proofcheck.terms.term import Kind, Term


class Level(IntEnum):
    """How tightly a piece of text holds together, loosest first."""

    LOOSE = auto()
    IFF = auto()
    IMPLIES = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    RELATION = auto()
    UNION = auto()
    SUM = auto()
    QUOTIENT = auto()  # or anything else that would swallow a factor after it
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


Text = tuple[str, Level]
_Self = TypeVar("_Self", bound="Printer")

_INFIX = {
    Op.IFF: Level.IFF,
    Op.OR: Level.OR,
    Op.AND: Level.AND,
    Op.VALUE: Level.RELATION,
    **dict.fromkeys((Op.UNION, Op.INTERSECTION, Op.DIFFERENCE), Level.UNION),
}
_RELATIONS = COMPARISONS | {Op.IN, Op.SUBSET}
# Any other operation that prints as a function or a binder goes by its own name in lower case.
_NAMES = {
    Op.PHI: "Phi",
    Op.INDEPENDENT_FAMILY: "independent",
    Op.VARIANCE: "Var",
    Op.COVARIANCE: "Cov",
    Op.CORRELATION: "Corr",
    Op.PROBABILITY: "P",
    Op.PRODUCT: "prod",
    Op.MINIMUM: "min",
    Op.MAXIMUM: "max",
}


def word_for(op: Op) -> str:
    return _NAMES.get(op) or op.name.lower()


def decimal(value: fmpq, places: int) -> str:
    digits = str(abs((value * fmpz(10) ** places).floor())).rjust(places + 1, "0")
    point = len(digits) - places
    return "-" * (value < 0) + digits[:point] + ("." + digits[point:] if places else "")


def _decimal_places(value: fmpq) -> int | None:
    """How many digits follow the point, if they ever end."""
    rest, places = value.q, 0
    while (common := rest.gcd(10)) != 1:
        rest, places = rest // common, places + 1
    return places if rest == 1 else None


def _shown_parts(term: Term) -> tuple[Term, ...]:
    if term.op is Op.SYMBOL:
        return ()
    return term.args[1:] if term.op is Op.CALL else term.args


class Printer(ABC):
    """Prints terms that lie under the binders named in `bound`, innermost last."""

    signs: ClassVar[Mapping[Op, str]]
    not_in: ClassVar[str]

    def __init__(self, bound: tuple[str, ...], e_is_taken: bool) -> None:
        self.bound = bound
        self.e_is_taken = e_is_taken

    @classmethod
    def of(cls: type[_Self], term: Term) -> _Self:
        return cls((), any(symbol.data.text == "e" for symbol in term.symbols))

    @abstractmethod
    def bracketed(self, text: str) -> str: ...

    @abstractmethod
    def fraction(self, value: fmpq) -> Text:
        """A positive number whose decimal never ends."""

    @abstractmethod
    def product(self, factors: tuple[Term, ...]) -> Text: ...

    @abstractmethod
    def generated_field(self, listed: str) -> str: ...

    @abstractmethod
    def binder(self: _Self, term: Term, name: str, inner: _Self) -> Text:
        """`inner` prints its body, in which its variable is called `name`."""

    @abstractmethod
    def other(self, term: Term) -> Text:
        """Any shape that the notations do not lay out alike."""

    def text(self, term: Term, least: int = Level.LOOSE) -> str:
        text, level = self.spell(term)
        return text if level >= least else self.bracketed(text)

    def listed(self, terms: Iterable[Term], least: Level = Level.LOOSE) -> str:
        return ", ".join([self.text(term, least) for term in terms])

    def given(self, conditions: Term, least: Level = Level.LOOSE) -> str:
        if not conditions.args:
            return ""
        return f" {self.signs[Op.GIVEN]} {self.listed(conditions.args, least)}"

    def joined(self, terms: Iterable[Term], op: Op) -> Text:
        level = _INFIX[op]
        return f" {self.signs[op]} ".join([self.text(term, level + 1) for term in terms]), level

    def spell(self, term: Term) -> Text:
        op, args = term.op, term.args
        if op is Op.VALUE and args[0] is args[1]:
            return self.spell(args[0])
        if op in _INFIX:
            return self.joined(args, op)
        if op in BINDERS:
            name = self.variable_name(term)
            inner = type(self)((*self.bound, name), self.e_is_taken or name == "e")
            return self.binder(term, name, inner)
        if sides := self.sides(term):
            return " ".join(sides), Level.RELATION
        return self._arithmetic(term) or self._logic(term) or self.other(term)

    def sides(self, term: Term) -> tuple[str, str, str] | None:
        """The left side, sign and right side of a relation that can be a link of a chain."""
        op, args = term.op, term.args
        if op in _RELATIONS:
            sign = self.signs[op]
        elif op is Op.NOT and args[0].op is Op.IN:
            sign, args = self.not_in, args[0].args
        elif op is Op.SURELY and args[0].op in (Op.IMPLIES, Op.IFF):
            sign, args = self.signs[Op.EQ if args[0].op is Op.IFF else Op.SUBSET], args[0].args
        elif op is Op.APPROX:
            rounded = decimal(args[1].data, _decimal_places(2 * args[2].data) or 0)
            return self.text(args[0], Level.UNION), self.signs[op], rounded
        elif op is Op.DETERMINED:
            return self._field(args[0]), self.signs[Op.SUBSET], self._field(args[1])
        else:
            return None
        return self.text(args[0], Level.UNION), sign, self.text(args[1], Level.UNION)

    def _field(self, group: Term) -> str:
        kinds = [part.op is Op.SYMBOL and part.data.kind for part in group.args]
        listed = self.listed(group.args)
        return listed if kinds == [Kind.FIELD] else self.generated_field(listed)

    def _number(self, value: fmpq) -> Text:
        if value < 0:
            return "-" + self._number(-value)[0], Level.SUM
        places = _decimal_places(value)
        return self.fraction(value) if places is None else (decimal(value, places), Level.ATOM)

    def _arithmetic(self, term: Term) -> Text | None:
        args = term.args
        match term.op:
            case Op.NUMBER:
                return self._number(term.data)
            case Op.ADD:
                signed = [self._signed(arg) for arg in args]
                first = signed[0][0].strip("+") + signed[0][1]
                return " ".join([first, *chain(*signed[1:])]), Level.SUM
            case Op.NEG:
                return "-" + self.text(args[0], Level.QUOTIENT), Level.SUM
            case Op.MUL:
                return self.product(args)
            case Op.XLOG:
                return self.product((args[0], Term(Op.LOG, args[1:])))
            case Op.FACTORIAL:
                return self.text(args[0], Level.ATOM) + "!", Level.POWER
        return None

    def _signed(self, term: Term) -> tuple[str, str]:
        if term.op is Op.NEG:
            return "-", self.text(term.args[0], Level.QUOTIENT)
        if term.op is Op.NUMBER and term.data < 0:
            return "-", self._number(-term.data)[0]
        return "+", self.text(term, Level.QUOTIENT)

    def _logic(self, term: Term) -> Text | None:
        op, args = term.op, term.args
        match op:
            case Op.NOT:
                return f"{self.signs[op]} {self.text(args[0], Level.NOT)}", Level.NOT
            case Op.IMPLIES:
                premise, rest = self.text(args[0], Level.OR), self.text(args[1], Level.IMPLIES)
                return f"{premise} {self.signs[op]} {rest}", Level.IMPLIES
            case Op.CONVERGES:
                return f"{self.text(args[0], Level.UNION)} {self.signs[op]}", Level.RELATION
            case Op.DISTRIBUTED:
                value = self.text(args[0], Level.UNION) + self.given(args[2], Level.RELATION)
                level = Level.LOOSE if args[2].args else Level.RELATION
                return f"{value} {self.signs[op]} {self.text(args[1])}", level
        return None

    def approach(self, point: Term, within: Term) -> str:
        """The point of a limit, with the side from which it is approached."""
        if is_infinite(point) or within is REAL or within.op is not Op.INTERVAL:
            return self.text(point)
        return self.text(point, Level.ATOM) + ("^+" if within.args[1] is INFINITY else "^-")

    def unfiltered(self, domain: Term, name: str) -> tuple[Term, Term | None]:
        """A binder's domain, and the condition on it that can be written with the same name."""
        if domain.op is Op.FILTER and self.variable_name(domain) == name:
            return domain.args[0], domain.args[1]
        return domain, None

    def bound_name(self, distance: int) -> str:
        return self.bound[-1 - distance] if distance < len(self.bound) else f"#{distance}"

    def variable_name(self, binder: Term) -> str:
        """The binder's own name, unless that would hide another which the body needs."""
        taken = set(self._free_names(binder.args[-1]))
        over_range = binder.args[0].op is Op.RANGE
        usual = "ijklm" if over_range else "xyzuvwst"
        own = [binder.data] if binder.data else []
        spare = (name for name in usual if name not in self.bound)
        numbered = (f"{usual[0]}_{place}" for place in count(1))
        return next(name for name in chain(own, spare, numbered) if name not in taken)

    def _free_names(self, body: Term) -> Iterator[str]:
        seen, pending = set(), [(body, 1)]
        while pending:
            term, depth = place = pending.pop()
            if place in seen:
                continue
            seen.add(place)
            if term.op in (Op.SYMBOL, Op.CHOICE):
                yield term.data.text
            elif term.op in (Op.LABEL, Op.MENTION, Op.CALL):
                yield term.data
            elif term.op is Op.BOUND and term.data >= depth:
                yield self.bound_name(term.data - depth)
            last = len(term.args) - 1 if term.op in BINDERS else -1
            pending += [(arg, depth + (at == last)) for at, arg in enumerate(_shown_parts(term))]
