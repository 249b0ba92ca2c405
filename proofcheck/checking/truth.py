"""Whether a claim is true, whatever its reasons: the methods, in the order in which they pay."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from proofcheck.checking.divergence import Doubt, doubts
from proofcheck.checking.legible import legible
from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question, connected, is_bounded, is_taken_to_exist
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.refutation import Refutation, Refuter
from proofcheck.checking.sizes import excess
from proofcheck.checking.small_models import why_they_may_mislead
from proofcheck.checking.tasks import Context, Hypothesis, Role
from proofcheck.models.display import summary
from proofcheck.models.instantiate import verify
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import prove
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import FALSE, TRUE, ZERO, all_of, conjuncts, eq, gt, probability
from proofcheck.terms.definedness import defined, pinned_values
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

_PAST_A_LIMIT = 5_000  # units
_CROWD = 24  # hypotheses
_GLANCE = 900  # units, which are enough for 19 of 20 cheap proofs, and less than most that fail


def decide(
    question: Question, refuter: Refuter, supports: Callable[[], Iterable[Support]]
) -> Outcome:
    """The quick search has been run. Earlier steps are asked for only if they seem to be needed."""
    is_crowded = len(question.hypotheses) > _CROWD
    first = question.with_nearest_hypotheses() if is_crowded else question
    if found := proof(first.within(_GLANCE), Support(), Cost.LOW):
        return found
    if refutation := refuter.moderately():
        return refuted(question, refutation)
    if found := proof(question, Support(), Cost.LOW):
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
        replace(found.finding, provided=tuple(map(_shown, conditions))),
        found.hypotheses,
        conditions,
    )


def has_model(question: Question) -> bool:
    """Whether a model of its hypotheses and presuppositions has been replayed."""
    refuter = Refuter(absurd(question))
    return bool(refuter.quickly() or refuter.thoroughly() or refuter.by_solver())


def is_contradictory(question: Question) -> bool:
    """Whether its hypotheses and presuppositions are proved to have no model."""
    impossible = absurd(question)
    if Refuter(impossible).quickly():
        return False
    return prove(impossible.for_prover(FALSE), EVERY_RULE, Cost.MIDDLE, question.units).proved


@lru_cache(maxsize=64)
def are_consistent(hypotheses: tuple[Term, ...]) -> bool:
    """Whether each set of them that shares names has a model that is quickly found."""
    left = [Hypothesis(term, Role.ASSUMED) for term in hypotheses]
    while left:
        question = Question(left[0].term, (), Context(hypotheses=tuple(left)))
        refuter = Refuter(absurd(question))
        if not (refuter.quickly() or refuter.by_solver()):
            return False
        met = set(question.hypotheses)
        left = [hypothesis for hypothesis in left if hypothesis not in met]
    return True


def absurd(question: Question) -> Question:
    """The claim `false`, under the hypotheses that bear on the question."""
    kept = (replace(hypothesis, role=Role.SUPPOSED) for hypothesis in question.hypotheses)
    return Question(FALSE, question.presupposed, replace(question.context, hypotheses=tuple(kept)))


def with_provisos(
    outcome: Outcome, question: Question, was_met: bool, written: Term | None = None
) -> Outcome:
    """List what an accepted step presupposes, and see that it is not accepted for want of a model.

    `was_met` if a model is known in which its terms are defined.
    """
    bare = replace(question, presupposed=())
    conditions = [
        condition
        for condition in question.conditions_of(*question.presupposed)
        if not prove(bare.for_prover(condition), EVERY_RULE, _cost_of(condition), bare.units).proved
    ]
    if conditions and not was_met:
        if is_contradictory(question):
            if is_contradictory(replace(bare, claim=all_of(*conditions))):
                return outcome
            needs = " and ".join(map(_shown, conditions))
            return Outcome(
                Finding(Verdict.ERROR, f"it is defined in no model, since it needs {needs}")
            )
        doubtful = [c for c in conditions if c.contains(Op.CONVERGES)]
        if doubtful and not has_model(question):
            needed = _shown(doubtful[0])
            why = f"it holds where it is defined, but no model was found in which {needed}"
            return Outcome(Finding(Verdict.UNKNOWN, why))
    for doubt in () if was_met else doubts(question):
        if all(map(is_contradictory, doubt.tests)):
            if is_contradictory(bare):
                return outcome
            return _diverging(doubt)
    granted = _taken_to_exist(written or question.claim, question) if question.presupposed else []
    listed = (*map(_shown, conditions), *granted, *outcome.finding.provided)
    return replace(outcome, finding=replace(outcome.finding, provided=tuple(dict.fromkeys(listed))))


def _diverging(doubt: Doubt) -> Outcome:
    named = _shown(doubt.expectation)
    if doubt.is_decisive:
        return Outcome(Finding(Verdict.ERROR, f"it is defined in no model, since {named} diverges"))
    why = f"it holds where it is defined, but {named} seems to diverge under the given law"
    return Outcome(Finding(Verdict.UNKNOWN, why))


def _shown(unfolded: Term) -> str:
    return show(legible(unfolded))


def _cost_of(condition: Term) -> Cost:
    return Cost.MIDDLE if condition.contains(Op.CONVERGES) else Cost.FREE


def _taken_to_exist(written: Term, question: Question) -> list[str]:
    """The outermost moments that might not exist, named as the author named them."""
    names, pending = [], [written]
    for part in pending:
        if part.op in (*MOMENTS, Op.ENTROPY, Op.INFORMATION):
            whole = unfold(part) if not part.loose else TRUE
            claims = (c for c in conjuncts(defined(whole)) if c.op is Op.CONVERGES)
            granted = (c.args[0] for c in claims if is_taken_to_exist(c.args[0], question.context))
            if part.op is not Op.PROBABILITY and not all(is_bounded(t.args[0]) for t in granted):
                names.append(show(part))
                continue
        if part.op is not Op.SYMBOL:
            pending += (arg for arg in part.args if arg not in pending)
    if not names:
        return []
    *others, last = names
    return [f"{', '.join(others)} and {last} exist" if others else f"{last} exists"]
