"""Values of expressions under a file's hypotheses: proved exactly, or estimated by sampling."""
