"""The small edits of a term as it was written. Nothing here knows which of them are true.

A definition's call is a leaf, since its arguments are only there to be shown.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, permutations

from proofcheck.language.types import NUMBERS, type_of
from proofcheck.terms.binding import bind, opened
from proofcheck.terms.build import (
    HALF,
    ONE,
    TWO,
    UNCONDITIONAL,
    ZERO,
    add,
    all_of,
    div,
    is_infinite,
    make,
    mul,
    neg,
    negate,
    negated,
    number,
    power,
    sub,
)
from proofcheck.terms.ops import BINDERS, MOMENTS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Kind, Sort, Term

_CONFUSED = {
    Op.MIN: (Op.MAX,),
    Op.MAX: (Op.MIN,),
    Op.MINIMUM: (Op.MAXIMUM,),
    Op.MAXIMUM: (Op.MINIMUM, Op.SUM),
    Op.SUM: (Op.PRODUCT,),
    Op.PRODUCT: (Op.SUM,),
    Op.AND: (Op.OR,),
    Op.OR: (Op.AND,),
    Op.FLOOR: (Op.CEIL,),
    Op.CEIL: (Op.FLOOR,),
    Op.SIN: (Op.COS,),
    Op.COS: (Op.SIN,),
    Op.ADD: (Op.MUL,),
    Op.MUL: (Op.ADD,),
    Op.DIV: (Op.MUL,),
    Op.EQ: (Op.NE,),
    Op.NE: (Op.EQ,),
    Op.LT: (Op.LE, Op.GT),
    Op.LE: (Op.LT, Op.GE),
    Op.GT: (Op.GE, Op.LT),
    Op.GE: (Op.GT, Op.LE),
}
_ORDERED = (Op.DIV, Op.POW, Op.BINOM, Op.ENTROPY, Op.APPLY)
_NOT_NUMBERS = (Op.GIVEN, Op.VALUE, Op.TUPLE, Op.LAW)
_SHORT = 8  # characters in a part that is worth repeating in a description
_MOST_NAMES = 6
_MOST_TERMS = 8

_MOST_TRIES = 200

Change = Callable[[Term], Iterator[Term]]  # from a part to what may have been meant
Put = Callable[[Term], Term]  # from a new part to the whole that has it in one place


@dataclass(frozen=True)
class Edit:
    result: Term
    old: Term  # the part that was changed
    new: Term

    @property
    def description(self) -> str:
        """As in "with n - 1 for n"."""
        old, new = self.old, self.new
        if old.op is Op.ADD and new.op is Op.ADD and len(old.args) == len(new.args):
            changed = [pair for pair in zip(old.args, new.args, strict=True) if len(set(pair)) > 1]
            if len(changed) == 1 and changed[0][0] is not old.args[0]:
                return f"with {_signed(changed[0][1])} for {_signed(changed[0][0])}"
        if new is self.result and old.size > 2 and new.args:
            if new.op is Op.ADD and add(*new.args[:-1]) is old:
                return f"with the further term {_signed(new.args[-1])}"
            if new.op is Op.DIV and new.args[0] is old and len(show(old)) > _SHORT:
                return f"with the further divisor {show(new.args[1])}"
            if new.op is Op.MUL and mul(*new.args[1:]) is old and len(show(old)) > _SHORT:
                return f"with the further factor {show(new.args[0])}"
        return f"with {show(new)} for {show(old)}"


def slips(term: Term, around: Term, may_hold: Callable[[Term, Put, Term], bool]) -> Iterator[Edit]:
    """A wrong sign, operator, name, number, exponent or limit, the likeliest first.

    The other names come from `around`, the claim that the term stands in.
    """
    tries = _tries(list(places_in(term, lambda part: part)), mistakes(around))
    hopeful = (each for each in islice(tries, _MOST_TRIES) if may_hold(*each))
    return _distinct(term, hopeful)


def mistakes(around: Term) -> Sequence[Change]:
    names = _names(around)
    return _misstated, lambda part: _misnamed(part, names), _miscounted, _misshapen


def omissions(term: Term, around: Term) -> Iterator[Edit]:
    """A term or a factor that may have been left out."""
    if not is_number(term):
        return
    missing = _likely_missing(around)
    for part in missing:
        yield from (Edit(new, term, new) for new in (add(term, part), sub(term, part)))
    for part in missing:
        yield from (Edit(new, term, new) for new in (mul(part, term), div(term, part)))
    yield from (Edit(new, term, new) for new in (add(term, ONE), sub(term, ONE)))
    for place, summand in enumerate(term.args if term.op is Op.ADD else ()):
        size = summand.args[0] if summand.op is Op.NEG else summand
        for name in filter(is_number, _names(around)):
            for new in (mul(name, size), div(size, name)):
                signed = new if size is summand else neg(new)
                yield Edit(add(*term.args[:place], signed, *term.args[place + 1 :]), size, new)


def edits_at(places: Sequence[tuple[Term, Put]], changes: Sequence[Change]) -> Iterator[Edit]:
    return _distinct(places[0][0], _tries(places, changes))


def _tries(
    places: Sequence[tuple[Term, Put]], changes: Sequence[Change]
) -> Iterator[tuple[Term, Put, Term]]:
    return ((old, put, new) for change in changes for old, put in places for new in change(old))


def _distinct(whole: Term, tries: Iterable[tuple[Term, Put, Term]]) -> Iterator[Edit]:
    seen = {whole}
    for old, put, new in tries:
        if (result := put(new)) not in seen:
            seen.add(result)
            yield Edit(result, old, new)


def places_in(term: Term, put: Put, leaves: Container[Term] = ()) -> Iterator[tuple[Term, Put]]:
    """Each part, outermost first, with a function that puts another in its place."""
    yield term, put
    if term.op in (Op.SYMBOL, Op.CALL, Op.CHOICE) or term in leaves:
        return
    if term.op is Op.VALUE and term.args[0] is term.args[1]:
        yield term.args[0], lambda new: put(make(Op.VALUE, new, new))
        return
    for place, arg in enumerate(term.args):
        if term.op in BINDERS and place == len(term.args) - 1:
            variable, body = opened(term)
            yield from places_in(body, _closing(term, variable, put), leaves)
        else:
            yield from places_in(arg, _replacing(term, place, put), leaves)


def _closing(binder: Term, variable: Term, put: Put) -> Put:
    return lambda body: put(bind(binder.op, variable, *binder.args[:-1], body, name=binder.data))


def _replacing(term: Term, place: int, put: Put) -> Put:
    def replaced(new: Term) -> Term:
        args = (*term.args[:place], new, *term.args[place + 1 :])
        if term.op in (Op.ADD, Op.MUL):
            return put((add if term.op is Op.ADD else mul)(*args))
        return put(power(*args) if term.op is Op.POW else term.with_args(args))

    return replaced


def _misstated(term: Term) -> Iterator[Term]:
    """A sign, an operator, an order of arguments, or something that should not be there."""
    op, args = term.op, term.args
    if op in (Op.SYMBOL, Op.CALL):
        return
    if op is Op.ADD:
        for place, arg in enumerate(args):
            yield add(*args[:place], negated(arg), *args[place + 1 :])
        yield from _regrouped(args)
    if op in (Op.ADD, Op.MUL):
        join = add if op is Op.ADD else mul
        yield from (join(*rest) for rest in combinations(args, len(args) - 1))
    if op in MOMENTS and (conditions := args[-1].args):
        for rest in combinations(conditions, len(conditions) - 1):
            yield term.with_args((*args[:-1], make(Op.GIVEN, *rest)))
    if op in (Op.NEG, Op.NOT, Op.ABS, Op.POW, Op.DIV):
        yield args[0]
    if op is Op.ABS:
        yield power(args[0], 2)
    for other in _CONFUSED.get(op, ()):
        yield Term(other, args, term.data)
    if op in _ORDERED and len(args) == 2 + (op is Op.APPLY) and args[-1] is not make(Op.TUPLE):
        yield term.with_args((*args[:-2], args[-1], args[-2]))
    if op is Op.PROBABILITY and len(args[1].args) == 1 and args[1].args[0].op is not Op.VALUE:
        yield make(op, args[1].args[0], make(Op.GIVEN, args[0]))
    if op is Op.DIV and args[0].op is Op.MUL:
        for place, factor in enumerate(factors := args[0].args):
            yield div(mul(*factors[:place], args[1], *factors[place + 1 :]), factor)


def _regrouped(summands: Sequence[Term]) -> Iterator[Term]:
    """Brackets lost from the last two terms of a sum, or weights given to the wrong ones."""
    *others, first, second = summands
    if others:
        yield add(*others, power(add(first, second), 2))
        yield add(*others, negated(first), negated(second))
    if first.op is Op.MUL and second.op is Op.MUL:
        yield add(
            *others, mul(second.args[0], *first.args[1:]), mul(first.args[0], *second.args[1:])
        )


def _misnamed(term: Term, names: Sequence[Term]) -> Iterator[Term]:
    if term.op is Op.SYMBOL or (term.op is Op.CALL and len(term.args) == 1):
        yield from (name for name in names if role_of(name) == role_of(term))


def _miscounted(term: Term) -> Iterator[Term]:
    """A number, an exponent, an index or a limit."""
    if not is_number(term):
        return
    if term.op is Op.NUMBER:
        value = term.data
        near = [value + 1, value - 1, -value, 2 * value, value / 2, value * value, 1 - value]
        yield from map(number, [*near, 2, 3, 4, 6, 12])
    elif term.op is Op.POW and term.args[1] is TWO and term.args[0].op is Op.SYMBOL:
        yield from (mul(term.args[0], shifted(term.args[0], ONE)) for shifted in (sub, add))
    elif term.op not in (Op.NEG, Op.POW):
        yield power(term, 2)
        if term.op is Op.SYMBOL and not term.random:
            yield from (sub(term, ONE), add(term, ONE))


def _misshapen(term: Term) -> Iterator[Term]:
    if term.sort is Sort.CONDITION and term.random and not term.is_function:
        yield negate(term)
    if is_number(term) and term.op is not Op.NUMBER:
        yield from (mul(TWO, term), div(term, TWO)) if term.op is not Op.NEG else ()
        yield from (negated(term), sub(ONE, term))
        yield from (make(Op.ABS, term), power(term, HALF), div(ONE, term))


def _likely_missing(claim: Term) -> list[Term]:
    """What the claim's names usually bring with them, and then its own parts."""
    parts = [part for part in _written_parts(claim) if not part.loose]
    names = _names(claim)
    variables = [name for name in names if name.random and is_number(name)]
    events = [name for name in names if name.sort is Sort.CONDITION]
    found = [make(Op.PROBABILITY, event, UNCONDITIONAL) for event in events]
    found += [make(Op.PROBABILITY, all_of(*two), UNCONDITIONAL) for two in combinations(events, 2)]
    for first, second in combinations(variables, 2):
        covariance = make(Op.COVARIANCE, first, second, UNCONDITIONAL)
        found += [covariance, mul(TWO, covariance)]
    for part in (part for part in parts if part.op is Op.VARIANCE and part.random):
        found += [make(Op.VARIANCE, make(Op.EXPECT, *part.args), UNCONDITIONAL)]
    found += [make(Op.VARIANCE, variable, UNCONDITIONAL) for variable in variables]
    entropies = [part for part in parts if part.op is Op.ENTROPY and len(part.args[0].args) == 1]
    for first, second in permutations(entropies[:2], 2):
        found += [make(Op.INFORMATION, first.args[0], second.args[0], first.args[1])]
    own = [p for p in parts if p.op in (Op.SYMBOL, Op.CALL, Op.EXP, *MOMENTS) and is_number(p)]
    own += [mul(TWO, *part.args[0].args) for part in parts if _is_square_of_sum(part)]
    steady = [part for part in own if not part.random or claim.random]
    return list(dict.fromkeys([*found[: 2 * _MOST_TERMS], *steady[:_MOST_TERMS]]))


def _is_square_of_sum(term: Term) -> bool:
    is_square = term.op is Op.POW and term.args[1] is TWO
    return is_square and term.args[0].op is Op.ADD and len(term.args[0].args) == 2


def _written_parts(term: Term) -> list[Term]:
    """Those that show, and that mean something outside the binders that they stand under."""
    parts = dict.fromkeys(part for part, _ in places_in(term, lambda part: part))
    return [part for part in parts if not part.is_local]


def _names(term: Term) -> list[Term]:
    parts = _written_parts(term)
    named = [p for p in parts if p.op is Op.SYMBOL or (p.op is Op.CALL and len(p.args) == 1)]
    return [name for name in named if name.sort is not Sort.SET][:_MOST_NAMES]


def role_of(name: Term) -> tuple[object, ...]:
    """Names of one role can stand in each other's places."""
    takes = name.args[1:] if name.op is Op.SYMBOL else ()
    is_field = name.op is Op.SYMBOL and name.data.kind is Kind.FIELD
    return name.sort, name.random, type_of(name), takes, is_field


def is_number(term: Term) -> bool:
    is_value = term.sort is Sort.VALUE and term.op not in _NOT_NUMBERS and not term.is_function
    return is_value and not is_infinite(term) and type_of(term) == {NUMBERS}


def _signed(term: Term) -> str:
    return show(make(Op.ADD, ZERO, term)).removeprefix("0 ")
