"""Each valid step of calculus, beside a near miss."""

import pytest
from paired_claims import check_pair, is_proved

from proofcheck.proving.problem import Cost

NUMBERS = """
fix x, y, c in Real
fix a, b in (0, inf)
fix p in (0, 1)
fix n, k in Nat
fix j in Int
fix f, g : Real -> Real
"""


@pytest.mark.parametrize(
    "template",
    [
        "gamma(a + 1) = <<a // (a + 1)>> gamma(a)",
        "gamma(5/2) = <<3 // 5>> sqrt(pi)/4",
        "binom(n + 1, j + 1) = binom(n, j) + binom(n, <<j + 1 // j - 1>>)",
        "<<k <= n // true>> implies binom(n, k) > 0",
        "cos(x + y) = cos(x) cos(y) <<- // +>> sin(x) sin(y)",
        "sin(x/2)^2 = (1 <<- // +>> cos(x))/2",
        "cos(<<n // x>> pi)^2 = 1",
        "sin(5 pi/12) = (sqrt(6) <<+ // ->> sqrt(2))/4",
        "Phi(x) + Phi(<<-x // x>>) = 1",
        "arctan(a) + arctan(1/a) = <<pi/2 // pi>>",
        "diff(a^a, a) = a^a <<(1 + log(a)) // log(a)>>",
        "diff(abs(x), x) = <<sign(x) // 1>>",
        "diff(x abs(x), x) = 2 <<abs(x) // x>>",
        "diff(f(x) g(x), x) = diff(f(x), x) g(x) <<+ // ->> f(x) diff(g(x), x)",
        "diff(integral(exp(u^2), u, 0, x^2), x) = <<2 x // 1>> exp(x^4)",
        "diff(sum((f(i) - x)^2 for i in {1..n}), x, 2) = <<2 n // 2>>",
        "integral(abs(u - <<p), u, 0, 1) = p^2 - p // x), u, 0, 1) = x^2 - x>> + 1/2",
        "integral(exp(-c u), u, 0, inf) <<> // <>> 0",
        "integral(u^n exp(-u), u, 0, inf) = <<n // (n + 1)>>!",
        "integral(integral(8 u v 1{v < u}, v, 0, 1), u, 0, 1) = <<1 // 2>>",
        "integral(exp(u^2), u, 0, 1) ~= <<1.4627 // 1.4626>>",
        "integral(f(u), u, x, y) + integral(f(u), u, <<y, c // c, y>>) = integral(f(u), u, x, c)",
        "integral(f(2 u), u, 0, 1) = integral(f(u), u, 0, 2)/<<2 // 1>>",
        "sum(x^i/i! for i in {<<0 // 1>>..inf}) = exp(x)",
        "sum(1/(i (i + 1)) for i in {1..inf}) = <<1 // 1/2>>",
        "sum(f(i) for i in {1..inf}) = sum(f(<<i + 1 // i + 2>>) for i in Nat)",
        "prod(1 - 1/i^2 for i in {2..inf}) = <<1/2 // 1>>",
        "limit((1 + x/m)^m, m, inf) = <<exp(x) // 1>>",
        "limit((<<a m + 1)/(a // c m + 1)/(c>> m + 2), m, inf) = 1",
        "limit(m!/(sqrt(<<2 // 1>> pi m) (m/e)^m), m, inf) = 1",
        "limit((1 - cos(u))/u^2, u, 0) = <<1/2 // 1>>",
    ],
)
def test_identities(template):
    check_pair(NUMBERS, template)


@pytest.mark.parametrize(
    "template",
    [
        "<<sin(a) >= a - a^3/6 // sin(a) >= a - a^3/7>>",
        "<<exp(a) >= 1 + a + a^2/2 // exp(x) >= 1 + x + x^2/2>>",
        "-p log(p) - (1 - p) log(1 - p) <<<= // <>> log(2)",
        "exp(x) + exp(-x) <= 2 exp(x^2/<<2 // 3>>)",
        "cos(p) > <<0.54 // 0.55>> p",
        "1 - Phi(<<a) <= exp(-a^2 // x) <= exp(-x^2>>/2)/2",
    ],
)
def test_inequalities(template):
    check_pair(NUMBERS, template, Cost.MIDDLE)


@pytest.mark.parametrize(
    "template",
    [
        "integral(<<1/u // 1/sqrt(u)>>, u, 0, 1)",
        "integral(<<1/u^2 // u/u>>, u, -1, 1)",
        "integral(<<u // 1>>/(1 + u^2), u, -inf, inf)",
        "integral(1/(u log(u)^<<1 // 2>>), u, 2, inf)",
        "sum(1/i^<<1 // 3>> for i in {1..inf})",
        "sum((-1)^i/<<1 // (i + 1)>> for i in Nat)",
        "limit(abs(u)/<<u // 1>>, u, 0)",
        "diff(<<1 // u>> abs(u), u = 0)",
    ],
)
def test_presupposing_what_diverges_is_a_contradiction(template):
    check_pair("", f"0 ({template}) = 1")


def test_a_telescoping_series_keeps_its_limit():
    assert not is_proved(NUMBERS, "sum(f(i) - f(i + 1) for i in Nat) = f(0)", Cost.HIGH)


def test_the_derivative_of_an_integral_needs_continuity():
    assert not is_proved(NUMBERS, "diff(integral(f(u), u, 0, x), x) = f(x)", Cost.HIGH)
