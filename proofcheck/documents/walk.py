"""A pass through a document's sentences, which judges each relation by what came before it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from proofcheck.documents.annotations import Annotations
from proofcheck.documents.doubts import Doubts
from proofcheck.documents.lifetimes import Lifetimes
from proofcheck.documents.notation.relations import Relation
from proofcheck.documents.prose.meanings import unconfirmed_functions
from proofcheck.documents.prose.moods import Mood, disowned
from proofcheck.documents.prose.remarks import remarks_in
from proofcheck.documents.prose.reservations import (
    is_goal,
    is_inductive,
    is_on_an_event,
    is_restatement,
)
from proofcheck.documents.prose.sentences import THEOREMS, Outline, Sentence
from proofcheck.documents.readers.located import Sources
from proofcheck.documents.reading import SectionReader, Utterance
from proofcheck.documents.reasoning.cases import Decision, Doubt, undecided
from proofcheck.documents.reasoning.chains import Stance, judged
from proofcheck.documents.reasoning.changes import Scene
from proofcheck.documents.reasoning.directives import IGNORED, as_false, with_reasons
from proofcheck.documents.reasoning.questions import Setting
from proofcheck.documents.reasoning.recording import consequences, record
from proofcheck.documents.reasoning.statements import Stated
from proofcheck.documents.scenery import Scenery
from proofcheck.documents.steps import offset_of, relation_step, skipped_step, text_of
from proofcheck.results.bugs import as_a_bug
from proofcheck.results.steps import Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import ONE, exp
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MOST_LINGERING = 8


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


def _holds_only_in_its_sentence(
    utterance: Utterance, mood: Mood, decisions: Sequence[Decision]
) -> bool:
    terms = [relation.term for relation in utterance.relations if relation.term]
    if mood is Mood.CONDITION or (mood is Mood.RANGE and any(t.op is Op.EQ for t in terms)):
        return True
    is_known = all(d.verdict.accepted or "restates" in d.finding.message for d in decisions)
    is_case = not utterance.mention.display and any(map(_is_one_case, terms[:1]))
    return is_case or (utterance.is_premise and not is_known)


class Walk:
    def __init__(self, outline: Outline, annotations: Annotations, sources: Sources) -> None:
        self._lifetimes, self._doubts, self._scenery = Lifetimes(), Doubts(), Scenery()
        self.knowledge = self._lifetimes.knowledge
        self.steps: list[tuple[int, Step]] = []  # each with its offset among the sources
        self.terms: list[Term] = []  # of all the relations that were read
        self._annotations, self._sources = annotations, sources
        places = map(sources.place_of, outline.reasons)
        self._reasons = {
            (p.path, p.span.line): r.text for p, r in zip(places, outline.reasons, strict=True)
        }
        self._rounded: set[Term] = set()
        sentences = [sentence for section in outline.sections for sentence in section]
        reader, place = SectionReader(sentences), 0
        unconfirmed = unconfirmed_functions(outline.sections)
        for section in outline.sections:
            self._unconfirmed = next(unconfirmed)
            self._lifetimes.enter_section()
            self._doubts.enter_section()
            dependent = frozenset[str]()
            for utterances, told in reader.read(section):
                self._lifetimes.enter_sentence(sentences, place, told)
                if sentences[place].paragraph != sentences[place - 1].paragraph:
                    self._lifetimes.lingering = []
                    self._doubts.enter_paragraph()
                self._doubts.enter_sentence(sentences, place, utterances, told)
                self._scenery.enter_sentence(sentences, place)
                dependent |= {name.text for name in told.dependent}
                self._sentence(sentences, place, utterances, dependent)
                place += 1
        self._lifetimes.leave_passage()

    def _sentence(
        self,
        sentences: Sequence[Sentence],
        place: int,
        utterances: Sequence[Utterance],
        dependent: frozenset[str],
    ) -> None:
        sentence, lifetimes = sentences[place], self._lifetimes
        faulty = (m.formula for m in sentence.mentions)
        self.steps += [skipped_step(f.source, f.fault, self._sources) for f in faulty if f.fault]
        if not utterances:
            return
        is_theorem = bool(sentence.within(*THEOREMS)) and not sentence.within("proof")
        has_hypotheses = is_theorem and not (" iff" in sentence.text or "only if" in sentence.text)
        reason, remarks = disowned(sentences, place), remarks_in(sentences, place)
        local: list[Stated] = []
        has_claim = False
        for utterance in utterances:
            mood, first = utterance.mood, utterance.relations[0]
            if has_hypotheses and mood is Mood.CONDITION and not first.clause.label:
                mood = Mood.SUPPOSED
            index = next(at for at, m in enumerate(sentence.mentions) if m is utterance.mention)
            is_put_forward = mood in (Mood.ASSERTED, Mood.TO_SOLVE)
            stance = Stance(
                mood,
                self._doubts.of(utterance),
                lifetimes.part,
                disowned=reason,
                is_rough=utterance.is_rough and first.sign.text != "~=",
                rounded=self._rounded,
                is_theorem=is_theorem,
                is_goal=is_put_forward and is_goal(sentence, index, sentences[max(place - 1, 0)]),
                is_on_an_event=mood is not Mood.CONDITION and is_on_an_event(sentence, index),
                is_inductive=mood is Mood.SUPPOSED and is_inductive(sentences, place),
                is_restatement=is_restatement(sentence, index),
                remarks=remarks,
                dependent=dependent,
                unconfirmed=self._unconfirmed,
                scene=Scene() if is_theorem else self._scenery.scene(),
            )
            if is_theorem and mood is Mood.ASSERTED and not utterance.is_premise:
                names = {n for r in utterance.relations if r.term for n in r.term.symbols}
                judge = partial(self._utterance, utterance, stance, sentence, list(local))
                lifetimes.defer(judge, names)
                has_claim = True
            else:
                self._utterance(utterance, stance, sentence, local)
                if has_claim and utterance is utterances[-1] and utterance.mood is Mood.RANGE:
                    lifetimes.qualify_last_claim()
        if local:
            lifetimes.lingering, self.knowledge.above = local, []

    def _utterance(
        self, utterance: Utterance, stance: Stance, sentence: Sentence, local: list[Stated]
    ) -> None:
        mention, lifetimes = utterance.mention, self._lifetimes
        above, lingering = self.knowledge.above, lifetimes.lingering
        if stance.is_goal and stance.is_restatement and lingering:  # it rearranges the last goal
            above, lingering = [replace(lingering[-1], is_doubtful=False, is_tentative=True)], []
        setting = Setting(
            lifetimes.in_force(),
            mention.declared.context,
            list(local),
            above,
            lingering,
        )
        decisions = self._decisions(utterance, stance, setting)
        if not (utterance.is_inferred or utterance.is_aside):
            self._report(utterance, decisions, sentence)
        for confirmed in (s for d in decisions if d.verdict.accepted for s in d.basis):
            confirmed.is_doubtful &= confirmed.term.op is not Op.DISTRIBUTED
        self.terms += [relation.term for relation in utterance.relations if relation.term]
        if outdated := {stated for decision in decisions for stated in decision.outdated}:
            self.knowledge.void(outdated.__contains__)
            self._scenery.turn()
        if not stance.disowned and not mention.directive:
            self._scenery.note(utterance.relations)
            self._keep(utterance, stance, decisions, setting, local)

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
            self.steps.append((offset_of(relation), step))
            line = step.line

    def _stated(
        self, relation: Relation, term: Term, utterance: Utterance, stance: Stance
    ) -> Stated:
        offset = offset_of(relation)
        line = self._sources.place(offset, offset).span.line
        text = relation.clause.formula.source.text if utterance.is_inferred else text_of(relation)
        return Stated(
            term,
            line,
            text,
            self._lifetimes.part,
            self._scenery.place,
            is_supposed=stance.mood in (Mood.SUPPOSED, Mood.RANGE, Mood.DEFINED)
            or relation.sign.text == ":=",
            is_inductive=stance.is_inductive,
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
            (self._stated(r, r.term, utterance, stance), d)
            for r, d in zip(relations, decisions, strict=True)
            if r.term
        ]
        is_shown = all(
            d.verdict.accepted and not any(b.is_tentative for b in d.basis) for d in decisions
        )
        if (stance.is_goal or stance.is_on_an_event) and not is_shown:
            # A counterexample to what follows has to respect it, but no proof may use it.
            unshown = [replace(s, is_doubtful=True) for s, d in links if not d.verdict.flagged]
            self._lifetimes.lingering = [*self._lifetimes.lingering, *unshown][-_MOST_LINGERING:]
            return
        if mood is Mood.TO_SOLVE and decisions[0].verdict is Verdict.SKIPPED:
            self.knowledge.above = [replace(stated, is_tentative=True) for stated, _ in links[:1]]
            return
        if _holds_only_in_its_sentence(utterance, mood, decisions):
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
                any(s.is_tentative for s in self.knowledge.above)
                and len(relations[0].clause.signs) == 1
                and bool(kept)
                and any(b.is_tentative for b in kept[0].basis)
            )
            self.knowledge.above = [
                replace(s, is_checked=False, is_tentative=True) if is_tentative else s
                for s in kept[-1:]
                if s.term.op is not Op.SURELY
            ]
        is_conditional = (bool(local) or stance.doubt is Doubt.MUCH) and mood is Mood.ASSERTED
        has_turned = any(decision.outdated for decision in decisions)  # or it was a slip after all
        for stated in kept:
            is_solution = any(b.is_tentative or b in local for b in stated.basis)
            if is_solution and not (stated.name and "{" in stated.name.data.text):
                continue
            stated.is_doubtful = (is_conditional or has_turned) and not stated.is_checked
            if not (local and stated.is_doubtful):
                record(self.knowledge, stated, replace(setting, stated=self.knowledge.stated))
