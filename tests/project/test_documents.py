"""Documents in a project: strictness, coverage, inputs, sidecars and the cache."""

import json
import os
import signal
from pathlib import Path

import pytest

from proofcheck.documents import checker

RIGHT, WRONG = "We have $1 + 1 = 2$.\n", "We have $2 + 2 = 5$.\n"
UNREADABLE = "We have\n$$ a = \\frac{1}{ $$\n"
MAIN = "\\documentclass{article}\n\\usepackage{own}\n\\begin{document}\n%s\n\\end{document}\n"


def verdicts(project, *arguments):
    return [step["verdict"] for file in project.files(*arguments) for step in file["steps"]]


def test_only_a_strict_run_fails_on_what_was_not_checked(project):
    project.write("a.md", RIGHT + "\n" + UNREADABLE)
    assert verdicts(project) == ["proved", "skipped"]
    assert project.check() == 0
    assert project.check("--strict", "-q") == 1
    assert "skipped:" in project.out
    project.configure("strict = true")
    assert (project.check(), project.check("--no-strict")) == (1, 0)


def test_minimum_coverage(project):
    project.write("a.md", RIGHT + "\n" + UNREADABLE)
    assert project.check("--min-coverage=50") == 0
    assert project.check("--min-coverage=51%") == 1
    assert "coverage is 50% (1 of 2 steps decided)" in project.out


def test_what_a_strict_run_accepted_outlasts_a_lenient_update(project):
    project.write("a.md", UNREADABLE)
    project.configure('baseline = "known.json"')
    project.check("--update-baseline")
    assert project.check("--strict") == 1
    project.check("--update-baseline", "--strict")
    project.check("--update-baseline")
    assert project.check("--strict") == 0


def test_an_input_is_reported_once_under_its_own_path(project):
    project.write("main.tex", MAIN % "\\input{parts/one}")
    project.write("parts/one.tex", WRONG)
    assert project.paths() == ["main.tex"]
    assert project.check("--format=github") == 1
    assert project.out.count("::error") == project.out.count("file=parts/one.tex,line=1") == 1
    assert project.paths("main.tex", "parts/one.tex") == ["main.tex", "parts/one.tex"]


def test_of_files_that_take_each_other_in_one_is_kept(project):
    project.write("a.tex", "\\input{b}\n")
    project.write("b.tex", "\\input{a}\n" + WRONG)
    assert project.paths() == ["a.tex"]


@pytest.mark.parametrize(
    ("page", "text", "other", "addition"),
    [
        ("a.md", "We have $x^2 = x$.\n", "a.proof", "fix x in Real\n"),
        ("a.md", '<!-- proofcheck: use "b" -->\nWe have $x^2 = x$.\n', "b", "fix x in Real\n"),
        ("a.tex", MAIN % "\\input{b}", "b.tex", WRONG),
        ("a.tex", MAIN % "We have $\\two + 2 = 5$.", "own.sty", "\\newcommand{\\two}{2}\n"),
    ],
)
def test_a_file_that_appears_or_goes_is_noticed(
    project, page, text, other, addition, cached_results
):
    project.write(page, text)
    without = verdicts(project, page)
    project.write(other, addition)
    assert "refuted" not in without
    assert verdicts(project, page) == ["refuted"]
    assert len(os.listdir(cached_results)) == 2
    os.remove(other)
    assert verdicts(project, page) == without


def test_a_notebook_is_cached_with_its_cells(project, cached_results):
    cell = {"cell_type": "markdown", "metadata": {}, "source": ["Title\n", "\n", WRONG]}
    Path("a.ipynb").write_text(json.dumps({"nbformat": 4, "cells": [cell]}, indent=1))
    first = project.files()
    assert first[0]["steps"][0]["cell"] == [1, 3]
    assert len(os.listdir(cached_results)) == 1
    assert project.files() == first


@pytest.mark.parametrize("mishap", [lambda: [][0], lambda: signal.raise_signal(signal.SIGKILL)])
def test_a_document_that_could_not_be_checked_fails_alone(project, mishap, monkeypatch):
    project.write("a.md", RIGHT)
    project.write("b.md", RIGHT)
    check = checker.check_document
    with monkeypatch.context() as patch:
        patch.setattr(checker, "check_document", lambda p: mishap() if p == "a.md" else check(p))
        assert verdicts(project, "-j2") == ["error", "proved"]
    assert verdicts(project) == ["proved", "proved"]
