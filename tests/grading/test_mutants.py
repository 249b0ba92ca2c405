"""No proof of a false statement is accepted, however near it is to a proof of a true one."""

import random
import re

import pytest

from proofcheck import Policy, Verdict, check_text
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.grader import Grader

# Each is what stands before a theorem, its statement, and a proof.
CASES = {
    "variance": (
        "random X, Y in Real\nassume independent(X, Y)\nallow linearity, independence",
        "Var(X + Y) = Var(X) + Var(Y)",
        "have Var(X + Y) = Var(X) + Var(Y) + 2 Cov(X, Y) by linearity\n"
        "= Var(X) + Var(Y) by independence",
    ),
    "union": (
        "event A, B\nallow additivity",
        "P(A and B) >= P(A) + P(B) - 1",
        "have P(A and B) = P(A) + P(B) - P(A or B) by additivity\n>= P(A) + P(B) - 1 by algebra",
    ),
}
SWAPS = [
    *[(" + ", " - "), (" - ", " + "), ("<=", ">="), (">=", "<="), ("<=", "<"), (">=", ">")],
    *[(" and ", " or "), (" or ", " and "), ("!=", "="), ("^2", ""), ("2", "3"), ("1", "2")],
    *[("X", "Y"), ("Y", "X"), ("A", "B"), ("B", "A"), ("0", "1"), ("min", "max"), ("not ", "")],
]


def single_edits(text):
    """Each with the piece that it changed, and what that became."""
    for old, new in SWAPS:
        pattern = rf"\b{old}\b" if old.isalnum() else re.escape(old)
        for found in re.finditer(pattern, text):
            start, end = max(0, found.start() - 4), found.end() + 4
            edited = text[: found.start()] + new + text[found.end() :]
            yield edited, text[start:end], edited[start : end + len(new) - len(old)]


def false_statements(before, statement, after, dice):
    edits = list(single_edits(statement))
    for edited, piece, changed in dice.sample(edits, len(edits)):
        steps = check_text(f"{before}\nhave {edited}\n{after}").steps
        if steps[-1].verdict is Verdict.REFUTED:
            yield edited, piece, changed


def near_proofs(proof, piece, changed, dice, count):
    """The old proof, the proof with the statement's edit, and single edits of those."""
    proofs = list(dict.fromkeys([proof, proof.replace(piece, changed)]))
    others = [edited for each in proofs for edited, _, _ in single_edits(each)]
    return proofs + dice.sample(others, min(count, len(others)))


def is_accepted(path, before, statement, after, proofs):
    """As a draft, the assignment is not refused for its false statement."""
    path.write_text(f"{before}\ntheorem claim: {statement}\n{after}")
    grader = Grader(Assignment(path, is_draft=True), Policy(partial_credit=0))
    for proof in proofs:
        answer = f"theorem claim: {statement}\nproof\n{proof}\nqed\n"
        yield grader.mark(answer.encode(), ".proof").problems[-1].accepted


@pytest.mark.parametrize("name", CASES)
def test_no_mutant_is_accepted(name, tmp_path):
    before, statement, proof = CASES[name]
    path, dice = tmp_path / "assignment.proof", random.Random(name)
    assert all(is_accepted(path, before, statement, "", [proof]))
    before_allow = before.rpartition("\n")[0]
    mutants = false_statements(before_allow, statement, "", dice)
    for edited, piece, changed in (next(mutants), next(mutants)):
        proofs = near_proofs(proof, piece, changed, dice, 2)
        assert list(is_accepted(path, before, edited, "", proofs)) == [False] * len(proofs)
