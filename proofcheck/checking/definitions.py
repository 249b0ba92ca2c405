"""Substituting away the hypotheses that say what a set, a constant or a function is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from proofcheck.proving.instantiation import specialised
from proofcheck.terms.binding import bind, define_function, opened, substitute
from proofcheck.terms.build import TRUE, ZERO, all_of, conjuncts, div, if_else, make
from proofcheck.terms.definedness import defined_but_for_means
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_finite, is_inhabited, is_integer, lies_in
from proofcheck.terms.term import Kind, Term

_LARGEST_VALUE = 200  # nodes. Values that are built on each other would nest without limit


@dataclass(frozen=True)
class _Definition:
    name: Term  # the symbol, or the function applied to its variables
    value: Term
    conditions: Term  # what the declaration asks of the value
    substitution: Callable[[Term], Term]

    def applied_to(self, term: Term) -> Term:
        head = self.name.args[0] if self.name.op is Op.APPLY else self.name
        return self.substitution(term) if head in term.symbols else term


def without_definitions(obligation: Obligation) -> tuple[Obligation, list[tuple[Term, Term]]]:
    """An obligation with the same answer, and the names that have left it with their values."""
    hypotheses, definitions = _solved(obligation.hypotheses)
    claim = obligation.claim
    for definition in definitions:
        claim = definition.applied_to(claim)
    return Obligation(hypotheses, claim), [(each.name, each.value) for each in definitions]


@lru_cache(maxsize=256)
def _solved(stated: tuple[Term, ...]) -> tuple[tuple[Term, ...], list[_Definition]]:
    hypotheses = [part for each in stated for part in conjuncts(each)]
    removed, place = [], 0
    while place < len(hypotheses):
        definition = _as_definition(hypotheses[place])
        if definition is None:
            place += 1
            continue
        hypotheses[place] = definition.conditions
        hypotheses = [
            part for each in hypotheses for part in conjuncts(definition.applied_to(each))
        ]
        removed.append(definition)
        place = 0
    return tuple(dict.fromkeys(hypotheses)), removed


@lru_cache(maxsize=1 << 12)
def _as_definition(hypothesis: Term) -> _Definition | None:
    variables: list[Term] = []
    while hypothesis.op is Op.FORALL:
        variable, hypothesis = opened(hypothesis, *variables)
        variables.append(variable)
    if hypothesis.op is not Op.EQ or any(used.random for used in hypothesis.symbols):
        return None
    domains = tuple(variable.args[0] for variable in variables)
    for name, value in (hypothesis.args, hypothesis.args[::-1]):
        head = name.args[0] if name.op is Op.APPLY else name
        if head.op is not Op.SYMBOL or head in value.symbols or head in variables:
            continue
        if is_integer(name) and not is_integer(value):
            continue
        if name is head and not variables and len(head.args) == 1:
            if (conditions := _asked_of(name, value)) is not None:
                return _constant(name, value, conditions)
        elif name is not head and list(name.args[1:]) == variables and domains == head.args[1:]:
            return _function(name, value)
    return None


def _asked_of(name: Term, value: Term) -> Term | None:
    if name.data.kind is Kind.FIXED:
        if value.size > _LARGEST_VALUE:
            return None
        return all_of(defined_but_for_means(value), lies_in(value, name.args[0]))
    if name.data.kind is Kind.FINITE_SET and not is_finite(value):
        return None
    return all_of(defined_but_for_means(value), is_inhabited(value))


def _constant(name: Term, value: Term, conditions: Term) -> _Definition:
    return _Definition(name, value, conditions, lambda term: substitute(term, {name: value}))


def _function(application: Term, value: Term) -> _Definition:
    function, *variables = application.args
    conditions = all_of(defined_but_for_means(value), lies_in(value, function.args[0]))
    for variable in reversed(variables):
        if conditions is not TRUE:
            conditions = bind(Op.FORALL, variable, variable.args[0], conditions)

    def at(*arguments: Term) -> Term:
        inside = all_of(*map(lies_in, arguments, function.args[1:]))
        evaluated = all_of(
            *(make(Op.DEFINED, a) for a in arguments if defined_but_for_means(a) is not TRUE)
        )
        return if_else(
            all_of(evaluated, inside), specialised(variables, arguments, value), div(ZERO, ZERO)
        )

    return _Definition(application, value, conditions, lambda t: define_function(t, function, at))
