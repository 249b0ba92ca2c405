"""What a rule or a method is shown of a goal, and the forms in which it can help."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import Protocol

from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.clearing import cleared
from proofcheck.proving.algebra.identities import is_identity
from proofcheck.proving.algebra.scope import AtomFacts, Rewrite, Scope
from proofcheck.proving.measures import Measure, measures_of
from proofcheck.terms.build import TRUE
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


class Cost(IntEnum):
    """Cheaper moves are tried first."""

    FREE = auto()  # normalising, and one question to the solver
    LOW = auto()
    MIDDLE = auto()
    HIGH = auto()


class Engine(Protocol):
    """The prover, as a move sees it."""

    def prove(
        self, goal: Term, scope: Scope, cost: Cost, assuming: Sequence[Term], afresh: bool
    ) -> bool: ...

    def follows(self, normal: Term, scope: Scope, facts: Sequence[Term]) -> bool: ...

    def constant(self, domain: Term) -> Term: ...

    def stand_in(self, term: Term) -> Term: ...


@dataclass
class Problem:
    """The goal may be taken to be defined. If it is random, it is to hold almost surely."""

    goal: Term  # as written
    scope: Scope
    engine: Engine
    cost: Cost  # of the dearest move allowed to its subgoals
    depth: int  # 0 for the step's own claim
    context: list[Term]  # the normal facts that bear on it
    linked: Sequence[Term] = ()  # true facts in the normal forms of other orders of conditioning

    @cached_property
    def normal(self) -> Term:
        return self.scope.condition(self.goal)

    @cached_property
    def for_solver(self) -> Term:
        return TRUE if is_identity(self.normal, self.scope) else cleared(self.normal, self.scope)

    @cached_property
    def atoms(self) -> list[Term]:
        """Of the normal goal first, and then of its context."""
        return atoms_of([self.normal, *self.context])

    @cached_property
    def written(self) -> list[Term]:
        """The closed subterms of the goal and of the hypotheses, as they were written."""
        formulas = [self.goal, *self.scope.guards, *self.scope.knowledge.stated]
        return list({t: None for formula in formulas for t in formula.subterms() if not t.loose})

    @cached_property
    def measures(self) -> list[Measure]:
        """With their terms as written, and then in normal form."""
        return measures_of(dict.fromkeys([*self.written, *self.atoms]), self.scope)

    def learn(self, facts: Sequence[Term]) -> None:
        self.context += facts
        for stale in ("atoms", "measures"):
            vars(self).pop(stale, None)

    def allows(self, *rules: str) -> bool:
        return self.scope.setting.rules.issuperset(rules)

    def prove(
        self,
        goal: Term,
        scope: Scope | None = None,
        assuming: Sequence[Term] = (),
        cost: Cost | None = None,
        afresh: bool = False,
    ) -> bool:
        """Prove a subgoal, which must be defined. What it is `assuming` holds almost surely.

        It is tried in this problem's order of conditioning, or in each if `afresh`.
        """
        cost = min(cost or self.cost, self.cost)
        return self.engine.prove(goal, scope or self.scope, cost, assuming, afresh)

    def follows_from(self, *facts: Term) -> bool:
        """Whether the solver gets the goal from these true facts, which it takes as they are."""
        return self.engine.follows(
            self.for_solver, self.scope, [*self.context, *self.linked, *facts]
        )


@dataclass(frozen=True)
class Instances:
    """True statements that may help. The prover normalises them, and drops any that it does not
    know to be defined."""

    cost: Cost
    find: Callable[[Problem], Iterable[Term]]
    normal: bool = False  # they are about normal atoms, and guard their own partial terms
    lasting: bool = False  # later moves see them, and their atoms, as context
    subsumed_by: tuple[str, ...] = ()  # with all these rules in force, it would add nothing


@dataclass(frozen=True)
class Tactic:
    """A way to prove the whole goal. False says nothing about it."""

    cost: Cost
    attempt: Callable[[Problem], bool]
    eager: bool = False  # worth a try with free subgoals, before another view is normalised


@dataclass(frozen=True, eq=False)
class Rule:
    """A reason that a step may cite, or a body of mathematics that needs no citing."""

    name: str
    statement: str
    rewrites: tuple[tuple[Op, Rewrite], ...] = ()
    facts: tuple[AtomFacts, ...] = ()
    moves: tuple[Instances | Tactic, ...] = ()
