"""What kind of thing a value is: a number, a label, or a member of a declared set."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from proofcheck.terms.build import REAL, conjuncts, number
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Sort, Term

# A type lists where a value may come from: NUMBERS, LABELS or declared sets. Empty is unknown.
Type = frozenset[Term]
NUMBERS, LABELS = REAL, Term(Op.LABEL, (), "")
_NUMBER, _UNKNOWN = Type({NUMBERS}), Type()

# The domain of a parameter while its definition is checked, when it might yet be anything.
UNDECIDED = Term(Op.ANYTHING, (), "undecided")


class Inclusion(NamedTuple):
    """A hypothesis says that one set lies within another."""

    inner: Term
    outer: Term


def expansion(term: Term) -> Term:
    while term.op is Op.CALL:
        term = term.args[0]
    return term


def is_undecided(term: Term) -> bool:
    """Whether the term is such a parameter, or an application of one."""
    term = expansion(term)
    if term.op is Op.IF:
        return is_undecided(term.args[1]) or is_undecided(term.args[2])
    head = term.args[0] if term.op is Op.APPLY else term
    return head.op is Op.SYMBOL and head.args[0] is UNDECIDED


def mentions_undecided(term: Term) -> bool:
    return any(symbol.args[0] is UNDECIDED for symbol in term.symbols)


def is_field(term: Term) -> bool:
    term = expansion(term)
    return term.op is Op.TUPLE or (term.op is Op.SYMBOL and term.data.kind is Kind.FIELD)


def type_of(value: Term) -> Type:
    match value.op:
        case Op.SYMBOL | Op.CHOICE:
            return type_of_members(value.args[0])
        case Op.APPLY | Op.CALL:
            return type_of(value.args[0])
        case Op.AT:
            return type_of(value.args[1])
        case Op.IF:
            return type_of(value.args[1]) | type_of(value.args[2])
        case Op.LABEL:
            return Type({LABELS})
    return _UNKNOWN if value.op is Op.BOUND else _NUMBER


@lru_cache(maxsize=4096)  # domains share their parts, so a plain walk can take exponential time
def type_of_members(domain: Term) -> Type:
    match domain.op:
        case Op.RANGE | Op.INTERVAL:
            return _NUMBER
        case Op.SYMBOL:
            return _UNKNOWN if is_undecided(domain) else Type({domain})
        case Op.SET:
            return _UNKNOWN.union(*map(type_of, domain.args))
        case Op.UNION:
            return _UNKNOWN.union(*map(type_of_members, domain.args))
        case Op.IF:
            return type_of_members(domain.args[1]) | type_of_members(domain.args[2])
        case Op.AT:
            return type_of_members(domain.args[1])
        case Op.CALL | Op.FILTER | Op.ARGMIN | Op.ARGMAX | Op.INTERSECTION | Op.DIFFERENCE:
            return type_of_members(domain.args[0])
    return _UNKNOWN


def inclusions_in(hypothesis: Term) -> Iterator[Inclusion]:
    for part in map(expansion, conjuncts(expansion(hypothesis))):
        if part.op in (Op.SUBSET, Op.EQ) and part.args[0].sort is Sort.SET:
            left, right = map(expansion, part.args)
            yield Inclusion(left, right)
            if part.op is Op.EQ:
                yield Inclusion(right, left)


def _reachable(start: Iterable[Term], steps: Sequence[tuple[Type, Type]]) -> set[Term]:
    """Follow each step from any of its sources to all of its targets."""
    reached, size = set(start), -1
    while size < len(reached):
        size = len(reached)
        reached.update(*(targets for sources, targets in steps if sources & reached))
    return reached


def are_comparable(left: Type, right: Type, inclusions: Sequence[Inclusion]) -> bool:
    if not left or not right or left & right:
        return True
    related = [type_of_members(inner) | type_of_members(outer) for inner, outer in inclusions]
    return not right.isdisjoint(_reachable(left, [(group, group) for group in related]))


def is_numeric(origins: Type, inclusions: Sequence[Inclusion]) -> bool:
    numeric, size = {NUMBERS}, 0
    while not origins <= numeric and size < len(numeric):
        size = len(numeric)
        numeric.update([inner for inner, outer in inclusions if type_of_members(outer) <= numeric])
    return origins <= numeric


def is_countable(domain: Term, inclusions: Sequence[Inclusion]) -> bool:
    """Whether the set is known to be one that can be summed over."""
    domain = expansion(domain)
    if domain.op is Op.SYMBOL and domain.data.kind is Kind.SET:
        steps = [(Type({inner}), Type({outer})) for inner, outer in inclusions]
        return any(is_countable(outer, ()) for outer in _reachable([domain], steps) - {domain})
    if domain.op in (Op.UNION, Op.INTERSECTION):
        countable = [is_countable(part, inclusions) for part in domain.args]
        return all(countable) if domain.op is Op.UNION else any(countable)
    if domain.op in (Op.FILTER, Op.DIFFERENCE, Op.ARGMIN, Op.ARGMAX):
        return is_countable(domain.args[0], inclusions)
    return domain.op is not Op.INTERVAL


@lru_cache(maxsize=4096)
def holds_integers(domain: Term) -> bool:
    domain = expansion(domain)
    if domain.op is Op.FILTER:
        return holds_integers(domain.args[0])
    return domain.op is Op.RANGE or (domain.op is Op.SET and all(map(is_integer, domain.args)))


def is_integer(value: Term) -> bool:
    """Whether its form alone shows it."""
    value = expansion(value)
    if value.op is Op.NUMBER:
        return value is number(value.data.floor())
    if value.op in (Op.ADD, Op.MUL, Op.NEG):
        return all(map(is_integer, value.args))
    return value.op is Op.SYMBOL and holds_integers(value.args[0])


def describe_type(origins: Type) -> str:
    words = {NUMBERS: "a number", LABELS: "a label"}
    return " or ".join(sorted(words.get(o) or f"a member of {o.data.text}" for o in origins))
