"""Sums, products and extrema over finite domains."""
