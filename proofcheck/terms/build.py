"""Constructors. They flatten, and drop units such as `+ 0` and `and true`, and do no more."""

from collections.abc import Iterable

from flint import fmpq

from proofcheck.terms.ops import NEGATED, SWAPPED, Op
from proofcheck.terms.term import Kind, Name, Term


def number(value: int | fmpq) -> Term:
    return Term(Op.NUMBER, (), value if isinstance(value, fmpq) else fmpq(value))


ZERO, ONE, TWO, MINUS_ONE = map(number, (0, 1, 2, -1))
HALF = number(fmpq(1, 2))
TRUE, FALSE, PI = Term(Op.TRUE), Term(Op.FALSE), Term(Op.PI)
INFINITY = Term(Op.INFINITY)
MINUS_INFINITY = Term(Op.NEG, (INFINITY,))
ANYTHING = Term(Op.ANYTHING)
UNCONDITIONAL = Term(Op.GIVEN)


def make(op: Op, *args: Term) -> Term:
    return Term(op, args)


def interval(low: Term, high: Term, with_low: bool = True, with_high: bool = True) -> Term:
    closed = (with_low and not is_infinite(low), with_high and not is_infinite(high))
    return Term(Op.INTERVAL, (low, high), closed)


def is_infinite(end: Term) -> bool:
    return end is INFINITY or end is MINUS_INFINITY


REAL = interval(MINUS_INFINITY, INFINITY)
POSITIVE = interval(ZERO, INFINITY, with_low=False)
INT = make(Op.RANGE, MINUS_INFINITY, INFINITY)
NAT = make(Op.RANGE, ZERO, INFINITY)


def symbol(
    text: str, kind: Kind, domain: Term = ANYTHING, takes: Iterable[Term] = (), serial: int = 0
) -> Term:
    """A declared name with values in `domain`; a function or family `takes` argument domains."""
    return Term(Op.SYMBOL, (domain, *takes), Name(text, kind, serial))


def _associative(op: Op, unit: Term, operands: Iterable[Term]) -> Term:
    kept: list[Term] = []
    for term in operands:
        if term.op is op:
            kept += [part for part in term.args if part is not unit]
        elif term is not unit:
            kept.append(term)
    return Term(op, tuple(kept)) if len(kept) > 1 else kept[0] if kept else unit


def add(*terms: Term) -> Term:
    return _associative(Op.ADD, ZERO, terms)


def mul(*factors: Term) -> Term:
    return _associative(Op.MUL, ONE, factors)


def neg(term: Term) -> Term:
    return number(-term.data) if term.op is Op.NUMBER else make(Op.NEG, term)


def negated(term: Term) -> Term:
    return term.args[0] if term.op is Op.NEG else neg(term)


def sub(left: Term, right: Term) -> Term:
    return add(left, neg(right))


def div(top: Term, bottom: Term) -> Term:
    return top if bottom is ONE else make(Op.DIV, top, bottom)


def power(base: Term, exponent: Term | int | fmpq) -> Term:
    if exponent is ONE if isinstance(exponent, Term) else exponent == 1:
        return base
    return make(Op.POW, base, exponent if isinstance(exponent, Term) else number(exponent))


def exp(term: Term) -> Term:
    return make(Op.EXP, term)


def log(term: Term) -> Term:
    return make(Op.LOG, term)


def indicator(condition: Term) -> Term:
    if condition is TRUE or condition is FALSE:
        return ONE if condition is TRUE else ZERO
    return make(Op.INDICATOR, condition)


def if_else(condition: Term, then: Term, otherwise: Term) -> Term:
    if condition is TRUE or condition is FALSE:
        return then if condition is TRUE else otherwise
    return make(Op.IF, condition, then, otherwise)


def eq(left: Term, right: Term) -> Term:
    return make(Op.EQ, left, right)


def ne(left: Term, right: Term) -> Term:
    return make(Op.NE, left, right)


def lt(left: Term, right: Term) -> Term:
    return make(Op.LT, left, right)


def le(left: Term, right: Term) -> Term:
    return make(Op.LE, left, right)


def gt(left: Term, right: Term) -> Term:
    return make(Op.GT, left, right)


def ge(left: Term, right: Term) -> Term:
    return make(Op.GE, left, right)


def mirrored(claim: Term) -> Term:
    """The same relation, read from right to left."""
    return Term(SWAPPED[claim.op], claim.args[::-1]) if claim.op in SWAPPED else claim


def member(value: Term, domain: Term) -> Term:
    return TRUE if domain is ANYTHING else make(Op.IN, value, domain)


def negate(condition: Term) -> Term:
    if condition.op in NEGATED:
        return Term(NEGATED[condition.op], condition.args)
    if condition is TRUE or condition is FALSE:
        return FALSE if condition is TRUE else TRUE
    return condition.args[0] if condition.op is Op.NOT else make(Op.NOT, condition)


def _connective(op: Op, unit: Term, decisive: Term, operands: Iterable[Term]) -> Term:
    joined = _associative(op, unit, operands)
    if joined.op is not op:
        return joined
    return (
        decisive if decisive in joined.args else _associative(op, unit, dict.fromkeys(joined.args))
    )


def all_of(*conditions: Term) -> Term:
    return _connective(Op.AND, TRUE, FALSE, conditions)


def any_of(*conditions: Term) -> Term:
    return _connective(Op.OR, FALSE, TRUE, conditions)


def implies(premise: Term, conclusion: Term) -> Term:
    if premise is FALSE or conclusion is TRUE or premise is conclusion:
        return TRUE
    return conclusion if premise is TRUE else make(Op.IMPLIES, premise, conclusion)


def conjuncts(condition: Term) -> tuple[Term, ...]:
    if condition.op is Op.AND:
        return tuple(part for arg in condition.args for part in conjuncts(arg))
    return () if condition is TRUE else (condition,)


def surely(condition: Term) -> Term:
    return make(Op.SURELY, condition) if condition.random else condition


def given(*variables: Term) -> Term:
    """Conditioning on the variables themselves, as in `E[Z | X, Y]`."""
    return Term(Op.GIVEN, tuple(make(Op.VALUE, variable, variable) for variable in variables))


def expect(integrand: Term, conditions: Term = UNCONDITIONAL) -> Term:
    return make(Op.EXPECT, integrand, conditions)


def probability(event: Term, conditions: Term = UNCONDITIONAL) -> Term:
    """In unfolded form, as the expectation of an indicator."""
    return expect(indicator(event), conditions)
