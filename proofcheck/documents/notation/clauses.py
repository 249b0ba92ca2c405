"""A formula cut into clauses, each one chain of relations, and the words that join them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from proofcheck.documents.notation.items import (
    Item,
    ItemReader,
    Name,
    nested,
    sole_name,
    split,
    token,
)
from proofcheck.documents.notation.tidying import GAP, IID, WORDS, tidied
from proofcheck.documents.readers.located import Located
from proofcheck.language.characters import clean
from proofcheck.language.lexer import tokens
from proofcheck.language.scope import Scope
from proofcheck.language.syntax import Node, ReadError
from proofcheck.terms.span import Span

# Relations that the proof language lacks, with why each is not checked.
UNCHECKED = {
    r"\propto": "a proportionality is not checked",
    r"\equiv": "this kind of equivalence is not checked",
    **dict.fromkeys((r"\leftarrow", r"\gets", r"\mapsto"), "an update rule is not a claim"),
    **dict.fromkeys(
        (r"\simeq", r"\cong", r"\asymp", r"\ll", r"\gg", r"\lesssim", r"\gtrsim"),
        "an approximation is not checked",
    ),
}
_ROW = "\\\\"
_OPERATORS = ("SIGN", "TIMES", "SET_OPERATOR")
_PUNCTUATION = (",", ";", ".")


@dataclass
class Clause:
    sides: list[list[Item]]  # the first is empty if it goes on from an earlier formula
    signs: list[Node]
    joined_by: str  # "" at the start, "row", ",", "implies", "iff", or the author's words
    formula: "Typed"
    label: str = ""  # the `H_0` of `H_0: ...`, or the `f` of `f : A \to B`
    goes_on_from: "Typed | None" = None  # the formula that its first side stands in
    is_partial: bool = False  # something that may belong to it could not be attached

    @property
    def items(self) -> list[Item]:
        return [item for side in self.sides for item in side]


@dataclass
class Typed:
    """Spans within it count the characters of `text`, on one line."""

    source: Located
    text: Located
    clauses: list[Clause] = field(default_factory=list)
    fault: str | None = None

    @cached_property
    def _in_order(self) -> list[int]:
        """The characters by where they stood. A macro may have moved its arguments about."""
        return sorted(range(len(self.source.text)), key=self.source.starts.__getitem__)

    def offsets(self, span: Span) -> tuple[int, int]:
        part = self.text[span.column - 1 : max(span.end_column - 1, span.column)]
        return min(part.starts), max(part.ends)

    def written(self, items: Sequence[Item]) -> str:
        """As typed, but for macros and layout."""
        if not items:
            return ""
        start, end = self.offsets(items[0].span.through(items[-1].span))
        starts = self.source.starts
        first, last = (
            bisect_left(self._in_order, at, key=starts.__getitem__) for at in (start, end)
        )
        kept = "".join(self.source.text[at] for at in sorted(self._in_order[first:last]))
        kept = " ".join(re.sub(r"\\\\|&", " ", kept).split())
        # The lexer leaves a bracket's size out of its token.
        return (
            "\\left" + kept
            if kept.count(r"\right") > kept.count(r"\left") and kept[0] in "(["
            else kept
        )


def typed(source: Located, declared: Scope) -> Typed:
    formula = Typed(source, tidied(source))
    found = [_respelt(each) for each in tokens(clean(formula.text.text), 1)]
    try:
        items = ItemReader(formula.text.text, declared).items(nested(found))
    except ReadError as error:
        formula.fault = error.message
        return formula
    for joined_by, statement, is_partial in _statements(items):
        for words, part in _clauses(statement, joined_by, formula):
            formula.clauses.append(_as_clause(part, words, formula, is_partial))
    return formula


def _respelt(each: Node) -> Node:
    if each.text in UNCHECKED or each.text == IID or each.kind == "DEFINE":
        return each._replace(kind="RELATION")
    return each._replace(kind="LAYOUT") if each.text in (GAP, WORDS) else each


def _has_relation(items: Sequence[Item]) -> bool:
    return any(item.kind == "RELATION" for item in items)


def _bare(items: Sequence[Item]) -> list[Item]:
    return [item for item in items if item.kind not in ("ALIGN", "LAYOUT")]


def _statements(items: Sequence[Item]) -> list[tuple[str, list[Item], bool]]:
    """The rows, with those that only go on from the row above joined to it."""
    found: list[tuple[str, list[Item], bool]] = []
    asides: dict[int, list[Item]] = {}  # by statement, at whose end they are put
    for row in split(items, _ROW):
        new = _bare(row)
        if not new:
            continue
        old = _bare(found[-1][1]) if found else []
        starts_own = _has_relation(old) and _has_relation(new) and row[0].kind != "ALIGN"
        is_open = bool(old) and old[-1].kind in (*_OPERATORS, "RELATION")
        goes_on = old and (
            is_open
            or new[0].kind == "RELATION"
            or (new[0].kind in _OPERATORS and not (starts_own and new[0].kind == "SIGN"))
        )
        if goes_on:
            above, aside = found[-1][1], asides.setdefault(len(found) - 1, [])
            start = len(above) if is_open else _start_of_aside(above)
            aside += above[start:]
            del above[start:]
            start = _start_of_aside(row) if aside else len(row)
            aside += row[start:]
            row = row[:start]
            if is_open and old[-1].text == new[0].text:
                row = [item for item in row if item is not new[0]]
            above += [token("ALIGN", _ROW, new[0].span), *row]
            continue
        if (
            old
            and old[-1].text not in _PUNCTUATION
            and not _has_relation(new)
            and row[-1].text != WORDS
        ):
            found[-1] = (*found[-1][:2], True)
        found.append(("row" if found else "", row, bool(old) and not _has_relation(old)))
    for place, aside in asides.items():
        found[place][1].extend(aside)
    return found


def _start_of_aside(items: Sequence[Item]) -> int:
    """Of a second column, or a reason with a relation in it, which the next row does not go on
    from. The length of `items` if there is none."""
    texts = [item.text for item in items]
    start = max((at for at, text in enumerate(texts) if text == _ROW), default=0)
    start = texts.index("&", start) if "&" in texts[start:] else len(items)
    for place in (at for at in range(start, len(items)) if items[at].kind in ("ALIGN", "LAYOUT")):
        before, rest = _bare(items[start:place]), _bare(items[place:])
        if not (_has_relation(before) and _has_relation(rest)):
            continue
        if rest[0].kind in ("IMPLIES", "IFF", "ARROW"):
            break
        is_column = texts[place : place + 2] == ["&", "&"] and rest[0].kind == "RELATION"
        goes_on = rest[0].kind in (*_OPERATORS, "RELATION")
        if before[-1].kind not in (*_OPERATORS, "RELATION") and (is_column or not goes_on):
            return place
    return len(items)


def _fragments(
    items: Sequence[Item], words: str, formula: Typed
) -> Iterator[tuple[str, list[Item]]]:
    """Cut at every mark that may end a clause."""
    current: list[Item] = []
    for place, item in enumerate(items):
        following = _bare(items[place + 1 : place + 5])[:1]
        is_between = (
            current
            and following
            and not {current[-1].kind, following[0].kind} & {*_OPERATORS, "RELATION", "ARROW"}
        )
        joint = None
        if item.text == WORDS:
            joint = (
                " ".join(re.findall(r"[a-z(]+", formula.written([item]).partition("{")[2].lower()))
                or ","
            )
        elif isinstance(item, Node) and item.kind in ("IMPLIES", "IFF", "AND", "OR", "IF", "FOR"):
            joint = item.text
        elif item.text == "->" and _has_relation(current) and _has_relation(items[place:]):
            joint = "implies"
        elif item.kind == "QUANTIFIER":
            joint = "for" if item.text == "forall" else "for some"
        elif item.text in _PUNCTUATION or (item.kind in ("ALIGN", "LAYOUT") and is_between):
            joint = "," if item.text in _PUNCTUATION else "gap"
        elif (
            item.text == GAP
            and _has_relation(current)
            and following
            and following[0].kind == "SIGN"
        ):
            is_own = items[place - 1].text != "&" and _has_relation(split(items[place:], _ROW)[0])
            joint = "gap" if is_own else None
        elif item.kind not in ("ALIGN", "LAYOUT"):
            current.append(item)
        if joint and current:
            yield words, current
            words, current = joint, []
        elif joint and joint not in (",", "gap"):
            words = joint
    if current or words not in (",", "gap", "row", ""):
        yield words, current


def _clauses(items: Sequence[Item], words: str, formula: Typed) -> list[tuple[str, list[Item]]]:
    """A fragment with no relation belongs to a list, as in `a, b > 0` or `i = 1, ..., n`."""
    found: list[tuple[str, list[Item]]] = []
    fragments = list(_fragments(items, words, formula))
    for place, (joint, fragment) in enumerate(fragments):
        last = found[-1][1] if found else []
        if last and fragment and fragment[0].kind == "RELATION":
            last += fragment  # a chain that goes on after a remark
        elif not fragment and place + 1 < len(fragments):
            continue
        elif (
            last
            and joint in (",", "gap")
            and _same_list(last, fragment, fragments[place + 1 :], joint)
        ):
            last += [token("COMMA", ",", fragment[0].span)] * (joint == ",") + fragment
        else:
            found.append(("," if joint == "gap" else joint, fragment))
    return found


def _same_list(
    last: Sequence[Item], new: Sequence[Item], rest: Sequence[tuple[str, list[Item]]], joint: str
) -> bool:
    if not _has_relation(last):
        return True
    if _has_relation(new):
        return False
    is_remark = joint == "gap" and len(new) == 1 and new[0].text == "()"
    starts_next = sole_name(new) and last[-1].kind != "ELLIPSIS" and rest and rest[0][0] == ","
    return not (is_remark or starts_next)


def _as_clause(items: list[Item], words: str, formula: Typed, is_partial: bool) -> Clause:
    label = ""
    if len(items) > 2 and isinstance(items[0], Name) and items[1].kind == "COLON":
        label, items = items[0].text, items[2:]
    if any(item.text == IID for item in items):
        words = f"{words} iid"
    sides: list[list[Item]] = [[]]
    signs: list[Node] = []
    for item in items:
        if isinstance(item, Node) and item.kind == "RELATION":
            sign = item._replace(text="~") if item.text == IID else item
            if sides[-1] and sides[-1][-1].text == "not" and sign.text in ("=", "in"):
                sides[-1].pop()
                sign = sign._replace(text={"=": "!=", "in": "notin"}[sign.text])
            elif signs and not sides[-1] and sign.text == r"\perp":
                continue
            signs.append(sign)
            sides.append([])
        else:
            sides[-1].append(item)
    return Clause(sides, signs, words, formula, label, is_partial=is_partial)
