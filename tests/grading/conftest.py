from textwrap import dedent

import pytest

from proofcheck import Policy
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.grader import Grader

VARIANCE = """random X, Y in Real
assume apart: independent(X, Y)
let W = X + Y
allow linearity, independence
points 4
theorem add: Var(W) = Var(X) + Var(Y)
"""
STATEMENT = "theorem add: Var(W) = Var(X) + Var(Y)"
STEPS = [
    "have Cov(X, Y) = 0 by independence",
    "have Var(W) = Var(X) + Var(Y) + 2 Cov(X, Y) by linearity",
]


@pytest.fixture
def steps():
    return STEPS.copy()


@pytest.fixture
def answer():
    def write(*lines, before=""):
        return "\n".join([*filter(None, [before]), STATEMENT, "proof", *lines, "qed\n"])

    return write


@pytest.fixture
def assignment(tmp_path):
    (tmp_path / "assignment.proof").write_text(VARIANCE)
    return tmp_path / "assignment.proof"


@pytest.fixture
def mark(assignment):
    """The problems of one submission, to the assignment above or to one that is `posed`."""

    def problems(text, posed=VARIANCE, suffix=".proof", **policy):
        assignment.write_text(dedent(posed))
        grader = Grader(Assignment(assignment), Policy(**policy))
        return grader.mark(dedent(text).encode(), suffix).problems

    return problems
