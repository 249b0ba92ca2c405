"""From a document's relation to the questions that the checker is asked about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from proofcheck.checking.obligations import Question
from proofcheck.checking.tasks import Context, Hypothesis, Role
from proofcheck.documents.notation.symbols import is_inferred
from proofcheck.documents.reasoning.domains import Domains, stated_domain
from proofcheck.documents.reasoning.expansion import Expander, is_scalar
from proofcheck.documents.reasoning.statements import Stated, unchecked_under
from proofcheck.terms.build import REAL, ZERO, conjuncts, gt, make
from proofcheck.terms.laws import has_valid_parameters
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.sets import is_integer
from proofcheck.terms.term import Kind, Term
from proofcheck.terms.unfold import unfold

_UNITS = 1_900  # a page has many steps that lack context, and each must be given up soon
_MOST_EQUATIONS = 8
_MOST_OLDER_VALUES = 5


@dataclass(frozen=True)
class Setting:
    """What is in force at one place."""

    stated: Sequence[Stated]
    declared: Context
    local: Sequence[Stated] = ()  # conditions of this sentence
    above: Sequence[Stated] = ()  # the equations that it may be a rearrangement of
    lingering: Sequence[Stated] = ()  # conditions of the sentence before, which may be meant still

    @cached_property
    def _posings(self) -> dict[tuple[object, ...], "Posing"]:
        return {}

    def posed(
        self,
        written: Term,
        equations: Sequence[Stated] = (),
        given: Sequence[Stated] = (),
        positive: Sequence[Kind] = (),
    ) -> "Posing":
        """Each is made once, since proving and mending ask for the same ones."""
        key = written, tuple(equations), tuple(given), tuple(positive)
        if key not in self._posings:
            self._posings[key] = Posing(written, self, equations, given, positive)
        return self._posings[key]

    @cached_property
    def equations(self) -> list[Stated]:
        return [stated for stated in self.stated if stated.head]

    @cached_property
    def definitions(self) -> list[Stated]:
        varied = {
            name
            for stated in self.local
            for name in stated.term.symbols
            if stated.head and stated.head is name
        }
        return [stated for stated in self.equations if stated.name and stated.head not in varied]

    @cached_property
    def conditions(self) -> list[Stated]:
        return [*(stated for stated in self.stated if stated.is_condition), *self.local]

    @cached_property
    def constraints(self) -> list[Stated]:
        """What was taken on trust, and is neither a definition nor a condition."""
        return [s for s in self.stated if not (s.name or s.is_condition or s.is_checked)]


class Posing:
    """One choice of what to put in and what to assume. It serves for edits of the claim too."""

    def __init__(
        self,
        written: Term,
        setting: Setting,
        equations: Sequence[Stated] = (),
        given: Sequence[Stated] = (),
        positive: Sequence[Kind] = (),
    ) -> None:
        self._expander = Expander(equations)
        self.expanded = self._expander.expanded(written)
        self.used = list(self._expander.used)
        known = {s: self._expander.expanded(s.term) for s in (*setting.conditions, *given)}
        known = {s: term for s, t in known.items() if (term := _as_needed(t, self.expanded))}
        self.hypotheses = _bearing_on(self.expanded, known)
        for stated in self.hypotheses:
            own = Expander(equations)
            own.expanded(stated.term)
            self.used += [stated, *own.used]
        self.is_doubtful = any(s.is_doubtful for s in (*self.used, *unchecked_under(self.used)))
        self.stated = terms = [part for s in self.hypotheses for part in conjuncts(known[s])]
        self.domains = Domains(self.expanded, terms, positive)
        kept = [term for term in terms if term.op is not Op.IN or not stated_domain(term)]
        sets = {
            name: None
            for term in (self.expanded, *kept)
            for name in term.symbols
            if is_inferred(name) and name.data.kind is Kind.FINITE_SET
        }
        kept += [make(Op.SUBSET, name, REAL) for name in sets]
        added = [Hypothesis(unfold(self.domains.hypothesis(term)), Role.ASSUMED) for term in kept]
        claim = self.view(written)
        self.customary = _customary(claim)
        added += [Hypothesis(condition, Role.PRESUPPOSED) for condition in self.customary]
        context = replace(setting.declared, hypotheses=(*setting.declared.hypotheses, *added))
        self.question = Question(claim, (claim,), context, units=_UNITS)

    @property
    def key(self) -> tuple[Term, ...]:
        return self.question.claim, *(hypothesis.term for hypothesis in self.question.hypotheses)

    @property
    def size(self) -> int:
        return sum(term.size for term in self.key)

    def written_out(self, written: Term) -> Term:
        return self._expander.expanded(written)

    def view(self, written: Term) -> Term:
        return unfold(self.domains.applied(self._expander.expanded(written)))


def _as_needed(hypothesis: Term, claim: Term) -> Term | None:
    """What the hypothesis says to this claim."""
    if hypothesis.op is Op.DISTRIBUTED:
        subject, law, _ = hypothesis.args
        is_about_chance = any(name.random for name in claim.symbols) and claim.contains(
            *MOMENTS, Op.ENTROPY
        )
        # Data that are only computed with tell no more than that their law exists.
        return hypothesis if subject.random and is_about_chance else has_valid_parameters(law)
    if hypothesis.op is Op.EQ and hypothesis.args[0].random and not hypothesis.args[1].random:
        return hypothesis if claim.random else None  # "when Y = 1" is no hypothesis inside E or P
    is_idle = hypothesis.op is Op.EQ and hypothesis.args[0] is hypothesis.args[1]
    return None if is_idle else hypothesis


def _customary(claim: Term) -> list[Term]:
    """Authors take for positive a deviation sigma, what a real power or `Gamma` is taken of."""
    found = []
    for part in claim.subterms():
        is_real_power = part.op is Op.POW and part.args[1].symbols and not is_integer(part.args[1])
        if is_real_power or part.op is Op.GAMMA:
            found.append(part.args[0])
        elif (
            is_scalar(part)
            and part.args[0].op is not Op.SET  # as for a random sign
            and re.match(r"(?:\\hat\{)?sigma", part.data.text)
            and len(part.data.text.partition("_")[2]) < 2
        ):
            found.append(part)
    free = (t for t in found if not t.loose and not t.random and any(map(is_inferred, t.symbols)))
    return [gt(term, ZERO) for term in dict.fromkeys(free)]


def _bearing_on(claim: Term, known: dict[Stated, Term]) -> list[Stated]:
    """Those that share names with it, less the equations that a name of their own can meet."""
    reached, chosen = set(claim.symbols), dict[Stated, None]()
    while more := [
        s for s, t in known.items() if s not in chosen and reached.intersection(t.symbols)
    ]:
        chosen.update(dict.fromkeys(more))
        reached.update(name for stated in more for name in known[stated].symbols)
    while idle := next((s for s in chosen if _has_own_name(s, claim, chosen, known)), None):
        del chosen[idle]
    kept = [stated for stated in known if stated in chosen]
    equations = [stated for stated in kept if stated.term.op is Op.EQ]
    return [stated for stated in kept if stated not in equations[:-_MOST_EQUATIONS]]


def _has_own_name(
    stated: Stated, claim: Term, chosen: dict[Stated, None], known: dict[Stated, Term]
) -> bool:
    term = known[stated]
    if term.op is not Op.EQ:
        return False
    elsewhere = {
        name
        for other in chosen
        if other is not stated and known[other].op is Op.EQ
        for name in known[other].symbols
    }
    elsewhere.update(claim.symbols)
    limits = {name for part in term.subterms() if part.op is Op.RANGE for name in part.symbols}
    return any(
        is_inferred(name) and name not in elsewhere | limits and name.data.text not in "ij"
        for name in term.symbols
    )


def fullest(written: Term, setting: Setting, positive: Sequence[Kind] = ()) -> Posing:
    """Under everything that the document has stated."""
    given = [
        *setting.constraints,
        *(s for s in setting.above if not s.is_checked),
        *setting.lingering,
    ]
    posing = setting.posed(written, setting.definitions, given, positive)
    # A definition of `s^2` or `f(0)` still binds an `s` or an `f(x)` that is left.
    left = [
        s
        for s in setting.definitions
        if s.name in posing.expanded.symbols and not s.is_checked and s.head is not s.name
    ]
    newest = list({stated.head: stated for stated in left}.values())
    if not newest:
        return posing
    others = [stated for stated in setting.definitions if stated not in left]
    return setting.posed(written, others, [*given, *newest], positive)


def ways_to_prove(
    written: Term, setting: Setting, positive: Sequence[Kind] = ()
) -> Iterator[Posing]:
    """Those that take less on trust come first."""
    posed = partial(setting.posed, written, positive=positive)
    yield posed()
    yield posed(setting.definitions)
    yield (whole := posed(setting.equations))
    yield posed([s for s in setting.definitions if s.name and s.name.args[1:][-1:] == (REAL,)])
    for above in setting.above:
        yield posed((), [above])
    yield fullest(
        written, replace(setting, lingering=()) if setting.lingering else setting, positive
    )
    expander = Expander(setting.equations)
    parts = [part for part in written.subterms() if not part.loose or part.op is Op.APPLY]
    near = list({equation: None for part in parts for equation, _ in expander.about(part)})
    for equation in near[:_MOST_OLDER_VALUES]:
        yield posed([equation])
        if equation not in whole.used:
            yield posed([*setting.definitions, equation])
