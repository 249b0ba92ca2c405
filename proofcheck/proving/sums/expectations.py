"""Sums of expectations, and expectations of sums whose length is random."""

from collections.abc import Iterator

from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import are_independent
from proofcheck.proving.problem import Cost, Problem
from proofcheck.proving.sums.indexed import Indexed, finite_binders, is_plain_sum
from proofcheck.proving.sums.linear import masses_in
from proofcheck.terms.binding import at_outcome, bind, fresh, random_variables
from proofcheck.terms.build import UNCONDITIONAL, ZERO, add, eq, expect, make, mul, probability
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, values_of
from proofcheck.terms.term import Sort, Term


def under_one_expectation(problem: Problem) -> bool:
    """Undo linearity, so that `sum(P(A_i))` is seen to be the mean of a count."""
    normal, scope = problem.normal, problem.scope.averaged()
    if not compares_values(normal, (Op.EQ, Op.GE, Op.LE)):
        return False
    needed = ["linearity"] if normal.op is Op.EQ else ["linearity", "monotonicity"]
    if normal.random or problem.depth > 1 or not problem.allows(*needed):
        return False
    gap = difference_of(normal)
    if not any(is_plain_sum(atom) and _integrand(atom, scope).random for atom in gap.atoms):
        return False
    if not problem.prove(make(normal.op, _integrands(gap, scope), ZERO), scope, cost=Cost.LOW):
        return False
    scope.setting.used.update(dict.fromkeys(needed))
    return True


def _integrands(poly: Poly, scope: Scope) -> Term:
    """A term whose expectation it is. A product of expectations is left as a constant."""
    terms = []
    for monomial, coefficient in poly:
        term = Poly.of(monomial, coefficient).term()
        means = [(atom, times) for atom, times in monomial if _integrand(atom, scope).random]
        if len(means) == 1 and means[0][1] == 1:
            weight = Poly.of((factor for factor in monomial if factor not in means), coefficient)
            term = mul(weight.term(), _integrand(means[0][0], scope))
        terms.append(term)
    return add(*terms)


def _integrand(atom: Term, scope: Scope) -> Term:
    if atom.op is Op.EXPECT and atom.args[1] is UNCONDITIONAL:
        return atom.args[0]
    if not is_plain_sum(atom):
        return atom
    total = Indexed.of(atom, scope)
    return total.with_body(_integrands(total.poly, total.inside))


def as_sums(problem: Problem) -> Iterator[Term]:
    """Normal forms go from sums to expectations. This goes back, to meet the sums that stay."""
    scope = problem.scope.averaged()
    wanted = [atom.args[0] for atom in problem.atoms if atom.op in (Op.SUM, Op.CARD)]
    for atom in problem.atoms if problem.allows("linearity") else ():
        is_mean = atom.op is Op.EXPECT and atom.args[1] is UNCONDITIONAL
        variables = random_variables(atom.args[0]) if is_mean else ()
        if (
            len(variables) != 1
            or len(variables[0].args) != 1
            or values_of(variables[0]) not in wanted
        ):
            continue
        point = fresh(values_of(variables[0]), (atom, *scope.guards))
        there = at_outcome(atom.args[0], {variables[0]: point})
        inside = scope.with_variable(point)
        if is_finite(point.args[0]) and inside.knows_defined(there):
            weighted = inside.normal(mul(there, probability(eq(variables[0], point))))
            total = bind(Op.SUM, point, point.args[0], weighted)
            yield from (eq(atom, form) for form in (total, scope.normal(total)) if form is not atom)


def convolutions(problem: Problem) -> Iterator[Term]:
    """`sum(P(X = k) P(Y = n - k))` is one expectation if X and Y are independent."""
    scope = problem.scope.averaged()
    if not scope.knowledge.about_laws or not problem.allows("independence"):
        return
    for total in finite_binders(problem.atoms, Op.SUM, scope):
        masses = masses_in(total.body, total.index)
        if len(masses) != 2 or total.body not in (mul(*masses), mul(*reversed(masses))):
            continue
        this, that = (mass.args[0] for mass in masses)
        is_plain = all(mass.args[1] is UNCONDITIONAL for mass in masses)
        if is_plain and are_independent([this], [that], (), total.inside):
            scope.setting.used["independence"] = None
            yield eq(total.atom, expect(total.with_body(mul(this, that))))


def for_each_length(atom: Term, scope: Scope) -> Term | None:
    """Wald's argument: a length that is independent of all else can be held fixed first."""
    integrand, conditions = atom.args
    if conditions is not UNCONDITIONAL or "tower" not in scope.setting.rules:
        return None
    binders = (part for part in integrand.subterms() if part.op in (Op.SUM, Op.PRODUCT))
    domains = (b.args[0] for b in binders if is_finite(b.args[0]) and not b.args[0].loose)
    for length in {variable: None for domain in domains for variable in random_variables(domain)}:
        others = [variable for variable in random_variables(integrand) if variable is not length]
        is_single = length.op is Op.SYMBOL and len(length.args) == 1 and length.sort is Sort.VALUE
        if is_single and others and are_independent(others, [length], (), scope.averaged()):
            point = fresh(values_of(length), (atom, *scope.guards))
            frozen = expect(at_outcome(integrand, {length: point}))
            return expect(bind(Op.AT, point, length, frozen))
    return None
