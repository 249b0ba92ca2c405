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
from proofcheck.terms.build import FALSE, all_of
from proofcheck.terms.term import Term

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
    return prove(impossible.for_prover(FALSE), EVERY_RULE, Cost.MIDDLE, question.units).proved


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
