"""Obligations with calculus or infinite laws, reduced to ones that a finite model can refute."""

from collections.abc import Iterator
from dataclasses import dataclass

from proofcheck.terms.obligation import Obligation


@dataclass(frozen=True)
class Reduction:
    """A counterexample to `obligation` is, with these choices, one to the original."""

    obligation: Obligation
    values: tuple[tuple[str, str], ...]  # names, each with the text that follows it


def closed_forms(obligation: Obligation) -> Iterator[Reduction]:
    yield from ()
