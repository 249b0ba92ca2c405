"""What an integral, series, limit or derivative comes to, from the inside out."""

from functools import partial

from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import (
    EXISTS,
    UNDEFINED,
    UNKNOWN,
    Diverges,
    Stuck,
    by_cases,
    decide,
    guarded,
    holds,
    is_closed,
    map_leaves,
    reaches,
    require_value,
    within,
)
from proofcheck.proving.calculus.derivatives import OneSided, derivative_at, two_sided_limit
from proofcheck.proving.calculus.integrals import integral
from proofcheck.proving.calculus.limits import limit, subsequences
from proofcheck.proving.calculus.presupposed import is_presupposed
from proofcheck.proving.calculus.series import infinite_product, series
from proofcheck.proving.calculus.univariate import new_variable, variable_between
from proofcheck.terms.binding import bind, instance, map_children
from proofcheck.terms.build import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    NAT,
    REAL,
    TRUE,
    ZERO,
    add,
    ge,
    if_else,
    is_infinite,
    le,
    make,
    neg,
    number,
    sub,
)
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Sort, Term

_FAR = number(1000)  # a limit at infinity depends on nothing nearer
_OPAQUE = (Op.APPLY, Op.EXPECT, Op.ENTROPY, Op.CARD, *sorted(BINDERS))
_OF_A_SET = (Op.MINIMUM, Op.MAXIMUM, Op.CARD)  # which may have no value if the set is infinite


def is_infinitary(term: Term) -> bool:
    """Whether its outermost operation is one of those that this package evaluates."""
    if term.op in (Op.SUM, Op.PRODUCT):
        return not is_finite(term.args[0])
    return term.op in (Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT)


def convergence(term: Term, scope: Scope) -> Term:
    """`CONVERGES(term)`, as a tree of cases whose leaves are TRUE, FALSE or that same condition."""
    claim = make(Op.CONVERGES, term)
    for _, rewrite in scope.setting.rewrites.get(Op.CONVERGES, ()):
        if isinstance(found := rewrite(claim, scope), Term):
            return found
    if not is_infinitary(term):
        return claim
    analysis = Analysis()
    tree = analysis.tree(term, scope)
    verdicts = {UNDEFINED: FALSE, UNKNOWN: claim}
    exists = TRUE if analysis.is_certain else claim
    return map_leaves(tree, scope, lambda leaf, _: verdicts.get(leaf, exists))


class Analysis:
    """Its values are right wherever the term has one, and UNDEFINED is always right."""

    def __init__(self) -> None:
        self.is_certain = True  # that the term has a value wherever one is given

    def tree(self, term: Term, scope: Scope) -> Term:
        scope = within(scope, term)
        value = partial(self._value, term)
        if term.op is Op.DERIVATIVE:
            # Once for all cases, or the work would multiply with each order of the derivative.
            x, inside = new_variable(REAL, scope, term)
            value = partial(self._derivative, term, x, self.resolved(instance(term, x), inside))

        def calculate(branch: Scope) -> Term:
            try:
                return value(branch)
            except OneSided as one_side:
                self.is_certain = False
                return one_side.value

        return by_cases(calculate, scope)

    def resolved(self, term: Term, scope: Scope) -> Term:
        """An equal term, defined in the same cases, with closed forms for what has them."""
        if not term.contains(*_OPAQUE):
            return term
        if is_infinitary(term):
            tree = self.tree(term, scope)
            if reaches(tree, UNDEFINED) is FALSE and not is_closed(tree):
                # Cases would only hide that it is one smooth function.
                tree = EXISTS if reaches(tree, UNKNOWN) is FALSE else UNKNOWN
            return map_leaves(tree, scope, lambda leaf, there: self._leaf(term, leaf, there))
        if term.op is Op.EXPECT and term.args[0].op is not Op.INDICATOR:
            return map_leaves(convergence(term, scope), scope, lambda v, s: self._mean(term, v, s))
        if term.op in _OPAQUE:
            return self._normalised(term, scope)
        return map_children(term, lambda part: self.resolved(part, scope), *scope.guards)

    def _leaf(self, term: Term, leaf: Term, scope: Scope) -> Term:
        if leaf is UNKNOWN and not is_presupposed(term, scope):
            self.is_certain = False
        if leaf is UNKNOWN or leaf is EXISTS:
            return term
        return leaf if leaf is UNDEFINED else self._if_defined(term, Poly.read(leaf), scope)

    def _mean(self, term: Term, converges: Term, scope: Scope) -> Term:
        if converges is FALSE:
            return UNDEFINED
        if converges is not TRUE and not _is_unspecified(term, scope):
            self.is_certain = False
        return self._normalised(term, scope)

    def _normalised(self, term: Term, scope: Scope) -> Term:
        parts = (part for part in term.subterms() if part is not term or term.op is not Op.EXPECT)
        if any(_may_diverge(part, scope) for part in parts):
            self.is_certain = False
        needs = has_value(term)
        if term.sort is not Sort.VALUE:
            return term
        if scope.knows(needs):
            return self._if_defined(term, scope.poly(term), scope)
        if needs.contains(*_OPAQUE, Op.SURELY):
            return term
        there = scope.assuming(needs)
        value = self._if_defined(term, there.poly(term), there)
        return term if value is term else if_else(needs, value, UNDEFINED)

    def _if_defined(self, term: Term, normal: Poly, scope: Scope) -> Term:
        """A normal form may be undefined where the term is not, as `p log p` is at 0."""
        value = guarded(normal)
        return value if scope.knows_defined(value) else term

    def _value(self, term: Term, scope: Scope) -> Term:
        if term.op in (Op.SUM, Op.PRODUCT):
            return self._series(term, self.resolved(term.args[0], scope), scope)
        first, second = self._ends(term, scope)
        evaluate = self._integral if term.op is Op.INTEGRAL else self._limit
        return evaluate(term, first, second, scope)

    def _ends(self, term: Term, scope: Scope) -> list[Term]:
        """The normal arguments before the body."""
        outer = [self.resolved(arg, scope) for arg in term.args[:-1]]
        for end in outer[: 2 if term.op is Op.INTEGRAL else 1]:
            require_value(end, scope)
        return [scope.normal(end) for end in outer]

    def _derivative(self, term: Term, x: Term, body: Term, scope: Scope) -> Term:
        return derivative_at(body, x, self._ends(term, scope)[0], scope)

    def _integral(self, term: Term, low: Term, high: Term, scope: Scope) -> Term:
        if low is high:
            if is_infinite(low):
                raise Stuck
            return ZERO
        if is_infinite(low) or is_infinite(high):
            ascends = low is MINUS_INFINITY or high is INFINITY
        else:
            ascends = decide(le(low, high), scope)
        low, high = (low, high) if ascends else (high, low)
        x, inside = variable_between(low, high, scope, term)
        value = integral(self.resolved(instance(term, x), inside), x, low, high, scope)
        return value if ascends or value is EXISTS else scope.normal(neg(value))

    def _series(self, term: Term, domain: Term, scope: Scope) -> Term:
        if domain.op is Op.FILTER and term.op is Op.SUM:
            k, _ = new_variable(domain.args[0], scope, term)
            kept = if_else(instance(domain, k), instance(term, k), ZERO)
            return self._value(bind(Op.SUM, k, domain.args[0], kept), scope)
        if domain.op is not Op.RANGE:
            raise Stuck
        require_value(domain, scope)
        low, high = domain.args
        if low is MINUS_INFINITY:
            return self._reflected(term, high, scope)
        low = scope.normal(make(Op.CEIL, low))
        k, inside = variable_between(low, high, scope, term, whole=True)
        body = self.resolved(instance(term, k), inside)
        if term.op is Op.PRODUCT:
            return infinite_product(body, k, low, scope)
        return series(body, k, low, high, scope)

    def _reflected(self, term: Term, high: Term, scope: Scope) -> Term:
        """A series that runs down, or both ways."""
        if term.op is not Op.SUM:
            raise Stuck
        k, _ = new_variable(NAT, scope, term)
        top = MINUS_ONE if high is INFINITY else make(Op.FLOOR, high)
        indices = [sub(top, k), *([k] if high is INFINITY else [])]
        try:
            halves = [self._value(bind(Op.SUM, k, NAT, instance(term, i)), scope) for i in indices]
        except Diverges:
            raise Stuck if high is INFINITY else Diverges from None
        return EXISTS if EXISTS in halves else scope.normal(add(*halves))

    def _limit(self, term: Term, point: Term, region: Term, scope: Scope) -> Term:
        x, inside = new_variable(region if is_infinite(point) else REAL, scope, term)
        if is_infinite(point):
            inside = inside.assuming(ge(x if point is INFINITY else neg(x), _FAR))
        body = self.resolved(instance(term, x), inside)
        if region is REAL and not is_infinite(point):
            return two_sided_limit(body, x, point, scope)
        try:
            return limit(body, x, point, 1 if region.args[0] is point else -1, scope).term()
        except Stuck:
            if region is not NAT:
                raise
        half, both = subsequences(body, x, scope)
        even, odd = (limit(terms, half, INFINITY, 1, scope) for terms in both)
        if holds(Op.NE, even - odd, scope):
            raise Diverges
        return even.term()


def _is_unspecified(expectation: Term, scope: Scope) -> bool:
    """Such an expectation is taken to exist wherever it is written."""
    knowledge = scope.knowledge
    facts = [*knowledge.about_laws, *(universal.body for universal in knowledge.universals)]
    named = {s for f in facts if f.op is Op.DISTRIBUTED for s in f.args[0].symbols if s.random}
    return named.isdisjoint(expectation.symbols)


def may_have_a_divergent_part(body: Term, scope: Scope) -> bool:
    """Its normal form would not show one that cancels, and `knows_defined` leaves them aside."""
    return any(_may_diverge(part, scope) for part in body.subterms())


def _may_diverge(part: Term, scope: Scope) -> bool:
    if is_infinitary(part) or (part.op in _OF_A_SET and not is_finite(part.args[0])):
        return bool(part.loose) or not is_presupposed(part, scope)
    is_mean = part.op in (Op.EXPECT, Op.ENTROPY) and part.args[0].op is not Op.INDICATOR
    if not is_mean or _is_unspecified(part, scope):
        return False
    return bool(part.loose) or convergence(part, scope) is not TRUE
