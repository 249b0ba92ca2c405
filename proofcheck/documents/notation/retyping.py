"""A relation with a few characters changed, read again, so that it keeps its author's notation."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import chain, islice

from proofcheck.documents.notation.clauses import typed
from proofcheck.documents.notation.relations import Relation, relations_of
from proofcheck.terms.build import add, mul
from proofcheck.terms.latex import latex_sides
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold

_TOKEN = re.compile(r"[_^]\{\w\}|[_^]\w|\\[A-Za-z]+|\d+(?:\.\d+)?|\\?\S")
_SPELLINGS = {
    r"\varepsilon": r"\epsilon",
    r"\tfrac": r"\frac",
    r"\dfrac": r"\frac",
    r"\ln": r"\log",
}
_SIZES = (r"\left", r"\right", r"\,")
_BAR = re.compile(r"(?:\]|\||\\r?vert)\s*[_^]")
_TYPOS = re.compile(r"(?P<sign>[-+])|(?P<square>\^(?:2|\{2\}))|(?<![_\d.])(?P<digit>\d)(?![\d.])")
_MOST_READINGS = 24


def as_typed(relation: Relation, corrected: Term) -> str:
    """The corrected claim in LaTeX. The side that changed is retypeset only if no small change to
    its text gives it."""
    left, sign, right = latex_sides(corrected)
    if relation.term is None:
        return f"{left} {sign} {right}"
    sides, was = list(relation.written), latex_sides(relation.term)[::2]
    for place, printed in enumerate((left, right)):
        if corrected.args[place] is not relation.term.args[place]:
            patched = islice(_patched(sides[place], was[place], printed), _MOST_READINGS)
            texts = chain(patched, _retyped_within_bars(sides[place]))
            meant = _flattened(unfold(corrected.args[place]))
            readings = ((text, _reread(relation, place, text)) for text in texts)
            fitting = (
                text for text, side in readings if side and _flattened(unfold(side)) is meant
            )
            sides[place] = next(fitting, printed)
    sign = r"\approx" if relation.sign.text == "~=" else sign
    return f"{sides[0]} {sign} {sides[1]}"


def typos_within_bars(relation: Relation, place: int) -> Iterator[Term]:
    """That side with another sign, exponent or digit, if it has a `[...]_a^b`."""
    texts = _retyped_within_bars(relation.written[place])
    return filter(None, (_reread(relation, place, text) for text in texts))


def _retyped_within_bars(text: str) -> Iterator[str]:
    texts = (
        text[: found.start()] + new + text[found.end() :]
        for found in (_TYPOS.finditer(text) if _BAR.search(text) else ())
        for new in _instead_of(found)
    )
    return islice(texts, _MOST_READINGS)


def _instead_of(found: re.Match[str]) -> list[str]:
    if found["sign"]:
        is_leading = found.string[: found.start()].rstrip()[-1:] in "([{"
        return ["-"] if found[0] == "+" else [" " if is_leading else "+"]
    if found["square"]:
        return [" ", "^3"]
    return [str(digit) for digit in (int(found[0]) - 1, int(found[0]) + 1) if 0 <= digit <= 9]


def _reread(relation: Relation, place: int, side: str) -> Term | None:
    sides = list(relation.written)
    sides[place] = side
    formula = typed(relation.clause.formula.source.standing_for(" = ".join(sides)), relation.scope)
    for clause in formula.clauses[:1]:
        for again in relations_of(clause, relation.vocabulary, relation.scope):
            return again.term.args[place] if again.term else None
    return None


def _unbraced(text: str) -> str:
    return re.sub(r"(?<=[_^])\{(\w)\}", r"\1", text)


def _tokens(text: str) -> list[tuple[str, int, int]]:
    """Each in one spelling, with its start and end."""
    return [
        (_unbraced(_SPELLINGS.get(found[0], found[0])), *found.span())
        for found in _TOKEN.finditer(text)
        if found[0] not in _SIZES
    ]


def _flattened(term: Term) -> Term:
    """An edit drops the brackets round a sum within a sum, which the author's text keeps."""
    if term.op is Op.SYMBOL:
        return term
    args = list(map(_flattened, term.args))
    return (
        {Op.ADD: add, Op.MUL: mul}[term.op](*args)
        if term.op in (Op.ADD, Op.MUL)
        else term.with_args(args)
    )


def _patched(text: str, before: str, after: str) -> Iterator[str]:
    """The text with a change from `before` to `after`, at each place where that could apply."""
    old, new, own = _tokens(before), _tokens(after), _tokens(text)
    was, now, typed_as = ([token for token, _, _ in each] for each in (old, new, own))
    hunks = [h[1:] for h in SequenceMatcher(None, was, now, False).get_opcodes() if h[0] != "equal"]
    whole = [(hunks[0][0], hunks[-1][1], hunks[0][2], hunks[-1][3])] if hunks else []
    for start, end, first, last in dict.fromkeys([*whole, *reversed(hunks)]):
        put = _unbraced(after[new[first][1] : new[last - 1][2]]) if first < last else ""
        sought = was[start:end] or was[max(start - 1, 0) : start]  # or what an insertion follows
        if not sought:
            yield f"{put} {text}"
        for at in range(len(own) if sought else 0):
            if typed_as[at : at + len(sought)] == sought:
                stop = own[at + len(sought) - 1][2]
                head = text[: own[at][1] if start < end else stop]
                yield re.sub(" +", " ", _joined(_joined(head, put), text[stop:])).strip()


def _joined(first: str, second: str) -> str:
    runs_on = re.search(r"\\[A-Za-z]+$", first) and second[:1].isalpha()
    return f"{first} {second}" if runs_on else first + second
