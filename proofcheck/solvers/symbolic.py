"""Asking sympy for an antiderivative. It works over the complex numbers and for generic
parameters, so its answer is a suggestion, which the caller must differentiate back."""

from typing import Any

from flint import fmpq

from proofcheck.solvers.worker import WorkerLostError, worker
from proofcheck.terms.build import HALF, ONE, PI, add, div, exp, log, make, mul, number, power
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_CPU_SECONDS = 4.0
_GREATEST_DEGREE = 16
_NAMES = {
    Op.ADD: "Add",
    Op.MUL: "Mul",
    Op.POW: "Pow",
    Op.EXP: "exp",
    Op.LOG: "log",
    Op.SIN: "sin",
    Op.COS: "cos",
    Op.ARCTAN: "atan",
}
_ASKED = (Op.ADD, Op.MUL, Op.POW, Op.SIN, Op.COS, Op.NUMBER, Op.PI, Op.SYMBOL)
_OPS = {name: op for op, name in _NAMES.items()}


class _NoTermError(Exception):
    """The answer holds a function that the language does not have."""


def is_worth_asking(normal: Term, variable: Term) -> bool:
    """Beyond algebraic and trigonometric forms sympy is slow, and seldom finds anything. So it is
    with partial fractions whose divisors hold parameters."""
    if not all(part.op in _ASKED for part in normal.subterms()):
        return False
    powers = [part.args for part in normal.subterms() if part.op is Op.POW]
    if any(times.op is Op.NUMBER and abs(times.data) > _GREATEST_DEGREE for _, times in powers):
        return False
    bases = {base for base, times in powers if times.op is Op.NUMBER and times.data < 0}
    divisors = [base for base in bases if base.op is Op.ADD and variable in base.symbols]
    return len(divisors) < 2 or all(divisor.symbols == (variable,) for divisor in divisors)


def suggested_antiderivative(normal: Term, variable: Term) -> Term | None:
    try:
        return worker.call(_integrate, normal, variable, cpu_seconds=_CPU_SECONDS)
    except WorkerLostError:
        return None


def _integrate(normal: Term, variable: Term) -> Term | None:
    """In the worker. Expressions are built node by node: sympy would execute text."""
    import sympy
    from sympy.integrals.manualintegrate import manualintegrate

    names = dict.fromkeys((variable, *normal.symbols))
    symbols = {name: sympy.Symbol(f"x{place}", real=True) for place, name in enumerate(names)}
    known = {symbol: name for name, symbol in symbols.items()} | {sympy.pi: PI, sympy.E: exp(ONE)}

    def there(term: Term) -> Any:
        if term.op is Op.NUMBER:
            return sympy.Rational(int(term.data.p), int(term.data.q))
        if term.op is Op.POW and term.args[0].op is Op.COS and there(term.args[1]).is_negative:
            return sympy.sec(there(term.args[0].args[0])) ** -there(term.args[1])
        if term.op in _NAMES:
            return getattr(sympy, _NAMES[term.op])(*map(there, term.args))
        return sympy.pi if term is PI else symbols[term]

    def back(expression: Any) -> Term:
        if expression in known:
            return known[expression]
        if expression.is_Rational:
            return number(fmpq(int(expression.p), int(expression.q)))
        if expression.is_Piecewise:
            return back(expression.args[0].expr)
        return _applied(type(expression).__name__, [back(arg) for arg in expression.args])

    integrand, x = there(normal), symbols[variable]
    method = sympy.integrate if integrand.is_rational_function(x) else manualintegrate
    try:
        return back(method(integrand, x))
    except _NoTermError:
        return None


def _applied(name: str, args: list[Term]) -> Term:
    if name == "log":
        return log(make(Op.ABS, *args))
    if name in _OPS:
        return make(_OPS[name], *args)
    if name == "tan":
        return div(make(Op.SIN, *args), make(Op.COS, *args))
    if name == "sec":
        return div(ONE, make(Op.COS, *args))
    if name == "asinh":
        return log(add(*args, power(add(ONE, mul(*args, *args)), HALF)))
    raise _NoTermError
