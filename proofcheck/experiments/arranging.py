"""A normal form set out in the ways that a person might write it. Nothing here is trusted."""

from collections.abc import Iterator
from contextlib import suppress

from proofcheck.checking.legible import legible
from proofcheck.proving.algebra.factoring import factored
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.budget import OverBudgetError
from proofcheck.terms.build import (
    HALF,
    TWO,
    div,
    expect,
    make,
    mul,
    neg,
    number,
    power,
)
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Sort, Term

_LARGEST_FORM = 400  # nodes


def arrangements(normal: Term) -> Iterator[Term]:
    if normal.size > _LARGEST_FORM:
        return
    if normal.sort is not Sort.VALUE:
        yield readable(normal)
        return
    for form in dict.fromkeys([normal, _with_covariances(normal)]):
        yield readable(form)
        with suppress(OverBudgetError):
            coefficient, factors = factored(Poly.read(form))
            powers = (power(factor, exponent) for factor, exponent in factors.items())
            yield readable(mul(number(coefficient), *powers))


def _with_covariances(normal: Term) -> Term:
    """With each second moment as a variance or a covariance, plus the product of the means."""
    moments = {}
    for atom in Poly.read(normal).atoms:
        if atom.op is Op.EXPECT:
            inside, given = atom.args
            if inside.op is Op.POW and inside.args[1] is TWO:
                pair, centred = [inside.args[0]] * 2, make(Op.VARIANCE, inside.args[0], given)
            elif inside.op is Op.MUL and len(inside.args) == 2:
                pair, centred = list(inside.args), make(Op.COVARIANCE, *inside.args, given)
            else:
                continue
            first, second = (Poly.atom(expect(part, given)) for part in pair)
            moments[atom] = Poly.atom(centred) + first * second
    total = Poly.constant(0)
    for monomial, coefficient in Poly.read(normal):
        product = Poly.constant(coefficient)
        for atom, exponent in monomial:
            is_replaced = atom in moments and exponent == 1
            product *= moments[atom] if is_replaced else Poly.atom(atom, exponent)
        total += product
    return total.term()


def readable(normal: Term) -> Term:
    return _with_fractions(legible(_in_order(normal)))


def _in_order(term: Term) -> Term:
    """Normal forms are ordered by hash. A reader expects plain names first, and alphabetically."""
    if term.op is Op.SYMBOL:
        return term
    parts = [*map(_in_order, term.args)]
    if term.op in (Op.MUL, Op.COVARIANCE):
        parts.sort(key=lambda p: (p.op is Op.GIVEN, p.random or p.contains(*MOMENTS), _spelling(p)))
    elif term.op is Op.ADD:
        parts.sort(key=lambda part: (not part.symbols, _spelling(part)[::-1]))
    elif term.op is Op.SET and all(part.op is Op.LABEL for part in parts):
        parts.sort(key=show)
    return term.with_args(parts)


def _spelling(term: Term) -> tuple[int, str]:
    base = term.args[0] if term.op is Op.POW else term
    return base.size, "".join(symbol.data.text for symbol in term.symbols)


def _with_fractions(term: Term) -> Term:
    if term.op is Op.NUMBER and term.data.q != 1:
        size = div(number(abs(term.data.p)), number(term.data.q))
        return neg(size) if term.data < 0 else size
    if term.op is Op.SYMBOL:
        return term
    if term.op is Op.POW and term.args[1] is HALF:
        return term.with_args([_with_fractions(term.args[0]), HALF])
    return term.with_args([*map(_with_fractions, term.args)])
