"""Hiding the parts of a term that a rule need not look into.

A normal form would multiply out every definition, indicator and bracket. So each such part is first
hidden behind an unknown function of the variables in it, and is put back afterwards.
"""

from collections.abc import Callable
from enum import Enum, auto

from proofcheck.checking.legible import legible
from proofcheck.deriving.places import ARITHMETIC, PLAIN_MOMENTS, flattened, meaning
from proofcheck.terms.binding import (
    at_outcome,
    is_family_member,
    map_children,
    random_variables,
    substitute,
)
from proofcheck.terms.build import (
    ANYTHING,
    ONE,
    REAL,
    add,
    conjuncts,
    expect,
    indicator,
    make,
    mul,
    symbol,
)
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.term import Kind, Sort, Term
from proofcheck.terms.unfold import unfold

_FIRST_MASK = 7 * 10**9  # a serial that no other name has


class Grain(Enum):
    """How far into an integrand a rule may look."""

    WHOLE = auto()  # only to see whether it is an expectation itself
    TERMS = auto()  # its terms, and their factors
    FINE = auto()  # brackets, powers and definitions are multiplied out


def freed(term: Term) -> Term:
    """Its random variables may take any value, so that none is written out value by value."""
    return substitute(term, {name: _free(name) for name in term.symbols if name.random})


def _free(name: Term) -> Term:
    return name.with_args((REAL, *name.args[1:])) if name.data.kind is Kind.RANDOM else name


class Masks:
    def __init__(self, grain: Grain, key: Callable[[Term], Term]) -> None:
        self._grain, self._key = grain, key
        self._masks: dict[Term, Term] = {}  # by the key of what each hides
        self._hidden: dict[Term, tuple[Term, tuple[Term, ...]]] = {}  # with its variables
        self._variables: dict[Term, Term] = {}  # as they were declared

    def moment(self, term: Term) -> Term:
        *bodies, conditions = term.args
        if term.op is Op.PROBABILITY:
            events = bodies if self._grain is Grain.WHOLE else conjuncts(bodies[0])
            product = mul(*(self._mask(indicator(event)) for event in events))
            return expect(product, self._conditions(conditions))
        return unfold(make(term.op, *map(self._integrand, bodies), self._conditions(conditions)))

    def sums(self, term: Term) -> Term:
        """Only its arithmetic shows, and not that of its divisors."""
        if term.op is Op.NUMBER:
            return term
        if term.op is Op.DIV or (term.op is Op.POW and _is_whole(term.args[1])):
            return term.with_args((self.sums(term.args[0]), self._factors(term.args[1])))
        if term.op in (Op.ADD, Op.MUL, Op.NEG):
            return term.with_args([self.sums(arg) for arg in term.args])
        return self._mask(term)

    def restored(self, normal: Term) -> Term:
        return self._unmasked(legible(self._in_order(normal)))

    def _factors(self, term: Term) -> Term:
        if term.op is Op.MUL or (term.op is Op.POW and _is_whole(term.args[1])):
            return term.with_args([self._factors(arg) for arg in term.args])
        return term if term.op is Op.NUMBER else self._mask(term)

    def _integrand(self, term: Term) -> Term:
        inner, is_fine = meaning(term), self._grain is Grain.FINE
        if self._grain is Grain.WHOLE:
            return self.moment(inner) if inner.op in PLAIN_MOMENTS else self._mask(term)
        is_opened = is_fine or inner.op is Op.ADD or inner.contains(Op.SUM)
        if is_opened and inner.random and inner.op in (*ARITHMETIC, Op.SUM):
            term = inner
        if term.op is Op.NUMBER:
            return term
        if not term.random and term.op is not Op.NEG:
            return self._factors(term)
        if term.op is Op.SUM and not term.args[0].random:
            return map_children(term, lambda p: self._integrand(p) if p.sort is Sort.VALUE else p)
        if term.op is Op.DIV:
            return term.with_args((self._integrand(term.args[0]), self._factors(term.args[1])))
        if term.op is Op.MUL and not is_fine and sum(arg.random for arg in term.args) > 1:
            return self._factors(term)
        if term.op in (Op.ADD, Op.MUL, Op.NEG):
            return term.with_args([self._integrand(arg) for arg in term.args])
        if term.op is Op.POW and is_fine and _is_whole(term.args[1]):
            return term.with_args((self._integrand(term.args[0]), term.args[1]))
        return self._mask(term)

    def _conditions(self, conditions: Term) -> Term:
        """An event is hidden as the value 1 of its indicator."""
        return conditions.with_args(
            [
                given.with_args([self.variable(side) for side in given.args])
                if given.op is Op.VALUE
                else make(Op.VALUE, self._mask(indicator(given)), ONE)
                for given in conditions.args
            ]
        )

    def variable(self, term: Term) -> Term:
        self._variables.update({_free(name): name for name in term.symbols if name.random})
        return freed(unfold(term))

    def _mask(self, term: Term) -> Term:
        key = self._key(term)
        if key not in self._masks:
            bound = (name for name in term.symbols if name.data.serial < 0)
            variables = (*random_variables(unfold(term)), *bound)
            variables = tuple(v for v in variables if not v.is_function) or variables
            name = symbol(
                "g", Kind.FIXED, REAL, [ANYTHING] * len(variables), _FIRST_MASK + len(self._hidden)
            )
            self._hidden[name] = term, variables
            arguments = map(self.variable, variables)
            self._masks[key] = make(Op.APPLY, name, *arguments) if variables else name
        return self._masks[key]

    def _unmasked(self, term: Term) -> Term:
        name = term.args[0] if term.op is Op.APPLY else term
        if name in self._hidden:
            hidden, variables = self._hidden[name]
            values = map(self._unmasked, term.args[1:] if variables else ())
            moved = {old: new for old, new in zip(variables, values, strict=True) if old is not new}
            if any(old.random and not is_family_member(old) for old in moved):
                return at_outcome(hidden, moved)
            return substitute(hidden, moved)
        if term.op is Op.SYMBOL:
            return self._variables.get(term, term)
        term = flattened(map_children(term, self._unmasked))
        if term.op is Op.VALUE and term.args[0].op is Op.INDICATOR and term.args[1] is ONE:
            return term.args[0].args[0]
        return term

    def _in_order(self, term: Term) -> Term:
        """Terms and factors come as their parts first came, with constant factors in front."""
        term = map_children(term, self._in_order)
        if term.op is Op.MUL:
            return mul(
                *sorted(term.args, key=lambda factor: (self._weight(factor), self._rank(factor)))
            )
        if term.op is Op.COVARIANCE:
            return term.with_args((*sorted(term.args[:2], key=self._rank), term.args[2]))
        if term.op is Op.ADD:
            return add(
                *sorted(term.args, key=lambda part: (self._rank(part), _count_of_means(part)))
            )
        return term

    def _weight(self, factor: Term) -> tuple[bool, bool, bool]:
        hidden = [self._hidden[name][0] for name in factor.symbols if name in self._hidden]
        is_moment = any(part.contains(*MOMENTS, Op.SUM) for part in (factor, *hidden))
        return factor.op is not Op.NUMBER, factor.contains(*MOMENTS) or factor.random, is_moment

    def _rank(self, term: Term) -> list[int]:
        if term.op is Op.SYMBOL:
            if term.data.serial < 0:  # outer indices before inner ones
                return [2 * _FIRST_MASK - term.data.serial]
            return [term.data.serial] if term in self._hidden else []
        times = int(abs(term.args[1].data)) if term.op is Op.POW and _is_whole(term.args[1]) else 1
        return sorted(rank for arg in term.args for rank in self._rank(arg) * min(times, 9))


def _count_of_means(term: Term) -> int:
    return sum(part.op is Op.EXPECT for part in term.subterms())


def _is_whole(term: Term) -> bool:
    return term.op is Op.NUMBER and term.data.q == 1
