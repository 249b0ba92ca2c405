"""Constructors for ground terms, which work out whatever is already known.

A value that is one of a few constants is kept as a tree of IFs, and operations pass through it.
"""

from collections.abc import Callable, Iterable, Sequence

from flint import fmpq

from proofcheck.models.arithmetic import OPERATIONS, ORDERS, sign
from proofcheck.models.evaluate import plain_value
from proofcheck.models.values import CannotTell, as_term, as_value, is_rational
from proofcheck.terms.build import (
    FALSE,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    all_of,
    any_of,
    negate,
    number,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term, by_key

_CONSTANTS = (Op.NUMBER, Op.LABEL, Op.TRUE, Op.FALSE)


def is_constant(term: Term) -> bool:
    return term.op in _CONSTANTS


def is_tree(term: Term) -> bool:
    """Whether it chooses among constants."""
    return term.op is Op.IF and all(is_constant(arg) or is_tree(arg) for arg in term.args[1:])


def is_labelled(term: Term) -> bool:
    return term.op is Op.LABEL or (term.op is Op.IF and any(map(is_labelled, term.args[1:])))


def _numbers(terms: Iterable[Term]) -> None:
    if any(map(is_labelled, terms)):
        raise CannotTell("the points of a set are used as numbers")


def branch(condition: Term, then: Term, otherwise: Term) -> Term:
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    if then.sort is Sort.CONDITION:
        return any_of(all_of(condition, then), all_of(negate(condition), otherwise))
    return Term(Op.IF, (condition, then, otherwise))


def first_of(options: Iterable[tuple[Term, Term]], otherwise: Term) -> Term:
    """The value of the first option whose condition holds."""
    for condition, value in reversed(list(options)):
        otherwise = branch(condition, value, otherwise)
    return otherwise


def case_by_case(terms: Sequence[Term], build: Callable[[tuple[Term, ...]], Term]) -> Term:
    """`build` at each combination of the constants that the trees among the terms can be."""
    for place, term in enumerate(terms):
        if is_tree(term):
            arms = ((*terms[:place], arm, *terms[place + 1 :]) for arm in term.args[1:])
            return branch(term.args[0], *(case_by_case(arm, build) for arm in arms))
    return build(tuple(terms))


def total(terms: Iterable[Term]) -> Term:
    constant, rest = fmpq(0), []
    for term in terms:
        for part in term.args if term.op is Op.ADD else (term,):
            if part.op is Op.NUMBER:
                constant += part.data
            else:
                rest.append(part)
    _numbers(rest)
    rest.sort(key=by_key)
    if constant or not rest:
        rest.append(number(constant))
    return rest[0] if len(rest) == 1 else Term(Op.ADD, tuple(rest))


def times(terms: Iterable[Term]) -> Term:
    constant, rest = fmpq(1), []
    for term in terms:
        for part in term.args if term.op is Op.MUL else (term,):
            if part.op is Op.NUMBER:
                constant *= part.data
            else:
                rest.append(part)
    _numbers(rest)
    if not constant or not rest:
        return number(constant)
    rest.sort(key=by_key)
    if constant != 1:
        rest.insert(0, number(constant))
    return rest[0] if len(rest) == 1 else Term(Op.MUL, tuple(rest))


def minus(term: Term) -> Term:
    return times((MINUS_ONE, term))


def one_if(condition: Term) -> Term:
    return branch(condition, ONE, ZERO)


def operation(op: Op, args: tuple[Term, ...]) -> Term:
    """An undefined result is 0, which is as good as any: definedness is asked separately."""
    _numbers(args)
    if op is Op.NEG:
        return minus(args[0])
    if (
        op is Op.LOG
        and args[0].op is Op.NUMBER
        and args[0].data > 0
        and args[0].data.height_bits() < 64
    ):
        return _logarithm(args[0].data)
    if all(arg.op is Op.NUMBER for arg in args):
        value = OPERATIONS[op](*map(as_value, args))
        return ZERO if value is None else number(value) if is_rational(value) else Term(op, args)
    if len(args) <= 2 and all(is_constant(arg) or is_tree(arg) for arg in args):
        return case_by_case(args, lambda leaves: operation(op, leaves))
    if op is Op.DIV and args[1].op is Op.NUMBER:
        return times((args[0], operation(op, (ONE, args[1]))))
    if op is Op.POW and is_tree(args[1]):
        return case_by_case(args[1:], lambda leaves: operation(op, (args[0], *leaves)))
    if op is Op.POW and args[1] in (ZERO, ONE):
        return args[0] if args[1] is ONE else ONE
    return Term(op, args)


def _logarithm(value: fmpq) -> Term:
    """In logarithms of primes, so that equal entropies are equal by linear arithmetic."""
    powers = [*value.p.factor(), *((prime, -count) for prime, count in value.q.factor())]
    return total(times((number(k), Term(Op.LOG, (number(int(p)),)))) for p, k in powers)


def ordered(op: Op, left: Term, right: Term) -> Term:
    _numbers((left, right))
    if left is right:
        return as_term(0 in ORDERS[op])
    if left.op is Op.NUMBER and right.op is Op.NUMBER:
        return as_term(sign(left.data - right.data) in ORDERS[op])
    if all(is_constant(side) or is_tree(side) for side in (left, right)):
        return case_by_case((left, right), lambda leaves: ordered(op, *leaves))
    return decided(Term(op, (left, right)))


def decided(condition: Term) -> Term:
    """A comparison of irrational constants is beyond the solver, but not the evaluator."""
    truth = None if condition.symbols else plain_value(condition)
    return condition if truth is None else as_term(truth)
