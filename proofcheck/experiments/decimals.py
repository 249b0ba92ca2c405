"""Constants as floats and as decimals."""

from math import inf, isfinite

from flint import arb, fmpq

from proofcheck.models.display import written
from proofcheck.models.evaluate import evaluate
from proofcheck.models.model import Model
from proofcheck.models.values import NoValue
from proofcheck.terms.build import number
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_DIGITS = 10


def as_float(value: fmpq) -> float:
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return inf if value > 0 else -inf


def numerically(constant: Term) -> tuple[float | None, str | None, bool]:
    """As a float and as a decimal, and whether the decimal is rounded."""
    try:
        value = evaluate(constant, Model())
    except NoValue:
        return None, None, False
    if isinstance(value, fmpq):
        near = as_float(value)
        if 10**_DIGITS % value.q == 0:
            return (
                near if isfinite(near) else None,
                None if value.q == 1 else show(number(value)),
                False,
            )
    elif isinstance(value, arb) and not value.contains(0):
        near = float(value)
    else:
        return None, None, False
    return (
        near if isfinite(near) else None,
        written(arb(value), _DIGITS).removeprefix("about "),
        True,
    )
