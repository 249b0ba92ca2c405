import pytest
from models.model_cases import obligation

from proofcheck.models.instantiate import Verification, hunt, verify
from proofcheck.models.replay import replay

BITS = "random X, Y in {0, 1};  "
SAMPLE = (
    "fix n in Nat;  fix mu, v in Real;  assume n >= 2;  random X : {1..n} -> Real;  "
    "assume iid(X), E[X_1] = mu, Var(X_1) = v;  let M = sum(X_i for i in {1..n})/n;  "
)


@pytest.mark.parametrize(
    "text",
    [
        "fix p in [0, 1];  random B ~ Bernoulli(p);  have P(B = 1) >= 10^(-12) or p = 0",
        "fix a in (0, inf);  have a + 9/a >= 6.000000000001",
        "event A, B, C;  assume independent(A, B), independent(A, C), independent(B, C);  "
        "have P(A, B, C) = P(A) P(B) P(C)",
        "fix m in Int;  have sum(i for i in {1..m}) = m (m + 1)/2",
        "let S = {a, b, c};  fix f : S -> S;  have f(f(a)) = a or f(f(a)) = f(a)",
        "fix u : Nat -> [0, inf);  assume forall j in Nat: u(j + 1) <= u(j)/2;  "
        "have u(2) <= u(0)/8",
        "random X : Nat -> Real;  assume forall i in Nat: E[X_i] = 1;  have X_1 = X_2",
        "fix a, b in Real;  fix f : [a, b] -> Real;  have a <= b and f(a) = f(a)",
    ],
)
def test_finds_needles_and_never_verifies_them(text):
    question = obligation(text)
    assert replay(question, hunt(question)) is not None
    result = verify(question)
    assert result.bound is None
    assert not result.complete


@pytest.mark.parametrize(
    "text",
    [
        "event A, B;  have P(A | B) > P(A) implies P(B | A) > P(B)",
        f"{BITS}assume Cov(X, Y) = 0;  have independent(X, Y)",
        f"{BITS}have P(Y = 1 | X = 1) + P(Y = 0 | X = 1) = 1",
        "fix p in [0, 1];  random B ~ Binomial(3, p);  have Var(B) = 3 p (1 - p)",
    ],
)
def test_with_nothing_unspecified_it_is_a_proof(text):
    assert verify(obligation(text)) == Verification(complete=True)


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("finite set S;  random X in S;  have max(P(X = x) for x in S) >= 1/card(S)", 3),
        ("set S;  random X in S;  have exists x in S: P(X = x) > 0", 3),
        (
            "finite set S, C;  random X in S;  random Y in C;  fix g : S -> C;  "
            "let best(x) = argmax(P(Y = y | X = x) for y in C);  "
            "have P(best(X) != Y) <= P(g(X) != Y)",
            3,
        ),
        ("random X in Real;  have Var(abs(X)) <= Var(X)", 3),
        (f"{SAMPLE}have E[sum((X_i - M)^2 for i in {{1..n}})] = (n - 1) v", 3),
        ("fix n in Nat;  assume n >= 30;  have sum(1 for i in {1..n}) = n", 31),
        ("fix n in Nat;  have n >= 5 implies 2^n > n^2", 6),
    ],
)
def test_the_bound_is_past_the_smallest_model(text, bound):
    assert verify(obligation(text)) == Verification(bound=bound)


@pytest.mark.parametrize(
    "text",
    [
        # False for some version of the conditional law, though in no model for every version.
        f"{BITS}assume P(X = 1) = 0, P(Y = 1) = 0;  have P(Y = 1 | X = 1) = 0",
        # The hypotheses have no finite model, so every size is vacuous.
        "set S;  fix w : S -> Real;  assume forall x in S: exists y in S: w(y) > w(x);  have false",
        # The points of an unspecified set may be anything.
        "finite set S, T;  have not (S subset T)",
        "random U ~ Uniform(0, 1);  have E[U] = 2",
        "fix n in Nat;  assume n >= 30;  event A : {1..n};  have P(forall i in {1..n}: A_i) <= 1",
    ],
)
def test_gives_up_with_a_reason(text):
    assert verify(obligation(text)).reason


def test_sizes_too_small_for_a_conditional_law_verify_nothing():
    text = "random N ~ Uniform({1..3});  random K in Nat;  assume K | N ~ Binomial(N, 1/3);  "
    result = verify(obligation(f"{text}have E[K] = 1/2"))
    assert result.bound is None
    assert not result.complete


def test_a_counterexample_just_past_the_smallest_model_is_found():
    question = obligation("fix n in Nat;  assume n >= 8;  have n! <= 4^n")
    assert replay(question, verify(question).model) is not None
