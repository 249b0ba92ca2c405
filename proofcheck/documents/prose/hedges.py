"""Whether a stock phrase is stated outright, or denied, doubted or one of two options."""

import re

from proofcheck.documents.prose.sentences import BLANK

GOAL = (
    r"(?:(?:we|i)(?: now| first| next| also| then)? claim|^\W*(?:the |our )?(?:claim|goal)(?::| is)"
    r"|(?:we(?: will| shall| must|['\u2019]ll)?|let us|let['\u2019]s)(?: now| first| next)?"
    r" (?:show|prove|establish|verify|argue)"
    r"|(?:(?:want|wish|need|aim|like|have|going|remains|suffices|enough|sufficient|is|order) |^\W*)"
    r"to (?:show|prove|establish|verify))(?: that)?"
)
_CLAUSE_BREAK = re.compile(r"[;:]|\b(?:but|then|so|hence|let)\b")
_BEFORE = re.compile(
    r"\b(?:whether|neither|nor|either|unless|(?:one|none|some|most) of|not(?! only)|\w+n['\u2019]t"
    r"|cannot|never|no (?:reason|evidence|guarantee)|without assuming|unlikely|unclear|doubt\w*"
    r"|perhaps|maybe|possibl[ey]|might|hope|suspect|wonder|conjecture|hypothesis (?:is )?that"
    r"|(?:test|check|ask|see|decide)s? (?:if|that)|under the null|rarely|seldom|sometimes"
    r"|nothing|nobody|(?:drop|reject|relax|abandon)\w* (?:the|this|our)|(?:may|could) be that"
    r"|to (?:show|prove) that)\b"
    rf"|\b(?:or|no|{GOAL}) $"
)
_WITHIN = re.compile(
    r"\b(?:not|never|neither|either|no|almost(?! surely)|nearly|approximately|roughly|weakly"
    r"|asymptotically|conditionally|piecewise|locally|rather|hardly"
    r"|rarely|seldom|sometimes|often|usually|typically|mostly|possibly"
    r"|probably|perhaps|(?:un)?likely|far|close|anything|non(?!-?(?:neg|random|zero|empty|sing)))\b"
)
_AFTER = re.compile(
    r",? \(?(?:or (?!equivalently)|only\b|unless\b|except\b|at (?:best|most)\b|in the limit"
    r"|under the null|on average|with (?:high )?probability (?:at least|close)|half the time"
    r"|(?:on (?:each|every)|iff?|when|whenever|once|provided)\b)|\?"
)
_VALUE = re.compile(rf" ?(?:with|of|has|have|follows?)\b[^⟦,;]*{BLANK}")
_GIVEN = r"(?:given|condition(?:al|ally|ed|ing) (?:up)?on|within each|for (?:each )?fixed)\b"
_GIVEN_BEFORE = re.compile(
    rf"\b{_GIVEN} (?:[a-z]+ ){{0,3}}(?:{BLANK}|[a-z]+), (?:(?!let )[a-z]+ ){{0,3}}$"
)
_GIVEN_AFTER = re.compile(rf"^(?:(?!\b(?:and|with|then|so)\b)[^⟦;])*?\b{_GIVEN}(?! by)")


def _lead(before: str) -> str:
    return _CLAUSE_BREAK.split(before)[-1]


def _past_value(rest: str) -> str:
    """What follows the 0 of "with mean 0"."""
    value = _VALUE.match(rest)
    return rest[value.end() :] if value else rest


def is_hedged(before: str, words: str, rest: str) -> bool:
    """The three are the sentence up to the phrase, the phrase's own words, and what follows."""
    is_qualified = any(
        (found := _AFTER.search(said + after)) and found.start() <= len(said)
        for said, after in ((words, rest), ("", _past_value(rest)))
    )
    return bool(_BEFORE.search(_lead(before)) or _WITHIN.search(words) or is_qualified)


def is_conditioned(before: str, words: str, rest: str) -> bool:
    """As in "independent given Z", which says nothing of the laws without Z."""
    following = (words.removeprefix("given ") + rest, _past_value(rest))
    return bool(_GIVEN_BEFORE.search(before) or any(map(_GIVEN_AFTER.match, following)))


def is_one_case(before: str) -> bool:
    return bool(re.search(r"\b(?:if|when|whenever)\b", _lead(before)))
