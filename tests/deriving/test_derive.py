import re

import pytest

import proofcheck
from proofcheck.cli import main

PROBLEMS = {
    "conditioning": """set S
random X in S
random Y in {0, 1}
fix g : S -> {0, 1}
let eta(x) = P(Y = 1 | X = x)
let best(x) = 1{eta(x) > 1/2}
let R(h) = P(h(X) != Y)
let risk(h, x) = P(h(X) != Y | X = x)
allow tower, monotonicity
theorem t: R(best) <= R(g)
""",
    "an aside": """random X, Y in Real
allow tower, jensen, monotonicity
theorem t: E[|E[Y | X]|] <= E[|Y|]
""",
    "logic": """random X, Y in Real
allow linearity
theorem t: forall c in Real: (Cov(X, Y) = 0 iff Var(X + Y + c) = Var(X) + Var(Y))
""",
    "induction": """fix a : Nat -> Real
assume a_0 <= 1, forall k in Nat: a_{k+1} <= (a_k + 1)/2
allow induction
theorem t: forall n in Nat: a_n <= 1
""",
    "an earlier problem": """random X, Y in Real
assume independent(X, Y)
allow independence
theorem first: Cov(X, Y) = 0
allow linearity
theorem t: Var(X - Y) = Var(X) + Var(Y)
""",
}


@pytest.fixture
def derive(tmp_path, capfdbinary):
    def run(content):
        path = tmp_path / "posed.proof"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["derive", str(path)])
        printed = capfdbinary.readouterr()
        return status, printed.out, printed.err.decode()

    return run


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_grader_and_the_checker_accept_what_is_written(name, derive, tmp_path):
    status, printed, _ = derive(PROBLEMS[name])
    assert status == 0
    (tmp_path / "answer.proof").write_bytes(printed)
    (grade,) = proofcheck.grade(tmp_path / "posed.proof", tmp_path / "answer.proof")
    assert all(problem.accepted for problem in grade.problems)
    assert all(step.verdict.accepted for step in proofcheck.check_text(printed.decode()).steps)


def test_a_proof_is_in_the_authors_notation(derive):
    printed = re.sub(" +", " ", derive(PROBLEMS["conditioning"])[1].decode())
    assert printed.endswith(
        "proof\n have R(best) = E[risk(best, X)] by tower\n <= E[risk(g, X)] by monotonicity\n"
        " = R(g) by tower\nqed\n"
    )


def test_all_else_is_kept_byte_for_byte(derive):
    before = "\ufeff# é \t\r\nsection s\r\n\tevent A\r\n\ttheorem t: P(not A)\r\n\t = 1 - P(A) # η"
    proof = "\r\n\tproof\r\n\t  have P(not A) = 1 - P(A)   by complement\r\n\tqed"
    for after in ("\r\nend", "\r\nend\r\n\r\n"):
        assert derive(before + after)[:2] == (0, (before + proof + after).encode())


def test_a_last_line_without_an_ending_gets_its_proof(derive):
    assert (
        derive("theorem t: 1 < 2")[1] == b"theorem t: 1 < 2\nproof\n  have 1 < 2   by algebra\nqed"
    )


def test_a_file_that_lacks_no_proof_comes_back_as_it_is(derive):
    text = "theorem t: 1 < 2\nproof\n  have 1 < 2\nqed\n"
    assert derive(text) == (0, text.encode(), "")


def test_a_false_theorem_is_called_false_and_is_not_used(derive):
    posed = "random X in Real\ntheorem t: E[X^2] = E[X]^2\ntheorem u: Var(X) = E[X^2] - E[X]^2\n"
    status, printed, complaint = derive(posed)
    assert status == 1
    assert "posed.proof:2: `t` is false" in complaint
    assert printed.decode().splitlines()[2].startswith("# `t` is false")
    assert printed.endswith(b"by linearity\nqed\n")


def test_no_rule_beyond_allow_is_used(derive):
    posed = "random X in Real\nallow algebra\ntheorem t: E[X + 1] = E[X] + 1\n"
    status, printed, complaint = derive(posed)
    assert (status, printed.decode()) == (1, posed + "# no proof of `t` was found\n")
    assert "no proof of `t` was found" in complaint


@pytest.mark.parametrize("content", [b"theorem t: 1 +\n", b"\xff\xfe", b"have 1 = 2\n"])
def test_a_faulty_file_is_refused(content, derive):
    status, printed, complaint = derive(content)
    assert (status, printed) == (2, b"")
    assert "posed.proof:1:" in complaint


def test_a_theorem_that_is_never_defined_gets_no_proof(tmp_path):
    path = tmp_path / "a.proof"
    path.write_text("random X ~ Normal(0, 1)\ntheorem t: E[1/X] = E[1/X] + 0\n")
    with pytest.raises(proofcheck.GradingError, match="defined in no model"):
        proofcheck.derive(path)


def test_a_theorem_under_a_supposition_is_not_passed_over_in_silence(tmp_path):
    path = tmp_path / "a.proof"
    path.write_text("fix a in Real\nsuppose a > 0\ntheorem cube: a^3 > 0\nend\n")
    derived = proofcheck.derive(path)
    assert len(derived.failures) == 1
    assert "a^3 > 0\n# no proof of `cube` was sought" in derived.text


def test_the_variable_of_an_induction_is_not_named_like_a_bound_one(tmp_path):
    path = tmp_path / "a.proof"
    path.write_text("theorem s: forall m in Nat: sum(k for k in {1..m}) = m (m + 1)/2\n")
    assert "sum(k for k in {1..j})" in proofcheck.derive(path).text
