"""The terminal report, rendered from results that are written out here."""

import re
from dataclasses import replace
from textwrap import dedent

import pytest

from proofcheck import Counterexample, FileReport, Finding, Mend, Report, Span, Step, Table, Verdict
from proofcheck.report.characters import width
from proofcheck.report.excerpt import excerpt
from proofcheck.report.style import Colour, Style
from proofcheck.report.terminal import render_text

SOURCE = "have x/x = 1\nhave E[XY] = E[X] E[Y]\nhave s >= 0\nhave hard\n"
COIN = Counterexample(
    values=(("n", "2"), ("S", "{1, 2}")),
    tables=(
        Table(("X", "Y", "P"), (("0", "0", "1/2"), ("-1", "1", "1/2"))),
        Table(("x", "g(x)"), (("any", "0"),)),
    ),
    left="-1/2",
    right="-1/4",
    notes=("it relies on a tie",),
)
MEND = Mend("edit", "restore the covariance", "E[X Y] = E[X] E[Y] + Cov(X, Y)")
FALSE = Finding(Verdict.REFUTED, "left is -1/2, right is -1/4", counterexample=COIN, mends=(MEND,))


def step(line, finding, reading=None):
    text = SOURCE.split("\n")[line - 1].removeprefix("have ")
    return Step("have", line, 6, Span(line, 6, line, 6 + len(text)), text, reading, finding)


STEPS = (
    step(1, Finding(Verdict.PROVED, provided=("x != 0",))),
    step(2, FALSE, "E[X Y] = E[X] E[Y]"),
    step(3, Finding(Verdict.VERIFIED, bound=3)),
    step(4, Finding(Verdict.UNKNOWN, "no method applies")),
)
REPORT = Report((FileReport("a.proof", STEPS, SOURCE),))
LISTING = """\
a.proof
  1  proved    x/x = 1
                 provided x != 0
  2  refuted   E[XY] = E[X] E[Y]
  3  verified  s >= 0
                 for sizes up to 3; not proved for larger ones
  4  unknown   hard

"""
FAULTS = """\
a.proof:2:6: refuted: left is -1/2, right is -1/4
  2 | have E[XY] = E[X] E[Y]
    |      ^^^^^^^^^^^^^^^^^
    = read as: E[X Y] = E[X] E[Y]
    = counterexample:
        n = 2,  S = {1, 2}
        X   Y | P       x   | g(x)
        ------+----     ----+-----
        0   0 | 1/2     any | 0
        -1  1 | 1/2
    = left side: -1/2
    = right side: -1/4
    = note: it relies on a tie
    = help: restore the covariance
            E[X Y] = E[X] E[Y] + Cov(X, Y)

a.proof:4:6: unknown: no method applies
  4 | have hard
    |      ^^^^

4 steps in 1 file: 1 proved, 1 verified, 1 unknown, 1 refuted
"""


def underlined(lines, span, columns=100, encoding="utf-8"):
    style = Style(columns=columns, encoding=encoding)
    return list(excerpt(lines, span, 2, Colour.RED, style))


def with_counterexample(counterexample):
    fault = step(2, replace(FALSE, counterexample=counterexample))
    return Report((FileReport("a.proof", (fault,), SOURCE),))


def test_the_whole_report():
    assert render_text(REPORT, Style()) == LISTING + FAULTS


def test_quiet_shows_only_the_faults_and_the_count():
    assert render_text(REPORT, Style(), quiet=True) == FAULTS


def test_colour_adds_nothing_but_colour():
    coloured = render_text(REPORT, Style(coloured=True))
    assert "\x1b[1;31mrefuted" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == LISTING + FAULTS


def test_a_file_without_steps_says_so():
    shown = render_text(Report((FileReport("a.proof", ()),)), Style())
    assert shown == "a.proof\n  no steps to check\n\n0 steps in 1 file\n"


@pytest.mark.parametrize("control", ["\x1b[2J", "\x07", "\x9b", "\u202e", "\u2028", "\udcff"])
def test_control_characters_are_never_printed(control):
    text = f"a{control}b"
    table = Table((text, text), ((text, text),))
    model = Counterexample(((text, text),), (table,), text, text, text, text, (text,))
    mends = (Mend("edit", text, text * 2),)
    fault = Finding(Verdict.REFUTED, text, provided=(text,), counterexample=model, mends=mends)
    steps = tuple(
        Step("theorem", 1, 1, Span(1, 1, 1, 3), text, text * 3, finding, text)
        for finding in (fault, Finding(Verdict.PROVED, provided=(text,)))
    )
    shown = render_text(Report((FileReport(text, steps, text),)), Style())
    assert shown.replace("\n", "").isprintable()
    assert f"a<U+{ord(control[0]):04X}>" in shown


@pytest.mark.parametrize(
    ("before", "encoding", "columns"),
    [("\t", "utf-8", 4), ("確率", "utf-8", 4), ("g\u0302", "utf-8", 1), ("η", "ascii", 6)],
)
def test_the_underline_stands_under_its_text(before, encoding, columns):
    span = Span(1, len(before) + 1, 1, len(before) + 3)
    _, carets = underlined([f"{before}xy z"], span, encoding=encoding)
    assert carets == f"   | {' ' * columns}^^"


def test_a_span_of_several_lines_leaves_out_indents_and_comments():
    shown = underlined(["have (a +  # one", "", "   b) = c by r"], Span(1, 6, 3, 10))
    assert "\n".join(["", *shown, ""]) == dedent(
        """
        > 1 | have (a +  # one
        >   |      ^^^^
        > 2 |
        > 3 |    b) = c by r
        >   |    ^^^^^^
        """
    ).replace(">", "")


def test_a_span_of_many_lines_shows_its_ends():
    shown = underlined(["x +"] * 50, Span(1, 1, 50, 4))
    assert [line[:2].strip() for line in shown if "^" not in line] == [*"123:", "48", "49", "50"]


def test_a_span_past_the_end_of_its_line_gets_one_caret():
    assert underlined(["have"], Span(1, 5, 1, 6)) == [" 1 | have", "   |     ^"]


@pytest.mark.parametrize("filler", ["a", "確"])
@pytest.mark.parametrize("before", [0, 10, 40, 5000])
@pytest.mark.parametrize("inside", [0, 30, 44, 5000])
@pytest.mark.parametrize("after", [0, 2, 5000])
def test_a_long_line_is_cut_round_the_span(filler, before, inside, after):
    text = f"{filler * before}<{filler * inside}>{filler * after}"
    line, carets = underlined([text], Span(1, before + 1, 1, before + inside + 3), columns=60)
    assert width(line) <= 60
    assert carets.index("^") == width(line[: line.index("<")])
    assert len(carets) == width(line[: line.index(">") + 1])


def test_tables_that_do_not_fit_side_by_side_are_stacked():
    table = Table(("x" * 30, "P"), (("0", "1"),))
    shown = render_text(with_counterexample(Counterexample(tables=(table,) * 2)), Style(columns=60))
    assert [line.count("x" * 30) for line in shown.split("\n") if "xx" in line] == [1, 1]


def test_a_long_table_says_what_it_leaves_out():
    table = Table(("X", "P"), tuple((str(value), "1/100") for value in range(100)))
    shown = render_text(with_counterexample(Counterexample(tables=(table,))), Style())
    assert "31 | 1/100" in shown
    assert "(68 more rows in --format json)" in shown


def test_a_proved_step_shows_no_bound():
    proved = step(3, Finding(Verdict.PROVED, bound=3))
    assert "sizes" not in render_text(Report((FileReport("a.proof", (proved,), SOURCE),)), Style())


def test_the_place_and_the_undefined_term_are_shown_once():
    model = Counterexample(where="X = 0", undefined="1/X")
    for message in ("1/X is undefined where X = 0", "it fails"):
        fault = step(2, Finding(Verdict.REFUTED, message, counterexample=model))
        shown = render_text(Report((FileReport("a.proof", (fault,), SOURCE),)), Style())
        assert (shown.count("X = 0"), shown.count("1/X")) == (1, 1)


def test_coverage_is_never_rounded_up_to_all():
    steps = (*[STEPS[0]] * 299, STEPS[3])
    report = Report((FileReport("a.md", steps, SOURCE, is_document=True),))
    assert render_text(report, Style()).startswith("a.md  299 of 300 steps decided (99%)\n")
