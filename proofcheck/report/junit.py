"""A report as JUnit XML: a suite for each file, and a test for each step."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from proofcheck.report.characters import printable
from proofcheck.report.notices import explanations, headline
from proofcheck.results.gate import Gate
from proofcheck.results.steps import FileReport, Report, Step
from proofcheck.results.verdict import Verdict

_NOT_IN_XML = re.compile("[\ufffe\uffff]")  # `printable` has dealt with the others


def render_junit(report: Report, gate: Gate) -> str:
    """All in ASCII, so that it is well formed whatever the encoding of the output."""
    suites = Element("testsuites", name="proofcheck")
    suites.extend([_suite(file.path, _cases(file, gate.strict)) for file in report.files])
    if gate.min_coverage:
        case = Element("testcase", classname="proofcheck", name="minimum coverage")
        if shortfall := gate.shortfall(report):
            SubElement(case, "failure", type="coverage", message=shortfall)
        suites.append(_suite("coverage", [case]))
    _count(suites, tests="testcase", failures="failure", errors="error")
    indent(suites)
    text = _NOT_IN_XML.sub("\ufffd", tostring(suites, encoding="unicode"))
    escaped = text.encode("ascii", "xmlcharrefreplace").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{escaped}\n'


def _suite(name: str, cases: Iterable[Element]) -> Element:
    suite = Element("testsuite", name=printable(name))
    suite.extend(list(cases))
    _count(suite, tests="testcase", failures="failure", errors="error", skipped="skipped")
    return suite


def _count(element: Element, **tags: str) -> None:
    for attribute, tag in tags.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))


def _cases(file: FileReport, strict: bool) -> Iterable[Element]:
    faults = {id(step): explanation for step, explanation in explanations(file, strict)}
    for step in file.steps:
        name = printable(f"{step.line}:{step.column} {step.text}".rstrip())
        case = Element("testcase", classname=printable(file.path_of(step)), name=name)
        verdict = step.verdict.value
        if id(step) in faults:
            tag = "error" if step.verdict is Verdict.ERROR else "failure"
            fault = SubElement(case, tag, type=verdict, message=headline(step))
            fault.text = faults[id(step)]
        elif not step.verdict.accepted:
            SubElement(case, "skipped", type=verdict, message=_excuse(step))
        yield case


def _excuse(step: Step) -> str:
    if step.baselined:
        return f"accepted by the baseline: {headline(step)}"
    if step.finding.same_slip is not None:
        return f"the same slip as on line {step.finding.same_slip}"
    return headline(step)
