"""The examples in the README and docs/ do what they show.

- `proof`: each step is proved, unless its line ends in a comment that names another verdict.
- `console`: each `$ proofcheck ...` prints the lines after it, where `...` stands for any lines.
  It runs beside `proofs/`, `docs/` and the page's `proof` blocks that begin `# NAME.proof`.
- `python`: it runs, in the same folder.
"""

import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest

from proofcheck import Verdict, check_text

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
LABEL = re.compile(rf"#\s*({'|'.join(verdict.value for verdict in Verdict)})\b")
FILE_NAME = re.compile(r"# ([\w-]+\.proof)\n")
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    text: str


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    for match in FENCE.finditer(text):
        body = re.sub(rf"(?m)^{match[1]}", "", match[3])
        yield Block(page, text.count("\n", 0, match.start()) + 1, match[2], body)


BLOCKS = [block for page in PAGES for block in blocks_of(page)]


def examples(language):
    return pytest.mark.parametrize(
        "block",
        [block for block in BLOCKS if block.language == language],
        ids=lambda block: f"{block.page.name}:{block.line}",
    )


@pytest.fixture(autouse=True)
def folder_of_examples(block, tmp_path, monkeypatch):
    for folder in ("proofs", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for other in BLOCKS:
        if other.page == block.page and (name := FILE_NAME.match(other.text)):
            (tmp_path / name[1]).write_text(other.text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)


@examples("proof")
def test_proof(block):
    found = defaultdict(set)
    for step in check_text(block.text).steps:
        found[step.line].add(step.verdict.value)
    # A line may hold a chain, whose other links are proved.
    faults = {line: kinds - {"proved"} for line, kinds in found.items() if kinds != {"proved"}}
    labels = {
        number: {label[1]}
        for number, line in enumerate(block.text.split("\n"), start=1)
        if (label := LABEL.search(line)) and label[1] != "proved"
    }
    assert faults == labels


@examples("console")
def test_console(block):
    for command, shown in COMMAND.findall(block.text):
        program, *arguments = shlex.split(command, comments=True)
        if Path(program).name != "proofcheck":
            continue
        printed = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "proofcheck", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ).stdout
        lines = shown.rstrip().splitlines()
        pattern = "".join(r"(.*\n)*" if x.strip() == "..." else re.escape(x) + "\n" for x in lines)
        assert re.fullmatch(pattern, printed), f"`{command}` prints:\n{printed}"


@examples("python")
def test_python(block):
    exec(compile(block.text, f"{block.page.name}:{block.line}", "exec"), {"__name__": "example"})
