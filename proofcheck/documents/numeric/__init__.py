"""Terms with no expectation, estimated in floating point, integrals and limits included.

An estimate proves nothing. It says which proofs are not worth trying, and which edits are.
"""
