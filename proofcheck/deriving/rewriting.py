"""A rule's own rewrites, applied to a term as it was written."""

from collections.abc import Sequence

from proofcheck.deriving.masks import Grain, Masks, freed
from proofcheck.deriving.places import (
    PLAIN_MOMENTS,
    SPREADS,
    rebuilt,
)
from proofcheck.deriving.work import at_most
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.budget import Budget
from proofcheck.proving.filtrations import Filtration
from proofcheck.proving.problem import Rule
from proofcheck.proving.prover import Prover
from proofcheck.proving.rules.expectation import linearity
from proofcheck.terms.binding import (
    bind,
    opened,
    substitute,
)
from proofcheck.terms.build import (
    ONE,
    TRUE,
    TWO,
    ZERO,
    add,
    make,
    mul,
)
from proofcheck.terms.ops import ABOUT_LAWS, MOMENTS, Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

_UNITS = 2_000
_PER_MOMENT = 10
_NODES_PER_UNIT = 2
_OF_INDEPENDENCE = ABOUT_LAWS - {Op.DISTRIBUTED}


class Rewriter:
    def __init__(self, hypotheses: Sequence[Term], budget: Budget) -> None:
        self._budget = budget
        self._laws = tuple(freed(h) for h in hypotheses if h.op in _OF_INDEPENDENCE)
        self._plain = Prover([], budget).scope((), TRUE)
        self._keys: dict[Term, Term] = {}
        self._collected: dict[Term, Term] = {}
        self._rewritten: dict[object, Term] = {}

    def key(self, term: Term) -> Term:
        """The same for terms that differ only in notation and arithmetic."""
        if term not in self._keys:
            self._keys[term] = unfold(term)
            with at_most(self._budget, _UNITS):
                self._keys[term] = self._plain.normal(unfold(term))
        return self._keys[term]

    def collected(self, term: Term) -> Term:
        """Multiplied out, with like terms together."""
        if term not in self._collected:
            self._collected[term], masks = term, Masks(Grain.FINE, self.key)
            with at_most(self._budget, _UNITS):
                self._budget.spend(term.size // _NODES_PER_UNIT)
                self._collected[term] = masks.restored(self._plain.normal(masks.sums(term)))
        return self._collected[term]

    def rewritten(self, term: Term, rule: Rule, grain: Grain, order: Filtration = ()) -> Term:
        """With the rule applied to each moment in it, innermost first."""
        if not term.contains(*MOMENTS):
            return term
        asked = term, rule.name, grain, order
        if asked not in self._rewritten:
            term = rebuilt(term, lambda part: self.rewritten(part, rule, grain, order))
            if term.op in PLAIN_MOMENTS or (term.op in SPREADS and rule is linearity):
                with at_most(self._budget, _UNITS):
                    term = self._at_the_top(term, rule, grain, order)
            self._rewritten[asked] = term
        return self._rewritten[asked]

    def _at_the_top(self, moment: Term, rule: Rule, grain: Grain, order: Filtration) -> Term:
        self._budget.spend(_PER_MOMENT + moment.size // _NODES_PER_UNIT)
        masks, prover = Masks(grain, unfold), Prover([rule], self._budget)
        scope = prover.scope(
            self._laws, TRUE, tuple(tuple(map(masks.variable, step)) for step in order)
        )
        normal = _without_means_of_constants(scope.normal(masks.moment(moment)), scope)
        if not prover.used:
            return moment
        if grain is Grain.TERMS and moment.op in SPREADS:
            normal = _as_covariances(normal)
        changed = masks.restored(normal)
        return moment if unfold(changed) is unfold(moment) else changed


def _without_means_of_constants(normal: Term, scope: Scope) -> Term:
    """`E[1]` is 1 by algebra, which is not in force here."""
    units = (part for part in normal.subterms() if part.op is Op.EXPECT and part.args[0] is ONE)
    return scope.normal(substitute(normal, dict.fromkeys(units, ONE)))


def _as_covariances(normal: Term) -> Term:
    """A covariance multiplied out, read off from its terms of the second degree."""
    parts = []
    for monomial, weight in Poly.read(normal):
        for atom, times in monomial:
            rest = (Poly.of(monomial, weight) * Poly.atom(atom, -1)).term()
            if atom.op is Op.SUM and times == 1:
                index, body = opened(atom)
                if (inner := _as_covariances(body)) is not ZERO:
                    parts.append(mul(rest, bind(Op.SUM, index, atom.args[0], inner)))
            integrand = atom.args[0] if atom.op is Op.EXPECT else ONE
            is_square = integrand.op is Op.POW and integrand.args[1] is TWO
            if is_square or (integrand.op is Op.MUL and len(integrand.args) == 2):
                op, factors = (Op.VARIANCE, 1) if is_square else (Op.COVARIANCE, 2)
                parts.append(mul(rest, make(op, *integrand.args[:factors], atom.args[1])))
    return add(*parts)
