"""Making a chain read well: no idle link, one reason to a link, and some work shown."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from proofcheck.deriving.drafts import DEFINITION, WEAK, Chain, Ground, Link, Proposal, Reasons
from proofcheck.deriving.justifying import Justifier
from proofcheck.deriving.places import SPREADS, length
from proofcheck.deriving.proposals import Proposer
from proofcheck.deriving.work import besides
from proofcheck.proving.problem import Cost
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_WORK = 15_000  # for each pass
_MOST_JOINED = 3
_MOST_TRIED = 3  # ways to part one link
_MOST_PARTS = 3  # times that it is parted
_WIDER = 2.5  # than the link, what is left of it may look
_Cut = tuple[Link, Link]  # a link at one end, and what would be left


class Polisher:
    def __init__(self, justifier: Justifier, proposer: Proposer) -> None:
        self._justifier, self._proposer, self._holds = justifier, proposer, justifier.holds
        self._key = proposer.editor.key

    def polished(self, chain: Chain) -> Chain:
        """Each pass has its own budget, so that a proof that came late reads as well as any."""
        links, budget = list(chain.links), self._justifier.examiner.budget
        with besides(budget, _WORK):
            while shorter := self._shortened(links):
                links = shorter
        self._reword(links)
        with besides(budget, _WORK):
            links = [part for link in links for part in self._parted(link, _MOST_PARTS)]
        with besides(budget, _WORK):
            links = self._spelt_out(links[0]) if len(links) == 1 else links
        links = [link for link in links if show(link.left) != show(link.right)] or links
        self._reword(links)
        return Chain(tuple(links))

    def _reword(self, links: list[Link]) -> None:
        """In place, so that what was done is kept if the budget ends."""
        with besides(self._justifier.examiner.budget, _WORK):
            for place, link in enumerate(links):
                links[place] = self._named(self._sharpened(link, links))

    def _shortened(self, links: list[Link]) -> list[Link] | None:
        """Without a term whose neighbours are one step apart, by a reason that is there."""
        runs = [
            (start, links[start : start + span])
            for span in range(2, _MOST_JOINED + 1)
            for start in range(len(links) - span + 1)
        ]
        for start, run in sorted(runs, key=lambda pair: len(_cited_in(pair[1]))):
            claim, cited = Chain(tuple(run)).claim, _cited_in(run)
            for reasons in cited or [Reasons()]:
                joined = Link(claim.args[0], claim.op, claim.args[1], reasons)
                if self._holds(joined, Cost.LOW if cited[1:] else Cost.MIDDLE):
                    return [*links[:start], joined, *links[start + len(run) :]]
        return None

    def _parted(self, link: Link, times: int) -> list[Link]:
        """A link for each rule, theorem and hypothesis."""
        rules, grounds = link.reasons.rules, link.reasons.grounds
        if not times or len(rules) + sum(not ground.aside for ground in grounds) < 2:
            return [link]
        for first, rest in self._cuts(link):
            rest = replace(rest, reasons=Reasons(() if first.reasons.rules else rules, grounds))
            if (
                self._width(rest) < self._width(link) + _WIDER
                and self._holds(rest)
                and self._holds(first)
            ):
                rest = replace(rest, reasons=self._justifier.fewest(rest.claim, rest.reasons))
                parts = self._parted(self._named(rest), times - 1)
                return [first, *parts] if first.left is link.left else [*parts, first]
        return [link]

    def _spelt_out(self, link: Link) -> list[Link]:
        """A proof should show more than its statement: how it begins, or what its reason gives."""
        if any(ground.aside for ground in link.reasons.grounds):
            return [link]
        return (
            self._opened(link, self._openings(link))
            or self._with_its_algebra(link)
            or self._opened(link, self._proposer.by_notation(link.left))
            or [link]
        )

    def _openings(self, link: Link) -> Iterator[Proposal]:
        if link.reasons.rules == ("markov",):
            yield from self._proposer.by_tails(link.left, link.right)
        if "bayes" in self._justifier.rules and link.reasons.rules:
            yield from self._proposer.limited_to(["bayes"]).by_instances(link.left, link.right)
        yield from self._proposer.by_last_term(link.left)

    def _opened(self, link: Link, openings: Iterator[Proposal]) -> list[Link]:
        if link.reasons.rules not in ((), ("linearity",)) and link.left.op in SPREADS:
            return []  # the other rules speak of these by name
        for opening in islice(openings, _MOST_TRIED):
            first = opening.after(link.left, link.relation)
            rest = replace(link, left=opening.term)
            if not self._is_trivial(rest) and self._holds(first) and self._holds(rest):
                return [first, *((rest.reasons.grounds and self._with_its_algebra(rest)) or [rest])]
        return []

    def _with_its_algebra(self, link: Link) -> list[Link]:
        for first, rest in self._cuts(link):
            if self._is_trivial(rest):
                break
            if self._holds(first):
                plain = replace(rest, reasons=Reasons())
                parts = [plain] if self._holds(plain) else self._from_the_other_end(rest, first)
                if parts:
                    return [first, *parts] if first.left is link.left else [*parts, first]
        return []

    def _width(self, link: Link) -> float:
        return self._proposer.editor.width(link.left, link.right)

    def _from_the_other_end(self, link: Link, first: Link) -> list[Link]:
        for last, rest in self._cuts(link):
            plain = replace(rest, reasons=Reasons())
            is_opposite = (last.left is link.left) == (first.left is link.right)
            if is_opposite and self._holds(plain) and self._holds(last):
                if self._is_trivial(plain) and plain.relation is Op.EQ:
                    return [link]
                return [last, plain] if last.left is link.left else [plain, last]
        return []

    def _is_trivial(self, link: Link) -> bool:
        """Whether its sides differ in little more than the order of their terms."""
        is_alike = self._key(link.left) is self._key(link.right)
        return is_alike and abs(length(link.left) - length(link.right)) < 3

    def _cuts(self, link: Link) -> Iterator[_Cut]:
        """By one of the link's own reasons, the most promising first."""
        cuts: list[_Cut] = []
        for proposal in self._proposals(link, link.left, link.right):
            cuts.append(
                (proposal.after(link.left, link.relation), replace(link, left=proposal.term))
            )
        for proposal in self._proposals(link, link.right, link.left):
            cuts.append(
                (proposal.before(link.right, link.relation), replace(link, right=proposal.term))
            )

        def rank(cut: _Cut) -> tuple[bool, float]:
            is_backwards = cut[0].left is not link.left
            return _cites_a_hypothesis(cut[0]), self._width(cut[1]) + is_backwards / 2

        is_false = self._justifier.examiner.is_false
        sound = (cut for cut in sorted(cuts, key=rank) if not any(is_false(x.claim) for x in cut))
        return islice(sound, _MOST_TRIED + 1)

    def _proposals(self, link: Link, near: Term, far: Term) -> Iterator[Proposal]:
        proposer, grounds = self._proposer.limited_to(link.reasons.rules), link.reasons.grounds
        proposals = (
            *(proposal for ground in grounds for proposal in proposer.by_ground(near, ground)),
            *(p for p in proposer.by_hypotheses(near) if set(p.reasons.grounds) & set(grounds)),
            *proposer.by_rewrites(near, far),
            *proposer.by_instances(near, far),
        )
        return (p for p in proposals if link.relation is not Op.EQ or not p.is_bound)

    def _sharpened(self, link: Link, links: list[Link]) -> Link:
        """An equality is not written as a bound, where another link is one."""
        equality = replace(link, relation=Op.EQ)
        others = [other.relation for other in links if other is not link]
        is_spare = WEAK[link.relation] is link.relation and link.relation in others
        if link.relation is Op.EQ or not is_spare or not self._holds(equality):
            return link
        return replace(equality, reasons=self._justifier.fewest(equality.claim, link.reasons))

    def _named(self, link: Link) -> Link:
        """A step names the hypotheses that it needs, or says that it is only a definition."""
        if any(ground.statements for ground in link.reasons.grounds):
            return link
        if not link.reasons.rules and self._is_definition(link):
            return replace(link, reasons=Reasons(plain=DEFINITION))
        needed = self._justifier.examiner.hypotheses_needed(link.claim, link.reasons.rules)
        named = (*link.reasons.grounds, *map(Ground, needed))
        return replace(link, reasons=Reasons(link.reasons.rules, tuple(dict.fromkeys(named))))

    def _is_definition(self, link: Link) -> bool:
        if self._key(link.left) is not self._key(link.right):
            return False
        ends = ((link.left, link.right), (link.right, link.left))
        return any(
            any(self._proposer.by_notation(near))
            or any(proposal.term is far for proposal in self._proposer.by_definition(near))
            for near, far in ends
        )


def _cited_in(links: list[Link]) -> list[Reasons]:
    return list({x.reasons: None for x in links if x.reasons.rules or x.reasons.grounds})


def _cites_a_hypothesis(link: Link) -> bool:
    return any(not ground.statements for ground in link.reasons.grounds)
