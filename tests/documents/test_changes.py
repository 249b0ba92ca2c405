"""Names whose values or meanings are not those last written. The cases are model-labelled."""

import pytest

from proofcheck.documents.checker import check_document

SIZE = "Let $n = 4$. "
ROOT = SIZE + r"The width is $6/\sqrt n = 3$. "


def faults(page):
    return [step.text for step in check_document("page.md", page).faults()]


@pytest.mark.parametrize(
    "page",
    [
        ROOT + r"Carol's survey has $6/\sqrt n = 2$.",
        ROOT + r"Carol's survey has $6/\sqrt n = 2$ and $n - 1 = 8$.",
        ROOT + r"Carol asks everyone. So $6/\sqrt n = 2$.",
        SIZE + "Doubling the sample, $n - 1 = 7$.",
        SIZE + "The study grows to nine. Then $n - 1 = 8$.",
        SIZE + "A jury has $n - 1 = 11$.",
        SIZE + "\n\n**Q2.** We get $n - 1 = 8$.",
        SIZE + "\n\n---\n\nWe get $n - 1 = 8$.",
        r"Let $K \sim \mathrm{Poisson}(2)$. In three hours, $E[K] = 6$.",
        "Let $r(c) = c v$. Then $r(1) = v$. Averaging four copies, $r(1) = v/4$.",
        r"Take $p = 0.3$ and ten tosses. $$np(1-p) = 10 \cdot 0.3 \cdot 0.7 = 2.1$$",
        r"Let $m = \frac1n\sum_{i=1}^n x_i$. "
        r"Centred, $\sum_{i=1}^n (x_i-m)^2 = \sum_{i=1}^n x_i^2$.",
        "We need $100/30 = 4$ buses.",
        r"Thresholds give $\Gamma(2) = 3$ labellings.",
        r"The weights add up to $\Phi(0) = 1$.",
        "There are $B(4,2) = 6$ pairs.",
        "The wait is $E(1) = 3$.",
        r"The invariant law has $\pi(2) = 0.6$.",
        r"So $\pi(0) + \pi(1) = 1$.",
    ],
)
def test_another_value_or_meaning_is_no_slip(page):
    assert faults(page) == []


@pytest.mark.parametrize(
    ("lead", "slip"),
    [
        (SIZE + "In particular,", "n - 1 = 8"),
        (ROOT + "Hence", r"6/\sqrt n = 2"),
        (ROOT + "Now let $n = 9$. Then", r"6/\sqrt n = 3"),
        (SIZE + "Doubling the sample,", "8 - 1 = 6"),
        ("Let $g(w) = w^3$. In the next round,", "g'(w) = 2w^2"),
        ("We need buses, so", "100/25 = 5"),
        ("The gamma function has", r"\Gamma(4) = 24"),
        ("So", r"\Gamma(4) = 4!"),
        ("The normal law has", r"\Phi(0) = 1"),
    ],
)
def test_a_slip_beside_them_is_still_found(lead, slip):
    assert faults(f"{lead} ${slip}$.") == [slip]


def test_a_value_that_was_left_behind_decides_nothing():
    page = ROOT + r"Carol's survey has $6/\sqrt n = 2$. So $n - 1 = 3$."
    verdict = check_document("page.md", page).steps[-1].verdict
    assert not (verdict.accepted or verdict.flagged)
