"""Seeded random search for a counterexample: `search(obligation, Effort.QUICK)`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import chain, cycle, product

from flint import ctx

from proofcheck.models.arithmetic import ORDERS
from proofcheck.models.climbing import climb, slack
from proofcheck.models.closing import constants_in
from proofcheck.models.dice import Dice, Style
from proofcheck.models.drafting import FORMULAS, LawDraft, cells_needed, draw_constant
from proofcheck.models.evaluate import PRECISIONS, Meter, Run
from proofcheck.models.goals import (
    instances,
    possible_ties,
    premises,
    ways_to_be_undefined,
    ways_to_fail,
    with_witnesses,
)
from proofcheck.models.model import Cell, Model, is_set
from proofcheck.models.repair import Repair, failing_outcomes
from proofcheck.models.replay import replay, stays_in_codomain
from proofcheck.models.sets import every
from proofcheck.models.structure import cells_mentioned, structure_of
from proofcheck.models.values import OPEN, CannotTell, NoValue, Undefined, Value
from proofcheck.terms import laws
from proofcheck.terms.build import conjuncts, is_infinite, negate
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import ABOUT_LAWS, Op
from proofcheck.terms.sets import is_finite, listed
from proofcheck.terms.term import Sort, Term

_SWEEP_SIZES = (4, 5, 6, 8, 11, 16, 21, 32, 51, 101, 256, 1001)
_SWEEP_WORK = 20_000
_MOST_UNDECIDED = 12  # after so many, and none decided, the claim is taken to be beyond evaluation

_Checks = dict[Term, list[Term]]


class Effort(Enum):
    """The work allowed; what is allowed until two models have passed; and replays in vain."""

    QUICK = (3_000, 12_000, 1)
    MODERATE = (10_000, 30_000, 2)
    THOROUGH = (80_000, 300_000, 4)


@dataclass(frozen=True)
class Search:
    model: Model | None = None  # a counterexample, already replayed
    passed: int = 0  # models that met the hypotheses, and in which the claim seemed to hold


def _styles(effort: Effort) -> Iterator[Style]:
    if effort is Effort.QUICK:
        start = ((2, 0), (1, 0), (2, 0), (2, 1))
        return (Style(*s) for s in chain(start, cycle(((3, 1), (2, 1), (2, 0), (3, 0), (2, 2)))))
    small = ((2, 1), (3, 1), (2, 2), (3, 0), (2, 0), (3, 2), (4, 1))
    large = ((5, 1), (6, 2), (8, 1), (4, 2), (7, 0), (1, 2), (10, 1))
    return (Style(*s) for size in cycle(large) for s in (*small, size))


def obstacle(obligation: Obligation) -> str | None:
    """Why no finite model can bear on the obligation, if that is plain."""
    for hypothesis in obligation.hypotheses:
        for part in conjuncts(hypothesis):
            if part.op is Op.DISTRIBUTED and not is_finite(laws.support(part.args[1])):
                return "a law has infinite support"
    for root in (obligation.claim, *obligation.hypotheses):
        for term in root.subterms():
            is_series = term.op is Op.SUM and any(map(is_infinite, term.args[0].args))
            if is_series or term.op in (Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT):
                return "a finite model does not evaluate series, integrals, derivatives or limits"
    return None


def search(obligation: Obligation, effort: Effort, seed: int = 0) -> Search:
    """With the claim FALSE, a counterexample is any model of the hypotheses."""
    if obstacle(obligation):
        return Search()
    terms = (*obligation.hypotheses, obligation.claim)
    if not with_witnesses(obligation).symbols and not any(t.contains(Op.CHOICE) for t in terms):
        return Search(Model() if _fails_as_it_stands(obligation, effort) else None)
    with ctx.workprec(PRECISIONS[0]):
        return _Searcher(obligation, effort, seed).run()


def _fails_as_it_stands(obligation: Obligation, effort: Effort) -> bool:
    """Sides that are equal but irrational never part, so a quick search soon stops refining."""
    if effort is Effort.QUICK and obligation.claim.op is Op.EQ:
        with ctx.workprec(PRECISIONS[1]):
            if _seems_to_hold(Run(Model(), Meter(), hopeful=True), obligation.claim) is True:
                return False
    return replay(obligation, Model()) is not None


def drafts(
    obligation: Obligation, styles: Iterable[Style], seed: int, work: int
) -> Iterator[Repair]:
    """Models that seem to meet the hypotheses, one for each style in which one is found."""
    searcher = _Searcher(obligation, Effort.THOROUGH, seed)
    for style in styles:
        searcher.dice.begin(style)
        with suppress(NoValue):
            if repair := searcher.draft((), Meter(work)):
                yield repair


class _Searcher:
    def __init__(self, obligation: Obligation, effort: Effort, seed: int) -> None:
        self.obligation, self.effort = obligation, effort
        witnessed = with_witnesses(obligation)
        self.claim, self.symbols = witnessed.claim, witnessed.symbols
        self.hypotheses = [part for each in obligation.hypotheses for part in conjuncts(each)]
        terms = (self.claim, *self.hypotheses)
        constants = dict.fromkeys(value for term in terms for value in constants_in(term))
        # By sizes, which other names and spellings do not change.
        self.dice = Dice(hash((effort.value, *(t.size for t in terms))) + seed, list(constants))
        self._sweeps = effort is Effort.THOROUGH and not seed  # it is much the same for any seed
        self.ties = possible_ties(self.claim)
        self._passed = self._undecided = self._spent = 0
        self._replays = effort.value[2]
        self._climbs = effort is Effort.THOROUGH and self.claim.op in ORDERS
        self._slacks: list[float] = []
        self._checks: dict[tuple[Term, ...], _Checks] = {}  # for each way to fail
        self.variables = [symbol for symbol in self.symbols if symbol.random]
        self.dice.counts_are_dear = any(each.is_function for each in self.variables)
        self.early = [s for s in self.symbols if not _speaks_of_chance(s)]
        self.late = [s for s in self.symbols if not s.random and s not in self.early]
        # A table with a default seldom meets a hypothesis about every argument.
        assumed = [h for h in (*self.hypotheses, *premises(self.claim)) if h.op is Op.FORALL]
        self.curves = {
            symbol: hypothesis
            for hypothesis in assumed
            for symbol in hypothesis.symbols
            if symbol in self.early
            and len(symbol.args) == 2
            and all(domain.op in (Op.INTERVAL, Op.RANGE) for domain in symbol.args)
            and not is_finite(symbol.args[1])
        }

    def run(self) -> Search:
        model = self._wander()
        if model is None and self._sweeps and self._passed:
            model = self._sweep()
        return Search(model, self._passed)

    def _wander(self) -> Model | None:
        work, most, _ = self.effort.value
        ways = ways_to_fail(self.claim) + ways_to_be_undefined(self.obligation, self.claim)
        ways += [(), (negate(self.claim),)] if self._climbs else []
        for style in _styles(self.effort):
            limit = most if self._passed < 2 and not self._undecided else work
            is_hopeless = self._undecided > _MOST_UNDECIDED and not self._passed
            if self._spent >= limit or not self._replays or is_hopeless:
                break
            # One large model must not use up the budget, unless no small one has been found.
            allowed = most // 2 if self._spent and not self._passed else min(work, 6_000)
            way = self.dice.pick(ways) if self.dice.chance(0.8) else ()
            with suppress(NoValue):
                if model := self._try(style, way, allowed):
                    return model
        return None

    def _sweep(self) -> Model | None:
        """Even models of growing size, where claims that hold only for small sizes give way."""
        self._replays, self._climbs, self.ties = 2, False, []
        way = premises(self.claim)
        growths: list[Callable[[int], tuple[int, int]]] = [lambda size: (size, size)]
        if self.dice.counts_are_dear:
            growths = [lambda size: (2, size)]
            if any(each.sort is Sort.VALUE and not listed(each.args[0]) for each in self.variables):
                growths.append(lambda size: (size, 2))
        for growth, independent in product(growths, (True, False)):
            limit = self._spent + _SWEEP_WORK
            for points, count in map(growth, _SWEEP_SIZES):
                if self._spent >= limit or not self._replays:
                    break
                with suppress(NoValue):
                    style = Style(points, 1, count, independent)
                    if model := self._try(style, way, _SWEEP_WORK):
                        return model
        return None

    def _try(self, style: Style, way: tuple[Term, ...], allowed: int) -> Model | None:
        meter = Meter(allowed)
        self.dice.begin(style)
        try:
            repair = self.draft(way, meter)
            return repair.run.model.finished() if repair and self._refutes(repair) else None
        finally:
            self._spent += allowed - max(meter.left, 0) + max(40, 3 * len(self.hypotheses))

    def _refutes(self, repair: Repair) -> bool:
        if self.ties and self.dice.chance(0.4):
            repair.seek_tie(self.dice.pick(self.ties))
        holds = _seems_to_hold(repair.run, self.claim)
        self._undecided += holds is OPEN
        self._passed += holds is True
        if (
            holds is True
            and self._climbs
            and not self.claim.random
            and self._is_promising(repair.run)
        ):
            holds = not climb(repair, self.claim, self.ties)
        if holds is not False:
            return False
        self._replays -= 1
        return replay(self.obligation, repair.run.model) is not None

    def _is_promising(self, run: Run) -> bool:
        """Whether the claim is nearer to failing than in all but one of the models before."""
        nearness = slack(run, self.claim)
        if nearness is None:
            return False
        self._slacks = sorted([*self._slacks, nearness])[:3]
        return nearness < self._slacks[-1]

    def draft(self, way: tuple[Term, ...], meter: Meter) -> Repair | None:
        """A model of the hypotheses, which may meet the further conditions of `way` too."""
        dice = self.dice
        model = Model(improviser=dice)
        if way not in self._checks:
            self._checks[way] = _checks(self.early, [*self.hypotheses, *way])
        self._draw_constants(model, self._checks[way], meter)
        for function, hypothesis in self.curves.items():
            # A table is hopeless where the hypothesis relates any two arguments.
            if hypothesis.args[1].contains(Op.FORALL) or dice.chance(0.5):
                model.formulas[function] = dice.pick(FORMULAS)
        repair = Repair(model, self.early, dice, meter)
        for function in model.formulas:
            if repair.run.value(stays_in_codomain(function)) is not True:
                return None
        needed = [part for each in self.hypotheses for part in instances(repair.run, each)]
        extra = [part for each in way for part in instances(repair.run, each)]
        if self.variables:
            if not all(repair.meet(part) for part in needed if not _speaks_of_chance(part)):
                return None
            needed = [part for part in needed if _speaks_of_chance(part)]
            repair = self._with_law(repair, needed, extra)
        if dice.chance(0.25):
            needed = dice.shuffled(needed)
        if not all(map(repair.meet, sorted(needed, key=_turn))):
            return None
        all(map(repair.meet, extra))
        # A guard that was false when the instances were listed may have been made true since.
        guarded = (each for each in self.hypotheses if each.contains(Op.IMPLIES))
        return None if any(failing_outcomes(repair.run, each) for each in guarded) else repair

    def _draw_constants(self, model: Model, checks: _Checks, meter: Meter) -> None:
        for symbol, conditions in checks.items():
            meter.spend(10 + self.dice.style.points * is_set(symbol))
            draw_constant(Run(model, meter), symbol, conditions, self.dice)

    def _with_law(self, repair: Repair, needed: list[Term], extra: list[Term]) -> Repair:
        conditions = [*needed, *extra]
        cells = cells_needed(repair.run, self.variables, [self.claim, *conditions])
        structure = structure_of(repair.run, conditions, cells)
        has_equations = any(part.op is Op.EQ for part in conditions)
        dense = self.dice.chance(0.7 if has_equations else 0.15)
        draft = LawDraft(repair.run.model, structure, self.dice, repair.meter, dense)
        draft.work_per_outcome += self.claim.size // 2 + 4 * len(cells)
        if self.dice.chance(0.7 if len(cells) > 6 else 0.1):
            draft.idle = [each for each in self.variables if each not in self.claim.symbols]
        if len(cells) > 1:
            self._settle_margins(draft, repair, needed)
        model = draft.draw()
        self._draw_constants(model, _checks(self.late, []), repair.meter)
        repair = repair.branch(model)
        repair.symbols = self.symbols
        repair.identical = self.variables if draft.alike else structure.identical
        return repair

    def _settle_margins(self, draft: LawDraft, repair: Repair, conditions: list[Term]) -> None:
        """Meet the conditions on one variable alone before the joint law multiplies the work."""
        own: dict[Cell, list[Term]] = {}
        for condition in conditions:
            if condition.op not in ABOUT_LAWS and condition.op is not Op.DEFINED:
                cells = cells_mentioned(repair.run, condition, draft.structure.cells)
                is_free = len(cells) == 1 and cells[0] not in draft.structure.determined
                if is_free and not draft.structure.law_of(cells[0]):
                    own.setdefault(cells[0], []).append(condition)
        frozen: set[Term] = set()
        for cell, about_it in own.items():
            alone = repair.branch(draft.alone(cell))
            alone.symbols, alone.frozen = [*self.early, cell[0]], frozen
            if not all(map(alone.meet, sorted(about_it, key=_turn))):
                raise CannotTell("a variable was not made to meet its hypotheses")
            frozen.update(symbol for condition in about_it for symbol in condition.symbols)
            draft.keep_margin(cell, alone.run.model)


def _checks(symbols: list[Term], conditions: list[Term]) -> _Checks:
    """Each condition on constants alone is checked as soon as the last of them is drawn."""
    checks: _Checks = {symbol: [] for symbol in symbols}
    places = {symbol: place for place, symbol in enumerate(symbols) if not symbol.is_function}
    for condition in conditions:
        used = condition.symbols
        if condition.op is not Op.DEFINED and used and all(each in places for each in used):
            checks[max(used, key=places.__getitem__)].append(condition)
    return checks


def _seems_to_hold(run: Run, claim: Term) -> Value:
    try:
        return every(run.value(claim, outcome) for outcome in run.outcomes_of(claim))
    except Undefined:
        return False
    except CannotTell:
        run.meter.spend(0)
        return OPEN


def _speaks_of_chance(term: Term) -> bool:
    return any(symbol.random for symbol in term.symbols)


def _turn(condition: Term) -> int:
    """What holds by construction comes first, to be kept; what is only probed comes last."""
    if condition.op in ABOUT_LAWS:
        return 0
    if condition.op in (Op.DEFINED, Op.FORALL):
        return 4 if condition.op is Op.FORALL else 3
    return 1 if condition.random and not condition.contains(Op.EXPECT) else 2
