"""Moves that know no probability: evaluation, quantifiers and case splits."""

from collections.abc import Iterator, Sequence
from itertools import product

from proofcheck.models.evaluate import evaluate
from proofcheck.models.model import Model
from proofcheck.models.values import NoValue
from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.factoring import factored
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.problem import Cost, Problem
from proofcheck.proving.solver_input import is_quantified
from proofcheck.terms.binding import instance
from proofcheck.terms.build import ZERO, all_of, eq, ge, implies, is_infinite, make, member, negate
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import (
    enclosing,
    is_inhabited,
    lies_in,
    listed,
    membership,
    values_of,
)
from proofcheck.terms.term import Kind, Sort, Term

_MOST_WITNESSES = 8
_MOST_CASES = 8
_MOST_BASES = 2


def by_evaluation(problem: Problem) -> bool:
    """A goal with no names left in it is settled in exact or ball arithmetic."""
    for form in (problem.goal, problem.normal):
        try:
            if (
                not form.symbols
                and not form.contains(Op.CHOICE)
                and evaluate(form, Model()) is True
            ):
                return True
        except NoValue:
            continue
    return False


def choices(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    """What is picked from a set lies in it."""
    for atom in atoms:
        if atom.op is Op.CHOICE and scope.knows_defined(options := atom.args[0]):
            claim = implies(is_inhabited(options), membership(atom, options))
            yield claim if is_quantified(claim) else scope.condition(claim)


def with_quantifiers(problem: Problem) -> bool:
    scope, goal = problem.scope, problem.goal
    if goal.op is Op.EXISTS:
        for witness in _witnesses(problem)[:_MOST_WITNESSES]:
            there = all_of(member(witness, goal.args[0]), instance(goal, witness))
            if scope.knows_defined(there) and problem.prove(there, cost=Cost.LOW):
                return True
    if not is_quantified(problem.normal) and (problem.depth > 0 or not scope.knowledge.quantified):
        return False
    return problem.follows_from(*map(scope.condition, scope.knowledge.quantified))


def _witnesses(problem: Problem) -> list[Term]:
    domain = enclosing(problem.goal.args[0])
    # A witness may depend on the outcome only if the claim is about the outcome.
    terms = [
        t for t in problem.written if t.sort is Sort.VALUE and (problem.goal.random or not t.random)
    ]
    named = [t for t in terms if t.op in (Op.SYMBOL, Op.APPLY, Op.CHOICE) and _is_value(t)]
    if domain.op not in (Op.RANGE, Op.INTERVAL):
        return [term for term in named if lies_in(term, domain).op is Op.TRUE]
    ends = [end for end in domain.args if not is_infinite(end)]
    return list(dict.fromkeys([*named, *ends, *(t for t in terms if t.op is Op.EXPECT)]))


def _is_value(term: Term) -> bool:
    return term.op is not Op.SYMBOL or (len(term.args) == 1 and term.data.kind is not Kind.FIELD)


def by_signs_of_bases(problem: Problem) -> bool:
    """The laws of exponents apply once the sign of each factor of each base is known."""
    if problem.depth > 0 or problem.normal.op is not Op.EQ:
        return False
    bases = [atom.args[0] for atom in atoms_of([problem.normal]) if _is_unsigned_power(atom)]
    parts = {part: None for base in bases for part in factored(Poly.read(base))[1]}
    factors = [part for part in parts if part.symbols and not _is_unsigned_power(part)]
    are_fixed = not any(factor.random or factor.is_local for factor in factors)
    if not 0 < len(factors) <= _MOST_BASES or not are_fixed:
        return False
    return all(map(problem.scope.knows_defined, factors)) and all(
        problem.prove(problem.goal, assuming=signs, cost=Cost.FREE)
        for signs in product(*map(_signs, factors))
    )


def _is_unsigned_power(part: Term) -> bool:
    """In a normal form, one whose base is known to be positive has become an exponential."""
    return part.op is Op.POW and part.args[1].op is not Op.NUMBER and bool(part.args[0].symbols)


def _signs(value: Term) -> list[Term]:
    return [make(op, value, ZERO) for op in (Op.GT, Op.EQ, Op.LT)]


def by_cases(problem: Problem) -> bool:
    """Split on something fixed, after which the goal may have a better normal form."""
    if problem.depth > 1:
        return False
    for cases in _splits(problem):
        if not any(problem.scope.knows(case) for case in cases) and problem.scope.knows_defined(
            cases[0]
        ):
            return all(problem.prove(problem.goal, assuming=[case]) for case in cases)
    return False


def _splits(problem: Problem) -> Iterator[list[Term]]:
    deep = [part for part in problem.normal.subterms() if not part.loose and not part.random]
    deep = [part for part in deep if not part.is_local]
    for part in deep:
        condition = None
        if part.op in (Op.INDICATOR, Op.IF):
            condition = part.args[0]
        elif part.op is Op.ABS:
            condition = ge(part.args[0], ZERO)
        elif part.op in (Op.MIN, Op.MAX):
            condition = ge(*part.args[:2])
        elif _is_unsigned_power(part):
            yield _signs(part.args[0])
        if condition is not None and condition.symbols:
            yield [condition, negate(condition)]
    for part in deep:
        values = listed(values_of(part)) if part.sort is Sort.VALUE and _is_value(part) else None
        if values and len(values) <= _MOST_CASES and part.op is not Op.CHOICE:
            yield [eq(part, value) for value in values]
    for atom in atoms_of([problem.normal]):
        if atom.op is Op.LOG and atom in deep and atom.symbols:
            yield [eq(atom.args[0], ZERO), negate(eq(atom.args[0], ZERO))]
