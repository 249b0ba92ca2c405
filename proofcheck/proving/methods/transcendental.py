"""What the solver is told about exponentials, logarithms and powers, which it cannot look into."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, starmap

from flint import arb

from proofcheck.models.arithmetic import rational_ends
from proofcheck.models.evaluate import evaluate
from proofcheck.models.model import Model
from proofcheck.models.values import NoValue
from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.polynomial import Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.algebra.special import same_order
from proofcheck.proving.problem import Problem
from proofcheck.proving.solver_input import is_about_constants
from proofcheck.terms.build import (
    INT,
    ONE,
    PI,
    ZERO,
    add,
    all_of,
    any_of,
    eq,
    exp,
    ge,
    gt,
    implies,
    le,
    log,
    lt,
    make,
    member,
    mul,
    ne,
    number,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

_MOST_PAIRED = 7
_LARGEST_ENCLOSED = 10**12
_IRRATIONAL = (Op.PI, Op.EXP, Op.LOG, Op.SIN, Op.COS, Op.ARCTAN, Op.GAMMA, Op.PHI, Op.POW)


def enclosures(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    for atom in atoms:
        if atom.op in _IRRATIONAL and not atom.symbols:
            try:
                value = evaluate(atom, Model())
            except NoValue:
                continue
            is_modest = isinstance(value, arb) and abs(value) < _LARGEST_ENCLOSED
            if is_modest and (ends := rational_ends(value)):
                yield from (ge(atom, number(ends[0])), le(atom, number(ends[1])))


def exponentials_and_logarithms(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    """Each is a point (u, v) on the curve v = exp(u), which rises and lies above `1 + u`."""
    points = [(atom.args[0], atom) for atom in atoms if atom.op is Op.EXP]
    yield from (gt(image, ZERO) for _, image in points)
    points += [(atom, atom.args[0]) for atom in atoms if atom.op is Op.LOG]
    for point, image in points:
        above = all_of(
            ge(image, add(ONE, point)), implies(ne(point, ZERO), gt(image, add(ONE, point)))
        )
        yield implies(gt(image, ZERO), all_of(above, same_order((point, ZERO), (image, ONE))))
    for (point, image), (other, its_image) in combinations(points[:_MOST_PAIRED], 2):
        exist = all_of(gt(image, ZERO), gt(its_image, ZERO))
        yield implies(exist, same_order((point, other), (image, its_image)))


def _curve_points(problem: Problem) -> list[tuple[Term, Term]]:
    """Normalising splits `exp(a + b)` and `log(a b)`, so put such points together again."""
    scope = problem.scope
    terms = [t for t in problem.written if t.op in (Op.EXP, Op.LOG, Op.XLOG)]
    for part in problem.normal.subterms():
        if part.op in (Op.MUL, Op.POW) and not part.loose and part.sort is Sort.VALUE:
            for monomial, _ in Poly.read(part):
                factors = [factor for factor in monomial if factor[0].op is Op.EXP]
                terms += [log(monomial_term(factors))] if factors else []
    terms += [atom for atom in problem.atoms if atom.op in (Op.EXP, Op.LOG)]
    points: dict[Term, Term] = {}
    for term in terms:
        point, image = (
            (term.args[0], term) if term.op is Op.EXP else (log(term.args[-1]), term.args[-1])
        )
        if (problem.goal.random or not term.random) and scope.knows_defined(point):
            points.setdefault(scope.poly(point).term(), image)
    return list(points.items())[:_MOST_PAIRED]


def order_on_the_curve(problem: Problem) -> Iterator[Term]:
    for (u, v), (u0, v0) in combinations([*_curve_points(problem), (ZERO, ONE)], 2):
        yield same_order((u, u0), (v, v0))


def tangents_at_zero(problem: Problem) -> Iterator[Term]:
    for point in _curve_points(problem):
        yield _tangent(point, (ZERO, ONE))
        yield _tangent((ZERO, ONE), point)


def one_tangent(problem: Problem) -> bool:
    """Lower each point on the greater side to one tangent, as convexity arguments do."""
    goal, scope, points = problem.goal, problem.scope, _curve_points(problem)
    if goal.op not in (Op.LE, Op.GE) or len(points) < 2:
        return False
    lesser, greater = goal.args if goal.op is Op.LE else reversed(goal.args)
    places = [(log(lesser), lesser)] if scope.knows(gt(lesser, ZERO)) else []
    for u0, v0 in [*places, *points]:
        bound = scope.poly(greater)
        for u, v in points:
            line = scope.poly(greater).linear_in(scope.normal(v))
            if line is not None and scope.knows_sign(Op.GE, line[0]):
                bound += line[0] * scope.poly(sub(mul(v0, add(ONE, sub(u, u0))), v))
        if scope.knows_sign(Op.GE, bound - scope.poly(lesser)):
            return True
    return False


def tangents(problem: Problem) -> Iterator[Term]:
    return starmap(_tangent, permutations([*_curve_points(problem), (ZERO, ONE)], 2))


def _tangent(point: tuple[Term, Term], touching: tuple[Term, Term]) -> Term:
    """The curve lies above its tangent, and meets it only where it touches."""
    (u, v), (u0, v0) = point, touching
    return any_of(gt(v, mul(v0, add(ONE, sub(u, u0)))), all_of(eq(v, v0), eq(u, u0)))


def on_the_other_scale(problem: Problem) -> bool:
    """Undo the logarithms or arctangents in a sum, or take logarithms of two products."""
    normal, scope = problem.normal, problem.scope
    if problem.depth > 1 or not compares_values(normal):
        return False
    gap = difference_of(normal)
    summands = [monomial[0][0] for monomial in gap.terms if len(monomial) == 1]
    if any(part.op is Op.LOG and part.args[0].op is not Op.NUMBER for part in summands):
        claim = make(normal.op, exp(gap.term()), ONE)
    elif normal.op is Op.EQ and any(part.op is Op.ARCTAN for part in summands):
        claim = all_of(eq(make(Op.SIN, gap.term()), ZERO), lt(make(Op.ABS, gap.term()), PI))
    elif len(gap) == 2 and any(atom.op is Op.EXP for atom in gap.atoms):
        this, that = (Poly.of(monomial, times) for monomial, times in gap)
        claim = make(normal.op, log(this.term()), log((-that).term()))
    else:
        return False
    return scope.knows_defined(claim) and problem.prove(claim)


def equation_on_the_other_scale(problem: Problem) -> bool:
    """For an identity between constants it is the first thing to try."""
    is_identity = problem.normal.op is Op.EQ and is_about_constants(problem.normal)
    return problem.depth == 0 and is_identity and on_the_other_scale(problem)


def powers(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    """For a power whose exponent is not a number and whose base may not be positive."""
    found = [atom for atom in atoms if atom.op is Op.POW]
    for atom in found:
        base, exponent = atom.args
        yield implies(eq(exponent, ZERO), eq(atom, ONE))
        yield implies(eq(exponent, ONE), eq(atom, base))
        yield implies(gt(base, ZERO), gt(atom, ZERO))
        yield implies(eq(base, ONE), eq(atom, ONE))
        yield implies(all_of(eq(base, ZERO), gt(exponent, ZERO)), eq(atom, ZERO))
        yield implies(
            all_of(gt(base, ZERO), gt(exponent, ZERO)), same_order((base, ONE), (atom, ONE))
        )
        if scope.knows(member(exponent, INT)):
            yield implies(ne(base, ZERO), ne(atom, ZERO))
            size, own = make(Op.ABS, base), make(Op.ABS, atom)
            yield implies(eq(size, ONE), eq(own, ONE))
            yield implies(
                all_of(gt(size, ZERO), gt(exponent, ZERO)), same_order((size, ONE), (own, ONE))
            )
    for this, that in permutations(found[:_MOST_PAIRED], 2):
        (base, low), (other, high) = this.args, that.args
        step = (Poly.read(high) - Poly.read(low)).value
        if base is other and step is not None and step.q == 1 and 0 < step <= 8:
            exists = any_of(
                gt(base, ZERO), all_of(member(low, INT), any_of(ne(base, ZERO), ge(low, ZERO)))
            )
            yield implies(exists, eq(that, mul(this, power(base, step))))


def _written_powers(problem: Problem) -> list[Term]:
    return [t for t in problem.written if t.op is Op.POW and t.args[1].symbols][:_MOST_PAIRED]


def power_estimates(problem: Problem) -> Iterator[Term]:
    """Bernoulli's inequality and its kin, with the comparisons that they are used beside."""
    for term in _written_powers(problem):
        base, exponent = term.args
        line = add(ONE, mul(exponent, sub(base, ONE)))
        beyond = any_of(ge(exponent, ONE), eq(exponent, ZERO))
        yield implies(all_of(ge(base, ZERO), beyond), ge(term, line))
        yield implies(all_of(ge(base, ZERO), ge(exponent, ZERO), le(exponent, ONE)), le(term, line))
        # From `1 + u <= exp(u)`, as in `(1 - p)^n <= exp(-n p)`.
        is_plain = all_of(ge(base, ZERO), ge(exponent, ZERO))
        yield implies(is_plain, le(term, exp(mul(exponent, sub(base, ONE)))))
    yield from power_comparisons(problem)


def power_comparisons(problem: Problem) -> Iterator[Term]:
    """The order of powers with one exponent or one base."""
    for this, that in permutations(_written_powers(problem), 2):
        (base, low), (other, high) = this.args, that.args
        if low is high:
            yield implies(all_of(le(ZERO, base), le(base, other), ge(low, ZERO)), le(this, that))
        elif base is other:
            ordered = all_of(le(ZERO, low), le(low, high))
            yield implies(all_of(ordered, ge(base, ONE)), le(this, that))
            yield implies(all_of(ordered, ge(base, ZERO), le(base, ONE)), ge(this, that))
