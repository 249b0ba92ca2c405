import math

import numpy as np
import pytest

from proofcheck import ExperimentError, FileReport, check_text, sample, simulate

DICE = "random X, Y ~ Uniform({1..6})\nassume independent(X, Y)"
MIXTURE = "random Y ~ Bernoulli(0.3)\nrandom X in Real\nassume X | Y = 0 ~ Normal(0, 1)\n"
LABELS = "let S = {a, b, c}\nrandom X in S\nassume P(X = a) = 0.2, P(X = b) = 0.3\n"
RULE = "random U ~ Uniform(0, 1)\nfix g : [0, 1] -> {0, 1}"


def model(text):
    return FileReport("model.proof", (), text)


def run(text, expression, **options):
    return simulate(model(text), expression, **{"samples": 4000, **options})


@pytest.mark.parametrize(
    ("law", "mean", "variance"),
    [
        ("Bernoulli(0.2)", 0.2, 0.16),
        ("Binomial(10, 0.3)", 3, 2.1),
        ("Geometric(1/4)", 4, 12),
        ("Poisson(3)", 3, 3),
        ("Uniform({1, 2, 6})", 3, 14 / 3),
        ("Uniform({0.3, 0.1 + 0.2, 1.3})", 0.8, 0.25),
        ("Uniform(1, 4)", 2.5, 0.75),
        ("Exponential(2)", 0.5, 0.25),
        ("Normal(1, 4)", 1, 4),
        ("Beta(2, 3)", 0.4, 0.04),
        ("Gamma(2, 4)", 0.5, 0.125),
    ],
)
def test_each_law_takes_the_parameters_of_the_language(law, mean, variance):
    (x,) = sample(model(f"random X ~ {law}"), "X", samples=40_000)
    assert (x.mean(), x.var()) == pytest.approx((mean, variance), rel=0.05)


@pytest.mark.parametrize(
    ("text", "expression", "truth"),
    [
        (DICE, "E[X | X + Y = 8]", 4),
        (DICE, "P(X/10 + Y/10 = 0.3)", 1 / 18),
        (DICE, "P(X >= E[X] + 1/2)", 1 / 2),
        (DICE, "H(X)", math.log(6)),
        ("event D, T\nassume P(D) = 0.1, P(T | D) = 0.9, P(T | not D) = 0.2", "P(D | T)", 1 / 3),
        ("random X, Y ~ Bernoulli(1/2)\nassume P(X = 1, Y = 1) = 0.4", "Cov(X, Y)", 0.15),
        (MIXTURE + "assume X | Y = 1 ~ Normal(2, 4)", "E[X]", 0.6),
        (
            "event A\nrandom X in Real\nassume P(A) = 1/4\nassume X | A ~ Normal(0, 1)\n"
            "assume X | A^c ~ Uniform(0, 4)",
            "E[X]",
            1.5,
        ),
        ("random T ~ Beta(2, 3)\nrandom K | T ~ Binomial(10, T)", "E[K | T = 0.9]", 9),
        ("random T ~ Beta(2, 3)\nrandom K | T ~ Binomial(10, T)", "E[Var(K | T)]", 2),
        (LABELS + "fix f : S -> Real\nassume f(a) = 1, f(b) = 2, f(c) = 5", "E[f(X)]", 3.3),
        ("random N in {1..inf}\nassume forall k in {1..inf}: P(N = k) = 2^(-k)", "E[N]", 2),
        ("fix p, q in [0, 1]\nassume p + q = 1, q = 1/4\nrandom K ~ Geometric(p)", "E[K]", 4 / 3),
        ("random X ~ Uniform(0, 1)\nrandom Z in Real\nassume Z = 2 X", "Cov(Z, X)", 1 / 6),
        (
            "random X : Nat -> Real\nrandom N ~ Poisson(3)\n"
            "assume iid(X), X_1 ~ Gamma(2, 3), independent(N, X)",
            "E[sum(X_i for i in {1..N})]",
            2,
        ),
        (
            "random X : {1..3} -> Real\n"
            "assume independent(X), forall i in {1..3}: X_i ~ Normal(0, i)",
            "Var(sum(X_i for i in {1..3}))",
            6,
        ),
    ],
)
def test_estimates_are_near_the_truth(text, expression, truth):
    estimate = run(text, expression).estimate
    width = estimate.high - estimate.low
    assert abs(estimate.value - truth) < width < 0.3 * truth


def test_intervals_cover_about_as_often_as_they_claim():
    found = [run("random X ~ Normal(0, 1)", "Var(X)", samples=100, seed=s) for s in range(40)]
    assert 34 <= sum(each.estimate.low <= 1 <= each.estimate.high for each in found) < 40


def test_the_seed_decides_the_sample():
    first, again, other = (run(DICE, "E[X]", seed=seed, samples=500) for seed in (1, 1, 2))
    assert first == again
    assert first.estimate != other.estimate
    assert first.exact.value.text == "7/2"
    assert [first.history[0].samples, first.history[-1]] == [100, first.estimate]


def test_an_event_that_was_never_seen_still_has_an_interval():
    estimate = run("random Z ~ Normal(0, 1)", "P(Z > 7)").estimate
    assert estimate.value == estimate.low == 0 < estimate.high < 0.002


@pytest.mark.parametrize(
    ("text", "expression", "message"),
    [
        ("random X, Y ~ Normal(0, 1)", "E[X Y]", r"add `assume independent\(Y, X\)`"),
        (
            "random X, Y, Z ~ Normal(0, 1)\n"
            "assume independent(X, Y), independent(Y, Z), independent(X, Z)",
            "E[X Y Z]",
            "how Z depends on X, Y",
        ),
        (
            "random T ~ Beta(1, 1)\nrandom X | T ~ Normal(T, 1)\nrandom Y | T ~ Normal(T, 1)",
            "E[X Y]",
            r"independent\(Y, X \| T\)",
        ),
        ("random X : Nat -> Real\nassume forall i in Nat: X_i ~ Beta(1, 2)", "E[X_1 X_2]", "iid"),
        ("random X in Real", "E[X]", "X has no law"),
        (MIXTURE, "E[X]", "no law where Y != 0"),
        ("event D, T\nassume P(D) = 0.1, P(T | D) = 0.9", "P(D | T)", r"fix P\(T \| not D\)"),
        ("fix p in [0, 1]\nrandom X ~ Bernoulli(p)", "E[X]", "p has no value"),
        (RULE, "E[g(U)]", "function g has no definition"),
        (DICE, "X + Y", r"such as E\[X \+ Y\]"),
        (DICE, "E[X] > 3", "a sample decides no claim"),
        (DICE, "2 + 2", "no probability or expectation"),
        (DICE, "E[1/(X - 1)]", "has no value"),
        ("random X ~ Normal(0, 1)", "E[1/X]", "has no value"),
        ("random X ~ Geometric(1/4)", "E[2^X]", "has no value"),
        ("fix m in Real\nrandom X ~ Normal(m, 1)", "E[X]", "m has no value"),
        (DICE, "E[X | Y = 7]", "met too rarely"),
        ("random X ~ Normal(0, 1)", "H(X)", "not a discrete variable"),
    ],
)
def test_refusals_name_what_is_missing(text, expression, message):
    with pytest.raises(ExperimentError, match=message):
        run(text, expression)


def test_a_sample_that_would_not_fit_is_refused():
    with pytest.raises(ExperimentError, match="too much memory"):
        run(DICE, "E[X] + E[Y] + E[X Y] + E[X^2]", samples=10_000_000)


def test_a_function_is_bound_to_a_callable():
    found = run(RULE, "E[g(U)]", functions={"g": lambda u: u < 0.25})
    assert found.exact is None
    assert found.estimate.value == pytest.approx(0.25, abs=0.02)


def test_a_callable_gets_and_gives_labels_as_strings():
    functions = {"f": lambda x: np.where(x == "a", "b", "c")}
    x, y = sample(model(LABELS + "fix f : S -> S"), "X", "f(X)", samples=50, functions=functions)
    assert set(zip(x, y, strict=True)) == {("a", "b"), ("b", "c"), ("c", "c")}


@pytest.mark.parametrize(
    ("text", "functions", "message"),
    [
        (RULE, {"g": lambda u: u}, "outside {0, 1}"),
        (RULE, {"g": lambda u: None}, "outside {0, 1}"),
        (RULE, {"g": lambda u: [0, 1]}, "one value for each"),
        (RULE, {"U": abs}, "not a function declared by `fix`"),
        (RULE + "\nassume g(0) = 1", {"g": np.round}, "cannot be held to that"),
    ],
)
def test_a_callable_must_fit_its_declaration(text, functions, message):
    with pytest.raises(ExperimentError, match=message):
        run(text, "E[g(U)]", functions=functions)


def test_an_estimate_that_rounding_has_ruined_is_not_put_down_to_chance():
    (note,) = run("random X ~ Beta(1/100, 1/100)", "P(X = 1)").notes
    assert "too far from the exact value" in note


def test_a_long_range_is_drawn_from_its_mass_function():
    model = check_text("random X in {1..30}\nassume forall k in {1..30}: P(X = k) = k/465")
    run = simulate(model, "P(X > 20)", samples=20_000)
    assert run.laws == ("X from the mass function that the hypotheses give",)
    assert abs(run.estimate.value - 255 / 465) < 0.015
