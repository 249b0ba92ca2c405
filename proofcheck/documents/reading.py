"""Each sentence's clauses as relations, in the order in which they are to be taken."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from proofcheck.documents.notation.clauses import Clause
from proofcheck.documents.notation.items import names_in, sole_name, split
from proofcheck.documents.notation.operators import differentials
from proofcheck.documents.notation.relations import Relation, relations_of
from proofcheck.documents.notation.roles import Said, first_vocabulary, vocabulary_of
from proofcheck.documents.prose.meanings import own_functions
from proofcheck.documents.prose.moods import Mood, is_rough, mood_of
from proofcheck.documents.prose.phrases import Told, sample_size, told_by
from proofcheck.documents.prose.remarks import is_called
from proofcheck.documents.prose.sentences import BLANK, Mention, Sentence
from proofcheck.terms.build import ONE, div, power
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_JOINTS = {
    Mood.CONDITION: re.compile(r"\b(?:if|when|whenever|unless|provided|given|iff|or|some)\b"),
    Mood.RANGE: re.compile(r"\b(?:for|at|on|as)\b"),
    Mood.SUPPOSED: re.compile(r"\b(?:where|with|such)\b"),
}
_AFTERTHOUGHT = re.compile(r"\W*(?:where|with|for|if|when|whenever|provided|as long as|in which)\b")
_WITH_A_NOUN = re.compile(r"\bwith (?:\w+ )?(?:derivative|slope|gradient|curvature)s?\W*$")
# What the prose may call the last parameter of a law, and the usual parameter in terms of that.
_OTHER_PARAMETERS: list[tuple[str, str, Callable[[Term], Term]]] = [
    ("Normal", "(?:standard deviation|sd)", lambda deviation: power(deviation, 2)),
    ("Normal", "precision", partial(div, ONE)),
    ("Exponential", "(?:mean|scale)", partial(div, ONE)),
    ("Gamma", "scale", partial(div, ONE)),
]
_LEADS_ON = re.compile(r"\W*(?:(?:and |which |this |that |it |is |are |in turn |also )\W*)*")
_NEW_THOUGHT = re.compile(r"\b(?:then|so|thus|hence|we|setting|taking|while|but)\b|;")


@dataclass(frozen=True)
class Utterance:
    relations: tuple[Relation, ...]
    mood: Mood
    mention: Mention
    is_inferred: bool = False  # from a stock phrase
    is_aside: bool = False  # a range beside a displayed equation, which is no step of its own
    is_premise: bool = False  # the `a` of `a => b`
    is_rough: bool = False


class SectionReader:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        """These are all of the document's."""
        self._vocabulary = first_vocabulary(_clauses_of(sentences))
        self._last: Clause | None = None  # that the next formula may go on from
        self._last_displayed: Clause | None = None

    def read(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[Utterance], Told]]:
        count = sample_size(sentences)
        told = [told_by(sentence, count) for sentence in sentences]
        clauses = _clauses_of(sentences)
        clauses += [clause for each in told for clause, _ in each.hypotheses]
        said = Said(
            roles=[role for each in told for role in each.roles],
            functions=[name for each in told for name in each.functions],
            introduced=[name for each in told for name in each.introduced],
            algebraic=[name for each in told for name in each.algebraic],
            has_matrices=any(each.has_matrices for each in told),
            own=own_functions(sentences, self._vocabulary.own),
        )
        self._vocabulary = vocabulary_of(clauses, said, self._vocabulary)
        for sentence, each in zip(sentences, told, strict=True):
            yield self._sentence(sentence, each), each

    def _sentence(self, sentence: Sentence, told: Told) -> list[Utterance]:
        """What qualifies a claim from behind, as "where" does, is put before it."""
        found: list[Utterance] = []
        gaps = re.split(BLANK, sentence.text)
        insert_at: int | None = None
        for index, mention in enumerate(sentence.mentions):
            mood = mood_of(sentence, index)
            is_derived = _WITH_A_NOUN.search(gaps[index]) and _is_about_a_derivative(mention)
            mood = Mood.ASSERTED if is_derived and mood is Mood.SUPPOSED else mood
            is_option = bool(
                re.search(r"\bor\s*$", gaps[index]) or re.match(r"\s*or\b", gaps[index + 1])
            )
            phrases = [
                Utterance(
                    self._relations(clause, mention),
                    Mood.CONDITION if mood is Mood.CONDITION else Mood.SUPPOSED,
                    mention,
                    is_inferred=True,
                )
                for clause, subject in told.hypotheses
                if subject is mention
            ]
            phrases = [phrase for phrase in phrases if phrase.relations]
            # A formula that begins with a relation goes on from its neighbour, or the last display.
            if not (self._last and _LEADS_ON.fullmatch(gaps[index])):
                self._last = (self._last_displayed or self._last) if mention.display else None
            own = [
                replace(
                    u,
                    relations=tuple(_as_the_prose_means(r, sentence) for r in u.relations),
                    is_rough=is_rough(sentence, index),
                )
                for u in self._formula(mention, mood, is_option)
            ]
            if not own:
                self._last = None
            elif mention.display:
                self._last_displayed = self._last
            if is_derived:
                insert_at = None
            elif found and insert_at is None and _AFTERTHOUGHT.match(gaps[index]):
                insert_at = next(
                    (at for at, u in enumerate(found) if u.mention is found[-1].mention), None
                )
            elif _NEW_THOUGHT.search(gaps[index]):
                insert_at = None
            if insert_at is None:
                found += [*phrases, *own]
            else:
                found[insert_at:insert_at] = [*phrases, *own]
                insert_at += len(phrases) + len(own)
        return found

    def _formula(self, mention: Mention, mood: Mood, is_option: bool) -> list[Utterance]:
        found: list[Utterance] = []
        clauses = [clause for clause in mention.formula.clauses if clause.signs]
        row_start, own = 0, mood
        for place, clause in enumerate(clauses):
            clause = self._continued(clause)
            joint = clause.joined_by
            said = next((m for m, words in _JOINTS.items() if words.search(joint)), None)
            is_aside = (
                place > 0 and joint.split(" ")[0] in (",", "for", "with") and _is_range(clause)
            )
            following = clauses[place + 1].joined_by if place + 1 < len(clauses) else ""
            if joint in ("row", "implies", "iff") or joint.startswith(
                ("so", "hence", "thus", "then")
            ):
                own = (
                    Mood.ASSERTED
                    if mood is Mood.TO_SOLVE or (joint != "row" and mood is not Mood.CONDITION)
                    else mood
                )
                row_start = len(found)
            elif said or is_aside:
                own = said or Mood.RANGE
            if own is Mood.ASSERTED and _is_bound(clause):
                own = Mood.RANGE
            if clause.label or following == "or" or (is_option and _is_value(clause)):
                own = Mood.CONDITION
            is_premise = (
                following in ("implies", "iff")
                and joint not in ("implies", "iff")
                and own is Mood.ASSERTED
            )
            utterance = Utterance(
                self._relations(clause, mention),
                own,
                mention,
                is_aside=is_aside,
                is_premise=is_premise,
            )
            if own is not mood and own in _JOINTS and not clause.label and joint != "or":
                found.insert(row_start, utterance)
                row_start += 1
            else:
                found.append(utterance)
        return found

    def _continued(self, clause: Clause) -> Clause:
        """A formula that begins with a relation goes on from the last."""
        if (
            not clause.sides[0]
            and self._last
            and clause.signs[0].text in ("=", "<=", ">=", "~=")
            and len(self._last.sides[-1]) > 1
            and clause.formula is not self._last.formula
        ):
            clause = replace(
                clause,
                sides=[self._last.sides[-1], *clause.sides[1:]],
                goes_on_from=self._last.formula,
            )
        self._last = clause
        return clause

    def _relations(self, clause: Clause, mention: Mention) -> tuple[Relation, ...]:
        return tuple(relations_of(clause, self._vocabulary, mention.declared.scope))


def _clauses_of(sentences: Sequence[Sentence]) -> list[Clause]:
    return [
        clause for s in sentences for mention in s.mentions for clause in mention.formula.clauses
    ]


def _as_the_prose_means(relation: Relation, sentence: Sentence) -> Relation:
    """`N(0, 2)` is `N(0, 2^2)` if the sentence calls 2 the standard deviation."""
    term = relation.term
    if not term or term.op is not Op.DISTRIBUTED:
        return relation
    variable, law, conditions = term.args
    if law.data == "Uniform" and "discrete" in sentence.text:
        return replace(relation, term=None, refusal="write a discrete uniform law on a set")
    for name, noun, usual in _OTHER_PARAMETERS:
        if law.data == name and is_called(sentence, show(law.args[-1]), noun):
            meant = law.with_args([*law.args[:-1], usual(law.args[-1])])
            return replace(relation, term=term.with_args([variable, meant, conditions]))
    return relation


def _is_about_a_derivative(mention: Mention) -> bool:
    left = [item for clause in mention.formula.clauses[:1] for item in clause.sides[0]]
    return any(differentials(left)) or any(name.primes for name in names_in(left))


def _is_range(clause: Clause) -> bool:
    """Such as `0 < x < 1` or `i = 1, ..., n`."""
    if all(sign.text in ("<", "<=", ">", ">=", "in", "!=") for sign in clause.signs):
        return sum(1 for _ in names_in(clause.items)) <= 3 and not any(
            n.call for n in names_in(clause.items)
        )
    return len(split(clause.sides[-1], ",")) > 1


def _is_value(clause: Clause) -> bool:
    return len(clause.signs) == 1 and sole_name(clause.sides[0]) is not None


def _is_bound(clause: Clause) -> bool:
    """A name between numbers, as in "it has $r > 0$ degrees of freedom"."""
    names = [side for side in clause.sides if any(names_in(side))]
    is_plain = len(names) == 1 and all(
        (name := sole_name(part)) and not name.call for part in split(names[0], ",")
    )
    return is_plain and all(sign.text in ("<", "<=", ">", ">=") for sign in clause.signs)
