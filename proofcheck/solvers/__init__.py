"""The only importers of z3 and sympy, which run in a worker that can be killed."""
