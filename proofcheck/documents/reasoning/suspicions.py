"""From a step that fails, by way of the slip that explains it, to the verdict `suspect`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from proofcheck.checking.consistency import is_contradictory
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.refutation import Refutation, Refuter
from proofcheck.documents.notation.retyping import as_typed
from proofcheck.documents.reasoning.cases import Case, Decision, Doubt, Slip, resting_on
from proofcheck.documents.reasoning.edits import lone_names
from proofcheck.documents.reasoning.evidence import (
    is_beyond_mending,
    is_evidence,
    is_slight,
    may_be_a_slip,
)
from proofcheck.documents.reasoning.proofs import proved_in
from proofcheck.documents.reasoning.questions import Posing, ways_to_prove
from proofcheck.documents.reasoning.screens import ModelScreen, PointScreen, Screen
from proofcheck.documents.reasoning.slips import SlipFinder
from proofcheck.documents.reasoning.statements import Stated, unchecked_under
from proofcheck.models.display import summary
from proofcheck.proving.problem import Cost
from proofcheck.results.counterexample import Counterexample
from proofcheck.results.steps import Finding, Mend
from proofcheck.results.verdict import Verdict
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import rational_value
from proofcheck.terms.term import Kind, Term

_PARTIAL = "some equations of the document were left out of this model"
_MOST_PROOFS = 3  # of one corrected claim
_MOST_OTHER_WAYS = 2
_BLIND_UNITS = 900
_CLEAR_MARGIN = 100  # times what an estimate may be out by
_LARGEST_SEARCHED = 120  # nodes, of a claim with its hypotheses


def usually_positive(written: Term) -> tuple[Kind, ...]:
    """Authors seldom say that a rate or a variance is positive."""
    if written.args[0].op is Op.SYMBOL and (rational_value(written.args[-1]) or 0) < 0:
        return ()
    return (Kind.FIXED,) if written.op is Op.EQ else (Kind.FIXED, Kind.RANDOM)


def suspect_in_model(case: Case, failing: Posing, refutation: Refutation) -> Decision | None:
    if not may_be_a_slip(case, failing):
        return None
    slip = _slip(case, failing, ModelScreen(failing, refutation))
    return _flagged(case, failing, slip, refutation.shown()) if slip else None


def suspect_at_points(case: Case, failing: Posing, screen: PointScreen) -> Decision | None:
    """An exact counterexample is sought only once there is a slip to show it for."""
    slip = _slip(case, failing, screen) if may_be_a_slip(case, failing) else None
    if slip is None:
        return None
    # The corrected claim is proved, and holds at this point, which bears the estimate out.
    point, claim = screen.points[0], failing.question.claim
    if point.holds(claim) is None:
        return _flagged(case, failing, slip, point.shown(claim))
    if refutation := Refuter(failing.question).briefly():
        return _flagged(case, failing, slip, refutation.shown())
    is_clear = point.holds(claim, _CLEAR_MARGIN) is False
    return _flagged(case, failing, slip, point.shown(claim)) if is_clear else None


def suspect_in_part(case: Case, tried: Posing | None = None) -> Decision | None:
    """Against the row above, or with the other values that its terms were given.

    An equation that is left out may make a term vanish or two names equal, but hardly turns a sign
    or a number. `tried` is the posing in which it has failed, if a model was found for that.
    """
    if case.written.op is not Op.EQ or case.doubt is Doubt.MUCH:
        return None
    wary = replace(case, doubt=Doubt.SOME, is_partial=True)
    for found in _in_other_ways(wary, tried):
        if found and (model := found.finding.counterexample):
            shown = replace(model, notes=(*model.notes, _PARTIAL))
            return replace(found, finding=replace(found.finding, counterexample=shown))
    return None


def _in_other_ways(case: Case, tried: Posing | None) -> Iterator[Decision | None]:
    written, setting = case.written, case.setting
    part = replace(setting, stated=[s for s in setting.stated if s.head or s.term.op is not Op.EQ])
    seen = {tried.key: tried.expanded} if tried else {}
    for equations, given in ((setting.definitions, setting.above), (setting.equations, ())):
        supposed = (*given, *setting.lingering)
        posing = part.posed(written, equations, supposed, usually_positive(written))
        if posing.key not in seen and _is_promising(case, posing):
            yield _suspect(case, posing)
        seen[posing.key] = posing.expanded
    if setting.lingering:  # which the ways below leave out
        return
    # A definition may spoil a step that was meant without it, as under a derivative.
    ways = {way.expanded: way for way in reversed([*ways_to_prove(written, setting)])}
    new = (way for way in reversed(ways.values()) if way.expanded not in seen.values())
    for way in islice((way for way in new if _is_promising(case, way)), _MOST_OTHER_WAYS):
        if (screen := PointScreen(way)).points:
            yield suspect_at_points(case, way, screen)


def _is_promising(case: Case, posing: Posing) -> bool:
    """No change of a sign or a number gets rid of a name."""
    return not lone_names(posing) and may_be_a_slip(case, posing)


def _suspect(case: Case, posing: Posing) -> Decision | None:
    if (screen := PointScreen(posing)).points:
        return suspect_at_points(case, posing, screen)
    if screen.has_held or posing.size > _LARGEST_SEARCHED or is_beyond_mending(posing):
        return None
    refutation = Refuter(posing.question).briefly()
    return suspect_in_model(case, posing, refutation) if refutation else None


def _slip(case: Case, failing: Posing, screen: Screen) -> Slip | None:
    is_narrow = case.written.op is Op.EQ and failing.domains.guessed_positive
    kinds = (Kind.FIXED,) if is_narrow else ()

    def is_wanted(slip: Slip) -> bool:
        return is_evidence(slip, case, failing) and not (case.is_partial and slip.is_whole_side)

    def is_proved(slip: Slip, has_held: bool) -> bool:
        if has_held:
            return proved_in(_sure_ways(case, slip, kinds), _MOST_PROOFS) is not None
        # An edit must not win by leaving the claim undefined, so only the old one is presupposed.
        if not all(_is_sure(stated, case, slip) for stated in unchecked_under(failing.used)):
            return False
        question = replace(failing.question, claim=failing.view(slip.claim), units=_BLIND_UNITS)
        return bool(proof(question, Support(), Cost.LOW)) and not is_contradictory(question)

    finder = SlipFinder(case, failing, screen, is_proved)
    if case.after_slip:
        echo = Slip(case.after_slip, how="once the step before it is corrected")
        if finder.holds(echo):
            return echo
    return finder.first(is_wanted)


def _sure_ways(case: Case, slip: Slip, kinds: tuple[Kind, ...]) -> Iterator[Posing]:
    """For proving a corrected claim, on the strength of nothing that is in doubt."""
    stated = [each for each in case.setting.stated if each.name or not each.is_doubtful]
    sure = replace(case.setting, stated=stated, lingering=())
    for way in chain(
        *(ways_to_prove(slip.claim, sure, each) for each in dict.fromkeys((kinds, ())))
    ):
        if all(_is_sure(each, case, slip) for each in (*way.used, *unchecked_under(way.used))):
            yield way


def _is_sure(stated: Stated, case: Case, slip: Slip) -> bool:
    """A formula that may be for another case is meant here too if, but for a sign or a number,
    algebra goes on from it or its theorem states it."""
    if not stated.is_doubtful:
        return True
    is_formula = stated.head is not None and bool(stated.term.args[1].symbols)
    is_meant = (case.is_theorem or (case.is_link and not case.is_headed)) and not slip.is_whole_side
    return is_formula and is_meant and (not slip.edit or is_slight(slip.edit.old, slip.edit.new))


def _flagged(case: Case, failing: Posing, slip: Slip, shown: Counterexample) -> Decision:
    basis = unchecked_under(failing.used)
    mend = Mend("edit", slip.advice, as_typed(case.relation, slip.claim))
    finding = Finding(
        Verdict.SUSPECT, summary(shown), "search", counterexample=shown, mends=(mend,)
    )
    return Decision(resting_on(finding, basis), basis, slip, is_echo=slip.claim is case.after_slip)
