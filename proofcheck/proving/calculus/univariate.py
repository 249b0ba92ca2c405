"""Normal forms read as functions of one variable."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from flint import fmpq

from proofcheck.proving.algebra.factoring import cancelled, factored, reciprocal
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Exponent, Monomial, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import Stuck, holds
from proofcheck.terms.binding import fresh, from_outside
from proofcheck.terms.build import INT, NAT, POSITIVE, REAL, is_infinite, le, lt, make, power
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

Coefficients = list[Poly]  # of a polynomial, from the constant up

HIGHEST_DEGREE = 120


def put(term: Term, variable: Term, value: Term | Poly) -> Term:
    return from_outside(term, variable, value.term() if isinstance(value, Poly) else value)


def new_variable(domain: Term, scope: Scope, *avoid: Term) -> tuple[Term, Scope]:
    variable = fresh(domain, (*avoid, *scope.guards))
    return variable, scope.with_variable(variable)


def variable_between(
    low: Term, high: Term, scope: Scope, *avoid: Term, whole: bool = False
) -> tuple[Term, Scope]:
    """A real strictly between the ends, or an integer between them inclusive."""
    from_zero = low.op is Op.NUMBER and low.data >= 0
    domain = (NAT if from_zero else INT) if whole else POSITIVE if from_zero else REAL
    variable, inner = new_variable(domain, scope, low, high, *avoid)
    below = le if whole else lt
    ends = [(low, variable), (variable, high)]
    return variable, inner.assuming(*(below(*e) for e in ends if not any(map(is_infinite, e))))


class Calculator:
    """Functions of normal forms, normalised in one scope."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def call(self, op: Op, argument: Poly) -> Poly:
        return self.scope.poly(make(op, argument.term()))

    def raised(self, base: Poly, exponent: Poly | fmpq | int) -> Poly:
        return self.scope.poly(power(base.term(), (UNIT * exponent).term()))


def split(poly: Poly, variable: Term) -> dict[Monomial, Poly]:
    """Each product of the atoms that mention the variable, with its coefficient."""
    return poly.separated(lambda atom: variable in atom.symbols)


def mentions(poly: Poly, variable: Term) -> bool:
    return any(variable in atom.symbols for atom in poly.atoms)


def quotient(top: Poly, bottom: Poly) -> Poly:
    return cancelled(top * reciprocal(bottom))


def coefficients(poly: Poly, variable: Term) -> Coefficients | None:
    """None unless it is a polynomial. The last coefficient may be zero for some parameters."""
    by_degree = {}
    for monomial, coefficient in split(poly, variable).items():
        atom, degree = monomial[0] if monomial else (variable, 0)
        is_plain = len(monomial) <= 1 and atom is variable and isinstance(degree, int)
        if not is_plain or not 0 <= degree <= HIGHEST_DEGREE:
            return None
        by_degree[int(degree)] = coefficient
    return [by_degree.get(degree, NOUGHT) for degree in range(max(by_degree, default=0) + 1)]


def line(poly: Poly, variable: Term) -> tuple[Poly, Poly] | None:
    """The intercept and the slope."""
    found = coefficients(poly, variable)
    return (found[0], found[1]) if found and len(found) == 2 else None


def value_at(polynomial: Sequence[Poly], point: Poly) -> Poly:
    total = NOUGHT
    for coefficient in reversed(polynomial):
        total = total * point + coefficient
    return total


def shifted(polynomial: Sequence[Poly], by: Poly) -> Coefficients:
    """The coefficients of `p(x + by)`."""
    result = list(polynomial)
    for done in range(len(result) - 1):
        for degree in range(len(result) - 2, done - 1, -1):
            result[degree] += result[degree + 1] * by
    return result


def natural(poly: Poly) -> int | None:
    value = poly.value
    return int(value) if value is not None and value.q == 1 and value >= 0 else None


@dataclass
class Shape:
    """A monomial as `sign * exp(exponent) * powers * others`. No power's exponent varies."""

    sign: int = 1
    exponent: Poly = NOUGHT
    powers: dict[Term, Poly] = field(default_factory=dict)
    others: list[tuple[Term, Exponent]] = field(default_factory=list)


def shape_of(monomial: Monomial, variable: Term) -> Shape:
    shape = Shape()

    def raise_to(base: Term, exponent: Poly) -> None:
        shape.powers[base] = shape.powers.get(base, NOUGHT) + exponent

    for atom, times in monomial:
        if atom.op is Op.EXP:
            for part, weight in split(Poly.read(atom.args[0]) * times, variable).items():
                if len(part) == 1 and part[0][0].op is Op.LOG and part[0][1] == 1:
                    raise_to(part[0][0].args[0], weight)
                else:
                    shape.exponent += Poly.of(part) * weight
        elif atom.op is Op.POW and variable not in atom.args[1].symbols:
            raise_to(atom.args[0], Poly.read(atom.args[1]) * times)
        elif atom is variable or atom.op in (Op.ADD, Op.MUL):
            raise_to(atom, Poly.constant(times))
        else:
            shape.others.append((atom, times))
    # The normaliser may write `1 - x` under a root, and `x - 1` under a whole power.
    for base, exponent in list(shape.powers.items()):
        opposite, whole = (-Poly.read(base)).term(), exponent.value
        if opposite in shape.powers and whole is not None and whole.q == 1:
            raise_to(opposite, shape.powers.pop(base))
            shape.sign *= -1 if int(whole) % 2 else 1
    return shape


@dataclass
class PartialFractions:
    polynomial: Coefficients
    poles: list[tuple[Poly, int, Poly]]  # root, order, weight: `weight/(x - root)^order`
    rest: Poly  # divides only by factors of higher degree


def partial_fractions(rational: Poly, variable: Term, scope: Scope) -> PartialFractions:
    scale, factors = factored(rational)
    below = {f: -times for f, times in factors.items() if times < 0 and variable in f.symbols}
    above = Poly.product({f: times for f, times in factors.items() if f not in below}) * scale
    top = _polynomial(above, variable)
    if not all(isinstance(times, int) for times in below.values()):
        raise Stuck

    def product_without(factor: Term | None) -> Coefficients:
        kept = {other: times for other, times in below.items() if other is not factor}
        return _polynomial(Poly.product(kept), variable)

    whole = _long_division(top, product_without(None), scope)
    poles = []
    for factor, times in below.items():
        if straight := line(Poly.read(factor), variable):
            root, order = quotient(-straight[0], straight[1]), int(times)
            others = [c * straight[1] ** order for c in shifted(product_without(factor), root)]
            weights = _series_quotient(shifted(top, root), others, order, scope)
            poles += [(root, order - place, weight) for place, weight in enumerate(weights)]
    rest = NOUGHT
    if not all(line(Poly.read(factor), variable) for factor in below):
        x = Poly.atom(variable)
        found = (weight * reciprocal(x - root) ** order for root, order, weight in poles)
        rest = cancelled(rational - value_at(whole, x) - Poly.sum(found))
    return PartialFractions(whole, poles, rest)


def _polynomial(poly: Poly, variable: Term) -> Coefficients:
    found = coefficients(poly, variable)
    if found is None:
        raise Stuck
    return found


def inverse(poly: Poly, scope: Scope) -> Poly:
    """One over something that a method needs to be non-zero."""
    if not holds(Op.NE, poly, scope):
        raise Stuck
    return reciprocal(poly)


def _long_division(top: Coefficients, bottom: Coefficients, scope: Scope) -> Coefficients:
    over_leading, left, result = inverse(bottom[-1], scope), list(top), []
    for start in range(len(top) - len(bottom), -1, -1):
        result.append(cancelled(left[start + len(bottom) - 1] * over_leading))
        for offset, coefficient in enumerate(bottom):
            left[start + offset] -= result[-1] * coefficient
    return result[::-1]


def _series_quotient(
    top: Coefficients, bottom: Coefficients, count: int, scope: Scope
) -> Coefficients:
    over_first = inverse(cancelled(bottom[0]), scope)
    result: Coefficients = []
    for degree in range(count):
        known = (result[degree - k] * bottom[k] for k in range(1, min(degree + 1, len(bottom))))
        own = top[degree] if degree < len(top) else NOUGHT
        result.append(cancelled((own - Poly.sum(known)) * over_first))
    return result


def falling_basis(polynomial: Coefficients) -> Coefficients:
    """The weights of 1, k, k (k - 1), ... in a polynomial in k."""
    values = [value_at(polynomial, UNIT * point) for point in range(len(polynomial))]
    weights = []
    for order in range(1, len(values) + 1):
        weights.append(values[0])
        values = [(values[k + 1] - values[k]) * fmpq(1, order) for k in range(len(values) - 1)]
    return weights
