"""Expectations, sums and integrals seen alike: as positive linear maps of an integrand."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import are_determined, held_variables, variables_of
from proofcheck.terms.binding import at_outcome, bind, fresh, instance
from proofcheck.terms.build import TRUE, ZERO, all_of, expect, indicator, interval, is_infinite, le
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold


@dataclass
class Measure:
    op: Op  # EXPECT, SUM or INTEGRAL
    over: tuple[Term, ...]  # the GIVEN, the domain, or the two ends
    inside: Scope  # the scope of an integrand
    variable: Term | None = None  # of a sum or an integral
    event: Term = TRUE  # that an expectation is conditioned on, besides the GIVEN
    integrands: dict[Term, Term] = field(default_factory=dict)  # of its terms in the problem

    @property
    def is_expectation(self) -> bool:
        return self.op is Op.EXPECT

    @property
    def is_finite(self) -> bool:
        return self.is_expectation or (self.op is Op.SUM and is_finite(self.over[0]))

    def of(self, integrand: Term) -> Term:
        if self.variable is not None:
            return bind(self.op, self.variable, *self.over, integrand)
        events = () if self.event is TRUE else (self.event,)
        conditions = self.over[0].with_args((*self.over[0].args, *events))
        return unfold(expect(integrand, conditions)) if events else expect(integrand, conditions)

    def chance(self, event: Term) -> Term:
        return self.of(indicator(event))

    def varies(self, term: Term) -> bool:
        """Whether it must stay inside."""
        if self.variable is not None:
            return self.variable in term.symbols
        return not are_determined([term], held_variables(self.over[0]), self.inside)

    def events(self) -> dict[Term, Term]:
        """Its terms that are probabilities, each with its event."""
        return {t: z.args[0] for t, z in self.integrands.items() if z.op is Op.INDICATOR}


def measures_of(terms: Iterable[Term], scope: Scope) -> list[Measure]:
    """Group the expectations, sums and integrals among the terms. A quotient of expectations that
    is a conditioning on an event counts as one."""
    terms = [term for term in terms if not term.loose]
    found: dict[tuple[Op, tuple[Term, ...], Term], Measure | None] = {}
    key: tuple[Op, tuple[Term, ...], Term]
    for term in terms:
        if term.op in (Op.SUM, Op.INTEGRAL):
            key = (term.op, term.args[:-1], TRUE)
            if key not in found:
                found[key] = _over_a_domain(term, terms, scope)
            if (measure := found[key]) and measure.variable is not None:
                measure.integrands[term] = instance(term, measure.variable)
        elif parts := as_expectation(term):
            integrand, conditions, event = parts
            key = (Op.EXPECT, (conditions,), event)
            if key not in found:
                found[key] = _under_conditions(conditions, event, scope)
            if measure := found[key]:
                measure.integrands[term] = at_outcome(integrand, pinned_values(conditions))
    return [measure for measure in found.values() if measure]


def _over_a_domain(term: Term, others: list[Term], scope: Scope) -> Measure | None:
    domain = term.args[0]
    if term.op is Op.INTEGRAL:
        low, high = term.args[:2]
        if not (is_infinite(low) or is_infinite(high) or scope.knows(le(low, high))):
            return None
        if low.op is Op.INFINITY or (is_infinite(high) and high.op is not Op.INFINITY):
            return None
        domain = interval(low, high, with_low=False, with_high=False)
    if domain.random:
        return None
    variable = fresh(domain, (*others, *scope.guards))
    return Measure(term.op, term.args[:-1], scope.with_variable(variable), variable)


def _under_conditions(conditions: Term, event: Term, scope: Scope) -> Measure | None:
    if any(
        value is not variable and value.random
        for variable, value in (p.args for p in conditions.args)
    ):
        return None
    # Under `Y = X`, what holds surely of X would be carried over to Y given a value that X avoids.
    pinned = set(variables_of(pinned_values(conditions)))
    solved = (e for e in scope.knowledge.equations if e.atom.op is not Op.EXPECT)
    if pinned.intersection(variables_of(side for e in solved for side in (e.atom, e.value))):
        return None
    inside = scope.averaged()
    if event is not TRUE:
        inside = inside.assuming(at_outcome(event, pinned_values(conditions)))
        if not event.random:
            return None
    return Measure(Op.EXPECT, (conditions,), inside, event=event)


def as_expectation(term: Term) -> tuple[Term, Term, Term] | None:
    """The integrand, the GIVEN and the event, undoing what `unfold` does to `E[Z | B]`."""
    if term.op is Op.EXPECT:
        return term.args[0], term.args[1], TRUE
    if term.op is not Op.DIV or any(arg.op is not Op.EXPECT for arg in term.args):
        return None
    (restricted, conditions), (chance, same) = (arg.args for arg in term.args)
    if conditions is not same or chance.op is not Op.INDICATOR:
        return None
    event = chance.args[0]
    if restricted.op is Op.IF and restricted.args[0] is event and restricted.args[2] is ZERO:
        return restricted.args[1], conditions, event
    if restricted.op is Op.INDICATOR and restricted.args[0].op is Op.AND:
        both, own = restricted.args[0].args, event.args if event.op is Op.AND else (event,)
        if both[: len(own)] == own:
            return indicator(all_of(*both[len(own) :])), conditions, event
    return None
