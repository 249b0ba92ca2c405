"""Steps to state beforehand, for a claim that no chain between its own sides will give."""

from collections.abc import Iterator

from proofcheck.checking.obligations import connected
from proofcheck.deriving.drafts import Chain, Ground
from proofcheck.deriving.justifying import Justifier
from proofcheck.deriving.places import outer_averages
from proofcheck.deriving.proposals import Proposer
from proofcheck.deriving.runs import Run, simplified
from proofcheck.terms.build import add
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MOST_AVERAGES = 8
_MOST_ADDED = 14  # at a time


def asides(claim: Term, justifier: Justifier, proposer: Proposer) -> Iterator[list[Ground]]:
    """Ever more of them: what each average simplifies to, what else it equals, and its bounds."""
    hypotheses = connected([claim], justifier.examiner.context.hypotheses)
    said = [claim, *(h.written for h in hypotheses if h.written)]
    averages = list({a: None for formula in said for a in outer_averages(formula)})[:_MOST_AVERAGES]
    found: dict[Term, Ground] = {}
    for chains in _rounds(averages, proposer):
        new = {chain.claim: chain for chain in chains if chain.links and chain.claim not in found}
        sound = [chain for chain in new.values() if all(map(justifier.holds, chain.links))]
        found.update({chain.claim: chain.as_ground("fact") for chain in sound[:_MOST_ADDED]})
        if sound:
            yield list(found.values())


def _rounds(averages: list[Term], proposer: Proposer) -> Iterator[list[Chain]]:
    yield [_chain(average, simplified(average, proposer), Op.EQ) for average in averages]
    runs = [
        (average, (proposal, *simplified(proposal.term, proposer)))
        for average in averages
        for by_rules in (proposer.by_rewrites, proposer.by_instances)
        for proposal in by_rules(average, add(*averages))
    ]
    yield [_chain(first, run, Op.EQ) for first, run in runs if not run[0].is_bound]
    yield [
        _chain(first, run, op) for first, run in runs if run[0].is_bound for op in (Op.LE, Op.GE)
    ]


def _chain(first: Term, run: Run, relation: Op) -> Chain:
    starts = (first, *(proposal.term for proposal in run))
    return Chain(tuple(p.after(start, relation) for start, p in zip(starts, run, strict=False)))
