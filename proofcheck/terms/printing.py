"""Terms in their plain spelling. Reading the text back gives the term, if a file could hold it."""

from flint import fmpq

from proofcheck.terms.build import HALF, INT, NAT, ONE, REAL
from proofcheck.terms.laws import LAWS
from proofcheck.terms.notation import Level, Printer, Text, word_for
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_WORDS = {
    Op.PI: "pi",
    Op.INFINITY: "inf",
    Op.TRUE: "true",
    Op.FALSE: "false",
    Op.ANYTHING: "Anything",
}
_SIGNS = {
    Op.IFF: "iff",
    Op.IMPLIES: "implies",
    Op.OR: "or",
    Op.AND: "and",
    Op.NOT: "not",
    Op.EQ: "=",
    Op.NE: "!=",
    Op.LT: "<",
    Op.LE: "<=",
    Op.GT: ">",
    Op.GE: ">=",
    Op.APPROX: "~=",
    Op.IN: "in",
    Op.SUBSET: "subset",
    Op.DISTRIBUTED: "~",
    Op.CONVERGES: "exists",
    Op.GIVEN: "|",
    Op.VALUE: "=",
    Op.UNION: "union",
    Op.INTERSECTION: "intersect",
    Op.DIFFERENCE: "setminus",
}


def show(term: Term) -> str:
    return _Plain.of(term).text(term)


class _Plain(Printer):
    signs = _SIGNS
    not_in = "not in"

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def fraction(self, value: fmpq) -> Text:
        return str(value), Level.QUOTIENT

    def generated_field(self, listed: str) -> str:
        return f"sigma({listed})"

    def product(self, factors: tuple[Term, ...]) -> Text:
        text, level = self.spell(factors[0])
        if level < Level.POWER and level is not Level.QUOTIENT:
            text = f"({text})"
        elif factors[0].op in (Op.MUL, Op.XLOG):
            text, level = f"({text})", Level.ATOM
        after_slash = level is Level.QUOTIENT
        result = Level.QUOTIENT if after_slash else Level.PRODUCT
        for factor in factors[1:]:
            piece = self.text(factor, Level.POWER)
            starred = after_slash or (piece[0].isdigit() and not piece.startswith("1{"))
            text += f" * {piece}" if starred else f" {piece}"
            after_slash = False
        return text, result

    def other(self, term: Term) -> Text:
        args = term.args
        match term.op:
            case Op.DIV:
                top, bottom = self.text(args[0], Level.QUOTIENT), self.text(args[1], Level.POWER)
                return f"{top}/{bottom}", Level.QUOTIENT
            case Op.POW if args[1] is not HALF:
                base, exponent = self.text(args[0], Level.ATOM), self.text(args[1], Level.ATOM)
                # `e^x` would be read as `exp(x)`.
                is_e = args[0].op is Op.EXP and args[0].args[0] is ONE
                return f"{'exp(1)' if is_e else base}^{exponent}", Level.POWER
            case Op.IF:
                condition, then = self.text(args[0], Level.IFF), self.text(args[1], Level.UNION)
                otherwise = self.text(args[2], Level.LOOSE if args[2].op is Op.IF else Level.UNION)
                return f"{then} if {condition} else {otherwise}", Level.LOOSE
        return self._atom(term), Level.ATOM

    def _atom(self, term: Term) -> str:
        op, args = term.op, term.args
        name = word_for(op)
        match op:
            case _ if op in _WORDS:
                return _WORDS[op]
            case Op.SYMBOL:
                return str(term.data.text)
            case Op.LABEL | Op.MENTION:
                return str(term.data)
            case Op.BOUND:
                return self.bound_name(term.data)
            case Op.APPLY:
                return self._application(args[0], args[1:])
            case Op.CALL:
                return f"{term.data}({self.listed(args[1:])})" if args[1:] else str(term.data)
            case Op.CHOICE:
                return f"{term.data.text}({self.listed(args[1:])})" if args[1:] else term.data.text
            case Op.POW:
                return f"sqrt({self.text(args[0])})"
            case Op.EXP if args[0] is ONE and not self.e_is_taken:
                return "e"
            case Op.INDICATOR:
                return f"1{{{self.text(args[0])}}}"
            case Op.SET:
                return f"{{{self.listed(args)}}}"
            case Op.RANGE | Op.INTERVAL:
                return self._between(term)
            case Op.EXPECT:
                return f"E[{self.text(args[0])}{self.given(args[1])}]"
            case Op.PROBABILITY | Op.VARIANCE | Op.COVARIANCE | Op.CORRELATION:
                return f"{name}({self.listed(args[:-1])}{self.given(args[-1])})"
            case Op.GIVEN:
                return self.listed(args)
            case Op.TUPLE:
                return self.text(args[0]) if len(args) == 1 else f"({self.listed(args)})"
            case Op.ENTROPY:
                return f"H({self.listed(args[0].args)}{self.given(args[1])})"
            case Op.INFORMATION:
                first, second = self.listed(args[0].args), self.listed(args[1].args)
                return f"I({first}; {second}{self.given(args[2])})"
            case Op.INDEPENDENT:
                return f"independent({self.listed(args[1:])}{self.given(args[0])})"
            case Op.LAW:
                name = LAWS[term.data].name
        return f"{name}({self.listed(args)})"

    def _application(self, head: Term, indices: tuple[Term, ...]) -> str:
        name, listed = self.text(head), self.listed(indices)
        if not (head.random and name.isalpha()):
            return f"{name}({listed})"
        return (
            f"{name}_{listed}" if listed.isdigit() or len(listed) == 1 else f"{name}_{{{listed}}}"
        )

    def _between(self, term: Term) -> str:
        if term in (REAL, INT, NAT):
            return "Real" if term is REAL else "Int" if term is INT else "Nat"
        low, high = self.text(term.args[0], Level.UNION), self.text(term.args[1], Level.UNION)
        if term.op is Op.RANGE:
            return f"{{{low}..{high}}}"
        return f"{'[' if term.data[0] else '('}{low}, {high}{']' if term.data[1] else ')'}"

    def binder(self, term: Term, name: str, inner: "_Plain") -> Text:
        op, outer = term.op, term.args[:-1]
        body = inner.text(term.args[-1])
        word = word_for(op)
        match op:
            case Op.FORALL | Op.EXISTS:
                return f"{word} {name} in {self.text(outer[0], Level.UNION)}: {body}", Level.LOOSE
            case Op.FILTER:
                text = f"{{{name} in {self.text(outer[0], Level.UNION)} : {body}}}"
            case Op.INTEGRAL:
                text = f"integral({body}, {name}, {self.listed(outer)})"
            case Op.DERIVATIVE:
                point = self.text(outer[0], Level.UNION)
                text = f"diff({body}, {name if point == name else f'{name} = {point}'})"
            case Op.LIMIT:
                text = f"limit({body}, {name}, {self.approach(*outer)})"
            case Op.AT:
                text = f"({body} at {name} = {self.text(outer[0], Level.UNION)})"
            case _:
                domain, condition = self.unfiltered(outer[0], name)
                filtered = f" if {inner.text(condition, Level.IFF)}" if condition else ""
                text = f"{word}({body} for {name} in {self.text(domain, Level.UNION)}{filtered})"
        return text, Level.ATOM
