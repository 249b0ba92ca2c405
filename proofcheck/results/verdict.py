"""The verdicts."""

from enum import Enum


class Verdict(str, Enum):
    """Strongest first. Only documents get `assumed`, `skipped` and `suspect`."""

    PROVED = "proved"
    VERIFIED = "verified"
    ASSUMED = "assumed"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"
    UNJUSTIFIED = "unjustified"
    SUSPECT = "suspect"
    REFUTED = "refuted"
    ERROR = "error"

    @property
    def accepted(self) -> bool:
        return self in (Verdict.PROVED, Verdict.VERIFIED)

    @property
    def flagged(self) -> bool:
        """Something was found to be wrong, as opposed to left unchecked."""
        return self in (Verdict.UNJUSTIFIED, Verdict.SUSPECT, Verdict.REFUTED, Verdict.ERROR)


def weakest(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.PROVED)
