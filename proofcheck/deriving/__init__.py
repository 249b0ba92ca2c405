"""Next steps for a term, and whole proofs made of them. All is guessed here, and then checked."""
