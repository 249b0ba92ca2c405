"""Conditioning on a value that a term may be unable to take, as in `| U^2 = x`.

Algebra puts x for `U^2` there, and the other rules know that `U^2 >= 0`. Together they give
`x >= 0`, so what they prove holds only if the value is possible.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.dependence import family_of
from proofcheck.proving.laws.goals import likely_values
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import prove
from proofcheck.terms.binding import at_outcome, bind, is_family_member, opened
from proofcheck.terms.build import (
    HALF,
    TRUE,
    ZERO,
    all_of,
    any_of,
    conjuncts,
    eq,
    implies,
    ne,
    negate,
    number,
    probability,
)
from proofcheck.terms.definedness import given_event, pinned_values
from proofcheck.terms.laws import support
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.sets import lies_in, membership, values_of
from proofcheck.terms.sharing import linked_names
from proofcheck.terms.term import Term

_PROBES = (number(-1000), HALF, number(1000))
_UNITS_PER_PROBE = 600


def is_given_the_impossible(claim: Term, hypotheses: Sequence[Term]) -> bool:
    return any(_is_ruled_out(given, facts) for given, facts in _at_risk(claim, hypotheses))


def may_be_given_the_impossible(claim: Term, hypotheses: Sequence[Term]) -> bool:
    """Whether a value that it may name is shown to be impossible."""
    return any(_may_be_ruled_out(given, facts) for given, facts in _at_risk(claim, hypotheses))


def where_possible(lemma: Term, stated: Sequence[Term], hypotheses: Sequence[Term]) -> Term:
    """The lemma, at values of positive probability and at those that are `stated` anyway."""
    doubtful = [g for g, facts in _at_risk(lemma, hypotheses) if not _is_plainly_possible(g, facts)]
    if not doubtful:
        return lemma
    if lemma.op is Op.FORALL:
        variable, body = opened(lemma, *stated)
        return bind(Op.FORALL, variable, lemma.args[0], where_possible(body, stated, hypotheses))
    own = [given for term in stated for given, _ in _at_risk(term, hypotheses)]
    needed = [given for given in doubtful if given not in own]
    if any(name not in lemma.symbols for given in needed for name in given.symbols):
        return TRUE  # the value is bound further in, where no premise can reach it
    return implies(all_of(*(_is_allowed(given, own) for given in needed)), lemma)


def _is_allowed(given: Term, own: Sequence[Term]) -> Term:
    pins = pinned_values(given)
    alike = (other for other in map(pinned_values, own) if other.keys() == pins.keys())
    same = (all_of(*(eq(pins[term], other[term]) for term in pins)) for other in alike)
    return any_of(*same, ne(probability(given_event(given)), ZERO))


def _at_risk(term: Term, hypotheses: Sequence[Term]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each GIVEN whose pinned term may turn up in the integrand, with what limits that term."""
    for mean in _unweighted_means(term):
        integrand, given = mean.args
        ties = [fact for fact in conjuncts(all_of(*hypotheses)) if _is_a_tie(fact)]
        if any(_may_turn_up(pinned, integrand, ties) for pinned in pinned_values(given)):
            yield given, tuple(_at_each_outcome(hypotheses))


def _is_a_tie(fact: Term) -> bool:
    if fact.op is Op.DISTRIBUTED:
        return support(fact.args[1]).random
    return fact.op is Op.EQ and fact.random


def _may_turn_up(pinned: Term, integrand: Term, ties: Sequence[Term]) -> bool:
    """In another form than its own, in which the rules may bound it before its value is put in."""
    if pinned.op is Op.SYMBOL and not any(pinned in tie.symbols for tie in ties):
        return False
    names = {name for name in pinned.symbols if name.random}
    rest = at_outcome(integrand, {pinned: ZERO}) if is_family_member(pinned) else integrand
    return pinned.contains(Op.EXPECT) or not names.isdisjoint(linked_names([rest], ties))


@lru_cache(maxsize=1 << 12)
def _unweighted_means(term: Term) -> tuple[Term, ...]:
    """Those given a value, except where they are multiplied by the chance of that value."""
    if term.op is Op.SYMBOL or not term.contains(Op.VALUE):
        return ()
    parts = (*term.args[:-1], opened(term)[1]) if term.op in BINDERS else term.args
    inner = dict.fromkeys(mean for part in parts for mean in _unweighted_means(part))
    if term.op is Op.MUL:
        return tuple(m for m in inner if probability(given_event(m.args[1])) not in term.args)
    return (*inner, term) if term.op is Op.EXPECT and pinned_values(term.args[1]) else (*inner,)


def _at_each_outcome(hypotheses: Sequence[Term]) -> Iterator[Term]:
    """Without what speaks of chances, since a value of probability 0 may well be possible."""
    for fact in conjuncts(all_of(*hypotheses)):
        if fact.op is Op.DISTRIBUTED and not fact.args[2].args:
            yield membership(fact.args[0], likely_values(fact.args[1]))
        elif fact.random or not any(name.random for name in fact.symbols):
            yield fact


def _is_plainly_possible(given: Term, facts: Sequence[Term]) -> bool:
    """Each is a variable that nothing but its domain limits, at a value in that domain."""
    limited = {name for fact in facts if fact.random for name in fact.symbols}
    return all(
        (pinned.op is Op.SYMBOL or is_family_member(pinned))
        and family_of(pinned) not in limited
        and lies_in(value, values_of(pinned)) is TRUE
        for pinned, value in pinned_values(given).items()
    )


def _is_ruled_out(given: Term, facts: tuple[Term, ...]) -> bool:
    return _follows(negate(given_event(given)), facts)


def _may_be_ruled_out(given: Term, facts: tuple[Term, ...]) -> bool:
    return _is_ruled_out(given, facts) or any(
        _follows(ne(pinned, probe), facts) and not _follows(ne(value, probe), facts)
        for pinned, value in pinned_values(given).items()
        for probe in (_PROBES if value.symbols else ())
    )


@lru_cache(maxsize=1 << 10)
def _follows(claim: Term, facts: tuple[Term, ...]) -> bool:
    return prove(Obligation(facts, claim), EVERY_RULE, Cost.FREE, _UNITS_PER_PROBE).proved
