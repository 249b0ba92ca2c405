"""Whether a failure, and the edit that mends it, are evidence enough of a slip."""

from proofcheck.documents.notation.symbols import is_inferred
from proofcheck.documents.reasoning.cases import Case, Doubt, Slip
from proofcheck.documents.reasoning.domains import is_free_index
from proofcheck.documents.reasoning.proofs import has_lone_unknown, occurrences
from proofcheck.documents.reasoning.questions import Posing
from proofcheck.terms.build import HALF, ONE, REAL, ZERO, neg, negated
from proofcheck.terms.ops import COMPARISONS, MOMENTS, Op
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold

_LARGEST_EDITED = 800  # nodes
_LONG_CONSTRAINT = 24  # nodes
_LONG_ROW = 14  # nodes
_SMALLEST_INEQUALITY = 8  # nodes. A smaller one that stands alone is more likely a condition


def may_be_a_slip(case: Case, failing: Posing) -> bool:
    claim = failing.expanded
    if claim.op not in COMPARISONS - {Op.NE} or claim.args[0].sort is not Sort.VALUE:
        return False
    is_small = not case.is_link and claim.size < _SMALLEST_INEQUALITY
    if case.written.size > _LARGEST_EDITED:
        return False
    if case.doubt is Doubt.MUCH or (is_small and claim.op is not Op.EQ):
        return False
    is_constant = (
        part.op is Op.DERIVATIVE and not part.args[-1].loose for part in claim.subterms()
    )
    if failing.question.context.unreadable or (any(is_constant) and len(claim.symbols) > 1):
        return False
    return _are_close(claim) or bool(failing.hypotheses)


def is_beyond_mending(posing: Posing) -> bool:
    """Whether each side has a name of its own, and one is a function that is used just once."""
    return has_lone_unknown(posing.question) and not _are_close(posing.expanded, 0)


def _are_close(claim: Term, most: int = 2) -> bool:
    """One edit cannot reconcile two sides of which each has several names of its own."""
    left, right = ({*side.symbols} for side in (claim.args[0], claim.args[-1]))
    return min(len(left - right), len(right - left)) <= most


def _unknowns(term: Term) -> list[int]:
    """Its parts that context might make 0 or 1, such as a covariance or a density's integral."""
    return sorted(
        part.op if part.op is not Op.APPLY else part.args[0].key
        for part in occurrences(term)
        if part.op in (*MOMENTS, Op.INTEGRAL, Op.LIMIT)
        or (
            part.op is Op.APPLY
            and is_inferred(part.args[0])
            and part.args[0].args[-1].op is not Op.RANGE
        )
    )


def _may_be_a_constraint(case: Case, failing: Posing) -> bool:
    """A short equation that stands alone, and uses nothing before it, is often one to solve."""
    is_alone = not (case.is_link or case.is_headed or failing.used)
    return is_alone and case.written.op is Op.EQ and case.written.size < _LONG_CONSTRAINT


def _is_plain_mend(corrected: Term, old: Term, new: Term) -> bool:
    """Any equation can be edited into `a = a`, which nobody would have written."""
    left, right = map(_summands, corrected.args)
    is_wrapped = (
        new.op in (Op.ABS, Op.ADD) and {old, neg(old)} & {*new.args} and old not in corrected.args
    )
    return left != right and not (is_wrapped and {*new.symbols} == {*old.symbols})


def _summands(term: Term, sign: int = 1) -> list[tuple[int, list[int]]]:
    """The sign of each, and the keys of its factors, in no order of the author's."""
    if term.op is Op.NEG or (term.op is Op.NUMBER and term.data < 0):
        return _summands(negated(term), -sign)
    if term.op is Op.ADD:
        return sorted(each for arg in term.args for each in _summands(arg, sign))
    factors = term.args if term.op is Op.MUL else (term,)
    return [(sign, sorted(factor.key for factor in factors if factor is not ONE))]


def _reflections(term: Term) -> int:
    """How often a function is taken at `-x`."""
    applied = (part for part in occurrences(term) if part.op is Op.APPLY)
    return sum(a.op is Op.NEG and a.args[0].op is not Op.NEG for part in applied for a in part.args)


def _at_the_variable(term: Term) -> int:
    """How often a function is taken at a bound variable itself."""
    applied = (part for part in occurrences(term) if part.op is Op.APPLY)
    return sum(part.args[0].args[-1] is REAL and part.args[-1].op is Op.BOUND for part in applied)


def _ranges(term: Term) -> set[Term]:
    return {part for part in term.subterms() if part.op is Op.RANGE}


def is_slight(old: Term, new: Term) -> bool:
    """Whether the edit is of a sign, a number or an operator, for which no context stands in."""
    return {*old.symbols} == {*new.symbols} and _unknowns(old) == _unknowns(new)


def _is_variant(one: str, other: str) -> bool:
    """As `h` is of `h_0` or of `\\hat{h}`. Authors let the plain letter stand for either."""
    plain, decorated = sorted((one, other), key=len)
    return decorated.startswith((f"{plain}_", f"{plain}^", f"\\hat{{{plain}}}"))


def _undoes_a_substitution(slip: Slip, failing: Posing, written: Term) -> bool:
    """In `n p = 10 * 0.3` the value of n may have been given in words."""
    numbers = written.args[1]
    if written.op is not Op.EQ or numbers.symbols or numbers.op is Op.NUMBER:
        return False
    sides = zip(failing.expanded.args, failing.written_out(slip.claim).args, strict=True)
    return any({*old.symbols} != {*new.symbols} for old, new in sides)


def is_evidence(slip: Slip, case: Case, failing: Posing) -> bool:
    """Whether the edit is likelier to undo a slip than to stand in for context."""
    written = case.written
    if not (case.is_link or case.is_headed):
        earlier = (*case.setting.constraints, *case.setting.above)
        if any(
            s.term.size == slip.claim.size and unfold(s.term) is unfold(slip.claim) for s in earlier
        ):
            return False  # it only restates
    if slip.edit is None or slip.is_whole_side:
        return case.doubt is Doubt.NONE or not failing.hypotheses
    old, new = slip.edit.old, slip.edit.new
    if _may_be_a_constraint(case, failing) and not _is_plain_mend(slip.claim, old, new):
        return False
    if _undoes_a_substitution(slip, failing, written):
        return False
    if not case.is_link and _reflections(written) != _reflections(slip.claim):
        is_unknown = _reflections(failing.expanded) or _reflections(failing.written_out(slip.claim))
        if is_unknown:
            return False  # the function may be even
    if is_slight(old, new) and written.contains(Op.INTEGRAL):
        before, after = map(_at_the_variable, (failing.expanded, failing.written_out(slip.claim)))
        if after < before:
            return False  # a shift or a reflection makes up for other limits, as symmetry would
    if (
        written.op is not Op.EQ
        and new.size != old.size
        and not all(s.symbols for s in written.args)
    ):
        return False  # a square or an absolute value would make anything at least 0
    if old.op in MOMENTS and new.op is old.op and len(new.args[-1].args) < len(old.args[-1].args):
        return False  # a condition that does not belong is more often loose notation
    if ZERO in written.args and written.op is Op.EQ and old is not ZERO:
        # Too many edits make a product 0 or a sum empty, and `... = 0` is often a constraint.
        is_sign = old.op is new.op is Op.ADD and len(old.args) == len(new.args)
        goes_on = case.is_link or (bool(case.setting.above) and written.size > _LONG_ROW)
        is_number = old.op is new.op is Op.NUMBER and new is not ZERO
        return goes_on and (is_sign or is_number) and _ranges(slip.claim) == _ranges(written)
    if is_free_index(old) and not case.is_link:
        return False  # it relates two members, as a condition of symmetry does
    if new is ZERO and slip.claim.size < written.size:
        return False  # a number that context may supply has been dropped
    if new.op is Op.POW and new.args == (old, HALF) and (old.op is Op.POW or len({*old.args}) == 1):
        return False
    if old.op is new.op is Op.SYMBOL and _is_variant(old.data.text, new.data.text):
        return False
    if case.doubt is Doubt.SOME:
        return is_slight(old, new)
    return len(_unknowns(old)) == len(_unknowns(new)) and bool(written.symbols or not failing.used)
