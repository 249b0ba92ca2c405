"""What evaluating or simulating an expression gives. Neither is a verdict."""

from dataclasses import dataclass, field

from proofcheck.results.display import Displayed

SAMPLES, FEWEST_SAMPLES, MOST_SAMPLES = 100_000, 100, 10_000_000


class ExperimentError(ValueError):
    """Why an expression cannot be evaluated or simulated, in words for its author."""


@dataclass(frozen=True)
class Expression:
    text: str  # in plain spelling
    latex: str


@dataclass(frozen=True)
class Evaluation(Displayed):
    """The checker has proved `expression` equal to `value`, unless they are the same text."""

    expression: Expression
    value: Expression
    exact: bool  # the value is a constant, rather than a form in which something is left open
    number: float | None = None  # of an exact value that is a number within a float's range
    decimal: str | None = None  # of an exact number that is not whole
    rounded: bool = False  # whether the decimal is
    provided: tuple[str, ...] = ()
    note: str = ""  # why there is no exact value

    def __float__(self) -> float:
        if self.number is None:
            raise ExperimentError(f"{self.expression.text} has no numerical value here")
        return self.number


@dataclass(frozen=True)
class Estimate:
    """With its 95% confidence interval."""

    samples: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Simulation(Displayed):
    expression: Expression
    seed: int
    estimate: Estimate
    exact: Evaluation | None  # if the checker proves an exact value
    laws: tuple[str, ...]  # how each variable was drawn
    notes: tuple[str, ...] = ()
    history: tuple[Estimate, ...] = field(default=(), repr=False)  # as the sample grows
