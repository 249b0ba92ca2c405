"""Closed forms and convergence: derivatives, limits, integrals and series."""
