"""The values that a term can take, and the two ways in which it can fail to have one."""

from typing import Any, NoReturn, TypeAlias

from flint import fmpq

from proofcheck.terms.build import FALSE, TRUE, number
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

# An int or fmpq, an arb ball round an irrational, a Label, a bool, a set from `sets`, or OPEN.
# Whole numbers are kept as ints where that is free, since an fmpq is 100 times slower to hash.
Value: TypeAlias = Any
Rational: TypeAlias = int | fmpq
# The values of the enclosing binders' variables, innermost first.
Bindings: TypeAlias = tuple[Value, ...]


class NoValue(Exception):
    """Evaluation did not end in a value."""


class Undefined(NoValue):
    """The term certainly has no value."""

    def __init__(self, term: Term, bindings: Bindings = ()) -> None:
        self.term, self.bindings = term, bindings
        self.outcome: int | None = None  # where an expectation met it


class CannotTell(NoValue):
    """The term may have a value, but it was not found. The message says why."""


class Label(str):
    """A named point. Arithmetic would otherwise act on its spelling."""

    def _refuse(self, *_: object) -> NoReturn:
        raise CannotTell(f"the label {self} is not a number")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _refuse


class _Open:
    """A value that exists but is not known.

    It is an expectation given a value of probability zero, or a comparison of overlapping balls.
    """

    def _absorb(self, *_: object) -> "_Open":
        return self

    __add__ = __radd__ = __sub__ = __rsub__ = __neg__ = _absorb

    def __mul__(self, other: Value) -> Value:
        return 0 if is_rational(other) and not other else self

    __rmul__ = __mul__

    def __bool__(self) -> bool:
        raise CannotTell("it depends on a value that the model leaves open")


OPEN = _Open()


def is_rational(value: Value) -> bool:
    return type(value) is int or type(value) is fmpq


def tidy(value: Value) -> Value:
    """A whole fmpq as an int; anything else as it is."""
    return int(value.p) if type(value) is fmpq and value.q == 1 else value


def as_term(value: Value) -> Term:
    if type(value) is bool:
        return TRUE if value else FALSE
    if type(value) is Label:
        return Term(Op.LABEL, (), str(value))
    if is_rational(value):
        return number(value)
    raise CannotTell("a value cannot be written exactly")


def as_value(constant: Term) -> Value:
    """The inverse of `as_term`."""
    if constant.op is Op.NUMBER:
        return tidy(constant.data)
    return Label(constant.data) if constant.op is Op.LABEL else constant is TRUE
