"""LaTeX as it is typed, turned into the tokens and names that the proof language reads."""
