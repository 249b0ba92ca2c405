"""Turns statements into obligations, tries the methods, and alone gives verdicts."""
