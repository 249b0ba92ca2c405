"""A few models of a refuted step's hypotheses, in which mends are tried before any proof."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import ctx, fmpq

from proofcheck.checking.definitions import without_definitions
from proofcheck.checking.obligations import Question
from proofcheck.checking.refutation import Refutation
from proofcheck.models.evaluate import PRECISIONS, Meter, Run
from proofcheck.models.model import Model
from proofcheck.models.run import compiled, exact
from proofcheck.models.search import Effort, search
from proofcheck.models.sets import every
from proofcheck.models.values import OPEN, NoValue, Value, is_rational
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import ONE, ZERO, all_of, implies, make, ne, number
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import BINDERS, COMPARISONS, CONNECTIVES, MOMENTS, SETS, Op
from proofcheck.terms.sets import is_a_fixed_number
from proofcheck.terms.term import Sort, Term

_WORK = 150_000  # nodes visited, in all of the models together
HOLE = Term(Op.BOUND, (), 0)


def is_arithmetic(written: Term) -> bool:
    """Whether it is made of numbers alone, so that a HOLE can stand for any of its parts."""
    return not written.random and not written.contains(
        *BINDERS, *MOMENTS, *SETS, Op.CALL, Op.ENTROPY
    )


class Sieve:
    """The models are those of the obligation that was refuted, which may be a reduced one."""

    def __init__(self, question: Question, refutation: Refutation) -> None:
        self._question = question
        self._obligation = refutation.obligation
        self._meter = Meter(_WORK)
        self._runs: list[Run] = []
        self._known: dict[Term, Term] = {}
        posed, defined_away = question.for_models
        self._definitions = tuple(h.term for h in question.hypotheses) if defined_away else ()
        self._stand_ins = dict(_counterparts(posed.claim, refutation.obligation.claim))
        self.add(refutation.model)

    @property
    def is_spent(self) -> bool:
        return self._meter.left <= 0

    def add(self, model: Model) -> None:
        # A hopeful run takes balls that overlap to be equal, which suits a filter.
        model = model.finished().reweighted(list(model.weights))
        self._runs.insert(0, Run(model, self._meter, hopeful=True))

    def add_general_counterexample(self) -> None:
        """The first is likely to be full of zeros and ones, in which too many edits hold."""
        hypotheses, claim = self._obligation.hypotheses, self._obligation.claim
        names = filter(is_a_fixed_number, claim.symbols)
        apart = [ne(name, value) for name in names for value in (ZERO, ONE)]
        if claim.op in COMPARISONS and not claim.random and claim.args[0].sort is Sort.VALUE:
            apart += [ne(side, ZERO) for side in claim.args if side.symbols]
        general = all_of(*apart)
        if apart and self._truth(general, self._runs[0]) is not True:
            self._search(Obligation(hypotheses, implies(general, claim)))

    def prepare(self, terms: Sequence[Term]) -> None:
        """Restate unfolded terms in the models' names, all at once since that is quicker."""
        new = [term for term in terms if term not in self._known]
        bundle = make(Op.TUPLE, *new)
        if self._definitions and new:
            bundle = without_definitions(Obligation(self._definitions, bundle))[0].claim
        self._known.update(zip(new, substitute(bundle, self._stand_ins).args, strict=True))

    def restated(self, term: Term) -> Term:
        self.prepare([term])
        return self._known[term]

    def passes(self, claim: Term) -> bool:
        """Whether it is true in one of the models and false in none."""
        claim, held = self.restated(self._question.on_the_event(claim)), False
        for run in self._runs:
            truth = self._truth(claim, run)
            if truth is False:
                return False
            held |= truth is True
        return held

    def fails(self, claim: Term) -> bool:
        """Whether it is false in one of the models."""
        claim = self.restated(self._question.on_the_event(claim))
        return any(self._truth(claim, run) is False for run in self._runs)

    def fails_with(self, claim: Term, part: Term) -> bool:
        """Whether it is false in the newest model, with the part in its HOLE.

        Most edits fail, and this finds so without building them.
        """
        run = self._runs[0]
        if self._definitions or self._question.context.outcome:
            return False
        with ctx.workprec(PRECISIONS[0]), suppress(NoValue):
            return compiled(claim)(run, 0, (exact(run.value(part)),)) is False
        return False

    def survives_search(self, claim: Term) -> bool:
        """A model in which it fails is kept, since it will catch others."""
        restated = self.restated(self._question.on_the_event(claim))
        return not self._search(Obligation(self._obligation.hypotheses, restated))

    def may_exclude_failures(self, hypothesis: Term) -> bool:
        """False if it is true in a model in which the step fails."""
        restated = self.restated(hypothesis)
        failures = (r for r in self._runs if self._truth(self._obligation.claim, r) is False)
        return not any(self._truth(restated, run) is True for run in failures)

    def values(self, term: Term) -> list[Value]:
        """Of a term that is not random, in the models that give it one."""
        restated = self.restated(term)
        found = [] if restated.random else [self._value(restated, run) for run in self._runs]
        return [value for value in found if value is not OPEN]

    def constants(self) -> dict[Term, Term]:
        """The numbers that names stand for in the first counterexample."""
        values = self._runs[-1].model.values.items()
        return {name: number(fmpq(value)) for name, value in values if is_rational(value)}

    def _search(self, obligation: Obligation) -> bool:
        model = search(obligation, Effort.QUICK).model
        if model:
            self.add(model)
        return model is not None

    def _truth(self, claim: Term, run: Run) -> Value:
        truths = (self._value(claim, run, outcome) for outcome in run.outcomes_of(claim))
        return every(truths)

    def _value(self, term: Term, run: Run, outcome: int = 0) -> Value:
        model = run.model
        if all(name in model.values or model.members(name) for name in term.symbols):
            with ctx.workprec(PRECISIONS[0]), suppress(NoValue):
                return run.value(term, outcome)
        return OPEN


def _counterparts(posed: Term, reduced: Term) -> Iterator[tuple[Term, Term]]:
    """The parts of a claim that a reduction has put into closed form, with those forms."""
    if posed is reduced:
        return
    yield posed, reduced
    is_frame = posed.op in COMPARISONS or posed.op in CONNECTIVES or posed.op in (Op.ABS, Op.ADD)
    if is_frame and posed.op is reduced.op and len(posed.args) == len(reduced.args):
        for pair in zip(posed.args, reduced.args, strict=True):
            yield from _counterparts(*pair)
