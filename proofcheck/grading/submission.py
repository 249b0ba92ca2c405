"""A submission as tasks, each in the context of the assignment's own declarations.

Nothing that a student writes reaches the context in which a problem is posed, except definitions,
names on which nothing is assumed, and steps that are then judged.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from proofcheck.checking.outline import facts_since, outline_from, with_facts
from proofcheck.checking.tasks import Assumption, Context, Fact, Fault, Hypothesis, Qed, Role, Task
from proofcheck.grading.assignment import Assignment, Problem
from proofcheck.grading.guard import ALTERED_STATEMENT, Breach, Guard, refuse_use
from proofcheck.grading.layout import Passage, passages, theorem_name, word, wording
from proofcheck.grading.sameness import said_by
from proofcheck.language.blocks import Nesting
from proofcheck.language.lines import Line, Source
from proofcheck.language.scope import Meaning, Scope
from proofcheck.language.statements import Define, Have, Invalid, Statement, Theorem
from proofcheck.language.syntax import ReadError
from proofcheck.terms.build import TRUE
from proofcheck.terms.term import Term


@dataclass
class Answer:
    """What a submission holds for one problem."""

    problem: Problem
    tasks: list[Task] = field(default_factory=list)  # of the lemmas before it, and of its proof
    qed: Qed | None = None
    breaches: list[Breach] = field(default_factory=list)


@dataclass(frozen=True)
class Submission:
    answers: list[Answer]  # in the order in which they are written
    notes: list[Fault]  # errors after the last of them


def read_submission(
    assignment: Assignment, source: Source, lines: Sequence[Line], may_restate: bool
) -> Submission:
    """With `may_restate`, a proof may open by repeating its statement, as one in prose does."""
    reading = _Reading(assignment, source, may_restate)
    return reading.read(list(passages(lines, assignment.problems)))


class _Reading:
    def __init__(self, assignment: Assignment, source: Source, may_restate: bool) -> None:
        self._assignment, self._source, self._may_restate = assignment, source, may_restate
        self._serials = assignment.serials.copy()
        self._posed_names = {s for p in assignment.problems.values() for s in p.context.symbols}
        # What the student has added outside blocks. Each name is kept with those that it rests on.
        self._names: dict[str, tuple[Meaning, set[Term]]] = {}
        self._symbols: list[Term] = []
        self._facts: list[Fact] = []
        self._labels: list[Hypothesis] = []  # may be cited, but say nothing
        self._breaches: list[Breach] = []

    def read(self, found: list[Passage]) -> Submission:
        problems = self._assignment.problems
        # A problem that is stated twice, as under a copy of the assignment, counts where it is
        # last given a proof.
        places = {
            name: place
            for place, passage in sorted(enumerate(found), key=lambda item: len(item[1]) > 1)
            if (name := theorem_name(passage[0])) in problems
        }
        waiting = [Answer(problems[name]) for name in sorted(places, key=places.__getitem__)]
        answers = waiting.copy()
        rest = Answer(answers[-1].problem if answers else next(iter(problems.values())))
        sections: list[int] = []  # how many breaches there were as each began
        for place, passage in enumerate(found):
            answer, first = waiting[0] if waiting else rest, passage[0]
            if waiting and place == places[answer.problem.name]:
                self._read_proof(passage, waiting.pop(0))
            elif word(first) == "section" and len(passage) == 1:
                sections.append(len(self._breaches))
            elif word(first) == "end" and sections:
                del self._breaches[sections.pop() :]
            elif wording(passage) in self._assignment.wordings:
                continue
            elif theorem_name(first) in self._assignment.theorems:
                twice = "is given a proof further down"
                why = twice if first.label in problems else "is the assignment's, as written there"
                error = ReadError(first.span, f"`{first.label}` {why}; this copy is left out")
                answer.tasks.append(Fault(self._guard(answer, passage).invalid(first, error)))
            else:
                self._read_addition(passage, answer)
        return Submission(answers, [task for task in rest.tasks if isinstance(task, Fault)])

    def _read_addition(self, passage: Passage, answer: Answer) -> None:
        guard, scope = self._guard(answer, passage), self._scope(answer.problem)
        body, after = Nesting(guard, scope).read(passage)
        context = self._context(answer.problem)
        tasks, left = outline_from(context, [_harmless(statement) for statement in body])
        is_open = word(passage[0]) == "suppose" and word(passage[-1]) != "end"
        if is_open or left.hypotheses != context.hypotheses:
            # As a law does, or a domain that may be empty.
            implied = (task for task in tasks if isinstance(task, Assumption))
            names = {s for task in implied for h in task.hypotheses for s in h.term.symbols}
            about = [name for name in answer.problem.context.symbols if name in names]
            answer.tasks.append(Fault(guard.added_hypothesis(passage[0], about)))
            self._breaches += guard.breaches[-1:] if about or is_open else []
            return
        answer.tasks += tasks
        self._breaches += [] if guard.in_block else guard.breaches
        self._symbols += left.symbols[len(context.symbols) :]
        self._facts += facts_since(context, left)
        self._labels += [Hypothesis(TRUE, Role.ASSUMED, label=label) for label in guard.labels]
        for name, meaning in after.declared.items():
            if meaning is not scope.declared.get(name):
                value = guard.value_of(meaning)
                rests_on = self._posed_names.intersection(value.symbols if value else ())
                self._names[name] = meaning, rests_on

    def _read_proof(self, passage: Passage, answer: Answer) -> None:
        problem, guard = answer.problem, self._guard(answer, passage)
        theorem, *others = Nesting(guard, self._scope(problem)).read(passage)[0]
        answer.breaches += [breach for breach in self._breaches if breach.touches(problem)]
        answer.breaches += guard.breaches
        answer.tasks += [Fault(other) for other in others if isinstance(other, Invalid)]
        if not isinstance(theorem, Theorem):
            return
        if not _says_the_same(theorem.statement, problem.statement):
            error = ReadError(
                passage[0].span, f"this is not the statement that was set: {problem.text}"
            )
            answer.breaches.append(Breach(ALTERED_STATEMENT, guard.invalid(passage[0], error)))
            answer.tasks.append(Fault(answer.breaches[-1].invalid))
        elif theorem.proof:
            body = theorem.proof.body
            if self._may_restate and body[1:] and _says_the_same(body[0], problem.statement):
                body = body[1:]
            posed_with_proof = Theorem(problem.statement, replace(theorem.proof, body=body))
            qed = outline_from(self._context(problem), [posed_with_proof])[0][-1]
            if isinstance(qed, Qed):
                answer.tasks += [*qed.steps, qed]
                answer.qed = qed

    def _guard(self, answer: Answer, passage: Passage) -> Guard:
        reading = ("the submission", self._source, self._serials, refuse_use)
        return Guard(*reading, problem=answer.problem, in_block=len(passage) > 1)

    def _scope(self, problem: Problem) -> Scope:
        visible = set(problem.context.symbols)
        return problem.scope.declaring(
            {
                name: meaning
                for name, (meaning, rests_on) in self._names.items()
                if name not in problem.scope.declared and rests_on <= visible
            }
        )

    def _context(self, problem: Problem) -> Context:
        """The problem's, with what the student has added so far."""
        hidden = self._posed_names.difference(problem.context.symbols)
        own = (symbol for symbol in self._symbols if hidden.isdisjoint(symbol.symbols))
        symbols = (*problem.context.symbols, *own)
        hypotheses = (*problem.context.hypotheses, *self._labels)
        context = replace(problem.context, symbols=symbols, hypotheses=hypotheses)
        return with_facts(context, self._facts)


def _harmless(statement: Statement) -> Statement:
    """No line of a submission can hold one of the problem's hypotheses, or add to them."""
    if isinstance(statement, Invalid):
        return replace(statement, hides_hypothesis=False)
    if isinstance(statement, Define):
        return replace(statement, value=None)  # each use must then show that a maximiser exists
    return statement


def _says_the_same(written: Statement, posed: Have) -> bool:
    return isinstance(written, Have) and _claims(written) == _claims(posed)


def _claims(have: Have) -> set[Term]:
    return said_by(link.claim for link in have.links)
