"""A normal sum, product or extremum over a finite domain, opened at its index."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from proofcheck.proving.algebra.polynomial import Monomial, Poly
from proofcheck.proving.algebra.scope import Rewrite, Scope
from proofcheck.terms.binding import bind, from_outside
from proofcheck.terms.build import ONE, TRUE, ZERO, if_else, le, make, member
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import enclosing, is_finite, is_inhabited, lies_in, values_of
from proofcheck.terms.term import Term

_MOST_NAMED = 6


@dataclass
class Indexed:
    atom: Term
    scope: Scope
    index: Term
    body: Term
    inside: Scope  # the scope of the body

    @staticmethod
    def of(atom: Term, scope: Scope) -> "Indexed":
        return Indexed(atom, scope, *scope.open(atom))

    @property
    def domain(self) -> Term:
        return self.atom.args[0]

    @cached_property
    def poly(self) -> Poly:
        return Poly.read(self.body)

    @property
    def factors(self) -> Monomial:
        """Of a body that is a plain monomial, as that of a normal sum is. Otherwise none."""
        terms = list(self.poly.terms.items())
        return terms[0][0] if len(terms) == 1 and terms[0][1] == 1 else ()

    @property
    def inhabited(self) -> Term:
        """That the domain has a member. The ends of a normal range are whole."""
        return le(*self.domain.args) if self.domain.op is Op.RANGE else is_inhabited(self.domain)

    @property
    def count(self) -> Term:
        return self.with_body(ONE, op=Op.SUM)

    def has(self, value: Term) -> Term:
        """That the domain holds it. `f(i)` is declared to lie there even if there is no room."""
        is_declared = value.op is not Op.SYMBOL and lies_in(value, self.domain) is TRUE
        return self.inhabited if is_declared else member(value, self.domain)

    def varies(self, term: Term) -> bool:
        return self.index in term.symbols

    def at(self, value: Term, part: Term | None = None) -> Term:
        """The body, or a part of it, at a value of the index."""
        return from_outside(part or self.body, self.index, value)

    def without(self, factor: Term) -> Term:
        """The monomial body with one power of the factor taken out."""
        lowered = {atom: times - (atom is factor) for atom, times in self.factors}
        return Poly.product(lowered).term()

    def with_body(self, body: Term, domain: Term | None = None, op: Op | None = None) -> Term:
        return bind(op or self.atom.op, self.index, domain or self.domain, body)

    def over(self, low: Term, high: Term, body: Term | None = None) -> Term:
        return self.with_body(body or self.body, make(Op.RANGE, low, high))

    def line(self, normal: Term) -> tuple[Poly, Poly] | None:
        """Its slope and intercept as a function of the index."""
        return Poly.read(normal).linear_in(self.index) if self.varies(normal) else None

    def knows_each(self, condition: Term) -> bool:
        return self.inside.knows(condition)


IndexedRewrite = Callable[[Indexed], Term | Poly | None]


def in_turn(*rewrites: IndexedRewrite) -> Rewrite:
    """One rewrite that opens a binder over a finite domain, and takes the first that applies."""

    def rewrite(atom: Term, scope: Scope) -> Term | Poly | None:
        if not is_finite(atom.args[0]):
            return None
        indexed = Indexed.of(atom, scope)
        results = (each(indexed) for each in rewrites)
        return next((r for r in results if r is not None and r is not atom), None)

    return rewrite


def is_plain_sum(atom: Term) -> bool:
    return _is_plain(atom, Op.SUM)


def _is_plain(atom: Term, op: Op) -> bool:
    return atom.op is op and is_finite(atom.args[0]) and not atom.args[0].random


def finite_binders(atoms: Iterable[Term], op: Op, scope: Scope) -> list[Indexed]:
    """Those over a domain that is not random, each opened by itself.

    Its index may have the name of a variable that only other terms mention. To read those at the
    index, use `finite_binders_in_scope`.
    """
    # A question about the body may bring the atom up again, and must then find itself under way.
    return [Indexed.of(a, scope.without_idle_variables(a)) for a in atoms if _is_plain(a, op)]


def finite_binders_in_scope(atoms: Iterable[Term], op: Op, scope: Scope) -> list[Indexed]:
    """The same, each with an index that is named apart from every variable of the scope."""
    return [Indexed.of(atom, scope) for atom in atoms if _is_plain(atom, op)]


def named_members(big: Indexed, atoms: Iterable[Term]) -> list[Term]:
    """Terms in the atoms at which the body is worth reading. They may lie outside the domain."""
    heads = {part.args[0] for part in big.body.subterms() if part.op is Op.APPLY}
    whole = enclosing(big.domain)
    found: dict[Term, None] = {}
    for atom in atoms:
        for part in atom.subterms():
            values = list(part.args[1:]) if part.op is Op.APPLY and part.args[0] in heads else []
            is_function = part.is_function
            if not is_function and enclosing(values_of(part)) is whole:
                values.append(part)
            found.update({v: None for v in values if not v.loose and atom.random >= v.random})
    return list(found)[:_MOST_NAMED]


def only_if(condition: Term, value: Term, scope: Scope, otherwise: Term = ZERO) -> Term:
    return value if scope.knows(condition) else if_else(condition, value, otherwise)


def has_guard(term: Term) -> bool:
    """Whether a switch in the normal term may be all that keeps another factor from mattering."""
    return term.contains(Op.IF)
