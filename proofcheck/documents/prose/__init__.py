"""What the words around a formula say: whether it is asserted, and what its names are."""
