"""Between terms under binders, which the evaluator runs, and closed terms, which can be shown."""

from functools import lru_cache

from proofcheck.models.model import Model
from proofcheck.models.sets import Region
from proofcheck.models.values import Bindings, Value, as_term, tidy
from proofcheck.terms import laws
from proofcheck.terms.binding import instance
from proofcheck.terms.build import ANYTHING, conjuncts
from proofcheck.terms.definedness import defined
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import rational_value
from proofcheck.terms.term import Term

# What cannot diverge on finitely many outcomes.
FINITE_SUMS = (Op.EXPECT, Op.ENTROPY)


def closed(term: Term, bindings: Bindings) -> Term:
    """The term with its loose variables replaced by their values."""
    return filled(term, tuple(map(as_term, bindings[: term.loose]))) if term.loose else term


@lru_cache(maxsize=1 << 13)
def filled(term: Term, values: tuple[Term, ...]) -> Term:
    """With a term for each loose variable, innermost first."""
    for _ in values:
        term = Term(Op.FORALL, (ANYTHING, term))
    for value in reversed(values):
        term = instance(term, value)
    return term


@lru_cache(maxsize=1 << 13, typed=True)
def body_at(binder: Term, value: Value) -> Term:
    return instance(binder, as_term(value))


def is_total(term: Term, bindings: Bindings) -> bool:
    """Whether its shape shows the term to be defined in every finite model."""
    return _is_always_defined(closed(term, bindings))


@lru_cache(maxsize=1 << 13)
def _is_always_defined(term: Term) -> bool:
    return _holds_if_finite(defined(term))


def _holds_if_finite(condition: Term) -> bool:
    if condition.op is Op.CONVERGES:
        return condition.args[0].op in FINITE_SUMS
    if condition.op in (Op.FORALL, Op.IMPLIES, Op.SURELY):
        return _holds_if_finite(condition.args[-1])
    parts = conjuncts(condition)
    return parts != (condition,) and all(map(_holds_if_finite, parts))


@lru_cache(maxsize=1 << 12)
def constants_in(term: Term) -> tuple[Value, ...]:
    """Its numerals and fractions of numerals, with those in the domains of its symbols."""
    values = map(rational_value, term.subterms_and_domains())
    return tuple(dict.fromkeys(tidy(value) for value in values if value is not None))


def landmarks_in(term: Term, model: Model) -> list[Value]:
    """The values at which a term's behaviour in the model is likeliest to change."""
    symbols = set(term.symbols)
    marks = list(constants_in(term))
    for symbol, value in model.values.items():
        if symbol in symbols:
            marks += value.landmarks if isinstance(value, Region) else [value]
    for (symbol, arguments), value in model.entries.items():
        if symbol in symbols:
            marks += (*arguments, value)
    for (symbol, arguments), column in model.columns.items():
        if symbol in symbols:
            marks += (*arguments, *column)
    return marks


@lru_cache(maxsize=256)
def density_at_bound_point(law: Term) -> Term:
    """The point is bound just outside every binder that the law needs."""
    return laws.density(law, Term(Op.BOUND, (), law.loose))
