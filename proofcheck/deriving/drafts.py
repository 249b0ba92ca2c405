"""A proof as it is put together: links, their reasons, and the lines that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass

from proofcheck.checking.lemmas import Lemma
from proofcheck.terms.build import make
from proofcheck.terms.ops import SWAPPED, Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

ALGEBRA, DEFINITION = "algebra", "definition"
WEAK = {Op.EQ: Op.EQ, Op.LE: Op.LE, Op.LT: Op.LE, Op.GE: Op.GE, Op.GT: Op.GE}


@dataclass(frozen=True)
class Ground:
    """Something that a step may cite, and what it says there."""

    label: str  # that of an aside is only a suggestion
    statements: tuple[Term, ...] = ()  # unfolded. A hypothesis is in force anyway, and has none
    lemma: Lemma | None = None  # of which they are instances
    aside: "Chain | None" = None  # which proves it, and is written out before the step


@dataclass(frozen=True)
class Reasons:
    rules: tuple[str, ...] = ()  # at most one
    grounds: tuple[Ground, ...] = ()
    plain: str = ALGEBRA  # what is written if nothing is cited


@dataclass(frozen=True)
class Link:
    left: Term
    relation: Op
    right: Term
    reasons: Reasons

    @property
    def claim(self) -> Term:
        return make(self.relation, self.left, self.right)


@dataclass(frozen=True)
class Proposal:
    """What a term might become in one step."""

    term: Term
    reasons: Reasons
    is_bound: bool = False  # which way is left to the checker

    def after(self, term: Term, relation: Op) -> Link:
        """As the next link of a chain that is to show this relation."""
        return Link(term, WEAK[relation] if self.is_bound else Op.EQ, self.term, self.reasons)

    def before(self, term: Term, relation: Op) -> Link:
        return Link(self.term, WEAK[relation] if self.is_bound else Op.EQ, term, self.reasons)


@dataclass(frozen=True)
class Chain:
    links: tuple[Link, ...]

    @property
    def claim(self) -> Term:
        """What it shows of its two ends."""
        bounds = [link.relation for link in self.links if link.relation is not Op.EQ]
        strongest = min(bounds, key=lambda op: WEAK[op] is op, default=Op.EQ)
        return make(strongest, self.links[0].left, self.links[-1].right)

    def backwards(self) -> "Chain":
        links = (Link(x.right, SWAPPED[x.relation], x.left, x.reasons) for x in self.links[::-1])
        return Chain(tuple(links))

    def as_ground(self, label: str) -> Ground:
        return Ground(label, (unfold(self.claim),), aside=self)


@dataclass(frozen=True)
class Remark:
    """A step that is no chain."""

    claim: Term
    reasons: Reasons


@dataclass(frozen=True)
class Labelled:
    label: str
    step: Chain | Remark


@dataclass(frozen=True)
class Fix:
    name: Term


@dataclass(frozen=True)
class Supposing:
    condition: Term
    body: Sequence["Line"]
    label: str | None = None


Line = Chain | Remark | Labelled | Fix | Supposing
