"""Signs that are evident from shapes and declared domains, and so cost no call to a solver."""

from functools import lru_cache

from flint import fmpq

from proofcheck.proving.algebra.polynomial import COMPOSITE, Monomial, Poly, is_switch
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, listed, rational_value, values_of
from proofcheck.terms.term import Term

Signs = frozenset[int]  # those that a value may have

ANY: Signs = frozenset({-1, 0, 1})
POSITIVE: Signs = frozenset({1})
NOT_NEGATIVE: Signs = frozenset({0, 1})
SIGNS_OF = {
    Op.EQ: frozenset({0}),
    Op.NE: frozenset({-1, 1}),
    Op.GT: POSITIVE,
    Op.GE: NOT_NEGATIVE,
    Op.LT: frozenset({-1}),
    Op.LE: frozenset({-1, 0}),
}


def evident_signs(poly: Poly) -> Signs:
    total: Signs = frozenset({0})
    for monomial, coefficient in poly.terms.items():
        signs = _of_monomial(monomial, 1 if coefficient > 0 else -1)
        total = frozenset(
            sign for a in total for b in signs for sign in (ANY if a * b < 0 else {a or b})
        )
        if total == ANY:
            return _between_ends(poly)
    return total


def _between_ends(poly: Poly) -> Signs:
    """For a linear form in bounded names, such as `1 - p`: from its least and greatest values."""
    signs = set(ANY)
    for way in (1, -1):
        least, is_reached = fmpq(0), True
        for monomial, coefficient in poly.terms.items():
            end = _end(monomial, lower=way * coefficient > 0)
            if end is None:
                break
            least, is_reached = least + way * coefficient * end[0], is_reached and end[1]
        else:
            signs -= {-way} if least >= 0 else set()
            signs -= {0} if least > 0 or (least == 0 and not is_reached) else set()
    return frozenset(signs) or ANY


def _end(monomial: Monomial, lower: bool) -> tuple[fmpq, bool] | None:
    """Its least or greatest value, and whether the domain includes it."""
    if not monomial:
        return fmpq(1), True
    (atom, exponent), *others = monomial
    domain = values_of(atom)
    if others or exponent != 1 or domain.op not in (Op.RANGE, Op.INTERVAL):
        return None
    side = 0 if lower else 1
    end = rational_value(domain.args[side])
    return None if end is None else (end, not domain.data or domain.data[side])


def _of_monomial(monomial: Monomial, sign: int) -> Signs:
    total: Signs = frozenset({sign})
    for atom, exponent in monomial:
        signs = _of_atom(atom)
        if not isinstance(exponent, int) or exponent % 2 == 0:
            signs = frozenset(map(abs, signs))
        total = frozenset(a * b for a in total for b in signs)
    return total


@lru_cache(maxsize=1 << 14)
def _of_atom(atom: Term) -> Signs:
    if atom.op in (Op.EXP, Op.PI, Op.PHI, Op.NUMBER, Op.FACTORIAL):
        return POSITIVE
    if is_switch(atom) or atom.op in (Op.ABS, Op.BINOM, Op.ENTROPY):
        return NOT_NEGATIVE
    if atom.op is Op.CARD:
        return POSITIVE if atom.args[0].op is Op.SYMBOL else NOT_NEGATIVE
    if atom.op is Op.SUM and evident_signs(Poly.read(atom.args[1])) <= NOT_NEGATIVE:
        return NOT_NEGATIVE if is_finite(atom.args[0]) and not atom.args[0].random else ANY
    if atom.op in COMPOSITE:
        return evident_signs(Poly.read(atom))
    if atom.op is Op.GAMMA and evident_signs(Poly.read(atom.args[0])) == POSITIVE:
        return POSITIVE
    if atom.op is Op.LOG and (value := rational_value(atom.args[0])) is not None and value > 1:
        return POSITIVE
    return _of_domain(values_of(atom))


def _of_domain(domain: Term) -> Signs:
    members = listed(domain) if domain.op is Op.SET else None
    if members and all(member.op is Op.NUMBER for member in members):
        return frozenset((member.data > 0) - (member.data < 0) for member in members)
    if domain.op not in (Op.RANGE, Op.INTERVAL):
        return ANY
    low = rational_value(domain.args[0])
    if low is None or low < 0:
        return ANY
    return POSITIVE if low > 0 or (domain.data and not domain.data[0]) else NOT_NEGATIVE
