"""Steps as rows, and the links of a chain aligned at their relation signs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.report.html.evidence import evidence_html
from proofcheck.report.html.markup import badge, code, line_number, text
from proofcheck.report.html.typesetting import typeset
from proofcheck.results.steps import Step

_WIDEST_LEFT_SIDE = 22  # characters. A wider one has a line to itself
_SIGNS = {"<": r" \le ", ">": r" \ge ", "!": r" \ne "}


class Row(NamedTuple):
    step: Step
    reasons: Sequence[str] = ()  # those that the author cites
    lead: str = ""  # markup to put before the claim


def anchor(step: Step, prefix: str = "") -> str:
    """`prefix` tells apart the files of one page."""
    return f"{prefix}L{step.line}-{step.column}"


def chain_html(rows: Sequence[Row], prefix: str = "") -> str:
    """Each row but the first starts from the right side of the one before."""
    first = rows[0].step.formula
    if len(rows) == 1 or first is None or not first.sign:
        return "".join(step_html(row, prefix) for row in rows)
    is_wide = len(re.sub("<[^>]*>", "", rows[0].lead + typeset(first.left))) > _WIDEST_LEFT_SIDE
    links = "".join(_link(row, row is rows[0], prefix) for row in rows)
    settled = " settled" * all(row.step.verdict.accepted for row in rows)
    return f'<div class="chain{" stacked" * is_wide}{settled}">{links}</div>'


def step_html(row: Row, prefix: str = "") -> str:
    claim = _number(row.step, prefix) + row.lead + _claim(row.step)
    return _row(row, f'<div class="claim">{claim}</div>', prefix)


def _number(step: Step, prefix: str) -> str:
    return line_number(step.cell[1] if step.cell else step.line, anchor(step, prefix))


def _claim(step: Step) -> str:
    if step.formula:
        return typeset(step.formula.latex)
    if step.kind == "qed":
        return '<span class="keyword">qed</span> ∎'
    return as_written(step) if step.kind == "have" else code(step.text)


def as_written(relation: Step) -> str:
    """Of a document, whose sides are in LaTeX already."""
    return typeset(re.sub(" ([<>!])= ", lambda sign: _SIGNS[sign[1]], relation.text))


def _link(row: Row, is_first: bool, prefix: str) -> str:
    formula = row.step.formula
    if formula is None:
        return step_html(row, prefix)
    left = ""
    if is_first:
        left = f'<div class="left">{row.lead}{typeset(formula.left)}</div>'
    elif not row.step.verdict.accepted:
        # For when the filter hides the link above.
        left = f'<div class="left repeated">{typeset(formula.left)}</div>'
    right = _number(row.step, prefix) + typeset(f"{formula.sign} {formula.right}")
    return _row(row, f'{left}<div class="right">{right}</div>', prefix)


def _row(row: Row, claim: str, prefix: str) -> str:
    step = row.step
    classes = step.verdict.value + " settled" * step.verdict.accepted
    classes += " flagged" * step.verdict.flagged
    return (
        f'<div class="step {classes}" id="{anchor(step, prefix)}" data-line="{step.line}" '
        f'data-column="{step.column}">{claim}'
        f'<div class="standing">{_reasons(row)}{badge(step.verdict)}</div>'
        f"{evidence_html(step)}</div>"
    )


def _reasons(row: Row) -> str:
    if not row.reasons:
        return ""
    return f'<span class="reasons">by {text(", ".join(row.reasons))}</span>'
