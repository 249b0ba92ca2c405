"""Shares of a budget of work."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from proofcheck.proving.budget import Budget, OverBudgetError


@contextmanager
def at_most(budget: Budget, units: int) -> Iterator[None]:
    """The block is left once it has spent so many, or all that there are."""
    kept = max(0, budget.left - units)
    budget.left -= kept
    try:
        with suppress(OverBudgetError):
            yield
    finally:
        budget.left += kept


@contextmanager
def besides(budget: Budget, units: int) -> Iterator[None]:
    """Likewise, but with so many of its own, which leave the budget as it was."""
    kept, budget.left = budget.left, units
    try:
        with suppress(OverBudgetError):
            yield
    finally:
        budget.left = kept
