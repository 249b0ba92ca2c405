"""Choosing the branches of a piecewise term, in a place where no condition changes its truth."""

from abc import ABC, abstractmethod

from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.algebra.signs import SIGNS_OF
from proofcheck.proving.calculus.cases import Diverges, Stuck, decide, require_value
from proofcheck.terms.build import ONE, ZERO, ge, log, mul, neg, number, sub
from proofcheck.terms.definedness import defined
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.sets import is_integer, membership
from proofcheck.terms.term import Sort, Term


class Branches(ABC):
    """The place is an interval of the variable's values, or all those near some point."""

    def __init__(self, variable: Term, scope: Scope) -> None:
        self.variable = variable
        self.scope = scope

    @abstractmethod
    def sign_of(self, term: Term) -> int:
        """Its one sign throughout the place. Raises Diverges if it is undefined throughout."""

    def compares(self, op: Op, gap: Term) -> bool:
        return self.sign_of(gap) in SIGNS_OF[op]

    def is_true(self, condition: Term) -> bool:
        args = condition.args
        if self.variable not in condition.symbols:
            require_value(condition, self.scope)
            return decide(condition, self.scope)
        match condition.op:
            case Op.NOT:
                return not self.is_true(args[0])
            case Op.DEFINED:
                return self.is_true(defined(args[0]))
            case Op.AND:
                return all(map(self.is_true, args))
            case Op.OR:
                return any(map(self.is_true, args))
            case Op.IMPLIES:
                return not self.is_true(args[0]) or self.is_true(args[1])
            case Op.IFF:
                return self.is_true(args[0]) == self.is_true(args[1])
            case Op.IN if (spelt_out := membership(*args)) is not condition:
                self.sign_of(mul(ZERO, args[0]))  # it must have a value even if no end is tested
                return self.is_true(spelt_out)
            case op if op in COMPARISONS and args[0].sort is Sort.VALUE:
                return self.compares(op, sub(*args))
        raise Stuck

    def branch(self, term: Term) -> Term | None:
        """What the term is here, if its outermost operation is piecewise."""
        args = term.args
        match term.op:
            case Op.INDICATOR:
                return ONE if self.is_true(args[0]) else ZERO
            case Op.IF:
                return args[1] if self.is_true(args[0]) else args[2]
            case Op.ABS:
                return args[0] if self.is_true(ge(args[0], ZERO)) else neg(args[0])
            case Op.SIGN:
                return number(self.sign_of(args[0]))
            case Op.MIN | Op.MAX:
                best = args[0]
                for other in args[1:]:
                    if self.is_true(ge(other, best)) == (term.op is Op.MAX):
                        best = other
                return best
            case Op.XLOG:
                return mul(args[0], log(args[1])) if self.sign_of(args[0]) else ZERO
            case Op.FLOOR | Op.CEIL if is_integer(args[0]):
                return args[0]
        return None

    def power_of_zero(self, exponent: Term) -> Term:
        direction = self.sign_of(exponent)
        if direction < 0:
            raise Diverges
        return ZERO if direction else ONE
