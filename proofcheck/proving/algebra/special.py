"""The gamma function, factorials, binomial coefficients and the normal distribution function.

A gamma value is normal when the constant in its argument lies in [1, 2). It is written as a
factorial if that argument is an integer.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from math import comb, factorial

from flint import fmpq

from proofcheck.proving.algebra.factoring import content, reciprocal
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Poly
from proofcheck.proving.algebra.scope import AtomFacts, Rewrite, Scope
from proofcheck.terms.build import (
    HALF,
    ONE,
    PI,
    ZERO,
    add,
    all_of,
    any_of,
    eq,
    ge,
    gt,
    implies,
    le,
    lt,
    make,
    mul,
    neg,
    negate,
    number,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_integer
from proofcheck.terms.term import Term

_LONGEST_SHIFT = 24
_LARGEST_COUNT = 5000
_MOST_PAIRED = 6


def rising(start: Poly, count: int) -> Poly:
    """`start (start + 1) ... (start + count - 1)`."""
    product = UNIT
    for step in range(count):
        product *= start + step
    return product


def gamma_argument(atom: Term) -> Poly:
    """The z for which a normal GAMMA or FACTORIAL is `gamma(z)`."""
    return Poly.read(atom.args[0]) + int(atom.op is Op.FACTORIAL)


def _gamma(atom: Term, scope: Scope) -> Poly | None:
    point = gamma_argument(atom)
    value = point.value
    if value is not None and value.q == 1:
        return Poly.constant(factorial(int(value) - 1)) if 0 < value <= _LARGEST_COUNT else None
    shift = int(point.terms.get((), fmpq(0)).floor()) - 1
    if abs(shift) > (_LONGEST_SHIFT if value is None else _LARGEST_COUNT):
        shift = 0
    # Stepping down could land on a pole.
    while shift > 0 and not scope.knows_defined(make(Op.GAMMA, (point - shift).term())):
        shift -= 1
    base = point - shift
    if base.value == fmpq(3, 2):
        result = Poly.atom(PI, fmpq(1, 2)) * fmpq(1, 2)
    elif is_integer(base.term()):
        result = Poly.atom(make(Op.FACTORIAL, (base - 1).term()))
    else:
        result = Poly.atom(make(Op.GAMMA, base.term()))
    for step in range(-shift):
        result *= reciprocal(point + step)
    return result * rising(base, shift)


def _in_range(top: Term, bottom: Term) -> Term:
    return all_of(ge(bottom, ZERO), le(bottom, top))


def _by_factorials(top: Term, bottom: Term) -> Term:
    parts = (make(Op.FACTORIAL, count) for count in (bottom, sub(top, bottom)))
    return make(Op.DIV, make(Op.FACTORIAL, top), mul(*parts))


def _binomial(atom: Term, scope: Scope) -> Term | Poly | None:
    top, bottom = map(Poly.read, atom.args)
    for count in (bottom.value, (top - bottom).value):
        if count is None or count.q != 1:
            continue
        if count < 0:
            return NOUGHT
        if top.value is not None:
            is_plain = top.value.q == 1 and 0 <= top.value <= _LARGEST_COUNT
            return Poly.constant(comb(int(top.value), int(count))) if is_plain else None
        if count <= _LONGEST_SHIFT:
            return rising(top - count + 1, int(count)) * fmpq(1, factorial(int(count)))
    if scope.knows(_in_range(*atom.args)):
        return _by_factorials(*atom.args)
    if scope.knows(negate(_in_range(*atom.args))):
        return NOUGHT
    # Pascal's rule holds whatever the lower number is.
    if top.value is None and 1 <= top.terms.get((), 0) <= 4 and scope.knows_sign(Op.GE, top - 1):
        return add(*(make(Op.BINOM, (top - 1).term(), k.term()) for k in (bottom, bottom - 1)))
    return None


def _normal_distribution(atom: Term, _: Scope) -> Term | None:
    point = Poly.read(atom.args[0])
    if not point:
        return HALF
    return sub(ONE, make(Op.PHI, neg(atom.args[0]))) if content(point) < 0 else None


def same_order(points: tuple[Term, Term], images: tuple[Term, Term]) -> Term:
    """What holds of two points of a strictly increasing function."""
    return all_of(*(make(Op.IFF, make(op, *points), make(op, *images)) for op in (Op.LT, Op.GT)))


def _about_gamma(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    found = [(gamma_argument(a), a) for a in atoms if a.op in (Op.GAMMA, Op.FACTORIAL)]
    for point, atom in found:
        argument = atom.args[0]
        if atom.op is Op.FACTORIAL:
            yield all_of(ge(atom, ONE), ge(atom, argument))
        yield implies(gt(point.term(), ZERO), gt(atom, ZERO))
        yield implies(any_of(*(eq(point.term(), number(k)) for k in (1, 2))), eq(atom, ONE))
    for (low, this), (high, that) in permutations(found[:_MOST_PAIRED], 2):
        step = (high - low).value
        if step is not None and step.q == 1 and 0 < step <= _LONGEST_SHIFT:
            yield implies(gt(low.term(), ZERO), eq(that, mul(this, rising(low, int(step)).term())))
        elif this.op is that.op is Op.FACTORIAL:
            yield implies(_in_range(that.args[0], this.args[0]), le(this, that))


def _about_binomials(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    for atom in atoms:
        if atom.op is Op.BINOM:
            inside = _in_range(*atom.args)
            value = scope.assuming(inside).poly(_by_factorials(*atom.args)).term()
            yield implies(inside, all_of(ge(atom, ONE), eq(atom, value)))
            yield any_of(inside, eq(atom, ZERO))


def _about_phi(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    found = [(atom.args[0], atom) for atom in atoms if atom.op is Op.PHI]
    for point, atom in found:
        yield all_of(gt(atom, ZERO), lt(atom, ONE), same_order((point, ZERO), (atom, HALF)))
    for (point, atom), (other, image) in combinations(found[:_MOST_PAIRED], 2):
        yield same_order((point, other), (atom, image))
        yield same_order((point, neg(other)), (atom, sub(ONE, image)))


REWRITES: tuple[tuple[Op, Rewrite], ...] = (
    (Op.GAMMA, _gamma),
    (Op.FACTORIAL, _gamma),
    (Op.BINOM, _binomial),
    (Op.PHI, _normal_distribution),
)
FACTS: tuple[AtomFacts, ...] = (_about_gamma, _about_binomials, _about_phi)
