"""A finding, with what later steps must know in order to rest on it."""

from dataclasses import dataclass

from proofcheck.checking.tasks import Hypothesis
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.term import Term


@dataclass(frozen=True)
class Outcome:
    finding: Finding
    hypotheses: frozenset[Hypothesis] = frozenset()  # that it, or a step under it, drew on
    conditions: tuple[Term, ...] = ()  # provisos besides those of definedness

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict
