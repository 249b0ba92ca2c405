"""Goals and facts about laws: that a term has one, where it lies, and that it misses a point."""

from collections.abc import Iterator, Sequence

from proofcheck.proving.algebra.factoring import is_zero
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import by_cases, is_closed, within
from proofcheck.proving.calculus.univariate import put
from proofcheck.proving.dependence import held_variables
from proofcheck.proving.laws.averaging import mean
from proofcheck.proving.laws.closure import Affine, derived_law, standard
from proofcheck.proving.laws.stated import has_laws, stated_laws
from proofcheck.proving.problem import Cost, Problem
from proofcheck.terms.binding import at_outcome, fresh, random_variables
from proofcheck.terms.build import (
    NAT,
    REAL,
    TRUE,
    ZERO,
    all_of,
    eq,
    exp,
    expect,
    implies,
    indicator,
    interval,
    le,
    member,
    mul,
    negate,
    power,
    probability,
)
from proofcheck.terms.definedness import defined, pinned_values
from proofcheck.terms.laws import is_discrete, support
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import membership
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold


def likely_values(law: Term) -> Term:
    """A set of probability 1: the support, less the ends if the law is continuous."""
    values = support(law)
    return values if is_discrete(law) else interval(values.args[0], values.args[1], False, False)


def within_the_support(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    for atom in atoms if has_laws(scope) else ():
        if atom.random and atom.op in (Op.SYMBOL, Op.APPLY):
            for stated in stated_laws(atom, scope):
                for event, law in stated.branches:
                    if (values := likely_values(law)) is not REAL:
                        inside = implies(event, membership(atom, values))
                        yield scope.setting.scope().condition(inside)


def by_its_chance(problem: Problem) -> bool:
    """A claim about random variables holds if its failure has probability 0.

    Not a subgoal, which may stand under `| X = x`, where an event of probability 0 can be sure.
    """
    goal, scope = problem.goal, problem.scope
    if not goal.random or problem.depth > 0 or not has_laws(scope) or goal.contains(Op.CONVERGES):
        return False
    outcome = (guard for guard in scope.guards if guard.random)
    inside = scope.averaged()
    chance = inside.poly(probability(all_of(*outcome, negate(goal))))
    return not chance.term().contains(Op.EXPECT) and inside.knows_sign(Op.EQ, chance)


def sure_hypotheses(problem: Problem) -> Iterator[Term]:
    """What is assumed to hold almost surely has probability 1, which a law may make impossible."""
    scope = problem.scope.setting.scope()
    for fact in scope.knowledge.stated if has_laws(scope) and problem.depth == 0 else ():
        variables = random_variables(fact)
        is_pointwise = variables and not fact.contains(Op.EXPECT)
        if is_pointwise and all(stated_laws(variable, scope) for variable in variables):
            yield eq(probability(negate(fact)), ZERO)


def has_the_law(problem: Problem) -> bool:
    if problem.goal.op is not Op.DISTRIBUTED:
        return False
    subject, law, conditions = problem.goal.args
    scope = problem.scope.averaged()
    if law.random and not held_variables(conditions):
        return False
    if not conditions.args and (found := derived_law(scope.poly(subject), scope)):
        wanted = standard(law, scope)
        if wanted is not None and (found.name == wanted.name or not is_discrete(law)):
            return _are_one_law(found, wanted, scope)
    law = at_outcome(law, pinned_values(conditions))
    z = fresh(REAL, (problem.goal, *scope.guards))
    for probe, condition in _probes(law, z, problem):
        inside = within(scope.assuming(condition), law)

        def calculate(branch: Scope, probe: Term = probe) -> Term:
            return mean(probe, z, law, branch)

        target = by_cases(calculate, inside)
        actual = unfold(expect(put(probe, z, subject), conditions))
        exists = TRUE if probe.op is Op.INDICATOR else defined(actual)
        if is_closed(target) and problem.prove(eq(actual, target), inside, cost=Cost.FREE):
            return problem.prove(exists, inside)
    return False


def _are_one_law(this: Affine, that: Affine, scope: Scope) -> bool:
    values = ((*law.parameters, law.scale, law.shift) for law in (this, that))
    return this.name == that.name and all(
        is_zero(one - other) or scope.knows_sign(Op.EQ, one - other)
        for one, other in zip(*values, strict=True)
    )


def _probes(law: Term, z: Term, problem: Problem) -> Iterator[tuple[Term, Term]]:
    """Functions of z, each with a condition on its parameter, whose means determine the law."""
    values = likely_values(law)
    # Their distribution functions seldom have closed forms.
    if law.data in ("Beta", "Gamma"):
        yield power(z, problem.engine.constant(NAT)), TRUE
    if values.random:
        point = problem.engine.constant(REAL)
        yield indicator(le(z, point)), TRUE
    else:
        point = problem.engine.constant(values)
        yield indicator((eq if is_discrete(law) else le)(z, point)), member(point, values)
    if law.data in ("Normal", "Poisson", "Binomial"):
        yield exp(mul(problem.engine.constant(REAL), z)), TRUE
