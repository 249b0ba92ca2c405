"""Proving a relation, in each of the ways in which the document may mean it to follow."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from proofcheck.checking.consistency import is_contradictory
from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.provisos import with_provisos
from proofcheck.checking.refutation import Refuter
from proofcheck.documents.notation.symbols import is_inferred
from proofcheck.documents.numeric.points import seems_to_hold
from proofcheck.documents.reasoning.cases import Decision, resting_on
from proofcheck.documents.reasoning.expansion import has_idle_derivative, hides_dependence
from proofcheck.documents.reasoning.questions import Posing, Setting, ways_to_prove
from proofcheck.documents.reasoning.statements import unchecked_under
from proofcheck.proving.calculus.analysis import is_infinitary
from proofcheck.proving.problem import Cost
from proofcheck.terms.build import REAL
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

LARGEST_CLAIM = 3_000  # nodes, with definitions put in
_MOST_PROOFS = 4
_PATIENT_UNITS = 6_000  # for a step that is likely to hold
_DIVERGENCE_UNITS = 300
_SHORT, _LONG = 30, 80  # nodes
_DOUBTING_UNITS = 900  # for a long question that no model was seen to bear out
# To strike from `provided` a condition that is known to be satisfiable, in a short claim or not.
_PROVISO_UNITS = {True: 400, False: 39}


def proved(written: Term, setting: Setting) -> Decision | None:
    return proved_in(ways_to_prove(written, setting))


def proved_as_varying(written: Term, setting: Setting) -> Decision | None:
    """With no name held constant that is defined from a variable of the calculus in it."""
    ways = ways_to_prove(written, setting)
    return proved_in(w for w in ways if not hides_dependence(w.expanded, setting.definitions))


def proved_in(ways: Iterable[Posing], proofs: int = _MOST_PROOFS) -> Decision | None:
    tried: set[tuple[Term, ...]] = set()
    for posing in ways:
        question = posing.question
        if (
            posing.key in tried
            or question.claim.size > LARGEST_CLAIM
            or has_idle_derivative(posing.expanded)
        ):
            continue
        tried.add(posing.key)
        if has_lone_unknown(question) or (held := seems_to_hold(question)) is False:
            continue
        was_met, is_identity = bool(held), held and question.claim.op is Op.EQ
        if not is_identity:
            refuter = Refuter(question)
            if refuter.quickly():
                continue
            was_met |= refuter.passed > 0
        if not was_met and posing.size > _LONG:
            question = question.within(_DOUBTING_UNITS)
        outcome = proof(question, Support(), Cost.LOW)
        if outcome and (decision := _accepted(outcome, posing, was_met)):
            return decision
        # If it lacks nothing, more of the document is unlikely to help the prover.
        if (proofs := proofs - (2 if is_identity else 1)) <= 0:
            break
    return None


def patiently_proved(whole: Posing, was_met: bool) -> Decision | None:
    outcome = proof(replace(whole.question, units=_PATIENT_UNITS), Support(), Cost.HIGH)
    return _accepted(outcome, whole, was_met) if outcome else None


def has_lone_unknown(question: Question) -> bool:
    """Whether it applies, just once, a function of which nothing is known."""
    known = {name for hypothesis in question.hypotheses for name in hypothesis.term.symbols}
    uses = Counter(part.args[0] for part in occurrences(question.claim) if part.op is Op.APPLY)
    return question.claim.op is Op.EQ and any(
        count == 1
        and is_inferred(name)
        and name not in known
        and name.args[0] is REAL
        and not name.random
        for name, count in uses.items()
    )


def _accepted(outcome: Outcome, posing: Posing, was_met: bool) -> Decision | None:
    """None if it holds only because nothing meets what was assumed."""
    question = posing.question
    # An estimate can settle on a value where a limit or a series has none.
    may_diverge = was_met and any(map(is_infinitary, question.claim.subterms()))
    if may_diverge and is_contradictory(question.within(_DIVERGENCE_UNITS)):
        return None
    if was_met:
        question = replace(question, units=_PROVISO_UNITS[question.claim.size < _SHORT])
    elif question.hypotheses and is_contradictory(question):
        return None
    finding = with_provisos(outcome, question, was_met).finding
    finding = replace(finding, provided=(*map(show, posing.customary), *finding.provided))
    basis = unchecked_under(posing.used)
    return Decision(resting_on(finding, basis), basis) if finding.verdict.accepted else None


def occurrences(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args if term.op not in (Op.SYMBOL, Op.CALL) else ():
        yield from occurrences(arg)
