"""Whether a step fails only because it carries on from earlier steps that failed."""

from collections.abc import Sequence
from dataclasses import replace

from proofcheck.checking.inference import Allowance, infer
from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question
from proofcheck.checking.proofs import is_true
from proofcheck.checking.tasks import Claim
from proofcheck.grading.earlier import as_stated, trusted
from proofcheck.grading.refuting import ClassRefuter
from proofcheck.proving.catalogue import in_force
from proofcheck.proving.problem import Cost
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import FALSE, make
from proofcheck.terms.ops import COMPARISONS, Op

_COSTS = (Cost.FREE, Cost.MIDDLE)


def carried_from(
    task: Claim,
    question: Question,
    earlier: Sequence[Lemma],
    allowance: Allowance,
    is_false: bool = True,
) -> tuple[Claim, ...]:
    """The failed steps that would give it, oldest first; none if the fault is its own."""
    singles = [lemma for lemma in earlier if len(lemma.fact.tasks) == 1]
    if is_false and (slip := _undone_by(task, question, singles)):
        return (slip,)
    if not is_false and (slip := _meant_to_give(task, earlier)):
        return (slip,)
    failed = [x for x in singles if x.verdict.flagged and _may_carry(x, task, question)]
    sound = [lemma for lemma in singles if not lemma.verdict.flagged]

    def gives_it(slips: Sequence[Lemma]) -> bool:
        tiers = dict.fromkeys([tuple(slips), (*slips, *sound)])
        supports = [as_stated(trusted([x.fact for x in tier]), question) for tier in tiers]
        return any(infer(question, supports, allowance, cost).attempt.proved for cost in _COSTS)

    if not failed or not gives_it(failed):
        return ()
    alone = next(([slip] for slip in failed[:3] if len(failed) > 1 and gives_it([slip])), failed)
    return tuple(lemma.fact.tasks[0] for lemma in reversed(alone))


def _undone_by(task: Claim, question: Question, earlier: Sequence[Lemma]) -> Claim | None:
    """The false link in its chain after which this one returns to the truth.

    A slip in a term makes two links false: the one that leads to it, and the one that leaves it.
    """
    if task.claim.op not in COMPARISONS:
        return None
    op, (left, right) = task.claim.op, task.claim.args
    for lemma in earlier:
        link = lemma.fact.claim
        if link.op not in COMPARISONS or link.args[1] is not left:
            continue
        op, left = link.op if op is Op.EQ else op, link.args[0]
        bridge = replace(question, claim=make(op, left, right))
        if lemma.verdict is Verdict.REFUTED and not ClassRefuter(bridge).thoroughly():
            return lemma.fact.tasks[0]
    return None


def _meant_to_give(task: Claim, earlier: Sequence[Lemma]) -> Claim | None:
    """A false step that this one, which is true, would have rested on but for the slip.

    That is one that it cites, or one that works out a term in it.
    """
    cited, terms = {reason.name for reason in task.link.reasons or ()}, set(task.claim.subterms())
    for lemma in (lemma for lemma in earlier if lemma.verdict is Verdict.REFUTED):
        first = lemma.fact.tasks[0]
        subject = first.claim.args[0] if first.claim.op in COMPARISONS else first.claim
        is_named = lemma.fact.label in cited or lemma.fact is task.previous
        if is_named or (subject.args and subject.op is not Op.SYMBOL and subject in terms):
            pairs = zip(lemma.fact.tasks, lemma.outcomes, strict=True)
            return next(link for link, outcome in pairs if outcome.verdict is Verdict.REFUTED)
    return None


def _may_carry(slip: Lemma, task: Claim, question: Question) -> bool:
    """Anything follows from `2 + 2 = 5`, so such a slip carries only where it is taken up."""
    claim, cited = slip.fact.claim, {reason.name for reason in task.link.reasons or ()}
    is_named = slip.fact.tasks[0].name in cited or slip.fact is task.previous
    sides = {side for side in claim.args if side.op is not Op.NUMBER}
    if is_named or not sides.isdisjoint(task.claim.subterms()):
        return True
    absurd = replace(question, claim=FALSE)
    aided = replace(absurd, lemmas=as_stated(trusted([slip.fact]), absurd).statements)
    return not is_true(aided, in_force(()), Cost.FREE).proved
