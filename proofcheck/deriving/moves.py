"""The steps that can be taken from a term, each confirmed by the checker under its reason."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from proofcheck.checking.tasks import Context, Fact
from proofcheck.deriving.confirming import Examiner
from proofcheck.deriving.drafts import Link, Proposal
from proofcheck.deriving.justifying import Justifier
from proofcheck.deriving.notation import Notation
from proofcheck.deriving.places import LARGEST
from proofcheck.deriving.proposals import Proposer
from proofcheck.deriving.work import at_most
from proofcheck.deriving.writing import SIGNS, as_side, cited
from proofcheck.grading.earlier import MOST_FACTS, trusted
from proofcheck.language.scope import Scope, Serials
from proofcheck.proving.budget import Budget
from proofcheck.proving.catalogue import CITABLE
from proofcheck.terms.build import ZERO, eq
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

_WORK = 30_000
_MOST_CITED = 4


@dataclass(frozen=True)
class Move:
    """A link of a chain: what stands before it is in this relation to `term`."""

    relation: Op
    term: Term  # as a person would write it
    reasons: tuple[str, ...]  # what follows `by`

    @property
    def sign(self) -> str:
        return SIGNS[self.relation]

    @property
    def text(self) -> str:
        """As it would continue a chain, such as `= E[E[Y | X]] by tower`."""
        return f"{self.sign} {as_side(self.term)} by {', '.join(self.reasons)}"


def moves(
    term: Term, context: Context, scope: Scope | None = None, rules: Collection[str] = CITABLE
) -> list[Move]:
    """The rewrites and bounds of a written value, by these rules, hypotheses and labelled steps.

    With the scope at that place, the results use all of its definitions, and are sure to read
    back. Earlier steps are taken on trust: a move that cites one is only as good as it is.
    """
    if term.sort is not Sort.VALUE or term.size > LARGEST:
        return []
    notation, examiner = notation_at(context, term, scope), Examiner(context, Budget(_WORK))
    justifier = Justifier(examiner, notation, list(rules), term)
    found: dict[Term, Move] = {}
    with at_most(examiner.budget, _WORK):
        for proposal in _proposals(
            term, Proposer(context, notation, rules, examiner.budget), examiner
        ):
            if proposal.term in found or any(ground.aside for ground in proposal.reasons.grounds):
                continue
            for relation in (Op.LE, Op.GE) if proposal.is_bound else (Op.EQ,):
                if justifier.holds(Link(term, relation, proposal.term, proposal.reasons)):
                    found[proposal.term] = Move(relation, proposal.term, cited(proposal.reasons))
                    break
    return list(found.values())


def _proposals(term: Term, proposer: Proposer, examiner: Examiner) -> Iterator[Proposal]:
    """The likeliest first, since the budget may end before they do."""
    yield from proposer.by_definition(term)
    yield from proposer.by_hypotheses(term)
    yield from proposer.by_algebra(term)
    yield from proposer.by_rewrites(term, ZERO)
    for lemma in trusted(most_alike(examiner.context, term)[:_MOST_CITED]):
        yield from proposer.by_ground(term, examiner.ground(lemma, eq(term, term)))
    yield from proposer.by_instances(term, ZERO)
    yield from proposer.by_estimates(term)


def notation_at(
    context: Context, term: Term, scope: Scope | None, serials: Serials | None = None
) -> Notation:
    """That of the term, the hypotheses, and the steps whose names are still in scope."""
    in_scope = set(context.symbols)
    facts = islice(context.newest_facts(), MOST_FACTS)
    steps = (t.link.claim for f in facts if in_scope >= set(f.context.symbols) for t in f.tasks)
    hypotheses = (h.written for h in context.hypotheses if h.written)
    return Notation([term, *hypotheses, *steps], scope, serials)


def most_alike(context: Context, term: Term) -> list[Fact]:
    """The labelled steps and theorems that look like the written term, the most alike first."""
    shape, seen = _shape(term), set()
    ranked: list[tuple[float, Fact]] = []
    for fact in context.newest_facts():
        if fact.label and fact.tasks and fact.label not in seen:
            own = set().union(*(_shape(task.link.claim) for task in fact.tasks))
            if own & shape:
                ranked.append((len(own & shape) / len(own | shape), fact))
        seen.add(fact.label)
    return [fact for _, fact in sorted(ranked, key=lambda pair: -pair[0])]


def _shape(term: Term) -> set[object]:
    """Its names and notation, and what stands directly within what."""
    parts = [part for part in term.subterms() if part is not term or part.sort is Sort.VALUE]
    shape: set[object] = {part.data for part in parts if part.op in (Op.CALL, Op.SYMBOL)}
    shape.update(part.op for part in parts if part.op > Op.POW)
    shape.update((part.op, part.args[0].op) for part in parts if part.op > Op.POW and part.args)
    return shape
