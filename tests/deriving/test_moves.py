import pytest

from proofcheck import check_text
from proofcheck.checking.outline import outline
from proofcheck.deriving.moves import moves
from proofcheck.language.reader import read_open

RISK = """set S
random X in S
random Y in {0, 1}
fix f : S -> {0, 1}
let risk(h) = P(h(X) != Y)
let risk_at(h, x) = P(h(X) != Y | X = x)
"""
REALS = "random X, Y in Real\nfix a in (0, inf)\n"


@pytest.fixture
def offered(tmp_path):
    def texts(before, expression, **options):
        path = tmp_path / "file.proof"
        path.write_text(f"{before}theorem here: {expression} = 0\n")
        opened = read_open(path)
        claim, scope = outline(opened.script)[-1], list(opened.scopes.values())[-1]
        return [m.text for m in moves(claim.link.claim.args[0], claim.context, scope, **options)]

    return texts


@pytest.mark.parametrize(
    ("before", "expression", "expected"),
    [
        (RISK, "risk(f)", "= E[risk_at(f, X)] by tower"),
        (REALS, "Var(X + Y)", "= Var(X) + 2 Cov(X, Y) + Var(Y) by linearity"),
        (REALS, "E[X Y | X]", "= X E[Y | X] by pullout"),
        (REALS, "exp(E[X])", "<= E[exp(X)] by jensen"),
        (REALS + "assume mean: E[X] = a\n", "E[X] + 1", "= a + 1 by mean"),
        (
            REALS + "theorem t: Var(X) = E[X^2] - E[X]^2\n",
            "Var(Y)",
            "= E[(Y - E[Y])^2] by definition",
        ),
        ("event A, B\n", "P(A or B)", "<= P(A) + P(B) by union_bound"),
    ],
)
def test_a_move_is_offered_and_each_one_checks(offered, before, expression, expected):
    texts = offered(before, expression)
    assert expected in texts
    steps = check_text(before + "".join(f"have {expression} {text}\n" for text in texts)).steps
    assert len(steps) >= len(texts)
    assert all(step.verdict.accepted for step in steps)


def test_a_rule_whose_condition_fails_is_not_offered(offered):
    bound = "<= E[X]/a by markov"
    assert bound in offered(REALS + "assume X >= 0\n", "P(X >= a)")
    assert bound not in offered(REALS, "P(X >= a)")
    assert "= P(A) + P(B) by additivity" not in offered("event A, B\n", "P(A or B)")


def test_a_theorem_is_applied_to_other_variables(offered):
    before = "section s\nrandom Z in Real\ntheorem t: Var(2 Z) = 4 Var(Z)\nend\n" + REALS
    assert "= 4 Var(Y) by t" in offered(before, "Var(2 Y)", rules=())


def test_only_the_rules_asked_for_are_used(offered):
    reasons = {text.rpartition(" by ")[2] for text in offered(RISK, "risk(f)", rules=["tower"])}
    assert reasons == {"definition", "tower"}
