"""Rewrites for roots, powers, exponentials and logarithms, over the reals."""

from flint import fmpq, fmpz

from proofcheck.proving.algebra.factoring import Factors, factored, reciprocal
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Exponent, Poly, monomial_term
from proofcheck.proving.algebra.scope import Rewrite, Scope
from proofcheck.terms.build import (
    INT,
    ZERO,
    eq,
    exp,
    indicator,
    log,
    make,
    member,
    mul,
    ne,
    number,
    power,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_SMOOTH_BITS = 20  # larger prime factors stay together


def _primes(size: fmpq) -> Factors:
    factors: Factors = {}
    for part, direction in ((size.p, 1), (size.q, -1)):
        found = fmpz(part).factor_smooth(_SMOOTH_BITS) if part.bit_length() < 256 else [(part, 1)]
        factors.update({number(int(prime)): direction * int(times) for prime, times in found})
    return factors


def _power(atom: Term, scope: Scope) -> Term | Poly | None:
    base, exponent = map(Poly.read, atom.args)
    if exponent.value is not None:
        # It may have become whole by cancelling, and the base may then be negative.
        return None if exponent.value.q == 1 else _root(base, exponent.value, scope)
    if base.value == 1:
        return UNIT
    if not base:
        return NOUGHT if scope.knows_sign(Op.GT, exponent) else indicator(eq(atom.args[1], ZERO))
    if scope.knows_sign(Op.GT, base):
        return exp((exponent * scope.poly(log(atom.args[0]))).term())
    whole = scope.knows(member(atom.args[1], INT))
    scale, factors = factored(base)
    if scale == 0 or not all(isinstance(times, int) for times in factors.values()):
        return None
    signs = {factor: scope.weak_sign(Poly.read(factor)) for factor in factors}
    if not whole and not all(signs.values()):
        return None
    result = scope.poly(power(number(abs(scale)), atom.args[1]))
    negative = scale < 0
    for factor, times in factors.items():
        flipped = signs[factor] < 0
        negative ^= flipped and times % 2 == 1
        oriented = -Poly.read(factor) if flipped else Poly.read(factor)
        part = _power_of_factor(oriented, exponent, whole, scope)
        result *= part ** int(times) if times > 0 else reciprocal(part) ** int(-times)
    if negative:
        return result * _power_of_factor(-UNIT, exponent, whole, scope) if whole else None
    return result


def _power_of_factor(base: Poly, exponent: Poly, whole: bool, scope: Scope) -> Poly:
    """Split over the exponent's terms only where each part is defined too."""
    if scope.knows_sign(Op.GT, base):
        return scope.poly(power(base.term(), exponent.term()))
    inner = base.term()
    if whole and inner.op is Op.POW and scope.knows(member(inner.args[1], INT)):
        return scope.poly(power(inner.args[0], mul(inner.args[1], exponent.term())))
    parts = [(monomial_term(monomial), times) for monomial, times in exponent]
    if whole:
        splits = all(times.q == 1 and scope.knows(member(part, INT)) for part, times in parts)
    else:
        splits = all(times.q == 1 for _, times in parts)
    splits = splits and (
        scope.knows_sign(Op.NE, base)
        or all(times > 0 and scope.knows_sign(Op.GE, Poly.read(part)) for part, times in parts)
    )
    if not splits:
        return Poly.atom(power(base.term(), exponent.term()))
    result = UNIT
    for part, times in parts:
        factor = base if part.op is Op.NUMBER else Poly.atom(power(base.term(), part))
        result *= factor ** int(times) if times > 0 else reciprocal(factor) ** int(-times)
    return result


def _root(base: Poly, exponent: fmpq, scope: Scope) -> Poly:
    """The base is not negative, but its factors may be."""
    scale, factors = factored(base)
    if scale == 0:
        return NOUGHT
    result = Poly.product({prime: times * exponent for prime, times in _primes(abs(scale)).items()})
    sign = 1 if scale > 0 else -1
    unsigned: Factors = {}
    for factor, times in factors.items():
        poly = Poly.read(factor)
        known = scope.weak_sign(poly) if isinstance(times, int) else 1
        if known:
            sign *= known if _is_odd(times) else 1
            result *= Poly.atom((poly * known).term(), times * exponent)
        elif _is_odd(times):
            unsigned[factor] = times
        else:
            result *= Poly.atom(make(Op.ABS, factor), times * exponent)
    # Beside a factor that is 0, the last one could have either sign.
    others = (Poly.read(f) for f, times in factors.items() if f not in unsigned and times > 0)
    if len(unsigned) == 1 and (exponent < 0 or all(scope.knows_sign(Op.NE, f) for f in others)):
        [(factor, times)] = unsigned.items()
        return result * Poly.atom((Poly.read(factor) * sign).term(), times * exponent)
    # The base is not negative, so it is the product of its factors' sizes.
    for factor, times in unsigned.items():
        result *= Poly.atom(make(Op.ABS, factor), times * exponent)
    return result


def _is_odd(times: Exponent) -> bool:
    return isinstance(times, int) and times % 2 == 1


def _exponential(atom: Term, scope: Scope) -> Poly:
    result = UNIT
    for monomial, times in Poly.read(atom.args[0]):
        part = monomial_term(monomial)
        if part.op is Op.LOG and scope.knows_sign(Op.GT, Poly.read(part.args[0])):
            result *= scope.poly(power(part.args[0], times))
        else:
            result *= Poly.atom(exp(part), times)
    return result


def _logarithm(atom: Term, scope: Scope) -> Poly:
    """The argument is positive, so its logarithm is the sum of those of its factors' sizes."""
    scale, factors = factored(Poly.read(atom.args[0]))
    if scale == 0:
        return NOUGHT
    total = Poly.sum(Poly.atom(log(prime)) * n for prime, n in _primes(abs(scale)).items())
    signs = {
        factor: scope.weak_sign(Poly.read(factor)) if isinstance(times, int) else 1
        for factor, times in factors.items()
    }
    odd = [factor for factor, times in factors.items() if _is_odd(times)]
    unsigned = [factor for factor in odd if not signs[factor]]
    if len(unsigned) == 1:
        negatives = sum(signs[factor] < 0 for factor in odd) + (scale < 0)
        signs[unsigned[0]] = -1 if negatives % 2 else 1
    for factor, times in factors.items():
        if factor.op is Op.EXP:
            size = Poly.read(factor.args[0])
        elif factor.op is Op.POW:
            size = Poly.read(factor.args[1]) * scope.poly(log(make(Op.ABS, factor.args[0])))
        elif signs[factor]:
            size = scope.poly(log((Poly.read(factor) * signs[factor]).term()))
        else:
            size = Poly.atom(log(make(Op.ABS, factor)))
        total += size * times
    return total


def _weighted_logarithm(atom: Term, scope: Scope) -> Poly:
    weight, inside = atom.args
    if not scope.poly(weight):
        return NOUGHT
    logarithm = scope.assuming(ne(weight, ZERO)).poly(log(inside))
    return scope.weighted(scope.poly(weight), logarithm)


REWRITES: tuple[tuple[Op, Rewrite], ...] = (
    (Op.POW, _power),
    (Op.EXP, _exponential),
    (Op.LOG, _logarithm),
    (Op.XLOG, _weighted_logarithm),
)
