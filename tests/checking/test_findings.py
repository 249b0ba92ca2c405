"""What a finding says besides its verdict."""

from proofcheck.checking.runner import check_text
from proofcheck.results.verdict import Verdict


def last(text):
    return check_text(text).steps[-1]


def test_only_the_provisos_that_may_fail_are_listed():
    assert last("fix x in Real\nhave x/x = 1").finding.provided == ("x != 0",)
    assert last("fix x in (0, 1)\nhave x/x = 1").finding.provided == ()


def test_an_expectation_is_taken_to_exist_unless_it_plainly_does():
    provided = last("random X in Real\nhave Var(2 X) = 4 Var(X)").finding.provided
    assert provided == ("Var(2 X) and Var(X) exist",)
    assert last("random X in [0, 1]\nhave E[2 X] = 2 E[X]").finding.provided == ()


def test_a_wrong_reason_is_told_the_right_one():
    finding = last("random X, Y in Real\nhave E[E[X | Y]] = E[X] by jensen").finding
    assert finding.verdict is Verdict.UNJUSTIFIED
    assert "follows by tower" in finding.message


def test_a_misspelt_reason_is_underlined_and_told_the_nearest():
    step = last("random X, Y in Real\nhave E[E[X | Y]] = E[X] by towr")
    assert step.verdict is Verdict.ERROR
    assert "`tower`" in step.finding.message
    assert (step.span.column, step.span.end_column) == (28, 32)


def test_a_step_is_no_stronger_than_the_one_that_it_cites():
    text = """finite set S
fix f : S -> S
assume forall x in S: forall y in S: f(x) = f(y) implies x = y
have onto: forall y in S: exists x in S: f(x) = y
have not (exists y in S: forall x in S: f(x) != y) by onto"""
    cited, citing = check_text(text).steps
    assert cited.verdict is citing.verdict is Verdict.VERIFIED
    assert citing.finding.bound == cited.finding.bound >= 3
    assert citing.finding.steps == (4,)


def test_a_rounded_value_is_refuted_by_the_true_value():
    counterexample = last("have 2/3 ~= 0.66").finding.counterexample
    assert counterexample.left == "2/3"


def test_the_rules_and_hypotheses_are_recorded():
    text = "random X, Y, Z in Real\nassume apart: independent(X, Y)\nassume Z > 0\n"
    finding = last(text + "have E[X Y] = E[X] E[Y]").finding
    assert finding.rules == ("independence",)
    assert finding.hypotheses == ("apart",)


def test_a_step_that_needs_the_right_version_says_so():
    text = "random X, Y, Z in Real\nfix c, d in Real\n"
    text += "assume E[Y | X = 0] = c, E[E[Y | X, Z] | X = 0] = d\nhave c = d"
    assert last(text).finding.provided == ("for almost every value conditioned on",)


def test_a_theorem_of_another_file_is_not_listed_as_a_line_of_this_one(tmp_path):
    (tmp_path / "other.proof").write_text("fix a in Real\ntheorem square: a^2 >= 0\n")
    text = 'use "other.proof"\nhave own: a^4 >= 0\nhave a^2 + a^4 >= 0 by square, own\n'
    assert check_text(text, str(tmp_path / "a.proof")).steps[-1].finding.steps == (2,)


def test_a_contradiction_in_a_long_run_of_hypotheses_is_placed_on_its_line():
    chain = [f"assume x_{k} < x_{k + 1}" for k in range(30)]
    head = "fix x : Nat -> Real"
    assert check_text("\n".join([head, *chain, "have x_0 < x_30"])).passed
    steps = check_text("\n".join([head, *chain[:20], "assume x_9 < x_2", *chain[20:]])).steps
    assert [(step.line, step.verdict.value) for step in steps] == [(22, "error")]


def test_many_hypotheses_neither_hide_a_counterexample_nor_a_proof():
    names = ", ".join(f"X{k}" for k in range(41))
    chain = "".join(f"assume E[X{k}] <= E[X{k + 1}]\n" for k in range(40))
    claims = "have E[X3] <= E[X5]\nhave E[X0] <= E[X40]\nhave E[X0] < E[X40]\n"
    steps = check_text(f"random {names} in Real\n{chain}{claims}").steps
    assert [step.verdict.value for step in steps] == ["proved", "proved", "refuted"]
