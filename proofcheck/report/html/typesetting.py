r"""LaTeX as MathML, which browsers lay out with no script.

The LaTeX may be a user's. latex2mathml's own text output escapes nothing, so that `\text{<b>}` is
markup there, and it obeys `\href` and `\style`. Only its tree is used, and only what is listed
here is written out.
"""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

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
            return f'<math displaystyle="true">{_markup(row)}</math>'
    return f"<code>{escape(latex)}</code>"


def _markup(element: Element) -> str:
    tag = element.tag if element.tag in _TOKENS | _LAYOUTS else "mrow"
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _ATTRIBUTES[name].fullmatch(value)
    )
    text = escape(_characters(element)) if tag in _TOKENS else ""
    return f"<{tag}{attributes}>{text}{''.join(map(_markup, element))}</{tag}>"


def _characters(token: Element) -> str:
    text = unescape(token.text or "")
    alphabet = _ALPHABETS.get(token.get("mathvariant", ""))
    return "".join(_in_alphabet(alphabet, letter) for letter in text) if alphabet else text


def _in_alphabet(alphabet: str, letter: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for prefix in ("MATHEMATICAL ", ""):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{alphabet} {name}")
    return letter
