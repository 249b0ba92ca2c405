"""The hypotheses that a false claim may have been meant to have. None is checked here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, permutations

from proofcheck.checking.mending.edits import is_number
from proofcheck.terms.binding import bind, opened
from proofcheck.terms.build import (
    HALF,
    UNCONDITIONAL,
    ZERO,
    all_of,
    eq,
    expect,
    ge,
    given,
    gt,
    implies,
    make,
    ne,
    negate,
    surely,
)
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Kind, Sort, Term
from proofcheck.terms.unfold import unfold

_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)
_OVER_A_SET = (Op.SUM, Op.PRODUCT, Op.FILTER, Op.FORALL, Op.EXISTS)
_MOST_NAMES = 4
_MOST_TIES = 3


@dataclass(frozen=True)
class Missing:
    condition: Term  # unfolded
    advice: str


def usual(written: Term) -> Iterator[Missing]:
    """Those that textbook results have, and that are forgotten."""
    claim = unfold(written)
    names = [name for name in claim.symbols if name.random]
    singles = [name for name in names if len(name.args) == 1][:_MOST_NAMES]
    events = [name for name in singles if name.sort is Sort.CONDITION]
    is_inequality = (claim.args[1] if claim.op is Op.IMPLIES else claim).op in _ORDERS
    has_roots = any(part.op is Op.POW and part.args[1] is HALF for part in claim.subterms())
    if is_inequality or has_roots or claim.contains(Op.ABS):
        signed = (*_constants(claim), *filter(is_number, singles))
        yield from (holds_if(ge(name, ZERO)) for name in signed)
        yield from (holds_if(gt(name, ZERO)) for name in _constants(claim))
    for first, second in combinations(events, 2):
        wording = f"{show(first)} and {show(second)} are disjoint"
        yield holds_if(surely(negate(all_of(first, second))), wording)
    # A name for a conditional law shows that the author means its variables to be dependent.
    may_be_apart = not any(p.op is Op.CALL and p.contains(Op.VALUE) for p in written.subterms())
    yield from map(_independent, combinations(singles, 2)) if may_be_apart else ()
    for known in singles if len(singles) == 3 and claim.op is not Op.INDEPENDENT else ():
        if known.sort is Sort.VALUE or _is_conditioned_on(known, written):
            yield _independent(tuple(name for name in singles if name is not known), known)
    if len(singles) > 2 and may_be_apart:
        yield _independent(tuple(singles))
    for family in (name for name in names if len(name.args) > 1):
        yield holds_if(make(Op.INDEPENDENT_FAMILY, family))
        yield holds_if(make(Op.IID, family))
    for first, second in permutations(events, 2) if len(events) == 2 else ():
        yield holds_if(surely(implies(first, second)))


def exceptions(written: Term, values: Mapping[Term, Term]) -> Iterator[Missing]:
    """Ties, and the `values` that constants have in a counterexample, to be ruled out."""
    sides = (written,) if written.op in BINDERS else written.args
    ties = {tie.condition: tie for side in sides for tie in _ties(side, ())}
    yield from list(ties.values())[:_MOST_TIES]
    constants = _constants(unfold(written))
    for name in (name for name in constants if name in values):
        yield holds_if(ne(name, ZERO)) if values[name] is ZERO else _except(name, values[name])
    for first, second in combinations(constants, 2):
        yield _except(first, second)


def special(claim: Term) -> Iterator[Missing]:
    """Those that narrow it to a special case, which is worth naming if nothing else helps."""
    variables = [name for name in claim.symbols if name.random and len(name.args) == 1]
    for variable in filter(is_number, variables[:_MOST_NAMES]):
        yield holds_if(eq(expect(variable), ZERO))


def holds_if(condition: Term, wording: str | None = None) -> Missing:
    return Missing(unfold(condition), f"holds if {wording or show(condition)}")


def _except(left: Term, right: Term, within: tuple[Term, ...] = ()) -> Missing:
    condition = ne(left, right)
    for variable in reversed(within):
        condition = bind(Op.FORALL, variable, variable.args[0], condition)
    shown = show(eq(left, right))
    return Missing(unfold(condition), f"fails only where {shown}")


def _ties(term: Term, within: tuple[Term, ...]) -> Iterator[Missing]:
    if term.op in _ORDERS:
        yield _except(term.args[0], term.args[1], tuple(v for v in within if v in term.symbols))
    elif term.op in BINDERS:
        for outer in term.args[:-1]:
            yield from _ties(outer, within)
        if term.op in _OVER_A_SET:
            variable, body = opened(term, *within)
            yield from _ties(body, (*within, variable))
    elif term.op is not Op.SYMBOL:
        for arg in term.args[:1] if term.op is Op.CALL else term.args:
            yield from _ties(arg, within)


def _independent(names: tuple[Term, ...], known: Term | None = None) -> Missing:
    conditions = UNCONDITIONAL
    if known:
        conditions = make(Op.GIVEN, known) if known.sort is Sort.CONDITION else given(known)
    names = tuple(sorted(names, key=show))
    *others, last = map(show, names)
    wording = f"{', '.join(others)} and {last} are independent"
    claim = make(Op.INDEPENDENT, conditions, *(make(Op.TUPLE, name) for name in names))
    return holds_if(claim, f"{wording} given {show(known)}" if known else wording)


def _is_conditioned_on(event: Term, written: Term) -> bool:
    return any(part.op is Op.GIVEN and event in part.args for part in written.subterms())


def _constants(claim: Term) -> list[Term]:
    fixed = [s for s in claim.symbols if s.data.kind is Kind.FIXED and len(s.args) == 1]
    return list(filter(is_number, fixed))[:_MOST_NAMES]
