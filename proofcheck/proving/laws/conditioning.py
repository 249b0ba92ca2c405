"""Expectations given an observation that depends on what is averaged."""

from proofcheck.proving.algebra.factoring import cancelled, reciprocal
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.univariate import new_variable, put
from proofcheck.proving.dependence import are_determined, is_function_of
from proofcheck.proving.laws.stated import has_laws, stated_laws
from proofcheck.proving.rules.expectation import ALMOST_EVERY
from proofcheck.terms.binding import random_variables
from proofcheck.terms.build import (
    INT,
    REAL,
    TRUE,
    ZERO,
    all_of,
    eq,
    expect,
    if_else,
    indicator,
    member,
    mul,
)
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.laws import density, is_discrete, support
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def _ratio(integrand: Term, likelihood: Term, scope: Scope) -> Poly | None:
    """The mean under the weights that the likelihood gives, if it has a closed form."""
    total = scope.poly(expect(likelihood))
    if total.term().contains(Op.EXPECT) or not scope.knows_sign(Op.GT, total):
        return None
    part = scope.poly(expect(mul(integrand, likelihood)))
    return None if part.term().contains(Op.EXPECT) else cancelled(part * reciprocal(total))


def given_a_likely_value(atom: Term, scope: Scope) -> Poly | None:
    integrand, conditions = atom.args
    pinned = pinned_values(conditions)
    if not pinned or len(pinned) < len(conditions.args) or not has_laws(scope):
        return None
    if not any(stated_laws(variable, scope) for variable in random_variables(integrand)):
        return None
    return _ratio(integrand, indicator(all_of(*map(eq, pinned, pinned.values()))), scope)


def by_the_posterior(atom: Term, scope: Scope) -> Term | None:
    """Bayes' rule with densities, for a function of the parameters of the observation's law."""
    integrand, conditions = atom.args
    if len(conditions.args) != 1 or "bayes" not in scope.setting.rules or not has_laws(scope):
        return None
    observed, value = conditions.args[0].args
    for stated in stated_laws(observed, scope):
        (event, law), parents = stated.branches[0], stated.parents
        if not parents or event is not TRUE or not are_determined([integrand], parents, scope):
            continue
        values = support(law)
        is_whole = is_discrete(law) and law.data != "DiscreteUniform"
        y, inside = new_variable(INT if is_whole else REAL, scope.averaged(), atom, law)
        if is_function_of(values, set()):
            if value is not observed and not scope.knows(member(value, values)):
                continue
            likelihood, inside = density(law, y), inside.assuming(member(y, values))
        else:
            likelihood = if_else(member(y, values), density(law, y), ZERO)
        if (ratio := _ratio(integrand, likelihood, inside)) is not None:
            if value is not observed and not is_discrete(law):
                scope.setting.provisos[ALMOST_EVERY] = None
            return put(ratio.term(), y, value)
    return None
