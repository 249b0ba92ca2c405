"""A `have`, `hence` or `theorem` as the links of a chain."""

from collections.abc import Sequence

from proofcheck.language.context import Context
from proofcheck.language.expressions import regrouped
from proofcheck.language.groups import conjunction
from proofcheck.language.lines import Line, Source
from proofcheck.language.relations import ABOUT_LAWS, is_chain, read_side, relate
from proofcheck.language.statements import Have, Link, Reason
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.build import make
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.span import Span
from proofcheck.terms.term import Term


def read_have(context: Context, line: Line, claim: Node, source: Source) -> Have:
    first, *rest = claim.parts
    first = regrouped(first)
    parts = list(first.parts) if is_chain(first) else [first]
    reasons: dict[int, tuple[Reason, ...]] = {}  # by the place of the operand that they follow
    for part in rest:
        if part.kind == "REASONS":
            reasons[len(parts) - 1] = tuple(Reason(name.span, name.text) for name in part.parts)
        elif is_chain(first) and part.text not in ABOUT_LAWS:
            parts.append(part)
        else:
            raise ReadError(part.span, "only a chain of relations can go on after its reasons")
    if is_chain(first):
        links, conclusion = _chain(context, parts, reasons, source)
    else:
        conclusion, span = context.condition(first), first.span
        sign = Span(span.line, span.column, span.line, span.column + 1)
        links = [
            Link(span, sign, source.text(span), conclusion, reasons.get(0), context.work.spans)
        ]
    return Have(line.span, line.label, tuple(links), conclusion, line.keyword.text == "hence")


def _chain(
    context: Context, parts: Sequence[Node], reasons: dict[int, tuple[Reason, ...]], source: Source
) -> tuple[list[Link], Term]:
    sides, spans = [], []
    for place in range(0, len(parts), 2):
        context.work.spans = {}
        sides.append(read_side(context, parts, place))
        spans.append(context.work.spans)
    links = []
    for place in range(len(sides) - 1):
        left, sign, right = written = parts[2 * place : 2 * place + 3]
        claim = relate(context, written, sides[place], sides[place + 1])
        span = (left if left.span.line == sign.span.line else sign).span.through(right.span)
        text = f"{source.text(left.span)} {source.text(sign.span)} {source.text(right.span)}"
        if span.line == span.end_line == left.span.line and 2 * place not in reasons:
            text = source.text(span)
        known = {claim: span, **spans[place], **spans[place + 1]}
        links.append(Link(span, sign.span, text, claim, reasons.get(2 * place + 2), known))
    return links, _conclusion([link.claim for link in links], sides)


def _conclusion(claims: Sequence[Term], sides: Sequence[Term]) -> Term:
    """What the chain says of its two ends, if its relations compose."""
    others = [claim.op for claim in claims if claim.op is not Op.EQ]
    last = claims[-1]
    if others == [Op.APPROX] and last.op is Op.APPROX and last.args[1] is sides[-1]:
        return make(Op.APPROX, sides[0], *last.args[1:])
    if len(others) <= 1 and COMPARISONS.issuperset(others):
        return make(others[0] if others else Op.EQ, sides[0], sides[-1])
    for strict, weak in ((Op.LT, Op.LE), (Op.GT, Op.GE)):
        if {strict, weak}.issuperset(others):
            return make(strict if strict in others else weak, sides[0], sides[-1])
    return conjunction(claims)
