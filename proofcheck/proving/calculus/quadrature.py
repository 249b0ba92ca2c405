"""Rigorous bounds on an integral over a bounded range, where it has no closed form and no names."""

from collections.abc import Iterator
from functools import partial
from math import prod

from flint import acb, arb, ctx, fmpq

from proofcheck.models.arithmetic import rational_ends
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import EXISTS, Stuck, without_cases
from proofcheck.proving.calculus.pieces import pieces
from proofcheck.proving.calculus.univariate import new_variable
from proofcheck.proving.problem import Problem
from proofcheck.terms.binding import instance
from proofcheck.terms.build import REAL, ge, is_infinite, le, number
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import rational_value
from proofcheck.terms.term import Term

_BITS = 64
_MOST_EVALUATIONS = 3000
_ENTIRE = {Op.EXP: acb.exp, Op.SIN: acb.sin, Op.COS: acb.cos, Op.NEG: acb.__neg__}


def _ball(term: Term, variable: Term, point: acb, analytic: bool) -> acb:
    """If `analytic`, a ball that meets a branch cut must give one that is not finite."""
    if term is variable or term.op is Op.NUMBER:
        return point if term is variable else acb(term.data)
    values = [_ball(arg, variable, point, analytic) for arg in term.args]
    match term.op:
        case Op.PI:
            return acb(arb.pi())
        case Op.ADD:
            return sum(values, acb(0))
        case Op.MUL:
            return prod(values, start=acb(1))
        case Op.DIV:
            return values[0] / values[1]
        case Op.POW if (exponent := rational_value(term.args[1])) is not None and exponent.q == 1:
            return values[0] ** int(exponent)
        case Op.POW:
            return (values[0].log(analytic=analytic) * values[1]).exp()
        case Op.LOG:
            return values[0].log(analytic=analytic)
        case Op.ARCTAN:
            return values[0].atan() if abs(values[0].imag) < 1 else acb(arb.nan())
        case Op.PHI:
            return (-values[0] / acb(2).sqrt()).erfc() / 2
        case op if op in _ENTIRE:
            return _ENTIRE[op](values[0])
    raise Stuck


def bounds_on(atom: Term, scope: Scope) -> tuple[fmpq, fmpq] | None:
    if atom.op is not Op.INTEGRAL or atom.symbols or any(map(is_infinite, atom.args[:2])):
        return None
    x, _ = new_variable(REAL, scope, atom)
    total = acb(0)

    def integrate(branch: Scope) -> Term:
        nonlocal total
        for piece in pieces(instance(atom, x), x, atom.args[0], atom.args[1], branch):
            low, high = (_ball(end, x, acb(0), analytic=False) for end in (piece.low, piece.high))
            body = partial(_ball, piece.body, piece.variable)
            body(low, False)  # inside flint's callback, Stuck would become a SystemError
            total += acb.integral(body, low, high, eval_limit=_MOST_EVALUATIONS)
        return EXISTS

    with ctx.workprec(_BITS):
        if not scope.knows(le(*atom.args[:2])) or without_cases(integrate, scope) is not EXISTS:
            return None
        return rational_ends(total.real) if total.is_finite() else None


def enclosures(problem: Problem) -> Iterator[Term]:
    for atom in problem.atoms:
        if (bounds := bounds_on(atom, problem.scope)) is not None:
            yield from (ge(atom, number(bounds[0])), le(atom, number(bounds[1])))
