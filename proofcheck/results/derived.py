"""A proof file with the proofs that it lacked."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Derived:
    text: str  # the whole file
    failures: tuple[str, ...]  # for each theorem that still has no proof, why
