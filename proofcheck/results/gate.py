"""What a run must achieve in order to pass."""

from dataclasses import dataclass
from math import floor

from proofcheck.results.steps import Report


def is_percentage(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 100


@dataclass(frozen=True)
class Gate:
    strict: bool = False
    min_coverage: float = 0  # percent, over all the files

    def passes(self, report: Report) -> bool:
        return report.passes(self.strict) and self.shortfall(report) is None

    def shortfall(self, report: Report) -> str | None:
        """Why coverage is too low, if it is. A run that found no steps has covered nothing."""
        coverage = report.coverage
        percent = coverage.percent if coverage.total else 0
        if percent >= self.min_coverage:
            return None
        return (
            f"coverage is {floor(10 * percent) / 10:g}% ({coverage.decided} of {coverage.total} "
            f"steps decided), below the minimum of {self.min_coverage:g}%"
        )


LENIENT = Gate()
