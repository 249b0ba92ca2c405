"""The reasons for which a claim follows in one step, if there are any."""

from collections.abc import Iterator, Sequence

from proofcheck.deriving.confirming import Examiner
from proofcheck.deriving.drafts import DEFINITION, WEAK, Ground, Link, Reasons
from proofcheck.deriving.notation import Notation
from proofcheck.deriving.places import outer_averages
from proofcheck.proving.catalogue import CITABLE
from proofcheck.proving.problem import Cost
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

# In a proof with all the rules at once, each of these does the work of others.
_STAND_INS = {
    "linearity": ("complement", "additivity", "total_probability"),
    "additivity": ("complement", "total_probability", "union_bound"),
    "tower": ("total_probability",),
    "monotonicity": ("union_bound", "markov", "jensen"),
}
# What a person would cite, of several rules that each give a step about events.
_PLAINEST_FIRST = ("complement", "additivity", "union_bound", "total_probability")


class Justifier:
    """For steps in the proof of a statement, which may take its terms to be defined."""

    def __init__(
        self, examiner: Examiner, notation: Notation, rules: Sequence[str], statement: Term
    ) -> None:
        self.examiner, self._notation, self._statement = examiner, notation, statement
        self.rules = tuple(name for name in CITABLE if name in rules)

    def holds(self, link: Link, cost: Cost = Cost.MIDDLE) -> bool:
        """Whether it reads back, follows by a rule that is allowed, and is defined."""
        examiner = self.examiner
        if not set(link.reasons.rules) <= set(self.rules):
            return False
        if not all(map(self._notation.read_back, link.claim.args)) or examiner.is_false(link.claim):
            return False
        # The checker will apply a theorem afresh, with only this link to go by.
        grounds = [
            examiner.ground(g.lemma, link.claim) if g.lemma else g for g in link.reasons.grounds
        ]
        return (
            examiner.follows(link.claim, Reasons(link.reasons.rules, tuple(grounds)), cost)
            and examiner.is_defined(link.claim, self._statement, grounds)
            and all(self.holds(x) for g in grounds if g.aside for x in g.aside.links)
        )

    def rules_used(
        self, claim: Term, grounds: Sequence[Ground] = (), cost: Cost = Cost.MIDDLE
    ) -> tuple[str, ...] | None:
        """Those that a proof with all of them at once has used. None if it finds none."""
        attempt = self.examiner.attempt(claim, self.rules, grounds, cost)
        return tuple(r for r in self.rules if r in attempt.rules) if attempt.proved else None

    def one_step(
        self, claim: Term, grounds: Sequence[Ground] = (), thorough: bool = False
    ) -> Reasons | None:
        """With as few of the grounds as will do."""
        if claim.op in WEAK and unfold(claim.args[0]) is unfold(claim.args[1]):
            return Reasons(plain=DEFINITION) if WEAK[claim.op] is claim.op else None
        used = self.rules_used(claim, grounds, Cost.HIGH if thorough else Cost.MIDDLE)
        for rules, cost in self._choices(claim, grounds, used, thorough):
            if self.examiner.follows(claim, Reasons(rules, tuple(grounds)), cost):
                return self.fewest(claim, Reasons(rules, tuple(grounds)), cost)
        return None

    def fewest(self, claim: Term, reasons: Reasons, cost: Cost = Cost.MIDDLE) -> Reasons:
        def gives(names: tuple[str, ...], some: Sequence[Ground]) -> bool:
            return self.examiner.follows(claim, Reasons(names, tuple(some)), cost)

        kept = list(reasons.grounds)
        rules = () if reasons.rules and gives((), kept) else reasons.rules
        for ground in reversed(reasons.grounds):
            if gives(rules, [other for other in kept if other is not ground]):
                kept.remove(ground)
        return Reasons(rules, tuple(kept))

    def _choices(
        self, claim: Term, grounds: Sequence[Ground], used: tuple[str, ...] | None, thorough: bool
    ) -> Iterator[tuple[tuple[str, ...], Cost]]:
        """A failure costs far more than a success, so the unlikely ones get only a glance."""
        if not used:
            if used is not None or (thorough and not grounds):
                yield (), Cost.HIGH if thorough else Cost.MIDDLE
            if thorough and used is None and not grounds:
                # All the rules at once can get in each other's way.
                yield from (((name,), Cost.MIDDLE) for name in self.rules)
            return
        names = list(used)
        is_about_events = all(part.op is Op.PROBABILITY for part in outer_averages(claim))
        is_plain = is_about_events and not claim.contains(Op.CALL)
        if thorough or is_plain:
            names += [other for name in used for other in _STAND_INS.get(name, ())]
        if is_plain and any(part.args[1].args for part in outer_averages(claim)):
            names.sort(key=lambda name: name != "total_probability")
        elif is_about_events:
            names.sort(key=lambda name: (*_PLAINEST_FIRST, name).index(name))
        for name in (name for name in dict.fromkeys(names) if name in self.rules):
            is_likely = used == (name,) or not CITABLE[name].rewrites
            yield (name,), Cost(Cost.LOW + is_likely + thorough)
