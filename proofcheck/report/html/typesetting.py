r"""LaTeX as MathML, which browsers lay out with no script.

The LaTeX may be a user's. latex2mathml's own text output escapes nothing, so that `\text{<b>}` is
markup there, and it obeys `\href` and `\style`. Only its tree is used, and only what is listed
here is written out.
"""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from proofcheck.report.html.markup import text
from proofcheck.report.html.spacing import CLOSING, OPENING, adjust

_LONGEST = 20_000
# Macros can expand without end.
_DEFINES_MACRO = re.compile(r"\\(?:[gex]?def|let|(?:re)?new[a-z]+|Declare[A-Za-z]+)(?![A-Za-z])")
_TOKENS = frozenset({"mi", "mn", "mo", "mtext"})
_LAYOUTS = frozenset(
    {
        *("mrow", "mfrac", "msqrt", "mroot", "mstyle", "mspace", "mpadded", "mphantom"),
        *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
    }
)
_SWITCH = re.compile("true|false")
_SHORT_LENGTH = re.compile(r"0|-?\d?(?:\.\d+)?(?:em|ex|pt|px)")
_ATTRIBUTES = {
    **dict.fromkeys(("stretchy", "fence", "accent", "movablelimits", "displaystyle"), _SWITCH),
    **dict.fromkeys(("width", "lspace", "rspace", "linethickness"), _SHORT_LENGTH),
    **dict.fromkeys(("minsize", "maxsize"), _SHORT_LENGTH),
    "form": re.compile("prefix|infix|postfix"),
    "columnalign": re.compile("left|center|right"),
    "mathvariant": re.compile("normal"),
}
# Browsers take a font from the character, and ignore `mathvariant`.
_ALPHABETS = {"bold": "BOLD", "double-struck": "DOUBLE-STRUCK", "script": "SCRIPT"}


@lru_cache(maxsize=8192)
def typeset(latex: str) -> str:
    """Safe to put in a page. LaTeX that cannot be set is shown as it was written."""
    if len(latex) <= _LONGEST and not _DEFINES_MACRO.search(latex):
        # Its errors have no common base, and bad input also raises built-in ones.
        with suppress(Exception):
            row = convert_to_element(latex, display="block")[0]
            for token in row.iter():
                token.text = _characters(token)
            adjust(row)
            parts = list(row) if row.tag == "mrow" else [row]
            return f'<span class="formula">{_breakable(parts)}</span>'
    return f"<code>{text(latex)}</code>"


def _breakable(parts: Sequence[Element]) -> str:
    """Browsers never break a `math` element, so each term is one. Brackets break last."""
    terms: list[list[list[Element]]] = [[[]]]
    depth = 0
    for part in parts:
        if terms[-1][-1] and _may_start_line(part):
            if depth:
                terms[-1].append([])
            else:
                terms.append([[]])
        terms[-1][-1].append(part)
        sign = (part[0] if part.tag == "msup" else part).text
        depth += (sign in OPENING) - (sign in CLOSING)
    return "".join(
        _math(pieces[0]) if len(pieces) == 1 else f"<span>{''.join(map(_math, pieces))}</span>"
        for pieces in terms
    )


def _may_start_line(part: Element) -> bool:
    return part.get("form") == "infix" or part.tag in ("mtext", "mspace") or part.text == "∣"


def _math(parts: Sequence[Element]) -> str:
    # Beside nothing else, an operator would lose its spacing.
    alone = "<mi></mi>" if len(parts) == 1 and parts[0].tag == "mo" else ""
    return f'<math displaystyle="true">{alone}{"".join(map(_markup, parts))}</math>'


def _markup(element: Element) -> str:
    tag = element.tag if element.tag in _TOKENS | _LAYOUTS else "mrow"
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _ATTRIBUTES[name].fullmatch(value)
    )
    content = text(element.text or "") if tag in _TOKENS else ""
    return f"<{tag}{attributes}>{content}{''.join(map(_markup, element))}</{tag}>"


def _characters(token: Element) -> str:
    letters = unescape(token.text or "")
    alphabet = _ALPHABETS.get(token.get("mathvariant", ""))
    return "".join(_in_alphabet(alphabet, letter) for letter in letters) if alphabet else letters


def _in_alphabet(alphabet: str, letter: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for prefix in ("MATHEMATICAL ", ""):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{alphabet} {name}")
    return letter
