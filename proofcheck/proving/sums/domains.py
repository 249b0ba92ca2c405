"""Rewrites that look at the domain alone: listed members, filters, and sets built from others."""

from flint import fmpq

from proofcheck.models.evaluate import evaluate
from proofcheck.models.model import Model
from proofcheck.models.values import NoValue
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.sums.indexed import Indexed
from proofcheck.terms.binding import instance
from proofcheck.terms.build import (
    INT,
    ONE,
    ZERO,
    add,
    all_of,
    if_else,
    make,
    member,
    mul,
    ne,
    negate,
    number,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, is_integer, listed
from proofcheck.terms.term import Term

FEW_MEMBERS = 8  # over a longer range, a family is better reasoned about at a symbolic index
UNITS = {Op.SUM: ZERO, Op.PRODUCT: ONE}


def joined(op: Op, terms: list[Term]) -> Term | None:
    """The binder's operation on these terms. None if that is undefined."""
    if op in UNITS:
        return add(*terms) if op is Op.SUM else mul(*terms)
    return make(Op.MAX if op is Op.MAXIMUM else Op.MIN, *terms) if terms else None


def written_out(big: Indexed) -> Term | None:
    members = listed(big.domain)
    if members is not None:
        return joined(big.atom.op, [big.at(value) for value in members])
    if big.domain.op is not Op.SET:
        return None
    # Members that are not numerals may coincide, and each value counts once.
    terms = []
    for place, value in enumerate(big.domain.args):
        is_new = all_of(*(ne(value, earlier) for earlier in big.domain.args[:place]))
        if big.atom.op in UNITS and not big.scope.knows(is_new):
            terms.append(if_else(is_new, big.at(value), UNITS[big.atom.op]))
        else:
            terms.append(big.at(value))
    return joined(big.atom.op, terms)


def few_members(big: Indexed) -> Term | None:
    is_long = big.domain.op is Op.RANGE and len(listed(big.domain) or ()) > FEW_MEMBERS
    return None if is_long else written_out(big)


def many_members(big: Indexed) -> Term | None:
    """The last resort for a numeric range."""
    if not big.atom.symbols and not big.atom.contains(Op.CHOICE):
        try:
            value = evaluate(big.atom, Model())
        except NoValue:
            return None
        if isinstance(value, fmpq):
            return number(value)
    reads_family = any(t.op is Op.APPLY and big.varies(t) for t in big.body.subterms())
    return None if reads_family else written_out(big)


def whole_ends(big: Indexed) -> Term | None:
    if big.domain.op is not Op.RANGE:
        return None
    low, high = (
        end if is_integer(end) or big.scope.knows(member(end, INT)) else make(rounding, end)
        for end, rounding in zip(big.domain.args, (Op.CEIL, Op.FLOOR), strict=True)
    )
    return big.over(low, high)


def plainer_domain(big: Indexed) -> Term | None:
    """For a sum or a product: move what narrows the domain into the body."""
    domain, unit = big.domain, UNITS[big.atom.op]

    def within(wider: Term, *conditions: Term) -> Term:
        return big.with_body(if_else(all_of(*conditions), big.body, unit), wider)

    match domain.op:
        case Op.FILTER:
            return within(domain.args[0], instance(domain, big.index))
        case Op.DIFFERENCE:
            return within(domain.args[0], _outside(big.index, domain.args[1]))
        case Op.INTERSECTION:
            wider = next(part for part in domain.args if is_finite(part))
            return within(wider, *(member(big.index, p) for p in domain.args if p is not wider))
        case Op.UNION:
            parts = [
                within(part, *(_outside(big.index, earlier) for earlier in domain.args[:place]))
                for place, part in enumerate(domain.args)
            ]
            return joined(big.atom.op, parts)
    return None


def _outside(value: Term, domain: Term) -> Term:
    return negate(member(value, domain))


def shared_members(total: Indexed) -> Term | None:
    """A sum over what two declared sets share is taken over the smaller, or else over the first."""
    for switch, _ in total.factors:
        test = switch.args[0] if switch.op in (Op.INDICATOR, Op.IF) else switch
        if test.op is not Op.IN or test.args[0] is not total.index or not is_finite(test.args[1]):
            continue
        other, rest = test.args[1], total.without(switch)
        if total.knows_each(test):
            return total.with_body(rest)
        back = member(total.index, total.domain)
        if total.scope.knows(total.with_body(back, other, Op.FORALL)):
            return total.with_body(rest, other)
        if total.domain.op is Op.SYMBOL and other.key < total.domain.key:
            return total.with_body(if_else(back, rest, ZERO), other)
    return None


def cardinality(atom: Term, _: Scope) -> Term | None:
    domain = atom.args[0]
    return None if is_opaque(domain) or not is_finite(domain) else make(Op.SUM, domain, ONE)


def is_opaque(domain: Term) -> bool:
    return domain.op in (Op.SYMBOL, Op.ARGMIN, Op.ARGMAX)
