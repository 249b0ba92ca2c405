"""Applying a theorem to other sets, functions and variables than its own."""

from collections.abc import Iterator

from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import Question
from proofcheck.terms.term import Term


def applications(theorem: Lemma, question: Question) -> Iterator[Term]:
    """Instances that bear on the question and are true in its context."""
    yield from ()
