"""Models drawn at random, and made worth looking at.

The search looks for the smallest model, in which most terms are 0. A reader learns more from one
in which they all differ.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from random import Random

from flint import fmpq

from proofcheck.explore.instances.dials import Dial, dials_of
from proofcheck.explore.instances.setting import Setting, is_model_of
from proofcheck.explore.instances.sheets import Given, Sheet, Table, sheet_of
from proofcheck.explore.instances.turning import Turner
from proofcheck.explore.instances.values import interest
from proofcheck.models.arithmetic import rounded
from proofcheck.models.dice import Style
from proofcheck.models.instantiate import hunt
from proofcheck.models.model import Model
from proofcheck.models.search import Effort, drafts, search
from proofcheck.models.values import NoValue, Rational, Value, is_rational, tidy
from proofcheck.terms.build import FALSE, make
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_STYLES = (Style(3, 1), Style(3, 0), Style(2, 1), Style(4, 1), Style(2, 0), Style(4, 0))
_DRAFTS, _MOST_DRAFTS, _WORK_PER_DRAFT = 12, 40, 12_000
_TURNS = 70


def sheets_for(obligation: Obligation, symbols: Sequence[Term], seed: int) -> Iterator[Sheet]:
    """Candidates, which seem to meet the hypotheses."""
    for model in islice(_drafts(obligation, seed), _DRAFTS):
        with suppress(NoValue):
            yield sheet_of(model, symbols, obligation.hypotheses)


def _drafts(obligation: Obligation, seed: int) -> Iterator[Model]:
    has_any = False
    for repair in drafts(obligation, islice(cycle(_STYLES), _MOST_DRAFTS), seed, _WORK_PER_DRAFT):
        # A function's entries are drawn as they are read.
        for part in (part for part in obligation.claim.subterms() if not part.loose):
            with suppress(NoValue):
                for outcome in repair.run.outcomes_of(part):
                    repair.run.value(part, outcome)
        has_any = True
        yield repair.run.model
    # This claim fails wherever the hypotheses hold, and it has all the names.
    never = Obligation(obligation.hypotheses, make(Op.AND, FALSE, obligation.claim))
    if not has_any and (model := search(never, Effort.THOROUGH, seed).model or hunt(never)):
        yield model


def finest(
    setting: Setting, obligation: Obligation, sheets: Iterable[Sheet], seed: int
) -> Sheet | None:
    """The best of them, improved, if it certainly meets the obligation's hypotheses."""
    turner = Turner(setting.symbols, obligation.hypotheses)
    for sheet in sorted(sheets, key=lambda sheet: -_merit(setting, sheet)):
        polished = _polished(setting, turner, sheet, Random(seed))
        plainer = turner.mended(_with_round_chances(polished), ()) or polished
        best = max(plainer, polished, key=lambda each: _merit(setting, each))
        with suppress(NoValue):  # set out again, so that each variable's values are in order
            best = sheet_of(best.model, setting.symbols, setting.obligation.hypotheses)
        for each in (best, sheet):
            if is_model_of(obligation, each.model):
                return each
    return None


def _merit(setting: Setting, sheet: Sheet) -> float:
    dials = dials_of(sheet, setting.symbols)
    numbers = [fmpq(dial.value) for dial in dials if is_rational(dial.value)]
    awkward = sum((x.q > 2) + bool(20 % x.q) + max(x.height_bits() - 5, 0) for x in numbers)
    extreme = sum(d.is_chance and not 0.12 < float(d.value) < 0.88 for d in dials)
    named = sum(isinstance(factor, Given) for factor in sheet.factors)
    # Three points show more than two, as do three members of a family or terms of a sum.
    sizes = [len(set(column)) for column in sheet.model.columns.values()]
    counts = [d.value for d in dials if d.is_count]
    size = sum(-1.5 * abs(abs(n) - 3) for n in (*counts, max(sizes, default=0)))
    size -= 3 * sizes.count(1)
    clutter = 0.3 * extreme + 0.15 * max(len(dials) - 12, 0) + awkward / max(len(numbers), 1)
    return float(interest(setting, sheet.model) + 2 * named + size - clutter)


def _polished(setting: Setting, turner: Turner, sheet: Sheet, random: Random) -> Sheet:
    """After some turns of its dials, each kept if it leaves more to see."""
    best, refusals = _merit(setting, sheet), dict[str, int]()
    for _ in range(_TURNS * 8 // max(len(sheet.model.weights), 8)):
        dials = [d for d in dials_of(sheet, setting.symbols) if refusals.get(d.key, 0) < 2]
        if not dials:
            break
        dial = random.choice(dials)
        turned = turner.turned(dial, random.choice(_plain_settings(dial)))
        if turned is None:
            refusals[dial.key] = refusals.get(dial.key, 0) + 1
        elif (merit := _merit(setting, turned)) > best:
            sheet, best = turned, merit
    return sheet


def _plain_settings(dial: Dial) -> list[Value]:
    stops = dial.settings()
    if not all(map(is_rational, stops)):
        return stops
    plain = [s for s in stops if abs(s) <= 1 or (abs(s) <= 4 and fmpq(s).q == 1)]
    return plain or stops[:3]


def _with_round_chances(sheet: Sheet) -> Sheet:
    def round_row(chances: tuple[Rational, ...]) -> tuple[Rational, ...]:
        if not any(20 % fmpq(chance).q for chance in chances):
            return chances
        row = [max(rounded(fmpq(chance), 10), fmpq(1, 10)) for chance in chances]
        row[row.index(max(row))] += 1 - sum(row)
        return tuple(map(tidy, row)) if min(row) > 0 else chances

    for place, factor in enumerate(sheet.factors):
        if isinstance(factor, Table):
            rows = {row: round_row(chances) for row, chances in factor.chances.items()}
            sheet = sheet.with_table(place, replace(factor, chances=rows))
    return sheet
