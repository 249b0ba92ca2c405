"""The instances that the buttons load. Each certainly meets the hypotheses."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from proofcheck.checking.refutation import Refuter
from proofcheck.explore.instances.drafts import finest, sheets_for
from proofcheck.explore.instances.setting import Setting
from proofcheck.explore.instances.sheets import Sheet, sheet_of
from proofcheck.models.goals import premises
from proofcheck.models.instantiate import hunt, verify
from proofcheck.models.model import Model
from proofcheck.models.search import Effort, obstacle, search
from proofcheck.models.shrink import shrink
from proofcheck.models.values import NoValue
from proofcheck.terms.build import FALSE, UNCONDITIONAL, ZERO, eq, gt, implies, make, negate, surely
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Kind, Term
from proofcheck.terms.unfold import unfold

_TIGHT_CASES = 5


class NoInstanceError(Exception):
    """The message says why, as a sentence."""


@dataclass(frozen=True)
class Instance:
    sheet: Sheet
    alone: bool  # see `Setting`
    note: str = ""


def typical(setting: Setting, seed: int = 0, pins: Sequence[Term] = ()) -> Instance:
    """One with much to show, in which the `pins` hold too."""
    _require_finite(setting)
    claim, hypotheses = setting.obligation.claim, (*setting.obligation.hypotheses, *pins)
    # An implication has little to show where its premise fails.
    for wished in dict.fromkeys([tuple(p for p in premises(claim) if not p.random), ()]):
        obligation = Obligation((*hypotheses, *wished), claim)
        sheets = sheets_for(obligation, setting.symbols, seed)
        if sheet := finest(setting, obligation, sheets, seed):
            return Instance(sheet, setting.alone)
    raise NoInstanceError(
        "No finite instance of this step's hypotheses was found. It is not known if there is one."
    )


def _require_finite(setting: Setting) -> None:
    if why := obstacle(
        Obligation(setting.obligation.hypotheses, setting.meaning(setting.task.claim))
    ):
        raise NoInstanceError(f"This step has no finite instance: {why}.")


def counterexample(setting: Setting) -> Instance:
    """Sought as the verdict's was. The setting is that of the step alone."""
    refuter = Refuter(setting.question)
    found = refuter.quickly() or refuter.moderately() or refuter.thoroughly()
    found = found or refuter.by_solver() or refuter.stubbornly()
    found = found or refuter.accept(verify(refuter.obligation).model)
    if found is None:
        raise NoInstanceError("No counterexample to this step is known.")
    if found.obligation == refuter.obligation:
        with suppress(NoValue):
            return instance_of(setting, shrink(found.obligation, found.model), "A counterexample.")
    raise NoInstanceError("The counterexample is not a finite model, so it cannot be loaded here.")


def instance_of(setting: Setting, model: Model, note: str = "") -> Instance:
    """Raises NoValue, or NoInstanceError if the model does not meet the hypotheses."""
    if setting.admits(model):
        sheet = sheet_of(model, setting.symbols, setting.obligation.hypotheses)
        if setting.admits(sheet.model):
            return Instance(sheet, setting.alone, note)
    raise NoInstanceError("That instance cannot be set out in tables.")


def can_be_tight(setting: Setting) -> bool:
    return setting.comparison is not None and setting.comparison.op in (Op.LE, Op.GE)


def tight(setting: Setting) -> Instance:
    """With equal sides: if possible not zero, and with no variable constant."""
    comparison, claim = setting.comparison, setting.statements[setting.chosen]
    if comparison is None or not can_be_tight(setting):
        raise NoInstanceError("Only a step with `<=` or `>=` can be tight.")
    _require_finite(setting)
    left, right = map(setting.meaning, comparison.args)
    given = [] if setting.event.op is Op.TRUE else [negate(surely(negate(setting.event)))]
    while claim is not comparison:
        given, claim = [*given, setting.meaning(claim.args[0])], claim.args[1]
    is_equal = surely(implies(setting.event, eq(left, right)))
    goal = make(Op.OR, negate(is_equal), make(Op.AND, FALSE, setting.obligation.claim))
    variables = [s for s in eq(left, right).symbols if s.random]
    varied = [_varies(variable) for variable in variables]
    nonzero = [] if ZERO in (left, right) else [negate(surely(eq(left, ZERO)))]
    names = " and ".join(map(show, variables))
    constant = (
        f" None was found in which {names} {'varies' if len(variables) == 1 else 'all vary'}."
    )
    zero = " None was found in which the sides are not 0."
    wishes = {(*nonzero, *varied): ""}
    for some, note in ((nonzero, constant), (varied, zero), ((), constant + zero)):
        wishes.setdefault(tuple(some), note)
    for wish, note in wishes.items():
        hypotheses = (*setting.obligation.hypotheses, *given, *wish)
        sheets = _refuting(setting, Obligation(hypotheses, goal))
        obligation = Obligation((*hypotheses, is_equal), setting.obligation.claim)
        if sheet := finest(setting, obligation, sheets, seed=0):
            return Instance(sheet, setting.alone, f"A tight case.{note}")
    raise NoInstanceError("No tight case was found. It is not known if there is one.")


def _refuting(setting: Setting, obligation: Obligation) -> Iterator[Sheet]:
    """A few, to choose among."""
    model = search(obligation, Effort.THOROUGH).model or hunt(obligation)
    others = (search(obligation, Effort.THOROUGH, seed).model for seed in range(1, _TIGHT_CASES))
    for each in filter(None, [model, *others] if model else []):
        with suppress(NoValue):
            smaller = shrink(obligation, each)
            yield sheet_of(smaller, setting.symbols, setting.obligation.hypotheses)


def _varies(variable: Term) -> Term:
    if (
        variable.data.kind is Kind.RANDOM
        and variable.args[0].op is Op.INTERVAL
        and not variable.is_function
    ):
        return gt(unfold(make(Op.VARIANCE, variable, UNCONDITIONAL)), ZERO)
    return negate(make(Op.DETERMINED, make(Op.TUPLE, variable), make(Op.TUPLE)))
