"""The rules about probabilities of events. Each also holds under a common condition."""

from collections.abc import Iterator
from itertools import combinations, permutations

from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.measures import Measure
from proofcheck.proving.methods.cells import event_cells
from proofcheck.proving.problem import Cost, Instances, Problem, Rule
from proofcheck.terms.binding import at_outcome, bind, instance, opened, random_variables
from proofcheck.terms.build import (
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    any_of,
    conjuncts,
    eq,
    expect,
    if_else,
    indicator,
    le,
    make,
    mul,
    ne,
    negate,
)
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, listed, values_of
from proofcheck.terms.term import Term

_MOST_EVENTS = 8
_CELLS = ("linearity", "additivity")  # together they decide all that is linear in chances


def _expectations(problem: Problem) -> Iterator[Measure]:
    return (measure for measure in problem.measures if measure.is_expectation)


def _complements(problem: Problem) -> Iterator[Term]:
    for measure in _expectations(problem):
        for chance, event in measure.events().items():
            yield eq(add(chance, measure.chance(negate(event))), ONE)


def _unions(problem: Problem) -> Iterator[Term]:
    for measure in _expectations(problem):
        events = list(dict.fromkeys(measure.events().values()))[:_MOST_EVENTS]
        for whole in events:
            yield from _bound_by_parts(whole, measure)
            if problem.allows(*_CELLS):
                continue
            inside = measure.inside
            parts = [e for e in events if e is not whole and _entails(e, whole, inside)]
            for cover in dict.fromkeys([*combinations(parts, 2), tuple(parts)]):
                if len(cover) > 1 and _entails(whole, any_of(*cover), inside):
                    yield le(measure.chance(whole), add(*map(measure.chance, cover)))


def _entails(event: Term, other: Term, scope: Scope) -> bool:
    """By way of indicators, in which a union over a family is a count."""
    return scope.knows(le(indicator(event), indicator(other)))


def _bound_by_parts(event: Term, measure: Measure) -> Iterator[Term]:
    for form in dict.fromkeys([event, measure.inside.condition(event)]):
        if form.op is Op.OR:
            yield le(measure.chance(event), add(*map(measure.chance, form.args)))
        elif form.op is Op.EXISTS and is_finite(form.args[0]) and not form.args[0].random:
            index, each = opened(form, *measure.over, *measure.inside.guards)
            yield le(measure.chance(event), bind(Op.SUM, index, form.args[0], measure.chance(each)))


def _partitions(problem: Problem) -> Iterator[Term]:
    """Split each expectation over each partition that the problem's own events suggest."""
    measures = list(_expectations(problem))
    written = [term for term in problem.written if term.op in (Op.INDICATOR, Op.IF)]
    events = [conjuncts(term.args[0]) for term in written]
    # What is left of `A and B` beside A comes first: it may be a piece with several conditions.
    rests = (
        all_of(*(part for part in both if part not in one))
        for one, both in permutations(events[: 2 * _MOST_EVENTS], 2)
        if set(one) < set(both)
    )
    pieces = dict.fromkeys(p for p in (*rests, *(p for event in events for p in event)) if p.random)
    for measure in measures:
        pinned = (pair.args for pair in measure.over[0].args if not pair.args[1].random)
        pieces.update({eq(*pair): None for pair in pinned})
    for measure in measures:
        some = [] if problem.allows(*_CELLS, "moments") else list(pieces)[:_MOST_EVENTS]
        partitions = list(_listed_partitions(some, measure))
        for term, integrand in measure.integrands.items():
            for partition in partitions:
                yield eq(term, add(*(measure.of(_on(event, integrand)) for event in partition)))
            for index, event in _indexed_partitions(problem, measure, term):
                split = bind(Op.SUM, index, index.args[0], measure.of(_on(event, integrand)))
                yield eq(term, split)
                if event.op is Op.EQ and measure.event is TRUE and not event.args[1].random:
                    there = measure.over[0].with_args(
                        (*measure.over[0].args, make(Op.VALUE, *event.args))
                    )
                    weighted = mul(expect(integrand, there), measure.chance(event))
                    yield eq(term, bind(Op.SUM, index, index.args[0], weighted))


def _on(event: Term, integrand: Term) -> Term:
    if integrand.op is Op.INDICATOR:
        return indicator(all_of(event, integrand.args[0]))
    return if_else(event, integrand, ZERO)


def _as_seen(event: Term, measure: Measure) -> Term:
    """With x for X, given `X = x`: what holds almost surely of X need not hold of x."""
    return at_outcome(event, pinned_values(measure.over[0]))


def _listed_partitions(pieces: list[Term], measure: Measure) -> Iterator[tuple[Term, ...]]:
    def is_sure(event: Term) -> bool:
        return measure.inside.knows(_as_seen(event, measure))

    for piece in pieces:
        yield piece, negate(piece)
    for variable in {v: None for piece in pieces for v in random_variables(piece)}:
        values = listed(values_of(variable)) or ()
        if len(values) > 2 and (variable.op is Op.APPLY or len(variable.args) == 1):
            each = tuple(eq(variable, value) for value in values)
            if variable not in pinned_values(measure.over[0]) or is_sure(any_of(*each)):
                yield each
    for start in range(len(pieces) - 1):
        apart: list[Term] = []
        for piece in pieces[start:]:
            if not apart or is_sure(negate(all_of(piece, any_of(*apart)))):
                apart.append(piece)
        if len(apart) > 1 and is_sure(any_of(*apart)):
            yield tuple(apart)


def _indexed_partitions(
    problem: Problem, measure: Measure, avoid: Term
) -> Iterator[tuple[Term, Term]]:
    """Events, one for each index of a sum in the goal, of which exactly one occurs."""
    inside = measure.inside
    for total in (t for t in problem.written if t.op is Op.SUM and not t.args[0].random):
        index, body = opened(total, avoid, *inside.guards)
        events: dict[Term, None] = {}
        for part in (t for t in body.subterms() if not t.loose and index in t.symbols):
            if part.op is Op.VALUE and not part.args[1].random:
                events[eq(*part.args)] = None
            elif part.op in (Op.INDICATOR, Op.IF):
                events.update({e: None for e in conjuncts(part.args[0]) if index in e.symbols})
        for event in (event for event in events if event.random):
            seen = _as_seen(event, measure)
            some = bind(Op.EXISTS, index, total.args[0], seen)
            other, _ = opened(some, index, avoid, *inside.guards)
            overlap = all_of(ne(index, other), seen, instance(some, other))
            both = inside.with_variable(index).with_variable(other)
            if problem.prove(negate(overlap), both, cost=Cost.LOW) and problem.prove(
                some, inside, cost=Cost.LOW
            ):
                yield index, event


def _bayes(problem: Problem) -> Iterator[Term]:
    for measure in _expectations(problem):
        if measure.event is not TRUE:
            plain = Measure(measure.op, measure.over, measure.inside)
            for chance, event in measure.events().items():
                reverse = Measure(measure.op, measure.over, measure.inside, event=event)
                forwards = mul(chance, plain.chance(measure.event))
                yield make(Op.EQ, forwards, mul(reverse.chance(measure.event), plain.chance(event)))


complement = Rule(
    "complement",
    "P(not A) = 1 - P(A)",
    moves=(Instances(Cost.LOW, _complements, lasting=True, subsumed_by=_CELLS),),
)
additivity = Rule(
    "additivity",
    "P(A or B) = P(A) + P(B) for disjoint events, and inclusion-exclusion",
    moves=(Instances(Cost.LOW, event_cells, normal=True),),
)
union_bound = Rule(
    "union_bound",
    "P(A or B) <= P(A) + P(B)",
    moves=(Instances(Cost.MIDDLE, _unions, lasting=True),),
)
total_probability = Rule(
    "total_probability",
    "P(A) or E[Z] is the sum of its parts on the events of a partition",
    moves=(Instances(Cost.MIDDLE, _partitions, lasting=True),),
)
bayes = Rule(
    "bayes",
    "P(A | B) = P(B | A) P(A)/P(B)",
    moves=(Instances(Cost.MIDDLE, _bayes, lasting=True, subsumed_by=_CELLS),),
)
