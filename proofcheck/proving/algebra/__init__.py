"""Normal forms: terms as polynomials in atoms, simplified under what is known."""
