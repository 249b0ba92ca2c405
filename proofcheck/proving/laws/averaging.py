"""Integrating a variable with a named law out of an expectation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.polynomial import Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import (
    EXISTS,
    Stuck,
    by_cases,
    guarded,
    is_closed,
    within,
)
from proofcheck.proving.calculus.integrals import integral
from proofcheck.proving.calculus.quadrature import bounds_on
from proofcheck.proving.calculus.series import series
from proofcheck.proving.calculus.univariate import (
    Coefficients,
    coefficients,
    put,
    quotient,
    variable_between,
)
from proofcheck.proving.dependence import (
    are_determined,
    are_independent,
    conditioned_on,
    is_held_or_pinned,
)
from proofcheck.proving.laws.closure import STANDARD_NORMAL, derived_law
from proofcheck.proving.laws.stated import Stated, compound_subjects, has_laws, stated_laws
from proofcheck.terms.binding import at_outcome, bind, fresh, random_variables
from proofcheck.terms.build import (
    HALF,
    ONE,
    REAL,
    TRUE,
    ZERO,
    add,
    any_of,
    eq,
    exp,
    expect,
    gt,
    if_else,
    mul,
    negate,
    power,
    sub,
)
from proofcheck.terms.definedness import has_value, pinned_values
from proofcheck.terms.laws import density, has_valid_parameters, is_discrete, support
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term

_COMBINING = (Op.SUM, Op.MAXIMUM, Op.MIN, Op.PHI)


@dataclass(frozen=True)
class Integrand:
    """A function of `variable`, which has each law on its event, whatever else is random in it."""

    body: Term
    variable: Term
    branches: tuple[tuple[Term, Term], ...]


@dataclass(frozen=True)
class Weighted:
    """A mean under a law whose support is an interval or a range, as an integral or a series."""

    body: Term
    variable: Term
    low: Term
    high: Term
    weight: Term
    whole: bool


def weighted(body: Term, variable: Term, law: Term, scope: Scope) -> Weighted:
    whole, (low, high) = is_discrete(law), map(scope.normal, support(law).args)
    x, inside = variable_between(low, high, scope, body, variable, law, whole=whole)
    point = x
    if law.data == "Normal":
        point, law = add(law.args[0], mul(power(law.args[1], HALF), x)), STANDARD_NORMAL
    there = put(body, variable, point)
    # The pieces cannot see into an expectation or a defined function until it is normal.
    if there.contains(Op.EXPECT, Op.APPLY, Op.AT, Op.DERIVATIVE, Op.INTEGRAL):
        there = guarded(inside.poly(there))
    return Weighted(there, x, low, high, density(law, x), whole)


def mean(body: Term, variable: Term, law: Term, scope: Scope) -> Term:
    """A step of a calculation by cases. Raises Stuck if there is no closed form."""
    if law.data == "Bernoulli":
        outcomes = ((ZERO, sub(ONE, law.args[0])), (ONE, law.args[0]))
        shares = (share(put(body, variable, value), chance, scope) for value, chance in outcomes)
        return scope.normal(add(*shares))
    if law.data == "DiscreteUniform":
        if not is_finite(law.args[0]) or law.args[0].random:
            raise Stuck
        x = fresh(law.args[0], (body, variable, *scope.guards))
        each = mul(put(body, variable, x), density(law, x))
        return scope.normal(bind(Op.SUM, x, law.args[0], each))
    parts = weighted(body, variable, law, scope)
    if law.data == "Normal" and (polynomial := _as_polynomial(parts, scope)):
        even = enumerate(polynomial[::2])
        return Poly.sum(weight * prod(range(1, 2 * half, 2)) for half, weight in even).term()
    total = series if parts.whole else integral
    value = total(parts.body, parts.variable, parts.low, parts.high, scope, parts.weight)
    if value is not EXISTS:
        return value
    whole = bind(Op.INTEGRAL, parts.variable, parts.low, parts.high, mul(parts.body, parts.weight))
    if parts.whole or bounds_on(whole, scope) is None:
        raise Stuck
    return whole


def share(value: Term, chance: Term, scope: Scope) -> Term:
    """The value need not be defined if its chance is 0, so `1/p` must not cancel against p."""
    if not scope.knows_defined(value) and not scope.knows(gt(chance, ZERO)):
        return scope.weighted(scope.poly(chance), scope.poly(value)).term()
    return mul(chance, value)


def _as_polynomial(parts: Weighted, scope: Scope) -> Coefficients | None:
    """The moments of a normal law are much quicker to find than its integrals."""
    return coefficients(scope.with_variable(parts.variable).poly(parts.body), parts.variable)


def integrands(integrand: Term, conditions: Term, scope: Scope) -> Iterator[Integrand]:
    """The ways to see a normal integrand as a function of one variable whose law is known."""
    if not is_held_or_pinned(conditions):
        return
    pinned = pinned_values(conditions)
    x = fresh(REAL, (integrand, conditions, *scope.guards))
    for subject, body, stated in _candidates(integrand, x, scope):
        if are_determined([subject], conditioned_on(conditions), scope):
            continue
        rest = [part for part in (body, *conditioned_on(conditions)) if part.random]
        rules = scope.setting.rules
        is_direct = are_determined(stated.parents, conditioned_on(conditions), scope)
        if not is_direct and "tower" not in rules:
            continue
        needs_independence = not are_determined(rest, (*stated.parents, *pinned), scope) or bool(
            set(pinned) - set(stated.parents)
        )
        if needs_independence and not (
            "independence" in rules and are_independent([subject], rest, stated.parents, scope)
        ):
            continue
        branches = [(at_outcome(e, pinned), at_outcome(law, pinned)) for e, law in stated.branches]
        branches = [(event, law) for event, law in branches if not scope.knows(negate(event))]
        # A conditional law says nothing at values for which its parameters are not valid.
        is_valid = not pinned or all(scope.knows(has_valid_parameters(b[1])) for b in branches)
        if branches and is_valid and _cover(branches, subject, body, scope):
            yield Integrand(body, x, tuple(branches))


def _cover(branches: Sequence[tuple[Term, Term]], subject: Term, body: Term, scope: Scope) -> bool:
    """Whether some law holds at every outcome, or at every one where the body is not 0."""
    covered = any_of(*(event for event, _ in branches))
    if scope.knows(covered):
        return True
    is_steady = not any(law.random for _, law in branches) and has_value(body) is TRUE
    # The body stands for the integrand only where the subject has a value.
    is_faithful = is_steady and scope.knows_defined(subject)
    return is_faithful and scope.knows(any_of(covered, eq(body, ZERO)))


def _candidates(integrand: Term, x: Term, scope: Scope) -> Iterator[tuple[Term, Term, Stated]]:
    """Each random term with a law, and the integrand with x in its place."""
    body = guarded(Poly.read(integrand))
    for subject in compound_subjects(scope):
        for stated in stated_laws(subject, scope):
            if subject.op is Op.LOG and subject.args[0] in random_variables(body):
                yield subject, at_outcome(body, {subject.args[0]: exp(x)}), stated
            elif (changed := _in_terms_of(body, Poly.read(subject), x, scope)) is not None:
                yield subject, changed, stated
    for combination in _combinations(integrand):
        if (derived := derived_law(combination, scope)) is not None:
            changed = _in_terms_of(body, combination, derived.at(x), scope)
            if changed is not None:
                yield combination.term(), changed, Stated((), ((TRUE, derived.law),))
    for variable in random_variables(integrand):
        for stated in stated_laws(variable, scope):
            yield variable, at_outcome(body, {variable: x}), stated


def _combinations(integrand: Term) -> Iterator[Poly]:
    """Sums of several random terms that stand inside a function or an event, and whole sums."""
    atoms = [atom for atom in atoms_of([integrand]) if atom.random]
    insides = [Poly.read(atom.args[0]) for atom in atoms if atom.op in (Op.ABS, Op.LOG, Op.PHI)]
    for part in integrand.subterms():
        if part.random and not part.loose:
            if compares_values(part):
                insides.append(difference_of(part))
            elif part.op is Op.POW and part.args[0].op is Op.ADD:
                insides.append(Poly.read(part.args[0]))
    for inside in insides:
        groups = inside.separated(lambda atom: atom.random)
        if len(groups) - (() in groups) > 1:
            yield inside - groups.get((), Poly.constant(0))
    yield from (Poly.atom(atom) for atom in atoms if atom.op in _COMBINING)


def _in_terms_of(body: Term, combination: Poly, value: Term, scope: Scope) -> Term | None:
    """The body, given that the combination has the value, by solving that for one of its parts."""
    for monomial, weight in combination.separated(lambda atom: atom.random).items():
        if len(monomial) == 1 and scope.knows_sign(Op.NE, weight):
            rest = combination - Poly.of(monomial) * weight
            inner = within(scope, value)
            solved = quotient(inner.poly(value) - rest, weight).term()
            changed = at_outcome(body, {monomial_term(monomial): solved})
            return None if changed is body else guarded(inner.poly(changed))
    return None


def integrated(integrand: Integrand, scope: Scope, by_parameters: bool = True) -> Term:
    """A tree of cases. Unless `by_parameters`, those that are not random are left to the caller."""
    *others, (_, last) = integrand.branches
    own = [used for used in integrand.body.symbols if used is not integrand.variable]

    def under(law: Term) -> Term:
        return by_cases(
            lambda branch: mean(integrand.body, integrand.variable, law, branch),
            within(scope, law, *own),
            lambda question: by_parameters or question.random,
        )

    tree = under(last)
    for event, law in others:
        tree = if_else(event, under(law), tree)
    return tree


def integrate_out(atom: Term, scope: Scope) -> Term | None:
    if not has_laws(scope):
        return None
    inside = scope.averaged()
    for integrand in integrands(atom.args[0], atom.args[1], inside):
        if is_closed(tree := integrated(integrand, inside)):
            return expect(tree, atom.args[1])
    return None
