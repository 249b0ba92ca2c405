"""Each valid step about a named law, beside a near miss."""

import pytest
from paired_claims import check_pair, is_proved

from proofcheck.proving.catalogue import in_force

NUMBERS = "fix a, b, t in (0, inf)\nfix s, m in Real\nfix p in [0, 1]\nfix n, k in Nat\n"


def apart(first, second):
    return f"{NUMBERS}random X ~ {first}\nrandom Y ~ {second}\nassume independent(X, Y)"


def sample(law):
    return f"{NUMBERS}assume n >= 2\nrandom X : {{1..n}} -> Real\nassume iid(X), X_1 ~ {law}"


NORMAL = apart("Normal(m, a)", "Normal(0, 1)")
EXPONENTIAL = apart("Exponential(a)", "Exponential(b)")
UNIFORM = apart("Uniform(0, 1)", "Uniform(0, 1)")
POISSON = apart("Poisson(a)", "Poisson(b)")
BINOMIAL = apart("Binomial(n, p)", "Binomial(k, p)")
NOISY = NUMBERS + "random X ~ Normal(0, 1)\nrandom Y in Real\nassume Y | X ~ Normal(X, 1)"
PRIOR = NUMBERS + "random X ~ Gamma(a, b)\nrandom Y in Nat\nassume Y | X ~ Poisson(X)"
OPEN = "random X in Nat"
SEQUENCE = NUMBERS + "random X : Nat -> Real\nassume iid(X), E[X_1] = m, Var(X_1) = a"


@pytest.mark.parametrize(
    ("context", "template"),
    [
        (NORMAL, "E[(X - m)^4] = <<3 // 1>> a^2"),
        (NORMAL, "X - 2 Y ~ Normal(m, a + <<4 // 2>>)"),
        (NORMAL, "P(X < Y) = Phi(<<-m // m>>/sqrt(a + 1))"),
        (NORMAL, "(X - <<m // 0>>)^2/a ~ Gamma(1/2, 1/2)"),
        (NORMAL, "E[Y | X + Y] = (X + Y - m)/<<(a + 1) // 2>>"),
        (NORMAL, "independent(X + Y, X - <<a // 1>> Y)"),
        (NORMAL, "Y <<!= // <=>> 0"),
        (EXPONENTIAL, "P(X < Y) = <<a // b>>/(a + b)"),
        (EXPONENTIAL, "<<min // max>>(X, Y) ~ Exponential(a + b)"),
        (EXPONENTIAL, "E[exp(s X)] = a/(a <<- // +>> s)"),
        (EXPONENTIAL, "E[exp(2 a X) 1{X < 1}] = exp(a) <<- // +>> 1"),
        (EXPONENTIAL, "<<ceil // floor>>(X) ~ Geometric(1 - exp(-a))"),
        (EXPONENTIAL, "0 E[<<exp(a X) // exp(a X/2)>>] = 1"),
        (UNIFORM, "-log(X)/a ~ Exponential(<<a // 1/a>>)"),
        (UNIFORM, "P(X^2 + Y^2 <= 1) = pi/<<4 // 3>>"),
        (UNIFORM, "0 E[Y/<<X // sqrt(X)>>] = 1"),
        (POISSON, "X <<+ // ->> Y ~ Poisson(a + b)"),
        (POISSON, "E[X | X + Y = n] = n <<a // b>>/(a + b)"),
        (BINOMIAL, "X + Y ~ Binomial(n <<+ // *>> k, p)"),
        (BINOMIAL, "P(X >= 1) = 1 - <<(1 - p) // p>>^n"),
        (NOISY, "Y ~ Normal(0, <<2 // 1>>)"),
        (NOISY, "E[X | Y] = Y/<<2 // 1>>"),
        (PRIOR, "X | Y = k ~ Gamma(a + k, <<b + 1 // b>>)"),
        (sample("Exponential(a)"), "sum(X_i for i in {1..n}) ~ Gamma(n, <<a // n a>>)"),
        (sample("Uniform(0, a)"), "E[max(X_i for i in {1..n})] = <<n // 1>> a/(n + 1)"),
        (OPEN, "E[X] = sum(P(X >= i) for i in {<<1 // 0>>..inf})"),
        (SEQUENCE, "limit(P(abs(sum(X_i for i in {1..r})/r - <<m // s>>) > t), r, inf) = 0"),
    ],
)
def test_steps(context, template):
    check_pair(context, template)


@pytest.mark.parametrize("claim", ["X + Y ~ Normal(0, 2)", "E[X Y] = 0", "P(X < Y) = 1/2"])
def test_laws_alone_make_nothing_independent(claim):
    context = "random X, Y ~ Normal(0, 1)"
    assert not is_proved(context, claim)
    assert is_proved(context + "\nassume independent(X, Y)", claim)


def test_independence_must_be_cited():
    claim = "P(X < Y) = a/(a + b)"
    assert not is_proved(EXPONENTIAL, claim, rules=in_force(["linearity"]))
    assert is_proved(EXPONENTIAL, claim, rules=in_force(["linearity", "independence"]))
