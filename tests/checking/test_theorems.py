"""A theorem applies wherever its hypotheses can be proved, and nowhere else.

A false step is refuted before its reasons are read, so the near misses here do not go by verdicts:
they search for a model in which something that `applications` asserts is false.
"""

from dataclasses import replace

import pytest

from proofcheck import Verdict, check_text
from proofcheck.checking.applying.theorems import applications
from proofcheck.checking.judge import Judge
from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question
from proofcheck.checking.outline import outline
from proofcheck.checking.proofs import is_true
from proofcheck.checking.refutation import Refuter
from proofcheck.checking.runner import Judgements
from proofcheck.language.reader import read_text
from proofcheck.proving.catalogue import EVERY_RULE, in_force
from proofcheck.proving.problem import Cost
from proofcheck.terms.ops import Op

TAIL = """
section
  random X in Real
  fix a in (0, inf)
  assume X >= 0
  theorem t: P(X >= a) <= E[X]/a
end
"""
SCALE = "section\nrandom X in Real\nfix a in Real\ntheorem t: E[a X] = a E[X]\nend\n"
PULL = """
section
  set S
  random X in S
  random Y in Real
  fix f : S -> Real
  theorem t: E[f(X) Y] = E[f(X) E[Y | X]]
end
"""
CHANCE = (
    "section\nset S\nrandom X in S\nfix f : S -> [0, 1]\ntheorem t: E[f(X)^2] <= E[f(X)]\nend\n"
)
SPREAD = """
section
  fix n in {1..inf}
  random X : {1..n} -> Real
  assume iid(X)
  theorem t: Var(sum(X_i for i in {1..n})) = n Var(X_1)
end
"""
SWAP = "section\nrandom X, Y in Real\nassume X <= Y\ntheorem t: E[X] <= E[Y]\nend\n"
BETWEEN = "section\nrandom X, Y, Z in Real\nassume X <= Y, Y <= Z\ntheorem t: E[X] <= E[Z]\nend\n"
PICK = """
section
  finite set S
  random X in S
  random Y in {0, 1}
  fix f : S -> {0, 1}
  let pick(x) = argmax(P(Y = y | X = x) for y in {0, 1})
  theorem t: P(pick(X) != Y) <= P(f(X) != Y)
end
"""
AT_ZERO = """
section
  random X, Y in {0, 1}
  assume P(Y = 1 | X) >= 1/2
  theorem t: P(Y = 1 | X = 0) >= 1/2
end
"""
USER = "random U, V, W in Real\nfix c in Real\n"


def verdict(text):
    return check_text(text).steps[-1].verdict


def asserted(text):
    """The last step's question, and what the theorem `t` is made to say about it."""
    task = outline(read_text(text, "<text>"))[-1]
    fact = next(fact for fact in task.context.newest_facts() if fact.label == "t")
    theorem = Lemma(fact, tuple(map(Judgements(Judge).outcome, fact.tasks)))
    assert theorem.verdict is Verdict.PROVED
    question = Question.of(task)
    return question, list(applications(theorem, question, EVERY_RULE))


@pytest.mark.parametrize(
    ("theorem", "use"),
    [
        (TAIL, "have P((U - c)^2 >= 4) <= E[(U - c)^2]/4"),
        (TAIL, "assume U >= V\nhave P(U - V >= 1 + c^2) <= E[U - V]/(1 + c^2)"),
        (SCALE, "have E[E[V] U] = E[V] E[U]"),
        (SCALE, "fix n in Nat\nhave sum(E[k U] for k in {1..n}) = sum(k E[U] for k in {1..n})"),
        (PULL, "have E[exp(U) V] = E[exp(U) E[V | U]]"),
        (PULL, "let g(u) = E[W | U = u]\nhave E[g(U) V] = E[g(U) E[V | U]]"),
        (CHANCE, "have E[P(V > 0 | U)^2] <= E[P(V > 0 | U)]"),
        (
            SPREAD,
            "random Z : Nat -> Real\nassume iid(Z)\nfix m in {1..inf}\n"
            "have Var(sum(|Z_k| for k in {1..m})) = m Var(|Z_1|)",
        ),
        (SWAP, "random X, Y in Real\nassume Y <= X\nhave E[Y] <= E[X]"),
        (BETWEEN, "assume U <= W, W <= V\nhave E[U] <= E[V]"),
        (
            PICK,
            "random K in {1, 2, 3}\nrandom C in {0, 1}\n"
            "let top(k) = argmax(P(C = j | K = k) for j in {0, 1})\n"
            "have P(top(K) != C) <= P(1{K > 1} != C)",
        ),
    ],
)
def test_it_applies(theorem, use):
    assert verdict(f"{theorem}{USER}{use} by t") is Verdict.PROVED
    task = outline(read_text(f"{theorem}{USER}{use}", "<text>"))[-1]
    unaided = Question.of(task)
    assert not is_true(unaided, in_force([]), Cost.FREE).proved


@pytest.mark.parametrize(
    ("theorem", "use"),
    [
        (TAIL, "have P(U >= 4) <= E[U]/4"),
        (TAIL, "have P(U^2 >= c) <= E[U^2]/c"),
        (TAIL, "suppose U >= 0\nhave P(U >= 4) <= E[U]/4\nend"),
        (SCALE, "have E[V U] = V E[U]"),
        (PULL, "have E[(U + W) V] = E[(U + W) E[V | U]]"),
        (CHANCE, "have E[(U + 1)^2] <= E[U + 1]"),
        (
            SPREAD,
            "random Z : {1..2} -> Real\nassume iid(Z)\n"
            "have Var(sum(k Z_k for k in {1..2})) = 2 Var(Z_1)",
        ),
        (
            SPREAD,
            "random Z : {1..2} -> Real\nassume iid(Z)\n"
            "have Var(sum(Z_k + U for k in {1..2})) = 2 Var(Z_1 + U)",
        ),
        (SWAP, "random X, Y in Real\nassume X <= Y\nhave E[Y] <= E[X]"),
        (BETWEEN, "assume U <= W, V <= W\nhave E[U] <= E[V]"),
        (
            PICK,
            "random K in {1, 2, 3}\nrandom C in {0, 1}\n"
            "let top(k) = argmin(P(C = j | K = k) for j in {0, 1})\n"
            "have P(top(K) != C) <= P(1{K > 1} != C)",
        ),
    ],
)
def test_a_near_miss_gets_nothing_false(theorem, use):
    question, statements = asserted(f"{theorem}{USER}{use}")
    assert Refuter(question).thoroughly()
    # Had it been applied without its conditions, the search that refutes the step would refute it.
    for statement in statements:
        assert not Refuter(replace(question, claim=statement)).briefly()


def test_a_hypothesis_on_a_conditional_law_is_needed_at_every_value():
    given = "random K, C in {0, 1}\nassume P(K = 0) = 0, P(C = 1 | K = 1) = 1\n"
    _, statements = asserted(f"{AT_ZERO}{given}have P(C = 1 | K = 0) >= 1/2")
    assert {statement.op for statement in statements} == {Op.IMPLIES}


def test_a_finite_set_cannot_be_an_infinite_one():
    theorem = "section\nfinite set S\nrandom X in S\ntheorem t: H(X) >= 0\nend\n"
    assert asserted(f"{theorem}random N in {{1..5}}\nhave H(N) >= 0")[1]
    assert not asserted(f"{theorem}random N in Real\nhave H(N) >= 0")[1]


def test_an_expectation_must_exist_under_a_named_law():
    _, [statement, *_] = asserted(
        f"{TAIL}random U ~ Uniform(0, 1)\nassume U > 0\nhave P(1/U >= 2) <= 1"
    )
    assert statement.op is Op.IMPLIES
    assert statement.args[0].contains(Op.CONVERGES)


def test_a_failure_names_the_hypothesis():
    step = check_text(f"{TAIL}{USER}have P(U >= 1) <= E[U^2] by t").steps[-1]
    assert step.verdict is Verdict.UNJUSTIFIED
    assert "t needs U >= 0, which could not be proved" in step.finding.message


def test_a_step_records_the_hypotheses_that_an_application_drew_on():
    text = f"{BETWEEN}{USER}assume low: U <= W\nassume high: W <= V\nhave E[U] <= E[V] by t"
    assert check_text(text).steps[-1].finding.hypotheses == ("low", "high")


THIN = "exists c in Real: forall s in (0, inf): s P(abs({}) >= s) <= c"
MARKOV = "fix s in (0, inf)\nhave m: s P(abs(X) >= s) <= E[abs(X)] by markov\n"
THIN_THEOREM = f"theorem t: {THIN.format('X')}\nproof\n{MARKOV}have {THIN.format('X')} by m\nqed\n"


@pytest.mark.parametrize(
    ("earlier", "variable"),
    [(MARKOV + "assume X = 1/U^2\n", "X"), (THIN_THEOREM, "1/U^2")],
)
def test_a_mean_that_was_taken_to_exist_may_diverge_where_the_step_is_used(earlier, variable):
    text = f"random U ~ Uniform(0, 1)\nrandom X in Real\n{earlier}have {THIN.format(variable)}"
    task, judgements = outline(read_text(text, "<text>"))[-1], Judgements(Judge)
    judge, question = Judge(lambda tasks: [*map(judgements.outcome, tasks)]), Question.of(task)
    (lemma,) = judge.lemmas([next(task.context.newest_facts())])
    assert lemma.verdict is Verdict.PROVED
    statements = judge.support([lemma], question, cited=True).statements
    assert not is_true(replace(question, lemmas=statements), in_force(()), Cost.MIDDLE).proved


def test_a_step_that_needs_the_mean_of_an_earlier_one_says_so():
    steps = check_text(f"random X in Real\n{MARKOV}have {THIN.format('X')} by m").steps
    assert steps[-1].finding.provided == ("the expectations in the steps that it uses exist",)
