"""Which parts of a condition it asserts, and which it supposes."""

from collections.abc import Iterator

from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def by_polarity(condition: Term, is_asserted: bool) -> Iterator[tuple[Term, bool]]:
    """Each part of its logic, and whether it is asserted there or supposed."""
    yield condition, is_asserted
    op, args = condition.op, condition.args
    same = args if op in (Op.AND, Op.OR, Op.IFF) else ()
    if op in (Op.IMPLIES, Op.FORALL, Op.EXISTS, Op.SURELY):
        same = args[-1:]
    opposite = args if op in (Op.NOT, Op.IFF) else args[:1] if op is Op.IMPLIES else ()
    for part in same:
        yield from by_polarity(part, is_asserted)
    for part in opposite:
        yield from by_polarity(part, not is_asserted)
