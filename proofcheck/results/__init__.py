"""What checking returns: verdicts, counterexamples and reports, as plain data."""
