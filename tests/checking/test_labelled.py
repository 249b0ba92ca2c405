"""Whole files, whose labels are model-labelled. A line with none must be proved."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from proofcheck.checking.obligations import Question
from proofcheck.checking.outline import outline
from proofcheck.checking.proofs import Support, proof
from proofcheck.checking.runner import check_text
from proofcheck.checking.tasks import Claim
from proofcheck.language.reader import read_text
from proofcheck.proving.problem import Cost

FILES = sorted((Path(__file__).parent.parent / "labelled").glob("*.proof"))
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
# Such a claim is false, but only in a model that is too large to be found.
FINITE_ONLY = {"verified", "refuted", "unknown"}


def labels(text):
    found = enumerate((re.search(r"\S\s+# ([\w-]+)$", line) for line in text.split("\n")), 1)
    return {number: match[1] for number, match in found if match}


@each_file
def test_each_line_gets_its_label(path):
    text = path.read_text(encoding="utf-8")
    found = defaultdict(set)
    for step in check_text(text).steps:
        found[step.line].add(step.verdict.value)
    expected = labels(text)
    for line in sorted({*found, *expected}):
        label = expected.get(line, "proved")
        if label == "finite-only":
            assert found[line] <= FINITE_ONLY, line
        else:
            assert found[line] - {"proved"} == {label} - {"proved"}, line
            assert found[line], line


@each_file
def test_the_prover_proves_nothing_false_even_with_no_search_before_it(path):
    text = path.read_text(encoding="utf-8")
    false = {line for line, label in labels(text).items() if label in ("refuted", "finite-only")}
    proved = defaultdict(list)
    for task in outline(read_text(text)):
        if isinstance(task, Claim) and task.link.sign.line in false:
            question = Question.of(task)
            proved[task.link.sign.line].append(proof(question, Support(), Cost.MIDDLE))
    assert set(proved) == false
    assert [line for line, links in proved.items() if all(links)] == []
