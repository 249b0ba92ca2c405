"""A count of work, so that a verdict does not depend on the machine or its load."""


class OverBudgetError(Exception):
    """The attempt is abandoned; nothing follows about the claim."""


class Budget:
    """A unit is about the work of normalising one small term."""

    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, units: int = 1) -> None:
        self.left -= units
        if self.left < 0:
            raise OverBudgetError
