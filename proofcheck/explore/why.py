"""Which hypotheses an accepted step needs: each is dropped in turn, and the step judged again."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from proofcheck.checking.legible import legible
from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.provisos import with_provisos
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Claim
from proofcheck.checking.truth import decide, refuted
from proofcheck.proving.problem import Cost
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import INT, REAL, make, member
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import listed
from proofcheck.terms.term import Kind, Term


@dataclass(frozen=True)
class Trial:
    """A step without one of the things that it is given."""

    hypothesis: Term  # as written
    label: str | None
    question: Question
    widened_to: Term | None = None  # if it is the domain in a declaration
    remains: Term | None = None  # of a law: its variable's domain, which has a trial of its own
    finding: Finding | None = None  # None until it has been judged
    provisos: tuple[str, ...] = ()  # those that the step itself does not have

    @property
    def is_needed(self) -> bool | None:
        """None if that is not known. One that is not needed may be, once another is dropped."""
        verdict = self.finding and self.finding.verdict
        return True if verdict is Verdict.REFUTED else False if verdict is Verdict.PROVED else None


def trials(task: Claim, provided: Collection[str] = ()) -> Iterator[list[Trial]]:
    """The list again each time that more is known. The cheap methods try them all first."""
    found = list(_weakened(Question.of(task)))
    yield found
    for method in (_cheaply, _by_every_method):
        for place, trial in enumerate(found):
            if trial.finding is None and (outcome := method(trial.question)):
                if outcome.verdict.accepted:
                    outcome = with_provisos(outcome, trial.question, False, task.link.claim)
                new = tuple(each for each in outcome.finding.provided if each not in provided)
                found[place] = replace(trial, finding=outcome.finding, provisos=new)
                yield found


def _cheaply(question: Question) -> Outcome | None:
    if refutation := Refuter(question).quickly():
        return refuted(question, refutation)
    return proof(question, Support(), Cost.LOW)


def _by_every_method(question: Question) -> Outcome:
    return decide(question, Refuter(question), lambda: ())


def _weakened(question: Question) -> Iterator[Trial]:
    context = question.context
    for each in question.hypotheses:
        if each.written:
            others = tuple(other for other in context.hypotheses if other is not each)
            without = replace(question, context=replace(context, hypotheses=others))
            yield Trial(each.written, each.label, without, remains=_domain_under(each.written))
    for event in context.outcome:
        others_of_outcome = tuple(other for other in context.outcome if other is not event)
        without = replace(question, context=replace(context, outcome=others_of_outcome))
        yield Trial(legible(event), None, without)
    stated = (question.claim, *(each.term for each in question.hypotheses))
    for symbol in make(Op.TUPLE, *stated).symbols:
        if wider := _wider(symbol):
            values = {symbol: symbol.with_args([wider, *symbol.args[1:]])}
            yield Trial(_declaration(symbol), None, _substituted(question, values), wider)


def _domain_under(hypothesis: Term) -> Term | None:
    """`random X ~ Bernoulli(p)` also declares X to be in {0, 1}."""
    laws = (part for part in hypothesis.subterms() if part.op is Op.DISTRIBUTED)
    narrow = (symbol for law in laws for symbol in law.args[0].symbols if symbol.random)
    return next((_declaration(symbol) for symbol in narrow if _wider(symbol)), None)


def _wider(symbol: Term) -> Term | None:
    """All the numbers or integers, for a name that was declared to be among some of them."""
    domain = symbol.args[0]
    if symbol.data.kind not in (Kind.FIXED, Kind.RANDOM) or domain in (REAL, INT):
        return None
    if domain.op is Op.RANGE:
        return INT
    members = listed(domain) if domain.op is Op.SET else None
    is_numeric = members and not any(each.contains(Op.LABEL) for each in members)
    return REAL if domain.op is Op.INTERVAL or is_numeric else None


def _declaration(symbol: Term) -> Term:
    points = [Term(Op.LABEL, (), name) for name, _ in zip("xyzuvw", symbol.args[1:], strict=False)]
    return member(make(Op.APPLY, symbol, *points) if points else symbol, legible(symbol.args[0]))


def _substituted(question: Question, values: dict[Term, Term]) -> Question:
    def everywhere(terms: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(substitute(term, values) for term in terms)

    context = replace(
        question.context,
        symbols=everywhere(question.context.symbols),
        outcome=everywhere(question.context.outcome),
        hypotheses=tuple(
            replace(each, term=substitute(each.term, values))
            for each in question.context.hypotheses
        ),
    )
    return Question(substitute(question.claim, values), everywhere(question.presupposed), context)
