"""Immutable terms: their shapes, substitution, definitions, definedness and printing."""
