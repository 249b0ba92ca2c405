"""What a step smuggles in by taking its terms to be defined.

`a <= b + 0 sqrt(b - a)` follows by algebra wherever it is defined, so its definedness must not
be granted on easier terms than a step would be.
"""

from collections.abc import Sequence
from dataclasses import replace

from proofcheck.checking.inference import infer
from proofcheck.checking.legible import shown
from proofcheck.checking.obligations import Question
from proofcheck.checking.proofs import Support, is_true
from proofcheck.checking.tasks import Claim
from proofcheck.grading.difficulty import Difficulty
from proofcheck.proving.catalogue import in_force
from proofcheck.proving.problem import Cost
from proofcheck.proving.rules.expectation import monotonicity
from proofcheck.terms.build import TRUE
from proofcheck.terms.definedness import granting
from proofcheck.terms.ops import Op

_MEANS = (Op.EXPECT, Op.ENTROPY)
_EVIDENT_SIGNS = replace(monotonicity, moves=())  # as that of E[X^2]


def unshown_condition(
    task: Claim, question: Question, rules: Sequence[str], difficulty: Difficulty
) -> str | None:
    """One that the step's own rules do not give, and that is too big or too useful to let pass."""
    granted = question.conditions_of(*question.presupposed)
    for condition in question.conditions_of(question.claim):
        # Any rule may show that a mean is finite, which says nothing else. That an integral or a
        # series converges also says that its terms are defined.
        asked = replace(question, claim=granting(condition, lambda whole: whole.op in _MEANS))
        if condition in granted or asked.claim is TRUE:
            continue
        if is_true(asked, [*in_force(rules), _EVIDENT_SIGNS], Cost.MIDDLE).proved:
            continue
        found = infer(asked, [Support((), asked.lemmas)], difficulty.allowance, Cost.HIGH)
        as_a_step = replace(task, claim=asked.claim, presupposed=())
        if not found.attempt.proved or difficulty.is_lessened_by([as_a_step]):
            return shown(condition)
    return None
