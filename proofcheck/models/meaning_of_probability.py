"""What expectations, entropies and statements about laws mean."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import product

from flint import arb, fmpq

from proofcheck.models import joint, sets
from proofcheck.models.arithmetic import equal
from proofcheck.models.closing import density_at_bound_point, is_total
from proofcheck.models.joint import Classes
from proofcheck.models.model import Cell, Column
from proofcheck.models.run import Code, Run, compiled, compiles, exact, unsupported
from proofcheck.models.sets import every
from proofcheck.models.values import (
    OPEN,
    Bindings,
    CannotTell,
    Rational,
    Undefined,
    Value,
    tidy,
)
from proofcheck.terms import laws
from proofcheck.terms.binding import random_variables
from proofcheck.terms.build import TRUE, ZERO, if_else
from proofcheck.terms.definedness import given_event
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def _column(run: Run, term: Term, bound: Bindings, among: Sequence[int] = ()) -> list[Value]:
    """The term's value at some outcomes, or at each."""
    code, values = compiled(term), []
    among = among or run.outcomes
    run.meter.spend(len(among) * term.size)
    try:
        for outcome in among:
            values.append(code(run, outcome, bound))
    except Undefined as fault:
        if fault.outcome is None and fault.term.random:
            fault.outcome = among[len(values)]
        raise
    return values


@dataclass
class _Partition:
    """The outcomes, grouped by the value of one term."""

    classes: list[int]  # of each outcome
    values: list[Value]  # of each class


def _partition(run: Run, term: Term, bound: Bindings) -> _Partition:
    key = ("partition", term, bound[: term.loose])
    if key not in run.cache:
        column = _column(run, term, bound)
        if any(type(value) is arb or value is OPEN for value in column):
            classes = _classes_of_balls(run, term, column)
        else:
            classes = _numbered(column)
        values = dict(zip(classes, column, strict=True))
        run.cache[key] = _Partition(classes, list(values.values()))
    partition: _Partition = run.cache[key]
    return partition


def _numbered(column: Classes) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(tidy(value), len(numbers)) for value in column]


def _classes_of_balls(run: Run, term: Term, column: list[Value]) -> list[int]:
    """Balls cannot be shown equal, but a term has one value wherever its variables do."""
    symbols = {symbol for variable in random_variables(term) for symbol in variable.symbols}
    read = [values for cell, values in run.model.columns.items() if cell[0] in symbols]
    classes = _numbered(joint.jointly(read, len(column)))
    values = list(dict(zip(classes, column, strict=True)).values())
    run.meter.spend(len(values) ** 2)
    for place, value in enumerate(values):
        if value is OPEN or any(equal(value, other) is not False for other in values[:place]):
            raise CannotTell("two irrational values may or may not be equal")
    return classes


def _family(run: Run, family: Term) -> list[Column]:
    return [run.model.columns[cell] for cell in run.model.members(family)]


def indices(run: Run, function: Term) -> list[Cell] | None:
    """Every cell of a function or family, or None if they are too many to list."""
    domains = [run.value(domain).members for domain in function.args[1:]]
    count = 1
    for members in domains:
        count *= sets.MAX_LISTED if members is None else len(members)
    if count >= sets.MAX_LISTED:
        return None
    run.meter.spend(count)
    return [(function, arguments) for arguments in product(*domains)] if count else []


def _joint_classes(run: Run, parts: Sequence[Term], bound: Bindings) -> Classes:
    columns: list[Classes] = []
    for part in parts:
        if part.op is Op.TUPLE:
            columns.append(_joint_classes(run, part.args, bound))
        elif not part.is_function:
            columns.append(_partition(run, part, bound).classes)
        elif indices(run, part) is None:
            raise CannotTell("an infinite family is taken whole")
        else:
            columns += map(_numbered, _family(run, part))
    return columns[0] if len(columns) == 1 else joint.jointly(columns, len(run.outcomes))


def meeting(run: Run, conditions: Term, outcome: int, bound: Bindings) -> tuple[int, ...]:
    """The outcomes that meet the conditions, as read at one outcome."""
    kept: Sequence[int] = run.outcomes
    for given in conditions.args:
        if given.op is not Op.VALUE:
            truths = _column(run, given, bound)
            kept = [place for place in kept if truths[place]]
            continue
        variable, value = given.args
        if variable.op is Op.TUPLE or variable.is_function:
            if value is not variable:
                raise CannotTell("several variables are given one value")
            classes = _joint_classes(run, (variable,), bound)
            kept = [place for place in kept if classes[place] == classes[outcome]]
            continue
        partition = _partition(run, variable, bound)
        if value is variable:
            wanted = partition.classes[outcome]
        else:
            target = compiled(value)(run, outcome, bound)
            matches = [bool(equal(target, own)) for own in partition.values]
            wanted = matches.index(True) if any(matches) else -1
        kept = [place for place in kept if partition.classes[place] == wanted]
    run.meter.left -= len(run.outcomes) // 8
    return tuple(kept)


@compiles(Op.EXPECT)
def _expectation(term: Term) -> Code:
    integrand, conditions = term.args

    def total(run: Run, bound: Bindings, among: Sequence[int]) -> Value:
        result, weights = 0, run.model.weights
        for place, value in zip(among, _column(run, integrand, bound, among), strict=True):
            result = value * weights[place] + result
        return tidy(result)

    def conditional(run: Run, outcome: int, bound: Bindings) -> Value:
        among = meeting(run, conditions, outcome, bound)
        if not among:
            if not run.hopeful and not is_total(term, bound):
                raise CannotTell("some version of a conditional expectation may be undefined")
            return OPEN
        key = (integrand, among, bound[: integrand.loose])
        if key not in run.cache:
            mass: Rational = sum([run.model.weights[place] for place in among], fmpq(0))
            run.cache[key] = tidy(total(run, bound, among) * (1 / mass))
        return run.cache[key]

    if conditions.args:
        return conditional
    return lambda run, outcome, bound: total(run, bound, run.outcomes)


@compiles(Op.ENTROPY)
def _entropy(term: Term) -> Code:
    def entropy(run: Run, outcome: int, bound: Bindings) -> Value:
        run.meter.spend(4 * len(run.outcomes))
        return joint.entropy(_joint_classes(run, term.args[0].args, bound), run.model.weights)

    return unsupported(term) if term.args[1].args else entropy


def _under_each_condition(
    run: Run, term: Term, conditions: Term, bound: Bindings, test: Callable[[Sequence[int]], Value]
) -> Value:
    """Whether the test passes on each set of outcomes that the conditions can single out."""
    varying = [given for given in conditions.args if given.op is Op.VALUE and given.args[1].random]
    classes = _joint_classes(run, [given.args[1] for given in varying], bound)
    places = dict(zip(classes, run.outcomes, strict=True)).values()
    cells = dict.fromkeys(meeting(run, conditions, place, bound) for place in places)
    events = [given for given in conditions.args if given.op is not Op.VALUE]
    if events and not meeting(run, conditions.with_args(events), 0, bound):
        raise Undefined(term, bound)
    # A value of probability zero leaves the conditional law open; an empty cell of `| Z` is none.
    by_variables = all(
        given.op is not Op.VALUE or given.args[0] is given.args[1] for given in conditions.args
    )
    return every([test(cell) if cell else True if by_variables else OPEN for cell in cells])


@compiles(Op.INDEPENDENT)
def _independence(term: Term) -> Code:
    there = given_event(term.args[0])  # elsewhere the members need not be defined
    tuples = [
        [m if there is TRUE or m.is_function else if_else(there, m, ZERO) for m in part.args]
        for part in term.args[1:]
    ]

    def decide(run: Run, outcome: int, bound: Bindings) -> Value:
        groups = [_joint_classes(run, members, bound) for members in tuples]
        run.meter.spend(4 * len(groups) * len(run.outcomes))

        def test(among: Sequence[int]) -> Value:
            parts = [[group[place] for place in among] for group in groups]
            return joint.are_independent(parts, [run.model.weights[place] for place in among])

        return _under_each_condition(run, term, term.args[0], bound, test)

    return decide


@compiles(Op.INDEPENDENT_FAMILY, Op.IID)
def _family_independence(term: Term) -> Code:
    def decide(run: Run, outcome: int, bound: Bindings) -> Value:
        columns, weights = _family(run, term.args[0]), run.model.weights
        run.meter.spend(4 * len(columns) * len(weights))
        if term.op is Op.IID:
            margins = [joint.masses(column, weights) for column in columns]
            if any(margin != margins[0] for margin in margins):
                return False
        return joint.are_independent(list(map(_numbered, columns)), weights)

    return decide


@compiles(Op.DETERMINED)
def _determination(term: Term) -> Code:
    return lambda run, outcome, bound: joint.is_determined(
        *(_joint_classes(run, (group,), bound) for group in term.args)
    )


def law_at(run: Run, law: Term, outcome: int, bound: Bindings = ()) -> dict[Value, Rational]:
    """The positive masses of a law, its parameters read at an outcome. A density has none."""
    if not compiled(laws.has_valid_parameters(law))(run, outcome, bound):
        raise Undefined(law, bound)
    if not laws.is_discrete(law):
        return {}
    points = compiled(laws.support(law))(run, outcome, bound).listed()
    density = compiled(density_at_bound_point(law))
    run.meter.spend(len(points) * 20)
    masses = {point: exact(density(run, outcome, (*bound[: law.loose], point))) for point in points}
    return {point: mass for point, mass in masses.items() if mass}


@compiles(Op.DISTRIBUTED)
def _distribution(term: Term) -> Code:
    variable, law, conditions = term.args

    def decide(run: Run, outcome: int, bound: Bindings) -> Value:
        def test(among: Sequence[int]) -> Value:
            wanted = [
                law_at(run, law, place, bound) for place in among[: None if law.random else 1]
            ]
            if any(other != wanted[0] for other in wanted):
                raise CannotTell("a law's parameters are not fixed by its conditions")
            weights = [run.model.weights[place] for place in among]
            total = sum(weights)
            scaled = {point: mass * total for point, mass in wanted[0].items()}
            column = list(map(exact, _column(run, variable, bound, among)))
            return joint.masses(column, weights) == scaled

        return _under_each_condition(run, term, conditions, bound, test)

    return decide


@compiles(Op.SURELY)
def _surely(term: Term) -> Code:
    return lambda run, outcome, bound: every(_column(run, term.args[0], bound))
