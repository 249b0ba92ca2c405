"""Sums, squares and extremes of independent variables that again have a named law."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import fmpq

from proofcheck.proving.algebra.factoring import cancelled
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Monomial, Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.univariate import mentions, new_variable, quotient
from proofcheck.proving.dependence import are_independent, has_independent_terms
from proofcheck.proving.laws.stated import unconditional_law
from proofcheck.terms.binding import bind, instance
from proofcheck.terms.build import ONE, ZERO, add, expect, mul
from proofcheck.terms.laws import has_valid_parameters
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term

# The parameter that adds up in a sum of independent variables. Any other must be shared.
_ADDITIVE = {"Normal": (0, 1), "Poisson": (0,), "Binomial": (0,), "Gamma": (0,)}
STANDARD_NORMAL = Term(Op.LAW, (ZERO, ONE), "Normal")


@dataclass(frozen=True)
class Affine:
    """The law of `scale V + shift`, where V has the named law."""

    name: str
    parameters: tuple[Poly, ...]
    scale: Poly = UNIT
    shift: Poly = NOUGHT

    @property
    def law(self) -> Term:
        return Term(Op.LAW, tuple(parameter.term() for parameter in self.parameters), self.name)

    def at(self, value: Term) -> Term:
        return add(mul(self.scale.term(), value), self.shift.term())

    def mapped(self, scale: Poly, shift: Poly = NOUGHT) -> "Affine":
        """With as much of the map as can be taken into the parameters."""
        scale, shift = cancelled(self.scale * scale), cancelled(self.shift * scale + shift)
        if self.name == "Normal":
            mean, variance = self.parameters
            return Affine(self.name, (mean * scale + shift, cancelled(variance * scale * scale)))
        is_reflected = bool(scale) and scale.ordered()[0][1] < 0
        if self.name == "Binomial" and is_reflected:
            trials, chance = self.parameters
            return Affine(self.name, (trials, -chance + 1), -scale, shift + scale * trials)
        if self.name == "Beta" and is_reflected:
            return Affine(self.name, self.parameters[::-1], -scale, shift + scale)
        return Affine(self.name, self.parameters, scale, shift)


def standard(law: Term, scope: Scope) -> Affine | None:
    """In the widest family that holds it, and a gamma law as a multiple of one of rate 1."""
    if law.data == "DiscreteUniform":
        return None
    parameters = tuple(scope.poly(parameter) for parameter in law.args)
    match law.data:
        case "Bernoulli":
            return Affine("Binomial", (UNIT, *parameters))
        case "Exponential" | "Gamma":
            shape = parameters[0] if law.data == "Gamma" else UNIT
            return Affine("Gamma", (shape, UNIT), quotient(UNIT, parameters[-1]))
        case "Uniform":
            low, high = parameters
            return Affine("Beta", (UNIT, UNIT)).mapped(high - low, low)
    return Affine(law.data, parameters)


def derived_law(poly: Poly, scope: Scope) -> Affine | None:
    groups = poly.separated(lambda atom: atom.random)
    shift = groups.pop((), NOUGHT)
    summands = _summands(groups, scope)
    laws = [law for summand in summands if (law := _of_a_summand(summand, scope))]
    if not laws or len(laws) < len(summands):
        return None
    total: Affine | None = laws[0]
    if len(laws) > 1:
        total = _added(laws, Poly.sum)
        if not are_mutually_independent([summand.term() for summand in summands], scope):
            return None
    if total is None or not scope.knows(has_valid_parameters(total.law)):
        return None
    return total.mapped(UNIT, shift)


def _summands(groups: dict[Monomial, Poly], scope: Scope) -> list[Poly]:
    """Normalising takes a square apart, and a sum of squares too; put them together again."""
    powers: dict[Term, Poly] = {}
    sums: dict[Term, list[tuple[Term, Poly]]] = {}
    for monomial, weight in groups.items():
        whole = monomial_term(monomial)
        if whole.op is Op.SUM and not whole.args[0].random:
            sums.setdefault(whole.args[0], []).append((whole, weight))
        else:
            key = monomial[0][0] if len(monomial) == 1 else whole
            powers[key] = powers.get(key, NOUGHT) + Poly.of(monomial) * weight
    merged = []
    for domain, parts in sums.items():
        index, _ = new_variable(domain, scope, *(mul(w.term(), total) for total, w in parts))
        body = add(*(mul(weight.term(), instance(total, index)) for total, weight in parts))
        merged.append(Poly.atom(bind(Op.SUM, index, domain, body)))
    return [*powers.values(), *merged]


def _of_a_summand(summand: Poly, scope: Scope) -> Affine | None:
    groups = summand.separated(lambda atom: atom.random)
    first = next(iter(groups))
    if len(groups) == 1 and (law := _of_a_monomial(first, scope)):
        return law.mapped(groups[first])
    linear, square = (((first[0][0], times),) for times in (1, 2))
    root = _of_a_monomial(linear, scope) if set(groups) - {linear} == {square} else None
    if root is None or root.name != "Normal":
        return None
    (mean, variance), weight = root.parameters, groups[square]
    if cancelled(groups.get(linear, NOUGHT) + weight * mean * 2):
        return None
    chi_squared = Affine("Gamma", (UNIT * fmpq(1, 2), UNIT), variance * 2, -mean * mean)
    return chi_squared.mapped(weight)


def _share_of_a_total(part: Term, total: Poly, scope: Scope) -> Affine | None:
    line = total.linear_in(part)
    if line is None or line[0].term().random or not scope.knows_sign(Op.NE, line[0]):
        return None
    own, rest = derived_law(Poly.atom(part) * line[0], scope), derived_law(line[1], scope)
    if not own or not rest or own.name != "Gamma" or own.shift or rest.shift:
        return None
    if _shared(own) != _shared(rest) or not are_mutually_independent([part, line[1].term()], scope):
        return None
    return Affine("Beta", (own.parameters[0], rest.parameters[0])).mapped(quotient(UNIT, line[0]))


def are_mutually_independent(terms: Sequence[Term], scope: Scope) -> bool:
    return "independence" in scope.setting.rules and all(
        are_independent([term], terms[:place], (), scope) for place, term in enumerate(terms)
    )


def _added(laws: Sequence[Affine], total: Callable[[list[Poly]], Poly]) -> Affine | None:
    first = laws[0]
    additive = _ADDITIVE.get(first.name, ())
    if not additive or len({_shared(law) for law in laws}) > 1:
        return None
    parameters = tuple(
        total([law.parameters[place] for law in laws]) if place in additive else shared
        for place, shared in enumerate(first.parameters)
    )
    return Affine(first.name, parameters, first.scale, total([law.shift for law in laws]))


def _shared(law: Affine) -> tuple[str, tuple[Term, ...]]:
    additive = _ADDITIVE.get(law.name, ())
    fixed = (value for place, value in enumerate(law.parameters) if place not in additive)
    return law.name, tuple(value.term() for value in (law.scale, *fixed))


def _of_a_monomial(monomial: Monomial, scope: Scope) -> Affine | None:
    if (law := unconditional_law(monomial_term(monomial), scope)) is not None:
        return standard(law, scope)
    [(atom, times), *others] = sorted(monomial, key=lambda factor: -factor[1])
    if times == 1 and len(others) == 1 and others[0][1] == -1:
        return _share_of_a_total(atom, Poly.read(others[0][0]), scope)
    if others or times != 1:
        return None
    if atom.op is Op.PHI:
        inner = derived_law(Poly.read(atom.args[0]), scope)
        is_standard = inner is not None and inner.law is STANDARD_NORMAL
        return Affine("Beta", (UNIT, UNIT)) if is_standard else None
    if atom.op is Op.INDICATOR:
        return Affine("Binomial", (UNIT, scope.poly(expect(atom))))
    if atom.op is Op.MIN:
        return _least_exponential(atom, scope)
    is_indexed = atom.op in (Op.SUM, Op.MAXIMUM) and is_finite(atom.args[0])
    return _over_a_family(atom, scope) if is_indexed and not atom.args[0].random else None


def _is_exponential(law: Affine) -> bool:
    return law.name == "Gamma" and law.parameters[0].value == 1


def _least_exponential(atom: Term, scope: Scope) -> Affine | None:
    rate = NOUGHT
    for value in atom.args:
        law = derived_law(Poly.read(value), scope)
        if not (law and _is_exponential(law) and not law.shift):
            return None
        if not scope.knows_sign(Op.GT, law.scale):
            return None
        rate += quotient(UNIT, law.scale)
    exponential = Affine("Gamma", (UNIT, UNIT), quotient(UNIT, rate))
    return exponential if are_mutually_independent(atom.args, scope) else None


def _over_a_family(atom: Term, scope: Scope) -> Affine | None:
    domain = atom.args[0]
    index, inside = new_variable(domain, scope, atom)
    body = instance(atom, index)
    each = derived_law(inside.poly(body), inside)
    if each is None or "independence" not in scope.setting.rules:
        return None
    if not has_independent_terms(atom, index, inside):
        return None

    def total(values: list[Poly]) -> Poly:
        return scope.poly(bind(Op.SUM, index, domain, values[0].term()))

    if atom.op is Op.SUM:
        varies = any(index in shared.symbols for shared in _shared(each)[1])
        return None if varies else _added([each], total)
    count = scope.poly(bind(Op.SUM, index, domain, ONE))
    if any(mentions(value, index) for value in (*each.parameters, each.scale, each.shift)):
        return None
    rises = scope.knows_sign(Op.GT, each.scale)
    if not rises and not scope.knows_sign(Op.LT, each.scale):
        return None
    if _is_exponential(each) and not rises:
        return each.mapped(quotient(UNIT, count), each.shift - quotient(each.shift, count))
    if each.name == "Beta" and all(parameter.value == 1 for parameter in each.parameters):
        return Affine("Beta", (count, UNIT) if rises else (UNIT, count), each.scale, each.shift)
    return None
