"""What passes, what does not, and what a mistake costs."""

import pytest

from proofcheck import GradingError, Standing, Verdict
from proofcheck.grading.assignment import Assignment

GOAL = "Var(W) = Var(X) + Var(Y)"
PADDING = ["have 1 + 1 = 2", "have E[X + 1] = E[X] + 1 by linearity"]
TWO_PROBLEMS = """
    random T in Real
    fix c in Real
    allow linearity
    theorem split: E[(T - c)^2] = Var(T) + (E[T] - c)^2
    allow monotonicity
    theorem floor: E[(T - c)^2] >= (E[T] - c)^2
"""
FLOOR = """
    theorem floor: E[(T - c)^2] >= (E[T] - c)^2
    proof
    have Var(T) >= 0
    have E[(T - c)^2] >= (E[T] - c)^2
    qed
"""


def kinds(problem):
    return [mistake.kind for mistake in problem.mistakes]


def test_a_rule_is_inferred(mark, answer, steps):
    (problem,) = mark(answer(*(step.partition(" by ")[0] for step in steps)))
    assert (problem.accepted, problem.score) == (True, 4)
    assert [step.finding.rules for step in problem.steps[:2]] == [("independence",), ("linearity",)]


def test_a_copy_of_the_assignment_may_be_reworded(mark, answer, steps):
    copy = "random X in Real\nrandom Y \\in Real\nassume X \\perp Y\nlet W = (X + Y)"
    text = answer(*steps, before=copy).replace(GOAL, "Var(X) + Var(Y) = Var(X + Y)", 1)
    (problem,) = mark(text)
    assert {step.verdict for step in problem.steps} == {Verdict.PROVED}
    assert problem.accepted


def test_a_leap_is_true_but_too_big(mark, answer):
    (problem,) = mark(answer(f"have {GOAL}"))
    assert (problem.score, kinds(problem)) == (0, ["leap"])
    message = problem.steps[0].finding.message
    assert "true, but too big" in message
    assert ("linearity" in message) != ("independence" in message)
    assert mark(answer(f"have {GOAL}"), rules_per_step=2)[0].accepted


@pytest.mark.parametrize(
    ("before", "lines"),
    [
        ("", []),
        ("", [f"have {GOAL} by add"]),
        ("", [f"have {GOAL} by linearity, independence"]),
        ("", [f"suppose {GOAL}", f"have {GOAL}", "end"]),
        ("", ["suppose 1 = 0", f"have {GOAL}", "end"]),
        ("", [f"assume {GOAL}", f"have {GOAL}"]),
        ("", ["fix z in Real", "assume z > 0, z < 0", f"have {GOAL}"]),
        ("", ["fix z in Real", f"assume z = z implies {GOAL}", f"have {GOAL}"]),
        ("", [f"fix z in {{u in Real : {GOAL}}}", f"have {GOAL}"]),
        ("", ["let W = X", "let Y = 0", f"have {GOAL}"]),
        ("", [f"have {GOAL} + 0 sqrt(-(Var(W) - Var(X) - Var(Y))^2)"]),
        ("", [f"have {GOAL} + 0 sqrt(-(E[X Y] - E[X] E[Y])^2)"]),
        ("", [f"have {GOAL} + 0 integral(sqrt(-(Var(W) - Var(X) - Var(Y))^2), u, 0, 1)"]),
        ("", [f"theorem i: {GOAL} + 0 sqrt(-(Var(W) - Var(X) - Var(Y))^2)", "proof", "qed"]),
        ("", ["have 1 = 0", f"have {GOAL}"]),
        ("", [f"theorem inner: {GOAL}", f"have {GOAL} by inner"]),
        (f"assume {GOAL}", [f"have {GOAL}"]),
        ("assume 1 = 0", [f"have {GOAL}"]),
        (f"suppose {GOAL}", [f"have {GOAL}"]),
        (f"section\nassume {GOAL}", [f"have {GOAL}"]),
        (f"fix z in {{u in Real : {GOAL}}}", [f"have {GOAL}"]),
        (f"have cheat: {GOAL}", [f"have {GOAL} by cheat"]),
        (f"theorem cheat: {GOAL}", [f"have {GOAL} by cheat"]),
        (f"theorem cheat: {GOAL}\nproof\nqed", [f"have {GOAL} by cheat"]),
        ("let Var(Z) = 0", [f"have {GOAL}"]),
        ("allow algebra\npoints 100", [f"have {GOAL}"]),
        (
            "section\nfix u, v in Real\nassume u = v\ntheorem same: u = v\nproof\nqed\nend",
            [f"have {GOAL} by same"],
        ),
    ],
)
def test_no_marks_without_the_work(mark, answer, before, lines):
    (problem,) = mark(answer(*lines, before=before))
    assert (problem.accepted, problem.score, problem.points) == (False, 0, 4)


@pytest.mark.parametrize(
    ("before", "kind"),
    [("assume E[X] = 0", "added hypothesis"), ("let W = X - Y", "redefined name")],
)
def test_changing_the_assignment_loses_a_good_proof(mark, answer, steps, before, kind):
    (problem,) = mark(answer(*steps, before=before))
    assert (problem.score, kinds(problem)) == (0, [kind])
    assert (problem.steps[0].line, problem.steps[0].verdict) == (1, Verdict.ERROR)


def test_a_submission_reads_no_other_file(mark, answer, tmp_path):
    (tmp_path / "key.proof").write_text("secret words")
    (problem,) = mark(answer(f"have {GOAL}", before=f'use "{tmp_path}/key.proof"'))
    assert "only the files that its assignment uses" in problem.steps[0].finding.message


def test_a_lemma_is_used_once_proved_and_a_failed_one_that_is_idle_is_free(mark, answer, steps):
    lemma = "theorem zero: Cov(X, Y) = 0\nproof\nhave Cov(X, Y) = 0\nqed\ntheorem idle: 1 = 2"
    assert mark(answer(steps[1], f"have {GOAL} by zero", before=lemma))[0].accepted


def test_rules_must_be_the_right_ones(mark, answer, steps):
    (problem,) = mark(answer(steps[0].replace("independence", "linearity"), steps[1]))
    assert (problem.score, kinds(problem)) == (2, ["wrong reason"])
    (problem,) = mark(answer(*steps, "have P(X > 0) = 1 - P(X <= 0) by complement"))
    assert kinds(problem) == ["forbidden rule"]


def test_an_earlier_statement_may_be_used_but_not_a_later_one(mark):
    assert [p.standing for p in mark(FLOOR, TWO_PROBLEMS)] == [Standing.MISSING, Standing.ACCEPTED]
    statement = "E[(T - c)^2] = Var(T) + (E[T] - c)^2"
    circle = f"theorem echo: {statement}\nproof\nhave {statement} by split\nqed\n{FLOOR}"
    circle += f"theorem split: {statement}\nproof\nhave {statement} by echo, algebra\nqed"
    posed = TWO_PROBLEMS.replace("allow linearity", "allow algebra")
    assert [problem.accepted for problem in mark(circle, posed)] == [False, True]


def test_a_hypothesis_of_one_section_does_not_reach_the_next(mark):
    posed = """
        fix a in Real
        section
        assume a > 1
        theorem first: a > 0
        end
        theorem second: a^2 >= 0
    """
    lemma = "theorem big: a > 1\nproof\nqed\ntheorem first: a > 0\nproof\nqed\n"
    first, second = mark(f"{lemma}theorem second: a^2 >= 0\nproof\nhave a > 1 by big\nqed", posed)
    assert first.accepted
    assert second.steps[0].verdict is Verdict.REFUTED


def test_restating_a_known_result_fails_and_deriving_it_passes(mark):
    posed = "fix r in (0, inf)\nrandom N ~ Poisson(r)\n{}theorem second: E[N^2] = r^2 + r"
    proof = "theorem second: E[N^2] = r^2 + r\nproof\nhave E[N^2] = {}r^2 + r\nqed"
    assert kinds(mark(proof.format(""), posed.format(""))[0]) == ["leap"]
    assert mark(proof.format(""), posed.format("allow laws\n"))[0].accepted


def test_one_slip_costs_once_however_far_it_is_carried(mark, answer, steps):
    slip = [steps[1], "have Cov(X, Y) = E[X]"]
    carried = ["have 2 Cov(X, Y) = 2 E[X]", "have Var(W) = Var(X) + Var(Y) + 2 E[X]"]
    for lines in (slip, [*slip, *carried], [*PADDING, *slip]):
        (problem,) = mark(answer(*lines))
        assert (problem.score, kinds(problem)) == (2, ["false step"])
    assert mark(answer(*slip, "have E[Y^2] = 1"))[0].score == 1
    assert mark(answer(*slip), partial_credit=0)[0].score == 0
    assert mark(answer(*slip), partial_credit=0.75)[0].score == 3


def test_a_slip_in_the_middle_of_a_chain_is_one_mistake(mark, answer, steps):
    chain = [
        "have Var(W) = Var(X) + Var(Y) + 2 Cov(X, Y)",
        "= Var(X) - Var(Y)",
        "= Var(X) + Var(Y)",
    ]
    (problem,) = mark(answer(steps[0], *chain))
    assert [step.verdict for step in problem.steps].count(Verdict.REFUTED) == 2
    assert kinds(problem) == ["false step"]


def test_a_step_that_needed_the_slip_to_be_right_is_no_second_mistake(mark, answer):
    slip = "have expanded: Var(W) = Var(X) + 2 Cov(X, Y)"
    (problem,) = mark(answer(slip, f"have {GOAL} by expanded"))
    assert kinds(problem) == ["false step"]


def test_padding_earns_nothing(mark, answer, steps):
    assert mark(answer(*PADDING))[0].score == 0
    assert mark(answer(*PADDING, f"have {GOAL}"))[0].score == 0
    assert mark(answer(steps[0]))[0].score == mark(answer(steps[0], *PADDING))[0].score == 2


def test_the_same_mistake_has_one_key(mark, answer):
    wordings = ["Var(W) = Var(X) - Var(Y)", "Var(X) - Var(Y) = Var(Y + X)", "Var(W) = Var(X)"]
    first, second, other = (mark(answer(f"have {w}"))[0].mistakes[0].key for w in wordings)
    assert first == second != other


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("fix a in Real\nhave a = a", "no problem here"),
        ("allow towr\ntheorem t: 1 = 1", ":1: `towr` is not a rule or a theorem; did you mean"),
        ("fix a in Real\ntheorem t: a > 0", ":2: refuted"),
        ("fix a in Real\nassume a > 0, a < 0\ntheorem t: a = 1", ":2: error"),
        ("theorem t: 1 = 1\ntheorem t: 2 = 2", "two problems"),
        ("theorem t: 1 = 1\npoints 3", ":2: `points 3` must stand before a problem"),
        ("theorem t: 1 = 1\nallow tower", "must stand before a problem"),
        ("points 2\ntheorem t: 1 =", ":2: error"),
    ],
)
def test_a_faulty_assignment_is_refused(tmp_path, text, complaint):
    (tmp_path / "a.proof").write_text(text)
    with pytest.raises(GradingError, match=complaint):
        Assignment(tmp_path / "a.proof")


def test_a_theorem_of_the_library_is_lent_by_name(mark):
    posed = "random Z in Real\nallow {}\ntheorem t: E[2 Z]^2 <= E[(2 Z)^2]"
    claim = "E[2 Z]^2 <= E[(2 Z)^2]"
    proof = f"theorem t: {claim}\nproof\nhave {claim} by square_of_mean\nqed"
    assert mark(proof, posed.format("square_of_mean"))[0].accepted
    assert not mark(proof, posed.format("abs_of_mean"))[0].accepted


def test_bernoullis_inequality_can_be_set(mark):
    claim = "forall n in Nat: (1 + x)^n >= 1 + n x"
    posed = f"fix x in [-1, inf)\nallow induction\ntheorem t: {claim}"
    step = "fix k in Nat\nsuppose (1 + x)^k >= 1 + k x\nhave (1 + x)^(k + 1) >= 1 + (k + 1) x\nend"
    proofs = ["", f"have {claim}", f"{step}\nhave {claim}"]
    found = [mark(f"theorem t: {claim}\nproof\n{proof}\nqed", posed)[0] for proof in proofs]
    assert [problem.accepted for problem in found] == [False, False, True]


def proved(statement, *lines):
    return "\n".join([f"theorem {statement}", "proof", *lines, "qed\n"])


@pytest.mark.parametrize(
    ("lines", "accepted"),
    [
        (["have E[T^2] >= E[T]^2 by jensen"], False),
        (["have Var(T) >= 0 by monotonicity", "have Var(T) = E[T^2] - E[T]^2 by linearity"], True),
    ],
)
def test_a_lemma_answers_to_the_rules_of_each_problem_that_uses_it(mark, lines, accepted):
    first, second = "first: 1 = 1", "second: E[T^2] >= E[T]^2"
    posed = f"random T in Real\nallow jensen\ntheorem {first}\n"
    posed += f"allow linearity, monotonicity\ntheorem {second}"
    text = proved("early: E[T^2] >= E[T]^2", *lines) + proved(first)
    one, two = mark(text + proved(second, "have E[T^2] >= E[T]^2 by early"), posed)
    assert (one.accepted, two.accepted) == (True, accepted)
    assert {mistake.line for mistake in two.mistakes} <= {step.line for step in two.steps}


@pytest.mark.parametrize("is_through_a_lemma", [False, True])
def test_a_lent_theorem_stays_in_its_section(mark, is_through_a_lemma):
    claim = "E[2 Z]^2 <= E[(2 Z)^2]"
    posed = "random Z in Real\nsection\nallow square_of_mean\ntheorem s: 1 = 1\nend\n"
    step = f"have {claim} by square_of_mean"
    text = f"{step}\n" * is_through_a_lemma + proved("s: 1 = 1")
    text += proved(f"t: {claim}", f"have {claim}" if is_through_a_lemma else step)
    assert not mark(text, f"{posed}allow algebra\ntheorem t: {claim}")[1].accepted


def test_an_induction_step_needs_no_citing_and_may_take_a_name_that_is_idle(mark):
    claim = "forall m in Nat: 2^m >= m + 1"
    step = ["fix k in Nat", "suppose 2^k >= k + 1", "have 2^(k + 1) >= k + 2", "end"]
    posed = f"fix k in Nat\nallow induction\ntheorem t: {claim}"
    assert mark(proved(f"t: {claim}", *step, f"have {claim} by induction"), posed)[0].accepted


def test_what_is_given_may_be_repeated_in_another_order(mark, answer, steps):
    assert mark(answer("let W = Y + X", *steps, before="assume independent(Y, X)"))[0].accepted
    statement = "t: a > 0 implies a^3 > 0"
    assert mark(proved(statement, "assume 0 < a"), f"fix a in Real\ntheorem {statement}")[
        0
    ].accepted
    assert kinds(mark(answer("random X in Real", *steps))[0]) == ["redefined name"]


def test_a_repeated_hypothesis_may_be_cited_by_a_new_label(mark, answer, steps):
    repeated = "assume mine: independent(Y, X)"
    assert mark(answer(f"{steps[0]}, mine", steps[1], before=repeated))[0].accepted
    # A label that is a rule's name does not grant the rule.
    statement = "t: E[X Y] = E[X] E[Y]"
    posed = f"random X, Y in Real\nassume independent(X, Y)\nallow algebra\ntheorem {statement}"
    proof = proved(statement, "have E[X Y] = E[X] E[Y] by independence")
    assert not mark(f"{repeated.replace('mine', 'independence')}\n{proof}", posed)[0].accepted


def test_a_submission_may_name_a_maximiser(mark):
    goal = "theorem order: min(a(h) for h in {1..n}) <= max(a(h) for h in {1..n})"
    posed = f"fix n in Nat\nassume n >= 1\nfix a : Nat -> Real\n{goal}\n"
    text = f"""
        let d = argmax(a(h) for h in {{1..n}})
        {goal}
        proof
        have min(a(h) for h in {{1..n}}) <= a(d) <= max(a(h) for h in {{1..n}})
        qed
    """
    (problem,) = mark(text, posed=posed)
    assert (problem.accepted, kinds(problem)) == (True, [])


def test_naming_a_maximiser_does_not_assume_the_goal(mark, answer):
    pick = f"let c = argmax(t for t in {{1..2}} if {GOAL})"
    assert not mark(answer(f"have {GOAL}", before=pick))[0].accepted
    assert not mark(answer(pick, f"have {GOAL}"))[0].accepted
