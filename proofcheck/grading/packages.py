"""The graders that are written for Gradescope and PrairieLearn.

A package carries this very copy of proofcheck, so the platform marks as the instructor's own does.
"""

import json
import os
import re
import stat
import uuid
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from html import escape
from importlib.metadata import requires
from pathlib import Path

from proofcheck.grading.grader import Grader
from proofcheck.grading.policy import GradingError
from proofcheck.language.shipped import shipped_folder

# Python looks for modules beside this file, and so never among the student's.
_LAUNCHER = """import sys
from pathlib import Path

from proofcheck.grading.platforms import grade_on_platform

grade_on_platform(Path(__file__).parent, sys.argv[1], Path(sys.argv[2]))
"""

_SETUP = """#!/usr/bin/env bash
set -eu
cd "$(dirname "$0")"
python3 -m pip --version || { apt-get update && apt-get install -y python3 python3-pip; }
python3 -m pip install --target libraries -r requirements.txt
"""
_RUN_AUTOGRADER = """#!/usr/bin/env bash
set -eu
cd "$(dirname "$0")"
PYTHONPATH="$PWD/source/libraries" exec python3 source/grade.py submission results/results.json
"""
_ENTRYPOINT = """#!/bin/sh
set -eu
cd "$(dirname "$0")/.."
exec python3 tests/grade.py student results/results.json
"""
_DOCKERFILE = """FROM python:3.12-slim
COPY tests/requirements.txt /requirements.txt
RUN pip install --no-cache-dir -r /requirements.txt
"""
_QUESTION = """<pl-question-panel>
  <p>Write a proof after each theorem that has none, between <code>proof</code> and
  <code>qed</code>.</p>
  <pl-file-editor file-name="answer.proof">
{assignment}</pl-file-editor>
</pl-question-panel>

<pl-submission-panel>
  <pl-external-grader-results></pl-external-grader-results>
  <pl-file-preview></pl-file-preview>
</pl-submission-panel>
"""


def write_gradescope(grader: Grader, path: Path) -> None:
    scripts = {"setup.sh": _SETUP.encode(), "run_autograder": _RUN_AUTOGRADER.encode()}
    contents = {**scripts, **dict(_bundle(grader, "gradescope"))}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)


def write_prairielearn(grader: Grader, folder: Path, image: str) -> None:
    """A question's folder. The wording and settings of one that is there already are kept."""
    contents = {f"tests/{name}": content for name, content in _bundle(grader, "prairielearn")}
    contents |= {"tests/run.sh": _ENTRYPOINT.encode(), "Dockerfile": _DOCKERFILE.encode()}
    info = {
        "uuid": str(uuid.uuid4()),
        "title": Path(grader.assignment.path).stem,
        "topic": "Proofs",
        "type": "v3",
        "singleVariant": True,
        "gradingMethod": "External",
        "externalGradingOptions": {
            "enabled": True,
            "image": image,
            "entrypoint": "/grade/tests/run.sh",
            "timeout": min(600, round(grader.policy.cpu_seconds) + 60),
        },
    }
    # The page is a Mustache template, and LaTeX has double braces.
    shown = escape(grader.assignment.script.source).replace("{", "&#123;")
    question = {
        "info.json": json.dumps(info, indent=2),
        "question.html": _QUESTION.format(assignment=shown),
    }
    contents |= {
        name: text.encode() for name, text in question.items() if not (folder / name).exists()
    }
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "tests/run.sh").chmod(0o755)


def _bundle(grader: Grader, platform: str) -> Iterator[tuple[str, bytes]]:
    program = _program_files()
    shipped = {file.resolve() for _, file in program}
    scripts = [s for s in grader.assignment.scripts() if Path(s.path).resolve() not in shipped]
    if absolute := [use for use in grader.assignment.uses() if re.match(r"use\s*./", use.text)]:
        raise GradingError(f"a package needs relative paths, unlike {absolute[0].text}")
    scripts = scripts or [grader.assignment.script]
    paths = [Path(os.path.abspath(script.path)) for script in scripts]
    root = os.path.commonpath([path.parent for path in paths])
    names = [f"assignment/{path.relative_to(root).as_posix()}" for path in paths]
    yield from ((name, script.source.encode()) for name, script in zip(names, scripts, strict=True))
    settings = {"platform": platform, "assignment": names[0], "policy": asdict(grader.policy)}
    yield "settings.json", json.dumps(settings, indent=2).encode()
    needed = (line for line in requires("proofcheck") or () if "extra ==" not in line)
    yield "requirements.txt", "".join(f"{line}\n" for line in needed).encode()
    yield "grade.py", _LAUNCHER.encode()
    yield from ((name, file.read_bytes()) for name, file in program)


def _program_files() -> list[tuple[str, Path]]:
    """The files of proofcheck, each with its path in an installed copy."""
    found = {}
    for package in ("proofcheck", "proofcheck.grammars", "proofcheck.proofs"):
        root = shipped_folder(package)
        for file in root.rglob("*"):
            if file.suffix in (".py", ".lark", ".proof", ".css"):
                found[f"{package.replace('.', '/')}/{file.relative_to(root).as_posix()}"] = file
    return sorted(found.items())
