"""The steps that can be taken from a term, each confirmed by the checker under its reason."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.tasks import Context, Fact
from proofcheck.deriving.confirming import Examiner
from proofcheck.deriving.notation import Notation
from proofcheck.deriving.proposals import Proposal, Proposer
from proofcheck.grading.earlier import MOST_FACTS, trusted
from proofcheck.language.scope import Scope
from proofcheck.proving.budget import Budget, OverBudgetError
from proofcheck.proving.catalogue import CITABLE
from proofcheck.terms.build import ZERO, eq, make
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Sort, Term

_WORK = 40_000
_MOST_CITED = 4
_SIGNS = {Op.EQ: "=", Op.LE: "<=", Op.GE: ">=", Op.LT: "<", Op.GT: ">"}


@dataclass(frozen=True)
class Move:
    """A link of a chain: what stands before it is in this relation to `term`."""

    relation: Op
    term: Term  # as a person would write it
    reasons: tuple[str, ...]  # what follows `by`

    @property
    def sign(self) -> str:
        return _SIGNS[self.relation]

    @property
    def text(self) -> str:
        """As it would continue a chain, such as `= E[E[Y | X]] by tower`."""
        return f"{self.sign} {as_side(self.term)} by {', '.join(self.reasons)}"


def as_side(term: Term) -> str:
    return f"({show(term)})" if term.op is Op.IF else show(term)


def moves(
    term: Term, context: Context, scope: Scope | None = None, rules: Collection[str] = CITABLE
) -> list[Move]:
    """The rewrites and bounds of a written value, by these rules, hypotheses and labelled steps.

    With the scope at that place, the results use all of its definitions, and are sure to read
    back. Earlier steps are taken on trust: a move that cites one is only as good as it is.
    """
    if term.sort is not Sort.VALUE:
        return []
    notation = notation_at(context, term, scope)
    examiner = Examiner(context, Budget(_WORK))
    found: dict[tuple[Term, bool], Move] = {}
    try:
        for proposal in _proposals(term, Proposer(context, notation, rules), examiner):
            seen = proposal.term, proposal.is_bound
            if (
                seen not in found
                and (proposal.term, False) not in found
                and notation.read_back(proposal.term)
            ):
                relations = (Op.LE, Op.GE) if proposal.is_bound else (Op.EQ,)
                confirmed = (confirm(term, op, proposal, examiner) for op in relations)
                if move := next(filter(None, confirmed), None):
                    found[seen] = move
    except OverBudgetError:
        pass  # the likeliest have come first
    return list(found.values())


def confirm(term: Term, relation: Op, proposal: Proposal, examiner: Examiner) -> Move | None:
    claim = make(relation, term, proposal.term)
    if examiner.attempt(claim, proposal.rules, proposal.grounds).proved and examiner.is_defined(
        claim, term, proposal.grounds
    ):
        return Move(relation, proposal.term, proposal.reasons)
    return None


def notation_at(context: Context, term: Term, scope: Scope | None) -> Notation:
    """That of the term, the hypotheses, and the steps whose names are still in scope."""
    in_scope = set(context.symbols)
    facts = islice(context.newest_facts(), MOST_FACTS)
    steps = (t.link.claim for f in facts if in_scope >= set(f.context.symbols) for t in f.tasks)
    hypotheses = (h.written for h in context.hypotheses if h.written)
    return Notation([term, *hypotheses, *steps], scope)


def citable(context: Context, claim: Term, most: int) -> list[Lemma]:
    """The labelled steps and theorems that look most like the written claim."""
    shape, seen = _shape(claim), set()
    ranked: list[tuple[float, Fact]] = []
    for fact in context.newest_facts():
        if fact.label and fact.tasks and fact.label not in seen:
            own = set().union(*(_shape(task.link.claim) for task in fact.tasks))
            if own & shape:
                ranked.append((len(own & shape) / len(own | shape), fact))
        seen.add(fact.label)
    return trusted([fact for _, fact in sorted(ranked, key=lambda pair: -pair[0])[:most]])


def _shape(claim: Term) -> set[object]:
    """Its notation and names, and what stands directly within what."""
    parts = [part for part in claim.subterms() if part is not claim]
    shape: set[object] = {part.data for part in parts if part.op in (Op.CALL, Op.SYMBOL)}
    shape.update(part.op for part in parts if part.op > Op.POW)
    shape.update((part.op, part.args[0].op) for part in parts if part.op > Op.POW and part.args)
    return shape


def _proposals(term: Term, proposer: Proposer, examiner: Examiner) -> Iterator[Proposal]:
    yield from proposer.by_definition(term)
    yield from proposer.by_hypotheses(term)
    yield from proposer.by_algebra(term)
    yield from proposer.by_rewrites(term, ZERO)
    yield from proposer.by_instances(term, ZERO)
    for lemma in citable(examiner.context, eq(term, term), _MOST_CITED):
        yield from proposer.by_ground(term, examiner.ground(lemma, eq(term, term)))
