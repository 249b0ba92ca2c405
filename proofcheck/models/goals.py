"""An obligation taken apart: its witnesses, its premises, and the instances of its hypotheses."""

from collections.abc import Iterator
from functools import lru_cache

from proofcheck.models.arithmetic import ORDERS
from proofcheck.models.closing import body_at
from proofcheck.models.evaluate import Run
from proofcheck.models.values import NoValue
from proofcheck.terms.binding import fresh, instance
from proofcheck.terms.build import TRUE, conjuncts, implies, negate
from proofcheck.terms.definedness import defined
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.sets import is_finite, is_inhabited
from proofcheck.terms.term import Term


@lru_cache(maxsize=256)
def with_witnesses(obligation: Obligation) -> Obligation:
    """The same question, with a symbol for each variable that the claim ranges over infinitely."""
    used = list(obligation.symbols)

    def opened(claim: Term, guarded: bool) -> Term:
        if claim.op is Op.IMPLIES:
            return implies(claim.args[0], opened(claim.args[1], True))
        if claim.op is not Op.FORALL:
            return claim
        domain = claim.args[0]
        if is_finite(domain) or domain.random or defined(domain) is not TRUE:
            return claim
        if guarded and is_inhabited(domain) is not TRUE:
            return claim
        taken = {symbol.data.text for symbol in used}
        letters = "nkjm" if domain.op is Op.RANGE else "xyztuvw"
        text = next((letter for letter in letters if letter not in taken), f"x_{len(used)}")
        used.append(fresh(domain, used, text))
        return opened(instance(claim, used[-1]), guarded)

    return Obligation(obligation.hypotheses, opened(obligation.claim, False))


def premises(claim: Term) -> tuple[Term, ...]:
    """What must hold for an implication to say anything."""
    if claim.op is not Op.IMPLIES:
        return ()
    return (*conjuncts(claim.args[0]), *premises(claim.args[1]))


def ways_to_fail(claim: Term) -> list[tuple[Term, ...]]:
    """Conditions worth meeting on purpose, since the claim may fail only where they hold."""
    match claim.op:
        case Op.IMPLIES:
            return [(*conjuncts(claim.args[0]), *way) for way in ways_to_fail(claim.args[1])]
        case Op.IFF:
            return [conjuncts(side) for side in claim.args]
        case Op.AND:
            return [way for part in claim.args for way in ways_to_fail(part)][:6]
        case Op.OR:
            return [tuple(map(negate, claim.args))]
        case Op.NOT | Op.NE:
            return [conjuncts(negate(claim))]
        case Op.LT | Op.GT:
            return [(), (Term(Op.EQ, claim.args),)]
    return [()]


def ways_to_be_undefined(obligation: Obligation, claim: Term) -> list[tuple[Term, ...]]:
    """The failures of the claim's own provisos, apart from those that are presupposed."""
    presupposed = [each.args[0] for each in obligation.hypotheses if each.op is Op.DEFINED]
    granted = {part for term in presupposed for part in conjuncts(defined(term))}
    needed = [p for p in conjuncts(defined(claim)) if p.op in COMPARISONS and p not in granted]
    return [(negate(part),) for part in needed[:4]]


def possible_ties(claim: Term) -> list[Term]:
    """The equations at which a comparison inside the claim changes its truth."""
    inner = (part for part in claim.subterms() if part is not claim and not part.loose)
    return [Term(Op.EQ, part.args) for part in inner if part.op in ORDERS and part.symbols]


def can_read(run: Run, term: Term) -> bool:
    """Whether the model, which may be partial, gives the term a value that is not random."""
    return all(symbol in run.model.values for symbol in term.symbols)


def instances(run: Run, condition: Term) -> Iterator[Term]:
    """Conditions that together say the same, with finite quantifiers and known guards resolved."""
    args = condition.args
    if condition.op in (Op.AND, Op.SURELY):
        parts = list(args)
    elif condition.op in (Op.FORALL, Op.IMPLIES) and can_read(run, args[0]):
        try:
            head = run.value(args[0])
            if condition.op is Op.IMPLIES:
                parts = [args[1]] if head else []
            else:
                run.meter.spend(len(head.listed()) * args[1].size)
                parts = [body_at(condition, member) for member in head.listed()]
        except NoValue:
            yield condition
            return
    else:
        yield condition
        return
    for part in parts:
        yield from instances(run, part)
