"""Formulas that are put with a reservation, so that what follows may not freely use them."""

import re
from collections.abc import Sequence

from proofcheck.documents.prose.hedges import GOAL
from proofcheck.documents.prose.sentences import BLANK, Sentence

_GOAL = re.compile(rf"\b(?:{GOAL}|whether)(?!\w)(?!.*(?:;|\b(?:indeed|because|since|note)\b))")
_RESTATED = re.compile(
    r"\b(?:equivalent(?:ly)?|that is|i\.e|in other words|amounts to|same as|rearrang\w+)\b[^⟦]*$"
)
# In "we show that $f(x) = x^2$ is convex" the formula is no goal.
_IS_A_SUBJECT = re.compile(r" (?:is|are|has|have|satisf\w+|converges|m\w+imi[sz]es|solves)\b")
_CHANCE = (
    r"(?:with (?:(?!the |its )\S+ ){0,2}(?:probability|confidence)"
    r"(?!-| (?:one|1(?![\d/]|\.\d| ?-)|dens|mass|dist|func|gen|meas|space|interval|level|bound))"
    r"|w\.(?:h\.)?p\.(?! 1\b)|(?:on|outside) (?:the|this|that|an?) (?:[a-z-]+ ){0,2}event)(?!\w)"
)
_CHANCE_BEFORE = re.compile(
    rf"(?:^|[,:]|\b(?:then|so|that|hence|thus|therefore|and|but|holds|have)) ?"
    rf"(?!with probability $){_CHANCE}(?!.*(?:;|\bwhere\b))"
)
_MOSTLY = re.compile(r"\b(?:typically|usually|often|sometimes|ideally|hopefully|on average),? $")
_GIVEN = re.compile(rf"\b(?:given|condition\w+ on) ({BLANK}),? $|^ given ({BLANK})")
_CHANCE_AFTER = re.compile(rf"(?: holds?| (?:is|are) [a-z-]*(?:posi|nega)tive)?,? ?{_CHANCE}")


def is_goal(sentence: Sentence, index: int, previous: Sentence) -> bool:
    """As after "we claim that": the argument for it is still to come."""
    before, _, after = sentence.text.partition(f"⟦{index}⟧")
    is_restated = is_restatement(sentence, index) and _GOAL.search(previous.text)
    return bool(_GOAL.search(before) or is_restated) and not _IS_A_SUBJECT.match(after)


def is_restatement(sentence: Sentence, index: int) -> bool:
    return bool(_RESTATED.search(sentence.text.partition(f"⟦{index}⟧")[0]))


def is_on_an_event(sentence: Sentence, index: int) -> bool:
    """As under "with probability 0.95", but not "with probability 1". So is a law "given Z"."""

    def spelt(blank: re.Match[str]) -> str:
        return "1" if sentence.mentions_in(blank[0])[0].formula.text.text == "1" else blank[0]

    before, _, after = sentence.text.partition(f"⟦{index}⟧")
    if any(sign.text == "~" for c in sentence.mentions[index].formula.clauses for sign in c.signs):
        given = sentence.mentions_in(
            " ".join(m[0] for m in map(_GIVEN.search, (before, after)) if m)
        )
        if any(mention.formula.text.text[:1].isupper() for mention in given):
            return True
    before, after = (re.sub(BLANK, spelt, part) for part in (before, after))
    return bool(
        _CHANCE_BEFORE.search(before) or _MOSTLY.search(before) or _CHANCE_AFTER.match(after)
    )


def is_inductive(sentences: Sequence[Sentence], place: int) -> bool:
    """Whether it supposes the hypothesis of an induction, which is about one index alone."""
    own, near = sentences[place], sentences[max(place - 8, 0) : place + 1]
    is_supposition = re.search(r"\b(?:assum|suppos|hypothesis)", own.text)
    return bool(is_supposition) and any("inducti" in s.text + s.heading for s in near)
