"""Forgiving matching: values for a pattern's blanks that make it look like a term, with a score.

Nothing here has to be right. Sums and products are regrouped, functions are read off the term,
and a constant that does not match is passed over, as a hypothesis may give its value.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from proofcheck.checking.applying.schemas import (
    Schema,
    Values,
    abstraction,
    applied,
    as_value,
    chooser,
    has_blanks,
    is_blank,
)
from proofcheck.checking.lemmas import is_constant
from proofcheck.terms.binding import at_outcome, fresh, instance, random_variables, substitute
from proofcheck.terms.build import ANYTHING, MINUS_ONE, ONE, add, div, mul, neg, number, sub
from proofcheck.terms.ops import BINDERS, COMPARISONS, SWAPPED, Op
from proofcheck.terms.term import Kind, Sort, Term

_SHAPE, _AGREEMENT, _SPELLING, _LIBERTY = 2, 3, 1, -1  # what each adds to a score
_UNORDERED = (Op.AND, Op.OR, Op.MIN, Op.MAX, Op.GIVEN, Op.TUPLE)
_PRODUCTS = (Op.MUL, Op.DIV)
_WIDEST = 8
_MOST_WAYS = 24  # of matching one pattern with one term


class Likeness(NamedTuple):
    values: Values
    score: int


class Matcher:
    def __init__(self, schema: Schema, work: int) -> None:
        self._schema = schema
        self._work = work

    def ways(self, pattern: Term, term: Term, values: Values) -> list[Likeness]:
        """Those that show some likeness, best first. There are none once the work is spent."""
        found = islice(self._match(pattern, term, Likeness(values, 0)), _MOST_WAYS)
        return sorted((way for way in found if way.score > 0), key=lambda way: -way.score)

    def _match(self, pattern: Term, term: Term, so_far: Likeness) -> Iterator[Likeness]:
        self._work -= 1
        if self._work < 0 or pattern.sort is not term.sort:
            return
        if pattern is term:
            yield _plus(so_far, _SHAPE)
        elif pattern.op is Op.SYMBOL:
            yield from self._blank(pattern, term, so_far) if is_blank(pattern) else ()
        else:
            way = None
            for way in self._compound(pattern, term, so_far):
                yield way
            is_constant = pattern.sort is Sort.VALUE and not pattern.random and not term.random
            if way is None and is_constant and pattern.op is not Op.GIVEN and has_blanks(pattern):
                yield _plus(so_far, _LIBERTY)

    def _blank(self, blank: Term, term: Term, so_far: Likeness) -> Iterator[Likeness]:
        if len(blank.args) > 1:
            if term.op is not Op.SYMBOL or len(term.args) != len(blank.args):
                return
            term = as_value(term)
        if blank in so_far.values:
            if any(self._match(so_far.values[blank], term, so_far)):
                yield _plus(so_far, _AGREEMENT)
        elif term.random == blank.random and not term.is_local:
            spelt_alike = bool(term.symbols) and term.symbols[-1].data.text == blank.data.text
            bonus = _SPELLING * (spelt_alike and (term.op is Op.SYMBOL or len(blank.args) > 1))
            yield Likeness({**so_far.values, blank: term}, so_far.score + bonus)
        elif term.op is Op.SYMBOL and blank.data.kind is Kind.FIXED:
            # Left open, it is quantified, and the prover may put this value in from outside.
            yield _plus(so_far, _LIBERTY)

    def _compound(self, pattern: Term, term: Term, so_far: Likeness) -> Iterator[Likeness]:
        op, alike = pattern.op, _plus(so_far, _SHAPE)
        if op is Op.APPLY and is_blank(pattern.args[0]):
            yield from self._application(pattern, term, so_far)
        elif op is Op.ADD or op in _PRODUCTS:
            same = term.op is op or (op in _PRODUCTS and term.op in _PRODUCTS)
            yield from self._regrouped(pattern, term, alike if same else so_far)
        elif op in COMPARISONS and term.op in COMPARISONS:
            yield from self._comparison(pattern, term, so_far)
        elif op is Op.NEG and term.op is not Op.NEG:
            yield from self._match(pattern.args[0], neg(term), _plus(so_far, _LIBERTY))
        elif op is not term.op or len(pattern.args) != len(term.args):
            return
        elif op is Op.CHOICE:
            named = chooser(pattern), chooser(term)
            if is_blank(pattern) and so_far.values.get(named[0], named[1]) is named[1]:
                renamed = Likeness({**so_far.values, named[0]: named[1]}, alike.score)
                yield from self._each(pattern.args, term.args, renamed)
        elif op in BINDERS:
            variable = fresh(ANYTHING, (pattern, term))
            patterns, terms = ((*t.args[:-1], instance(t, variable)) for t in (pattern, term))
            yield from self._each(patterns, terms, alike)
        elif op in _UNORDERED and len(term.args) <= _WIDEST:
            yield from self._in_any_order(pattern.args, term.args, alike)
        elif pattern.data == term.data:
            yield from self._each(pattern.args, term.args, alike)

    def _comparison(self, pattern: Term, term: Term, so_far: Likeness) -> Iterator[Likeness]:
        strict = {Op.LT: Op.LE, Op.GT: Op.GE}
        for op, sides, liberty in ((term.op, term.args, 0), (SWAPPED[term.op], term.args[::-1], 1)):
            if strict.get(op, op) is strict.get(pattern.op, pattern.op):
                score = _SHAPE + _LIBERTY * (liberty + (op is not pattern.op))
                pairs = sorted(zip(pattern.args, sides, strict=True), key=lambda p: _turn(p[0]))
                patterns, terms = zip(*pairs, strict=True)
                yield from self._each(patterns, terms, _plus(so_far, score))
                if pattern.random and any(side.op is Op.ADD for side in pattern.args):
                    gaps = sub(*pattern.args), sub(*sides)  # a term may have changed sides
                    yield from self._regrouped(*gaps, _plus(so_far, score + _LIBERTY))

    def _each(
        self, patterns: Sequence[Term], terms: Sequence[Term], so_far: Likeness
    ) -> Iterator[Likeness]:
        if not patterns:
            yield so_far
            return
        for way in self._match(patterns[0], terms[0], so_far):
            yield from self._each(patterns[1:], terms[1:], way)

    def _in_any_order(
        self, patterns: Sequence[Term], terms: Sequence[Term], so_far: Likeness
    ) -> Iterator[Likeness]:
        if not patterns:
            yield so_far
        for place, term in enumerate(terms):
            for way in self._match(patterns[0], term, _plus(so_far, _LIBERTY * bool(place))):
                yield from self._in_any_order(patterns[1:], _without(terms, [place]), way)

    def _regrouped(self, pattern: Term, term: Term, so_far: Likeness) -> Iterator[Likeness]:
        """Each operand of a sum or a product takes some of the term's, and the last the rest."""
        split, join = (_summands, add) if pattern.op is Op.ADD else (_factors, mul)

        def share(patterns: list[Term], terms: list[Term], way: Likeness) -> Iterator[Likeness]:
            first, *rest = patterns
            known = split(way.values.get(first, first))
            if len(known) > 1:
                yield from share([*known, *rest], terms, _plus(way, _LIBERTY * (len(known) - 1)))
                return
            for places in _groups(first, terms) if rest else [list(range(len(terms)))]:
                part = join(*(terms[place] for place in places))
                if part is term and first is pattern:
                    continue
                for further in self._match(first, part, _plus(way, _LIBERTY * (not places))):
                    yield from share(rest, _without(terms, places), further) if rest else [further]

        patterns, terms = sorted(split(pattern), key=_turn), split(term)
        if len(patterns) == 1 and patterns[0].op is Op.DIV:
            bottom = term.args[1] if term.op is Op.DIV and term.args[0] is ONE else None
            if term.op is Op.NUMBER and term.data != 0:
                bottom = number(1 / term.data)
            yield from self._match(patterns[0].args[1], bottom, so_far) if bottom else ()
        elif patterns and max(len(patterns), len(terms)) <= _WIDEST:
            yield from share(patterns, terms, so_far)

    def _application(self, pattern: Term, term: Term, so_far: Likeness) -> Iterator[Likeness]:
        function, *arguments = pattern.args
        if function in so_far.values:
            expected = applied(so_far.values[function], arguments)
            for way in self._match(expected, term, so_far):
                if way.score >= so_far.score:
                    yield Likeness(way.values, so_far.score + _AGREEMENT)
            return
        by_name = []
        if term.op is Op.APPLY and len(term.args) == len(pattern.args):
            by_name = list(self._each(pattern.args, term.args, _plus(so_far, _SHAPE)))
        yield from by_name or self._read_off(function, arguments, term, [], so_far)

    def _read_off(
        self,
        function: Term,
        arguments: Sequence[Term],
        body: Term,
        variables: list[Term],
        so_far: Likeness,
    ) -> Iterator[Likeness]:
        """The function that gives the body at the arguments."""
        if not arguments:
            value = abstraction(variables, body)
            if value.random == function.random and not value.is_local:
                yield Likeness({**so_far.values, function: value}, so_far.score)
            return
        argument = arguments[0]
        variable = fresh(ANYTHING, (body, *arguments, *variables))
        if is_blank(argument) and argument not in so_far.values:
            constants = [name for name in body.symbols if is_constant(name)]
            options = random_variables(body) if body.random and not function.random else constants
            single = [at for at in options if not at.is_function]
            ways = [(at, way) for at in single for way in self._match(argument, at, so_far)]
        else:
            ways = [(self._schema.filled(argument, so_far.values), so_far)]
        for at, way in ways:
            opened = (at_outcome if at.random else substitute)(body, {at: variable})
            yield from self._read_off(function, arguments[1:], opened, [*variables, variable], way)


def _plus(likeness: Likeness, score: int) -> Likeness:
    return Likeness(likeness.values, likeness.score + score)


def _turn(pattern: Term) -> int:
    """What is rigid goes first, and binds the blanks that the rest may need."""
    if pattern.op is Op.NEG:
        return _turn(pattern.args[0])
    if pattern.op is Op.APPLY and is_blank(pattern.args[0]):
        return 3
    return 1 + pattern.random if is_blank(pattern) and pattern.op is Op.SYMBOL else 0


def _groups(pattern: Term, terms: Sequence[Term]) -> list[list[int]]:
    places = range(len(terms))
    groups = [[place] for place in places]
    if _turn(pattern):
        steady = [place for place in places if not terms[place].random]
        groups += [steady] if not pattern.random else [[p for p in places if p not in steady]]
        groups += [list(places[:end]) for end in range(2, len(terms))]
    groups += [] if pattern.random else [[]]
    return [group for place, group in enumerate(groups) if group not in groups[:place]]


def _without(terms: Sequence[Term], places: Sequence[int]) -> list[Term]:
    return [term for place, term in enumerate(terms) if place not in places]


def _summands(term: Term) -> list[Term]:
    if term.op is Op.NEG and term.args[0].op is Op.ADD:
        return [neg(part) for part in _summands(term.args[0])]
    return [part for arg in term.args for part in _summands(arg)] if term.op is Op.ADD else [term]


def _factors(term: Term) -> list[Term]:
    if term.op is Op.MUL:
        return [part for arg in term.args for part in _factors(arg)]
    if term.op is Op.DIV:
        return [*_factors(term.args[0]), div(ONE, term.args[1])]
    if term.op is Op.NEG:
        return [MINUS_ONE, *_factors(term.args[0])]
    return [] if term is ONE else [term]
