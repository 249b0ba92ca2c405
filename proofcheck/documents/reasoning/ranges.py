"""A definition such as "f(x) = 2x for 0 < x < 1" says nothing of other arguments."""

import math
from collections.abc import Iterator
from dataclasses import replace

from proofcheck.documents.reasoning.expansion import is_scalar
from proofcheck.documents.reasoning.questions import Setting
from proofcheck.documents.reasoning.statements import Stated
from proofcheck.terms.build import INFINITY, MINUS_INFINITY, conjuncts
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.sets import membership, rational_value
from proofcheck.terms.term import Term

_ORDERS = {Op.LT: -1, Op.LE: -1, Op.GT: 1, Op.GE: 1}


def ranges_of(definition: Stated, setting: Setting) -> tuple[Term, ...]:
    """The comparisons that its part of the document has made of its arguments."""
    head = definition.term.args[0]
    arguments = set(filter(is_scalar, head.args[1:] if head.op is Op.APPLY else ()))
    stated = (s.term for s in setting.conditions if arguments and s.part == definition.part)
    parts = (p for t in stated for p in conjuncts(membership(*t.args) if t.op is Op.IN else t))
    return tuple(p for p in parts if p.op in (*_ORDERS, Op.NE) and arguments.intersection(p.args))


def within_ranges(setting: Setting, term: Term) -> Setting:
    """Without the definitions that the term plainly applies outside their ranges."""
    outside = [s for s in setting.stated if s.ranges and _is_outside(s, term, ())]
    kept = [stated for stated in setting.stated if stated not in outside]
    return replace(setting, stated=kept) if outside else setting


def _is_outside(definition: Stated, term: Term, binders: tuple[Term, ...]) -> bool:
    head = definition.term.args[0]
    if head.args[0] not in term.symbols or term.op is Op.SYMBOL:
        return False
    if term.op is Op.APPLY and term.args[0] is head.args[0]:
        given = dict(zip(head.args[1:], term.args[1:], strict=True))
        for condition in definition.ranges:
            if _fails(condition.with_args([given.get(a, a) for a in condition.args]), binders):
                return True
    inner = (*binders, term) if term.op in BINDERS else binders
    return any(
        _is_outside(definition, arg, inner if place == len(term.args) else binders)
        for place, arg in enumerate(term.args, start=1)
    )


def _fails(condition: Term, binders: tuple[Term, ...]) -> bool:
    """An end of a range is let pass, since an integral or a limit reaches it."""
    left, right = condition.args
    if condition.op is Op.NE:
        return left is right
    gaps = (a - b for a in _extremes(left, binders) for b in _extremes(right, binders))
    return any(gap * _ORDERS[condition.op] < 0 for gap in gaps)


def _extremes(term: Term, binders: tuple[Term, ...]) -> Iterator[float]:
    """Those that are known: of a number, or of the variable of an integral or a sum."""
    ends: tuple[Term, ...] = (term,)
    if term.op is Op.BOUND:
        binder = binders[-1 - term.data]
        is_ranged = binder.args[0].op is Op.RANGE
        ends = binder.args[0].args if is_ranged else binder.args[:-1]
    for end in ends:
        if end in (INFINITY, MINUS_INFINITY):
            yield math.inf if end is INFINITY else -math.inf
        elif (value := rational_value(end)) is not None and abs(value) < 10**9:
            yield float(value)
