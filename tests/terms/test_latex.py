import pytest
from expressions import read_expression
from flint import fmpq
from random_terms import DECLARATIONS, SYMBOLS, RandomTerms

from proofcheck.terms import build
from proofcheck.terms.binding import bind, fresh
from proofcheck.terms.latex import latex, latex_sides
from proofcheck.terms.latex_names import latex_name
from proofcheck.terms.ops import Op


def read(text):
    return read_expression(text, DECLARATIONS)


@pytest.mark.parametrize("maker", ["number", "set", "claim"])
def test_reading_the_latex_gives_the_term(maker):
    for seed in range(120):
        term = getattr(RandomTerms(seed), maker)(depth=1 + seed % 4)
        assert read(latex(term)) is term, (seed, latex(term))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a/2)^2 - (b + 1)^n", r"\left(\frac{a}{2}\right)^{2} - (b + 1)^{n}"),
        ("2 * 3 a b", r"2 \cdot 3 a b"),
        ("2 (1/3)", r"2 \cdot \tfrac{1}{3}"),
        ("exp(-a) + exp(a/2)", r"e^{-a} + \exp\left(\frac{a}{2}\right)"),
        ("E[X 1{Y > 0} | F]", r"\mathbb{E}[X \, \mathbf{1}\{Y > 0\} \mid F]"),
        ("P(X > 0 and Y > 0)", r"\mathbb{P}(X > 0, Y > 0)"),
        ("P(A and not C)", r"\mathbb{P}(A \cap C^{c})"),
        ("P(exists i in {1..n}: V_i)", r"\mathbb{P}\left(\bigcup_{i = 1}^{n} V_{i}\right)"),
        ("a sum(U_i for i in {1..n})", r"a \, \sum_{i = 1}^{n} U_{i}"),
        ("sum(U_i for i in Nat) a", r"\left(\sum_{i = 0}^{\infty} U_{i}\right) \, a"),
        ("integral(x + 1, x, 0, 1)", r"\int_{0}^{1} (x + 1) \, dx"),
        ("diff(f(a), a)", r"\frac{d}{da} \, f(a)"),
        ("independent(X, Y | F)", r"X \perp Y \mid F"),
        (
            "1 if a > 0 else 2",
            r"\begin{cases} 1 & \text{if } a > 0 \\ 2 & \text{otherwise} \end{cases}",
        ),
    ],
)
def test_layout(text, expected):
    assert latex(read(text)) == expected
    assert read(expected) is read(text)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eta", r"\eta"),
        ("risk", r"\mathrm{risk}"),
        (r"\hat{theta}_n", r"\hat{\theta}_{n}"),
        (r"\hat{\mathcal{X}}", r"\hat{\mathcal{X}}"),
        ("h_Bayes", r"h_{\mathrm{Bayes}}"),
        ("g_1^*", r"g_{1}^{*}"),
        ("a_b_c", r"\mathrm{a\_b\_c}"),
        (r"\href", r"\mathrm{href}"),
    ],
)
def test_names(name, expected):
    assert latex_name(name) == expected


def test_a_relation_is_cut_at_its_sign():
    assert latex_sides(read("a + b <= 1")) == ("a + b", r"\le", "1")
    assert latex_sides(read("a < 1 or A")) == (r"a < 1 \text{ or } A", "", "")


def test_terms_that_only_the_checker_makes():
    x, variable = SYMBOLS["X"], fresh(build.REAL, [])
    at = bind(Op.AT, variable, x, build.expect(build.mul(variable, x)))
    assert latex(at) == r"\left. \mathbb{E}[x X] \right|_{x = X}"
    assert latex(build.number(fmpq(-1, 3))) == r"-\tfrac{1}{3}"
