"""`proofcheck check`, as a user runs it."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

import proofcheck
from proofcheck.cli import main
from proofcheck.report.as_json import render_json

TRUE = "fix a in Real\nhave a + a = 2a\n"
FALSE = "random X in {0, 1}\nhave E[X^2] = E[X]^2\n"
COMMAND = [sys.executable, "-m", "proofcheck"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("true.proof", TRUE)
    write("false.proof", FALSE)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def run(*arguments, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run([*COMMAND, *arguments], **streams | options)


def verdicts(printed):
    files = json.loads(printed)["files"]
    return [(file["path"], [step["verdict"] for step in file["steps"]]) for file in files]


@pytest.mark.parametrize(
    ("paths", "status"),
    [(["true.proof"], 0), (["false.proof"], 1), (["true.proof", "false.proof"], 1)],
)
def test_the_exit_status(paths, status, capsys):
    assert main(["check", *paths]) == status
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["prove"],
        ["check", "-j0", "."],
        ["check", "-jx", "."],
        ["check", "--format=x"],
        ["check", "--min-coverage=101"],
        ["check", "--min-coverage=nan"],
        ["check", "--watch", "--update-baseline"],
    ],
)
def test_bad_usage(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert "usage: proofcheck" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("gone.proof", "there is no such file or folder"),
        ("empty", "this folder has no proof files or documents to check"),
    ],
)
def test_a_bad_path_does_not_stop_the_others(path, reason, capsys):
    os.mkdir("empty")
    assert main(["check", "--format", "json", path, "true.proof"]) == 2
    printed = capsys.readouterr()
    assert verdicts(printed.out) == [(path, ["error"]), ("true.proof", ["proved"])]
    assert printed.err == f"proofcheck: {path}: {reason}\n"
    assert not proofcheck.check(path).passed


def test_a_binary_file_is_an_error_in_the_report(capsys):
    Path("image.proof").write_bytes(b"\x89PNG\r\n\0")
    assert main(["check", "image.proof"]) == 1
    assert "image.proof:1:1: error: the file is not UTF-8 text" in capsys.readouterr().out


def test_folders_are_walked_in_order(capsys):
    wanted = ["in/a.proof", "in/b.proof/x.proof", "in/c/d/e.proof", "in/z.proof"]
    for path in [*reversed(wanted), "in/.git/x.proof", "in/.x.proof", "in/notes.csv"]:
        write(path, TRUE)
    os.symlink("..", "in/c/loop")
    assert main(["check", "--format", "json", "in"]) == 0
    assert [path for path, _ in verdicts(capsys.readouterr().out)] == wanted


def test_the_json_fields(capsys):
    main(["check", "--format", "json", "false.proof"])
    document = json.loads(capsys.readouterr().out)
    (step,) = document["files"][0]["steps"]
    wanted = {"line": 2, "column": 13, "text": "E[X^2] = E[X]^2", "verdict": "refuted"}
    wanted |= {"bound": None, "provided": [], "message": "left is 1/2, right is 1/4"}
    assert {name: step[name] for name in wanted} == wanted
    assert isinstance(step["method"], str)
    assert step["counterexample"]["tables"] == [
        {"columns": ["X", "P"], "rows": [["0", "1/2"], ["1", "1/2"]]}
    ]
    assert (document["version"], document["passed"], document["counts"]["refuted"]) == (1, False, 1)


def test_the_api_gives_what_the_command_prints():
    report = proofcheck.check("true.proof", Path("false.proof"))
    done = run("check", "--format", "json", "true.proof", "false.proof", text=True)
    assert (done.returncode, done.stdout) == (1, render_json(report))
    assert proofcheck.check_text(FALSE, "false.proof") == report.files[1]


def test_the_api_needs_a_path():
    with pytest.raises(TypeError, match="at least one path"):
        proofcheck.check()


def test_standard_input_is_utf8_in_any_locale():
    text = "\ufefffix η in Real\nhave η² ≥ 0\n".encode()
    done = run("check", "-", input=text, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"<stdin>\n  2  proved  \\u03b7\\xb2 \\u2265 0\n")


def test_a_closed_pipe_keeps_the_status():
    reading, writing = os.pipe()
    os.close(reading)
    done = run("check", "false.proof", stdout=writing, env=os.environ | {"PYTHONUNBUFFERED": ""})
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.parametrize(
    ("stream", "path", "complaint"),
    [
        ("stdin", "-", "proofcheck: standard input is closed\n"),
        ("stdout", "true.proof", "proofcheck: standard output is closed\n"),
        ("stderr", "gone.proof", ""),
    ],
)
def test_a_closed_stream(stream, path, complaint, capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)
        assert main(["check", path]) == 2
    printed = capsys.readouterr()
    assert printed.err == complaint
    assert "proofcheck:" not in printed.out


def test_output_that_cannot_be_written():
    with open("true.proof") as read_only:
        done = run("check", "true.proof", stdout=read_only)
    assert done.returncode == 2
    assert done.stderr == b"proofcheck: the report cannot be written: Bad file descriptor\n"


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    screen, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    assert run("check", "true.proof", stdout=terminal, env=environment).returncode == 0
    shown = b""
    while b"1 file" not in shown:
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert (b"\x1b[" in shown) == coloured


def test_no_colour_in_a_pipe(capsys):
    main(["check", "--quiet", "true.proof"])
    assert capsys.readouterr().out == "1 step in 1 file: 1 proved\n"


@pytest.mark.parametrize("flag", ["--version", "--help"])
def test_help_does_not_load_the_checker(flag):
    done = run(flag, text=True, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "proofcheck" in done.stdout
    assert "proofcheck.cli.check" in loaded
    assert not loaded & {"lark", "flint", "z3", "sympy", "proofcheck.checking"}
