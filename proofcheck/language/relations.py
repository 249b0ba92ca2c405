"""Relations, and chains of them."""

from collections.abc import Sequence

from flint import fmpq, fmpz

from proofcheck.language.context import Context, ungrouped
from proofcheck.language.groups import conjunction
from proofcheck.language.probability import (
    determined,
    distributed,
    given,
    independence,
    is_written_as_field,
    read_law,
    variables,
)
from proofcheck.language.syntax import (
    Node,
    ReadError,
    comma_separated,
    phrase,
    sole_piece,
    split_at,
)
from proofcheck.language.types import (
    is_field,
    is_undecided,
    type_of,
    type_of_members,
)
from proofcheck.terms.build import INFINITY, MINUS_INFINITY, make, number, surely
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

ORDERS = {"<": Op.LT, "<=": Op.LE, ">": Op.GT, ">=": Op.GE}
ABOUT_LAWS = ("~", r"\perp", r"\mid", ",")
_INCLUSIONS = ("subset", r"\supset")


def is_chain(node: Node) -> bool:
    """Whether each sign of the phrase relates the two operands beside it."""
    if node.kind != "relation" or any(sign.text in ABOUT_LAWS for sign in node.operators):
        return False
    return not (len(node.parts) == 3 and node.parts[1].text in ("=", "!=") and _are_tuples(node))


def _are_tuples(relation: Node) -> bool:
    groups = [sole_piece(operand) for operand in relation.operands]
    return all(group.text == "()" and len(group.parts) > 1 for group in groups)


def read_relation(context: Context, node: Node) -> Term:
    if is_chain(node):
        sides = [read_side(context, node.parts, place) for place in range(0, len(node.parts), 2)]
        links = [
            relate(context, node.parts[2 * place : 2 * place + 3], *sides[place : place + 2])
            for place in range(len(sides) - 1)
        ]
        return conjunction(links)
    signs = node.signs
    if signs[-1] == "~":
        return _has_law(context, node)
    if signs[0] == r"\perp":
        groups, conditions = _split_conditions(node.parts)
        if [part.text for part in groups[1::2]] == [r"\perp"]:
            return independence(context, groups[::2], conditions)
    elif signs in (["="], ["!="]):
        return _equal_tuples(context, node)
    raise ReadError(
        node.span, r"`~` and `\perp` cannot be links of a chain: join claims with `and`"
    )


def _split_conditions(parts: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    subject, *rest = split_at(parts, r"\mid")
    if len(rest) > 1:
        raise ReadError(parts[0].span.through(parts[-1].span), "expected at most one condition bar")
    return subject, comma_separated(rest[0]) if rest else []


def split_law(context: Context, relation: Node) -> tuple[Node, Term, Term]:
    """The subject of `Y | X ~ law`, its law and its conditions."""
    subject, conditions = _split_conditions(relation.parts[:-2])
    if len(subject) != 1:
        raise ReadError(relation.span, "expected the form `X ~ law` or `Y | X ~ law`")
    return subject[0], read_law(context, relation.parts[-1]), given(context, conditions)


def _has_law(context: Context, relation: Node) -> Term:
    subject, law, conditions = split_law(context, relation)
    if law.data != "DiscreteUniform":
        return distributed(context.number(subject), law, conditions)
    value = context.value(subject)
    context.require_comparable(value, type_of_members(law.args[0]), subject.span)
    return distributed(value, law, conditions)


def _equal_tuples(context: Context, relation: Node) -> Term:
    left, sign, right = relation.parts
    firsts, seconds = (comma_separated(sole_piece(side).parts) for side in (left, right))
    if len(firsts) != len(seconds):
        raise ReadError(relation.span, "the two sides have different numbers of parts")
    equal = sign._replace(text="=")
    same = conjunction(
        [
            context.term(phrase("relation", [a, equal, b]))
            for a, b in zip(firsts, seconds, strict=True)
        ]
    )
    if len(firsts) == 2 and not same.random:
        advice = "compare the parts, or use `subset` both ways"
        raise ReadError(relation.span, f"these could be pairs or open intervals: {advice}")
    return same if sign.text == "=" else make(Op.NOT, same)


def read_side(context: Context, chain: Sequence[Node], place: int) -> Term:
    """The operand at `place` among the chain's operands and signs."""
    node = chain[place]
    before = chain[place - 1].text if place else ""
    after = chain[place + 1].text if place + 1 < len(chain) else ""
    if before in ("in", "notin"):
        return context.set(node)
    if before in ORDERS or after in ORDERS:
        return context.term(ungrouped(node))
    if (before in _INCLUSIONS or after in _INCLUSIONS) and is_written_as_field(context, node):
        return variables(context, [node])
    return context.term(node)


def relate(context: Context, written: Sequence[Node], left: Term, right: Term) -> Term:
    """The link that is `written` as operand, sign and operand."""
    first, sign, second = written
    if sign.text in ORDERS:
        smaller, larger = (left, right) if sign.text[0] == "<" else (right, left)
        if sign.text in ("<", ">") and (larger is INFINITY) != (smaller is MINUS_INFINITY):
            # Every value is a real number, so to be finite is to be defined.
            finite = smaller if larger is INFINITY else larger
            return make(Op.DEFINED, context.as_number(finite, sign.span))
        numbers = context.as_number(left, first.span), context.as_number(right, second.span)
        return make(ORDERS[sign.text], *numbers)
    if sign.text == "~=":
        return _approximately(context, written, left, right)
    if sign.text in ("in", "notin"):
        context.require_comparable(
            context.as_value(left, first.span), type_of_members(right), first.span
        )
        member = make(Op.IN, left, right)
        return member if sign.text == "in" else make(Op.NOT, member)
    if sign.text == r"\supset":
        return relate(context, (second, sign._replace(text="subset"), first), right, left)
    if is_field(left) or is_field(right):
        if sign.text != "subset":
            raise ReadError(sign.span, "sigma-fields can only be compared by `subset`")
        return determined(left, right, first.span.through(second.span))
    if Sort.CONDITION in (left.sort, right.sort):
        events = context.as_condition(left, first.span), context.as_condition(right, second.span)
        return _relate_events(context, sign, *events)
    op = {"=": Op.EQ, "!=": Op.NE, "subset": Op.SUBSET}[sign.text]
    if op is Op.SUBSET or Sort.SET in (left.sort, right.sort):
        return _relate_sets(context, op, written, left, right)
    context.as_value(left, first.span)
    context.require_comparable(context.as_value(right, second.span), type_of(left), second.span)
    return make(op, left, right)


def _relate_events(context: Context, sign: Node, left: Term, right: Term) -> Term:
    """To say that two events are equal is to speak of every outcome, not of the one at hand."""
    if sign.text == "subset":
        return surely(make(Op.IMPLIES, left, right))
    same = make(Op.IFF, left, right)
    if sign.text == "=":
        return same if context.in_event else surely(same)
    if same.random and not context.in_event:
        advice = "since null events cannot be told apart; compare probabilities instead"
        raise ReadError(sign.span, f"`!=` between events is not supported, {advice}")
    return make(Op.NOT, same)


def _relate_sets(
    context: Context, op: Op, written: Sequence[Node], left: Term, right: Term
) -> Term:
    for members, node, other in ((left, written[0], right), (right, written[2], left)):
        if (
            other.op in (Op.ARGMIN, Op.ARGMAX)
            and members.sort is Sort.VALUE
            and not is_undecided(members)
        ):
            raise ReadError(written[1].span, f"`{other.op.name.lower()}` is a set: write `in`")
        context.as_set(members, node.span)
    return make(op, left, right)


def _approximately(context: Context, written: Sequence[Node], left: Term, right: Term) -> Term:
    first, sign, second = written
    for value, decimal, node in ((left, right, second), (right, left, first)):
        parts = ungrouped(node).parts
        if [part.kind for part in parts] in (["NUMBER"], ["SIGN", "NUMBER"]):
            places = len(parts[-1].text.partition(".")[2])
            tolerance = number(fmpq(1, 2 * fmpz(10) ** places))
            return make(Op.APPROX, context.as_number(value, sign.span), decimal, tolerance)
    raise ReadError(
        sign.span, "`~=` needs a decimal on one side, whose last digit sets the accuracy"
    )
