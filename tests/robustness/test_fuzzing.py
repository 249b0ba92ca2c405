"""Damaged input gives a report or a clear error, and never an exception of another kind."""

import io
import json
import re
import zipfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from proofcheck import GradingError, Report, check_text
from proofcheck.cli.formats import FORMATS
from proofcheck.documents.readers import read_document
from proofcheck.documents.readers.parts import Formula, UnreadableError
from proofcheck.grading.roster import HandinError, find_handins
from proofcheck.language.reader import read_text
from proofcheck.language.spellings import SIGNS, UNICODE
from proofcheck.language.statements import Invalid
from proofcheck.project.baseline import Baseline
from proofcheck.project.settings import read_settings
from proofcheck.project.storage import ProjectError
from proofcheck.results.gate import Gate

DOCS = Path(__file__).parents[2] / "docs"
PROOFS = re.findall(r"(?s)```proof\n(.*?)```", (DOCS / "language.md").read_text(encoding="utf-8"))
NOTES = (DOCS / "examples" / "notes.md").read_text(encoding="utf-8")
DOCUMENTS = {
    "a.md": NOTES,
    "a.txt": NOTES,
    "a.tex": r"\newcommand{\sq}[2][x]{#1^#2}\def\b#1{\sq{#1}} % a remark"
    "\n"
    r"\begin{align}\b{2} &= x x \label{a}\\ &= \verb|x|\end{align} So $1 < 2$. \[ a = b \]",
    "a.ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": ["$1 = 1$\n", "é"]}]}),
}
SETTINGS = '[tool.proofcheck]\nexclude = ["a/**", "![b-c].md"]\nstrict = true\nmin-coverage = 80.5'
TOKEN = re.compile(r"\\[A-Za-z]+|\w+|.", re.DOTALL)
STRANGERS = [*SIGNS, *UNICODE, "", "\n", "0", "{}", "inf", "null", '"', "\\", "$", "\u0302"]


def fuzzed(examples):
    quiet = list(HealthCheck)
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=quiet,
    )


def damaged(text, random):
    """With a few tokens dropped, replaced or added."""
    tokens = TOKEN.findall(text)
    for _ in range(random.randint(1, 3)):
        place = random.randrange(len(tokens))
        tokens[place : place + random.randrange(3)] = [
            random.choice(random.choice([tokens, STRANGERS]))
        ]
    return "".join(tokens)


RANDOMS = st.randoms(use_true_random=True)  # Hypothesis seeds them


@fuzzed(80)
@given(RANDOMS)
def test_the_errors_in_a_proof_lie_within_it(random):
    text = damaged(random.choice(PROOFS), random)
    for part in read_text(text).body:
        if isinstance(part, Invalid):
            assert 1 <= part.span.column <= len(text.split("\n")[part.span.line - 1])


@fuzzed(8)
@given(RANDOMS)
def test_a_damaged_proof_is_checked_and_shown(random):
    file = check_text(damaged(random.choice(PROOFS[:4]), random))
    assert not any("a bug" in step.finding.message for step in file.steps)
    assert all(render(Report((file,)), Gate(), False) for render in FORMATS.values())


@pytest.mark.parametrize("name", DOCUMENTS)
@fuzzed(30)
@given(RANDOMS)
def test_the_formulas_of_a_document_lie_within_it(name, random):
    text = damaged(DOCUMENTS[name], random)
    with suppress(UnreadableError):
        for part in read_document(name, text).parts:
            if isinstance(part, Formula):
                assert all(0 <= start <= len(text) for start in part.source.starts)


@fuzzed(40)
@given(RANDOMS)
def test_faulty_settings_and_baselines_are_named(tmp_path, random):
    path = tmp_path / "file"
    report = Report((check_text("have 1 +", str(tmp_path / "a.proof")),))
    Baseline(path).updated(report, strict=False).write()
    for text, read in [
        (path.read_text(), lambda: Baseline.read(path).applied_to(report)),
        (SETTINGS, lambda: read_settings(str(path))),
    ]:
        path.write_text(damaged(text, random), encoding="utf-8")
        try:
            read()
        except ProjectError as error:
            assert str(path) in str(error)


@fuzzed(60)
@given(RANDOMS)
def test_a_damaged_zip_gives_what_was_handed_in_or_an_error(tmp_path, random):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in ("doe_12_34_a.proof", "ann/a.proof"):
            archive.writestr(zipfile.ZipInfo(name), "have 1 = 1", zipfile.ZIP_DEFLATED)
    data = bytearray(packed.getvalue())
    data[random.randrange(len(data))] = random.randrange(256)
    (tmp_path / "class.zip").write_bytes(data)
    with ExitStack() as zips, suppress(GradingError, HandinError):
        for handin in find_handins([str(tmp_path / "class.zip")], [], zips):
            assert handin.read()[0] == b"have 1 = 1"
