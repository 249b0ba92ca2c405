"""The numbers in a sheet that a reader may change."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from flint import fmpq

from proofcheck.explore.instances.sheets import Row, Sheet, Table
from proofcheck.models import knobs
from proofcheck.models.display import in_order
from proofcheck.models.drafting import values_of_variable
from proofcheck.models.evaluate import Meter, Run, indices
from proofcheck.models.model import Cell, is_set
from proofcheck.models.sets import Finite, Integers, Interval, Region
from proofcheck.models.values import CannotTell, NoValue, Value, as_term, is_rational, tidy
from proofcheck.terms.build import eq, make, negate, symbol
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Term

_CHANCES = Interval(0, 1, (True, True))
_MOST_OF_ONE_NAME = 24
_MOST_SETTINGS = 40


@dataclass(frozen=True)
class Dial:
    key: str  # the same in every sheet that is reached by turning dials
    owner: Term  # the constant, function or random variable
    name: Term  # of the number itself, as `P(Y = 1 | X = 2)`
    value: Value
    domain: Region
    put: Callable[[Value], Sheet]  # raises NoValue
    taken: tuple[Value, ...] = ()  # the variable's other values
    caption: str = ""  # said after the name

    @property
    def is_chance(self) -> bool:
        return self.domain is _CHANCES

    @property
    def is_continuous(self) -> bool:
        return self.domain.members is None and not isinstance(self.domain, Integers)

    @property
    def is_count(self) -> bool:
        return (
            self.name is self.owner and not self.owner.random and isinstance(self.domain, Integers)
        )

    def allows(self, value: Value) -> bool:
        try:
            return value not in self.taken and self.domain.contains(value) is True
        except NoValue:
            return False

    def settings(self, fineness: int = 1) -> list[Value]:
        """The stops of its slider, among which is its value."""
        members = self.domain.members
        if members is not None and len(members) <= _MOST_SETTINGS:
            stops = list(members)
        else:
            stops = _grid(self.domain, self.value, fineness) if is_rational(self.value) else []
        stops = list(dict.fromkeys([*filter(self.allows, stops), self.value]))
        return sorted(stops) if all(map(is_rational, stops)) else stops


def _grid(domain: Region, value: Value, fineness: int) -> list[Value]:
    ends = (domain.low, domain.high) if isinstance(domain, Interval) else (None, None)
    low, high = (end if is_rational(end) else None for end in ends)
    is_whole = isinstance(domain, Integers)
    if low is None or high is None or is_whole:
        origin = next((end for end in (low, high) if end is not None), 0)
        reach = 10 if is_whole else 5
        while reach < abs(value - origin):
            reach *= 2
        low = origin - reach if low is None else low
        high = origin + reach
    count = 20 * fineness * (2 if low < 0 < high else 1)
    step = fmpq(high - low) / count
    step = fmpq(step.ceil()) if is_whole else step
    return [tidy(low + place * step) for place in range(count + 1) if low + place * step <= high]


def cell_term(cell: Cell) -> Term:
    return make(Op.APPLY, cell[0], *map(as_term, cell[1])) if cell[1] else cell[0]


def dials_of(sheet: Sheet, symbols: Sequence[Term]) -> list[Dial]:
    """The constants and functions, and then the law."""
    run, found = Run(sheet.model, Meter()), list[Dial]()
    for place, name in enumerate(symbols):
        if not name.random and not is_set(name) and name not in sheet.fixed.formulas:
            with suppress(NoValue):
                found += islice(_fixed_dials(run, sheet, name, f"fixed{place}"), _MOST_OF_ONE_NAME)
    for place, factor in enumerate(sheet.factors):
        if isinstance(factor, Table):
            found += islice(_table_dials(run, sheet, place, factor), _MOST_OF_ONE_NAME)
    return found


def _fixed_dials(run: Run, sheet: Sheet, name: Term, key: str) -> Iterator[Dial]:
    fixed, domain = sheet.fixed, run.value(name.args[0])

    def turning(knob: knobs.Knob) -> Callable[[Value], Sheet]:
        return lambda value: Sheet(knob.turn(value), sheet.factors)

    whole = Dial(key, name, name, fixed.values[name], domain, turning(knobs.constant(fixed, name)))
    if not name.is_function:
        yield whole
        return
    cells = indices(run, name)
    if cells is None or len(cells) > _MOST_OF_ONE_NAME:
        cells = sorted((c for c in fixed.entries if c[0] is name), key=lambda c: in_order(c[1]))
        yield replace(whole, caption="elsewhere" if cells else "everywhere")
    for cell in cells:
        value = fixed.entries.get(cell, whole.value)
        own_key = f"{key}({','.join(map(str, cell[1]))})"
        yield Dial(own_key, name, cell_term(cell), value, domain, turning(knobs.entry(fixed, cell)))


def _table_dials(run: Run, sheet: Sheet, place: int, table: Table) -> Iterator[Dial]:
    owner, values = table.cells[0][0], table.values
    variable = cell_term(table.cells[0])
    if table.is_shared:
        variable = make(
            Op.APPLY, owner, *(symbol(i, Kind.FIXED) for i in "ijk"[: len(owner.args) - 1])
        )
    domain = values_of_variable(run, owner)
    is_listed = isinstance(domain, Finite) or len(domain.members or ()) == len(values)
    if owner.data.kind is Kind.RANDOM and not is_listed:
        for at, value in enumerate(values):
            put = partial(_with_value, sheet, place, table, at)
            others = (*values[:at], *values[at + 1 :])
            yield Dial(
                f"value{place}.{at}", owner, variable, value, domain, put, others, f"value {at + 1}"
            )
    # Of two chances one is enough: that of 1, or of the event.
    shown = [0 if values[0] is True else 1] if len(values) == 2 else range(len(values))
    for row, chances in table.chances.items() if len(values) > 1 else ():
        known = [
            _condition(cell, options[at])
            for (cell, options), at in zip(table.parents, row, strict=True)
        ]
        for at in shown:
            name = make(Op.PROBABILITY, _takes(variable, values[at]), make(Op.GIVEN, *known))
            put = partial(_with_chance, sheet, place, table, row, at)
            key = f"chance{place}.{'.'.join(map(str, (*row, at)))}"
            yield Dial(key, owner, name, chances[at], _CHANCES, put)


def _takes(variable: Term, value: Value) -> Term:
    if type(value) is bool:
        return variable if value else negate(variable)
    return eq(variable, as_term(value))


def _condition(cell: Cell, value: Value) -> Term:
    event = _takes(cell_term(cell), value)
    return make(Op.VALUE, *event.args) if event.op is Op.EQ else event


def _with_value(sheet: Sheet, place: int, table: Table, at: int, value: Value) -> Sheet:
    values = (*table.values[:at], value, *table.values[at + 1 :])
    if len(set(values)) < len(values):
        raise CannotTell("two values of a variable would be the same")
    return sheet.with_table(place, replace(table, values=values))


def _with_chance(sheet: Sheet, place: int, table: Table, row: Row, at: int, chance: Value) -> Sheet:
    """The other values share what is left as they did before."""
    old = table.chances[row]
    rest = fmpq(1) - old[at]
    shares = [own / rest if rest else fmpq(1, len(old) - 1) for own in old]
    new = tuple(tidy(chance if n == at else (1 - chance) * own) for n, own in enumerate(shares))
    return sheet.with_table(place, replace(table, chances={**table.chances, row: new}))
