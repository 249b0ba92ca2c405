"""Induction from a supplied step, and induction that the prover finds for itself."""

import pytest
from paired_claims import check_pair, is_proved

from proofcheck.proving.catalogue import in_force
from proofcheck.proving.problem import Cost

HALVING = """
fix u : Nat -> Real
fix n in Nat
assume forall j in Nat: u(j + 1) <= u(j)/2
"""
BASE = "assume u(0) = 1\n"
STEP = "assume forall k in Nat: u(k) <= (1/2)^k implies u(k + 1) <= (1/2)^(k + 1)\n"
CIRCLE = "assume forall k in Nat: (forall j in Nat: u(j) <= (1/2)^j) implies u(k) <= (1/2)^k\n"


@pytest.mark.parametrize(
    ("supplied", "cited", "follows"),
    [
        (BASE + STEP, ["induction"], True),
        (BASE + STEP, [], False),
        (STEP, ["induction"], False),
        (BASE, ["induction"], False),
        (BASE + "assume u(1) <= 1/2, u(2) <= 1/4", ["induction"], False),
        (BASE + CIRCLE, ["induction"], False),
    ],
)
def test_the_base_and_the_step_are_both_needed(supplied, cited, follows):
    claim = "u(n) <= (1/2)^n"
    assert is_proved(HALVING + supplied, claim, Cost.LOW, in_force(cited)) is follows


def test_a_step_from_a_later_index_gives_nothing_before_it():
    context = """
    fix u : Nat -> Real
    assume u(3) > 0, forall k in Nat: k >= 3 and u(k) > 0 implies u(k + 1) > 0
    """
    check_pair(context, "forall n in Nat: n >= <<3 // 2>> implies u(n) > 0")


@pytest.mark.parametrize(
    "template",
    [
        "n + <<1 // 2>> <= 2^n",
        "v(n) = <<2^n - 1 // n>>",
        "<<m <= n // true>> implies w(n) <= w(m)",
    ],
)
def test_automatic(template):
    context = """
    fix m, n in Nat
    fix v, w : Nat -> Real
    assume v(0) = 0, forall j in Nat: v(j + 1) = 2 v(j) + 1
    assume forall j in Nat: w(j + 1) <= w(j)
    """
    check_pair(context, template, Cost.HIGH)


def test_a_claim_must_be_defined_at_every_index_on_the_way():
    context = """
    fix n in Nat
    fix u : Nat -> Real
    assume u(0) = 1, forall j in Nat: u(j) != 0 implies u(j + 1) = u(j) - 1
    """
    assert not is_proved(context, "u(n)/u(n) + u(n) = 2 - n", Cost.HIGH)
