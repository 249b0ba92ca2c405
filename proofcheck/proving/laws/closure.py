"""Sums, squares and extremes of independent variables that again have a named law."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import fmpq

from proofcheck.proving.algebra.factoring import cancelled
from proofcheck.proving.algebra.polynomial import NOUGHT, UNIT, Monomial, Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.univariate import mentions, new_variable, quotient
from proofcheck.proving.dependence import are_independent
from proofcheck.proving.laws.stated import unconditional_law
from proofcheck.terms.binding import bind, instance
from proofcheck.terms.build import ONE, add, expect, mul, ne
from proofcheck.terms.laws import has_valid_parameters
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term

# The parameter that adds up in a sum of independent variables. Any other must be shared.
_ADDITIVE = {"Normal": (0, 1), "Poisson": (0,), "Binomial": (0,), "Gamma": (0,)}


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
        if self.name == "Beta" and scale and scale.ordered()[0][1] < 0:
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
    parts = [_of_a_monomial(monomial, scope) for monomial in groups]
    laws = [p.mapped(weight) for p, weight in zip(parts, groups.values(), strict=True) if p]
    if not laws or len(laws) < len(parts):
        return None
    total: Affine | None = laws[0]
    if len(laws) > 1:
        total = _added(laws, Poly.sum)
        if not _are_independent([monomial_term(monomial) for monomial in groups], scope):
            return None
    if total is None or not scope.knows(has_valid_parameters(total.law)):
        return None
    return total.mapped(UNIT, shift)


def _are_independent(terms: Sequence[Term], scope: Scope) -> bool:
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
    [(atom, times), *others] = monomial
    if others or times not in (1, 2):
        return None
    if times == 2:
        root = _of_a_monomial(((atom, 1),), scope)
        if root is None or root.name != "Normal" or root.parameters[0]:
            return None
        return Affine("Gamma", (UNIT * fmpq(1, 2), UNIT), root.parameters[1] * 2)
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
    return exponential if _are_independent(atom.args, scope) else None


def _over_a_family(atom: Term, scope: Scope) -> Affine | None:
    domain = atom.args[0]
    index, inside = new_variable(domain, scope, atom)
    body = instance(atom, index)
    each = derived_law(inside.poly(body), inside)
    if each is None or "independence" not in scope.setting.rules:
        return None
    if not _are_mutually_independent(atom, index, inside):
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


def _are_mutually_independent(atom: Term, index: Term, inside: Scope) -> bool:
    """The terms read different members of one independent family, which makes pairs enough."""
    families = {used for used in atom.args[-1].symbols if used.random}
    kinds = (Op.IID, Op.INDEPENDENT_FAMILY)
    if not any(f.op in kinds and {f.args[0]} == families for f in inside.knowledge.about_laws):
        return False
    other, both = new_variable(atom.args[0], inside, atom)
    apart = both.assuming(ne(index, other))
    return are_independent([instance(atom, index)], [instance(atom, other)], (), apart)
