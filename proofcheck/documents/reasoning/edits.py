"""The edits of one side of a document's step: those of a proof file, and a few more."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from proofcheck.checking.mending.borrowings import borrowings
from proofcheck.checking.mending.edits import Change, Edit, edits_at, mistakes, places_in
from proofcheck.documents.reasoning.expansion import is_scalar
from proofcheck.documents.reasoning.questions import Posing
from proofcheck.terms.binding import opened
from proofcheck.terms.build import ONE, ZERO, exp, make
from proofcheck.terms.ops import ABOUT_LAWS, BINDERS, Op
from proofcheck.terms.term import Term

_LONG_SIDE, _LONG_COPY = 40, 10  # nodes
_PLAIN = (Op.EQ, Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW, Op.EXP, Op.LOG, Op.GAMMA, Op.APPLY)


def edits_of(claim: Term, place: int, failing: Posing, is_wary: bool) -> Iterator[Edit]:
    """Of the side at `place`, the likeliest first. If `is_wary`, each part keeps its names."""
    side, other = claim.args[place], claim.args[1 - place]
    target = make(Op.TUPLE, other, failing.written_out(other))
    lone = lone_names(failing)
    own = lone.intersection(failing.written_out(side).symbols)
    if is_wary and lone:
        return iter(())
    copied = set[Term]()
    if side.size > _LONG_SIDE:
        copied = {part for part in _parts(target) if part.size >= _LONG_COPY and part is not side}
    places = list(places_in(side, lambda part: part, copied))
    misstated, misnamed, miscounted, misshapen = mistakes(claim)
    replaced, restored = borrowings(side, target, failing.stated)
    changes = [misstated, replaced, miscounted]
    if not is_wary:
        bound = list({opened(part)[0]: None for part, _ in places if part.op in BINDERS})
        applied = [part for part in target.subterms() if part.op is Op.APPLY and not part.loose]
        changes += [misnamed, partial(_other_letter, bound), partial(_other_density, applied)]
    changes += [restored, misshapen, _sign_of_infinity]

    def is_possible(old: Term, new: Term) -> bool:
        """A lone name must leave its side, or come to the other."""
        if new.op is Op.MUL and ONE in new.args and old.op is not Op.MUL:
            return False  # it says no more than the edit that drops the 1
        if is_wary:
            return {*old.symbols} == {*new.symbols}
        if not lone:
            return True
        before, after = ({*failing.written_out(part).symbols} for part in (old, new))
        return own <= before and lone - own <= after

    edits = edits_at(places, [partial(_sifted, change, is_possible) for change in changes])
    return (edit for edit in edits if not edit.result.is_local)


def _sifted(change: Change, is_kept: Callable[[Term, Term], bool], part: Term) -> Iterator[Term]:
    return (new for new in change(part) if is_kept(part, new))


def lone_names(failing: Posing) -> set[Term]:
    """Those that stand once, in plain arithmetic, and that no hypothesis ties down."""
    if failing.expanded.op is not Op.EQ:
        return set()
    tied = {
        name.data
        for hypothesis in failing.question.hypotheses
        if hypothesis.term.contains(Op.EQ, *ABOUT_LAWS)
        for name in hypothesis.term.symbols
    }
    counts, pending = Counter[Term](), [failing.expanded]
    for part in pending:
        if part.op is Op.SYMBOL:
            counts[part] += 1
        elif part.op in _PLAIN and (ZERO not in part.args or part is failing.expanded):
            pending += part.args
        else:
            counts.update(part.symbols * 2)
    return {name for name, count in counts.items() if count == 1 and name.data not in tied}


def difference(old: Term, new: Term) -> tuple[Term, Term]:
    """The smallest parts that hold the first place at which they differ."""
    pairs = [pair for pair in zip(old.args, new.args, strict=False) if pair[0] is not pair[1]]
    is_alike = old.op is new.op and len(old.args) == len(new.args) and old.op is not Op.SYMBOL
    if is_alike and pairs and not any(part.loose for part in pairs[0]):
        return difference(*pairs[0])
    return old, new


def _parts(term: Term) -> Iterator[Term]:
    return (part for part, _ in places_in(term, lambda part: part))


def _sign_of_infinity(part: Term) -> Iterator[Term]:
    if part.op is Op.INFINITY:
        yield Term(Op.NEG, (part,))


def _other_letter(bound: Sequence[Term], part: Term) -> Iterator[Term]:
    """The variable of a sum or an integral, or the e of a power."""
    if is_scalar(part) or part is exp(ONE):
        yield from bound
    if part.op is Op.POW and is_scalar(part.args[0]) and part.args[1].symbols:
        yield exp(part.args[1])


def _other_density(applied: Sequence[Term], part: Term) -> Iterator[Term]:
    """In `p(y | m)` a wrong letter changes both the function and its argument."""
    text = part.args[0].data.text if part.op is Op.APPLY else ""
    for other in applied if "_{" in text else ():
        is_alike = other.args[0].data.text.partition("_")[0] == text.partition("_")[0]
        if is_alike and len(other.args) == len(part.args):
            pairs = zip(other.args[1:], part.args[1:], strict=True)
            if sum(one is not two for one, two in pairs) == 1:
                yield other
