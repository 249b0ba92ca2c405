"""Whole classes through the command, and the packages for course platforms."""

import csv
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import proofcheck
from proofcheck import Policy, Standing
from proofcheck.cli import main
from proofcheck.grading.grader import Grader
from proofcheck.grading.sheets import cell

METADATA = """---
submission_11:
  :submitters:
  - :name: Ada O'Neill
    :sid: '007'
  - :name: 'Bo: the second'
    :sid: ''
    :email: bo@example.org
  :results:
    output: |
      - :name: Mallory
submission_12:
  :submitters:
  - :name: Cy
    :sid: '9'
"""


@pytest.fixture
def good(answer, steps):
    return answer(*steps)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def run(*arguments):
    return main(["grade", *map(str, arguments)])


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (
            ["leeann_LATE_12_900_hw.proof", "leeann_13_901_my_hw-1.proof", "anon_a1B_902_hw.proof"],
            [("anon_a1B", "anon_a1B", False), ("13", "leeann", False), ("12", "leeann", True)],
        ),
        (
            [
                "Ann Lee_1_assignsubmission_file/hw.proof",
                "Ann Lee_2_assignsubmission_file_/hw.proof",
                "Bo_3_assignsubmission_file_hw.proof",
            ],
            [("1", "Ann Lee", False), ("2", "Ann Lee", False), ("3", "Bo", False)],
        ),
    ],
)
def test_canvas_and_moodle(assignment, tmp_path, good, names, students):
    grades = proofcheck.grade(assignment, zipped(tmp_path / "c.zip", dict.fromkeys(names, good)))
    assert [(g.student.id, g.student.name, g.student.late) for g in grades] == students
    assert [grade.score for grade in grades] == [4, 4, 4]


def test_gradescope_export(assignment, tmp_path, good):
    files = {"x_export/submission_11/a.proof": good, "x_export/submission_metadata.yml": METADATA}
    grades = proofcheck.grade(assignment, zipped(tmp_path / "c.zip", files))
    assert [(g.student.id, g.student.name, g.score, g.needs_review) for g in grades] == [
        ("007", "Ada O'Neill", 4, False),
        ("bo@example.org", "Bo: the second", 4, False),
        ("9", "Cy", 0, True),
    ]


def test_each_bad_file_has_its_own_result(assignment, tmp_path, good, answer):
    files = {
        "binary.proof": b"\0\1\2",
        "empty.proof": "\n",
        "fine.proof": good,
        "huge.proof": " " * 2_000_000 + good,
        "long.proof": answer(*["have 1 = 1"] * 600),
        "notebook.ipynb": "{",
        "prose.md": "I did not get to this.",
        "several/a.proof": good,
        "several/b.proof": good,
    }
    folder = write(tmp_path / "class", files)
    (folder / "nothing").mkdir()
    (folder / "link.proof").symlink_to(folder / "fine.proof")
    os.mkfifo(folder / "pipe.proof")
    expected = {"binary": "binary", "empty": "empty", "huge": "too large", "long": "too long"}
    expected |= {"notebook": "not JSON", "prose": "no problem", "several": "several files"}
    expected |= {"nothing": "no file", "link": "link", "pipe": "device"}
    grades = {grade.student.id: grade for grade in proofcheck.grade(assignment, folder)}
    assert grades.pop("fine").score == 4
    assert {who: expected[who] in grade.trouble for who, grade in grades.items()} == dict.fromkeys(
        expected, True
    )


def test_an_endless_submission_is_stopped(assignment, tmp_path, good, monkeypatch):
    def mark(self, content, suffix, real=Grader.mark):
        while content == b"endless":
            pass
        return real(self, content, suffix)

    monkeypatch.setattr(Grader, "mark", mark)
    folder = write(tmp_path / "class", {"a.proof": "endless", "b.proof": good})
    stopped, other = proofcheck.grade(assignment, folder, policy=Policy(cpu_seconds=1), jobs=1)
    assert stopped.needs_review
    assert "more than 1 seconds" in stopped.trouble
    assert other.score == 4


def test_students_of_one_name_are_kept_apart(assignment, tmp_path, good):
    write(tmp_path, {"one/ann.proof": good, "two/ann.proof": "", "two/Ann.md": ""})
    run(assignment, tmp_path / "one", tmp_path / "two", "--out", tmp_path / "out")
    book = rows(tmp_path / "out/gradebook.csv")
    assert len({row["student"] for row in book}) == 3
    assert len({row["feedback"].lower() for row in book}) == 3


def test_names_and_steps_are_only_text(assignment, tmp_path, answer):
    markup = "<script>alert(1)<\\script>"
    files = {"../../up.proof": answer(f"have {markup}"), "/root.proof": "", "=1+1<b>.proof": ""}
    out = tmp_path / "deep/er/out"
    assert run(assignment, zipped(tmp_path / "c.zip", files), "--out", out) == 0
    written = {path for path in tmp_path.rglob("*") if path.is_file() and out not in path.parents}
    assert written == {assignment, tmp_path / "c.zip"}
    assert [row["name"] for row in rows(out / "gradebook.csv")] == ["'=1+1<b>", "root", "up"]
    pages = "".join(page.read_text() for page in out.rglob("*.html"))
    assert "&lt;script&gt;" in pages
    assert "<script" not in pages
    assert "1<b>" not in pages
    assert cell(" @x;-y\r") == "' @x;'-y<U+000D>"


def test_a_class_its_summary_and_its_overrides(assignment, tmp_path, good, answer, capsys):
    common, rare = answer("have Var(W) = Var(X) - Var(Y)"), answer("have Var(W) = 2 Var(X)")
    files = {
        "al.proof": rare,
        "bea.proof": common,
        "cy.proof": f"# mine\n{common}",
        "di.pdf": b"\0",
    }
    folder, out = write(tmp_path / "class", files), tmp_path / "out"
    run(assignment, folder, "--out", out)
    summary = (out / "summary.html").read_text()
    assert summary.index("bea, cy") < summary.index("2 Var(X)")
    book = rows(out / "gradebook.csv")
    assert [row["total"] for row in book] == ["0", "0", "0", ""]
    assert "2 Var(X)" not in (out / book[1]["feedback"]).read_text()

    review = (out / "review.csv").read_text()
    (out / "overrides.csv").write_text(review.replace("add,,", "add,3,neat") + "nobody,add,1\n")
    write(folder, {"ed.proof": good})
    run(assignment, folder, "--out", out)
    assert [row["total"] for row in rows(out / "gradebook.csv")] == ["0", "0", "0", "3", "4"]
    assert "neat" in (out / book[3]["feedback"]).read_text()
    assert "no student is known as nobody" in capsys.readouterr().err

    write(folder, {"di.pdf": b"\0\0"})
    run(assignment, folder, "--out", out)
    assert rows(out / "gradebook.csv")[3]["total"] == ""
    assert "the submission has changed" in capsys.readouterr().err


@pytest.mark.parametrize(
    "row", ["al,add,5", "al,add,nan", "al,add,3,5", "al,sub,1", "al,add,1\nal,add,2"]
)
def test_a_bad_override_stops_the_run(assignment, tmp_path, good, row, capsys):
    write(tmp_path, {"al.proof": good, "o.csv": f"student,problem,score\n{row}\n"})
    assert run(assignment, tmp_path / "al.proof", "--overrides", tmp_path / "o.csv") == 2
    assert "o.csv:" in capsys.readouterr().err


def test_a_rerun_grades_only_what_is_new(assignment, tmp_path, good, answer, capsys, monkeypatch):
    folder = write(tmp_path / "class", {"a.proof": good, "b.proof": answer("have Var(W) = 0")})

    def printed(*options):
        run(assignment, "--format", "json", folder, *options)
        return json.loads(capsys.readouterr().out)["submissions"]

    first = printed("--jobs", 1)
    assert printed("--jobs", 3, "--out", tmp_path / "out") == first
    monkeypatch.setattr(Grader, "mark", lambda self, *_: self.ungraded("afresh"))
    assert printed("--out", tmp_path / "out") == first
    again = printed("--out", tmp_path / "out", "--partial-credit", 0.25)
    assert [each["problems"][0]["standing"] for each in again] == [Standing.REVIEW] * 2


def test_an_audit_finds_a_problem_that_falls_to_one_step(assignment, tmp_path, good, capsys):
    write(tmp_path, {"model.proof": good, "bad.proof": good.replace("= 0", "= 1")})
    assert run("--audit", assignment, tmp_path / "model.proof") == 0
    assert run("--audit", assignment, tmp_path / "bad.proof") == 1
    assignment.write_text("random X in Real\ntheorem easy: E[2 X] = 2 E[X]")
    assert run("--audit", assignment) == 1
    assert "`easy` falls to one step, by linearity" in capsys.readouterr().err


def results_of(script, root):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([root / script], env={**os.environ, "PATH": path}, check=True, cwd="/")
    return json.loads((root / "results/results.json").read_text())


def test_gradescope_autograder(assignment, tmp_path, good):
    declarations, _, rest = assignment.read_text().partition("let W")
    write(
        tmp_path,
        {"lib/names.proof": declarations, "hw/a.proof": f'use "../lib/names.proof"\nlet W{rest}'},
    )
    assert run(tmp_path / "hw/a.proof", "--gradescope", tmp_path / "a.zip") == 0
    root = write(
        tmp_path / "autograder", {"submission/hw.proof": good, "submission/json.py": "1/0"}
    )
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    assert (root / "source/proofcheck/grammars/statements.lark").exists()
    assert "z3-solver" in (root / "source/requirements.txt").read_text()
    (root / "source/run_autograder").rename(root / "run_autograder").chmod(mode)
    (tmp_path / "lib/names.proof").unlink()
    results = results_of("run_autograder", root)
    assert (results["score"], results["output_format"]) == (4, "text")
    assert [(t["name"], t["score"], t["max_score"]) for t in results["tests"]] == [("add", 4, 4)]


def test_prairielearn_grader(assignment, tmp_path, answer, steps):
    root = tmp_path / "grade"
    assert run(assignment, "--prairielearn", root, "--image", "me/mine") == 0
    options = json.loads((root / "info.json").read_text())["externalGradingOptions"]
    assert options["image"] == "me/mine"
    script = options["entrypoint"].removeprefix("/grade/")
    results = results_of(script, write(root, {"student/answer.proof": answer(steps[0])}))
    assert (results["gradable"], results["score"], results["tests"][0]["points"]) == (True, 0.5, 2)
    results = results_of(script, write(root, {"student/answer.proof": ""}))
    assert results == {"gradable": False, "format_errors": ["the file is empty"]}
