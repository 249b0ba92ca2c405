"""Applying a theorem to other names than its own: guesses, and the check of each."""
