"""`[tool.proofcheck]`."""

import os
from pathlib import Path

import pytest

from proofcheck.project.settings import Settings, find_settings


def test_every_setting_is_read_and_paths_are_relative_to_the_file(project):
    project.configure(
        'paths = ["notes"]',
        'exclude = ["old/"]',
        "respect-gitignore = false",
        "strict = true",
        "min-coverage = 12.5",
        'baseline = "known.json"',
        "cache = false",
    )
    file = Path("pyproject.toml").absolute()
    os.mkdir("notes")
    os.chdir("notes")
    assert find_settings() == Settings(
        file, (".",), ("old/",), False, True, 12.5, "../known.json", False
    )


def test_the_nearest_table_above_the_paths_is_taken(project):
    project.configure("min-coverage = 1")
    project.configure("min-coverage = 2", path="a/pyproject.toml")
    project.write("a/b/pyproject.toml", "[tool.other]\n")
    assert find_settings(["a/b/x.md"]).min_coverage == 2
    assert find_settings(["a/b/x.md", "c"]).min_coverage == 1


def test_settings_outside_the_repository_are_not_read(project):
    project.configure("strict = true")
    os.makedirs("inner/.git")
    assert find_settings(["inner"]) == Settings()


def test_with_no_path_the_settings_or_the_working_folder_are_checked(project):
    project.write("a/x.proof", project.true)
    project.write("b/x.proof", project.true)
    assert project.paths() == ["a/x.proof", "b/x.proof"]
    project.configure('paths = ["b"]')
    assert project.paths() == ["b/x.proof"]
    project.configure('paths = ["a"]', path="other.toml")
    assert project.paths("--config", "other.toml") == ["a/x.proof"]


def test_the_command_overrides_the_settings(project):
    project.write("empty.proof", "")
    project.configure("min-coverage = 50")
    assert project.check() == 1
    assert "coverage is 0% (0 of 0 steps decided), below the minimum of 50%" in project.out
    assert project.check("--min-coverage=0") == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("min_coverage = 5", "did you mean `min-coverage`?"),
        ("zzz = 5", "the settings are paths, exclude"),
        ('strict = "false"', "`strict` must be true or false, not 'false'"),
        ("min-coverage = true", "must be a number from 0 to 100"),
        ("min-coverage = nan", "must be a number from 0 to 100"),
        ('exclude = "old"', "must be a list of patterns"),
        ('exclude = ["!"]', "not a .gitignore pattern"),
        ("paths = []", "must be a list of paths"),
        ('baseline = "\\u0000"', "must be a path"),
        ("strict = yes", "not valid TOML: Invalid value (at line 2"),
    ],
)
def test_faulty_settings_stop_the_run(project, line, cause):
    project.configure(line)
    assert project.check() == 2
    assert "pyproject.toml: " in project.err
    assert cause in project.err


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"[tool.other]", "there is no [tool.proofcheck] table"),
        (b"tool.proofcheck = 1", "must be a table"),
        ("[tool.proofcheck]".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_faulty_file_named_as_the_settings(project, data, cause):
    Path("x.toml").write_bytes(data)
    assert project.check("--config", "x.toml") == 2
    assert cause in project.err


def test_settings_saved_on_windows(project):
    Path("pyproject.toml").write_bytes(b"\xef\xbb\xbf[tool.proofcheck]\r\nstrict = true\r\n")
    assert find_settings().strict
