"""Small edits that take what is missing from the other side of a step."""

from collections.abc import Iterator, Sequence

from proofcheck.checking.mending.edits import (
    Change,
    is_number,
    role_of,
)
from proofcheck.terms.build import ONE, ZERO, add, div, mul, negated
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MOST_LEAVES = 14
_MOST_PARTS = 10
_LARGEST_PART = 24  # nodes


def borrowings(side: Term, other: Term, hypotheses: Sequence[Term] = ()) -> Sequence[Change]:
    """A name, a number, an exponent, a factor or a term, as `other` has it."""
    own = set(side.subterms())
    parts = [part for part in other.subterms() if not part.loose]
    stated = [part for term in hypotheses for part in term.subterms() if part.op is Op.NUMBER]
    leaves = [part for part in (*parts, *stated) if part.op in (Op.SYMBOL, Op.NUMBER)]
    leaves = list(dict.fromkeys([*sorted(leaves, key=own.__contains__), ONE, ZERO]))[:_MOST_LEAVES]

    def missing(*ops: Op) -> list[Term]:
        found = (arg for part in other.subterms() if part.op in ops for arg in part.args)
        usable = (a for a in found if not a.loose and a.size <= _LARGEST_PART and is_number(a))
        return sorted(dict.fromkeys(usable), key=own.__contains__)[:_MOST_PARTS]

    factors, terms = missing(Op.MUL, Op.DIV), missing(Op.ADD)

    def replaced(part: Term) -> Iterator[Term]:
        if part.op is Op.SYMBOL:
            yield from (x for x in leaves if x.op is Op.SYMBOL and role_of(x) == role_of(part))
        if part.op is Op.NUMBER:
            yield from filter(is_number, leaves)
        if part.op is Op.RANGE:
            yield from (part.with_args((start, part.args[1])) for start in (ONE, ZERO))

    def restored(part: Term) -> Iterator[Term]:
        if is_number(part) and (part is side or part.op in (Op.MUL, Op.DIV, Op.ADD)):
            for factor in (new for new in factors if part.op is not Op.MUL or new not in part.args):
                yield from (mul(factor, part), div(part, factor))
        if is_number(part) and (part is side or part.op is Op.ADD):
            for term in terms:
                yield from (add(part, term), add(part, negated(term)))

    return replaced, restored
