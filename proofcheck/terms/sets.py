"""What can be read off a set, or a number's shape, without a solver."""

from functools import lru_cache

from flint import fmpq

from proofcheck.terms.binding import bind, fresh, from_outside, opened
from proofcheck.terms.build import (
    ANYTHING,
    FALSE,
    INT,
    NAT,
    REAL,
    TRUE,
    all_of,
    any_of,
    eq,
    implies,
    is_infinite,
    le,
    lt,
    make,
    member,
    negate,
    number,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Term

MOST_LISTED = 128  # a longer range is reasoned about as a range, not member by member
_KEEP_INTEGERS = (Op.ADD, Op.MUL, Op.NEG, Op.ABS, Op.MIN, Op.MAX)
_INTEGER_VALUED = (Op.INDICATOR, Op.FLOOR, Op.CEIL, Op.SIGN, Op.CARD, Op.FACTORIAL, Op.BINOM)


def rational_value(term: Term) -> fmpq | None:
    """The value of plain arithmetic on numerals, such as `-1/2`."""
    if term.op is Op.NUMBER:
        return fmpq(term.data)
    if term.op not in (Op.ADD, Op.MUL, Op.NEG, Op.DIV):
        return None
    values = []
    for arg in term.args:
        if (value := rational_value(arg)) is None:
            return None
        values.append(value)
    if term.op is Op.NEG:
        return -values[0]
    if term.op is Op.DIV:
        return values[0] / values[1] if values[1] != 0 else None
    total = values[0]
    for value in values[1:]:
        total = total + value if term.op is Op.ADD else total * value
    return total


def values_of(term: Term) -> Term:
    """The set that a symbol, an application or a choice is declared to lie in."""
    if term.op is Op.SYMBOL:
        return term.args[0]
    if term.op in (Op.APPLY, Op.CHOICE):
        return values_of(term.args[0]) if term.op is Op.APPLY else enclosing(term.args[0])
    return ANYTHING


def is_a_fixed_number(name: Term) -> bool:
    """Whether the symbol is a constant from an interval or a range."""
    is_constant = name.data.kind is Kind.FIXED and not name.is_function
    return is_constant and name.args[0].op in (Op.INTERVAL, Op.RANGE)


def enclosing(domain: Term) -> Term:
    """The set that a filter or a set of maximisers is drawn from."""
    while domain.op in (Op.FILTER, Op.ARGMIN, Op.ARGMAX):
        domain = domain.args[0]
    return domain


@lru_cache(maxsize=1 << 12)
def listed(domain: Term) -> tuple[Term, ...] | None:
    """The members, if they are few, and are numerals or labels and so known to be distinct."""
    if domain.op is Op.RANGE:
        low, high = map(rational_value, domain.args)
        if low is None or high is None or high - low >= MOST_LISTED:
            return None
        return tuple(map(number, range(int(low.ceil()), int(high.floor()) + 1)))
    if domain.op is not Op.SET:
        return None
    members = []
    for element in domain.args:
        value = rational_value(element)
        if value is None and element.op is not Op.LABEL:
            return None
        members.append(element if value is None else number(value))
    return tuple(dict.fromkeys(members))


def is_finite(domain: Term) -> bool:
    domain = enclosing(domain)
    match domain.op:
        case Op.SYMBOL:
            return domain.data.kind is Kind.FINITE_SET
        case Op.RANGE:
            return not any(map(is_infinite, domain.args))
        case Op.UNION:
            return all(map(is_finite, domain.args))
        case Op.INTERSECTION:
            return any(map(is_finite, domain.args))
        case Op.DIFFERENCE:
            return is_finite(domain.args[0])
    return domain.op is Op.SET


def is_countable(domain: Term) -> bool:
    return is_finite(domain) or enclosing(domain).op is Op.RANGE


def holds_integers(domain: Term) -> bool:
    domain = enclosing(domain)
    return domain.op is Op.RANGE or (domain.op is Op.SET and all(map(is_integer, domain.args)))


@lru_cache(maxsize=1 << 14)
def is_integer(term: Term) -> bool:
    """Whether its shape makes it an integer wherever it is defined."""
    if term.op is Op.NUMBER:
        return bool(term.data.q == 1)
    if term.op in _KEEP_INTEGERS:
        return all(map(is_integer, term.args))
    if term.op in (Op.IF, Op.SUM, Op.PRODUCT, Op.MINIMUM, Op.MAXIMUM):
        return all(map(is_integer, term.args[1:]))
    if term.op is Op.POW:
        base, exponent = term.args
        natural = exponent.op is Op.NUMBER and exponent.data >= 0
        return natural and is_integer(base) and is_integer(exponent)
    return term.op in _INTEGER_VALUED or holds_integers(values_of(term))


def is_natural(term: Term) -> bool:
    """Whether its shape makes it a natural number wherever it is defined."""
    if term.op in (Op.ADD, Op.MUL):
        return all(map(is_natural, term.args))
    domain = enclosing(values_of(term))
    least = rational_value(domain.args[0] if domain.op is Op.RANGE else term)
    return least is not None and least >= 0 and is_integer(term)


def bounds(value: Term, domain: Term) -> Term:
    """That the value lies between the ends of a range or an interval."""
    low, high = domain.args
    with_low, with_high = domain.data or (True, True)
    return all_of(
        TRUE if is_infinite(low) else (le if with_low else lt)(low, value),
        TRUE if is_infinite(high) else (le if with_high else lt)(value, high),
    )


def membership(value: Term, domain: Term) -> Term:
    """`value in domain` as comparisons. It stays an IN only for `Int` and for declared sets."""
    match domain.op:
        case Op.SET:
            return any_of(*(eq(value, element) for element in domain.args))
        case Op.INTERVAL:
            return bounds(value, domain)
        case Op.RANGE:
            return all_of(TRUE if is_integer(value) else member(value, INT), bounds(value, domain))
        case Op.UNION:
            return any_of(*(membership(value, part) for part in domain.args))
        case Op.INTERSECTION:
            return all_of(*(membership(value, part) for part in domain.args))
        case Op.DIFFERENCE:
            kept, removed = (membership(value, part) for part in domain.args)
            return all_of(kept, negate(removed))
        case Op.IF:
            condition, then, otherwise = domain.args
            return all_of(
                implies(condition, membership(value, then)),
                implies(negate(condition), membership(value, otherwise)),
            )
        case Op.FILTER | Op.ARGMIN | Op.ARGMAX:
            variable, body = opened(domain, value)
            there = from_outside(body, variable, value)
            if domain.op is not Op.FILTER:
                beaten = le(body, there) if domain.op is Op.ARGMAX else le(there, body)
                there = bind(Op.FORALL, variable, domain.args[0], beaten)
            return all_of(membership(value, domain.args[0]), there)
    return member(value, domain)


def lies_in(value: Term, domain: Term) -> Term:
    """`value in domain`, or TRUE if declarations alone show it, given that it is defined."""
    own = values_of(value)
    if domain is NAT and is_natural(value):
        return TRUE
    if domain in (ANYTHING, REAL) or domain is own or domain is enclosing(own):
        return TRUE
    members = listed(domain)
    if members is not None and set(listed(own) or (value,)) <= set(members):
        return TRUE
    return member(value, domain)


def inclusion(inner: Term, outer: Term) -> Term:
    """`inner subset outer`, as a statement about members."""
    variable = fresh(ANYTHING, (inner, outer))
    claim = implies(member(variable, inner), member(variable, outer))
    return bind(Op.FORALL, variable, ANYTHING, claim)


def is_inhabited(domain: Term) -> Term:
    match domain.op:
        case Op.SYMBOL | Op.ANYTHING:
            return TRUE
        case Op.SET:
            return TRUE if domain.args else FALSE
        case Op.RANGE | Op.INTERVAL if any(map(is_infinite, domain.args)):
            return TRUE
        case Op.INTERVAL:
            return make(Op.LE if all(domain.data) else Op.LT, *domain.args)
        case Op.RANGE if all(map(is_integer, domain.args)):
            return le(*domain.args)
        case Op.ARGMIN | Op.ARGMAX if is_finite(domain):
            return is_inhabited(domain.args[0])
    return Term(Op.EXISTS, (domain, TRUE))
