"""A file set out for reading: a proof with its hypotheses and comments, or a document's steps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from proofcheck.language.statements import (
    Allow,
    Assume,
    Cases,
    Declare,
    Define,
    Have,
    Invalid,
    Points,
    Script,
    Section,
    Statement,
    Suppose,
    Theorem,
    Use,
)
from proofcheck.report.html.chains import Row, as_written, chain_html, step_html
from proofcheck.report.html.markup import line_number, prose, text
from proofcheck.report.html.premises import keyword, label, premise_html
from proofcheck.report.html.typesetting import typeset
from proofcheck.report.wording import part_of_file
from proofcheck.results.steps import FileReport, Step
from proofcheck.terms.latex import latex
from proofcheck.terms.span import Span, lines_of


def proof_html(script: Script, steps: Iterable[Step], prefix: str = "") -> str:
    """Each of the steps is shown once. A claim that has no step among them is left out."""
    return f'<div class="listing">{_Proof(script, steps, prefix).whole()}</div>'


def document_html(file: FileReport, prefix: str = "") -> str:
    parts = []
    for heading, group in groupby(file.steps, part_of_file):
        steps = list(group)
        chains = "".join(
            chain_html(rows, document_prefix(file, rows[0].step, prefix)) for rows in _chains(steps)
        )
        head = f"<h3>{text(heading)}</h3>" if heading else ""
        settled = " settled" * all(step.verdict.accepted for step in steps)
        parts.append(f'<section class="part{settled}">{head}{chains}</section>')
    return f'<div class="listing">{"".join(parts)}</div>'


def document_prefix(file: FileReport, step: Step, prefix: str) -> str:
    """A document's inputs have line numbers of their own."""
    others = [path for path, _ in file.other_sources]
    return f"{prefix}i{others.index(step.path) + 1}-" if step.path in others else prefix


def _for_its_author(step: Step) -> Step:
    """A verdict is on the step as it was read. Without one, the author's notation reads better."""
    is_decided = step.verdict.accepted or step.verdict.flagged
    has_unknown_command = not is_decided and "\\" in as_written(step)
    return step if is_decided or has_unknown_command else replace(step, formula=None)


def _chains(steps: Sequence[Step]) -> list[list[Row]]:
    chains: list[list[Row]] = []
    previous = None
    for step in map(_for_its_author, steps):
        if not (step.formula and previous and step.formula.continues(previous)):
            chains.append([])
        chains[-1].append(Row(step))
        previous = step.formula
    return chains


class _Proof:
    def __init__(self, script: Script, steps: Iterable[Step], prefix: str) -> None:
        self._script, self._prefix = script, prefix
        self._lines = lines_of(script.source)
        self._read_to = 0  # the line up to which comments have been shown or passed
        self._open = 0  # how many of the steps shown so far were not accepted
        self._waiting: dict[tuple[int, int], list[Step]] = {}
        for step in steps:
            self._waiting.setdefault((step.line, step.column), []).append(step)

    def whole(self) -> str:
        shown = self._body(self._script.body) + self._comments(len(self._lines) + 1)
        unplaced = (step for steps in self._waiting.values() for step in steps)
        return shown + "".join(step_html(Row(step), self._prefix) for step in unplaced)

    def _take(self, span: Span) -> Step | None:
        steps = self._waiting.get((span.line, span.column))
        step = steps.pop(0) if steps else None
        self._open += step is not None and not step.verdict.accepted
        return step

    def _alone(self, span: Span, lead: str = "") -> str:
        step = self._take(span)
        return step_html(Row(step, lead=lead), self._prefix) if step else ""

    def _body(self, body: Sequence[Statement]) -> str:
        return "".join(map(self._statement, body))

    def _statement(self, statement: Statement) -> str:
        span = statement.statement.span if isinstance(statement, Theorem) else statement.span
        return self._comments(span.line, span.end_line) + self._bare(statement)

    def _bare(self, statement: Statement) -> str:
        opened = self._open
        match statement:
            case Invalid():
                return self._alone(statement.span)
            case Declare() | Define() | Assume() | Use() | Allow() | Points():
                return self._alone(statement.span) or _premise(
                    statement.span, premise_html(statement)
                )
            case Have():
                hence = keyword("hence") if statement.cites_previous else ""
                return self._have(statement, hence + label(statement.label))
            case Theorem():
                kind, inner = "theorem", self._theorem(statement)
            case Section():
                name = (statement.name or "").replace("_", " ")
                kind = "part"
                inner = (f"<h3>{text(name)}</h3>" if name else "") + self._body(statement.body)
            case Suppose():
                kind, inner = "supposition", self._suppose(statement, "suppose")
            case Cases():
                covering = self._alone(statement.span, keyword("cases"))
                branches = (
                    self._comments(branch.span.line) + self._suppose(branch, "case")
                    for branch in statement.branches
                )
                kind, inner = "supposition", covering + "".join(branches)
        return f'<section class="{kind}{" settled" * (self._open == opened)}">{inner}</section>'

    def _have(self, have: Have, lead: str = "") -> str:
        rows: list[Row] = []
        for link in have.links:
            if step := self._take(link.sign):
                reasons = [reason.name for reason in link.reasons or ()]
                rows.append(Row(step, reasons, "" if rows else lead))
        return chain_html(rows, self._prefix) if rows else ""

    def _theorem(self, theorem: Theorem) -> str:
        claim, proof = theorem.statement, theorem.proof
        head = f"<h4>Theorem <span>{text((claim.label or '').replace('_', ' '))}</span></h4>"
        head += self._have(claim) if isinstance(claim, Have) else self._alone(claim.span)
        if proof is None:
            return head
        body = self._body(proof.body) + self._comments(proof.qed.line) + self._alone(proof.qed)
        return (
            f'{head}<div class="premise">{keyword("proof")}</div><div class="within">{body}</div>'
        )

    def _suppose(self, block: Suppose, word: str) -> str:
        if isinstance(block.condition, Invalid):
            head = self._alone(block.condition.span)
        else:
            condition = typeset(latex(block.condition))
            head = _premise(block.span, keyword(word) + label(block.label) + condition)
        return f'{head}<div class="within">{self._body(block.body)}</div>'

    def _comments(self, line: int, through: int = 0) -> str:
        """The paragraphs that have lines to themselves, from the last statement to this line."""
        lines = [each.strip() for each in self._lines[self._read_to : line - 1]]
        self._read_to = max(self._read_to, line, through)
        return "".join(f'<p class="comment">{prose(words)}</p>' for words in _paragraphs(lines))


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    words = (line.lstrip("# \t") if line.startswith("#") else "" for line in lines)
    return (" ".join(run) for is_comment, run in groupby(words, bool) if is_comment)


def _premise(span: Span, markup: str) -> str:
    return f'<div class="premise">{line_number(span.line)}{markup}</div>'
