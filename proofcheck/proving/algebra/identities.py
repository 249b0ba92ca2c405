"""Equations that hold by relations between their atoms, on which the solver is slow or gives up."""

from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.factoring import over_common_denominator
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.algebra.surds import is_algebraic, vanishes
from proofcheck.proving.algebra.trigonometry import on_the_circle
from proofcheck.proving.budget import Budget, OverBudgetError
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_UNITS = 5_000


def is_identity(normal: Term, scope: Scope) -> bool:
    """False says nothing."""
    if not compares_values(normal, [Op.EQ]) or not _has_related_atoms(normal):
        return False
    # With a budget of its own, a large identity leaves work for the other methods.
    budget = Budget(_UNITS)
    try:
        gap = on_the_circle(over_common_denominator(difference_of(normal))[0], budget)
        coefficients = gap.separated(lambda atom: bool(atom.symbols) or not is_algebraic(atom))
        return all(len(c) > 1 and vanishes(c.term(), budget) for c in coefficients.values())
    except OverBudgetError:
        return False
    finally:
        scope.setting.budget.spend(_UNITS - max(budget.left, 0))


def _has_related_atoms(normal: Term) -> bool:
    powers = (part for part in normal.subterms() if part.op is Op.POW)
    return normal.contains(Op.SIN, Op.COS) or any(not part.symbols for part in powers)
