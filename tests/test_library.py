"""The library is proved, is listed in the docs, and can be applied from a user's file."""

import re
from pathlib import Path

import pytest

from proofcheck import Verdict, check, check_text
from proofcheck.checking.outline import outline
from proofcheck.language.reader import read_text

ROOT = Path(__file__).parent.parent
FILES = sorted((ROOT / "proofs").glob("*.proof"))
THEOREMS = [
    name for path in FILES for name in re.findall(r"theorem (\w+):", path.read_text("utf-8"))
]
USES = "".join(f'use "{path.name}"\n' for path in FILES)

# Each step is proved, unless a comment says otherwise.
APPLIED = """
section
  random U, V in Real
  fix m in Real
  have P(U^4 >= 16) <= E[U^4]/16  by markov_inequality
  have P(U >= 16) <= E[U]/16  by markov_inequality  # refuted
  have P(U >= 1) <= E[|U|]  by markov_inequality  # unjustified
  have P(U >= 3) <= exp(-6) E[exp(2 U)]  by chernoff_step
  have Var(3 U - 2) = 9 Var(U)  by variance_affine
  have Var(U + V) = Var(U) + Var(V)  by variances_add  # refuted
  have Var(U V) = E[Var(U V | V)] + Var(E[U V | V])  by total_variance
  have E[(U - E[U | V])^2] <= E[(U - 2 V - 1)^2]  by best_predictor
  have E[log(1 + U^2)] <= log(E[1 + U^2])  by mean_of_log
  have P(U > 0 or V > 0) = P(U > 0) + P(V > 0) - P(U > 0, V > 0)  by inclusion_exclusion
  assume E[U] = m, Var(U) = 2
  have P(|U - m| >= 4) <= 1/8  by chebyshev_inequality
  have P(U >= m + 4) <= 1/9  by cantelli
end
section
  fix k in {1..inf}
  random W : {1..k} -> Real
  let average = (1/k) sum(W_j for j in {1..k})
  have Var(average) = Var(W_1)/k  by sample_mean_variance  # refuted
  assume iid(W)
  have P(|average - E[W_1]| >= 0.1) <= 100 Var(W_1)/k  by weak_law
end
section
  random K, L, M in {1, 2, 3}
  have I(M; K) <= I(M; L)  by data_processing  # refuted
  assume independent(M, K | L)
  have I(M; K) <= I(M; L)  by data_processing
end
section
  random T in Real
  random C in {0, 1}
  let q(t) = P(C = 1 | T = t)
  have P(1{T > 3} != C) >= P(1{q(T) >= 1/2} != C)  by regret_nonnegative
end
"""


def faults(report):
    return {s.line: s.verdict.value for s in report.steps if s.verdict is not Verdict.PROVED}


def labels(text):
    lines = enumerate(text.split("\n"), start=1)
    return {n: found[1] for n, line in lines if (found := re.search(r"\S  # (\w+)$", line))}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_step_is_proved(path):
    [report] = check(path, jobs=1).files
    assert report.steps
    assert faults(report) == {}


def test_there_are_enough_theorems_and_each_has_its_own_name():
    assert len(set(THEOREMS)) == len(THEOREMS) >= 50


def test_the_docs_list_every_theorem():
    listed = re.findall(r"`(\w+)`", (ROOT / "docs" / "library.md").read_text("utf-8"))
    assert [name for name in THEOREMS if name not in listed] == []


def test_a_user_gains_no_names_and_no_hypotheses():
    context = outline(read_text(f"{USES}have 1 = 1", "<text>"))[-1].context
    assert (context.symbols, context.hypotheses) == ((), ())


def test_theorems_apply_to_other_names_and_to_expressions():
    assert faults(check_text(USES + APPLIED)) == labels(USES + APPLIED)


def test_the_example_of_mistakes_is_refuted_where_it_says():
    text = (ROOT / "docs" / "examples" / "mistakes.proof").read_text("utf-8")
    assert faults(check_text(text)) == labels(text) != {}
