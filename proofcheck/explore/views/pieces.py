"""Small pieces that several panels use."""

from collections.abc import Iterable

from flint import fmpq

from proofcheck.models.display import written
from proofcheck.models.values import OPEN, NoValue, Undefined, Value
from proofcheck.report.html.markup import prose, text
from proofcheck.report.html.typesetting import typeset
from proofcheck.terms.latex import latex
from proofcheck.terms.term import Term


def formula(term: Term) -> str:
    return typeset(latex(term))


def note(sentence: str, kind: str = "") -> str:
    return f'<p class="note {kind}">{prose(sentence)}</p>' if sentence else ""


def exact(value: Value) -> str:
    """As plain text. Only an irrational, or a fraction too long to read, is rounded."""
    if isinstance(value, NoValue):
        return "undefined" if isinstance(value, Undefined) else "not known"
    try:
        return "left open" if value is OPEN else written(value).replace("about ", "≈ ")
    except NoValue:
        return "not known"


def number(value: Value) -> str:
    """With a decimal beside a fraction."""
    words = exact(value)
    if isinstance(value, NoValue) or value is OPEN:
        return f'<span class="unvalued">{words}</span>'
    decimal = ""
    if type(value) is fmpq and "/" in words:
        rounded = f"{float(value):.4g}"
        is_exact = "e" not in rounded and not 10**4 % value.q and float(rounded) == float(value)
        decimal = f' <span class="decimal">{"=" if is_exact else "≈"} {rounded}</span>'
    return f'<span class="exact">{text(words)}</span>{decimal}'.replace("-", "−")


def menu(name: str, caption: str, options: Iterable[tuple[object, str]], chosen: object) -> str:
    """With one option, only its words."""
    listed = list(options)
    if len(listed) == 1:
        return f"{caption} <b>{text(listed[0][1])}</b>"
    items = "".join(
        f'<option value="{text(str(key))}"{" selected" * (key == chosen)}>{text(words)}</option>'
        for key, words in listed
    )
    return f'<label>{caption} <select data-choice="{name}">{items}</select></label>'
