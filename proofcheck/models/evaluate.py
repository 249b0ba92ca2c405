"""The one evaluator, which defines what an unfolded term means in a model.

`evaluate(term, model, outcome)` gives a value, or raises `Undefined` or `CannotTell`. To ask many
things of one model, use a `Run`, imported from here so that every meaning is registered.
"""

from collections.abc import Callable
from typing import TypeVar

from flint import ctx, fmpq

from proofcheck.models import meaning_of_binders, meaning_of_logic, meaning_of_values  # noqa: F401
from proofcheck.models.meaning_of_probability import indices, law_at, meeting
from proofcheck.models.model import Model
from proofcheck.models.run import Meter, Run
from proofcheck.models.values import OPEN, CannotTell, NoValue, Value
from proofcheck.terms.term import Term

__all__ = [
    "PRECISIONS",
    "Meter",
    "Run",
    "evaluate",
    "indices",
    "law_at",
    "meeting",
    "plain_value",
    "with_rising_precision",
]

PRECISIONS = (128, 1024, 8192)  # bits
_Result = TypeVar("_Result")


def evaluate(term: Term, model: Model, outcome: int | None = None) -> Value:
    """A random term needs an outcome, of positive weight. Rational values are given as fmpq."""
    if term.random and (outcome is None or not model.weights[outcome]):
        raise CannotTell("a random term has a value only at an outcome of positive weight")
    given = {*model.values, *(symbol for symbol, _ in model.columns)}
    if not given.issuperset(term.symbols):
        raise CannotTell("the model gives some symbol no value")
    place = sum(map(bool, model.weights[: outcome or 0]))

    def attempt(run: Run) -> Value:
        try:
            value = run.value(term, place)
        finally:
            if run.ties and not model.choices:
                raise CannotTell("the model does not say how a tie is broken")
        if value is OPEN:
            raise CannotTell("the model, or the precision, leaves its value open")
        return fmpq(value) if type(value) is int else value

    return with_rising_precision(attempt, model.reweighted(list(model.weights)))


def plain_value(term: Term) -> Value:
    """The value that it has with no model, or None if it has none or that is not found."""
    try:
        return evaluate(term, Model())
    except NoValue:
        return None


def with_rising_precision(attempt: Callable[[Run], _Result], model: Model) -> _Result:
    meter = Meter()
    for bits in PRECISIONS[:-1]:
        try:
            with ctx.workprec(bits):
                return attempt(Run(model, meter))
        except CannotTell:
            meter.left //= 4  # each operation is about to cost more
    with ctx.workprec(PRECISIONS[-1]):
        return attempt(Run(model, meter))
