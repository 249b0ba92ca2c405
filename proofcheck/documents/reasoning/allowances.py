"""Why a step that fails as it was read may be right as the author means it."""

from collections.abc import Callable, Collection

from proofcheck.documents.notation.items import everything, spelling
from proofcheck.documents.notation.symbols import is_inferred
from proofcheck.documents.prose.remarks import Remark
from proofcheck.documents.reasoning.cases import Case, Decision
from proofcheck.documents.reasoning.questions import fullest
from proofcheck.documents.reasoning.rounding import numeral
from proofcheck.terms.build import all_of, div, le, lt, mul, number
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_CONVERSIONS = {
    Remark.METRIC_UNITS: (100, 1000, 1024, 10**4, 10**6, 10**9),
    Remark.UNITS_OF_TIME: (7, 12, 24, 52, 60, 365, 3600),
}
_USUAL_ANGLE = 15  # degrees, of which the angles of textbooks are multiples


def allowance(
    case: Case, flagged: Decision, remarks: Collection[Remark], holds: Callable[[Term], bool]
) -> str | None:
    if Remark.OTHER_ARITHMETIC in remarks and not case.written.symbols:
        return "the prose speaks of another arithmetic"
    if _is_in_degrees(case.written, remarks):
        return "its angles may be in degrees"
    unknown = [n for n in fullest(case.written, case.setting).expanded.symbols if is_inferred(n)]
    if Remark.OTHER_MODEL in remarks and any(name.random for name in unknown):
        return "the prose may have changed the model"
    left, right = ({*side.symbols} for side in (case.written.args[0], case.written.args[-1]))
    if Remark.CENTRED in remarks and left > right and not case.is_link:
        return "the prose may have made one of its names 0"
    has_law = any(stated.term.op is Op.DISTRIBUTED for stated in flagged.basis)
    may_be_symmetric = any(name.random or name.args[1:] for name in unknown)
    if Remark.SYMMETRY in remarks and may_be_symmetric and not has_law:
        return "it rests on a symmetry that was not read"
    return _for_a_numeral(case, remarks, holds) if case.written.op is Op.EQ else None


def _is_in_degrees(term: Term, remarks: Collection[Remark]) -> bool:
    angles = [part.args[0] for part in term.subterms() if part.op in (Op.SIN, Op.COS, Op.TAN)]
    if Remark.DEGREES in remarks and term.contains(Op.ARCTAN):
        return True
    return any(
        Remark.DEGREES in remarks
        or (a.op is Op.NUMBER and a.data and (a.data / _USUAL_ANGLE).q == 1)
        for a in angles
    )


def _for_a_numeral(
    case: Case, remarks: Collection[Remark], holds: Callable[[Term], bool]
) -> str | None:
    left, right = numeral(case.relation.left), numeral(case.relation.right)
    written, value = right or left, case.written.args[0 if right else 1]
    if written is None:
        return None
    low, high = (number(written.value + sign * written.unit) for sign in (-1, 1))
    if Remark.HIDDEN_DIGITS in remarks:
        return "the prose speaks of a rounding that was not read"
    if Remark.ROUNDING in remarks and holds(all_of(lt(low, value), le(value, high))):
        return "it agrees only up to the rounding that the prose speaks of"
    if (
        Remark.ENOUGH in remarks
        and written.is_whole
        and holds(all_of(lt(number(written.value - 1), value), lt(value, number(written.value))))
    ):
        return "it holds if the count is rounded up"
    is_percentage = spelling(case.relation.right).endswith(r"\percent")
    has_hundred = any(item.text == "100" for item in everything(case.relation.left))
    if is_percentage and has_hundred and holds(written.admits(div(value, number(100)))):
        return "it holds if `%` only names the unit"
    factors = (f for remark, usual in _CONVERSIONS.items() if remark in remarks for f in usual)
    scaled = (scale(value, number(factor)) for factor in factors for scale in (mul, div))
    if any(holds(written.admits(each)) for each in scaled):
        return "it holds after a change of units"
    return None
