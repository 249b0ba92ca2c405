"""Steps to state beforehand, for a claim that no chain between its own sides will give."""

from collections.abc import Iterator

from proofcheck.checking.obligations import connected
from proofcheck.deriving.chains import link_from
from proofcheck.deriving.drafts import Chain, Ground
from proofcheck.deriving.justifying import Justifier
from proofcheck.deriving.places import outer_averages
from proofcheck.deriving.proposals import Proposal, Proposer
from proofcheck.terms.build import add
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MOST_AVERAGES = 8
_MOST_ASIDES = 14


def asides(claim: Term, justifier: Justifier, proposer: Proposer) -> Iterator[list[Ground]]:
    """Ever more of them: what each average simplifies to, and then what the rules say of each."""
    hypotheses = connected([claim], justifier.examiner.context.hypotheses)
    said = [claim, *(h.written for h in hypotheses if h.written)]
    averages = list({a: None for formula in said for a in outer_averages(formula)})[:_MOST_AVERAGES]
    everything = add(*averages)
    chains = [_chain(average, proposer.simplified(average), Op.EQ) for average in averages]
    grounds = _confirmed(chains, justifier)
    if grounds:
        yield grounds
    for is_bound in (False, True):
        chains = [
            _chain(average, (proposal, *proposer.simplified(proposal.term)), relation)
            for average in averages
            for proposal in (
                *proposer.by_rewrites(average, everything),
                *proposer.by_instances(average, everything),
            )
            if proposal.is_bound == is_bound
            for relation in ((Op.LE, Op.GE) if is_bound else (Op.EQ,))
        ]
        more = [
            g
            for g in _confirmed(chains, justifier)
            if g.statements not in [k.statements for k in grounds]
        ]
        if more:
            grounds = [*grounds, *more[:_MOST_ASIDES]]
            yield grounds


def _chain(first: Term, run: tuple[Proposal, ...], relation: Op) -> Chain:
    starts = (first, *(proposal.term for proposal in run))
    return Chain(tuple(link_from(s, p, relation, True) for s, p in zip(starts, run, strict=False)))


def _confirmed(chains: list[Chain], justifier: Justifier) -> list[Ground]:
    distinct = {chain.claim: chain for chain in reversed(chains) if chain.links}
    sound = (c for c in reversed(distinct.values()) if all(map(justifier.holds, c.links)))
    return [chain.as_ground("fact") for chain in sound]
