"""The shapes that a term can take, each with its arguments and, after a semicolon, its data."""

from enum import IntEnum, auto


class Op(IntEnum):
    # Leaves.
    NUMBER = auto()  # ; fmpq
    PI = auto()
    INFINITY = auto()  # only as an end of a range, an interval, an integral or a limit
    TRUE = auto()
    FALSE = auto()
    LABEL = auto()  # ; str. Distinct from every other label
    SYMBOL = auto()  # the set of its values, then those of its arguments; Name
    BOUND = auto()  # ; the number of binders between it and its own

    # Values.
    APPLY = auto()  # function or family, arguments...
    ADD = auto()  # terms...
    MUL = auto()  # factors...
    NEG = auto()
    DIV = auto()
    POW = auto()  # base, exponent. A square root has the exponent NUMBER 1/2
    EXP = auto()  # the constant e is EXP(1)
    LOG = auto()
    XLOG = auto()  # p, u: p log(u), which is 0 where p is. Made by `unfold`
    ABS = auto()
    SIGN = auto()
    FLOOR = auto()
    CEIL = auto()
    MIN = auto()  # values...
    MAX = auto()  # values...
    SIN = auto()
    COS = auto()
    ARCTAN = auto()
    GAMMA = auto()  # defined except at 0, -1, -2, ...
    FACTORIAL = auto()  # of a natural number
    BINOM = auto()  # n, k: n a natural number, k an integer; 0 unless 0 <= k <= n
    PHI = auto()  # the standard normal distribution function
    INDICATOR = auto()  # condition
    IF = auto()  # condition, value if so, value if not
    CARD = auto()  # finite set
    CHOICE = auto()  # set, arguments...; Name. Some member, fixed by the name and the arguments

    # Conditions. An event is a condition that is random.
    EQ = auto()  # of two values or two sets
    NE = auto()
    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()
    IN = auto()  # value, set
    SUBSET = auto()
    NOT = auto()
    AND = auto()  # conditions..., each guarding those after it
    OR = auto()  # conditions..., likewise
    IMPLIES = auto()
    IFF = auto()
    SURELY = auto()  # event: it has probability 1. Not random
    DEFINED = auto()  # any term: it has a value. Random if the term is
    CONVERGES = auto()  # an expectation, entropy, series, integral, limit or derivative: it exists

    # Sets.
    SET = auto()  # members...
    RANGE = auto()  # low, high: the integers between, inclusive. Either end may be infinite
    INTERVAL = auto()  # low, high; (low is included, high is included)
    UNION = auto()  # sets...
    INTERSECTION = auto()  # sets...
    DIFFERENCE = auto()
    ANYTHING = auto()  # the values of a symbol that has no domain

    # Probability. Only the second argument of a VALUE is evaluated at the current outcome.
    EXPECT = auto()  # integrand, GIVEN
    GIVEN = auto()  # conditions..., each a VALUE or an event
    VALUE = auto()  # variable, value: `| X = x`. Plain `| X` is VALUE(X, X)
    TUPLE = auto()  # random values, events, fields or whole families, taken jointly
    ENTROPY = auto()  # TUPLE, TUPLE conditioned on (empty once unfolded)
    INDEPENDENT = auto()  # GIVEN, TUPLEs...: mutually so
    INDEPENDENT_FAMILY = auto()  # family
    IID = auto()  # family
    DETERMINED = auto()  # TUPLE, TUPLE: the first is a function of the second (`G subset F`)
    DISTRIBUTED = auto()  # value, LAW, GIVEN
    LAW = auto()  # parameters...; its key in `laws.LAWS`

    # Binders. The last argument is the body; the data is the variable's name, for printing only.
    SUM = auto()  # domain, body
    PRODUCT = auto()
    MINIMUM = auto()
    MAXIMUM = auto()
    ARGMIN = auto()  # a set
    ARGMAX = auto()
    FILTER = auto()  # the members of the domain that satisfy the body
    FORALL = auto()  # over events, their intersection
    EXISTS = auto()  # over events, their union
    INTEGRAL = auto()  # low, high, body
    DERIVATIVE = auto()  # point, body
    LIMIT = auto()  # point, the set within which it is approached, body
    AT = auto()  # random value, body: put in from outside, so a constant under each E in the body

    # Notation, which `unfold` removes.
    CALL = auto()  # what it stands for, then the arguments as written; the definition's name
    MENTION = auto()  # ; str. A definition passed by name, among a CALL's written arguments
    PROBABILITY = auto()  # event, GIVEN
    VARIANCE = auto()  # value, GIVEN
    COVARIANCE = auto()  # value, value, GIVEN
    CORRELATION = auto()  # value, value, GIVEN
    INFORMATION = auto()  # TUPLE, TUPLE, TUPLE conditioned on
    APPROX = auto()  # value, decimal, greatest distance allowed
    TAN = auto()


BINDERS = frozenset(op for op in Op if Op.SUM <= op <= Op.AT)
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
    frozenset(op for op in Op if Op.EQ <= op <= Op.CONVERGES)
    | ABOUT_LAWS
    | {Op.TRUE, Op.FALSE, Op.FORALL, Op.EXISTS, Op.APPROX}
)
SETS = frozenset(op for op in Op if Op.SET <= op <= Op.ANYTHING) | {Op.ARGMIN, Op.ARGMAX, Op.FILTER}

SWAPPED = {Op.EQ: Op.EQ, Op.NE: Op.NE, Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE}
NEGATED = {Op.EQ: Op.NE, Op.NE: Op.EQ, Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT}
