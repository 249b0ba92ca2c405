"""From a claim in its context to the questions that the methods are asked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck.checking.definitions import without_definitions
from proofcheck.checking.impossible_values import where_possible
from proofcheck.checking.tasks import Claim, Context, Hypothesis, Role
from proofcheck.checking.versions import (
    conditions_on_a_value,
    may_fail_given_a_value,
    on_every_version_that_exists,
)
from proofcheck.terms.binding import random_variables
from proofcheck.terms.build import (
    ANYTHING,
    TRUE,
    all_of,
    conjuncts,
    expect,
    implies,
    is_infinite,
    make,
    surely,
)
from proofcheck.terms.definedness import defined, granting
from proofcheck.terms.laws import support
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import enclosing, is_finite, rational_value, values_of
from proofcheck.terms.sharing import linked_names
from proofcheck.terms.term import Sort, Term

_BOUNDED = (Op.INDICATOR, Op.SIGN, Op.SIN, Op.COS, Op.ARCTAN, Op.PHI)
_KEEP_BOUNDS = (Op.ADD, Op.MUL, Op.NEG, Op.ABS, Op.MIN, Op.MAX, Op.IF, Op.EXP, Op.TUPLE)


@dataclass(frozen=True)
class Question:
    claim: Term
    presupposed: tuple[Term, ...]
    context: Context
    lemmas: tuple[Term, ...] = ()  # true wherever the context's hypotheses are
    units: int | None = None  # the budget of each proof or reduction, if not the usual one

    @staticmethod
    def of(task: Claim) -> "Question":
        return Question(task.claim, task.presupposed, task.context)

    @cached_property
    def hypotheses(self) -> tuple[Hypothesis, ...]:
        """Those that can bear on it. The rest are about other names, and taken to be consistent."""
        terms = (self.claim, *self.presupposed, *self.context.outcome, *self.lemmas)
        return connected(terms, self.context.hypotheses)

    @property
    def held(self) -> tuple[Term, ...]:
        return tuple(hypothesis.term for hypothesis in self.hypotheses)

    def within(self, units: int) -> "Question":
        return replace(self, units=min(self.units or units, units))

    def with_nearest_hypotheses(self) -> "Question":
        """Only those that mention one of the claim's own names, or none. Not for refuting."""
        names = set(self.claim.symbols)
        near = (h for h in self.hypotheses if not h.term.symbols or names & set(h.term.symbols))
        return replace(self, context=replace(self.context, hypotheses=tuple(near)))

    @cached_property
    def for_models(self) -> tuple[Obligation, list[tuple[Term, Term]]]:
        """With the names that were defined away."""
        stated = (*self.held, *self._presuppositions)
        if _with_infinite_laws(stated):
            stated += self._granted
        return without_definitions(_without_idle_laws(stated, self.on_the_event(self.claim)))

    def for_prover(self, goal: Term, defined_terms: Iterable[Term] = ()) -> Obligation:
        stated = [
            part
            for hypothesis in self.hypotheses
            for part in (_definedness(hypothesis.term), hypothesis.term)
        ]
        if conditions_on_a_value(goal, *self.lemmas, *self.held):
            stated += on_every_version_that_exists(self.held)
        known = (self.on_the_event(_definedness(term)) for term in defined_terms)
        hypotheses = (*stated, *self._presuppositions, *known)
        if _with_infinite_laws((goal, *hypotheses)):
            hypotheses = tuple(map(self._without_what_is_granted, hypotheses))
        held, own = self.held, (self.claim, *self.presupposed, *self.held)
        usable = (x for x in self.lemmas if not may_fail_given_a_value(x, goal, held))
        hypotheses += tuple(where_possible(lemma, own, held) for lemma in usable)
        return without_definitions(Obligation(hypotheses, self.on_the_event(goal)))[0]

    def _without_what_is_granted(self, hypothesis: Term) -> Term:
        """An expectation that is only taken to exist may still diverge under a named law.

        No step answers for that, so the prover, which could then prove anything, is not told.
        """
        if hypothesis.op is Op.IMPLIES:
            event, rest = hypothesis.args
            return implies(event, self._without_what_is_granted(rest))
        if hypothesis.op is not Op.DEFINED:
            return hypothesis
        checked = provisos(hypothesis.args[0], self.context)
        return hypothesis if checked is defined(hypothesis.args[0]) else checked

    def on_the_event(self, condition: Term) -> Term:
        return implies(all_of(*self.context.outcome), condition)

    def conditions_of(self, *terms: Term) -> tuple[Term, ...]:
        """What it takes for the terms to be defined, beyond what is taken for granted."""
        return conjuncts(all_of(*(provisos(term, self.context) for term in terms)))

    @property
    def _granted(self) -> tuple[Term, ...]:
        """A model in which an expectation that is taken to exist diverges is no counterexample."""
        checked, whole = provisos(self.claim, self.context), defined(self.claim)
        if checked is whole or self.claim in self.presupposed:
            return ()
        return (self.on_the_event(implies(checked, whole)),)

    @property
    def _presuppositions(self) -> tuple[Term, ...]:
        return tuple(self.on_the_event(_definedness(term)) for term in self.presupposed)


def connected(terms: Iterable[Term], hypotheses: Sequence[Hypothesis]) -> tuple[Hypothesis, ...]:
    """The hypotheses that share names with the terms, directly or through each other."""
    supposed = (h.term for h in hypotheses if h.role is Role.SUPPOSED)
    names = linked_names((*terms, *supposed), [h.term for h in hypotheses])
    return tuple(h for h in hypotheses if names.issuperset(h.term.symbols))


def provisos(term: Term, context: Context) -> Term:
    """`defined`, except that an expectation over a law that is not specified is taken to exist."""
    return granting(defined(term), lambda whole: is_taken_to_exist(whole, context))


def convergence(term: Term, context: Context) -> Term:
    """What must converge here for a result about other laws to apply. That includes E[Z] for each
    averaged `E[Z | X]`, since its proof may have used `tower`."""
    means = (part for part in term.subterms() if part.op is Op.EXPECT)
    stages = (part for mean in means for part in mean.args[0].subterms() if part.op is Op.EXPECT)
    wholes = [expect(stage.args[0]) for stage in stages if stage.random and not stage.loose]
    conditions = conjuncts(all_of(*(provisos(each, context) for each in (term, *wholes))))
    return surely(all_of(*(part for part in conditions if part.contains(Op.CONVERGES))))


def is_taken_to_exist(term: Term, context: Context) -> bool:
    if term.op not in (Op.EXPECT, Op.ENTROPY):
        return False
    unbounded = _with_infinite_laws([hypothesis.term for hypothesis in context.hypotheses])
    variables = [symbol for symbol in term.args[0].symbols if symbol.random]
    unspecified = [v for v in variables if v not in unbounded and not _has_few_values(v)]
    return bool(unspecified) or unbounded.isdisjoint(variables)


def is_bounded(term: Term) -> bool:
    """Whether its shape keeps it within bounds that do not depend on the outcome."""
    if term.op is Op.SYMBOL and not all(map(is_finite, term.args[1:])):
        return not term.random  # a whole family, whose entropy may be infinite
    declared = enclosing(values_of(term))
    values = ANYTHING if declared.random else declared  # a maximiser may come from a random set
    if not term.random or term.sort is Sort.CONDITION or term.op in _BOUNDED or is_finite(values):
        return True
    if values.op is Op.INTERVAL and not any(map(is_infinite, values.args)):
        return True
    if term.op is Op.POW:
        exponent = rational_value(term.args[1])
        return exponent is not None and exponent >= 0 and is_bounded(term.args[0])
    if term.op is Op.DIV:
        return is_bounded(term.args[0]) and not term.args[1].random
    if term.op in _KEEP_BOUNDS or term.op is Op.EXPECT:
        return all(map(is_bounded, term.args[:1] if term.op is Op.EXPECT else term.args))
    return all(map(_has_few_values, random_variables(term)))


def _has_few_values(variable: Term) -> bool:
    return is_finite(values_of(variable)) or variable.sort is Sort.CONDITION


def _with_infinite_laws(statements: Sequence[Term]) -> set[Term]:
    """Those with a named law of infinite support, and those tied to such by a law or equation."""
    if not any(statement.contains(Op.DISTRIBUTED) for statement in statements):
        return set()
    parts = [part for statement in statements for part in statement.subterms()]
    laws = [p for p in parts if p.op is Op.DISTRIBUTED and not is_finite(support(p.args[1]))]
    found = {symbol for law in laws for symbol in law.args[0].symbols if symbol.random}
    ties = [
        {symbol for symbol in part.symbols if symbol.random}
        for part in parts
        if (part.op is Op.EQ and part.random)
        or (part.op is Op.DISTRIBUTED and support(part.args[1]).random)
    ]
    while more := [own for own in ties if len(own - found) == 1 and own & found]:
        found.update(*more)
    return found


def _definedness(term: Term) -> Term:
    return TRUE if defined(term) is TRUE else make(Op.DEFINED, term)


def _without_idle_laws(hypotheses: Sequence[Term], claim: Term) -> Obligation:
    """A variable that only its own law speaks of asks for no more than that the law exist."""
    kept = [hypothesis for hypothesis in hypotheses if hypothesis is not TRUE]
    for law in reversed([h for h in kept if h.op is Op.DISTRIBUTED]):
        variable, named, conditions = law.args
        others = (claim, named, conditions, *(other for other in kept if other is not law))
        is_idle = variable.op is Op.SYMBOL and not any(variable in t.symbols for t in others)
        if is_idle and variable.args[0] is support(named) and not random_variables(named):
            kept[kept.index(law)] = defined(law)
    return Obligation(tuple(kept), claim)
