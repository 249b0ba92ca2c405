"""A cached result is the one that checking would give, or else it is not used."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest

import proofcheck
from proofcheck.checking.runner import FileChecker
from proofcheck.project import cache, fingerprints, reading, runs
from proofcheck.project.serialising import decode, encode
from proofcheck.solvers.worker import WorkerLostError, worker

COMMAND = [sys.executable, "-m", "proofcheck", "check"]
MIXED = "random X in {0, 1}\nhave E[X^2] = E[X]^2\nhave E[X^2] = E[X]\nhave η +\n"


@pytest.fixture
def checked(project, monkeypatch):
    """Runs the command, and gives the paths that the cache did not answer for."""
    check_afresh, seen = reading.check_afresh, []

    def spy(found, *arguments):
        seen.extend(each.path for each in found)
        return check_afresh(found, *arguments)

    def run(*arguments):
        seen.clear()
        project.status = project.check(*arguments)
        return list(seen)

    monkeypatch.setattr(reading, "check_afresh", spy)
    project.write("a.proof", MIXED)
    return run


def test_results_survive_json():
    report = proofcheck.check_text(MIXED, "caf\udce9.proof")
    assert report.steps[0].finding.counterexample.tables
    assert decode(encode(report)) == report


@pytest.mark.parametrize("name", ["text", "json", "github", "junit", "sarif"])
def test_a_second_run_checks_nothing_and_prints_the_same(project, checked, name):
    assert checked("--format", name) == ["a.proof"]
    first = project.status, project.out
    assert checked("--format", name) == []
    assert (project.status, project.out) == first


def test_only_a_changed_file_is_checked_even_if_its_size_and_time_are_kept(project, checked):
    project.write("b.proof", "have 1 = 1\n")
    checked()
    before = os.stat("b.proof")
    project.write("b.proof", "have 1 = 2\n")
    os.utime("b.proof", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert checked() == ["b.proof"]


def test_a_used_file_counts_at_any_depth_and_when_absent(project, checked):
    project.write("b.proof", 'use "lib/outer.proof"\nhave c = 1\n')
    project.write("lib/outer.proof", "use 'inner.proof'\n")
    for text, status in [(None, 1), ("let c = 1\n", 0), ("let c = 2\n", 1)]:
        if text:
            project.write("lib/inner.proof", text)
        assert (checked("b.proof"), project.status) == (["b.proof"], status)
        assert checked("b.proof") == []


def test_a_file_that_comes_to_hide_one_of_the_library_counts(project, checked):
    project.write("b.proof", 'use "events.proof"\n')
    checked("b.proof")
    project.write("events.proof", "")
    assert checked("b.proof") == ["b.proof"]


def test_the_settings_count(project, checked):
    checked()
    project.configure("strict = true")
    assert checked() == ["a.proof"]


def test_the_checker_counts(checked, monkeypatch):
    checked()
    monkeypatch.setattr(runs, "_running_checker", lambda: "another")
    assert checked() == ["a.proof"]
    assert checked() == ["a.proof"]  # nor is a result kept if the code is not what was loaded


@pytest.mark.parametrize("name", ["deep/rule.py", "mathematics.lark", "events.proof"])
def test_the_checker_is_its_code_grammars_and_library(project, name, monkeypatch):
    monkeypatch.setattr(fingerprints, "shipped_folder", lambda package: Path())
    project.write(name, "one")
    before = fingerprints.checker_digest()
    project.write(name, "two")
    assert fingerprints.checker_digest() != before


@pytest.mark.parametrize("library", ["z3-solver", "sympy", "python-flint", "lark"])
def test_the_checker_is_also_the_versions_of_its_libraries(library, monkeypatch):
    before, real = fingerprints.checker_digest(), metadata.distributions
    assert list(real(name=library))
    other = [SimpleNamespace(version="0")]
    monkeypatch.setattr(
        metadata, "distributions", lambda name: other if name == library else real(name=name)
    )
    assert fingerprints.checker_digest() != before


def test_no_cache_neither_reads_nor_writes(checked, cached_results):
    checked("--no-cache")
    assert not cached_results.exists()
    checked()
    assert checked("--no-cache") == ["a.proof"]


def lose_the_solver():
    with suppress(WorkerLostError):
        worker.call(signal.raise_signal, signal.SIGKILL, cpu_seconds=5)


def during_the_check(monkeypatch, action):
    """At the first step of a.proof, which alone has three."""
    step = FileChecker.step

    def disturbed(checker, index):
        if len(checker) == 3 and index == 0:
            action()
        return step(checker, index)

    monkeypatch.setattr(FileChecker, "step", disturbed)


@pytest.mark.parametrize(
    ("jobs", "mishap"),
    [
        ("-j1", lose_the_solver),
        ("-j2", lose_the_solver),
        ("-j2", lambda: signal.raise_signal(signal.SIGKILL)),
        ("-j1", lambda: [][0]),
    ],
)
def test_a_disturbed_result_is_not_kept(project, checked, jobs, mishap, monkeypatch):
    project.write("b.proof", project.true)
    during_the_check(monkeypatch, mishap)
    checked(jobs)
    assert checked(jobs) == ["a.proof"]


def test_an_interrupted_run_keeps_the_files_that_it_finished(project, checked, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    project.write("b.proof", project.true)
    with monkeypatch.context() as patch:
        during_the_check(patch, interrupt)
        assert project.check("-j1", "b.proof", "a.proof") == 130
    assert checked() == ["a.proof"]


@pytest.mark.parametrize("action", [lambda path: path.write_text("let c = 2\n"), Path.unlink])
def test_a_result_is_not_kept_if_what_it_used_changed_meanwhile(
    project, checked, action, monkeypatch
):
    project.write("a.proof", 'use "c.proof"\n' + "have c = 1\n" * 3)
    project.write("c.proof", "let c = 1\n")
    with monkeypatch.context() as patch:
        during_the_check(patch, lambda: action(Path("c.proof")))
        assert project.check("a.proof") == 0
    assert project.check("a.proof") == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b'"refuted"', b'"proved"'),
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: b"\xff" + data,
    ],
)
def test_a_damaged_entry_is_replaced(project, checked, cached_results, damage):
    checked()
    first = project.out
    (entry,) = cached_results.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert (checked(), project.out, project.err) == (["a.proof"], first, "")
    assert checked() == []


def test_a_cache_that_cannot_be_written_costs_only_time(project, checked, monkeypatch):
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", "a.proof/cache")  # which not even root can make
    assert checked() == checked() == ["a.proof"]
    assert (project.status, project.err) == (1, "")


def test_the_cache_is_in_the_users_own_folder(monkeypatch):
    monkeypatch.delenv("PROOFCHECK_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", "/caches")
    assert cache.cache_folder() == Path("/caches/proofcheck/results")
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setenv("HOME", "/home/ada")
    assert cache.cache_folder() == Path("/home/ada/.cache/proofcheck/results")
    monkeypatch.setenv("HOME", "relative")
    assert cache.cache_folder() is None


def test_the_entries_longest_unused_go_first_and_nothing_else_does(
    project, checked, cached_results, monkeypatch
):
    monkeypatch.setattr(cache, "MOST_BYTES", 2 * 4096)
    for name in "bcd":
        project.write(f"{name}.proof", project.true)
    checked("b.proof", "c.proof")
    (cached_results / "mine.jsonl").write_text("x" * 10_000)
    for entry in cached_results.iterdir():
        os.utime(entry, (0, 0))
    checked("b.proof")
    checked("d.proof")
    assert len(os.listdir(cached_results)) == 3
    assert (cached_results / "mine.jsonl").exists()
    assert checked("b.proof", "c.proof", "d.proof") == ["c.proof"]


def test_runs_at_once_agree_and_the_next_loads_no_checker(project, cached_results):
    project.write("a.proof", MIXED)
    pair = [subprocess.Popen(COMMAND, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (run.communicate()[0] for run in pair)
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    third = subprocess.run(COMMAND, capture_output=True, text=True, env=environment)
    assert "1 refuted" in first
    assert first == second == third.stdout
    assert len(os.listdir(cached_results)) == 1
    loaded = {line.split("|")[-1].strip() for line in third.stderr.splitlines()}
    assert "proofcheck.project.cache" in loaded
    assert not loaded & {"lark", "flint", "z3", "sympy", "proofcheck.checking.runner", "pickle"}
