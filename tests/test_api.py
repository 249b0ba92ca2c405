import subprocess
import sys

import proofcheck


def test_derive_fills_in_what_is_true_and_says_what_is_not(tmp_path):
    path = tmp_path / "two.proof"
    path.write_text("random X in {0, 1}\ntheorem so: E[2 X] = 2 E[X]\ntheorem not_so: E[X] = 1\n")
    derived = proofcheck.derive(path)
    closed = [step for step in proofcheck.check_text(derived.text).steps if step.kind == "qed"]
    assert [(step.name, step.verdict.value) for step in closed] == [("so", "proved")]
    assert ["`not_so` is false" in failure for failure in derived.failures] == [True]


def test_checking_loads_nothing_that_only_pages_and_samples_need():
    program = "import sys, proofcheck.cli; proofcheck.check_text('have 1 = 1'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "proofcheck.terms.latex" in loaded
    assert not {"numpy", "latex2mathml", "proofcheck.experiments"}.intersection(loaded)
