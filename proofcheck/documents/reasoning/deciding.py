"""The verdict on one relation of a document. The checker proves and refutes; this chooses what
to ask it."""

from dataclasses import replace

from proofcheck.checking.consistency import is_contradictory
from proofcheck.checking.mending.mends import mends
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.provisos import with_provisos
from proofcheck.checking.refutation import Refutation, Refuter
from proofcheck.checking.truth import decide, refuted
from proofcheck.documents.notation.retyping import as_typed
from proofcheck.documents.notation.symbols import is_inferred
from proofcheck.documents.numeric.points import seems_to_hold
from proofcheck.documents.reasoning.cases import (
    LACKING,
    Case,
    Decision,
    Doubt,
    resting_on,
    undecided,
)
from proofcheck.documents.reasoning.evidence import is_beyond_mending, may_be_a_slip
from proofcheck.documents.reasoning.expansion import has_idle_derivative, is_scalar
from proofcheck.documents.reasoning.proofs import LARGEST_CLAIM, patiently_proved, proved
from proofcheck.documents.reasoning.questions import Posing, fullest
from proofcheck.documents.reasoning.screens import PointScreen
from proofcheck.documents.reasoning.statements import unchecked_under
from proofcheck.documents.reasoning.suspicions import (
    suspect_at_points,
    suspect_in_model,
    suspect_in_part,
    usually_positive,
)
from proofcheck.models.search import obstacle
from proofcheck.proving.problem import Cost
from proofcheck.results.steps import Mend
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import ONE, ZERO, add, eq, number
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.sets import rational_value
from proofcheck.terms.term import Sort, Term

_SMALL = 110  # nodes, of a claim with its hypotheses, up to which the longer searches pay
_SMALL_IDENTITY = 60
_SMALL_INEQUALITY = 250  # a false one may hold in nearly every model
_MOST_FINITE_VALUES = 5


def decided(case: Case) -> Decision:
    written, setting = case.written, case.setting
    if found := proved(written, setting):
        return found
    whole = fullest(written, setting)
    if whole.question.claim.size > LARGEST_CLAIM:
        return undecided("with its definitions put in, it is too large")
    if has_idle_derivative(whole.expanded):
        return undecided("the document does not say how what is differentiated varies")
    names = (name for term in whole.key for name in term.symbols)
    if not (case.relation.guessed or whole.is_doubtful or any(map(is_inferred, names))):
        return _declared(case, whole)
    if any(map(_pins_a_law_vaguely, whole.stated)):
        return suspect_in_part(case) or undecided(LACKING)
    return _guessed(case, whole)


def _guessed(case: Case, whole: Posing) -> Decision:
    """Something in it was inferred, so a counterexample alone is not enough."""
    written, setting = case.written, case.setting
    may_flag = may_be_a_slip(case, whole)
    narrow = fullest(written, setting, usually_positive(written)) if may_flag else whole
    if (screen := PointScreen(narrow)).points:
        found = suspect_at_points(case, narrow, screen)
        return found or suspect_in_part(case, narrow) or undecided(LACKING)
    if is_beyond_mending(whole):
        return suspect_in_part(case, narrow) or undecided(LACKING)
    refuter, is_worth_a_search = Refuter(whole.question), may_flag and not screen.has_held
    if refutation := _searched(refuter) if is_worth_a_search else refuter.quickly():
        return _failing(case, whole, narrow, refutation) if may_flag else undecided(LACKING)
    has_held = refuter.passed > 2 or (
        screen.has_held if screen.is_suited else bool(seems_to_hold(narrow.question))
    )
    # Under a table of chances no model may be found, though the solver found none that fails.
    is_likely = has_held or (is_worth_a_search and _pins_a_finite_law(refuter.obligation))
    is_small = whole.size < (_SMALL_IDENTITY if screen.has_held else _SMALL)
    found = None
    if is_likely and is_small and not setting.lingering:
        found = patiently_proved(whole, has_held)
    if not (found or has_held or refuter.passed) and whole.used:
        found = suspect_in_part(case)
    return found or undecided("neither a proof nor a counterexample was found")


def _pins_a_law_vaguely(hypothesis: Term) -> bool:
    """As `E[X] = integral(x f(x))`, for which the search for a model is long and in vain."""
    is_about_law = hypothesis.op is Op.EQ and hypothesis.contains(*MOMENTS)
    over_a_set = any(name.sort is Sort.SET for name in hypothesis.symbols)
    return is_about_law and (over_a_set or hypothesis.contains(Op.INTEGRAL))


def _pins_a_finite_law(obligation: Obligation) -> bool:
    pins_a_law = any(h.op is Op.EQ and h.contains(Op.EXPECT) for h in obligation.hypotheses)
    return pins_a_law and not obstacle(obligation)


def _searched(refuter: Refuter) -> Refutation | None:
    """Harder only where that has a chance, as where the hypotheses pin down a law."""
    if found := refuter.briefly():
        return found
    obligation = refuter.obligation
    most = _SMALL if obligation.claim.op is Op.EQ else _SMALL_INEQUALITY
    if sum(term.size for term in (obligation.claim, *obligation.hypotheses)) >= most:
        return None
    if _pins_a_finite_law(obligation) and (found := refuter.by_solver()):
        return found
    is_about_chance = any(name.random for name in obligation.claim.symbols)
    return refuter.thoroughly() if refuter.passed or is_about_chance else None


def _declared(case: Case, whole: Posing) -> Decision:
    """Nothing in it was guessed, so it gets what a step of a proof file gets."""
    question, basis = replace(whole.question, units=None), unchecked_under(whole.used)
    refuter = Refuter(whole.question)
    refutation = refuter.quickly()
    outcome = refuted(question, refutation) if refutation else decide(question, refuter, tuple)
    if outcome.verdict.accepted:
        outcome = with_provisos(outcome, question, refuter.passed > 0)
    finding = outcome.finding
    if finding.verdict is Verdict.ERROR:  # which in a document is kept for annotations
        return undecided(finding.message)
    if finding.verdict is Verdict.REFUTED and refuter.found:
        if case.doubt is Doubt.MUCH:
            return undecided("it fails, but the prose may not assert it, or only under a condition")
        may_lack_context = case.doubt is Doubt.SOME and whole.expanded.symbols
        if may_lack_context and not _failing(case, whole, whole, refuter.found).verdict.flagged:
            return undecided("it fails as declared, but the prose may say more of its names")
        finding = replace(
            finding, mends=_value(case) or mends(question, case.written, refuter.found)
        )
    if finding.verdict.accepted and whole.hypotheses and is_contradictory(question):
        return undecided("the statements that bear on it contradict each other")
    return Decision(resting_on(finding, basis), basis)


def _value(case: Case) -> tuple[Mend, ...]:
    """For a worked sum, what it comes to."""
    written = case.written
    is_worked = written.op is Op.EQ and written.args[1].op is Op.NUMBER
    value = rational_value(written.args[0]) if is_worked else None
    if value is None:
        return ()
    corrected = as_typed(case.relation, eq(written.args[0], number(value)))
    return (Mend("edit", f"the left side is {show(number(value))}", corrected),)


def _failing(case: Case, whole: Posing, narrow: Posing, refutation: Refutation) -> Decision:
    names = [n.data.text for n in narrow.domains.guessed_positive if n in narrow.expanded.symbols]
    if names and (among_positives := Refuter(narrow.question).briefly()):
        whole, refutation = narrow, among_positives
    elif names and proof(narrow.question, Support(), Cost.LOW):
        advice = Mend("hypothesis", f"holds for positive {', '.join(names)}", show(case.written))
        if not is_contradictory(narrow.question):
            return undecided(LACKING, advice)
    found = suspect_in_model(case, whole, refutation)
    return found or suspect_in_part(case, narrow) or undecided(LACKING)


def unbounded(case: Case) -> Decision:
    """Infinity is no number to the checker, but what provably equals a number is not infinite."""
    value = case.written.args[0]
    names = [
        name for name in fullest(eq(value, ZERO), case.setting).expanded.symbols if is_scalar(name)
    ]
    for finite in (ZERO, ONE, *names[:_MOST_FINITE_VALUES]) if case.doubt is not Doubt.MUCH else ():
        corrected = eq(value, finite)
        found = proved(corrected, case.setting)
        if found and not found.finding.provided:
            whole = fullest(eq(finite, add(finite, ONE)), case.setting)
            if model := Refuter(whole.question).briefly():
                shown = replace(model.shown(), right=show(case.written.args[1]))
                advice = f"holds with {show(finite)} for {shown.right}"
                mend = Mend("edit", advice, as_typed(case.relation, corrected))
                message = f"left is {show(finite)}, which is finite"
                return Decision(
                    replace(
                        found.finding,
                        verdict=Verdict.SUSPECT,
                        message=message,
                        counterexample=shown,
                        mends=(mend,),
                    )
                )
    return undecided("a claim that something is infinite is not checked")
