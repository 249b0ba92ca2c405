"""Claims that may hold in every small model only because the model is small."""

from proofcheck.checking.obligations import is_bounded
from proofcheck.models.evaluate import plain_value
from proofcheck.models.values import is_rational
from proofcheck.terms.binding import random_variables
from proofcheck.terms.build import ZERO, conjuncts
from proofcheck.terms.definedness import defined
from proofcheck.terms.laws import support
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.polarity import by_polarity
from proofcheck.terms.sets import is_countable, is_finite, is_integer, values_of
from proofcheck.terms.term import Sort, Term

_GREATEST_NUMERAL = 12  # as a numerator or denominator. The search goes well past such sizes
_GREATEST_INDEX = 2  # that every count gets past, since the least bound is 3
_GREATEST_HEAD_START = 4  # that the harmonic sum makes up within the counts that are searched
_SWITCHES = (Op.FLOOR, Op.CEIL, Op.MIN, Op.MAX, Op.ABS)
_AGGREGATES = (Op.SUM, Op.PRODUCT, Op.CARD, Op.EXPECT, Op.ENTROPY)
_STRICT = (Op.LT, Op.GT, Op.NE)
_WEAK = (Op.GE, Op.LE, Op.EQ)


def why_they_may_mislead(obligation: Obligation) -> str | None:
    """If there is a reason, the claim is not to be called `verified`."""
    claim, terms = obligation.claim, (obligation.claim, *obligation.hypotheses)
    parts = list(by_polarity(claim, True))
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
    compares_copies = any(term.contains(Op.INDEPENDENT, Op.IID, Op.AT) for term in terms)
    if is_strict and _may_be_continuous(claim) and compares_copies:
        return "a strict inequality may become an equation under a continuous law"
    supposed = [part for term in obligation.hypotheses for part in by_polarity(term, False)]
    if any(_is_about_each_point(*part) for part in (*parts, *supposed)) or (
        compares_copies and any(map(_weighs_a_tie, obligation.hypotheses))
    ):
        return "it speaks of single points, which all have probability 0 under a continuous law"
    if any(_joins_many_events(part) for term in terms for part in term.subterms()):
        return "events of probability 0 may add up to more in an infinite set"
    if any(_is_a_rank(part) for term in terms for part in term.subterms()) or any(
        _names_a_tail(part) for part, is_asserted in (*parts, *supposed) if not is_asserted
    ):
        return "every law there has a least and a greatest value, each of positive probability"
    if any(_maps_between_sets(part) for part, _ in (*parts, *supposed)):
        return "an infinite set can be mapped one to one into a part of itself"
    if any(_has_a_number_above(_GREATEST_NUMERAL, term) for term in terms) or (
        any(map(_has_a_count, terms)) and any(map(_names_a_late_index, terms))
    ):
        return "a number in it may matter only in larger models"
    if any(_is_a_fixed_bound(part) or _has_a_head_start_on_a_sum(part) for part, _ in parts):
        return "a fixed bound may give way as the model grows"
    return None


def _has_a_number_above(limit: int, term: Term) -> bool:
    for part in term.subterms_and_domains():
        if part.sort is Sort.VALUE and not (part.symbols or part.loose):
            value = plain_value(part)
            if is_rational(value) and max(abs(value.p), value.q) > limit:
                return True
    return False


def _names_a_late_index(term: Term) -> bool:
    """As `X_9` does, which `sum(X_i for i in {1..n})` leaves out in every small model."""
    places = (place for part in term.subterms() for place in _places(part))
    return any(
        not (place.random or place.contains(Op.APPLY, Op.EXPECT))
        and _has_a_number_above(_GREATEST_INDEX, place)
        for place in places
    )


def _places(part: Term) -> tuple[Term, ...]:
    """The indices that it reads, or at which it ends or changes its form."""
    if part.op is Op.APPLY:
        return part.args[1:]
    if part.op is Op.RANGE:
        return part.args if part.symbols else ()
    is_switch = part.op in _SWITCHES or (part.op in (*COMPARISONS, Op.IN) and part.loose > 0)
    return (part,) if is_switch else ()


def _is_a_fixed_bound(part: Term) -> bool:
    """Whether it orders what changes with a model's size against what does not, other than 0."""
    if part.op not in (Op.LT, Op.LE, Op.GT, Op.GE) or ZERO in part.args:
        return False
    return len({side.contains(*_AGGREGATES) or _has_a_count(side) for side in part.args}) == 2


def _has_a_head_start_on_a_sum(part: Term) -> bool:
    """As `sum(1/i for i in {1..n}) <= 9 + 1/n` does, which fails only past n = 4,000."""
    if part.op not in (Op.LT, Op.LE, Op.GT, Op.GE, Op.IN):
        return False
    totals = (each for each in part.subterms() if each.op in (Op.SUM, Op.PRODUCT))
    grows = any(not total.random and _has_a_count(total.args[0]) for total in totals)
    return grows and _has_a_number_above(_GREATEST_HEAD_START, part)


def _has_a_count(term: Term) -> bool:
    return any(is_integer(name) and not is_finite(name.args[0]) for name in term.symbols)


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


def _is_about_each_point(part: Term, is_asserted: bool) -> bool:
    """As the premise `forall x in S: P(X = x) = P(Y = x)` is, which continuous laws all meet."""
    is_premise = part.op is (Op.EXISTS if is_asserted else Op.FORALL)
    if not is_premise or is_countable(part.args[0]) or not part.contains(Op.EXPECT):
        return False
    inside = (each for each in part.args[1].subterms() if each.loose and each.random)
    return any(
        (each.op in (Op.EQ, Op.NE) and _may_be_continuous(each))
        or (each.op is Op.APPLY and each.args[0].random)
        for each in inside
    )


def _weighs_a_tie(hypothesis: Term) -> bool:
    """As `P(X < Y) = p` does, and `X < Y` outright does not."""
    parts = (part for part in hypothesis.subterms() if part not in conjuncts(hypothesis))
    return any(
        part.op in COMPARISONS and all(s.random and _may_be_continuous(s) for s in part.args)
        for part in parts
    )


def _joins_many_events(part: Term) -> bool:
    """As `P(exists t in S: A_t)` does."""
    events = part.args[0].subterms() if part.op is Op.EXPECT else ()
    return any(
        event.op in (Op.FORALL, Op.EXISTS) and event.random and not is_countable(event.args[0])
        for event in events
    )


def _is_a_rank(part: Term) -> bool:
    """As `P(Y <= X | X)` is, and `F(X)` where `F(t) = P(Y <= t)`, on infinitely many values."""
    inside = part.subterms() if part.random and part.op in (Op.AT, Op.EXPECT) else ()
    return any(
        each.op in COMPARISONS
        and each.random
        and all(side.loose or _may_take_many_values(side) for side in each.args)
        and any(map(_may_take_many_values, each.args))
        for each in inside
    )


def _names_a_tail(part: Term) -> bool:
    """As `forall t in Real: w(t) = P(X > t)` does, after which `w(X)` is a rank."""
    if part.op is not Op.FORALL or is_finite(part.args[0]) or not part.contains(Op.APPLY):
        return False
    events = (each for each in part.args[1].subterms() if each.op in COMPARISONS and each.loose)
    return any(event.random and event.op not in (Op.EQ, Op.NE) for event in events)


def _maps_between_sets(part: Term) -> bool:
    """Whether it quantifies over a set that may be infinite, and maps it into such a set."""
    domain = part.args[0] if part.op in (Op.FORALL, Op.EXISTS) else None
    if domain is None or domain.op is not Op.SYMBOL or is_finite(domain):
        return False
    return any(name.is_function and name.args[0].op is Op.SYMBOL for name in part.symbols)


def _may_take_many_values(term: Term) -> bool:
    return not all(is_finite(values_of(each)) for each in random_variables(term))


def _may_be_continuous(term: Term) -> bool:
    return any(name.random and not _is_discrete(name) for name in term.symbols)


def _is_discrete(variable: Term) -> bool:
    return not variable.args[0].contains(Op.INTERVAL, Op.SYMBOL) or is_finite(variable.args[0])
