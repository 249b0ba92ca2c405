"""Terms compiled into closures, and the state of one evaluation.

The `meaning_*` modules register what each operation means; `evaluate` puts them together.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from flint import arb

from proofcheck.models.model import Model
from proofcheck.models.sets import Region
from proofcheck.models.values import (
    OPEN,
    Bindings,
    CannotTell,
    Value,
    tidy,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

WORK_LIMIT = 400_000  # nodes visited

Code: TypeAlias = Callable[["Run", int, Bindings], Value]  # run, outcome, bindings


@dataclass
class Meter:
    """Work left, in nodes visited. Several runs may share one."""

    left: int = WORK_LIMIT

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise CannotTell("evaluating it takes too much work")


class Run:
    """Evaluation in one model, whose weights are all positive and which must not then change.

    A `hopeful` run takes a quantifier over an infinite set to range over some likely members, and
    overlapping balls to be equal, so its answers are only guesses.
    """

    def __init__(self, model: Model, meter: Meter, hopeful: bool = False) -> None:
        self.model, self.meter, self.hopeful = model, meter, hopeful
        self.outcomes = range(len(model.weights))
        self.cache: dict[Hashable, Value] = {}
        self.ties: dict[str, tuple[Region, Value]] = {}  # the options and pick of a tie-break
        self.improviser = model.improviser

    def value(self, term: Term, outcome: int = 0) -> Value:
        """It may be OPEN."""
        self.meter.spend(term.size)
        return compiled(term)(self, outcome, ())

    def outcomes_of(self, term: Term) -> range:
        return self.outcomes if term.random else range(1)


_Compiler: TypeAlias = Callable[[Term], Code]
_COMPILERS: dict[Op, _Compiler] = {}
_REMEMBERED = frozenset({Op.EXPECT, Op.SUM, Op.RANGE, Op.INTERVAL, Op.SET, Op.FILTER, Op.CHOICE})


def compiles(*ops: Op) -> Callable[[_Compiler], _Compiler]:
    def register(compiler: _Compiler) -> _Compiler:
        _COMPILERS.update(dict.fromkeys(ops, compiler))
        return compiler

    return register


@lru_cache(maxsize=1 << 15)
def compiled(term: Term) -> Code:
    code = _COMPILERS.get(term.op, unsupported)(term)
    if term.random or not term.args or term.op is Op.SYMBOL:
        return code
    if term.loose:
        return _remembered_by_bindings(term, code) if term.op in _REMEMBERED else code
    return _remembered(term, code) if term.size > 3 or term.op in _REMEMBERED else code


def _remembered(term: Term, code: Code) -> Code:
    def remembered(run: Run, outcome: int, bound: Bindings) -> Value:
        value = run.cache.get(term)
        if value is None:
            value = run.cache[term] = code(run, outcome, bound)
        return value

    return remembered


def _remembered_by_bindings(term: Term, code: Code) -> Code:
    def remembered(run: Run, outcome: int, bound: Bindings) -> Value:
        key = (term, bound[: term.loose])
        value = run.cache.get(key)
        if value is None:
            value = run.cache[key] = code(run, outcome, bound)
        return value

    return remembered


def unsupported(term: Term) -> Code:
    def refuse(run: Run, outcome: int, bound: Bindings) -> Value:
        raise CannotTell(f"a finite model does not evaluate {term.op.name.lower()}")

    return refuse


def exact(value: Value) -> Value:
    """The value as a key of a table."""
    if type(value) is arb or value is OPEN:
        raise CannotTell("a value is needed exactly")
    return tidy(value)
