"""Closed forms over a range: powers of the index, geometric terms and binomial coefficients."""

from dataclasses import dataclass, field
from math import comb

from flint import fmpq_poly, fmpz

from proofcheck.proving.algebra.factoring import reciprocal
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Exponent, Poly, monomial_term
from proofcheck.proving.sums.indexed import Indexed, only_if
from proofcheck.terms.build import (
    NAT,
    ONE,
    ZERO,
    add,
    all_of,
    div,
    exp,
    ge,
    le,
    make,
    member,
    mul,
    ne,
    number,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_GREATEST_DEGREE = 12
_MOST_MISSING = 4  # terms at each end of a binomial sum


@dataclass
class _Summand:
    """`index^degree` times geometric factors, times others."""

    degree: int = 0
    geometric: Term = ONE
    ratio: Term = ONE  # of the geometric factors at one index and the one before
    others: dict[Term, Exponent] = field(default_factory=dict)


def closed_form(total: Indexed) -> Term | None:
    if total.domain.op is not Op.RANGE:
        return None
    summand = _taken_apart(total)
    if not summand.others:
        return _powers(total, summand) if summand.geometric is ONE else _geometric(total, summand)
    return _binomial(total, summand) or _vandermonde(total) or _hockey_stick(total)


def _taken_apart(total: Indexed) -> _Summand:
    summand = _Summand()
    for atom, times in total.factors:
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


def _between_ends(total: Indexed, before: Term, after: Term) -> Term:
    low, high = total.domain.args
    return only_if(le(low, add(high, ONE)), sub(after, before), total.scope)


def _powers(total: Indexed, summand: _Summand) -> Term:
    """Faulhaber's formula."""
    low, high = total.domain.args
    coefficients = (fmpq_poly.bernoulli_poly(summand.degree + 1) / (summand.degree + 1)).coeffs()
    polys = [Poly.constant(coefficient) for coefficient in coefficients]
    return _between_ends(total, _polynomial(polys, low), _polynomial(polys, add(high, ONE)))


def _polynomial(coefficients: list[Poly], point: Term) -> Term:
    return add(*(mul(c.term(), power(point, k)) for k, c in enumerate(coefficients)))


def _geometric(total: Indexed, summand: _Summand) -> Term:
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


def _row(total: Indexed, others: dict[Term, Exponent]) -> tuple[Term, Term] | None:
    """Remove a multiple of `binom(m, index)` from the factors, and give m and that multiple."""
    index = total.index
    for atom, times in list(others.items()):
        if atom.op is Op.BINOM and atom.args[1] is index and times == 1:
            del others[atom]
            return None if total.varies(atom.args[0]) else (atom.args[0], ONE)
        line = total.line(atom.args[0]) if atom.op is Op.FACTORIAL and times == -1 else None
        if line and line[0].value == -1 and others.get(make(Op.FACTORIAL, index)) == -1:
            del others[atom], others[make(Op.FACTORIAL, index)]
            return line[1].term(), div(ONE, make(Op.FACTORIAL, line[1].term()))
    return None


def _binomial(total: Indexed, summand: _Summand) -> Term | None:
    """The binomial theorem, and its derivatives for the powers of the index."""
    scope, others = total.scope, dict(summand.others)
    row = _row(total, others)
    if row is None or not scope.knows(member(row[0], NAT)):
        return None
    top, scale = row
    falling = _falling_base(total, others, top)
    start = total.at(ZERO, summand.geometric)
    missing = _missing_places(total, top)
    if falling is None or missing is None:
        return None
    if not scope.knows_defined(add(start, summand.ratio, falling)):
        return None
    both = add(summand.ratio, falling)

    def moment(order: int) -> Term:
        ways = number(int(fmpz.stirling_s2(summand.degree, order)))
        chosen = (sub(top, number(k)) for k in range(order))
        value = mul(
            ways, *chosen, power(summand.ratio, order), power(both, sub(top, number(order)))
        )
        return (
            value if scope.knows(ne(both, ZERO)) else only_if(ge(top, number(order)), value, scope)
        )

    whole = mul(scale, start, add(*map(moment, range(summand.degree + 1))))
    left_out = (only_if(le(place, top), total.at(place), scope) for place in missing)
    return sub(whole, add(*left_out))


def _falling_base(total: Indexed, others: dict[Term, Exponent], top: Term) -> Term | None:
    """The y for which the factors are `y^(top - index)`."""
    exponent = (Poly.read(top) - Poly.atom(total.index)).term()
    for atom, times in others.items():
        is_power = atom.op is Op.POW and atom.args[1] is exponent and not total.varies(atom.args[0])
        if not is_power or not isinstance(times, int) or times < 0:
            return None
    return monomial_term((atom.args[0], times) for atom, times in others.items())


def _missing_places(total: Indexed, top: Term) -> list[Term] | None:
    """Those of 0, ..., top that the range leaves out, if they are few."""
    low, high = total.domain.args
    if low.op is not Op.NUMBER or low.data > _MOST_MISSING:
        return None
    places = list(map(number, range(int(low.data))))
    if total.scope.knows(ge(high, top)):
        return places
    short = (Poly.read(top) - Poly.read(high)).value
    is_apart = all_of(le(low, add(high, ONE)), ge(high, number(-1)))
    if short is None or short > _MOST_MISSING or not total.scope.knows(is_apart):
        return None
    return places + [sub(top, number(k)) for k in range(int(short))]


def _vandermonde(total: Indexed) -> Term | None:
    """`binom(m, i) binom(n, r - i)`, over all i at which it is not 0."""
    if [times for _, times in total.factors] not in ([2], [1, 1]):
        return None
    factors = [total.factors[0][0], total.factors[-1][0]]
    if any(atom.op is not Op.BINOM or total.varies(atom.args[0]) for atom in factors):
        return None
    low, high = total.domain.args
    for first, second in (factors, factors[::-1]):
        line = total.line(second.args[1])
        if first.args[1] is not total.index or line is None or line[0].value not in (1, -1):
            continue
        this, that, offset = first.args[0], second.args[0], line[1].term()
        drawn = offset if line[0].value == -1 else sub(that, offset)
        covers = all_of(le(low, ZERO), ge(high, make(Op.MIN, this, drawn)))
        result = make(Op.BINOM, add(this, that), drawn)
        if total.scope.knows(all_of(covers, member(this, NAT), member(that, NAT))):
            return result if total.scope.knows_defined(result) else None
    return None


def _hockey_stick(total: Indexed) -> Term | None:
    body, (low, high) = total.body, total.domain.args
    if body.op is not Op.BINOM or body.args[0] is not total.index or total.varies(body.args[1]):
        return None
    before, after = (make(Op.BINOM, end, add(body.args[1], ONE)) for end in (low, add(high, ONE)))
    is_defined = total.scope.knows_defined(before)
    return _between_ends(total, before, after) if is_defined else None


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
