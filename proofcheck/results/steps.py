"""What was found about each step, file and run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from proofcheck.results.counterexample import Counterexample
from proofcheck.results.display import Displayed
from proofcheck.results.verdict import Verdict
from proofcheck.terms.span import Span


@dataclass(frozen=True)
class Mend:
    """A change under which a false step was proved."""

    kind: str  # "hypothesis", "relation" or "edit"
    advice: str  # as "holds if X and Y are independent"
    corrected: str  # the claim that holds


@dataclass(frozen=True)
class Finding:
    """A verdict with its evidence."""

    verdict: Verdict
    message: str = ""
    method: str | None = None
    part: Span | None = field(default=None, kw_only=True)  # at fault, if not the whole step
    bound: int | None = None  # for `verified`
    provided: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    mends: tuple[Mend, ...] = ()
    rules: tuple[str, ...] = ()
    hypotheses: tuple[str, ...] = ()  # those that the proof could draw on
    steps: tuple[int, ...] = ()  # the lines of the earlier steps that it rests on
    assumed: tuple[str, ...] = ()  # in a document, the unchecked statements that it rests on
    exempt: bool = False  # the author has marked it, so it fails nothing
    same_slip: int | None = None  # the line of the earlier step that reports this one's slip


@dataclass(frozen=True)
class Formula:
    """A claim in LaTeX, cut at its relation sign so that a chain can be aligned there."""

    left: str  # all of a claim that is not a relation
    sign: str = ""
    right: str = ""

    @property
    def latex(self) -> str:
        return f"{self.left} {self.sign} {self.right}".strip()

    def continues(self, previous: "Formula") -> bool:
        """Whether it starts from where `previous` ends, as the next link of a chain does."""
        return bool(self.sign) and self.left == previous.right


@dataclass(frozen=True)
class Step(Displayed):
    kind: str  # "have", "theorem", "qed", "cases", or for an error "assume" or "statement"
    line: int  # of the relation sign, for a link of a chain
    column: int
    span: Span  # what to underline
    text: str  # as written
    reading: str | None  # as understood, in plain spelling
    finding: Finding
    name: str | None = None
    path: str | None = None  # if it stands in another file: an `\input`, or a sidecar
    cell: tuple[int, int] | None = None  # in a notebook: the cell, and the line in it, from 1
    group: str | None = None  # the title of the part of a document that it stands in
    baselined: bool = False  # a fault that the project has accepted for now
    formula: Formula | None = None  # the `reading`, in LaTeX

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict


@dataclass(frozen=True)
class Coverage:
    """How many steps were decided, one way or the other. Those `assumed` count as undecided."""

    decided: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.decided / self.total if self.total else 100.0


def _coverage(steps: Sequence[Step]) -> Coverage:
    claims = [step.verdict for step in steps if step.verdict is not Verdict.ERROR]
    return Coverage(sum(verdict.accepted or verdict.flagged for verdict in claims), len(claims))


@dataclass(frozen=True)
class FileReport(Displayed):
    path: str
    steps: tuple[Step, ...]
    source: str = field(default="", repr=False)
    is_document: bool = False
    # The other files that the result depends on, with those that were sought and are missing.
    depends_on: tuple[str, ...] = ()
    other_sources: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # by `Step.path`
    # False if a process was killed or a bug was met on the way, so that another run may differ.
    repeatable: bool = field(default=True, compare=False)

    def faults(self, strict: bool = False) -> tuple[Step, ...]:
        """The steps that make it fail, one for each slip. A document is lenient unless `strict`."""
        steps = [
            step
            for step in self.steps
            if step.finding.same_slip is None and not step.finding.exempt and not step.baselined
        ]
        if self.is_document and not strict:
            return tuple(step for step in steps if step.verdict.flagged)
        return tuple(
            step
            for step in steps
            if not step.verdict.accepted and step.verdict is not Verdict.ASSUMED
        )

    def passes(self, strict: bool = False) -> bool:
        return not self.faults(strict)

    @property
    def passed(self) -> bool:
        return self.passes()

    @property
    def coverage(self) -> Coverage:
        return _coverage(self.steps)

    def path_of(self, step: Step) -> str:
        return step.path or self.path

    def source_of(self, step: Step) -> str:
        return dict(self.other_sources).get(self.path_of(step), self.source)


@dataclass(frozen=True)
class Report(Displayed):
    files: tuple[FileReport, ...]

    def passes(self, strict: bool = False) -> bool:
        return all(file.passes(strict) for file in self.files)

    @property
    def passed(self) -> bool:
        return self.passes()

    @property
    def coverage(self) -> Coverage:
        return _coverage([step for file in self.files for step in file.steps])

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(step.verdict for file in self.files for step in file.steps)
