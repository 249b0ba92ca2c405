"""Claims that may hold in every small model only because the model is small."""

from collections.abc import Iterator

from flint import fmpq

from proofcheck.checking.obligations import is_bounded
from proofcheck.models.closing import constants_in
from proofcheck.terms.build import conjuncts
from proofcheck.terms.definedness import defined
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Term

_GREATEST_NUMERAL = 12  # as a numerator or denominator. The search goes well past such sizes
_STRICT = (Op.LT, Op.GT, Op.NE)
_WEAK = (Op.GE, Op.LE, Op.EQ)


def why_they_may_mislead(obligation: Obligation) -> str | None:
    """If there is a reason, the claim is not to be called `verified`."""
    claim, terms = obligation.claim, (obligation.claim, *obligation.hypotheses)
    parts = list(_by_polarity(claim, True))
    if any(_says_that_a_mean_exists(part) for part, is_asserted in parts if is_asserted):
        return "every expectation exists there"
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
    numerals = (fmpq(value) for term in terms for value in constants_in(term))
    if any(max(abs(value.p), value.q) > _GREATEST_NUMERAL for value in numerals):
        return "a number in it may matter only in larger models"
    return None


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
