"""Whether an expectation under named laws exists."""

from proofcheck.proving.algebra.polynomial import Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import (
    EXISTS,
    UNDEFINED,
    Diverges,
    Stuck,
    by_cases,
    is_closed,
    map_leaves,
    within,
)
from proofcheck.proving.calculus.integrals import require_integrable
from proofcheck.proving.calculus.pieces import pieces
from proofcheck.proving.calculus.series import require_summable
from proofcheck.proving.calculus.univariate import new_variable, put
from proofcheck.proving.dependence import are_determined, family_of, held_variables, is_iid
from proofcheck.proving.laws.averaging import (
    Integrand,
    integrands,
    integrate_out,
    integrated,
    weighted,
)
from proofcheck.proving.laws.stated import has_laws, stated_laws
from proofcheck.proving.rules.independence import possible_values
from proofcheck.terms.binding import at_outcome, instance, is_family_member, random_variables
from proofcheck.terms.build import (
    FALSE,
    INT,
    TRUE,
    TWO,
    ZERO,
    add,
    expect,
    is_infinite,
    make,
    mul,
    power,
)
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.laws import support
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, rational_value, values_of
from proofcheck.terms.term import Sort, Term

_BOUNDED = (Op.INDICATOR, Op.SIGN, Op.SIN, Op.COS, Op.ARCTAN, Op.PHI)
_POLYNOMIAL = (Op.ADD, Op.MUL, Op.NEG, Op.ABS, Op.MIN, Op.MAX, Op.FLOOR, Op.CEIL)
# Their moments are at most polynomials in their parameters.
_STEADY_LAWS = ("Normal", "Poisson", "Binomial", "Uniform", "Bernoulli", "Beta")
_MOST_GENERATIONS = 8


def expectation_converges(claim: Term, scope: Scope) -> Term | None:
    """The rewrite of a CONVERGES. The integrand is taken to be defined."""
    if claim.args[0].op is Op.ENTROPY:
        parts = claim.args[0].args[0].args
        return TRUE if all(possible_values(part, scope) for part in parts) else None
    if claim.args[0].op is not Op.EXPECT:
        return None
    integrand, conditions = claim.args[0].args
    inside = within(scope.averaged(), claim)
    integrand = at_outcome(integrand, pinned_values(conditions))
    if has_all_moments(integrand, held_variables(conditions), inside):
        return TRUE
    if not has_laws(scope):
        return None

    def check(branch: Scope) -> Term:
        _require_integrable(branch.poly(integrand), conditions, branch, _MOST_GENERATIONS)
        return EXISTS

    verdicts = {EXISTS: TRUE, UNDEFINED: FALSE}
    return map_leaves(by_cases(check, inside), inside, lambda leaf, _: verdicts.get(leaf, claim))


def integrate_out_whole(atom: Term, scope: Scope) -> Term | None:
    """Before linearity, whose parts may diverge, as those of `exp(X) (1 - 1{X > 1})` do."""
    integrand, conditions = atom.args
    if integrand.op is not Op.ADD or not has_laws(scope):
        return None
    is_tame = has_all_moments(integrand, held_variables(conditions), scope.averaged())
    return None if is_tame else integrate_out(atom, scope)


def may_average_in_stages(integrand: Term, scope: Scope) -> bool:
    """Stage by stage, a term with no mean can average to a value that depends on the order.

    One that names no law's variable outside an unspecified function is taken to have a mean.
    """
    inside = scope.averaged()
    if not has_laws(inside):
        return True
    factors = (power(*factor) for monomial in inside.poly(integrand).terms for factor in monomial)
    is_tame = all(
        any(name.is_function and not name.random for name in factor.symbols)
        or not any(any(stated_laws(each, inside)) for each in random_variables(factor))
        or has_all_moments(factor, (), inside)
        for factor in factors
    )
    mean = expect(integrand)
    if is_tame or mean in scope.knowledge.converging:
        return True
    return expectation_converges(make(Op.CONVERGES, mean), inside) is TRUE


def has_all_moments(
    term: Term, held: tuple[Term, ...], scope: Scope, generations: int = _MOST_GENERATIONS
) -> bool:
    """It is at most a polynomial in variables that have, so no independence is needed."""

    def all_have(*parts: Term) -> bool:
        return all(has_all_moments(part, held, scope, generations) for part in parts)

    if are_determined([term], held, scope) or term.op in _BOUNDED or term.sort is Sort.CONDITION:
        return True
    args = term.args
    match term.op:
        case op if op in _POLYNOMIAL or op is Op.IF:
            return all_have(*args)
        case Op.DIV if are_determined(args[1:], held, scope):
            return all_have(args[0])
        case Op.POW if (value := rational_value(args[1])) is not None and value >= 0:
            return all_have(args[0])
        case Op.POW if not args[1].random and scope.knows_sign(Op.GE, scope.poly(args[1])):
            return all_have(args[0])
        # Read at another value, as `eta(W)` is, a conditional mean may be far larger.
        case Op.EXPECT if not held and len(held_variables(args[1])) == len(args[1].args):
            return all_have(args[0])
        case Op.SUM if args[0].random and args[0].op is Op.RANGE and is_finite(args[0]):
            return all_have(*args[0].args) and _is_a_sum_of_copies(term, held, scope)
        case Op.SUM | Op.PRODUCT | Op.MINIMUM | Op.MAXIMUM if is_finite(args[0]):
            _, body, inner = scope.open(term)
            return not args[0].random and has_all_moments(body, held, inner, generations)
    domain = values_of(term)
    is_bounded = domain.op is Op.INTERVAL and not any(map(is_infinite, domain.args))
    if (is_bounded or is_finite(domain)) and not domain.random:
        return True
    if not held and all(_has_few_values(variable) for variable in random_variables(term)):
        return True
    return generations > 0 and any(
        all(
            not law.random
            or (
                (law.data in _STEADY_LAWS or are_determined(law.args, held, scope))
                and all(has_all_moments(p, held, scope, generations - 1) for p in law.args)
            )
            for _, law in stated.branches
        )
        and scope.knows(make(Op.OR, FALSE, *(event for event, _ in stated.branches)))
        for stated in stated_laws(term, scope)
    )


def _is_a_sum_of_copies(total: Term, held: tuple[Term, ...], scope: Scope) -> bool:
    """Its terms have one law, with all moments. However many there are, Hölder bounds the sum."""
    index, inside = new_variable(INT, scope, total)
    body = instance(total, index)
    members = random_variables(body)
    are_copies = all(is_iid(family_of(m), scope) for m in members)
    others = at_outcome(body, dict.fromkeys(members, ZERO))
    return are_copies and index not in others.symbols and has_all_moments(body, held, inside)


def _has_few_values(variable: Term) -> bool:
    is_single = is_family_member(variable) or len(variable.args) == 1
    domain = values_of(variable)
    return (
        is_single and (variable.sort is Sort.CONDITION or is_finite(domain)) and not domain.random
    )


def _require_integrable(poly: Poly, conditions: Term, scope: Scope, steps: int) -> None:
    held = held_variables(conditions)
    wild = [
        Poly.of(monomial) * weight
        for monomial, weight in poly.separated(lambda atom: atom.random).items()
        if not has_all_moments(monomial_term(monomial), held, scope)
    ]
    if not wild:
        return None
    if not steps:
        raise Stuck
    for integrand in integrands(Poly.sum(wild).term(), conditions, scope):
        parts = [integrand.body, *(part for branch in integrand.branches for part in branch)]
        if len(integrand.branches) == 1 and are_determined(parts, held, scope):
            return _compare_at_the_ends(integrand, scope)
    failures = 0
    for part in wild:
        try:
            _by_tonelli(part, conditions, scope, steps)
        except Diverges:
            failures += 1
    if failures:
        raise Diverges if failures == 1 else Stuck  # two may cancel
    return None


def _by_tonelli(part: Poly, conditions: Term, scope: Scope, steps: int) -> None:
    size = scope.poly(make(Op.ABS, part.term())).term()
    for integrand in integrands(size, conditions, scope):
        tree = integrated(integrand, scope, by_parameters=False)
        if is_closed(tree):
            return _require_integrable(scope.poly(tree), conditions, scope, steps - 1)
        if tree is UNDEFINED and scope.knows_defined(size):
            raise Diverges
    raise Stuck


def _compare_at_the_ends(integrand: Integrand, scope: Scope) -> None:
    [(_, law)] = integrand.branches
    if is_finite(support(law)):
        return
    parts = weighted(integrand.body, integrand.variable, law, scope)
    x = parts.variable
    # The first terms of a series do not matter, and a normal form may be undefined at them.
    low = scope.normal(add(parts.low, TWO)) if parts.whole else parts.low
    try:
        found = pieces(parts.body, x, low, parts.high, scope, parts.whole)
    except Diverges:
        raise Stuck from None  # a normal form may be undefined where the integrand is not
    for piece in found:
        if piece.is_inhabited(scope, parts.whole):
            require = require_summable if parts.whole else require_integrable
            require(mul(piece.body, put(parts.weight, x, piece.variable)), piece, scope)
