"""The one gate through which a step is proved: it must be defined, and then true."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from proofcheck.checking.impossible_values import (
    is_given_the_impossible,
    may_be_given_the_impossible,
)
from proofcheck.checking.lemmas import Lemma, depends_on_tails
from proofcheck.checking.obligations import Question, is_bounded
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.versions import conditions_on_a_value
from proofcheck.proving.catalogue import CITABLE, EVERY_RULE
from proofcheck.proving.problem import Cost, Rule
from proofcheck.proving.prover import Attempt, prove
from proofcheck.proving.rules.expectation import ALMOST_EVERY
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict, weakest
from proofcheck.terms.build import TRUE, all_of
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_BORROWED_MOMENTS = "the expectations in the steps that it uses exist"


@dataclass(frozen=True)
class Support:
    """Earlier steps, and what they say at the place where they are used."""

    lemmas: tuple[Lemma, ...] = ()
    statements: tuple[Term, ...] = ()


def is_defined(question: Question, cost: Cost) -> bool:
    """Any rule may show this, whatever the step cites."""
    if is_given_the_impossible(question.claim, question.held):
        return False
    granted = question.conditions_of(*question.presupposed)
    needed = all_of(*(c for c in question.conditions_of(question.claim) if c not in granted))
    if needed is TRUE:
        return True
    return prove(question.for_prover(needed), EVERY_RULE, cost, question.units).proved


def is_true(question: Question, rules: Sequence[Rule], cost: Cost) -> Attempt:
    """Wherever it is defined."""
    return prove(question.for_prover(question.claim, [question.claim]), rules, cost, question.units)


def proof(question: Question, support: Support, cost: Cost) -> Outcome | None:
    """By any rule."""
    question = replace(question, lemmas=support.statements)
    if is_defined(question, cost) and (attempt := is_true(question, EVERY_RULE, cost)).proved:
        return resting_on(support.lemmas, question, attempt, "general")
    return None


def resting_on(
    lemmas: Sequence[Lemma], question: Question, attempt: Attempt, method: str
) -> Outcome:
    """A step is no stronger than the steps that were used for it."""
    findings = [outcome.finding for lemma in lemmas for outcome in lemma.outcomes]
    verdict = weakest(Verdict.PROVED, *(lemma.verdict for lemma in lemmas))
    inherited = (p for finding in findings for p in finding.provided if p == ALMOST_EVERY)
    speaks_of_versions = conditions_on_a_value(question.claim, *question.held)
    versions = [*attempt.provisos, *inherited] if speaks_of_versions else []
    versions += [ALMOST_EVERY] if may_be_given_the_impossible(question.claim, question.held) else []
    tails = [_BORROWED_MOMENTS] if _borrows_moments(question, findings) else []
    local = (lemma for lemma in lemmas if lemma.fact not in question.context.imported)
    finding = Finding(
        verdict,
        method=method,
        bound=min((f.bound for f in findings if f.bound is not None), default=None),
        provided=tuple(dict.fromkeys([*versions, *tails])),
        rules=tuple(name for name in attempt.rules if name in CITABLE),
        hypotheses=tuple(h.label or show(h.written) for h in question.hypotheses if h.written),
        steps=tuple(sorted({lemma.line for lemma in local})),
    )
    drawn_on = frozenset(question.hypotheses).union(*(lemma.hypotheses for lemma in lemmas))
    return Outcome(finding, drawn_on)


def _borrows_moments(question: Question, findings: Sequence[Finding]) -> bool:
    """Whether it may need an expectation that only the earlier steps take to exist."""
    if not findings or not depends_on_tails(question.claim):
        return False
    stated = (question.claim, *question.held)
    own = {part for term in stated for part in term.subterms()}
    used = (part for lemma in question.lemmas for part in lemma.subterms() if part not in own)
    return any(_BORROWED_MOMENTS in finding.provided for finding in findings) or any(
        part.op is Op.EXPECT and not is_bounded(part.args[0]) for part in used
    )
