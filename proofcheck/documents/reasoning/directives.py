"""What a comment can ask of a formula: `ignore`, `false`, or `by` its reasons."""

from collections.abc import Sequence
from dataclasses import replace

from proofcheck.checking.refutation import Refuter
from proofcheck.checking.runner import Judgements
from proofcheck.checking.tasks import Claim
from proofcheck.documents.notation.items import NOWHERE
from proofcheck.documents.notation.relations import Relation
from proofcheck.documents.reasoning.cases import Decision
from proofcheck.documents.reasoning.proofs import proved
from proofcheck.documents.reasoning.questions import Setting, fullest
from proofcheck.language.statements import Link, Reason
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.term import Term

IGNORED = Decision(Finding(Verdict.SKIPPED, "it is marked `ignore`", exempt=True))


def as_false(relations: Sequence[Relation], setting: Setting) -> list[Decision]:
    """One link with a counterexample is enough. Without one, the mark is in error."""
    findings = [Finding(Verdict.SKIPPED, "it is marked `false`", exempt=True) for _ in relations]
    for place, relation in enumerate(relations):
        refuter = Refuter(fullest(relation.term, setting).question) if relation.term else None
        if refuter and (found := refuter.briefly() or refuter.thoroughly() or refuter.by_solver()):
            message = "it is marked `false`, and does fail"
            findings[place] = replace(
                findings[place], message=message, counterexample=found.shown()
            )
            return list(map(Decision, findings))
    holds = all(relation.term and proved(relation.term, setting) for relation in relations)
    refusal = next((relation.refusal for relation in relations if not relation.term), None)
    why = "it is proved" if holds else refusal or "no counterexample was found"
    findings[0] = Finding(Verdict.ERROR, f"it is marked `false`, but {why}")
    return list(map(Decision, findings))


def with_reasons(
    decision: Decision, term: Term, reasons: str, setting: Setting, judgements: Judgements
) -> Decision:
    """Where nothing is declared, `% by symmetry` is taken for a remark, and is no error."""
    question, span = fullest(term, setting).question, NOWHERE
    cited = tuple(Reason(span, name.strip()) for name in reasons.split(","))
    link = Link(span, span, "", question.claim, cited)
    task = Claim("have", link, question.claim, question.presupposed, question.context)
    finding = replace(judgements.outcome(task).finding, part=None)
    is_misspelt = finding.verdict is Verdict.ERROR and bool(setting.declared.symbols)
    if finding.verdict is Verdict.UNJUSTIFIED or is_misspelt:
        return replace(decision, finding=finding)
    return decision
