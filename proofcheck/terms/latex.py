"""Terms in LaTeX, as a textbook sets them. The reader takes the text back to the same term."""

import re
from itertools import pairwise

from flint import fmpq

from proofcheck.terms.build import HALF, INFINITY, INT, MINUS_INFINITY, NAT, ONE, REAL
from proofcheck.terms.latex_names import latex_name
from proofcheck.terms.laws import LAWS
from proofcheck.terms.notation import Level, Printer, Text, word_for
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

_WORDS = {
    Op.PI: r"\pi",
    Op.INFINITY: r"\infty",
    Op.TRUE: r"\text{true}",
    Op.FALSE: r"\text{false}",
    Op.ANYTHING: r"\text{anything}",
}
_NUMBER_SETS = {REAL: r"\mathbb{R}", INT: r"\mathbb{Z}", NAT: r"\mathbb{N}"}
_SIGNS = {
    Op.IFF: r"\iff",
    Op.IMPLIES: r"\implies",
    Op.OR: r"\text{ or }",
    Op.AND: r"\text{ and }",
    Op.NOT: r"\text{not }",
    Op.EQ: "=",
    Op.NE: r"\ne",
    Op.LT: "<",
    Op.LE: r"\le",
    Op.GT: ">",
    Op.GE: r"\ge",
    Op.APPROX: r"\approx",
    Op.IN: r"\in",
    Op.SUBSET: r"\subseteq",
    Op.DISTRIBUTED: r"\sim",
    Op.CONVERGES: r"\text{ exists}",
    Op.GIVEN: r"\mid",
    Op.VALUE: "=",
    Op.UNION: r"\cup",
    Op.INTERSECTION: r"\cap",
    Op.DIFFERENCE: r"\setminus",
}
_OPERATORS = {
    **{op: rf"\{word_for(op)}" for op in (Op.EXP, Op.LOG, Op.SIN, Op.COS, Op.TAN, Op.ARCTAN)},
    **{op: rf"\{word_for(op)}" for op in (Op.MIN, Op.MAX, Op.MINIMUM, Op.MAXIMUM, Op.PHI)},
    **{op: rf"\{word_for(op)}" for op in (Op.SUM, Op.PRODUCT)},
    **{op: rf"\operatorname*{{{word_for(op)}}}" for op in (Op.ARGMIN, Op.ARGMAX)},
    Op.GAMMA: r"\Gamma",
    Op.PROBABILITY: r"\mathbb{P}",
    Op.FORALL: r"\bigcap",
    Op.EXISTS: r"\bigcup",
}
_FENCES = {
    Op.ABS: (r"\lvert ", r"\rvert"),
    Op.CARD: (r"\lvert ", r"\rvert"),
    Op.FLOOR: (r"\lfloor ", r"\rfloor"),
    Op.CEIL: (r"\lceil ", r"\rceil"),
}
_OF_EVENTS = {Op.AND: Op.INTERSECTION, Op.OR: Op.UNION}
_TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|begin|big|operatorname\*|(?:lim|min|max)_)")
_LETTER_OR_NUMBER = re.compile(r"(?:[\d.]+|[A-Za-z]|\\[A-Za-z]+)(?:[_^]\{[^{}]*\})*'*")
_FUNCTION_LETTERS = "fghFGH"


def latex(term: Term) -> str:
    return _Latex.of(term).text(term)


def latex_sides(claim: Term) -> tuple[str, str, str]:
    """A relation's left side, sign and right side. Any other claim is all left side."""
    printer = _Latex.of(claim)
    return printer.sides(claim) or (printer.text(claim), "", "")


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    if _TALL.search(text):
        return rf"\left{left}{text}\right{right}"
    return f"{left}{text}{right}"


def _braced(text: str) -> str:
    return _fenced(text, r"\{", r"\}")


def _fraction(top: str, bottom: str) -> Text:
    """One of two single digits is set small."""
    size = "t" * (len(top + bottom) == 2 and (top + bottom).isdigit())
    return rf"\{size}frac{{{top}}}{{{bottom}}}", Level.POWER


def _operator(op: Op) -> str:
    return _OPERATORS.get(op) or rf"\operatorname{{{word_for(op)}}}"


def _is_named_event(term: Term) -> bool:
    """Whether it is made of events that have names, and so reads best as a set."""
    if term.op in (Op.AND, Op.OR, Op.NOT):
        return all(map(_is_named_event, term.args))
    if term.op in (Op.FORALL, Op.EXISTS):
        return _is_named_event(term.args[1]) and term.args[0].op is not Op.FILTER
    return term.op in (Op.SYMBOL, Op.APPLY) and term.sort is Sort.CONDITION


def _is_sequence(head: Term) -> bool:
    if head.op is not Op.SYMBOL:
        return False
    over_integers = head.is_function and all(domain.op is Op.RANGE for domain in head.args[1:])
    return head.random or (over_integers and head.data.text not in _FUNCTION_LETTERS)


def _name(text: str) -> Text:
    """One that already has a superscript takes brackets before another."""
    name = latex_name(text)
    return name, Level.POWER if text.endswith(("'", "*")) else Level.ATOM


class _Latex(Printer):
    signs = _SIGNS
    not_in = r"\notin"

    def bracketed(self, text: str) -> str:
        return _fenced(text)

    def fraction(self, value: fmpq) -> Text:
        return _fraction(str(value.p), str(value.q))

    def generated_field(self, listed: str) -> str:
        return r"\sigma" + _fenced(listed)

    def spell(self, term: Term) -> Text:
        if term.op in _OF_EVENTS and _is_named_event(term):
            return self.joined(term.args, _OF_EVENTS[term.op])
        if term.op is Op.OR:
            # Few readers know by heart that `and` binds more tightly.
            parts = [self.text(part, Level.NOT) for part in term.args]
            return f" {_SIGNS[Op.OR]} ".join(parts), Level.OR
        if term.op is Op.NOT and _is_named_event(term):
            return self.text(term.args[0], Level.ATOM) + "^{c}", Level.POWER
        return super().spell(term)

    def product(self, factors: tuple[Term, ...]) -> Text:
        pieces = [self.text(factor, Level.POWER) for factor in factors[:-1]]
        last, level = self.spell(factors[-1])
        # A sum or the like may end a product, since no factor follows for it to swallow.
        is_open = level is Level.QUOTIENT and factors[-1].op is not Op.MUL
        pieces.append(last if is_open or level >= Level.POWER else _fenced(last))
        text = pieces[0]
        for before, piece in pairwise(pieces):
            text += _between_factors(before, piece) + piece
        return text, Level.QUOTIENT if is_open else Level.PRODUCT

    def other(self, term: Term) -> Text:
        op, args = term.op, term.args
        match op:
            case Op.SYMBOL:
                return _name(term.data.text)
            case Op.LABEL | Op.MENTION:
                return _name(term.data)
            case Op.BOUND:
                return _name(self.bound_name(term.data))
            case Op.CALL | Op.CHOICE:
                name = _name(term.data if op is Op.CALL else term.data.text)
                return (name[0] + _fenced(self.listed(args[1:])), Level.ATOM) if args[1:] else name
            case Op.DIV:
                return _fraction(self.text(args[0]), self.text(args[1]))
            case Op.POW:
                return self._power(*args), Level.POWER
            case Op.EXP if not self.e_is_taken:
                return self._exponential(args[0])
            case Op.IF:
                return self._cases(term), Level.UNION
            case Op.TUPLE if len(args) == 1:
                return self.spell(args[0])
            case Op.INDEPENDENT if len(args) == 3 and len(args[0].args) < 2:
                first, second = (self.text(group, Level.UNION) for group in args[1:])
                text = rf"{first} \perp {second}{self.given(args[0], Level.RELATION)}"
                return text, Level.LOOSE if args[0].args else Level.RELATION
        return self._set(term) or self._probability(term) or self._atom(term), Level.ATOM

    def _power(self, base: Term, exponent: Term) -> str:
        if exponent is HALF:
            return rf"\sqrt{{{self.text(base)}}}"
        # `e^x` would be read as `exp(x)`.
        is_e = base.op is Op.EXP and base.args[0] is ONE
        lower = r"\exp(1)" if is_e else self.text(base, Level.ATOM)
        return f"{lower}^{{{self.text(exponent)}}}"

    def _exponential(self, exponent: Term) -> Text:
        if exponent is ONE:
            return "e", Level.ATOM
        text = self.text(exponent)
        if _TALL.search(text):
            return r"\exp" + _fenced(text), Level.ATOM
        return f"e^{{{text}}}", Level.POWER

    def _cases(self, term: Term) -> str:
        rows = []
        while term.op is Op.IF:
            condition, value, term = term.args
            rows.append(
                rf"{self.text(value, Level.UNION)} & \text{{if }} {self.text(condition, Level.IFF)}"
            )
        rows.append(rf"{self.text(term, Level.UNION)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

    def _set(self, term: Term) -> str | None:
        if term in _NUMBER_SETS:
            return _NUMBER_SETS[term]
        if term.op is Op.SET:
            return _braced(self.listed(term.args)) if term.args else r"\emptyset"
        if term.op not in (Op.RANGE, Op.INTERVAL):
            return None
        start, end = term.args
        low, high = self.text(start, Level.UNION), self.text(end, Level.UNION)
        if term.op is Op.INTERVAL:
            return _fenced(f"{low}, {high}", "(["[term.data[0]], ")]"[term.data[1]])
        if start is MINUS_INFINITY or (start.op is Op.NUMBER and start.data.q != 1):
            return _braced(f"{low} .. {high}")
        if end is INFINITY and start.op is Op.NUMBER:
            return _braced(rf"{low}, {start.data + 1}, \dots")
        return _braced(rf"{low}, \dots, {high}")

    def _probability(self, term: Term) -> str | None:
        op, args = term.op, term.args
        match op:
            case Op.INDICATOR:
                return r"\mathbf{1}" + _braced(self._event(args[0]))
            case Op.EXPECT:
                return r"\mathbb{E}" + _fenced(self.text(args[0]) + self.given(args[1]), "[", "]")
            case Op.PROBABILITY:
                return _operator(op) + _fenced(self._event(args[0]) + self.given(args[1]))
            case Op.VARIANCE | Op.COVARIANCE | Op.CORRELATION:
                return _operator(op) + _fenced(self.listed(args[:-1]) + self.given(args[-1]))
            case Op.GIVEN:
                return self.listed(args)
            case Op.TUPLE:
                return _fenced(self.listed(args))
            case Op.ENTROPY | Op.INFORMATION:
                groups = "; ".join([self.listed(group.args) for group in args[:-1]])
                return ("H" if op is Op.ENTROPY else "I") + _fenced(groups + self.given(args[-1]))
            case Op.INDEPENDENT:
                return _operator(op) + _fenced(self.listed(args[1:]) + self.given(args[0]))
            case Op.LAW:
                name = LAWS[term.data].name
                law = r"\mathcal{N}" if name == "Normal" else rf"\operatorname{{{name}}}"
                return law + _fenced(self.listed(args))
        return None

    def _event(self, event: Term) -> str:
        """Within `P` or an indicator, where commas can stand for `and`."""
        if event.op is Op.AND and not _is_named_event(event):
            return self.listed(event.args, Level.NOT)
        return self.text(event)

    def _atom(self, term: Term) -> str:
        op, args = term.op, term.args
        if op in _WORDS:
            return _WORDS[op]
        if op in _FENCES:
            return _fenced(self.text(args[0]), *_FENCES[op])
        if op is Op.BINOM:
            return rf"\binom{{{self.text(args[0])}}}{{{self.text(args[1])}}}"
        if op is not Op.APPLY:
            return _operator(op) + _fenced(self.listed(args))
        name, listed = self.text(args[0]), self.listed(args[1:])
        if _is_sequence(args[0]) and not set(name) & set("_^'"):
            return f"{name}_{{{listed}}}"
        return name + _fenced(listed)

    def binder(self, term: Term, name: str, inner: "_Latex") -> Text:
        op, (*outer, body), variable = term.op, term.args, latex_name(name)
        match op:
            case Op.FORALL | Op.EXISTS if not _is_named_event(term):
                domain = self.text(outer[0], Level.UNION)
                text = rf"\{word_for(op)} {variable} \in {domain} \colon {inner.text(body)}"
                return text, Level.LOOSE
            case Op.FILTER:
                domain = self.text(outer[0], Level.UNION)
                return _braced(rf"{variable} \in {domain} : {inner.text(body)}"), Level.ATOM
            case Op.AT:
                return self._at(inner.text(body, Level.QUOTIENT), variable, outer[0])
            case Op.INTEGRAL:
                limits = f"_{{{self.text(outer[0])}}}^{{{self.text(outer[1])}}}"
                text = rf"\int{limits} {inner.text(body, Level.QUOTIENT)} \, d{variable}"
            case Op.DERIVATIVE:
                text = rf"\frac{{d}}{{d{variable}}} \, {inner.text(body, Level.POWER)}"
                if self.text(outer[0]) != variable:
                    return self._at(text, variable, outer[0])
            case Op.LIMIT:
                approach = rf"{variable} \to {self.approach(*outer)}"
                text = rf"\lim_{{{approach}}} {inner.text(body, Level.QUOTIENT)}"
            case _:
                text = f"{_operator(op)}{self._ranging(term, name, inner)} "
                text += inner.text(body, Level.QUOTIENT)
        return text, Level.QUOTIENT

    def _at(self, text: str, variable: str, point: Term) -> Text:
        return (
            rf"\left. {text} \right|_{{{variable} = {self.text(point, Level.UNION)}}}",
            Level.POWER,
        )

    def _ranging(self, binder: Term, name: str, inner: "_Latex") -> str:
        """The scripts of a big operator."""
        domain, condition = self.unfiltered(binder.args[0], name)
        counts = binder.op in (Op.SUM, Op.PRODUCT, Op.FORALL, Op.EXISTS) and domain is not INT
        if counts and domain.op is Op.RANGE and not condition:
            low, high = (self.text(end, Level.UNION) for end in domain.args)
            return f"_{{{latex_name(name)} = {low}}}^{{{high}}}"
        filtered = f" : {inner.text(condition, Level.IFF)}" if condition else ""
        return rf"_{{{latex_name(name)} \in {self.text(domain, Level.UNION)}{filtered}}}"


def _between_factors(before: str, after: str) -> str:
    """A dot where two numbers would run together, and a thin space between longer factors."""
    if after[0].isdigit() or (after.startswith((r"\frac", r"\tfrac")) and before[-1].isdigit()):
        return r" \cdot "
    is_short = _LETTER_OR_NUMBER.fullmatch(before) and _LETTER_OR_NUMBER.fullmatch(after)
    return " " if is_short or before[-1].isdigit() else r" \, "
