"""The named inequalities, each with its conditions checked."""

from collections.abc import Iterator
from itertools import combinations

from proofcheck.proving.algebra.atoms import atoms_of, replace_atoms
from proofcheck.proving.algebra.derivative import derivative, may_jump_at_an_end
from proofcheck.proving.algebra.factoring import factored, is_zero
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.measures import Measure
from proofcheck.proving.problem import Cost, Instances, Problem, Rule
from proofcheck.terms.binding import fresh, random_variables, substitute
from proofcheck.terms.build import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    REAL,
    ZERO,
    add,
    all_of,
    eq,
    ge,
    gt,
    implies,
    interval,
    is_infinite,
    le,
    lt,
    make,
    member,
    mul,
    neg,
    negate,
    number,
    power,
    sub,
)
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import CONNECTIVES, SWAPPED, Op
from proofcheck.terms.sets import values_of
from proofcheck.terms.term import Term

_MOST_TERMS = 8
_JUMPS = (Op.INDICATOR, Op.IF, Op.SIGN, Op.FLOOR, Op.CEIL)


def tails(problem: Problem) -> Iterator[tuple[Measure, Term, Term, Term]]:
    """An event or its complement, and a varying Z and steady t that it compares as `Z >= t`."""
    for measure in problem.measures:
        events = dict.fromkeys(measure.events().values()) if measure.is_expectation else {}
        for written in list(events)[:_MOST_TERMS]:
            for event in (written, negate(written)):
                for above, below in _comparisons(event):
                    if not measure.varies(below):
                        yield measure, event, above, below
                    elif not measure.varies(above):
                        yield measure, event, neg(below), neg(above)
                    else:
                        yield measure, event, sub(above, below), ZERO


def _comparisons(event: Term, holds: bool = True) -> Iterator[tuple[Term, Term]]:
    """The greater and the lesser side of each inequality in the event."""
    if event.op in (Op.GE, Op.GT, Op.LE, Op.LT):
        op = event.op if holds else SWAPPED[event.op]
        yield (
            (event.args[0], event.args[1])
            if op in (Op.GE, Op.GT)
            else (event.args[1], event.args[0])
        )
    elif event.op in CONNECTIVES:
        for part in event.args:
            yield from _comparisons(part, holds != (event.op is Op.NOT))


def _bounded_by_mean(measure: Measure, event: Term, size: Term, least: Term) -> Iterator[Term]:
    """Markov's inequality, if `size` is never negative and is at least `least` on the event."""
    conditions = all_of(ge(size, ZERO), implies(event, ge(size, least)))
    inside = measure.inside
    if (
        not measure.varies(least)
        and inside.knows_defined(add(size, least))
        and inside.knows(conditions)
    ):
        yield le(mul(least, measure.chance(event)), measure.of(size))


def _markov(problem: Problem) -> Iterator[Term]:
    for measure, event, size, least in tails(problem):
        yield from _bounded_by_mean(measure, event, size, least)
        for integrand in list(measure.integrands.values())[:_MOST_TERMS]:
            if integrand.op is not Op.INDICATOR and integrand is not size:
                inner = size.args[0] if size.op is Op.ABS else size
                at_edge = replace_atoms(integrand, {size: least, inner: least}.get)
                yield from _bounded_by_mean(measure, event, integrand, at_edge)


def _deviations(measure: Measure, size: Term, least: Term) -> tuple[Term, Term]:
    """The quantity inside `|Z - c|`, `(Z - c)^2` or Z, and the squared distance that it must go."""
    is_square = size.op is Op.POW and size.args[1] is number(2)
    if size.op is not Op.ABS and not is_square:
        quantity = size.args[0] if size.op is Op.NEG else size
        mean = measure.of(_varying_part(measure, quantity))
        centre = add(mean, _steady_part(measure, quantity))
        gap = add(least, centre) if size.op is Op.NEG else sub(least, centre)
        return _varying_part(measure, quantity), power(gap, 2)
    return _varying_part(measure, size.args[0]), least if is_square else power(least, 2)


def _varying_part(measure: Measure, term: Term) -> Term:
    return add(*filter(measure.varies, term.args)) if term.op is Op.ADD else term


def _steady_part(measure: Measure, term: Term) -> Term:
    return add(*(p for p in term.args if not measure.varies(p))) if term.op is Op.ADD else ZERO


def _chebyshev(problem: Problem) -> Iterator[Term]:
    for measure, event, size, least in tails(problem):
        quantity, squared = _deviations(measure, size, least)
        spread = power(sub(quantity, measure.of(quantity)), 2)
        yield from _bounded_by_mean(measure, event, spread, squared)


def second_moment_tails(problem: Problem) -> Iterator[Term]:
    """Markov's inequality for a square, and Cantelli's one-sided bound."""
    for measure, event, size, least in tails(problem):
        if size.op is Op.ABS:
            yield from _bounded_by_mean(measure, event, power(size, 2), power(least, 2))
        elif size.op is not Op.POW and measure.inside.knows(implies(event, ge(size, least))):
            gap = sub(least, measure.of(size))
            variance = measure.of(power(sub(size, measure.of(size)), 2))
            bound = le(mul(measure.chance(event), add(variance, power(gap, 2))), variance)
            yield implies(gt(gap, ZERO), bound)


def _jensen(problem: Problem) -> Iterator[Term]:
    for measure in problem.measures:
        if not measure.is_expectation:
            continue
        terms = list(measure.integrands.items())[:_MOST_TERMS]
        for term, integrand in terms:
            if integrand.op in (Op.MAX, Op.MIN):
                of_means = integrand.with_args([measure.of(part) for part in integrand.args])
                yield (ge if integrand.op is Op.MAX else le)(term, of_means)
            innermost = [a for a in atoms_of([integrand]) if measure.varies(a)][-1:]
            for quantity in dict.fromkeys([*(z for _, z in terms), *innermost]):
                if quantity is not integrand and measure.varies(quantity):
                    yield from _jensen_at(problem, measure, term, quantity)


def _as_function_of(quantity: Term, integrand: Term, point: Term, measure: Measure) -> Term | None:
    """The integrand with `point` for the quantity, as `X^4` is the square of `X^2`."""
    guesses = [{quantity: point}]
    if quantity.op is Op.ABS:
        guesses.append({quantity: point, quantity.args[0]: point})
    elif (
        quantity.op is Op.POW and quantity.args[1].op is Op.NUMBER and quantity.args[1] is not ZERO
    ):
        guesses.append({quantity: point, quantity.args[0]: power(point, 1 / quantity.args[1].data)})
    for guess in guesses:
        shape = replace_atoms(integrand, guess.get)
        back = substitute(shape, {point: quantity})
        if not measure.varies(shape) and (
            back is integrand or measure.inside.knows(all_of(has_value(back), eq(back, integrand)))
        ):
            return shape
    return None


def _jensen_at(problem: Problem, measure: Measure, term: Term, quantity: Term) -> Iterator[Term]:
    integrand = measure.integrands[term]
    if set(random_variables(integrand)).isdisjoint(random_variables(quantity)):
        return
    outside = problem.scope.averaged()
    anywhere = fresh(REAL, (term, quantity, *outside.guards))
    shape = _as_function_of(quantity, integrand, anywhere, measure)
    if shape is None:
        return
    span = _span(measure, quantity)
    point = fresh(span, (term, quantity, *outside.guards))
    shape = substitute(shape, {anywhere: point})
    scope = outside.with_variable(point)
    if not scope.knows_defined(shape):
        return
    mean = measure.of(quantity)
    for op in _curvatures(problem, shape, point):
        yield implies(member(mean, span), make(op, term, substitute(shape, {point: mean})))
        yield member(mean, span)


def _span(measure: Measure, quantity: Term) -> Term:
    """An interval that holds the quantity, and so its mean."""
    declared = values_of(quantity)
    is_steady = declared.op is Op.INTERVAL and not declared.random
    ends = [end for end in declared.args if not is_infinite(end)] if is_steady else []
    levels = [*ends, ONE, ZERO]
    knows = measure.inside.knows
    low = next((level for level in levels if knows(ge(quantity, level))), MINUS_INFINITY)
    high = next((level for level in [*ends, ZERO, ONE] if knows(le(quantity, level))), INFINITY)
    return interval(
        low,
        high,
        with_low=not is_infinite(low) and not knows(gt(quantity, low)),
        with_high=not is_infinite(high) and not knows(lt(quantity, high)),
    )


def _curvatures(problem: Problem, shape: Term, point: Term) -> Iterator[Op]:
    """GE if the shape is convex in the point over its domain, and LE if it is concave."""
    span, outside = point.args[0], problem.scope.averaged()
    moving = [part for part in shape.subterms() if point in part.symbols]
    if any(part.op in _JUMPS for part in moving):
        return
    slope = derivative(shape, point)
    bend = slope and derivative(slope, point)
    if bend is not None and not may_jump_at_an_end(shape, point):
        # It is continuous up to the ends, so the inside of the interval decides.
        inner = fresh(
            interval(span.args[0], span.args[1], with_low=False, with_high=False),
            (bend, *outside.guards),
        )
        bend, scope = substitute(bend, {point: inner}), outside.with_variable(inner)
        if scope.knows_defined(bend):
            yield from (op for op in (Op.GE, Op.LE) if scope.knows(make(op, bend, ZERO)))
            return
    other = fresh(span, (shape, *outside.guards))
    scope = outside.with_variable(point).with_variable(other)
    # Midpoints suffice for what is measurable, but a hypothesis will speak of every weight.
    weight = HALF
    if any(part.op is Op.APPLY for part in moving):
        weight = fresh(interval(ZERO, ONE), (shape, other))
        scope = scope.with_variable(weight)

    def blend(this: Term, that: Term) -> Term:
        return add(mul(weight, this), mul(sub(ONE, weight), that))

    chord = blend(shape, substitute(shape, {point: other}))
    between = substitute(shape, {point: blend(point, other)})
    for op in (Op.GE, Op.LE):
        if problem.prove(make(op, chord, between), scope, cost=Cost.FREE):
            yield op


def _cauchy_schwarz(problem: Problem) -> Iterator[Term]:
    for measure in (measure for measure in problem.measures if measure.is_finite):
        terms = {measure.of(ONE): ONE, **dict(list(measure.integrands.items())[:_MOST_TERMS])}
        for (first, this), (second, that) in combinations(terms.items(), 2):
            square = measure.inside.poly(mul(this, that))
            roots = (
                z for z in terms.values() if is_zero(measure.inside.poly(power(z, 2)) - square)
            )
            root = next(roots, None) or _square_root(mul(this, that), measure)
            if not measure.inside.knows_defined(mul(this, that, root or ONE)):
                continue
            if root is not None and measure.inside.knows(all_of(ge(this, ZERO), ge(that, ZERO))):
                for mixed in (root, neg(root), make(Op.ABS, root)):
                    yield le(power(measure.of(mixed), 2), mul(first, second))


def _square_root(square: Term, measure: Measure) -> Term | None:
    """A term whose square it is, if one can be had by halving exponents."""
    scale, factors = factored(measure.inside.poly(square))
    halved = {
        f: t if f.op is Op.INDICATOR else t // 2 for f, t in factors.items() if isinstance(t, int)
    }
    if scale <= 0 or len(halved) < len(factors):
        return None
    if any(f.op is not Op.INDICATOR and 2 * halved[f] != times for f, times in factors.items()):
        return None
    return mul(power(number(scale), HALF), Poly.product(dict(halved)).term())


markov = Rule(
    "markov", "P(Z >= t) <= E[Z]/t if Z >= 0 and t > 0", moves=(Instances(Cost.MIDDLE, _markov),)
)
chebyshev = Rule(
    "chebyshev",
    "P(abs(Z - E[Z]) >= t) <= Var(Z)/t^2 if t > 0",
    moves=(Instances(Cost.MIDDLE, _chebyshev),),
)
jensen = Rule(
    "jensen",
    "f(E[Z]) <= E[f(Z)] if f is convex on an interval that holds Z",
    moves=(Instances(Cost.MIDDLE, _jensen),),
)
cauchy_schwarz = Rule(
    "cauchy_schwarz",
    "E[Z W]^2 <= E[Z^2] E[W^2], and likewise for finite sums",
    moves=(Instances(Cost.MIDDLE, _cauchy_schwarz),),
)
