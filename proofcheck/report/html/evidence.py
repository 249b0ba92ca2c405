"""What stands under a step: its provisos, its counterexample, and how to mend it."""

import re
from collections.abc import Iterable, Iterator

from proofcheck.report.counterexample import failure_facts, sign_before
from proofcheck.report.html.markup import code, prose, text
from proofcheck.report.html.typesetting import typeset
from proofcheck.report.wording import corrections, remarks
from proofcheck.results.counterexample import Counterexample, Table
from proofcheck.results.steps import Step
from proofcheck.terms.latex_names import latex_name

_APPLIED = re.compile(r"(?P<name>[^()]+)\((?P<arguments>[^()]+)\)")


def evidence_html(step: Step) -> str:
    """Empty if there is nothing to add to the verdict."""
    finding = step.finding
    parts = [f'<p class="message">{prose(remark)}</p>' for remark in remarks(finding)]
    parts.append(facts_html(_standing(step)))
    if finding.counterexample:
        parts.append(counterexample_html(finding.counterexample, finding.message))
    for advice, corrected in corrections(step):
        claim = f"<br>{code(corrected)}" if corrected else ""
        parts.append(f'<p class="mend"><b>Mend</b> {prose(advice)}{claim}</p>')
    return f'<div class="evidence">{"".join(parts)}</div>' if any(parts) else ""


def _standing(step: Step) -> Iterator[tuple[str, str]]:
    finding = step.finding
    is_respelt = step.reading and step.reading.replace(" ", "") != step.text.replace(" ", "")
    if step.verdict.flagged and is_respelt and step.kind != "cases":
        yield "written as", code(step.text)
    yield from (("provided", text(proviso)) for proviso in finding.provided)
    yield from (("rests on", text(assumed)) for assumed in finding.assumed)
    if finding.same_slip is not None:
        yield "note", f"the same slip as on line {finding.same_slip}"
    if finding.exempt:
        yield "note", "the author has marked it, so it fails nothing"
    if step.baselined:
        yield "note", "the baseline accepts it for now"


def counterexample_html(counterexample: Counterexample, message: str = "") -> str:
    """What the step's `message` says is not said again."""
    values = "".join(
        f"<li>{_name(name)}{sign_before(value)}{_value(value)}</li>"
        for name, value in counterexample.values
    )
    tables = "".join(map(table_html, counterexample.tables))
    facts = failure_facts(counterexample, message)
    if all(side and side in message for side in (counterexample.left, counterexample.right)):
        facts = (fact for fact in facts if not fact[0].endswith("side"))
    parts = [
        f'<ul class="values">{values}</ul>' if values else "",
        f'<div class="tables">{tables}</div>' if tables else "",
        facts_html((label, text(fact)) for label, fact in facts),
    ]
    if not any(parts):
        return ""
    caption = "<figcaption>Counterexample</figcaption>"
    return f'<figure class="counterexample">{caption}{"".join(parts)}</figure>'


def table_html(table: Table) -> str:
    head = "".join(f'<th scope="col">{_name(column)}</th>' for column in table.columns)
    rows = "".join(
        f"<tr>{''.join(f'<td>{_value(cell)}</td>' for cell in row)}</tr>" for row in table.rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"


def facts_html(facts: Iterable[tuple[str, str]]) -> str:
    items = "".join(f"<dt>{label}</dt><dd>{markup}</dd>" for label, markup in facts)
    return f"<dl>{items}</dl>" if items else ""


def _name(plain: str) -> str:
    """A name, or a function at some names or values."""
    if applied := _APPLIED.fullmatch(plain):
        arguments = ", ".join(map(latex_name, applied["arguments"].split(", ")))
        is_simple = re.fullmatch(r"[\w, ]+", applied["arguments"])
        return typeset(f"{latex_name(applied['name'])}({arguments})") if is_simple else text(plain)
    return text(plain) if " " in plain else typeset(latex_name(plain))


def _value(plain: str) -> str:
    return text(plain.replace("-", "−"))
