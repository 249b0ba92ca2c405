"""Terms with exact formulas in place of what no single outcome can tell, such as `E[Y | X]`."""

from collections.abc import Sequence
from itertools import product
from math import prod

from proofcheck.checking.legible import shown
from proofcheck.checking.tasks import Context
from proofcheck.experiments.exact import Unknown, is_proved
from proofcheck.proving.calculus.analysis import is_infinitary
from proofcheck.results.experiments import ExperimentError
from proofcheck.results.verdict import Verdict
from proofcheck.terms import build
from proofcheck.terms.binding import at_outcome, instance, map_children, random_variables
from proofcheck.terms.build import FALSE, TRUE, ZERO, all_of, eq, if_else, make, negate
from proofcheck.terms.ops import OF_WHOLE_LAW, Op
from proofcheck.terms.sets import listed, values_of
from proofcheck.terms.term import Sort, Term

_MOST_CASES = 128
_UNDEFINED = make(Op.DIV, ZERO, ZERO)
_ABOUT_ALL_OUTCOMES = OF_WHOLE_LAW | {Op.EXPECT, Op.AT, Op.CONVERGES}
_WRITTEN_OUT = {
    Op.SUM: Op.ADD,
    Op.PRODUCT: Op.MUL,
    Op.MINIMUM: Op.MIN,
    Op.MAXIMUM: Op.MAX,
    Op.FORALL: Op.AND,
    Op.EXISTS: Op.OR,
}


class NotFixed(ExperimentError):
    def __init__(self, term: Term) -> None:
        self.missing = shown(_given_events(term))
        super().__init__(f"{self.missing} is needed exactly, and the checker could not work it out")


def _given_events(term: Term) -> Term:
    """With `| A` for the conditioning of A's indicator on its being 1."""
    if term.op is Op.VALUE and term.args[0].op is Op.INDICATOR:
        event, truth = term.args[0].args[0], term.args[1].args[:1]
        if truth in ((TRUE,), (FALSE,)):
            return has_value(event, truth[0])
    return map_children(term, _given_events)


def _is_beyond_one_outcome(term: Term) -> bool:
    return term.op in _ABOUT_ALL_OUTCOMES or is_infinitary(term)


def is_computable(term: Term) -> bool:
    return not any(_is_beyond_one_outcome(p) or p.op is Op.CHOICE for p in term.subterms())


def computable(term: Term, context: Context) -> Term:
    """An equal term that can be worked out from one outcome. Raises NotFixed."""
    if is_computable(term):
        return term
    if _is_beyond_one_outcome(term):
        return formula(term, context)
    if longer := written_out(term):
        return computable(longer, context)
    if term.op is Op.CHOICE:
        raise NotFixed(term)
    return map_children(term, lambda part: computable(part, context))


def written_out(term: Term) -> Term | None:
    """A big operator, or the pick of a maximiser, over a few values. The first wins a tie."""
    binder = term.args[0] if term.op is Op.CHOICE else term
    is_pick = term.op is Op.CHOICE and binder.op in (Op.ARGMIN, Op.ARGMAX)
    members = listed(binder.args[0]) if is_pick or term.op in _WRITTEN_OUT else None
    if not members:
        return None
    parts = [instance(binder, member) for member in members]
    if not is_pick:
        return make(_WRITTEN_OUT[term.op], *parts)
    best = make(Op.MAX if binder.op is Op.ARGMAX else Op.MIN, *parts)
    return by_cases([(eq(part, best), each) for part, each in zip(parts, members, strict=True)])


def by_cases(cases: Sequence[tuple[Term, Term]]) -> Term:
    result = _UNDEFINED
    for condition, value in reversed(cases):
        result = if_else(condition, value, result)
    return result


def few_values(variable: Term) -> tuple[Term, ...] | None:
    return (TRUE, FALSE) if variable.sort is Sort.CONDITION else listed(values_of(variable))


def has_value(variable: Term, value: Term) -> Term:
    if variable.sort is Sort.CONDITION:
        return variable if value is TRUE else negate(variable)
    return eq(variable, value)


def few_rows(options: Sequence[Sequence[Term] | None]) -> list[tuple[Term, ...]] | None:
    """None unless all are listed, and there are few ways to choose from each."""
    known = [values for values in options if values is not None]
    if len(known) < len(options) or prod(map(len, known)) > _MOST_CASES:
        return None
    return list(product(*known))


def formula(term: Term, context: Context) -> Term:
    """Proved equal to the term almost surely: its normal form, or else a table of its values."""
    unknown = Unknown(term, context)
    for form in filter(is_computable, unknown.normal_forms):
        if unknown.equal_to(form).verdict is Verdict.PROVED:
            return form
    if not term.random:
        if (value := unknown.constant()) is None:
            raise NotFixed(term)
        return value
    variables = random_variables(term)
    rows = few_rows([None if v.is_function else few_values(v) for v in variables])
    if rows is None:
        raise NotFixed(term)
    cases = []
    for row in rows:
        event = all_of(*map(has_value, variables, row))
        try:
            value = formula(at_outcome(term, dict(zip(variables, row, strict=True))), context)
            cases.append((event, value))
        except NotFixed:
            if not is_proved(eq(build.probability(event), ZERO), context):
                raise
    return by_cases(cases)
