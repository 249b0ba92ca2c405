"""The derivative at a point: by the rules where they apply, and otherwise as a limit."""

from proofcheck.proving.algebra.derivative import derivative, outer_derivative
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import Diverges, decide, holds, require_value
from proofcheck.proving.calculus.limits import limit
from proofcheck.proving.calculus.presupposed import is_presupposed
from proofcheck.proving.calculus.univariate import put
from proofcheck.terms.binding import bind, opened
from proofcheck.terms.build import (
    FALSE,
    INT,
    ONE,
    REAL,
    TRUE,
    ZERO,
    all_of,
    any_of,
    conjuncts,
    div,
    ge,
    gt,
    implies,
    is_infinite,
    le,
    make,
    member,
    mul,
    ne,
    negate,
    sub,
)
from proofcheck.terms.definedness import defined, granting, has_value
from proofcheck.terms.ops import COMPARISONS, CONNECTIVES, Op
from proofcheck.terms.sets import is_finite, membership, rational_value
from proofcheck.terms.term import Sort, Term

# Each is smooth throughout its domain, which is open.
_SMOOTH = frozenset(
    {Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.EXP, Op.LOG, Op.SIN, Op.COS, Op.ARCTAN, Op.PHI}
)


class OneSided(Exception):
    """The term is defined on one side only. Books differ on whether its limit exists."""

    def __init__(self, value: Term) -> None:
        self.value = value


def derivative_at(body: Term, variable: Term, point: Term, scope: Scope) -> Term:
    scope.setting.budget.spend(body.size // 16)
    there = put(body, variable, point)
    require_value(there, scope)
    slope = derivative(body, variable, through_kinks=True, through_unknowns=True)
    smooth = put(smooth_where(body, (variable,), scope), variable, point)
    smooth = granting(smooth, lambda term: is_presupposed(term, scope))
    is_plain = not smooth.contains(Op.CONVERGES)
    if slope is not None and is_plain and all(decide(part, scope) for part in conjuncts(smooth)):
        return scope.normal(put(slope, variable, point))
    return two_sided_limit(div(sub(body, there), sub(variable, point)), variable, point, scope)


def two_sided_limit(body: Term, variable: Term, point: Term, scope: Scope) -> Term:
    sides = []
    for side in (1, -1):
        try:
            sides.append(limit(body, variable, point, side, scope))
        except Diverges:
            if is_defined_near(body, variable, point, side, scope):
                raise
    if not sides or (len(sides) == 2 and holds(Op.NE, sides[0] - sides[1], scope)):
        raise Diverges
    if len(sides) == 1:
        raise OneSided(sides[0].term())
    return sides[0].term()


def is_defined_near(body: Term, variable: Term, point: Term, side: int, scope: Scope) -> bool:
    try:
        limit(mul(ZERO, body), variable, point, side, scope)
    except Diverges:
        return False
    return True


def smooth_where(term: Term, variables: tuple[Term, ...], scope: Scope) -> Term:
    """If the term is defined at a point and this holds there, the rules give its derivative."""

    def varies(part: Term) -> bool:
        return any(variable in part.symbols for variable in variables)

    def visit(part: Term) -> Term:
        if part in variables or not varies(part):
            return TRUE
        args = part.args
        match part.op:
            case Op.IF:
                sides = (implies(args[0], visit(args[1])), implies(negate(args[0]), visit(args[2])))
                return all_of(visit(args[0]), *sides)
            case Op.DEFINED:
                return visit(defined(args[0]))
            case Op.IN if (spelt_out := membership(*args)) is not part:
                return all_of(visit(args[0]), visit(spelt_out))
            case Op.SUM | Op.PRODUCT if is_finite(args[0]) and not varies(args[0]):
                index, body = opened(part, term, *variables, *scope.guards)
                each = all_of(visit(body), ne(body, ZERO) if part.op is Op.PRODUCT else TRUE)
                return TRUE if each is TRUE else bind(Op.FORALL, index, args[0], each)
            case Op.APPLY | Op.DERIVATIVE if len(variables) == 1:
                outer = outer_derivative(part, variables[0])
                return all_of(visit(outer.args[0]), make(Op.CONVERGES, outer)) if outer else FALSE
            case Op.INTEGRAL if not any(map(is_infinite, args[:2])):
                index, body = opened(part, term, *variables, *scope.guards)
                between = le(mul(sub(index, args[0]), sub(index, args[1])), ZERO)
                each = all_of(has_value(body), smooth_where(body, (*variables, index), scope))
                inside = bind(Op.FORALL, index, REAL, implies(between, each))
                return all_of(*map(visit, args[:2]), TRUE if each is TRUE else inside)
        own = _own_condition(part, varies(args[-1]) if args else True)
        if own is FALSE:
            return FALSE
        # A connective can have a value though its later operands have none.
        operands = map(has_value, args) if part.op in CONNECTIVES else ()
        return all_of(*operands, *map(visit, args), own)

    return visit(term)


def _own_condition(part: Term, last_varies: bool) -> Term:
    args = part.args
    match part.op:
        case op if op in _SMOOTH or op in CONNECTIVES or op is Op.INDICATOR:
            return TRUE
        case op if op in COMPARISONS and args[0].sort is Sort.VALUE:
            return ne(*args)
        case Op.POW if last_varies:
            return gt(args[0], ZERO)
        case Op.POW if (value := rational_value(args[1])) is not None and value.q == 1:
            return TRUE
        case Op.POW:
            return any_of(ne(args[0], ZERO), all_of(member(args[1], INT), ge(args[1], ONE)))
        case Op.XLOG:
            return all_of(has_value(args[1]), gt(args[1], ZERO))
        case Op.ABS | Op.SIGN:
            return ne(args[0], ZERO)
        case Op.FLOOR | Op.CEIL:
            return negate(member(args[0], INT))
        case Op.MIN | Op.MAX:
            return all_of(*(ne(a, b) for place, a in enumerate(args) for b in args[:place]))
    return FALSE
