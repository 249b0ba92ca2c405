"""Files as editors save them give the verdicts of the clean file."""

import json
import re
import unicodedata

import pytest

import proofcheck
from proofcheck import Standing, Verdict

PROOF = """\
random X in {0, 1}
fix g' in Real
let café(Z) = Z - E[Z]
have première: E[café(X)] = 0
have E[café(X)] - g'
    = -g' by première
have g' - 1 = g'
"""
PROSE = """\
Déjà vu: let $f(x) = x^2 - 1$. Then $f'(x) = 2x$.

We have $(a - b)^2 = a^2 - 2ab + b^2$, and so $(a - b)(a + b) = a^2 + b^2$.
"""
NOTEBOOK = {"cells": [{"cell_type": "markdown", "source": PROSE.splitlines(keepends=True)}]}
FILES = {
    "a.proof": PROOF,
    "a.md": PROSE,
    "a.txt": PROSE,
    "a.tex": f"\\begin{{document}}\n{PROSE}\\end{{document}}\n",
    "a.ipynb": json.dumps(NOTEBOOK, indent=1, ensure_ascii=False),
}
ASSIGNMENT = "fix é, b' in Real\ntheorem carré: (é - b')^2 = é^2 - 2 é b' + b'^2\n"
SUBMISSION = """\
theorem carré: (é - b')^2 = é^2 - 2 é b' + b'^2
proof
  have (é - b')^2 = é (é - b') - b' (é - b') = é^2 - 2 é b' + b'^2
qed
"""
HABITS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "non-breaking spaces": lambda text: re.sub(r"(?<=[^\s:]) ", "\u00a0", text),
    "typography": lambda text: text.replace("-", "−").replace("'", "’"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
}


def saved(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def steps(path):
    return proofcheck.check(path, jobs=1).files[0].steps


@pytest.mark.parametrize("name", FILES)
def test_proofs_and_documents(name, tmp_path):
    def verdicts(text):
        return [(step.line, step.verdict) for step in steps(saved(tmp_path / name, text))]

    clean = verdicts(FILES[name])
    assert clean[-2][1] is Verdict.PROVED
    assert clean[-1][1] in (Verdict.REFUTED, Verdict.SUSPECT)
    assert {habit: verdicts(change(FILES[name])) for habit, change in HABITS.items()} == (
        dict.fromkeys(HABITS, clean)
    )


@pytest.mark.parametrize("changed", ["assignment", "submission"])
def test_assignments_and_submissions(changed, tmp_path):
    texts = {"assignment": ASSIGNMENT, "submission": SUBMISSION}
    for change in HABITS.values():
        texts[changed] = change(texts[changed])
    paths = [saved(tmp_path / f"{name}.proof", text) for name, text in texts.items()]
    (grade,) = proofcheck.grade(*paths, jobs=1)
    assert [problem.standing for problem in grade.problems] == [Standing.ACCEPTED]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", FILES)
def test_another_encoding_is_named_as_the_fault(name, encoding, tmp_path):
    (step,) = steps(saved(tmp_path / name, FILES[name], encoding))
    assert step.verdict is Verdict.ERROR
    assert "not UTF-8" in step.finding.message
