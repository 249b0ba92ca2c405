"""Exact values and simpler forms. Any means may suggest one; only the checker's proof admits it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq

from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.provisos import with_provisos
from proofcheck.checking.reducing.reducer import is_beyond_finite_models
from proofcheck.checking.refutation import Refutation, Refuter
from proofcheck.checking.tasks import Context
from proofcheck.checking.truth import decide
from proofcheck.models.evaluate import evaluate
from proofcheck.models.sets import Region
from proofcheck.models.values import NoValue, as_term
from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.budget import Budget, OverBudgetError
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.filtrations import filtrations
from proofcheck.proving.prover import Prover
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import FALSE, TRUE, add, eq, log, make, mul, ne, negate, number
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold

_UNITS = 40_000  # for all of a term's normal forms
_MOST_VIEWS = 3
_MOST_MEMBERS = 200


def truth(claim: Term, context: Context, presupposed: tuple[Term, ...] = ()) -> Outcome:
    """The checker's finding on a claim that cites nothing."""
    question = Question(unfold(claim), tuple(map(unfold, presupposed)), context)
    refuter = Refuter(question)
    if refuter.quickly():
        return Outcome(Finding(Verdict.REFUTED))
    outcome = decide(question, refuter, tuple)
    if outcome.verdict is not Verdict.PROVED:
        return outcome
    return with_provisos(outcome, question, refuter.passed > 0, claim)


def is_proved(claim: Term, context: Context) -> bool:
    return truth(claim, context).verdict is Verdict.PROVED


def is_constant(term: Term) -> bool:
    """Whether nothing is left to work out in it, as in `1 - exp(-1/2)`."""
    return not term.symbols and not term.contains(*BINDERS)


@dataclass(frozen=True)
class Unknown:
    """A term whose value is wanted. It is taken to be defined."""

    term: Term
    context: Context

    def equal_to(self, value: Term) -> Finding:
        if value is TRUE or value is FALSE:
            claim = self.term if value is TRUE else negate(self.term)
        else:
            is_condition = self.term.sort is Sort.CONDITION
            claim = make(Op.IFF, self.term, value) if is_condition else eq(self.term, value)
        return truth(claim, self.context, (self.term,)).finding

    def guesses(self) -> Iterator[Term]:
        """Constants that it may equal, each once, the cheapest to find first."""
        seen = set()
        for guess in self._guesses():
            if is_constant(guess) and guess not in seen:
                seen.add(guess)
                yield guess

    def constant(self) -> Term | None:
        """Its value, if that is proved and needs no proviso."""
        for guess in self.guesses():
            finding = self.equal_to(guess)
            if finding.verdict is Verdict.PROVED and not finding.provided:
                return guess
            if finding.verdict is not Verdict.UNKNOWN:
                break
        return None

    def _guesses(self) -> Iterator[Term]:
        if self.term.sort is Sort.CONDITION:
            yield from (TRUE, FALSE)
            return
        yield from self.normal_forms
        if (example := self._example()) is None:
            return
        claim = example.obligation.claim
        side = claim.args[0] if claim.op is Op.NE else unfold(self.term)
        if value := _value_in(example, side):
            yield value
            return
        # It is irrational, but its parts need not be.
        for form in (side, *self.normal_forms):
            parts = (part for part in (*atoms_of([form]), *form.symbols) if not part.random)
            values = {part: value for part in parts if (value := _part_in(example, part))}
            yield from Unknown(substitute(form, values), Context()).normal_forms

    @cached_property
    def normal_forms(self) -> list[Term]:
        """One for each order of conditioning that the prover would try."""
        goal = make(Op.DEFINED, unfold(self.term))
        obligation = Question(goal, goal.args, replace(self.context, outcome=())).for_prover(goal)
        term, hypotheses = obligation.claim.args[0], obligation.hypotheses
        forms = []
        prover = Prover(EVERY_RULE, Budget(_UNITS))
        orders = list(dict.fromkeys([(), *filtrations((term, *hypotheses))]))
        with suppress(OverBudgetError, RecursionError):
            for order in orders[:_MOST_VIEWS]:
                forms.append(prover.scope(hypotheses, term, order).normal(term))
        return list(dict.fromkeys(forms))

    def _example(self) -> Refutation | None:
        """Some model of the hypotheses, found as a counterexample to what is always false."""
        term = unfold(self.term)
        refuter = Refuter(Question(ne(term, term), (term,), self.context))
        if found := refuter.quickly() or refuter.thoroughly():
            return found
        # The solver knows only finite models, and is slow to give up.
        is_finite = not any(map(is_beyond_finite_models, refuter.obligation.hypotheses))
        return refuter.by_solver() if is_finite else None


def _part_in(example: Refutation, part: Term) -> Term | None:
    if part.op is not Op.ENTROPY:
        return _value_in(example, part)
    masses: dict[tuple[Term | None, ...], fmpq] = defaultdict(fmpq)
    for outcome, weight in enumerate(example.model.weights):
        masses[tuple(_value_in(example, each, outcome) for each in part.args[0].args)] += weight
    return add(*(mul(number(-mass), log(number(mass))) for mass in masses.values() if mass))


def _value_in(example: Refutation, term: Term, outcome: int = 0) -> Term | None:
    """None unless it is rational, a label, or a short list of those."""
    with suppress(NoValue):
        value = evaluate(term, example.model, outcome)
        if not isinstance(value, Region):
            return as_term(value)
        if value.members is not None and len(value.members) <= _MOST_MEMBERS:
            return make(Op.SET, *map(as_term, value.members))
    return None
