"""A tree from latex2mathml, adjusted so that a browser spaces it as TeX would."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

OPENING, CLOSING = frozenset("([{⌊⌈"), frozenset(")]}⌋⌉")
RELATIONS = frozenset("=≠<>≤≥≈∼∈∉⊆⟂⟹⟺")
SIGNS = frozenset("+−")
_RESPELT = {"~": "∼", "⧵": "∖", "*": "∗"}
_OPERATORS = OPENING | CLOSING | RELATIONS | frozenset(":;∖")
_ORDINARY = frozenset("∅…∞∂∇")
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")
# The usual characters for these are too large, and a bar that stretches is lost in some fonts.
_ACCENTS = {"^": "ˆ", "¯": "ˉ", "∼": "˜"}
_WITH_LIMITS = frozenset({"min", "max", "lim", "argmin", "argmax", "⋃", "⋂"})
_TIGHT = {"lspace": "0", "rspace": "0"}
_THIN = "0.167em"


def adjust(element: Element, in_script: bool = False) -> None:
    """In place. Its text must be characters already, not references to them."""
    for place, child in enumerate(element):
        adjust(child, in_script or (place > 0 and element.tag in _SCRIPTED))
    if element.tag in ("mi", "mo"):
        _adjust_token(element)
        if in_script and element.text in RELATIONS | SIGNS | {"→"}:
            element.attrib.update(lspace="0.05em", rspace="0.05em")
    elif element.tag == "msub" and element[0].text in _WITH_LIMITS:
        element.tag = "munder"
        element[0].attrib.update(movablelimits="true", rspace=_THIN)
    elif element.tag == "msubsup" and element[0].text in _WITH_LIMITS:
        element.tag = "munderover"
    elif element.tag == "mover" and element[-1].text in _ACCENTS:
        element.set("accent", "true")
        element[-1].text = _ACCENTS[element[-1].text]
        element[-1].set("stretchy", "false")
    elif element.tag in ("mrow", "mtd"):
        _adjust_row(element)


def _adjust_token(token: Element) -> None:
    text = token.text = _RESPELT.get(token.text or "", token.text or "")
    token.tag = "mo" if text in _OPERATORS else "mi" if text in _ORDINARY else token.tag
    if token.tag != "mo":
        return
    if text in OPENING | CLOSING | {"|"} and "minsize" not in token.attrib:
        token.attrib.setdefault("stretchy", "false")
    if text.isalpha() or text in ("|", "/", ""):
        token.attrib.update(_TIGHT)
    elif text == ":":
        token.attrib.update(lspace=_THIN, rspace="0.278em")
    elif text in ("∣", "⟂"):
        token.attrib.update(lspace="0.278em", rspace="0.278em", stretchy="false")


def _adjust_row(row: Element) -> None:
    if len(row) > 1 and all(map(_is_upright_letter, row)):
        row.tag, row.text = "mi", "".join(child.text or "" for child in row)
        del row[:]
    for place, child in enumerate(row):
        if child.tag == "mo" and child.text in SIGNS:
            child.set("form", "infix" if _ends_operand(row[:place]) else "prefix")
        elif child.tag == "mo" and child.text in RELATIONS:
            child.set("form", "infix")


def _is_upright_letter(element: Element) -> bool:
    return element.tag == "mi" and element.get("mathvariant") == "normal"


def _ends_operand(before: Sequence[Element]) -> bool:
    if not before:
        return False
    last = before[-1]
    if last.text == "|":
        return sum(part.text == "|" or _is_scripted_bar(part) for part in before) % 2 == 0
    if last.tag == "mo":
        return last.text in CLOSING or last.text == "!"
    return last.tag != "mtext"


def _is_scripted_bar(element: Element) -> bool:
    return element.tag in _SCRIPTED and element[0].text == "|"
