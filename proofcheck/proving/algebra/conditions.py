"""The normal form of a comparison: a primitive polynomial against a number or a label."""

from collections.abc import Container

from proofcheck.proving.algebra.factoring import content, is_zero, reciprocal
from proofcheck.proving.algebra.polynomial import NOUGHT, Poly
from proofcheck.proving.algebra.signs import SIGNS_OF, evident_signs
from proofcheck.terms.build import FALSE, TRUE, make, number
from proofcheck.terms.ops import COMPARISONS, SWAPPED, Op
from proofcheck.terms.sets import is_integer
from proofcheck.terms.term import Sort, Term


def compares_values(term: Term, ops: Container[Op] = COMPARISONS) -> bool:
    """Whether it is one of these comparisons, and not one of two sets."""
    return term.op in ops and term.args[0].sort is Sort.VALUE


def comparison(op: Op, difference: Poly) -> Term:
    """`difference op 0`."""
    signs = evident_signs(NOUGHT if is_zero(difference) else difference)
    if signs <= SIGNS_OF[op] or not signs & SIGNS_OF[op]:
        return TRUE if signs <= SIGNS_OF[op] else FALSE
    labels = [atom for atom in difference.atoms if atom.op is Op.LABEL]
    if labels and op in (Op.EQ, Op.NE):
        if len(labels) == len(difference.atoms) == 2:
            return TRUE if op is Op.NE else FALSE
        label = Poly.atom(labels[0])
        weight = difference.terms.get(((labels[0], 1),))
        if weight is not None:
            return make(op, (label - difference * (1 / weight)).term(), labels[0])
    constant = difference.terms.get((), 0)
    scale = content(difference - constant)
    left, right = ((difference - constant) * (1 / scale)).term(), -constant / scale
    op = op if scale > 0 else SWAPPED[op]
    if is_integer(left):
        if op in (Op.GT, Op.LE):
            return make(Op.GE if op is Op.GT else Op.LT, left, number(int(right.floor()) + 1))
        if op in (Op.GE, Op.LT):
            return make(op, left, number(int(right.ceil())))
        if right.q != 1:
            return TRUE if op is Op.NE else FALSE
    return make(op, left, number(right))


def difference_of(normal: Term) -> Poly:
    """The left side of a normal comparison, less its right."""
    return Poly.read(normal.args[0]) - Poly.read(normal.args[1])


def solved_for(normal: Term, atom: Term) -> Poly | None:
    """The atom's value where the two sides are equal, if it has a number for its coefficient."""
    line = difference_of(normal).linear_in(atom)
    if line is None or line[0].value is None:
        return None
    return -line[1] * reciprocal(line[0])
