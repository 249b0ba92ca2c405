"""The laws that the hypotheses give to random terms."""

from collections.abc import Iterator
from dataclasses import dataclass

from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import conditioned_on, family_of, is_function_of, is_iid
from proofcheck.proving.instantiation import specialised
from proofcheck.terms.binding import is_family_member, random_variables, substitute
from proofcheck.terms.build import TRUE, all_of, negate
from proofcheck.terms.definedness import given_event, pinned_values
from proofcheck.terms.matching import matches
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term, by_key


@dataclass(frozen=True)
class Stated:
    """Given the parents, the term has each law on its event. The events are disjoint."""

    parents: tuple[Term, ...]
    branches: tuple[tuple[Term, Term], ...]


def has_laws(scope: Scope) -> bool:
    knowledge = scope.knowledge
    facts = (*knowledge.about_laws, *(universal.body for universal in knowledge.universals))
    return any(fact.op is Op.DISTRIBUTED for fact in facts)


def compound_subjects(scope: Scope) -> list[Term]:
    """Terms such as `log(X)` that are themselves said to have a law."""
    subjects = (fact.args[0] for fact in scope.knowledge.about_laws if fact.op is Op.DISTRIBUTED)
    return [term for term in subjects if term.random and random_variables(term) != (term,)]


def stated_laws(term: Term, scope: Scope) -> list[Stated]:
    """Unconditional ones first."""
    groups: dict[tuple[Term, ...], dict[Term, Term]] = {}
    for law, conditions, where in _statements(term, scope):
        # A lone event is a variable that is pinned to true, and its complement is the same one.
        events = [e for e in conditions.args if e.op is not Op.VALUE and len(conditions.args) == 1]
        sides = (min(event, negate(event), key=by_key) for event in events)
        parents, pins = (*conditioned_on(conditions), *sides), pinned_values(conditions)
        held = [
            pair for pair in conditions.args if pair.op is Op.VALUE and len(set(pair.args)) == 1
        ]
        is_settled = all(is_function_of(part, set(parents)) for part in (law, where))
        if len(held) + len(pins) + len(events) == len(conditions.args) and is_settled:
            event = all_of(where, given_event(conditions))
            groups.setdefault(parents, {}).setdefault(event, law)
    found = []
    for parents, laws in sorted(groups.items(), key=lambda group: len(group[0])):
        apart = [TRUE] if TRUE in laws else _disjoint(list(laws), scope)
        found.append(Stated(parents, tuple((event, laws[event]) for event in apart)))
    return found


def unconditional_law(term: Term, scope: Scope) -> Term | None:
    return next((s.branches[0][1] for s in stated_laws(term, scope) if not s.parents), None)


def _disjoint(events: list[Term], scope: Scope) -> list[Term]:
    kept: list[Term] = []
    for event in events:
        if all(scope.knows(Term(Op.NOT, (all_of(event, other),))) for other in kept):
            kept.append(event)
    return kept


def _statements(term: Term, scope: Scope) -> Iterator[tuple[Term, Term, Term]]:
    """Each law, with its GIVEN and the values of that at which it holds."""
    knowledge = scope.knowledge
    is_copy = is_family_member(term) and is_iid(term.args[0], scope)
    for fact in knowledge.about_laws:
        if fact.op is Op.DISTRIBUTED:
            subject, law, conditions = fact.args
            is_alike = is_copy and is_family_member(subject) and not conditions.args
            if subject is term or (is_alike and family_of(subject) is family_of(term)):
                yield law, conditions, TRUE
    for universal in knowledge.universals:
        if universal.body.op is not Op.DISTRIBUTED:
            continue
        subject, law, conditions = universal.body.args
        # "For each x, given X = x" is the same as "given X".
        at_own = {x: v for v, x in pinned_values(conditions).items() if x in universal.variables}
        for bound in matches(subject, term, universal.variables):
            values = [bound.get(x) or at_own.get(x) for x in universal.variables]
            if None in values or any(value.random for value in bound.values()):
                continue
            chosen = [value for value in values if value is not None]
            where = specialised(universal.variables, chosen, universal.premise)
            if all(map(scope.knows_defined, bound.values())) and (
                where.random or scope.knows(where)
            ):
                given = substitute(conditions, dict(zip(universal.variables, chosen, strict=True)))
                there = specialised(universal.variables, chosen, law)
                yield there, given, where if where.random else TRUE
