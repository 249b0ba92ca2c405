"""What there is to check in a file, and what is in force at each place."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from proofcheck.language.statements import Invalid, Link
from proofcheck.terms.span import Span
from proofcheck.terms.term import Term


class Role(Enum):
    ASSUMED = auto()  # by `assume`, or implied by a declaration
    SUPPOSED = auto()  # by `suppose` or `case`, and so allowed to be contradictory
    PRESUPPOSED = auto()  # that the terms of the theorem being proved are defined


@dataclass(frozen=True, eq=False)
class Hypothesis:
    term: Term  # unfolded; meant almost surely
    role: Role
    written: Term | None = None  # if the author wrote it
    label: str | None = None


@dataclass(frozen=True, eq=False)
class Fact:
    """An earlier step, which later ones may use once its tasks are accepted."""

    claim: Term  # unfolded
    presupposed: tuple[Term, ...]
    context: "Context"
    tasks: tuple["Claim", ...]
    label: str | None
    is_theorem: bool


@dataclass(frozen=True, eq=False)
class Facts:
    """A linked list, newest first, so that a long file shares one copy."""

    newest: Fact
    older: "Facts | None"


@dataclass(frozen=True, eq=False)
class Context:
    symbols: tuple[Term, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    outcome: tuple[Term, ...] = ()  # random suppositions, which restrict claims to an event
    assumptions: tuple["Assumption", ...] = ()
    facts: Facts | None = None
    imported: frozenset[Fact] = frozenset()  # those of the facts that stand in other files
    in_proof: bool = False
    unreadable: int | None = None  # a line that may have held a hypothesis

    def newest_facts(self, since: "Context | None" = None) -> Iterator[Fact]:
        link, stop = self.facts, since.facts if since else None
        while link is not None and link is not stop:
            yield link.newest
            link = link.older


@dataclass(frozen=True, eq=False)
class Assumption:
    """Is what has been assumed so far consistent?"""

    span: Span
    text: str
    hypotheses: tuple[Hypothesis, ...]  # its own
    earlier: Context
    run: tuple[Term, ...] = ()  # all that is assumed at the end of a long run that it is part of


@dataclass(frozen=True, eq=False)
class Claim:
    """One link of a `have` or a theorem, or the covering of a `cases`."""

    kind: str
    link: Link
    claim: Term  # unfolded
    presupposed: tuple[Term, ...]  # the terms that are taken to be defined
    context: Context
    name: str | None = None
    previous: Fact | None = None  # which `hence` cites
    proof: "Qed | None" = None


@dataclass(frozen=True, eq=False)
class Qed:
    """Does the written proof give its theorem?"""

    span: Span
    name: str | None
    claim: Term | None  # None if the theorem could not be read
    context: Context  # the theorem's, with what it presupposes
    steps: tuple["Task", ...]
    facts: tuple[Fact, ...]


@dataclass(frozen=True, eq=False)
class Fault:
    invalid: Invalid


Task = Assumption | Claim | Qed | Fault
