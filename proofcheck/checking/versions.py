"""What hypotheses say of a conditional law at values that may have probability 0."""

from collections.abc import Iterator
from functools import lru_cache

from proofcheck.models.evaluate import evaluate
from proofcheck.models.model import Model
from proofcheck.models.values import NoValue
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.dependence import held_variables
from proofcheck.proving.hypotheses import at_every_value
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import prove
from proofcheck.terms.binding import instance, random_variables
from proofcheck.terms.build import (
    HALF,
    ONE,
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
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.sets import listed
from proofcheck.terms.term import Term

_PROBES = (number(-1000), ZERO, HALF, number(1000))
_UNITS_PER_PROBE = 1_500


def conditions_on_a_value(*terms: Term) -> bool:
    parts = (part for term in terms if term.contains(Op.VALUE) for part in term.subterms())
    return any(part.op is Op.GIVEN and pinned_values(part) for part in parts)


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
    places = range(len(_PROBES))
    probes = [all_of(*(part for each in every for part in _at_a_probe(each, p))) for p in places]
    # Apart, so that the moves can see each; and together, for values that must agree.
    for there in dict.fromkeys([*probes, all_of(*probes)]):
        impossible = Obligation(hypotheses, negate(there))
        if prove(impossible, EVERY_RULE, Cost.MIDDLE, _UNITS_PER_PROBE).proved:
            return ()
    return every


def _at_a_probe(universal: Term, place: int) -> Iterator[Term]:
    if universal.op is not Op.FORALL:
        yield universal
    elif values := _probes(universal.args[0]):
        yield from _at_a_probe(instance(universal, values[min(place, len(values) - 1)]), place)


def _probes(domain: Term) -> list[Term]:
    """A few members, with the least and the greatest, where a clash is likeliest."""
    candidates = list(listed(domain) or ())
    if domain.op in (Op.RANGE, Op.INTERVAL) and not candidates:
        low, high = ([] if is_infinite(end) else [end] for end in domain.args)
        candidates = [each for each in (*low, *_PROBES, *high) if _lies_in(each, domain)]
    return candidates if len(candidates) <= len(_PROBES) else [*candidates[:2], *candidates[-2:]]


def _lies_in(value: Term, domain: Term) -> bool:
    try:
        return evaluate(member(value, domain), Model()) is True
    except NoValue:
        return False
