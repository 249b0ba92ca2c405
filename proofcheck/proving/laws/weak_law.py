"""Limits of chances that Chebyshev's inequality squeezes to 0 or 1."""

from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.analysis import Analysis, may_have_a_divergent_part
from proofcheck.proving.calculus.cases import guarded
from proofcheck.proving.calculus.presupposed import is_presupposed
from proofcheck.proving.calculus.univariate import new_variable
from proofcheck.proving.dependence import family_of, is_iid
from proofcheck.proving.laws.integrability import has_all_moments
from proofcheck.terms.binding import bind, instance, is_family_member, random_variables
from proofcheck.terms.build import (
    INFINITY,
    ONE,
    TRUE,
    TWO,
    UNCONDITIONAL,
    ZERO,
    div,
    expect,
    ge,
    gt,
    mirrored,
    negate,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term


def limit_of_a_chance(atom: Term, scope: Scope) -> Term | None:
    chance = atom.args[-1]
    if atom.op is not Op.LIMIT or atom.args[0] is not INFINITY or chance.op is not Op.EXPECT:
        return None
    if chance.args[0].op is not Op.INDICATOR or chance.args[1] is not UNCONDITIONAL:
        return None
    n, inside = new_variable(atom.args[1], scope.averaged(), atom)
    inside = inside.assuming(ge(n, TWO))
    event = instance(atom, n).args[0].args[0]
    if event.op not in (Op.LT, Op.LE, Op.GT, Op.GE) or not inside.knows_defined(event):
        return None
    if event.contains(Op.INTEGRAL, Op.LIMIT, Op.DERIVATIVE):
        return None
    if event.args[1].random:
        event = mirrored(event)
    for value, claim in ((ZERO, event), (ONE, negate(event))):
        if _is_ever_rarer(claim, n, inside, scope):
            return value
    return None


def _is_ever_rarer(event: Term, n: Term, inside: Scope, scope: Scope) -> bool:
    """On the event a deviation is at least some margin, and its mean square tends to 0 faster."""
    quantity, level = event.args
    is_above = event.op in (Op.GT, Op.GE)
    if level.random or (quantity.op is Op.ABS and not is_above):
        return False
    is_size = quantity.op is Op.ABS
    quantity = quantity.args[0] if is_size else quantity
    if not _is_square_integrable(inside.poly(quantity), inside):
        return False
    centre = ZERO if is_size else expect(quantity)
    margin = sub(level, centre) if is_above else sub(centre, level)
    if not inside.knows(gt(margin, ZERO)):
        return False
    bound = inside.poly(div(expect(power(sub(quantity, centre), 2)), power(margin, 2)))
    return Analysis().tree(bind(Op.LIMIT, n, INFINITY, n.args[0], guarded(bound)), scope) is ZERO


def _is_square_integrable(poly: Poly, scope: Scope) -> bool:
    for monomial in poly.separated(lambda atom: atom.random):
        if has_all_moments(Poly.of(monomial).term(), (), scope):
            continue
        [(atom, times), *others] = monomial
        if others or times != 1:
            return False
        if atom.op is Op.SUM and is_finite(atom.args[0]) and not atom.args[0].random:
            _, body, inner = scope.open(atom)
            if not _is_square_integrable(inner.poly(body), inner):
                return False
        elif random_variables(atom) != (atom,) or not _has_a_variance(atom, scope):
            return False
    return True


def _has_a_variance(variable: Term, scope: Scope) -> bool:
    """By the hypotheses, of it or of a copy."""
    copies = [variable]
    if is_family_member(variable) and is_iid(variable.args[0], scope):
        named = (v for term in scope.knowledge.converging for v in random_variables(term.args[0]))
        copies += [v for v in named if is_family_member(v) and family_of(v) is variable.args[0]]
    return any(
        is_presupposed(expect(power(centred, 2)), scope)
        for copy in copies
        for centred in (copy, sub(copy, expect(copy)))
    )


def chance_converges(claim: Term, scope: Scope) -> Term | None:
    """The rewrite of a CONVERGES."""
    atom = claim.args[0]
    if not limit_of_a_chance(atom, scope):
        return None
    n, inside = new_variable(atom.args[1], scope.averaged(), atom)
    return None if may_have_a_divergent_part(instance(atom, n), inside) else TRUE
