"""How long a statement stays in force: to the end of its theorem or its case, or until its names
are used afresh."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from proofcheck.documents.prose.phrases import Told
from proofcheck.documents.prose.sentences import THEOREMS, Sentence
from proofcheck.documents.readers.parts import Begin
from proofcheck.documents.reasoning.conventions import usual_densities
from proofcheck.documents.reasoning.statements import Knowledge, Stated
from proofcheck.terms.ops import ABOUT_LAWS, Op
from proofcheck.terms.term import Term

_SELF_CONTAINED = (*THEOREMS, "example", "exercise", "problem", "question")
_FOLLOW_UPS = ("proof", "solution", "answer")
_PARTS_REMEMBERED = 4
_LONGEST_INTERLUDE = 12  # sentences between a theorem and its proof
_CASE = re.compile(
    r"\W*(?:(case (?:\d|[a-d]\b|[iv]+\b)\w*)|(?:base case|inducti\w+ step)"
    r"|under (?:the (null|alternative)|h_?([01a])\b))"
)
_SUPPOSITION = re.compile(r"\b(?:suppose|assume)\b")
_ABSURDITY = re.compile(
    r"(?<!for )(?<!for a )(?<!by )(?<!of )(?<!s a )\bcontradict|\b(?:is a contradiction|absurd)\b"
)
_HYPOTHESES = {"null": "0", "alternative": "1", "a": "1"}


@dataclass
class _Conclusion:
    """A claim of a theorem, which is judged after its proof."""

    judge: Callable[[], None]
    names: Collection[Term]
    in_force: Sequence[Stated]  # where it stands


@dataclass
class _Passage:
    """A theorem or an example, with its proof or solution. Its hypotheses end with it."""

    begin: Begin
    before: set[Stated]
    conclusions: list[_Conclusion] = field(default_factory=list)
    has_proof: bool = False


class Lifetimes:
    def __init__(self) -> None:
        self.knowledge = Knowledge()
        self.knowledge.stated += usual_densities()
        self.part = 0  # counts the headings and examples so far
        self.lingering: list[Stated] = []  # as in `Setting`
        self._passage: _Passage | None = None
        self._unproved: set[Stated] = set()  # of the theorems whose proofs are still to come
        self._case: tuple[str, set[Stated]] | None = None  # its name, and what held before it
        self._before_supposing: set[Stated] | None = None

    def in_force(self) -> list[Stated]:
        """A number given in another section may have been meant for that one alone."""
        for stated in self.knowledge.stated:
            if stated.part != self.part and not stated.is_checked and stated.is_value:
                stated.is_doubtful = True
        return self.knowledge.stated

    def enter_section(self) -> None:
        self.part, self._case, self._before_supposing = self.part + 1, None, None
        self.knowledge.void(self._has_lapsed)

    def enter_sentence(self, sentences: Sequence[Sentence], place: int, told: Told) -> None:
        sentence = sentences[place]
        self._follow_suppositions(sentence, sentences[place - 1])
        begin = sentence.within(*_SELF_CONTAINED)
        if (passage := self._passage) and begin is not passage.begin:
            if begin or not _goes_on(passage, sentences[place : place + _LONGEST_INTERLUDE]):
                self.leave_passage()
            else:
                passage.has_proof |= bool(sentence.within("proof"))
        if begin and not self._passage:
            self.part += begin.name not in THEOREMS
            self._passage = _Passage(begin, set(self.knowledge.stated))
        if (proof := sentence.within("proof")) and (
            not self._passage or re.search(r"\bof\b", proof.title)
        ):
            self.knowledge.void(self._unproved.__contains__)
        self._enter_case(sentence)
        self._forget(told)

    def defer(self, judge: Callable[[], None], names: Collection[Term]) -> None:
        """For a claim of the theorem in hand."""
        if self._passage:
            self._passage.conclusions.append(_Conclusion(judge, names, self.knowledge.stated[:]))

    def qualify_last_claim(self) -> None:
        """By what has come since, as "which is finite for t < 1" does."""
        if self._passage:
            self._passage.conclusions[-1].in_force = self.knowledge.stated[:]

    def leave_passage(self) -> None:
        passage, self._passage = self._passage, None
        if passage is None:
            return
        self.knowledge.above, self.lingering, self._case = [], [], None
        for conclusion in passage.conclusions:
            concluded = self._concluded(conclusion)
            self._unproved.update(() if passage.has_proof else (s for s in concluded if not s.name))
        self.knowledge.above = []
        is_theorem = passage.begin.name in THEOREMS
        self.knowledge.void(
            lambda s: (
                s not in passage.before
                and (not s.name or (is_theorem and s.is_supposed and s.is_value))
            )
        )
        self.part += 1

    def _concluded(self, conclusion: _Conclusion) -> list[Stated]:
        """It is judged under its own hypotheses, and not those of a later clause or of one case of
        its proof. Returns what it leaves in force."""
        knowledge, then = self.knowledge, conclusion.in_force

        def is_another_case(stated: Stated) -> bool:
            is_later = stated.is_supposed and stated not in then and _is_restriction(stated)
            return is_later and all(name in conclusion.names for name in stated.term.symbols)

        now = knowledge.stated
        knowledge.void(is_another_case)
        if any(s not in knowledge.stated and _is_restriction(s) for s in then):
            knowledge.stated = list(then)
        lent = knowledge.stated[:]
        conclusion.judge()
        concluded = [stated for stated in knowledge.stated if stated not in lent]
        knowledge.stated = [*(s for s in now if s in knowledge.stated or s not in lent), *concluded]
        return concluded

    def _has_lapsed(self, stated: Stated) -> bool:
        """Long notes use X and n afresh without saying so. Definitions and ranges last."""
        is_range = stated.is_condition and stated.term.op not in ABOUT_LAWS
        return self.part - stated.part > _PARTS_REMEMBERED and not (stated.name or is_range)

    def _follow_suppositions(self, sentence: Sentence, previous: Sentence) -> None:
        """One that has led to a contradiction ends there."""
        before = self._before_supposing
        if before is not None and _ABSURDITY.search(previous.text):
            self.knowledge.void(lambda s: s not in before and (s.is_value or not s.name))
            self._before_supposing = None
        if _SUPPOSITION.search(sentence.text):
            self._before_supposing = set(self.knowledge.stated)

    def _enter_case(self, sentence: Sentence) -> None:
        """What one case supposes ends where the next begins."""
        found = _CASE.match(sentence.written.lower().replace("{", ""))
        if found is None:
            return
        name = _HYPOTHESES.get(found[found.lastindex or 0], found[found.lastindex or 0])
        last, before = self._case or (name, set(self.knowledge.stated))
        if name != last:
            self.knowledge.void(lambda s: s not in before and _is_restriction(s))
        self._case = name, before

    def _forget(self, told: Told) -> None:
        introduced, renewed, freed = (
            {name.text for name in names} for names in (told.introduced, told.renewed, told.freed)
        )

        def is_outdated(stated: Stated) -> bool:
            names = [stated.name] if stated.name else stated.term.symbols
            texts = {name.data.text for name in names}
            if stated.part != self.part and texts & introduced:
                return True
            if texts and texts <= freed and _is_restriction(stated):
                return True
            is_about_one = any(name.random and name.data.text in renewed for name in names)
            return is_about_one or (bool(texts) and texts <= renewed)

        if introduced or renewed or freed:
            self.knowledge.void(is_outdated)


def _goes_on(passage: _Passage, ahead: Sequence[Sentence]) -> bool:
    """Whether the first of these is in its proof or solution, or in a remark before its proof."""
    first = ahead[0]
    if first.within(*_FOLLOW_UPS) or (
        not first.environments[1:] and re.search("proof|solution", first.heading)
    ):
        return True
    following = next((s for s in ahead if s.within(*_SELF_CONTAINED, *_FOLLOW_UPS)), first)
    is_awaited = passage.begin.name in THEOREMS and not passage.has_proof
    return is_awaited and bool(following.within("proof")) and not following.within(*THEOREMS)


def _is_restriction(stated: Stated) -> bool:
    """Whether it narrows its names down, as a range, a law or a value does."""
    is_number = stated.is_value and stated.term.args[0].op is Op.SYMBOL
    return not stated.is_checked and (stated.is_condition or is_number)
