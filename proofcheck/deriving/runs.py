"""Runs of steps that are taken as one, since a term may look no nearer its goal in between."""

from proofcheck.deriving.drafts import Proposal
from proofcheck.deriving.masks import Grain
from proofcheck.deriving.proposals import Proposer, grains_of
from proofcheck.terms.term import Term

Run = tuple[Proposal, ...]  # each goes on from the one before
_SIMPLIFYING = ("linearity", "pullout", "tower", "independence")
_LONGEST = 8


def simplified(term: Term, proposer: Proposer) -> Run:
    """One rule's rewrites after another's, until none applies. Nothing is conditioned anew."""
    run: list[Proposal] = []
    rules, key = [name for name in _SIMPLIFYING if name in proposer.rules], proposer.editor.key
    passed = {key(term)}
    while len(run) < _LONGEST:
        tried = (p for rule in rules for p in proposer.by_rewrite(term, rule, grains_of(rule)[-1]))
        proposal = next((p for p in tried if key(p.term) not in passed), None)
        if proposal is None:
            break
        run.append(proposal)
        term = proposal.term
        passed.add(key(term))
    return tuple(run)


def conditioned(term: Term, towards: Term, proposer: Proposer) -> list[Run]:
    """Two for each order of conditioning: to one expectation of conditional ones, and to the
    simplest form once each piece has been conditioned."""
    runs: list[Run] = []
    for order in filter(None, proposer.orders(term, towards)) if "tower" in proposer.rules else ():
        run = tuple(proposer.by_rewrite(term, "tower", Grain.WHOLE, order))
        runs.append((*run, *proposer.by_gathering(_end(term, run))))
        run = simplified(term, proposer)
        run += tuple(proposer.by_rewrite(_end(term, run), "tower", Grain.WHOLE, order))
        runs.append(_without_loops(term, (*run, *simplified(_end(term, run), proposer))))
    return runs


def _end(start: Term, run: Run) -> Term:
    return run[-1].term if run else start


def _without_loops(start: Term, run: Run) -> Run:
    kept: list[Proposal] = []
    for proposal in run:
        passed = [start, *(earlier.term for earlier in kept)]
        kept = kept[: passed.index(proposal.term)] if proposal.term in passed else [*kept, proposal]
    return tuple(kept)
