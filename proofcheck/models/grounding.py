"""Terms written out on a `Space`, so that only arithmetic on its unknowns is left.

An undefined term gets an arbitrary value, so ground `defined(term)` beside it. Whatever cannot be
written out raises `CannotTell`. Expectations and laws are in `grounding_laws`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from proofcheck.models import folding
from proofcheck.models.arithmetic import OPERATIONS, ORDERS
from proofcheck.models.evaluate import Meter
from proofcheck.models.folding import branch, case_by_case, first_of, is_constant, one_if, ordered
from proofcheck.models.model import Unlisted, is_function
from proofcheck.models.space import Space
from proofcheck.models.values import CannotTell, as_term, as_value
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
from proofcheck.terms.term import Kind, Sort, Term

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


class Grounder:
    """Grounds everything but probability."""

    def __init__(self, space: Space, meter: Meter) -> None:
        self.space, self.meter = space, meter
        self._done: dict[tuple[Term, Place], Term] = {}
        self._quantified: list[Term] = []

    def ground(self, term: Term, at: Place) -> Term:
        if not term.args and term.op is not Op.BOUND:
            return term
        bound = at.bound[: term.loose]
        at = Place(at.outcome, bound, at.null) if term.random else Place(0, bound)
        result = self._done.get((term, at))
        if result is None:
            self.meter.spend(1 + len(term.args))
            result = self._done[term, at] = self._written_out(term, at)
        return result

    def _written_out(self, term: Term, at: Place) -> Term:
        op, args = term.op, term.args
        match op:
            case Op.BOUND:
                return at.bound[int(term.data)]
            case Op.SYMBOL if term.random and not is_function(term):
                return self.space.columns[term, ()][at.outcome]
            case Op.SYMBOL if term in self.space.scalars:
                return self.space.scalars[term]
            case Op.APPLY:
                arguments = [self.ground(arg, at) for arg in args[1:]]
                return case_by_case(arguments, lambda known: self._applied(args[0], known, at))
            case Op.CHOICE:
                return self._choice(term, at)
            case Op.IF:
                condition = self.ground(args[0], at)
                if is_constant(condition):
                    return self.ground(args[1 if condition is TRUE else 2], at)
                return branch(condition, self.ground(args[1], at), self.ground(args[2], at))
            case Op.AND | Op.OR | Op.IMPLIES:
                return self._connective(term, at)
            case Op.IN:
                return self.contains(self.ground(args[0], at), args[1], at)
            case Op.SUBSET:
                return self._inclusion(args[0], args[1], at)
            case Op.EQ | Op.NE if args[0].sort is Sort.SET:
                same = all_of(
                    self._inclusion(args[0], args[1], at), self._inclusion(args[1], args[0], at)
                )
                return same if op is Op.EQ else negate(same)
            case Op.FORALL | Op.EXISTS:
                return self._quantifier(
                    op, args[0], at, lambda x: self.ground(args[1], at.binding(x))
                )
            case Op.AT:
                value = self.ground(args[0], at)
                return case_by_case([value], lambda x: self.ground(args[1], at.binding(x[0])))
            case Op.CARD:
                return folding.total(one_if(guard) for _, guard in self.listed(args[0], at))
            case Op.SUM | Op.PRODUCT | Op.MINIMUM | Op.MAXIMUM:
                return self._big_operator(term, at)
        if op not in _PLAIN:
            raise CannotTell(f"{op.name.lower()} cannot be written out on a finite model")
        return self._plain(op, tuple([self.ground(arg, at) for arg in args]))

    def _plain(self, op: Op, args: tuple[Term, ...]) -> Term:
        match op:
            case Op.ADD:
                return folding.total(args)
            case Op.MUL:
                return folding.times(args)
            case Op.XLOG:
                return folding.times((args[0], folding.operation(Op.LOG, args[1:])))
            case Op.INDICATOR:
                return one_if(args[0])
            case Op.NOT:
                return negate(args[0])
            case Op.EQ | Op.IFF:
                return self.equal(*args)
            case Op.NE:
                return negate(self.equal(*args))
        ranks = self.space.ranked(args)
        if ranks and op in ORDERS:
            return ordered(op, *map(number, ranks))
        if ranks and op in (Op.MIN, Op.MAX):
            return args[ranks.index(min(ranks) if op is Op.MIN else max(ranks))]
        return ordered(op, *args) if op in ORDERS else folding.operation(op, args)

    def equal(self, left: Term, right: Term) -> Term:
        if left is right:
            return TRUE
        if left.sort is Sort.CONDITION:
            return branch(left, right, negate(right))
        for one, other in ((left, right), (right, left)):
            if one.op is Op.IF and (folding.is_tree(one) or folding.is_labelled(one)):
                self.meter.spend(2)
                return branch(one.args[0], *(self.equal(arm, other) for arm in one.args[1:]))
        owners = self.space.owners
        if owners.get(left) is not owners.get(right):
            raise CannotTell("a point of an unspecified set is compared with something outside it")
        if is_constant(left) and is_constant(right):
            return FALSE
        if self.space.ranked((left, right)):
            return FALSE
        return folding.decided(Term(Op.EQ, (left, right)))

    def _connective(self, term: Term, at: Place) -> Term:
        join, decisive = (all_of, FALSE) if term.op is Op.AND else (any_of, TRUE)
        parts = []
        for place, arg in enumerate(term.args):
            part = self.ground(arg, at)
            parts.append(negate(part) if term.op is Op.IMPLIES and place == 0 else part)
            if parts[-1] is decisive:
                break
        return join(*parts)

    # Functions and choices.

    def _applied(self, function: Term, arguments: tuple[Term, ...], at: Place) -> Term:
        space = self.space
        if function.random:
            return self._family_member(function, arguments, at)
        if function in space.formulas:
            return self.ground(space.formulas[function], Place(0, arguments))
        known = space.entries.get((function, arguments))
        if known is not None:
            return known
        if function in space.defaults:
            table = [(key[1], value) for key, value in space.entries.items() if key[0] is function]
            return self._looked_up(table, arguments, space.defaults[function])
        domains = [self.members(domain, Place()) for domain in function.args[1:]]
        for argument, domain in zip(arguments, domains, strict=True):
            if domain is None and folding.is_labelled(argument):
                raise CannotTell("a function on an unspecified domain is applied to a point")
        is_table = all(
            domain is not None and all(is_constant(value) for value, _ in domain)
            for domain in domains
        )
        pairs = zip(arguments, function.args[1:], strict=True)
        inside = all_of(*(self.contains(argument, domain, Place()) for argument, domain in pairs))
        if inside is FALSE:
            return ZERO
        if is_table and all(map(is_constant, arguments)):
            value = self.some_member((function, arguments), function.args[0], (), inside)
        elif is_table and len(arguments) == 1 and domains[0]:
            table = [((x,), self._applied(function, (x,), at)) for x, _ in domains[0]]
            return self._looked_up(table[:-1], arguments, table[-1][1])
        elif is_table:
            raise CannotTell("a table is read at an unknown place")
        else:
            value = self.some_member(function, function.args[0], arguments, inside)
        if not self._are_quantified(arguments):
            space.entries[function, arguments] = value
        return value

    def _family_member(self, family: Term, arguments: tuple[Term, ...], at: Place) -> Term:
        columns = self.space.columns
        if all(map(is_constant, arguments)):
            cell = (family, tuple(map(as_value, arguments)))
            if cell in columns:
                return columns[cell][at.outcome]
            inside = (
                self.contains(*pair, Place())
                for pair in zip(arguments, family.args[1:], strict=True)
            )
            if all_of(*inside) is FALSE:
                return FALSE if family.sort is Sort.CONDITION else ZERO
            raise Unlisted(cell)
        table = [
            (tuple(map(as_term, cell[1])), column[at.outcome])
            for cell, column in columns.items()
            if cell[0] is family
        ]
        if not table or not self.lists_enough_of(family):
            raise CannotTell("an infinite family is read at an unknown index")
        return self._looked_up(table[1:], arguments, table[0][1])

    def lists_enough_of(self, family: Term) -> bool:
        """Whether the first listed member can stand for any that is not listed."""
        return all(self.members(domain, Place()) is not None for domain in family.args[1:])

    def _looked_up(
        self, table: list[tuple[tuple[Term, ...], Term]], arguments: Sequence[Term], default: Term
    ) -> Term:
        self.meter.spend(len(table))
        return first_of(
            ((all_of(*map(self.equal, arguments, key)), v) for key, v in table), default
        )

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

    def _choice(self, term: Term, at: Place) -> Term:
        members = self.listed(term.args[0], at)
        arguments = tuple([self.ground(arg, at) for arg in term.args[1:]])
        if all(map(is_constant, arguments)):
            value = self._pick((term.data, arguments), members, ())
        else:
            numeric = [one_if(arg) if arg.sort is Sort.CONDITION else arg for arg in arguments]
            value = self._pick((term.data, len(arguments)), members, numeric)
        if not self._are_quantified([value, *arguments]):
            self.space.choices[term.data, arguments] = value
        return value

    # Sets.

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

    def _big_operator(self, term: Term, at: Place) -> Term:
        members = self.listed(term.args[0], at)
        values = [(guard, self.ground(term.args[1], at.binding(x))) for x, guard in members]
        if term.op in (Op.SUM, Op.PRODUCT):
            unit, join = (0, folding.total) if term.op is Op.SUM else (1, folding.times)
            return join(branch(guard, value, number(unit)) for guard, value in values)
        if not values:
            return ZERO
        spare = first_of(values[:-1], values[-1][1])
        options = tuple(dict.fromkeys(branch(guard, value, spare) for guard, value in values))
        op = Op.MIN if term.op is Op.MINIMUM else Op.MAX
        return self._plain(op, options) if len(options) > 1 else options[0]


_PLAIN = frozenset(
    {*OPERATIONS, *ORDERS, Op.ADD, Op.MUL, Op.XLOG, Op.INDICATOR, Op.NOT, Op.EQ, Op.NE, Op.IFF}
)
