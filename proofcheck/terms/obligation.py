"""The question that every method answers."""

from dataclasses import dataclass

from proofcheck.terms.term import Term


@dataclass(frozen=True)
class Obligation:
    """In every model where the hypotheses are defined and true, so is the claim.

    All are unfolded, and a random one is meant almost surely. Each symbol lies in its own domain,
    and declared sets are not empty. What a step presupposes is among the hypotheses, as DEFINED.
    """

    hypotheses: tuple[Term, ...]
    claim: Term

    @property
    def symbols(self) -> tuple[Term, ...]:
        """Each comes after those that its domains mention."""
        terms = (*self.hypotheses, self.claim)
        return tuple({symbol: None for term in terms for symbol in term.symbols})
