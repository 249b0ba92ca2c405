"""Checking in several processes."""

import os
import select
import signal
import subprocess
import sys
from itertools import count

import pytest

from proofcheck import Verdict
from proofcheck.checking import batch
from proofcheck.checking.batch import check_scripts
from proofcheck.checking.runner import FileChecker
from proofcheck.language.reader import read_text
from proofcheck.solvers.worker import worker

PART = """\
section
random X, Y in {{0, 1}}
fix a in Real
assume a > {0}
have first: E[X + {0} Y] = E[X] + {0} E[Y]  by linearity
have E[X + {0} Y] - E[X] = {0} E[Y]  by first
have E[X Y] = E[X] E[Y] + {0}
have a +
theorem square: a^2 > {0}
proof
  have a^2 > a > {0}
qed
end
"""
LONG = read_text("".join(map(PART.format, range(1, 5))), "long.proof")
SCRIPTS = [read_text(PART.format(7), "short.proof"), read_text("", "empty.proof"), LONG]


@pytest.fixture(scope="module")
def alone():
    return check_scripts(SCRIPTS, jobs=1)


@pytest.mark.parametrize("jobs", [2, 3, 100])
def test_the_report_does_not_depend_on_the_jobs(jobs, alone):
    assert {Verdict.PROVED, Verdict.REFUTED, Verdict.ERROR} <= set(alone.counts)
    assert check_scripts(SCRIPTS, jobs) == alone


@pytest.mark.parametrize("jobs", [1, 2])
def test_progress_counts_every_step(jobs):
    calls = []
    check_scripts(SCRIPTS[:2], jobs, lambda done, total: calls.append((done, total)))
    total = len(FileChecker(SCRIPTS[0]))
    assert calls == [(done, total) for done in range(1, total + 1)]


def test_jobs_must_be_positive():
    with pytest.raises(ValueError, match="at least 1"):
        check_scripts(SCRIPTS, 0)


def processes_used(scripts, jobs, monkeypatch):
    monkeypatch.setattr(FileChecker, "step", lambda self, index: os.getpid())
    monkeypatch.setattr(FileChecker, "report", lambda self, steps: set(steps))
    return set().union(*check_scripts(scripts, jobs).files)


def test_one_long_file_is_shared_out(monkeypatch):
    assert len(processes_used([LONG], 2, monkeypatch) - {os.getpid()}) == 2


@pytest.mark.parametrize(
    ("seconds_a_step", "cores", "forked"), [(0.001, 2, 0), (0.1, 2, 2), (0.1, 1, 0)]
)
def test_by_default_only_slow_work_is_shared_out(seconds_a_step, cores, forked, monkeypatch):
    monkeypatch.setattr(batch, "monotonic", count(step=seconds_a_step).__next__)
    monkeypatch.setattr(batch, "available_cores", lambda: cores)
    assert len(processes_used([LONG], None, monkeypatch) - {os.getpid()}) == forked


def test_the_report_survives_a_change_to_jobs_midway(alone, monkeypatch):
    monkeypatch.setattr(batch, "monotonic", count(step=0.03).__next__)
    monkeypatch.setattr(batch, "available_cores", lambda: 2)
    assert check_scripts(SCRIPTS) == alone


def test_a_job_that_dies_costs_only_its_own_steps(alone, monkeypatch):
    check_step = FileChecker.step

    def dying(checker, index):
        if len(checker) == len(FileChecker(SCRIPTS[0])) and index == 3:
            worker.call(os.getpid, cpu_seconds=5)  # a solver that outlives it must not hide this
            signal.raise_signal(signal.SIGKILL)
        return check_step(checker, index)

    monkeypatch.setattr(FileChecker, "step", dying)
    short, *others = check_scripts(SCRIPTS, jobs=2).files
    lost = [step for step in short.steps if step not in alone.files[0].steps]
    assert tuple(others) == alone.files[1:]
    assert short.steps[:2] == alone.files[0].steps[:2]
    assert [step.text for step in short.steps] == [step.text for step in alone.files[0].steps]
    assert {step.verdict for step in lost} == {Verdict.UNKNOWN}
    assert all("died (Killed" in step.finding.message for step in lost)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bug_costs_one_step(jobs, alone, monkeypatch):
    check_step = FileChecker.step
    monkeypatch.setattr(
        FileChecker, "step", lambda self, i: check_step(self, i) if i != 1 else [][0]
    )
    first, *rest = check_scripts(SCRIPTS[:1], jobs).files[0].steps
    assert tuple(rest) == alone.files[0].steps[1:]
    assert first.verdict is Verdict.UNKNOWN
    assert "a bug (IndexError: list index out of range)" in first.finding.message


# Every step hands the solver endless work, which begins by writing to the descriptor given.
STUCK = """
import os, sys
from proofcheck.checking.runner import FileChecker
from proofcheck.cli import main
from proofcheck.solvers.worker import worker

def spin():
    os.write(int(sys.argv[1]), b".")
    sum(range(10**15))

FileChecker.step = lambda self, index: worker.call(spin, cpu_seconds=60)
sys.exit(main(sys.argv[2:]))
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_leaves_no_process_and_no_traceback(jobs, tmp_path):
    (tmp_path / "long.proof").write_text(LONG.source)
    reading, writing = os.pipe()
    command = subprocess.Popen(
        [sys.executable, "-c", STUCK, str(writing), "check", f"-j{jobs}", tmp_path],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=[writing],
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(writing)
    with open(reading, "rb") as pipe:
        assert pipe.read(jobs) == b"." * jobs
        os.killpg(command.pid, signal.SIGINT)
        assert command.communicate()[0] == b""
        assert command.returncode == 130
        # The pipe ends only when every process that holds it has gone.
        assert select.select([pipe], [], [], 20)[0]
        assert pipe.read() == b""
