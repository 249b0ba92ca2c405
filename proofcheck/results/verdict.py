"""The verdicts."""

from enum import Enum


class Verdict(str, Enum):
    """Strongest first."""

    PROVED = "proved"
    VERIFIED = "verified"
    UNKNOWN = "unknown"
    UNJUSTIFIED = "unjustified"
    REFUTED = "refuted"
    ERROR = "error"

    @property
    def accepted(self) -> bool:
        return self in (Verdict.PROVED, Verdict.VERIFIED)


def weakest(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.PROVED)
