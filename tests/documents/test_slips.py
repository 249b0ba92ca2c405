"""Slips, each with the correction that its author would paste. They are model-labelled."""

import pytest

from proofcheck.documents.checker import check_document

EXPONENTIAL = r"Let $T \sim \mathrm{Exp}(\lambda)$ and $t > 0$. Then "


def corrections(page):
    return [step.finding.mends[0].corrected for step in check_document("page.md", page).faults()]


@pytest.mark.parametrize(
    ("lead", "formula", "wrong", "right"),
    [
        ("", r"\int_0^1 g(t) (1+t)^2 dt = \int_0^1 g(t) (1 @ 2t + t^2) dt", "-", "+"),
        ("", r"\int_0^\infty t r e^{-rt} dt = r \int_0^\infty t e^{@rt} dt", "", "-"),
        ("", r"\int_a^b (x-c)^2 dx = \left[ \tfrac13 (x@c)^3 \right]_a^b", "+", "-"),
        ("", r"\lim_{n\to\infty} (1 + c/n)^{2n} = e^{@c}", "3", "2"),
        ("", r"\frac{2}{2u - 2v} = \frac{1}{u - @}", "u", "v"),
        (
            r"Let $S = \sum_{i=1}^n \sum_{j=1}^n u_i v_j$. Then ",
            r"S = \sum_{j=1}^n v_j \sum_{i=1}^n u_@",
            "j",
            "i",
        ),
        ("", r"(x+1)^2 @ x^2 + 2x + 2", r"\ge", r"\le"),
        ("", r"3 \times 4 = @", "13", "12"),
        (EXPONENTIAL, r"F_T(t) = 1 @ e^{-\lambda t}", "+", "-"),
        (
            r"Let $K \sim \mathrm{Poisson}(\lambda)$. Then ",
            r"p_K(1) = \lambda e^{@\lambda}",
            "",
            "-",
        ),
        ("Take $g(s) = s^3$, with derivative ", r"g'(s) = @s^2", "2", "3"),
        ("It stops if both parts fail, and ", r"0.2 \cdot 0.5 = @", "0.7", "0.1"),
        ("When a new value arrives, ", r"(m+1) u = m u @ u", "-", "+"),
    ],
)
def test_a_slip_is_corrected_as_it_was_typed(lead, formula, wrong, right):
    slipped, meant = (formula.replace("@", text) for text in (wrong, right))
    assert corrections(f"{lead}$${slipped}$$") == [meant]
    assert check_document("page.md", f"{lead}$${meant}$$").steps[-1].verdict.accepted


def test_a_step_that_diverges_names_the_integral():
    page = r"$$\int_0^\infty r e^{-rt} dt = r \int_0^\infty e^{rt} dt$$"
    [fault] = check_document("page.md", page).faults()
    assert fault.finding.counterexample.undefined.startswith("integral(exp(r ")


def test_a_chain_after_a_goal_is_flagged_only_if_its_ends_agree():
    assert corrections("We need $$2(u+v) = 2u - 2v = v + 2u + v.$$") == ["2(u+v) = 2u + 2v"]
    assert corrections("We need $$c(u+v) = cu + cv = u + cv.$$") == []


def test_a_step_is_mended_without_a_definition_that_it_was_not_meant_to_use():
    lead = r"Let $y = a + e$. Then $$\frac{d}{da} (y - a)^2 = "
    assert corrections(lead + "-2 (y - a).$$") == []
    assert corrections(lead + "-2 (y + a).$$") == [r"\frac{d}{da} (y - a)^2 = -2 (y - a)"]


def test_the_density_of_a_law_rests_on_it():
    step = check_document("page.md", EXPONENTIAL + r"$$f_T(t) = \lambda e^{-\lambda t}.$$").steps[
        -1
    ]
    assert step.verdict.accepted
    assert any(r"T \sim" in line for line in step.finding.assumed)
    assert step.formula.left == "f_{T}(t)"


@pytest.mark.parametrize(
    "page",
    [
        r"Let $T \sim \mathrm{Exp}(\theta)$. Then $$f_T(t) = \theta e^{\theta t}.$$",
        r"Let $f_T(t) = 2t$. Let $T \sim \mathrm{Exp}(\lambda)$. Then $$f_T(t) + 1 = 2t + 1.$$",
        r"Then $2u = 2$.",
        r"So $$p(1-p) = p.$$",
        r"Indifference means $$2q - 1 = 1 - 2q.$$",
        r"The fixed point has $$s^2 + 1 = 2s + s^2.$$",
        r"As $f$ is even, $$\int_{-a}^0 f(x) dx = \int_0^a f(x) dx.$$",
        r"By symmetry $$\int_0^1 h(x) dx = \int_{-1}^0 h(x) dx = \frac12 \int_{-1}^1 h(x) dx.$$",
        r"Let $q = 1 - p$. For a fair coin $$p q + q^2 = p q + p^2.$$",
        r"Since $I$ is an indicator, $$I^2 + I = 2I.$$",
        r"$$\log (u - v)^2 = 2 \log (u - v)$$",
        r"$$\int_0^\infty e^{st} e^{-rt} dt = \frac{1}{r - s}$$",
        r"$$\sum_{i=1}^n (u_i - v_i) + w - w = \sum_{i=1}^n (u_i - v_i) = 0$$",
    ],
)
def test_missing_context_is_no_slip(page):
    assert corrections(page) == []


@pytest.mark.parametrize(
    "formula",
    [
        r"\sum_{k=0}^\infty 2^k = 17",
        r"\sum_{k=0}^\infty (-1)^k = \frac12",
        r"\int_{-1}^1 x^{-2}\,dx = -2",
        r"\lim_{n\to\infty} (-1)^n = 1",
    ],
)
def test_what_diverges_is_not_proved_equal_to_anything(formula):
    (step,) = check_document("page.md", f"We have ${formula}$.").steps
    assert step.verdict.value == "unknown"
    assert "defined in no model" in step.finding.message


def test_an_empty_bracket_after_a_primed_name_costs_only_its_own_step():
    steps = check_document("page.md", r"We have $\ell'() = k/q$. Also $1 + 1 = 2$.").steps
    assert [step.verdict.accepted for step in steps] == [False, True]
