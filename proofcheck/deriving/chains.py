"""The search for a chain from one side of a relation to the other.

It works from both ends. What is left between them is a gap, which closes once it is a single step.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

from proofcheck.deriving.drafts import Chain, Ground, Link, Proposal, Reasons
from proofcheck.deriving.justifying import Justifier
from proofcheck.deriving.places import length, meaning, outer_averages
from proofcheck.deriving.proposals import Proposer
from proofcheck.deriving.runs import Run, conditioned, simplified
from proofcheck.proving.catalogue import CITABLE
from proofcheck.proving.problem import Cost
from proofcheck.terms.build import eq, make, sub
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_DEEPEST = 4  # turns
_MOST_REAPPLIED = 2  # theorems
_MOST_PRICED = 3  # of the further links in one turn
_LENGTH_PER_POINT = 20
# What each adds to a gap's place in the queue.
_TURN, _FURTHER_LINK, _UNHINTED, _RULE_LEFT, _OUT_OF_REACH = 1.5, 0.8, 2.5, 1.5, 6.0
_COMPOUND = (Op.NOT, Op.AND, Op.OR, Op.FORALL, Op.EXISTS)
_Turn = tuple[Run, Run]  # from the left end, and from the right


@dataclass(frozen=True)
class _Gap:
    left: Term
    right: Term
    before: tuple[Link, ...] = ()
    after: tuple[Link, ...] = ()
    turns: int = 0
    price: float = 0  # of those turns


class ChainSearch:
    def __init__(self, justifier: Justifier, proposer: Proposer, grounds: Sequence[Ground]) -> None:
        self._justifier, self._examiner, self._proposer = justifier, justifier.examiner, proposer
        self._editor, self._grounds = proposer.editor, grounds
        self._proposals: dict[Term, list[Proposal]] = {}

    def chain(self, claim: Term) -> Chain | None:
        """Gaps that look narrow, and that few rules would close, are taken up first."""
        relation, order, justifier = claim.op, count(), self._justifier
        queue = [(0.0, next(order), _Gap(claim.args[0], claim.args[1]))]
        seen: set[tuple[Term, Term]] = set()
        while queue:
            gap = heapq.heappop(queue)[2]
            rest = make(relation, gap.left, gap.right)
            if (gap.left, gap.right) in seen or self._examiner.is_false(rest):
                continue
            if not all(map(justifier.holds, (*gap.before, *gap.after))):
                continue
            seen.add((gap.left, gap.right))
            used, reasons = self._closed(rest)
            if reasons:
                last = (
                    [] if gap.left is gap.right else [Link(gap.left, relation, gap.right, reasons)]
                )
                chain = Chain((*gap.before, *last, *gap.after))
                # An identity reads best as a simplification.
                is_backwards = relation is Op.EQ and len(gap.after) > len(gap.before) + 1
                return chain.backwards() if is_backwards else chain
            standing = _OUT_OF_REACH if used is None else _RULE_LEFT * len(used)
            for turn in self._turns(gap, relation, used) if gap.turns < _DEEPEST else ():
                child = _after(gap, turn, relation, self._price(gap, turn, used))
                place = child.price + standing + self._editor.width(child.left, child.right)
                heapq.heappush(queue, (place, next(order), child))
        return None

    def _closed(self, rest: Term) -> tuple[tuple[str, ...] | None, Reasons | None]:
        """The rules that it would take, and the reasons if it is one step.

        Theorems make every attempt dear, so they are called on only if the rules fall short.
        """
        justifier = self._justifier
        if (used := justifier.rules_used(rest)) is not None:
            return used, justifier.one_step(rest)
        touching = (g for g in self._grounds if self._editor.touches(g, rest))
        for ground in islice(touching, 1):
            if (used := justifier.rules_used(rest, [ground], Cost.LOW)) is not None:
                return used, justifier.one_step(rest, [ground])
        return None, None

    def _turns(self, gap: _Gap, relation: Op, used: tuple[str, ...] | None) -> Iterator[_Turn]:
        proposer, ends = self._proposer, ((gap.left, gap.right), (gap.right, gap.left))
        lefts, rights = (
            [p for p in self._from(*end, used is None) if relation is not Op.EQ or not p.is_bound]
            for end in ends
        )
        forwards, backwards = (simplified(near, proposer) for near, _ in ends)
        runs = [(forwards, backwards), (forwards, ()), ((), backwards)]
        if used is None or "tower" in used:
            runs += zip(
                *(conditioned(near, sub(*ends[0]), proposer) for near, _ in ends), strict=False
            )
        if used is None or "monotonicity" in used:
            runs.append(
                (tuple(proposer.by_gathering(gap.left)), tuple(proposer.by_gathering(gap.right)))
            )
        yield from (turn for turn in dict.fromkeys(runs) if any(turn))
        # The same thing is often done to both sides, and the gap is no narrower in between.
        firsts = {p.reasons: p for p in reversed(rights) if not p.is_bound}
        for proposal in lefts:
            if not proposal.is_bound and (other := firsts.pop(proposal.reasons, None)):
                yield (proposal,), (other,)
        yield from (((proposal,), ()) for proposal in lefts)
        yield from (((), (proposal,)) for proposal in rights)

    def _from(self, term: Term, towards: Term, is_out_of_reach: bool) -> list[Proposal]:
        if term not in self._proposals:
            proposer, grounds = self._proposer, list(self._grounds)
            if is_out_of_reach:  # a theorem may bear on this term otherwise than on the statement
                lemmas = [ground.lemma for ground in grounds[:_MOST_REAPPLIED] if ground.lemma]
                grounds += [self._examiner.ground(lemma, eq(term, term)) for lemma in lemmas]
            self._proposals[term] = [
                *(p for ground in grounds for p in proposer.by_ground(term, ground)),
                *proposer.by_hypotheses(term),
                *proposer.by_rewrites(term, towards),
                *proposer.by_tails(term, towards),
                *proposer.by_instances(term, towards),
                *proposer.by_estimates(term),
                *proposer.by_algebra(term),
                *proposer.by_definition(term),
                *(p for ground in self._grounds for p in proposer.by_slack(term, ground)),
            ]
        return self._proposals[term]

    def _price(self, gap: _Gap, turn: _Turn, used: tuple[str, ...] | None) -> float:
        ends = zip((gap.left, gap.right), turn, strict=True)
        prices = [self._price_of(near, proposal, used) for near, run in ends for proposal in run]
        is_even = all(turn) and turn[0][0].reasons == turn[1][0].reasons
        further = min(len(prices) - 1 - is_even, _MOST_PRICED)
        reading = sum(length(p.term) for run in turn for p in run[:-1]) / _LENGTH_PER_POINT
        return _TURN + min(prices) + _FURTHER_LINK * further + min(reading, _TURN)

    def _price_of(self, near: Term, proposal: Proposal, used: tuple[str, ...] | None) -> float:
        """A link is cheap if it gets a rule out of the way that the rest would need."""
        rules, term = proposal.reasons.rules, proposal.term
        is_cited = any(ground.statements for ground in proposal.reasons.grounds)
        if proposal.is_bound and len(outer_averages(term)) < len(outer_averages(near)):
            return _UNHINTED
        if rules == ("complement",) and not near.contains(*_COMPOUND):
            return _UNHINTED
        if used is None:
            return 0 if proposal.is_bound or rules or is_cited else _UNHINTED
        if not rules or rules[0] not in used:
            is_idle = self._editor.key(term) is self._editor.key(near)
            is_padded = meaning(term).op is meaning(near).op and length(term) > length(near)
            if is_cited and not is_idle:
                is_spread = len(outer_averages(term)) > len(outer_averages(near))
                return _FURTHER_LINK if is_padded or is_spread else -_TURN
            return _UNHINTED * (1 + is_idle)
        # A rewrite is recorded wherever it applies, and any other rule only if it was needed.
        is_needed = not CITABLE[rules[0]].rewrites or (
            rules == ("tower",) and length(term) >= length(near)
        )
        return -_TURN if is_needed else 0


def _after(gap: _Gap, turn: _Turn, relation: Op, price: float) -> _Gap:
    gap = replace(gap, turns=gap.turns + 1, price=gap.price + price)
    for proposal in turn[0]:
        link = proposal.after(gap.left, relation)
        gap = replace(gap, left=proposal.term, before=(*gap.before, link))
    for proposal in turn[1]:
        link = proposal.before(gap.right, relation)
        gap = replace(gap, right=proposal.term, after=(link, *gap.after))
    return gap
