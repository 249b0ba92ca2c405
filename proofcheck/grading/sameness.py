"""Recognising the same claim in other words. No step is ever accepted on these grounds."""

from collections.abc import Callable, Iterable
from functools import cache

from proofcheck.checking.tasks import Claim
from proofcheck.grading.assignment import Problem
from proofcheck.terms.build import all_of, conjuncts, mirrored
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

_IN_ANY_ORDER = (
    *(Op.ADD, Op.MUL, Op.MIN, Op.MAX, Op.SET),
    *(Op.AND, Op.OR, Op.IFF, Op.EQ, Op.NE, Op.INDEPENDENT, Op.GIVEN),
)


def shape(root: Term, is_nameless: Callable[[Term], bool] = lambda _: False) -> Term:
    """The same for terms that differ in the order of operands and sides. For comparing only."""

    @cache
    def visit(term: Term) -> Term:
        if term.op is Op.SYMBOL:
            blank = term.data._replace(text="", serial=0)
            return Term(Op.SYMBOL, term.args, blank) if is_nameless(term) else term
        term = mirrored(term) if term.op in (Op.GE, Op.GT) else term
        parts = [*map(visit, term.args)]
        if term.op in _IN_ANY_ORDER:
            parts.sort(key=lambda part: part.key)
        return Term(term.op, tuple(parts), term.data)

    return visit(root)


def said_by(conditions: Iterable[Term]) -> set[Term]:
    """The shapes of their conjuncts, free of notation."""
    return set(map(shape, conjuncts(all_of(*map(unfold, conditions)))))


def key_of(task: Claim, problem: Problem) -> str:
    """Blind to the student's own names as well."""
    nameless = shape(task.claim, lambda name: name not in problem.context.symbols)
    return f"{nameless.key % 2**64:016x}"
