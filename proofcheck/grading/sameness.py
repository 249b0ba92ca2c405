"""Recognising the same claim in other words."""

from functools import cache

from proofcheck.checking.tasks import Claim
from proofcheck.grading.assignment import Problem
from proofcheck.terms.build import mirrored
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_IN_ANY_ORDER = (Op.ADD, Op.MUL, Op.AND, Op.OR, Op.MIN, Op.MAX, Op.EQ, Op.NE)


def key_of(task: Claim, problem: Problem) -> str:
    """Blind to notation, to the student's own names, and to the order of terms and sides."""

    @cache
    def shape(term: Term) -> int:
        if term.op is Op.SYMBOL:
            return term.key if term in problem.context.symbols else 0
        if not term.args:
            return term.key
        parts = [shape(argument) for argument in term.args]
        return hash((term.op, *(sorted(parts) if term.op in _IN_ANY_ORDER else parts)))

    return f"{min(shape(task.claim), shape(mirrored(task.claim))) % 2**64:016x}"
