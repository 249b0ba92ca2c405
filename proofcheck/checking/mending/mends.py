"""What would mend a false step: a hypothesis, another relation, or one small edit.

Candidates are tried in a few models, and the survivors are proved. None is offered unless it has
been proved, and a model has been found in which it says something.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import islice

from flint import arb, fmpq

from proofcheck.checking.consistency import absurd
from proofcheck.checking.legible import legible
from proofcheck.checking.mending.edits import Edit, Put, is_number, omissions, slips
from proofcheck.checking.mending.hypotheses import Missing, exceptions, holds_if, special, usual
from proofcheck.checking.mending.sieve import HOLE, Sieve, is_arithmetic
from proofcheck.checking.obligations import Question
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.refutation import Refutation, Refuter
from proofcheck.checking.tasks import Hypothesis, Role
from proofcheck.models.goals import premises
from proofcheck.models.values import Value, is_rational
from proofcheck.proving.problem import Cost
from proofcheck.results.steps import Mend
from proofcheck.terms.build import (
    FALSE,
    TWO,
    ZERO,
    all_of,
    any_of,
    eq,
    gt,
    implies,
    make,
    ne,
    neg,
    number,
)
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.sets import is_integer
from proofcheck.terms.term import Term, by_key
from proofcheck.terms.unfold import unfold

_MOST_MENDS = 3
_PATIENCE = 100  # a proof that fails uses up twice as much as its question has nodes,
_LEAST_FAILURE = 35  # and at least this
_MOST_SEARCHES = 16
_EDITS_AT_ONCE = 12
_LARGEST_CLAIM = 2_000  # nodes, unfolded
_LARGEST_CLOSED_FORM = 25
_LONGEST_VALUE = 20  # bits of a value's numerator and denominator

_WEAKER = {Op.LT: Op.LE, Op.GT: Op.GE, Op.IFF: Op.IMPLIES}
_INSTEAD = {
    Op.EQ: (Op.LE, Op.GE),
    Op.LE: (Op.GE,),
    Op.GE: (Op.LE,),
    Op.LT: (Op.GT, Op.GE),
    Op.GT: (Op.LT, Op.LE),
}
_SIGNS = {Op.EQ: "=", Op.LT: "<", Op.LE: "<=", Op.GT: ">", Op.GE: ">=", Op.IFF: "iff"}
_SIDES = ("left", "right")


@dataclass(frozen=True)
class _Change:
    kind: str
    advice: str
    claim: Term  # as it would be written


def mends(question: Question, written: Term, refutation: Refutation) -> tuple[Mend, ...]:
    """At most three, best first. `written` is the question's claim before it was unfolded."""
    if question.claim.size > _LARGEST_CLAIM:
        return ()
    return tuple(islice(_Mender(question, written, refutation).mends(), _MOST_MENDS))


class _Mender:
    def __init__(self, question: Question, written: Term, refutation: Refutation) -> None:
        self._question, self._written = question, written
        self._sieve = Sieve(question, refutation)
        self._patience, self._searches = _PATIENCE, _MOST_SEARCHES
        # The premise of an implication is left alone: a false one would mend anything.
        self._relation = _relation_of(written)

    def mends(self) -> Iterator[Mend]:
        question, op = self._question, self._relation.op
        needed = question.conditions_of(question.claim)
        granted = question.conditions_of(*question.presupposed)
        undefined = [holds_if(condition) for condition in needed if condition not in granted]
        if found := self._first_hypothesis(undefined):
            yield found
            return
        if found := self._first_change(self._relations([_WEAKER[op]] if op in _WEAKER else [])):
            yield found
            yield from filter(None, [self._first_exception()])
            return
        self._sieve.add_general_counterexample()
        if op is Op.EQ or op is Op.APPROX:
            yield from self._for_equation()
        elif found := self._for_other_claim():
            yield found

    def _for_equation(self) -> Iterator[Mend]:
        """A slip explains it in full. Failing that, a hypothesis and a term may both be missing."""
        relation, written = self._relation, self._written
        is_worked = any(_is_numeral(side) for side in relation.args[:2])
        found = self._first_change(self._values()) if is_worked else None
        if found := found or self._first_change(self._slips(1)):
            yield found
            return
        missing = [
            self._first_hypothesis(usual(written)),
            self._first_change(self._edits(partial(omissions, around=relation), 1)),
        ]
        if not any(missing):
            missing = [
                self._first_change(self._slips(0))
                or (None if is_worked else self._first_change(self._values()))
            ]
        if not any(missing):
            missing = [self._first_exception(), self._first_change(self._other_relations())]
        if not any(missing):
            missing = [self._first_hypothesis(special(self._question.claim))]
        yield from filter(None, missing)

    def _for_other_claim(self) -> Mend | None:
        return (
            self._first_change(self._other_relations())
            or self._first_hypothesis(usual(self._written))
            or self._first_change(filter(self._is_sharp, self._slips(1)))
            or self._first_exception()
            or self._first_hypothesis(special(self._question.claim))
        )

    def _other_relations(self) -> Iterator[_Change]:
        # That something is at least 0 is seldom what `= 0` was meant to say.
        is_against_zero = self._relation.op is Op.EQ and ZERO in self._relation.args
        return self._relations(() if is_against_zero else _INSTEAD.get(self._relation.op, ()))

    def _relations(self, ops: Iterable[Op]) -> Iterator[_Change]:
        relation = self._relation
        if relation.op in COMPARISONS and not _compares_numbers(relation):
            return
        for op in ops:
            advice = f"holds with {_SIGNS.get(op, 'implies')} for {_SIGNS[relation.op]}"
            yield self._change("relation", advice, make(op, *relation.args))

    def _values(self) -> Iterator[_Change]:
        """For a side that was meant to be the other's value."""
        relation = self._relation
        if relation.op is Op.APPROX:
            value, _, tolerance = relation.args
            for found in self._sieve.values(unfold(value))[:1]:
                near = make(Op.APPROX, value, _rounded(found, 2 * tolerance.data), tolerance)
                yield self._change("edit", f"the value is {show(near).split('~= ')[-1]}", near)
        if not _compares_numbers(relation) or relation.op is not Op.EQ:
            return
        for place, side in enumerate(relation.args):
            for value in self._closed_forms(side) if not _is_numeral(side) else ():
                advice = f"the {_SIDES[place]} side is {show(value)}"
                yield self._change("edit", advice, _with_side(relation, 1 - place, value))

    def _closed_forms(self, side: Term) -> Iterator[Term]:
        values = self._sieve.values(unfold(side))
        if values and all(is_rational(value) and value == values[0] for value in values):
            exact = fmpq(values[0])
            yield from [number(exact)] if exact.height_bits() <= _LONGEST_VALUE else []
        reduced = self._sieve.restated(unfold(side))
        if reduced.size <= _LARGEST_CLOSED_FORM and not reduced.contains(Op.EXPECT):
            yield legible(reduced)

    def _slips(self, side: int) -> Iterator[_Change]:
        relation = self._relation
        is_plain = _compares_numbers(relation) and is_arithmetic(self._written)

        @cache
        def around(old: Term, put: Put) -> Term | None:
            if not (is_plain and is_number(old)):
                return None
            return unfold(self._whole(_with_side(relation, side, put(HOLE))))

        def may_hold(old: Term, put: Put, new: Term) -> bool:
            claim = around(old, put)
            return claim is None or not self._sieve.fails_with(claim, unfold(new))

        return self._edits(partial(slips, around=relation, may_hold=may_hold), side)

    def _edits(self, kind: Callable[[Term], Iterator[Edit]], side: int) -> Iterator[_Change]:
        """Those that pass in the models so far. A claim that has no sides is edited whole."""
        relation, has_sides = self._relation, _compares_numbers(self._relation)
        if relation.op is Op.APPROX or (has_sides and relation.args[1 - side] is ZERO):
            return
        edits = kind(relation.args[side] if has_sides else relation)
        while not self._sieve.is_spent and (some := list(islice(edits, _EDITS_AT_ONCE))):
            results = (
                _with_side(relation, side, e.result) if has_sides else e.result for e in some
            )
            claims = [self._whole(result) for result in results]
            self._sieve.prepare([unfold(claim) for claim in claims])
            for edit, claim in zip(some, claims, strict=True):
                if self._is_promising(claim):
                    yield _Change("edit", f"holds {edit.description}", claim)

    def _is_sharp(self, change: _Change) -> bool:
        """Many edits make an inequality true by making it loose. A good one can be an equation."""
        relation = unfold(_relation_of(change.claim))
        if not _compares_numbers(relation) or self._searches <= 0:
            return True
        self._searches -= 1
        slack = any_of(ne(*relation.args), eq(relation.args[0], ZERO))
        return not self._sieve.survives_search(unfold(self._whole(slack)))

    def _change(self, kind: str, advice: str, relation: Term) -> _Change:
        return _Change(kind, advice, self._whole(relation))

    def _whole(self, relation: Term) -> Term:
        is_whole = self._relation is self._written
        return relation if is_whole else _with_side(self._written, 1, relation)

    def _is_promising(self, written: Term) -> bool:
        claim = unfold(written)
        return self._sieve.passes(claim) and not _is_trivial(claim, self._question.claim)

    def _first_change(self, changes: Iterable[_Change]) -> Mend | None:
        for change in changes:
            if self._searches <= 0 or self._patience <= 0:
                break
            if not self._is_promising(change.claim):
                continue
            self._searches -= 1
            claim = unfold(change.claim)
            survives = all(map(self._sieve.survives_search, _views(claim)))
            if survives and self._is_proved(self._restated(claim)):
                return Mend(change.kind, change.advice, show(change.claim))
        return None

    def _restated(self, claim: Term) -> Question:
        """It presupposes of the new claim what the step did of the old."""
        question, old = self._question, self._question.claim
        counterparts = {old: claim}
        if old.op in COMPARISONS:
            counterparts.update(zip(old.args, claim.args, strict=True))
        presupposed = tuple(counterparts.get(term, term) for term in question.presupposed)
        return replace(question, claim=claim, presupposed=presupposed)

    def _first_exception(self) -> Mend | None:
        return self._first_hypothesis(exceptions(self._relation, self._sieve.constants()))

    def _first_hypothesis(self, candidates: Iterable[Missing]) -> Mend | None:
        context = self._question.context
        for missing in candidates:
            if self._searches <= 0 or self._patience <= 0:
                break
            is_circular = missing.condition is unfold(self._relation)
            if is_circular or not self._sieve.may_exclude_failures(missing.condition):
                continue
            self._searches -= 1
            hypotheses = (*context.hypotheses, Hypothesis(missing.condition, Role.SUPPOSED))
            narrower = replace(self._question, context=replace(context, hypotheses=hypotheses))
            views = (replace(narrower, claim=view) for view in _views(narrower.claim))
            if any(Refuter(view).briefly() for view in views):
                continue
            if _says_something(narrower) and self._is_proved(narrower):
                return Mend("hypothesis", missing.advice, show(self._written))
        return None

    def _is_proved(self, question: Question) -> bool:
        if proof(question, Support(), Cost.LOW):
            return True
        size = question.claim.size + sum(h.term.size for h in question.hypotheses)
        self._patience -= max(2 * size, _LEAST_FAILURE)
        return False


def _views(claim: Term) -> Iterator[Term]:
    """Claims that it implies. Each steers a search, which costs less than a proof that fails."""
    yield claim
    counts = [s for s in claim.symbols if is_number(s) and is_integer(s) and not s.random]
    if counts:
        yield implies(all_of(*(gt(count, TWO) for count in counts)), claim)
    relation = _relation_of(claim)
    if _compares_numbers(relation) and relation.op is not Op.EQ:
        yield from (implies(ne(side, ZERO), claim) for side in relation.args if side.symbols)


def _says_something(question: Question) -> bool:
    """Whether a model has been replayed in which its premises hold, and it is not about zeros."""
    relation = _relation_of(question.claim)
    sides = relation.args if _compares_numbers(relation) and ZERO not in relation.args else ()
    wanted = all_of(*premises(question.claim), *(ne(side, ZERO) for side in sides))
    found = Refuter(replace(absurd(question), claim=implies(wanted, FALSE))).briefly()
    return found is not None


def _relation_of(claim: Term) -> Term:
    return claim.args[1] if claim.op is Op.IMPLIES else claim


def _with_side(relation: Term, place: int, side: Term) -> Term:
    return relation.with_args(
        [side if at == place else arg for at, arg in enumerate(relation.args)]
    )


def _compares_numbers(relation: Term) -> bool:
    return relation.op in COMPARISONS and all(map(is_number, relation.args))


def _is_numeral(term: Term) -> bool:
    return not term.symbols and not term.contains(Op.CALL, Op.SUM, Op.INTEGRAL, Op.LIMIT)


def _rounded(value: Value, unit: fmpq) -> Term:
    steps = (arb(value) / unit + fmpq(1, 2)).mid().fmpq().floor()
    return number(steps * unit)


def _is_trivial(claim: Term, original: Term) -> bool:
    """Whether the edit has taken away what the step was about."""
    relation = _relation_of(claim)
    if len(relation.args) == 2 and len(set(map(_unordered, relation.args))) == 1:
        return True
    sums = (part for part in claim.subterms() if part.op is Op.ADD)
    cancels = any(neg(term) in total.args for total in sums for term in total.args)
    return cancels or not set(original.symbols) <= set(claim.symbols)


@lru_cache(maxsize=1 << 12)
def _unordered(term: Term) -> Term:
    if term.op is Op.SYMBOL:
        return term
    args = [_unordered(arg) for arg in term.args]
    commutes = term.op in (Op.ADD, Op.MUL, Op.AND, Op.OR, Op.MIN, Op.MAX, Op.TUPLE, Op.GIVEN)
    return term.with_args(sorted(args, key=by_key) if commutes else args)
