"""A document's parts as sections of sentences, in which each formula is a numbered blank."""

import re
from dataclasses import dataclass, field

from proofcheck.documents import limits
from proofcheck.documents.annotations import DIRECTIVES, Annotations, Declared
from proofcheck.documents.notation.clauses import Typed, typed
from proofcheck.documents.readers import parts
from proofcheck.documents.readers.located import Located

BLANK = r"⟦\d+⟧"
LIST = rf"{BLANK}(?:(?:,? and |, ){BLANK})*"
THEOREMS: tuple[str, ...] = ("theorem", "lemma", "proposition", "corollary", "claim", "fact")
THEOREMS += ("thm", "lem", "prop", "cor")
_MARKUP = re.compile(
    r"\]\([^()\s]*\)|</?[a-z]+[^<>]*>|\\(?:label|cite\w*|index)\{[^{}]*\}|\\(?:text\w\w|emph)\b"
    r"|[*_{}\[\]⟦⟧]"
)
_END = re.compile(r"(?<!\b[a-z]\.[a-z])(?<!\b[ev][qs])(?<!\bcf)(?<!\bresp)[.?!]+[)\"”]?(?=\s|$)")
_ENDS_IN_PERIOD = re.compile(
    r"(?<!right)\.(?:\s|\\[\\,;]|\\(?:end|label|tag)\{[^{}]*\}|\\[a-z]+)*$"
)
_GROUPING = {"step": "", "proofplan": "Plan of the proof"}


@dataclass
class Mention:
    """A formula where it stands."""

    formula: Typed
    display: bool
    declared: Declared
    directive: Located | None = None


@dataclass
class Sentence:
    paragraph: int
    environments: tuple[parts.Begin, ...]
    heading: str
    group: str | None
    is_item: bool = False  # of a list
    follows_a_rule: bool = False  # a horizontal one
    text: str = ""  # in lower case
    mentions: list[Mention] = field(default_factory=list)

    @property
    def written(self) -> str:
        """With its formulas in place of the blanks."""
        return re.sub(BLANK, lambda at: self.mentions_in(at[0])[0].formula.text.text, self.text)

    def mentions_in(self, words: str) -> list[Mention]:
        return [self.mentions[int(blank[1:-1])] for blank in re.findall(BLANK, words)]

    def within(self, *names: str) -> parts.Begin | None:
        return next((begin for begin in self.environments if begin.name in names), None)


class Outline:
    """Annotations are read on the way, since they decide how later formulas are cut into names."""

    def __init__(self, document: parts.Document, annotations: Annotations) -> None:
        self.sections: list[list[Sentence]] = [[]]
        self.problems: list[parts.Problem] = []
        self.reasons: list[Located] = []
        self._annotations = annotations
        self._open: list[parts.Begin] = []
        self._headings: list[parts.Heading] = []
        self._paragraph = 0
        self._current: Sentence | None = None
        self._directive: Located | None = None
        self._pending_break = self._is_item = self._follows_a_rule = False
        for part in document.parts:
            self._take(part)

    def _take(self, part: parts.Part) -> None:
        match part:
            case parts.Prose():
                self._words(part.source.text)
            case parts.Formula():
                self._formula(part)
            case parts.Annotation() if part.source.text.strip() in DIRECTIVES:
                self._directive = part.source.stripped()
            case parts.Annotation():
                self._annotations.add(part.source)
            case parts.Reasons():
                self.reasons.append(part.source)
            case parts.Problem():
                self.problems.append(part)
            case parts.Break(kind="paragraph"):
                self._pending_break, self._is_item = True, False
            case parts.Break(kind="rule"):
                self._end_paragraph()
                self._follows_a_rule, self._is_item = True, False
            case parts.Break():
                self._current, self._pending_break, self._is_item = None, False, True
            case parts.Heading():
                self._headings = [*(h for h in self._headings if h.level < part.level), part]
                self.sections.append([])
                self._end_paragraph()
            case parts.Begin() | parts.End():
                self._open = (
                    [*self._open, part] if isinstance(part, parts.Begin) else self._open[:-1]
                )
                if part.name not in ("itemize", "enumerate", "center", "subequations"):
                    self._end_paragraph()

    def _end_paragraph(self) -> None:
        self._paragraph += 1
        self._current, self._pending_break = None, False

    def _sentence(self) -> Sentence:
        if self._current is None:
            titles = [
                begin.title or _GROUPING[begin.name]
                for begin in self._open
                if begin.name in _GROUPING
            ]
            heading = " / ".join(h.title for h in self._headings[-2:]).lower()
            self._current = Sentence(
                self._paragraph,
                tuple(self._open),
                heading,
                titles[-1] if titles else None,
                self._is_item,
                self._follows_a_rule,
            )
            self._follows_a_rule = False
            self.sections[-1].append(self._current)
        return self._current

    def _words(self, text: str) -> None:
        text = re.sub(r"\\?\s+|~", " ", _MARKUP.sub("", text))
        if not text.strip():
            if self._current:
                self._current.text += text
            return
        # In Markdown a display is a paragraph of its own, though the sentence goes on round it.
        current = self._current
        is_open = current and current.text.rstrip().endswith("⟧") and current.mentions[-1].display
        if self._pending_break and not (is_open and text.lstrip()[0].islower()):
            self._end_paragraph()
        elif is_open and text.lstrip()[0].isupper():
            self._current = None
        self._pending_break = False
        done = 0
        for end in _END.finditer(text):
            if not re.match(r" *[a-z]", text[end.end() :]):
                self._add(text[done : end.end()])
                self._current, done = None, end.end()
        if text[done:].strip():
            self._add(text[done:])

    def _add(self, words: str) -> None:
        sentence, half = self._sentence(), limits.SENTENCE_WORDS // 2
        head, blank, tail = (sentence.text + words.lower()).rpartition("⟧")
        if len(tail) > 2 * half:
            tail = tail[:half] + tail[-half:]
        sentence.text = head + blank + tail

    def _formula(self, part: parts.Formula) -> None:
        if self._pending_break and not part.display:
            self._end_paragraph()
        self._pending_break = False
        declared, sentence = self._annotations.declared, self._sentence()
        mention = Mention(typed(part.source, declared.scope), part.display, declared)
        if any(clause.signs for clause in mention.formula.clauses):
            mention.directive, self._directive = self._directive, None
        sentence.text += f"⟦{len(sentence.mentions)}⟧"
        sentence.mentions.append(mention)
        text = part.source.text
        has_ended = _ENDS_IN_PERIOD.search(text[-200:]) and not text.endswith("..")
        if has_ended or len(sentence.mentions) >= limits.SENTENCE_FORMULAS:
            self._current = None
