"""Closed forms over a range: powers of the index, geometric terms and partial fractions."""

from dataclasses import dataclass, field
from math import comb

from flint import fmpq_poly

from proofcheck.proving.algebra.factoring import reciprocal
from proofcheck.proving.algebra.polynomial import (
    NOUGHT,
    UNIT,
    Exponent,
    Monomial,
    Poly,
)
from proofcheck.proving.sums.indexed import Indexed, only_if
from proofcheck.terms.build import (
    ONE,
    ZERO,
    add,
    exp,
    le,
    mul,
    ne,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_GREATEST_DEGREE = 12


@dataclass
class Summand:
    """`index^degree` times geometric factors, times others."""

    degree: int = 0
    geometric: Term = ONE
    ratio: Term = ONE  # of the geometric factors at one index and the one before
    others: dict[Term, Exponent] = field(default_factory=dict)


def closed_form(total: Indexed) -> Term | None:
    if total.domain.op is not Op.RANGE:
        return None
    summand = taken_apart(total, total.factors)
    if summand.others:
        return None
    return _powers(total, summand) if summand.geometric is ONE else _geometric(total, summand)


def taken_apart(total: Indexed, factors: Monomial) -> Summand:
    summand = Summand()
    for atom, times in factors:
        if atom is total.index and isinstance(times, int) and 0 < times <= _GREATEST_DEGREE:
            summand.degree = times
        elif ratio := _ratio(total, atom, times):
            summand.geometric = mul(summand.geometric, power(atom, times))
            summand.ratio = mul(summand.ratio, ratio)
        else:
            summand.others[atom] = times
    return summand


def _ratio(total: Indexed, atom: Term, times: Exponent) -> Term | None:
    line = total.line(atom.args[-1]) if atom.op in (Op.EXP, Op.POW) else None
    if line is None:
        return None
    step = line[0] * times
    if atom.op is Op.EXP:
        return exp(step.term())
    base = atom.args[0]
    if total.varies(base) or step.value is None or not isinstance(times, int) or step.value.q != 1:
        return None
    return power(base, step.value) if step.value > 0 or total.scope.knows(ne(base, ZERO)) else None


def between_ends(total: Indexed, before: Term, after: Term) -> Term:
    low, high = total.domain.args
    return only_if(le(low, add(high, ONE)), sub(after, before), total.scope)


def _powers(total: Indexed, summand: Summand) -> Term:
    """Faulhaber's formula."""
    low, high = total.domain.args
    coefficients = (fmpq_poly.bernoulli_poly(summand.degree + 1) / (summand.degree + 1)).coeffs()
    polys = [Poly.constant(coefficient) for coefficient in coefficients]
    return between_ends(total, _polynomial(polys, low), _polynomial(polys, add(high, ONE)))


def _polynomial(coefficients: list[Poly], point: Term) -> Term:
    return add(*(mul(c.term(), power(point, k)) for k, c in enumerate(coefficients)))


def _geometric(total: Indexed, summand: Summand) -> Term:
    """With Q such that `r Q(i + 1) - Q(i)` is the power of i, the sum telescopes."""
    scope, degree = total.scope, summand.degree
    low, high = total.domain.args
    ratio = scope.poly(summand.ratio)
    inverse = reciprocal(ratio - 1)
    coefficients = [NOUGHT] * (degree + 1)
    for j in reversed(range(degree + 1)):
        carried = Poly.sum(coefficients[m] * comb(m, j) for m in range(j + 1, degree + 1))
        coefficients[j] = ((UNIT if j == degree else NOUGHT) - ratio * carried) * inverse
    end = add(high, ONE)
    first, beyond = (total.at(point, summand.geometric) for point in (low, end))
    may_be_empty = scope.knows(le(low, end)) and scope.knows_defined(
        add(first, beyond, summand.ratio)
    )
    if not may_be_empty:
        beyond = mul(summand.ratio, total.at(high, summand.geometric))
    after, before = (_polynomial(coefficients, point) for point in (end, low))
    level = mul(first, total.with_body(power(total.index, degree)))
    closed = sub(mul(beyond, after), mul(first, before))
    closed = only_if(ne(summand.ratio, ONE), closed, scope, otherwise=level)
    return closed if may_be_empty else only_if(le(low, high), closed, scope)


def partial_fractions(total: Indexed) -> Term | None:
    """Split a quotient of linear factors, so that its parts can be shifted onto each other."""
    lines = [
        (atom, times, line)
        for atom, times in total.factors
        if isinstance(times, int) and (line := total.line(atom)) and line[0].value is not None
    ]
    for divisor, times, (slope, intercept) in lines:
        for other, its_times, (its_slope, its_intercept) in lines if times < 0 else ():
            # other = ratio * divisor + gap
            ratio = its_slope * reciprocal(slope)
            gap = its_intercept - ratio * intercept
            if other is divisor or (its_times < 0 and not gap.value):
                continue
            rest = total.poly * Poly.atom(other, -1) if its_times > 0 else total.poly
            if its_times > 0:
                parts = [_raised(rest, divisor) * ratio, rest * gap]
            else:
                parts = [_raised(rest, other), -_raised(rest, divisor) * ratio]
                parts = [part * reciprocal(gap) for part in parts]
            return add(*(total.with_body(part.term()) for part in parts))
    return None


def _raised(monomial: Poly, divisor: Term) -> Poly:
    """With one power of a divisor fewer."""
    [(factors, coefficient)] = monomial.terms.items()
    return Poly.product({atom: times + (atom is divisor) for atom, times in factors}) * coefficient
