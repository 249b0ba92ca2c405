"""A pass through a document's sentences, which judges each relation by what came before it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from proofcheck.documents.annotations import Annotations
from proofcheck.documents.notation.items import names_in
from proofcheck.documents.notation.relations import Relation
from proofcheck.documents.prose.moods import (
    Mood,
    conditions_in_words,
    disowned,
    is_about_other_clause,
    is_in_doubt,
)
from proofcheck.documents.prose.phrases import Told
from proofcheck.documents.prose.remarks import calls_it_a_deviation, remarks_in
from proofcheck.documents.prose.sentences import BLANK, THEOREMS, Outline, Sentence
from proofcheck.documents.readers.located import Sources
from proofcheck.documents.readers.parts import Begin
from proofcheck.documents.reading import SectionReader, Utterance
from proofcheck.documents.reasoning.cases import Decision, Doubt, undecided
from proofcheck.documents.reasoning.chains import Stance, judged
from proofcheck.documents.reasoning.conventions import usual_densities
from proofcheck.documents.reasoning.directives import IGNORED, as_false, with_reasons
from proofcheck.documents.reasoning.questions import Setting
from proofcheck.documents.reasoning.recording import consequences, record
from proofcheck.documents.reasoning.statements import Knowledge, Stated
from proofcheck.documents.steps import offset_of, relation_step, statement_step, text_of
from proofcheck.results.bugs import as_a_bug
from proofcheck.results.steps import Finding, Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import ONE, TWO, exp, make
from proofcheck.terms.ops import ABOUT_LAWS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Term

_SELF_CONTAINED = (*THEOREMS, "example", "exercise", "problem", "question")
_PARTS_REMEMBERED = 4
_FOLLOW_UPS = ("proof", "solution", "answer")


@dataclass
class _Passage:
    """A theorem or an example, with its proof or solution. Its hypotheses end with it."""

    begin: Begin
    before: set[Stated]
    conclusions: list[Callable[[], None]] = field(default_factory=list)


def _is_one_case(term: Term) -> bool:
    """As `X = x` or `h(x) = 1`, which in running text speak of a case, and not of X or h."""
    if term.op is not Op.EQ or term.args[0].op not in (Op.SYMBOL, Op.APPLY):
        return False
    left, right = term.args
    is_at_any_point = (
        left.op is Op.APPLY and left.args[1].op is Op.SYMBOL and left.args[1].data.text == "x"
    )
    is_base = right is exp(ONE)  # of a logarithm, whose letter is soon used again
    return is_base or (left.random and not right.random) or (is_at_any_point and not right.symbols)


def _with_variance(relation: Relation, sentence: Sentence) -> Relation:
    """`N(0, 2)` is `N(0, 2^2)` if the sentence calls 2 the standard deviation."""
    term = relation.term
    if not term or term.op is not Op.DISTRIBUTED or term.args[1].data != "Normal":
        return relation
    variable, law, conditions = term.args
    mean, spread = law.args
    if not calls_it_a_deviation(sentence, show(spread)):
        return relation
    law = law.with_args([mean, make(Op.POW, spread, TWO)])
    return replace(relation, term=term.with_args([variable, law, conditions]))


def _is_read(utterance: Utterance) -> bool:
    return all(relation.term for relation in utterance.relations) or utterance.is_aside


class Walk:
    def __init__(self, outline: Outline, annotations: Annotations, sources: Sources) -> None:
        self.knowledge = Knowledge()
        self.knowledge.stated += usual_densities()
        self.steps: list[tuple[int, Step]] = []  # each with its place in the order of reading
        self.terms: list[Term] = []  # of all the relations that were read
        self._annotations, self._sources = annotations, sources
        places = map(sources.place_of, outline.reasons)
        self._reasons = {
            (p.path, p.span.line): r.text for p, r in zip(places, outline.reasons, strict=True)
        }
        self._part = self._paragraph = self._order = 0
        self._passage: _Passage | None = None
        self._above: list[Stated] = []
        self._lingering: list[Stated] = []
        self._rounded: set[Term] = set()
        self._dependent: frozenset[str] = frozenset()
        self._obscure: set[str] = set()  # names of which something unreadable was supposed
        self._doubt_of_section = self._doubt_of_paragraph = Doubt.NONE
        sentences = [sentence for section in outline.sections for sentence in section]
        reader, place = SectionReader(sentences), 0
        for section in outline.sections:
            self._part += 1
            self._doubt_of_section, self._dependent = Doubt.NONE, frozenset()
            self.knowledge.void(self._has_lapsed)
            for utterances, told in reader.read(section):
                self._enter(sentences[place])
                self._sentence(sentences, place, utterances, told)
                place += 1
        self._leave_passage()

    def _has_lapsed(self, stated: Stated) -> bool:
        """Long notes use X and n afresh without saying so. Definitions and ranges last."""
        is_range = stated.is_condition and stated.term.op not in ABOUT_LAWS
        return self._part - stated.part > _PARTS_REMEMBERED and not (stated.name or is_range)

    def _enter(self, sentence: Sentence) -> None:
        begin = sentence.within(*_SELF_CONTAINED)
        is_follow_up = sentence.within(*_FOLLOW_UPS) or (
            not sentence.environments[1:] and re.search("proof|solution", sentence.heading)
        )
        if self._passage and begin is not self._passage.begin and (begin or not is_follow_up):
            self._leave_passage()
        if begin and not self._passage:
            self._part += begin.name not in THEOREMS
            self._passage = _Passage(begin, set(self.knowledge.stated))
        if sentence.paragraph != self._paragraph:
            self._paragraph, self._lingering = sentence.paragraph, []
            self._doubt_of_paragraph = Doubt.NONE

    def _leave_passage(self) -> None:
        passage, self._passage = self._passage, None
        if passage:
            self._above, self._lingering = [], []
            for conclude in passage.conclusions:
                conclude()
            self.knowledge.void(lambda s: s not in passage.before and not s.name)
            self._part += 1

    def _sentence(
        self, sentences: Sequence[Sentence], place: int, utterances: Sequence[Utterance], told: Told
    ) -> None:
        sentence = sentences[place]
        reason = disowned(sentences, place)
        if told.hedged:
            # What was left unread of a small letter is its sign, which would explain any sign.
            is_mild = all(name.is_capital for name in told.hedged)
            left = Doubt.SOME if is_mild else Doubt.MUCH
            self._doubt_of_paragraph = max(self._doubt_of_paragraph, left)
        self._dependent |= {name.text for name in told.dependent}
        doubt = max(
            self._unread_conditions(sentence, utterances, told),
            self._doubt_of_section,
            self._doubt_of_paragraph,
        )
        if is_in_doubt(sentences, place):
            doubt = Doubt.MUCH
        is_theorem = bool(sentence.within(*THEOREMS)) and not sentence.within("proof")
        local: list[Stated] = []
        premises = [u.mention for u in utterances if u.is_premise and not _is_read(u)]
        anew = {name.text for name in told.introduced}
        self.knowledge.void(
            lambda s: (
                s.part != self._part
                and not s.name
                and any(n.data.text in anew for n in s.term.symbols)
            )
        )
        self.knowledge.void(
            lambda s: s.part != self._part and bool(s.name and s.name.data.text in anew)
        )
        remarks = remarks_in(sentences, place)
        for utterance in utterances:
            relations = tuple(_with_variance(each, sentence) for each in utterance.relations)
            utterance, mood = replace(utterance, relations=relations), utterance.mood
            if (
                is_theorem
                and mood is Mood.CONDITION
                and not utterance.relations[0].clause.label
                and " iff" not in sentence.text
                and "only if" not in sentence.text
            ):
                mood = Mood.SUPPOSED
            rough = utterance.is_rough and utterance.relations[0].sign.text != "~="
            # The `a` of `a => b` bears most on its own formula.
            is_under_one = any(mention is utterance.mention for mention in premises)
            own = Doubt.MUCH if is_under_one else max(doubt, Doubt.SOME if premises else doubt)
            stance = Stance(
                mood,
                own,
                self._part,
                reason,
                rough,
                self._rounded,
                is_theorem,
                remarks,
                self._dependent,
            )
            if is_theorem and mood is Mood.ASSERTED and self._passage and not utterance.is_premise:
                self._passage.conclusions.append(
                    partial(self._utterance, utterance, stance, sentence, list(local))
                )
            else:
                self._utterance(utterance, stance, sentence, local)
        for mention in sentence.mentions:
            if mention.formula.fault:
                source = mention.formula.source
                self._emit(
                    statement_step(
                        source, Finding(Verdict.SKIPPED, mention.formula.fault), self._sources
                    ),
                    source.starts[0],
                )
        if local:
            self._lingering, self._above = local, []

    def _unread_conditions(
        self, sentence: Sentence, utterances: Sequence[Utterance], told: Told
    ) -> Doubt:
        is_unread = any(u.mood is Mood.CONDITION and not _is_read(u) for u in utterances)
        doubt = Doubt.MUCH if is_unread else Doubt.NONE
        read = [u.mention for u in utterances if all(relation.term for relation in u.relations)]
        for cue, words in conditions_in_words(sentence):
            mentions = [sentence.mentions[int(blank[1:-1])] for blank in re.findall(BLANK, words)]
            is_whole = all(
                re.search(BLANK, part) for part in re.split(r" and (?=the |it |they |all )", words)
            )
            if is_whole and any(mention is other for mention in mentions for other in read):
                continue
            is_lasting = cue.startswith(("suppos", "assum"))
            only_names = is_lasting and mentions and told.roles
            is_aside = not is_lasting and is_about_other_clause(sentence, cue)
            doubt = max(doubt, Doubt.SOME if only_names or is_aside else Doubt.MUCH)
            self._doubt_of_paragraph = max(
                self._doubt_of_paragraph,
                doubt if is_lasting or sentence.text.lstrip().startswith(cue) else Doubt.SOME,
            )
            if is_lasting:
                self._doubt_of_section = Doubt.SOME
        return doubt

    def _utterance(
        self, utterance: Utterance, stance: Stance, sentence: Sentence, local: list[Stated]
    ) -> None:
        relations, mention = utterance.relations, utterance.mention
        names = {name.stem for relation in relations for name in names_in(relation.items)}
        if names & self._obscure:
            stance = replace(stance, doubt=max(stance.doubt, Doubt.SOME))
        if utterance.is_premise:
            stance = replace(stance, doubt=Doubt.MUCH)
        setting = Setting(
            self._in_force(), mention.declared.context, list(local), self._above, self._lingering
        )
        decisions = self._decisions(utterance, stance, setting)
        if not (utterance.is_inferred or utterance.is_aside):
            self._report(utterance, decisions, sentence)
        for relation in relations:
            if (
                relation.term is None
                and relation.sign.text in ("~", "in")
                and not utterance.is_aside
            ):
                self._obscure.update(name.stem for name in names_in(relation.left))
        for confirmed in (s for d in decisions if d.verdict.accepted for s in d.basis):
            confirmed.is_doubtful &= confirmed.term.op is not Op.DISTRIBUTED
        self.terms += [relation.term for relation in relations if relation.term]
        if not stance.disowned and not mention.directive:
            self._keep(utterance, stance, decisions, setting, local)

    def _in_force(self) -> list[Stated]:
        """A number given in another section may have been meant for that one alone."""
        for stated in self.knowledge.stated:
            if (
                stated.part != self._part
                and not stated.is_checked
                and stated.head
                and not stated.term.args[1].symbols
            ):
                stated.is_doubtful = True
        return self.knowledge.stated

    def _decisions(self, utterance: Utterance, stance: Stance, setting: Setting) -> list[Decision]:
        directive, relations = utterance.mention.directive, utterance.relations
        try:
            if directive and (directive.text == "ignore" or utterance.is_aside):
                return [IGNORED] * len(relations)
            if directive and not utterance.is_inferred:
                return as_false(relations, setting)
            decisions = judged(relations, stance, setting)
            return list(map(partial(self._with_reasons, setting), relations, decisions))
        except Exception as error:  # a bug costs one clause, as it costs a proof file one step
            return [undecided(as_a_bug(error))] * len(relations)

    def _with_reasons(self, setting: Setting, relation: Relation, decision: Decision) -> Decision:
        place = self._sources.place(offset_of(relation), 0)
        reasons = self._reasons.get((place.path, place.span.line))
        if not (reasons and relation.term and decision.verdict.accepted):
            return decision
        return with_reasons(decision, relation.term, reasons, setting, self._annotations.judgements)

    def _report(
        self, utterance: Utterance, decisions: Sequence[Decision], sentence: Sentence
    ) -> None:
        line = None
        for relation, decision in zip(utterance.relations, decisions, strict=True):
            finding = replace(decision.finding, same_slip=line if decision.is_echo else None)
            step = relation_step(relation, finding, self._sources, sentence.group)
            self._emit(step, offset_of(relation))
            line = step.line

    def _emit(self, step: Step, offset: int) -> None:
        self.steps.append((offset, step))

    def _stated(self, relation: Relation, term: Term, utterance: Utterance, mood: Mood) -> Stated:
        offset = offset_of(relation)
        line = self._sources.place(offset, offset).span.line
        text = relation.clause.formula.source.text if utterance.is_inferred else text_of(relation)
        return Stated(
            term,
            line,
            text,
            self._part,
            is_supposed=mood in (Mood.SUPPOSED, Mood.RANGE, Mood.DEFINED)
            or relation.sign.text == ":=",
        )

    def _keep(
        self,
        utterance: Utterance,
        stance: Stance,
        decisions: Sequence[Decision],
        setting: Setting,
        local: list[Stated],
    ) -> None:
        mood, relations = stance.mood, utterance.relations
        links = [
            (self._stated(r, r.term, utterance, mood), d)
            for r, d in zip(relations, decisions, strict=True)
            if r.term
        ]
        if mood is Mood.TO_SOLVE and decisions[0].verdict is Verdict.SKIPPED:
            self._above = [stated for stated, _ in links[:1]]
            for stated in self._above:
                stated.is_tentative = True
            return
        is_value = any(stated.term.op is Op.EQ for stated, _ in links)
        is_unproved_premise = utterance.is_premise and not all(
            d.verdict.accepted or "restates" in d.finding.message for d in decisions
        )
        is_case = not utterance.mention.display and any(_is_one_case(s.term) for s, _ in links[:1])
        if (
            mood is Mood.CONDITION
            or (mood is Mood.RANGE and is_value)
            or is_unproved_premise
            or is_case
        ):
            new = [s for s, _ in links if all(s.term is not old.term for old in setting.stated)]
            names = [{*s.term.symbols} for s in new]
            local[:] = [*(old for old in local if {*old.term.symbols} not in names), *new]
            return
        if mood in (Mood.SUPPOSED, Mood.RANGE) and all(s.term.op is not Op.EQ for s, _ in links):
            kept = [stated for stated, _ in links]
        else:
            start = next((at for at, r in enumerate(relations) if r.term is None), len(relations))
            kept = consequences(links[:start])
        if mood in (Mood.ASSERTED, Mood.DEFINED):
            is_tentative = (
                any(s.is_tentative for s in self._above)
                and len(relations[0].clause.signs) == 1
                and bool(kept)
                and any(b.is_tentative for b in kept[0].basis)
            )
            self._above = [
                replace(s, is_checked=False, is_tentative=is_tentative) if is_tentative else s
                for s in kept[-1:]
                if s.term.op is not Op.SURELY
            ]
        for stated in kept:
            is_conditional = (local or stance.doubt is Doubt.MUCH) and mood is Mood.ASSERTED
            is_solution = any(b.is_tentative or b in local for b in stated.basis)
            if is_solution and not (stated.name and "{" in stated.name.data.text):
                continue
            stated.is_doubtful = bool(is_conditional) and not stated.is_checked
            if not (local and stated.is_doubtful):
                record(self.knowledge, stated, replace(setting, stated=self.knowledge.stated))
