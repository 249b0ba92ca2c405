"""Which rules a step uses, when it may use only so many."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from proofcheck.checking.obligations import Question
from proofcheck.checking.proofs import Support, is_true
from proofcheck.proving.catalogue import in_force
from proofcheck.proving.problem import Cost, Rule
from proofcheck.proving.prover import Attempt


@dataclass(frozen=True)
class Allowance:
    """What one step may use, besides algebra and earlier steps."""

    rules: tuple[str, ...]
    most: int = 1  # of them at once
    withheld: frozenset[str] = frozenset()  # of the rules that otherwise count as algebra

    def in_force(self, names: Collection[str]) -> list[Rule]:
        return [rule for rule in in_force(names) if rule.name not in self.withheld]


@dataclass(frozen=True)
class Inference:
    """The attempt that succeeded, with what it stood on; or one that sums up the failures."""

    attempt: Attempt
    support: Support
    question: Question  # with the support's statements as lemmas


def infer(
    question: Question, supports: Iterable[Support], allowance: Allowance, thorough: bool
) -> Inference:
    """Each support holds the one before it. Only a thorough search can end as exhaustive.

    All the rules together are tried first, which shows cheaply whether a support suffices and
    which rules matter. A thorough search goes on with fewer rules if that ran out of budget.
    """
    cost = Cost.HIGH if thorough else Cost.MIDDLE
    exhaustive = False
    for support in supports:
        aided = replace(question, lemmas=support.statements)
        together = is_true(aided, allowance.in_force(allowance.rules), cost)
        exhaustive = together.exhaustive
        if len(allowance.rules) <= allowance.most:
            if together.proved:
                return Inference(together, support, aided)
        elif together.proved or (thorough and not together.exhaustive):
            exhaustive = True
            for names in _choices(allowance, together.rules, thorough):
                attempt = is_true(aided, allowance.in_force(names), cost)
                if attempt.proved:
                    return Inference(attempt, support, aided)
                exhaustive &= attempt.exhaustive
    return Inference(Attempt(False, thorough and exhaustive), Support(), question)


def _choices(allowance: Allowance, used: Sequence[str], thorough: bool) -> list[tuple[str, ...]]:
    """Those among the rules that a proof with all of them used, and then the rest."""
    hinted = [name for name in used if name in allowance.rules]
    likely = list(combinations(hinted, min(allowance.most, len(hinted))))
    others = combinations(allowance.rules, allowance.most) if thorough else ()
    return [*likely, *(names for names in others if set(names) not in map(set, likely))]


def needed_rules(question: Question, allowance: Allowance) -> tuple[str, ...] | None:
    """Rules that give it together, none of which can be spared; None if all of them do not."""

    def attempt(names: Collection[str]) -> Attempt:
        return is_true(question, allowance.in_force(names), Cost.HIGH)

    whole = attempt(allowance.rules)
    if not whole.proved:
        return None
    needed = [name for name in whole.rules if name in allowance.rules]
    if not attempt(needed).proved:  # a rule can help by being in force, without being recorded
        needed += [name for name in allowance.rules if name not in needed]
    for name in reversed(needed.copy()):
        if attempt([other for other in needed if other != name]).proved:
            needed.remove(name)
    return tuple(needed)
