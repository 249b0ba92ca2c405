"""What the prose makes of a name, where that rules out the usual reading of it."""

import re
from collections.abc import Iterator, Sequence

from proofcheck.documents.notation.clauses import Clause
from proofcheck.documents.notation.items import Name, everything, names_in, sole_name, split
from proofcheck.documents.notation.operators import about_chance
from proofcheck.documents.prose.moods import Mood, mood_of
from proofcheck.documents.prose.sentences import LIST, Mention, Sentence
from proofcheck.terms.ops import Op

# For each built-in whose letter authors also use, the words that confirm the usual meaning.
_USUAL = {
    "Phi": r"normal|gaussian|probit|c\.?d\.?f|distribution function|n\}?\(0",
    "Gamma": "gamma",
    "B": "beta",
    "E": r"expect\w+|mean",
    "V": "variance",
    "H": "entropy",
}
# What else shows that a special function is meant, in the words or the formulas near it.
_COMPANY = {
    Op.GAMMA: re.compile(
        r"(?i:(?<![\\\w])(?:gam(?:ma)?|beta|factorial|dirichlet|student|weibull|stirling|euler)\b"
        r"|chi[-^ ])|[\d)a-z}]!(?=[^ ]| [^a-z])|\\sqrt\W*pi|\\int.*\\Gamma|\\Gamma.*\\int"
        r"|B\W*\(.*\\Gamma"
    ),
    Op.PHI: re.compile(
        rf"(?i)(?<![\\\w])(?:{_USUAL['Phi']}|[zp]\W*(?:score|value|test)|quantile|clt)"
        r"|central limit|1 ?- ?(?-i:\\Phi)|1\.96"
    ),
}
_LETTERS = {Op.GAMMA: r"\Gamma", Op.PHI: r"\Phi"}
_OPERATORS = ("E", "V", "H")  # of which "write E(X) for" and the like are said in the usual sense
_NOUN = re.compile(
    r"\b(?:map(?:ping)?|matrix|potential|ball|graph|kernel|neighbou?rhood|energy|hamiltonian"
    r"|(?:value|cost|error|loss) function) $"
)
_CALLED_BEFORE = re.compile(r"\b(?:set|operator|write) $")
_CALLED_AFTER = re.compile(
    r" (?:be|denotes?|stands? for|(?:is|as) (?:an?|the|our|its|some))\b"
    r"(?! (?:strictly )?(?:increasing|monoton|continuous))"
)
_IN_USUAL_VALUES = {
    r"\int",
    r"\sum",
    "!",
    "P",
    r"\Pr",
    r"\mathbb{P}",
    r"\mathbb{E}",
    "erf",
    *_USUAL,
}

_DESCRIBED = (
    re.compile(rf"(?P<names>{LIST}) (?:be|is|are|ha(?:s|ve)|denotes?|counts) (?P<words>[^⟦,;]*)"),
    re.compile(rf"\b(?:an?|any|every|all|for) (?P<words>(?:[a-z-]+ ){{1,3}})(?P<names>{LIST})"),
)
_OF_NO_NAME = re.compile(
    r"\b(?:is|are|be) (?:\w+ )?(?:independent|uncorrelated|i\.?i\.?d|disjoint|cent(?:re|ere)d)\b"
)
# These say no more than a declaration does, or are read as hypotheses.
_IDLE = re.compile(
    r"\b(?:an?|any|every|all|each|some|two|and|of|arbitrary|fixed|given|general|real(?:-valued)?"
    r"|random|variables?|numbers?|constants?|functions?|events?|bounded|finite|(?:square-)?integrable"
    r"|measurable|discrete|positive|non-?negative|integers?|independent|uncorrelated|disjoint)\b"
)


def _heads(mention: Mention) -> Iterator[tuple[Name, Clause]]:
    for clause in mention.formula.clauses[:1]:
        names = map(sole_name, split(clause.sides[0], ","))
        yield from ((name, clause) for name in names if name)


def own_functions(sentences: Sequence[Sentence], earlier: frozenset[str]) -> frozenset[str]:
    """The letters of built-ins to which the document, up to this section, gives other meanings."""
    own, usual = set[str](), set[str]()
    for sentence in sentences:
        for index, mention in enumerate(sentence.mentions):
            heads = [(n.text, c) for n, c in _heads(mention) if n.call or not n.is_capital]
            heads += [(c.label, c) for c in mention.formula.clauses[:1] if len(c.label) > 1]
            for stem, clause in (pair for pair in heads if pair[0] in _USUAL):
                if re.search(rf"(?i)(?<![\\\w])(?:{_USUAL[stem]})\b", sentence.written):
                    usual.add(stem)
                elif _is_named(stem, sentence, index, clause) or _is_defined(
                    sentence, index, clause
                ):
                    own.add(stem)
    return earlier - usual | own


def unconfirmed_functions(sections: Sequence[Sequence[Sentence]]) -> Iterator[frozenset[Op]]:
    """For each section, the special functions whose letters nothing shows to be meant as usual."""
    unconfirmed = set(_COMPANY)
    for section in sections:
        texts = [f"{sentence.heading}. {sentence.written}" for sentence in section]
        shown = {op for op, company in _COMPANY.items() if any(map(company.search, texts))}
        yield frozenset(unconfirmed - shown)
        unconfirmed -= {op for op in shown if any(_LETTERS[op] in text for text in texts)}


def _is_named(stem: str, sentence: Sentence, index: int, clause: Clause) -> bool:
    before, _, after = sentence.text.partition(f"⟦{index}⟧")
    is_called = _CALLED_BEFORE.search(before) or _CALLED_AFTER.match(after)
    is_introduced = is_called and not clause.signs and stem not in _OPERATORS
    return bool(clause.label == stem or _NOUN.search(before) or is_introduced)


def _is_defined(sentence: Sentence, index: int, clause: Clause) -> bool:
    """By a formula in its arguments, other than one that the built-in may well equal."""
    head = sole_name(clause.sides[0])
    if not (head and head.call and clause.signs and clause.signs[0].text in ("=", ":=")):
        return False
    value = clause.sides[1]
    names = {name.text for name in names_in(value)}
    takes = [sole_name(part) for part in split(head.call.items, ",")]
    is_supposed = clause.signs[0].text == ":=" or mood_of(sentence, index) is Mood.SUPPOSED
    is_free = is_supposed and head.text not in _OPERATORS
    usual = {head.text, "Gamma"} if is_free else _IN_USUAL_VALUES
    is_usual = sole_name(value) or any(item.text in usual for item in everything(value))
    is_average = head.text in _OPERATORS and about_chance(value)
    return all(name and name.text in names for name in takes) and not (is_usual or is_average)


def descriptions(sentence: Sentence) -> Iterator[tuple[Name, Mention, bool]]:
    """Each name that the words say more of than a declaration would, and whether they narrow it
    down, as "n is even" does, or only tell what it stands for, as "X is the weight" does."""
    for found in (each for pattern in _DESCRIBED for each in pattern.finditer(sentence.text)):
        if re.search(r"\w", _IDLE.sub("", found["words"])):
            narrows = not re.match(r"(?:the|its|their|our)\b", found["words"])
            for mention in sentence.mentions_in(found["names"]):
                yield from ((name, mention, narrows) for name, _ in _heads(mention))


def describes_unnamed(sentence: Sentence) -> bool:
    """As "the two variables are independent" does."""
    return any(
        not sentence.text[: found.start()].endswith("⟧ ")
        for found in _OF_NO_NAME.finditer(sentence.text)
    )
