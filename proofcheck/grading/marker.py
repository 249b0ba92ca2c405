"""The verdict on each of a student's steps, which must be small enough as well as true."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from proofcheck.checking.inference import Allowance, Inference, infer, needed_rules
from proofcheck.checking.judge import BEYOND_THE_SOLVER, Judge, OutcomesOf, line_of, resembles
from proofcheck.checking.lemmas import Lemma, is_constant
from proofcheck.checking.mending.mends import mends
from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.proofs import is_defined, resting_on
from proofcheck.checking.provisos import with_provisos
from proofcheck.checking.reasons import Reasons, UnknownReasonError, resolve
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Claim, Fact, Qed, Task
from proofcheck.checking.truth import decide, refuted
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.carrying import carried_from
from proofcheck.grading.definedness import unshown_condition
from proofcheck.grading.difficulty import Difficulty, has_background
from proofcheck.grading.earlier import MOST_FACTS, Trusting, as_fact, as_stated, names_in
from proofcheck.grading.policy import MOST_FAILED_STEPS
from proofcheck.grading.refuting import ClassRefuter
from proofcheck.proving.catalogue import in_force
from proofcheck.proving.problem import Cost
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.ops import Op

FALSE_STEP = "false step"
LEAP = "leap"
WRONG_REASON = "wrong reason"  # for a step that is in order otherwise
FORBIDDEN_RULE = "forbidden rule"
NO_PROOF = "lemma without a proof"

_NEAREST = 3


@dataclass(frozen=True)
class Blame:
    """Why a step failed: by a mistake of its own, or by resting on steps that failed."""

    kind: str | None
    carried: tuple[Claim, ...] = ()


@dataclass(frozen=True)
class Sitting:
    """What the marker is told of one answer, and where it writes down the blame.

    A lemma is judged anew for each problem that draws on it, since their rules may differ.
    """

    assignment: Assignment
    difficulty: Difficulty
    qed: Qed | None
    written: frozenset[Task]  # by the student, in the whole submission
    failed: set[Task]  # among those; the sittings of a submission share it
    blames: dict[Task, Blame] = field(default_factory=dict)


def _found(verdict: Verdict, message: str) -> Outcome:
    return Outcome(Finding(verdict, message))


class Marker(Judge):
    # Otherwise a lemma could be given the problem itself for a hypothesis.
    rules_for_conditions = in_force(())

    def __init__(self, sitting: Sitting, outcomes_of: OutcomesOf) -> None:
        super().__init__(outcomes_of)
        self._sitting, self._difficulty = sitting, sitting.difficulty
        self._allowed = sitting.difficulty.allowance
        self._given = frozenset(sitting.difficulty.problem.context.newest_facts())

    def judge(self, task: Task) -> Outcome:
        if task not in self._sitting.written:
            return self._sitting.assignment.outcome(task)
        if len(self._sitting.failed) >= MOST_FAILED_STEPS and isinstance(task, Claim):
            why = f"it was not checked, since {MOST_FAILED_STEPS} steps had failed before it"
            return _found(Verdict.UNKNOWN, why)
        outcome = super().judge(task)
        if isinstance(task, Claim) and not outcome.verdict.accepted:
            self._sitting.failed.add(task)
        return outcome

    def lemmas(self, facts: Sequence[Fact]) -> list[Lemma]:
        """A student's lemma may stand where more is given, such as this very problem."""
        return super().lemmas([f for f in facts if f in self._given or self._is_students(f)])

    def judge_claim(self, task: Claim) -> Outcome:
        question = Question.of(task)
        refuter = ClassRefuter(question)
        if refutation := refuter.quickly():
            outcome = self._false(task, question, refuted(question, refutation), refuter)
        elif task.kind == "theorem":
            outcome = self._lemma(task)
        else:
            outcome = self._step(task, question, refuter)
        if outcome.verdict.accepted:
            was_met = refuter.passed > 0 and not task.context.outcome
            return with_provisos(outcome, question, was_met)
        return outcome

    def _lemma(self, task: Claim) -> Outcome:
        if (qed := task.proof) is None or qed.claim is None:
            return self._fault(task, NO_PROOF, "a lemma can be used only once it has a proof")
        (written_proof,) = self.outcomes_of([qed])
        if written_proof.verdict.flagged:
            self._sitting.blames[task] = Blame(None)
            return _found(Verdict.UNJUSTIFIED, "its proof does not pass, so it cannot be used")
        whole = Question(qed.claim, task.presupposed, qed.context)
        aided = replace(whole, lemmas=as_stated(self.lemmas(qed.facts), whole).statements)
        condition = unshown_condition(task, aided, (), self._difficulty)
        return _needing(condition) if condition else written_proof

    def _step(self, task: Claim, question: Question, refuter: Refuter) -> Outcome:
        allowed = self._allowed
        try:
            reasons = resolve(task)
        except UnknownReasonError as error:
            is_sound = self._rules_for(task, question, ())
            kind = WRONG_REASON if is_sound else LEAP
            return self._fault(task, kind, self._unknown_reason(task, error), Verdict.ERROR)
        cited = _cited_rules(task, reasons)
        forbidden = [name for name in cited if name not in allowed.rules]
        allowance = replace(allowed, rules=cited) if cited else allowed
        if not forbidden:
            inference = self._infer(task, question, reasons.facts, allowance, thorough=False)
            if inference.attempt.proved:
                return self._checked_further(task, inference, reasons, allowance, refuter)
        if refutation := refuter.thoroughly():
            return self._false(task, question, refuted(question, refutation), refuter)
        if forbidden:
            rules, name = ", ".join(allowed.rules) or "none", self._difficulty.problem.name
            why = f"{forbidden[0]} may not be used in `{name}`; the rules allowed are: {rules}"
            return self._fault(task, FORBIDDEN_RULE, why)
        lemmas = self._in_view(task, question, reasons.facts)
        slips = carried_from(task, question, lemmas, allowance, is_false=False)
        # With a slip in the proof itself, no longer search could save the problem.
        if slips and self._sitting.qed and slips[0] in self._sitting.qed.steps:
            return self._carried(task, slips)
        inference = self._infer(task, question, reasons.facts, allowance, thorough=True)
        if inference.attempt.proved:
            return self._checked_further(task, inference, reasons, allowance, refuter)
        truth = decide(question, refuter, lambda: self.nearby_supports(task, question))
        if truth.verdict is Verdict.REFUTED:
            return self._false(task, question, truth, refuter)
        if resting := _resting_on_doubts(question, lemmas, allowance):
            return resting
        if slips:
            return self._carried(task, slips)
        if unread := next((fact.label for fact in reasons.facts if not fact.tasks), None):
            return self._carried(task, (), unread)
        is_true_anyway = truth.verdict is Verdict.PROVED
        if not inference.attempt.exhaustive or (
            not is_true_anyway and task.claim.contains(*BEYOND_THE_SOLVER)
        ):
            return _found(Verdict.UNKNOWN, "the search for a rule that gives this step gave up")
        if cited and (other := self._rules_for(task, question, reasons.facts)):
            why = f"{' or '.join(cited)} does not give it; it follows by {' and '.join(other)}"
            return self._fault(task, WRONG_REASON, why)
        return self._fault(task, LEAP, self._too_big(task, question, reasons, is_true_anyway))

    def _checked_further(
        self,
        task: Claim,
        found: Inference,
        reasons: Reasons,
        allowance: Allowance,
        refuter: Refuter,
    ) -> Outcome:
        """So far it follows only wherever it is defined, and with all the background in force."""
        question, difficulty = found.question, self._difficulty
        condition = unshown_condition(task, question, found.attempt.rules, difficulty)
        if condition or not is_defined(question, Cost.HIGH):
            bare = replace(question, lemmas=())
            truth = decide(bare, refuter, lambda: self.nearby_supports(task, bare))
            if truth.verdict is Verdict.REFUTED:
                return self._false(task, bare, truth, refuter)
            if condition:
                return _needing(condition)
            if truth.verdict is not Verdict.PROVED:
                return _found(Verdict.UNKNOWN, "a term in it may be undefined")
        if self._is_the_known_result(task):
            strict = replace(allowance, withheld=difficulty.withheld)
            found = self._infer(task, question, reasons.facts, strict, thorough=True)
            if not found.attempt.proved:
                return self._restated(task, question)
        return resting_on(found.support.lemmas, found.question, found.attempt, "inferred")

    def _is_the_known_result(self, task: Claim) -> bool:
        """Whether it alone gives a statement that the background would hand over."""
        difficulty, qed = self._difficulty, self._sitting.qed
        is_whole = qed and difficulty.may_withhold and Trusting().concludes(qed, [as_fact(task)])
        return bool(is_whole and difficulty.withheld)

    def _restated(self, task: Claim, question: Question) -> Outcome:
        why = "this is the problem itself, and only a known result gives it at once"
        own = (x.fact for x in self._in_view(task, question) if self._is_students(x.fact))
        if any(fact.claim.contains(Op.EXPECT) or has_background(fact.claim) for fact in own):
            return _found(Verdict.UNKNOWN, f"{why}; the steps before it may be meant to give it")
        return self._fault(task, LEAP, f"{why}: derive it in steps")

    def _false(
        self, task: Claim, question: Question, outcome: Outcome, refuter: Refuter
    ) -> Outcome:
        if outcome.verdict is not Verdict.REFUTED:  # a line that was not read may excuse it
            return outcome
        lemmas = self._in_view(task, question)
        if not (slips := carried_from(task, question, lemmas, self._allowed)):
            self._sitting.blames[task] = Blame(FALSE_STEP)
            found = mends(question, task.link.claim, refuter.found) if refuter.found else ()
            return replace(outcome, finding=replace(outcome.finding, mends=found))
        self._sitting.blames[task] = Blame(None, slips)
        message = f"it carries on from line {line_of(slips[0])}: {outcome.finding.message}"
        return replace(outcome, finding=replace(outcome.finding, message=message))

    def _carried(self, task: Claim, slips: tuple[Claim, ...], unread: str = "") -> Outcome:
        """It rests on the slips, or else on a step of this label that could not be read."""
        self._sitting.blames[task] = Blame(None, slips)
        failed = unread or f"line {line_of(slips[0])}"
        return _found(Verdict.UNJUSTIFIED, f"it rests on {failed}, which does not pass")

    def _too_big(self, task: Claim, question: Question, reasons: Reasons, is_true: bool) -> str:
        """Names one rule that it needs, and leaves the rest to the student."""
        allowed = self._allowed
        named, others = self._grounds(task, question, reasons.facts)
        supports = (as_stated(lemmas, question) for lemmas in (named, [*named, *others]))
        found = (needed_rules(replace(question, lemmas=s.statements), allowed) for s in supports)
        hint = next((f"; try a step by {rules[0]} first" for rules in found if rules), "")
        if is_true:
            return f"it is true, but too big for one step{hint or ' with the rules allowed'}"
        return f"it does not follow in one step from what comes before it{hint}"

    def _unknown_reason(self, task: Claim, error: UnknownReasonError) -> str:
        problem = self._difficulty.problem
        for reason in task.link.reasons or ():
            other = self._sitting.assignment.problems.get(reason.name)
            if other and other.number >= problem.number and f"`{reason.name}` is" in str(error):
                which = "what is being proved" if other is problem else "a later problem"
                return f"`{reason.name}` is {which}, so it cannot be used here"
        return str(error)

    def _rules_for(self, task: Claim, question: Question, cited: Sequence[Fact]) -> tuple[str, ...]:
        """The allowed rules by which it does, or nothing."""
        found = self._infer(task, question, cited, self._allowed, thorough=False)
        rules, difficulty = found.attempt.rules, self._difficulty
        if not found.attempt.proved or unshown_condition(task, found.question, rules, difficulty):
            return ()
        if self._is_the_known_result(task):
            return ()
        return rules or ("algebra",)

    def _infer(
        self,
        task: Claim,
        question: Question,
        cited: Sequence[Fact],
        allowance: Allowance,
        thorough: bool,
    ) -> Inference:
        """A failure costs far more than a success, so the cheap searches all come first."""
        named, others = self._grounds(task, question, cited)
        counts = dict.fromkeys([0, _NEAREST if len(others) > 2 * _NEAREST else 0, len(others)])
        tiers = [as_stated([*named, *others[:count]], question) for count in counts]
        searches = [
            (tiers, cost) for cost in ((Cost.HIGH,) if thorough else (Cost.FREE, Cost.MIDDLE))
        ]
        if not thorough and any(lemma.fact.is_theorem for lemma in named):
            # A theorem is mostly cited for an instance, which nothing else would give.
            instances = [self.support(named, question, cited=True)]
            searches[1:1] = [(instances, Cost.FREE), (instances, Cost.MIDDLE)]
        for supports, cost in searches:
            if (found := infer(question, supports, allowance, cost)).attempt.proved:
                return found
        if not thorough:
            return found
        # An earlier step may also be used at other values, and a theorem of other variables.
        theorems = islice((f for f in task.context.newest_facts() if f.is_theorem), MOST_FACTS)
        alike = self.lemmas([f for f in theorems if f.tasks and resembles(f, question)])
        proved = (lemma for lemma in alike if lemma.verdict is Verdict.PROVED)
        for lemmas in (named, list(dict.fromkeys([*named, *others, *proved]))):
            applied = self.support(lemmas, question, cited=True)
            if applied.statements != as_stated(lemmas, question).statements:
                cost = Cost.HIGH if lemmas is named else Cost.MIDDLE
                wider = infer(question, [applied], allowance, cost)
                if wider.attempt.proved:
                    return wider
                found = wider if lemmas is named and not wider.attempt.exhaustive else found
        return found

    def _grounds(
        self, task: Claim, question: Question, cited: Sequence[Fact]
    ) -> tuple[list[Lemma], list[Lemma]]:
        """The proved steps that it cites, and the others in view. A chain stands for its links."""
        lemmas = [x for x in self._in_view(task, question, cited) if x.verdict is Verdict.PROVED]
        wholes = [set(lemma.fact.tasks) for lemma in lemmas]
        others = [
            lemma
            for lemma in lemmas
            if lemma.fact not in cited and not any(set(lemma.fact.tasks) < own for own in wholes)
        ]
        return [lemma for lemma in lemmas if lemma.fact in cited], others

    def _in_view(self, task: Claim, question: Question, cited: Sequence[Fact] = ()) -> list[Lemma]:
        """Earlier steps, newest first after those cited. Theorems stay in view the longest."""
        names = names_in(question)
        facts = [fact for fact in task.context.newest_facts() if fact.tasks]
        related = (f for f in facts if not names.isdisjoint(f.claim.symbols) or self._is_general(f))
        theorems = (f for f in facts if f.is_theorem and not names.isdisjoint(f.claim.symbols))
        chosen = (*cited, *islice(related, 2 * MOST_FACTS), *islice(theorems, MOST_FACTS))
        return self.lemmas([fact for fact in dict.fromkeys(chosen) if fact.tasks])

    def _is_general(self, fact: Fact) -> bool:
        """Whether it may serve a step with none of its names, as a step about `k` may induction."""
        names = fact.claim.symbols
        return not names or (self._is_students(fact) and all(map(is_constant, names)))

    def _is_students(self, fact: Fact) -> bool:
        return self._sitting.written.issuperset(fact.tasks)

    def _fault(
        self, task: Claim, kind: str, message: str, verdict: Verdict = Verdict.UNJUSTIFIED
    ) -> Outcome:
        self._sitting.blames[task] = Blame(kind)
        return _found(verdict, message)


def _needing(condition: str) -> Outcome:
    why = f"its terms are defined only if {condition}, which needs a step of its own"
    return _found(Verdict.UNKNOWN, why)


def _resting_on_doubts(
    question: Question, lemmas: Sequence[Lemma], allowance: Allowance
) -> Outcome | None:
    """A step that needs an `unknown` or `verified` one is no stronger, and no worse."""
    usable = [lemma for lemma in lemmas if not lemma.verdict.flagged]
    if all(lemma.verdict is Verdict.PROVED for lemma in usable):
        return None
    found = infer(question, [as_stated(usable, question)], allowance, Cost.HIGH)
    if not found.attempt.proved and found.attempt.exhaustive:
        return None
    return _found(Verdict.UNKNOWN, "it may rest on an earlier step that could not be proved")


def _cited_rules(task: Claim, reasons: Reasons) -> tuple[str, ...]:
    """A name that is also a label, as a problem called `markov` is, cites the label."""
    labels = {fact.label for fact in reasons.facts} | {h.label for h in task.context.hypotheses}
    return tuple(name for name in dict.fromkeys(reasons.rules) if name not in labels)
