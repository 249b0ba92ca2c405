"""The search for one small edit that makes a failing step provable."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from flint import fmpq

from proofcheck.checking.mending.borrowings import borrowings
from proofcheck.checking.mending.edits import Edit, places_in, slips
from proofcheck.checking.mending.sieve import Sieve
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.refutation import Refutation, Refuter
from proofcheck.checking.truth import is_contradictory
from proofcheck.documents.reasoning.questions import Posing
from proofcheck.models.values import is_rational
from proofcheck.proving.problem import Cost
from proofcheck.terms.build import ZERO, make, number, sub
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_MOST_EDITS = 1_500  # on one side
_MOST_TRIED = 400  # of those, in the models
_MOST_NUMBERS = 16
_MOST_PROOFS = 4
_MOST_BLIND = 10
_CALCULUS = (Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT, Op.SUM, Op.EXPECT)
_REVERSED = {Op.LE: Op.GE, Op.GE: Op.LE, Op.LT: Op.GT, Op.GT: Op.LT}
_WEAKENED = {Op.LT: Op.LE, Op.GT: Op.GE}


@dataclass(frozen=True)
class Slip:
    claim: Term  # corrected, as it would be written
    advice: str
    edit: Edit | None = None


class SlipFinder:
    def __init__(
        self, written: Term, failing: Posing, refutation: Refutation, proving: Sequence[Posing]
    ) -> None:
        self._written, self._failing, self._proving = written, failing, proving
        self._sieve = Sieve(failing.question, refutation)
        self._sieve.add_general_counterexample()
        self._proofs, self._blind = _MOST_PROOFS, _MOST_BLIND

    def first(
        self, sides: Sequence[int], is_wanted: Callable[[Slip], bool], following: Term | None
    ) -> Slip | None:
        """The likeliest that is proved, by editing these sides. If the `following` link fails too,
        one that mends both is better."""
        slips = chain(self._relations(), self._numbers(sides), self._edits(sides))
        if following and not self._sieve.fails(self._failing.view(following)):
            following = None
        found = None
        for slip in islice(filter(is_wanted, slips), _MOST_TRIED):
            if self._proofs <= 0 or self._sieve.is_spent:
                break
            mends_both = following is None or not self._sieve.fails(
                self._failing.view(_with_side(following, 0, slip.claim.args[1]))
            )
            if (mends_both or not found) and self.holds(slip.claim):
                if mends_both:
                    return slip
                found = slip
        return found

    def holds(self, written: Term) -> bool:
        claim, ways = self._failing.view(written), self._proving
        if self._sieve.passes(claim):
            if not self._sieve.survives_search(claim):
                return False
            self._proofs -= 1
        elif claim.contains(*_CALCULUS) and self._blind > 0 and not self._sieve.fails(claim):
            self._blind -= 1  # the models cannot judge a changed integral, but the prover may
            ways = ways[:1]
        else:
            return False
        return any(_proves(way, written) for way in ways)

    def _relations(self) -> Iterator[Slip]:
        for how, others in (("weakened", _WEAKENED), ("reversed", _REVERSED)):
            if op := others.get(self._written.op):
                yield Slip(make(op, *self._written.args), f"holds with the inequality {how}")

    def _numbers(self, sides: Sequence[int]) -> Iterator[Slip]:
        """Each number in turn is given the value that closes the gap between the sides."""
        written = self._written
        gaps = self._gaps(written) if written.op is Op.EQ else []
        for place in sides if gaps else ():
            numbers = (
                p for p in places_in(written.args[place], lambda part: part) if p[0].op is Op.NUMBER
            )
            for old, put in islice(numbers, _MOST_NUMBERS):
                moved = (_with_side(written, place, put(number(old.data + n))) for n in (1, 2))
                shifts = set(map(_shift_to_zero, gaps, *map(self._gaps, moved)))
                roots = {old.data + shift for shift in shifts if shift is not None}
                is_alone = old is written.args[place]
                if (
                    len(roots) == 1
                    and (new := number(roots.pop()))
                    and (is_alone or _is_typo(old, new))
                ):
                    edit = Edit(put(new), old, new)
                    claim = _with_side(written, place, edit.result)
                    if not _says_nothing(claim, written):
                        yield Slip(claim, f"holds {edit.description}", None if is_alone else edit)

    def _gaps(self, equation: Term) -> list[fmpq]:
        values = self._sieve.values(self._failing.view(sub(*equation.args)))
        return [fmpq(value) for value in values] if all(map(is_rational, values)) else []

    def _edits(self, sides: Sequence[int]) -> Iterator[Slip]:
        """A slip is a departure from the other side, so edits that lead back to it come first."""
        written, ranked = self._written, []
        for place in sides:
            side, other = written.args[place], written.args[1 - place]
            target = make(Op.TUPLE, other, self._failing.written_out(other))
            known = {*target.subterms()}
            before = len(known.symmetric_difference(side.subterms()))
            edits = chain(borrowings(side, target, self._failing.stated), slips(side, written))
            for order, edit in enumerate(islice(edits, _MOST_EDITS)):
                distance = len(known.symmetric_difference(edit.result.subterms())) - before
                is_large = abs(edit.result.size - side.size) > 2
                ranked.append((min(distance, 0) + is_large, sides.index(place), order, place, edit))
        ranked.sort(key=lambda row: row[:3])
        for *_, place, edit in ranked:
            claim = _with_side(written, place, edit.result)
            if not _says_nothing(claim, written):
                yield Slip(claim, f"holds {edit.description}", edit)


def _proves(posing: Posing, written: Term) -> bool:
    """An edit must not win by leaving the claim undefined, so only the old one is presupposed."""
    question = replace(posing.question, claim=posing.view(written))
    if Refuter(question).quickly() or not proof(question, Support(), Cost.LOW):
        return False
    return not is_contradictory(question)


def _shift_to_zero(at_0: fmpq, at_1: fmpq, at_2: fmpq) -> fmpq | None:
    """Where `(a t + b)/(c t + d)` with these values is 0. That covers a factor and a divisor."""
    top, rest = at_0 * (at_1 - at_2), at_2 * (at_1 - at_0)
    return 2 * top / (top + rest) if top + rest else None


def _is_typo(old: Term, new: Term) -> bool:
    """A number that was computed to fit is evidence only if it is as simple as the one written."""
    is_sign = new.data == -old.data  # which reads better as an edit of the sum
    return not is_sign and len(show(new)) <= len(show(old)) + 1 and "/" not in show(new)


def _with_side(relation: Term, place: int, side: Term) -> Term:
    return relation.with_args(
        [side if at == place else arg for at, arg in enumerate(relation.args)]
    )


def _says_nothing(claim: Term, original: Term) -> bool:
    """Whether the edit has taken away what the step was about."""
    left, right = claim.args
    if left is right:
        return True
    return _zeros(claim) > _zeros(original)


def _zeros(term: Term) -> int:
    """Its parts that are 0 for no good reason: by a factor 0, or by a negative count."""
    parts = list(term.subterms())
    counts = [arg for part in parts if part.op in (Op.BINOM, Op.RANGE) for arg in part.args]
    leading = (count.args[0] if count.op is Op.ADD else count for count in counts)
    products = sum(part.op in (Op.MUL, Op.DIV, Op.POW) and ZERO in part.args for part in parts)
    return products + sum(first.op is Op.NEG for first in leading)
