"""Entropy as `-sum P log P`, and the log-sum inequality, which compares such sums."""

from collections.abc import Iterable, Iterator
from math import prod

from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.information.entropies import finite_range, members_of
from proofcheck.proving.problem import Cost, Problem
from proofcheck.proving.sums.indexed import finite_binders, named_members
from proofcheck.terms.binding import at_outcome, bind, fresh, random_variables, substitute
from proofcheck.terms.build import (
    ONE,
    ZERO,
    add,
    all_of,
    div,
    eq,
    ge,
    gt,
    implies,
    indicator,
    log,
    make,
    mul,
    ne,
    neg,
    probability,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import enclosing, listed
from proofcheck.terms.term import Sort, Term

_MOST_CELLS = 128
_MOST_NESTED = 3
_MOST_SUMS = 6


def by_masses(atom: Term, scope: Scope) -> Term | None:
    """An entropy as a sum over the joint values, if they are finitely many."""
    members = [indicator(m) if m.sort is Sort.CONDITION else m for m in members_of(atom)]
    ranges = [found for m in members_of(atom) if (found := finite_range(m, scope))]
    sizes = [len(listed(values) or ()) for values in ranges]
    if len(ranges) < len(members) or sizes.count(0) > _MOST_NESTED:
        return None
    if prod(size or 1 for size in sizes) > _MOST_CELLS:
        return None
    points: list[Term] = []
    for values in ranges:
        points.append(fresh(values, (atom, *points, *scope.guards)))
    mass = probability(all_of(*map(eq, members, points)))
    total = make(Op.XLOG, mass, mass)
    for point in reversed(points):
        total = bind(Op.SUM, point, point.args[0], total)
    return neg(total)


def written_out(problem: Problem) -> bool:
    """Prove the goal with its entropies, and those of the hypotheses, written as sums."""
    scope = problem.scope
    if problem.depth > 1:
        return False
    atoms = (atom for atom in problem.atoms if atom.op is Op.ENTROPY)
    sums = {atom: total for atom in atoms if (total := by_masses(atom, scope.averaged()))}
    if not sums:
        return False
    facts = [f for f in scope.knowledge.facts if not f.random and f.contains(Op.ENTROPY)]
    goal = substitute(problem.goal, sums)
    if goal.contains(Op.ENTROPY):
        goal = substitute(problem.normal, sums)
    known = [substitute(fact, sums) for fact in facts]
    return not goal.contains(Op.ENTROPY) and problem.prove(goal, assuming=known, cost=Cost.MIDDLE)


def log_sum(problem: Problem) -> Iterator[Term]:
    """`sum a log(a/b) >= A log(A/B)`, where A and B are the totals. Gibbs' inequality is a case."""
    scope = problem.scope
    sums = [t for t in problem.written if t.op is Op.SUM and t.contains(Op.LOG, Op.XLOG)]
    sums = [total.with_args((enclosing(total.args[0]), total.args[1])) for total in sums]
    sums += [mean for term in problem.written if (mean := _mean_logarithm(term, scope))]
    for total in finite_binders(sums[:_MOST_SUMS], Op.SUM, scope):
        # A normal form has `i log(2)` for `2^i`, which is no divergence.
        for weight, inside in (p for p in _weighted_logarithms(total.body) if p[1].symbols):
            for other in _references(weight, inside, total.inside):
                if _may_compare(weight, other, total.inside):
                    weights, others, divergence = map(total.with_body, _summands(weight, other))
                    terms = (
                        (total.has(v), total.at(v, weight), total.at(v, other))
                        for v in named_members(total, atoms_of([problem.normal]))
                    )
                    yield _log_sum(weights, others, divergence, scope, terms)
    # The same for terms that are written one by one.
    parts = _weighted_logarithms(problem.goal)
    choices = [_references(weight, inside, scope) for weight, inside in parts]
    for row in zip(*choices, strict=True) if 1 < len(parts) <= _MOST_SUMS else ():
        pairs = [(weight, other) for (weight, _), other in zip(parts, row, strict=True)]
        if all(_may_compare(*pair, scope) for pair in pairs):
            rows = (_summands(*pair) for pair in pairs)
            weights, others, divergence = (add(*column) for column in zip(*rows, strict=True))
            yield _log_sum(weights, others, divergence, scope)


def _mean_logarithm(term: Term, scope: Scope) -> Term | None:
    """A sum like `E[log(u(X))]`, over the values of X."""
    if term.op is not Op.EXPECT or term.args[1].args or term.args[0].op is not Op.LOG:
        return None
    variables = random_variables(term.args[0])
    is_single = len(variables) == 1 and variables[0].sort is Sort.VALUE
    if not is_single or (values := finite_range(variables[0], scope)) is None:
        return None
    point = fresh(values, (term, *scope.guards))
    inside = at_outcome(term.args[0].args[0], {variables[0]: point})
    return bind(Op.SUM, point, values, make(Op.XLOG, probability(eq(variables[0], point)), inside))


def _weighted_logarithms(root: Term) -> list[tuple[Term, Term]]:
    """Each `w log(u)` in it as w and u, leaving out a sign or a change of base."""
    found: dict[tuple[Term, Term], None] = {}
    for part in (part for part in root.subterms() if not part.loose):
        weight, factor = (
            part.args if part.op in (Op.XLOG, Op.MUL) and len(part.args) == 2 else (part, part)
        )
        logarithm = factor.args[0] if factor.op is Op.DIV else factor
        weight = weight.args[0] if weight.op is Op.NEG else weight
        if part.op is Op.XLOG:
            found[weight, factor] = None
        elif part.op is Op.MUL and logarithm.op is Op.LOG:
            found[weight, logarithm.args[0]] = None
    return list(found)


def _references(weight: Term, inside: Term, scope: Scope) -> list[Term]:
    """What the weight may be meant to be compared with."""
    return [scope.normal(term) for term in (div(weight, inside), mul(weight, inside), inside, ONE)]


def _may_compare(weight: Term, other: Term, scope: Scope) -> bool:
    signs = all_of(ge(weight, ZERO), ge(other, ZERO), implies(ne(weight, ZERO), gt(other, ZERO)))
    return other is not scope.normal(weight) and scope.knows_defined(signs) and scope.knows(signs)


def _summands(weight: Term, other: Term) -> tuple[Term, Term, Term]:
    return weight, other, make(Op.XLOG, weight, div(weight, other))


def _log_sum(
    weights: Term,
    others: Term,
    divergence: Term,
    scope: Scope,
    terms: Iterable[tuple[Term, Term, Term]] = (),
) -> Term:
    """There is equality only if the `terms`, each a condition and a pair, are in proportion."""
    of_totals = mul(weights, sub(log(weights), log(others)))
    alike = (implies(there, eq(mul(a, others), mul(b, weights))) for there, a, b in terms)
    tight = implies(eq(divergence, of_totals), all_of(*alike))
    both = all_of(gt(others, ZERO), ge(divergence, of_totals), tight)
    linear = ge(divergence, sub(weights, others))
    return scope.condition(all_of(linear, implies(gt(weights, ZERO), both)))
