"""What is suggested for a false step is true, and is what was likely meant."""

import pytest

from proofcheck import Verdict, check_text

NAMES = """
random X, Y in Real
event A, B
fix a, b in Real
fix c in (0, inf)
fix n in {1..inf}
"""


def last_step(text):
    return check_text(text).steps[-1]


def mends_of(claim, names=NAMES):
    step = last_step(f"{names}\nhave {claim}")
    assert step.verdict is Verdict.REFUTED
    return step.finding.mends


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("E[X Y^2] = E[X] E[Y^2]", "holds if X and Y are independent"),
        ("P(Y >= 2 c) <= E[Y]/(2 c)", "holds if Y >= 0"),
        ("P(B or A) = P(B) + P(A)", "holds if B and A are disjoint"),
        ("a^2 + 1 > 2 a", "holds with >= for >"),
        ("E[min(X, Y)] = min(E[X], E[Y])", "holds with <= for ="),
        ("E[X^2] <= E[X]^2", "holds with >= for <="),
        ("Var(b - a Y) = a Var(Y)", "holds with a^2 for a"),
        ("(a - b)^2 = a^2 + 2 a b + b^2", "holds with - 2 a b for + 2 a b"),
        ("sum(k for k in {1..n}) = n (n - 1)/2", "holds with + 1 for - 1"),
        ("P(|Y - E[Y]| >= c) <= Var(Y)/c", "holds with c^2 for c"),
    ],
)
def test_the_best_mend(claim, advice):
    assert mends_of(claim)[0].advice == advice


def test_a_hypothesis_and_a_missing_term_are_both_offered():
    assert [(mend.kind, mend.advice) for mend in mends_of("Var(X + Y) = Var(X) + Var(Y)")] == [
        ("hypothesis", "holds if X and Y are independent"),
        ("edit", "holds with the further term + 2 Cov(X, Y)"),
    ]


def test_the_only_exception_is_named():
    found = mends_of("p (1 - p) < 1/4", "fix p in [0, 1]")
    assert [mend.advice for mend in found] == ["holds with <= for <", "fails only where p = 0.5"]


def test_a_worked_value_is_given():
    [mend] = mends_of("Var(D) = 3", "random D ~ Uniform({1..6})")
    assert (mend.advice, mend.corrected) == ("the left side is 35/12", "Var(D) = 35/12")


def test_a_rounded_value_is_given():
    assert mends_of("sqrt(2) ~= 1.42")[0].corrected == "sqrt(2) ~= 1.41"


def test_an_undefined_term_asks_for_its_condition():
    steps = check_text("fix a in Real\nhave 1 = a/a\n = 1").steps
    assert [mend.advice for mend in steps[0].finding.mends] == ["holds if a != 0"]


def test_a_definition_is_edited_around_and_not_inside():
    [mend] = mends_of("square(a) + square(-a) = square(a)", "fix a in Real\nlet square(t) = t^2")
    assert mend.corrected == "square(a) + square(-a) = 2 square(a)"


def test_a_hypothesis_that_has_no_model_is_not_offered():
    names = "random X in Real\nassume E[X] < 0"
    assert all(mend.kind != "hypothesis" for mend in mends_of("P(X >= 1) <= E[X]", names))


def test_an_edit_that_makes_both_sides_the_same_is_not_offered():
    assert mends_of("f(a, b) = f(b, a)", "fix a, b in Real\nfix f : Real, Real -> Real") == ()


@pytest.mark.parametrize(
    "claim",
    [
        "Cov(a X, b Y) = a Cov(X, Y)",
        "P(not A and not B) = 1 - P(A) - P(B)",
        "E[(X - a)^2] = Var(X) + E[X] - a",
        "exp(a + b) = exp(a) + exp(b)",
        "|a + b| = |a| + |b|",
    ],
)
def test_a_corrected_claim_reads_back_and_is_proved(claim):
    changed = [mend for mend in mends_of(claim) if mend.kind != "hypothesis"]
    assert changed
    for mend in changed:
        assert last_step(f"{NAMES}\nhave {mend.corrected}").verdict is Verdict.PROVED
