"""Stock phrases, such as "X and Y are independent", as roles and as formulas."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.documents.notation.clauses import Clause, typed
from proofcheck.documents.notation.items import Item, Name, names_in, sole_name, spelling, split
from proofcheck.documents.notation.vocabulary import Role
from proofcheck.documents.prose.hedges import is_conditioned, is_hedged, is_one_case
from proofcheck.documents.prose.sentences import BLANK, Mention, Sentence

_LIST = rf"{BLANK}(?:(?:,? and |, ){BLANK})*"
_JOINING = "of|for|with|and|or|if|then|that|which|where|to|in|on|by|from|is|are|be|has"
_FILLER = rf"(?!(?:{_JOINING})\b)[\w.-]+,? "
_BEFORE = re.compile(rf"(?P<words>(?<![\w.-])(?:{_FILLER}){{1,4}}|(?<=\w ))(?P<names>{_LIST})")
_AFTER = re.compile(
    rf"(?<!of )(?<!on )(?<!and )(?P<names>{_LIST}) (?:be|is|are|denotes?) (?P<words>(?:{_FILLER}"
    rf"|and (?!{BLANK})){{0,6}}(?!(?:of|with|on|in)\b)[\w.-]+)"
)
_ROLES = {
    Role.MATRIX: r"\b(?:matri(?:x|ces)|vectors?)\b",
    Role.COMPLEX: (
        r"\b(?:complex(?:-valued)?|imaginary)(?: (?:random )?(?:number|variable|unit)s?|(?=\W*$))"
    ),
    Role.RANDOM: (
        r"\b(?:(?<!non-)random (?:variables?|quantit\w+|count|number|integer|index|time)"
        r"|(?<!non-)random(?=\W*$)|stopping time|r\.v|i\.?i\.?d\b)"
    ),
    Role.EVENT: r"\bevents?\b",
    Role.CONSTANT: r"\b(?:constants?|real (?:number|value)s?|scalars?|non-?random|deterministic)\b",
}
_PROPERTIES = {
    r"(?<!non-)(?<!not )\bpositive\b(?! (?:semi|def|label|prob))": "{0} > 0",
    r"(?<!non-)\bnegative(?: (?:real )?numbers?| or)?\W*$": "{0} < 0",
    r"\bnon-?positive\b": r"{0} \le 0",
    r"\bnon-?negative\b": r"{0} \ge 0",
    r"\b(?:integers?|whole numbers?)\b": r"{0} \in \mathbb{{Z}}",
    r"\bstandard (?:normal|gaussian)\b": r"{0} \sim N(0, 1)",
    r"\b(?:binary|indicator) (?:random )?variables?\b|\bindicators?\W*$": r"{0} \in \{{0, 1\}}",
}
_PAIRS = {
    r"(?<!not )(?<!conditionally )(?<!linearly )\b(?:independent|i\.?i\.?d)\b": r"{0} \perp {1}",
    r"(?<!not )\buncorrelated\b": r"\mathrm{{Cov}}({0}, {1}) = 0",
    r"(?<!not )\b(?:disjoint|mutually exclusive)\b": r"P({0} \cap {1}) = 0",
}
_MOMENTS = {
    "(?:mean|expectation|expected value)": "E[{0}] = {1}",
    "variance": r"\mathrm{{Var}}({0}) = {1}",
    "standard deviation": r"\mathrm{{Var}}({0}) = ({1})^2, {1} \ge 0",
}
_LAWS = {
    r"bernoulli\b[^⟦]* (?:parameter|probability) @": r"{0} \sim Bernoulli({1})",
    r"poisson\b[^⟦]* (?:parameter|rate|mean) @": r"{0} \sim Poisson({1})",
    r"exponential(?:ly)?\b[^⟦]* rate (?:parameter )?@": r"{0} \sim Exponential({1})",
    r"binomial\b[^⟦]* parameters @ and @": r"{0} \sim Binomial({1}, {2})",
    r"(?:normal(?:ly)?|gaussian)\b[^⟦]* mean @ and variance @": r"{0} \sim Normal({1}, {2})",
    r"uniform(?:ly)?\b[^⟦]* (?:on|over) (?:the interval )?@": r"{0} \sim Uniform{1}",
}
_DEPENDENT = re.compile(
    rf"({_LIST}) (?:(?:be|is|are|as) (?:\w+ ){{0,2}}functions? of|depends? on|var(?:y|ies) with)"
)
_COUNT = re.compile(r"\\sum_\{i ?= ?1\}\^\{?([A-Za-z])(?!_)")
_VALUES = re.compile(
    rf"({BLANK})([^⟦,]*) tak(?:es|ing) (?:its |only )?(?:the )?values (?:in )?({BLANK})"
)


@dataclass
class Told:
    roles: list[tuple[Name, Role]] = field(default_factory=list)
    introduced: list[Name] = field(default_factory=list)  # as by "let X be"
    hedged: list[Name] = field(default_factory=list)  # as by "almost independent", left unread
    dependent: list[Name] = field(default_factory=list)  # as by "y is a function of x"
    # Each with the formula that it speaks of, and its place in the sentence.
    hypotheses: list[tuple[Clause, Mention, int]] = field(default_factory=list)


@dataclass(frozen=True)
class _Subject:
    tex: str  # for a family, its member at i
    name: Name
    mention: Mention
    is_family: bool


def sample_size(sentences: Sequence[Sentence]) -> str | None:
    """The n of all the section's sums over `i = 1, ..., n`, if they agree on one."""
    texts = (mention.formula.text.text for sentence in sentences for mention in sentence.mentions)
    counts = {count for text in texts for count in _COUNT.findall(text)}
    return counts.pop() if len(counts) == 1 else None


def told_by(sentence: Sentence, count: str | None) -> Told:
    told = Told()
    for found in re.finditer(
        rf"\b(?:let|suppose|suppose that) ({_LIST}) (?:be|ha|takes?|denote)", sentence.text
    ):
        told.introduced += [subject.name for subject in _subjects(_mentions(sentence, found[1]))]
    for found in _DEPENDENT.finditer(sentence.text):
        told.dependent += [subject.name for subject in _subjects(_mentions(sentence, found[1]))]
    for position, mention, tex in _hypotheses(sentence, told, count):
        formula = typed(mention.formula.source.standing_for(tex), mention.declared.scope)
        told.hypotheses += [(clause, mention, position) for clause in formula.clauses]
    return told


def _mentions(sentence: Sentence, text: str) -> list[Mention]:
    return [sentence.mentions[int(blank[1:-1])] for blank in re.findall(BLANK, text)]


def _subjects(mentions: list[Mention]) -> list[_Subject]:
    """The names that each lists, or of which it gives the range."""
    found = []
    for mention in mentions:
        for clause in mention.formula.clauses[:1]:
            side = clause.sides[len(clause.sides) == 3 and clause.signs[0].text in ("<", "<=")]
            is_family = any(item.kind == "ELLIPSIS" for item in side)
            for part in split(side, ",")[: 1 if is_family else None]:
                if (name := sole_name(part)) and not name.call:
                    tex = _tex(mention, part)
                    if is_family:
                        tex = tex.rpartition("_")[0] + "_i"
                    found.append(
                        _Subject(tex, name, mention, is_family or tex.endswith(("_i", "_j")))
                    )
    return found


def _tex(mention: Mention, items: list[Item]) -> str:
    span = items[0].span.through(items[-1].span)
    return mention.formula.text.text[span.column - 1 : span.end_column - 1]


def _value(mention: Mention) -> str:
    r"""The `\mu` of "with mean $\mu > 0$"."""
    clauses = mention.formula.clauses
    is_relation = clauses and clauses[0].signs and clauses[0].sides[0]
    return (
        _tex(mention, clauses[0].sides[0])
        if is_relation
        else mention.formula.text.text.rstrip(" .,")
    )


def _hypotheses(
    sentence: Sentence, told: Told, count: str | None
) -> Iterator[tuple[int, Mention, str]]:
    text = sentence.text
    for found in (*_BEFORE.finditer(text), *_AFTER.finditer(text)):
        subjects, words = _subjects(_mentions(sentence, found["names"])), found["words"]
        if not subjects or re.search(r"\bnot\b", words):
            continue
        before, rest = text[: found.start()], text[found.end() :]
        is_open = is_hedged(before, words, rest) or is_conditioned("", words, rest)
        for role, pattern in _ROLES.items():
            # A role holds for the whole section, and no report lists it as an assumption.
            if role is Role.CONSTANT and (is_open or is_one_case(before)):
                continue
            is_noun = found.re is _AFTER or re.search(rf"{pattern} (?:weights? )?$", words)
            if re.search(pattern, words) and is_noun:
                named = [
                    s
                    for s in subjects
                    if role is not Role.EVENT or not s.mention.formula.clauses[0].signs
                ]
                told.roles += [(subject.name, role) for subject in named]
                break
        for subject in subjects:
            is_mean = subject.name.stem.startswith(r"\bar") and re.search(
                r"\b(?:mean|average)s?\b", words
            )
            if (
                is_mean
                and count
                and not subject.name.subscript
                and not subject.mention.formula.clauses[0].signs
            ):
                member = subject.tex.removeprefix(r"\bar").removeprefix(r"\overline")
                yield (
                    found.start(),
                    subject.mention,
                    rf"{subject.tex} = \frac1{count} \sum_{{i=1}}^{count} {member}_i",
                )
        yield from _outright(sentence, told, found, subjects, words)
    for found in re.finditer(rf"(?<!of )({_LIST}) (?=ha(?:s|ve)|follows?)", text):
        subjects = _subjects(_mentions(sentence, found[1]))
        yield from _outright(sentence, told, found, subjects, "")
    for found in _VALUES.finditer(text):
        if is_hedged(text[: found.start()], found[2], text[found.end() :]):
            continue
        values = _mentions(sentence, found[3])[0].formula.text.text
        for subject in _subjects(_mentions(sentence, found[1])):
            point = "(x)" if re.search("function|classifier|predictor|map", found[2]) else ""
            if re.search(r"\d", values):
                listed = values if re.search(r"[\[({]", values) else rf"\{{{values}\}}"
                yield found.start(), subject.mention, rf"{subject.tex}{point} \in {listed}"
    for index, mention in enumerate(sentence.mentions):
        yield from ((text.find(f"⟦{index}⟧"), mention, tex) for tex in _within_formula(mention))


def _outright(
    sentence: Sentence, told: Told, found: re.Match[str], subjects: list[_Subject], words: str
) -> Iterator[tuple[int, Mention, str]]:
    before, rest = sentence.text[: found.start()], sentence.text[found.end() :]
    said = list(_described(sentence, subjects, words, rest))
    # In "X has roughly mean 0" the hedge stands between the verb and the value.
    own = words or re.split(f"{BLANK}|[,;]", rest)[0]
    first = re.match(f"{BLANK}, ", found[0])  # "given Z, X and Y are" runs Z into the list
    is_given = is_conditioned(before + (first[0] if first else ""), words, rest)
    if is_given or is_hedged(before, own, rest):
        told.hedged += [subject.name for subject, _ in said]
    else:
        yield from ((found.start(), subject.mention, tex) for subject, tex in said)


def _described(
    sentence: Sentence, subjects: list[_Subject], words: str, rest: str
) -> Iterator[tuple[_Subject, str]]:
    for pattern, template in _PROPERTIES.items():
        if re.search(pattern, words):
            yield from ((subject, template.format(subject.tex)) for subject in subjects)
    yield from _related(sentence, subjects, words, rest)
    described = words + re.split(r"[;:]|\b(?:let|then|so|where|is|are|be)\b", rest)[0]
    for pattern, template in _LAWS.items():
        if found := re.match(rf"[^⟦]*\b{pattern}".replace("@", f"({BLANK})"), described):
            values = map(_value, _mentions(sentence, " ".join(found.groups())))
            written = list(values)
            yield from ((subject, template.format(subject.tex, *written)) for subject in subjects)
            return
    adjectives = r"(?:(?:finite|common|known|unknown|the|a|same|true) )*"
    other_moment = rf"{adjectives}[a-z ]{{4,18}} (?:{BLANK}|zero) and "
    lead = rf"[^⟦]*?\b(?:with|has|have|having) (?:{other_moment})?{adjectives}"
    for noun, template in _MOMENTS.items():
        if found := re.match(rf"{lead}(?:{noun} ({BLANK}|zero)|(zero|unit) {noun})", described):
            word = found[1] or found[2]
            value = {"zero": "0", "unit": "1"}.get(word) or _value(_mentions(sentence, word)[0])
            is_random = re.search(_ROLES[Role.RANDOM], words)
            variables = [subject for subject in subjects if is_random or subject.name.is_capital]
            if not re.match(r"\W*(?:\w+\W)?(?:E|Var|bar|overline)\W", value):
                yield from ((subject, template.format(subject.tex, value)) for subject in variables)


def _related(
    sentence: Sentence, subjects: list[_Subject], words: str, rest: str
) -> Iterator[tuple[_Subject, str]]:
    if other := re.match(rf" of ({BLANK})", rest):
        subjects = [*subjects[:1], *_subjects(_mentions(sentence, other[1]))]
    for pattern, template in _PAIRS.items():
        if not re.search(pattern, words):
            continue
        is_independence = "perp" in template
        for subject in subjects:
            is_iid = re.search(r"i\.?i\.?d|identically", words + rest[:30])
            if subject.is_family and is_independence:
                yield subject, rf"\mathrm{{{'iid' if is_iid else 'independent'}}}({subject.tex})"
        single = [subject for subject in subjects if not subject.is_family]
        if is_independence and len(single) > 2 and "pairwise" not in words:
            yield single[0], rf"\mathrm{{independent}}({', '.join(s.tex for s in single)})"
        else:
            for place, first in enumerate(single):
                yield from ((first, template.format(first.tex, s.tex)) for s in single[place + 1 :])


def _within_formula(mention: Mention) -> Iterator[str]:
    r"""What `g : S \to \{0, 1\}` and `X, Y \sim N(0, 1)` say of each name."""
    for clause in mention.formula.clauses:
        last = clause.sides[-1]
        if clause.label and not clause.signs and len(last) > 2 and last[-2].kind == "ARROW":
            if last[-1].text == r"\{\}" and not any(names_in(last[-1:])):
                yield rf"{clause.label}(x) \in {spelling(last[-1:])}"
        elif clause.joined_by.endswith("iid"):
            for subject in _subjects([mention]):
                yield from [rf"\mathrm{{iid}}({subject.tex})"] * subject.is_family
