"""Linear combinations of independent normal variables, which are jointly normal."""

from proofcheck.proving.algebra.factoring import is_zero
from proofcheck.proving.algebra.polynomial import NOUGHT, Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.univariate import new_variable, put, quotient
from proofcheck.proving.laws.closure import are_mutually_independent
from proofcheck.proving.laws.stated import has_laws, unconditional_law
from proofcheck.proving.problem import Problem
from proofcheck.proving.rules.expectation import ALMOST_EVERY
from proofcheck.terms.binding import at_outcome, random_variables
from proofcheck.terms.build import REAL, UNCONDITIONAL, expect
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term


def _variances(terms: tuple[Term, ...], scope: Scope) -> dict[Term, Poly] | None:
    """Of all the variables in the terms, if those are independent and normal."""
    variances = {}
    for variable in (variable for term in terms for variable in random_variables(term)):
        law = unconditional_law(variable, scope)
        if law is None or law.data != "Normal":
            return None
        variances[variable] = scope.poly(law.args[1])
    return variances if are_mutually_independent(list(variances), scope) else None


def _weights(term: Term, scope: Scope) -> dict[Term, Poly] | None:
    """Of the variables in an affine term."""
    if term.sort is not Sort.VALUE:
        return None
    groups = scope.poly(term).separated(lambda atom: atom.random)
    weights = {monomial_term(monomial): weight for monomial, weight in groups.items() if monomial}
    return weights if set(weights) <= set(random_variables(term)) else None


def _covariance(
    this: dict[Term, Poly], that: dict[Term, Poly], variances: dict[Term, Poly]
) -> Poly:
    return Poly.sum(weight * that.get(x, NOUGHT) * variances[x] for x, weight in this.items())


def given_a_combination(atom: Term, scope: Scope) -> Term | None:
    """What is left of each variable after regressing it on the observation is independent of it."""
    integrand, conditions = atom.args
    if len(conditions.args) != 1 or not has_laws(scope) or integrand.contains(Op.EXPECT):
        return None
    (observed, value), inside = conditions.args[0].args, scope.averaged()
    weights = _weights(observed, inside) if observed.op is Op.ADD else None
    variances = _variances((integrand, observed), inside) if weights else None
    if not weights or not variances:
        return None
    spread = _covariance(weights, weights, variances)
    if not inside.knows_sign(Op.GT, spread):
        return None
    level, inside = new_variable(REAL, inside, atom)
    surprise = Poly.atom(level) - inside.poly(observed)
    moved = {
        x: (Poly.atom(x) + quotient(weight * variances[x], spread) * surprise).term()
        for x, weight in weights.items()
    }
    mean = inside.poly(expect(at_outcome(integrand, moved))).term()
    if mean.contains(Op.EXPECT):
        return None
    if value is not observed:
        scope.setting.provisos[ALMOST_EVERY] = None
    return put(mean, level, value)


def uncorrelated_are_independent(problem: Problem) -> bool:
    goal, scope = problem.goal, problem.scope.averaged()
    if goal.op is not Op.INDEPENDENT or goal.args[0] is not UNCONDITIONAL or not has_laws(scope):
        return False
    placed = [(place, term) for place, part in enumerate(goal.args[1:]) for term in part.args]
    variances = _variances(tuple(term for _, term in placed), scope)
    if not variances:
        return False
    found = [(place, w) for place, term in placed if (w := _weights(term, scope)) is not None]
    covariances = (_covariance(a, b, variances) for i, a in found for j, b in found if i < j)
    return len(found) == len(placed) and all(
        is_zero(covariance) or scope.knows_sign(Op.EQ, covariance) for covariance in covariances
    )
