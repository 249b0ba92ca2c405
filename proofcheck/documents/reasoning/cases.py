"""A relation as it is put up for a verdict, and the verdict with what it rests on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

from proofcheck.checking.mending.edits import Edit
from proofcheck.documents.notation.relations import Relation
from proofcheck.documents.reasoning.questions import Setting
from proofcheck.documents.reasoning.statements import Stated
from proofcheck.results.steps import Finding, Mend
from proofcheck.results.verdict import Verdict
from proofcheck.terms.term import Term

LACKING = "it does not follow from what was read of the document"


class Doubt(IntEnum):
    """How likely it is that context which was not read would explain a failure."""

    NONE = auto()
    SOME = auto()  # only a sign, a number or an operator is flagged
    MUCH = auto()  # nothing is


@dataclass(frozen=True)
class Case:
    written: Term
    setting: Setting
    relation: Relation  # that it was read from
    doubt: Doubt = Doubt.NONE
    sides: Sequence[int] = (1, 0)  # those at which a slip is looked for
    is_headed: bool = False  # its left side is the quantity that it gives the value of
    is_theorem: bool = False  # it is being compared with its proof
    is_link: bool = False  # of a longer chain
    following: Term | None = None  # the next link
    after_slip: Term | None = None  # the claim, with its left side as the link before was mended
    is_partial: bool = False  # it is judged without some of the stated equations
    unproved: set[Term] = field(default_factory=set)  # the corrections tried in vain


@dataclass(frozen=True)
class Slip:
    claim: Term  # corrected, as it would be written
    edit: Edit | None = None
    is_whole_side: bool = False  # a number that stands alone
    how: str = ""  # if it is no edit of a side

    @property
    def advice(self) -> str:
        return f"holds {self.edit.description if self.edit else self.how}"


@dataclass(frozen=True)
class Decision:
    finding: Finding
    basis: tuple[Stated, ...] = ()
    slip: Slip | None = field(default=None, repr=False)
    is_echo: bool = False  # of the slip in the link before
    outdated: tuple[Stated, ...] = ()  # the values and laws that it seems to have left behind

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict


def undecided(message: str, *mends: Mend) -> Decision:
    return Decision(Finding(Verdict.UNKNOWN, message, mends=mends))


def resting_on(finding: Finding, basis: Sequence[Stated]) -> Finding:
    return replace(
        finding, assumed=tuple(f"line {s.line}: {s.text}" if s.line else s.text for s in basis)
    )
