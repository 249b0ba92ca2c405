"""How likely it is that what could not be read would explain the failure of a claim."""

import re
from collections.abc import Sequence

from proofcheck.documents.notation.items import names_in
from proofcheck.documents.prose.meanings import describes_unnamed, descriptions
from proofcheck.documents.prose.moods import (
    Mood,
    conditions_in_words,
    is_about_other_clause,
    is_in_doubt,
)
from proofcheck.documents.prose.phrases import Told
from proofcheck.documents.prose.sentences import BLANK, Mention, Sentence
from proofcheck.documents.reading import Utterance
from proofcheck.documents.reasoning.cases import Doubt


class Doubts:
    def __init__(self) -> None:
        self._of_section = self._of_paragraph = self._of_sentence = Doubt.NONE
        self._unread_premises: list[Mention] = []  # the `a` of `a => b`, in this sentence
        self._obscure: set[str] = set()  # names of which something unreadable was supposed
        # What words have added to the declarations.
        self._of_declared: dict[str, Doubt] = {}
        self._of_all_declared = Doubt.NONE

    def enter_section(self) -> None:
        self._of_section = self._of_all_declared = Doubt.NONE
        self._of_declared = dict.fromkeys(self._of_declared, Doubt.SOME)

    def enter_paragraph(self) -> None:
        self._of_paragraph = Doubt.NONE

    def enter_sentence(
        self, sentences: Sequence[Sentence], place: int, utterances: Sequence[Utterance], told: Told
    ) -> None:
        if told.hedged:
            # What was left unread of a small letter is its sign, which would explain any sign.
            is_mild = all(name.is_capital for name in told.hedged)
            self._of_paragraph = max(self._of_paragraph, Doubt.SOME if is_mild else Doubt.MUCH)
        self._note_descriptions(sentences[place], told)
        own = self._of_conditions(sentences[place], utterances, told)
        own = Doubt.MUCH if is_in_doubt(sentences, place) else own
        self._of_sentence = max(own, self._of_section, self._of_paragraph)
        self._unread_premises = [u.mention for u in utterances if u.is_premise and not _is_read(u)]

    def of(self, utterance: Utterance) -> Doubt:
        """For each utterance of the sentence, in order."""
        relations, premises = utterance.relations, self._unread_premises
        names = {name.stem for relation in relations for name in names_in(relation.items)}
        is_obscure = bool(premises or names & self._obscure)
        for relation in () if utterance.is_aside else relations:
            if relation.term is None and relation.sign.text in ("~", "in"):
                self._obscure.update(name.stem for name in names_in(relation.left))
        if utterance.is_premise or any(mention is utterance.mention for mention in premises):
            return Doubt.MUCH
        declared = filter(utterance.mention.declared.scope.own, names)
        return max(
            self._of_sentence,
            Doubt.SOME if is_obscure else Doubt.NONE,
            *(self._of_declared.get(name, self._of_all_declared) for name in declared),
        )

    def _note_descriptions(self, sentence: Sentence, told: Told) -> None:
        if describes_unnamed(sentence):
            self._of_all_declared = Doubt.SOME
        for name, mention, narrows in descriptions(sentence):
            # The words may be those of a stock phrase, or repeat what an annotation assumes.
            assumed = (h.written for h in mention.declared.context.hypotheses if h.written)
            is_read = any(mention is subject for _, subject in told.hypotheses) or any(
                symbol.data.text == name.stem for term in assumed for symbol in term.symbols
            )
            doubt = Doubt.MUCH if narrows and not is_read else Doubt.SOME
            self._of_declared[name.stem] = max(doubt, self._of_declared.get(name.stem, doubt))

    def _of_conditions(
        self, sentence: Sentence, utterances: Sequence[Utterance], told: Told
    ) -> Doubt:
        is_unread = any(u.mood is Mood.CONDITION and not _is_read(u) for u in utterances)
        doubt = Doubt.MUCH if is_unread else Doubt.NONE
        read = [u.mention for u in utterances if all(relation.term for relation in u.relations)]
        for cue, words in conditions_in_words(sentence):
            mentions = sentence.mentions_in(words)
            is_whole = all(
                re.search(BLANK, part) for part in re.split(r" and (?=the |it |they |all )", words)
            )
            if is_whole and any(mention is other for mention in mentions for other in read):
                continue
            is_lasting = cue.startswith(("suppos", "assum"))
            only_names = is_lasting and mentions and told.roles
            is_aside = not is_lasting and is_about_other_clause(sentence, cue)
            doubt = max(doubt, Doubt.SOME if only_names or is_aside else Doubt.MUCH)
            leads = is_lasting or sentence.text.lstrip().startswith(cue)
            self._of_paragraph = max(self._of_paragraph, doubt if leads else Doubt.SOME)
            if is_lasting:
                self._of_section = Doubt.SOME
        return doubt


def _is_read(utterance: Utterance) -> bool:
    return all(relation.term for relation in utterance.relations) or utterance.is_aside
