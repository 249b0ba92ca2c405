"""Double sums: their order, their halves and their diagonal."""

from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.sums.indexed import Indexed, is_plain_sum
from proofcheck.proving.sums.ranges import greater, lesser, unit_line
from proofcheck.terms.binding import bind, fresh, instance
from proofcheck.terms.build import (
    HALF,
    add,
    eq,
    gt,
    if_else,
    lt,
    make,
    mul,
    ne,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import holds_integers
from proofcheck.terms.term import Term


def swapped(total: Indexed) -> Term | None:
    """Sum over the outer index first if that can be done, or else keep to one fixed order."""
    inner = [atom for atom, _ in total.factors if is_plain_sum(atom)]
    if len(inner) != 1 or (inner[0], 1) not in total.factors or total.domain.random:
        return None
    hull = _hull(total, inner[0].args[0])
    if hull is None:
        return None
    other = fresh(hull, (total.index, total.atom, *total.scope.guards))
    scope = total.scope.with_variable(other)
    body = mul(total.without(inner[0]), instance(inner[0], other))
    first = total.with_body(body, _section(total, inner[0].args[0], other, scope))
    if _places(other, body) >= _places(total.index, body):
        left = scope.poly(first).atoms
        if any(atom.contains(Op.SUM) and other in atom.symbols for atom in left):
            return None
    return bind(Op.SUM, other, hull, first)


def half_a_square(total: Indexed) -> Term | None:
    """A symmetric term summed over `i < j` is half of its sum over `i != j`."""
    inner = [atom for atom, times in total.factors if is_plain_sum(atom) and times == 1]
    if len(inner) != 1 or {total.domain.op, inner[0].args[0].op} != {Op.RANGE}:
        return None
    triangle = _triangle(total, inner[0].args[0])
    if triangle is None:
        return None
    square, has_diagonal = triangle
    first = fresh(square, (total.atom, *total.inside.guards))
    second = fresh(square, (first, total.atom, *total.inside.guards))
    scope = total.scope.with_variable(first).with_variable(second)

    def at(row: Term, column: Term) -> Term:
        return mul(
            total.at(row, total.without(inner[0])), total.at(row, instance(inner[0], column))
        )

    term = at(first, second)
    if not scope.knows_defined(term) or scope.poly(sub(term, at(second, first))):
        return None
    whole = bind(Op.SUM, first, square, bind(Op.SUM, second, square, term))
    diagonal = bind(Op.SUM, first, square, at(first, first))
    return mul(HALF, (add if has_diagonal else sub)(whole, diagonal))


def _triangle(total: Indexed, inner: Term) -> tuple[Term, bool] | None:
    """The square of which the two ranges make one half, and whether that has the diagonal."""
    for side, direction in ((0, 1), (1, -1)):
        moving, fixed = inner.args[side], inner.args[1 - side]
        line = unit_line(total, moving)
        if line is None or line[0] != 1 or total.varies(fixed) or total.domain.random:
            continue
        # The outer range may leave out the one index at which the inner is empty.
        trimmed = (Poly.read(fixed) - Poly.read(total.domain.args[1 - side])).value
        if line[1].value in (0, direction) and trimmed in (0, line[1].value):
            ends = (total.domain.args[side], fixed)[::direction]
            return make(Op.RANGE, *ends), line[1].value == 0
    return None


def _places(index: Term, body: Term) -> list[tuple[int, int]]:
    """The functions read at the index and the variables equated to it, whatever the sums' order."""
    found: set[tuple[int, int]] = set()
    for part in (part for part in body.subterms() if index in part.symbols):
        if part.op is Op.APPLY:
            places = (k for k, argument in enumerate(part.args[1:]) if index in argument.symbols)
            found.update((part.args[0].key, place) for place in places)
        elif part.op in (Op.EQ, Op.VALUE):
            found.update((name.key, -1) for name in part.symbols if name.random)
    return sorted(found)


def _hull(total: Indexed, domain: Term) -> Term | None:
    """All that the inner index ranges over. One end of its range may move with the outer index."""
    if not total.varies(domain):
        return domain
    if domain.op is not Op.RANGE or total.domain.op is not Op.RANGE:
        return None
    moving = [unit_line(total, end) for end in domain.args if total.varies(end)]
    if len(moving) > 1 or moving[0] is None or moving[0][0] != 1:
        return None
    ends = zip(total.domain.args, domain.args, strict=True)
    return total.scope.normal(make(Op.RANGE, *(total.at(outer, inner) for outer, inner in ends)))


def _section(total: Indexed, domain: Term, other: Term, scope: Scope) -> Term:
    """The values of the outer index at which the inner domain holds `other`."""
    if not total.varies(domain):
        return total.domain
    low, high = total.domain.args
    start, end = (add(other, sub(total.index, moving)) for moving in reversed(domain.args))
    if total.varies(domain.args[1]):
        return make(Op.RANGE, greater(low, total.inside.normal(start), scope), high)
    return make(Op.RANGE, low, lesser(high, total.inside.normal(end), scope))


def off_the_diagonal(total: Indexed) -> Term | None:
    """Hypotheses on `i != j` or `i < j` settle a summand only once its cases are taken apart."""
    if not any(len(each.source.variables) > 1 for each in total.scope.knowledge.equations):
        return None
    index, inside = total.index, total.inside
    uses = [part for part in total.body.subterms() if part.op is Op.APPLY and not part.loose]
    heads = {part.args[0] for part in uses if index in part.args}
    others = (arg for part in uses if part.args[0] in heads for arg in part.args[1:])
    for other in dict.fromkeys(o for o in others if not total.varies(o) and not o.random):
        apart = inside.assuming(ne(index, other)).normal(total.body)
        if apart is total.body and holds_integers(total.domain):
            below, above = (inside.assuming(c(index, other)).normal(total.body) for c in (lt, gt))
            apart = below if below is above else if_else(lt(index, other), below, above)
            if total.body in (below, above):
                continue
        if apart is not total.body:
            return total.with_body(if_else(eq(index, other), total.at(other), apart))
    return None
