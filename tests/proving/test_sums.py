"""Each valid step about finite sums, products and extrema, beside a near miss."""

import pytest
from paired_claims import check_pair, is_proved

from proofcheck.proving.catalogue import in_force
from proofcheck.proving.problem import Cost

NUMBERS = """
fix n, m in Nat
fix z in Int
fix r, s in Real
fix u in [0, 1]
fix a, b : Int -> Real
fix w : Int, Int -> Real
fix p : {1..n} -> [0, 1]
let A = sum(a_i for i in {1..n})
"""
FAMILY = """
fix n in Nat
fix t in Real
assume n >= 2
random X : {1..n} -> Real
let V = sum(X_i for i in {1..n})
"""
VALUES = """
finite set S, T
random X in S
random Y in T
fix f : S -> Real
fix g : S -> T
let best(x) = argmax(P(Y = y | X = x) for y in T)
"""


@pytest.mark.parametrize(
    "template",
    [
        "<<n >= 1 // true>> implies sum(1/n for i in {1..n}) = 1",
        "sum(i for i in {1..<<n}) = n (n + 1)/2 // z}) = z (z + 1)/2>>",
        "sum(i for i in {5..2}) = <<0 // -7>>",
        "sum(i^2 for i in {1..1000}) = <<333833500 // 333833501>>",
        "<<r != s // true>> implies sum(x for x in {r, s}) = r + s",
        "<<m <= n // true>> implies sum(a_i 1{i = m} for i in {0..n}) = a_m",
        "sum(a_{<<n + 1 // n>> - i} for i in {1..n}) = A",
        "sum(a_i - a_{i - 1} for i in {1..n}) = a_n - <<a_0 // a_1>>",
        "sum(1/(i (i + 1)) for i in {1..n}) = <<n // 1>>/(n + 1)",
        "<<n >= 1 // true>> implies A = a_n + sum(a_i for i in {1..n - 1})",
        "(1 - r) sum(r^i for i in {0..n}) = 1 - r^(<<n + 1 // n>>)",
        "sum(i 2^i for i in {1..n}) = (n - 1) 2^(n + 1) + <<2 // 1>>",
        "sum(i binom(n, i) u^i (1 - u)^(n - i) for i in {0..n}) = <<n // 1>> u",
        "<<n >= 1 // true>> implies sum((-1)^i binom(n, i) for i in {0..n}) = 0",
        "sum(binom(n, i)^2 for i in {<<0 // 1>>..n}) = binom(2 n, n)",
        "sum(sum(w(i, j) for j in {1..i}) for i in {1..n})"
        " = sum(sum(w(i, j) for i in {<<j..n // 1..j>>}) for j in {1..n})",
        "A^2 = sum(a_i^2 for i in {1..n})"
        " + <<2 // 1>> sum(sum(a_i a_j for j in {1..n} if i < j) for i in {1..n})",
        "sum(<<a_i^2 // a_i>> for i in {1..n}) = 0 implies (forall i in {1..n}: a_i = 0)",
        "card({i in {1..n} : i != m}) <<>= n - 1 // = n - 1>>",
        "prod(r a_i for i in {1..n}) = <<r^n // r>> prod(a_i for i in {1..n})",
        "prod(2 i for i in {1..n}) = <<2^n // 2>> n!",
        "log(prod(exp(a_i) for i in {1..n})) = <<A // n A>>",
        "prod(1 - p_i for i in {1..n}) <<>= // =>> 1 - sum(p_i for i in {1..n})",
        "n >= 1 implies max(a_i for i in {1..n}) >= <<A/n // A>>",
        "n >= 1 implies max(<<2 a_i for i in {1..n}) = 2 // r a_i for i in {1..n}) = r>>"
        " max(a_i for i in {1..n})",
        "n >= 1 implies (exists i in {1..n}: n a_i <<>= A // > A>>)",
    ],
)
def test_algebra(template):
    check_pair(NUMBERS, template)


@pytest.mark.parametrize(
    ("hypothesis", "template"),
    [
        ("iid(X)", "E[sum((X_i - V/n)^2 for i in {1..n})] = (<<n - 1 // n>>) Var(X_1)"),
        ("iid(X)", "P(<<max // min>>(X_i for i in {1..n}) <= t) = P(X_1 <= t)^n"),
        ("independent(X)", "E[exp(t V)] = prod(E[exp(t <<X_i // X_1>>)] for i in {1..n})"),
        ("iid(X)", "P(sum(1{X_i > t} for i in {1..n}) = <<n // 1>>) = P(X_1 > t)^n"),
        ("true", "E[max(X_i for i in {1..n})] <<>= // =>> max(E[X_i] for i in {1..n})"),
        ("true", "P(exists i in {1..n}: X_i > t) <<<= // =>> sum(P(X_i > t) for i in {1..n})"),
        (
            "forall i in {1..n}: forall j in {1..n}: i != j implies Cov(X_i, X_j) = 0",
            "Var(V) = <<1 // n>> sum(Var(X_i) for i in {1..n})",
        ),
    ],
)
def test_families(hypothesis, template):
    check_pair(f"{FAMILY}assume {hypothesis}", template)


@pytest.mark.parametrize(
    "template",
    [
        "sum(f(x) <<P(X = x) // P(X = x)^2>> for x in S) = E[f(X)]",
        "P(best(X) != Y) <<<= // =>> P(g(X) != Y)",
        "max(P(X = x) for x in S) >= 1/<<card(S) // 3>>",
    ],
)
def test_sums_over_values(template):
    check_pair(VALUES, template)


def test_a_random_length_must_be_independent():
    context = "random X : Nat -> Real\nrandom N in Nat\nassume iid(X)\n"
    claim = "E[sum(X_i for i in {1..N})] = E[N] E[X_1]"
    assert is_proved(context + "assume independent(N, X)", claim)
    assert not is_proved(context, claim)


def test_a_product_factors_only_by_independence():
    context = FAMILY + "assume independent(X)"
    claim = "E[prod(X_i for i in {1..n})] = prod(E[X_i] for i in {1..n})"
    assert is_proved(context, claim, Cost.LOW, in_force(["independence"]))
    assert not is_proved(context, claim, Cost.LOW, in_force(["linearity"]))
