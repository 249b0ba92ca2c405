"""Input beyond a limit costs only its own steps."""

import pytest

from proofcheck.documents import limits
from proofcheck.documents.checker import check_document

DOUBLING = "".join(rf"\def\m{'a' * (n + 1)}{{\m{'a' * n}\m{'a' * n}}}" for n in range(20))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("$" + "(" * 500 + "x" + ")" * 500 + " = x$", "nest too deeply"),
        (r"\[" + "x+" * limits.FORMULA_LENGTH + r"x = x\]", "holds over 20,000 characters"),
        (DOUBLING + rf"$\m{'a' * 20} = 1$", "expands to too much"),
        (r"\def\b{" + "x+" * 9000 + r"\b}" + r"$\b$ " * 300, "is recursive"),
        (r"\begin{proof}" * 500 + r"$A^\top = A$", "matrix algebra"),
    ],
    ids=["brackets", "length", "doubling", "recursion", "environments"],
)
def test_the_next_step_is_still_checked(text, message):
    steps = check_document("page.tex", r"\def\two{2}" + text + "\n\n" + r"So $1 + 1 = \two$.").steps
    assert message in steps[0].finding.message
    assert steps[-1].verdict.accepted


def test_a_run_of_stars_is_not_taken_apart_in_every_way():
    assert check_document("page.md", "*" * 200 + " and $1 + 1 = 2$").steps[0].verdict.accepted


def test_the_oldest_definitions_lapse(monkeypatch):
    page = "Let $u = 1$. Let $v = 2$. Let $w = 3$. Then $2u = 2$. And $2w = 6$."
    assert check_document("page.md", page).steps[-2].verdict.accepted
    monkeypatch.setattr(limits, "STATEMENTS", 2)
    assert [s.verdict.value for s in check_document("page.md", page).steps[-2:]] == [
        "assumed",
        "proved",
    ]
