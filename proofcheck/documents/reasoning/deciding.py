"""The verdict on one relation of a document. The checker proves and refutes; this chooses what
to ask it, and whether a failure is evidence enough to raise."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

from proofcheck.checking.mending.mends import mends
from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.refutation import Refutation, Refuter
from proofcheck.checking.truth import decide, is_contradictory, refuted, with_provisos
from proofcheck.documents.notation.symbols import is_inferred
from proofcheck.documents.reasoning.domains import is_free_index
from proofcheck.documents.reasoning.expansion import has_idle_derivative, is_scalar
from proofcheck.documents.reasoning.questions import (
    Posing,
    Setting,
    fullest,
    sure_ways,
    ways_to_prove,
)
from proofcheck.documents.reasoning.slips import Slip, SlipFinder
from proofcheck.documents.reasoning.statements import Stated, unchecked_under
from proofcheck.models.search import obstacle
from proofcheck.proving.problem import Cost
from proofcheck.results.steps import Finding, Mend
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import HALF, ONE, REAL, ZERO, add, eq, number
from proofcheck.terms.ops import COMPARISONS, MOMENTS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.sets import rational_value
from proofcheck.terms.term import Kind, Sort, Term
from proofcheck.terms.unfold import unfold

_LARGEST_CLAIM = 3_000  # nodes, with definitions put in
_MOST_PROOFS = 5
_SMALL = 150
_LACKING = "it does not follow from what was read of the document"
_PARTIAL = "equations of the document that no model could be built for were left out"
_PATIENT_UNITS = 6_000  # for a step that has held in several models
_SMALLEST_INEQUALITY = 8  # nodes. A smaller one that stands alone is more likely a condition


class Doubt(IntEnum):
    """How likely it is that context which was not read would explain a failure."""

    NONE = auto()
    SOME = auto()  # only a sign, a number or an operator is flagged
    MUCH = auto()  # nothing is


@dataclass(frozen=True)
class Case:
    written: Term
    setting: Setting
    guessed: bool
    doubt: Doubt = Doubt.NONE
    sides: Sequence[int] = (1, 0)  # those at which a slip is looked for
    is_link: bool = False  # of a longer chain
    following: Term | None = None  # the next link
    after_slip: Term | None = None  # the claim, with its left side as the link before was mended


@dataclass(frozen=True)
class Decision:
    finding: Finding
    basis: tuple[Stated, ...] = ()
    slip: Slip | None = field(default=None, repr=False)
    is_echo: bool = False  # of the slip in the link before

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict


def undecided(message: str, *mends: Mend) -> Decision:
    return Decision(Finding(Verdict.UNKNOWN, message, mends=mends))


def decided(case: Case) -> Decision:
    written, setting = case.written, case.setting
    whole = fullest(written, setting)
    if whole.question.claim.size > _LARGEST_CLAIM:
        return undecided("with its definitions put in, it is too large")
    if found := proved(written, setting):
        return found
    if has_idle_derivative(whole.expanded):
        return undecided("the document does not say how what is differentiated varies")
    refuter = Refuter(whole.question)
    names = (name for term in whole.key for name in term.symbols)
    if not (case.guessed or whole.is_doubtful or any(map(is_inferred, names))):
        return _declared(case, whole, refuter)
    if _has_lone_unknown(whole.question) and not _are_close(whole.expanded, 0):
        return undecided(_LACKING)
    if any(map(_pins_a_law_vaguely, whole.stated)):
        return _suspect_in_part(case) or undecided(_LACKING)
    if not _searched(refuter) and not refuter.thoroughly():
        # Only what has held in several models is worth a longer search for a proof.
        patient = replace(whole.question, units=_PATIENT_UNITS)
        is_likely = refuter.passed > 2 and not setting.lingering
        outcome = proof(patient, Support(), Cost.HIGH) if is_likely else None
        found = _accepted(outcome, whole, refuter) if outcome else None
        if not found and not refuter.passed and whole.hypotheses:
            found = _suspect_in_part(case)
        return found or undecided("neither a proof nor a counterexample was found")
    if (
        any(p.op is Op.DERIVATIVE and not p.args[-1].loose for p in whole.expanded.subterms())
        and len(whole.expanded.symbols) > 1
    ):
        return undecided(_LACKING)
    return _failing(case, whole, refuter)


def _pins_a_law_vaguely(hypothesis: Term) -> bool:
    """As `E[X] = integral(x f(x))`, for which the search for a model is long and in vain."""
    is_about_law = hypothesis.op is Op.EQ and hypothesis.contains(*MOMENTS)
    over_a_set = any(name.sort is Sort.SET for name in hypothesis.symbols)
    return is_about_law and (over_a_set or hypothesis.contains(Op.INTEGRAL))


def _searched(refuter: Refuter) -> Refutation | None:
    """Harder only where the hypotheses pin down a law, which random models seldom meet."""
    if found := refuter.briefly():
        return found
    obligation = refuter.obligation
    pins_a_law = any(h.op is Op.EQ and h.contains(Op.EXPECT) for h in obligation.hypotheses)
    is_small = sum(term.size for term in (obligation.claim, *obligation.hypotheses)) < _SMALL
    return refuter.by_solver() if pins_a_law and is_small and not obstacle(obligation) else None


def proved(written: Term, setting: Setting) -> Decision | None:
    tried: set[tuple[Term, ...]] = set()
    proofs = _MOST_PROOFS
    for posing in ways_to_prove(written, setting):
        question = posing.question
        if (
            posing.key in tried
            or question.claim.size > _LARGEST_CLAIM
            or has_idle_derivative(posing.expanded)
        ):
            continue
        tried.add(posing.key)
        if _has_lone_unknown(question):
            continue
        refuter = Refuter(question)
        if proofs and not refuter.quickly():
            proofs -= 1
            outcome = proof(question, Support(), Cost.LOW)
            if outcome and (decision := _accepted(outcome, posing, refuter)):
                return decision
    return None


def _has_lone_unknown(question: Question) -> bool:
    """Whether it applies, just once, a function of which nothing is known."""
    known = {name for hypothesis in question.hypotheses for name in hypothesis.term.symbols}
    uses = Counter(part.args[0] for part in _occurrences(question.claim) if part.op is Op.APPLY)
    return question.claim.op is Op.EQ and any(
        count == 1
        and is_inferred(name)
        and name not in known
        and name.args[0] is REAL
        and not name.random
        for name, count in uses.items()
    )


def _accepted(outcome: Outcome, posing: Posing, refuter: Refuter) -> Decision | None:
    """None if it holds only because nothing meets what was assumed."""
    question = posing.question
    if not refuter.passed and question.hypotheses and is_contradictory(question):
        return None
    finding = with_provisos(outcome, question, was_met=refuter.passed > 0).finding
    finding = replace(finding, provided=(*map(show, posing.customary), *finding.provided))
    basis = unchecked_under(posing.used)
    return Decision(resting_on(finding, basis), basis) if finding.verdict.accepted else None


def resting_on(finding: Finding, basis: Sequence[Stated]) -> Finding:
    return replace(
        finding, assumed=tuple(f"line {s.line}: {s.text}" if s.line else s.text for s in basis)
    )


def _declared(case: Case, whole: Posing, refuter: Refuter) -> Decision:
    """Nothing in it was guessed, so it gets what a step of a proof file gets."""
    question, basis = replace(whole.question, units=None), unchecked_under(whole.used)
    refutation = refuter.quickly()
    finding = (
        refuted(question, refutation) if refutation else decide(question, refuter, tuple)
    ).finding
    if finding.verdict is Verdict.REFUTED and refuter.found:
        if case.doubt is Doubt.MUCH:
            return undecided("it fails, but the prose may not assert it, or only under a condition")
        finding = replace(
            finding, mends=_value(case.written) or mends(question, case.written, refuter.found)
        )
    if finding.verdict.accepted and whole.hypotheses and is_contradictory(question):
        return undecided("the statements that bear on it contradict each other")
    return Decision(resting_on(finding, basis), basis)


def _value(written: Term) -> tuple[Mend, ...]:
    """For a worked sum, what it comes to."""
    is_worked = written.op is Op.EQ and written.args[1].op is Op.NUMBER
    value = rational_value(written.args[0]) if is_worked else None
    if value is None:
        return ()
    corrected = show(eq(written.args[0], number(value)))
    return (Mend("edit", f"the left side is {show(number(value))}", corrected),)


def _failing(case: Case, whole: Posing, refuter: Refuter) -> Decision:
    written = case.written
    if not _compares_numbers(written):
        return undecided(_LACKING)
    narrow = fullest(written, case.setting, _usually_positive(written))
    names = [n.data.text for n in narrow.domains.guessed_positive if n in narrow.expanded.symbols]
    refutation = _searched(Refuter(narrow.question)) if names else None
    if names and not refutation and proof(narrow.question, Support(), Cost.LOW):
        advice = Mend("hypothesis", f"holds for positive {', '.join(names)}", show(written))
        if not is_contradictory(narrow.question):
            return undecided(_LACKING, advice)
    failing, refutation = (narrow, refutation) if refutation else (whole, refuter.found)
    return (refutation and _suspect(case, failing, refutation)) or undecided(_LACKING)


def _compares_numbers(written: Term) -> bool:
    return written.op in COMPARISONS - {Op.NE} and written.args[0].sort is Sort.VALUE


def _usually_positive(written: Term) -> tuple[Kind, ...]:
    """Authors seldom say that a rate or a variance is positive."""
    return (Kind.FIXED,) if written.op is Op.EQ else (Kind.FIXED, Kind.RANDOM)


def _suspect_in_part(case: Case) -> Decision | None:
    """No model of all the stated equations could be built, as where one has an integral.

    An equation may make a term vanish or two names equal, but hardly turns a sign or a number.
    """
    written, setting = case.written, case.setting
    if written.op is not Op.EQ or not _compares_numbers(written) or setting.lingering:
        return None
    wary, kinds = replace(case, doubt=max(case.doubt, Doubt.SOME)), _usually_positive(written)
    stated = [s for s in setting.stated if s.head or s.term.op is not Op.EQ]
    choices = [(setting.definitions, setting.above), (setting.equations, ())]
    for equations, given in choices:
        posing = Posing(written, replace(setting, stated=stated), equations, given, kinds)
        refuter = Refuter(posing.question)
        refutation = refuter.briefly() or refuter.thoroughly()
        found = _suspect(wary, posing, refutation, is_partial=True) if refutation else None
        if found and found.finding.counterexample:
            model = found.finding.counterexample
            shown = replace(model, notes=(*model.notes, _PARTIAL))
            return replace(found, finding=replace(found.finding, counterexample=shown))
    return None


def _suspect(
    case: Case, failing: Posing, refutation: Refutation, is_partial: bool = False
) -> Decision | None:
    written = case.written
    is_small = not case.is_link and failing.expanded.size < _SMALLEST_INEQUALITY
    if case.doubt is Doubt.MUCH or (is_small and written.op is not Op.EQ):
        return None
    if not _are_close(failing.expanded) and not failing.hypotheses:
        return None
    kinds = (Kind.FIXED,) if written.op is Op.EQ and failing.domains.guessed_positive else ()
    finder = SlipFinder(written, failing, refutation, sure_ways(written, case.setting, kinds))

    def is_wanted(slip: Slip) -> bool:
        return _is_evidence(slip, case, failing) and not (is_partial and slip.edit is None)

    slip: Slip | None
    if case.after_slip and finder.holds(case.after_slip):
        slip = Slip(case.after_slip, "holds once the step before it is corrected")
    else:
        slip = finder.first(case.sides, is_wanted, case.following)
    if slip is None:
        return None
    basis = unchecked_under(failing.used)
    finding = refuted(failing.question, refutation).finding
    if finding.verdict is not Verdict.REFUTED:
        return Decision(finding)
    mend = Mend("edit", slip.advice, show(slip.claim))
    finding = resting_on(replace(finding, verdict=Verdict.SUSPECT, mends=(mend,)), basis)
    return Decision(finding, basis, slip, is_echo=slip.claim is case.after_slip)


def _are_close(claim: Term, most: int = 2) -> bool:
    """One edit cannot reconcile two sides of which each has several names of its own."""
    left, right = ({*side.symbols} for side in (claim.args[0], claim.args[-1]))
    return min(len(left - right), len(right - left)) <= most


def _unknowns(term: Term) -> list[int]:
    """Its parts that context might make 0 or 1, such as a covariance or a density's integral."""
    return sorted(
        part.op if part.op is not Op.APPLY else part.args[0].key
        for part in _occurrences(term)
        if part.op in (*MOMENTS, Op.INTEGRAL, Op.LIMIT)
        or (
            part.op is Op.APPLY
            and is_inferred(part.args[0])
            and part.args[0].args[-1].op is not Op.RANGE
        )
    )


def _occurrences(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args if term.op not in (Op.SYMBOL, Op.CALL) else ():
        yield from _occurrences(arg)


def _is_variant(one: str, other: str) -> bool:
    """As `h` is of `h_0` or of `\\hat{h}`. Authors let the plain letter stand for either."""
    plain, decorated = sorted((one, other), key=len)
    return decorated.startswith((f"{plain}_", f"{plain}^", f"\\hat{{{plain}}}"))


def _is_evidence(slip: Slip, case: Case, failing: Posing) -> bool:
    """Whether the edit is likelier to undo a slip than to stand in for context."""
    written = case.written
    is_restatement = any(
        unfold(s.term) is unfold(slip.claim)
        for s in (*case.setting.constraints, *case.setting.above)
    )
    if is_restatement and not case.is_link and len(case.sides) > 1:
        return False
    if slip.edit is None:
        return case.doubt is Doubt.NONE or not failing.hypotheses
    old, new = slip.edit.old, slip.edit.new
    if (
        written.op is not Op.EQ
        and new.size != old.size
        and not all(s.symbols for s in written.args)
    ):
        return False  # a square or an absolute value would make anything at least 0
    if old.op in MOMENTS and new.op is old.op and len(new.args[-1].args) < len(old.args[-1].args):
        return False  # a condition that does not belong is more often loose notation
    if ZERO in written.args and written.op is Op.EQ and old is not ZERO:
        # Too many edits make a product 0 or a sum empty, and `... = 0` is often a constraint.
        is_sign = old.op is new.op is Op.ADD and len(old.args) == len(new.args)
        return case.is_link and (is_sign or (old.op is new.op is Op.NUMBER and new is not ZERO))
    if is_free_index(old) and not case.is_link:
        return False  # it relates two members, as a condition of symmetry does
    if new is ZERO and slip.claim.size < written.size:
        return False  # a number that context may supply has been dropped
    if new.op is Op.POW and new.args == (old, HALF) and (old.op is Op.POW or len({*old.args}) == 1):
        return False
    if old.op is new.op is Op.SYMBOL and _is_variant(old.data.text, new.data.text):
        return False
    if case.doubt is Doubt.SOME:
        return {*old.symbols} == {*new.symbols} and _unknowns(old) == _unknowns(new)
    return len(_unknowns(old)) == len(_unknowns(new)) and bool(written.symbols or not failing.used)


def unbounded(case: Case) -> Decision:
    """Infinity is no number to the checker, but what provably equals a number is not infinite."""
    value = case.written.args[0]
    names = [
        name for name in fullest(eq(value, ZERO), case.setting).expanded.symbols if is_scalar(name)
    ]
    for finite in (ZERO, ONE, *names[:_MOST_PROOFS]) if case.doubt is not Doubt.MUCH else ():
        corrected = eq(value, finite)
        found = proved(corrected, case.setting)
        if found and not found.finding.provided:
            whole = fullest(eq(finite, add(finite, ONE)), case.setting)
            if model := Refuter(whole.question).briefly():
                shown = replace(model.shown(), right=show(case.written.args[1]))
                mend = Mend("edit", f"holds with {show(finite)} for {shown.right}", show(corrected))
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
