"""What the instructor decides besides the assignment itself, and the limits on a submission."""

from dataclasses import dataclass

MOST_BYTES = 20_000_000  # of a file, which may be a notebook with pictures
MOST_STEPS = 500
MOST_FAILED_STEPS = 30  # each costs a full search


class GradingError(Exception):
    """Grading cannot start, or go on, for a reason that the instructor can put right."""


@dataclass(frozen=True)
class Policy:
    rules_per_step: int = 1
    partial_credit: float = 0.5  # the share of the points that is kept at each mistake
    cpu_seconds: float = 120  # for one submission

    def __post_init__(self) -> None:
        if self.rules_per_step < 1:
            raise GradingError(f"a step needs at least 1 rule, not {self.rules_per_step}")
        if not 0 <= self.partial_credit < 1:
            raise GradingError(
                f"partial credit is a share from 0 to just under 1, not {self.partial_credit}"
            )
        if not 0 < self.cpu_seconds <= 1e6:
            raise GradingError(f"{self.cpu_seconds} is no limit on the seconds of processor time")
