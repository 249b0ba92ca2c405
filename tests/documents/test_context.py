"""What is in force at a step, and how its notation is read. The cases are model-labelled."""

import pytest

from proofcheck.cli import main
from proofcheck.documents.checker import check_document

PRODUCT = " Then $E[XY] = E[X]E[Y]$."
SIZE = " Then $|x| = x$."
FALSE_THEOREM, ITS_ECHO = "$E[X^2] = E[X]^2$.", "We have $E[X^2] - E[X]^2 = 0$."


def report(text):
    return check_document("page.tex" if r"\begin" in text else "page.md", text)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A$ and $B$ be $n \times n$ matrices. Then $AB = BA$.",
        r"Let $u, v \in \{0,1\}^n$. Then $(u \cdot v)^2 = (u \cdot u)(v \cdot v)$.",
        r"$\operatorname{Var}(X+Y) = \operatorname{Var} X + \operatorname{Var} Y$",
        r"$\operatorname{logit} 2p = 2 \operatorname{logit} p$",
        r"Since $f \ge 0$, we get $f(2x) = f(x+1) + f(x-1)$.",
        "Let $v$ be a function. Then $v(2x) = v(x+1) + v(x-1)$.",
        r"$\sum_{k=1}^n x_{(k)} = n x_{(k)}$",
        r"Let $X \sim Bernoulli(p)$. Then $\frac{d}{dp} (p E[X]) = E[X]$.",
        r"$\frac{SSR}{SST} = \frac{R}{T}$",
        "$P'(A) = P(A)$",
        r"$Var(X + \varepsilon) = Var(X)$",
        r"Let $\sigma \in \{-1, 1\}$. Then $|\sigma| = \sigma$.",
        "Let $X$ be sub-Gaussian with mean $0$ and variance $1$. Then $E[X^4] = 3$.",
        "Let $S$ be the sum of ten variables with mean $m$. Then $E[2S] = 2m$.",
        r"Let $\bar x$ be the weighted mean. Then $\sum_{i=1}^n (x_i - \bar x) = 0$.",
        "Let $X$ and $Y$ be independent of the past." + PRODUCT,
        "Let $Z$ be independent of $X, Y$." + PRODUCT,
        r"Let $X_i$ be pairwise independent. Then $E[X_1 X_2 X_3] = E[X_1] E[X_2] E[X_3]$.",
        r"Let $X_i \overset{ind}{\sim} F_i$. Then $E[X_1] = E[X_2]$.",
        "Let $X$ be Bernoulli with parameter $0 < p < 1$. Then $E[X] = 0$.",
        "Let $X$ and $Y$ have mean $0$ and $1$ respectively. Then $E[2Y] = 0$.",
        "Let $Y$ be a constant times $X$. Then $Var(X + Y) = Var(X)$.",
        "The slope at $x$ is positive." + SIZE,
        "Let $A$ be the event that $x > 0$." + SIZE,
        "Here $X = Y$ in distribution. So $E[(X-Y)^2] = 0$.",
        r"Suppose $x_i > 0$ for some $i$. Then $\sum_{i=1}^n x_i > 0$.",
        r"Suppose $x_i \le x_j$ for $i < j$. Then $x_2 \le x_1$.",
        "Suppose $E[X_i X_j] = 0$ for distinct indices. Then $E[X_1^2] = 0$.",
        r"Let $f(x) = 2x$ on $[0,1]$. Then $\int_0^2 f(x) dx = 4$.",
        "Let $x > 0$." + SIZE + " Now let $x$ be any number." + SIZE,
        "Let $X$ and $Y$ be independent. Now let $Y = X$." + PRODUCT,
        r"Under $H_0$, $\mu = 0$. Under $H_1$, $\mu^2 = 0$.",
        "**Lemma.** Let $x > 0$.\n\n**Proof.** Clear. ∎\n\n" + SIZE,
        f"## Theorem 1\n{FALSE_THEOREM}\n## Proof\n{ITS_ECHO}",
        f"**Fact 2** {FALSE_THEOREM}\n\n**Remark.** Neat.\n\n**Proof of Fact 2.** {ITS_ECHO}",
        rf"\begin{{lemma}} {FALSE_THEOREM} \end{{lemma}} Look. \begin{{proof}} {ITS_ECHO}",
    ],
)
def test_what_does_not_follow_is_not_accepted(text):
    assert not report(text).steps[-1].verdict.accepted


def test_a_theorem_is_not_proved_by_one_case_of_its_proof():
    text = "**Theorem.** $n^2 + n = 2n$.\n\n**Proof.** By induction. Let $n = 1$."
    assert not report(text).steps[0].verdict.accepted


@pytest.mark.parametrize(
    "text",
    [
        "**Theorem.** If $x > 0$ then $|x| + 1 = x + 1$. If $x < 0$ then $|x| + 1 = 1 - x$.",
        r"Let $X \sim N(0,1)$. Roll a die, and let $X$ denote its score. Then $E[X] = 3.5$.",
        "Let $X$ be negative binomial with parameters $r$ and $p$. Then $$E[X] = r/p.$$",
        r"Let $X \sim N(0, t)$, where $t$ is the precision. Then $$Var(X) = 1/t.$$",
        r"Let $F(x) = x^2$ for $0 \le x \le 1$. Then $$F(2) = 1.$$",
        "Let $e$ be the residual. Then $E[e] = 0$.",
        r"Let $e = y - m$. Also $$\log(e^{x}) + 1 = x + 1.$$",
        r"\begin{align} 2+2 &= 4 && \text{as } 1 + 1 = 2 \\ &= 2 \cdot 2 \end{align}",
        r"\begin{align} 2+2 &= 4 & 3+3 &= 6 \\ &= 2 \cdot 2 & &= 2 \cdot 3 \end{align}",
        r"The sum is $3 = 1 + 2$. The product is $2 \cdot 3$ $= 6$.",
        r"Let $u = x^2$. Then $$du = 2x \, dx.$$",
        "We have $R^2 = 0.49$ and $R = -0.7$.",
        r"$$7 + 8 = 3 \quad (\text{mod } 12)$$",
        r"$$2 + 2 = 5 \quad \text{(false)}$$",
        "Then 10% of $200 = 20$, and not ~~$2 + 2 = 5$~~.",
    ],
)
def test_what_is_true_or_not_asserted_is_not_flagged(text):
    assert not list(report(text).faults())


@pytest.mark.parametrize(
    "text",
    [
        "Let $X$ and $Y$ be independent, with means $a$ and $b$ respectively." + PRODUCT,
        "Let $X$ be Bernoulli with parameter $0 < p < 1$. Then $E[X] = p$.",
        "Let $X$ be Poisson-distributed with mean $3$. Then $Var(X) = 3$.",
        r"Let $X \sim \mathrm{Exp}(t)$ with mean $t$. Then $E[X^2] = 2t^2$.",
        r"Let $E[X_i X_j] = 0$ for $i \ne j$. Then $E[X_1 X_2] = 0$.",
        r"Let $f(x) = 2x$ for $0 < x < 1$. Then $\int_0^1 f(x) dx = 1$.",
        "**Theorem.** Let $x > 0$.\n\nWe prove it now.\n\n**Proof.**" + SIZE,
        r"\begin{align} 2+2 &= 4 & 3+3 &= 6 \\ &= 2 \cdot 2 & &= 2 \cdot 3 \end{align}",
    ],
)
def test_what_is_in_force_is_used(text):
    assert report(text).steps[-1].verdict.accepted


def test_a_package_in_a_list_is_read_and_its_change_is_seen(tmp_path, monkeypatch):
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", str(tmp_path / "cache"))
    page = tmp_path / "page.tex"
    page.write_text(r"\usepackage[final]{amsmath, own} $\n + 1 = 3$")
    for value, status in ((2, 0), (3, 1)):
        (tmp_path / "own.sty").write_text(rf"\newcommand{{\n}}{{{value}}}")
        assert main(["check", "--jobs", "1", str(page)]) == status


def test_a_notebook_cell_of_no_known_type_is_an_error():
    [step] = check_document("a.ipynb", '{"cells": [{"cell_type": "Markdown"}]}').steps
    assert "`cell_type` of cell 1" in step.finding.message
