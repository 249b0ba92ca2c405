import pytest
from flint import fmpq
from models.model_cases import model_of, obligation

from proofcheck.models.closing import closed
from proofcheck.models.evaluate import evaluate
from proofcheck.models.model import Model
from proofcheck.models.values import CannotTell, Undefined
from proofcheck.terms.printing import show

HALF = fmpq(1, 2)
PAIR = "random X in {0, 1, 2};  random Y in {0, 1};  "


def truth(claim):
    return evaluate(obligation(f"have {claim}").claim, Model())


def in_pair(claim, outcome=None):
    """X is 0 or 1, never 2, and Y is 1 only where X is."""
    question = obligation(f"{PAIR}assume X + Y >= 0;  have {claim}")
    weights = (HALF, fmpq(1, 4), fmpq(1, 4), 0)
    model = model_of(question, weights, X=(0, 1, 1, 2), Y=(0, 0, 1, 1))
    return evaluate(question.claim, model, outcome)


@pytest.mark.parametrize(
    "claim",
    [
        "sqrt(9/4) = 3/2 and (8/27)^(-2/3) = 9/4",
        "log(1) = 0 and exp(0) = 1 and gamma(5) = 24 and Phi(0) = 1/2",
        "0 * pi + 1/3 = 1/3",
        "0^0 = 1 and 0 log(0) = 0",
        "exp(10^(-30)) > 1 and exp(10^(-100)) > 1",
        "floor(-1/2) = -1 and ceil(pi) = 4 and sign(-e) = -1",
        "binom(5, 2) = 10 and binom(5, 7) = 0 and binom(5, -1) = 0",
        "sum(i for i in {5..2}) = 0 and prod(i for i in {1..5}) = 120",
        "card({1, 2, 1 + 1}) = 2 and card({1..10^12}) = 10^12",
        "argmax(k^2 for k in {-2..2}) = {-2, 2}",
        "1/2 in {x in [0, 1] : x^2 < 1/2} and 1 not in [0, 1) and 1/2 not in Int",
        "not (1 = 2 and 1/0 = 1)",
        "1 = 1 or log(0) = 1",
        "exists x in Real: x^2 = 4",
        "not (forall n in Nat: n^2 < 50)",
        "[0, 1] != [0, 1)",
        "9^9^9 > 9^9^8",
    ],
)
def test_true_of_constants(claim):
    assert truth(claim) is True


@pytest.mark.parametrize(
    ("claim", "culprit"),
    [
        ("0 * (1/0) = 0", "1/0"),
        ("1/0 = 1 or 1 = 1", "1/0"),
        ("sqrt(1 - 2) = 1", "sqrt(1 - 2)"),
        ("gamma(0) = 1", "gamma(0)"),
        ("exists k in {1, 0}: 1/k = 1", "1/0"),
    ],
)
def test_names_the_undefined_term(claim, culprit):
    with pytest.raises(Undefined) as fault:
        truth(claim)
    assert show(closed(fault.value.term, fault.value.bindings)) == culprit


@pytest.mark.parametrize(
    "claim",
    [
        "sqrt(2)^2 = 2",
        "1/(sqrt(2)^2 - 2) > 0",
        "9^9^9^9 > 1",
        "sum(i for i in {1..10^12}) > 0",
        "sum(sum(sum(i j k for i in {1..999}) for j in {1..999}) for k in {1..999}) > 0",
        "forall x in Real: x^2 >= 0",
        "integral(x, x, 0, 1) = 1/2",
    ],
)
def test_says_when_it_cannot_tell(claim):
    with pytest.raises(CannotTell):
        truth(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "E[X] = 1/2 and Var(Y) = 3/16 and Cov(X, Y) = 1/8",
        "P(Y = 1 | X = 1) = 1/2 and P(X = 1 | Y >= 1) = 1",
        "E[E[Y | X]^2] = 1/8",
        "E[1/(2 - X)] = 3/4",
        "P(Y = 1 | X = 2) P(X = 2) = 0",
        "not (P(Y = 1 | X = 2) = 1 and 1 = 2)",
        "not independent(X, Y) and independent(X, Y | X)",
        "X ~ Bernoulli(1/2)",
        "H(X, Y) > H(X)",
        "E[Y | exp(X)] <= 1/2",
    ],
)
def test_true_of_a_law(claim):
    assert in_pair(claim, outcome=1) is True


def test_a_conditional_is_read_at_the_outcome():
    assert [in_pair("E[Y | X] = 0", outcome) for outcome in range(3)] == [True, False, False]


@pytest.mark.parametrize("claim", ["P(Y = 1 | X = 2) = 1", "0 * E[1/Y | X = 2] = 0"])
def test_a_null_value_leaves_its_conditionals_open(claim):
    with pytest.raises(CannotTell):
        in_pair(claim)


def test_a_null_event_is_undefined():
    with pytest.raises(Undefined):
        in_pair("P(Y = 1 | X >= 2) = 1")


@pytest.mark.parametrize(
    "text",
    [
        "let top = argmax(k^2 for k in {-1, 1});  have top = -1",
        "random X : Nat -> Real;  have iid(X)",
        "fix f : Real -> Real;  have f(0) = 0",
    ],
)
def test_an_empty_model_settles_nothing_that_it_leaves_out(text):
    with pytest.raises(CannotTell):
        evaluate(obligation(text).claim, Model())
