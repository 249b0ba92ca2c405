import json
from xml.etree.ElementTree import parse

import pytest

from proofcheck.cli import main


@pytest.fixture(autouse=True)
def coin(tmp_path, monkeypatch):
    (tmp_path / "coin.proof").write_text("fix p in [0, 1]\nrandom X ~ Bernoulli(p)\n")
    monkeypatch.chdir(tmp_path)


def test_eval(capsys):
    assert main(["eval", "coin.proof", "Var(X)", "--assume", "p = 1/3"]) == 0
    assert capsys.readouterr().out == "Var(X) = 2/9 ~= 0.2222222222\n"
    assert main(["eval", "coin.proof", "E[X^2]", "--format", "json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["exact"], found["value"]["text"]) == (False, "p")


def test_simulate(capsys):
    options = ["--assume", "p = 1/4", "-n", "1000", "--plot", "plot.svg"]
    assert main(["simulate", "coin.proof", "P(X = 1)", *options]) == 0
    assert "exact:    1/4 = 0.25\n" in capsys.readouterr().out
    assert "exact value" in parse("plot.svg").getroot().itertext()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["eval", "gone.proof", "1"], "no such file"),
        (["eval", "notes.md", "1"], "expected a proof file"),
        (["simulate", "coin.proof", "E[X]"], "p has no value"),
        (["simulate", "coin.proof", "E[X]", "-n", "5"], "from 100"),
        (["simulate", "coin.proof", "E[X]", "--seed=-1"], "negative"),
        (["simulate", "coin.proof", "E[X]", "--plot", "coin.proof"], "ends in .svg"),
        (["simulate", "coin.proof", "E[X]", "--assume", "p = 1", "--plot", "no/a.svg"], "written"),
    ],
)
def test_what_cannot_run_says_why(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
