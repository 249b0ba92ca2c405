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
    text = """set S
random X in S
have atom: exists x in S: P(X = x) > 0
have not (forall x in S: P(X = x) = 0) by atom"""
    cited, citing = check_text(text).steps
    assert cited.verdict is citing.verdict is Verdict.VERIFIED
    assert citing.finding.bound == cited.finding.bound >= 3
    assert citing.finding.steps == (3,)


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
