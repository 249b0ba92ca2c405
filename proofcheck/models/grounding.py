"""Terms written out on a `Space`, so that only arithmetic on its unknowns is left.

An undefined term gets an arbitrary value, so ground `defined(term)` beside it. Whatever cannot be
written out raises `CannotTell`. Expectations and laws are in `grounding_laws`.
"""

from collections.abc import Sequence

from proofcheck.models import folding
from proofcheck.models.arithmetic import OPERATIONS, ORDERS
from proofcheck.models.evaluate import Meter
from proofcheck.models.folding import branch, case_by_case, first_of, is_constant, one_if, ordered
from proofcheck.models.grounding_sets import Place, SetGrounder
from proofcheck.models.model import Unlisted
from proofcheck.models.space import Space
from proofcheck.models.values import CannotTell, as_term, as_value
from proofcheck.terms.build import (
    FALSE,
    TRUE,
    ZERO,
    all_of,
    any_of,
    negate,
    number,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term


class Grounder(SetGrounder):
    """Grounds everything but probability."""

    def __init__(self, space: Space, meter: Meter) -> None:
        super().__init__(space, meter)
        self._done: dict[tuple[Term, Place], Term] = {}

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
            case Op.SYMBOL if term.random and not term.is_function:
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
