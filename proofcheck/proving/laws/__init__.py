"""What follows from named laws: expectations, their existence, and the laws of functions."""
