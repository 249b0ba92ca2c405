"""An assignment: its problems, and what is in force at each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike, fspath

from proofcheck.checking.judge import Judge, OutcomesOf, line_of
from proofcheck.checking.obligations import Question
from proofcheck.checking.outcome import Outcome
from proofcheck.checking.outline import outline
from proofcheck.checking.provisos import with_provisos
from proofcheck.checking.reasons import PLAIN
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.runner import Judgements
from proofcheck.checking.tasks import Claim, Context, Task
from proofcheck.checking.truth import refuted
from proofcheck.grading.layout import passages, theorem_name, wording
from proofcheck.grading.policy import GradingError
from proofcheck.language.lines import Source, split_statements
from proofcheck.language.reader import read_open
from proofcheck.language.scope import Scope
from proofcheck.language.statements import (
    Allow,
    Have,
    Points,
    Script,
    Section,
    Statement,
    Theorem,
    Use,
)
from proofcheck.language.syntax import suggestion
from proofcheck.language.walking import statements_in
from proofcheck.proving.catalogue import ALWAYS, CITABLE
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict

# Known results that count as algebra, such as closed forms of sums. See `Difficulty`.
BACKGROUND = tuple(dict.fromkeys(rule.name for rule in ALWAYS if rule.name != "algebra"))
_MOST_POINTS = 1e6


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    number: int  # its place in the assignment
    points: float
    allowed: tuple[str, ...]  # the names in its `allow` lines, or every rule
    statement: Have
    text: str  # of the `theorem` line
    scope: Scope
    links: tuple[Claim, ...]

    @property
    def context(self) -> Context:
        return self.links[0].context

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(name for name in CITABLE if name in self.allowed)


class Assignment:
    """Raises GradingError unless the file is fit to be graded against.

    A draft may have false problems, or none.
    """

    def __init__(self, path: str | PathLike[str], is_draft: bool = False) -> None:
        self.path = fspath(path)
        opened = read_open(self.path)
        self.script, self.serials = opened.script, opened.serials
        tasks, source = outline(self.script), Source(self.script.source)
        links = {id(task.link): task for task in tasks if isinstance(task, Claim)}
        self.problems: dict[str, Problem] = {}
        for statement, allow, points in self._posed(self.script.body):
            name = statement.label or ""
            if name in self.problems:
                raise self._error(statement.span.line, f"two problems are named `{name}`")
            own = tuple(links[id(link)] for link in statement.links)
            allowed = self._allowed(allow, own[0].context)
            scope = opened.scopes[statement.span]
            number, text = len(self.problems), source.text(statement.span)
            self.problems[name] = Problem(
                name, number, points, allowed, statement, text, scope, own
            )
        posed = frozenset(link for problem in self.problems.values() for link in problem.links)
        self._judgements = Judgements(partial(_Given, posed))
        for task in tasks:
            outcome = self.outcome(task)
            is_excused = is_draft and task in posed and outcome.verdict is Verdict.REFUTED
            if outcome.verdict.flagged and not is_excused:
                found = f"{outcome.verdict.value}: {outcome.finding.message}"
                raise self._error(line_of(task), found)
        if not self.problems and not is_draft:
            raise GradingError(f"{self.path}: there is no problem here: no theorem lacks a proof")
        lines = split_statements(source)
        self.wordings = {wording(passage) for passage in passages(lines, self.problems)}
        self.theorems = set(filter(None, map(theorem_name, lines)))

    def outcome(self, task: Task) -> Outcome:
        """Of one of its own tasks, or of a file that it uses."""
        return self._judgements.outcome(task)

    def scripts(self) -> list[Script]:
        """Its own, and then all those that it uses."""
        return list({id(s): s for s in (self.script, *(u.script for u in self.uses()))}.values())

    def uses(self) -> list[Use]:
        """Its own `use` lines, and those of the files that they lead to."""
        uses: list[Use] = []
        scripts = [self.script]
        for script in scripts:
            for use in (s for s in statements_in(script.body) if isinstance(s, Use)):
                uses.append(use)
                scripts += [] if any(use.script is seen for seen in scripts) else [use.script]
        return uses

    def unposed(self) -> list[Have]:
        """The theorems without proofs that are no problems, since they stand within a block."""
        posed = {id(problem.statement) for problem in self.problems.values()}
        bare = (
            s for s in statements_in(self.script.body) if isinstance(s, Theorem) and not s.proof
        )
        statements = (theorem.statement for theorem in bare)
        return [s for s in statements if isinstance(s, Have) and id(s) not in posed]

    def _error(self, line: int, message: str) -> GradingError:
        return GradingError(f"{self.path}:{line}: {message}")

    def _posed(
        self, body: Sequence[Statement], inherited: Sequence[Allow] = ()
    ) -> Iterator[tuple[Have, Sequence[Allow], float]]:
        """An `allow` holds until its section ends, or another follows a problem."""
        allow, is_unused, points = inherited, False, None
        for statement in body:
            match statement:
                case Allow():
                    allow, is_unused = [*(allow if is_unused else ()), statement], True
                case Points() if points or statement.value > _MOST_POINTS:
                    message = f"a problem has one `points` line, of at most {_MOST_POINTS:.0f}"
                    raise self._error(statement.span.line, message)
                case Points():
                    points = statement
                case Theorem(statement=Have() as have, proof=None):
                    yield have, allow, points.value if points else 1.0
                    is_unused, points = False, None
                case Theorem(statement=Have()) | Section() if points:
                    break
                case Theorem(proof=None):
                    is_unused, points = False, None  # it is unreadable, which is reported later
                case Section():
                    for posed in self._posed(statement.body, allow):
                        is_unused = False
                        yield posed
        if stray := points or (allow[-1] if is_unused else None):
            message = f"`{stray.text}` must stand before a problem: a theorem without a proof"
            raise self._error(stray.span.line, message)

    def _allowed(self, allow: Sequence[Allow], context: Context) -> tuple[str, ...]:
        theorems = (fact.label for fact in context.newest_facts() if fact.label)
        known = [*CITABLE, *BACKGROUND, *PLAIN, *theorems]
        names = [name for line in allow for name in line.names]
        for name in names:
            if name.name not in known:
                message = f"`{name.name}` is not a rule or a theorem{suggestion(name.name, known)}"
                raise self._error(name.span.line, message)
        return tuple(name.name for name in names) if allow else tuple(CITABLE)


class _Given(Judge):
    """A problem's statement is taken as true, unless it is plainly false or never defined."""

    def __init__(self, posed: frozenset[Claim], outcomes_of: OutcomesOf) -> None:
        super().__init__(outcomes_of)
        self._posed = posed

    def judge_claim(self, task: Claim) -> Outcome:
        if task not in self._posed:
            return super().judge_claim(task)
        question = Question.of(task)
        refuter = Refuter(question)
        if refutation := refuter.thoroughly():
            return refuted(question, refutation)
        if refuter.passed:  # it is defined in those models
            return granted(question)
        presupposing = with_provisos(granted(question), question, was_met=False)
        return presupposing if presupposing.verdict is Verdict.ERROR else granted(question)


def granted(question: Question) -> Outcome:
    """As if it were proved."""
    return Outcome(Finding(Verdict.PROVED), frozenset(question.hypotheses))
