"""Turning a model in which an inequality nearly fails into one in which it does."""

from contextlib import suppress
from itertools import islice

from flint import arb

from proofcheck.models.evaluate import Run
from proofcheck.models.repair import Repair
from proofcheck.models.values import OPEN, NoValue, tidy
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_PATIENCE = 40  # turns without progress


def slack(run: Run, claim: Term) -> float | None:
    """By what fraction of its sides an inequality holds; None where it is tight."""
    left, right = (run.value(side) for side in claim.args)
    if left is OPEN or right is OPEN:
        return None
    gap = arb(right - left if claim.op in (Op.LT, Op.LE) else left - right)
    return None if gap.contains(0) else float(gap / (abs(arb(left)) + abs(arb(right))))


def climb(repair: Repair, claim: Term, ties: list[Term]) -> bool:
    """Turn knobs at random, keeping what lessens the slack. Whether the claim came to fail."""
    dice, least, idle = repair.dice, slack(repair.run, claim), 0
    while least is not None and least > 0 and idle < _PATIENCE:
        idle += 1
        repair.meter.spend(60 + 8 * len(repair.run.outcomes))
        before = repair.run
        with suppress(NoValue):
            _turn_a_knob(repair, claim)
            if ties and dice.chance(0.5):
                repair.seek_tie(dice.pick(ties))
            now = slack(repair.run, claim)
            if now is not None and now < least:
                least, idle, before = now, 0, repair.run
        repair.run = before
    return least is not None and least < 0


def _turn_a_knob(repair: Repair, claim: Term) -> None:
    dice, knobs = repair.dice, list(islice(repair.knobs(claim, 0), 16))
    knobs = [knob for knob in knobs if knob.is_share or knob.domain]
    if knobs:
        knob = dice.pick(knobs)
        setting = dice.member(repair.run.value(knob.domain)) if knob.domain else dice.share()
        repair.adopt_mended(knob.turn(tidy(setting)))
