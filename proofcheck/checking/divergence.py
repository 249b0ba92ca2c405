"""Expectations that are taken to exist, though the hypotheses say enough of the law to doubt it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofcheck.checking.consistency import is_contradictory
from proofcheck.checking.obligations import Question, is_bounded, is_taken_to_exist
from proofcheck.checking.proofs import is_true
from proofcheck.checking.tasks import Hypothesis
from proofcheck.models.evaluate import plain_value
from proofcheck.models.values import as_term
from proofcheck.proving.catalogue import ARITHMETIC
from proofcheck.proving.problem import Cost
from proofcheck.terms.binding import at_outcome, bind, opened, random_variables, substitute
from proofcheck.terms.build import (
    ONE,
    TRUE,
    UNCONDITIONAL,
    ZERO,
    all_of,
    conjuncts,
    expect,
    ge,
    if_else,
    make,
    mul,
    ne,
)
from proofcheck.terms.definedness import defined, has_value
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.sets import enclosing, is_finite, membership, values_of
from proofcheck.terms.term import Sort, Term


@dataclass(frozen=True)
class Doubt:
    """It stands if none of the `tests` has a model in which its terms are defined."""

    expectation: Term
    tests: tuple[Question, ...]
    is_decisive: bool  # the expectation then exists in no model; otherwise it still may


def doubts(question: Question) -> Iterator[Doubt]:
    parts = (part for term in question.presupposed for part in term.subterms())
    for part in dict.fromkeys(parts):
        is_plain = part.op is Op.EXPECT and not part.loose and part.args[1] is UNCONDITIONAL
        if is_plain and is_taken_to_exist(part, question.context) and not is_bounded(part.args[0]):
            yield from _under_a_formula(part, question)
            yield from _beside_a_named_law(part, question)


def _under_a_formula(expectation: Term, question: Question) -> Iterator[Doubt]:
    """Its sum or integral over any part of the law has to converge."""
    integrand = expectation.args[0]
    on_constants = [h for h in question.hypotheses if not any(s.random for s in h.term.symbols)]
    for hypothesis in question.hypotheses:
        for formula in (part for part in conjuncts(hypothesis.term) if part.op is Op.FORALL):
            if total := _total(integrand, formula):
                test = _whether_defined(total, on_constants, question)
                yield Doubt(expectation, (test,), _is_always_needed(expectation, question))


def _total(integrand: Term, formula: Term) -> Term | None:
    """Of the integrand's size, if the formula gives masses, tails or a distribution function."""
    point, body = opened(formula, integrand)
    guard, equation = body.args if body.op is Op.IMPLIES else (TRUE, body)
    domain = enclosing(formula.args[0])
    if equation.op is not Op.EQ or is_finite(domain) or domain.op not in (Op.RANGE, Op.INTERVAL):
        return None
    for chance, value in (equation.args, equation.args[::-1]):
        event = _event_of(chance)
        if event is None or point not in event.args or any(s.random for s in value.symbols):
            continue
        variable = event.args[0] if event.args[1] is point else event.args[1]
        there = at_outcome(integrand, {variable: point})
        if there.random or not variable.random or point in variable.symbols:
            continue
        is_mass = event.op is Op.EQ
        if event.op is Op.NE or is_mass != (domain.op is Op.RANGE):
            continue
        weight = value if is_mass else bind(Op.DERIVATIVE, point, point, value)
        inside = TRUE if domain is formula.args[0] else membership(point, formula.args[0])
        counts = all_of(inside, guard, ne(weight, ZERO))  # it may be undefined where nothing weighs
        size = if_else(counts, make(Op.ABS, mul(there, weight)), ZERO)
        if is_mass:
            return bind(Op.SUM, point, domain, size)
        return bind(Op.INTEGRAL, point, *domain.args, size)
    return None


def _event_of(chance: Term) -> Term | None:
    if chance.op is not Op.EXPECT or chance.args[1] is not UNCONDITIONAL:
        return None
    switch = chance.args[0]
    is_comparison = switch.op is Op.INDICATOR and switch.args[0].op in COMPARISONS
    return switch.args[0] if is_comparison else None


def _is_always_needed(expectation: Term, question: Question) -> bool:
    """Under a guard it need not exist."""
    needed = (part for term in question.presupposed for part in conjuncts(defined(term)))
    return make(Op.CONVERGES, expectation) in needed


def _beside_a_named_law(expectation: Term, question: Question) -> Iterator[Doubt]:
    """If it diverges with constants for the other variables, they would have to cancel that."""
    integrand = expectation.args[0]
    others = [
        variable
        for variable in random_variables(integrand)
        if variable.sort is Sort.VALUE and not variable.is_function
        if is_taken_to_exist(expect(variable), question.context)
    ]
    narrowed = [
        expect(substitute(integrand, {other: _two_values(other)[place] for other in others}))
        for place in (0, -1)
    ]
    if others and not is_taken_to_exist(narrowed[1], question.context):
        hypotheses = list(question.hypotheses)
        # A constant at which the integrand has no value says nothing of its size.
        narrowed = [each for each in narrowed if _may_have_a_value(each.args[0], question)]
        if not narrowed:
            return
        tests = tuple(_whether_defined(each, hypotheses, question) for each in narrowed)
        sizes = [make(Op.ABS, each.args[0]) for each in (expectation, narrowed[0])]
        is_larger = all_of(has_value(sizes[1]), ge(*sizes))
        cannot_cancel = is_true(replace(question, claim=is_larger), [ARITHMETIC], Cost.FREE).proved
        yield Doubt(expectation, tests, cannot_cancel and _is_always_needed(expectation, question))


def _two_values(variable: Term) -> list[Term]:
    """0 and 1, or the simplest that it may take in their place."""
    domain = plain_value(values_of(variable))
    return [*map(as_term, domain.likely_members()[:2] if domain else ())] or [ZERO, ONE]


def _may_have_a_value(term: Term, question: Question) -> bool:
    test = _whether_defined(term, list(question.hypotheses), question)
    return has_value(term) is TRUE or not is_contradictory(test)


def _whether_defined(term: Term, hypotheses: list[Hypothesis], question: Question) -> Question:
    context = replace(question.context, hypotheses=tuple(hypotheses), outcome=())
    return Question(TRUE, (term,), context, units=question.units)
