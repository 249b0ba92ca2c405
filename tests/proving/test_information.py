"""Each valid step about entropy, beside a near miss."""

import pytest
from paired_claims import check_pair, is_proved

from proofcheck.proving.problem import Cost

CONTEXT = """
finite set S
random X, Y, Z in S
random B, C in {0, 1}
fix c in Real
fix g : S -> S
fix p, q : S -> (0, 1]
"""


@pytest.mark.parametrize(
    ("hypothesis", "template"),
    [
        ("true", "H(X, Y) = H(X) + H(<<Y | X // X | Y>>)"),
        ("true", "I(X; g(Y)) <<<= // =>> I(X; Y)"),
        ("true", "H(<<2 // c>> B + C | C) = H(B | C)"),
        ("true", "H(X) <= log(<<card(S) // 4>>)"),
        ("true", "H(X | Y) <= <<log(2) // 0>> + P(g(Y) != X) log(card(S))"),
        ("true", "H(X) = -sum(P(X = x) log(P(<<X // Y>> = x)) for x in S if P(X = x) > 0)"),
        ("independent(X, Z | Y)", "I(X; Z) <= <<I(X; Y) // 0>>"),
        ("independent(X, Y)", "H(X, <<Y) = H(X) + H(Y) // Z) = H(X) + H(Z)>>"),
        ("I(X; Y | Z) = 0", "independent(X, Y<< | Z // >>)"),
        ("P(B = 1) = 1/4", "H(B) = 2 log(2) - <<3/4 // 1/4>> log(3)"),
        (
            "sum(p(x) for x in S) = 1, sum(q(x) for x in S) = 1",
            "sum(p(x) log(p(x)/q(x)) for x in S) <<>= 0 // > 0>>",
        ),
    ],
)
def test_entropy(hypothesis, template):
    check_pair(f"{CONTEXT}assume {hypothesis}", template)


def test_copies_have_one_entropy():
    context, claim = "random X : Nat -> {0, 1, 2}\n", "H(X_1, X_2) = 2 H(X_1)"
    assert is_proved(context + "assume iid(X)", claim)
    assert not is_proved(context + "assume independent(X)", claim)


def test_a_continuous_variable_is_not_treated_as_discrete():
    assert is_proved("random X in Int", "H(2 X) = H(X)")
    assert not is_proved("random X ~ Normal(0, 1)", "H(2 X) = H(X)", Cost.LOW)
