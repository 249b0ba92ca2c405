"""A counterexample made ready to show: `describe(obligation, model)` and `summary(...)`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from flint import arb, ctx, fmpq

from proofcheck.models.arithmetic import equal
from proofcheck.models.closing import filled
from proofcheck.models.evaluate import PRECISIONS, Meter, Run, indices
from proofcheck.models.model import Cell, Model
from proofcheck.models.replay import Failure, as_instantiated, failure_in, replay
from proofcheck.models.sets import Interval, Region
from proofcheck.models.structure import cells_read
from proofcheck.models.values import OPEN, CannotTell, NoValue, Value, as_term, is_rational
from proofcheck.results.counterexample import Counterexample, Table
from proofcheck.terms import build
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import ZERO
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Kind, Sort, Term

_LONGEST_FRACTION = 160  # bits; a longer one is shown as a decimal
_MOST_SHOWN = 8  # members of a set
_MOST_NOTES = 3
_OTHER_WAY = {Op.LT: Op.LE, Op.LE: Op.LT, Op.GT: Op.GE, Op.GE: Op.GT}


def describe(obligation: Obligation, model: Model) -> Counterexample:
    """The model must be one that `replay` accepts."""
    failure = replay(obligation, model)
    if failure is None:
        raise ValueError("the model is not a counterexample")
    obligation = as_instantiated(obligation, model)
    run = Run(model.finished().reweighted(list(model.weights)), Meter())
    symbols = obligation.symbols
    with ctx.workprec(PRECISIONS[0]):
        functions = [symbol for symbol in symbols if symbol.is_function and not symbol.random]
        tables = [joint_law(run.model, symbols), *(_function(run, each) for each in functions)]
        shown = Counterexample(
            values=tuple(_constants(run.model, symbols)),
            tables=tuple(table for table in tables if table.rows),
            where=_where(run, failure, obligation.claim),
            undefined=_named_fault(failure.undefined) if failure.undefined else None,
            notes=tuple(dict.fromkeys(_notes(run, failure, symbols)))[:_MOST_NOTES],
        )
    if failure.undefined or failure.claim.op not in (*COMPARISONS, Op.IFF, Op.SUBSET):
        return shown
    left, right = _sides(run.model, failure)
    return replace(shown, left=left, right=right)


def _named_fault(undefined: Term) -> str:
    """The checker writes `0/0` for what diverges, and for a case that is left out."""
    return "a term in it" if undefined.args == (ZERO, ZERO) else _shown(undefined)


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
    """Exact values as in the language; others as rounded decimals."""
    if type(value) is bool:
        return "true" if value else "false"
    if isinstance(value, Region):
        return _set(value)
    if is_rational(value) and fmpq(value).height_bits() > _LONGEST_FRACTION:
        value = arb(value)
    if type(value) is arb:
        if value.contains(0):
            return "about 0"
        mantissa, _, exponent = value.str(digits, radius=False).partition("e")
        return f"about {mantissa}{f' * 10^({int(exponent)})' if exponent else ''}"
    # A long denominator reads better as the decimal that it may have come from.
    return show(as_term(value)) if type(value) is fmpq and value.q >= 1000 else str(value)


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


def in_order(values: Sequence[Value]) -> tuple[tuple[bool, Value], ...]:
    return tuple(
        (True, value)
        if isinstance(value, str)
        else (False, -value if type(value) is bool else value)
        for value in values
    )


def _constants(model: Model, symbols: Sequence[Term]) -> Iterator[tuple[str, str]]:
    for symbol in symbols:
        if not symbol.random and not symbol.is_function:
            yield show(symbol), written(model.values[symbol])


def _cells(model: Model, symbols: Sequence[Term]) -> list[Cell]:
    return [
        cell
        for symbol in sorted(symbols, key=show)
        for cell in sorted(model.members(symbol), key=lambda cell: in_order(cell[1]))
    ]


def joint_law(model: Model, symbols: Sequence[Term]) -> Table:
    cells = _cells(model, symbols)
    rows = zip(*(model.columns[cell] for cell in cells), model.weights, strict=True)
    shown = [tuple(map(written, row)) for row in sorted(rows, key=in_order)]
    return Table((*map(_name, cells), "P"), tuple(shown) if cells else ())


def _function(run: Run, function: Term) -> Table:
    model, arity = run.model, len(function.args) - 1
    if function in model.formulas:
        body = _with_variables_named(model.formulas[function])
        return Table(("x", f"{show(function)}(x)"), (("any", show(body)),))
    default, cells = model.values[function], indices(run, function)
    is_whole = cells is not None and len(cells) <= _MOST_SHOWN
    if cells is None or not is_whole:
        cells = [c for c, value in model.entries.items() if c[0] is function and value != default]
        cells.sort(key=lambda cell: in_order(cell[1]))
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
        parts.append(f"it reads {_shown(failure.claim)}")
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
                digits = _digits_to_differ(left, right)
                return written(left, digits), written(right, digits)
    return sides


def _digits_to_differ(left: Value, right: Value) -> int:
    digits = 5
    if all(type(side) is arb or is_rational(side) for side in (left, right)):
        ratio = (abs(arb(left)) + abs(arb(right))) / abs(arb(left - right))
        while ratio > 2 * 10 ** (digits - 1):
            digits += 1
    return digits


def _notes(run: Run, failure: Failure, symbols: Sequence[Term]) -> Iterator[str]:
    with suppress(NoValue):
        failure_in(run, failure.claim)
    for name, (options, picked) in run.ties.items():
        yield f"a tie: {name} may pick any of {written(options)}, and picks {written(picked)}"
    yield from _deciding_tie(run, failure.claim)
    if failure.undefined and failure.undefined.op in (Op.DIV, Op.LOG):
        culprit = failure.undefined.args[-1]
        if culprit.op is Op.EXPECT and culprit.args[0].op is Op.INDICATOR:
            yield f"{_shown(culprit)} is 0"
    for symbol in symbols:
        if symbol.random and symbol.is_function and indices(run, symbol) is None:
            first = _name(run.model.members(symbol)[0])
            yield f"the other members of {show(symbol)} are independent copies of {first}"


def _deciding_tie(run: Run, claim: Term) -> Iterator[str]:
    """A comparison inside the claim that would mend it here by taking ties the other way."""
    inner = [part for part in claim.subterms() if part.op in _OTHER_WAY and part is not claim]
    for part in inner[:_MOST_SHOWN]:
        mended = substitute(claim, {part: Term(_OTHER_WAY[part.op], part.args)})
        with suppress(NoValue):
            if failure_in(Run(run.model, Meter()), mended) is None:
                yield f"it relies on a tie: {_shown(_with_variables_named(build.eq(*part.args)))}"
                return


def _with_variables_named(term: Term) -> Term:
    texts = ["x", "y", "z", *(f"x_{place}" for place in range(3, term.loose))]
    return filled(term, tuple(build.symbol(text, Kind.FIXED) for text in texts))


def _shown(term: Term) -> str:
    """With probabilities written as such again."""

    def refolded(part: Term) -> Term:
        if part.op is Op.SYMBOL:
            return part
        args = tuple(map(refolded, part.args))
        if part.op is Op.EXPECT and args[0].op is Op.INDICATOR:
            return Term(Op.PROBABILITY, (args[0].args[0], args[1]))
        return part.with_args(args)

    return show(refolded(term))
