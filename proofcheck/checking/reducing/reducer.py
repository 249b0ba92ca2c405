"""Putting closed forms for the calculus and the infinite laws in an obligation."""

from collections.abc import Iterator, Sequence

from proofcheck.checking.reducing.generation import Recipe, is_a_large_sample, is_vast
from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.budget import Budget
from proofcheck.proving.calculus.analysis import Analysis, convergence, is_infinitary
from proofcheck.proving.calculus.cases import (
    EXISTS,
    UNDEFINED,
    UNKNOWN,
    Stuck,
    by_cases,
    guarded,
    is_closed,
    leaves,
    map_leaves,
    within,
)
from proofcheck.proving.calculus.formal import inside_of
from proofcheck.proving.calculus.quadrature import bounds_on
from proofcheck.proving.calculus.univariate import put
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.laws.averaging import mean
from proofcheck.proving.laws.exchanges import as_an_expectation
from proofcheck.proving.laws.goals import likely_values
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import Prover, prove
from proofcheck.terms.binding import at_outcome, bind, fresh, instance, map_children, substitute
from proofcheck.terms.build import (
    FALSE,
    REAL,
    TRUE,
    UNCONDITIONAL,
    ZERO,
    all_of,
    conjuncts,
    eq,
    expect,
    gt,
    if_else,
    implies,
    indicator,
    le,
    make,
    member,
    mul,
    negate,
    number,
    power,
    probability,
    surely,
)
from proofcheck.terms.definedness import defined, pinned_values
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.term import Sort, Term


def is_beyond_finite_models(term: Term) -> bool:
    return any(
        is_infinitary(part)
        or (part.op is Op.LAW and is_vast(part))
        or (part.op is Op.IID and is_a_large_sample(part.args[0]))
        for part in term.subterms()
    )


class Reducer:
    """Each term becomes one with the same value, undefined in the same cases, in any model of the
    recipe, of the plain hypotheses and of the restrictions."""

    def __init__(self, recipe: Recipe, claim: Term, budget: Budget) -> None:
        self.restrictions: dict[Term, None] = {}
        self._recipe, self._claim, self._drawn = recipe, claim, recipe.symbols
        self._plain = tuple(h for h in recipe.others if not self._needs_work(h))
        self._budget = budget
        self._scope = self._new_scope((*recipe.stated, *recipe.chosen))

    def _new_scope(self, laws: Sequence[Term]) -> Scope:
        return Prover(EVERY_RULE, self._budget).scope((*self._plain, *laws), self._claim)

    def obligation(self) -> Obligation:
        scope = self._scope
        claim = self._rounded(self._almost_surely(self._weakened(self._claim), scope))
        if self._claim.random and claim.op is Op.EQ and claim.args[1] is ZERO:
            claim = make(Op.NOT, negate(claim))  # its sides are not the author's, so show none
        worked = [self._almost_surely(h, scope) for h in self._recipe.others if self._needs_work(h)]
        # One that follows from the recipe may be too much for the evaluator.
        kept = [h for h in (*worked, *self.restrictions) if not self.is_plainly_true(h)]
        bare = Prover(EVERY_RULE, self._budget).scope((), TRUE)
        plain = [h for h in self._plain if h.op is not Op.FORALL or not _is_known(h, bare)]
        if any(map(self._needs_work, (claim, *kept))):
            raise Stuck
        # A parameter that has dropped out must still have some value.
        names = Obligation((*self._recipe.stated, *self._recipe.others), self._claim).symbols
        exist = [member(n, n.args[0]) for n in names if _may_have_no_value(n)]
        reduced = Obligation(tuple(dict.fromkeys((*plain, *exist, *kept))), claim)
        # The prover's witness for `exists k: n = k^2` may stand for n, with nothing to tie them.
        if not set(names).issuperset(reduced.symbols):
            raise Stuck
        return reduced

    def is_plainly_true(self, condition: Term) -> bool:
        # A restriction or a reduced hypothesis is not among those that the scope knows.
        return not condition.random and condition is not FALSE and _is_known(condition, self._scope)

    def _needs_work(self, term: Term) -> bool:
        return not self._drawn.isdisjoint(term.symbols) or is_beyond_finite_models(term)

    def _almost_surely(self, condition: Term, scope: Scope) -> Term:
        reduced = self._reduced(condition, scope)
        if self._drawn.isdisjoint(reduced.symbols):
            return reduced
        if not reduced.random:
            raise Stuck
        return eq(self._reduced(probability(negate(reduced)), scope), ZERO)

    def _reduced(self, term: Term, scope: Scope) -> Term:
        if not self._needs_work(term) or term.op is Op.SYMBOL:
            return term
        if is_infinitary(term):
            return self._closed_form(term, scope)
        match term.op:
            case Op.DEFINED:
                return self._reduced(defined(term.args[0]), scope)
            case Op.CONVERGES:
                return self._convergence(term.args[0], scope)
            case Op.SURELY:
                return surely(self._almost_surely(term.args[0], scope.averaged()))
            case Op.EXPECT:
                return self._expectation(term, scope)
            case Op.AND:
                return all_of(*(self._reduced(part, scope) for part in term.args))
            case op if op in BINDERS:
                variable, body, inner = scope.open(term)
                there, outer = self._reduced(body, inner), self._reduced(term.args[0], scope)
                return (
                    put(there, variable, outer) if op is Op.AT else bind(op, variable, outer, there)
                )
        return map_children(term, lambda part: self._reduced(part, scope))

    def _ruling_out(self, tree: Term, *unwanted: Term) -> None:
        """Leave out the parameters for which there is no answer."""
        for path, leaf in leaves(tree):
            if leaf in unwanted:
                self._restrict(negate(all_of(*path)))

    def _restrict(self, condition: Term) -> None:
        if condition is FALSE or condition.random or condition.is_local:
            raise Stuck
        self.restrictions[condition] = None

    def _closed_form(self, term: Term, scope: Scope) -> Term:
        analysis = Analysis()
        tree = analysis.tree(term, scope)
        if not analysis.is_certain or _pins_a_value(term):
            raise Stuck
        if tree is EXISTS and bounds_on(term, scope):
            return term
        if tree is UNKNOWN and (expectation := self._exchanged(term, scope)):
            return expectation
        self._ruling_out(tree, UNKNOWN, EXISTS)

        def finish(leaf: Term, there: Scope) -> Term:
            return UNDEFINED if not is_closed(leaf) else _evaluable(leaf, there)

        return map_leaves(tree, scope, finish)

    def _exchanged(self, term: Term, scope: Scope) -> Term | None:
        """A series or an integral of chances, for variables with finitely many values."""
        if term.op not in (Op.SUM, Op.INTEGRAL) or not self._drawn.isdisjoint(term.symbols):
            return None
        variable, inside = inside_of(term, scope)
        expectation = as_an_expectation(term, scope)
        if expectation is None or not inside.knows_defined(instance(term, variable)):
            return None
        return expectation if scope.knows_defined(expectation) else None

    def _rounded(self, claim: Term) -> Term:
        """With numbers for the integrals that are left, if it fails for all within their bounds."""
        atoms = [atom for atom in atoms_of([claim]) if atom.op is Op.INTEGRAL]
        if not atoms:
            return claim
        refutation = Obligation(self._plain, negate(claim))
        bounds = {atom: found for atom in atoms if (found := bounds_on(atom, self._scope))}
        if claim.random or not prove(refutation, EVERY_RULE, Cost.LOW).proved:
            raise Stuck
        return substitute(claim, {atom: number(low) for atom, (low, _) in bounds.items()})

    def _convergence(self, term: Term, scope: Scope) -> Term:
        if term.op is Op.EXPECT:
            term = self._with_reduced_integrand(term, scope)
            if self._drawn.isdisjoint(term.args[0].symbols):
                return TRUE
            # The other variables take finitely many values, so each can be looked at apart.
            finite = [v for v in term.args[0].symbols if v.random and v not in self._drawn]
            known = {pair.args[0]: pair for pair in term.args[1].args}
            pairs = {**{v: make(Op.VALUE, v, v) for v in finite}, **known}
            tree = convergence(expect(term.args[0], make(Op.GIVEN, *pairs.values())), scope)
            if finite and any(question.random for path, _ in leaves(tree) for question in path):
                raise Stuck
        else:
            tree = TRUE if self._exchanged(term, scope) else convergence(term, scope)
        self._ruling_out(tree, *(leaf for _, leaf in leaves(tree) if leaf.op is Op.CONVERGES))
        return map_leaves(tree, scope, lambda leaf, _: TRUE if leaf is TRUE else FALSE)

    def _with_reduced_integrand(self, term: Term, scope: Scope) -> Term:
        integrand, conditions = term.args
        there = at_outcome(integrand, pinned_values(conditions))
        return expect(self._reduced(there, scope.averaged()), conditions)

    def _expectation(self, term: Term, scope: Scope) -> Term:
        term = self._with_reduced_integrand(term, scope)
        if self._drawn.isdisjoint(term.symbols):
            return term
        needs = conjuncts(defined(term))
        own = make(Op.CONVERGES, term)
        has_values = all_of(*(self._reduced(need, scope) for need in needs if need is not own))
        exists = self._convergence(term, scope) if own in needs else TRUE

        def value(leaf: Term, there: Scope) -> Term:
            return self._value(term, there) if leaf is TRUE else UNDEFINED

        inside = scope if self.is_plainly_true(has_values) else scope.assuming(has_values)
        values = map_leaves(exists, inside, value)
        return values if inside is scope else if_else(has_values, values, UNDEFINED)

    def _value(self, expectation: Term, scope: Scope) -> Term:
        pinned = pinned_values(expectation.args[1])
        if pinned:
            # At a value of probability 0, only what the hypotheses say binds every version.
            stated = self._new_scope(self._recipe.stated).assuming(*scope.guards)
            value = stated.poly(expectation).term()
            if self._drawn.isdisjoint(value.symbols) and not stated.setting.provisos:
                return _evaluable(value, scope)
            chance = probability(all_of(*map(eq, pinned, pinned.values())))
            self._restrict(gt(self._reduced(chance, scope), ZERO))
        value = scope.poly(expectation).term()
        if any(p.op is Op.EXPECT and self._needs_work(p) for p in value.subterms()):
            raise Stuck
        return _evaluable(value, scope)

    def _weakened(self, claim: Term) -> Term:
        """With consequences in place of what it says about whole laws."""
        if claim.op is Op.AND:
            return all_of(*map(self._weakened, claim.args))
        if claim.op is Op.IMPLIES:
            return implies(claim.args[0], self._weakened(claim.args[1]))
        if claim.op not in (Op.DISTRIBUTED, Op.INDEPENDENT) or not self._needs_work(claim):
            return claim
        find = self._moments if claim.op is Op.DISTRIBUTED else _products
        consequences = []
        for consequence in find(claim):
            try:
                consequences.append(self._almost_surely(consequence, self._scope))
            except Stuck:
                continue
        return all_of(*consequences)

    def _moments(self, claim: Term) -> Iterator[Term]:
        subject, law, conditions = claim.args
        if any(pair.op is not Op.VALUE for pair in conditions.args):
            return
        law, z = at_outcome(law, pinned_values(conditions)), fresh(REAL, [claim])
        scope = within(self._scope, law)

        def target(probe: Term) -> Term:
            return by_cases(lambda branch: mean(probe, z, law, branch), scope)

        centre = target(z)
        probes = [z, power(z, 2), power(z, 3), power(z, 4)]
        for probe in [*probes, indicator(le(z, centre))] if is_closed(centre) else ():
            if is_closed(value := target(probe)) and scope.knows_defined(value):
                yield eq(expect(put(probe, z, subject), conditions), value)
        yield eq(probability(negate(member(subject, likely_values(law))), conditions), ZERO)


def _products(independent: Term) -> Iterator[Term]:
    conditions, *parts = independent.args
    values = [part.args[0] for part in parts[:2]]
    is_family = any(value.op is Op.SYMBOL and value.args[1:] for value in values)
    if conditions is UNCONDITIONAL and not is_family:
        numbers = [indicator(v) if v.sort is Sort.CONDITION else v for v in values]
        for this, that in ([power(z, k) for z in numbers] for k in (1, 2)):
            equation = eq(expect(mul(this, that)), mul(expect(this), expect(that)))
            yield implies(make(Op.DEFINED, equation), equation)


def _evaluable(normal: Term, scope: Scope) -> Term:
    """A normal form may be undefined where the term that it came from is not."""
    value = guarded(scope.poly(normal))
    if not scope.knows_defined(value):
        raise Stuck
    return value


def _is_known(condition: Term, scope: Scope) -> bool:
    return scope.knows_defined(condition) and scope.knows(condition)


def _pins_a_value(term: Term) -> bool:
    return any(part.op is Op.GIVEN and pinned_values(part) for part in term.subterms())


def _may_have_no_value(name: Term) -> bool:
    is_constant = not name.random and name.sort is Sort.VALUE and not name.args[1:]
    return is_constant and bool(name.args[0].symbols) and name.data.serial >= 0
