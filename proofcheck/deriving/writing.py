"""The text of a proof."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from proofcheck.deriving.drafts import (
    Chain,
    Fix,
    Ground,
    Labelled,
    Line,
    Reasons,
    Remark,
    Supposing,
)
from proofcheck.deriving.instances import is_relation
from proofcheck.deriving.notation import Notation
from proofcheck.language.lines import Source
from proofcheck.language.statements import Have
from proofcheck.terms.binding import substitute
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Kind, Term

SIGNS = {Op.EQ: "=", Op.LE: "<=", Op.GE: ">=", Op.LT: "<", Op.GT: ">"}
_INDENT = "  "
_WIDEST_ALIGNED = 76  # a longer line does not push the other lines' reasons out
_SUBSCRIPTED = re.compile(r"\b([A-Za-z]+)_[\w{]")
_Row = tuple[str, str]  # a line, and what follows its `by`


@dataclass(frozen=True)
class Style:
    """The author's own way of writing."""

    typed: Mapping[Term, str]
    subscripted: Collection[str]  # the functions that are written as `a_k`


def as_side(term: Term) -> str:
    return f"({show(term)})" if term.op is Op.IF else show(term)


def style_of(statement: Have, text: str, notation: Notation) -> Style:
    """That of a file's text, with the sides of one of its statements as they were typed."""
    typed, source, (link, *others) = {}, Source(text), statement.links
    if is_relation(link.claim) and not others:
        before = replace(link.span, end_line=link.sign.line, end_column=link.sign.column)
        after = replace(link.span, line=link.sign.end_line, column=link.sign.end_column)
        for side, span in zip(link.claim.args, (before, after), strict=True):
            if side.op is not Op.IF and notation.means(source.text(span), side):
                typed[side] = source.text(span)
    return Style(typed, set(_SUBSCRIPTED.findall(text)))


def new_label(stem: str, taken: Collection[str]) -> str:
    labels = (stem if place == 1 else f"{stem}{place}" for place in count(1))
    return next(label for label in labels if label not in taken)


def cited(reasons: Reasons, label: Callable[[Ground], str] = lambda g: g.label) -> tuple[str, ...]:
    names = (*reasons.rules, *map(label, reasons.grounds))
    return tuple(dict.fromkeys(names)) or (reasons.plain,)


def text_of(lines: Sequence[Line], style: Style, taken: Collection[str]) -> list[str]:
    """From `proof` to `qed`. Its own labels avoid those that are taken."""
    rows = list(_Writer(style, taken).rows(lines, _INDENT))
    widths = [len(text) for text, reasons in rows if reasons and len(text) <= _WIDEST_ALIGNED]
    column = max(widths, default=0)
    body = (f"{text:<{column}}   by {reasons}" if reasons else text for text, reasons in rows)
    return ["proof", *body, "qed"]


class _Writer:
    def __init__(self, style: Style, taken: Collection[str]) -> None:
        self._style, self._taken = style, taken
        self._labels: dict[Ground, str] = {}  # of the asides that have been written

    def rows(self, lines: Sequence[Line], indent: str) -> Iterator[_Row]:
        for line in lines:
            if isinstance(line, Fix):
                yield f"{indent}fix {show(line.name)} in {show(line.name.args[0])}", ""
            elif isinstance(line, Supposing):
                label = f"{line.label}: " if line.label else ""
                yield f"{indent}suppose {label}{self._text(line.condition)}", ""
                yield from self.rows(line.body, indent + _INDENT)
                yield f"{indent}end", ""
            elif isinstance(line, Labelled):
                yield from self._step(line.step, line.label, indent)
            else:
                yield from self._step(line, None, indent)

    def _step(self, step: Chain | Remark, label: str | None, indent: str) -> Iterator[_Row]:
        parts = step.links if isinstance(step, Chain) else (step,)
        for ground in (ground for part in parts for ground in part.reasons.grounds):
            if ground.aside and ground not in self._labels:
                self._labels[ground] = new_label(
                    ground.label, {*self._taken, *self._labels.values()}
                )
                yield from self._step(ground.aside, self._labels[ground], indent)
        start = f"{indent}have {label}: " if label else f"{indent}have "
        if isinstance(step, Remark):
            yield start + self._text(step.claim), self._reasons(step.reasons)
            return
        start += self._side(step.links[0].left)
        rows = [
            (f"{SIGNS[link.relation]} {self._side(link.right)}", self._reasons(link.reasons))
            for link in step.links
        ]
        if len(f"{start} {rows[0][0]}") <= _WIDEST_ALIGNED:
            first, reasons = rows.pop(0)
            yield f"{start} {first}", reasons
        else:
            yield start, ""
        yield from ((indent + 2 * _INDENT + text, reasons) for text, reasons in rows)

    def _reasons(self, reasons: Reasons) -> str:
        return ", ".join(cited(reasons, lambda ground: self._labels.get(ground, ground.label)))

    def _text(self, claim: Term) -> str:
        if not is_relation(claim):
            return show(self._subscripted(claim))
        return f" {SIGNS[claim.op]} ".join(map(self._side, claim.args))

    def _side(self, term: Term) -> str:
        return self._style.typed.get(term) or as_side(self._subscripted(term))

    def _subscripted(self, term: Term) -> Term:
        """Only for printing, which gives subscripts to the members of a random family."""
        families = {
            name: Term(Op.SYMBOL, name.args, name.data._replace(kind=Kind.RANDOM))
            for name in term.symbols
            if len(name.args) == 2 and not name.random and name.data.text in self._style.subscripted
        }
        return substitute(term, families)
