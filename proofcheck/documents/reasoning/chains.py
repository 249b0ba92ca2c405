"""One clause: each of its links judged, and what it leaves stated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from proofcheck.documents.notation.items import spelling
from proofcheck.documents.notation.relations import Relation
from proofcheck.documents.prose.moods import Mood
from proofcheck.documents.prose.remarks import Remark
from proofcheck.documents.reasoning.allowances import allowance
from proofcheck.documents.reasoning.cases import Case, Decision, Doubt, undecided
from proofcheck.documents.reasoning.changes import Scene, as_another_case
from proofcheck.documents.reasoning.deciding import decided, unbounded
from proofcheck.documents.reasoning.expansion import (
    Expander,
    differentiated,
    hides_dependence,
    varies_a_law,
)
from proofcheck.documents.reasoning.proofs import proved, proved_as_varying
from proofcheck.documents.reasoning.questions import Setting
from proofcheck.documents.reasoning.ranges import within_ranges
from proofcheck.documents.reasoning.rounding import may_be_rounded, nudged, numeral
from proofcheck.documents.reasoning.statements import Stated, named_by
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.binding import map_children
from proofcheck.terms.build import (
    TWO,
    all_of,
    div,
    eq,
    ge,
    is_infinite,
    le,
    log,
    make,
    neg,
    number,
    sub,
)
from proofcheck.terms.ops import COMPARISONS, MOMENTS, Op
from proofcheck.terms.term import Term

ROUNDED, ROUGHLY = "to the digits shown", "it agrees only up to the rounding of its decimals"
_ASSUMED = Decision(Finding(Verdict.ASSUMED, ""))
_APPROXIMATE = "an approximation is not checked"
_SMALLEST_DERIVED = 8  # nodes
_QUANTITIES = (Op.SYMBOL, Op.APPLY, *MOMENTS)


@dataclass(frozen=True)
class Stance:
    """How the prose puts a clause forward."""

    mood: Mood
    doubt: Doubt
    part: int
    disowned: str | None = None
    is_rough: bool = False  # "to first order"
    rounded: set[Term] = field(default_factory=set)  # the decimals that are known to be rounded
    is_theorem: bool = False
    is_goal: bool = False  # "we claim that"
    is_restatement: bool = False  # "equivalently"
    is_on_an_event: bool = False  # "with probability 0.95"
    is_inductive: bool = False  # it is the hypothesis of an induction
    remarks: frozenset[Remark] = frozenset()
    dependent: frozenset[str] = frozenset()  # the names that are said to be functions of others
    unconfirmed: frozenset[Op] = frozenset()  # special functions, whose letters may mean others
    scene: Scene = field(default_factory=Scene)


def _noted(verdict: Verdict, message: str) -> Decision:
    return Decision(Finding(verdict, message))


def judged(relations: Sequence[Relation], stance: Stance, setting: Setting) -> Iterator[Decision]:
    before: Decision | None = None
    if stance.mood in (Mood.TO_SOLVE, Mood.SUPPOSED) and _is_calculation(relations, setting):
        stance = replace(stance, mood=Mood.ASSERTED)
    for place, relation in enumerate(relations):
        is_link = len(relation.clause.signs) > 1
        goes_on = place > 0 and relation.left is relations[place - 1].right
        # A supposition covers `x = 3/12` in `x = 3/12 = 0.25`, and the whole of `0 < x < 1`.
        is_worked = goes_on and relation.sign.text in ("=", "~=")
        own = replace(stance, mood=Mood.ASSERTED) if is_worked else stance
        if is_worked and stance.mood is Mood.TO_SOLVE and relation.term and relation.term.symbols:
            # This link may be the equation to solve.
            own = replace(own, doubt=max(own.doubt, Doubt.SOME))
        if relation.sign.text == ":=":
            own = replace(own, mood=Mood.SUPPOSED)
        earlier = relations[place - 1].term if goes_on else None
        following = next((r.term for r in relations[place + 1 :] if r.left is relation.right), None)
        known = within_ranges(setting, relation.term) if relation.term else setting
        before = _Link(
            relation, own, known, is_link, earlier, before if goes_on else None, following
        ).decision()
        if relation.term and before.finding.message in (ROUNDED, ROUGHLY):
            stance.rounded.update(p for p in relation.term.args[1].subterms() if p.op is Op.NUMBER)
        yield before


def _is_calculation(relations: Sequence[Relation], setting: Setting) -> bool:
    """Whether it is a chain of equations whose ends are equal already, so that it asks nothing."""
    terms = [r.term for r in relations if r.term and r.sign.text == "="]
    if len(terms) < max(len(relations), 2) or any(term.op is not Op.EQ for term in terms):
        return False
    ends = eq(terms[0].args[0], terms[-1].args[1])
    return proved(ends, setting) is not None


def _mixes_units(term: Term) -> bool:
    has_base = any(part.op is Op.DIV and part.args[1].op is Op.LOG for part in term.subterms())
    return has_base and term.contains(Op.ENTROPY, Op.INFORMATION)


def _is_update(term: Term) -> bool:
    """As `w = w - c` or `w_i = w_i + 1`."""
    left = term.args[0]
    return term.op is Op.EQ and left.op in (Op.SYMBOL, Op.APPLY) and left in term.args[1].subterms()


@dataclass
class _Link:
    relation: Relation
    stance: Stance
    setting: Setting
    is_link: bool
    earlier: Term | None  # the link before it
    before: Decision | None
    following: Term | None

    def decision(self) -> Decision:
        term, found = self.relation.term, self._in_its_mood()
        is_decided = found.verdict.accepted or found.verdict.flagged
        if term and is_decided and varies_a_law(term, self.setting.conditions):
            return undecided("the law of a variable in it changes with its parameter")
        is_partial = "partial" in spelling(self.relation.items)  # which does hold the rest constant
        if not (term and found.verdict.accepted) or is_partial:
            return found
        varying = self.stance.dependent & differentiated(term)
        if varying - {s.name.data.text for s in self.setting.definitions if s.name}:
            return undecided("the document does not say how what is differentiated varies")
        if not hides_dependence(term, self.setting.definitions):
            return found
        return proved_as_varying(term, self.setting) or undecided(
            "it was shown only with a name held constant that is defined from the variable"
        )

    def _in_its_mood(self) -> Decision:
        term, stance = self.relation.term, self.stance
        if term is None:
            return _noted(Verdict.SKIPPED, self.relation.refusal)
        if stance.mood is Mood.CONDITION:
            return _noted(Verdict.SKIPPED, "a condition is not a claim")
        is_sum = term.op in COMPARISONS and not term.symbols and stance.mood is Mood.SUPPOSED
        if stance.mood in (Mood.SUPPOSED, Mood.RANGE, Mood.TO_SOLVE) and not is_sum:
            return self._if_provable(term) or self._as_hypothesis()
        decision = self._as_claim(term)
        if stance.disowned and not decision.verdict.accepted:
            return _noted(Verdict.SKIPPED, stance.disowned)
        return decision

    def _if_provable(self, term: Term) -> Decision | None:
        """Cues such as "with" also lead to what follows from the rest."""
        if (
            term.op is not Op.EQ
            or (term.size < _SMALLEST_DERIVED and self.relation.guessed)
            or self._restated(term)
        ):
            return None
        if is_infinite(term.args[1]) or self._is_new_definition(term):
            return None
        return proved(term, self.setting)

    def _as_hypothesis(self) -> Decision:
        if self.stance.mood is Mood.TO_SOLVE:
            return _noted(Verdict.SKIPPED, "an equation to solve, or a goal, is not a claim")
        term = self.relation.term
        if self.stance.is_rough and term and term.op is Op.EQ and not self._is_new_definition(term):
            return _noted(Verdict.SKIPPED, _APPROXIMATE)
        reason = self.stance.disowned
        return _noted(Verdict.SKIPPED, reason) if reason else _ASSUMED

    def _as_claim(self, term: Term) -> Decision:
        if term.op not in COMPARISONS and term.op is not Op.SURELY:
            return _ASSUMED if self.relation.guessed else decided(self._case(term))
        if term.op is Op.NE and term.symbols:
            return proved(term, self.setting) or _noted(
                Verdict.SKIPPED, "`≠` may mean only that the sides can differ"
            )
        if term.op is Op.EQ and is_infinite(term.args[1]):
            return unbounded(self._case(term))
        if known := self._restated(term):
            return _noted(Verdict.ASSUMED, f"it restates line {known.line}")
        if self._is_new_definition(term):
            return _ASSUMED
        if self.relation.sign.text == "~=" and not self._numerals():
            return _noted(Verdict.SKIPPED, _APPROXIMATE)
        case, excuse = self._case(term), self._excuse(term)
        decision = self._with_rounding(replace(case, doubt=Doubt.MUCH) if excuse else case)
        if decision.verdict.accepted:
            return decision
        if excuse:
            return _noted(Verdict.SKIPPED, excuse)
        if decision.verdict.flagged and self._holds_in_other_base(term):
            return _noted(Verdict.SKIPPED, "it holds only if the base of `\\log` is 2 or 10")
        if decision.verdict.flagged and (
            reason := allowance(case, decision, self.stance.remarks, self._holds)
        ):
            decision = undecided(reason)
        if decision.verdict.flagged and not decision.is_echo:
            decision = as_another_case(term, decision.basis, self.stance.scene) or decision
        if decision.verdict is Verdict.REFUTED and self._bypasses_slip(term):
            decision = replace(decision, is_echo=True)
        if decision.verdict is not Verdict.UNKNOWN or self.before:
            return decision
        is_kept = self.relation.guessed and term.op is not Op.NE and self.relation.sign.text != "~="
        verdict = Verdict.ASSUMED if is_kept else decision.verdict
        return replace(decision, finding=replace(decision.finding, verdict=verdict))

    def _excuse(self, term: Term) -> str | None:
        """Why it is skipped unless it is proved, so that no slip need be sought."""
        if _mixes_units(term):
            return "entropy is read in nats, and this has another base"
        if self.stance.is_rough:
            return _APPROXIMATE
        if term.contains(*self.stance.unconfirmed):
            return "nothing shows that `\\Gamma`, `\\Phi` or `B` is the special function here"
        if not term.symbols and "E(" in spelling(self.relation.items):
            return "nothing in it is random, so `E` may be the author's own function"
        if not self.before and _is_update(term):
            return "an update rule or an equation to solve is not a claim"
        return None

    def _holds(self, claim: Term) -> bool:
        return proved(claim, self.setting) is not None

    def _bypasses_slip(self, term: Term) -> bool:
        """Whether the chain holds without the side that this link shares with a flagged one."""
        if not (self.earlier and self.before and self.before.verdict.flagged):
            return False
        op = self.earlier.op if term.op is Op.EQ else term.op
        ends = make(op, self.earlier.args[0], term.args[1]) if op in COMPARISONS else None
        return bool(ends and proved(ends, self.setting))

    def _case(self, term: Term) -> Case:
        doubt = max(self.stance.doubt, Doubt.SOME if self.relation.has_unknowns else Doubt.NONE)
        if self.stance.disowned or self.stance.is_rough or self.relation.is_ambiguous:
            doubt = Doubt.MUCH
        if self.stance.is_on_an_event and (term.random or not self.before):
            doubt = Doubt.MUCH
        left = term.args[0]
        is_headed = not self.before and bool(
            left.op in _QUANTITIES or named_by(left) or self._values(left)
        )
        if is_headed and self._may_redefine(term):
            doubt = Doubt.MUCH
        slip = self.before.slip if self.before else None
        after_slip = None
        if slip and self.earlier and slip.claim.args[1] is not self.earlier.args[1]:
            after_slip = term.with_args([slip.claim.args[1], term.args[1]])
        following = self.following if self.following and self.following.op in COMPARISONS else None
        follows_equation = self.earlier is not None and self.earlier.op is Op.EQ
        is_left_sure = is_headed or bool(
            follows_equation and self.before and self.before.verdict.accepted
        )
        return Case(
            term,
            self.setting,
            self.relation,
            doubt,
            sides=(1,) if is_left_sure else (1, 0),
            is_headed=is_headed,
            is_theorem=self.stance.is_theorem,
            is_link=self.is_link,
            following=following,
            after_slip=after_slip,
        )

    def _values(self, head: Term) -> list[Stated]:
        return [equation for equation, _ in Expander(self.setting.equations).about(head)]

    def _may_redefine(self, term: Term) -> bool:
        """Whether it may give a name another value, as the next example does."""
        left, right = term.args[:2]
        known = self._values(left)
        if term.op is not Op.EQ or not known:
            return self.stance.mood is Mood.DEFINED and named_by(left) is not None
        is_set = left.op is Op.SYMBOL and known[0].is_supposed  # as n is, for an induction
        is_reassigned = known[0].is_value and (is_set or not (right.symbols or known[0].is_checked))
        is_renamed = named_by(left) and (right.op is Op.SYMBOL or self.stance.mood is Mood.DEFINED)
        # As the ridge estimate is, by a penalty that nothing has mentioned.
        old, new = {*known[0].term.args[1].symbols}, {*right.symbols}
        seen = {name for stated in self.setting.stated for name in stated.term.symbols}
        is_extended = left.op is Op.SYMBOL and old and old < new and new - seen
        return bool(
            is_reassigned
            or is_renamed
            or (is_extended and not self.is_link)
            or (known[0].part != self.stance.part and left.op is Op.SYMBOL)
        )

    def _restated(self, term: Term) -> Stated | None:
        same = {term, make(term.op, *term.args[::-1]) if term.op is Op.EQ else term}
        return next((s for s in self.setting.stated if not s.is_checked and s.term in same), None)

    def _is_new_definition(self, term: Term) -> bool:
        """Whether its left side is a name of which nothing is known."""
        if term.op is not Op.EQ or self._values(left := term.args[0]):
            return False
        name = named_by(left)
        if name is None:
            return left.op is Op.SYMBOL and self.stance.mood is Mood.DEFINED
        setting = self.setting
        others = (
            *setting.above,
            *setting.local,
            *(s for s in setting.stated if s.term.op is Op.EQ and s.line),
        )
        return name not in term.args[1].symbols and not any(name in s.term.symbols for s in others)

    def _numerals(self) -> list[int]:
        sides = (self.relation.left, self.relation.right)
        return [place for place in (1, 0) if numeral(sides[place])]

    def _with_rounding(self, case: Case) -> Decision:
        term, exact = case.written, decided(case)
        if exact.verdict.accepted or term.op is not Op.EQ:
            return exact
        places = self._numerals()
        written = numeral((self.relation.left, self.relation.right)[places[0]]) if places else None
        if written and written.is_whole and self.relation.sign.text == "=":
            written = None

        def holds(claim: Term) -> Decision:
            return decided(replace(case, written=claim, doubt=Doubt.MUCH))

        if written:
            rounded = holds(written.admits(term.args[1 - places[0]]))
            if rounded.verdict.accepted:
                return replace(rounded, finding=replace(rounded.finding, message=ROUNDED))
            if written.is_whole:
                return undecided("the approximation is rougher than its digits")
        if exact.verdict.flagged and (decimals := may_be_rounded(term, self.stance.rounded)):
            gaps, slack = (
                list(nudged(sub(*term.args), decimals)),
                number(written.unit if written else 0),
            )
            spans_zero = all_of(le(make(Op.MIN, *gaps), slack), ge(make(Op.MAX, *gaps), neg(slack)))
            if holds(spans_zero).verdict.accepted:
                return undecided(ROUGHLY)
        return exact

    def _holds_in_other_base(self, term: Term) -> bool:
        def in_base(part: Term, base: Term) -> Term:
            inner = map_children(part, lambda child: in_base(child, base))
            return (
                div(inner, log(base)) if part.op in (Op.LOG, Op.ENTROPY, Op.INFORMATION) else inner
            )

        if not self.relation.has_plain_log and not term.contains(Op.ENTROPY, Op.INFORMATION):
            return False
        cases = (self._case(in_base(term, base)) for base in (TWO, number(10)))
        return any(
            self._with_rounding(replace(c, doubt=Doubt.MUCH)).verdict.accepted for c in cases
        )
