"""Where the prose turns to another case, in which a name may have another value."""

import re

from proofcheck.documents.prose.sentences import BLANK, Sentence

_NUMBERED = re.compile(r"\W*(?:q|question|problem|exercise|example|part|model|step) ?\d")
_NUMBER = (
    r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|(?:twen|thir|for|fif)ty"
    r"|hundred|thousand|half|quarter)\b"
)
_ARGUMENT = "calculation|computation|check|substitution|fact|consequence|identity|argument|algebra"
# A sentence about something that has not been spoken of, as "A myopic agent has" is.
_NEW_SUBJECT = re.compile(rf"\W*(?:{_NUMBER} [a-z]|an? (?!(?:\w+ )?(?:{_ARGUMENT})))")
_FIGURE = re.compile(
    rf"(?<!theorem )(?<!lemma )(?<!section )(?<!equation )(?<!figure )(?<=[a-z] ){_NUMBER}"
)
_CHANGE = re.compile(
    r"\b(?:(?:doubl|tripl|quadrupl|halv|increas|decreas|reduc|rais|chang|remov|replac|updat"
    r"|rescal|averag(?=ing))(?:e|es|ed|ing)|drop(?:s|ped|ping)|(?:high|low|larg|small|bigg|fast"
    r"|slow|long|short|deep|wid|few)er(?! bound)|twice as|times as|new|another|different|next(?!,)"
    rf"|(?:one|{_NUMBER}) (?:more|less)|this time|again(?!,)"
    r"|instead|in place of"
    r"|the (?:other|second|third)(?! (?:hand|term|line|moment|deriv|equal|step)))\b"
)
# A phrase that opens a sentence, and so says where, when or of what it speaks.
_OPENING = re.compile(
    r"\W*(?:(?:but|and|while|whereas|now|so|then),? )?"
    r"(?:(?:in|with|without|for|after|on|at|under|of|among|once|when) |[a-z]{3,}ing )([^,:⟦]*)"
)
# Those that only lead on, or tell how the algebra goes.
_LEADING_ON = re.compile(
    r"\b(?:particular|general|words|fact|total|all|short|summary|example|instance|addition|turn"
    r"|numbers|this|these|that|those|it|them|our|same|sides|terms|formula|definition|above|out"
    r"|average|mean|variance|moment|(?:simplif|expand|substitut|plugg|rearrang|combin|collect"
    r"|differentiat|integrat|evaluat|comput|multipl|divid|summ|squar|solv|appl|cancel)\w*)\b"
)
_CONCLUDING = re.compile(
    r"\W*(?:so|thus|hence|therefore|recall|since|because|that is|in summary|finally"
    r"|we (?:found|conclude|saw|have shown)|(?:the )?(?:final )?answer)\b"
)


def opens_a_scene(sentence: Sentence) -> bool:
    """As "After seven heads," and "The faster server has" do."""
    lead = re.split(BLANK, sentence.text)[0]
    if sentence.follows_a_rule or _NUMBERED.match(lead) or _CHANGE.search(sentence.text):
        return True
    if _NEW_SUBJECT.match(lead) or (not sentence.mentions and _FIGURE.search(lead)):
        return True
    opening = _OPENING.match(lead)
    return bool(opening and re.search(r"\w", opening[1]) and not _LEADING_ON.search(opening[0]))


def is_conclusion(sentence: Sentence) -> bool:
    """Whether it goes on from what came before, by its own words."""
    return bool(_CONCLUDING.match(sentence.text))
