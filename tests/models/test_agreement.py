"""The evaluator and the grounding are written apart, and must give every term one meaning."""

import pytest
from terms_in_models import CELLS, ROWS, A, Terms, X, Y, c, k

from proofcheck.models.evaluate import Meter, evaluate
from proofcheck.models.grounding_laws import LawGrounder
from proofcheck.models.grounding_sets import Place
from proofcheck.models.shapes import Instance, Shape
from proofcheck.models.space import Space
from proofcheck.models.values import CannotTell, Undefined, as_term
from proofcheck.solvers.smt import Status, solve
from proofcheck.terms import build as b
from proofcheck.terms.definedness import defined
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold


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
