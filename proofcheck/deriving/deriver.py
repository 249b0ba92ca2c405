"""A file with proofs filled in, each of which the grader has accepted."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.truth import refuted
from proofcheck.deriving.confirming import Examiner
from proofcheck.deriving.instances import is_relation
from proofcheck.deriving.moves import most_alike, notation_at
from proofcheck.deriving.notation import Notation
from proofcheck.deriving.planning import Means, Planner
from proofcheck.deriving.writing import Style, text_of
from proofcheck.grading.assignment import Assignment, Problem
from proofcheck.grading.grader import Grader
from proofcheck.grading.policy import Policy
from proofcheck.language.lines import Source
from proofcheck.proving.budget import Budget
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import all_of
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_WORK = 150_000  # for one theorem
_MOST_MARKED = 3  # drafts that are put to the grader
_MOST_THEOREMS = 5
_SUBSCRIPTED = re.compile(r"\b([A-Za-z]+)_[\w{]")
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|\Z)")


@dataclass(frozen=True)
class Derivation:
    name: str
    line: int  # on which the theorem's statement ends
    proof: tuple[str, ...] = ()  # its lines, from `proof` to `qed`
    failure: str = ""  # why there is none


class Deriver:
    """Raises GradingError for a file that could not be set as an assignment, unless only because
    a theorem that lacks a proof is false, or because none lacks one."""

    def __init__(self, path: str | Path) -> None:
        self._assignment = Assignment(path, is_draft=True)
        self._grader = Grader(self._assignment, Policy(partial_credit=0))
        self._false: set[object] = set()  # the tasks of the problems that have been refuted
        self._content = Path(path).read_bytes()

    def derivations(self) -> Iterator[Derivation]:
        for problem in self._assignment.problems.values():
            line = max(link.link.span.end_line for link in problem.links)
            line = max(line, problem.statement.span.end_line)
            falsehood = self._falsehood(problem, deeply=False)
            if not falsehood and (proof := self._proof(problem)):
                yield Derivation(problem.name, line, proof)
            elif falsehood := falsehood or self._falsehood(problem, deeply=True):
                self._false.update(problem.links)
                yield Derivation(
                    problem.name, line, failure=f"`{problem.name}` is false: {falsehood}"
                )
            else:
                yield Derivation(
                    problem.name, line, failure=f"no proof of `{problem.name}` was found"
                )

    def filled(self, derivations: list[Derivation]) -> bytes:
        """The file, with lines added and nothing else changed."""
        lines = _LINE.findall(self._content)
        ending = next(iter(re.findall(rb"\r\n?|\n", self._content)), b"\n")
        for derivation in reversed(derivations):
            first = self._assignment.problems[derivation.name].statement.span.line
            start = lines[first - 1].removeprefix(BOM_UTF8)
            indent = start[: len(start) - len(start.lstrip())]
            added = [
                indent + text.encode() for text in derivation.proof or [f"# {derivation.failure}"]
            ]
            last = lines[derivation.line - 1]
            if last.endswith((b"\n", b"\r")):
                lines[derivation.line - 1] += b"".join(text + ending for text in added)
            else:
                lines[derivation.line - 1] += b"".join(ending + text for text in added)
        return b"".join(lines)

    def _falsehood(self, problem: Problem, deeply: bool) -> str | None:
        """The counterexample, in short. The deeper searches are slow on a claim that is true."""
        for link in problem.links:
            outcome = self._assignment.outcome(link)
            if deeply:
                question = Question(link.claim, link.presupposed, link.context)
                refutation = Refuter(question).by_solver()
                outcome = refuted(question, refutation) if refutation else outcome
            if outcome.verdict is Verdict.REFUTED:
                return outcome.finding.message
        return None

    def _proof(self, problem: Problem) -> tuple[str, ...] | None:
        context, claim = problem.context, all_of(*(link.link.claim for link in problem.links))
        examiner = Examiner(context, Budget(_WORK), self._grader.difficulties[problem.name])
        taken = {
            problem.name,
            *(f.label for f in context.newest_facts()),
            *(h.label for h in context.hypotheses),
        }
        means = Means(
            problem.rules, partial(self._theorems, problem), claim, lambda label: label not in taken
        )
        notation = notation_at(context, claim, problem.scope, self._assignment.serials)
        drafts = Planner(examiner, notation, means).proofs(claim)
        style = self._style(problem, notation)
        for lines in islice(drafts, _MOST_MARKED):
            proof = tuple(text_of(lines, style, means.is_free))
            answer = "\n".join([problem.text, *proof]).encode()
            grade = self._grader.mark(answer, ".proof").problems[problem.number]
            if grade.accepted:
                return proof
            DEBUG(proof, grade)
        return None

    def _style(self, problem: Problem, notation: Notation) -> Style:
        """With the sides of its statement as they were typed."""
        text, links = self._assignment.script.source, problem.statement.links
        source, typed = Source(text), dict[Term, str]()
        if len(links) == 1 and is_relation(links[0].claim):
            whole, sign = links[0].span, links[0].sign
            before = replace(whole, end_line=sign.line, end_column=sign.column)
            after = replace(whole, line=sign.end_line, column=sign.end_column)
            for side, words in zip(
                links[0].claim.args, map(source.text, (before, after)), strict=True
            ):
                if side.op is not Op.IF and notation.means(words, side):
                    typed[side] = words
        return Style(typed, set(_SUBSCRIPTED.findall(text)))

    def _theorems(self, problem: Problem, claim: Term) -> list[Lemma]:
        """Of the labelled steps before the problem, those that the grader would let it cite."""
        facts = (f for f in most_alike(problem.context, claim) if self._false.isdisjoint(f.tasks))
        lemmas = (Lemma(f, tuple(map(self._assignment.outcome, f.tasks))) for f in facts)
        return list(islice((x for x in lemmas if x.verdict is Verdict.PROVED), _MOST_THEOREMS))


def DEBUG(proof, grade):
    import os

    if os.environ.get("DV"):
        print("   REJECTED", *proof, sep="\n      | ")
        for s in grade.steps if grade else ():
            if not s.finding.verdict.accepted:
                print("      >", s.line, s.finding.message)
