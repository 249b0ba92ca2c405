"""`--watch`. Each edit is made while the command sleeps, so the tests do not wait."""

import os
import time

import pytest

from proofcheck.checking.runner import FileChecker


@pytest.fixture
def watch(project, monkeypatch):
    def run(*edits):
        """Gives the last line of each report."""
        pending = [step for edit in (*edits, None) for step in (edit, None, None, None)]

        def sleep(seconds):
            if not pending:
                raise KeyboardInterrupt
            if edit := pending.pop(0):
                edit()

        monkeypatch.setattr(time, "sleep", sleep)
        assert project.check("--watch", "-q", "-j1", "n") == 130
        return [line for line in project.out.splitlines() if " file" in line and " step" in line]

    project.write("n/a.proof", project.true)
    return run


def test_edits_new_files_and_deletions_are_noticed(project, watch):
    assert watch(
        lambda: project.write("n/a.proof", project.false),
        lambda: project.write("n/unrelated.csv", ""),
        lambda: project.write("n/sub/b.proof", project.true),
        lambda: os.remove("n/a.proof"),
    ) == [
        "1 step in 1 file: 1 proved",
        "1 step in 1 file: 1 refuted",
        "2 steps in 2 files: 1 proved, 1 refuted",
        "1 step in 1 file: 1 proved",
    ]


def test_a_used_file_elsewhere_is_watched_even_during_the_check(project, watch, monkeypatch):
    project.write("n/a.proof", 'use "../c.proof"\nhave c = 1\n')
    project.write("c.proof", "let c = 1\n")
    step, edits = FileChecker.step, ["let c = 22\n"]

    def editing(checker, index):
        if edits:
            project.write("c.proof", edits.pop())
        return step(checker, index)

    monkeypatch.setattr(FileChecker, "step", editing)
    counts = watch(None, lambda: project.write("c.proof", "let c = 1\n"))
    assert [count.split()[-1] for count in counts] == ["proved", "refuted", "proved"]


def test_faulty_settings_do_not_end_it(project, watch):
    counts = watch(lambda: project.configure("strict = 3"), lambda: project.configure())
    assert len(counts) == 2
    assert project.err.count("must be true or false") == 1


def test_standard_input_cannot_be_watched(project):
    assert project.check("--watch", "-") == 2
    assert "cannot be watched" in project.err
