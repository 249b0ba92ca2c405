"""Why a step holds, its pictures, and the steps that could follow it."""

import math
from xml.etree.ElementTree import fromstring

import pytest

from proofcheck import check_text
from proofcheck.explore.files import examples
from proofcheck.explore.instances import finding
from proofcheck.explore.instances.dials import dials_of
from proofcheck.explore.next_steps import offers
from proofcheck.explore.pictures.area import area
from proofcheck.explore.pictures.grid import grid_for
from proofcheck.explore.pictures.sweep import sweep
from proofcheck.explore.views.why import trials_html
from proofcheck.explore.why import trials
from proofcheck.report import charts
from proofcheck.terms.printing import show

REGRET = examples()["regret.proof"].read_text(encoding="utf-8")
MARKOV = "random X in Real\nfix a in (0, inf)\nassume X >= 0, X <= 9\nhave P(X >= a) <= E[X]/a"


def line_with(words):
    return REGRET[: REGRET.index(words)].count("\n") + 1


def marks(chart, kind):
    return {mark.label: mark for mark in chart.marks if isinstance(mark, kind)}


def test_a_hypothesis_is_needed_only_with_a_counterexample_that_breaks_it(step_of):
    *_, found = trials(step_of(MARKOV)[1])
    by_name = {show(trial.hypothesis): trial for trial in found}
    needs = {name: trial.is_needed for name, trial in by_name.items()}
    assert needs == {"X >= 0": True, "X <= 9": False, "a in (0, inf)": True}
    assert any(
        x.startswith("-") for x, _ in by_name["X >= 0"].finding.counterexample.tables[0].rows
    )
    assert dict(by_name["a in (0, inf)"].finding.counterexample.values)["a"].startswith("-")


def test_a_hypothesis_whose_need_cannot_be_settled_is_not_known(step_of):
    # An unreadable line may have held a hypothesis, so nothing after it can be refuted.
    *_, found = trials(step_of("fix x in Real\nassume x >= 1\nassume x <\nhave x >= 0")[1])
    assert [trial.is_needed for trial in found] == [None]
    assert "not known" in trials_html(found)


def test_a_hypothesis_that_only_defines_a_term_is_not_called_spare(step_of):
    *_, found = trials(step_of("fix x in Real\nassume x > 0\nhave log(x) <= x - 1")[1])
    assert [trial.provisos for trial in found] == [("x > 0",)]
    assert "not needed" not in trials_html(found)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("fix n in Nat\nhave n^2 >= n", "proved with any integer there"),
        ("random X ~ Bernoulli(0.3)\nhave X <= 1", "proved with only <code>X in {0, 1}</code>"),
        ("fix x in Real\nfix y in [0, 1]\nassume y = 2 x\nhave x <= 1", "With any number there"),
    ],
)
def test_a_trial_says_just_what_was_dropped(step_of, text, words):
    *_, found = trials(step_of(text)[1])
    assert words in trials_html(found)


def test_the_regret_of_three_inputs_is_one_bar(setting_of):
    setting = setting_of(REGRET, line_with("margin(middle) = 0.05"))
    found = area(setting, finding.typical(setting).sheet.model)
    functions, bars = found.charts
    heights = {
        name: [y for _, y in line.points[::3]]
        for name, line in marks(functions, charts.Line).items()
    }
    assert heights == {"guess(X)": [0.7, 0.4, 0.1], "η(X)": [0.8, 0.55, 0.2]}
    assert marks(functions, charts.Reference)["1/2"].at == 0.5
    assert [r.stretches for r in marks(functions, charts.Regions).values()] == [[(0.2, 0.7)]]
    drawn = marks(bars, charts.Bars)["risk(plug) − risk(best)"].bars
    assert [bar[:3] for bar in drawn] == [(0, 0.2, 0), (0.2, 0.7, 0.1), (0.7, 1, 0)]
    assert str(found.total) == "1/20"


def test_a_continuous_law_is_drawn_on_a_grid(setting_of):
    setting = setting_of(REGRET, line_with("= 0.024"))
    grid = grid_for(setting)
    found = area(setting, grid.model, edges=grid.edges)
    (region,) = marks(found.charts[0], charts.Regions).values()
    assert region.stretches == [pytest.approx((0.5, 0.7))]
    assert float(found.total) == pytest.approx(0.024)


def test_any_integrand_is_drawn_with_its_functions_and_its_region(setting_of):
    setting = setting_of(
        "random X ~ Uniform({1, 2, 3, 4})\nlet g(x) = x^2\nhave 2 E[X 1{g(X) > 5}] - 1 <= E[g(X)]"
    )
    functions, bars = area(setting, finding.typical(setting).sheet.model).charts
    assert marks(functions, charts.Regions)["g(X) > 5"].stretches == [(0.5, 1)]
    assert [bar[2] for each in marks(bars, charts.Bars).values() for bar in each.bars] == [
        -1,
        -1,
        5,
        7,
    ]
    assert [y for _, y in marks(bars, charts.Line)["E[g(X)]"].points[::2]] == [1, 4, 9, 16]


def test_the_sides_are_drawn_only_where_the_hypotheses_hold(setting_of):
    setting = setting_of("fix t in [0, 2]\nassume t <= 1\nhave t^2 <= t")
    sheet = finding.typical(setting).sheet
    chart = sweep(setting, sheet.model, dials_of(sheet, setting.symbols)[0])
    points = marks(chart, charts.Line)["t²"].points
    assert len(points) > 40
    assert all(y == pytest.approx(x * x) if x <= 1 else math.isnan(y) for x, y in points)


@pytest.mark.parametrize(
    "step",
    [
        "  have E[2 X + Y] = E[Y + 2 X]  by algebra  # a remark",
        "theorem split: E[2 X + Y] = E[Y + 2 X]\nproof\n  have E[2 X + Y] = E[Y + 2 X]\nqed",
    ],
)
def test_every_next_step_is_accepted_where_it_is_inserted(step_of, step):
    text = f"random X, Y in Real\n{step}\n"
    insertions = next(offers(*step_of(text, line=2))).insertions
    assert any(each.move.reasons == ("linearity",) for each in insertions)
    for insertion in insertions[:3]:
        lines = text.split("\n")
        lines.insert(insertion.after_line, insertion.text)
        steps = check_text("\n".join(lines)).steps
        assert insertion.after_line + 1 in [each.line for each in steps]
        assert all(each.verdict.accepted for each in steps), insertion.text


@pytest.mark.parametrize(("rest", "after"), [("hence 1 = 1\nend", 4), ("end\nhence 1 = 1", 3)])
def test_a_new_step_does_not_come_between_a_hence_and_what_it_cites(step_of, rest, after):
    text = f"random X in Real\nsection\nhave E[2 X] = 2 E[X]\n{rest}"
    *_, starting = offers(*step_of(text, line=3))
    assert {each.after_line for each in starting.insertions} == {after}


def test_a_chart_is_well_formed_whatever_its_labels_and_values():
    awkward = [(0, 1), (1, math.nan), (10, math.inf), (100, 1e308), (1000, 2), (2000, 3)]
    drawn = [charts.Line(awkward, '<b a="1">&'), charts.Band([(1, 0, 1), (10, 0, 2)], "\x00")]
    axes = charts.Axis("</text>", log=True), charts.Axis()
    root = fromstring(charts.svg(charts.Chart('"', *axes, drawn)))
    words = [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")]
    assert {'<b a="1">&', "</text>", "1", "10", "100", "1000"} <= set(words)
    assert not any(word in each.get("d", "") for each in root.iter() for word in ("nan", "inf"))


def test_a_bar_is_as_wide_as_it_is_said_to_be():
    bars = charts.Bars([(0, 0.25, 1, "narrow"), (0.25, 1, 2, "wide")])
    root = fromstring(charts.svg(charts.Chart("", charts.Axis(), charts.Axis(), [bars])))
    routes = [each.get("d") for each in root.iter() if len(each) and each[0].tag.endswith("title")]
    narrow, wide = (float(d.split("H")[1].split("V")[0]) - float(d[1:].split()[0]) for d in routes)
    assert wide == pytest.approx(3 * narrow, rel=0.01)
