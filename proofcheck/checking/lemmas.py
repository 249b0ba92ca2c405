"""Earlier steps, restated so that they are true at the place where they are to be used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofcheck.checking.obligations import convergence, is_taken_to_exist, provisos
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.tasks import Context, Fact, Hypothesis
from proofcheck.checking.versions import conditions_on_a_value, on_every_version
from proofcheck.results.verdict import Verdict, weakest
from proofcheck.terms.binding import bind
from proofcheck.terms.build import all_of, expect, implies, surely
from proofcheck.terms.ops import Op
from proofcheck.terms.polarity import by_polarity
from proofcheck.terms.term import Kind, Term


@dataclass(frozen=True)
class Lemma:
    """An earlier step with what was found about it."""

    fact: Fact
    outcomes: tuple[Outcome, ...]

    @property
    def verdict(self) -> Verdict:
        """A step with no tasks is one that could not be read."""
        if not self.outcomes:
            return Verdict.ERROR
        return weakest(*(outcome.verdict for outcome in self.outcomes))

    @property
    def line(self) -> int:
        return self.fact.tasks[0].link.sign.line

    @property
    def hypotheses(self) -> list[Hypothesis]:
        """Those that it may have needed: all in force, unless it was accepted from fewer."""
        in_force = self.fact.context.hypotheses
        if not self.verdict.accepted:
            return list(in_force)
        return [h for h in in_force if any(h in outcome.hypotheses for outcome in self.outcomes)]

    def premise(self, hypotheses: Sequence[Hypothesis]) -> Term:
        """That the hypotheses hold, and so do the step's own provisos."""
        context = self.fact.context
        held = (all_of(provisos(h.term, context), h.term) for h in hypotheses)
        event = all_of(*context.outcome)
        own = (implies(event, provisos(term, context)) for term in self.fact.presupposed)
        extra = (condition for outcome in self.outcomes for condition in outcome.conditions)
        premise = all_of(*map(surely, (*held, *own, *extra)))
        if not conditions_on_a_value(premise, self.conclusion):
            return premise
        # Its hypotheses said more, at the values of probability 0, than that they hold surely.
        every = (part for h in hypotheses for part in on_every_version(h.term))
        return all_of(premise, *map(surely, every))

    @property
    def conclusion(self) -> Term:
        return implies(all_of(*self.fact.context.outcome), self.fact.claim)

    def may_fail_in_the_tails(self, conclusion: Term, context: Context) -> bool:
        """Whether its conclusion, as it reads in the context, may need a moment that diverges.

        A limit or an existence may rest on moments that were taken to exist in its proof, and that
        it does not mention. A named law need not have them.
        """
        return (
            depends_on_tails(self.fact.claim)
            and not all(_open_laws(conclusion, context))
            and any(_open_laws(self.conclusion, self.fact.context))
        )


def depends_on_tails(claim: Term) -> bool:
    """Whether it may hold for every law that has all its moments, and yet fail for another."""
    parts = [part for part in claim.subterms() if part.op in (Op.EXISTS, Op.LIMIT)]
    parts += (p for p, asserted in by_polarity(claim, True) if p.op is Op.FORALL and not asserted)
    return any(part.contains(Op.EXPECT) for part in parts)


def restated(lemma: Lemma, context: Context, at_any_value: bool) -> Iterator[Term]:
    """Hypotheses that have lapsed become premises, and constants that have lapsed are quantified.

    So are those on which nothing is assumed: all of them if `at_any_value`, and otherwise those
    that stand as arguments.
    """
    needed, in_force = lemma.hypotheses, set(context.hypotheses)
    premise = lemma.premise([h for h in needed if h not in in_force])
    added = in_force.difference(lemma.fact.context.hypotheses)
    if added and any(hypothesis.term.contains(Op.DISTRIBUTED) for hypothesis in in_force):
        # A new law, or an equation that ties a variable to an old one, may make a mean diverge.
        converges = convergence(lemma.conclusion, context)
        if converges is not convergence(lemma.conclusion, lemma.fact.context):
            premise = all_of(premise, converges)
        if lemma.may_fail_in_the_tails(lemma.conclusion, context):
            return
    statement = implies(premise, lemma.conclusion)
    lapsed = [name for name in statement.symbols if name not in context.symbols]
    if not all(map(is_constant, lapsed)):
        return
    constrained = {name for h in needed if h in in_force for name in h.term.symbols}
    constrained.update(name for symbol in statement.symbols for name in symbol.symbols[:-1])
    arguments = {
        name
        for part in statement.subterms()
        if part.op in (Op.APPLY, Op.VALUE)
        for argument in part.args[1:]
        for name in argument.symbols
    }
    free = [
        name
        for name in statement.symbols
        if is_constant(name) and name not in constrained and (at_any_value or name in arguments)
    ]
    for names in dict.fromkeys([frozenset(lapsed), frozenset((*lapsed, *free))]):
        closed = surely(statement) if names else statement
        for name in reversed(statement.symbols):
            closed = bind(Op.FORALL, name, name.args[0], closed) if name in names else closed
        yield closed


def _open_laws(term: Term, context: Context) -> list[bool]:
    """For each random variable in it, whether its moments are taken to exist."""
    names = (name for name in term.symbols if name.random)
    return [is_taken_to_exist(expect(name), context) for name in names]


def is_constant(name: Term) -> bool:
    return name.data.kind is Kind.FIXED and len(name.args) == 1
