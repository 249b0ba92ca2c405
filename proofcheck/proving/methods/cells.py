"""Cut the sample space into the cells on which every indicator, `abs`, `min` and `max` is settled.

Each expectation is then a sum of moments on cells. These become unknowns, tied by what is positive
on each cell. For events this is complete: the unknowns are the weights of the atoms.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, combinations_with_replacement

from flint import fmpq

from proofcheck.proving.algebra.atoms import atoms_of, replace_atoms
from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.polynomial import UNIT, Monomial, Poly, is_switch, monomial_term
from proofcheck.proving.algebra.signs import NOT_NEGATIVE, POSITIVE, evident_signs
from proofcheck.proving.measures import Measure, measures_of
from proofcheck.proving.problem import Problem
from proofcheck.proving.solver_input import facts_about
from proofcheck.terms.build import (
    FALSE,
    ONE,
    ZERO,
    all_of,
    conjuncts,
    eq,
    ge,
    gt,
    implies,
    le,
    log,
    make,
    mul,
    neg,
    negate,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import bounds, enclosing, listed, values_of
from proofcheck.terms.term import Term

_MOST_CELLS = 64
_MOST_EVENT_CELLS = 300
_MOST_CURVED_CELLS = 4
_MOST_SUBSETS_OF = 5
_MOST_BOUNDS = 14
_MOST_IN_MATRIX = 5


class _TooManyCellsError(Exception):
    pass


@dataclass
class _Cell:
    measure: Measure
    stand_in: Callable[[Term], Term]
    path: tuple[Term, ...]
    values: dict[Term, Term]  # of the piecewise atoms
    integrands: list[Poly]
    moments: dict[Monomial, Term] = field(default_factory=dict)

    def moment(self, poly: Poly) -> Term:
        """The integral of the polynomial over this cell, in terms of the unknowns."""
        total = Poly.sum(
            weight * Poly.atom(self._unknown(varying))
            for varying, weight in poly.separated(self.measure.varies).items()
        )
        return total.term()

    def has(self, poly: Poly) -> bool:
        return all(varying in self.moments for varying in poly.separated(self.measure.varies))

    def settled(self, term: Term) -> Poly:
        return self.measure.inside.poly(replace_atoms(term, self.values.get))

    def _unknown(self, monomial: Monomial) -> Term:
        if monomial not in self.moments:
            stands_for = self.measure.of(
                mul(make(Op.INDICATOR, all_of(*self.path)), monomial_term(monomial))
            )
            self.moments[monomial] = self.stand_in(stands_for)
        return self.moments[monomial]


def event_cells(problem: Problem) -> Iterator[Term]:
    """For the probabilities alone."""
    for measure in _measures(problem):
        chances = [z for z in measure.integrands.values() if _is_event_weight(Poly.read(z))]
        if measure.is_expectation and chances:
            yield from _facts(problem, measure, chances, _MOST_EVENT_CELLS, curved=False)


def linear_cells(problem: Problem) -> Iterator[Term]:
    return _beyond_events(problem, _MOST_CELLS, curved=False)


def moment_inequalities(problem: Problem) -> Iterator[Term]:
    """On the whole space as one cell."""
    return _beyond_events(problem, 1, curved=True)


def curved_cells(problem: Problem) -> Iterator[Term]:
    return _beyond_events(problem, _MOST_CURVED_CELLS, curved=True)


def _beyond_events(problem: Problem, most: int, curved: bool) -> Iterator[Term]:
    for measure in _measures(problem):
        integrands = list(measure.integrands.values())
        is_events = all(_is_event_weight(Poly.read(integrand)) for integrand in integrands)
        if not (measure.is_expectation and is_events):
            yield from _facts(problem, measure, integrands, most, curved)


def _measures(problem: Problem) -> list[Measure]:
    return [measure for measure in measures_of(problem.atoms, problem.scope) if measure.is_finite]


def _is_event_weight(poly: Poly) -> bool:
    return all(is_switch(atom) or not atom.random for atom in poly.atoms)


def _facts(
    problem: Problem, measure: Measure, integrands: list[Term], most: int, curved: bool
) -> Iterator[Term]:
    stated = {integrand: term for term, integrand in measure.integrands.items()}
    integrands = list(
        dict.fromkeys([ONE, *integrands, *_joint_events(problem, measure, integrands)])
    )
    polys = [Poly.read(integrand) for integrand in integrands]
    cells: list[_Cell] = []
    try:
        _cut(_Cell(measure, problem.engine.stand_in, (), {}, polys), cells, most)
    except _TooManyCellsError:
        return
    if curved and most > 1 and len(cells) == 1:
        return
    for place, integrand in enumerate(integrands):
        parts = Poly.sum(Poly.read(cell.moment(cell.integrands[place])) for cell in cells).term()
        total = problem.scope.poly(measure.of(integrand)).term()
        for whole in dict.fromkeys([total, stated.get(integrand, total)]):
            yield eq(whole, parts)
    has_moments = any(len(cell.moments) > 1 for cell in cells)
    everywhere = _pointwise_bounds(measure, integrands) if has_moments else []
    for cell in cells:
        yield from _positivity(cell, everywhere, curved)


def _joint_events(problem: Problem, measure: Measure, integrands: list[Term]) -> Iterator[Term]:
    """Independence and named laws may tell the chances of events that the goal does not mention."""
    if not problem.scope.knowledge.about_laws or not problem.allows("independence"):
        return
    switches = {a: None for z in integrands for a in Poly.read(z).atoms if a.op is Op.INDICATOR}
    sizes = range(1, len(switches) + 1 if len(switches) <= _MOST_SUBSETS_OF else 3)
    for some in (some for size in sizes for some in combinations(switches, size)):
        yield Poly.product(dict.fromkeys(some, 1)).term()


def _cut(cell: _Cell, cells: list[_Cell], most: int) -> None:
    inside = cell.measure.inside
    atoms = atoms_of(poly.term() for poly in cell.integrands) if most > 1 else []
    piecewise = [a for a in atoms if cell.measure.varies(a) and _branches(a, cell.measure)]
    innermost = next((a for a in piecewise if not set(atoms_of([a])[1:]) & set(piecewise)), None)
    if innermost is None:
        cells.append(cell)
        if len(cells) > most:
            raise _TooManyCellsError
        return
    for condition, value in _branches(innermost, cell.measure):
        normal = inside.condition(condition)
        path = (*cell.path, normal)
        if normal is FALSE or (not _is_free(normal, cell) and inside.knows(negate(all_of(*path)))):
            continue
        change = {innermost: value}
        polys = [inside.poly(replace_atoms(p.term(), change.get)) for p in cell.integrands]
        values = {atom: replace_atoms(old, change.get) for atom, old in cell.values.items()}
        _cut(_Cell(cell.measure, cell.stand_in, path, {**values, **change}, polys), cells, most)


def _branches(atom: Term, measure: Measure) -> list[tuple[Term, Term]]:
    """Disjoint conditions that cover everything, each with the atom's value under it."""
    args = atom.args
    if is_switch(atom):
        return [(args[0], ONE), (negate(args[0]), ZERO)]
    if atom.op is Op.IF:
        return [(args[0], args[1]), (negate(args[0]), args[2])]
    if atom.op is Op.ABS:
        return [(ge(args[0], ZERO), args[0]), (negate(ge(args[0], ZERO)), neg(args[0]))]
    if atom.op in (Op.MIN, Op.MAX):
        first_wins = (le if atom.op is Op.MIN else ge)(args[0], args[1])
        kept = [(args[0], *args[2:]), args[1:]]
        values = [atom.with_args(some) if len(some) > 1 else some[0] for some in kept]
        return [(first_wins, values[0]), (negate(first_wins), values[1])]
    members = listed(values_of(atom)) if atom.op is Op.APPLY else None
    if members and len(members) <= 3 and measure.inside.knows_defined(atom):
        return [(eq(atom, member), member) for member in members]
    return []


def _is_free(condition: Term, cell: _Cell) -> bool:
    """A declared event that nothing else speaks of: the solver need not be asked about it."""
    event = condition.args[0] if condition.op is Op.NOT else condition
    knowledge = cell.measure.inside.knowledge
    others = (*cell.path, *(fact for fact in knowledge.facts if fact.random))
    return event.op is Op.SYMBOL and not any(event in other.symbols for other in others)


def _pointwise_bounds(measure: Measure, integrands: list[Term]) -> list[Term]:
    """The comparisons that are known at every point and say something about the integrands."""
    inside = measure.inside
    atoms = [atom for atom in atoms_of(integrands) if measure.varies(atom)]
    known = facts_about(integrands, inside)
    for atom in atoms:
        domain = enclosing(values_of(atom))
        if domain.op in (Op.RANGE, Op.INTERVAL) and inside.knows_defined(atom):
            known.append(bounds(atom, domain))
    # Tangents to the logarithm, for a quotient of two things whose logarithms both occur.
    logs = [atom.args[0] for atom in atoms if atom.op is Op.LOG]
    for top, bottom in (pair for some in combinations(logs, 2) for pair in (some, some[::-1])):
        if inside.knows(all_of(gt(top, ZERO), gt(bottom, ZERO))):
            known.append(le(mul(bottom, sub(log(top), log(bottom))), sub(top, bottom)))
    found = []
    pending = [part for fact in reversed(known) for part in reversed(conjuncts(fact))]
    while pending:
        fact = pending.pop()
        if fact.op is Op.IMPLIES and fact.args[1].op is not Op.IFF and inside.knows(fact.args[0]):
            pending += reversed(conjuncts(fact.args[1]))
        elif compares_values(fact) and measure.varies(fact):
            found.append(fact)
    return found


def _positivity(cell: _Cell, everywhere: list[Term], curved: bool) -> Iterator[Term]:
    mass = cell.moment(UNIT)
    yield ge(mass, ZERO)
    if len(cell.moments) == 1:
        return
    inside = cell.measure.inside.assuming(*cell.path)
    monomials = [Poly.of(m) for m in cell.moments if m and inside.knows_defined(monomial_term(m))]
    signed = {m.term(): (m, evident_signs(m)) for m in monomials}
    positives = [(m, signs == POSITIVE) for m, signs in signed.values() if signs <= NOT_NEGATIVE]
    own = [part for step in cell.path for part in conjuncts(step)]
    for fact in dict.fromkeys([*own, *everywhere]):
        if compares_values(fact) and fact.op is not Op.NE:
            gap = cell.settled(sub(*fact.args)) * (-1 if fact.op in (Op.LE, Op.LT) else 1)
            if (
                gap.value is None
                and not any(a.op is Op.LABEL for a in gap.atoms)
                and inside.knows_defined(gap.term())
            ):
                positives.append((gap, fact.op in (Op.GT, Op.LT)))
                positives += [(-gap, False)] if fact.op is Op.EQ else []
    positives = positives[: _MOST_BOUNDS + len(monomials)]
    if curved:
        for monomial in monomials:
            if (root := _root(monomial)) is not None:
                cell.moment(root)
    for gap, strict in positives:
        yield from _has_sign(cell, gap, strict)
    for (this, strict), (that, also) in combinations_with_replacement(positives, 2):
        if cell.has(both := this * that):
            yield from _has_sign(cell, both, strict and also)
    zeros = [difference_of(step) for step in own if compares_values(step, [Op.EQ])]
    for zero in zeros:
        for monomial in monomials:
            if cell.has(multiple := cell.settled(zero.term()) * monomial):
                yield eq(cell.moment(multiple), ZERO)
    if curved:
        yield from _minors(cell, monomials)
    yield implies(eq(mass, ZERO), all_of(*(eq(moment, ZERO) for moment in cell.moments.values())))


def _has_sign(cell: _Cell, poly: Poly, strict: bool) -> Iterator[Term]:
    yield ge(cell.moment(poly), ZERO)
    if strict:
        yield implies(gt(cell.moment(UNIT), ZERO), gt(cell.moment(poly), ZERO))


def _root(square: Poly) -> Poly | None:
    """A monomial whose square is the given one."""
    if len(square) != 1:
        return None
    [(monomial, _)] = square.terms.items()
    halves = {atom: 1 if is_switch(atom) else fmpq(times) / 2 for atom, times in monomial}
    rooted = [atom for atom, half in halves.items() if fmpq(half).q != 1]
    if all(evident_signs(Poly.atom(atom)) <= NOT_NEGATIVE for atom in rooted):
        return Poly.product(dict(halves))
    return None


def _minors(cell: _Cell, monomials: list[Poly]) -> Iterator[Term]:
    """A matrix of second moments is positive semi-definite."""
    squares = [m for m in (UNIT, *monomials) if evident_signs(m) <= NOT_NEGATIVE]
    for this, that in combinations(squares, 2):
        root = _root(this * that)
        if root is not None and cell.has(root):
            mixed = cell.moment(root)
            yield le(mul(mixed, mixed), mul(cell.moment(this), cell.moment(that)))
    roots = [r for m in squares if (r := _root(m)) and cell.has(r) and m.term() is (r * r).term()]
    for three in combinations(roots[:_MOST_IN_MATRIX], 3):
        if all(cell.has(a * b) for a, b in combinations(three, 2)):
            [a, b, c], [_, d, e], [_, _, f] = (
                [Poly.read(cell.moment(row * column)) for column in three] for row in three
            )
            determinant = a * (d * f - e * e) - b * (b * f - e * c) + c * (b * e - d * c)
            yield ge(determinant.term(), ZERO)
