"""Assignments, the marking of submissions, whole classes, and course platforms."""
