"""Common denominators and factorisation, by flint."""

from math import lcm

from flint import fmpq, fmpq_mpoly_ctx

from proofcheck.proving.algebra.polynomial import (
    COMPOSITE,
    NOUGHT,
    UNIT,
    Exponent,
    Poly,
    whole_or_not,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term, by_key

# A factor is an atom, or the term of a primitive polynomial.
Factors = dict[Term, Exponent]

_MOST_TERMS = 400
_GREATEST_DEGREE = 200


def has_denominators(poly: Poly) -> bool:
    """Whether it divides by a sum, and so may be zero without looking it."""
    return any(e < 0 and atom.op in COMPOSITE for monomial in poly.terms for atom, e in monomial)


def over_common_denominator(poly: Poly) -> tuple[Poly, Factors]:
    """A numerator that divides by no sum, and the sums that it is to be divided by."""
    denominator: Factors = {}
    while has_denominators(poly):
        needed: Factors = {}
        for monomial in poly.terms:
            for atom, exponent in monomial:
                if exponent < 0 and atom.op in COMPOSITE:
                    needed[atom] = max(needed.get(atom, 0), int(fmpq(-exponent).ceil()))
        poly = Poly.sum(
            Poly.product(_merged(dict(monomial), needed)) * coefficient
            for monomial, coefficient in poly.terms.items()
        )
        denominator = _merged(denominator, needed)
    return poly, denominator


def is_zero(poly: Poly) -> bool:
    return not over_common_denominator(poly)[0]


def content(poly: Poly) -> fmpq:
    """What to divide by for coprime integer coefficients, the first of them positive."""
    ordered = poly.ordered()
    size = abs(ordered[0][1])
    for _, coefficient in ordered[1:]:
        size = size.gcd(coefficient)
    return size if ordered[0][1] > 0 else -size


def factored(poly: Poly) -> tuple[fmpq, Factors]:
    """A number and irreducible factors, with negative exponents for the denominator."""
    poly, denominator = over_common_denominator(poly)
    if not poly:
        return fmpq(0), {}
    tables = [dict(monomial) for monomial in poly.terms]
    common: Factors = {
        atom: least
        for atom in poly.atoms
        if (least := min(table.get(atom, 0) for table in tables)) != 0
    }
    factors = _merged(common, {atom: -exponent for atom, exponent in denominator.items()})
    rows = [_merged(table, {atom: -least for atom, least in common.items()}) for table in tables]
    scale = fmpq(1)
    for part, times in _irreducible(list(zip(rows, poly.terms.values(), strict=True))):
        if not part:
            return fmpq(0), {}
        size = content(part)
        scale *= size**times
        if part.value is None:
            factors = _merged(factors, {(part * (1 / size)).term(): times})
    return scale, dict(sorted(factors.items(), key=lambda factor: factor[0].key))


def unfactored(scale: fmpq, factors: Factors) -> Poly:
    return Poly.product(factors) * scale


def cancelled(poly: Poly) -> Poly:
    """In lowest terms over one denominator, so that equal quotients are equal terms."""
    return unfactored(*factored(poly)) if has_denominators(poly) else poly


def reciprocal(poly: Poly) -> Poly:
    """`1/0` is undefined, so any value will do: it is always 0 here."""
    if len(poly) == 1:
        return poly**-1
    scale, factors = factored(poly)
    if scale == 0:
        return NOUGHT
    return unfactored(1 / scale, {factor: -exponent for factor, exponent in factors.items()})


def _merged(these: Factors, those: Factors) -> Factors:
    total = {atom: these.get(atom, 0) + those.get(atom, 0) for atom in {**these, **those}}
    return {atom: whole_or_not(exponent) for atom, exponent in total.items() if exponent != 0}


def _irreducible(rows: list[tuple[Factors, fmpq]]) -> list[tuple[Poly, int]]:
    whole = Poly.sum(Poly.product(row) * coefficient for row, coefficient in rows)
    atoms = sorted({atom for row, _ in rows for atom in row}, key=by_key)
    # An atom that is seen as x^(1/2) is the square of flint's variable.
    steps = [lcm(*(int(fmpq(row.get(atom, 0)).q) for row, _ in rows)) for atom in atoms]
    degrees = {
        tuple(int(row.get(atom, 0) * step) for atom, step in zip(atoms, steps, strict=True)): c
        for row, c in rows
    }
    highest = max(map(sum, degrees))
    # Factors of a sum with a surd in it would come back with the surd's square multiplied out.
    has_surd = any(atom.op is Op.NUMBER or atom.op in COMPOSITE for atom in atoms)
    if not 1 < highest <= _GREATEST_DEGREE or len(rows) > _MOST_TERMS or has_surd:
        return [(whole, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)))
    scale, parts = ring.from_dict(degrees).factor()

    def back(powers: tuple[int, ...]) -> Poly:
        triples = zip(atoms, powers, steps, strict=True)
        return Poly.product({atom: fmpq(times, step) for atom, times, step in triples})

    return [(UNIT * scale, 1)] + [
        (Poly.sum(back(powers) * c for powers, c in part.to_dict().items()), int(times))
        for part, times in parts
    ]
