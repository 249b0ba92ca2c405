"""Accepted findings."""

import json
import os
from pathlib import Path

import pytest

NOTES = "have 1 + 1 = 2\nhave 1 + 1 = 3\nhave 2 + 2 = 4\n"


@pytest.fixture(autouse=True)
def accepted(project):
    project.configure('baseline = "known.json"')
    project.write("n/a.proof", NOTES)
    assert project.check("--update-baseline") == 0


def new_findings(project, *arguments):
    return [
        (file["path"], step["line"])
        for file in project.files(*arguments)
        for step in file["steps"]
        if step["verdict"] != "proved" and not step["baselined"]
    ]


def entries():
    return json.loads(Path("known.json").read_text())["findings"]


def test_an_accepted_finding_passes_and_is_still_counted(project):
    assert project.check("-q") == 0
    assert project.out == "3 steps in 1 file: 2 proved, 1 refuted (1 in the baseline)\n"
    assert project.check("--no-baseline") == 1


def test_it_survives_moved_lines_new_neighbours_spacing_and_another_working_folder(project):
    project.write("n/a.proof", "# new\n\nhave 5 = 5\n  have 1+1 = 3\n")
    os.chdir("n")
    assert project.check() == 0
    assert project.err == ""


@pytest.mark.parametrize(
    ("text", "line"), [("have 1 + 1 = 3\n" + NOTES, 1), (NOTES + "have 1 + 1 = 3\n", 4)]
)
def test_a_second_finding_with_the_same_text_is_the_one_reported(project, text, line):
    project.write("n/a.proof", text)
    assert new_findings(project) == [("n/a.proof", line)]
    assert project.check() == 1


def test_the_same_text_in_another_file_is_new(project):
    project.write("n/b.proof", NOTES)
    assert new_findings(project) == [("n/b.proof", 2)]


def test_a_changed_finding_is_new_and_its_entry_is_reported_unused(project):
    project.write("n/a.proof", NOTES.replace("= 3", "= 5"))
    assert new_findings(project) == [("n/a.proof", 2)]
    assert "entries that match no finding: 1" in project.err


def test_an_update_keeps_unchecked_files_and_drops_mended_and_deleted_ones(project):
    project.write("b.proof", project.false)
    project.check("--update-baseline", "b.proof")
    assert [entry["path"] for entry in entries()] == ["b.proof", "n/a.proof"]
    os.remove("n/a.proof")
    project.write("b.proof", project.true)
    project.check("--update-baseline")
    assert entries() == []


def test_moving_lines_does_not_change_the_file(project):
    before = Path("known.json").read_bytes()
    project.write("n/a.proof", "\n\n" + NOTES)
    project.check("--update-baseline")
    assert Path("known.json").read_bytes() == before


def test_a_bad_path_is_never_accepted(project):
    assert project.check("--update-baseline", "gone.md") == 2
    assert [entry["path"] for entry in entries()] == ["n/a.proof"]


def test_a_failed_write_leaves_the_old_baseline_and_no_draft(project, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    before = sorted(os.listdir()), Path("known.json").read_bytes()
    project.write("n/b.proof", project.false)
    monkeypatch.setattr(os, "fsync", full_disk)
    assert project.check("--update-baseline") == 2
    assert "known.json: it cannot be written: No space" in project.err
    assert (sorted(os.listdir()), Path("known.json").read_bytes()) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 2}', "has version 2, and this proofcheck reads only version 1"),
        ('{"version": 0}', "damaged: there is no version 0"),
        ('{"version": true}', "damaged: it has no `version` number"),
        ("[]", "damaged: it has no `version` number"),
        ('{"version": 1}', "damaged: it has no list of `findings`"),
        ('{"version": 1, "findings": [{"path": 1}]}', "damaged: finding 1 has no string `path`"),
        ("{\n<<<<<<< HEAD\n", "line 2"),
        ("", "damaged: it is not valid JSON"),
        pytest.param("[" * 100_000, "damaged: it is not valid JSON", id="deep"),
    ],
)
@pytest.mark.parametrize("arguments", [[], ["--update-baseline"]])
def test_a_newer_or_damaged_baseline_is_refused_and_left_alone(project, text, cause, arguments):
    project.write("known.json", text)
    assert project.check(*arguments) == 2
    assert project.err.startswith("proofcheck: known.json: ")
    assert cause in project.err
    assert Path("known.json").read_text() == text


def test_a_misspelt_verdict_is_refused(project):
    project.write("known.json", Path("known.json").read_text().replace("refuted", "Refuted"))
    assert project.check() == 2
    assert "finding 1 has the unknown verdict 'Refuted'" in project.err


def test_a_missing_baseline_is_an_error(project):
    assert project.check("--baseline", "gone.json") == 2
    assert "there is no such baseline" in project.err
    assert project.check("--no-baseline", "--update-baseline") == 2
    assert "needs --baseline FILE" in project.err
