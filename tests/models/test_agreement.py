"""The evaluator and the grounding are written apart, and must give every term one meaning."""

from itertools import product
from random import Random

import pytest
from flint import fmpq

from proofcheck.models.evaluate import Meter, evaluate
from proofcheck.models.grounding_laws import LawGrounder
from proofcheck.models.grounding_sets import Place
from proofcheck.models.model import Model
from proofcheck.models.shapes import Instance, Shape
from proofcheck.models.space import Space
from proofcheck.models.values import CannotTell, Undefined, as_term
from proofcheck.solvers.smt import Status, solve
from proofcheck.terms import build as b
from proofcheck.terms.binding import bind, fresh
from proofcheck.terms.definedness import defined
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Term
from proofcheck.terms.unfold import unfold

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


def cases(seeds):
    """Terms with their models and values; None for the value of an undefined one."""
    for seed in seeds:
        terms = Terms(seed)
        term, model = unfold(b.expect(terms.value(3, True))), terms.model()
        try:
            yield term, model, evaluate(term, model)
        except Undefined:
            yield term, model, None
        except CannotTell:
            continue


def test_grounding_in_a_known_model_folds_to_the_evaluators_value():
    compared = undefined = 0
    for term, model, value in cases(range(400)):
        grounder = LawGrounder(Space.of(model.reweighted(list(model.weights))), Meter())
        has_value = grounder.ground(defined(term), Place())
        if has_value.symbols:
            continue
        assert has_value is as_term(value is not None), term
        undefined += value is None
        if value is not None and not grounder.ground(term, Place()).symbols:
            assert grounder.ground(term, Place()) is b.number(value), term
            compared += 1
    assert compared > 150
    assert undefined > 20


@pytest.mark.parametrize("start", [1000, 2000])
def test_the_solver_finds_the_evaluators_value_once_the_unknowns_are_pinned(start):
    everything = b.make(Op.DEFINED, Term(Op.TUPLE, (X, Y, A, c, k)))
    settled = 0
    for term, model, value in cases(range(start, start + 50)):
        claim = b.negate(defined(term)) if value is None else b.eq(term, b.number(value))
        instance = Instance(Obligation((everything,), claim), Shape((), 1), Meter())
        space = instance.space
        rows = zip(*(space.columns[cell] for cell in CELLS), strict=True)
        law = {tuple(map(as_term, row)): w for row, w in zip(ROWS, model.weights, strict=True)}
        pins = [b.eq(w, b.number(law[row])) for w, row in zip(space.weights(), rows, strict=True)]
        pins += [b.eq(space.scalars[name], b.number(model.values[name])) for name in (c, k)]
        assert solve([*instance.formulas, *pins, instance.claim]).status is not Status.UNSAT, term
        status = solve([*instance.formulas, *pins, b.negate(instance.claim)]).status
        assert status is not Status.SAT, term
        settled += status is Status.UNSAT
    assert settled > 25
