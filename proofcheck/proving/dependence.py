"""What is a function of what, and what is independent of what, by the hypotheses in force."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from proofcheck.proving.algebra.scope import Scope
from proofcheck.terms.binding import fresh, instance, opened, random_variables
from proofcheck.terms.build import make, ne, negate
from proofcheck.terms.definedness import pinned_values
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.term import Sort, Term

OF_FAMILIES = (Op.IID, Op.INDEPENDENT_FAMILY)  # either makes the members independent
_MOST_CONTRACTED = 4


def conditioned_on(conditions: Term) -> tuple[Term, ...]:
    return tuple(pair.args[0] for pair in conditions.args if pair.op is Op.VALUE)


def held_variables(conditions: Term) -> tuple[Term, ...]:
    """Those conditioned on at their own values, as in `| X`, rather than at another."""
    pairs = (pair.args for pair in conditions.args if pair.op is Op.VALUE)
    return tuple(variable for variable, value in pairs if variable is value)


def is_held_or_pinned(conditions: Term) -> bool:
    """Whether each is `| X` or `| X = x`, and none is an event or at another random value."""
    return len(held_variables(conditions)) + len(pinned_values(conditions)) == len(conditions.args)


def is_iid(family: Term, scope: Scope) -> bool:
    return make(Op.IID, family) in scope.knowledge.about_laws


def information_in(variables: Iterable[Term], about_laws: Sequence[Term]) -> set[Term]:
    """The variables, with whatever the hypotheses make a function of them."""
    basis = set(variables)
    links = [fact.args for fact in about_laws if fact.op is Op.DETERMINED]
    for _ in links:
        for effect, cause in links:
            if is_function_of(cause, basis):
                basis.update(effect.args)
    return basis


def is_function_of(term: Term, basis: set[Term]) -> bool:
    if not term.random or term in basis:
        return True
    if term.sort is Sort.CONDITION and negate(term) in basis:
        return True
    if term.op is Op.EXPECT:
        return all(is_function_of(pair.args[1], basis) for pair in term.args[1].args)
    return term.op is not Op.SYMBOL and all(is_function_of(arg, basis) for arg in term.args)


def are_determined(terms: Iterable[Term], variables: Iterable[Term], scope: Scope) -> bool:
    basis = information_in(variables, scope.knowledge.about_laws)
    return all(is_function_of(term, basis) for term in terms)


def are_independent(
    these: Sequence[Term], those: Sequence[Term], given: Sequence[Term], scope: Scope
) -> bool:
    """Whether the two groups of random terms are independent given the third."""
    if _directly(these, those, given, scope):
        return True
    left, right = (
        [v for v in variables_of(group) if not are_determined([v], given, scope)]
        for group in (these, those)
    )
    if len(left) + len(right) > 2 * _MOST_CONTRACTED:
        return False
    return _by_contraction(tuple(left), tuple(right), tuple(given), scope, {})


def variables_of(terms: Iterable[Term]) -> list[Term]:
    return list({variable: None for term in terms for variable in random_variables(term)})


def _by_contraction(
    left: tuple[Term, ...],
    right: tuple[Term, ...],
    given: tuple[Term, ...],
    scope: Scope,
    settled: dict[object, bool],
) -> bool:
    """U is independent of (V, W) if it is of V, and then of W given V."""
    question = (frozenset((frozenset(left), frozenset(right))), frozenset(given))
    if question not in settled:
        scope.setting.budget.spend(2)
        settled[question] = _directly(left, right, given, scope) or any(
            _by_contraction(whole, (first,), given, scope, settled)
            and _by_contraction(
                whole, tuple(v for v in split if v is not first), (*given, first), scope, settled
            )
            for whole, split in ((left, right), (right, left))
            if len(split) > 1
            for first in split
        )
    return settled[question]


def _directly(
    these: Sequence[Term], those: Sequence[Term], given: Sequence[Term], scope: Scope
) -> bool:
    if are_determined(these, given, scope) or are_determined(those, given, scope):
        return True
    for fact in scope.knowledge.about_laws:
        if fact.op is Op.INDEPENDENT and _by_hypothesis(fact, these, those, given, scope):
            return True
        if fact.op in OF_FAMILIES and (
            _members_apart(fact.args[0], these, [*those, *given], scope)
            or _members_apart(fact.args[0], those, [*these, *given], scope)
        ):
            return True
    return False


def _by_hypothesis(
    fact: Term, these: Sequence[Term], those: Sequence[Term], given: Sequence[Term], scope: Scope
) -> bool:
    conditions, *parts = fact.args
    known = held_variables(conditions)
    if len(known) < len(conditions.args) or not are_determined(known, given, scope):
        return False
    # Further conditions keep the parts independent if each of them is about one part only.
    if not all(any(are_determined([g], (*known, *p.args), scope) for p in parts) for g in given):
        return False

    def needed(terms: Sequence[Term]) -> list[Term] | None:
        kept = list(parts)

        def suffices(some: Iterable[Term]) -> bool:
            return are_determined(terms, (*given, *(v for p in some for v in p.args)), scope)

        if not suffices(kept):
            return None
        for part in parts:
            fewer = list(kept)
            fewer.remove(part)
            kept = fewer if suffices(fewer) else kept
        return kept

    left = needed(these)
    if left is None:
        return False
    rest = list(parts)
    for part in left:
        rest.remove(part)
    return are_determined(those, (*given, *(v for part in rest for v in part.args)), scope)


def has_independent_terms(binder: Term, index: Term, inside: Scope) -> bool:
    """The terms read different members of one independent family, which makes pairs enough."""
    other = fresh(binder.args[0], (binder, *inside.guards))
    apart = inside.with_variable(other).assuming(ne(index, other))
    this, that = (instance(binder, value) for value in (index, other))
    facts = (fact for fact in inside.knowledge.about_laws if fact.op in OF_FAMILIES)
    return any(_members_apart(fact.args[0], [this], [that], apart) for fact in facts)


def _members_apart(
    family: Term, these: Sequence[Term], those: Sequence[Term], scope: Scope
) -> bool:
    """Whether both groups are about this family alone, and about different members of it."""
    if any(family_of(variable) is not family for variable in variables_of([*these, *those])):
        return False
    for this, that in product(these, those):
        for index, inner in _indices(this, family, scope, that):
            for other, both in _indices(that, family, inner, this):
                if index is None or other is None or not both.knows(ne(index, other)):
                    return False
    return True


def family_of(variable: Term) -> Term:
    return variable.args[0] if variable.op is Op.APPLY else variable


def _indices(
    term: Term, family: Term, scope: Scope, avoid: Term
) -> Iterator[tuple[Term | None, Scope]]:
    """Each index at which the term reads the family, in its scope; None if it cannot be told."""
    if not term.random:
        return
    if term is family:
        yield None, scope
    elif term.op is Op.APPLY and term.args[0] is family:
        is_plain = len(term.args) == 2 and not term.args[1].random
        yield (term.args[1] if is_plain else None), scope
    elif term.op is Op.EXPECT:
        for pair in term.args[1].args:
            yield from _indices(pair.args[1], family, scope, avoid)
    elif term.op in BINDERS and any(arg.random for arg in term.args[:-1]):
        yield None, scope
    elif term.op in BINDERS:
        variable, body = opened(term, avoid, *scope.guards)
        yield from _indices(body, family, scope.with_variable(variable), avoid)
    else:
        for arg in term.args:
            yield from _indices(arg, family, scope, avoid)
