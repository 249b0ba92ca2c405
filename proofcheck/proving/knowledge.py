"""The hypotheses of a goal, sorted by how each kind is used."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from proofcheck.terms.sets import is_countable
from proofcheck.terms.term import Term


@dataclass(frozen=True)
class Universal:
    """The body holds at all values of the variables that meet the premise."""

    variables: tuple[Term, ...]
    premise: Term  # includes that each lies in its domain
    body: Term
    # For each value it holds almost surely, and there are too many for it to hold at all at once.
    is_piecemeal: bool = False

    def applies_at(self, values: Iterable[Term]) -> bool:
        """A binder's variable may stand for a value that depends on the outcome."""
        names = (name for value in values for name in value.symbols)
        return not self.is_piecemeal or all(
            is_countable(name.args[0]) for name in names if name.is_local
        )


@dataclass(frozen=True)
class Equation:
    """A hypothesis solved for one normal atom, which may be a pattern in some variables."""

    atom: Term
    value: Term
    source: Universal


@dataclass
class Knowledge:
    """Whatever is random in it holds almost surely."""

    hypotheses: tuple[Term, ...] = ()  # as they were given
    stated: list[Term] = field(default_factory=list)  # plain conditions, before normalising
    facts: list[Term] = field(default_factory=list)  # the same, normalised
    universals: list[Universal] = field(default_factory=list)
    quantified: list[Term] = field(default_factory=list)  # all that has a quantifier, as stated
    about_laws: list[Term] = field(default_factory=list)  # INDEPENDENT, IID, DISTRIBUTED, ...
    converging: list[Term] = field(default_factory=list)  # terms that are taken to exist
    equations: list[Equation] = field(default_factory=list)
    # Growing sets of variables, through which `tower` expands an expectation.
    filtration: tuple[tuple[Term, ...], ...] = ()
    # The variables that the problem equates to something, whose every value is worth writing out.
    enumerated: tuple[Term, ...] = ()
