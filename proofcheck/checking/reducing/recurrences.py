"""A sequence given by a recurrence has no finite table, but any start of one can be continued."""

from proofcheck.models.goals import with_witnesses
from proofcheck.terms.binding import bind, fresh, opened, substitute
from proofcheck.terms.build import INFINITY, REAL, TRUE, make, number
from proofcheck.terms.definedness import defined
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import rational_value
from proofcheck.terms.term import Term

_TERMS_KEPT = 8


def with_sequences_cut_short(obligation: Obligation) -> Obligation | None:
    """A counterexample to it reads only the first terms of each, and so is one to the original."""
    original = obligation
    for place in range(len(obligation.hypotheses)):
        recurrence = obligation.hypotheses[place]
        if found := _sequence_of(recurrence):
            sequence, reach = found
            index, body = opened(recurrence)
            first = recurrence.args[0].args[0]
            last = number(first.data + _TERMS_KEPT)
            hypotheses = list(obligation.hypotheses)
            hypotheses[place] = bind(Op.FORALL, index, make(Op.RANGE, first, last), body)
            indices = make(Op.RANGE, sequence.args[1].args[0], number(last.data + reach))
            shorter = {sequence: sequence.with_args((REAL, indices))}
            # What reads past the end is now undefined, which must rule the model out.
            claim = with_witnesses(obligation).claim
            stated = (substitute(part, shorter) for part in (*hypotheses, make(Op.DEFINED, claim)))
            obligation = Obligation(tuple(stated), substitute(claim, shorter))
    return None if obligation is original else obligation


def _sequence_of(hypothesis: Term) -> tuple[Term, int] | None:
    """u and c, for `forall j: u(j + c) = ...` from earlier terms alone; or with `<=` or `>=`."""
    if hypothesis.op is not Op.FORALL or not _is_endless(hypothesis.args[0]):
        return None
    index, body = opened(hypothesis)
    if body.op not in (Op.EQ, Op.LE, Op.GE) or body.args[0].op is not Op.APPLY:
        return None
    newest, value = body.args
    sequence = newest.args[0]
    if sequence.random or len(sequence.args) != 2 or sequence.args[0] is not REAL:
        return None
    earlier = [t for t in value.subterms() if t.op is Op.APPLY and t.args[0] is sequence]
    reach, *steps = [_offset(term.args[1], index) for term in (newest, *earlier)]
    if reach is None or not _is_endless(sequence.args[1]):
        return None
    lowest = sequence.args[1].args[0].data - hypothesis.args[0].args[0].data
    if not all(step is not None and lowest <= step < reach for step in steps) or reach < lowest:
        return None
    # The formula must have a value whatever the earlier terms are.
    anything = fresh(REAL, [body])
    is_total = (
        not value.random and defined(substitute(value, dict.fromkeys(earlier, anything))) is TRUE
    )
    return (sequence, reach) if is_total else None


def _is_endless(domain: Term) -> bool:
    is_ray = domain.op is Op.RANGE and domain.args[1] is INFINITY
    return is_ray and domain.args[0].op is Op.NUMBER and domain.args[0].data.q == 1


def _offset(argument: Term, index: Term) -> int | None:
    """c, if the argument is `index + c`."""
    if argument is index:
        return 0
    if argument.op is not Op.ADD or len(argument.args) != 2 or argument.args[0] is not index:
        return None
    value = rational_value(argument.args[1])
    return int(value) if value is not None and value.q == 1 else None
