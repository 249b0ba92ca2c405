"""Terms as SMT-LIB text, over the reals.

Whatever is not arithmetic or logic becomes an unknown function of its parameters, and an undefined
term gets an arbitrary value. So `unsat` is sound, and a model is only a candidate.
"""

import re
from itertools import combinations

from flint import fmpq

from proofcheck.terms.binding import instance, variable_domain
from proofcheck.terms.build import (
    ANYTHING,
    INT,
    TRUE,
    all_of,
    is_infinite,
    make,
    member,
    negate,
    power,
    symbol,
)
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.sets import (
    enclosing,
    inclusion,
    is_inhabited,
    is_integer,
    lies_in,
    listed,
    membership,
    rational_value,
    values_of,
)
from proofcheck.terms.term import Kind, Sort, Term

_OPERATORS = {
    Op.ADD: "+",
    Op.NEG: "-",
    Op.IF: "ite",
    Op.EQ: "=",
    Op.NE: "distinct",
    Op.LT: "<",
    Op.LE: "<=",
    Op.GT: ">",
    Op.GE: ">=",
    Op.NOT: "not",
    Op.AND: "and",
    Op.OR: "or",
    Op.IMPLIES: "=>",
    Op.IFF: "=",
}
_FUNCTIONS = (
    *(Op.POW, Op.EXP, Op.LOG, Op.XLOG, Op.SIN, Op.COS, Op.ARCTAN),
    *(Op.GAMMA, Op.FACTORIAL, Op.BINOM, Op.PHI, Op.FLOOR),
)
_NOT_VALUES = (Op.GIVEN, Op.VALUE, Op.TUPLE, Op.LAW)
_NUMERAL = re.compile(r"(\(- )?(\d+\.0|\(/ \d+\.0 \d+\.0\))\)?")
_HOLE = Term(Op.LABEL, (), "")
_GREATEST_POWER = 64
_MOST_BITS = 4_000  # of a numeral. z3 does not count its work on longer ones
_GREATEST_ROOT = 12
_MOST_ALTERNATIVES = 12
_MOST_PAIRS = 3000  # of applications of one function that are tied by congruence
_FIRST_SERIAL = -(10**9)  # far from those of the symbols in the input


def numeral(value: fmpq) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return size if value >= 0 else f"(- {size})"


class Encoder:
    """Collects one problem. Without quantifiers it uses no functions, so that nlsat applies."""

    def __init__(self, quantified: bool) -> None:
        self.quantified = quantified
        self.nonlinear = False
        self.integers: list[str] = []
        self._lines: list[str] = []
        self._integrality: list[str] = []
        self._text: dict[Term, str] = {}
        self._names = 0
        self._bound: dict[Term, str] = {}  # the variables of the enclosing quantifiers
        self._functions: dict[object, str] = {}
        self._applications: dict[object, dict[tuple[str, ...], str]] = {}
        self._labels: list[str] = []
        self._asked_of: dict[Term, None] = {}  # the declared sets whose membership matters
        self._members: list[tuple[str, Term, Term]] = []

    @property
    def has_integers(self) -> bool:
        return bool(self.integers or self._integrality)

    def require(self, condition: Term) -> None:
        self._assert(self.text(condition))

    def finish(self) -> None:
        while pending := [fact for fact in self._members if fact[2] in self._asked_of]:
            self._members = [fact for fact in self._members if fact not in pending]
            for guard, value, domain in pending:
                self._assert(f"(=> {guard} {self._in_declared_set(value, domain)})")
        if len(self._labels) > 1:
            self._assert(f"(distinct {' '.join(self._labels)})")
        for applications in self._applications.values():
            self._tie_together(applications)

    def script(self, whole_numbers: bool) -> str:
        """Without `whole_numbers`, integers are reals that never differ by less than 1."""
        if not whole_numbers:
            return "".join([f"(declare-const {n} Real)" for n in self.integers] + self._lines)
        declared = [
            f"(declare-const {n}z Int)(define-fun {n} () Real (to_real {n}z))"
            for n in self.integers
        ]
        return "".join(declared + self._lines + self._integrality)

    def text(self, term: Term) -> str:
        text = self._text.get(term)
        if text is None:
            text = self._encode(term)
            if len(text) > 200 and not self._is_bound(term):
                name = self._name()
                self._lines.append(f"(define-fun {name} () {_sort(term)} {text})")
                text = name
            self._text[term] = text
        return text

    def _encode(self, term: Term) -> str:
        op, args = term.op, term.args
        if op in COMPARISONS:
            return self._comparison(term)
        if op in _OPERATORS:
            return f"({_OPERATORS[op]} {' '.join(map(self.text, args))})"
        match op:
            case Op.NUMBER if term.data.height_bits() > _MOST_BITS:
                return self._application(term, (), "Real")[0]
            case Op.NUMBER:
                return numeral(term.data)
            case Op.TRUE | Op.FALSE:
                return op.name.lower()
            case Op.MUL:
                return self._product(args)
            case Op.DIV:
                return self._product((args[0], power(args[1], -1)))
            case Op.POW if (exponent := rational_value(args[1])) is not None:
                return self._power(args[0], exponent) or self._unknown(term)
            case Op.INDICATOR:
                return f"(ite {self.text(args[0])} 1.0 0.0)"
            case Op.ABS:
                return f"(let ((z {self.text(args[0])})) (ite (< z 0.0) (- z) z))"
            case Op.SIGN:
                signs = "(ite (< z 0.0) (- 1.0) (ite (> z 0.0) 1.0 0.0))"
                return f"(let ((z {self.text(args[0])})) {signs})"
            case Op.MIN | Op.MAX:
                best, order = self.text(args[0]), "<" if op is Op.MIN else ">"
                for arg in args[1:]:
                    best = f"(let ((y {best}) (z {self.text(arg)})) (ite ({order} y z) y z))"
                return best
            case Op.CEIL:
                return f"(- {self.text(make(Op.FLOOR, make(Op.NEG, args[0])))})"
            case Op.IN:
                return self._membership(*args)
            case Op.SUBSET:
                return self.text(inclusion(*args))
            case Op.FORALL | Op.EXISTS:
                return self._quantifier(term)
            case Op.AT:
                if self._is_bound(args[0]):
                    return self._unknown(term)
                variable = self._variable(variable_domain(term))
                self._text[variable] = self.text(args[0])
                return self.text(instance(term, variable))
        return self._unknown(term)

    def _comparison(self, term: Term) -> str:
        left, right = term.args
        if left.sort is Sort.SET:
            same = all_of(inclusion(left, right), inclusion(right, left))
            return self.text(same if term.op is Op.EQ else negate(same))
        sides = f"{self.text(left)} {self.text(right)}"
        if self.integers and is_integer(left) and is_integer(right) and not self._is_bound(term):
            apart = "(or (<= z (- 1.0)) (= z 0.0) (>= z 1.0))"
            self._assert(f"(let ((z (- {sides}))) {apart})")
        return f"({_OPERATORS[term.op]} {sides})"

    def _product(self, factors: tuple[Term, ...]) -> str:
        conditions = [self.text(part.args[0]) for part in factors if part.op is Op.INDICATOR]
        rest = [self.text(part) for part in factors if part.op is not Op.INDICATOR]
        self.nonlinear |= sum("v" in text for text in rest) > 1
        product = f"(* {' '.join(rest)})" if len(rest) > 1 else rest[0] if rest else "1.0"
        return f"(ite (and {' '.join(conditions)}) {product} 0.0)" if conditions else product

    def _power(self, base: Term, exponent: fmpq) -> str | None:
        if abs(exponent.p) > _GREATEST_POWER or exponent.q > _GREATEST_ROOT:
            return None
        times, degree = int(exponent.p), int(exponent.q)
        if degree == 1 and (value := rational_value(base)) is not None and value != 0:
            return numeral(value**times)
        self.nonlinear = True
        text = self.text(base)
        if degree > 1:
            if self._is_bound(base):
                return None
            root, is_new = self._application(("root", degree), (text,), "Real")
            if is_new:
                is_root = f"(and (>= {root} 0.0) (= (* {' '.join([root] * degree)}) {text}))"
                self._assert(f"(=> (>= {text} 0.0) {is_root})")
            text = root
        if times < 0 and self._is_bound(base):
            text = f"(/ 1.0 {text})"
        elif times < 0:
            inverse, is_new = self._application(("inverse", text), (), "Real")
            if is_new:
                self._assert(f"(or (= {text} 0.0) (= (* {inverse} {text}) 1.0))")
            text = inverse
        return text if abs(times) == 1 else f"(let ((z {text})) (* 1.0 1.0{' z' * abs(times)}))"

    def _membership(self, value: Term, domain: Term) -> str:
        if domain.op is Op.SYMBOL:
            if domain not in self._asked_of and self.quantified:
                self._asked_of[domain] = None
                self._assert(self._in_declared_set(self._variable(domain), domain))
            self._asked_of[domain] = None
            return self._in_declared_set(value, domain)
        if domain is INT and not is_integer(value):
            text = self.text(value)
            if self.quantified:
                return f"(is_int {text})"
            name, is_new = self._application(INT, (text,), "Bool")
            if is_new:
                self._integrality.append(f"(assert (= {name} (is_int {text})))")
            return name
        if members := _few(domain):
            domain = Term(Op.SET, members)
        spelt_out = membership(value, domain)
        unchanged = spelt_out.op is Op.IN and spelt_out.args == (value, domain)
        return self._unknown(spelt_out) if unchanged else self.text(spelt_out)

    def _in_declared_set(self, value: Term, domain: Term) -> str:
        return self._application(domain, (self.text(value),), "Bool")[0]

    def _quantifier(self, term: Term) -> str:
        domain = term.args[0]
        members = listed(domain)
        if members is not None:
            joined = "and true" if term.op is Op.FORALL else "or false"
            return f"({joined} {' '.join(self.text(instance(term, m)) for m in members)})"
        if not self.quantified:
            return self._unknown(term)
        whole = enclosing(domain).op is Op.RANGE
        variable, name = self._variable(INT if whole else ANYTHING), self._name()
        self._text[variable] = self._bound[variable] = f"(to_real {name})" if whole else name
        parts = f"{self.text(member(variable, domain))} {self.text(instance(term, variable))}"
        del self._bound[variable]
        declared = f"(({name} {'Int' if whole else 'Real'}))"
        if term.op is Op.FORALL:
            return f"(forall {declared} (=> {parts}))"
        return f"(exists {declared} (and {parts}))"

    def _unknown(self, term: Term) -> str:
        function, parameters = _as_application(term)
        arguments = tuple(map(self.text, parameters))
        whole = term.sort is Sort.VALUE and is_integer(term) and not _few(values_of(term))
        name, is_new = self._application(function, arguments, "Int" if whole else _sort(term))
        self._text[term] = name
        if is_new:
            self._describe(term, name)
        return name

    def _describe(self, term: Term, name: str) -> None:
        """Say what is known of an unknown by its kind alone."""
        if term.op is Op.LABEL:
            self._labels.append(name)
        elif term.op is Op.FLOOR:
            inside = self.text(term.args[0])
            self._assert_of(term, f"(and (<= {name} {inside}) (< {inside} (+ {name} 1.0)))")
        elif term.op in (Op.SYMBOL, Op.APPLY, Op.CHOICE) and term.sort is Sort.VALUE:
            domain, guard = values_of(term), self.text(_is_there(term))
            if domain.op is Op.SYMBOL and not self.quantified:
                self._members.append((guard, term, domain))
            elif domain is not ANYTHING:
                self._assert_of(term, f"(=> {guard} {self._membership(term, domain)})")

    def _application(
        self, function: object, arguments: tuple[str, ...], sort: str
    ) -> tuple[str, bool]:
        known = self._applications.setdefault(function, {})
        if arguments in known:
            return known[arguments], False
        if self.quantified and arguments:
            key = (function, sort)  # `n^100` is an integer, and `x^100` need not be
            if key not in self._functions:
                self._functions[key] = self._name()
                signature = f"({' Real' * len(arguments)}) {sort}"
                self._lines.append(f"(declare-fun {self._functions[key]} {signature})")
            name = f"({self._functions[key]} {' '.join(arguments)})"
            name = f"(to_real {name})" if sort == "Int" else name
        else:
            name = self._name()
            if sort == "Int":
                self.integers.append(name)
            else:
                self._lines.append(f"(declare-const {name} {sort})")
        known[arguments] = name
        return name, True

    def _tie_together(self, applications: dict[tuple[str, ...], str]) -> None:
        """Equal arguments give equal values."""
        if self.quantified or len(applications) ** 2 > 2 * _MOST_PAIRS:
            return
        for (these, one), (those, other) in combinations(applications.items(), 2):
            differing = [pair for pair in zip(these, those, strict=True) if pair[0] != pair[1]]
            if not any(_is_numeral(a) and _is_numeral(b) for a, b in differing):
                same = " ".join(f"(= {a} {b})" for a, b in differing)
                self._assert(f"(=> (and {same}) (= {one} {other}))")

    def _assert(self, text: str) -> None:
        self._lines.append(f"(assert {text})")

    def _assert_of(self, term: Term, text: str) -> None:
        """Assert it at every value of the quantified variables that the term mentions."""
        for variable, name in self._bound.items():
            if variable in term.symbols:
                whole = variable.args[0] is INT
                declared = f"{name.split()[-1].rstrip(')')} {'Int' if whole else 'Real'}"
                text = f"(forall (({declared})) {text})"
        self._assert(text)

    def _is_bound(self, term: Term) -> bool:
        return bool(self._bound) and any(variable in term.symbols for variable in self._bound)

    def _variable(self, domain: Term) -> Term:
        self._names += 1
        return symbol("x", Kind.FIXED, domain, serial=_FIRST_SERIAL - self._names)

    def _name(self) -> str:
        self._names += 1
        return f"v{self._names}"


def _few(domain: Term) -> tuple[Term, ...]:
    """Its members, if so few that to list them is quicker than to reason about integers."""
    members = listed(domain) or ()
    return members if len(members) <= _MOST_ALTERNATIVES else ()


def _is_there(term: Term) -> Term:
    """What it takes for it to lie in its declared set, which may be empty."""
    if term.op is Op.APPLY:
        function, *arguments = term.args
        return all_of(*map(_is_there, arguments), *map(lies_in, arguments, function.args[1:]))
    return is_inhabited(values_of(term)) if term.op is Op.CHOICE else TRUE


def _sort(term: Term) -> str:
    return "Bool" if term.sort is Sort.CONDITION else "Real"


def _is_numeral(text: str) -> bool:
    return _NUMERAL.fullmatch(text) is not None


def _as_application(term: Term) -> tuple[object, tuple[Term, ...]]:
    """The term as a function of its parameters: `P(X > t + 1)` is `P(X > _)` at `t + 1`."""
    if term.op is Op.APPLY:
        return term.args[0], term.args[1:]
    if term.op in _FUNCTIONS:
        return term.op, term.args
    if term.op is Op.SYMBOL:
        return term, ()
    parameters: list[Term] = []

    def shape(part: Term, outside: bool = False) -> Term:
        is_function = part.is_function
        is_value = part.sort is Sort.VALUE and not is_function and part.op not in _NOT_VALUES
        is_value = is_value and not is_infinite(part)
        if is_value and not part.loose and (outside or not part.random):
            parameters.append(part)
            return _HOLE
        if part.op is Op.SYMBOL:
            return part
        if part.op is Op.POW and part.args[1].op is Op.NUMBER:
            return part.with_args((shape(part.args[0]), part.args[1]))
        return part.with_args([shape(arg) for arg in part.args])

    def own_argument(part: Term) -> Term:
        if term.op is not Op.EXPECT or part.op is not Op.GIVEN:
            return shape(part, outside=term.op is Op.CHOICE)
        values = [(shape(given.args[0]), shape(given.args[1], True)) for given in part.args]
        return part.with_args([Term(Op.VALUE, value) for value in values])

    return term.with_args([own_argument(arg) for arg in term.args]), tuple(parameters)
