"""Whether a claim is true, whatever its reasons: the methods, in the order in which they pay."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from proofcheck.checking.consistency import absurd, has_model
from proofcheck.checking.legible import shown
from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question, connected
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.refutation import Refutation, Refuter
from proofcheck.checking.sizes import excess
from proofcheck.checking.small_models import why_they_may_mislead
from proofcheck.checking.tasks import Hypothesis, Role
from proofcheck.models.display import summary
from proofcheck.models.instantiate import verify
from proofcheck.proving.problem import Cost
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import ZERO, all_of, eq, gt, probability
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.ops import Op

_PAST_A_LIMIT = 5_000  # units
_CROWD = 24  # hypotheses
_WELL_TRIED = 12  # models. A claim that has passed in so many is seldom false
_GLANCE = 900  # units, which are enough for 19 of 20 cheap proofs, and less than most that fail


def decide(
    question: Question, refuter: Refuter, supports: Callable[[], Iterable[Support]]
) -> Outcome:
    """The quick search has been run. Earlier steps are asked for only if they seem to be needed."""
    is_crowded = len(question.hypotheses) > _CROWD
    first = question.with_nearest_hypotheses() if is_crowded else question
    if refuter.passed < _WELL_TRIED:
        first = first.within(_GLANCE)
    if found := proof(first, Support(), Cost.LOW):
        return found
    if refutation := refuter.moderately():
        return refuted(question, refutation)
    if first is not question and (found := proof(question, Support(), Cost.LOW)):
        return found
    limit = excess(question.claim, *(h.term for h in question.hypotheses))
    # Random models seldom meet many hypotheses at once, and are slow past a limit.
    if (limit or (is_crowded and not refuter.passed)) and (refutation := refuter.by_solver()):
        return refuted(question, refutation)
    if limit:
        found = proof(question.within(_PAST_A_LIMIT), Support(), Cost.HIGH)
        return found or Outcome(Finding(Verdict.UNKNOWN, limit))
    if refutation := refuter.thoroughly():
        return refuted(question, refutation)
    helps = list(supports())
    strong = [s for s in helps if all(lemma.verdict is Verdict.PROVED for lemma in s.lemmas)]
    # In a written proof the steps just before are likely to be the way; elsewhere they rarely are.
    nearest = strong if question.context.in_proof else []
    attempts = [*((support, Cost.LOW) for support in nearest), (Support(), Cost.HIGH)]
    attempts += [(support, Cost.LOW) for support in strong[:-1] if not nearest]
    for support, cost in attempts:
        if found := proof(question, support, cost):
            return found
    if refutation := refuter.by_solver() or refuter.stubbornly():
        return refuted(question, refutation)
    if strong and (found := proof(question, strong[-1], Cost.HIGH)):
        return found
    verification = verify(refuter.obligation)
    if refutation := refuter.accept(verification.model):
        return refuted(question, refutation)
    if verification.complete and not refuter.passed and _holds_for_want_of_a_model(question):
        why = "no model meets its hypotheses and defines its terms"
        return Outcome(Finding(Verdict.ERROR, why))
    doubt = None if verification.complete else why_they_may_mislead(refuter.obligation)
    if doubt and verification.bound is not None:
        why = f"it holds in every model up to size {verification.bound}, but {doubt}"
        return Outcome(Finding(Verdict.UNKNOWN, f"no general proof was found; {why}"))
    if verification.complete or verification.bound is not None:
        verdict = Verdict.PROVED if verification.complete else Verdict.VERIFIED
        finding = Finding(verdict, method="instantiation", bound=verification.bound)
        return Outcome(finding, frozenset(question.hypotheses))
    for support in (s for s in helps if s not in strong and not doubt):
        is_within_bounds = not any(_is_stretched(lemma, question) for lemma in support.lemmas)
        if is_within_bounds and (found := proof(question, support, Cost.HIGH)):
            return found
    return _where_values_are_likely(question) or _unknown(verification.reason, refuter.passed)


def _is_stretched(lemma: Lemma, question: Question) -> bool:
    """Whether other names or hypotheses may take a `verified` step beyond its bound."""
    is_same = set(question.hypotheses) == set(connected([question.claim], lemma.hypotheses))
    return lemma.verdict is not Verdict.PROVED and (lemma.fact.is_theorem or not is_same)


def refuted(question: Question, refutation: Refutation) -> Outcome:
    if line := question.context.unreadable:
        why = f"it fails as far as the hypotheses could be read, but line {line} could not be"
        return Outcome(Finding(Verdict.UNKNOWN, why))
    counterexample = refutation.shown()
    message = summary(counterexample)
    return Outcome(Finding(Verdict.REFUTED, message, "search", counterexample=counterexample))


def _holds_for_want_of_a_model(question: Question) -> bool:
    """Under a supposition that is allowed."""
    is_supposed = any(hypothesis.role is Role.SUPPOSED for hypothesis in question.hypotheses)
    return not is_supposed and verify(absurd(question).for_models[0]).complete


def _unknown(reason: str, passed: int) -> Outcome:
    tried = f"{passed} random instances passed" if passed else "no instance could be tried"
    why = f"no general proof was found, and finite instantiation gave up: {reason}; {tried}"
    return Outcome(Finding(Verdict.UNKNOWN, why))


def _where_values_are_likely(question: Question) -> Outcome | None:
    """Conditioning on a null value leaves a choice, and a claim may hold but for that."""
    givens = [p for p in question.claim.subterms() if p.op is Op.GIVEN and not p.loose]
    pins = [pinned for given in givens if (pinned := pinned_values(given))]
    conditions = tuple(
        dict.fromkeys(gt(probability(all_of(*map(eq, pin, pin.values()))), ZERO) for pin in pins)
    )
    if not conditions:
        return None
    added = tuple(Hypothesis(condition, Role.PRESUPPOSED) for condition in conditions)
    context = replace(question.context, hypotheses=(*question.context.hypotheses, *added))
    narrower = replace(question, context=context)
    found = proof(narrower, Support(), Cost.HIGH)
    if found is None or not has_model(narrower):
        return None
    return Outcome(
        replace(found.finding, provided=tuple(map(shown, conditions))),
        found.hypotheses,
        conditions,
    )
