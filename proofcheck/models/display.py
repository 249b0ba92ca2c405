"""A counterexample made ready to show: `describe(obligation, model)` and `summary(...)`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from flint import arb, ctx, fmpq

from proofcheck.models.arithmetic import equal
from proofcheck.models.closing import body_at
from proofcheck.models.evaluate import PRECISIONS, Meter, Run, indices
from proofcheck.models.model import Cell, Model, is_function
from proofcheck.models.replay import Failure, as_instantiated, replay
from proofcheck.models.sets import Interval, Region
from proofcheck.models.structure import cells_read
from proofcheck.models.values import OPEN, CannotTell, NoValue, Value, is_rational
from proofcheck.results.counterexample import Counterexample, Table
from proofcheck.terms import build
from proofcheck.terms.binding import instance
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Kind, Sort, Term

_LONGEST_FRACTION = 160  # bits; a longer one is shown as a decimal
_MOST_SHOWN = 8  # members of a set
_MOST_NOTES = 3
_ARGUMENT = build.symbol("x", Kind.FIXED)
_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)


def describe(obligation: Obligation, model: Model) -> Counterexample:
    """The model must be one that `replay` accepts."""
    failure = replay(obligation, model)
    if failure is None:
        raise ValueError("the model is not a counterexample")
    obligation = as_instantiated(obligation, model)
    run = Run(model.finished().reweighted(list(model.weights)), Meter())
    symbols = obligation.symbols
    with ctx.workprec(PRECISIONS[0]):
        functions = [symbol for symbol in symbols if is_function(symbol) and not symbol.random]
        tables = [_joint_law(run.model, symbols), *(_function(run, each) for each in functions)]
        shown = Counterexample(
            values=tuple(_constants(run.model, symbols)),
            tables=tuple(table for table in tables if table.rows),
            where=_where(run, failure, obligation.claim),
            undefined=show(failure.undefined) if failure.undefined else None,
            notes=tuple(dict.fromkeys(_notes(run, failure, symbols)))[:_MOST_NOTES],
        )
    if failure.undefined or failure.claim.op not in (*COMPARISONS, Op.IFF, Op.SUBSET):
        return shown
    left, right = _sides(run.model, failure)
    return replace(shown, left=left, right=right)


def summary(counterexample: Counterexample) -> str:
    where = f" where {counterexample.where}" if counterexample.where else ""
    if counterexample.undefined:
        return f"{counterexample.undefined} is undefined{where}"
    if counterexample.left is None:
        return f"it is false{where or ' in the model shown'}"
    if counterexample.left == counterexample.right:
        return f"both sides are {counterexample.left}{where}"
    return f"left is {counterexample.left}, right is {counterexample.right}{where}"


def written(value: Value, digits: int = 5) -> str:
    """Exact values as in the language; others as decimals that end in dots."""
    if type(value) is bool:
        return "true" if value else "false"
    if isinstance(value, Region):
        return _set(value)
    if is_rational(value) and fmpq(value).height_bits() > _LONGEST_FRACTION:
        value = arb(value)
    if type(value) is arb:
        mantissa, _, exponent = value.str(digits, radius=False).partition("e")
        return f"{mantissa}...{f' * 10^({int(exponent)})' if exponent else ''}"
    return str(value)


def _set(region: Region) -> str:
    members = region.members
    if members is None:
        if type(region) is not Interval:
            raise CannotTell("the set has no short description")
        low = "-inf" if region.low is None else written(region.low)
        high = "inf" if region.high is None else written(region.high)
        return f"{'(['[region.closed[0]]}{low}, {high}{')]'[region.closed[1]]}"
    if len(members) > _MOST_SHOWN and list(members) == list(range(1, len(members) + 1)):
        return f"{{1..{len(members)}}}"
    more = ", ..." if len(members) > _MOST_SHOWN else ""
    return f"{{{', '.join(map(written, members[:_MOST_SHOWN]))}{more}}}"


def _name(cell: Cell) -> str:
    name, indices_text = show(cell[0]), ", ".join(map(written, cell[1]))
    if not cell[1]:
        return name
    return f"{name}_{indices_text}" if indices_text.isalnum() else f"{name}({indices_text})"


def _in_order(values: Sequence[Value]) -> tuple[tuple[bool, Value], ...]:
    return tuple(
        (True, value)
        if isinstance(value, str)
        else (False, -value if type(value) is bool else value)
        for value in values
    )


def _constants(model: Model, symbols: Sequence[Term]) -> Iterator[tuple[str, str]]:
    for symbol in symbols:
        if not symbol.random and not is_function(symbol):
            yield show(symbol), written(model.values[symbol])


def _cells(model: Model, symbols: Sequence[Term]) -> list[Cell]:
    return [
        cell
        for symbol in symbols
        for cell in sorted(model.members(symbol), key=lambda cell: _in_order(cell[1]))
    ]


def _joint_law(model: Model, symbols: Sequence[Term]) -> Table:
    cells = _cells(model, symbols)
    rows = zip(*(model.columns[cell] for cell in cells), model.weights, strict=True)
    shown = [tuple(map(written, row)) for row in sorted(rows, key=_in_order)]
    return Table((*map(_name, cells), "P"), tuple(shown) if cells else ())


def _function(run: Run, function: Term) -> Table:
    model, arity = run.model, len(function.args) - 1
    if function in model.formulas:
        body = instance(Term(Op.FORALL, (build.ANYTHING, model.formulas[function])), _ARGUMENT)
        return Table(("x", f"{show(function)}(x)"), (("any", show(body)),))
    default, cells = model.values[function], indices(run, function)
    is_whole = cells is not None and len(cells) <= _MOST_SHOWN
    if cells is None or not is_whole:
        cells = [c for c, value in model.entries.items() if c[0] is function and value != default]
        cells.sort(key=lambda cell: _in_order(cell[1]))
    rows = [(*map(written, cell[1]), written(model.entries.get(cell, default))) for cell in cells]
    if not is_whole:
        rows.append((*["other" if rows else "any"] * arity, written(default)))
    heads = ["x"] if arity == 1 else [f"x_{place + 1}" for place in range(arity)]
    return Table((*heads, f"{show(function)}({', '.join(heads)})"), tuple(rows))


def _where(run: Run, failure: Failure, claim: Term) -> str:
    parts = []
    if failure.outcome is not None:
        columns = run.model.columns
        culprit = failure.claim if failure.claim.random else failure.undefined or claim
        for cell in cells_read(run, culprit, list(columns)):
            value = columns[cell][failure.outcome]
            if type(value) is bool:
                parts.append(f"{_name(cell)} {'occurs' if value else 'does not occur'}")
            else:
                parts.append(f"{_name(cell)} = {written(value)}")
    if claim.op is Op.FORALL and failure.claim is not claim:
        parts.append(f"it reads {show(failure.claim)}")
    return ", ".join(parts)


def _sides(model: Model, failure: Failure) -> tuple[str | None, str | None]:
    """Each side's value, with enough digits to tell them apart."""
    sides: tuple[str | None, str | None] = (None, None)
    for bits in PRECISIONS:
        with ctx.workprec(bits), suppress(NoValue):
            run = Run(model, Meter())
            left, right = (run.value(side, failure.outcome or 0) for side in failure.claim.args)
            if left is OPEN or right is OPEN:
                continue
            sides = written(left), written(right)
            if failure.claim.args[0].sort is not Sort.VALUE or equal(left, right) is True:
                return sides
            if equal(left, right) is False:
                digits = 5
                if all(type(side) is arb or is_rational(side) for side in (left, right)):
                    while (
                        digits < bits
                        and len({arb(x).str(digits, radius=False) for x in (left, right)}) == 1
                    ):
                        digits += 1 + digits // 4
                return written(left, digits), written(right, digits)
    return sides


def _notes(run: Run, failure: Failure, symbols: Sequence[Term]) -> Iterator[str]:
    model = run.model
    with suppress(NoValue):
        yield from _ties(run, failure.claim, set())
    for cell in _cells(model, symbols):
        taken = set(model.columns[cell])
        for part in failure.claim.subterms():
            # A zero weight matters where the claim names the value.
            if part.op in (Op.EQ, Op.VALUE) and part.args[0] is cell[0] and _is_plain(part.args[1]):
                with suppress(NoValue):
                    value = run.value(part.args[1])
                    if is_rational(value) and value not in taken:
                        yield f"P({_name(cell)} = {written(value)}) is 0"
    undefined = failure.undefined
    if undefined and undefined.op is Op.DIV and undefined.args[1].op is Op.EXPECT:
        yield f"{show(undefined.args[1])} is 0"
    for symbol in symbols:
        if symbol.random and is_function(symbol) and indices(run, symbol) is None:
            first = _name(model.members(symbol)[0])
            yield f"the other members of {show(symbol)} are independent copies of {first}"


def _is_plain(term: Term) -> bool:
    return not term.random and not term.loose


def _ties(run: Run, term: Term, seen: set[Term]) -> Iterator[str]:
    """The comparisons and choices inside the claim that are decided by a tie."""
    for part in term.args if term.op is not Op.SYMBOL else ():
        if part.loose or part in seen or len(seen) > 400:
            continue
        seen.add(part)
        places = run.outcomes_of(part)[:_MOST_SHOWN]
        with suppress(NoValue):
            for place in places if part.op in (*_ORDERS, Op.CHOICE) else ():
                yield from _tie(run, part, place)
            if part.op in (Op.SUM, Op.FILTER) and not part.args[0].random:
                for member in run.value(part.args[0]).listed()[:_MOST_SHOWN]:
                    yield from _ties(run, Term(Op.TUPLE, (body_at(part, member),)), seen)
        yield from _ties(run, part, seen)


def _tie(run: Run, term: Term, outcome: int) -> Iterator[str]:
    if term.op is Op.CHOICE:
        options = run.value(term.args[0], outcome)
        if len(options.listed()) > 1:
            picked = written(run.value(term, outcome))
            yield f"a tie: {term.data.text} may pick any of {written(options)}, and picks {picked}"
    elif term.symbols:
        left, right = (run.value(side, outcome) for side in term.args)
        if equal(left, right) is True:
            verb = "can be" if term.random else "are"
            yield f"a tie: both sides of {show(term)} {verb} {written(left)}"
