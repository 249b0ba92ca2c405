"""Turning a changed term, or a relation that is known, into a proposal that reads well."""

from collections.abc import Iterator
from functools import partial

from proofcheck.deriving.drafts import Chain, Ground, Link, Proposal, Reasons
from proofcheck.deriving.instances import relations_in
from proofcheck.deriving.notation import Notation
from proofcheck.deriving.places import (
    ARITHMETIC,
    AVERAGES,
    is_value,
    isolated,
    length,
    outer_averages,
    places_in,
    replaced,
    tidied,
    values_in,
)
from proofcheck.deriving.rewriting import Rewriter
from proofcheck.proving.budget import Budget
from proofcheck.terms.build import ZERO, indicator, sub
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold

_LONGEST = 150
_PER_PROPOSAL = 20  # units of work
_LENGTH_PER_AVERAGE = 50


class Editor:
    def __init__(self, notation: Notation, rewriter: Rewriter, budget: Budget) -> None:
        self._notation, self._budget = notation, budget
        self.key, self._collected = rewriter.key, rewriter.collected

    def width(self, left: Term, right: Term) -> float:
        """How far apart they look: by the averages that do not cancel, and then by length."""
        difference = self.key(sub(left, right))
        everywhere = sum(part.op in AVERAGES for part in difference.subterms())
        left_over = (2 * len(outer_averages(difference)) + everywhere) / 3
        return left_over + (length(left) + length(right)) / _LENGTH_PER_AVERAGE

    def touches(self, ground: Ground, claim: Term) -> bool:
        """Whether it speaks of one of the claim's own averages or functions."""
        own = {self.key(p) for p in values_in(unfold(claim)) if p.op in (*AVERAGES, Op.APPLY)}
        facts = relations_in(ground.statements, claim)
        return any(self.key(part) in own for fact in facts for part in values_in(fact))

    def offer(
        self, term: Term, changed: Term, reasons: Reasons, is_bound: bool = False
    ) -> Iterator[Proposal]:
        """Nothing, if it is the term again or is too long to read."""
        if changed is term or length(changed) > _LONGEST:
            return
        self._budget.spend(_PER_PROPOSAL + changed.size)
        changed = self._shortest(self._notation.folded(tidied(changed)))
        if changed is not term:
            yield Proposal(changed, reasons, is_bound)

    def using(self, term: Term, fact: Term, reasons: Reasons) -> Iterator[Proposal]:
        """Put one side of the fact for the other, or solve it for a part of the term."""
        self._budget.spend(fact.size)
        if self._is_idle(fact):
            return
        is_bound = fact.op is not Op.EQ
        parts = {self.key(part) for part in places_in(term)}
        left, right = (self._shortest(tidied(self._notation.written(s))) for s in fact.args)
        if is_bound and fact.random and not term.random:
            # It is used under an expectation, and that takes up the step's one rule.
            aside = Chain((Link(left, fact.op, right, reasons),)).as_ground("pointwise")
            reasons = Reasons(("monotonicity",), (aside,) if reasons.rules else reasons.grounds)
        for side, other in ((left, right), (right, left)):
            for part, value in isolated(side, other):
                is_worth_it = is_value(part) and (part is side or part.contains(*AVERAGES))
                if is_worth_it and (key := self.key(part)) in parts:
                    if key not in map(self.key, outer_averages(value)):
                        changed = replaced(term, partial(self._put, key, value, is_bound))
                        yield from self.offer(term, changed, reasons, is_bound)
                    if part is side:
                        break

    def _is_idle(self, fact: Term) -> bool:
        """Whether it speaks of an event that repeats or contradicts itself."""
        for part in fact.subterms():
            if part.op is Op.IF and part.args[2] is ZERO and part.args[1].contains(Op.INDICATOR):
                return True
            if part.op in (Op.AND, Op.OR) and not part.loose:
                whole = self.key(indicator(part))
                if whole is ZERO or whole in [self.key(indicator(arg)) for arg in part.args]:
                    return True
        return False

    def _put(self, key: Term, value: Term, is_bound: bool, part: Term) -> Term | None:
        if is_bound and part.sort is Sort.CONDITION:
            return part
        return value if is_value(part) and self.key(part) is key else None

    def _shortest(self, term: Term) -> Term:
        """With like terms collected wherever that leaves less to read, but not in an average."""
        if term.op not in ARITHMETIC:
            return term
        term = tidied(term.with_args([self._shortest(part) for part in term.args]))
        return min(term, self._collected(term), key=length)
