"""A normal form has the value that the evaluator gives to its term."""

import pytest
from flint import arb
from terms_in_models import Terms, X, Y

from proofcheck.models.evaluate import evaluate
from proofcheck.models.values import NoValue
from proofcheck.proving.budget import Budget, OverBudgetError
from proofcheck.proving.catalogue import EVERY_RULE, in_force
from proofcheck.proving.filtrations import filtrations
from proofcheck.proving.prover import Prover
from proofcheck.terms import build as b
from proofcheck.terms.binding import substitute
from proofcheck.terms.ops import Op
from proofcheck.terms.unfold import unfold


class WithFunctions(Terms):
    def value(self, depth, random):
        if depth == 0 or self.random.random() < 0.6:
            return super().value(depth, random)
        inner = self.value(depth - 1, random)
        return self.random.choice(
            [
                b.exp(inner),
                b.log(inner),
                b.mul(inner, b.log(inner)),
                b.power(inner, b.HALF),
                b.power(b.mul(inner, self.value(0, random)), b.neg(b.HALF)),
                b.power(inner, self.value(0, random)),
                b.make(self.random.choice((Op.FLOOR, Op.CEIL, Op.SIGN)), inner),
            ]
        )


def unlisted(term, model):
    """The same term and model, with the variables declared as any reals."""
    renamed = {name: name.with_args([b.REAL]) for name in (X, Y)}
    model = model.copy()
    model.columns = {(renamed.get(s, s), at): column for (s, at), column in model.columns.items()}
    return substitute(term, renamed), model


def disagreements(generator, seeds, rules, listed):
    """Returns the number compared, and the terms on which the two differ."""
    compared, wrong = 0, []
    for seed in seeds:
        terms = generator(seed)
        term, model = unfold(b.expect(terms.value(3, True))), terms.model()
        if not listed:
            term, model = unlisted(term, model)
        for filtration in filtrations([term]):
            try:
                value = evaluate(term, model)
                scope = Prover(rules, Budget(1200)).scope((), term, filtration)
                other = evaluate(scope.normal(term), model)
            except (NoValue, OverBudgetError):
                continue
            compared += 1
            is_ball = isinstance(value, arb) or isinstance(other, arb)
            if not (arb(value).overlaps(arb(other)) if is_ball else value == other):
                wrong.append((seed, term))
    return compared, wrong


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("generator", [Terms, WithFunctions])
def test_under_every_rule(generator, listed):
    compared, wrong = disagreements(generator, range(100), EVERY_RULE, listed)
    assert not wrong
    assert compared > 40


@pytest.mark.parametrize("cited", ["algebra", "linearity", "tower", "pullout"])
def test_under_one_rule(cited):
    compared, wrong = disagreements(Terms, range(200, 280), in_force([cited]), listed=False)
    assert not wrong
    assert compared > 30
