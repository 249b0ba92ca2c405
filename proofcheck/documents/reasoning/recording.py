"""What a judged clause leaves in force."""

from collections.abc import Sequence
from dataclasses import replace

from proofcheck.checking.consistency import is_contradictory
from proofcheck.documents.reasoning.cases import Decision
from proofcheck.documents.reasoning.chains import ROUNDED
from proofcheck.documents.reasoning.conventions import functions_of
from proofcheck.documents.reasoning.expansion import Expander, parameters
from proofcheck.documents.reasoning.questions import Posing, Setting
from proofcheck.documents.reasoning.ranges import ranges_of
from proofcheck.documents.reasoning.statements import Knowledge, Stated
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import eq, is_infinite
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_AMBIGUOUS_LAWS = ("Gamma", "Geometric", "Exponential", "Normal")


def consequences(links: Sequence[tuple[Stated, Decision]]) -> list[Stated]:
    """The first link, and what the equations after it say of its left side.

    A flagged link does not count as stated, but its correction does.
    """
    found: list[Stated] = []
    head: Term | None = None
    basis: tuple[Stated, ...] = ()
    for stated, decision in links:
        term = decision.slip.claim if decision.slip else stated.term
        is_inexact = decision.finding.message == ROUNDED or is_infinite(term.args[-1])
        if (
            decision.verdict is Verdict.SKIPPED
            or is_inexact
            or (decision.verdict.flagged and not decision.slip)
        ):
            break
        is_checked = decision.verdict.accepted or decision.slip is not None
        if found and (head is None or term.op is not Op.EQ):
            break
        term = eq(head, term.args[1]) if head else term
        found.append(
            replace(stated, term=term, is_checked=is_checked, basis=(*basis, *decision.basis))
        )
        head, basis = term.args[0] if term.op is Op.EQ else None, found[-1].unchecked
    return found


def record(knowledge: Knowledge, stated: Stated, setting: Setting) -> None:
    """A new meaning for a name voids the old one, and all that rested on that."""
    term = stated.term
    if stated.is_checked and not stated.basis:
        return  # the checker can show it again
    if any(old.term is term for old in knowledge.stated):
        return
    if stated.head and not stated.is_checked:
        known = [old for old, _ in Expander(setting.equations).about(stated.head)]
        voided = [
            old
            for old in known
            if old not in stated.basis and not (stated.is_inductive and parameters(old.term))
            if stated.is_supposed or old.part != stated.part or (stated.is_value and old.is_value)
        ]
        knowledge.void(voided.__contains__)
        if stated.is_supposed and stated.head is stated.name and stated.head.random and voided:
            knowledge.void(lambda old: not old.name and stated.head in old.term.symbols)
        stated.ranges = ranges_of(stated, setting)
    elif term.op is Op.DISTRIBUTED:
        stated.is_doubtful = stated.is_doubtful or _is_ambiguous(term.args[1])
        variable = term.args[0]
        if any(
            old.term.op is Op.DISTRIBUTED and old.term.args[0] is variable
            for old in knowledge.stated
        ):
            knowledge.void(
                lambda old: variable in old.term.subterms() and old.term.op is not Op.INDEPENDENT
            )
    if stated.is_condition and not stated.is_checked:
        _drop_conflicts(knowledge, stated, setting)
    knowledge.add(stated)
    if term.op is Op.DISTRIBUTED:
        defined = {old.name for old in knowledge.stated}
        knowledge.stated += [tie for tie in functions_of(stated) if tie.name not in defined]


def _is_ambiguous(law: Term) -> bool:
    """Books differ on rate or scale, on variance or deviation, and on where a count starts."""
    last = law.args[-1]
    if law.data == "Normal":
        return last.op is Op.SYMBOL and last.data.text.startswith("sigma")
    return law.data in _AMBIGUOUS_LAWS and not (
        last.op is Op.SYMBOL and last.data.text.startswith("lambda")
    )


def _drop_conflicts(knowledge: Knowledge, stated: Stated, setting: Setting) -> None:
    names = {*stated.term.symbols}
    rivals = [old for old in knowledge.stated if old.is_condition and names & {*old.term.symbols}]
    if rivals:
        alone = Setting([*rivals, stated], setting.declared)
        if is_contradictory(Posing(stated.term, alone).question):
            knowledge.void(rivals.__contains__)
