"""Linearity, and the factors that pick out one term of a sum."""

from proofcheck.proving.algebra.conditions import compares_values, solved_for
from proofcheck.proving.algebra.polynomial import Poly, is_switch, monomial_term
from proofcheck.proving.dependence import are_determined, held_variables
from proofcheck.proving.sums.domains import is_opaque
from proofcheck.proving.sums.indexed import Indexed, only_if
from proofcheck.terms.build import (
    ONE,
    ZERO,
    add,
    conjuncts,
    expect,
    ge,
    indicator,
    le,
    make,
    mul,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def split(total: Indexed) -> Poly | None:
    """Afterwards each sum is of one monomial, all of whose factors vary with the index."""
    groups = total.poly.separated(total.varies)
    if [monomial_term(varying) for varying in groups] == [total.body]:
        return None
    scope = total.scope
    # A divisor may be 0 if no term uses it, and must then not cancel: `sum(1/n)` at n = 0.
    return Poly.sum(
        scope.weighted(scope.poly(total.with_body(monomial_term(varying))), weight)
        for varying, weight in groups.items()
    )


def count(total: Indexed) -> Term | None:
    if total.body is not ONE:
        return None
    if total.domain.op is not Op.RANGE:
        return make(Op.CARD, total.domain) if is_opaque(total.domain) else None
    low, high = total.domain.args
    return only_if(le(low, add(high, ONE)), add(sub(high, low), ONE), total.scope)


def needless_switch(total: Indexed) -> Term | None:
    """A guard with nothing to guard is an indicator, and `sum(p log p if p > 0)` needs none."""
    if any(times < 0 for _, times in total.factors):
        return None
    for switch in (atom for atom, _ in total.factors if is_switch(atom)):
        test, rest = switch.args[0], total.without(switch)
        if switch.op is Op.IF and total.inside.knows_defined(mul(indicator(test), rest)):
            return total.with_body(mul(indicator(test), rest))
        if test.op in (Op.GT, Op.NE) and test.args[1] is ZERO and test.args[0] in total.poly.atoms:
            is_needless = test.op is Op.NE or total.knows_each(ge(*test.args))
            return total.with_body(rest) if is_needless else None
    return None


def pinned_at(switch: Term, index: Term) -> Term | None:
    """The one value of the index at which the atom, if it is a switch, can be on."""
    for test in conjuncts(switch.args[0])[:1] if is_switch(switch) else ():
        is_equation = compares_values(test, [Op.EQ])
        if is_equation and (value := solved_for(test, index)) is not None:
            return value.term()
    return None


def kronecker_delta(total: Indexed) -> Term | None:
    for switch, _ in total.factors:
        if (value := pinned_at(switch, total.index)) is not None:
            return only_if(total.has(value), total.at(value), total.scope)
    return None


def masses_in(term: Term, index: Term) -> dict[Term, Term]:
    """The expectations in it that are confined to `X = index`, each with its X."""
    found: dict[Term, Term] = {}
    for part in term.subterms():
        if part.op is Op.EXPECT and not part.loose and index not in part.args[1].symbols:
            integrand = part.args[0]
            for factor in integrand.args if integrand.op is Op.MUL else (integrand,):
                value = pinned_at(factor, index)
                if value is not None and value.random:
                    found.setdefault(part, value)
    return found


def over_the_values(total: Indexed) -> Term | None:
    """`sum(f(x) P(X = x))` is `E[f(X)]`. A sum that is not linear in such chances stays a sum."""
    for mass, variable in masses_in(total.body, total.index).items():
        if (mass, 1) not in total.factors or total.domain.random:
            continue
        rest, (integrand, conditions) = total.without(mass), mass.args
        if masses_in(rest, total.index):
            return None
        if are_determined([rest], held_variables(conditions), total.scope):
            there = mul(total.at(variable, integrand), total.at(variable, rest))
            return expect(only_if(total.has(variable), there, total.scope.averaged()), conditions)
    return None
