import math

import pytest

from proofcheck import ExperimentError, FileReport, evaluate
from proofcheck.experiments.exact import Unknown
from proofcheck.terms.build import number

DICE = "random X, Y ~ Uniform({1..6})\nassume independent(X, Y)"
TEST = "event D, T\nassume P(D) = 0.01, P(T | D) = 0.9, P(T | not D) = 0.05"
OPEN = "fix a, b in Real\nrandom X, Y in Real"


def value(model, expression, **options):
    return evaluate(FileReport("model.proof", (), model), expression, **options)


@pytest.mark.parametrize(
    ("model", "expression", "text", "expected"),
    [
        ("", "1/3 + 1/4", "7/12", 7 / 12),
        ("", "sum(1/k^2 for k in {1..inf})", "pi^2/6", math.pi**2 / 6),
        (DICE, "Var(X + Y)", "35/6", 35 / 6),
        (DICE, "H(X)", "log(2) + log(3)", math.log(6)),
        (TEST, "P(D | T)", "2/13", 2 / 13),
        ("random Z ~ Normal(0, 1)", "P(Z > 1)", "1 - Phi(1)", math.erfc(0.5**0.5) / 2),
        ("", "{k in {1..9} : k^2 < 10}", "{1, 2, 3}", None),
        (TEST, "independent(D, T)", "false", None),
    ],
)
def test_exact_values(model, expression, text, expected):
    found = value(model, expression)
    assert (found.exact, found.value.text, found.number) == (True, text, pytest.approx(expected))


@pytest.mark.parametrize(
    ("expression", "form", "provided"),
    [
        ("Var(a X + b)", "a^2 Var(X)", "Var(a X + b) and Var(X) exist"),
        ("(a^2 - b^2)/(a - b)", "a + b", "a - b != 0"),
        ("E[E[X | Y]]", "E[X]", "E[E[X | Y]] and E[X] exist"),
    ],
)
def test_simplest_forms(expression, form, provided):
    found = value(OPEN, expression)
    assert (found.exact, found.value.text, found.provided) == (False, form, (provided,))
    with pytest.raises(ExperimentError):
        float(found)


def test_the_value_in_one_model_is_not_taken_for_the_value():
    found = value("random X, Y ~ Bernoulli(1/2)", "E[X Y]")
    assert (found.exact, found.note) == (False, "the hypotheses do not fix its value")


def test_a_wrong_guess_is_never_shown(monkeypatch):
    monkeypatch.setattr(Unknown, "normal_forms", [number(3)])
    assert value(DICE, "E[X]").value.text == "7/2"
    assert value(OPEN, "a + b").value.text == "a + b"


def test_decimals():
    found = [value("", text) for text in ("7/2", "2/3", "2^70")]
    assert [(each.decimal, each.rounded) for each in found] == [
        ("3.5", False),
        ("0.6666666667", True),
        (None, False),
    ]


def test_a_place_in_the_file_and_further_hypotheses():
    model = "section\nfix a, b in Real\nassume a = 1\n  + 2\nend"
    assert value(model, "a b", line=3, assume="b = 2").number == 6
    with pytest.raises(ExperimentError, match="`a` is not declared"):
        value(model, "a")


@pytest.mark.parametrize(
    ("model", "expression", "options", "message"),
    [
        ("", "1/0", {}, "has no value"),
        ("random Z ~ Normal(0, 1)", "E[exp(Z^2)]", {}, "has no value"),
        ("", "1 +", {}, "in the expression, at column"),
        ("", " ", {}, "empty"),
        ("", "-inf", {}, "not a number"),
        ("", "1", {"line": 9}, "no line 9"),
        ("event A\nassume P(A) = 2", "P(A)", {}, "model.proof:2: no model"),
        ("event A\nassume P(A) = (", "P(A)", {}, "model.proof:2: this `\\(`"),
        ("event A", "P(A)", {"assume": "P(Q) = 1"}, "to be assumed: `Q`"),
        ("\0", "1", {}, "binary"),
    ],
)
def test_errors(model, expression, options, message):
    with pytest.raises(ExperimentError, match=message):
        value(model, expression, **options)
