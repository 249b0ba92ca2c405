"""A model in which a step fails, ready to show. Exact values are written as in the language."""

from dataclasses import dataclass

from proofcheck.results.display import Displayed


@dataclass(frozen=True)
class Table:
    """A joint law, with a column for each variable and one for the probability; or a function."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Counterexample(Displayed):
    values: tuple[tuple[str, str], ...] = ()  # names of sets, constants and laws, with theirs
    tables: tuple[Table, ...] = ()
    where: str = ""  # the outcome or instance at which it fails, as "X = 1"
    left: str | None = None  # the value of each side, if the step is a relation
    right: str | None = None
    undefined: str | None = None  # the term that has no value, if that is the fault
    notes: tuple[str, ...] = ()  # a tie or a zero weight that it relies on
