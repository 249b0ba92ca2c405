"""Charts of one instance: the sides against a dial, and an expectation as an area."""
