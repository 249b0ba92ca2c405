"""Which files a folder gives."""

import os

import pytest

from proofcheck.project.discovery import find_files, without_repeats
from proofcheck.project.settings import find_settings


def found(*paths):
    settings = find_settings(paths)
    return [f.path for f in without_repeats(f for p in paths for f in find_files(p, settings))]


@pytest.fixture
def touch(project):
    return lambda paths: [project.write(path, "") for path in paths.split()]


def test_documents_and_proofs_are_found_but_not_sidecars_or_packages(touch):
    touch("a.md a.proof b.Rmd c.proof d.csv .e.md node_modules/x.md env/pyvenv.cfg env/x.md")
    assert found(".") == ["a.md", "b.Rmd", "c.proof"]


def test_gitignore_files_nest_and_apply_from_above(project, touch):
    touch("n/a.md n/draft1.md n/sub/draft2.md n/sub/draft3.md n/build/x.md n/top.md n/sub/top.md")
    project.write(".gitignore", "\ufeffdraft*\r\nbuild/\n/n/top.md\n!\nbad\\\n")
    project.write("n/sub/.gitignore", "!draft3.md\n")
    assert found("n") == found(".") == ["n/a.md", "n/sub/draft3.md", "n/sub/top.md"]
    project.configure("respect-gitignore = false")
    assert len(found("n")) == 7


def test_exclusions_are_relative_to_the_settings_and_outrank_gitignore(project, touch):
    touch("n/a.md n/old/b.md n/c.txt n/keep.txt")
    project.configure('exclude = ["/n/old", "*.txt", "!keep.txt"]')
    project.write("n/.gitignore", "!c.txt\n")
    os.chdir("n")
    assert found(".") == ["a.md", "keep.txt"]


def test_what_is_named_is_checked_though_ignored(project, touch):
    touch("build/a.md old/b.md old/c.md")
    project.write(".gitignore", "build/\n")
    project.configure('exclude = ["old/"]')
    assert found("build", "old/b.md") == ["build/a.md", "old/b.md"]
    assert found("old") == ["old/b.md", "old/c.md"]


def test_other_patterns_still_apply_in_an_ignored_folder_that_is_named(project, touch):
    touch("old/a.md old/b.txt")
    project.configure('exclude = ["old/", "*.txt"]')
    assert found("old") == ["old/a.md"]


def test_a_file_that_two_paths_lead_to_is_checked_once(touch):
    touch("n/a.md n/b.md")
    assert found("n", "n/b.md", "./n") == ["n/a.md", "n/b.md"]


def test_a_folder_with_everything_ignored_does_not_pass(project, touch):
    touch("n/a.md")
    project.write(".gitignore", "*.md\n")
    assert project.check("n") == 2
    assert "has no proof files or documents" in project.err
