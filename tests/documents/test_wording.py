"""Words that change what a formula means. The cases are model-labelled."""

import pytest

from proofcheck.documents.checker import check_document

PRODUCT = " We get $E[XY] = E[X]E[Y]$."
SIZE = " Then $|s| = s$."
SUM = r" Then $E[\sum_{i=1}^N W_i] = \sum_{i=1}^N E[W_i]$."
SPREAD = r" So $\mathrm{Var}(U+V) = \mathrm{Var}(U)$."
SAMPLE = (
    r"Let $X_1,\dots,X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$. "
    r"Write $\bar X = \frac1n\sum_{i=1}^n X_i$. "
)
CORRECTED = r"$$\mathrm{Var}(\bar X) = \frac{\sigma^2}{n}\cdot\frac{N-n}{N-1}.$$"


def last_verdict(text):
    return check_document("page.md", text).steps[-1].verdict


@pytest.mark.parametrize(
    "text",
    [
        "Now $X$ and $Y$ are independent given $Z$." + PRODUCT,
        "We test whether $X$ and $Y$ are independent." + PRODUCT,
        "Now $X$ and $Y$ are almost independent." + PRODUCT,
        "Given $Z$, $X$ and $Y$ are independent." + PRODUCT,
        "Conditional on the class, $X$ and $Y$ are independent." + PRODUCT,
        "Here $X$ is independent of $Y$ conditionally on $Z$." + PRODUCT,
        "Here $X$ and $Y$ are independent of each other given $Z$." + PRODUCT,
        "Here $X$ and $Y$ are independent once $Z$ is known." + PRODUCT,
        "Here $X$ and $Y$ are no longer independent." + PRODUCT,
        "Here $X$ and $Y$ are far from independent." + PRODUCT,
        "Here $X$ and $Y$ are asymptotically uncorrelated." + PRODUCT,
        "Here $X$ and $Y$ are conditionally uncorrelated." + PRODUCT,
        "Here $X$ and $Y$ are either independent or equal." + PRODUCT,
        "Here $X$ and $Y$ are independent only when the coin is fair." + PRODUCT,
        "Here $X$ and $Y$ are independent when the coin is fair." + PRODUCT,
        "Perhaps $X$ and $Y$ are independent." + PRODUCT,
        "The null hypothesis is that $X$ and $Y$ are independent." + PRODUCT,
        "Nothing says that $X$ and $Y$ are independent." + PRODUCT,
        "If $X$ and $Y$ are independent, life is easy.\n\nIn general $E[XY] = E[X]E[Y]$.",
        "We drop the assumption that $X$ and $Y$ are independent." + PRODUCT,
        "We want to show that $X$ and $Y$ are independent." + PRODUCT,
        "Given the value of $Z$, the variables $X$ and $Y$ are independent." + PRODUCT,
        "For fixed $Z$, $X$ and $Y$ are independent." + PRODUCT,
        "Here $X$ and $Y$ are dependent rather than independent." + PRODUCT,
        "Here $V$ is constant given $Z$." + SPREAD,
        "Here $V$ is piecewise constant." + SPREAD,
        "Let $N$ be random." + SUM,
        r"Let $y$ be a function of $x$. Then $\frac{d}{dx}(xy) = y$.",
        "For complex $z$, $|z|^2 = z^2$.",
        "Take non-independent $X$ and $Y$." + PRODUCT,
        "Neither $U$ nor $V$ is constant." + SPREAD,
        "One of $U$ or $V$ is constant." + SPREAD,
        "Here $V$ is non-constant." + SPREAD,
        "If $V$ is constant, life is easy.\n\n" + SPREAD,
        "Let $s$ be a number, positive or negative." + SIZE,
        "Take a negative or positive $s$." + SIZE,
        "Here $s$ is usually positive." + SIZE,
        "Let $s$ be nonpositive." + SIZE,
        "The events $A$ and $B$ are nearly disjoint. So $P(A \\cup B) = P(A) + P(B)$.",
        "Here $X$ is approximately standard normal. So $E[X^4] = 3$.",
        "Here $X$ has mean $0$ or $1$. So $E[2X] = 0$.",
        "Here $X$ has mean $0$ given $Y > 0$. So $E[2X] = 0$.",
        r"Let $N \sim \mathrm{Poisson}(3)$." + SUM,
        "Let $N$ be a random count." + SUM,
        "Let $N$ be a stopping time." + SUM,
        "Suppose $E[N] = 3$." + SUM,
        r"Let $y = x^2$. Then $\frac{d}{dx}(xy) = y$.",
        r"Let $y = x^2$. Then $\int_0^1 y \, dx = y$.",
        "Let $z$ be a complex number. Then $|z|^2 = z^2$.",
        r"Let $z \in \mathbb{C}$ and $w = 2z$. Then $|w|^2 = w^2$.",
        r"Let $Z \sim N(0, 2)$, with standard deviation 2. Then $E[Z^2] = 2$.",
    ],
)
def test_what_does_not_follow_is_not_accepted(text):
    assert not last_verdict(text).accepted


@pytest.mark.parametrize(
    "text",
    [
        "Let $X$ and $Y$ be independent." + PRODUCT,
        "Given independent $X$ and $Y$, we get $E[XY] = E[X]E[Y]$.",
        "The law is not known, but $X$ and $Y$ are independent." + PRODUCT,
        "Here $V$ is constant." + SPREAD,
        "Let $s$ be non-negative." + SIZE,
        "Let $s$ be negative. Then $|s| = -s$.",
        "There are $N$ terms." + SUM,
        r"Let $y = x^2$. Then $\frac{d}{dx}(xy) = 3y$.",
        r"Let $y = x^2$. Then $\frac{\partial}{\partial x}(xy) = y$.",
        r"Let $Z \sim N(0, 2)$, with standard deviation 2. Then $E[Z^2] = 4$.",
        r"Let $Z \sim N(0, 4)$, with standard deviation 2. Then $E[Z^2] = 4$.",
        r"The loss is $L = \frac12 w^2$. We use $L = w^2$ from here on, and $\frac{dL}{dw} = 2w$.",
    ],
)
def test_what_is_said_outright_is_used(text):
    assert last_verdict(text).accepted


@pytest.mark.parametrize(
    "text",
    [
        "By symmetry, $P(U > 0) = P(U < 0)$ and $E[U^3] = -E[U^3] = 0$.",
        "The law is symmetric, so $P(U > 1) = P(U < -1)$.",
        "With $i^2=-1$, we get $(1+i)(1-i) = 2$.",
        r"Put $j = \sqrt{-1}$. Then $(1+j)(1-j) = 2$.",
        "For the imaginary unit $i$, we get $(1+i)(1-i) = 2$.",
        r"We get $1.96^2 \cdot 0.25/0.03^2 = 1068$ (rounding up).",
        "Rounded to the nearest hundred, $1234 + 4321 = 5600$.",
        "To the nearest five, $61 + 62 = 125$.",
        "Rounding down, $17/3 = 5$.",
        "To two significant figures, $123 + 456 = 580$.",
        "That makes $100/30 = 4$ whole buses.",
        "We get $1.3/0.52 = 2.48$, using the unrounded error.",
        r"So $100 \times 3/8 = 37.5\%$.",
        r"So $(100 \times 3)/8 = 37.5\%$.",
        "In percent, $3/8 = 37.5$.",
        "In thousands, $3000 + 4000 = 7$.",
        "In minutes, $1.5 + 0.5 = 120$.",
        r"We have $\sin 30 = 1/2$ in degrees.",
        r"We have $\tan 45 = 1$.",
        "Here $s$ is negative or zero. Then $|s| = -s$.",
        "We round up. The count is $17/3 = 6$.",
        "Rounding up, $6 = 17/3$.",
        "It is about $1000/7 = 140$.",
        "The share is $3/8 = 37.5$%.",
        r"That takes $2 \times 1.5 = 180$ minutes.",
        r"In degrees, $\arctan 1 = 45$.",
        "On a clock, $9 + 5 = 2$.",
        "With integer division $7/2 = 3$.",
        "In Boolean algebra, $1 + 1 = 1$.",
        r"The loss is $L = \frac12 (y - w)^2$. Henceforth $L = (y - w)^2$.",
        SAMPLE + "Sampling without replacement from $N$ items instead, " + CORRECTED,
        SAMPLE + "If we sample from an urn of $N$ items, " + CORRECTED,
    ],
)
def test_what_a_remark_explains_is_not_flagged(text):
    assert not list(check_document("page.md", text).faults())


@pytest.mark.parametrize(
    "text",
    [
        "By symmetry, $(a+b)^2 = a^2 - 2ab + b^2$.",
        r"By symmetry, $2 \times 0.025 = 0.5$.",
        "By symmetry, $P(U > 1) = 1 - 0.84 = 0.26$.",
        "Rounding up, $17/3 = 7$.",
        "Rounded to the nearest hundred, $1234 + 4321 = 5800$.",
        r"So $3/8 = 0.375\%$.",
        r"So $100 \times 3/8 = 35.5\%$.",
        r"In dollars, $3 \times 4 = 13$.",
        r"In dollars, $3 \times 4 = 1$.",
        r"Drawing without replacement, $\frac{4}{52} \cdot \frac{3}{51} = \frac{1}{220}$.",
        "If we expand the square, we get $(a+b)^2 = a^2 - 2ab + b^2$.",
        "We use $(a+b)^2 = a^2 - 2ab + b^2$.",
    ],
)
def test_a_remark_hides_no_other_slip(text):
    assert last_verdict(text).flagged


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\Phi$ be a feature map. Then $\Phi(-x) = 1 - \Phi(x)$.",
        "Let $B(x,r)$ be the ball. Then $B(x,r) = B(r,x)$.",
        "Let $G$ be a group. For $a, b \\in G$, $ab = ba$.",
        "Let $A$ and $B$ be sets. Then $A + A = 2A$.",
        r"Take $A \subseteq R$. Then $A + A = 2A$.",
        r"Take $w$ and $x$ in $\mathbb{R}^d$. Then $(w \cdot x)^2 = w^2 x^2$.",
        "So $f * g = fg$.",
        "With probability 0.95, $s > 0$." + SIZE,
        "We have $s > 0$ with high probability." + SIZE,
        "On the event $A$, $s > 0$." + SIZE,
        "Typically $s > 0$." + SIZE,
        r"Given $Z$, $X \sim N(Z, 1)$. So $E[X] = Z$.",
        "We claim that $a + b = 2c$. Indeed $2a + 2b = 4c$.",
        "We want to show $a + b = 2c$. Equivalently, $a - c = c - b$. Now $2a - 2c = 2c - 2b$.",
        "Claim: $a + b = 2c$. Proof: $2a + 2b = 4c$.",
        "**Theorem.** The loss of the model is $$a + b = 2c.$$\n\n**Proof.** So $2a + 2b = 4c$.",
        "**Lemma.** If $c > 0$, the sum $s$ is: $$a + b = 2c.$$\n\n**Proof.** So $2a + 2b = 4c$.",
        "Use induction. Assume that $S_k = k^2$. Then $S_{k+1} = (k+1)^2$.",
        "Suppose $s > 1$. Then $s^2 > s$, a contradiction." + SIZE,
        "The slope is $b = u/v$. Ridge shrinks it to $b = u/(v + k)$.",
        "<!-- proofcheck: fix n in Nat -->\nHere $n$ is even. Then $(-1)^n = 1$.",
        "<!-- proofcheck: random X, Y in Real -->\nThe two are independent." + PRODUCT,
    ],
)
def test_what_is_left_open_is_not_decided(text):
    verdict = last_verdict(text)
    assert not (verdict.accepted or verdict.flagged)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"Define $\Gamma(n) = n^2$. Then $\Gamma(3) = 9$.", "proved"),
        ("The energy $E(x) = x^2/2$ has $E(1) = 1/2$.", "proved"),
        (r"Let $\Phi$ be the standard normal cdf. Then $\Phi(0) = 1/2$.", "proved"),
        ("With probability $1$, $s > 0$." + SIZE, "proved"),
        ("With the probability density, $s > 0$." + SIZE, "proved"),
        (r"We must show $\frac{a + b}{d} = 2c + 1$. Equivalently, $a + b = 2cd - d$.", "suspect"),
        ("<!-- proofcheck: random X in Real -->\n$X$ is the mass. $Var(2X) = 2Var(X)$.", "refuted"),
    ],
)
def test_a_reservation_goes_no_further_than_its_words(text, verdict):
    assert last_verdict(text).value == verdict
