"""A file with proofs filled in, each of which the grader has accepted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path

from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Claim
from proofcheck.checking.truth import refuted
from proofcheck.deriving.confirming import Examiner
from proofcheck.deriving.filling import with_lines
from proofcheck.deriving.moves import most_alike, notation_at
from proofcheck.deriving.planning import Means, Planner
from proofcheck.deriving.writing import style_of, text_of
from proofcheck.grading.assignment import Assignment, Problem
from proofcheck.grading.grader import Grader
from proofcheck.grading.policy import Policy
from proofcheck.proving.budget import Budget
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import all_of
from proofcheck.terms.span import Span
from proofcheck.terms.term import Term

_WORK = 170_000  # for one theorem
_MOST_MARKED = 3  # drafts that are put to the grader
_MOST_THEOREMS = 5  # that are tried on one claim


@dataclass(frozen=True)
class Derivation:
    name: str
    span: Span  # of the theorem
    proof: tuple[str, ...] = ()  # its lines, from `proof` to `qed`
    failure: str = ""  # why there is none


class Deriver:
    """Raises GradingError for a file with a fault other than a false theorem without a proof."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._assignment = Assignment(path, is_draft=True)
        self._grader = Grader(self._assignment, Policy(partial_credit=0))
        self._content = Path(path).read_bytes()
        self._false: set[Claim] = set()  # which the grader would take on trust

    def derivations(self) -> Iterator[Derivation]:
        """One for each theorem without a proof."""
        for problem in self._assignment.problems.values():
            found = partial(Derivation, problem.name, problem.statement.span)
            falsehood = self._falsehood(problem, deeply=False)
            if not falsehood and (proof := self._proof(problem)):
                yield found(proof)
            elif falsehood := falsehood or self._falsehood(problem, deeply=True):
                self._false.update(problem.links)
                yield found(failure=f"`{problem.name}` is false: {falsehood}")
            else:
                yield found(failure=f"no proof of `{problem.name}` was found{self._hint(problem)}")
        for theorem in self._assignment.unposed():
            why = f"no proof of `{theorem.label}` was sought: it is in a `suppose` or a `case`"
            yield Derivation(theorem.label or "", theorem.span, failure=why)

    def filled(self, derivations: Sequence[Derivation]) -> bytes:
        """The file, with each proof after its theorem, or a comment that says why there is none."""
        added = {each.span: each.proof or [f"# {each.failure}"] for each in derivations}
        return with_lines(self._content, added)

    def _proof(self, problem: Problem) -> tuple[str, ...] | None:
        context, claim = problem.context, all_of(*(link.link.claim for link in problem.links))
        labels = (
            *(f.label for f in context.newest_facts()),
            *(h.label for h in context.hypotheses),
        )
        taken = {problem.name, *filter(None, labels)}
        means = Means(problem.rules, partial(self._theorems, problem), claim, taken)
        examiner = Examiner(context, Budget(_WORK), self._grader.difficulties[problem.name])
        notation = notation_at(context, claim, problem.scope, self._assignment.serials)
        style = style_of(problem.statement, self._assignment.script.source, notation)
        for lines in islice(Planner(examiner, notation, means).proofs(claim), _MOST_MARKED):
            proof = tuple(text_of(lines, style, taken))
            answer = "\n".join([problem.text, *proof]).encode()
            if self._grader.mark(answer, ".proof").problems[problem.number].accepted:
                return proof
        return None

    def _theorems(self, problem: Problem, claim: Term) -> list[Lemma]:
        """Of the labelled steps before the problem, those that the grader would let it cite."""
        facts = (f for f in most_alike(problem.context, claim) if self._false.isdisjoint(f.tasks))
        lemmas = (Lemma(f, tuple(map(self._assignment.outcome, f.tasks))) for f in facts)
        return list(islice((x for x in lemmas if x.verdict is Verdict.PROVED), _MOST_THEOREMS))

    def _falsehood(self, problem: Problem, deeply: bool) -> str | None:
        """The counterexample, in short. The deeper search is slow on a claim that is true."""
        for link in problem.links:
            outcome = self._assignment.outcome(link)
            question = Question.of(link)
            if deeply and (refutation := Refuter(question).by_solver()):
                outcome = refuted(question, refutation)
            if outcome.verdict is Verdict.REFUTED:
                return outcome.finding.message
        return None

    def _hint(self, problem: Problem) -> str:
        withheld = ", ".join(sorted(self._grader.difficulties[problem.name].withheld))
        return withheld and f"; it is a known result, which may be quoted after `allow {withheld}`"
