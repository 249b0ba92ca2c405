"""Claims that may hold in every small model only because the model is small."""

from collections.abc import Iterator

from proofcheck.checking.obligations import is_bounded
from proofcheck.models.evaluate import plain_value
from proofcheck.models.values import is_rational
from proofcheck.terms.build import ZERO, conjuncts
from proofcheck.terms.definedness import defined
from proofcheck.terms.laws import support
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, is_integer
from proofcheck.terms.term import Sort, Term

_GREATEST_NUMERAL = 12  # as a numerator or denominator. The search goes well past such sizes
_AGGREGATES = (Op.SUM, Op.PRODUCT, Op.CARD, Op.EXPECT, Op.ENTROPY)
_STRICT = (Op.LT, Op.GT, Op.NE)
_WEAK = (Op.GE, Op.LE, Op.EQ)


def why_they_may_mislead(obligation: Obligation) -> str | None:
    """If there is a reason, the claim is not to be called `verified`."""
    claim, terms = obligation.claim, (obligation.claim, *obligation.hypotheses)
    parts = list(_by_polarity(claim, True))
    if any(_says_that_a_mean_exists(part) for part, is_asserted in parts if is_asserted):
        return "every expectation exists there"
    if any(p.op is Op.LAW and not is_finite(support(p)) for term in terms for p in term.subterms()):
        return "none of those has a law of infinite support"
    if any(_asks_for_a_member(part, is_asserted) for part, is_asserted in parts):
        return "it asks for a member that an infinite set may lack"
    is_strict = any(
        part.op in (_STRICT if is_asserted else _WEAK) and part.contains(Op.EXPECT)
        for part, is_asserted in parts
    )
    may_be_continuous = any(name.random and not _is_discrete(name) for name in claim.symbols)
    compares_copies = any(term.contains(Op.INDEPENDENT, Op.IID, Op.AT) for term in terms)
    if is_strict and may_be_continuous and compares_copies:
        return "a strict inequality may become an equation under a continuous law"
    if any(_has_a_large_number(term) for term in terms):
        return "a number in it may matter only in larger models"
    if any(_is_a_fixed_bound(part) for part, _ in parts):
        return "a fixed bound may give way as the model grows"
    return None


def _has_a_large_number(term: Term) -> bool:
    for part in term.subterms_and_domains():
        if part.sort is Sort.VALUE and not (part.symbols or part.loose):
            value = plain_value(part)
            if is_rational(value) and max(abs(value.p), value.q) > _GREATEST_NUMERAL:
                return True
    return False


def _is_a_fixed_bound(part: Term) -> bool:
    """Whether it orders what changes with a model's size against what does not, other than 0."""
    if part.op not in (Op.LT, Op.LE, Op.GT, Op.GE) or ZERO in part.args:
        return False
    return len({side.contains(*_AGGREGATES) or _has_a_count(side) for side in part.args}) == 2


def _has_a_count(term: Term) -> bool:
    return any(is_integer(name) and not is_finite(name.args[0]) for name in term.symbols)


def _by_polarity(condition: Term, is_asserted: bool) -> Iterator[tuple[Term, bool]]:
    """Each part of its logic, and whether it is asserted there or supposed."""
    yield condition, is_asserted
    op, args = condition.op, condition.args
    same = args if op in (Op.AND, Op.OR, Op.IFF) else ()
    if op in (Op.IMPLIES, Op.FORALL, Op.EXISTS, Op.SURELY):
        same = args[-1:]
    opposite = args if op in (Op.NOT, Op.IFF) else args[:1] if op is Op.IMPLIES else ()
    for part in same:
        yield from _by_polarity(part, is_asserted)
    for part in opposite:
        yield from _by_polarity(part, not is_asserted)


def _says_that_a_mean_exists(part: Term) -> bool:
    needs = (
        conjuncts(defined(part.args[0])) if part.op is Op.DEFINED and not part.loose else (part,)
    )
    return (part.op is Op.DEFINED and part.loose > 0) or any(
        need.op is Op.CONVERGES and not is_bounded(need.args[0].args[0]) for need in needs
    )


def _asks_for_a_member(part: Term, is_asserted: bool) -> bool:
    is_existential = part.op is (Op.EXISTS if is_asserted else Op.FORALL)
    varies = any(name.random or name.is_function for name in part.symbols)
    return is_existential and varies and not is_finite(part.args[0])


def _is_discrete(variable: Term) -> bool:
    return not variable.args[0].contains(Op.INTERVAL, Op.SYMBOL) or is_finite(variable.args[0])
