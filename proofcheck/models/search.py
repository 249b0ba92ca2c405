"""Seeded random search for a counterexample: `search(obligation, Effort.QUICK)`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import chain, cycle

from flint import ctx

from proofcheck.models.closing import constants_in
from proofcheck.models.dice import Dice, Style
from proofcheck.models.drafting import FORMULAS, LawDraft, cells_needed, draw_constant
from proofcheck.models.evaluate import PRECISIONS, Meter, Run
from proofcheck.models.goals import instances, premises, ways_to_fail, with_witnesses
from proofcheck.models.model import Model, is_function
from proofcheck.models.repair import Repair
from proofcheck.models.replay import replay, stays_in_codomain
from proofcheck.models.sets import every
from proofcheck.models.structure import structure_of
from proofcheck.models.values import NoValue, Undefined
from proofcheck.terms import laws
from proofcheck.terms.build import conjuncts
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import ABOUT_LAWS, Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term


class Effort(Enum):
    """The work allowed in all and on any one model, and how many replays may be in vain."""

    QUICK = (3_000, 3_000, 1)
    THOROUGH = (90_000, 20_000, 4)


@dataclass(frozen=True)
class Search:
    model: Model | None = None  # a counterexample, already replayed
    passed: int = 0  # models that met the hypotheses, and in which the claim seemed to hold

    @property
    def met_hypotheses(self) -> bool:
        return self.passed > 0 or self.model is not None


def _styles(effort: Effort) -> Iterator[Style]:
    if effort is Effort.QUICK:
        start = ((2, 0), (1, 0), (2, 0), (2, 1))
        return (Style(*s) for s in chain(start, cycle(((3, 1), (2, 1), (2, 0), (3, 0), (2, 2)))))
    small = ((2, 1), (3, 1), (2, 2), (3, 0), (2, 0), (3, 2), (4, 1))
    large = ((5, 1), (6, 2), (8, 1), (4, 2), (12, 1), (7, 0), (25, 2), (1, 2), (10, 1), (100, 1))
    return (Style(*s) for size in cycle(large) for s in (*small, size))


def has_finite_models(obligation: Obligation) -> bool:
    """False if a hypothesis gives some variable a law of infinite support."""
    parts = (part for hypothesis in obligation.hypotheses for part in conjuncts(hypothesis))
    return not any(
        part.op is Op.DISTRIBUTED and not is_finite(laws.support(part.args[1])) for part in parts
    )


def search(obligation: Obligation, effort: Effort) -> Search:
    """With the claim FALSE, a counterexample is any model of the hypotheses."""
    if not has_finite_models(obligation):
        return Search()
    if not with_witnesses(obligation).symbols:
        return Search(Model() if replay(obligation, Model()) else None)
    with ctx.workprec(PRECISIONS[0]):
        return _Searcher(obligation, effort).run()


class _Searcher:
    def __init__(self, obligation: Obligation, effort: Effort) -> None:
        self.obligation, self.effort = obligation, effort
        witnessed = with_witnesses(obligation)
        self.claim, self.symbols = witnessed.claim, witnessed.symbols
        self.hypotheses = [part for each in obligation.hypotheses for part in conjuncts(each)]
        terms = (self.claim, *self.hypotheses)
        constants = dict.fromkeys(value for term in terms for value in constants_in(term))
        self.dice = Dice(hash((effort.value, *(term.key for term in terms))), list(constants))
        self.variables = [symbol for symbol in self.symbols if symbol.random]
        self.early = [s for s in self.symbols if not _speaks_of_chance(s)]
        self.late = [s for s in self.symbols if not s.random and s not in self.early]
        # A table with a default seldom meets a hypothesis about every argument.
        assumed = [h for h in (*self.hypotheses, *premises(self.claim)) if h.op is Op.FORALL]
        self.curves = [
            symbol
            for symbol in self.early
            if len(symbol.args) == 2
            and all(domain.op in (Op.INTERVAL, Op.RANGE) for domain in symbol.args)
            and not is_finite(symbol.args[1])
            and any(symbol in hypothesis.symbols for hypothesis in assumed)
        ]

    def run(self) -> Search:
        work, each, replays = self.effort.value
        passed, stuck = 0, 0
        for style, way in zip(_styles(self.effort), self._ways(), strict=False):
            if work <= 0 or not replays or (stuck > 12 and not passed):  # it cannot be evaluated
                break
            meter = Meter(each)
            self.dice.begin(style)
            with suppress(NoValue):
                run = self._model(way, meter)
                stuck += run is not None
                if run and not self._seems_to_hold(run):
                    model = run.model.finished()
                    if replay(self.obligation, model):
                        return Search(model, passed)
                    replays -= 1
                elif run:
                    passed += 1
            work -= each - max(meter.left, 0) + 40
        return Search(None, passed)

    def _ways(self) -> Iterator[tuple[Term, ...]]:
        ways = ways_to_fail(self.claim)
        while True:
            yield self.dice.pick(ways) if self.dice.chance(0.75) else ()

    def _model(self, way: tuple[Term, ...], meter: Meter) -> Run | None:
        """A model of the hypotheses, which may meet the further conditions of `way` too."""
        dice = self.dice
        model = Model(improviser=dice)
        wanted = [*self.hypotheses, *way]
        self._draw_constants(model, self.early, wanted, meter)
        for function in self.curves:
            if dice.chance(0.6):
                model.formulas[function] = dice.pick(FORMULAS)
        repair = Repair(model, self.early, dice, meter)
        if any(repair.run.value(stays_in_codomain(each)) is not True for each in model.formulas):
            return None
        needed = [part for each in self.hypotheses for part in instances(repair.run, each)]
        extra = [part for each in way for part in instances(repair.run, each)]
        if self.variables:
            if not all(repair.meet(part) for part in needed if not _speaks_of_chance(part)):
                return None
            needed = [part for part in needed if _speaks_of_chance(part)]
            self._draw_law(repair, [*needed, *extra])
        if dice.chance(0.25):
            needed = dice.shuffled(needed)
        if not all(map(repair.meet, sorted(needed, key=_turn))):
            return None
        all(map(repair.meet, extra))
        return repair.run

    def _draw_constants(
        self, model: Model, symbols: list[Term], conditions: list[Term], meter: Meter
    ) -> None:
        for symbol in symbols:
            meter.spend(10)
            checks = [
                condition
                for condition in conditions
                if condition.op is not Op.DEFINED
                and symbol in condition.symbols
                and all(
                    (used is symbol or used in model.values) and not is_function(used)
                    for used in condition.symbols
                )
            ]
            draw_constant(Run(model, meter), symbol, checks, self.dice)

    def _draw_law(self, repair: Repair, conditions: list[Term]) -> None:
        run = repair.run
        cells = cells_needed(run, self.variables, [self.claim, *conditions])
        structure = structure_of(run, conditions, cells)
        has_equations = any(part.op is Op.EQ for part in conditions)
        dense = self.dice.chance(0.7 if has_equations else 0.15)
        model = LawDraft(run.model, structure, self.dice, run.meter, dense).draw()
        self._draw_constants(model, self.late, [], run.meter)
        repair.restart(model)
        repair.symbols, repair.identical = self.symbols, structure.identical

    def _seems_to_hold(self, run: Run) -> bool:
        try:
            return bool(every(run.value(self.claim, o) for o in run.outcomes_of(self.claim)))
        except Undefined:
            return False


def _speaks_of_chance(term: Term) -> bool:
    return any(symbol.random for symbol in term.symbols)


def _turn(condition: Term) -> int:
    """What holds by construction comes first, to be kept; what is only probed comes last."""
    if condition.op in ABOUT_LAWS:
        return 0
    if condition.op in (Op.DEFINED, Op.FORALL):
        return 4 if condition.op is Op.FORALL else 3
    return 1 if condition.random and not condition.contains(Op.EXPECT) else 2
