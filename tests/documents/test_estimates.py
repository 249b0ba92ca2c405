"""Floating-point estimates, against values that are known in closed form."""

import math

import pytest

from proofcheck.checking.obligations import Question
from proofcheck.checking.outline import outline
from proofcheck.documents.numeric.points import points_for, seems_to_hold
from proofcheck.language.reader import read_text

NAMES = "fix a, b in Real\nfix n in {1..inf}\nfix x : Nat -> Real\nfix f : Real -> Real\n"


def question(claim, *hypotheses):
    text = NAMES + "".join(f"assume {each}\n" for each in hypotheses) + f"have {claim}\n"
    task = outline(read_text(text, "estimates.proof"))[-1]
    return Question(task.claim, task.presupposed, task.context)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("integral(t^2 exp(-t), t, 0, inf)", 2),
        ("integral(exp(-t^2/2), t, -inf, inf)", math.sqrt(2 * math.pi)),
        ("integral(exp(t), t, -inf, 0)", 1),
        ("integral(1/sqrt(t), t, 4, 0)", -4),
        ("integral(integral(s t, s, 0, t), t, 0, 1)", 1 / 8),
        ("integral(t if 0 <= t and t < 2 else 0, t, -inf, inf)", 2),
        ("sum(2^k/k! for k in {0..inf})", math.exp(2)),
        ("sum(sum(i j for j in {1..i} if j != 2) for i in {1..3})", 15),
        ("limit((1 + 2/t)^t, t, inf)", math.exp(2)),
        ("diff(log(t), t = 2)", 0.5),
    ],
)
def test_calculus_is_estimated(term, value):
    asked = question(f"{term} = 0")
    [point] = points_for(asked)
    assert point.value(asked.claim.args[0]) == pytest.approx(value, rel=1e-6)


@pytest.mark.parametrize(
    "term",
    [
        "integral(1/t, t, 1, inf)",
        "integral(sin(t), t, 0, inf)",
        "integral(abs(t - 1/3), t, 0, 1)",
        "sum(1/k for k in {1..inf})",
        "limit(log(t), t, inf)",
        "log(0)",
    ],
)
def test_what_does_not_settle_has_no_estimate(term):
    assert seems_to_hold(question(f"{term} = 1")) is None


@pytest.mark.parametrize(
    ("claim", "hypotheses", "expected"),
    [
        ("sum(x_i - a for i in {1..n}) = sum(x_i for i in {1..n}) - n a", [], True),
        ("sum(x_i - a for i in {1..n}) = sum(x_i for i in {1..n}) - a", [], False),
        ("sum(2 x_i for i in {1..n}) = 2", ["sum(x_i for i in {1..n}) = 1"], True),
        ("a b = 2", ["a + b = 3", "a - b = 1"], True),
        ("a b = 3", ["a + b = 3", "a - b = 1"], False),
        ("abs(a - 5 b) = a - 5 b", ["a > 5 b"], True),
        ("integral(f(2 t), t, 0, a) = integral(f(t), t, 0, 2 a)/2", [], True),
        ("integral(f(2 t), t, 0, a) = integral(f(t), t, 0, a)/2", [], False),
        ("a = 1", ["a^2 < 0"], None),
    ],
)
def test_points_meet_the_hypotheses(claim, hypotheses, expected):
    assert seems_to_hold(question(claim, *hypotheses)) is expected
