"""Whether a formula is asserted, supposed, defined, or only spoken of. English only."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from proofcheck.documents.prose.sentences import BLANK, Sentence


class Mood(Enum):
    ASSERTED = auto()
    DEFINED = auto()  # "is defined as": it may also be a fact about something known
    SUPPOSED = auto()  # holds from here on
    RANGE = auto()  # "for", "at": an inequality lasts, but a value is for this sentence
    CONDITION = auto()  # holds in this sentence
    TO_SOLVE = auto()


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?![\w-])")


_CUES = {
    Mood.TO_SOLVE: _words(
        r"solv(?:e|es|ing)|(?:roots?|solutions?|zeros) (?:of|to)|for which|condition reads|equating"
        r"|conditions? (?:is|are|becomes?)|needs?|requires?|requiring|want|wish|must satisfy|until"
        r"|hypothes[ie]s|whether|(?:show|prove|check|verify) that"
        r"|(?:equal )?to (?:zero|0)|the equation|goal|suffices|remains to"
    ),
    Mood.CONDITION: _words(
        r"if|iff|when|whenever|unless|provided|as long as|(?:in|the|two|both) cases?|either"
        r"|(?:event|(?:event|probability|chance) that)(?= $)"
    ),
    Mood.RANGE: _words(r"for|at|(?<!here )(?<!now )on"),
    Mood.SUPPOSED: _words(
        r"subject to|constraints?|"
        r"let(?! us)|suppos(?:e|ing)|assum(?:e|es|ing|ption)|fix|consider|define|put(?:ting)?"
        r"|denot(?:e|es|ing)"
        r"|set(?:ting)?|call|tak(?:e|ing)|choos(?:e|ing)|pick|reuse|redefine|substitut(?:e|ing)"
        r"|where|with|given(?! by| in| as)|introduc(?:e|ing)|writing|convention|instead"
        r"|(?<!for this )(?<!for the )(?<!of this )(?<!of the )model"
    ),
    Mood.DEFINED: _words(r"defined|definition|defining"),
}
_STRONG = _words(r"let|suppose|assume|fix|consider|define|reuse|redefine|if|solve|constraints?")
_MAIN_CLAUSE = _words(
    r"then|so|thus|hence|therefore|we (?:\w+ )?(?:have|get|obtain|find|see|can|know|arrive"
    r"|conclude|confirm)"
    r"|one (?:has|gets|finds|obtains)|gives?|yields|(?<=to )yield|becomes?|reads|follows that"
    r"|implies|leaves"
    r"|shows that|because|since|equals|means that|note that|recall|(?:re)?written|results in"
    r"|leads to"
)
_NEAR = re.compile(rf"(?:{BLANK}|\W|\band\b|\bor\b)*")
_DENIAL = _words(
    r"wrong(?:ly)?|incorrect(?:ly)?|mistakes?|mistaken(?:ly)?|fallac(?:y|ious)|erroneous(?:ly)?"
    r"|flaw(?:ed)?"
    r"|false(?! (?:pos|neg|alarm|disc|rej|acc))|tempt(?:ing|ed)|misconceptions?|pitfalls?|bogus"
    r"|nonsense"
    r"|inconsistent|cannot be(?=\W*$)"
    r"|absurd|contradict\w*|impossible|typo|misprint|(?:common|typical|frequent|an|the) (?:error"
    r"|slip|trap) (?:is|here|in)"
    r"|naive(?:ly)?(?! bayes| def)|invalid|untrue|(?:not|n.t|never) (?:\w+ )?(?:true|correct"
    r"|right|valid|hold|the case)"
)
_NEGATION = _words(
    r"(?:not|\w+n.t|cannot|never) (?:\w+ )?(?:imply|follow|have|mean|write|conclude|say|claim"
    r"|get|expect|equal|assume)"
    r"|need not|not necessarily|fails? (?:to|in general|when|for|if|because|here)|(?:this|that"
    r"|it|which) fails|might (?:\w+ )?(?:think|guess|expect|hope|write)|would"
    r"|(?:students?|people|beginners|(?:many|most) \w+s) (?:\w+ )?(?:writes?|wrote|thinks?|claims?"
    r"|believes?|answers?|say|guess)|it is possible"
    r"|may have|no solutions?|without assuming"
)
_ROUGH = _words(
    r"(?:first|second|leading)[- ]order(?! cond)|approximat\w+|asymptotically|roughly|up to "
    r"(?:an? )?(?:\w+ )?(?:constant|term|factor)s?"
    r"|(?:ignoring|neglecting|dropping|omitting) (?:\w+ ){0,3}(?:terms?|constants?|factors?)"
    r"|for (?:large|small)"
    r"|modulo|mod|in binary|in base|floating[- ]point"
)
_EXERCISES = _words(
    r"exercises?|problems|problem (?:set|\d+)|homework|quiz|questions?|true or false|check your"
    r"|spot the|find the (?:error|mistake)"
)
_TASK = re.compile(
    r"\W*(?:\w\W+)?(?:decide|determine|find|is it|which of|prove or|true or false|explain)\b"
)
_POINTS_BACK = re.compile(
    r"\W*(?:but |however,? |yet )?(?:this|that|these|it|both|neither|which|wrong|no)\b"
)
_KINDS = "law|distribution|density|variable|function|sample|design|estimator|coin|die|prior|model"
# "For a symmetric law", as opposed to "for a direct check".
_FOR_A_KIND = re.compile(rf"\W*for (?:such )?an? (?:[a-z-]+ )+(?:{_KINDS})\b(?P<next> ?⟦)?")
# The words are part of the formula's left side.
_BEGUN_IN_WORDS = re.compile(
    r"(?:(?:\b(?:half|thirds?|quarters?|per ?cent|root|square|logarithm)|%) of|\btwice) $"
)
_SIDE_REMARK = re.compile(r"\\q?quad\W*text\w*\{([^{}]*)")
_LOOSELY = re.compile(r" in (?:distribution|law|probability)\b")
_FOR_SOME = re.compile(rf",? for (?:some|at least one) ({BLANK})")
_POINTS_AHEAD = re.compile(r"following|these|below|:\s*$")
# "When a new value arrives" and "when expanding" say nothing of the names.
_HAPPENING = re.compile(
    r" (?:(?:expand|comput|calculat|differentiat|integrat|simplify|evaluat)ing\b"
    r"|[a-z ]+ (?:arrives?|comes? in|(?:is|are) (?:added|expanded|multiplied out|collected)),)"
)
# "If we expand" tells what is done next, and "if we sample" under what condition.
_WORKING = re.compile(
    r" (?:and only\b|(?:we|you) (?:\w+ly |now |then |also |first )?(?:expand|comput|calculat"
    r"|differentiat|integrat|simplif|evaluat|multipl|divid|add|subtract|sum|squar|substitut|plug"
    r"|insert|rearrang|collect|combin|factor|cancel|complet|appl|(?:re)?writ|let|set|put|defin"
    r"|denot|tak|us|solv|look|compar|recall|not|want|work|do)(?:e|y|ing)?\b)"
)
_FROM_HERE = r"(?:from (?:here|now) on(?:wards?)?|henceforth|hereafter|in what follows)"
_ADOPTING = re.compile(
    rf"\b(?:{_FROM_HERE},?(?: \w+){{0,4}}|we (?:now |will |shall )?(?:use|adopt|switch to))\W*$"
)
_CONDITIONAL = _words(
    r"if|suppos(?:e|ing)|assum(?:e|ing)|when|whenever|unless|provided|in the (?:\w+ )?case"
    r"|under (?:the|this|these)"
)


def mood_of(sentence: Sentence, index: int) -> Mood:
    """The nearest cue before it decides, unless a main clause has begun since."""
    before, _, after = sentence.text.partition(f"⟦{index}⟧")
    start = max((found.end() for found in _MAIN_CLAUSE.finditer(before)), default=0)
    cues = [
        (found.end(), mood, found[0])
        for mood, pattern in _CUES.items()
        for found in pattern.finditer(before, start)
    ]
    is_display = sentence.mentions[index].display
    if re.search(r"\bto (?:zero|0)\b", before) and not re.search(
        BLANK, before[before.rfind(" to ") :]
    ):
        return Mood.TO_SOLVE
    some = sentence.mentions_in(found[1]) if (found := _FOR_SOME.match(after)) else []
    is_about_one_member = any(m.formula.text.text[:1] in ("i", "j") for m in some)
    if is_about_one_member or _LOOSELY.match(after) or _BEGUN_IN_WORDS.search(before):
        return Mood.CONDITION
    for end, mood, cue in sorted(cues, key=lambda cue: -cue[0]):
        between = before[end:]
        has_verb = re.search(r"\b(?:is|are|has|have|was|by|as)\b", between)
        is_closed = re.search(
            rf"{BLANK}[^⟦]*,(?! (?:and|or|with)\b)(?:[^⟦]*\w[^⟦]*)$|^[^⟦,]*\w[^⟦]*,[^⟦]*$", between
        )
        is_new_clause = (
            mood in (Mood.CONDITION, Mood.RANGE)
            and re.search(rf",\s*$|{BLANK}, (?:the|its) [^,]*\b(?:is|are)\b[^,⟦]*$", between)
            and not re.match(r",? (?:and|or|then) |, ⟦", after)
        )
        if mood is Mood.DEFINED and not is_closed:
            return mood
        if _STRONG.fullmatch(cue):
            if mood is not Mood.CONDITION or not (is_closed or is_new_clause):
                return mood
        elif is_display:
            if len(between.split()) <= 2 and "," not in between and mood is not Mood.RANGE:
                return mood
        elif not (is_closed or is_new_clause or (has_verb and not _NEAR.fullmatch(between))):
            return mood
    if _ADOPTING.search(before) or re.match(rf",? {_FROM_HERE}", after):
        return Mood.DEFINED
    if sentence.within("assumption"):
        return Mood.SUPPOSED
    return Mood.DEFINED if sentence.within("definition", "defn") else Mood.ASSERTED


def disowned(sentences: Sequence[Sentence], place: int) -> str | None:
    """Why nothing in the sentence is the author's own claim, if that is so."""
    sentence = sentences[place]
    near = sentences[max(place - 8, 0) : place]
    same = [other for other in near if other.paragraph == sentence.paragraph]
    following = sentences[place + 1].text if place + 1 < len(sentences) else ""
    titles = " ".join(f"{begin.name} {begin.title}" for begin in sentence.environments).lower()
    lead = next((other for other in reversed(near) if not other.is_item), None)
    leads = (
        [lead.text]
        if lead
        and (sentence.is_item or _NEAR.fullmatch(sentence.text))
        and _POINTS_AHEAD.search(lead.text)
        else []
    )
    if not sentence.within("solution", "answer", "proof") and (
        sentence.within("exercise", "problem", "question", "ex", "exer")
        or (
            _EXERCISES.search(sentence.heading.rpartition(" / ")[2])
            and "solution" not in sentence.heading
        )
        or any(_TASK.match(text) or text.rstrip().endswith("?") for text in (sentence.text, *leads))
    ):
        return "it is part of an exercise or a question"
    formulas = " ".join(mention.formula.source.text for mention in sentence.mentions)
    denials = [
        sentence.text,
        titles,
        *leads,
        *_SIDE_REMARK.findall(formulas.lower()),
        *(other.text for other in same[-1:] if not other.mentions),
    ]
    if _POINTS_BACK.match(following):
        denials.append(following)
    is_guess = sentence.within("conjecture") or _NEGATION.search(sentence.text)
    if is_guess or any(map(_DENIAL.search, denials)):
        return "the prose does not assert it"
    return None


def is_in_doubt(sentences: Sequence[Sentence], place: int) -> bool:
    """Whether its paragraph or its heading speaks of mistakes, so that it may be shown as one."""
    sentence = sentences[place]
    near = sentences[max(place - 8, 0) : place + 4]
    same = [other.text for other in near if other.paragraph == sentence.paragraph]
    is_correction = re.search(r"\b(?:correct(?:ly)?|right|in fact|actually)\b", sentence.text)
    return not is_correction and any(map(_DENIAL.search, (*same, sentence.heading)))


def is_rough(sentence: Sentence, index: int) -> bool:
    before, _, after = sentence.text.partition(f"⟦{index}⟧")
    return bool(_ROUGH.search(re.split(BLANK, before)[-1] + re.split(f"{BLANK}|,", after)[0]))


def is_about_other_clause(sentence: Sentence, cue: str) -> bool:
    """As in "it stops if both fail, and ...", where the condition ends a clause of words alone."""
    return bool(re.match(rf"[^⟦,]*\w \w+ {cue} [^⟦,]*, (?:and|so)\b", sentence.text))


def conditions_in_words(sentence: Sentence) -> list[tuple[str, str]]:
    """Each "if" or "suppose", with the rest of its clause."""
    found = []
    kind = _FOR_A_KIND.match(sentence.text)
    if kind and (not kind["next"] or sentence.mentions[0].display):  # or the kind is given a name
        found.append(("for", kind[0]))
    for cue in _CONDITIONAL.finditer(sentence.text):
        rest = sentence.text[cue.end() :]
        end = _MAIN_CLAUSE.search(rest) or re.search(",", rest)
        is_a_time = cue[0] == "when" and _HAPPENING.match(rest)
        if not is_a_time and not _WORKING.match(rest):
            found.append((cue[0], rest[: end.start() if end else None]))
    return found
