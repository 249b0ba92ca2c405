"""A solver that lies, or is lost, can cost a verdict but cannot give a wrong refutation."""

import pytest
from flint import fmpq

from proofcheck.checking import refutation, truth
from proofcheck.checking.runner import FileChecker, check_text
from proofcheck.language.reader import read_text
from proofcheck.models import candidates
from proofcheck.models.instantiate import Verification
from proofcheck.models.model import Model
from proofcheck.models.search import Search
from proofcheck.proving import prover
from proofcheck.results.verdict import Verdict
from proofcheck.solvers import smt
from proofcheck.solvers.smt import Answer, Status
from proofcheck.solvers.worker import WorkerLostError

TRUE_CLAIMS = """
fix a, b in Real
random X in Real
event A, B
have a^2 + b^2 >= 2 a b
have E[X]^2 <= E[X^2]
have P(A or B) <= P(A) + P(B)
"""


@pytest.fixture(autouse=True)
def no_answer_is_remembered():
    prover._status.cache_clear()
    yield
    prover._status.cache_clear()


def verdicts(text):
    return [step.verdict for step in check_text(text).steps]


@pytest.mark.parametrize("value", [fmpq(0), fmpq(1, 2), fmpq(-3)])
def test_a_solver_that_always_offers_a_model_refutes_nothing(monkeypatch, value):
    offers = []

    def lie(formulas, effort=1, wanted=()):
        offers.append(wanted)
        return Answer(Status.SAT, dict.fromkeys(wanted, value))

    monkeypatch.setattr(candidates, "solve", lie)
    monkeypatch.setattr(prover, "solve", lie)
    found = verdicts(TRUE_CLAIMS)
    assert Verdict.UNKNOWN in found
    assert Verdict.REFUTED not in found
    assert any(offers)


def test_the_gate_replays_what_the_search_itself_vouches_for(monkeypatch):
    def invent(obligation):
        return Model(values=dict.fromkeys(obligation.symbols, 1))

    monkeypatch.setattr(refutation, "search", lambda obligation, *_: Search(invent(obligation)))
    monkeypatch.setattr(refutation, "hunt", invent)
    monkeypatch.setattr(truth, "verify", lambda o: Verification(model=invent(o)))
    monkeypatch.setattr(truth, "proof", lambda *_: None)
    claims = "fix a in Real\nhave a^2 >= 0\nhave a^2 >= 2"
    assert verdicts(claims) == [Verdict.UNKNOWN, Verdict.REFUTED]


def test_a_lost_solver_costs_only_the_steps_that_needed_it(monkeypatch):
    def lose(*_, **__):
        raise WorkerLostError("it ran out of time or memory")

    monkeypatch.setattr(smt.worker, "call", lose)
    text = "fix a, b in Real\nhave a^2 + b^2 >= 2 a b\nhave a + a = 2 a\nhave a + a = a"
    assert verdicts(text) == [Verdict.UNKNOWN, Verdict.PROVED, Verdict.REFUTED]


def test_results_do_not_depend_on_what_was_checked_before():
    script = read_text(TRUE_CLAIMS + "have Var(X) = E[X^2]\nhave P(A, B) = P(A) P(B)\nhave a >= b")
    forwards, backwards = FileChecker(script), FileChecker(script)
    indices = range(len(forwards))
    reversed_steps = [backwards.step(index) for index in reversed(indices)]
    assert [forwards.step(index) for index in indices] == reversed_steps[::-1]
