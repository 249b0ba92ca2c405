"""Which rules a step uses, when it may use only so many."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from proofcheck.checking.obligations import Question
from proofcheck.checking.proofs import Support
from proofcheck.proving.catalogue import in_force
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import Attempt, prove
from proofcheck.solvers.worker import worker
from proofcheck.terms.obligation import Obligation


@dataclass(frozen=True)
class Allowance:
    """What one step may use, besides algebra and earlier steps."""

    rules: tuple[str, ...]
    most: int = 1  # of them at once
    withheld: frozenset[str] = frozenset()  # of the rules that otherwise count as algebra

    def attempt(self, question: Question, names: Collection[str], cost: Cost) -> Attempt:
        """With these of its rules in force at once."""
        obligation = question.for_prover(question.claim, [question.claim])
        try:
            return _remembered(obligation, frozenset(names), self.withheld, cost)
        except _StoppedError as stopped:
            return stopped.attempt


class _StoppedError(Exception):
    """The solver was killed during an attempt, so another time it may end otherwise."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt


@lru_cache(maxsize=1 << 13)
def _remembered(
    obligation: Obligation, names: frozenset[str], withheld: frozenset[str], cost: Cost
) -> Attempt:
    """Students share many steps, and a failed attempt is dear."""
    losses = worker.losses
    attempt = prove(obligation, [r for r in in_force(names) if r.name not in withheld], cost)
    if worker.losses != losses:
        raise _StoppedError(attempt)
    return attempt


@dataclass(frozen=True)
class Inference:
    """The attempt that succeeded, with what it stood on; or one that sums up the failures."""

    attempt: Attempt
    support: Support
    question: Question  # with the support's statements as lemmas


def infer(
    question: Question, supports: Iterable[Support], allowance: Allowance, cost: Cost
) -> Inference:
    """Each support holds the one before it. Only at the highest cost is a failure exhaustive.

    All the rules together are tried first, which shows cheaply whether a support suffices and
    which rules matter.
    """
    exhaustive, is_thorough = False, cost is Cost.HIGH
    for support in supports:
        aided = replace(question, lemmas=support.statements)
        together = allowance.attempt(aided, allowance.rules, cost)
        exhaustive = together.exhaustive
        if not together.proved and (exhaustive or not is_thorough):
            continue
        exhaustive = True
        for names in _choices(allowance, together.rules, cost):
            attempt = allowance.attempt(aided, names, cost)
            if attempt.proved:
                return Inference(replace(attempt, rules=names), support, aided)
            exhaustive &= attempt.exhaustive
    return Inference(Attempt(False, is_thorough and exhaustive), Support(), question)


def _choices(allowance: Allowance, used: Sequence[str], cost: Cost) -> list[tuple[str, ...]]:
    """Those among the rules that a proof with all of them recorded, and then the rest."""
    if len(allowance.rules) <= allowance.most:
        return [()] * (cost is Cost.FREE) + [allowance.rules]
    hinted = [name for name in used if name in allowance.rules]
    likely = list(combinations(hinted, min(allowance.most, len(hinted))))
    if cost is Cost.FREE:
        return [(), *likely]
    others = (
        combinations(allowance.rules, allowance.most) if cost is Cost.HIGH or not hinted else ()
    )
    return [*likely, *(names for names in others if set(names) not in map(set, likely))]


def needed_rules(question: Question, allowance: Allowance) -> tuple[str, ...] | None:
    """Rules that give it together, none of which can be spared; None if all of them do not."""

    def attempt(names: Collection[str]) -> Attempt:
        return allowance.attempt(question, names, Cost.MIDDLE)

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
