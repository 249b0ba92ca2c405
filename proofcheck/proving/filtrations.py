"""The orders in which it may pay to condition: the longest chains of the problem's conditions."""

from collections.abc import Sequence
from itertools import combinations

from proofcheck.proving.dependence import conditioned_on, information_in, is_function_of
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term, by_key

Filtration = tuple[tuple[Term, ...], ...]
_MOST = 3


def filtrations(formulas: Sequence[Term]) -> list[Filtration]:
    """Those through the first formula's conditions come first, and the empty one last."""
    parts = list({part: None for formula in formulas for part in formula.subterms()})
    links = [part for part in formulas if part.op is Op.DETERMINED]
    givens = (part for part in parts if part.op is Op.GIVEN and part.args)
    steps = {tuple(sorted(conditioned_on(given), key=by_key)): None for given in givens}
    usable = [step for step in steps if step and not any(variable.loose for variable in step)]

    def within(inner: tuple[Term, ...], outer: tuple[Term, ...]) -> bool:
        basis = information_in(outer, links)
        return all(is_function_of(variable, basis) for variable in inner)

    if len(usable) <= _MOST and any(part.op is Op.INDEPENDENT for part in parts):
        # Along a Markov chain one conditions on both ends, and then drops the far one.
        apart = (a + b for a, b in combinations(usable, 2) if not within(a, b) and not within(b, a))
        usable += {tuple(sorted(set(both), key=by_key)): None for both in apart}
    chains: dict[Filtration, None] = {}
    for seed in usable:
        chain = [seed]
        for step in usable:
            if all(within(step, other) != within(other, step) for other in chain):
                chain.append(step)
        ranks = {step: sum(within(other, step) for other in chain) for step in chain}
        chains[tuple(sorted(chain, key=ranks.__getitem__))] = None
    return [*list(chains)[:_MOST], ()]
