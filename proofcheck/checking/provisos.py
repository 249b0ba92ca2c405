"""What an accepted step presupposes, and whether any model grants it."""

from dataclasses import replace

from proofcheck.checking.consistency import has_model, is_contradictory
from proofcheck.checking.divergence import Doubt, doubts
from proofcheck.checking.legible import shown
from proofcheck.checking.obligations import Question, is_bounded, is_taken_to_exist
from proofcheck.checking.outcome import Outcome
from proofcheck.models.plain_points import hold_at_a_plain_point
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import prove
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import TRUE, all_of, conjuncts, negate
from proofcheck.terms.definedness import defined
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold


def with_provisos(
    outcome: Outcome, question: Question, was_met: bool, written: Term | None = None
) -> Outcome:
    """List what an accepted step presupposes, and see that it is not accepted for want of a model.

    `was_met` if a model is known in which its terms are defined.
    """
    bare = replace(question, presupposed=())
    conditions = [c for c in question.conditions_of(*question.presupposed) if not _holds(c, bare)]
    if conditions and not was_met:
        if is_contradictory(question):
            if is_contradictory(replace(bare, claim=all_of(*conditions))):
                return outcome
            needs = " and ".join(map(shown, conditions))
            return Outcome(
                Finding(Verdict.ERROR, f"it is defined in no model, since it needs {needs}")
            )
        doubtful = [c for c in conditions if c.contains(Op.CONVERGES)]
        if doubtful and not has_model(question):
            needed = shown(doubtful[0])
            why = f"it holds where it is defined, but no model was found in which {needed}"
            return Outcome(Finding(Verdict.UNKNOWN, why))
    for doubt in () if was_met else doubts(question):
        if all(map(is_contradictory, doubt.tests)):
            if is_contradictory(bare):
                return outcome
            return _diverging(doubt)
    granted = _taken_to_exist(written or question.claim, question) if question.presupposed else []
    listed = (*map(shown, conditions), *granted, *outcome.finding.provided)
    return replace(outcome, finding=replace(outcome.finding, provided=tuple(dict.fromkeys(listed))))


def _diverging(doubt: Doubt) -> Outcome:
    named = shown(doubt.expectation)
    if doubt.is_decisive:
        return Outcome(Finding(Verdict.ERROR, f"it is defined in no model, since {named} diverges"))
    why = f"it holds where it is defined, but {named} seems to diverge under the given law"
    return Outcome(Finding(Verdict.UNKNOWN, why))


def _holds(condition: Term, question: Question) -> bool:
    obligation = question.for_prover(condition)
    if hold_at_a_plain_point([negate(obligation.claim), *obligation.hypotheses]):
        return False
    cost = Cost.MIDDLE if condition.contains(Op.CONVERGES) else Cost.FREE
    return prove(obligation, EVERY_RULE, cost, question.units).proved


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
