"""Sums of binomial coefficients, which may have been normalised into factorials."""

from dataclasses import dataclass, field

from flint import fmpz

from proofcheck.proving.algebra.polynomial import Exponent, Poly, monomial_term
from proofcheck.proving.sums.closed_forms import Summand, between_ends, taken_apart
from proofcheck.proving.sums.indexed import Indexed, has_guard, only_if
from proofcheck.proving.sums.ranges import unit_line
from proofcheck.terms.build import (
    NAT,
    ONE,
    ZERO,
    add,
    all_of,
    div,
    ge,
    le,
    make,
    member,
    mul,
    ne,
    neg,
    number,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MOST_MISSING = 4  # terms at each end of a binomial sum


def _factorial(count: Term) -> Term:
    return make(Op.FACTORIAL, count)


@dataclass
class _Divisors:
    """Factors as a scale over each `(i + c)!` and `(c - i)!`, or 0 if any count is negative."""

    rising: list[Term] = field(default_factory=list)
    falling: list[Term] = field(default_factory=list)
    scale: Term = ONE
    others: dict[Term, Exponent] = field(default_factory=dict)


def _divisors(total: Indexed, factors: dict[Term, Exponent]) -> _Divisors:
    found = _Divisors()
    for atom, times in factors.items():
        line = unit_line(total, atom.args[-1]) if atom.op in (Op.BINOM, Op.FACTORIAL) else None
        is_binomial = atom.op is Op.BINOM and times in (1, 2) and not total.varies(atom.args[0])
        if line is None or not (is_binomial or (atom.op is Op.FACTORIAL and times in (-1, -2))):
            found.others[atom] = times
            continue
        along, against = (found.rising, found.falling)[:: line[0]]
        for _ in range(abs(int(times))):
            along.append(line[1].term())
            if is_binomial:
                against.append((Poly.read(atom.args[0]) - line[1]).term())
                found.scale = mul(found.scale, _factorial(atom.args[0]))
    return found


def whole_row(total: Indexed) -> Term | None:
    """A sum that runs along one row of Pascal's triangle, seen before linearity cuts it up."""
    if total.domain.op is not Op.RANGE or has_guard(total.body):
        return None
    if not any(atom.op is Op.FACTORIAL and total.varies(atom) for atom in total.poly.atoms):
        return None
    low, high = total.domain.args
    top = total.scope.normal(sub(high, low))
    if not total.scope.knows(ge(top, ZERO)):
        return None
    row = Indexed.of(total.over(ZERO, top, total.at(add(total.index, low))), total.scope)
    rest = row.inside.normal(mul(row.body, _factorial(row.index), _factorial(sub(top, row.index))))
    parts = []
    for varying, weight in Poly.read(rest).separated(row.varies).items():
        summand = taken_apart(row, varying)
        if (value := _binomial_theorem(row, top, summand, summand.others)) is None:
            return None
        parts.append(mul(weight.term(), value))
    return div(add(*parts), _factorial(top))


def closed_form(total: Indexed) -> Term | None:
    if total.domain.op is not Op.RANGE:
        return None
    summand = taken_apart(total, total.factors)
    divisors = _divisors(total, summand.others)
    if divisors.rising == [ZERO] and len(divisors.falling) == 1:
        return _most_of_a_row(total, summand, divisors)
    if summand.degree or summand.geometric is not ONE:
        return None
    if len(divisors.rising) == len(divisors.falling) == 2 and not divisors.others:
        return _vandermonde(total, divisors)
    return _hockey_stick(total, divisors)


def _binomial_theorem(
    total: Indexed, top: Term, summand: Summand, others: dict[Term, Exponent]
) -> Term | None:
    """The sum from 0 to top of `binom(top, i)` times the summand, whose other factors are powers
    with the exponent `top - i`. A power of i comes from differentiating the theorem."""
    scope, exponent = total.scope, (Poly.read(top) - Poly.atom(total.index)).term()
    for atom, times in others.items():
        is_power = atom.op is Op.POW and atom.args[1] is exponent and not total.varies(atom.args[0])
        if not is_power or not isinstance(times, int) or times < 0:
            return None
    both = add(summand.ratio, monomial_term((atom.args[0], k) for atom, k in others.items()))
    start = total.at(ZERO, summand.geometric)
    if not scope.knows_defined(add(start, both)):
        return None
    moments = []
    for order in range(summand.degree + 1):
        ways = number(int(fmpz.stirling_s2(summand.degree, order)))
        chosen = (sub(top, number(k)) for k in range(order))
        left = sub(top, number(order))
        value = mul(ways, *chosen, power(summand.ratio, order), power(both, left))
        moments.append(
            value if scope.knows(ne(both, ZERO)) else only_if(ge(left, ZERO), value, scope)
        )
    return mul(start, add(*moments))


def _most_of_a_row(total: Indexed, summand: Summand, divisors: _Divisors) -> Term | None:
    [top], scope = divisors.falling, total.scope
    missing = _missing_places(total, top) if scope.knows(member(top, NAT)) else None
    if (
        missing is None
        or (whole := _binomial_theorem(total, top, summand, divisors.others)) is None
    ):
        return None
    left_out = (only_if(le(place, top), total.at(place), scope) for place in missing)
    return sub(div(mul(divisors.scale, whole), _factorial(top)), add(*left_out))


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


def _vandermonde(total: Indexed, divisors: _Divisors) -> Term | None:
    """`binom(m, i) binom(n, r - i)`, over all i at which it is not 0."""
    (low, high), rising, scope = total.domain.args, divisors.rising, total.scope
    covers = all_of(
        le(low, make(Op.MAX, *map(neg, rising))), ge(high, make(Op.MIN, *divisors.falling))
    )
    for falling in (divisors.falling, divisors.falling[::-1]):
        tops = list(map(add, rising, falling))
        ways = make(Op.BINOM, add(*tops), add(rising[0], falling[1]))
        result = div(mul(divisors.scale, ways), mul(*map(_factorial, tops)))
        if scope.knows(covers) and scope.knows_defined(result):
            return result
    return None


def _hockey_stick(total: Indexed, divisors: _Divisors) -> Term | None:
    """`binom(i, k)`, down a column of the triangle."""
    body, (low, high) = total.body, total.domain.args
    if body.op is Op.BINOM and body.args[0] is total.index and not total.varies(body.args[1]):
        column, scale = body.args[1], ONE
    elif divisors.others == {_factorial(total.index): 1} and len(divisors.rising) == 1:
        column = neg(divisors.rising[0])
        scale = _factorial(column)
    else:
        return None
    before, after = (
        mul(scale, make(Op.BINOM, end, add(column, ONE))) for end in (low, add(high, ONE))
    )
    is_plain = not divisors.falling and total.scope.knows_defined(before)
    return between_ends(total, before, after) if is_plain else None
