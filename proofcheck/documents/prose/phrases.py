"""Stock phrases, such as "X and Y are independent", as roles and as formulas."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from proofcheck.documents.notation.clauses import Clause, typed
from proofcheck.documents.notation.items import (
    Item,
    Name,
    everything,
    names_in,
    sole_name,
    spelling,
    split,
)
from proofcheck.documents.notation.vocabulary import Role
from proofcheck.documents.prose.hedges import is_conditioned, is_hedged, is_one_case
from proofcheck.documents.prose.sentences import BLANK, LIST, Mention, Sentence

_JOINING = "of|for|with|and|or|if|then|that|which|where|to|in|on|by|from|is|are|be|has"
_FILLER = rf"(?!(?:{_JOINING})\b)[\w.-]+,? "
# In "the slope at x is positive", x is not the subject.
_NO_PREPOSITION = "".join(
    rf"(?<!\b{word} )" for word in ("of", "on", "at", "in", "for", "to", "from", "between")
)
_BEFORE = re.compile(rf"(?P<words>(?<![\w.-])(?:{_FILLER}){{1,4}}|(?<=\w ))(?P<names>{LIST})")
_AFTER = re.compile(
    rf"{_NO_PREPOSITION}(?<!and )(?P<names>{LIST}) (?:be|is|are|denotes?) (?P<words>(?:{_FILLER}"
    rf"|and (?!{BLANK})){{0,6}}(?!(?:of|with|on|in|from)\b)[\w.-]+)"
)
_ROLES = {
    Role.MATRIX: r"\b(?:matri(?:x|ces)|vectors?)\b",
    Role.COMPLEX: (
        r"\b(?:complex(?:-valued)?|imaginary)(?: (?:random )?(?:number|variable|unit)s?|(?=\W*$))"
    ),
    Role.RANDOM: (
        r"\b(?:(?<!non-)random (?:variables?|quantit\w+|count|number|integer|index|time)"
        r"|(?<!non-)random(?=\W*$)|stopping time|r\.v|i\.?i\.?d\b"
        r"|(?:noise|(?:noise|error) terms?|estimators?)(?=\W*$))"
    ),
    Role.EVENT: r"\bevents?\b",
    Role.CONSTANT: (
        r"\b(?:constants?|real (?:number|value)s?|scalars?|non-?random|deterministic)\b"
        r"(?!-| (?:multiple|times|plus|observation|response|outcome))"
    ),
}
_STRUCTURE = re.compile(r"\b(?:(?:sub)?(?:set|group|space)s?|rings?)\W*$")
_ELEMENT = re.compile(r"\b(?:permutations?|operators?|rotations?|quaternions?|group elements?)\W*$")
# In statistics a group is as often a part of the sample, so the word alone is not enough.
_OF_ALGEBRA = re.compile(
    r"\b(?:abelian|non-?commutative|minkowski (?:sum|diff|add)|sumset|boole\b"
    r"|group (?:operation|law)|(?:(?:be|is) an?(?: finite)?|^in (?:an?|any)"
    r"|elements? of (?:an?|the)) (?:sub)?(?:group|ring)\b(?! of| with| mean))"
)
_IN_A_SPACE = re.compile(
    rf"((?:{BLANK}(?:,? and|,) (?:\w+ )?)*{BLANK}) (?:(?:be|is|are|lies?) )?in ({BLANK})"
)
_VECTORS = re.compile(r"\\mathbb ?\{?[RC]\}? ?\^(?!\{?[-+])")
_PROPERTIES = {
    r"(?<!-)(?<!not )(?<!false )\bpositive\b(?!-| (?:semi|def|label|prob|part))": "{0} > 0",
    r"(?<!non-)\bnegative(?: (?:real )?numbers?| or)?\W*$": "{0} < 0",
    r"\bnon-?positive\b": r"{0} \le 0",
    r"\bnon-?negative\b": r"{0} \ge 0",
    r"(?<!-)\b(?:integers?|whole numbers?)\b": r"{0} \in \mathbb{{Z}}",
    r"\b(?:binary|indicator) (?:random )?variables?\b|\bindicators?\W*$": r"{0} \in \{{0, 1\}}",
}
_PAIRS = {
    r"(?<!not )(?<!linearly )(?<!mean )(?<!-)\b(?:independent|i\.?i\.?d)\b": r"{0} \perp {1}",
    r"(?<!not )\buncorrelated\b": r"\mathrm{{Cov}}({0}, {1}) = 0",
    r"(?<!not )\b(?:disjoint|mutually exclusive)\b": r"P({0} \cap {1}) = 0",
}
_MOMENTS = {
    "(?:mean|expectation|expected value)": "E[{0}] = {1}",
    "variance": r"\mathrm{{Var}}({0}) = {1}",
    "standard deviation": r"\mathrm{{Var}}({0}) = ({1})^2, {1} \ge 0",
}
# Each `@` is a formula, and each `~` any words that leave the law as it is.
_LAWS = {
    r"standard (?:normal|gaussian)s?\b(?! (?:cdf|quant|dens|distribution f))": r"{0} \sim N(0, 1)",
    r"bernoulli~ (?:parameter|probability) @": r"{0} \sim Bernoulli({1})",
    r"poisson~ (?:parameter|rate|mean) @": r"{0} \sim Poisson({1})",
    r"exponential(?:ly)?~ rate (?:parameter )?@": r"{0} \sim Exponential({1})",
    r"binomial(?:ly)?~ parameters @ and @": r"{0} \sim Binomial({1}, {2})",
    r"(?:normal(?:ly)?|gaussian)~ mean @ and~ variance @": r"{0} \sim Normal({1}, {2})",
    r"(?<!discrete )uniform(?:ly)?~ (?:on|over) (?:the interval )?@": r"{0} \sim Uniform{1}",
}
_AFTER_A_LAW = r"\b(?:(?!process|mixture|trunc|censor|condition|discrete|squared|\bof\b)[^⟦])*"
# Any other word before a law's name may make it another, as "log-", "negative" and "sum of" do.
_BEFORE_A_LAW = (
    r"(?:(?:an?|the|ha(?:s|ve)|follows?|and|with|from|each|all|both|two|three|also|again|let"
    r"|consider|take|given|independent(?:ly)?|mutually|identically|i\.?i\.?d\.?|distributed|drawn"
    r"|draws?|chosen|samples?|random(?:ly)?|variables?|observations?|real|univariate|continuous"
    r"|discrete|common|same),? +)*"
)
_MADE_OF_OTHERS = re.compile(
    r"\b(?:(?:sum|total|average|mean|maximum|minimum|number|product|square) of|whose|plus|by)"
    r" [^,⟦]* (?:with|has)\b"
)
_PLAIN_MEAN = re.compile(
    r"(?:^|\b(?:the|their|its|with|and|(?<!weighted )sample|arithmetic|empirical) )"
    r"(?:mean|average)s?\b"
)
_FUNCTION = re.compile(
    r"\b(?:functions?|maps?|convex|concave|differentiable|increasing|decreasing)(?:,|\W*$)"
)
_OF_MATRICES = re.compile(
    r"\b(?:matri(?:x|ces)|invertible|(?:semi-?)?definite|operators?|projections)\b"
)
_INTRODUCED = re.compile(rf"\b(?:let|suppose|suppose that) ({LIST}) (?:be|ha|takes?|denote)")
_RENEWED = re.compile(
    rf"\blet ({LIST}) (?:denote|be (?:the|any|(?:an )?arbitrary))\b|\bwrite ({LIST}) for\b"
    rf"|\bnow,? (?:let|suppose)(?: that)? ({LIST})(?= be (?!independent|uncorr|positive|also))"
    rf"|({LIST}) (?:be|are) (?:not independent|no longer independent|dependent|correlated)\b"
)
_REDEFINED = re.compile(rf"\b(?:now,? let|let now|redefine) ({BLANK})")
_FREED = re.compile(
    rf"\bfor (?:(?:any|all|every) real(?: numbers?)?|(?:an? )?(?:general|arbitrary)) ({LIST})"
)
_DEPENDENT = re.compile(
    rf"({LIST}) (?:(?:be|is|are|as) (?:\w+ ){{0,2}}functions? of|depends? on|var(?:y|ies) with)"
)
_ON_AN_INTERVAL = re.compile(rf"{BLANK} on (?:the interval )?{BLANK}")
_COUNT = re.compile(r"\\sum_\{i ?= ?1\}\^\{?([A-Za-z])(?!_)")
_VALUES = re.compile(
    rf"({BLANK})([^⟦,]*) tak(?:es|ing) (?:its |only )?(?:the )?values (?:in )?({BLANK})"
)


@dataclass
class Told:
    roles: list[tuple[Name, Role]] = field(default_factory=list)
    introduced: list[Name] = field(default_factory=list)  # as by "let X be"
    renewed: list[Name] = field(default_factory=list)  # as by "now let X be" or "let X denote"
    freed: list[Name] = field(default_factory=list)  # of their ranges, as by "for any real x"
    functions: list[Name] = field(default_factory=list)
    algebraic: list[Name] = field(default_factory=list)  # as by "let G be a group"
    has_matrices: bool = False  # it speaks of them, whether or not it names any
    hedged: list[Name] = field(default_factory=list)  # as by "almost independent", left unread
    dependent: list[Name] = field(default_factory=list)  # as by "y is a function of x"
    # Each with the formula that it speaks of.
    hypotheses: list[tuple[Clause, Mention]] = field(default_factory=list)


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
    def named(pattern: re.Pattern[str], *signs: str) -> list[Name]:
        """With `signs`, only those whose formulas have one of them."""
        found = (sentence.mentions_in(each[0]) for each in pattern.finditer(sentence.text))
        return [
            subject.name
            for mentions in found
            for subject in _subjects(mentions)
            if not signs or any(s.text in signs for s in subject.mention.formula.clauses[0].signs)
        ]

    told = Told(
        introduced=named(_INTRODUCED),
        renewed=named(_RENEWED) + named(_REDEFINED, "=", ":=", "~"),
        freed=named(_FREED),
        dependent=named(_DEPENDENT),
        has_matrices=bool(_OF_MATRICES.search(f"{sentence.heading} {sentence.text}")),
    )
    told.roles += [
        (subject.name, Role.MATRIX)
        for found in _IN_A_SPACE.finditer(sentence.text)
        if _VECTORS.match(sentence.mentions_in(found[2])[0].formula.text.text)
        for subject in _subjects(sentence.mentions_in(found[1]))
    ]
    if _OF_ALGEBRA.search(sentence.text):
        clauses = (clause for mention in sentence.mentions for clause in mention.formula.clauses)
        names = (name for clause in clauses for name in names_in(clause.items))
        told.algebraic += names
    for mention, tex in _hypotheses(sentence, told, count):
        formula = typed(mention.formula.source.standing_for(tex), mention.declared.scope)
        told.hypotheses += [(clause, mention) for clause in formula.clauses]
    return told


def _spoken_of(clause: Clause) -> list[Item]:
    """The p of `p > 0`, or of `0 < p < 1`."""
    return clause.sides[len(clause.sides) == 3 and clause.signs[0].text in ("<", "<=")]


def _subjects(mentions: list[Mention]) -> list[_Subject]:
    """The names that each lists, or of which it gives the range."""
    found = []
    for mention in mentions:
        for clause in mention.formula.clauses[:1]:
            side = _spoken_of(clause)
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
    sides = [_spoken_of(clause) for clause in mention.formula.clauses[:1] if clause.signs]
    return _tex(mention, sides[0]) if any(sides) else mention.formula.text.text.rstrip(" .,")


def _hypotheses(sentence: Sentence, told: Told, count: str | None) -> Iterator[tuple[Mention, str]]:
    """Each in LaTeX, with the formula that it speaks of. Roles are added to `told` on the way."""
    text = sentence.text
    for found in (*_BEFORE.finditer(text), *_AFTER.finditer(text)):
        subjects, words = _subjects(sentence.mentions_in(found["names"])), found["words"]
        is_compared = found.re is _AFTER and " than " in words
        if not subjects or is_compared or re.search(r"\bnot\b", words):
            continue
        told.roles += _roles(found, subjects)
        if _FUNCTION.search(words):
            told.functions += [subject.name for subject in subjects]
        for subject in subjects if count and _PLAIN_MEAN.search(words) else ():
            is_bar = subject.name.stem.startswith(r"\bar") and not subject.name.subscript
            if is_bar and not subject.mention.formula.clauses[0].signs:
                member = subject.tex.removeprefix(r"\bar").removeprefix(r"\overline")
                mean = rf"\frac1{count} \sum_{{i=1}}^{count} {member}_i"
                yield subject.mention, f"{subject.tex} = {mean}"
        yield from _outright(sentence, told, found, subjects, words)
    for found in re.finditer(rf"(?<!of )({LIST}) (?=ha(?:s|ve)|follows?)", text):
        yield from _outright(sentence, told, found, _subjects(sentence.mentions_in(found[1])), "")
    for found in _VALUES.finditer(text):
        values = sentence.mentions_in(found[3])[0].formula.text.text
        is_open = is_hedged(text[: found.start()], found[2], text[found.end() :])
        if re.search(r"\d", values) and not is_open:
            point = "(x)" if re.search("function|classifier|predictor|map", found[2]) else ""
            listed = values if re.search(r"[\[({]", values) else rf"\{{{values}\}}"
            for subject in _subjects(sentence.mentions_in(found[1])):
                yield subject.mention, rf"{subject.tex}{point} \in {listed}"
    for found in _ON_AN_INTERVAL.finditer(text):
        formula, interval = sentence.mentions_in(found[0])
        defined = re.match(r"[^=(]+\(([a-z])\) *:?=", formula.formula.text.text)
        if defined and re.fullmatch(r"[\[(].+,.+[\])]", interval.formula.text.text):
            yield formula, rf"{defined[1]} \in {interval.formula.text.text}"
    for mention in sentence.mentions:
        yield from ((mention, tex) for tex in _within_formula(mention))


def _roles(found: re.Match[str], subjects: list[_Subject]) -> list[tuple[Name, Role]]:
    before, words, rest = found.string[: found.start()], found["words"], found.string[found.end() :]
    is_open = is_hedged(before, words, rest) or is_conditioned("", words, rest)
    for role, pattern in _ROLES.items():
        # A role holds for the whole section, and no report lists it as an assumption.
        if role is Role.CONSTANT and (is_open or is_one_case(before)):
            continue
        if re.search(pattern if found.re is _AFTER else rf"{pattern} (?:weights? )?$", words):
            return [
                (subject.name, role)
                for subject in subjects
                if role is not Role.EVENT or not subject.mention.formula.clauses[0].signs
            ]
    if before.endswith(" of "):  # "the number of groups K"
        return []
    is_structure = _STRUCTURE.search(words) and not re.search(r"(?:^|\b(?:we|now) )set $", words)
    return [
        (subject.name, Role.ABSTRACT)
        for subject in subjects
        if _ELEMENT.search(words) or (is_structure and subject.name.is_capital)
    ]


def _outright(
    sentence: Sentence, told: Told, found: re.Match[str], subjects: list[_Subject], words: str
) -> Iterator[tuple[Mention, str]]:
    before, rest = sentence.text[: found.start()], sentence.text[found.end() :]
    said = list(_described(sentence, subjects, words, rest))
    # In "X has roughly mean 0" the hedge stands between the verb and the value.
    own = words or re.split(f"{BLANK}|[,;]", rest)[0]
    first = re.match(f"{BLANK}, ", found[0])  # "given Z, X and Y are" runs Z into the list
    is_given = is_conditioned(before + (first[0] if first else ""), words, rest)
    if is_given or is_hedged(before, own, rest):
        told.hedged += [subject.name for subject, _ in said]
    else:
        yield from ((subject.mention, tex) for subject, tex in said)


def _described(
    sentence: Sentence, subjects: list[_Subject], words: str, rest: str
) -> Iterator[tuple[_Subject, str]]:
    if len(subjects) > 1 and "respectively" in words + rest:  # they do not share the first value
        yield from _related(sentence, subjects, words, rest)
        return
    for pattern, template in _PROPERTIES.items():
        if re.search(pattern, words):
            yield from ((subject, template.format(subject.tex)) for subject in subjects)
    yield from _related(sentence, subjects, words, rest)
    noun_phrase = re.split(r"\b(?:an?|the) ", words)[-1]
    described = noun_phrase + re.split(r"[;:]|\b(?:let|then|so|where|is|are|be)\b", rest)[0]
    for pattern, template in _LAWS.items():
        phrase = _BEFORE_A_LAW + pattern.replace("~", _AFTER_A_LAW).replace("@", BLANK)
        if found := re.match(phrase, described.lstrip()):
            values = [_value(mention) for mention in sentence.mentions_in(found[0])]
            yield from ((subject, template.format(subject.tex, *values)) for subject in subjects)
            return
    if _MADE_OF_OTHERS.search(described):
        return
    adjectives = r"(?:(?:finite|common|known|unknown|the|a|same|true) )*"
    other_moment = rf"{adjectives}[a-z ]{{4,18}} (?:{BLANK}|zero) and "
    lead = rf"[^⟦]*?\b(?:with|has|have|having) (?:{other_moment})?{adjectives}"
    for noun, template in _MOMENTS.items():
        if found := re.match(rf"{lead}(?:{noun} ({BLANK}|zero)|(zero|unit) {noun})", described):
            word = found[1] or found[2]
            value = {"zero": "0", "unit": "1"}.get(word) or _value(sentence.mentions_in(word)[0])
            is_random = re.search(_ROLES[Role.RANDOM], words)
            variables = [subject for subject in subjects if is_random or subject.name.is_capital]
            if not re.match(r"\W*(?:\w+\W)?(?:E|Var|bar|overline)\W", value):
                yield from ((subject, template.format(subject.tex, value)) for subject in variables)


def _related(
    sentence: Sentence, subjects: list[_Subject], words: str, rest: str
) -> Iterator[tuple[_Subject, str]]:
    templates = [template for pattern, template in _PAIRS.items() if re.search(pattern, words)]
    is_of_others = re.search(r"(?:independent|uncorrelated|disjoint|exclusive)$", words) and (
        re.match(r" (?:of|from|with(?= ⟦| the))\b(?! each other| one another)", rest)
    )
    for template in templates:
        if is_of_others:  # which says nothing of how they stand to each other
            named = re.match(rf" \w+ ({BLANK})", rest)
            for other in _subjects(sentence.mentions_in(named[1]) if named else []):
                yield from ((s, template.format(s.tex, other.tex)) for s in subjects)
            continue
        is_mutual = "perp" in template and "pairwise" not in words
        kind = "iid" if re.search(r"i\.?i\.?d|identically", words + rest[:30]) else "independent"
        yield from (
            (s, rf"\mathrm{{{kind}}}({s.tex})") for s in subjects if s.is_family and is_mutual
        )
        single = [subject for subject in subjects if not subject.is_family]
        if is_mutual and len(single) > 2:
            yield single[0], rf"\mathrm{{independent}}({', '.join(s.tex for s in single)})"
        else:
            yield from ((a, template.format(a.tex, b.tex)) for a, b in combinations(single, 2))


def _within_formula(mention: Mention) -> Iterator[str]:
    r"""What `g : S \to \{0, 1\}` and `X, Y \sim N(0, 1)` say of each name."""
    for clause in mention.formula.clauses:
        last = clause.sides[-1]
        if clause.label and not clause.signs and len(last) > 2 and last[-2].kind == "ARROW":
            if last[-1].text == r"\{\}" and not any(names_in(last[-1:])):
                yield rf"{clause.label}(x) \in {spelling(last[-1:])}"
        elif clause.joined_by.endswith("iid"):
            laws_differ = any(name.text in ("i", "j") for name in everything(last))
            kind = "independent" if laws_differ else "iid"
            yield from (rf"\mathrm{{{kind}}}({s.tex})" for s in _subjects([mention]) if s.is_family)
