"""Matching a pattern against a term, up to the order of a few summands or factors."""

from collections.abc import Collection, Iterator, Sequence

from proofcheck.terms.build import neg
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

Bindings = dict[Term, Term]

_COMMUTATIVE = (Op.ADD, Op.MUL, Op.MIN, Op.MAX, Op.GIVEN, Op.TUPLE, Op.AND, Op.OR)
_MOST_PERMUTED = 5
_WIDEST = 50  # a longer sum matches only itself


def matches(
    pattern: Term, term: Term, variables: Collection[Term], bound: Bindings | None = None
) -> Iterator[Bindings]:
    """Each way to extend `bound` so that the pattern becomes the term. Domains are not checked."""
    bound = bound or {}
    if pattern in variables:
        if pattern in bound:
            if bound[pattern] is term:
                yield bound
        elif not term.loose and term.sort is pattern.sort:
            yield {**bound, pattern: term}
    elif pattern.op is Op.NEG and term.op is Op.NUMBER:
        yield from matches(pattern.args[0], neg(term), variables, bound)
    elif pattern.op is Op.SYMBOL:
        if pattern is term:
            yield bound
    elif (pattern.op, pattern.data, len(pattern.args)) == (term.op, term.data, len(term.args)):
        any_order = pattern.op in _COMMUTATIVE and len(pattern.args) <= _MOST_PERMUTED
        if len(pattern.args) > _WIDEST:
            yield from [bound] if pattern is term else []
        else:
            yield from _each(pattern.args, term.args, any_order, variables, bound)


def _each(
    patterns: Sequence[Term],
    terms: Sequence[Term],
    any_order: bool,
    variables: Collection[Term],
    bound: Bindings,
) -> Iterator[Bindings]:
    if not patterns:
        yield bound
        return
    for place in range(len(terms) if any_order else 1):
        others = (*terms[:place], *terms[place + 1 :])
        for extended in matches(patterns[0], terms[place], variables, bound):
            yield from _each(patterns[1:], others, any_order, variables, extended)
