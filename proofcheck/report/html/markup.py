"""The smallest pieces of a page. Whatever a user wrote enters through `text`."""

import re
from collections import Counter
from html import escape

from proofcheck.report.characters import printable
from proofcheck.report.wording import tally
from proofcheck.results.verdict import Verdict

# Each has a shape of its own, for a printer or an eye that tells no colours apart.
MARKS = {
    Verdict.PROVED: "✓",
    Verdict.VERIFIED: "◐",
    Verdict.ASSUMED: "◇",
    Verdict.UNKNOWN: "?",
    Verdict.SKIPPED: "–",
    Verdict.UNJUSTIFIED: "△",
    Verdict.SUSPECT: "!",
    Verdict.REFUTED: "✗",
    Verdict.ERROR: "⊘",
}


def text(plain: str) -> str:
    return escape(printable(plain))


def code(plain: str) -> str:
    return f"<code>{text(plain)}</code>"


def prose(message: str) -> str:
    """A message, with what it quotes in backticks as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", text(message))


def line_number(number: int, anchor: str = "") -> str:
    """It stands in the margin, level with the line of text that it begins."""
    link = f' href="#{anchor}"' if anchor else ""
    return f'<span class="level"><a class="line"{link}>{number}</a></span>'


def badge(verdict: Verdict, words: str = "") -> str:
    mark = f'<span aria-hidden="true">{MARKS[verdict]}</span>'
    return f'<span class="badge {verdict.value}">{mark} {text(words or verdict.value)}</span>'


def badges(counts: Counter[Verdict]) -> str:
    return "".join(badge(each, tally(counts[each], each)) for each in Verdict if counts[each])
