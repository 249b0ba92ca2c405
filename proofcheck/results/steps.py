"""What was found about each step, file and run."""

from collections import Counter
from dataclasses import dataclass, field

from proofcheck.results.counterexample import Counterexample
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
    bound: int | None = None  # for `verified`
    provided: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    mends: tuple[Mend, ...] = ()
    rules: tuple[str, ...] = ()
    hypotheses: tuple[str, ...] = ()  # those that the proof could draw on
    steps: tuple[int, ...] = ()  # the lines of the earlier steps that it rests on


@dataclass(frozen=True)
class Step:
    kind: str  # "have", "theorem", "qed", "cases", or for an error "assume" or "statement"
    line: int  # of the relation sign, for a link of a chain
    column: int
    span: Span  # what to underline
    text: str  # as written
    reading: str | None  # as understood, in plain spelling
    finding: Finding
    name: str | None = None

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict


@dataclass(frozen=True)
class FileReport:
    path: str
    steps: tuple[Step, ...]
    source: str = field(default="", repr=False)

    @property
    def passed(self) -> bool:
        return all(step.verdict.accepted for step in self.steps)


@dataclass(frozen=True)
class Report:
    files: tuple[FileReport, ...]

    @property
    def passed(self) -> bool:
        return all(file.passed for file in self.files)

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(step.verdict for file in self.files for step in file.steps)
