"""From the verdicts on a problem's steps to its score."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from proofcheck.checking.judge import line_of
from proofcheck.checking.runner import Judgements, as_step
from proofcheck.checking.tasks import Claim, Qed, Task
from proofcheck.grading.earlier import Trusting
from proofcheck.grading.marker import FALSE_STEP, FORBIDDEN_RULE, WRONG_REASON, Marker, Sitting
from proofcheck.grading.sameness import key_of
from proofcheck.grading.submission import Answer
from proofcheck.language.syntax import counted
from proofcheck.proving.catalogue import CITABLE
from proofcheck.results.grades import Mistake, ProblemGrade, Standing
from proofcheck.results.steps import Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.ops import COMPARISONS
from proofcheck.terms.term import Term

UNREADABLE = "unreadable line"
UNFINISHED = "unfinished proof"


class Paper:
    """One answer, with its steps judged as they are needed."""

    def __init__(self, answer: Answer, sitting: Sitting) -> None:
        self._answer, self._sitting, self._blames = answer, sitting, sitting.blames
        self._outcome = Judgements(partial(Marker, sitting)).outcome

    def grade(self, partial_credit: float) -> ProblemGrade:
        answer, problem = self._answer, self._answer.problem
        steps = self._steps(answer.tasks)
        zero = ProblemGrade(problem.name, problem.points, 0.0, Standing.REJECTED, "", steps)
        if answer.breaches:
            kind, invalid = answer.breaches[0].kind, answer.breaches[0].invalid
            line, key = invalid.span.line, f"{kind}: {''.join(invalid.text.split())}"
            breach = Mistake(line, kind, invalid.text, key)
            return replace(zero, message=f"{kind} on line {line}", mistakes=(breach,))
        if answer.qed is None:
            why = "no proof: write one between `proof` and `qed`"
            return replace(zero, standing=Standing.MISSING, message=why)
        if self._outcome(answer.qed).verdict is Verdict.PROVED:
            full = replace(zero, score=problem.points, standing=Standing.ACCEPTED, accepted=True)
            return replace(full, message="every step follows")
        if not (mistakes := tuple(dict.fromkeys(self._mistakes(answer.qed)))):
            why = "no mistake was found, but not all could be proved"
            return replace(zero, standing=Standing.REVIEW, message=why)
        lines = {mistake.line for mistake in mistakes}
        in_lemmas = [t for t in self._blames if line_of(t) in lines and t not in answer.tasks]
        steps, count = (*self._steps(in_lemmas), *steps), counted(len(mistakes), "mistake")
        failed = replace(zero, message=count, steps=steps, mistakes=mistakes)
        return self._with_credit(failed, answer.qed, partial_credit) if partial_credit else failed

    def _with_credit(self, failed: ProblemGrade, qed: Qed, partial_credit: float) -> ProblemGrade:
        """Only a proof that makes headway earns any."""
        count, mistakes = failed.message, failed.mistakes
        sound = [task for task in self._serving(qed) if self._is_sound(task)]
        has_own = any(task in self._answer.tasks for task in sound)
        headway = has_own and self._sitting.difficulty.is_lessened_by(sound)
        if headway:
            score = round(failed.points * partial_credit ** len(mistakes), 2)
            why = f"{count}, in a proof that makes headway"
            return replace(failed, score=score, standing=Standing.PARTIAL, message=why)
        ruled = [task for task in sound if self._outcome(task).finding.rules]
        # The measure sees only sound steps, so it may miss the work in and after a slip.
        mends = (mend for step in failed.steps for mend in step.finding.mends)
        is_near_miss = len(mistakes) == 1 and any(mend.kind == "edit" for mend in mends)
        if (ruled and (headway is None or is_near_miss)) or self._works_on(qed, ruled):
            why = f"{count}, and the checker cannot tell whether the rest makes headway"
            return replace(failed, standing=Standing.REVIEW, message=why)
        return replace(failed, message=f"{count}, and the other steps make no headway")

    def _steps(self, tasks: Sequence[Task]) -> tuple[Step, ...]:
        return tuple(filter(None, (as_step(task, self._outcome(task).finding) for task in tasks)))

    def _mistakes(self, qed: Qed) -> Iterator[Mistake]:
        """Those in the proof, and in the lemmas that it rests on."""
        kinds = set()
        for task in qed.steps:
            if not self._outcome(task).verdict.flagged or isinstance(task, Qed):
                continue
            for mistake in self._traced(task):
                kinds.add(mistake.kind)
                yield mistake
        # After a slip, a proof may well end in the wrong place, which is no second mistake.
        if kinds.isdisjoint((FALSE_STEP, UNREADABLE)) and self._falls_short(qed, bool(kinds)):
            yield Mistake(qed.span.line, UNFINISHED, "", UNFINISHED)

    def _falls_short(self, qed: Qed, has_faults: bool) -> bool:
        if has_faults:
            return not Trusting().concludes(qed, qed.facts)
        return self._outcome(qed).verdict.flagged

    def _traced(self, task: Task) -> Iterator[Mistake]:
        """The mistakes that make a step fail."""
        blame, line = self._blames.get(task), line_of(task)
        if not isinstance(task, Claim):
            if step := as_step(task, self._outcome(task).finding):
                yield Mistake(line, UNREADABLE, step.text, step.finding.message)
        elif blame is None:  # it stands under hypotheses that contradict each other
            return
        elif blame.kind:
            cited = [r.name for r in task.link.reasons or () if r.name in CITABLE]
            named = cited if blame.kind in (FORBIDDEN_RULE, WRONG_REASON) else []
            claim = [] if blame.kind == FORBIDDEN_RULE else [key_of(task, self._answer.problem)]
            yield Mistake(line, blame.kind, task.link.text, " ".join([blame.kind, *named, *claim]))
        elif task.proof:
            yield from self._mistakes(task.proof)
        else:
            yield from (mistake for slip in blame.carried for mistake in self._traced(slip))

    def _is_sound(self, task: Claim) -> bool:
        verdict = self._outcome(task).verdict
        if (blame := self._blames.get(task)) is None:
            return verdict is Verdict.PROVED
        is_true = verdict is not Verdict.REFUTED
        rests_on_sound = bool(blame.carried) and all(map(self._is_sound, blame.carried))
        return blame.kind == WRONG_REASON or (is_true and rests_on_sound)

    def _serving(self, qed: Qed) -> list[Claim]:
        """The student's steps that this problem may draw on, oldest first."""
        earlier = [task for fact in qed.context.newest_facts() for task in fact.tasks]
        tasks = dict.fromkeys([*reversed(earlier), *self._answer.tasks])
        return [task for task in tasks if isinstance(task, Claim) and task in self._sitting.written]

    def _works_on(self, qed: Qed, ruled: Sequence[Claim]) -> bool:
        """Whether a rule is rightly applied to a term that a false step brought in."""
        tainted: set[Term] = set()
        for task in (step for step in qed.steps if isinstance(step, Claim)):
            left, right = task.claim.args if task.claim.op in COMPARISONS else (None, None)
            if left in tainted and task in ruled:
                return True
            if right and (left in tainted or self._outcome(task).verdict is Verdict.REFUTED):
                tainted.add(right)
        return False
