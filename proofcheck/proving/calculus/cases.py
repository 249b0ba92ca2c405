"""Calculations whose course depends on their parameters.

A calculation asks its questions through `decide` and `sign`. If the scope does not settle one,
`by_cases` runs the calculation again under each answer. The result is a tree of IFs, whose leaves
are values, UNDEFINED or UNKNOWN, so nothing is ever claimed for generic parameters only.
"""

from collections.abc import Callable, Iterator

from proofcheck.proving.algebra.conditions import comparison
from proofcheck.proving.algebra.polynomial import Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.terms.build import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    any_of,
    eq,
    if_else,
    make,
    mul,
    negate,
    number,
)
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

UNDEFINED = make(Op.DIV, ZERO, ZERO)
UNKNOWN = Term(Op.LABEL, (), "no closed form")
EXISTS = Term(Op.LABEL, (), "exists, with no closed form")

_MOST_RUNS = 40


class Stuck(Exception):
    """No method applies. Nothing follows about the term."""


class Diverges(Exception):
    """The term certainly has no value."""


class _Undecided(Exception):
    def __init__(self, condition: Term) -> None:
        self.condition = condition


def decide(condition: Term, scope: Scope) -> bool:
    if condition is TRUE or condition in scope.guards:
        return True
    if condition is FALSE or negate(condition) in scope.guards:
        return False
    if scope.knows(condition):
        return True
    if scope.knows(negate(condition)):
        return False
    raise _Undecided(condition)


def holds(op: Op, poly: Poly, scope: Scope) -> bool:
    """Decide `poly op 0`."""
    return decide(comparison(op, poly), scope)


def sign(poly: Poly, scope: Scope) -> int:
    return 1 if holds(Op.GT, poly, scope) else -1 if holds(Op.LT, poly, scope) else 0


def require(condition: Term, scope: Scope) -> None:
    if not decide(condition, scope):
        raise Stuck


def require_value(term: Term, scope: Scope) -> None:
    if not decide(has_value(term), scope):
        raise Diverges


def by_cases(
    calculate: Callable[[Scope], Term],
    scope: Scope,
    is_own: Callable[[Term], bool] = lambda _: True,
) -> Term:
    """The tree of results. Questions that are not `is_own` are left to an enclosing `by_cases`."""
    visible = {used for guard in scope.guards for used in guard.symbols}
    runs = 0

    def grow(branch: Scope) -> Term:
        nonlocal runs
        runs += 1
        try:
            return calculate(branch)
        except Stuck:
            return UNKNOWN
        except Diverges:
            return UNDEFINED
        except _Undecided as undecided:
            question = undecided.condition
            # A question about the calculation's own bound variable means nothing out here.
            if any(used.data.serial < 0 and used not in visible for used in question.symbols):
                return UNKNOWN
            if not is_own(question):
                raise
        if runs >= _MOST_RUNS or not branch.knows_defined(question):
            return UNKNOWN
        so, otherwise = (grow(branch.assuming(c)) for c in (question, negate(question)))
        return _joined(question, so, otherwise, branch)

    return grow(scope)


def without_cases(calculate: Callable[[Scope], Term], scope: Scope) -> Term:
    """UNKNOWN if the scope leaves a question open."""
    try:
        return by_cases(calculate, scope, lambda _: False)
    except _Undecided:
        return UNKNOWN


def _joined(question: Term, so: Term, otherwise: Term, scope: Scope) -> Term:
    """One formula often covers a special case too."""
    if so is otherwise:
        return so
    if is_closed(so) and is_closed(otherwise):
        for general, special, case in (
            (so, otherwise, negate(question)),
            (otherwise, so, question),
        ):
            there = scope.assuming(case)
            is_larger = general.op is not Op.IF and general.size >= special.size
            if is_larger and there.knows_defined(general) and there.knows(eq(general, special)):
                return general
    return if_else(question, so, otherwise)


def within(scope: Scope, *terms: Term) -> Scope:
    """The scope, with the bound variables of the terms in sight."""
    seen = {used for guard in scope.guards for used in guard.symbols}
    for used in (used for term in terms for used in term.symbols):
        if used.data.serial < 0 and used not in seen:
            scope = scope.with_variable(used)
    return scope


def leaves(tree: Term, path: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """Each leaf, after the answers that lead to it."""
    if tree.op is Op.IF:
        question, so, otherwise = tree.args
        yield from leaves(so, (*path, question))
        yield from leaves(otherwise, (*path, negate(question)))
    else:
        yield path, tree


def map_leaves(tree: Term, scope: Scope, change: Callable[[Term, Scope], Term]) -> Term:
    if tree.op is not Op.IF:
        return change(tree, scope)
    question = tree.args[0]
    so = map_leaves(tree.args[1], scope.assuming(question), change)
    otherwise = map_leaves(tree.args[2], scope.assuming(negate(question)), change)
    return so if so is otherwise else if_else(question, so, otherwise)


def reaches(tree: Term, *kinds: Term) -> Term:
    """The condition under which the result is one of these leaves."""
    return any_of(*(all_of(*path) for path, leaf in leaves(tree) if leaf in kinds))


def is_closed(tree: Term) -> bool:
    return reaches(tree, UNDEFINED, UNKNOWN, EXISTS) is FALSE


def guarded(poly: Poly) -> Term:
    """A normal form as a term in which each `if` guards the factors beside it too."""
    parts = []
    for monomial, coefficient in poly:
        switches = [a for a, e in monomial if a.op is Op.IF and a.args[2] is ZERO and e > 0]
        rest = monomial_term(
            (atom.args[1] if atom in switches else atom, times)
            for atom, times in monomial
            if not (atom in switches and atom.args[1] is ONE)
        )
        part = mul(number(coefficient), rest)
        # A switch may itself be defined only where another is on.
        for switch in sorted(switches, key=lambda s: has_value(s.args[0]) is TRUE):
            part = if_else(switch.args[0], part, ZERO)
        parts.append(part)
    return add(*parts)
