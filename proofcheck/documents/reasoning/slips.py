"""The search for one small edit that makes a failing step provable."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from proofcheck.checking.mending.edits import Edit, places_in
from proofcheck.documents.notation.retyping import typos_within_bars
from proofcheck.documents.reasoning.cases import Case, Doubt, Slip
from proofcheck.documents.reasoning.edits import difference, edits_of
from proofcheck.documents.reasoning.questions import Posing
from proofcheck.documents.reasoning.screens import Screen
from proofcheck.terms.build import ZERO, make, number
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_NODES_EDITED = 24_000  # the size of a side times the number of its edits
_NODES_TRIED = 6_000  # likewise, of the whole claim in the models
_FEWEST_TRIED, _MOST_TRIED = 12, 300
_MOST_NUMBERS = 16
_LATEST_START = 3  # of a sum up to n
_LONG_SIDE = 20  # nodes
_FEWEST_PROOFS, _MOST_PROOFS = 2, 8
_MOST_BLIND = 3
_NODES_PROVED = 200
_REVERSED = {Op.LE: Op.GE, Op.GE: Op.LE, Op.LT: Op.GT, Op.GT: Op.LT}
_WEAKENED = {Op.LT: Op.LE, Op.GT: Op.GE}


class SlipFinder:
    def __init__(
        self, case: Case, failing: Posing, screen: Screen, is_proved: Callable[[Slip, bool], bool]
    ) -> None:
        """`is_proved` is also told whether the corrected claim has been seen to hold."""
        self._case, self._written, self._failing = case, case.written, failing
        self._screen, self._is_proved = screen, is_proved
        self._proofs = min(
            max(_NODES_PROVED // failing.expanded.size, _FEWEST_PROOFS), _MOST_PROOFS
        )

    def first(self, is_wanted: Callable[[Slip], bool]) -> Slip | None:
        """The likeliest that is proved. One that also mends a failing next link is better."""
        following, found = self._case.following, None
        if following and not self._screen.fails(following):
            following = None
        most = min(max(_NODES_TRIED // self._failing.expanded.size, _FEWEST_TRIED), _MOST_TRIED)
        right, *left = (chain(self._numbers(at), self._typos(at)) for at in self._case.sides)
        edits = islice(filter(is_wanted, self._edits()), most)
        for slip in chain(
            filter(is_wanted, chain(self._relations(), right)),
            edits,
            filter(is_wanted, chain(*left)),
        ):
            if len(self._case.unproved) > self._proofs or self._screen.is_spent:
                break
            mends_both = following is None or not self._screen.fails(
                _with_side(following, 0, slip.claim.args[1])
            )
            if (mends_both or not found) and self.holds(slip):
                if mends_both:
                    return slip
                found = slip
        return found

    def holds(self, slip: Slip) -> bool:
        unproved = self._case.unproved
        outlook = slip.claim not in unproved and self._screen.holds(slip.claim)
        if outlook is False or _says_nothing(slip.claim, self._case):
            return False
        # The models cannot judge a changed integral, though the prover may. But one try is kept
        # for an edit that they can.
        if outlook is None and len(unproved) >= min(self._proofs, _MOST_BLIND):
            return False
        if self._is_proved(slip, bool(outlook)):
            return True
        unproved.add(slip.claim)
        return False

    def _relations(self) -> Iterator[Slip]:
        for how, others in (("weakened", _WEAKENED), ("reversed", _REVERSED)):
            if op := others.get(self._written.op):
                yield Slip(make(op, *self._written.args), how=f"with the inequality {how}")

    def _numbers(self, place: int) -> Iterator[Slip]:
        """Each number in turn is given the value that closes the gap between the sides."""
        written, side = self._written, self._written.args[place]
        numbers = (p for p in places_in(side, lambda part: part) if p[0].op is Op.NUMBER)
        for old, put in islice(numbers, _MOST_NUMBERS if written.op is Op.EQ else 0):
            moved = (_with_side(written, place, put(number(old.data + n))) for n in (1, 2))
            if shift := self._screen.shift(written, *moved):
                new = number(old.data + shift)
                if old is side or _is_typo(old, new):
                    edit = Edit(put(new), old, new)
                    yield Slip(_with_side(written, place, edit.result), edit, old is side)

    def _edits(self) -> Iterator[Slip]:
        """A slip is a departure from the other side, so edits that lead back to it come first."""
        written, sides, ranked = self._written, self._case.sides, []
        for place in sides:
            side, other = written.args[place], written.args[1 - place]
            known = {*other.subterms(), *self._failing.written_out(other).subterms()}
            before = len(known.symmetric_difference(side.subterms()))
            is_wary = self._case.doubt is not Doubt.NONE or other is ZERO
            edits = edits_of(written, place, self._failing, is_wary)
            for order, edit in enumerate(islice(edits, _NODES_EDITED // side.size)):
                if self._screen.admits(_with_side(written, place, edit.result)):
                    distance = len(known.symmetric_difference(edit.result.subterms())) - before
                    growth = abs(edit.result.size - side.size)
                    rank = min(distance, 0) + (growth > 2)
                    growth += 2 * (edit.old.op is Op.NUMBER and edit.new.op is not Op.NUMBER)
                    key = max(rank, -1), sides.index(place), rank, growth, order
                    ranked.append((key, place, edit))
        ranked.sort(key=lambda row: row[0])
        for _, place, edit in ranked:
            yield Slip(_with_side(written, place, edit.result), edit)

    def _typos(self, place: int) -> Iterator[Slip]:
        """What stands in `[...]_a^b` is read twice, so that one typo there is two in the term."""
        written, relation = self._written, self._case.relation
        for side in typos_within_bars(relation, place) if written is relation.term else ():
            edit = Edit(side, *difference(written.args[place], side))
            yield Slip(_with_side(written, place, side), edit)


def _is_typo(old: Term, new: Term) -> bool:
    """A number that was computed to fit is evidence only if it is as simple as the one written."""
    is_sign = new.data == -old.data  # which reads better as an edit of the sum
    return not is_sign and len(show(new)) <= len(show(old)) + 1 and "/" not in show(new)


def _with_side(relation: Term, place: int, side: Term) -> Term:
    return relation.with_args(
        [side if at == place else arg for at, arg in enumerate(relation.args)]
    )


def _says_nothing(claim: Term, case: Case) -> bool:
    """Whether the edit has taken away what the step was about."""
    left, right = claim.args
    if left is right:  # a long link may change only the notation
        return not case.is_link or left.size < _LONG_SIDE
    return _zeros(claim) > _zeros(case.written)


def _zeros(term: Term) -> int:
    """Its parts that are 0 for no good reason: by a factor 0, or by a range left empty."""
    parts = list(term.subterms())
    counts = [arg for part in parts if part.op in (Op.BINOM, Op.RANGE) for arg in part.args]
    leading = (count.args[0] if count.op is Op.ADD else count for count in counts)
    products = sum(part.op in (Op.MUL, Op.DIV, Op.POW) and ZERO in part.args for part in parts)
    starts = (p.args[0] for p in parts if p.op is Op.RANGE and p.args[1].symbols)
    late = sum(start.op is Op.NUMBER and start.data > _LATEST_START for start in starts)
    return products + late + sum(first.op is Op.NEG for first in leading)
