"""Ridding a goal of quotients and square roots, each of which costs the solver an unknown."""

from flint import fmpq

from proofcheck.proving.algebra.conditions import comparison, difference_of
from proofcheck.proving.algebra.polynomial import NOUGHT, Exponent, Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.terms.build import all_of, any_of
from proofcheck.terms.ops import COMPARISONS, SWAPPED, Op
from proofcheck.terms.term import Sort, Term

_MOST_TERMS = 60


def cleared(normal: Term, scope: Scope) -> Term:
    """An equivalent of a normal comparison; anything else is returned as it is."""
    if normal.op not in COMPARISONS or normal.args[0].sort is not Sort.VALUE:
        return normal
    gap = difference_of(normal)
    exponents = [exponent for monomial in gap.terms for _, exponent in monomial]
    if len(gap) > _MOST_TERMS or all(isinstance(e, int) and e > 0 for e in exponents):
        return normal
    op = normal.op
    if op in (Op.LE, Op.LT):
        op, gap = SWAPPED[op], -gap
    gap = _without_divisors(gap, scope)
    parts = _around_one_root(gap, scope) if op in (Op.GE, Op.GT) else None
    if parts is None:
        return comparison(op, gap)
    # Of `plain + rooted`, the part with the greater square sets the sign.
    plain, weight, root = parts
    excess = plain * plain - weight * weight * root * root
    is_positive = comparison(op, weight * root * root)
    return any_of(
        all_of(comparison(Op.GE, plain), is_positive),
        all_of(comparison(Op.GE, plain), comparison(op, excess)),
        all_of(comparison(Op.GE, weight), comparison(op, -excess)),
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


def _around_one_root(gap: Poly, scope: Scope) -> tuple[Poly, Poly, Poly] | None:
    """The gap as `plain + weight root`, if the same square root is in every term that has one."""
    groups: dict[tuple[Term, ...], Poly] = {}
    for monomial, coefficient in gap:
        rooted = tuple(atom for atom, e in monomial if not isinstance(e, int))
        if any(fmpq(e).q > 2 or (atom in rooted and e < 0) for atom, e in monomial):
            return None
        rest = Poly.product({atom: int(fmpq(e).floor()) for atom, e in monomial})
        groups[rooted] = groups.get(rooted, NOUGHT) + rest * coefficient
    plain = groups.pop((), NOUGHT)
    if len(groups) != 1:
        return None
    [(radicands, weight)] = groups.items()
    if not all(scope.knows_sign(Op.GE, Poly.read(radicand)) for radicand in radicands):
        return None
    return plain, weight, Poly.product(dict.fromkeys(radicands, fmpq(1, 2)))
