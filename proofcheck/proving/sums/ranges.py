"""Sums and products over a range of integers: shifting the index, and moving the ends."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.polynomial import NOUGHT, Poly, is_switch
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.sums.domains import FEW_MEMBERS, UNITS, joined
from proofcheck.proving.sums.indexed import Indexed, finite_binders
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import (
    ONE,
    ZERO,
    add,
    all_of,
    eq,
    ge,
    gt,
    if_else,
    implies,
    le,
    make,
    mul,
    neg,
    number,
    sub,
)
from proofcheck.terms.ops import SWAPPED, Op
from proofcheck.terms.sets import is_integer
from proofcheck.terms.term import Term

_MOST_PEELED = 4
_MOST_RELATED = 5
# Whose argument is made the plain index, if there is a choice.
_ANCHORS = (Op.BINOM, Op.APPLY, Op.FACTORIAL, Op.VALUE, Op.INDICATOR, Op.LOG, Op.POW)


def short_range(big: Indexed) -> Term | None:
    """Such as `{n..n + 2}`."""
    if big.domain.op is not Op.RANGE:
        return None
    low, high = big.domain.args
    span = (Poly.read(high) - Poly.read(low)).value
    if span is None or span >= FEW_MEMBERS:
        return None
    return joined(big.atom.op, [big.at(add(low, number(k))) for k in range(int(span) + 1)])


def narrowed(total: Indexed) -> Term | None:
    """A switch that compares the index with an integer becomes an end of the range."""
    if total.domain.op is not Op.RANGE:
        return None
    low, high = total.domain.args
    for switch in (atom for atom, _ in total.factors if is_switch(atom)):
        test = switch.args[0]
        if test.op not in (Op.GE, Op.LT):  # all that a normal order between integers can be
            continue
        # A range with a random end is worth having only if the sum then has a closed form.
        is_polynomial = set(total.poly.atoms) <= {switch, total.index}
        line = unit_line(total, difference_of(test).term(), may_be_random=is_polynomial)
        if line is None:
            continue
        slope, edge = line[0], (line[1] * -line[0]).term()
        match test.op if slope > 0 else SWAPPED[test.op]:
            case Op.GE:
                low = greater(low, edge, total.scope)
            case Op.GT:
                low = greater(low, add(edge, ONE), total.scope)
            case Op.LE:
                high = lesser(high, edge, total.scope)
            case _:
                high = lesser(high, sub(edge, ONE), total.scope)
        return total.over(low, high, total.without(switch))
    return None


def on_each_side(total: Indexed) -> Term | None:
    """A polynomial in `abs(i - j)` or `min(i, j)` is summed on each side of the kink."""
    kinks = [atom for atom in total.poly.atoms if atom is not total.index]
    if total.domain.op is not Op.RANGE or len(kinks) != 1 or kinks[0].random:
        return None
    [kink] = kinks
    if kink.op is Op.ABS:
        sides = (kink.args[0], neg(kink.args[0]))
    elif kink.op in (Op.MIN, Op.MAX) and len(kink.args) == 2:
        sides = (kink.args[0], kink.args[1])
    else:
        return None
    test = (le if kink.op is Op.MIN else ge)(*sides)
    normal = total.inside.condition(test)
    if not compares_values(normal) or unit_line(total, difference_of(normal).term()) is None:
        return None
    this, that = (substitute(total.body, {kink: side}) for side in sides)
    return total.with_body(if_else(test, this, that))


def greater(this: Term, that: Term, scope: Scope) -> Term:
    if scope.knows(le(this, that)):
        return that
    return this if scope.knows(le(that, this)) else make(Op.MAX, this, that)


def lesser(this: Term, that: Term, scope: Scope) -> Term:
    if scope.knows(le(that, this)):
        return that
    return this if scope.knows(le(this, that)) else make(Op.MIN, this, that)


def unit_line(big: Indexed, normal: Term, may_be_random: bool = False) -> tuple[int, Poly] | None:
    """Slope and intercept, if the term is an integer plus or minus the index."""
    line = big.line(normal)
    if line is None or line[0].value not in (1, -1):
        return None
    is_whole = is_integer(line[1].term()) and (may_be_random or not line[1].term().random)
    return (1 if line[0].value == 1 else -1, line[1]) if is_whole else None


def shifted(big: Indexed) -> Term | None:
    """Shift or reverse the index so that the body reads, say, `a_i` and not `a_{n - i}`."""
    if big.domain.op is not Op.RANGE:
        return None
    choices = [
        ((_ANCHORS.index(op), head, -line[0], *_size(line[1])), line)
        for op, head, argument in _arguments(big.body)
        if not argument.loose and (line := unit_line(big, argument))
    ]
    if not choices:
        return None
    slope, offset = min(choices, key=lambda choice: choice[0])[1]
    if slope == 1 and not offset:
        return None
    ends = [(Poly.read(end) * slope + offset).term() for end in big.domain.args][::slope]
    return big.over(ends[0], ends[1], big.at(mul(number(slope), sub(big.index, offset.term()))))


def _size(offset: Poly) -> tuple[bool, int]:
    return offset.value is None, int(offset.terms.get((), 0))


def _arguments(body: Term) -> Iterator[tuple[Op, int, Term]]:
    """Each with its operation, and a number that tells that operation's uses apart."""
    for part in body.subterms():
        args = part.args
        if part.op is Op.APPLY:
            yield from ((part.op, args[0].key + place, arg) for place, arg in enumerate(args[1:]))
        elif part.op is Op.BINOM:
            yield from ((part.op, place, arg) for place, arg in enumerate(reversed(args)))
        elif part.op in (Op.FACTORIAL, Op.LOG, Op.VALUE):
            yield part.op, 0, args[-1]
        elif part.op is Op.POW and args[1].op is not Op.NUMBER:
            yield part.op, 1, args[1]
        elif part.op is Op.POW and (args[1].data < 0 or args[1].data.q != 1):
            yield part.op, 0, args[0]
        elif (
            part.op is Op.INDICATOR and part.random and not part.loose and compares_values(args[0])
        ):
            steady = difference_of(args[0]).separated(lambda atom: atom.random).get((), NOUGHT)
            yield part.op, 0, (-steady).term()


def peeled(big: Indexed) -> Term | None:
    """Up to `n + 1` is up to n, and one more term."""
    if big.domain.op is not Op.RANGE:
        return None
    low, high = big.domain.args
    beyond = Poly.read(high).terms.get((), 0)
    if high.op is Op.NUMBER or not 0 < beyond <= _MOST_PEELED or high.random:
        return None
    before = sub(high, ONE)
    if not big.scope.knows(le(low, high if big.atom.op in UNITS else before)):
        return None
    return joined(big.atom.op, [big.over(low, before), big.at(high)])


def ranges_compared(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    """One body over two ranges: the longer is the shorter together with the rest."""
    for op, unit in UNITS.items():
        ranged = [big for big in finite_binders(atoms, op, scope) if big.domain.op is Op.RANGE]
        alike: dict[Term, list[Indexed]] = {}
        for big in ranged:
            alike.setdefault(big.atom.args[1], []).append(big)
            yield implies(scope.condition(gt(*big.domain.args)), eq(big.atom, unit))
        for group in alike.values():
            for this, that in combinations(group[:_MOST_RELATED], 2):
                for inner, outer in permutations((this, that)):
                    yield from _with_the_rest(inner, outer, scope)


def _with_the_rest(first: Indexed, second: Indexed, scope: Scope) -> Iterator[Term]:
    """Where the second ends no earlier, and the two meet or overlap."""
    (low, high), (other_low, other_high) = first.domain.args, second.domain.args
    after = second.over(add(high, ONE), other_high)
    meet = all_of(le(high, other_high), le(low, add(high, ONE)), le(other_low, add(high, ONE)))
    options = [(le(other_low, low), ([second.atom], [second.over(other_low, sub(low, ONE))]))]
    if low is not other_low:
        before = first.over(low, sub(other_low, ONE))
        options.append((le(low, other_low), ([before, second.atom], [])))
    for order, (left, right) in options:
        condition = scope.condition(all_of(meet, order))
        if condition.op is not Op.FALSE:
            sides = (
                joined(first.atom.op, side) or ZERO for side in (left, [*right, first.atom, after])
            )
            yield implies(condition, scope.condition(eq(*sides)))
