"""Whether hypotheses have a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Assumption, Context, Hypothesis, Role
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.dependence import held_variables
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import prove
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.binding import fresh
from proofcheck.terms.build import (
    FALSE,
    ONE,
    REAL,
    UNCONDITIONAL,
    ZERO,
    all_of,
    eq,
    expect,
    ge,
    le,
    negate,
    power,
    probability,
)
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.laws import is_discrete, support
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import bounds, is_countable, membership, values_of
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
    stated = impossible.for_prover(FALSE).hypotheses
    obligation = Obligation((*stated, *_what_laws_imply(stated)), FALSE)
    return prove(obligation, EVERY_RULE, Cost.MIDDLE, question.units).proved


def _what_laws_imply(hypotheses: Sequence[Term]) -> Iterator[Term]:
    """The prover reads one law for each term, and trusts its declared domain before that law.

    So each law that may clash with those goes to a copy, which is then compared with the term.
    """
    laws = [each for each in hypotheses if each.op is Op.DISTRIBUTED]
    used = list(hypotheses)
    of_numbers = (each for each in laws if each.args[1].data != "DiscreteUniform")
    for stated in of_numbers:
        subject, law, conditions = stated.args
        used.append(copy := fresh(REAL, used, kind=Kind.RANDOM))
        own = conditions if law.random else UNCONDITIONAL
        # What holds at every value of what is held holds unconditionally too.
        is_held = len(held_variables(conditions)) == len(conditions.args)
        is_drawn = is_held or not (law.random or pinned_values(conditions))
        implied = list(_fitting(copy, law, values_of(subject))) if is_drawn else []
        if any(_are_rivals(stated, other) for other in laws):
            views = dict.fromkeys((conditions, own if is_held else conditions))
            implied += (
                unfold(eq(expect(power(subject, order), view), expect(power(copy, order), own)))
                for view, order in product(views, (1, 2))
            )
        if implied:
            yield from (stated.with_args((copy, law, own)), *implied)
    for equation in (each for each in hypotheses if laws and each.op is Op.EQ and each.random):
        for chance, value in (equation.args, equation.args[::-1]):
            if chance.op is Op.EXPECT and chance.args[0].op is Op.INDICATOR:
                yield all_of(ge(value, ZERO), le(value, ONE))


def _fitting(copy: Term, law: Term, declared: Term) -> Iterator[Term]:
    """That a variable with the law lies in the set, unless it plainly does."""
    if is_countable(declared) and not is_discrete(law):
        yield FALSE
    elif declared.op in (Op.INTERVAL, Op.RANGE, Op.SET) and declared not in (REAL, support(law)):
        inside = bounds(copy, declared) if declared.op is Op.RANGE else membership(copy, declared)
        yield eq(probability(negate(inside)), ZERO)


def _are_rivals(this: Term, that: Term) -> bool:
    """Laws at different values, as in a mixture, are not."""
    conditions = dict.fromkeys((this.args[2], that.args[2]))
    are_apart = len(conditions) > 1 and all(map(pinned_values, conditions))
    return this is not that and this.args[0] is that.args[0] and not are_apart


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
