"""The rules, and the general methods that prove a claim for every model."""
