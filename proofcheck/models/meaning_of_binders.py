"""What sets mean, and the operators that range over them."""

from collections.abc import Callable, Iterator, Sequence

from flint import arb, fmpq

from proofcheck.models import sets
from proofcheck.models.arithmetic import equal, extreme
from proofcheck.models.closing import is_total, landmarks_in
from proofcheck.models.run import Code, Run, compiled, compiles, exact, unsupported
from proofcheck.models.sets import Region, every
from proofcheck.models.values import (
    Bindings,
    CannotTell,
    Undefined,
    Value,
    is_rational,
)
from proofcheck.terms.build import is_infinite
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_NESTED_PROBES = 4  # of each variable, when several range over infinite sets

# Sets.


@compiles(Op.SET, Op.UNION, Op.INTERSECTION, Op.DIFFERENCE, Op.CARD)
def _set_operation(term: Term) -> Code:
    operations: dict[Op, Callable[..., Value]] = {
        Op.SET: lambda *members: sets.of_values(members),
        Op.UNION: sets.union,
        Op.INTERSECTION: sets.intersection,
        Op.DIFFERENCE: sets.difference,
        Op.CARD: sets.cardinality,
    }
    operation, codes = operations[term.op], list(map(compiled, term.args))
    return lambda run, outcome, bound: operation(*[code(run, outcome, bound) for code in codes])


@compiles(Op.RANGE, Op.INTERVAL)
def _between(term: Term) -> Code:
    ends = [None if is_infinite(end) else compiled(end) for end in term.args]
    if term.args[0].op is Op.INFINITY or (ends[1] is None and term.args[1].op is Op.NEG):
        return unsupported(term)

    def between(run: Run, outcome: int, bound: Bindings) -> Value:
        low, high = [end and end(run, outcome, bound) for end in ends]
        if term.op is Op.RANGE:
            return sets.Integers(low, high)
        return sets.Interval(low, high, term.data)

    return between


# Binders.


@compiles(Op.FILTER)
def _filter(term: Term) -> Code:
    domain, body = map(compiled, term.args)

    def restrict(run: Run, outcome: int, bound: Bindings) -> Value:
        region = domain(run, outcome, bound)
        if region.members is None and not run.hopeful and not is_total(term, bound):
            raise CannotTell("a set's condition may be undefined somewhere")
        run.meter.spend(len(region.members or ()) * term.size)
        return sets.restricted(region, lambda point: body(run, outcome, (exact(point), *bound)))

    return restrict


@compiles(Op.SUM, Op.PRODUCT, Op.MINIMUM, Op.MAXIMUM, Op.ARGMIN, Op.ARGMAX)
def _big_operator(term: Term) -> Code:
    domain, body = map(compiled, term.args)
    direction = -1 if term.op in (Op.MINIMUM, Op.ARGMIN) else 1

    def combine(run: Run, outcome: int, bound: Bindings) -> Value:
        points = domain(run, outcome, bound).listed()
        run.meter.spend(len(points) * term.args[1].size)
        values = [body(run, outcome, (point, *bound)) for point in points]
        if term.op in (Op.SUM, Op.PRODUCT):
            return _accumulate(run, values, term.op is Op.SUM)
        if term.op in (Op.MINIMUM, Op.MAXIMUM):
            if not values:
                raise Undefined(term, bound)
            return extreme(values, direction)
        best = values and extreme(values, direction)
        pairs = zip(points, values, strict=True)
        near = [(point, value) for point, value in pairs if equal(value, best) is not False]
        if len(near) > 1 and not all(is_rational(value) for _, value in near):
            raise CannotTell("a tie is not decided")
        return sets.Finite(point for point, _ in near)

    return combine


def _accumulate(run: Run, values: Sequence[Value], adding: bool) -> Value:
    total: Value = 0 if adding else 1
    for place, value in enumerate(values):
        total = value + total if adding else value * total
        if place % 32 == 31 and is_rational(total):
            run.meter.spend(fmpq(total).height_bits() // 8)
    return 0 if type(total) is arb and total.is_zero() else total


@compiles(Op.FORALL, Op.EXISTS)
def _quantifier(term: Term) -> Code:
    domain, body = map(compiled, term.args)
    combine, decisive = (every, False) if term.op is Op.FORALL else (sets.some, True)
    is_nested = term.loose > 0 or term.args[1].contains(Op.FORALL, Op.EXISTS)

    def quantify(run: Run, outcome: int, bound: Bindings) -> Value:
        region = domain(run, outcome, bound)
        if region.members is not None:
            run.meter.spend(len(region.members) * term.args[1].size)
            # Every instance is evaluated, since any one of them can make the whole undefined.
            return combine([body(run, outcome, (point, *bound)) for point in region.members])
        improviser, run.improviser = run.improviser, None
        try:
            found = any(truth is decisive for truth in probes(run, region, outcome, bound))
        finally:
            run.improviser = improviser
        if run.hopeful or (found and is_total(term, bound)):
            return decisive if found else not decisive
        raise CannotTell("a quantifier ranges over an infinite set")

    def probes(run: Run, region: Region, outcome: int, bound: Bindings) -> Iterator[Value]:
        if run.hopeful and is_nested:
            if region not in run.cache:
                run.cache[region] = region.likely_members()[:_NESTED_PROBES]
            points = run.cache[region]
        else:
            run.meter.spend(100)
            points = region.likely_members([*bound, *landmarks_in(term, run.model)])
        for point in points:
            run.meter.spend(term.args[1].size)
            try:
                yield body(run, outcome, (point, *bound))
            except CannotTell:
                continue

    return quantify


@compiles(Op.AT)
def _from_outside(term: Term) -> Code:
    value, body = map(compiled, term.args)
    return lambda run, outcome, bound: body(
        run, outcome, (exact(value(run, outcome, bound)), *bound)
    )
