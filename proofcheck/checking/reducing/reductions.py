"""Obligations with calculus or infinite laws, reduced to ones that a finite model can refute."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from proofcheck.checking.reducing.completions import (
    Completion,
    couplings,
    formulas,
    small_values,
    with_equations_solved,
    with_samples_drawn,
)
from proofcheck.checking.reducing.generation import Recipe, recipe_for
from proofcheck.checking.reducing.recurrences import with_sequences_cut_short
from proofcheck.checking.reducing.reducer import Reducer, is_beyond_finite_models
from proofcheck.proving.budget import Budget, OverBudgetError
from proofcheck.proving.calculus.cases import Stuck
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.printing import show

_UNITS = 60_000  # for all the reductions of one obligation
_UNITS_EACH = 15_000
_MOST_REDUCTIONS = 8
_MOST_ATTEMPTS = 16


@dataclass(frozen=True)
class Reduction:
    """A counterexample to `obligation` is, with these choices, one to the original."""

    obligation: Obligation
    values: tuple[tuple[str, str], ...]  # names, each with the text that follows it


def closed_forms(obligation: Obligation, units: int | None = None) -> Iterator[Reduction]:
    """Nothing if a finite model can judge it as it is."""
    if shorter := with_sequences_cut_short(obligation):
        yield Reduction(shorter, ())
    if any(map(is_beyond_finite_models, (obligation.claim, *obligation.hypotheses))):
        yield from islice(_reductions(obligation, units or _UNITS), _MOST_REDUCTIONS)


def _reductions(obligation: Obligation, units: int) -> Iterator[Reduction]:
    start = with_equations_solved(with_samples_drawn(Completion(obligation)))
    pending = [done for each in chain([start], couplings(start)) for done in formulas(each)]
    general, seen = len(pending), set[Obligation]()
    for place, completion in enumerate(pending):
        if units <= 0 or place >= _MOST_ATTEMPTS:
            return
        recipe = recipe_for(completion.obligation)
        if recipe is None:
            continue
        allowed = min(units, _UNITS_EACH)
        budget, is_whole = Budget(allowed), False
        try:
            reducer = Reducer(recipe, completion.obligation.claim, budget)
            reduced = reducer.obligation()
            is_whole = not reducer.restrictions
            if reduced not in seen and not reducer.is_plainly_true(reduced.claim):
                seen.add(reduced)
                yield Reduction(reduced, (*_described(recipe), *completion.values))
        except (Stuck, OverBudgetError, RecursionError):
            pass
        units -= allowed - budget.left
        if not is_whole and place < general:
            pending += small_values(completion, count=3 if place == 0 else 1)


def _described(recipe: Recipe) -> Iterator[tuple[str, str]]:
    for draw in recipe.draws:
        name = show(draw.subject)
        given = f" | {', '.join(map(show, draw.parents))}" if draw.parents else ""
        apart = ", drawn independently" if recipe.chosen else ""
        yield f"{name}{given}", f"~ {show(draw.law)}{apart}"
