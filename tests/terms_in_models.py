"""Random terms over a few variables, with random models in which to evaluate them."""

from itertools import product
from random import Random

from flint import fmpq

from proofcheck.models.model import Model
from proofcheck.terms import build as b
from proofcheck.terms.binding import bind, fresh
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind

BITS = b.make(Op.SET, b.ZERO, b.ONE)
THREE = b.make(Op.SET, b.MINUS_ONE, b.ZERO, b.TWO)
X = b.symbol("X", Kind.RANDOM, BITS)
Y = b.symbol("Y", Kind.RANDOM, THREE)
A = b.symbol("A", Kind.EVENT)
c = b.symbol("c", Kind.FIXED, b.REAL)
k = b.symbol("k", Kind.FIXED, BITS)
CELLS = [(X, ()), (Y, ()), (A, ())]
ROWS = list(product((0, 1), (-1, 0, 2), (True, False)))


class Terms:
    def __init__(self, seed):
        self.random = Random(seed)
        self.bound = []

    def value(self, depth, random):
        pick = self.random.choice
        if depth == 0:
            constant = b.number(fmpq(pick((-1, 0, 1, 3)), pick((1, 2))))
            return pick([constant, c, k, *self.bound, *([X, Y, X, Y] if random else [])])
        one, other = self.value(depth - 1, random), self.value(depth // 2, random)
        shapes = [
            lambda: pick((b.add, b.sub, b.mul, b.div))(one, other),
            lambda: b.make(pick((Op.MIN, Op.MAX)), one, other),
            lambda: b.make(Op.ABS, one),
            lambda: b.power(one, pick((2, -1, 0))),
            lambda: b.if_else(self.condition(depth - 1, random), one, other),
            lambda: b.expect(self.value(depth - 1, True), self.given(random)),
            lambda: b.expect(self.value(depth - 1, True), self.given(random)),
            lambda: b.make(Op.VARIANCE, self.value(depth // 2, True), self.given(random)),
            lambda: b.probability(self.condition(depth - 1, True), self.given(random)),
            lambda: self.big_operator(depth - 1, random),
        ]
        return pick(shapes)()

    def big_operator(self, depth, random):
        variable = fresh(THREE, self.bound)
        self.bound.append(variable)
        body, test = self.value(depth, random), self.condition(0, False)
        self.bound.pop()
        domain = self.random.choice((THREE, bind(Op.FILTER, variable, THREE, test)))
        return bind(self.random.choice((Op.SUM, Op.MAXIMUM, Op.PRODUCT)), variable, domain, body)

    def condition(self, depth, random):
        pick = self.random.choice
        relation = pick((b.eq, b.lt, b.ge, b.ne))(self.value(depth, random), self.value(0, random))
        if depth and self.random.random() < 0.4:
            other = A if random else self.condition(0, False)
            return pick((b.all_of, b.any_of, b.implies))(other, relation)
        return relation

    def given(self, random):
        pinned = [b.make(Op.VALUE, X, k), b.make(Op.VALUE, Y, c), b.ge(Y, b.ZERO), A]
        options = [b.UNCONDITIONAL, *(b.make(Op.GIVEN, each) for each in pinned)]
        if random:
            options += [b.given(X), b.given(Y), b.given(X, A), b.given(b.add(X, Y))]
        return self.random.choice(options)

    def model(self):
        odds = [self.random.choice((0, 1, 1, 2)) for _ in ROWS]
        odds[self.random.randrange(len(odds))] += 1
        return Model(
            values={c: self.random.choice((0, 2, fmpq(1, 2))), k: self.random.choice((0, 1))},
            weights=tuple(fmpq(odd, sum(odds)) for odd in odds),
            columns=dict(zip(CELLS, zip(*ROWS, strict=True), strict=True)),
        )
