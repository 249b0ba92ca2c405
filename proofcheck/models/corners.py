"""A claim that is convex in some weights holds everywhere if it holds where one of them is 1."""

from collections.abc import Sequence

from proofcheck.models.folding import ordered
from proofcheck.models.space import Space
from proofcheck.terms.build import ONE, ZERO, eq
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.term import Term


def corners(space: Space, claim: Term, formulas: Sequence[Term]) -> list[list[Term]] | None:
    """Conditions for each corner of some simplex that only the claim speaks of, and convexly."""
    for stage in space.stages:
        *free, last = next(iter(stage.chances.values()))
        if not free or not all(weight in space.simplex_weights for weight in free):
            continue
        weights, own_fact = set(free), ordered(Op.GE, last, ZERO)
        others = (formula for formula in formulas if formula is not own_fact)
        if weights.isdisjoint(claim.symbols) or not all(
            weights.isdisjoint(f.symbols) for f in others
        ):
            continue
        if _Convexity(weights).holds(claim):
            return [[eq(w, ONE if w is top else ZERO) for w in free] for top in (*free, last)]
    return None


class _Convexity:
    def __init__(self, unknowns: set[Term]) -> None:
        self._unknowns = unknowns
        self._degrees: dict[Term, int] = {}

    def holds(self, condition: Term) -> bool:
        """Whether the weights that satisfy it form a convex set, whatever the other unknowns."""
        if self._unknowns.isdisjoint(condition.symbols):
            return True
        if condition.op is Op.AND:
            return all(map(self.holds, condition.args))
        if condition.op is Op.OR:
            varying = [arg for arg in condition.args if not self._unknowns.isdisjoint(arg.symbols)]
            return len(varying) == 1 and self.holds(varying[0])
        is_convex = condition.op in COMPARISONS and condition.op is not Op.NE
        return is_convex and max(map(self._degree, condition.args)) <= 1

    def _degree(self, term: Term) -> int:
        """In the weights; 2 stands for anything but affine."""
        if term not in self._degrees:
            if term in self._unknowns or self._unknowns.isdisjoint(term.symbols):
                degree = int(term in self._unknowns)
            elif term.op in (Op.ADD, Op.MUL):
                degrees = list(map(self._degree, term.args))
                degree = max(degrees) if term.op is Op.ADD else sum(degrees)
            else:
                degree = 2
            self._degrees[term] = degree
        return self._degrees[term]
