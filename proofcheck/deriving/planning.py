"""A proof of a claim of any shape: logic is taken apart, and each relation gets a chain."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice

from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.outline import supposing
from proofcheck.deriving.asides import asides
from proofcheck.deriving.chains import ChainSearch
from proofcheck.deriving.confirming import Examiner
from proofcheck.deriving.drafts import (
    Chain,
    Fix,
    Ground,
    Labelled,
    Line,
    Link,
    Reasons,
    Remark,
    Supposing,
)
from proofcheck.deriving.instances import is_relation
from proofcheck.deriving.justifying import Justifier
from proofcheck.deriving.notation import Notation
from proofcheck.deriving.places import LARGEST, meaning, tidied
from proofcheck.deriving.polishing import Polisher
from proofcheck.deriving.proposals import Proposer
from proofcheck.deriving.work import at_most
from proofcheck.deriving.writing import new_label
from proofcheck.proving.problem import Cost
from proofcheck.proving.rules.induction import counters, is_recursive_in
from proofcheck.terms.binding import instance, substitute
from proofcheck.terms.build import ONE, add, is_infinite, symbol
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.term import Kind, Term
from proofcheck.terms.unfold import unfold

Proof = list[Line]
_MOST_AT_ONCE = 2  # theorems that are tried as the whole proof
_Way = Callable[[Term], Proof | None]


@dataclass(frozen=True)
class Means:
    """What a problem's proof may use."""

    rules: Sequence[str]
    theorems: Callable[[Term], list[Lemma]]  # those that look most like a claim
    statement: Term  # whose terms are taken to be defined
    labels: Collection[str]  # that are taken


class Planner:
    """For claims at one place in a proof."""

    def __init__(self, examiner: Examiner, notation: Notation, means: Means) -> None:
        self._examiner, self._notation, self._means = examiner, notation, means
        self._justifier = Justifier(examiner, notation, means.rules, means.statement)
        self._proposer = Proposer(examiner.context, notation, means.rules, examiner.budget)
        self._polisher = Polisher(self._justifier, self._proposer)

    def proofs(self, claim: Term) -> Iterator[Proof]:
        """At most one in each way. A way may spend its share of the work that is left."""
        ways: list[tuple[_Way, float]] = [
            (self._by_logic, 0.9),
            (self._at_once, 0.25),
            (self._by_induction, 0.6),
            (self._by_chain, 0.62),
            (self._thoroughly, 0.65),
            (self._with_asides, 1),
        ]
        for way, share in ways:
            proof = None
            with at_most(self._examiner.budget, int(share * self._examiner.budget.left)):
                proof = way(claim)
            if proof:
                yield proof

    def _proof(self, claim: Term) -> Proof | None:
        return next(self.proofs(claim), None)

    def _grounds(self, claim: Term) -> list[Ground]:
        grounds = (self._examiner.ground(lemma, claim) for lemma in self._means.theorems(claim))
        return [ground for ground in grounds if ground.statements]

    def _at_once(self, claim: Term) -> Proof | None:
        if reasons := self._justifier.one_step(claim):
            return self._single(claim, reasons)
        touching = (g for g in self._grounds(claim) if self._proposer.editor.touches(g, claim))
        for ground in islice(touching, _MOST_AT_ONCE):
            if self._examiner.follows(claim, Reasons(grounds=(ground,)), Cost.LOW):
                return self._single(claim, Reasons(grounds=(ground,)))
        return None

    def _by_chain(self, claim: Term) -> Proof | None:
        if not is_relation(claim) or claim.size > LARGEST:
            return None
        found = ChainSearch(self._justifier, self._proposer, self._grounds(claim)).chain(claim)
        return [self._polisher.polished(found)] if found else None

    def _with_asides(self, claim: Term) -> Proof | None:
        """First say what each of its averages comes to, and those of the hypotheses."""
        for grounds in (
            asides(claim, self._justifier, self._proposer) if claim.size <= LARGEST else ()
        ):
            if reasons := self._justifier.one_step(claim, grounds):
                return self._single(claim, reasons)
        return None

    def _thoroughly(self, claim: Term) -> Proof | None:
        grounds = self._grounds(claim)
        for some in dict.fromkeys([(), tuple(grounds[:2]), tuple(grounds)]):
            if reasons := self._justifier.one_step(claim, some, thorough=True):
                return self._single(claim, reasons)
        return None

    def _by_logic(self, claim: Term) -> Proof | None:
        claim = meaning(claim)
        if claim.op is Op.FORALL and not claim.args[0].random and not claim.random:
            if self._induction_on(claim):
                return None
            name = self._new_name(claim.data or "x", claim.args[0])
            inner = self._declaring(name)._proof(tidied(instance(claim, name)))
            return inner and [Fix(name), *inner]
        if claim.op is Op.AND:
            parts = (self._proof(part) for part in claim.args)
        elif claim.op in (Op.IMPLIES, Op.IFF):
            directions = (claim.args, claim.args[::-1])[: 2 if claim.op is Op.IFF else 1]
            parts = (self._under(premise, conclusion) for premise, conclusion in directions)
        else:
            return None
        proof: Proof = []
        for part in parts:
            if part is None:
                return None
            proof += part
        return proof

    def _under(self, premise: Term, conclusion: Term, label: str | None = None) -> Proof | None:
        context = supposing(self._examiner.context, premise, label)
        body = Planner(self._examiner.within(context), self._notation, self._means)._proof(
            conclusion
        )
        return body and [Supposing(premise, body, label)]

    def _induction_on(self, claim: Term) -> tuple[Term, Term] | None:
        """A counter, and the claim in terms of it, if there is no more direct way."""
        if "induction" not in self._means.rules:
            return None
        whole = claim
        if claim.op is Op.FORALL:
            names = [self._new_name(claim.data or "n", claim.args[0])]
            claim = instance(claim, names[0])
        else:
            sizes = {name for other in claim.symbols for name in other.symbols[:-1]}
            names = [name for name in counters(unfold(claim)) if name not in sizes]
        for name in names:
            ends = name.args[0].args if name.args[0].op is Op.RANGE else ()
            if [*map(is_infinite, ends)] == [False, True] and is_recursive_in(unfold(claim), name):
                is_direct = self._justifier.rules_used(whole) is not None
                return None if is_direct and not self._examiner.withholds else (name, claim)
        return None

    def _by_induction(self, claim: Term) -> Proof | None:
        if (found := self._induction_on(claim)) is None:
            return None
        counter, predicate = found
        domain = counter.args[0]

        def at(value: Term) -> Term:
            return tidied(substitute(predicate, {counter: value}))

        so_far = new_label("hypothesis", self._means.labels)
        index = self._new_name("k", domain, predicate)
        direct = replace(self._means, rules=[r for r in self._means.rules if r != "induction"])
        inner = Planner(self._examiner, self._notation, direct)
        first = inner._proof(at(domain.args[0]))
        later = first and inner._declaring(index)._under(at(index), at(add(index, ONE)), so_far)
        if not first or not later or not isinstance(block := later[0], Supposing):
            return None
        labels: list[str] = []
        first = self._labelled(first, "base", labels)
        body = self._labelled(block.body, "step", labels)
        conclusion = Remark(claim, Reasons(("induction",), tuple(map(Ground, labels))))
        return [*first, Fix(index), replace(block, body=body), conclusion]

    def _new_name(self, wish: str, domain: Term, *apart_from: Term) -> Term:
        bound = {part.data for term in apart_from for part in term.subterms() if part.op in BINDERS}
        texts = chain([wish], "kjmilrstuvw", (f"{wish}_{place}" for place in count(1)))
        text = next(text for text in texts if self._notation.is_free(text) and text not in bound)
        return symbol(text, Kind.FIXED, domain, serial=self._notation.new_serial(text))

    def _declaring(self, name: Term) -> "Planner":
        context = self._examiner.context
        inner = self._examiner.within(replace(context, symbols=(*context.symbols, unfold(name))))
        return Planner(inner, self._notation.declaring(name), self._means)

    def _single(self, claim: Term, reasons: Reasons) -> Proof:
        if not is_relation(claim):
            return [Remark(claim, reasons)]
        whole = Chain((Link(claim.args[0], claim.op, claim.args[1], reasons),))
        return [self._polisher.polished(whole) if claim.size <= LARGEST else whole]

    def _labelled(self, lines: Sequence[Line], stem: str, labels: list[str]) -> Proof:
        """Each of the steps gets a label, which is added to the labels."""
        proof: Proof = []
        for line in lines:
            if isinstance(line, Supposing):
                line = replace(line, body=self._labelled(line.body, stem, labels))
            elif isinstance(line, Chain | Remark):
                labels.append(new_label(stem, {*self._means.labels, *labels}))
                line = Labelled(labels[-1], line)
            proof.append(line)
        return proof
