"""The parts of a term as it was written, and putting one part for another."""

from collections.abc import Callable, Iterator

from proofcheck.terms.binding import map_children
from proofcheck.terms.build import (
    HALF,
    ONE,
    TWO,
    ZERO,
    add,
    all_of,
    div,
    make,
    mul,
    negated,
    number,
    power,
)
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.term import Sort, Term

LARGEST = 1_000  # nodes, with definitions written out, of a term that is worth rewriting
ARITHMETIC = (Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW)
AVERAGES = (*MOMENTS, Op.ENTROPY, Op.INFORMATION, Op.SUM, Op.INTEGRAL)
PLAIN_MOMENTS = (Op.EXPECT, Op.PROBABILITY)
SPREADS = (Op.VARIANCE, Op.COVARIANCE)
_NO_VALUES = (Op.NUMBER, Op.GIVEN, Op.VALUE, Op.TUPLE, Op.MENTION, Op.LAW, Op.INFINITY)


def meaning(term: Term) -> Term:
    """What a use of a definition stands for. Any other term is itself."""
    return meaning(term.args[0]) if term.op is Op.CALL else term


def length(term: Term) -> int:
    """How much there is to read: a definition counts as its name."""
    if term.op is Op.SYMBOL:
        return 1
    shown = term.args[1:] if term.op is Op.CALL else term.args
    if term.op is Op.VALUE and term.args[0] is term.args[1]:
        return length(term.args[0])
    return (term.op is not Op.GIVEN) + sum(map(length, shown))


def values_in(term: Term) -> list[Term]:
    """Its closed parts that are values, within definitions too, parents first."""
    return list(filter(is_value, term.subterms()))


def is_value(term: Term) -> bool:
    """One that can stand alone, and is no numeral."""
    return term.sort is Sort.VALUE and not (term.loose or term.is_function or term.op in _NO_VALUES)


def places_in(term: Term) -> list[Term]:
    """The values that a reader has in view: not those in a definition under an expectation."""
    found: dict[Term, None] = {}

    def visit(part: Term, is_averaged: bool) -> None:
        found.update(dict.fromkeys([part] if is_value(part) else []))
        if part.op is not Op.SYMBOL and not (part.op is Op.CALL and is_averaged):
            for arg in part.args:
                visit(arg, is_averaged or part.op in AVERAGES)

    visit(term, False)
    return list(found)


def outer_averages(term: Term) -> list[Term]:
    """As written, so perhaps the name of one."""
    if meaning(term).op in AVERAGES:
        return [] if term.loose else [term]
    inner = () if term.op is Op.SYMBOL else term.args[:1] if term.op is Op.CALL else term.args
    return list({average: None for part in inner for average in outer_averages(part)})


def rebuilt(term: Term, change: Callable[[Term], Term]) -> Term:
    """With its arguments changed. A definition is written out only if something in it changes."""
    if term.op is Op.CALL:
        inside = change(term.args[0])
        return term if inside is term.args[0] else inside
    changed = map_children(term, change)
    return term if changed is term else flattened(changed)


def replaced(term: Term, replacement: Callable[[Term], Term | None]) -> Term:
    """Outermost parts first."""
    return replacement(term) or rebuilt(term, lambda part: replaced(part, replacement))


def flattened(term: Term) -> Term:
    """Without the brackets, zeros and double signs that putting in a part has left."""
    if term.op is Op.ADD:
        return add(*term.args)
    if term.op is Op.MUL:
        return mul(*term.args)
    if term.op is Op.NEG:
        return negated(term.args[0])
    return term


def tidied(term: Term) -> Term:
    """Without what no one would write, such as `E[0]`, `Z Z` or `Cov(Z, Z)`."""
    if term.op is Op.CALL:
        return term
    term = flattened(map_children(term, tidied))
    args = term.args
    if term.op is Op.EXPECT and args[0].op is Op.NUMBER:
        return args[0]
    if term.op is Op.EXPECT and args[0].op is Op.MUL and _are_indicators(args[0].args):
        return make(Op.PROBABILITY, all_of(*(part.args[0] for part in args[0].args)), args[1])
    if term.op is Op.MUL and len(args) == 2 and args[0] is args[1]:
        return power(args[0], TWO)
    if term.op is Op.POW and args[0] is ONE:
        return ONE
    if term.op is Op.COVARIANCE and args[0] is args[1]:
        return make(Op.VARIANCE, *args[1:])
    if term.op is Op.ADD and len(numerals := [arg for arg in args if arg.op is Op.NUMBER]) > 1:
        rest = (arg for arg in args if arg.op is not Op.NUMBER)
        return add(*rest, number(sum(numeral.data for numeral in numerals)))
    is_nought = (term.op is Op.MUL and ZERO in args) or (term.op is Op.DIV and args[0] is ZERO)
    return ZERO if is_nought else term


def _are_indicators(factors: tuple[Term, ...]) -> bool:
    return all(factor.op is Op.INDICATOR for factor in factors)


def minus(left: Term, *parts: Term) -> Term:
    return add(*sorted([left, *map(negated, parts)], key=lambda part: part.op is Op.NEG))


def isolated(side: Term, other: Term) -> Iterator[tuple[Term, Term]]:
    """Each part of one side of a relation, with what it is compared with once the rest has been
    taken across. Signs are ignored, so this says nothing of the direction."""
    yield side, other
    args = side.args
    if side.op in (Op.ADD, Op.MUL):
        for place, part in enumerate(args):
            rest = (*args[:place], *args[place + 1 :])
            across = minus(other, *rest) if side.op is Op.ADD else div(other, mul(*rest))
            yield from isolated(part, across)
    elif side.op is Op.NEG:
        yield from isolated(args[0], negated(other))
    elif side.op is Op.DIV:
        yield from isolated(args[0], mul(args[1], other))
    elif side.op is Op.POW and args[1] is TWO:
        yield args[0], power(other, HALF)
