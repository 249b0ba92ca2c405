import json
from pathlib import Path

import pytest

from proofcheck.cli import main


class Project:
    """The working folder, as a user's repository."""

    true = "fix a in Real\nhave a + a = 2a\n"
    false = "have 1 + 1 = 3\n"

    def __init__(self, capsys):
        self._capsys = capsys

    def write(self, path, text):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")

    def configure(self, *lines, path="pyproject.toml"):
        self.write(path, "\n".join(["[tool.proofcheck]", *lines, ""]))

    def check(self, *arguments):
        status = main(["check", *arguments])
        self.out, self.err = self._capsys.readouterr()
        return status

    def files(self, *arguments):
        self.check("--format=json", *arguments)
        return json.loads(self.out)["files"]

    def paths(self, *arguments):
        return [file["path"] for file in self.files(*arguments)]


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return Project(capsys)
