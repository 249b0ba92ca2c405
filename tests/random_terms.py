"""Seeded, well-typed random terms of the shapes that reading a file gives."""

from random import Random

from expressions import read_expression
from flint import fmpq

from proofcheck.language.reader import read_text
from proofcheck.terms import build
from proofcheck.terms.binding import bind
from proofcheck.terms.build import make, number
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.term import Kind, Term

DECLARATIONS = r"""
finite set S
fix a, b, eta, \hat\theta, h_0, g^*, c' in Real
fix n in Nat
fix s in S
fix f : Real -> Real
fix w : S, Real -> Real
random X, Y, \bar Z in Real
random L in S
random U : Nat -> Real
event A, C
event V : Nat
field F, G
let q(x) = x^2 + a
let R(h) = E[h(X)]
"""
SYMBOLS = {
    symbol.data.text: symbol
    for statement in read_text(DECLARATIONS).body
    for symbol in getattr(statement, "symbols", ())
}
_FIXED = ["a", "b", "eta", r"\hat{theta}", "h_0", "g^*", "c'", "n"]
_RANDOM = ["X", "Y", r"\bar{Z}"]
_CALLS = [read_expression(text, DECLARATIONS) for text in ("q(b + 1)", "q(X)", "R(f)", "R(q)")]
_UNARY = [Op.EXP, Op.LOG, Op.ABS, Op.SIGN, Op.FLOOR, Op.CEIL, Op.SIN, Op.COS, Op.TAN, Op.ARCTAN]
_UNARY += [Op.GAMMA, Op.FACTORIAL, Op.PHI]
_RANGING = [Op.SUM, Op.PRODUCT, Op.MINIMUM, Op.MAXIMUM]


class RandomTerms:
    def __init__(self, seed):
        self.rng = Random(seed)
        self.bound = []

    def pick(self, *makers):
        return self.rng.choice(makers)()

    def several(self, maker, depth, least=2):
        return [maker(depth) for _ in range(self.rng.randint(least, 3))]

    def leaf(self):
        return self.pick(
            lambda: number(self.rng.randint(-3, 12)),
            lambda: number(fmpq(self.rng.randint(-99, 999), 100)),
            lambda: SYMBOLS[self.rng.choice(_FIXED + _RANDOM)],
            lambda: self.rng.choice([*self.bound, build.PI, build.exp(build.ONE)]),
            lambda: self.rng.choice([*self.bound, *_CALLS]),
        )

    def number(self, depth):
        if depth == 0:
            return self.leaf()
        rng, below = self.rng, depth - 1
        return self.pick(
            self.leaf,
            lambda: make(rng.choice([Op.ADD, Op.MUL]), *self.several(self.number, below)),
            lambda: make(rng.choice([Op.ADD, Op.MUL]), *self.several(self.number, below)),
            lambda: make(rng.choice([Op.MIN, Op.MAX]), *self.several(self.number, below)),
            lambda: build.neg(self.number(below)),
            lambda: make(rng.choice([Op.DIV, Op.BINOM]), self.number(below), self.number(below)),
            lambda: self.power(below),
            lambda: make(rng.choice(_UNARY), self.number(below)),
            lambda: make(Op.APPLY, SYMBOLS[rng.choice("fU")], self.number(below)),
            lambda: make(Op.APPLY, SYMBOLS["w"], SYMBOLS[rng.choice("sL")], self.number(below)),
            lambda: make(Op.INDICATOR, self.event(below)),
            lambda: make(Op.IF, self.event(below), self.number(below), self.number(below)),
            lambda: self.moment(below),
            lambda: self.ranging(rng.choice(_RANGING), self.integers(below), self.number, below),
            lambda: self.calculus(below),
        )

    def power(self, depth):
        base = self.number(depth)
        exponent = self.pick(lambda: build.HALF, lambda: self.number(depth))
        # `e^x` is read as `exp(x)`.
        return build.exp(exponent) if base is build.exp(build.ONE) else make(Op.POW, base, exponent)

    def variable(self):
        return SYMBOLS[self.rng.choice(_RANDOM)]

    def jointly(self, least=1):
        return make(Op.TUPLE, *self.several(lambda _: self.variable(), 0, least))

    def given(self):
        conditions = [
            self.pick(
                lambda: build.given(SYMBOLS[self.rng.choice("XYLF")]).args[0],
                lambda: make(Op.VALUE, self.variable(), SYMBOLS[self.rng.choice(_FIXED)]),
                lambda: make(Op.LT, self.variable(), self.leaf()),
                lambda: make(Op.OR, SYMBOLS["A"], make(Op.NOT, SYMBOLS["C"])),
            )
            for _ in range(self.rng.randint(0, 2))
        ]
        return make(Op.GIVEN, *conditions)

    def moment(self, depth):
        single = self.rng.choice([Op.EXPECT, Op.VARIANCE])
        paired = self.rng.choice([Op.COVARIANCE, Op.CORRELATION])
        return self.pick(
            lambda: make(single, self.number(depth), self.given()),
            lambda: make(paired, self.number(depth), self.number(depth), self.given()),
            lambda: make(Op.PROBABILITY, self.event(depth), self.given()),
            lambda: make(Op.ENTROPY, self.jointly(), self.jointly(0)),
            lambda: make(Op.INFORMATION, self.jointly(), self.jointly(), self.jointly(0)),
        )

    def binder(self, op, outer, body_maker, depth, name=None):
        name = name or f"x_{len(self.bound)}"
        variable = build.symbol(name, Kind.FIXED, build.REAL, serial=len(self.bound) + 1)
        self.bound.append(variable)
        body = body_maker(depth)
        self.bound.pop()
        return bind(op, variable, *outer, body, name=name)

    def ranging(self, op, domain, body_maker, depth):
        if self.rng.random() < 0.3:
            domain = self.binder(Op.FILTER, [domain], self.event, depth)
        return self.binder(op, [domain], body_maker, depth)

    def calculus(self, depth):
        point = number(self.rng.randint(-2, 2))
        above = build.interval(point, build.INFINITY, with_low=False)
        below = build.interval(build.MINUS_INFINITY, point, with_high=False)
        within = self.rng.choice([build.REAL, above, below])
        upper = self.pick(lambda: build.INFINITY, lambda: self.number(depth))
        return self.pick(
            lambda: self.binder(Op.INTEGRAL, [self.number(depth), upper], self.number, depth),
            lambda: self.binder(Op.DERIVATIVE, [point], self.number, depth),
            lambda: self.binder(Op.LIMIT, [point, within], self.number, depth),
        )

    def integers(self, depth):
        return self.pick(
            lambda: self.rng.choice([build.NAT, build.INT]),
            lambda: make(Op.RANGE, self.number(depth), self.number(depth)),
            lambda: make(Op.SET, *self.several(self.number, depth, least=1)),
        )

    def set(self, depth):
        if depth == 0:
            return self.integers(0)
        rng, below = self.rng, depth - 1
        ends = [rng.random() < 0.5 for _ in range(2)]
        return self.pick(
            lambda: self.integers(below),
            lambda: build.interval(self.number(below), self.number(below), *ends),
            lambda: make(rng.choice([Op.UNION, Op.INTERSECTION]), *self.several(self.set, below)),
            lambda: make(Op.DIFFERENCE, self.set(below), self.set(below)),
            lambda: self.binder(Op.FILTER, [self.set(below)], self.event, below),
            lambda: self.ranging(Op.ARGMAX, self.set(below), self.number, below),
        )

    def event(self, depth):
        rng, below = self.rng, max(depth - 1, 0)
        simple = [
            lambda: make(rng.choice(sorted(COMPARISONS)), self.number(below), self.number(below)),
            lambda: rng.choice([SYMBOLS["A"], SYMBOLS["C"], build.TRUE, build.FALSE]),
            lambda: make(Op.APPLY, SYMBOLS["V"], self.leaf()),
            lambda: make(Op.EQ, SYMBOLS["L"], SYMBOLS["s"]),
        ]
        compound = [
            lambda: make(Op.IN, self.number(below), self.set(below)),
            lambda: make(Op.SUBSET, self.set(below), self.set(below)),
            lambda: make(Op.NOT, self.event(below)),
            lambda: make(rng.choice([Op.AND, Op.OR]), *self.several(self.event, below)),
            lambda: make(rng.choice([Op.IMPLIES, Op.IFF]), self.event(below), self.event(below)),
            lambda: self.binder(Op.FORALL, [self.set(below)], self.event, below),
            lambda: self.binder(Op.EXISTS, [self.set(below)], self.event, below),
        ]
        return self.pick(*simple, *(compound if depth else ()))

    def claim(self, depth):
        decimal, tolerance = number(fmpq(self.rng.randint(-50, 50), 100)), number(fmpq(1, 200))
        law = Term(Op.LAW, (SYMBOLS["a"], number(2)), self.rng.choice(["Normal", "Beta"]))
        fields = make(Op.TUPLE, SYMBOLS["G"]), self.jointly()
        of_events = self.rng.choice([Op.IFF, Op.IMPLIES])
        return self.pick(
            *[lambda: self.event(depth)] * 6,
            lambda: make(Op.APPROX, self.number(depth), decimal, tolerance),
            lambda: make(Op.INDEPENDENT, self.given(), self.jointly(), self.jointly()),
            lambda: make(self.rng.choice([Op.IID, Op.INDEPENDENT_FAMILY]), SYMBOLS["U"]),
            lambda: make(Op.DISTRIBUTED, self.number(depth), law, build.given(self.variable())),
            lambda: make(Op.DETERMINED, *fields),
            lambda: make(Op.SURELY, make(of_events, SYMBOLS["A"], self.event(depth))),
            lambda: make(Op.DEFINED, self.number(depth)),
        )
