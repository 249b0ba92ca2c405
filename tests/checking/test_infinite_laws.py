"""Refutation through closed forms, with no proof tried first that could hide a false one."""

import pytest

from proofcheck.checking.obligations import Question
from proofcheck.checking.outline import outline
from proofcheck.checking.reducing.reductions import closed_forms
from proofcheck.checking.tasks import Claim
from proofcheck.language.reader import read_text
from proofcheck.models.search import Effort, search

NUMBERS = "fix a in (0, inf); fix c in Real; fix n in Nat"
PAIR = "random X, Y ~ Normal(0, 1)"
FAMILY = "random X : {1..3} -> Real; assume forall i in {1..3}: X_i ~ Normal(0, 1)"
TOTAL = "Var(sum(X_i for i in {1..3})) = 3"
COIN = "random T ~ Uniform(0, 1); random Y in {0, 1}; assume P(Y = 1 | T) = "


def reductions(context, claim):
    script = read_text(f"{context}; have {claim}".replace("; ", "\n"))
    claims = [task for task in outline(script) if isinstance(task, Claim)]
    assert claims
    for task in claims:
        yield from closed_forms(Question.of(task).for_models[0])


def is_refuted(context, claim):
    return any(search(form.obligation, Effort.QUICK).model for form in reductions(context, claim))


@pytest.mark.parametrize(
    ("context", "true", "false"),
    [
        (NUMBERS, "integral(exp(-c u), u, 0, inf) = 1/c", "integral(exp(-c u), u, 0, inf) = c"),
        (NUMBERS, "1/a = integral(exp(-a u), u, 0, inf) > 0", "0 < integral(u^c, u, 0, 1) > 0"),
        (NUMBERS, "diff(abs(c), c)^2 = 1", "0 <= diff(abs(c), c)^2 <= 1"),
        (
            NUMBERS,
            "limit((a m + 1)/(a m + 2), m, inf) = 1",
            "limit((c m + 1)/(c m + 2), m, inf) = 1",
        ),
        ("", "integral(exp(u^2), u, 0, 1) < 1.463", "integral(exp(u^2), u, 0, 1) < 1.462"),
        (
            "fix f : Real -> Real; fix c in Real",
            "diff(2 f(c), c) = 2 diff(f(c), c)",
            "diff(f(c), c) = 0",
        ),
        (PAIR, "X != 0", "X > -3"),
        (PAIR, "-X ~ Normal(0, 1)", "X + Y ~ Normal(0, 2)"),
        (PAIR, "0 < E[exp(X^2/4)] > 0", "0 < E[exp(X^2)] > 0"),
        (PAIR + "; assume independent(X, Y)", "E[X Y] = 0", "independent(X, X + Y)"),
        (COIN + "T", "P(Y = 1) = 1/2", "E[T | Y = 1] = 1/2"),
        (
            "random X in Nat",
            "E[X] = sum(P(X > k) for k in Nat)",
            "E[X] = sum(P(X > 2 + k) for k in Nat)",
        ),
    ],
)
def test_only_the_false_claim_is_refuted(context, true, false):
    assert not is_refuted(context, true)
    assert is_refuted(context, false)


def test_members_of_a_family_are_coupled_only_if_nothing_forbids_it():
    assert is_refuted(FAMILY, TOTAL)
    assert not is_refuted(FAMILY + ", iid(X)", TOTAL)
    assert not is_refuted(FAMILY + ", independent(X)", TOTAL)


@pytest.mark.parametrize(
    ("context", "claim"),
    [
        (COIN + "2 T", "E[T] = 0"),
        (PAIR + "; assume X > 0", "E[X] = 5"),
        (PAIR + "; assume Cov(X, Y) = 1/2", "E[X Y] = 1/2"),
        ("random X in [0, 1]; assume X ~ Normal(0, 1)", "E[X] = 5"),
        ("random X ~ Normal(0, 1); random Y ~ Exponential(1)", "E[Y | X = 0] = 5"),
    ],
)
def test_no_choice_is_made_that_the_hypotheses_or_another_version_rule_out(context, claim):
    assert not is_refuted(context, claim)


def test_a_finite_problem_is_left_alone():
    assert list(reductions("random X ~ Bernoulli(1/2)", "E[X] = 1")) == []
