"""Polynomials whose variables are terms, called atoms, with rational exponents.

Exponents add when atoms multiply, so `x/x` is 1. That is right wherever the original term is
defined, and every use of a normal form relies on its being so.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from proofcheck.proving.budget import OverBudgetError
from proofcheck.terms.build import MINUS_ONE, ONE, ZERO, add, mul, number, power
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term, by_key

Exponent = int | fmpq  # an int whenever it is whole
Monomial = tuple[tuple[Term, Exponent], ...]  # sorted by the atoms' keys

# A sum or product is an atom only under a negative or fractional exponent.
COMPOSITE = (Op.ADD, Op.MUL)
_REDUCIBLE = frozenset({*COMPOSITE, Op.NUMBER, Op.ABS, Op.INDICATOR, Op.IF, Op.POW})
_ONE = fmpq(1)
_MOST_PRODUCTS = 60_000
_FEW_PRODUCTS = 64  # beyond these, flint repays the conversion
_MOST_BITS = 100_000


class Poly:
    __slots__ = ("_term", "terms")

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms
        self._term: Term | None = None

    @staticmethod
    def constant(value: int | fmpq) -> "Poly":
        return Poly({(): fmpq(value)} if value != 0 else {})

    @staticmethod
    def atom(atom: Term, exponent: Exponent = 1) -> "Poly":
        return Poly.product({atom: exponent})

    @staticmethod
    def product(factors: dict[Term, Exponent]) -> "Poly":
        kept, is_reducible = [], False
        for atom in sorted(factors, key=by_key) if len(factors) > 1 else factors:
            if exponent := factors[atom]:
                kept.append((atom, exponent if type(exponent) is int else whole_or_not(exponent)))
                is_reducible |= atom.op in _REDUCIBLE
        return _reduced(kept) if is_reducible else Poly({tuple(kept): _ONE})

    @staticmethod
    def of(monomial: Iterable[tuple[Term, Exponent]], coefficient: int | fmpq = 1) -> "Poly":
        """From the factors of a monomial, or some of them, in order."""
        return Poly({tuple(monomial): fmpq(coefficient)})

    @staticmethod
    def sum(parts: Iterable["Poly"]) -> "Poly":
        total: dict[Monomial, fmpq] = {}
        for part in parts:
            if not total:
                total.update(part.terms)
                continue
            for monomial, coefficient in part.terms.items():
                _accumulate(total, monomial, coefficient)
        return Poly(total)

    @staticmethod
    @lru_cache(maxsize=1 << 14)
    def read(normal: Term) -> "Poly":
        """The inverse of `term`. It keeps the value of a term that is not normal, too."""
        if normal.op is Op.ADD:
            return Poly.sum(map(Poly.read, normal.args))
        coefficient, factors = fmpq(1), dict[Term, Exponent]()
        for factor in normal.args if normal.op is Op.MUL else (normal,):
            if factor.op is Op.NUMBER:
                coefficient *= factor.data
            elif factor.op is Op.POW and factor.args[1].op is Op.NUMBER:
                factors[factor.args[0]] = factors.get(factor.args[0], 0) + factor.args[1].data
            else:
                factors[factor] = factors.get(factor, 0) + 1
        return Poly.product(factors) * coefficient

    def term(self) -> Term:
        if self._term is None:
            parts = [
                monomial_term(m) if c == 1 else mul(number(c), monomial_term(m))
                for m, c in self.ordered()
            ]
            self._term = add(*parts)
        return self._term

    def ordered(self) -> list[tuple[Monomial, fmpq]]:
        """In an order that ignores coefficients: random monomials first, the constant last."""
        if len(self.terms) < 2:
            return list(self.terms.items())
        return sorted(self.terms.items(), key=lambda item: _rank(item[0]))

    @property
    def value(self) -> fmpq | None:
        """The number that it is, if it is one."""
        if not self.terms:
            return fmpq(0)
        return self.terms.get(()) if len(self.terms) == 1 else None

    @property
    def atoms(self) -> tuple[Term, ...]:
        return tuple({atom: None for monomial in self.terms for atom, _ in monomial})

    def separated(self, varies: Callable[[Term], bool]) -> dict[Monomial, "Poly"]:
        """Each product of the atoms that vary, with its coefficient in the others."""
        groups: dict[Monomial, dict[Monomial, fmpq]] = {}
        for monomial, coefficient in self.ordered():
            varying = tuple(factor for factor in monomial if varies(factor[0]))
            steady = tuple(factor for factor in monomial if factor not in varying)
            groups.setdefault(varying, {})[steady] = coefficient
        return {varying: Poly(terms) for varying, terms in groups.items()}

    def linear_in(self, atom: Term) -> "tuple[Poly, Poly] | None":
        """Slope and intercept, if neither depends on the atom's value at this outcome."""
        groups = self.separated(lambda other: other is atom or _mentions(other, atom))
        slope = groups.pop(((atom, 1),), None)
        intercept = groups.pop((), NOUGHT)
        return None if groups or slope is None else (slope, intercept)

    def __iter__(self) -> Iterator[tuple[Monomial, fmpq]]:
        return iter(self.ordered())

    def __len__(self) -> int:
        return len(self.terms)

    def __repr__(self) -> str:
        return f"Poly({self.term()!r})"

    def __add__(self, other: "Poly | int | fmpq") -> "Poly":
        return Poly.sum((self, other if isinstance(other, Poly) else Poly.constant(other)))

    def __neg__(self) -> "Poly":
        return self * -1

    def __sub__(self, other: "Poly | int | fmpq") -> "Poly":
        if not isinstance(other, Poly):
            return self + -other
        total = dict(self.terms)
        for monomial, coefficient in other.terms.items():
            _accumulate(total, monomial, -coefficient)
        return Poly(total)

    def __mul__(self, other: "Poly | int | fmpq") -> "Poly":
        if not isinstance(other, Poly):
            return Poly({m: c * other for m, c in self.terms.items()} if other != 0 else {})
        if self is UNIT or other is UNIT:
            return other if self is UNIT else self
        products = len(self.terms) * len(other.terms)
        if products > _MOST_PRODUCTS:
            raise OverBudgetError
        if products > _FEW_PRODUCTS and self._is_ordinary and other._is_ordinary:
            return _product_by_flint(self, other)
        total: dict[Monomial, fmpq] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                if not left or not right:
                    _accumulate(total, left or right, a * b)
                    continue
                factors = dict(left)
                for atom, exponent in right:
                    factors[atom] = factors.get(atom, 0) + exponent
                for monomial, c in Poly.product(factors).terms.items():
                    _accumulate(total, monomial, a * b * c)
        return Poly(total)

    @property
    def _is_ordinary(self) -> bool:
        """Whether its exponents are natural, and its atoms' powers obey no relations."""
        factors = (factor for monomial in self.terms for factor in monomial)
        return all(type(e) is int and e > 0 and atom.op not in _REDUCIBLE for atom, e in factors)

    def __pow__(self, times: int) -> "Poly":
        """`times` may be negative only for a single monomial."""
        if len(self) == 1:
            [(monomial, coefficient)] = self.terms.items()
            scaled = {atom: exponent * times for atom, exponent in monomial}
            return Poly.product(scaled) * _raised(coefficient, times)
        if times <= 1:
            return self if times else UNIT
        half = self ** (times // 2)
        return half * half * self if times % 2 else half * half


NOUGHT, UNIT = Poly.constant(0), Poly.constant(1)


def monomial_term(monomial: Iterable[tuple[Term, Exponent]]) -> Term:
    return mul(*(power(atom, exponent) for atom, exponent in monomial))


def whole_or_not(exponent: Exponent) -> Exponent:
    return exponent if isinstance(exponent, int) or exponent.q != 1 else int(exponent.p)


def is_switch(atom: Term) -> bool:
    """Whether the atom is an indicator, or the `1 if p else 0` that guards a partial term."""
    return atom.op is Op.INDICATOR or (atom.op is Op.IF and atom.args[1:] == (ONE, ZERO))


@lru_cache(maxsize=1 << 14)
def _rank(monomial: Monomial) -> tuple[bool, bool, list[tuple[int, Exponent]]]:
    steady = not any(atom.random for atom, _ in monomial)
    return steady, not monomial, [(atom.key, exponent) for atom, exponent in monomial]


def _mentions(term: Term, part: Term) -> bool:
    if part.random and not term.random:
        return False
    return term.size > part.size and any(inner is part for inner in term.subterms())


def _accumulate(total: dict[Monomial, fmpq], monomial: Monomial, coefficient: fmpq) -> None:
    earlier = total.get(monomial)
    if earlier is None:
        total[monomial] = coefficient
    elif merged := earlier + coefficient:
        total[monomial] = merged
    else:
        del total[monomial]


def _product_by_flint(this: Poly, that: Poly) -> Poly:
    atoms = sorted({*this.atoms, *that.atoms}, key=by_key)
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)))

    def there(poly: Poly) -> fmpq_mpoly:
        rows = ((dict(monomial), c) for monomial, c in poly.terms.items())
        return ring.from_dict({tuple(int(row.get(a, 0)) for a in atoms): c for row, c in rows})

    def back(powers: tuple[int, ...]) -> Monomial:
        return tuple((atom, int(e)) for atom, e in zip(atoms, powers, strict=True) if e)

    return Poly({back(powers): c for powers, c in (there(this) * there(that)).terms()})


def _raised(value: fmpq, times: int) -> fmpq:
    if (value.height_bits() - 1) * abs(times) > _MOST_BITS:
        raise OverBudgetError
    return value ** (times % 2) if abs(value) == 1 else value**times


def _reduced(factors: list[tuple[Term, Exponent]]) -> Poly:
    """Apply the relations between powers of one atom, and between `X = a` and `X = b`."""
    kept: list[tuple[Term, Exponent]] = []
    expanded: list[Poly] = []
    pinned: set[Term] = set()
    for atom, exponent in factors:
        whole = exponent if isinstance(exponent, int) else int(exponent.floor())
        if is_switch(atom):
            exponent = 1 if exponent > 0 else -1  # a divisor must be seen to be one
            condition = atom.args[0]
            is_pin = condition.op is Op.EQ and condition.args[1].op in (Op.NUMBER, Op.LABEL)
            if is_pin and atom.op is Op.INDICATOR:
                if condition.args[0] in pinned and _pins_disagree(condition, factors):
                    return NOUGHT
                pinned.add(condition.args[0])
        elif atom is ZERO:
            return NOUGHT
        elif atom.op is Op.POW and atom.args[0] is MINUS_ONE and exponent == whole:
            exponent = whole % 2
        elif atom.op is Op.NUMBER:
            expanded.append(Poly.constant(_raised(atom.data, whole)))
            exponent -= whole
        elif atom.op in COMPOSITE and whole > 0:
            expanded.append(Poly.read(atom) ** whole)
            exponent -= whole
        elif atom.op is Op.ABS and whole >= 2:
            expanded.append(Poly.read(atom.args[0]) ** (whole // 2 * 2))
            exponent -= whole // 2 * 2
        if exponent != 0:
            kept.append((atom, whole_or_not(exponent)))
    result = Poly.of(kept)
    for part in expanded:
        result = result * part
    return result


def _pins_disagree(pin: Term, factors: list[tuple[Term, Exponent]]) -> bool:
    others = (atom.args[0] for atom, _ in factors if atom.op is Op.INDICATOR)
    return any(
        other is not pin
        and other.op is Op.EQ
        and other.args[0] is pin.args[0]
        and other.args[1].op is pin.args[1].op
        for other in others
    )
