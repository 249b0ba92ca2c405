import runpy
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "noisy_circle.py"


def test_the_noisy_circle(tmp_path, monkeypatch, capsys):
    plot = tmp_path / "regions.png"
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE), "--trials", "10", "--plot", str(plot)])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    rows = {
        line.split()[0]: line.split()[1:] for line in capsys.readouterr().out.split("\n") if line
    }
    assert (rows["Bayes"][1], rows["circle"][0]) == ("0.3000", "0.3231")
    assert 0.3 < float(rows["GaussianNB"][0]) < 0.4
    assert float(rows["100"][0]) == pytest.approx(0.114, abs=0.0005)
    assert rows["1000"][0] == "0.00074"
    assert plot.read_bytes().startswith(b"\x89PNG")
