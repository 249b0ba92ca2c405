"""Finite models: exact evaluation, search, shrinking and symbolic instantiation."""
