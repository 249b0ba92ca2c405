"""Trying conditions on a few numbers, which takes a tenth of the time of asking the solver."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from flint import ctx, fmpq

from proofcheck.models.closing import constants_in
from proofcheck.models.evaluate import PRECISIONS, Meter, Run
from proofcheck.models.model import Model
from proofcheck.models.values import NoValue, Value
from proofcheck.terms.build import all_of, member
from proofcheck.terms.sets import is_a_fixed_number
from proofcheck.terms.term import Term

_PLAIN = (0, 1, -1, fmpq(7, 2), fmpq(1, 2), -3)
_MOST_CONSTANTS = 3
_WORK = 1_500  # nodes visited


def hold_at_a_plain_point(conditions: Sequence[Term]) -> bool:
    """Whether numbers were found for their names that meet them all. False says nothing."""
    names = tuple({name: None for condition in conditions for name in condition.symbols})
    if not all(map(is_a_fixed_number, names)):
        return False
    whole = all_of(*(member(name, name.args[0]) for name in names), *conditions)
    constants = [value for value in constants_in(all_of(*conditions[:1])) if value not in _PLAIN]
    points = _points([*_PLAIN, *constants[:_MOST_CONSTANTS]], len(names))
    meter = Meter(_WORK)
    with ctx.workprec(PRECISIONS[0]):
        for point in islice(points, None if names else 1):
            with suppress(NoValue):
                if Run(Model(dict(zip(names, point, strict=True))), meter).value(whole) is True:
                    return True
    return False


def _points(values: Sequence[Value], count: int) -> Iterator[list[Value]]:
    """Every name has the same value, and then each has the one after its neighbour's."""
    for step in (0, 1) if count > 1 else (0,):
        for start in range(len(values)):
            yield [values[(start + step * place) % len(values)] for place in range(count)]
