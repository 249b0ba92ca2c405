"""Guesses at what a term might become in one step. Nothing here has to be right."""

from collections.abc import Callable, Collection, Iterator
from copy import copy
from functools import partial
from itertools import combinations

from proofcheck.checking.obligations import Question
from proofcheck.checking.tasks import Context
from proofcheck.deriving import shapes
from proofcheck.deriving.drafts import DEFINITION, Ground, Proposal, Reasons
from proofcheck.deriving.editing import Editor
from proofcheck.deriving.instances import relations_in, rule_instances
from proofcheck.deriving.masks import Grain
from proofcheck.deriving.notation import Notation
from proofcheck.deriving.places import length, minus, outer_averages, replaced, values_in
from proofcheck.deriving.rewriting import Rewriter
from proofcheck.deriving.work import at_most
from proofcheck.proving.budget import Budget
from proofcheck.proving.catalogue import CITABLE, in_force
from proofcheck.proving.filtrations import Filtration, filtrations
from proofcheck.proving.prover import Prover
from proofcheck.terms.binding import bind, opened, random_variables
from proofcheck.terms.build import TRUE, ZERO, add, conjuncts, expect, sub
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

_UNITS = 3_000  # for one normal form
_MOST_EVENTS = 3
_MOST_VARIABLES = 3  # that are each conditioned on
_ELEMENTARY = ("complement", "bayes", "monotonicity")  # a step is credited to these if it can be
_GRAINS = {"tower": (Grain.WHOLE,), "linearity": (Grain.TERMS, Grain.FINE)}
_SHAPES: dict[str, tuple[Callable[[Term], Term | None], ...]] = {
    "additivity": (shapes.disjoint_union, shapes.overlapping_union),
    "independence": (shapes.diagonal,),
}


def grains_of(rule: str) -> tuple[Grain, ...]:
    """At which its rewrites are worth applying, the finest last."""
    return _GRAINS.get(rule, (Grain.TERMS,)) if CITABLE[rule].rewrites else ()


class Proposer:
    """`towards` is where a chain is to end, if that is known: it suggests what to compare with."""

    def __init__(
        self, context: Context, notation: Notation, rules: Collection[str], budget: Budget
    ) -> None:
        self._context, self._notation, self.rules, self._budget = context, notation, rules, budget
        self._facts = [part for h in context.hypotheses for part in conjuncts(h.term)]
        self._rewriter = Rewriter(self._facts, budget)
        self.editor = Editor(notation, self._rewriter, budget)
        self._offer, self._using = self.editor.offer, self.editor.using

    def limited_to(self, rules: Collection[str]) -> "Proposer":
        """One that shares the normal forms worked out so far."""
        limited = copy(self)
        limited.rules = rules
        return limited

    def by_definition(self, term: Term) -> Iterator[Proposal]:
        yield from self.by_notation(term)
        forms = [replaced(term, s) for s in (shapes.definition_written_out, shapes.as_indicator)]
        for changed in (*forms, self._notation.folded(term)):
            if changed is not term:
                yield Proposal(changed, Reasons(plain=DEFINITION))

    def by_notation(self, term: Term) -> Iterator[Proposal]:
        if (changed := replaced(term, shapes.notation_written_out)) is not term:
            yield Proposal(changed, Reasons(plain=DEFINITION))

    def by_algebra(self, term: Term) -> Iterator[Proposal]:
        yield from self._offer(term, self._rewriter.collected(term), Reasons())
        yield from self.by_last_term(term)
        yield from self._offer(term, replaced(term, self._multiplied_out), Reasons())
        if length(simplest := self._simplest(term)) < length(term):
            yield from self._offer(term, simplest, Reasons())

    def by_last_term(self, term: Term) -> Iterator[Proposal]:
        if (changed := replaced(term, shapes.last_term)) is not term:
            yield Proposal(changed, Reasons())

    def by_estimates(self, term: Term) -> Iterator[Proposal]:
        """A curve against a line."""
        reasons = Reasons(("monotonicity",) if term.contains(*MOMENTS) else ())
        chord = partial(shapes.chord, self._facts)
        for shape in (shapes.tangent, shapes.tangent_of_the_reciprocal, chord):
            if (changed := replaced(term, shape)) is not term:
                shortest = min(changed, replaced(changed, self._multiplied_out), key=length)
                yield from self._offer(term, shortest, reasons, is_bound=True)

    def by_rewrites(self, term: Term, towards: Term) -> Iterator[Proposal]:
        for name in self.rules:
            for order in self.orders(term, towards) if name == "tower" else [()]:
                for grain in grains_of(name):
                    yield from self.by_rewrite(term, name, grain, order)
            for shape in _SHAPES.get(name, ()):
                yield from self._offer(term, replaced(term, shape), Reasons((name,)))
        yield from self.by_gathering(term)
        if "additivity" in self.rules and term.op is Op.PROBABILITY:
            yield from self._from_other_events(term, towards)

    def by_rewrite(
        self, term: Term, rule: str, grain: Grain, order: Filtration = ()
    ) -> Iterator[Proposal]:
        changed = self._rewriter.rewritten(term, CITABLE[rule], grain, order)
        if changed is not term and changed.contains(Op.SUM) and changed.contains(Op.INDICATOR):
            # Telling the diagonal of a double sum from the rest leaves a sum of indicators.
            changed = min(changed, self._simplest(changed), key=length)
        return self._offer(term, changed, Reasons((rule,)))

    def by_gathering(self, term: Term) -> Iterator[Proposal]:
        split = partial(self._rewriter.rewritten, rule=CITABLE["linearity"], grain=Grain.TERMS)
        if "linearity" in self.rules:
            changed = replaced(term, partial(shapes.under_one_expectation, split))
            yield from self._offer(term, changed, Reasons(("linearity",)))

    def by_tails(self, term: Term, towards: Term) -> Iterator[Proposal]:
        """The same tail or a wider one, of a quantity that suits the other end."""
        wider = Reasons(("monotonicity" if "monotonicity" in self.rules else "additivity",))
        events = (p for p in term.subterms() if p.op in (Op.GE, Op.GT) and p.random)
        for event in (event for event in events if not event.loose):
            for other in shapes.tails(event, towards, self._rewriter.collected):
                changed = replaced(term, {event: other}.get)
                yield from self._offer(term, changed, Reasons())
                yield from self._offer(term, changed, wider, is_bound=True)

    def by_instances(self, term: Term, towards: Term) -> Iterator[Proposal]:
        """Those of `tower` would add nothing to its rewrites."""
        names = (name for name in self.rules if name != "tower")
        for name in sorted(names, key=lambda name: name not in _ELEMENTARY):
            for fact in rule_instances(CITABLE[name], term, towards, self._context, self._budget):
                yield from self._using(term, fact, Reasons((name,)))

    def by_hypotheses(self, term: Term) -> Iterator[Proposal]:
        for hypothesis in self._context.hypotheses:
            named = (Ground(hypothesis.label),) if hypothesis.label else ()
            for fact in relations_in([hypothesis.term], term) if hypothesis.written else ():
                yield from self._using(term, fact, Reasons(grounds=named))

    def by_ground(self, term: Term, ground: Ground) -> Iterator[Proposal]:
        for fact in relations_in(ground.statements, term):
            yield from self._using(term, fact, Reasons(grounds=(ground,)))

    def by_slack(self, term: Term, ground: Ground) -> Iterator[Proposal]:
        """Add or take away what an inequality has to spare."""
        for fact in relations_in(ground.statements, term):
            if fact.op is not Op.EQ and ZERO in fact.args and not fact.random:
                slack = self._notation.written(add(*fact.args))
                for changed in (add(term, slack), minus(term, slack)):
                    yield Proposal(changed, Reasons(grounds=(ground,)), is_bound=True)

    def orders(self, term: Term, towards: Term) -> list[Filtration]:
        """What to condition on: nothing, what the problem does, or else any one variable."""
        stated = (*self._facts, *relations_in(self._facts, term))
        orders = filtrations([unfold(term), unfold(towards), *stated, *self._notation.named])
        moments = (part for part in values_in(term) if part.op in MOMENTS)
        variables = list({v: None for m in moments for v in random_variables(unfold(m.args[0]))})
        if orders == [()] and len(variables) > 1:
            orders += [((variable,),) for variable in variables[:_MOST_VARIABLES]]
        return sorted(orders, key=len)

    def _from_other_events(self, chance: Term, towards: Term) -> Iterator[Proposal]:
        """As the sum or the difference of two probabilities that the hypotheses speak of."""
        said = [h.written for h in self._context.hypotheses if h.written]
        facts = map(self._notation.folded, relations_in(self._facts, add(towards, *said)))
        variables = set(random_variables(chance.args[0]))
        others = {
            self.editor.key(part): part
            for formula in (*facts, towards)
            for part in outer_averages(formula)
            if part.op is Op.PROBABILITY and set(random_variables(part.args[0])) == variables
        }
        others.pop(self.editor.key(chance), None)
        for this, that in combinations(list(others.values())[:_MOST_EVENTS], 2):
            for changed in (add(this, that), sub(this, that), sub(that, this)):
                yield Proposal(changed, Reasons(("additivity",)))

    def _simplest(self, term: Term) -> Term:
        """Its normal form, with the hypotheses and all that counts as algebra."""
        question = Question(unfold(term), (), self._context)
        obligation = question.for_prover(question.claim, [question.claim])
        with at_most(self._budget, _UNITS):
            scope = Prover(in_force(()), self._budget).scope(obligation.hypotheses, TRUE)
            return self._notation.written(scope.normal(obligation.claim))
        return term

    def _multiplied_out(self, term: Term) -> Term | None:
        collected = self._rewriter.collected
        if term.op is Op.SUM:
            index, body = opened(term)
            return bind(Op.SUM, index, term.args[0], collected(body), name=term.data)
        return expect(collected(term.args[0]), term.args[1]) if term.op is Op.EXPECT else None
