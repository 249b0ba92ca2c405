"""The pytest plugin, the pre-commit hook and the GitHub Action."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from proofcheck.results.file_kinds import DOCUMENT_SUFFIXES, SUFFIX

ROOT = Path(__file__).parent.parent.parent
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
(HOOK,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())


@pytest.fixture(autouse=True)
def notes(project):
    project.write("n/true.proof", project.true)
    project.write("n/false.proof", project.false)


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-rA", "-p", "no:hypothesispytest"]
    return subprocess.run([*command, *arguments], capture_output=True, text=True)


def test_the_plugin_is_off_until_asked_for(project):
    project.write(
        "test_x.py", "import sys\ndef test(): assert 'proofcheck.project' not in sys.modules"
    )
    done = run_pytest()
    assert (done.returncode, done.stdout.splitlines()[-1][:11]) == (0, "1 passed in")


def test_the_plugin_tests_each_file_under_the_settings(project):
    project.write("old/false.proof", project.false)
    project.configure('exclude = ["old/"]', "min-coverage = 100")
    done = run_pytest("--proofcheck")
    assert "n/false.proof:1:12: refuted" in done.stdout
    assert set(re.findall(r"^(?:PASSED|FAILED) \S+", done.stdout, re.MULTILINE)) == {
        "PASSED n/true.proof::proofcheck",
        "PASSED proofcheck-coverage",
        "FAILED n/false.proof::proofcheck",
    }


def test_the_plugin_is_turned_on_in_settings_and_honours_the_baseline(project):
    project.configure('baseline = "known.json"', "[tool.pytest.ini_options]", "proofcheck = true")
    assert "there is no such baseline" in run_pytest().stdout
    project.check("--update-baseline")
    done = run_pytest()
    assert (done.returncode, done.stdout.splitlines()[-1][:11]) == (0, "2 passed in")


def test_the_hook_runs_for_every_kind_of_file_that_matters(project):
    names = [f"n/a{suffix}" for suffix in (SUFFIX, *DOCUMENT_SUFFIXES, ".Rmd", ".sty")]
    assert all(re.search(HOOK["files"], name) for name in [*names, "pyproject.toml"])
    assert not re.search(HOOK["files"], "a.py")
    program, command, *arguments = shlex.split(HOOK["entry"])
    assert (program, command, project.check(*arguments)) == ("proofcheck", "check", 1)


def test_the_action_meets_its_schema():
    command = ["-m", "check_jsonschema", "--builtin-schema", "vendor.github-actions"]
    done = subprocess.run([sys.executable, *command, ROOT / "action.yml"], capture_output=True)
    assert done.returncode == 0, done.stdout


def test_no_input_is_pasted_into_a_script():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    assert len(scripts) == 2
    assert not any("${{" in script for script in scripts)


def run_action(**inputs):
    """Its last step, as a runner would start it, with this environment as the one installed."""
    step = ACTION["runs"]["steps"][-1]
    values = {name: each["default"] for name, each in ACTION["inputs"].items()} | inputs
    environment = {name: values[text[11:-3]] for name, text in step["env"].items()}
    launcher = Path(".runner/proofcheck/bin/proofcheck")
    launcher.parent.mkdir(parents=True, exist_ok=True)
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m proofcheck "$@"\n')
    launcher.chmod(0o755)
    return subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        env=os.environ | environment | {"RUNNER_TEMP": ".runner"},
        capture_output=True,
        text=True,
    )


def test_the_action_annotates_and_fails():
    done = run_action()
    assert done.returncode == 1
    assert done.stdout.startswith("::error title=proofcheck (refuted),file=n/false.proof,line=1")


def test_the_action_takes_its_inputs_as_text(project):
    odd = "--a b $(echo c) *.proof"
    project.write(odd, project.true)
    inputs = {"paths": f"{odd}\nn/true.proof\n", "min-coverage": "90", "strict": "true"}
    done = run_action(format="junit", output="out put.xml", **inputs)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    suites = re.findall(r'<testsuite name="(.*?)"', Path("out put.xml").read_text())
    assert suites == [odd, "n/true.proof", "coverage"]
    assert run_action(strict="yes").returncode == 2
