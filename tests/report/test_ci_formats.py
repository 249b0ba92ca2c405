"""GitHub, JUnit and SARIF reports, rendered from results that are written out here."""

import json
import re
from dataclasses import replace
from importlib.resources import files
from urllib.parse import unquote, unquote_to_bytes
from xml.etree.ElementTree import fromstring

import jsonschema
import pytest

from proofcheck import Counterexample, FileReport, Finding, Report, Span, Step, Verdict
from proofcheck.report.as_json import render_json
from proofcheck.report.github import render_github
from proofcheck.report.junit import render_junit
from proofcheck.report.sarif import render_sarif
from proofcheck.report.style import Style
from proofcheck.results.gate import Gate


def step(line, verdict, message="", text="a = b", **more):
    finding = Finding(verdict, message, **more)
    return Step("have", line, 3, Span(line, 1, line, 6), text, None, finding)


STEPS = (
    step(1, Verdict.PROVED),
    step(2, Verdict.SUSPECT, "left is 1", counterexample=Counterexample((("a", "1"),))),
    step(3, Verdict.SUSPECT, same_slip=2),
    step(4, Verdict.UNKNOWN, "no method"),
    step(5, Verdict.ASSUMED),
    replace(step(6, Verdict.REFUTED, "old"), baselined=True),
    replace(step(1, Verdict.ERROR, "unreadable"), path="n/a.proof", span=Span(1, 1, 2, 2)),
)
PAGE = Report((FileReport("n/a.md", STEPS, "a = b\n" * 6, True, (), (("n/a.proof", "x\ny"),)),))
NASTY = "\n::notice::x\r##[error] 100%0A <b>&]]> \x1b\0\x85\u2028\uffff\udce9 {0} [a](1) η"
ODD_PATH = "a,line=9::b #%\n\udce9.md"
ODD = Report((FileReport(ODD_PATH, (step(1, Verdict.REFUTED, NASTY, NASTY),), NASTY[1:]),))
RUNS = [(PAGE, Gate()), (PAGE, Gate(True, 99)), (ODD, Gate()), (Report(()), Gate(False, 1))]


def annotations(report, gate, root="."):
    """As GitHub's runner reads them."""
    *commands, count = render_github(report, gate, Style(), root).splitlines()
    assert re.match(r"\d+ steps? in", count)
    for command in commands:
        listed, message = re.fullmatch(r"::error (.*?)::(.*)", command).groups()
        pairs = (pair.split("=", 1) for pair in listed.split(","))
        yield {key: unquote(value) for key, value in pairs}, unquote(message)


def test_github_gets_one_annotation_for_each_new_slip():
    (place, message), (other, _) = annotations(PAGE, Gate())
    columns = {"col": "1", "endColumn": "6"}
    title = "proofcheck (suspect)"
    assert place == {"title": title, "file": "n/a.md", "line": "2", "endLine": "2", **columns}
    assert message.startswith("left is 1\n  2 | a = b\n")
    assert "a = 1" in message
    assert other == {
        "title": "proofcheck (error)",
        "file": "n/a.proof",
        "line": "1",
        "endLine": "2",
    }


def test_github_under_a_strict_gate_and_from_another_root():
    *faults, (_, shortfall) = annotations(PAGE, Gate(True, 99), root="n")
    assert [(p["file"], p["line"]) for p, _ in faults[:2]] == [("a.md", "2"), ("a.md", "4")]
    assert shortfall == "coverage is 66.6% (4 of 6 steps decided), below the minimum of 99%"


def test_text_cannot_become_a_workflow_command():
    ((place, message),) = annotations(ODD, Gate())
    assert (place["file"], place["line"]) == ("a,line=9::b #%<U+000A><U+DCE9>.md", "1")
    assert message.startswith("<U+000A>::notice::x<U+000D>##[error] 100%0A <b>&]]> <U+001B>")


def test_a_notebook_cell_is_named():
    steps = (replace(STEPS[1], cell=(4, 2)),)
    ((_, message),) = annotations(Report((FileReport("a.ipynb", steps),)), Gate())
    assert message.startswith("in cell 4, line 2: left is 1")


# JUnit XML has no official schema. These are the children and attributes that its readers expect.
COUNTS = {"name", "tests", "failures", "errors", "time"}
JUNIT = {
    "testsuites": ({"testsuite"}, COUNTS),
    "testsuite": ({"testcase"}, {*COUNTS, "skipped", "file"}),
    "testcase": ({"failure", "error", "skipped", "system-out"}, {"name", "classname", "time"}),
    **dict.fromkeys(("failure", "error", "skipped"), (set(), {"type", "message"})),
    "system-out": (set(), set()),
}


def is_junit(text):
    root = fromstring(text)
    return root.tag == "testsuites" and all(
        {child.tag for child in node} <= JUNIT[node.tag][0]
        and set(node.attrib) <= JUNIT[node.tag][1]
        for node in root.iter()
    )


@pytest.mark.parametrize(("report", "gate"), RUNS)
def test_junit_has_the_expected_shape(report, gate):
    text = render_junit(report, gate)
    assert is_junit(text)
    assert not is_junit(text.replace("<testcase ", "<testcase odd='1' "))


@pytest.mark.parametrize(
    ("gate", "outcomes", "counts"),
    [
        (Gate(), "- failure skipped skipped skipped skipped error", ["7", "1", "1"]),
        (
            Gate(True, 99),
            "- failure skipped failure skipped skipped error failure",
            ["8", "3", "1"],
        ),
        (Gate(False, 50), "- failure skipped skipped skipped skipped error -", ["8", "1", "1"]),
    ],
)
def test_junit_fails_what_fails_the_run(gate, outcomes, counts):
    root = fromstring(render_junit(PAGE, gate))
    assert [case[0].tag if len(case) else "-" for case in root.iter("testcase")] == outcomes.split()
    assert [root.get(name) for name in ("tests", "failures", "errors")] == counts


def test_text_cannot_become_xml():
    (failure,) = fromstring(render_junit(ODD, Gate()).encode("ascii")).iter("failure")
    assert "<b>&]]> <U+001B><U+0000>" in failure.text
    assert failure.get("message").endswith("η")


@pytest.mark.parametrize(("report", "gate"), RUNS)
def test_sarif_meets_its_schema(report, gate):
    pytest.importorskip("sarif_kit", reason="the package with the schema needs Python 3.11")
    schema = json.loads((files("sarif_kit") / "schema/sarif-2.1.0.json").read_bytes())
    validator = jsonschema.Draft4Validator(schema)
    document = json.loads(render_sarif(report, gate, ".", "1.0"))
    assert list(validator.iter_errors(document)) == []
    assert document["$schema"] == schema["id"]
    assert not validator.is_valid(document | {"odd": 1})


def test_sarif_results_have_their_rules_and_places():
    (run,) = json.loads(render_sarif(PAGE, Gate(True, 99), ".", "1.0"))["runs"]
    rules = [run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] for result in run["results"]]
    assert rules == [r["ruleId"] for r in run["results"]] == ["suspect", "unknown", "error"]
    assert [result["level"] for result in run["results"]] == ["error", "warning", "error"]
    place = run["results"][2]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "n/a.proof"
    assert place["region"] == {"startLine": 1, "startColumn": 1, "endLine": 2, "endColumn": 2}
    assert "below the minimum" in str(run["invocations"])


def test_text_cannot_become_a_sarif_link_or_placeholder():
    (result,) = json.loads(render_sarif(ODD, Gate(), ".", "1.0"))["runs"][0]["results"]
    assert "{{0}} [a] (1)" in result["message"]["text"]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w%.]+", uri)
    assert unquote_to_bytes(uri) == ODD_PATH.encode(errors="surrogateescape")


@pytest.mark.parametrize(
    ("gate", "passed"),
    [(Gate(), True), (Gate(True), False), (Gate(False, 50), True), (Gate(False, 50.1), False)],
)
def test_json_says_whether_the_gate_was_passed(gate, passed):
    report = Report((FileReport("a.md", (STEPS[0], STEPS[3]), is_document=True),))
    assert json.loads(render_json(report, gate))["passed"] is passed
