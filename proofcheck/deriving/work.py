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
