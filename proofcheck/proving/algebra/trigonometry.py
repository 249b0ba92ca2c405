"""Sines and cosines, expanded by the addition formulas, and the arctangent."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations, permutations, starmap
from math import lcm

from flint import fmpq, fmpq_poly, fmpz_poly

from proofcheck.proving.algebra.factoring import content, is_zero, reciprocal
from proofcheck.proving.algebra.polynomial import (
    NOUGHT,
    UNIT,
    Exponent,
    Monomial,
    Poly,
    monomial_term,
)
from proofcheck.proving.algebra.scope import AtomFacts, Rewrite, Scope
from proofcheck.proving.algebra.special import same_order
from proofcheck.proving.budget import Budget
from proofcheck.terms.build import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    add,
    all_of,
    eq,
    gt,
    implies,
    le,
    lt,
    make,
    mul,
    ne,
    neg,
    number,
    power,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_integer
from proofcheck.terms.term import Term

_Point = tuple[Poly, Poly]  # on the unit circle: the cosine and the sine

_LARGEST_MULTIPLE = 24
_MOST_PARTS = 60  # of pi, in which constant angles are measured
_MOST_PAIRED = 5
_TERMS_PER_UNIT = 8  # of the budget
_RIGHT_ANGLE = mul(HALF, PI)
_ROOT_2, _ROOT_3 = (Poly.atom(number(square), fmpq(1, 2)) for square in (2, 3))
_TWELFTH_OF_PI = ((_ROOT_3 + 1) * _ROOT_2 * fmpq(1, 4), (_ROOT_3 - 1) * _ROOT_2 * fmpq(1, 4))
# Tangents, each with its angle in twelfths of pi.
_TANGENTS = (
    (NOUGHT, 0),
    (-_ROOT_3 + 2, 1),
    (_ROOT_3 * fmpq(1, 3), 2),
    (UNIT, 3),
    (_ROOT_3, 4),
    (_ROOT_3 + 2, 5),
)


def _turned(this: _Point, that: _Point) -> _Point:
    return this[0] * that[0] - this[1] * that[1], this[1] * that[0] + this[0] * that[1]


def _multiple(point: _Point, times: int) -> _Point:
    total = (UNIT, NOUGHT)
    for _ in range(abs(times)):
        total = _turned(total, point)
    return total if times >= 0 else (total[0], -total[1])


def _opaque(angle: Term) -> _Point:
    return Poly.atom(make(Op.COS, angle)), Poly.atom(make(Op.SIN, angle))


def _point_at(monomial: Monomial, times: fmpq, scope: Scope) -> _Point:
    angle = monomial_term(monomial)
    if angle is PI:
        twelfths = 12 * times
        if twelfths.q == 1:
            return _multiple(_TWELFTH_OF_PI, int(twelfths) % 24)
        quarters = int((2 * times).floor())
        rest = (Poly.atom(PI) * (times - fmpq(quarters, 2))).term()
        return _turned(_multiple((NOUGHT, UNIT), quarters % 4), _opaque(rest))
    half_turns = (Poly.of(monomial, times) * Poly.atom(PI, -1)).term()
    if is_integer(half_turns):
        return scope.poly(power(MINUS_ONE, half_turns)), NOUGHT
    count = int(times.p)
    if not monomial or abs(count) > _LARGEST_MULTIPLE:
        count = 1 if times > 0 else -1
    unit = Poly.of(monomial, times / count).term()
    if unit.op is Op.ARCTAN:
        cosine = scope.poly(power(add(ONE, power(unit.args[0], 2)), fmpq(-1, 2)))
        return _multiple((cosine, cosine * Poly.read(unit.args[0])), count)
    return _multiple(_opaque(unit), count)


def _sine_or_cosine(atom: Term, scope: Scope) -> Poly:
    total = (UNIT, NOUGHT)
    for monomial, times in Poly.read(atom.args[0]):
        total = _turned(total, _point_at(monomial, times, scope))
        scope.setting.budget.spend(len(total[0]))
    return total[atom.op is Op.SIN]


def _arctangent(atom: Term, _: Scope) -> Term | Poly | None:
    slope = Poly.read(atom.args[0])
    for tangent, twelfths in _TANGENTS:
        for sign in (1, -1):
            if not slope - tangent * sign:
                return Poly.atom(PI) * fmpq(twelfths * sign, 12)
    return neg(make(Op.ARCTAN, (-slope).term())) if content(slope) < 0 else None


def on_the_circle(gap: Poly, budget: Budget) -> Poly:
    """The gap times its divisors, reduced by multiple angles and by `sin^2 = 1 - cos^2`."""
    waves = [atom for atom in gap.atoms if atom.op in (Op.SIN, Op.COS)]
    lowest = {wave: min(0, *(dict(m).get(wave, 0) for m in gap.terms)) for wave in waves}
    gap *= Poly.product({wave: -exponent for wave, exponent in lowest.items()})
    in_small_angles = _in_the_smallest_angles([wave for wave in waves if wave.symbols], budget)

    def at_the_smallest(atom: Term, times: int) -> Poly:
        return in_small_angles.get(atom, Poly.atom(atom)) ** times

    def with_one_sine(atom: Term, times: int) -> Poly:
        square = UNIT - Poly.atom(make(Op.COS, *atom.args), 2)
        return square ** (times // 2) * Poly.atom(atom, times % 2)

    gap = _replaced(gap, (Op.SIN, Op.COS), at_the_smallest, budget)
    return _replaced(gap, (Op.SIN,), with_one_sine, budget)


def _in_the_smallest_angles(waves: Sequence[Term], budget: Budget) -> dict[Term, Poly]:
    """Beside `sin(x/2)`, `cos(x)` is that of a double angle."""
    angles = {wave: Poly.read(wave.args[0]) for wave in waves}
    found = {}
    for wave, angle in angles.items():
        inverse = reciprocal(angle)
        ratios = (ratio for other in angles.values() if (ratio := (other * inverse).value))
        times = lcm(*(int(ratio.q) for ratio in ratios))
        times = times if times <= _LARGEST_MULTIPLE else 1
        budget.spend(len(angles) // _TERMS_PER_UNIT + times)
        point = _multiple(_opaque((angle * fmpq(1, times)).term()), times)
        found[wave] = point[wave.op is Op.SIN]
    return found


def _replaced(
    poly: Poly, ops: Sequence[Op], value: Callable[[Term, int], Poly], budget: Budget
) -> Poly:
    """With a `value` for each natural power of an atom of those shapes."""

    def factor(atom: Term, times: Exponent) -> Poly:
        if atom.op not in ops or not isinstance(times, int) or times < 0:
            return Poly.atom(atom, times)
        budget.spend(times)
        return value(atom, times)

    def product(this: Poly, that: Poly) -> Poly:
        budget.spend(len(this) * len(that) // _TERMS_PER_UNIT)
        return this * that

    return Poly.sum(reduce(product, starmap(factor, m), UNIT) * c for m, c in poly.terms.items())


def _between(low: Term, value: Term, high: Term) -> Term:
    return all_of(lt(low, value), lt(value, high))


def _about_the_circle(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    angles = list(dict.fromkeys(atom.args[0] for atom in atoms if atom.op in (Op.SIN, Op.COS)))
    for angle in angles:
        cosine, sine = make(Op.COS, angle), make(Op.SIN, angle)
        yield eq(add(power(cosine, 2), power(sine, 2)), ONE)
        yield from (le(make(Op.ABS, side), ONE) for side in (cosine, sine))
        if angle.symbols:
            yield implies(eq(angle, ZERO), eq(cosine, ONE))
            yield implies(ne(angle, ZERO), lt(make(Op.ABS, sine), make(Op.ABS, angle)))
            yield implies(le(make(Op.ABS, angle), PI), _signs_within_a_turn(angle, cosine, sine))
    for small, large in permutations(angles[:_MOST_PAIRED], 2):
        ratio = (Poly.read(large) * reciprocal(Poly.read(small))).value
        if ratio is not None and ratio.q == 1 and abs(ratio) <= _LARGEST_MULTIPLE:
            for side, value in zip(
                _opaque(large), _multiple(_opaque(small), int(ratio)), strict=True
            ):
                yield eq(side.term(), value.term())


def _at_fractions_of_pi(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    """Each is a polynomial in the cosine of one small angle, which is an algebraic number."""
    turns: dict[Term, fmpq] = {}  # each as the cosine of so many times pi
    for atom in atoms:
        if atom.op in (Op.SIN, Op.COS) and not atom.symbols:
            share = (Poly.read(atom.args[0]) * Poly.atom(PI, -1)).value
            if share is not None:
                turns[atom] = share if atom.op is Op.COS else fmpq(1, 2) - share
    parts = lcm(*(int(share.q) for share in turns.values()))
    if not turns or parts > _MOST_PARTS:
        return
    cosine = make(Op.COS, mul(number(fmpq(1, parts)), PI))
    minimal = fmpq_poly(fmpz_poly.cos_minpoly(2 * parts)(fmpz_poly([0, 2])))

    def at_cosine(polynomial: fmpq_poly) -> Term:
        return Poly.sum(Poly.atom(cosine, k) * c for k, c in enumerate(polynomial.coeffs())).term()

    yield eq(at_cosine(minimal), ZERO)
    for atom, share in turns.items():
        chebyshev = fmpz_poly.chebyshev_t(int(share * parts) % (2 * parts))
        yield eq(atom, at_cosine(fmpq_poly(chebyshev) % minimal))


def _signs_within_a_turn(angle: Term, cosine: Term, sine: Term) -> Term:
    return all_of(
        make(Op.IFF, _between(ZERO, angle, PI), gt(sine, ZERO)),
        make(Op.IFF, _between(neg(PI), angle, ZERO), lt(sine, ZERO)),
        same_order((make(Op.ABS, angle), _RIGHT_ANGLE), (ZERO, cosine)),
    )


def _about_arctangents(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    found = [(atom.args[0], atom) for atom in atoms if atom.op is Op.ARCTAN]
    for slope, atom in found:
        yield _between(neg(_RIGHT_ANGLE), atom, _RIGHT_ANGLE)
        yield same_order((slope, ZERO), (atom, ZERO))
    for (slope, atom), (other, image) in combinations(found[:_MOST_PAIRED], 2):
        yield same_order((slope, other), (atom, image))
        if is_zero(Poly.read(slope) * Poly.read(other) - 1):
            yield implies(ne(slope, ZERO), eq(make(Op.ABS, add(atom, image)), _RIGHT_ANGLE))


REWRITES: tuple[tuple[Op, Rewrite], ...] = (
    (Op.SIN, _sine_or_cosine),
    (Op.COS, _sine_or_cosine),
    (Op.ARCTAN, _arctangent),
)
FACTS: tuple[AtomFacts, ...] = (_about_the_circle, _at_fractions_of_pi, _about_arctangents)
