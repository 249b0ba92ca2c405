"""Signals, damaged caches and full disks leave no stray process, partial report or wrong result."""

import errno
import json
import os
import resource
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from proofcheck.checking.jobs import in_jobs
from proofcheck.language import tables
from proofcheck.solvers.children import MEMORY_BYTES, Child, limit_memory
from proofcheck.solvers.worker import Worker, WorkerLostError

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives the means")


def python(program, *arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-c", program, *map(str, arguments)],
        stdout=options.pop("stdout", subprocess.PIPE),
        stderr=subprocess.PIPE,
        **options,
    )


MAIN = "import runpy; runpy.run_module('proofcheck', run_name='__main__')"


def heeding_ctrl_c():
    """A shell has the commands that it runs in the background ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


# Two jobs hand their solvers endless work, which begins by writing to the descriptor given.
STUCK = """
import os, sys
from proofcheck.checking.jobs import in_jobs
from proofcheck.solvers.worker import worker

def spin():
    os.write(int(sys.argv[1]), b".")
    sum(range(10**15))

list(in_jobs(lambda run: [worker.call(spin, cpu_seconds=60)], iter(["a", "b"]), 2, str))
"""


@on_linux
@pytest.mark.parametrize("cause", [signal.SIGKILL, signal.SIGTERM])
def test_jobs_and_solvers_die_with_their_parent(cause):
    reading, writing = os.pipe()
    with python(STUCK, writing, pass_fds=[writing]) as command, open(reading, "rb") as pipe:
        os.close(writing)
        assert pipe.read(2) == b".."
        command.send_signal(cause)
        # The pipe ends only when every process that holds it has gone.
        assert select.select([pipe], [], [], 20)[0]
        assert pipe.read() == b""


def doubled_unless_three(run):
    for number in run:
        if number == 3:
            signal.raise_signal(signal.SIGKILL)
        yield 2 * number


def test_a_dead_job_costs_only_the_item_that_it_died_on():
    results = dict(in_jobs(doubled_unless_three, iter([[1, 3, 4, 5]]), 2, str))
    assert results == {1: 2, 3: signal.strsignal(signal.SIGKILL), 4: 8, 5: 10}


def test_results_larger_than_a_pipe_and_results_in_a_rush_all_arrive():
    sizes = [1_000_000, *range(50)]
    results = dict(in_jobs(lambda run: map(bytes, run), iter([sizes]), 1, str))
    assert results == {size: bytes(size) for size in sizes}


@pytest.fixture
def forks_left(monkeypatch):
    left, fork = [], os.fork

    def limited():
        if not left:
            raise OSError(errno.EAGAIN, "no more processes")
        left.pop()
        return fork()

    monkeypatch.setattr(os, "fork", limited)
    return left


def test_fewer_jobs_do_the_work_if_no_more_can_start(forks_left):
    forks_left.append(1)
    assert dict(in_jobs(doubled_unless_three, iter([[1], [2], [4]]), 3, str)) == {1: 2, 2: 4, 4: 8}


def test_a_process_that_cannot_start_is_a_loss(forks_left):
    cause = "it could not be started: no more processes"
    assert dict(in_jobs(doubled_unless_three, iter([[1, 2]]), 2, str)) == {1: cause, 2: cause}
    with pytest.raises(WorkerLostError, match=cause):
        Worker().call(os.getpid, cpu_seconds=5)


@on_linux
def test_the_memory_cap_keeps_a_lower_one():
    def serve(parent):
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, resource.RLIM_INFINITY))
        limit_memory()
        parent.send(resource.getrlimit(resource.RLIMIT_DATA)[0])

    child = Child(serve)
    assert child.receive() == MEMORY_BYTES
    child.stop()


# A command that only runs the statement given.
COMMAND = """
import signal, sys, weakref
from proofcheck.cli import check, main
from proofcheck.cli.console import write_output

statement = sys.argv.pop()
check.run = lambda options: eval(statement)
sys.exit(main())
"""


def test_ctrl_c_waits_for_a_report_that_is_being_written():
    command = python(COMMAND, "check", "write_output('x' * 10**6)", preexec_fn=heeding_ctrl_c)
    first = os.read(command.stdout.fileno(), 1)
    command.send_signal(signal.SIGINT)
    rest, complaints = command.communicate()
    assert (len(first + rest), complaints, command.returncode) == (10**6, b"", 130)


INTERRUPTED_IMPORT = """
import signal, sys
from proofcheck.__main__ import main

sys.addaudithook(lambda event, _: event == "import" and signal.raise_signal(signal.SIGINT))
sys.exit(main())
"""


def test_ctrl_c_during_the_first_imports_is_quiet():
    command = python(INTERRUPTED_IMPORT, preexec_fn=heeding_ctrl_c)
    assert (command.communicate(), command.returncode) == ((b"", b""), 130)


def test_ctrl_c_is_not_lost_while_an_object_is_freed():
    freeing = "weakref.ref(set(), lambda _: signal.raise_signal(signal.SIGINT)) and 0"
    command = python(COMMAND, "check", freeing, preexec_fn=heeding_ctrl_c)
    assert (command.communicate(), command.returncode) == ((b"", b""), 130)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_disk_that_fills_up_is_reported(unbuffered, tmp_path):
    with open(tmp_path / "report", "wb") as report:
        command = python(
            COMMAND,
            "check",
            "0 if write_output('x' * 1000) else 2",
            stdout=report,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert b"the report cannot be written" in command.communicate()[1]
    assert command.returncode == 2


def test_standard_input_that_is_not_utf8():
    command = python(MAIN, "check", "-", stdin=subprocess.PIPE)
    printed, complaints = command.communicate("have é = 1".encode("cp1252"))
    assert (printed, command.returncode) == (b"", 2)
    assert b"not UTF-8" in complaints


def test_two_first_runs_at_once_agree_and_leave_a_sound_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "a.proof").write_text("fix a in Real\nhave a + a = 2a\nhave a +")

    def start():
        return python(MAIN, "check", "--format=json", tmp_path)

    first, second = (command.communicate() for command in [start(), start()])
    assert first == second == start().communicate()
    steps = json.loads(first[0])["files"][0]["steps"]
    assert [step["verdict"] for step in steps] == ["proved", "error"]


def as_folder(path):
    path.unlink()
    path.mkdir()


def with_a_file_for_its_folder(path):
    path.unlink()
    path.parent.rmdir()
    path.parent.touch()


DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "garbage": lambda path: path.write_bytes(b"\xff\n\0"),
    "one sign": lambda path: path.write_bytes(path.read_bytes().replace(b":-", b":", 1)),
    "a folder": as_folder,
    "no folder": with_a_file_for_its_folder,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_parser_tables_are_made_again(damage, tmp_path, monkeypatch):
    sound, made = tables.tables(), []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(tables, "_made", lambda: made.append(1) or sound)
    load = tables.tables.__wrapped__
    assert json.dumps(load()) == json.dumps(load())
    assert len(made) == 1
    (path,) = Path(tmp_path, "proofcheck").iterdir()
    DAMAGE[damage](path)
    assert load() is sound
    assert len(made) == 2
