"""What symbols, applications and arithmetic mean."""

from flint import arb

from proofcheck.models import sets
from proofcheck.models.arithmetic import OPERATIONS, equal, logarithm, sign
from proofcheck.models.model import Arguments, Model, Unlisted
from proofcheck.models.run import Code, Run, compiled, compiles, exact, unsupported
from proofcheck.models.sets import Region
from proofcheck.models.values import (
    OPEN,
    Bindings,
    CannotTell,
    Undefined,
    Value,
    as_value,
    tidy,
)
from proofcheck.terms.build import ANYTHING, REAL
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Name, Term

# Leaves and symbols.


@compiles(Op.NUMBER, Op.LABEL, Op.TRUE, Op.FALSE, Op.ANYTHING)
def _constant(term: Term) -> Code:
    value = sets.EVERYTHING if term is ANYTHING else as_value(term)
    return lambda run, outcome, bound: value


@compiles(Op.BOUND)
def _bound(term: Term) -> Code:
    place = term.data
    return lambda run, outcome, bound: bound[place]


@compiles(Op.SYMBOL)
def _symbol(term: Term) -> Code:
    cell = (term, ())
    if term.is_function:
        return unsupported(term)

    def read(run: Run, outcome: int, bound: Bindings) -> Value:
        try:
            return run.model.columns[cell][outcome] if term.random else run.model.values[term]
        except KeyError:
            raise _absent(term) from None

    return read


def _absent(symbol: Term) -> CannotTell:
    return CannotTell(f"the model gives {symbol.data.text} no value")


@compiles(Op.APPLY)
def _application(term: Term) -> Code:
    function = term.args[0]
    codomain = compiled(function.args[0])
    parts = [
        (compiled(arg), None if domain in (ANYTHING, REAL) else compiled(domain))
        for arg, domain in zip(term.args[1:], function.args[1:], strict=True)
    ]

    def apply(run: Run, outcome: int, bound: Bindings) -> Value:
        arguments = []
        for code, domain in parts:
            argument = tidy(code(run, outcome, bound))
            if domain is not None and not domain(run, outcome, ()).contains(argument):
                raise Undefined(term, bound)
            if function in run.model.formulas:
                return compiled(run.model.formulas[function])(run, outcome, (argument,))
            if type(argument) is arb or argument is OPEN:
                if len(parts) > 1 or function.random:
                    raise CannotTell("an argument is not known exactly")
                return _off_the_table(run.model, function, argument)
            arguments.append(argument)
        cell = (function, tuple(arguments))
        if function.random:
            column = run.model.columns.get(cell)
            if column is None:
                raise Unlisted(cell)
            return column[outcome]
        value = run.model.entries.get(cell)
        if value is not None:
            return value
        if run.improviser is None:
            return _default(run.model, function)
        value = run.improviser.entry(run.model, function, codomain(run, outcome, ()))
        return run.model.entries.setdefault(cell, value)

    return apply


def _off_the_table(model: Model, function: Term, argument: Value) -> Value:
    points = [arguments[0] for owner, arguments in model.entries if owner is function]
    near = argument is OPEN or any(equal(point, argument) is not False for point in points)
    return OPEN if near else _default(model, function)


def _default(model: Model, function: Term) -> Value:
    if function not in model.values:
        raise _absent(function)
    return model.values[function]


@compiles(Op.CHOICE)
def _choice(term: Term) -> Code:
    options = compiled(term.args[0])
    codes = list(map(compiled, term.args[1:]))

    def choose(run: Run, outcome: int, bound: Bindings) -> Value:
        region = options(run, outcome, bound)
        if not region.listed():
            raise Undefined(term, bound)
        key = (term.data, tuple([exact(code(run, outcome, bound)) for code in codes]))
        if run.improviser and len(region.members) > 1 and key not in run.model.choices:
            run.model.choices[key] = run.improviser.choice(region)
        picked = run.cache.setdefault(key, _tie_break(run.model, *key, region))
        if not region.contains(picked):
            raise CannotTell("one choice is made from two sets")
        if len(region.members) > 1:
            run.ties.setdefault(term.data.text, (region, picked))
        return picked

    return choose


def _tie_break(model: Model, name: Name, arguments: Arguments, options: Region) -> Value:
    """The first that is recorded for the definition and has not lapsed by a change to the model.

    `best(f)` and `best(g)` have a name each, but must pick alike, since f and g may be equal.
    """
    recorded = (
        pick
        for (other, place), pick in model.choices.items()
        if other.text == name.text and place == arguments and options.contains(pick)
    )
    return next(recorded, options.listed()[0])


# Numbers.


@compiles(*OPERATIONS)
def _operation(term: Term) -> Code:
    operation, codes = OPERATIONS[term.op], list(map(compiled, term.args))
    if term.op is Op.NEG:
        operand = codes[0]
        return lambda run, outcome, bound: -operand(run, outcome, bound)

    def apply(run: Run, outcome: int, bound: Bindings) -> Value:
        value = operation(*[code(run, outcome, bound) for code in codes])
        if value is None:
            raise Undefined(term, bound)
        return value

    return apply


@compiles(Op.ADD)
def _addition(term: Term) -> Code:
    codes = list(map(compiled, term.args))

    def add(run: Run, outcome: int, bound: Bindings) -> Value:
        total = 0
        for code in codes:
            total = code(run, outcome, bound) + total
        return total

    return add


@compiles(Op.MUL)
def _multiplication(term: Term) -> Code:
    codes = list(map(compiled, term.args))

    def multiply(run: Run, outcome: int, bound: Bindings) -> Value:
        total: Value = 1
        for code in codes:
            total = code(run, outcome, bound) * total
            if type(total) is arb and total.is_zero():
                total = 0
        return total

    return multiply


@compiles(Op.XLOG)
def _weighted_logarithm(term: Term) -> Code:
    weight, inside = map(compiled, term.args)

    def multiply(run: Run, outcome: int, bound: Bindings) -> Value:
        factor = weight(run, outcome, bound)
        if sign(factor) == 0:
            return 0
        try:
            value = logarithm(inside(run, outcome, bound))
            if value is None:
                raise Undefined(term, bound)
        except Undefined:
            if sign(factor) is OPEN:
                raise CannotTell("a term may or may not be defined") from None
            raise
        return 0 if sign(value) == 0 else factor * value

    return multiply


@compiles(Op.INDICATOR)
def _indicator(term: Term) -> Code:
    condition = compiled(term.args[0])

    def indicate(run: Run, outcome: int, bound: Bindings) -> Value:
        truth = condition(run, outcome, bound)
        return OPEN if truth is OPEN else 1 if truth else 0

    return indicate
