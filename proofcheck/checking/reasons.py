"""What the reasons that a step cites refer to, and which rules it could cite instead."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations

from proofcheck.checking.obligations import Question
from proofcheck.checking.proofs import is_true
from proofcheck.checking.tasks import Claim, Fact
from proofcheck.proving.catalogue import CITABLE, in_force
from proofcheck.proving.problem import Cost
from proofcheck.terms.span import Span

PLAIN = ("algebra", "definition")  # reasons that grant nothing more than every step has
_OFTEN_TOGETHER = ("linearity", "tower", "pullout", "monotonicity", "independence")


class UnknownReasonError(Exception):
    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


@dataclass(frozen=True)
class Reasons:
    rules: tuple[str, ...]
    facts: tuple[Fact, ...]


def resolve(task: Claim) -> Reasons:
    """A label comes before a rule of the same name, and both are then granted."""
    context = task.context
    hypotheses = {hypothesis.label for hypothesis in context.hypotheses}
    rules, facts = [], [task.previous] if task.previous else []
    for name, span in ((reason.name, reason.span) for reason in task.link.reasons or ()):
        fact = next((fact for fact in context.newest_facts() if fact.label == name), None)
        facts += [fact] if fact else []
        rules += [name] if name in CITABLE else []
        if not (fact or name in CITABLE or name in hypotheses or name in PLAIN):
            labels = [*(f.label for f in context.newest_facts()), *sorted(filter(None, hypotheses))]
            known = [*CITABLE, *PLAIN, *filter(None, labels)]
            nearest = get_close_matches(name, known, n=1, cutoff=0)[0]
            raise UnknownReasonError(
                f"`{name}` is not a rule, nor the label of an earlier step or a hypothesis; "
                f"the nearest is `{nearest}`",
                span,
            )
    return Reasons(tuple(rules), tuple(dict.fromkeys(facts)))


def advice(question: Question, cited: Collection[str], used: Collection[str]) -> str:
    """Name the rules that do give a true step. `used` are those of a general proof of it."""
    for rules in _candidates(cited, used):
        if is_true(question, in_force(rules), Cost.MIDDLE).proved:
            return f"it follows by {', '.join(rules)}"
    if used and is_true(question, in_force(used), Cost.HIGH).proved:
        return f"it follows by {', '.join(used)}"
    return "it is true, but takes more than one step"


def _candidates(cited: Collection[str], used: Collection[str]) -> Iterator[tuple[str, ...]]:
    singles = [name for name in dict.fromkeys([*used, *CITABLE]) if [name] != list(cited)]
    yield from ((name,) for name in singles)
    yield from ((*cited, name) for name in singles if cited and name not in cited)
    yield from combinations([name for name in _OFTEN_TOGETHER if name in used], 2)
