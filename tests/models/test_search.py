import pytest
from flint import fmpq
from models.model_cases import model_of, obligation

from proofcheck.models.display import describe, summary
from proofcheck.models.instantiate import hunt
from proofcheck.models.replay import replay
from proofcheck.models.search import Effort, Search, search
from proofcheck.models.shrink import complexity, shrink

REALS = "random X, Y in Real;  "
SAMPLE = "fix n in Nat;  assume n >= 2;  random X : {1..n} -> Real;  assume iid(X);  "
ON_A_SET = "finite set S;  random X in S;  "


def counterexample(question):
    found = search(question, Effort.QUICK).model or search(question, Effort.THOROUGH).model
    return found or hunt(question)


@pytest.mark.parametrize(
    "text",
    [
        f"{REALS}assume independent(X, Y);  have Var(X Y) = Var(X) Var(Y)",
        f"{REALS}have Cov(X, Y) = 0 implies independent(X, Y)",
        f"{REALS}assume Var(X) = 2, Var(Y) = 5, Cov(X, Y) = 1;  have Var(X - Y) = 9",
        f"{REALS}assume X <= Y;  have Var(X) <= Var(Y)",
        "random X, N, Y in Real;  assume Y = 2 X + N, independent(X, N);  have E[X | Y] = Y/2",
        "random X, Y, Z in {0, 1};  assume independent(X, Y | Z);  have independent(X, Y)",
        "random X, Y ~ Bernoulli(1/3);  have P(X = Y) >= 1/2",
        "random K ~ Bernoulli(1/4);  random Y in Real;  "
        "assume E[Y | K] = 2 + 4 K, Var(Y | K) = 1 + 2 K;  have Var(Y) = 3/2",
        "event D, T;  assume P(D) = 0.01, P(T | D) = 0.95;  have P(D | T) = 0.95",
        f"{SAMPLE}assume E[X_1] = 2, Var(X_1) = 3;  have Var(sum(X_i for i in {{1..n}})) = 3 n^2",
        "random X : Nat -> Real;  assume iid(X);  have E[X_3 X_7] = E[X_3^2]",
        "field F, G;  random X in Real;  assume G subset F;  have E[E[X | G] | F] = E[X | F]",
        f"{ON_A_SET}have H(X) <= 4",
        f"{ON_A_SET}have max(P(X = x) for x in S) >= 1/30",
        "let top = argmax(k^2 for k in {-1, 1});  have top = -1",
        "let top = argmax(k^2 for k in {-1, 1});  have top = 1",
        "fix n in Nat;  have sum(1/i for i in {1..n}) <= 5",
        "random X in [0, 1];  fix t in (0, inf);  have E[exp(t (X - E[X]))] <= exp(t^2/9)",
        "finite set S;  fix p, q : S -> (0, 1];  "
        "assume sum(p(x) for x in S) = 1, sum(q(x) for x in S) = 1;  "
        "have sum(p(x) log(p(x)/q(x)) for x in S) = sum(q(x) log(q(x)/p(x)) for x in S)",
        "fix f : Real -> Real;  random X in Real;  "
        "assume forall x in Real: forall y in Real: (x < y implies f(x) < f(y));  "
        "have E[f(X)] = f(E[X])",
    ],
)
def test_refutes_without_the_solver_choosing_the_model(text):
    question = obligation(text)
    model = search(question, Effort.QUICK).model or search(question, Effort.THOROUGH).model
    assert model is not None
    smaller = shrink(question, model)
    assert replay(question, smaller) is not None
    assert complexity(smaller) <= complexity(model)


@pytest.mark.parametrize(
    "text",
    [
        f"{REALS}have E[X Y]^2 <= E[X^2] E[Y^2]",
        f"{REALS}have Var(Y) = E[Var(Y | X)] + Var(E[Y | X])",
        f"{SAMPLE}have Var(sum(X_i for i in {{1..n}})) = n Var(X_1)",
        f"{ON_A_SET}have H(X) <= log(card(S))",
        "fix x, y in (0, inf);  have log(x y) = log(x) + log(y)",
        "random X, Y in {0, 1, 2};  have P(Y = 1, X = 2) = P(Y = 1 | X = 2) P(X = 2)",
    ],
)
def test_true_claims_pass(text):
    result = search(obligation(text), Effort.THOROUGH)
    assert result.model is None
    assert result.passed >= 10


def test_nothing_passes_under_contradictory_hypotheses():
    text = "event A, B;  assume P(A) = 0.7, P(B) = 0.6, P(A and B) = 0.2;  have false"
    assert search(obligation(text), Effort.THOROUGH) == Search(model=None, passed=0)


def test_a_continuous_law_has_no_finite_model():
    question = obligation("random U ~ Uniform(0, 1);  have E[U] = 2")
    assert search(question, Effort.THOROUGH) == Search(model=None, passed=0)


def test_the_same_question_gets_the_same_answer():
    question = obligation(f"{REALS}have E[X | Y] = E[Y | X]")
    first = describe(question, search(question, Effort.QUICK).model)
    search(obligation(f"{REALS}have E[X] = E[Y]"), Effort.QUICK)
    assert describe(question, search(question, Effort.QUICK).model) == first


def shown(text):
    question = obligation(text)
    return describe(question, shrink(question, counterexample(question)))


def test_the_smallest_law_is_a_fair_coin():
    result = shown("random X in Real;  have E[X^2] = E[X]^2")
    assert [(table.columns, table.rows) for table in result.tables] == [
        (("X", "P"), (("0", "1/2"), ("1", "1/2")))
    ]
    assert summary(result) == "left is 1/2, right is 1/4"


@pytest.mark.parametrize(
    ("text", "values", "line"),
    [
        ("fix x in Real;  have sqrt(x^2) = x", {"x": "-1"}, "left is 1, right is -1"),
        ("fix n in Nat;  have n! <= 4^n", {"n": "9"}, "left is 362880, right is 262144"),
        ("fix x in Real;  have x = exp(log(x)) = x", {"x": "0"}, "log(x) is undefined"),
        ("fix p in [0, 1];  have (977 p - 331)^2 > 0", {"p": "331/977"}, "both sides are 0"),
        ("have forall x in Real: x^2 > 0", {"x": "0"}, "both sides are 0"),
        (
            f"{ON_A_SET}have H(X) <= log(4)",
            {"S": "{1, 2, 3, 4, 5}"},
            "left is about 1.6094, right is about 1.3863",
        ),
        (
            "have pi = 3.14159265",
            {},
            "left is about 3.141592654, right is 3.14159265",
        ),
        ("random V ~ Bernoulli(1/2);  have V = V^2/V = V", {}, "V^2/V is undefined where V = 0"),
    ],
)
def test_minimal_counterexamples(text, values, line):
    result = shown(text)
    assert (dict(result.values), summary(result)) == (values, line)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("random X in Real;  have P(X > 0) + P(X < 0) = 1", "it relies on a tie: X = 0"),
        ("event A, B;  have P(A and B) = P(A | B) P(B) <= P(B)", "P(B) is 0"),
        (
            "fix a in [0, inf);  let pick(t) = argmax(t y for y in {-1, 1});  have pick(a) = 1",
            "a tie: pick may pick any of {-1, 1}, and picks -1",
        ),
    ],
)
def test_names_the_tie_or_the_zero(text, note):
    assert shown(text).notes == (note,)


def test_a_draft_whose_repair_broke_a_guarded_hypothesis_does_not_count():
    text = (
        "finite set S;  fix f : S -> S;  fix y in S;  "
        "assume forall a in S: forall b in S: f(a) = f(b) implies a = b;  "
        "assume forall a in S: f(a) != y;  have f(y) = f(y)"
    )
    assert search(obligation(text), Effort.MODERATE) == Search()


def test_a_named_moment_follows_the_law_as_it_shrinks():
    question = obligation(
        "random X in Real;  fix m, s in Real;  fix t in (0, inf);  "
        "assume E[X] = m, E[X^2] = s;  have P((X - m)^2 >= t) <= E[(X - m)^2]/t^2"
    )
    third = fmpq(1, 3)
    large = model_of(question, (third,) * 3, X=(-30, 0, 900), m=290, s=270300, t=900)
    assert replay(question, large)
    small = shrink(question, large)
    assert len(small.weights) == 2
    assert max(map(abs, small.values.values())) <= 50
