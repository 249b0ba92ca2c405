"""What there is to draw in a written term: its integrand, and the functions and regions in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from proofcheck.deriving.places import meaning
from proofcheck.models.arithmetic import ORDERS
from proofcheck.terms.binding import from_outside, opened
from proofcheck.terms.build import UNCONDITIONAL, add, div, mul, neg
from proofcheck.terms.ops import BINDERS, MOMENTS, Op
from proofcheck.terms.term import Sort, Term

_MOST_PARTS = 600


def integrand(term: Term) -> Term | None:
    """That whose expectation is the unfolded term, if it is linear in expectations."""
    if term.random or not term.contains(Op.EXPECT):
        return None
    if term.op is Op.EXPECT:
        return term.args[0] if term.args[1] is UNCONDITIONAL else None
    if term.op not in (Op.ADD, Op.NEG, Op.MUL, Op.DIV):
        return None
    averaged = [arg for arg in term.args if arg.contains(Op.EXPECT)]
    if term.op is Op.DIV:
        top = integrand(term.args[0])
        return top and div(top, term.args[1])
    parts = [integrand(arg) if arg in averaged else arg for arg in term.args]
    known = [part for part in parts if part]
    if len(known) < len(parts) or (term.op is Op.MUL and len(averaged) > 1):
        return None
    return neg(known[0]) if term.op is Op.NEG else (add if term.op is Op.ADD else mul)(*known)


def moments_in(written: Term) -> Iterator[Term]:
    """The outermost expectations, probabilities and variances, with definitions looked into."""
    if written.op in MOMENTS:
        yield written
    elif written.op is not Op.SYMBOL and written.op not in BINDERS:
        for arg in written.args[:1] if written.op is Op.CALL else written.args:
            yield from moments_in(arg)


@dataclass(frozen=True)
class Features:
    """Random terms as written, outermost first."""

    comparisons: list[Term]  # by order
    events: list[Term]  # of indicators, probabilities and conditionals
    functions: list[Term]  # named ones, applied


def features(*written: Term) -> Features:
    parts = list({p: None for term in written for p in islice(_parts(term), _MOST_PARTS)})
    tested = (p.args[0] for p in parts if p.op in (Op.INDICATOR, Op.PROBABILITY, Op.IF))
    return Features(
        [part for part in parts if part.op in ORDERS and part.random],
        [event for event in dict.fromkeys(tested) if event.random],
        [p for p in parts if p.op in (Op.CALL, Op.APPLY) and p.random and p.sort is Sort.VALUE],
    )


def _parts(term: Term) -> Iterator[Term]:
    """With the random value put in, where a definition or a set speaks of a bound variable."""
    yield term
    if term.op is Op.AT:
        yield from _parts_at(term, term.args[0])
    elif term.op is Op.IN and (members := meaning(term.args[1])).op is Op.FILTER:
        yield from _parts_at(members, term.args[0])
    elif term.op is not Op.SYMBOL and term.op not in BINDERS:
        for arg in term.args[:1] if term.op is Op.CALL else term.args:
            yield from _parts(arg)


def _parts_at(binder: Term, value: Term) -> Iterator[Term]:
    variable, body = opened(binder, value)
    return (from_outside(part, variable, value) for part in _parts(body) if not part.random)
