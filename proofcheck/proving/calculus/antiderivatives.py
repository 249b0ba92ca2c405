"""Antiderivatives of normal forms, on an interval where they are smooth."""

from collections.abc import Iterator
from functools import cache

from flint import fmpq

from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.derivative import derivative
from proofcheck.proving.algebra.factoring import cancelled, factored, is_zero, reciprocal
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Monomial, Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import Stuck, holds, sign
from proofcheck.proving.calculus.univariate import (
    HIGHEST_DEGREE,
    Calculator,
    Coefficients,
    Shape,
    coefficients,
    inverse,
    line,
    mentions,
    natural,
    new_variable,
    partial_fractions,
    put,
    quotient,
    shape_of,
    shifted,
    split,
    value_at,
)
from proofcheck.solvers.symbolic import is_worth_asking, suggested_antiderivative
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import HALF, PI, POSITIVE, REAL, eq, exp, log, make, neg, power
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_UNITS_PER_SUGGESTION = 2_500
_DEEPEST = 6  # integrations by parts and substitutions, one within another
_MOST_WAVES = 12
_SIMPLER_WHEN_DIFFERENTIATED = (Op.LOG, Op.PHI, Op.ARCTAN)


def antiderivative(poly: Poly, variable: Term, scope: Scope, depth: int = _DEEPEST) -> Poly:
    """The caller must see that the result is defined throughout the interval."""
    integrator = _Integrator(variable, scope, depth)
    return Poly.sum([integrator.of(m) * weight for m, weight in split(poly, variable).items()])


def checked_suggestion(poly: Poly, variable: Term, scope: Scope) -> Poly:
    """One from sympy, if it is defined throughout the interval and differentiates back."""
    if not is_worth_asking(poly.term(), variable):
        raise Stuck
    scope.setting.budget.spend(_UNITS_PER_SUGGESTION)
    suggestion = suggested_antiderivative(poly.term(), variable)
    if suggestion is None or not scope.knows_defined(suggestion):
        raise Stuck
    primitive = scope.poly(suggestion)
    slope = derivative(primitive.term(), variable)
    if slope is None or not scope.knows_defined(slope) or not scope.knows(eq(slope, poly.term())):
        raise Stuck
    return primitive


class _Integrator(Calculator):
    def __init__(self, variable: Term, scope: Scope, depth: int) -> None:
        super().__init__(scope)
        self.variable, self.depth = variable, depth
        self.x = Poly.atom(variable)

    def of(self, monomial: Monomial) -> Poly:
        self.scope.setting.budget.spend(5)
        if (result := self._from_tables(monomial)) is not None:
            return result
        if self.depth > 0 and not monomial_term(monomial).contains(Op.APPLY, Op.EXPECT):
            for attempt in (self._by_substitution, self._by_parts):
                if (result := attempt(monomial)) is not None:
                    return result
        raise Stuck

    def _log_of_size(self, inside: Poly) -> Poly:
        return self.scope.poly(log(make(Op.ABS, inside.term())))

    def _from_tables(self, monomial: Monomial) -> Poly | None:
        shape = shape_of(monomial, self.variable)
        bases = dict(shape.powers)
        degree = natural(bases.get(self.variable, NOUGHT))
        if degree is not None and degree <= HIGHEST_DEGREE:
            bases.pop(self.variable, None)
        else:
            degree = 0
        polynomial = [*[NOUGHT] * degree, UNIT * shape.sign]
        if shape.exponent or shape.others:
            return None if bases else self._with_exponential(polynomial, shape)
        if not bases:
            return self._polynomial(polynomial)
        if len(bases) == 1:
            [(base, exponent)] = bases.items()
            return self._with_one_power(polynomial, Poly.read(base), exponent)
        if (joined := self._under_one_root(polynomial, bases)) is not None:
            return joined
        is_rational = all(
            natural(-exponent) is not None and coefficients(Poly.read(base), self.variable)
            for base, exponent in bases.items()
        )
        return self._rational(Poly.of(monomial)) if is_rational else None

    def _polynomial(self, polynomial: Coefficients) -> Poly:
        return Poly.sum(c * self.x ** (k + 1) * fmpq(1, k + 1) for k, c in enumerate(polynomial))

    def _power_rule(self, base: Poly, exponent: Poly) -> Poly:
        """With respect to the base."""
        if holds(Op.EQ, exponent + 1, self.scope):
            return self._log_of_size(base)
        return self.raised(base, exponent + 1) * reciprocal(exponent + 1)

    def _with_one_power(self, polynomial: Coefficients, base: Poly, exponent: Poly) -> Poly | None:
        found = coefficients(base, self.variable)
        if found is None:
            return None
        if len(found) == 2:
            over_slope = inverse(found[1], self.scope)
            return Poly.sum(
                weight * over_slope ** (k + 1) * self._power_rule(base, exponent + k)
                for k, weight in enumerate(shifted(polynomial, -found[0] * over_slope))
                if weight
            )
        times = exponent.value
        if len(found) == 3 and times is not None and times.q <= 2 and abs(times) < _MOST_WAVES:
            return self._with_a_quadratic(polynomial, found, times)
        return None

    def _under_one_root(self, polynomial: Coefficients, bases: dict[Term, Poly]) -> Poly | None:
        """The normaliser writes `sqrt(1 - x^2)` as a product of two roots."""
        halves = [times for e in bases.values() if (times := e.value) is not None and times.q == 2]
        if len(bases) != 2 or len(halves) != 2:
            return None
        least = min(halves)
        outside = Poly.product({b: times - least for b, times in zip(bases, halves, strict=True)})
        whole = coefficients(value_at(polynomial, self.x) * outside, self.variable)
        inside = Poly.product(dict.fromkeys(bases, 1))
        return self._with_one_power(whole, inside, UNIT * least) if whole else None

    def _with_a_quadratic(self, polynomial: Coefficients, base: Coefficients, times: fmpq) -> Poly:
        """The base is `a u^2 + d`, for a shift u of the variable."""
        a, over_a = base[2], inverse(base[2], self.scope)
        centre = base[1] * over_a * fmpq(-1, 2)
        u, d = self.x - centre, cancelled(base[0] - a * centre * centre)
        whole = cancelled(a * u * u + d)

        @cache
        def integral(n: int, k: fmpq) -> Poly:
            """Of `u^n (a u^2 + d)^k`."""
            if n >= 2:
                return (integral(n - 2, k + 1) - d * integral(n - 2, k)) * over_a
            if n == 1:
                return self._power_rule(whole, UNIT * k) * over_a * fmpq(1, 2)
            if k >= 0:
                lower = d * integral(0, k - 1) * (2 * k) if k else NOUGHT
                return (u * self.raised(whole, k) + lower) * (1 / (2 * k + 1))
            over_d = inverse(d, self.scope)
            if k < -1:
                higher = integral(0, k + 1) * (2 * k + 3) - u * self.raised(whole, k + 1)
                return higher * over_d * (1 / (2 * k + 2))
            side = sign(a * d if k == -1 else a, self.scope)
            root = self.raised((a * over_d if k == -1 else a) * side, fmpq(1, 2))
            if k == -1 and side > 0:
                return self.call(Op.ARCTAN, root * u) * over_d * reciprocal(root)
            if k == -1:
                logs = self._log_of_size(root * u + 1) - self._log_of_size(root * u - 1)
                return logs * over_d * reciprocal(root) * fmpq(1, 2)
            if side > 0:
                return self._log_of_size(root * u + self.raised(whole, -k)) * reciprocal(root)
            return self.call(Op.ARCTAN, root * u * self.raised(whole, k)) * reciprocal(root)

        weights = enumerate(shifted(polynomial, centre))
        return Poly.sum(weight * integral(n, times) for n, weight in weights if weight)

    def _rational(self, poly: Poly) -> Poly | None:
        parts = partial_fractions(poly, self.variable, self.scope)
        below = [f for f, times in factored(parts.rest)[1].items() if times < 0]
        if sum(self.variable in factor.symbols for factor in below) > 1:
            return None
        poles = (w * self._power_rule(self.x - root, -UNIT * k) for root, k, w in parts.poles)
        rest = antiderivative(parts.rest, self.variable, self.scope, self.depth - 1)
        return self._polynomial(parts.polynomial) + Poly.sum(poles) + rest

    def _with_exponential(self, polynomial: Coefficients, shape: Shape) -> Poly | None:
        exponent = coefficients(shape.exponent, self.variable)
        if exponent is None or len(exponent) > 3:
            return None
        rate, curvature = [*exponent, NOUGHT, NOUGHT][1:3]
        if holds(Op.NE, curvature, self.scope):
            is_bell = not shape.others and holds(Op.LT, curvature, self.scope)
            return self._gaussian(polynomial, rate, curvature) if is_bell else None
        waves = self._waves(shape)
        if waves is None:
            return None
        return Poly.sum(self._damped_wave(polynomial, rate, *wave) for wave in waves)

    def _gaussian(self, polynomial: Coefficients, rate: Poly, curvature: Poly) -> Poly:
        variance = reciprocal(curvature) * fmpq(-1, 2)
        mean, spread = cancelled(rate * variance), self.raised(variance, fmpq(1, 2))
        bell = self.call(Op.EXP, (curvature * self.x + rate) * self.x)
        peak = self.call(Op.EXP, rate * mean * fmpq(1, 2))
        area = peak * spread * self.raised(Poly.atom(PI) * 2, fmpq(1, 2))
        moments = [area * self.call(Op.PHI, quotient(self.x - mean, spread))]
        for n in range(1, len(polynomial)):
            earlier = moments[n - 2] * (n - 1) if n > 1 else NOUGHT
            moments.append(mean * moments[n - 1] + variance * (earlier - self.x ** (n - 1) * bell))
        return Poly.sum(c * moment for c, moment in zip(polynomial, moments, strict=True))

    def _waves(self, shape: Shape) -> list[tuple[Poly, Poly, Poly]] | None:
        """A product of sines and cosines as a sum: each frequency w, with the weights of
        `cos(w x)` and `sin(w x)`."""
        waves = {NOUGHT.term(): (UNIT, NOUGHT)}
        for atom, times in shape.others:
            if atom.op not in (Op.SIN, Op.COS) or times not in range(_MOST_WAVES):
                return None
            angle = line(Poly.read(atom.args[0]), self.variable)
            if angle is None or angle[0]:
                return None
            for _ in range(int(times)):
                earlier, waves = waves, {}
                for frequency, (c, s) in earlier.items():
                    for side in (1, -1):
                        key = (Poly.read(frequency) + angle[1] * side).term()
                        gain = (c, s) if atom.op is Op.COS else (s * -side, c * side)
                        old = waves.get(key, (NOUGHT, NOUGHT))
                        waves[key] = (old[0] + gain[0] * fmpq(1, 2), old[1] + gain[1] * fmpq(1, 2))
        return [(Poly.read(frequency), c, s) for frequency, (c, s) in waves.items()]

    def _damped_wave(
        self, polynomial: Coefficients, rate: Poly, frequency: Poly, c: Poly, s: Poly
    ) -> Poly:
        if holds(Op.EQ, rate, self.scope) and holds(Op.EQ, frequency, self.scope):
            return self._polynomial(polynomial) * c
        over_norm = reciprocal(rate * rate + frequency * frequency)
        cosine, sine = (self.call(op, frequency * self.x) for op in (Op.COS, Op.SIN))
        total = NOUGHT
        while polynomial:
            c, s = (
                cancelled((rate * c - frequency * s) * over_norm),
                cancelled((rate * s + frequency * c) * over_norm),
            )
            here = Poly.sum(weight * self.x**k for k, weight in enumerate(polynomial))
            total += here * (c * cosine + s * sine)
            polynomial = [weight * -k for k, weight in enumerate(polynomial)][1:]
        return total * self.call(Op.EXP, rate * self.x)

    def _slope(self, term: Term) -> Poly:
        slope = derivative(term, self.variable)
        if slope is None:
            raise Stuck
        return self.scope.poly(slope)

    def _by_parts(self, monomial: Monomial) -> Poly | None:
        for atom, times in monomial:
            if atom.op in _SIMPLER_WHEN_DIFFERENTIATED and isinstance(times, int) and times > 0:
                part, rest = (
                    Poly.atom(atom, times),
                    Poly.of(f for f in monomial if f[0] is not atom),
                )
                outer = antiderivative(rest, self.variable, self.scope, self.depth - 1)
                remainder = cancelled(outer * self._slope(part.term()))
                # The integral may come round again, as that of `log(x)/x` does.
                again = split(remainder, self.variable).get(monomial, NOUGHT)
                remainder -= again * Poly.of(monomial)
                inner = antiderivative(remainder, self.variable, self.scope, self.depth - 1)
                return (outer * part - inner) * inverse(again + 1, self.scope)
        return None

    def _by_substitution(self, monomial: Monomial) -> Poly | None:
        body = Poly.of(monomial)
        for inner, undo in self._substitutions(body):
            is_positive = self.scope.knows_sign(Op.GT, Poly.read(inner))
            u, scope = new_variable(POSITIVE if is_positive else REAL, self.scope, body.term())
            try:
                slope = self._slope(inner)
                if is_zero(slope):  # a constant in disguise, such as `sin(x)^2 + cos(x)^2`
                    continue
                ratio = quotient(body, slope).term()
                if undo is None:
                    changed = scope.poly(substitute(ratio, {inner: u}))
                else:
                    changed = scope.poly(put(ratio, self.variable, put(undo, self.variable, u)))
                if not mentions(changed, self.variable):
                    outer = antiderivative(changed, u, scope, min(self.depth - 1, self.depth // 2))
                    return self.scope.poly(put(outer.term(), u, inner))
            except Stuck:
                continue
        return None

    def _substitutions(self, body: Poly) -> Iterator[tuple[Term, Term | None]]:
        """Inner functions, each with its inverse unless it is to be replaced where it stands."""
        x = self.variable
        varying = [part for part in body.term().subterms() if x in part.symbols and not part.loose]
        functions = [a for a in atoms_of([body.term()]) if a is not x and x in a.symbols]
        yield from ((atom, None) for atom in functions)
        yield from ((part, None) for part in varying if part.op is Op.ADD)
        if any(atom.op is Op.LOG for atom in functions) and not any(
            atom.op is Op.EXP for atom in functions
        ):
            return  # a logarithm is for integration by parts
        if log(x) in functions:
            yield log(x), exp(x)
        for part in varying:
            straight = line(Poly.read(part), x) if part.op is Op.ADD else None
            if straight and self.scope.knows_sign(Op.NE, straight[1]) and functions:
                yield part, quotient(self.x - straight[0], straight[1]).term()
        powers = [p for p in varying if p.op is Op.POW and p.args[0] is x and p.args[1].data]
        if self.scope.knows_sign(Op.GT, self.x):
            orders = dict.fromkeys(fmpq(1, p.args[1].data.q) for p in powers)
            orders.update(dict.fromkeys(p.args[1].data for p in powers if p.args[1].data > 1))
            yield from ((power(x, k), power(x, 1 / k)) for k in orders if k != 1)
        elif power(x, 2) in powers and is_zero(body + self.scope.poly(put(body.term(), x, neg(x)))):
            yield power(x, 2), power(x, HALF)
