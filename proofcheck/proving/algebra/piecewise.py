"""Rewrites for absolute values, signs, extrema of a few values, and rounding."""

from proofcheck.proving.algebra.factoring import factored
from proofcheck.proving.algebra.polynomial import UNIT, Poly, monomial_term
from proofcheck.proving.algebra.scope import Rewrite, Scope
from proofcheck.proving.algebra.signs import SIGNS_OF, evident_signs
from proofcheck.terms.build import ZERO, gt, indicator, lt, make, neg, sub
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_integer
from proofcheck.terms.term import Term


def _absolute(atom: Term, scope: Scope) -> Poly:
    inside = Poly.read(atom.args[0])
    if sign := scope.weak_sign(inside):
        return inside * sign
    scale, factors = factored(inside)
    result = UNIT * abs(scale)
    for factor, times in factors.items():
        sign = scope.weak_sign(Poly.read(factor)) if isinstance(times, int) and times % 2 else 1
        result *= Poly.atom(factor if sign else make(Op.ABS, factor), times) * (sign or 1)
    return result


def _sign(atom: Term, _: Scope) -> Term:
    return sub(indicator(gt(atom.args[0], ZERO)), indicator(lt(atom.args[0], ZERO)))


def _extremum(atom: Term, _: Scope) -> Term | None:
    """Drop each value that another evidently beats."""
    beats = SIGNS_OF[Op.GE if atom.op is Op.MAX else Op.LE]
    kept = list(atom.args)
    for value in atom.args:
        gaps = (Poly.read(other) - Poly.read(value) for other in kept if other is not value)
        if any(evident_signs(gap) <= beats for gap in gaps):
            kept.remove(value)
    return kept[0] if len(kept) == 1 else atom.with_args(kept)


def _floor(atom: Term, _: Scope) -> Poly:
    inside = Poly.read(atom.args[0])
    whole = Poly.sum(
        Poly.of(monomial) * int(times.floor())
        for monomial, times in inside
        if is_integer(monomial_term(monomial)) and (times.q == 1 or not monomial)
    )
    rest = inside - whole
    return whole if rest.value is not None else whole + Poly.atom(make(Op.FLOOR, rest.term()))


def _ceiling(atom: Term, _: Scope) -> Term:
    return neg(make(Op.FLOOR, neg(atom.args[0])))


REWRITES: tuple[tuple[Op, Rewrite], ...] = (
    (Op.ABS, _absolute),
    (Op.SIGN, _sign),
    (Op.MIN, _extremum),
    (Op.MAX, _extremum),
    (Op.FLOOR, _floor),
    (Op.CEIL, _ceiling),
)
