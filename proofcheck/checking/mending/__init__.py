"""Help with a false step: the hypotheses and small edits that would make it true."""
