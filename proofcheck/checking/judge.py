"""The verdict on each kind of task."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from proofcheck.checking.applying.theorems import applications, obstacle
from proofcheck.checking.consistency import consistency_of
from proofcheck.checking.lemmas import Lemma, restated
from proofcheck.checking.mending.mends import mends
from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import Support, is_defined, is_true, resting_on
from proofcheck.checking.provisos import with_provisos
from proofcheck.checking.reasons import Reasons, UnknownReasonError, advice, resolve
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Assumption, Claim, Fact, Fault, Qed, Task
from proofcheck.checking.truth import decide, refuted
from proofcheck.proving.catalogue import ARITHMETIC, EVERY_RULE, in_force
from proofcheck.proving.problem import Cost, Rule
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict, weakest
from proofcheck.terms.ops import Op

OutcomesOf = Callable[[Sequence[Task]], list[Outcome]]

_MOST_RECENT = 200  # steps that are looked through for one that cites none
_MOST_LEMMAS = 10
_FAULTS = (Verdict.UNJUSTIFIED, Verdict.REFUTED, Verdict.ERROR)
# What the solver knows of these is partial, so its failure does not show that algebra fails.
BEYOND_THE_SOLVER = (
    *(Op.EXP, Op.LOG, Op.XLOG, Op.SIN, Op.COS, Op.ARCTAN, Op.GAMMA, Op.FACTORIAL, Op.BINOM, Op.PHI),
    *(Op.SUM, Op.PRODUCT, Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT),
)


def _found(verdict: Verdict, message: str) -> Outcome:
    return Outcome(Finding(verdict, message))


class Judge:
    """Judges one task at a time. A subclass may call or replace any public method."""

    # By which the hypotheses of a theorem are proved, where it is applied.
    rules_for_conditions: Sequence[Rule] = EVERY_RULE

    def __init__(self, outcomes_of: OutcomesOf) -> None:
        self.outcomes_of = outcomes_of

    def judge(self, task: Task) -> Outcome:
        if isinstance(task, Fault):
            return _found(Verdict.ERROR, task.invalid.message)
        context = task.earlier if isinstance(task, Assumption) else task.context
        outcomes = self.outcomes_of(context.assumptions)
        for assumption, outcome in zip(context.assumptions, outcomes, strict=True):
            if outcome.verdict is Verdict.ERROR and not isinstance(task, Assumption):
                line = assumption.span.line
                return _found(
                    Verdict.ERROR, f"the hypotheses contradict each other, from line {line}"
                )
            if outcome.verdict is Verdict.ERROR:
                return Outcome(Finding(Verdict.PROVED))  # the fault is reported once
        if isinstance(task, Assumption):
            return consistency_of(task)
        return self.judge_claim(task) if isinstance(task, Claim) else self.judge_qed(task)

    def judge_claim(self, task: Claim) -> Outcome:
        """`judge` has seen to it that the assumptions do not contradict each other."""
        try:
            reasons = resolve(task)
        except UnknownReasonError as error:
            return Outcome(Finding(Verdict.ERROR, str(error), part=error.span))
        question = Question.of(task)
        written_proof = self.outcomes_of([task.proof])[0] if task.proof else None
        refuter = Refuter(question)
        if refutation := refuter.quickly():
            outcome = refuted(question, refutation)
        elif task.link.reasons is not None:
            outcome = self._cited(task, question, reasons, refuter)
        elif written_proof and written_proof.verdict is Verdict.PROVED:
            outcome = replace(written_proof, finding=replace(written_proof.finding, method="proof"))
        else:
            outcome = decide(question, refuter, lambda: self.nearby_supports(task, question))
        if outcome.verdict is Verdict.REFUTED and refuter.found:
            found = mends(question, task.link.claim, refuter.found)
            return replace(outcome, finding=replace(outcome.finding, mends=found))
        if outcome.verdict.accepted:
            was_met = refuter.passed > 0 and not task.context.outcome
            return with_provisos(outcome, question, was_met, task.link.claim)
        return outcome

    def _cited(
        self, task: Claim, question: Question, reasons: Reasons, refuter: Refuter
    ) -> Outcome:
        lemmas = self.lemmas(reasons.facts)
        sound = [lemma for lemma in lemmas if lemma.verdict.accepted]
        support = self.support(sound, question, cited=True)
        aided = replace(question, lemmas=support.statements)
        attempt = is_true(aided, in_force(reasons.rules), Cost.HIGH)
        # A step that was only verified may be false where it is now used.
        is_firm = all(lemma.verdict is Verdict.PROVED for lemma in support.lemmas)
        if attempt.proved and is_firm and is_defined(aided, Cost.HIGH):
            return resting_on(support.lemmas, aided, attempt, "reasons")
        truth = decide(question, refuter, lambda: self.nearby_supports(task, question))
        if truth.verdict is Verdict.REFUTED or (attempt.proved and not truth.verdict.accepted):
            return truth
        if attempt.proved:  # and the other methods have borne it out
            followed = resting_on(support.lemmas, aided, attempt, "reasons")
            return _weaker(followed, truth)
        if unsound := [lemma for lemma in lemmas if lemma not in sound]:
            worst = weakest(*(lemma.verdict for lemma in unsound))
            name = unsound[0].fact.label or "the step before"
            verdict = Verdict.UNKNOWN if worst is Verdict.UNKNOWN else Verdict.UNJUSTIFIED
            return _found(verdict, f"it cites {name}, whose verdict is {unsound[0].verdict.value}")
        is_true_anyway = truth.verdict is Verdict.PROVED
        theorems = (lemma for lemma in sound if lemma.fact.is_theorem)
        hindrance = "".join(f"; {why}" for t in theorems if (why := obstacle(t, question)))
        if not attempt.exhaustive or (
            not is_true_anyway and task.claim.contains(*BEYOND_THE_SOLVER)
        ):
            why = "the search for a derivation from its reasons gave up"
            return _found(Verdict.UNKNOWN, why + hindrance)
        why = "its reasons do not give it" + hindrance
        if is_true_anyway:
            why += f"; {advice(aided, reasons.rules, truth.finding.rules)}"
        return _found(Verdict.UNJUSTIFIED, why)

    def judge_qed(self, task: Qed) -> Outcome:
        """No step may be at fault, and the steps must give the theorem with no further rule."""
        outcomes = self.outcomes_of(task.steps)
        if task.claim is None:
            return _found(Verdict.ERROR, "its theorem could not be read")
        for step, outcome in zip(task.steps, outcomes, strict=True):
            if outcome.verdict in _FAULTS:
                verdict = outcome.verdict.value
                return _found(
                    Verdict.UNJUSTIFIED,
                    f"the step on line {line_of(step)} has the verdict {verdict}",
                )
        question = Question(task.claim, (), task.context)
        lemmas = self.lemmas(task.facts)
        # Most proofs end by stating their theorem, and a small question is a quick one.
        for some in dict.fromkeys([tuple(lemmas[-1:]), tuple(lemmas)]):
            support = self.support(some, question, cited=True)
            aided = replace(question, lemmas=support.statements)
            attempt = is_true(
                aided, [ARITHMETIC], Cost.HIGH if len(some) == len(lemmas) else Cost.FREE
            )
            if attempt.proved:
                if not is_defined(aided, Cost.HIGH):
                    return _found(Verdict.UNKNOWN, "a term within the theorem may be undefined")
                outcome = resting_on(lemmas, aided, attempt, "steps")
                doubt = (
                    "a step of the proof is unknown" if outcome.verdict is Verdict.UNKNOWN else ""
                )
                return replace(outcome, finding=replace(outcome.finding, message=doubt))
        if not attempt.exhaustive:
            return _found(
                Verdict.UNKNOWN, "the solver could not tell if the steps give the theorem"
            )
        why = "the theorem does not follow from the steps by logic and arithmetic alone"
        return _found(Verdict.UNJUSTIFIED, why)

    def nearby_supports(self, task: Claim, question: Question) -> Iterator[Support]:
        """For a step that may use anything: the nearest about the same names, and theorems."""
        names = set(question.claim.symbols)
        recent = [*reversed(task.proof.facts if task.proof else ())]
        recent += islice(task.context.newest_facts(), _MOST_RECENT)
        related = [f for f in recent if f.tasks and (not names or names & set(f.claim.symbols))]
        theorems = [
            f for f in recent if f.is_theorem and f not in related and resembles(f, question)
        ]
        lemmas = self.lemmas([*related[:_MOST_LEMMAS], *theorems[:_MOST_LEMMAS]])
        proved = [lemma for lemma in lemmas if lemma.verdict is Verdict.PROVED]
        accepted = [lemma for lemma in lemmas if lemma.verdict.accepted]
        for some in dict.fromkeys([tuple(proved[:2]), tuple(proved), tuple(accepted)]):
            if (support := self.support(some, question, cited=False)).statements:
                yield support

    def support(self, lemmas: Sequence[Lemma], question: Question, cited: bool) -> Support:
        """What the lemmas say at the question's place. Cited ones also serve at other values."""
        rules = self.rules_for_conditions
        statements = {
            lemma: [
                *restated(lemma, question.context, at_any_value=cited),
                *(applications(lemma, question, rules) if lemma.fact.is_theorem else ()),
            ]
            for lemma in lemmas
        }
        useful = tuple(lemma for lemma, own in statements.items() if own)
        return Support(useful, tuple({s: None for own in statements.values() for s in own}))

    def lemmas(self, facts: Sequence[Fact]) -> list[Lemma]:
        """The facts with their outcomes, which are first asked for all at once."""
        self.outcomes_of([task for fact in facts for task in fact.tasks])
        return [Lemma(fact, tuple(self.outcomes_of(fact.tasks))) for fact in facts]


def line_of(task: Task) -> int:
    if isinstance(task, Claim):
        return task.link.sign.line
    return task.invalid.span.line if isinstance(task, Fault) else task.span.line


def resembles(theorem: Fact, question: Question) -> bool:
    return {part.op for part in theorem.claim.subterms()} <= {
        part.op for part in question.claim.subterms()
    }


def _weaker(first: Outcome, second: Outcome) -> Outcome:
    weaker = first if weakest(first.verdict, second.verdict) is first.verdict else second
    return Outcome(weaker.finding, first.hypotheses | second.hypotheses, second.conditions)
