"""What conditions mean, with guards that run from left to right."""

from proofcheck.models.arithmetic import ORDERS, equal, sign
from proofcheck.models.closing import is_total, landmarks_in
from proofcheck.models.run import Code, Run, compiled, compiles, exact
from proofcheck.models.sets import Region, every, negation
from proofcheck.models.values import (
    OPEN,
    Bindings,
    CannotTell,
    Undefined,
    Value,
    tidy,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term


def _perhaps_reached(code: Code, run: Run, outcome: int, bound: Bindings) -> Value:
    """The value of a term whose guard is open."""
    try:
        return code(run, outcome, bound)
    except Undefined:
        raise CannotTell("an undefined term may or may not be reached") from None


@compiles(Op.IF)
def _by_cases(term: Term) -> Code:
    condition, then, otherwise = map(compiled, term.args)

    def choose(run: Run, outcome: int, bound: Bindings) -> Value:
        truth = condition(run, outcome, bound)
        if truth is not OPEN:
            return (then if truth else otherwise)(run, outcome, bound)
        one, other = (_perhaps_reached(code, run, outcome, bound) for code in (then, otherwise))
        return exact(OPEN) if term.sort is Sort.SET else one if equal(one, other) is True else OPEN

    return choose


@compiles(Op.EQ, Op.NE, Op.IFF)
def _equality(term: Term) -> Code:
    left, right = map(compiled, term.args)
    wanted, same = term.op is not Op.NE, term.args[0] is term.args[1]

    def compare(run: Run, outcome: int, bound: Bindings) -> Value:
        one, other = left(run, outcome, bound), right(run, outcome, bound)
        if same:
            return wanted
        if isinstance(one, Region):
            pairs = [(one, other), (other, one)]
            truth = _inclusions(run, term, pairs)
        else:
            truth = equal(one, other)
            if truth is OPEN and run.hopeful and one is not OPEN and other is not OPEN:
                return wanted
        return OPEN if truth is OPEN else truth is wanted

    return compare


@compiles(Op.SUBSET)
def _subset(term: Term) -> Code:
    left, right = map(compiled, term.args)
    return lambda run, outcome, bound: _inclusions(
        run, term, [(left(run, outcome, bound), right(run, outcome, bound))]
    )


def _inclusions(run: Run, term: Term, pairs: list[tuple[Region, Region]]) -> Value:
    result: Value = True
    for part, whole in pairs:
        points = part.members
        if points is None:
            points = part.likely_members([*whole.landmarks, *landmarks_in(term, run.model)])
        run.meter.spend(len(points) * term.size)
        truth = every(map(whole.contains, points))
        if truth is False:
            return False
        if truth is OPEN or (part.members is None and not run.hopeful):
            result = OPEN
    if result is OPEN:
        raise CannotTell("two sets were not found to differ")
    return True


@compiles(*ORDERS)
def _order(term: Term) -> Code:
    left, right = map(compiled, term.args)
    signs, same = ORDERS[term.op], term.args[0] is term.args[1]

    def compare(run: Run, outcome: int, bound: Bindings) -> Value:
        gap = left(run, outcome, bound) - right(run, outcome, bound)
        order = 0 if same else sign(gap)
        if order is OPEN:
            return 0 in signs if run.hopeful and gap is not OPEN else OPEN
        return order in signs

    return compare


@compiles(Op.IN)
def _membership(term: Term) -> Code:
    element, region = map(compiled, term.args)

    def test(run: Run, outcome: int, bound: Bindings) -> Value:
        value = tidy(element(run, outcome, bound))
        return region(run, outcome, bound).contains(value)

    return test


@compiles(Op.NOT)
def _negation(term: Term) -> Code:
    operand = compiled(term.args[0])
    return lambda run, outcome, bound: negation(operand(run, outcome, bound))


@compiles(Op.AND, Op.OR, Op.IMPLIES)
def _connective(term: Term) -> Code:
    decisive = term.op is not Op.AND
    operands = term.args
    if term.op is Op.IMPLIES:
        operands = (Term(Op.NOT, operands[:1]), operands[1])
    codes = list(map(compiled, operands))

    def connect(run: Run, outcome: int, bound: Bindings) -> Value:
        result: Value = not decisive
        for code in codes:
            if result is OPEN:
                truth = _perhaps_reached(code, run, outcome, bound)
            else:
                truth = code(run, outcome, bound)
            if truth is decisive:
                return decisive
            if truth is OPEN:
                result = OPEN
        return result

    return connect


@compiles(Op.DEFINED, Op.CONVERGES)
def _definedness(term: Term) -> Code:
    operand = term.args[0]
    code = compiled(operand)

    def has_value(run: Run, outcome: int, bound: Bindings) -> Value:
        if is_total(operand, bound):
            return True
        try:
            for place in run.outcomes_of(operand) if term.op is Op.CONVERGES else (outcome,):
                code(run, place, bound)
        except Undefined:
            if term.op is Op.CONVERGES:
                raise CannotTell("a term fails to exist for another reason") from None
            return False
        return True

    return has_value
