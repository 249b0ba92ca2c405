"""Forms that a person would try, and that the prover's rules have no reason to write down.

Each gives what to put for one part of a term, or None. Whether it is right is left to the checker.
"""

from collections.abc import Callable, Iterator, Sequence

from proofcheck.deriving.places import (
    ARITHMETIC,
    PLAIN_MOMENTS,
    SPREADS,
    meaning,
    minus,
    replaced,
    values_in,
)
from proofcheck.models.arithmetic import ORDERS
from proofcheck.terms.binding import bind, instance, opened, substitute
from proofcheck.terms.build import (
    ONE,
    TWO,
    ZERO,
    add,
    all_of,
    any_of,
    div,
    exp,
    expect,
    ge,
    indicator,
    is_infinite,
    make,
    mul,
    power,
    sub,
)
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.sets import values_of
from proofcheck.terms.term import Term


def definition_written_out(term: Term) -> Term | None:
    return term.args[0] if term.op is Op.CALL and term.args[0].op is not Op.CHOICE else None


def notation_written_out(term: Term) -> Term | None:
    """One level of it, where `unfold` would leave none."""
    if term.op is Op.CALL:
        return term
    if term.op is Op.INFORMATION:
        first, second, known = term.args
        both = known.with_args((*second.args, *known.args))
        return sub(make(Op.ENTROPY, first, known), make(Op.ENTROPY, first, both))
    if term.op is Op.ENTROPY and term.args[1].args:
        first, known = term.args
        joint, nothing = first.with_args((*first.args, *known.args)), known.with_args(())
        return sub(make(Op.ENTROPY, joint, nothing), make(Op.ENTROPY, known, nothing))
    if term.op not in MOMENTS:
        return None
    *bodies, conditions = term.args
    events = [given for given in conditions.args if given.op is not Op.VALUE]
    if term.op is Op.PROBABILITY and events:
        rest = conditions.with_args([given for given in conditions.args if given not in events])
        both, known = all_of(bodies[0], *events), all_of(*events)
        return div(make(Op.PROBABILITY, both, rest), make(Op.PROBABILITY, known, rest))
    if term.op in SPREADS:
        return expect(_centred_product(term), conditions)
    return None


def as_indicator(term: Term) -> Term | None:
    if term.op is Op.PROBABILITY:
        return expect(indicator(term.args[0]), term.args[1])
    return term if term.op is Op.CALL else None


def under_one_expectation(split: Callable[[Term], Term], term: Term) -> Term | None:
    """Linearity from right to left. `split` takes apart the mean within a variance."""
    conditions: dict[Term, None] = {}

    def integrand(part: Term) -> Term | None:
        moment = meaning(part)
        if moment.op not in MOMENTS or moment.op is Op.CORRELATION:
            return None if moment.op in ARITHMETIC else part
        conditions[moment.args[-1]] = None
        if moment.op in PLAIN_MOMENTS:
            return moment.args[0] if moment.op is Op.EXPECT else indicator(moment.args[0])
        return _centred_product(moment, split)

    inside = replaced(term, integrand)
    is_gathered = len(conditions) == 1 and meaning(term).op not in PLAIN_MOMENTS
    return expect(inside, *conditions) if is_gathered else term


def _centred_product(moment: Term, split: Callable[[Term], Term] = lambda mean: mean) -> Term:
    *bodies, conditions = moment.args
    centred = [sub(body, split(expect(body, conditions))) for body in bodies]
    return mul(*centred) if centred[1:] else power(centred[0], TWO)


def last_term(term: Term) -> Term | None:
    """Of a sum, a product or a power that goes up to `k + 1`."""
    is_series = term.op in (Op.SUM, Op.PRODUCT) and term.args[0].op is Op.RANGE
    end = term.args[0].args[1] if is_series else term.args[1] if term.op is Op.POW else ONE
    if end.op is not Op.ADD or end.args[-1] is not ONE:
        return None
    before = add(*end.args[:-1])
    if not is_series:
        return mul(term.args[0], power(term.args[0], before))
    shorter = term.with_args((term.args[0].with_args((term.args[0].args[0], before)), term.args[1]))
    return (add if term.op is Op.SUM else mul)(shorter, instance(term, end))


def disjoint_union(term: Term) -> Term | None:
    if term.op is not Op.PROBABILITY or meaning(term.args[0]).op is not Op.OR:
        return None
    return add(*(term.with_args((part, term.args[1])) for part in meaning(term.args[0]).args))


def overlapping_union(term: Term) -> Term | None:
    if term.op is not Op.PROBABILITY or meaning(term.args[0]).op is not Op.OR:
        return None
    *firsts, last = meaning(term.args[0]).args
    events = any_of(*firsts), last, all_of(any_of(*firsts), last)
    this, that, both = (term.with_args((event, term.args[1])) for event in events)
    return minus(add(this, that), both)


def diagonal(term: Term) -> Term | None:
    """Of a double sum of covariances, only the variances."""
    if term.op is not Op.SUM or not term.contains(Op.COVARIANCE):
        return None
    index, body = opened(term)
    if body.op is not Op.SUM:
        return None
    return bind(Op.SUM, index, term.args[0], instance(body, index), name=term.data)


def tails(event: Term, bound: Term, collected: Callable[[Term], Term]) -> Iterator[Term]:
    """`Z >= t` as `f(Z) >= f(t)`, for each f that suits the bound: one whose mean is in it, or one
    that makes `f(t)` its divisor, if need be a shifted square."""
    size, least = event.args
    inner = size.args[0] if size.op is Op.ABS else size
    for mean in (part for part in values_in(bound) if part.op is Op.EXPECT):
        curve = mean.args[0]
        at_the_edge = replaced(curve, {size: least, inner: least}.get)
        if curve is not size and curve.random and not at_the_edge.random:
            yield event.with_args((curve, at_the_edge))
    for divisor in _divisors(bound) if not least.random else ():
        is_square = divisor.op is Op.POW and divisor.args[1] is TWO
        if is_square and (shift := collected(sub(divisor.args[0], least))) is not ZERO:
            yield event.with_args((power(add(size, shift), TWO), divisor))
        elif (curve := replaced(divisor, {least: inner if is_square else size}.get)).random:
            yield event.with_args((curve, divisor))


def _divisors(term: Term) -> Iterator[Term]:
    """The powers and exponentials that it is divided by."""
    for part in values_in(term):
        if part.op is Op.DIV:
            yield from (p for p in values_in(part.args[1]) if p.op in (Op.POW, Op.EXP))
        elif part.op is Op.EXP and part.args[0].op is Op.NEG:
            yield exp(part.args[0].args[0])


def tangent(term: Term) -> Term | None:
    """Under an average. Elsewhere, algebra knows it."""
    if not (term.random or term.is_local):
        return None
    if term.op is Op.LOG:
        return sub(term.args[0], ONE)
    return add(ONE, term.args[0]) if term.op is Op.EXP else None


def tangent_of_the_reciprocal(term: Term) -> Term | None:
    if term.op is not Op.LOG or not (term.random or term.is_local):
        return None
    (inside,) = term.args
    return sub(ONE, div(*inside.args[::-1]) if inside.op is Op.DIV else div(ONE, inside))


def chord(hypotheses: Sequence[Term], term: Term) -> Term | None:
    """A curve of a bounded variable, under an expectation, against the line through its ends."""
    if term.op is not Op.EXPECT or term.args[0].op not in (Op.POW, Op.EXP):
        return None
    curve, conditions = term.args
    variables = [name for name in curve.symbols if name.random]
    ends = _ends(variables[0], hypotheses) if len(variables) == 1 else None
    if ends is None or curve.contains(*MOMENTS):
        return None
    (variable,), (low, high) = variables, ends
    if curve is power(variable, TWO):
        return expect(minus(mul(add(low, high), variable), mul(low, high)), conditions)
    at_low, at_high = (substitute(curve, {variable: end}) for end in ends)
    line = add(mul(sub(high, variable), at_low), mul(sub(variable, low), at_high))
    return expect(div(line, sub(high, low)), conditions)


def _ends(variable: Term, hypotheses: Sequence[Term]) -> tuple[Term, Term] | None:
    domain = values_of(variable)
    facts = [
        h if h.op in (Op.GE, Op.GT) else ge(*h.args[::-1]) for h in hypotheses if h.op in ORDERS
    ]
    if domain.op in (Op.INTERVAL, Op.RANGE):
        facts += [ge(variable, domain.args[0]), ge(domain.args[1], variable)]
    for fact in (fact for fact in list(facts) if fact.args[1] is make(Op.ABS, variable)):
        facts += [ge(variable, minus(ZERO, fact.args[0])), ge(fact.args[0], variable)]
    low, high = (
        [
            f.args[1 - side]
            for f in facts
            if f.args[side] is variable and _is_level(f.args[1 - side])
        ]
        for side in (0, 1)
    )
    return (low[0], high[0]) if low and high else None


def _is_level(term: Term) -> bool:
    return not term.random and not is_infinite(term)
