"""Instances are checked here by plain arithmetic on their tables, and not by the evaluator."""

import re
from random import Random

import pytest
from flint import fmpq

from proofcheck import check_text
from proofcheck.explore import topics
from proofcheck.explore.instances import finding
from proofcheck.explore.instances.dials import dials_of
from proofcheck.explore.instances.turning import held_dials, turned
from proofcheck.explore.instances.values import evaluated
from proofcheck.models.evaluate import Meter, Run
from proofcheck.terms.printing import show

MARKOV = """\
random X in Real
fix a in (0, inf)
assume X >= 0
have a P(X >= a) = E[a 1{X >= a}]
    <= E[X]
"""


class Plain:
    """A model's constants by name, and its outcomes as dictionaries."""

    def __init__(self, model):
        self.fixed = {show(name): value for name, value in model.values.items()}
        names = [show(name) + "".join(map(str, at)) for name, at in model.columns]
        self.rows = [
            dict(zip(names, row, strict=True)) for row in zip(*model.columns.values(), strict=True)
        ]
        self._weights = model.weights
        assert sum(model.weights) == 1 and min(model.weights) > 0

    def mean(self, function):
        return sum(
            w * (0 + function(**row)) for w, row in zip(self._weights, self.rows, strict=True)
        )

    def chance(self, **values):
        return self.mean(lambda **row: values.items() <= row.items())

    def are_independent(self, first, second):
        pairs = [({first: r[first]}, {second: s[second]}) for r in self.rows for s in self.rows]
        return all(self.chance(**a, **b) == self.chance(**a) * self.chance(**b) for a, b in pairs)


HYPOTHESES = {
    "random X in Real\nfix a, b in Real\nassume a <= X, X <= b\nhave Var(X) <= (b - a)^2/4": (
        lambda m: all(m.fixed["a"] <= row["X"] <= m.fixed["b"] for row in m.rows)
    ),
    "random X, Y in Real\nassume independent(X, Y), E[Y] = 0\nhave E[X Y] = 0": (
        lambda m: m.are_independent("X", "Y") and m.mean(lambda X, Y: Y) == 0
    ),
    "fix p in [0, 1]\nrandom X ~ Bernoulli(p)\nrandom S in Real\nassume S = 2 X\nhave E[S] <= 2": (
        lambda m: m.chance(X=1) == m.fixed["p"] and all(r["S"] == 2 * r["X"] for r in m.rows)
    ),
    "random X : {1..2} -> Real\nfix m in Real\nassume iid(X), E[X_1] = m\nhave E[X_1 X_2] = m^2": (
        lambda m: m.are_independent("X1", "X2") and m.mean(lambda X1, X2: X2) == m.fixed["m"]
    ),
    "event A, B\nassume P(A) <= P(B | A)\nhave P(A)^2 <= P(A and B)": (
        lambda m: m.chance(A=True) > 0 and m.chance(A=True) ** 2 <= m.chance(A=True, B=True)
    ),
}


@pytest.mark.parametrize("text", HYPOTHESES, ids=range(len(HYPOTHESES)))
def test_sliders_take_their_values_and_keep_the_hypotheses_true(setting_of, text):
    setting, random, moves = setting_of(text), Random(0), 0
    sheet = finding.typical(setting).sheet
    for _ in range(20):
        dial = random.choice(dials_of(sheet, setting.symbols))
        value = random.choice(dial.settings())
        if moved := turned(setting, dial, value):
            sheet, moves = moved, moves + 1
            assert {d.key: d.value for d in dials_of(sheet, setting.symbols)}[dial.key] == value
        assert HYPOTHESES[text](Plain(sheet.model))
    assert moves >= 12


def test_each_line_has_its_exact_value_and_the_inequality_its_slack(setting_of):
    setting = setting_of(MARKOV)
    model = finding.typical(setting).sheet.model
    plain, run = Plain(model), Run(model, Meter())
    a = plain.fixed["a"]
    tail, mean = a * plain.mean(lambda X: a <= X), plain.mean(lambda X: X)
    first, second = (evaluated(setting, run, each, 0) for each in setting.statements)
    assert first.sides == (tail, tail) and first.slack is None
    assert second.sides == (tail, mean) and second.slack == mean - tail
    assert 0 < tail < mean and len(plain.rows) == 3


def test_a_tight_case_is_not_trivial_where_it_need_not_be(setting_of):
    found = finding.tight(setting_of(MARKOV))
    plain = Plain(found.sheet.model)
    assert {row["X"] for row in plain.rows} == {0, plain.fixed["a"]}
    assert found.note == "A tight case."


def test_a_tight_case_that_is_trivial_says_so(setting_of):
    found = finding.tight(setting_of("random X in Real\nhave E[X]^2 <= E[X^2]"))
    assert len(Plain(found.sheet.model).rows) == 1
    assert "None was found in which X varies" in found.note


def test_the_counterexample_is_the_one_in_the_verdict(setting_of):
    text = MARKOV.replace("<= E[X]", "<= E[X]/2")
    shown = check_text(text).steps[-1].finding.counterexample
    setting = setting_of(text, alone=True)
    model = finding.counterexample(setting).sheet.model
    found = evaluated(setting, Run(model, Meter()), setting.statements[-1], 0)
    assert found.truth is False
    assert found.sides == (fmpq(shown.left), fmpq(shown.right))


def test_sliders_that_the_hypotheses_pin_are_marked(setting_of):
    setting = setting_of("event A, B\nassume P(A) = 0.3\nhave P(A and B) <= 0.3")
    sheet = finding.typical(setting).sheet
    held = held_dials(setting, sheet)
    assert [show(d.name) for d in dials_of(sheet, setting.symbols) if d.key in held] == ["P(A)"]


@pytest.fixture
def ask(step_of):
    def ask(text, shown=None, **choices):
        outline, task = step_of(text)
        request = topics.Request(outline.numbers[task], None, shown, choices)
        return next(topics.instance(outline, request))

    return ask


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("random X ~ Normal(0, 1)\nhave E[X^2] = 1", "no finite instance: a law has infinite"),
        ("fix t in Real\nhave integral(x, x, 0, t) = t^2/2", "no finite instance: a finite model"),
        ("fix t in Real\nassume t^2 = 2\nhave t^4 = 4", "It is not known if there is one"),
    ],
)
def test_a_step_with_no_finite_instance_says_so(ask, text, why):
    answer = ask(text)
    assert answer["instance"] is None and why in answer["values"]


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("0.5", r"would break <code>P\(A\) = 0.3</code>"),
        ("2", "outside its domain"),
        *((typed, "Write a number") for typed in ("", "1/0", "1e999999999", "<b>")),
    ],
)
def test_a_value_that_is_refused_leaves_the_instance_as_it_was(ask, typed, why):
    text = "event A\nassume P(A) = 0.3\nhave P(A) <= 1/2"
    before = ask(text)
    after = ask(text, before["instance"], dial="chance0.0", value=typed)
    assert re.search(why, after["remark"])
    assert after["values"] == before["values"]


def test_a_count_changes_the_size_of_a_family(ask):
    text = "fix n in Nat\nrandom X : {1..n} -> {0, 1}\nhave E[sum(X_i for i in {1..n})] <= n"
    shown = ask(text, ask(text)["instance"], dial="fixed0", value="4")["instance"]
    assert len(shown.instance.sheet.model.columns) == 4


def test_an_instance_outlasts_an_edit_only_if_it_still_fits(ask):
    before = ask(MARKOV, load="random", seed="5")
    assert ask(MARKOV.replace("E[X]", "2 E[X]"), before["instance"])["dials"] == before["dials"]
    after = ask(MARKOV.replace("X >= 0", "X >= 7"), before["instance"])["instance"]
    assert min(row["X"] for row in Plain(after.instance.sheet.model).rows) >= 7


def test_a_random_line_has_a_value_at_each_outcome_where_it_is_claimed(ask):
    values = ask("random X in {1, 2, 3}\nsuppose X >= 2\nhave X^2 >= 2 X\nend")["values"]
    assert re.findall(r'standing-here holds">✓ ([^<]*)', values) == ["tight: slack 0", "slack 3"]


def test_an_implication_is_shown_where_its_premise_holds(ask):
    values = ask("fix x, y in Real\nhave x + y = 7 implies x y <= 49/4 or x > 99")["values"]
    standings = re.findall(r'standing-here \w+">([^<]*)', values)
    assert standings[:2] == ["✓ holds", "✓ equal"] and standings[-1] == "false here"
