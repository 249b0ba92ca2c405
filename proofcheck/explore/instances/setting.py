"""A step, with the rest of its chain, as a question about finite models."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from proofcheck.checking.definitions import without_definitions
from proofcheck.checking.obligations import Question
from proofcheck.checking.tasks import Claim
from proofcheck.models.evaluate import Meter, Run, with_rising_precision
from proofcheck.models.goals import with_witnesses
from proofcheck.models.model import Model
from proofcheck.models.repair import failing_outcomes
from proofcheck.models.replay import is_well_formed, replay
from proofcheck.models.values import NoValue
from proofcheck.terms.binding import instance
from proofcheck.terms.build import FALSE, all_of
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import COMPARISONS, CONNECTIVES, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold

_MOST_PARTS = 8


class Setting:
    """Its models give values to the names of the whole chain, or of the step `alone`."""

    def __init__(self, task: Claim, chain: Sequence[Claim], alone: bool = False) -> None:
        self.task, self.chain, self.alone = task, chain, alone
        claim = task.claim if alone else all_of(*(link.claim for link in chain))
        self.question = Question(claim, task.presupposed, task.context)
        self._general, self.defined_away = self.question.for_models
        self.obligation = with_witnesses(self._general)
        self._meanings: dict[Term, Term] = {}

    @cached_property
    def symbols(self) -> list[Term]:
        """In the order of their declarations."""
        order = {symbol.data: place for place, symbol in enumerate(self.task.context.symbols)}
        return sorted(self.obligation.symbols, key=lambda s: order.get(s.data, len(order)))

    @cached_property
    def hypotheses(self) -> list[Term]:
        """As they were written."""
        return [each.written for each in self.question.hypotheses if each.written]

    @cached_property
    def statements(self) -> list[Term]:
        """As written: the links of the chain, or else the claim and the relations within it."""
        if len(self.chain) > 1:
            return [link.link.claim for link in self.chain]
        witnesses = [s for s in self.obligation.symbols if s not in self._general.symbols]
        claim = self._at_witnesses(self.task.link.claim, witnesses)
        return list(dict.fromkeys([claim, *_relations_in(claim)]))[:_MOST_PARTS]

    @property
    def chosen(self) -> int:
        """The step's place among the statements."""
        return self.chain.index(self.task)

    @property
    def comparison(self) -> Term | None:
        """The step as written, or the conclusion of it, if that compares two numbers."""
        claim = self.statements[self.chosen]
        while claim.op is Op.IMPLIES:
            claim = claim.args[1]
        return claim if has_sides(claim) and claim.args[0].sort is Sort.VALUE else None

    @property
    def lines(self) -> list[Term]:
        """The sides that are numbers, as written, the chosen step's first."""
        statements = [self.comparison, *self.statements]
        sides = (side for each in statements if each and has_sides(each) for side in each.args[:2])
        return [side for side in dict.fromkeys(sides) if side.sort is Sort.VALUE]

    @cached_property
    def event(self) -> Term:
        """On which the step is claimed."""
        return self.meaning(all_of(*self.task.context.outcome))

    def meaning(self, written: Term) -> Term:
        """What to evaluate: unfolded, and without the names that a hypothesis defines."""
        if written not in self._meanings:
            stated = tuple(each.term for each in self.question.hypotheses)
            plain = without_definitions(Obligation(stated, unfold(written)))[0]
            self._meanings[written] = plain.claim
        return self._meanings[written]

    def admits(self, model: Model) -> bool:
        """Whether the model certainly meets every hypothesis. Nothing else is ever shown."""
        return is_model_of(self.obligation, model)

    def objection(self, model: Model) -> str:
        """What a model that is not admitted seems to break."""
        run = Run(model, Meter(), hopeful=True)
        for each in self.question.hypotheses:
            with suppress(NoValue):
                if each.written and failing_outcomes(run, self.meaning(each.term)):
                    return f"`{show(each.written)}`"
        return "a declaration, or leave a term undefined"

    def _at_witnesses(self, claim: Term, witnesses: list[Term]) -> Term:
        if claim.op is Op.IMPLIES:
            return claim.with_args([claim.args[0], self._at_witnesses(claim.args[1], witnesses)])
        is_opened = claim.op is Op.FORALL and witnesses
        if is_opened and self.meaning(claim.args[0]) is witnesses[0].args[0]:
            return self._at_witnesses(instance(claim, witnesses[0]), witnesses[1:])
        return claim


def is_model_of(obligation: Obligation, model: Model) -> bool:
    try:
        is_whole = with_rising_precision(lambda run: is_well_formed(run, obligation), model)
    except NoValue:
        return False
    return is_whole and replay(Obligation(obligation.hypotheses, FALSE), model) is not None


def has_sides(claim: Term) -> bool:
    return claim.op in COMPARISONS or claim.op in (Op.APPROX, Op.SUBSET)


def _relations_in(claim: Term) -> Iterator[Term]:
    if claim.op in CONNECTIVES:
        for part in claim.args:
            yield from _relations_in(part)
    elif has_sides(claim):
        yield claim
