import pytest
from expressions import read_expression
from flint import fmpq
from random_terms import DECLARATIONS, SYMBOLS, RandomTerms

from proofcheck.terms import build
from proofcheck.terms.binding import bind, fresh
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.unfold import unfold


@pytest.mark.parametrize("maker", ["number", "set", "claim"])
def test_reading_what_was_printed_gives_the_term(maker):
    for seed in range(250):
        term = getattr(RandomTerms(seed), maker)(depth=1 + seed % 4)
        assert read_expression(show(term), DECLARATIONS) is term, (seed, show(term))


@pytest.mark.parametrize(
    "text",
    [
        "a - b (a + 1)^2",
        "-a^2 + (-a)^2",
        "a b/(2 n) * eta",
        "2 * 3 a",
        "a^(b^2) + sqrt(a) + n!",
        "not a < b or A and C implies A implies C",
        "E[X 1{Y > 0} | X = a, F, A]",
        "sum(U_i for i in {1..n} if i != 2)",
        "a ~= 0.30",
        "1 if a > 0 else 2 if a < 0 else 3",
        "limit(1/x, x, 0^+)",
        "diff(f(a), a)",
    ],
)
def test_brackets_stand_only_where_needed(text):
    assert show(read_expression(text, DECLARATIONS)) == text


@pytest.mark.parametrize(
    ("text", "unfolded"),
    [
        ("P(A | X)", "E[1{A} | X]"),
        ("a log(a)", "a log(a)"),
        ("q(b)", "b^2 + a"),
        ("sum(k for k in {1..n})", "sum(i for i in {1..n})"),
        ("Var(X)", "E[(X - E[X])^2]"),
    ],
)
def test_unfolded_terms(text, unfolded):
    assert show(unfold(read_expression(text, DECLARATIONS))) == unfolded


def test_a_bound_name_never_hides_a_free_one():
    variable = fresh(build.NAT, [])
    term = bind(Op.SUM, variable, build.NAT, build.mul(SYMBOLS["a"], variable), name="a")
    assert show(term) == "sum(a i for i in Nat)"


def test_terms_that_only_the_checker_makes():
    x, variable = SYMBOLS["X"], fresh(build.REAL, [])
    at = bind(Op.AT, variable, x, build.probability(build.eq(x, variable)))
    assert show(at) == "(E[1{X = x}] at x = X)"
    assert show(build.make(Op.CONVERGES, build.expect(x))) == "E[X] exists"
    assert show(build.power(build.number(fmpq(-1, 3)), 2)) == "(-1/3)^2"
