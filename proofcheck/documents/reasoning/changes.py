"""Values that change with no formula to say so, as when an example goes on to another case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from proofcheck.documents.reasoning.cases import Decision, undecided
from proofcheck.documents.reasoning.statements import Stated
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


@dataclass(frozen=True)
class Scene:
    """Its places count sentences."""

    start: int = 0  # where the document last turned to another case
    # Where each quantity was last worked out, in general and as a number.
    equated: Mapping[Term, int] = field(default_factory=dict)
    evaluated: Mapping[Term, int] = field(default_factory=dict)
    is_conclusion: bool = False  # "hence": a quantity given again is meant to be the same


def as_another_case(claim: Term, basis: Sequence[Stated], scene: Scene) -> Decision | None:
    """What to say of a claim that fails on this basis, if that may no longer be meant."""
    basis = [stated for stated in basis if stated.line]
    left, right = claim.args[0], claim.args[-1]
    is_numerical = not (left.symbols and right.symbols)
    given = [s for s in basis if s.is_value or s.term.op is Op.DISTRIBUTED]
    stale = [
        s
        for s in given
        if s.place < scene.start
        and (is_numerical or (s.is_value and {*left.symbols} != {*right.symbols}))
    ]
    # Few authors give one quantity two values, unless something has changed between them.
    last = (scene.evaluated if is_numerical else scene.equated).get(left)
    if (
        last is not None
        and claim.op is Op.EQ
        and all(stated.place <= last for stated in basis)
        and (last < scene.start or (is_numerical and not scene.is_conclusion))
    ):
        stale = basis
    if not stale:
        return None
    found = undecided(f"it fails under line {stale[-1].line}, which may be meant for another case")
    return Decision(found.finding, outdated=tuple(s for s in stale if s in given))
