"""Whether hypotheses have a model."""

from dataclasses import replace
from functools import lru_cache

from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Assumption, Context, Hypothesis, Role
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import prove
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.binding import fresh
from proofcheck.terms.build import FALSE, REAL, all_of, eq, expect, power
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Term
from proofcheck.terms.unfold import unfold

_MOST_NEIGHBOURS = 24
_CONTRADICTORY = "no model meets this together with the hypotheses before it"


def consistency_of(task: Assumption) -> Outcome:
    """Suppositions are left out, since they are allowed to contradict what is assumed."""
    if task.run and _are_consistent(task.run):
        return Outcome(Finding(Verdict.PROVED))
    # In a very long run, only the last line answers for a contradiction between distant ones.
    is_within = (
        len(task.run) > 10 * _MOST_NEIGHBOURS and task.run[-1] is not task.hypotheses[-1].term
    )
    earlier = task.earlier.hypotheses[-_MOST_NEIGHBOURS if is_within else 0 :]
    assumed = (h for h in earlier if h.role is Role.ASSUMED)
    context = Context(hypotheses=(*assumed, *task.hypotheses))
    if is_contradictory(Question(all_of(*(h.term for h in task.hypotheses)), (), context)):
        return Outcome(Finding(Verdict.ERROR, _CONTRADICTORY))
    return Outcome(Finding(Verdict.PROVED))


def has_model(question: Question) -> bool:
    """Whether a model of its hypotheses and presuppositions has been replayed."""
    refuter = Refuter(absurd(question))
    return bool(refuter.quickly() or refuter.thoroughly() or refuter.by_solver())


def is_contradictory(question: Question) -> bool:
    """Whether its hypotheses and presuppositions are proved to have no model."""
    impossible = absurd(question)
    if Refuter(impossible).quickly():
        return False
    obligation = _with_rival_laws_compared(impossible.for_prover(FALSE))
    return prove(obligation, EVERY_RULE, Cost.MIDDLE, question.units).proved


def _with_rival_laws_compared(obligation: Obligation) -> Obligation:
    """The prover reads one law for each term, so a second goes to a copy with the same moments."""
    hypotheses, seen = list(obligation.hypotheses), set()
    for stated in (each for each in obligation.hypotheses if each.op is Op.DISTRIBUTED):
        subject, law, conditions = stated.args
        if (
            subject,
            conditions,
        ) in seen and law.data != "DiscreteUniform":  # which may be of labels
            copy = fresh(REAL, hypotheses, kind=Kind.RANDOM)
            hypotheses.append(stated.with_args((copy, law, conditions)))
            for order in (1, 2):
                moments = (expect(power(each, order), conditions) for each in (subject, copy))
                hypotheses.append(unfold(eq(*moments)))
        seen.add((subject, conditions))
    return Obligation(tuple(hypotheses), obligation.claim)


@lru_cache(maxsize=64)
def _are_consistent(hypotheses: tuple[Term, ...]) -> bool:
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
