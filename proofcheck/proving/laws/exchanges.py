"""An expectation as an integral or a series, and the other way round."""

from collections.abc import Iterator

from proofcheck.proving.algebra.conditions import solved_for
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.analysis import Analysis, is_infinitary, may_have_a_divergent_part
from proofcheck.proving.calculus.cases import is_closed
from proofcheck.proving.calculus.formal import inside_of
from proofcheck.proving.calculus.univariate import put
from proofcheck.proving.laws.averaging import integrands, share
from proofcheck.proving.laws.integrability import has_all_moments
from proofcheck.proving.problem import Problem
from proofcheck.terms.binding import bind, fresh, instance
from proofcheck.terms.build import (
    TRUE,
    UNCONDITIONAL,
    ZERO,
    add,
    eq,
    expect,
    ge,
    mul,
    neg,
)
from proofcheck.terms.laws import density, is_discrete, support
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def _against_the_density(term: Term, scope: Scope) -> Term | None:
    if term.op is not Op.EXPECT or term.args[1] is not UNCONDITIONAL:
        return None
    inside = scope.averaged()
    for integrand in integrands(inside.poly(term.args[0]).term(), UNCONDITIONAL, inside):
        law = integrand.branches[0][1]
        if len(integrand.branches) == 1 and not integrand.body.random and not law.random:
            values = support(law)
            x = fresh(values, (integrand.body, *scope.guards))
            there, weight = put(integrand.body, integrand.variable, x), density(law, x)
            if is_discrete(law):
                return bind(Op.SUM, x, values, share(there, weight, inside.with_variable(x)))
            return bind(Op.INTEGRAL, x, *values.args, mul(there, weight))
    return None


def as_an_expectation(term: Term, scope: Scope) -> Term | None:
    """By Tonelli's theorem, for an integral or a series of chances with weights of one sign."""
    if term.op not in (Op.SUM, Op.INTEGRAL) or not is_infinitary(term) or term.random:
        return None
    if not term.args[-1].contains(Op.EXPECT):
        return None
    variable, inside = inside_of(term, scope)
    parts = []
    for monomial, weight in inside.poly(instance(term, variable)).separated(_is_a_mean).items():
        if len(monomial) > 1 or (monomial and monomial[0][1] != 1):
            return None
        parts.append(mul(weight.term(), *(mean.args[0] for mean, _ in monomial)))
    body = inside.poly(add(*parts)).term()
    tree = Analysis().tree(bind(term.op, variable, *term.args[:-1], body), scope.averaged())
    if not is_closed(tree):
        return None
    # With one term at each outcome, the sum of their sizes is the size of the sum.
    factors = Poly.read(body).atoms if len(Poly.read(body)) == 1 else ()
    picks = (f.args[0] for f in factors if f.op is Op.INDICATOR and f.args[0].op is Op.EQ)
    is_single = term.op is Op.SUM and any(solved_for(pick, variable) for pick in picks)
    if any(inside.knows(ge(side, ZERO)) for side in (body, neg(body))) or (
        is_single and _is_known(expect(tree), scope)
    ):
        return expect(tree)
    return None


def _is_a_mean(atom: Term) -> bool:
    return atom.op is Op.EXPECT and atom.args[1] is UNCONDITIONAL


def _is_known(expectation: Term, scope: Scope) -> bool:
    """Whether it exists: its integrand is, but for a tame part, that of one that is presupposed."""
    inside = scope.averaged()
    known = [t.args[0] for t in scope.knowledge.converging if _is_a_mean(t)]
    for other in (ZERO, *known):
        rest = inside.poly(expectation.args[0]) - inside.poly(other)
        if has_all_moments(rest.term(), (), inside) or inside.knows_sign(Op.EQ, rest):
            return True
    return False


def exchanged(problem: Problem) -> Iterator[Term]:
    scope = problem.scope
    if not any(is_infinitary(atom) for atom in problem.atoms):
        return
    for term in scope.knowledge.converging:
        other = _against_the_density(term, scope) or as_an_expectation(term, scope)
        if other is not None:
            yield scope.condition(eq(term, other))
            # The cases in the integrand may make no difference to it.
            for known in filter(
                _is_a_mean, scope.knowledge.converging if _is_a_mean(other) else ()
            ):
                if scope.averaged().knows(eq(other.args[0], known.args[0])):
                    yield scope.condition(eq(term, known))


def exchange_converges(claim: Term, scope: Scope) -> Term | None:
    """The rewrite of a CONVERGES, for an integral or a series that is an expectation."""
    term = claim.args[0]
    if term.op not in (Op.SUM, Op.INTEGRAL) or not term.contains(Op.EXPECT, Op.APPLY):
        return None
    variable, inside = inside_of(term, scope)
    body = instance(term, variable)
    if not inside.knows_defined(body) or may_have_a_divergent_part(body, inside):
        return None
    for known in scope.knowledge.converging:
        other = _against_the_density(known, scope)
        if other is not None and scope.normal(other) is scope.normal(term):
            return TRUE
    expectation = as_an_expectation(term, scope)
    return TRUE if expectation is not None and _is_known(expectation, scope) else None
