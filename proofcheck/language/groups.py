"""Brackets that stand by themselves: grouping, absolute values, intervals, sets and cases."""

from collections.abc import Sequence
from itertools import pairwise

from proofcheck.language.context import EMPTY_SET, Context, mention, ungrouped
from proofcheck.language.names import bare_name, require_name
from proofcheck.language.pieces import BRACES
from proofcheck.language.syntax import Node, ReadError, comma_separated, sole_piece, split_at
from proofcheck.language.types import expansion, is_countable, is_undecided
from proofcheck.terms.binding import bind
from proofcheck.terms.build import INFINITY, MINUS_INFINITY, ZERO, interval, is_infinite, make
from proofcheck.terms.ops import Op
from proofcheck.terms.span import Span
from proofcheck.terms.term import Sort, Term

_ROUNDINGS = {r"\lfloor\rfloor": Op.FLOOR, r"\lceil\rceil": Op.CEIL}
_INTERVALS = ("()", "[]", "[)", "(]")
_STACKED = {r"\choose": Op.BINOM, r"\over": Op.DIV}
_UNDEFINED = make(Op.DIV, ZERO, ZERO)


def read_group(context: Context, group: Node, alone: bool) -> Term:
    """Plain braces around one value make a set where they stand `alone`, and group elsewhere."""
    brackets, parts = group.text, group.parts
    if brackets in BRACES:
        return _braces(context, group, alone)
    if brackets == r"\begin{cases}\end{cases}":
        return _cases(context, group)
    if len(parts) == 3 and parts[1].text == ".." and brackets == "[]":
        return _range(context, parts[0], parts[2])
    items = comma_separated(parts)
    if len(items) == 2 and brackets in _INTERVALS:
        low, high = _ends(context, *items)
        return interval(low, high, brackets[0] == "[", brackets[1] == "]")
    if len(items) != 1 or brackets in ("[)", "(]", r"\left.\rvert"):
        wanted = "one expression, or the two ends of an interval,"
        raise ReadError(group.span, f"expected {wanted} between matching brackets")
    if brackets in _ROUNDINGS:
        return make(_ROUNDINGS[brackets], context.number(items[0]))
    inner = context.term(items[0])
    if brackets != r"\lvert\rvert":
        return inner
    if inner.sort is Sort.SET:
        return size_of(context, inner, group.span)
    return make(Op.ABS, context.as_number(inner, items[0].span))


def size_of(context: Context, members: Term, span: Span) -> Term:
    plain = expansion(members)
    is_endless = plain.op is Op.RANGE and any(map(is_infinite, plain.args))
    if is_endless or not is_countable(members, context.scope.inclusions):
        raise ReadError(span, f"{mention(members)} is not known to be finite: use a `finite set`")
    return make(Op.CARD, members)


def joined(op: Op, terms: Sequence[Term]) -> Term:
    """The operation on them just as they were written, or the only one by itself."""
    return terms[0] if len(terms) == 1 else make(op, *terms)


def conjunction(conditions: Sequence[Term]) -> Term:
    """Unlike `all_of`, it keeps every part: dropping one might hide that it is undefined."""
    return joined(Op.AND, conditions)


def listed_conditions(nodes: Sequence[Node]) -> Sequence[Node]:
    """The same phrases, unless a comma between them might rather list the names in one."""
    for left, right in pairwise(nodes):
        advice = None
        if _share_bounds(left, right):
            advice = "write `0 < a < 1, 0 < b < 1`, or join with `and`"
        elif any(r"\perp" in a.signs and bare_name(b) for a, b in ((left, right), (right, left))):
            advice = r"bracket a group, as in `A \perp (B, C)`, or join with `and`"
        if advice:
            raise ReadError(left.span.through(right.span), f"this comma has two readings: {advice}")
    return nodes


def _share_bounds(left: Node, right: Node) -> bool:
    """Whether they have the form `0 < a, b < 1`."""
    if not all(side.signs in (["<"], ["<="]) for side in (left, right)):
        return False
    first, second, high = map(bare_name, (left.parts[2], *right.operands))
    names = [name.text for name in (first, second, high) if name]
    from_number = all(piece.kind in ("SIGN", "NUMBER") for piece in left.parts[0].parts)
    return from_number and bool(first and second) and len(set(names)) == len(names)


def by_cases(context: Context, condition: Term, then: Term, otherwise: Term, span: Span) -> Term:
    sorts = {branch.sort for branch in (then, otherwise) if not is_undecided(branch)}
    if len(sorts) > 1:
        raise ReadError(span, f"{mention(then)} and {mention(otherwise)} are not of one kind")
    if Sort.CONDITION in sorts:
        unless = make(Op.IMPLIES, make(Op.NOT, condition), otherwise)
        return make(Op.AND, make(Op.IMPLIES, condition, then), unless)
    if Sort.VALUE in sorts:
        then, otherwise = context.as_value(then, span), context.as_value(otherwise, span)
    return make(Op.IF, condition, then, otherwise)


def _ends(context: Context, lower: Node, upper: Node) -> tuple[Term, Term]:
    low, high = context.end(lower), context.end(upper)
    if low is INFINITY or high is MINUS_INFINITY:
        raise ReadError(lower.span.through(upper.span), "the lower end must come first")
    return low, high


def _range(context: Context, lower: Node, upper: Node) -> Term:
    return make(Op.RANGE, *_ends(context, lower, upper))


def _braces(context: Context, group: Node, alone: bool) -> Term:
    parts = group.parts
    if not parts:
        return EMPTY_SET
    separator = parts[1].text if len(parts) > 1 else ""
    if separator in (":", r"\mid"):
        return _filter(context, parts[0], comma_separated(parts[2:]))
    if len(parts) == 3 and separator == "..":
        return _range(context, parts[0], parts[2])
    if len(parts) == 3 and separator in _STACKED:
        return make(_STACKED[separator], context.number(parts[0]), context.number(parts[2]))
    items = comma_separated(parts)
    if any(sole_piece(item).text == "..." for item in items):
        return _progression(context, items, group.span)
    members = [context.term(item) for item in items]
    if all(member.sort is Sort.CONDITION for member in members):
        return conjunction(members)  # the event `{X > 0}`
    if len(members) == 1 and not alone:
        return members[0]
    return make(Op.SET, *map(context.as_value, members, [item.span for item in items]))


def _filter(context: Context, head: Node, conditions: Sequence[Node]) -> Term:
    if head.signs != ["in"]:
        raise ReadError(head.span, "expected `x in S` before the condition, as in `{x in S : p}`")
    name, domain = require_name(head.parts[0]).text, context.set(head.parts[2])
    variable = context.new_variable(name, domain)
    inner = context.binding(variable)
    return bind(
        Op.FILTER, variable, domain, conjunction([*map(inner.condition, conditions)]), name=name
    )


def _progression(context: Context, items: Sequence[Node], span: Span) -> Term:
    """`{1, 2, ..., n}` and `{0, 1, ...}`."""
    dots = [sole_piece(item).text for item in items].index("...")
    leading = [context.number(item) for item in items[:dots]]
    steps_by_one = all(
        first.op is second.op is Op.NUMBER and second.data - first.data == 1
        for first, second in pairwise(leading)
    )
    is_fraction = bool(leading) and leading[0].op is Op.NUMBER and leading[0].data.q != 1
    first, last = ([piece.text for piece in item.parts[:2]] for item in (items[0], items[-1]))
    are_members = first == last and first[1:] == ["_"]  # `{x_1, ..., x_n}`
    if not leading or not steps_by_one or is_fraction or are_members or len(items) > dots + 2:
        raise ReadError(span, "`...` stands only for consecutive integers, as in `{1, 2, ..., n}`")
    return make(Op.RANGE, leading[0], context.end(items[-1]) if len(items) > dots + 1 else INFINITY)


def _cases(context: Context, group: Node) -> Term:
    rows = []
    for row in split_at(group.parts, "\\\\"):
        if len(row) < 3 or row[1].text != "&":
            raise ReadError(
                row[0].span if row else group.span, "each row needs `value & condition`"
            )
        is_last = len(row) == 3 and sole_piece(row[2]).text == "otherwise"
        nodes = [] if is_last else listed_conditions(comma_separated(row[2:]))
        conditions = [*map(context.condition, nodes)]
        rows.append((context.term(ungrouped(row[0])), conditions, row[0].span))
    if any(not conditions for _, conditions, _ in rows[:-1]):
        raise ReadError(group.span, "`otherwise` belongs in the last row")
    # Where no row applies, the value is undefined.
    result = _UNDEFINED if rows[-1][1] else rows.pop()[0]
    for value, conditions, span in reversed(rows):
        result = context.made(
            by_cases(context, conjunction(conditions), value, result, span), group.span
        )
    return result
