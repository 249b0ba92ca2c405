"""Obligations that no finite model can judge, reduced to ones that it can."""
