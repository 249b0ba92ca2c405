"""Relations that bear on a term: instances of a rule, or of what holds for all values."""

from collections.abc import Iterable, Iterator

from proofcheck.checking.obligations import Question
from proofcheck.checking.tasks import Context
from proofcheck.deriving.drafts import WEAK
from proofcheck.deriving.places import AVERAGES, values_in
from proofcheck.deriving.work import at_most
from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.budget import Budget
from proofcheck.proving.catalogue import in_force
from proofcheck.proving.instantiation import specialised, universals_in
from proofcheck.proving.measures import measures_of
from proofcheck.proving.problem import Cost, Instances, Problem, Rule
from proofcheck.proving.prover import Prover
from proofcheck.terms.binding import bind, fresh, substitute
from proofcheck.terms.build import (
    add,
    eq,
    expect,
    le,
    mul,
    power,
    probability,
)
from proofcheck.terms.matching import matches
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.sets import is_finite
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold

_UNITS = 4_000
_MOST = 12
_CURVES = (Op.POW, Op.EXP, Op.LOG, Op.ABS, Op.DIV)
_COMPARING = ("jensen", "cauchy_schwarz")


def is_relation(claim: Term) -> bool:
    """Whether it can be a link of a chain."""
    return claim.op in WEAK and claim.args[0].sort is Sort.VALUE


def rule_instances(
    rule: Rule, term: Term, towards: Term, context: Context, budget: Budget
) -> list[Term]:
    """Those that the prover would try, on a goal that compares the two terms."""
    finders = [move.find for move in rule.moves if isinstance(move, Instances) and not move.normal]
    if not finders or not term.contains(*MOMENTS, Op.SUM):
        return []
    term = unfold(term)
    goal = le(term, add(unfold(towards), *_companions(term, rule)))
    obligation = Question(goal, (), context).for_prover(goal, [term])
    prover = Prover(in_force([rule.name]), budget)
    found: list[Term] = []
    with at_most(budget, _UNITS):
        scope = prover.scope(obligation.hypotheses, obligation.claim)
        problem = Problem(obligation.claim, scope, prover, Cost.LOW, 0, [])
        problem.measures = measures_of(problem.written, scope)  # and not their normal forms
        for find in finders:
            found += find(problem)
    shown = set(goal.subterms()) if rule.name in _COMPARING else None
    return list(relations_in([fact for fact in found if _is_natural(fact, shown)], term))


def _is_natural(fact: Term, shown: set[Term] | None) -> bool:
    """Whether a person would write it. If terms are `shown`, it must be about them."""
    averages = [part for part in atoms_of([fact]) if part.op in (Op.EXPECT, Op.SUM)]
    for part in (part for part in averages if shown is not None and part not in shown):
        # Of a square root's forms, only the plain one, and only beside two terms of the goal.
        if part.op is Op.SUM or part.args[0].op in (Op.NEG, Op.ABS) or len(averages) < 3:
            return False
    return all(part.op is Op.SUM or part.args[0].random for part in averages)


def _companions(term: Term, rule: Rule) -> Iterator[Term]:
    """A rule only compares the terms that it is shown. These are the ones that it might want."""
    for part in values_in(term):
        means = [atom for atom in atoms_of([part]) if atom.op is Op.EXPECT]
        is_curved = part.op in _CURVES and part.args[-(part.op is Op.DIV)].contains(Op.EXPECT)
        if rule.name == "jensen" and is_curved and len(means) == 1:
            integrand, conditions = means[0].args
            yield expect(substitute(part, {means[0]: integrand}), conditions)
        if part.op is not Op.EXPECT:
            continue
        integrand, conditions = part.args
        if rule.name == "jensen" and integrand.op in _CURVES and not integrand.contains(Op.EXPECT):
            yield from (expect(inner, conditions) for inner in integrand.args if inner.random)
        if rule.name == "cauchy_schwarz" and integrand.op is Op.MUL:
            halves = integrand.args[0], mul(*integrand.args[1:])
            yield from (expect(power(half, 2), conditions) for half in halves)
        if rule.name == "total_probability":
            few = (name for name in integrand.symbols if name.random and is_finite(name.args[0]))
            for name in few:
                value = fresh(name.args[0], [term], name.data.text.lower())
                yield bind(Op.SUM, value, name.args[0], probability(eq(name, value)))


def relations_in(statements: Iterable[Term], term: Term) -> Iterator[Term]:
    """Their conclusions, with bound names matched to the term's parts. Premises are dropped."""
    targets = values_in(unfold(term))
    found: dict[Term, None] = {}
    for universal in (u for statement in statements for u in universals_in(statement, [term])):
        body = universal.body
        if not is_relation(body):
            continue
        variables = [name for name in universal.variables if name in body.symbols]
        patterns = [part for part in values_in(body) if part.op in (*AVERAGES, Op.APPLY)]
        ways = (w for p in patterns for t in targets for w in matches(p, t, variables))
        for way in ways if variables else [{}]:
            if len(way) == len(variables):
                found[specialised(variables, [way[name] for name in variables], body)] = None
    return iter(list(found)[:_MOST])
