"""A model whose joint law is held by the chain rule: each variable, given some earlier ones.

A variable that the hypotheses make independent of another is not conditioned on it, and one that
they give a law or a formula is worked out from that. So a change to one number keeps all of this.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod

from flint import fmpq

from proofcheck.models import joint
from proofcheck.models.drafting import values_of_variable
from proofcheck.models.evaluate import Meter, Run, indices, law_at
from proofcheck.models.goals import instances
from proofcheck.models.model import Cell, Model
from proofcheck.models.run import exact
from proofcheck.models.structure import Structure, structure_of
from proofcheck.models.values import CannotTell, NoValue, Rational, Value, is_rational, tidy
from proofcheck.terms.term import Term

_MOST_LISTED = 6  # members of a domain, each of which then has its place in a table
_MOST_OUTCOMES = 1100
_MOST_ROWS = 64

Row = tuple[int, ...]  # the place of each parent's value among its values
_Law = Sequence[tuple[Value, Rational]]


@dataclass(frozen=True)
class Table:
    """A variable's law given its parents; or the law of each independent member of a family."""

    cells: tuple[Cell, ...]
    values: tuple[Value, ...]
    parents: tuple[tuple[Cell, tuple[Value, ...]], ...]
    chances: Mapping[Row, tuple[Rational, ...]]
    is_shared: bool = False

    def law(self, run: Run, outcome: int) -> _Law:
        columns = run.model.columns
        try:
            row = tuple(values.index(columns[cell][outcome]) for cell, values in self.parents)
            return list(zip(self.values, self.chances[row], strict=True))
        except (KeyError, ValueError):
            raise CannotTell("a table has no row for these values") from None


@dataclass(frozen=True)
class Given:
    """A variable that has a named law, or that is equal to a formula."""

    cells: tuple[Cell, ...]
    term: Term
    is_law: bool
    is_shared: bool = False

    def law(self, run: Run, outcome: int) -> _Law:
        if self.is_law:
            return list(law_at(run, self.term, outcome).items())
        return [(exact(run.value(self.term, outcome)), 1)]


Factor = Table | Given


@dataclass(frozen=True)
class Sheet:
    fixed: Model  # with no random variable
    factors: tuple[Factor, ...]

    @cached_property
    def model(self) -> Model:
        """Raises NoValue."""
        model = self.fixed
        for factor in self.factors:
            model = _extended(model, factor)
        return model

    def with_table(self, place: int, table: Table) -> "Sheet":
        """Those that are conditioned on it follow its values."""
        factors = [*self.factors[:place], table]
        for later in self.factors[place + 1 :]:
            if isinstance(later, Table):
                parents = [(c, table.values if c in table.cells else v) for c, v in later.parents]
                rows = {
                    row: chances
                    for row, chances in later.chances.items()
                    if all(at < len(values) for at, (_, values) in zip(row, parents, strict=True))
                }
                later = replace(later, parents=tuple(parents), chances=rows)
            factors.append(later)
        return Sheet(self.fixed, tuple(factors))


def _extended(model: Model, factor: Factor) -> Model:
    family = factor.cells[0][0]
    # A count among the constants may have changed how many members there are.
    members = indices(Run(model, Meter()), family) if factor.is_shared else None
    for cell in factor.cells if members is None else members:
        run = Run(model, Meter())
        parts = [
            (outcome, value, weight * chance)
            for outcome, weight in enumerate(model.weights)
            for value, chance in factor.law(run, outcome)
            if chance
        ]
        if not 0 < len(parts) <= _MOST_OUTCOMES or len(model.columns) > 100:
            raise CannotTell("the joint law would have too many outcomes")
        model = model.split(cell, parts)
    return model


def sheet_of(model: Model, symbols: Sequence[Term], hypotheses: Sequence[Term]) -> Sheet:
    """One with the same law. Variables come in the order of `symbols`, where they can."""
    model = model.finished().reweighted(list(model.weights))
    run = Run(model, Meter())
    cells = [cell for symbol in symbols for cell in model.members(symbol)]
    structure = structure_of(run, [part for h in hypotheses for part in instances(run, h)], cells)
    given = {cell for separation in structure.separations for cell in separation.given}

    def turn(cell: Cell) -> tuple[bool, bool, bool, bool]:
        law = structure.law_of(cell)
        return cell in structure.determined, bool(law and law[1]), cell not in given, not law

    built = fixed = replace(model, weights=(1,), columns={})
    factors: list[Factor] = []
    for cell in sorted(cells, key=turn):
        if cell in built.columns:
            continue
        for factor in _candidates(run, structure, cell, list(built.columns), factors):
            with suppress(NoValue):
                extended = _extended(built, factor)
                if _law(extended, extended) == _law(model, extended):
                    break
        else:
            raise CannotTell("the joint law is too large to set out in tables")
        built = extended
        factors.append(factor)
    return Sheet(fixed, tuple(factors))


def _law(model: Model, listed: Model) -> dict[Hashable, Rational]:
    columns = [model.columns[cell] for cell in listed.columns]
    return joint.masses(joint.jointly(columns, len(model.weights)), model.weights)


def _candidates(
    run: Run, structure: Structure, cell: Cell, earlier: list[Cell], factors: Sequence[Factor]
) -> Iterator[Factor]:
    """Those with the least freedom first."""
    law, members = structure.law_of(cell), tuple(run.model.members(cell[0]))
    if cell in structure.definitions:
        yield Given((cell,), structure.definitions[cell], is_law=False)
    if cell[0] in structure.identical and cell == members[0]:
        if law:
            yield Given(members, law[0], is_law=True, is_shared=True)
        yield replace(_table(run, cell, []), cells=members, is_shared=True)
    if law:
        yield Given((cell,), law[0], is_law=True)
    listed = {c: f.values for f in factors if isinstance(f, Table) for c in f.cells}
    apart = {other for separation in structure.separations for other in separation.others(cell)}
    allowed = [
        c for c in structure.determined.get(cell, earlier) if c in earlier and c not in apart
    ]
    for parents in (allowed, earlier):
        yield _table(run, cell, [(c, listed.get(c) or _values(run, c)) for c in parents])


def _values(run: Run, cell: Cell) -> tuple[Value, ...]:
    """A constant variable gets a second value, of probability 0, which a slider can bring in."""
    domain = values_of_variable(run, cell[0])
    if domain.members is not None and len(domain.members) <= _MOST_LISTED:
        return tuple(domain.members)
    taken = list(dict.fromkeys(run.model.columns[cell]))
    if not all(map(is_rational, taken)):
        return tuple(taken)
    if len(taken) == 1:
        near = (taken[0] + 1, *domain.likely_members())
        taken += [x for x in near if x != taken[0] and domain.contains(x) is True][:1]
    return tuple(sorted(filter(is_rational, taken)))


def _table(run: Run, cell: Cell, parents: Sequence[tuple[Cell, tuple[Value, ...]]]) -> Table:
    model, values = run.model, _values(run, cell)
    places = [[known.index(value) for value in model.columns[other]] for other, known in parents]
    rows = list(zip(*places, strict=True)) if parents else [()] * len(model.weights)
    totals = joint.masses(rows, model.weights)
    masses = joint.masses(list(zip(rows, model.columns[cell], strict=True)), model.weights)
    margin = joint.masses(model.columns[cell], model.weights)

    def chances(row: Row) -> tuple[Rational, ...]:
        if row not in totals:  # any law would do, until a slider makes these values possible
            return tuple(tidy(margin.get(value, 0)) for value in values)
        return tuple(tidy(fmpq(masses.get((row, value), 0)) / totals[row]) for value in values)

    sizes = [len(known) for _, known in parents]
    every = product(*map(range, sizes)) if prod(sizes) <= _MOST_ROWS else sorted(set(rows))
    return Table((cell,), values, tuple(parents), {row: chances(row) for row in every})
