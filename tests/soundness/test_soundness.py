"""A slice of `benchmarks/soundness.py`, and planted faults that it must notice."""

from collections import Counter
from random import Random

import pytest

from proofcheck.checking import judge, proofs
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.tasks import Context
from proofcheck.proving.problem import Rule
from proofcheck.terms.ops import Op
from soundness.generator import FAMILIES
from soundness.harness import FAULTS, examine, examined
from soundness.layouts import Case
from soundness.oracle import opinion
from soundness.printers import Latex
from soundness.statements import statement, truths


def remarks_on(line, variant_chance=0, seed=0):
    case = Case("planted", "none", statement(line))
    return [remark for remark, _ in examined(case, Random(seed), variant_chance).remarks]


@pytest.fixture
def unsound_rule(monkeypatch):
    """It says that |x| is x."""
    rule = Rule("planted", "", rewrites=((Op.ABS, lambda atom, scope: atom.args[0]),))
    monkeypatch.setattr(proofs, "EVERY_RULE", (rule, *proofs.EVERY_RULE))


def test_generated_claims_get_no_wrong_verdict():
    results = [examine(0, index) for index in range(60)]
    faults = [(r.text, *remark) for r in results for remark in r.remarks if remark[0] in FAULTS]
    assert faults == []
    verdicts = Counter(verdict for result in results for verdict in result.verdicts)
    assert min(verdicts["proved"], verdicts["refuted"]) >= 18


def test_every_family_is_drawn():
    assert set(FAMILIES) == {*truths(), "random", "values"}


@pytest.mark.parametrize("family", truths())
def test_the_oracle_upholds_what_is_true(family):
    single = [known for known in truths()[family] if known.claim[0] != "chain"]
    opinions = [(known, opinion(known, 2)) for known in single]
    assert [(known, found.failure) for known, found in opinions if found.failure] == []
    assert sum(found.tried > 0 for _, found in opinions) > 0.8 * len(opinions)


@pytest.mark.parametrize(
    "line",
    [
        "sqrt(a^2) = a",
        "exp(a) > 1 + a",
        "Cov(X, Y) = 0; E(X^2*Y) = E(X^2)*E(Y)",
        "independent(A, B); independent(A, C); independent(B, C); independent(A, B, C)",
        "independent(X, Y | Z); E(X*Y) = E(X)*E(Y)",
        "E(E(X | Y) | Z) = E(E(X | Z) | Y)",
        "mass(x) := P(J = x); mass(J) = 1",
        "card(T) <= 6",
        "iid(F); Var(sum(F(i) for i in range(1, n))) = n^2*Var(F(1))",
        "I(U, V | L) <= I(U, V)",
        "dist(X, Normal(a, r)); E(X^2) = a^2 + r^2",
        "integral(x, a, b, x^2) >= 0",
        "limit(x, inf, 0, p^x) = 0",
        "subset(Past, Now); E(E(X | Past) | Now) = E(X | Now)",
        "r: ropen(0, inf); dist(N, Poisson(r)); P(N = 0) < 1",
    ],
)
def test_the_oracle_finds_what_is_false(line):
    assert opinion(statement(line), 200).failure


def test_the_oracle_does_not_divide_by_what_rounding_leaves():
    assert not opinion(statement("r/integral(x, -k, k, x^3*cos(x)) = 0"), 2).tried
    assert not opinion(statement("p < 1; r/limit(x, inf, 0, p^x) = 0"), 2).tried


def test_an_unsound_rule_is_noticed_behind_the_search(unsound_rule):
    assert remarks_on("E(abs(X)) = E(X)") == ["proved by the prover alone"]


def test_a_false_step_that_is_accepted_is_noticed(unsound_rule, monkeypatch):
    monkeypatch.setattr(Refuter, "quickly", lambda self: None)
    assert remarks_on("E(abs(X)) = E(X)") == ["accepted but false"]


def test_a_true_step_that_is_refuted_is_noticed(monkeypatch):
    def without_hypotheses(task):
        return judge.Question(task.claim, task.presupposed, Context(task.context.symbols))

    monkeypatch.setattr(judge.Question, "of", without_hypotheses)
    assert remarks_on("a > 1; a^2 > a") == ["refutation not confirmed"]


def test_a_verdict_that_depends_on_the_spelling_is_noticed(monkeypatch):
    monkeypatch.setitem(Latex.signs, "ge", r"\le")
    seen = {remark for seed in range(12) for remark in remarks_on("a^2 >= 0", 1, seed)}
    assert "verdict reversed" in seen
