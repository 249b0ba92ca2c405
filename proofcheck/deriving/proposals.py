"""Guesses at what a term might become in one step. Nothing here has to be right."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial

from proofcheck.checking.obligations import Question
from proofcheck.checking.tasks import Context
from proofcheck.deriving.confirming import Ground
from proofcheck.deriving.instances import relations_in, rule_instances
from proofcheck.deriving.notation import Notation
from proofcheck.deriving.places import (
    ARITHMETIC,
    AVERAGES,
    is_value,
    isolated,
    length,
    meaning,
    minus,
    outer_averages,
    places_in,
    replaced,
    values_in,
)
from proofcheck.deriving.rewriting import Grain, collected, rewritten
from proofcheck.proving.budget import Budget, OverBudgetError
from proofcheck.proving.catalogue import CITABLE, in_force
from proofcheck.proving.filtrations import Filtration, filtrations
from proofcheck.proving.prover import Prover
from proofcheck.terms.binding import random_variables
from proofcheck.terms.build import (
    TRUE,
    ZERO,
    add,
    all_of,
    any_of,
    conjuncts,
    div,
    expect,
    indicator,
    make,
    mul,
    power,
    sub,
)
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold

ALGEBRA, DEFINITION = "algebra", "definition"
_UNITS = 3_000  # for one normal form
_LONGEST = 150
_ELEMENTARY = ("complement", "bayes", "monotonicity")  # a step is credited to these if it can be
_GRAINS = {"tower": (Grain.WHOLE,), "linearity": (Grain.TERMS, Grain.FINE)}


@dataclass(frozen=True)
class Proposal:
    term: Term
    reason: str  # a rule, a label, `algebra` or `definition`
    is_bound: bool = False  # which way is left to the checker
    ground: Ground | None = None  # that the step cites, besides any rule

    @property
    def rules(self) -> tuple[str, ...]:
        is_rule = self.reason in CITABLE and not (self.ground and self.ground.label == self.reason)
        return (self.reason,) if is_rule else ()

    @property
    def grounds(self) -> tuple[Ground, ...]:
        return (self.ground,) if self.ground else ()

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.reason, *(ground.label for ground in self.grounds)]))


class Proposer:
    """`towards` is where a chain is to end, if that is known: it suggests what to compare with."""

    def __init__(self, context: Context, notation: Notation, rules: Collection[str]) -> None:
        self._context, self._notation, self._rules = context, notation, rules
        self._laws = [part for h in context.hypotheses for part in conjuncts(h.term)]
        self._keys: dict[Term, Term] = {}
        self._budget = Budget(0)
        self._plain = Prover([], self._budget).scope((), TRUE)

    def key(self, term: Term) -> Term:
        """The same for terms that differ only in notation and arithmetic."""
        if term not in self._keys:
            self._budget.left = _UNITS
            try:
                self._keys[term] = self._plain.normal(unfold(term))
            except OverBudgetError:
                self._keys[term] = unfold(term)
        return self._keys[term]

    def by_definition(self, term: Term) -> Iterator[Proposal]:
        for spell in (_call_written_out, _notation_written_out, _as_indicator):
            yield from self._offer(term, replaced(term, spell), DEFINITION, fold=False)
        yield from self._offer(term, self._notation.folded(term), DEFINITION, fold=False)

    def by_algebra(self, term: Term) -> Iterator[Proposal]:
        yield from self._offer(term, collected(term, self.key), ALGEBRA)
        yield from self._offer(term, self._multiplied_out(term), ALGEBRA)
        if (simplest := self.simplest(term)) and length(simplest) < length(term):
            yield from self._offer(term, simplest, ALGEBRA)

    def simplest(self, term: Term) -> Term | None:
        """Its normal form, with the hypotheses and all that counts as algebra."""
        question = Question(unfold(term), (), self._context)
        obligation = question.for_prover(question.claim, [question.claim])
        try:
            scope = Prover(in_force(()), Budget(_UNITS)).scope(obligation.hypotheses, TRUE)
            return self._notation.written(scope.normal(obligation.claim))
        except OverBudgetError:
            return None

    def by_rewrites(self, term: Term, towards: Term) -> Iterator[Proposal]:
        for name in self._rules:
            rule = CITABLE[name]
            orders = self._orders(term, towards) if name == "tower" else [()]
            for grain in _GRAINS.get(name, (Grain.TERMS,)) if rule.rewrites else ():
                for order in orders:
                    changed = rewritten(term, rule, grain, self._laws, order)
                    yield from self._offer(term, changed, name)
        if "linearity" in self._rules:
            yield from self._offer(term, _under_one_expectation(term), "linearity")
        if "additivity" in self._rules:
            for overlapping in (False, True):
                changed = replaced(term, partial(_union_split, overlapping))
                yield from self._offer(term, changed, "additivity")

    def by_instances(self, term: Term, towards: Term) -> Iterator[Proposal]:
        for name, fact in self.instances(term, towards):
            yield from self._using(term, fact, name)

    def instances(self, term: Term, towards: Term) -> Iterator[tuple[str, Term]]:
        """Each with its rule. Those of `tower` add nothing to its rewrites."""
        names = (name for name in self._rules if name != "tower")
        for name in sorted(names, key=lambda name: name not in _ELEMENTARY):
            for fact in rule_instances(CITABLE[name], term, towards, self._context):
                if not self._is_idle(fact):
                    yield name, fact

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

    def by_hypotheses(self, term: Term) -> Iterator[Proposal]:
        for hypothesis in self._context.hypotheses:
            if hypothesis.written is not None:
                ground = Ground(hypothesis.label, ()) if hypothesis.label else None
                for fact in relations_in([hypothesis.term], term):
                    yield from self._using(term, fact, hypothesis.label or ALGEBRA, ground)

    def by_ground(self, term: Term, ground: Ground) -> Iterator[Proposal]:
        for fact in relations_in(ground.statements, term):
            if not self._is_idle(fact):
                yield from self._using(term, fact, ground.label, ground)

    def _using(
        self, term: Term, fact: Term, reason: str, ground: Ground | None = None
    ) -> Iterator[Proposal]:
        """Put one side of the fact for the other, or solve it for a part of the term."""
        is_bound = fact.op is not Op.EQ
        parts = {self.key(part) for part in places_in(term)}
        left, right = map(self._notation.written, fact.args)
        if is_bound and fact.random and not term.random and reason not in CITABLE:
            if "monotonicity" not in self._rules:
                return
            reason = "monotonicity"
        for side, other in ((left, right), (right, left)):
            for part, value in isolated(side, other):
                is_worth_it = part is side or part.contains(*AVERAGES)
                if is_worth_it and part.op is not Op.NUMBER and (key := self.key(part)) in parts:
                    if key in map(self.key, outer_averages(value)):
                        continue
                    changed = replaced(term, partial(self._put, key, value, is_bound))
                    yield from self._offer(term, changed, reason, is_bound, ground)
                    if part is side:
                        break

    def _put(self, key: Term, value: Term, is_bound: bool, part: Term) -> Term | None:
        if is_bound and part.sort is Sort.CONDITION:
            return part
        return value if is_value(part) and self.key(part) is key else None

    def _offer(
        self,
        term: Term,
        changed: Term,
        reason: str,
        is_bound: bool = False,
        ground: Ground | None = None,
        fold: bool = True,
    ) -> Iterator[Proposal]:
        if changed is term or length(changed) > _LONGEST:
            return
        if fold:
            changed = self._notation.folded(changed)
            changed = min(changed, collected(changed, self.key), key=length)
        if changed is not term:
            yield Proposal(changed, reason, is_bound, ground)

    def _multiplied_out(self, term: Term) -> Term:
        def inside(part: Term) -> Term | None:
            if part.op is not Op.EXPECT:
                return None
            return expect(collected(part.args[0], self.key), part.args[1])

        return replaced(term, inside)

    def _orders(self, term: Term, towards: Term) -> list[Filtration]:
        """What to condition on: what the problem does, or else any one variable."""
        orders = filtrations([unfold(term), unfold(towards), *self._laws, *self._notation.named])
        if orders == [()]:
            moments = (part for part in values_in(term) if part.op in MOMENTS)
            variables = {v: None for m in moments for v in random_variables(unfold(m.args[0]))}
            orders += [((variable,),) for variable in list(variables)[:3] if len(variables) > 1]
        return sorted(orders, key=len)


def _call_written_out(term: Term) -> Term | None:
    return term.args[0] if term.op is Op.CALL and term.args[0].op is not Op.CHOICE else None


def _notation_written_out(term: Term) -> Term | None:
    if term.op is Op.CALL:
        return term
    if term.op is Op.INFORMATION or (term.op is Op.ENTROPY and term.args[1].args):
        return unfold(term)
    if term.op not in MOMENTS:
        return None
    *bodies, conditions = term.args
    events = [given for given in conditions.args if given.op is not Op.VALUE]
    if term.op is Op.PROBABILITY and events:
        rest = conditions.with_args([given for given in conditions.args if given not in events])
        both, known = all_of(bodies[0], *events), all_of(*events)
        return div(make(Op.PROBABILITY, both, rest), make(Op.PROBABILITY, known, rest))
    if term.op in (Op.VARIANCE, Op.COVARIANCE):
        centred = [sub(body, expect(body, conditions)) for body in bodies]
        return expect(mul(*centred) if centred[1:] else power(centred[0], 2), conditions)
    return None


def _as_indicator(term: Term) -> Term | None:
    if term.op is Op.PROBABILITY:
        return expect(indicator(term.args[0]), term.args[1])
    return term if term.op is Op.CALL else None


def _under_one_expectation(term: Term) -> Term:
    """Linearity from right to left."""
    conditions: dict[Term, None] = {}

    def integrand(part: Term) -> Term | None:
        moment = meaning(part)
        if moment.op not in (Op.EXPECT, Op.PROBABILITY):
            return None if moment.op in ARITHMETIC else part
        conditions[moment.args[1]] = None
        return moment.args[0] if moment.op is Op.EXPECT else indicator(moment.args[0])

    inside = replaced(term, integrand)
    is_gathered = len(conditions) == 1 and meaning(term).op in ARITHMETIC
    return expect(inside, *conditions) if is_gathered else term


def _union_split(overlapping: bool, term: Term) -> Term | None:
    """Additivity's own instances speak of cells, which no one would write."""
    if term.op is not Op.PROBABILITY or meaning(term.args[0]).op is not Op.OR:
        return None
    *firsts, last = parts = meaning(term.args[0]).args

    def chance(event: Term) -> Term:
        return term.with_args((event, term.args[1]))

    if not overlapping:
        return add(*map(chance, parts))
    first = any_of(*firsts)
    return minus(add(chance(first), chance(last)), chance(all_of(first, last)))
