"""Ridding a goal of quotients and square roots, each of which costs the solver an unknown."""

from flint import fmpq

from proofcheck.proving.algebra.conditions import compares_values, comparison, difference_of
from proofcheck.proving.algebra.polynomial import Exponent, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.terms.build import all_of, any_of
from proofcheck.terms.ops import COMPARISONS, SWAPPED, Op
from proofcheck.terms.term import Term

_MOST_TERMS = 60
_MOST_ROOTS = 3


def cleared(normal: Term, scope: Scope) -> Term:
    """An equivalent of a normal comparison; anything else is returned as it is."""
    if not compares_values(normal):
        return normal
    gap = difference_of(normal)
    exponents = [exponent for monomial in gap.terms for _, exponent in monomial]
    if len(gap) > _MOST_TERMS or all(isinstance(e, int) and e > 0 for e in exponents):
        return normal
    op = normal.op
    if op in (Op.LE, Op.LT):
        op, gap = SWAPPED[op], -gap
    return _without_roots(op, _without_divisors(gap, scope), scope, _MOST_ROOTS)


def _without_roots(op: Op, gap: Poly, scope: Scope, most: int) -> Term:
    plainly = comparison(op, gap)
    can_square = most and op in (Op.GE, Op.GT) and plainly.op in COMPARISONS
    parts = _around_a_root(gap, scope) if can_square and len(gap) <= _MOST_TERMS else None
    if parts is None:
        return plainly
    # Of `plain + weight root`, the part with the greater square sets the sign.
    plain, weight, root = parts
    excess = plain * plain - weight * weight * root * root
    ways = [(plain, weight * root * root), (plain, excess), (weight, -excess)]
    return any_of(
        *(
            all_of(
                _without_roots(Op.GE, a, scope, most - 1), _without_roots(op, b, scope, most - 1)
            )
            for a, b in ways
        )
    )


def _without_divisors(gap: Poly, scope: Scope) -> Poly:
    """The gap times something positive."""
    needed: dict[Term, Exponent] = {}
    for monomial in gap.terms:
        for atom, exponent in monomial:
            if exponent < 0:
                needed[atom] = max(needed.get(atom, 0), -exponent)
    sign = 1
    for atom, times in list(needed.items()):
        divisor = Poly.read(atom)
        if scope.knows_sign(Op.GT, divisor):
            continue
        if isinstance(times, int) and scope.knows_sign(Op.LT, divisor):
            sign *= (-1) ** times
        elif not isinstance(times, int) or times % 2 or not scope.knows_sign(Op.NE, divisor):
            del needed[atom]
    return Poly.sum(
        Poly.product({**needed, **{a: e + needed.get(a, 0) for a, e in monomial}}) * (c * sign)
        for monomial, c in gap.terms.items()
    )


def _around_a_root(gap: Poly, scope: Scope) -> tuple[Poly, Poly, Poly] | None:
    """The gap as `plain + weight root`. Square roots that always go together count as one."""
    rooted = {m: {atom for atom, e in m if not isinstance(e, int)} for m in gap.terms}
    first = next((atom for atom in gap.atoms if any(atom in own for own in rooted.values())), None)
    if first is None or any(fmpq(e).q > 2 or e < 0 for monomial in gap.terms for _, e in monomial):
        return None
    radicands = [
        atom
        for atom in gap.atoms
        if all((atom in own) == (first in own) for own in rooted.values())
    ]
    if not all(scope.knows_sign(Op.GE, Poly.read(radicand)) for radicand in radicands):
        return None
    plain = Poly({m: c for m, c in gap.terms.items() if first not in rooted[m]})
    weight = Poly.sum(
        Poly.product({a: int(fmpq(e).floor()) if a in radicands else e for a, e in monomial}) * c
        for monomial, c in gap - plain
    )
    return plain, weight, Poly.product(dict.fromkeys(radicands, fmpq(1, 2)))
