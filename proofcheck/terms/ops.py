"""The shapes that a term can take, each with its arguments and, after a semicolon, its data."""

from __future__ import annotations

from proofcheck.terms.tags import Tag


class Op(Tag):
    # Leaves.
    NUMBER: Op  # ; fmpq
    PI: Op
    INFINITY: Op  # only as an end of a range, an interval, an integral or a limit
    TRUE: Op
    FALSE: Op
    LABEL: Op  # ; str. Distinct from every other label
    SYMBOL: Op  # the set of its values, then those of its arguments; Name
    BOUND: Op  # ; the number of binders between it and its own

    # Values.
    APPLY: Op  # function or family, arguments...
    ADD: Op  # terms...
    MUL: Op  # factors...
    NEG: Op
    DIV: Op
    POW: Op  # base, exponent. A square root has the exponent NUMBER 1/2
    EXP: Op  # the constant e is EXP(1)
    LOG: Op
    XLOG: Op  # p, u: p log(u), which is 0 where p is. Made by `unfold`
    ABS: Op
    SIGN: Op
    FLOOR: Op
    CEIL: Op
    MIN: Op  # values...
    MAX: Op  # values...
    SIN: Op
    COS: Op
    ARCTAN: Op
    GAMMA: Op  # defined except at 0, -1, -2, ...
    FACTORIAL: Op  # of a natural number
    BINOM: Op  # n, k: n a natural number, k an integer; 0 unless 0 <= k <= n
    PHI: Op  # the standard normal distribution function
    INDICATOR: Op  # condition
    IF: Op  # condition, value if so, value if not
    CARD: Op  # finite set
    CHOICE: Op  # set, arguments...; Name. Some member, fixed by the name and the arguments

    # Conditions. An event is a condition that is random.
    EQ: Op  # of two values or two sets
    NE: Op
    LT: Op
    LE: Op
    GT: Op
    GE: Op
    IN: Op  # value, set
    SUBSET: Op
    NOT: Op
    AND: Op  # conditions..., each guarding those after it
    OR: Op  # conditions..., likewise
    IMPLIES: Op
    IFF: Op
    SURELY: Op  # event: it has probability 1. Not random
    DEFINED: Op  # any term: it has a value. Random if the term is
    CONVERGES: Op  # an expectation, entropy, series, integral, limit or derivative: it exists

    # Sets.
    SET: Op  # members...
    RANGE: Op  # low, high: the integers between, inclusive. Either end may be infinite
    INTERVAL: Op  # low, high; (low is included, high is included)
    UNION: Op  # sets...
    INTERSECTION: Op  # sets...
    DIFFERENCE: Op
    ANYTHING: Op  # the values of a symbol that has no domain

    # Probability. Only the second argument of a VALUE is evaluated at the current outcome.
    EXPECT: Op  # integrand, GIVEN
    GIVEN: Op  # conditions..., each a VALUE or an event
    VALUE: Op  # variable, value: `| X = x`. Plain `| X` is VALUE(X, X)
    TUPLE: Op  # random values, events, fields or whole families, taken jointly
    ENTROPY: Op  # TUPLE, TUPLE conditioned on (empty once unfolded)
    INDEPENDENT: Op  # GIVEN, TUPLEs...: mutually so
    INDEPENDENT_FAMILY: Op  # family
    IID: Op  # family
    DETERMINED: Op  # TUPLE, TUPLE: the first is a function of the second (`G subset F`)
    DISTRIBUTED: Op  # value, LAW, GIVEN
    LAW: Op  # parameters...; its key in `laws.LAWS`

    # Binders. The last argument is the body; the data is the variable's name, for printing only.
    SUM: Op  # domain, body
    PRODUCT: Op
    MINIMUM: Op
    MAXIMUM: Op
    ARGMIN: Op  # a set
    ARGMAX: Op
    FILTER: Op  # the members of the domain that satisfy the body
    FORALL: Op  # over events, their intersection
    EXISTS: Op  # over events, their union
    INTEGRAL: Op  # low, high, body
    DERIVATIVE: Op  # point, body
    LIMIT: Op  # point, the set within which it is approached, body
    AT: Op  # random value, body: put in from outside, so a constant under each E in the body

    # Notation, which `unfold` removes.
    CALL: Op  # what it stands for, then the arguments as written; the definition's name
    MENTION: Op  # ; str. A definition passed by name, among a CALL's written arguments
    PROBABILITY: Op  # event, GIVEN
    VARIANCE: Op  # value, GIVEN
    COVARIANCE: Op  # value, value, GIVEN
    CORRELATION: Op  # value, value, GIVEN
    INFORMATION: Op  # TUPLE, TUPLE, TUPLE conditioned on
    APPROX: Op  # value, decimal, greatest distance allowed
    TAN: Op


EVERY_OP: tuple[Op, ...] = tuple(getattr(Op, name) for name in Op.__annotations__)


def between(first: Op, last: Op) -> frozenset[Op]:
    return frozenset(op for op in EVERY_OP if first <= op <= last)


BINDERS = between(Op.SUM, Op.AT)
COMPARISONS = frozenset({Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE})
CONNECTIVES = frozenset({Op.NOT, Op.AND, Op.OR, Op.IMPLIES, Op.IFF})
ABOUT_LAWS = frozenset(
    {Op.INDEPENDENT, Op.INDEPENDENT_FAMILY, Op.IID, Op.DETERMINED, Op.DISTRIBUTED}
)
# Their last argument is a GIVEN, and they are random only through the values in it.
MOMENTS = frozenset({Op.EXPECT, Op.PROBABILITY, Op.VARIANCE, Op.COVARIANCE, Op.CORRELATION})
# These speak of the whole law, so they are never random.
OF_WHOLE_LAW = ABOUT_LAWS | {Op.SURELY, Op.ENTROPY, Op.INFORMATION}
CONDITIONS = (
    between(Op.EQ, Op.CONVERGES) | ABOUT_LAWS | {Op.TRUE, Op.FALSE, Op.FORALL, Op.EXISTS, Op.APPROX}
)
SETS = between(Op.SET, Op.ANYTHING) | {Op.ARGMIN, Op.ARGMAX, Op.FILTER}

SWAPPED = {Op.EQ: Op.EQ, Op.NE: Op.NE, Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE}
NEGATED = {Op.EQ: Op.NE, Op.NE: Op.EQ, Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT}
