"""Words beside a formula that change how it is to be taken, as "rounding up" does."""

import re
from collections.abc import Sequence
from enum import Enum

from proofcheck.documents.prose.sentences import Sentence


class Remark(Enum):
    """Each value is the pattern of its words."""

    SYMMETRY = r"symmetr(?:y|ic|ical|ically)|exchangeab\w+"
    OTHER_MODEL = r"without replacement|instead(?! of)|no longer|otherwise"
    ROUNDING = (
        r"round(?:s|ed|ing)?|nearest|sample size|ceiling|truncat\w+|whole (?:number|\w+s)"
        r"|significant (?:figure|digit)s?|next (?:\w+ )?(?:integer|whole)"
        r"|(?:about|around|nearly|almost)(?= ⟦)|(?:ignoring|dropping) the (?:fraction|decimals)"
    )
    ENOUGH = r"need(?:s|ed)?|requires?|required|at least|enough|suffices?|will do|minimum"
    CENTRED = r"cent(?:re|ere?)(?:d|ing)|standardi[sz]\w+|without loss of generality|wlog"
    HIDDEN_DIGITS = (
        r"unrounded|(?:before|without|up to|due to) rounding|round(?:ing|-off) errors?"
        r"|(?:full|more|extra) (?:precision|digits|decimals)"
        r"|(?:nearest|next) (?:five|fifty|half|quarter|dozen|even|odd|multiple|power|[\d.]*[2-9]0*)"
    )
    DEGREES = r"degrees?(?! of)"
    UNITS_OF_TIME = r"(?:in|into|to|⟦\d+⟧) (?:seconds|minutes|hours|days|weeks|months|years)"
    METRIC_UNITS = (
        r"(?:in|into|to|as an?|⟦\d+⟧) (?:thousands?|[mb]illions?|per ?cent\w*|basis points"
        r"|cents|dollars|\w*(?:gram|met(?:re|er)|byte)s|[ck]m|kg)"
        r"|⟦\d+⟧ ?\\?%|per (?:cent|hundred|thousand|million)"
    )
    OTHER_ARITHMETIC = (
        r"clock|(?:integer|floor) (?:division|arithmetic)|(?:modular|boolean) \w+|bitwise|xor"
        r"|(?:discarding|dropping|ignoring) the remainder|remainder \d+|overflows?|wraps? a?round"
        r"|in (?:octal|hexadecimal)|modulo|mod|\\mathbb ?\{?[FZ]\}?_\{?[\dnpq]\S*"
    )


_ON_LAWS = (Remark.SYMMETRY, Remark.OTHER_MODEL)


def remarks_in(sentences: Sequence[Sentence], place: int) -> frozenset[Remark]:
    """A remark on numbers may also stand beside the sentence, in one of words alone."""
    own = sentences[place]
    near = sentences[max(place - 1, 0) : place + 2]
    text = " ".join(
        s.text for s in near if s is own or (s.paragraph == own.paragraph and not s.mentions)
    )
    texts = dict.fromkeys(_ON_LAWS, own.text)
    if place and sentences[place - 1].paragraph == own.paragraph:
        texts[Remark.SYMMETRY] += " " + sentences[place - 1].text
    texts[Remark.CENTRED] = f"{own.heading} {text}"
    formulas = (mention.formula.source.text for mention in own.mentions)
    texts[Remark.OTHER_ARITHMETIC] = " ".join([text, *formulas])
    return frozenset(
        remark
        for remark in Remark
        if re.search(rf"(?<!\w)(?:{remark.value})(?!\w)", texts.get(remark, text))
    )


def is_called(sentence: Sentence, parameter: str, noun: str) -> bool:
    """Whether the last parameter of a law is said to be that, as in "with precision 4"."""
    spelt = rf"\\?{re.escape(parameter)}(?![\w^/]|\.\d)"
    after = rf"\b{noun} (?:parameter )?(?:of |is |= ?)?(?:\\sigma ?= ?)?{spelt}"
    before = rf"(?:(?:where|and) {spelt}|second (?:parameter|argument)) (?:is|being|denotes)"
    return bool(re.search(rf"{after}|{before} (?:the|its) {noun}", sentence.written))
