"""What hypotheses say of a conditional law at values that may have probability 0."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from proofcheck.models.closing import constants_in
from proofcheck.models.evaluate import plain_value
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.dependence import held_variables
from proofcheck.proving.hypotheses import at_every_value
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import prove
from proofcheck.terms.binding import instance, random_variables
from proofcheck.terms.build import (
    HALF,
    ONE,
    TRUE,
    ZERO,
    all_of,
    conjuncts,
    implies,
    interval,
    is_infinite,
    member,
    negate,
    number,
)
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.laws import is_discrete
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.sets import is_countable, listed, values_of
from proofcheck.terms.sharing import linked_names
from proofcheck.terms.term import Term

_PROBES = (number(-1000), ZERO, HALF, number(1000))
_UNITS_PER_PROBE = 1_500


def conditions_on_a_value(*terms: Term) -> bool:
    parts = (part for term in terms if term.contains(Op.VALUE) for part in term.subterms())
    return any(part.op is Op.GIVEN and pinned_values(part) for part in parts)


def may_fail_given_a_value(lemma: Term, goal: Term, hypotheses: Sequence[Term]) -> bool:
    """A continuous Y misses each x almost surely, and may yet be x given `X = x`, for every x."""
    if not (lemma.random or lemma.contains(Op.SURELY)) or not conditions_on_a_value(goal):
        return False
    givens = (part for part in goal.subterms() if part.op is Op.GIVEN)
    values = (value for given in givens for value in pinned_values(given).values())
    on_constants = [h for h in hypotheses if not any(name.random for name in h.symbols)]
    names = linked_names(values, on_constants)
    if lemma.op is not Op.FORALL and names.isdisjoint(lemma.symbols):
        return False
    parts = (part for hypothesis in hypotheses for part in hypothesis.subterms())
    sources = [part for part in parts if _may_rule_out_atoms(part)]
    ties = [hypothesis for hypothesis in hypotheses if hypothesis.random]
    spread = linked_names(sources, ties).intersection(lemma.symbols)
    return any(name.random and not is_countable(values_of(name)) for name in spread)


def _may_rule_out_atoms(part: Term) -> bool:
    if part.op is Op.DISTRIBUTED:
        return not is_discrete(part.args[1])
    is_for_many = part.op is Op.FORALL and not is_countable(part.args[0])
    means = (each for each in part.subterms() if is_for_many and each.op is Op.EXPECT)
    return any(mean.args[0].loose and not mean.args[1].loose for mean in means)


def on_every_version(hypothesis: Term) -> Iterator[Term]:
    """A hypothesis that says what `E[Z | X]` is, says so at every value of X. A step does not."""
    for part in conjuncts(hypothesis):
        sides = part.args if part.op in COMPARISONS and part.random else ()
        for side in (side for side in sides if side.op is Op.EXPECT):
            held = held_variables(side.args[1])
            if set(random_variables(part)) == set(held):
                # Where it asks for a chance outside [0, 1], it says rather that X is not there.
                is_chance = side.args[0].op is Op.INDICATOR
                others = [other for other in sides if is_chance and other is not side]
                possible = all_of(*(member(other, interval(ZERO, ONE)) for other in others))
                yield at_every_value(implies(possible, part), held, likely=False)


@lru_cache(maxsize=256)
def on_every_version_that_exists(hypotheses: tuple[Term, ...]) -> tuple[Term, ...]:
    """Nothing, if they clash at some value, as `E[Y | X] = X` and `Y >= 0` do at -1.

    They then say only that X is not there, and the clash would let the prover prove anything.
    """
    every = tuple(part for hypothesis in hypotheses for part in on_every_version(hypothesis))
    if not every:
        return ()
    probes = [_at_probes(every, place, _usual_probes) for place in range(len(_PROBES))]
    # The probes stand for these hypotheses, which would use up the budget at their other values.
    rest = tuple(part for part in conjuncts(all_of(*hypotheses)) if not any(on_every_version(part)))
    # Apart, so that the moves can see each; and together, for values that must agree.
    for there in dict.fromkeys([*probes, all_of(*probes), _at_numerals(every, hypotheses)]):
        impossible = Obligation(rest, negate(there))
        if prove(impossible, EVERY_RULE, Cost.MIDDLE, _UNITS_PER_PROBE).proved:
            return ()
    return every


def _at_numerals(universals: Sequence[Term], hypotheses: Sequence[Term]) -> Term:
    """For a clash at one inner value, as that of `E[Y | X] = 2 * 1{X = 5}` with `Y <= 1`."""
    marks = [number(mark) for mark in constants_in(all_of(*hypotheses)) if mark not in (0, 1)]

    def inside(domain: Term) -> list[Term]:
        return _members_among(marks, domain)

    return all_of(*(_at_probes(universals, place, inside) for place in range(len(_PROBES))))


def _at_probes(
    universals: Sequence[Term], place: int, probes: Callable[[Term], list[Term]]
) -> Term:
    def at(universal: Term) -> Term:
        if universal.op is not Op.FORALL:
            return universal
        values = probes(universal.args[0])
        return at(instance(universal, values[min(place, len(values) - 1)])) if values else TRUE

    return all_of(*map(at, universals))


def _usual_probes(domain: Term) -> list[Term]:
    """A few members, with the least and the greatest, where a clash is likeliest."""
    candidates = list(listed(domain) or ())
    if domain.op in (Op.RANGE, Op.INTERVAL) and not candidates:
        low, high = ([] if is_infinite(end) else [end] for end in domain.args)
        # Between ends that have names in them, no numeral is known to lie.
        candidates = _members_among((*low, *_PROBES, *high), domain) or [*low, *high]
    return candidates if len(candidates) <= len(_PROBES) else [*candidates[:2], *candidates[-2:]]


def _members_among(values: Sequence[Term], domain: Term) -> list[Term]:
    return [value for value in values if plain_value(member(value, domain))]
