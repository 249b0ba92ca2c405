"""Each rejected model differs from an accepted one in a single respect."""

import pytest
from flint import fmpq
from models.model_cases import model_of, obligation

from proofcheck.models.replay import replay
from proofcheck.models.sets import Finite

HALVES, QUARTERS = (fmpq(1, 2),) * 2, (fmpq(1, 4),) * 4
FIRST, SECOND = (0, 0, 1, 1), (0, 1, 0, 1)
BITS = "random X, Y in {0, 1};  "
FAMILY = "random X : {1..2} -> Real;  "

CASES = {
    "weights sum to one": (
        "random X in Real;  have E[X] = 7",
        {"weights": HALVES, "X": (0, 1)},
        {"weights": (1, 1)},
    ),
    "weights are not negative": (
        "random X in Real;  have E[X] = 7",
        {"weights": HALVES, "X": (0, 1)},
        {"weights": (2, -1)},
    ),
    "a constant's domain": ("fix p in (0, 1);  have p > 1", {"p": HALVES[0]}, {"p": 0}),
    "a variable's domain": (f"{BITS}have X = 5 + Y", {"X": (1,), "Y": (0,)}, {"X": (2,)}),
    "a function's default": (
        "fix f : Real -> [0, 1];  have f(0) = 1",
        {"f": ({0: 0}, 1)},
        {"f": ({0: 0}, 2)},
    ),
    "sets are inhabited": (
        "finite set S;  have card(S) > 1",
        {"S": Finite([1])},
        {"S": Finite([])},
    ),
    "failure has positive weight": (
        "random X in Real;  have X = 0",
        {"weights": HALVES, "X": (0, 1)},
        {"weights": (1, 0)},
    ),
    "what is presupposed": ("fix a in Real;  have 1/a > 0", {"a": -1}, {"a": 0}),
    "independence": (
        f"{BITS}assume independent(X, Y);  have E[X Y] = 0",
        {"weights": QUARTERS, "X": FIRST, "Y": SECOND},
        {"Y": FIRST},
    ),
    "equal laws": (
        f"{FAMILY}assume iid(X);  have X_1 = X_2",
        {"weights": QUARTERS, "X": {(1,): FIRST, (2,): SECOND}},
        {"X": {(1,): FIRST, (2,): (0, 2, 0, 2)}},
    ),
    "every member is listed": (
        f"{FAMILY}assume iid(X);  have X_1 = 5",
        {"X": {(1,): (0,), (2,): (0,)}},
        {"X": {(1,): (0,)}},
    ),
    "a given law": (
        "random X ~ Bernoulli(1/2);  have E[X] = 1",
        {"weights": HALVES, "X": (0, 1)},
        {"weights": (fmpq(1, 3), fmpq(2, 3))},
    ),
    "a conditional law": (
        f"{BITS}assume Y | X ~ Bernoulli(X);  have E[Y] = 1",
        {"weights": HALVES, "X": (0, 1), "Y": (0, 1)},
        {"Y": (1, 0)},
    ),
    "inclusion of fields": (
        "field F, G;  random X in Real;  assume G subset F;  have E[X | F] = E[X | G] + 9",
        {"weights": QUARTERS, "F": (1, 2, 3, 3), "G": FIRST, "X": FIRST},
        {"G": SECOND},
    ),
    "every version": (
        f"{BITS}have P(Y = 1 | X = 1) = 1",
        {"X": (1,), "Y": (0,)},
        {"X": (0,)},
    ),
    "a hypothesis at every real": (
        f"{BITS}assume forall t in Real: P(X <= t) = P(Y <= t);  have X = Y",
        {"weights": HALVES, "X": (0, 1), "Y": (1, 0)},
        {"Y": (1, 1)},
    ),
    "a recurrence off the table": (
        "fix u : Nat -> Real;  assume forall j in Nat: u(j + 1) <= u(j)/2;  have u(1) < 1",
        {"u": ({0: 2, 1: 1}, 0)},
        {"u": ({0: 2, 1: 1}, fmpq(1, 2))},
    ),
    "every member of an infinite family": (
        "random X : Nat -> Real;  assume forall i in Nat: E[X_i] >= 1;  have X_1 = X_2",
        {"X": {(1,): (1,), (2,): (2,)}},
        {"X": {(1,): (1,), (2,): (0,)}},
    ),
    "an algebraic tie": ("fix a in [0, 9];  have sqrt(a)^2 < 2", {"a": 2}, {"a": fmpq(199, 100)}),
}


@pytest.mark.parametrize("name", CASES)
def test_checks(name):
    text, sound, flaw = CASES[name]
    question = obligation(text)
    assert replay(question, model_of(question, **sound)) is not None
    assert replay(question, model_of(question, **sound | flaw)) is None
