"""Guesses at what a term might become in one step. Nothing here has to be right."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from proofcheck.checking.obligations import Question
from proofcheck.checking.tasks import Context
from proofcheck.deriving import shapes
from proofcheck.deriving.drafts import DEFINITION, Chain, Ground, Link, Reasons
from proofcheck.deriving.instances import relations_in, rule_instances
from proofcheck.deriving.notation import Notation
from proofcheck.deriving.places import (
    AVERAGES,
    is_value,
    isolated,
    length,
    minus,
    outer_averages,
    places_in,
    replaced,
    tidied,
    values_in,
)
from proofcheck.deriving.rewriting import Grain, Rewriter
from proofcheck.deriving.work import at_most
from proofcheck.proving.budget import Budget
from proofcheck.proving.catalogue import CITABLE, in_force
from proofcheck.proving.filtrations import Filtration, filtrations
from proofcheck.proving.prover import Prover
from proofcheck.terms.binding import bind, opened, random_variables
from proofcheck.terms.build import TRUE, ZERO, add, conjuncts, expect, indicator, sub
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold

_Shape = Callable[[Term], Term | None]
_UNITS = 3_000  # for one normal form
_LONGEST = 150
_MOST_EVENTS = 3
_PER_PROPOSAL = 20
_ELEMENTARY = ("complement", "bayes", "monotonicity")  # a step is credited to these if it can be
_SIMPLIFYING = ("linearity", "pullout", "tower", "independence")
_GRAINS = {"tower": (Grain.WHOLE,), "linearity": (Grain.TERMS, Grain.FINE)}
_SHAPES: dict[str, tuple[_Shape, ...]] = {
    "additivity": (shapes.disjoint_union, shapes.overlapping_union),
    "independence": (shapes.diagonal,),
}


@dataclass(frozen=True)
class Proposal:
    term: Term
    reasons: Reasons
    is_bound: bool = False  # which way is left to the checker


class Proposer:
    """`towards` is where a chain is to end, if that is known: it suggests what to compare with."""

    def __init__(
        self, context: Context, notation: Notation, rules: Collection[str], budget: Budget
    ) -> None:
        self._context, self._notation, self._rules, self._budget = context, notation, rules, budget
        self._facts = [part for h in context.hypotheses for part in conjuncts(h.term)]
        self._rewriter = Rewriter(self._facts, budget)
        self.key, self._collected = self._rewriter.key, self._rewriter.collected
        self._simplified: dict[Term, tuple[Proposal, ...]] = {}

    def limited_to(self, rules: Collection[str]) -> "Proposer":
        return Proposer(self._context, self._notation, rules, self._budget)

    def width(self, left: Term, right: Term) -> float:
        """How far apart they look: by the averages that do not cancel, and then by length."""
        difference = self.key(sub(left, right))
        everywhere = sum(part.op in AVERAGES for part in difference.subterms())
        left_over = (2 * len(outer_averages(difference)) + everywhere) / 3
        return left_over + (length(left) + length(right)) / 50

    def touches(self, ground: Ground, claim: Term) -> bool:
        """Whether it speaks of one of the claim's own averages or functions."""
        own = {self.key(p) for p in values_in(unfold(claim)) if p.op in (*AVERAGES, Op.APPLY)}
        facts = relations_in(ground.statements, claim)
        return any(self.key(part) in own for fact in facts for part in values_in(fact))

    def by_definition(self, term: Term) -> Iterator[Proposal]:
        opened_up = (
            replaced(term, s) for s in (shapes.definition_written_out, shapes.as_indicator)
        )
        yield from self.by_notation(term)
        for changed in (*opened_up, self._notation.folded(term)):
            yield from [Proposal(changed, Reasons(plain=DEFINITION))] * (changed is not term)

    def by_notation(self, term: Term) -> Iterator[Proposal]:
        if (changed := replaced(term, shapes.notation_written_out)) is not term:
            yield Proposal(changed, Reasons(plain=DEFINITION))

    def by_algebra(self, term: Term) -> Iterator[Proposal]:
        yield from self._offer(term, self._collected(term), Reasons())
        yield from self.by_last_term(term)
        yield from self._offer(term, replaced(term, self._multiplied_out), Reasons())
        if length(simplest := self._simplest(term)) < length(term):
            yield from self._offer(term, simplest, Reasons())

    def by_estimates(self, term: Term) -> Iterator[Proposal]:
        """A curve against a line."""
        has_means = term.contains(*MOMENTS) and "monotonicity" in self._rules
        reasons = Reasons(("monotonicity",) * has_means)
        for shape in (shapes.tangent, shapes.tangent_of_the_reciprocal):
            if (changed := replaced(term, shape)) is not term:
                shortest = min(changed, replaced(changed, self._multiplied_out), key=length)
                yield from self._offer(term, shortest, reasons, is_bound=True)
        if has_means:
            changed = replaced(term, partial(shapes.chord, self._facts))
            yield from self._offer(term, changed, reasons, is_bound=True)

    def by_rewrites(self, term: Term, towards: Term) -> Iterator[Proposal]:
        for name in self._rules:
            orders = self._orders(term, towards) if name == "tower" else [()]
            for grain in _GRAINS.get(name, (Grain.TERMS,)) if CITABLE[name].rewrites else ():
                for order in orders:
                    yield from self._rewritten(term, name, grain, order)
            for shape in _SHAPES.get(name, ()):
                yield from self._offer(term, replaced(term, shape), Reasons((name,)))
        yield from self._gathered(term)
        if "additivity" in self._rules:
            yield from self._from_other_events(term, towards)

    def _from_other_events(self, term: Term, towards: Term) -> Iterator[Proposal]:
        """A probability as the sum or the difference of two that the hypotheses speak of."""
        if term.op is not Op.PROBABILITY:
            return
        said = [h.written for h in self._context.hypotheses if h.written]
        facts = map(self._notation.folded, relations_in(self._facts, add(towards, *said)))
        variables = set(random_variables(term.args[0]))
        others = {
            self.key(part): part
            for formula in (*facts, towards)
            for part in outer_averages(formula)
            if part.op is Op.PROBABILITY and set(random_variables(part.args[0])) == variables
        }
        others.pop(self.key(term), None)
        for this, that in combinations(list(others.values())[:_MOST_EVENTS], 2):
            for changed in (add(this, that), sub(this, that), sub(that, this)):
                yield Proposal(changed, Reasons(("additivity",)))

    def simplified(self, term: Term) -> tuple[Proposal, ...]:
        """One rule's rewrites after another's, until none applies. Nothing is conditioned anew."""
        if term not in self._simplified:
            self._simplified[term] = ()  # rewrites may go round in a circle
            for name in (name for name in _SIMPLIFYING if name in self._rules):
                grain = _GRAINS.get(name, (Grain.TERMS,))[-1]
                proposal = next(self._rewritten(term, name, grain), None)
                if proposal and self.key(proposal.term) is not self.key(term):
                    self._simplified[term] = (proposal, *self.simplified(proposal.term))
                    break
        return self._simplified[term]

    def conditioned(self, term: Term, towards: Term) -> list[tuple[Proposal, ...]]:
        """Two ways for each order of conditioning: to one expectation of conditional ones, and to
        the simplest form once each piece has been conditioned."""
        runs = []
        for order in filter(None, self._orders(term, towards)) if "tower" in self._rules else ():
            run = tuple(self._rewritten(term, "tower", Grain.WHOLE, order))
            runs.append((*run, *self._gathered(_end(term, run))))
            run = self.simplified(term)
            run += tuple(self._rewritten(_end(term, run), "tower", Grain.WHOLE, order))
            runs.append(_without_loops(term, (*run, *self.simplified(_end(term, run)))))
        return runs

    def _gathered(self, term: Term) -> Iterator[Proposal]:
        split = partial(self._rewriter.rewritten, rule=CITABLE["linearity"], grain=Grain.TERMS)
        if "linearity" in self._rules:
            changed = replaced(term, partial(shapes.under_one_expectation, split))
            yield from self._offer(term, changed, Reasons(("linearity",)))

    def by_last_term(self, term: Term) -> Iterator[Proposal]:
        if (changed := replaced(term, shapes.last_term)) is not term:
            yield Proposal(changed, Reasons())

    def by_tails(self, term: Term, towards: Term) -> Iterator[Proposal]:
        """The same tail or a wider one, of a quantity whose mean the other end speaks of."""
        wider = [name for name in ("monotonicity", "additivity") if name in self._rules][:1]
        for event in (p for p in term.subterms() if p.op in (Op.GE, Op.GT) and p.random):
            for other in shapes.tails(event, towards, self._collected) if not event.loose else ():
                changed = replaced(term, {event: other}.get)
                yield from self._offer(term, changed, Reasons())
                yield from self._offer(term, changed, Reasons(tuple(wider)), is_bound=True)

    def by_instances(self, term: Term, towards: Term) -> Iterator[Proposal]:
        """Those of `tower` would add nothing to its rewrites."""
        names = (name for name in self._rules if name != "tower")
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

    def _rewritten(
        self, term: Term, name: str, grain: Grain, order: Filtration = ()
    ) -> Iterator[Proposal]:
        changed = self._rewriter.rewritten(term, CITABLE[name], grain, order)
        if changed is not term and changed.contains(Op.SUM) and changed.contains(Op.INDICATOR):
            changed = min(changed, self._simplest(changed), key=length)
        return self._offer(term, changed, Reasons((name,)))

    def _using(self, term: Term, fact: Term, reasons: Reasons) -> Iterator[Proposal]:
        """Put one side of the fact for the other, or solve it for a part of the term."""
        if self._is_idle(fact):
            return
        is_bound = fact.op is not Op.EQ
        parts = {self.key(part) for part in places_in(term)}
        left, right = (self._written(side) for side in fact.args)
        if is_bound and fact.random and not term.random:
            if "monotonicity" not in self._rules:
                return
            aside = Chain((Link(left, fact.op, right, reasons),)).as_ground("pointwise")
            reasons = Reasons(("monotonicity",), (aside,) if reasons.rules else reasons.grounds)
        for side, other in ((left, right), (right, left)):
            for part, value in isolated(side, other):
                is_worth_it = is_value(part) and (part is side or part.contains(*AVERAGES))
                if is_worth_it and (key := self.key(part)) in parts:
                    if key not in map(self.key, outer_averages(value)):
                        changed = replaced(term, partial(self._put, key, value, is_bound))
                        yield from self._offer(term, changed, reasons, is_bound)
                    if part is side:
                        break

    def _written(self, term: Term) -> Term:
        return self._shortest(tidied(self._notation.written(term)))

    def _is_idle(self, fact: Term) -> bool:
        """Whether it speaks of an event that repeats or contradicts itself."""
        for part in fact.subterms():
            if part.op is Op.IF and part.args[2] is ZERO and part.args[1].contains(Op.INDICATOR):
                return True
            if part.op in (Op.AND, Op.OR) and not part.loose:
                whole = self.key(indicator(part))
                if whole is ZERO or whole in [self.key(indicator(arg)) for arg in part.args]:
                    return True
        return False

    def _put(self, key: Term, value: Term, is_bound: bool, part: Term) -> Term | None:
        if is_bound and part.sort is Sort.CONDITION:
            return part
        return value if is_value(part) and self.key(part) is key else None

    def _offer(
        self, term: Term, changed: Term, reasons: Reasons, is_bound: bool = False
    ) -> Iterator[Proposal]:
        if changed is not term and length(changed) <= _LONGEST:
            self._budget.spend(_PER_PROPOSAL + length(changed))
            changed = self._shortest(self._notation.folded(tidied(changed)))
            yield from [Proposal(changed, reasons, is_bound)] * (changed is not term)

    def _shortest(self, term: Term) -> Term:
        """With like terms collected wherever that leaves less to read, but not in an average."""
        if term.op in (Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW):
            term = tidied(term.with_args([self._shortest(part) for part in term.args]))
            return min(term, self._collected(term), key=length)
        return term

    def _simplest(self, term: Term) -> Term:
        """Its normal form, with the hypotheses and all that counts as algebra."""
        question = Question(unfold(term), (), self._context)
        obligation = question.for_prover(question.claim, [question.claim])
        with at_most(self._budget, _UNITS):
            scope = Prover(in_force(()), self._budget).scope(obligation.hypotheses, TRUE)
            return self._notation.written(scope.normal(obligation.claim))
        return term

    def _multiplied_out(self, term: Term) -> Term | None:
        if term.op is Op.SUM:
            index, body = opened(term)
            return bind(Op.SUM, index, term.args[0], self._collected(body), name=term.data)
        if term.op is Op.EXPECT:
            return expect(self._collected(term.args[0]), term.args[1])
        return None

    def _orders(self, term: Term, towards: Term) -> list[Filtration]:
        """What to condition on: what the problem does, or else any one variable."""
        stated = (*self._facts, *relations_in(self._facts, term))
        orders = filtrations([unfold(term), unfold(towards), *stated, *self._notation.named])
        moments = (part for part in values_in(term) if part.op in MOMENTS)
        variables = list({v: None for m in moments for v in random_variables(unfold(m.args[0]))})
        if orders == [()]:
            orders += [((variable,),) for variable in variables[:3] if len(variables) > 1]
        elif len(variables) > 2:  # all but one, as in an input and the data that a rule has seen
            known = {variable for step in orders[0] for variable in step}
            others = [variable for variable in variables[::-1] if variable not in known]
            orders += [(tuple(v for v in variables if v is not last),) for last in others[:2]]
        return sorted(orders, key=len)


def _end(start: Term, run: tuple[Proposal, ...]) -> Term:
    return run[-1].term if run else start


def _without_loops(start: Term, run: tuple[Proposal, ...]) -> tuple[Proposal, ...]:
    kept: list[Proposal] = []
    for proposal in run:
        passed = [start, *(earlier.term for earlier in kept)]
        kept = kept[: passed.index(proposal.term)] if proposal.term in passed else [*kept, proposal]
    return tuple(kept)
