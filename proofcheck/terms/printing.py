"""Terms in their plain spelling. Reading the text back gives the term, if a file could hold it."""

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from itertools import chain, count

from flint import fmpq, fmpz

from proofcheck.terms.build import HALF, INFINITY, INT, NAT, ONE, REAL, is_infinite
from proofcheck.terms.laws import LAWS
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.term import Kind, Term


class _Level(IntEnum):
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
    QUOTIENT = auto()
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


_Text = tuple[str, _Level]

_WORDS = {
    Op.PI: "pi",
    Op.INFINITY: "inf",
    Op.TRUE: "true",
    Op.FALSE: "false",
    Op.ANYTHING: "Anything",
}
_INFIX = {
    Op.IFF: ("iff", _Level.IFF),
    Op.OR: ("or", _Level.OR),
    Op.AND: ("and", _Level.AND),
    Op.EQ: ("=", _Level.RELATION),
    Op.NE: ("!=", _Level.RELATION),
    Op.LT: ("<", _Level.RELATION),
    Op.LE: ("<=", _Level.RELATION),
    Op.GT: (">", _Level.RELATION),
    Op.GE: (">=", _Level.RELATION),
    Op.IN: ("in", _Level.RELATION),
    Op.SUBSET: ("subset", _Level.RELATION),
    Op.VALUE: ("=", _Level.RELATION),
    Op.UNION: ("union", _Level.UNION),
    Op.INTERSECTION: ("intersect", _Level.UNION),
    Op.DIFFERENCE: ("setminus", _Level.UNION),
}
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


def show(term: Term) -> str:
    return _Printer((), any(symbol.data.text == "e" for symbol in term.symbols)).text(term)


def _decimal(value: fmpq, places: int) -> str:
    digits = str(abs((value * fmpz(10) ** places).floor())).rjust(places + 1, "0")
    point = len(digits) - places
    return "-" * (value < 0) + digits[:point] + ("." + digits[point:] if places else "")


def _decimal_places(value: fmpq) -> int | None:
    """How many digits follow the point, if they ever end."""
    rest, places = value.q, 0
    while (common := rest.gcd(10)) != 1:
        rest, places = rest // common, places + 1
    return places if rest == 1 else None


def _number(value: fmpq) -> _Text:
    places = _decimal_places(value)
    if places is None:
        return str(value), _Level.SUM if value < 0 else _Level.QUOTIENT
    return _decimal(value, places), _Level.SUM if value < 0 else _Level.ATOM


def _shown_parts(term: Term) -> tuple[Term, ...]:
    if term.op is Op.SYMBOL:
        return ()
    return term.args[1:] if term.op is Op.CALL else term.args


class _Printer:
    """Prints terms that lie under the binders named in `bound`, innermost last."""

    def __init__(self, bound: tuple[str, ...], e_is_taken: bool) -> None:
        self.bound = bound
        self.e_is_taken = e_is_taken

    def text(self, term: Term, least: int = _Level.LOOSE) -> str:
        text, level = self._spell(term)
        return text if level >= least else f"({text})"

    def _list(self, terms: Iterable[Term]) -> str:
        return ", ".join([self.text(term) for term in terms])

    def _spell(self, term: Term) -> _Text:
        op, args = term.op, term.args
        if op is Op.VALUE and args[0] is args[1]:
            return self._spell(args[0])
        if op in _INFIX:
            sign, level = _INFIX[op]
            return f" {sign} ".join([self.text(arg, level + 1) for arg in args]), level
        if op in BINDERS:
            return self._binder(term)
        return self._arithmetic(term) or self._condition(term) or (self._atom(term), _Level.ATOM)

    def _arithmetic(self, term: Term) -> _Text | None:
        args = term.args
        match term.op:
            case Op.NUMBER:
                return _number(term.data)
            case Op.ADD:
                signed = [self._signed(arg) for arg in args]
                first = signed[0][0].strip("+") + signed[0][1]
                return " ".join([first, *chain(*signed[1:])]), _Level.SUM
            case Op.NEG:
                return "-" + self.text(args[0], _Level.QUOTIENT), _Level.SUM
            case Op.MUL:
                return self._product(args)
            case Op.XLOG:
                return self._product((args[0], Term(Op.LOG, args[1:])))
            case Op.DIV:
                top, bottom = self.text(args[0], _Level.QUOTIENT), self.text(args[1], _Level.POWER)
                return f"{top}/{bottom}", _Level.QUOTIENT
            case Op.POW if args[1] is not HALF:
                base, exponent = self.text(args[0], _Level.ATOM), self.text(args[1], _Level.ATOM)
                # `e^x` would be read as `exp(x)`.
                is_e = args[0].op is Op.EXP and args[0].args[0] is ONE
                return f"{'exp(1)' if is_e else base}^{exponent}", _Level.POWER
            case Op.FACTORIAL:
                return self.text(args[0], _Level.ATOM) + "!", _Level.POWER
            case Op.IF:
                condition, then = self.text(args[0], _Level.IFF), self.text(args[1], _Level.UNION)
                otherwise = self.text(
                    args[2], _Level.LOOSE if args[2].op is Op.IF else _Level.UNION
                )
                return f"{then} if {condition} else {otherwise}", _Level.LOOSE
        return None

    def _signed(self, term: Term) -> tuple[str, str]:
        if term.op is Op.NEG:
            return "-", self.text(term.args[0], _Level.QUOTIENT)
        if term.op is Op.NUMBER and term.data < 0:
            return "-", _number(-term.data)[0]
        return "+", self.text(term, _Level.QUOTIENT)

    def _product(self, factors: tuple[Term, ...]) -> _Text:
        text, level = self._spell(factors[0])
        if level < _Level.POWER and level is not _Level.QUOTIENT:
            text = f"({text})"
        elif factors[0].op in (Op.MUL, Op.XLOG):
            text, level = f"({text})", _Level.ATOM
        after_slash = level is _Level.QUOTIENT
        result = _Level.QUOTIENT if after_slash else _Level.PRODUCT
        for factor in factors[1:]:
            piece = self.text(factor, _Level.POWER)
            starred = after_slash or (piece[0].isdigit() and not piece.startswith("1{"))
            text += f" * {piece}" if starred else f" {piece}"
            after_slash = False
        return text, result

    def _condition(self, term: Term) -> _Text | None:
        args = term.args
        match term.op:
            case Op.NOT if args[0].op is Op.IN:
                return self._relation(args[0].args, "not in")
            case Op.NOT:
                return "not " + self.text(args[0], _Level.NOT), _Level.NOT
            case Op.IMPLIES:
                premise = self.text(args[0], _Level.OR)
                return f"{premise} implies {self.text(args[1], _Level.IMPLIES)}", _Level.IMPLIES
            case Op.SURELY if args[0].op in (Op.IMPLIES, Op.IFF):
                return self._relation(args[0].args, "=" if args[0].op is Op.IFF else "subset")
            case Op.CONVERGES:
                return f"{self.text(args[0], _Level.UNION)} exists", _Level.RELATION
            case Op.APPROX:
                decimal = _decimal(args[1].data, _decimal_places(2 * args[2].data) or 0)
                return f"{self.text(args[0], _Level.UNION)} ~= {decimal}", _Level.RELATION
            case Op.DETERMINED:
                return " subset ".join(map(self._field, args)), _Level.RELATION
            case Op.DISTRIBUTED:
                value = self.text(args[0], _Level.UNION) + self._given(args[2])
                level = _Level.LOOSE if args[2].args else _Level.RELATION
                return f"{value} ~ {self.text(args[1])}", level
        return None

    def _relation(self, sides: tuple[Term, ...], sign: str) -> _Text:
        return f" {sign} ".join([self.text(side, _Level.UNION) for side in sides]), _Level.RELATION

    def _field(self, group: Term) -> str:
        kinds = [part.op is Op.SYMBOL and part.data.kind for part in group.args]
        listed = self._list(group.args)
        return listed if kinds == [Kind.FIELD] else f"sigma({listed})"

    def _given(self, conditions: Term) -> str:
        return f" | {self._list(conditions.args)}" if conditions.args else ""

    def _atom(self, term: Term) -> str:
        op, args = term.op, term.args
        name = _NAMES.get(op) or op.name.lower()
        match op:
            case _ if op in _WORDS:
                return _WORDS[op]
            case Op.SYMBOL:
                return str(term.data.text)
            case Op.LABEL | Op.MENTION:
                return str(term.data)
            case Op.BOUND:
                return self._bound_name(term.data)
            case Op.APPLY:
                return self._application(args[0], args[1:])
            case Op.CALL:
                return f"{term.data}({self._list(args[1:])})" if args[1:] else str(term.data)
            case Op.CHOICE:
                return f"{term.data.text}({self._list(args[1:])})" if args[1:] else term.data.text
            case Op.POW:
                return f"sqrt({self.text(args[0])})"
            case Op.EXP if args[0] is ONE and not self.e_is_taken:
                return "e"
            case Op.INDICATOR:
                return f"1{{{self.text(args[0])}}}"
            case Op.SET:
                return f"{{{self._list(args)}}}"
            case Op.RANGE | Op.INTERVAL:
                return self._between(term)
            case Op.EXPECT:
                return f"E[{self.text(args[0])}{self._given(args[1])}]"
            case Op.PROBABILITY | Op.VARIANCE | Op.COVARIANCE | Op.CORRELATION:
                return f"{name}({self._list(args[:-1])}{self._given(args[-1])})"
            case Op.GIVEN:
                return self._list(args)
            case Op.TUPLE:
                return self.text(args[0]) if len(args) == 1 else f"({self._list(args)})"
            case Op.ENTROPY:
                return f"H({self._list(args[0].args)}{self._given(args[1])})"
            case Op.INFORMATION:
                first, second = self._list(args[0].args), self._list(args[1].args)
                return f"I({first}; {second}{self._given(args[2])})"
            case Op.INDEPENDENT:
                return f"independent({self._list(args[1:])}{self._given(args[0])})"
            case Op.LAW:
                name = LAWS[term.data].name
        return f"{name}({self._list(args)})"

    def _bound_name(self, distance: int) -> str:
        return self.bound[-1 - distance] if distance < len(self.bound) else f"#{distance}"

    def _application(self, head: Term, indices: tuple[Term, ...]) -> str:
        name, listed = self.text(head), self._list(indices)
        if not (head.random and name.isalpha()):
            return f"{name}({listed})"
        return (
            f"{name}_{listed}" if listed.isdigit() or len(listed) == 1 else f"{name}_{{{listed}}}"
        )

    def _between(self, term: Term) -> str:
        if term in (REAL, INT, NAT):
            return "Real" if term is REAL else "Int" if term is INT else "Nat"
        low, high = self.text(term.args[0], _Level.UNION), self.text(term.args[1], _Level.UNION)
        if term.op is Op.RANGE:
            return f"{{{low}..{high}}}"
        return f"{'[' if term.data[0] else '('}{low}, {high}{']' if term.data[1] else ')'}"

    def _binder(self, term: Term) -> _Text:
        op, outer = term.op, term.args[:-1]
        name = self._variable_name(term)
        inner = _Printer((*self.bound, name), self.e_is_taken or name == "e")
        body = inner.text(term.args[-1])
        word = _NAMES.get(op) or op.name.lower()
        match op:
            case Op.FORALL | Op.EXISTS:
                return f"{word} {name} in {self.text(outer[0], _Level.UNION)}: {body}", _Level.LOOSE
            case Op.FILTER:
                text = f"{{{name} in {self.text(outer[0], _Level.UNION)} : {body}}}"
            case Op.INTEGRAL:
                text = f"integral({body}, {name}, {self._list(outer)})"
            case Op.DERIVATIVE:
                point = self.text(outer[0], _Level.UNION)
                text = f"diff({body}, {name if point == name else f'{name} = {point}'})"
            case Op.LIMIT:
                text = f"limit({body}, {name}, {self._approach(*outer)})"
            case Op.AT:
                text = f"({body} at {name} = {self.text(outer[0], _Level.UNION)})"
            case _:
                domain, filtered = outer[0], ""
                if domain.op is Op.FILTER and self._variable_name(domain) == name:
                    filtered = f" if {inner.text(domain.args[1], _Level.IFF)}"
                    domain = domain.args[0]
                text = f"{word}({body} for {name} in {self.text(domain, _Level.UNION)}{filtered})"
        return text, _Level.ATOM

    def _approach(self, point: Term, within: Term) -> str:
        if is_infinite(point) or within is REAL or within.op is not Op.INTERVAL:
            return self.text(point)
        return self.text(point, _Level.ATOM) + ("^+" if within.args[1] is INFINITY else "^-")

    def _variable_name(self, binder: Term) -> str:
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
                yield self._bound_name(term.data - depth)
            last = len(term.args) - 1 if term.op in BINDERS else -1
            pending += [(arg, depth + (at == last)) for at, arg in enumerate(_shown_parts(term))]
