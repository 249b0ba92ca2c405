"""Sets written out on a `Space`: their members, membership, and quantifiers over them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from proofcheck.models import folding
from proofcheck.models.evaluate import Meter
from proofcheck.models.folding import case_by_case, first_of, is_constant, ordered
from proofcheck.models.space import Space
from proofcheck.models.values import CannotTell
from proofcheck.terms.binding import bind
from proofcheck.terms.build import (
    ANYTHING,
    FALSE,
    INT,
    TRUE,
    ZERO,
    all_of,
    any_of,
    implies,
    is_infinite,
    member,
    negate,
    number,
    symbol,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import enclosing, holds_integers, is_inhabited, is_integer
from proofcheck.terms.term import Kind, Term

_LONGEST_RANGE = 200
MOST_OPTIONS = 12  # a value from a larger set is an unknown number, not a choice among constants


class Place(NamedTuple):
    """Where a term is read."""

    outcome: int = 0
    bound: tuple[Term, ...] = ()  # the enclosing binders' variables, innermost first
    null: bool = False  # whether the outcome matters even if its weight is zero

    def binding(self, value: Term) -> "Place":
        return Place(self.outcome, (value, *self.bound), self.null)


class Member(NamedTuple):
    """A set's members are the values whose guards hold, and those are distinct."""

    value: Term
    guard: Term = TRUE


class SetGrounder(ABC):
    def __init__(self, space: Space, meter: Meter) -> None:
        self.space, self.meter = space, meter
        self._quantified: list[Term] = []

    @abstractmethod
    def ground(self, term: Term, at: Place) -> Term: ...

    @abstractmethod
    def equal(self, left: Term, right: Term) -> Term: ...

    def listed(self, domain: Term, at: Place) -> list[Member]:
        members = self.members(domain, at)
        if members is None:
            raise CannotTell("a set is infinite, or its size is not a count")
        return members

    def members(self, domain: Term, at: Place) -> list[Member] | None:
        args = domain.args
        self.meter.spend(1)
        match domain.op:
            case Op.SYMBOL:
                return list(map(Member, self.space.sets[domain]))
            case Op.SET:
                return self._distinct([Member(self.ground(arg, at)) for arg in args])
            case Op.RANGE:
                low, high = self._between(domain, at).args
                if low.op is Op.NUMBER is high.op and high.data - low.data < _LONGEST_RANGE:
                    points = range(int(low.data.ceil()), int(high.data.floor()) + 1)
                    return [Member(number(point)) for point in points]
            case Op.UNION:
                parts = [self.members(part, at) for part in args]
                if None not in parts:
                    return self._distinct([each for part in parts for each in part or ()])
            case Op.FILTER | Op.ARGMIN | Op.ARGMAX | Op.INTERSECTION | Op.DIFFERENCE:
                pool = self.members(args[0], at)
                if pool is not None:
                    kept = [Member(x, all_of(g, self._passes(x, domain, at))) for x, g in pool]
                    return [each for each in kept if each.guard is not FALSE]
        return None

    def _distinct(self, members: list[Member]) -> list[Member]:
        self.meter.spend(len(members) ** 2 // 8)
        kept: list[Member] = []
        for value, guard in members:
            repeats = [all_of(other.guard, self.equal(value, other.value)) for other in kept]
            kept.append(Member(value, all_of(guard, negate(any_of(*repeats)))))
        return [each for each in kept if each.guard is not FALSE]

    def _between(self, domain: Term, at: Place) -> Term:
        return domain.with_args([e if is_infinite(e) else self.ground(e, at) for e in domain.args])

    def _passes(self, value: Term, domain: Term, at: Place) -> Term:
        """Whether a member of the set's first argument is in the set."""
        pool, *rest = domain.args
        if domain.op is Op.INTERSECTION:
            return all_of(*(self.contains(value, part, at) for part in rest))
        if domain.op is Op.DIFFERENCE:
            return negate(self.contains(value, rest[0], at))

        def body(point: Term) -> Term:
            return case_by_case([point], lambda x: self.ground(rest[0], at.binding(x[0])))

        if domain.op is Op.FILTER:
            return body(value)
        order = Op.GE if domain.op is Op.ARGMAX else Op.LE
        return self._quantifier(Op.FORALL, pool, at, lambda x: ordered(order, body(value), body(x)))

    def contains(self, value: Term, domain: Term, at: Place) -> Term:
        match domain.op:
            case Op.ANYTHING:
                return TRUE
            case Op.SYMBOL | Op.SET:
                return any_of(*(self.equal(value, other) for other, _ in self._all(domain, at)))
            case Op.UNION:
                return any_of(*(self.contains(value, part, at) for part in domain.args))
            case Op.FILTER | Op.ARGMIN | Op.ARGMAX | Op.INTERSECTION | Op.DIFFERENCE:
                inside = self.contains(value, domain.args[0], at)
                return (
                    inside if inside is FALSE else all_of(inside, self._passes(value, domain, at))
                )
            case Op.RANGE | Op.INTERVAL:
                return case_by_case([value], lambda x: self._within(x[0], domain, at))
        raise CannotTell("a set cannot be written out on a finite model")

    def _all(self, domain: Term, at: Place) -> list[Member]:
        if domain.op is Op.SYMBOL:
            return self.listed(domain, at)
        return [Member(self.ground(arg, at)) for arg in domain.args]

    def _within(self, value: Term, domain: Term, at: Place) -> Term:
        if folding.is_labelled(value):
            raise CannotTell("the points of a set are used as numbers")
        low, high = self._between(domain, at).args
        with_low, with_high = domain.data or (True, True)
        whole = domain.op is Op.INTERVAL or is_integer(value)
        return all_of(
            TRUE if whole else FALSE if is_constant(value) else member(value, INT),
            TRUE if is_infinite(low) else ordered(Op.LE if with_low else Op.LT, low, value),
            TRUE if is_infinite(high) else ordered(Op.LE if with_high else Op.LT, value, high),
        )

    def _inclusion(self, inner: Term, outer: Term, at: Place) -> Term:
        return self._quantifier(Op.FORALL, inner, at, lambda x: self.contains(x, outer, at))

    def _quantifier(self, op: Op, domain: Term, at: Place, body: Callable[[Term], Term]) -> Term:
        guarded, join = (implies, all_of) if op is Op.FORALL else (all_of, any_of)
        members = self.members(domain, at)
        if members is not None:
            return join(*(guarded(guard, body(value)) for value, guard in members))
        universe = INT if enclosing(domain).op is Op.RANGE else ANYTHING
        variable = symbol("x", Kind.FIXED, universe, serial=-1 - len(self._quantified))
        self._quantified.append(variable)
        try:
            inside = guarded(self.contains(variable, domain, at), body(variable))
        finally:
            self._quantified.pop()
        return bind(op, variable, universe, inside) if variable in inside.symbols else inside

    def _are_quantified(self, terms: Sequence[Term]) -> bool:
        return any(variable in term.symbols for variable in self._quantified for term in terms)

    def some_member(
        self, key: object, domain: Term, arguments: Sequence[Term] = (), exists: Term = TRUE
    ) -> Term:
        """An unknown member of the domain, which may be empty unless `exists` holds."""
        members = self.members(domain, Place())
        if members is not None and len(members) <= MOST_OPTIONS:
            value = self._pick(key, members, arguments)
            fact = any_of(*(guard for _, guard in members))
        elif domain.op in (Op.INTERVAL, Op.RANGE, Op.ANYTHING) and not domain.symbols:
            is_empty = self.ground(is_inhabited(domain), Place()) is not TRUE
            value = self.space.unknown(key, ANYTHING if is_empty else domain, arguments)
            fact = self.contains(value, domain, Place()) if is_empty else TRUE
        else:
            universe = INT if holds_integers(domain) else ANYTHING
            value = self.space.unknown(key, universe, arguments)
            fact = self.contains(value, domain, Place())
        if not self._are_quantified(arguments):
            self.space.facts.append(implies(exists, fact))
        return value

    def _pick(self, key: object, members: list[Member], arguments: Sequence[Term]) -> Term:
        """Any one whose guard holds."""
        if not members:
            return ZERO
        if all(guard is TRUE for _, guard in members):
            return self.space.one_of(key, [value for value, _ in members], arguments)
        preferred = [
            (all_of(guard, self.space.unknown((key, "prefer", place), None, arguments)), value)
            for place, (value, guard) in enumerate(members)
            if place
        ]
        allowed = [(guard, value) for value, guard in members[:-1]]
        return first_of(preferred + allowed, members[-1].value)
