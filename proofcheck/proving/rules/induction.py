"""Induction on the integers: from a step that is supplied, or on the goal as it stands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.instantiation import specialised, universals_in
from proofcheck.proving.problem import Cost, Problem, Rule, Tactic
from proofcheck.terms.binding import bind, evaluated_at, instance
from proofcheck.terms.build import (
    ANYTHING,
    ONE,
    add,
    all_of,
    conjuncts,
    ge,
    implies,
    is_infinite,
    make,
    number,
    sub,
)
from proofcheck.terms.definedness import defined, has_value
from proofcheck.terms.matching import matches
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.sets import (
    enclosing,
    holds_integers,
    is_a_fixed_number,
    is_finite,
    is_integer,
    values_of,
)
from proofcheck.terms.term import Kind, Term

_MOST_TARGETS = 3
_MOST_STARTS = 3
_CALCULUS = (Op.INTEGRAL, Op.LIMIT, Op.DERIVATIVE)
_RECURSIVE = (Op.POW, Op.RANGE, Op.APPLY, Op.FACTORIAL, Op.BINOM, Op.EXP, Op.GAMMA)


@dataclass
class _Step:
    """A hypothesis that leads from `claim`, at each index, to some conclusions."""

    variables: tuple[Term, ...]  # the index, and any other names that it holds for
    index: Term
    claim: Term
    bounds: list[Term]  # on the index
    premise: Term  # all of them, the claim included
    conclusions: list[Term] = field(default_factory=list)

    def at(self, index: Term) -> tuple[Term, Term] | None:
        """Its premise and its conclusion."""
        if len(self.variables) > 1:
            return None
        premise, conclusion = (
            specialised(self.variables, [index], part)
            for part in (self.premise, all_of(*self.conclusions))
        )
        return premise, conclusion


def _with_its_definedness(claim: Term) -> Term:
    """The goal is defined at its own index, which says nothing of the indices on the way there."""
    series = (part for part in claim.subterms() if part.op in (Op.SUM, Op.PRODUCT))
    may_diverge = claim.contains(*_CALCULUS) or not all(is_finite(s.args[0]) for s in series)
    return all_of(defined(claim) if may_diverge else has_value(claim), claim)


def _climbs(
    problem: Problem, predicate: Term, start: Term, target: Term, step: _Step | None = None
) -> bool:
    """Whether the predicate, a binder, holds at the start and passes on as far as the target.

    The index is a new name, so whatever is declared or assumed of the target stays as it is.
    """
    # What is assumed for the step holds almost surely, so it must not be proved on an event only.
    scope = problem.scope.averaged()

    def at(index: Term) -> Term:
        return _with_its_definedness(instance(predicate, index))

    def holds(claim: Term, assuming: Sequence[Term] = ()) -> bool:
        parts = all_of(*(part for part in conjuncts(claim) if part not in assuming))
        return problem.prove(parts, scope, assuming, Cost.MIDDLE)

    if not scope.knows(ge(target, start)) or not holds(at(start)):
        return False
    index = problem.engine.constant(make(Op.RANGE, start, sub(target, ONE)))
    known = [ge(target, add(start, ONE)), *conjuncts(at(index))]
    # Left to itself, the search would apply the step again to each of its own conclusions.
    if (supplied := step and step.at(index)) and holds(supplied[0], known):
        known += conjuncts(supplied[1])
    return holds(at(add(index, ONE)), known)


def counters(goal: Term) -> list[Term]:
    """The fixed integers in it, the last declared first."""
    names = (part for part in goal.subterms() if part.op is Op.SYMBOL and len(part.args) == 1)
    whole = (name for name in names if name.data.kind is Kind.FIXED and is_integer(name))
    return sorted(whole, key=lambda name: -abs(name.data.serial))[:_MOST_TARGETS]


def _lower_bounds(index: Term, conditions: list[Term], scope: Scope) -> list[Term]:
    """Where induction on the index might start: the greatest numeral first, then other terms."""
    domain = enclosing(values_of(index))
    found = [domain.args[0]] if domain.op is Op.RANGE and not is_infinite(domain.args[0]) else []
    for normal in (part for c in conditions for part in conjuncts(scope.condition(c))):
        if not compares_values(normal, (Op.GE, Op.LT, Op.NE)):
            continue
        line = difference_of(normal).linear_in(index)
        if line is not None and line[0].value == (-1 if normal.op is Op.LT else 1):
            edge = line[1] * (1 if normal.op is Op.LT else -1)
            found.append((edge if normal.op is Op.GE else edge + 1).term())
    usable = (t for t in dict.fromkeys(found) if is_integer(t) and not t.random)
    starts = [start for start in usable if has_value(start).op is Op.TRUE]
    numerals = sorted((start.data for start in starts if start.op is Op.NUMBER), reverse=True)
    return [*map(number, numerals), *(start for start in starts if start.op is not Op.NUMBER)]


def _known_lower_bounds(target: Term, scope: Scope) -> list[Term]:
    conditions = [c for c in (*scope.knowledge.stated, *scope.guards) if target in c.symbols]
    starts = _lower_bounds(target, conditions, scope)
    return [start for start in starts if scope.knows(ge(target, start))]


def _is_bound_on(condition: Term, index: Term) -> bool:
    """Whether it only says where the index lies, as `k >= 1` does."""
    if condition.op is Op.IN:
        return condition.args[0] is index
    is_arithmetic = all(
        part.op in (Op.ADD, Op.NEG, Op.NUMBER, Op.SYMBOL) and is_integer(part)
        for side in condition.args
        for part in side.subterms()
    )
    return condition.op in COMPARISONS and is_arithmetic


def _supplied_steps(scope: Scope) -> list[_Step]:
    steps: dict[tuple[Term, Term], _Step] = {}
    hypotheses = scope.knowledge.hypotheses
    for part in (part for h in hypotheses for part in universals_in(h, scope.guards)):
        for index in part.variables:
            own = [
                p for p in conjuncts(part.premise) if index in p.symbols and p.op is not Op.DEFINED
            ]
            # That its terms are defined is a premise too, but is no part of the claim.
            provisos = {c for p in (*own, part.body) for c in conjuncts(has_value(p))}
            own = [premise for premise in own if premise not in provisos]
            bounds = [premise for premise in own if _is_bound_on(premise, index)]
            claim = all_of(*(premise for premise in own if premise not in bounds))
            is_step = index in claim.symbols and index in part.body.symbols
            if is_step and holds_integers(index.args[0]):
                step = _Step(part.variables, index, claim, bounds, part.premise)
                steps.setdefault((index, part.premise), step).conclusions.append(part.body)
    return list(steps.values())


def _from_a_supplied_step(problem: Problem) -> bool:
    scope = problem.scope
    for step in _supplied_steps(scope) if problem.depth == 0 else ():
        for predicate, target in _predicates(problem.goal, step):
            # Another variable of the step is no place to start: its domain may be empty.
            bounds = _lower_bounds(step.index, step.bounds, scope)
            own = [start for start in bounds if set(step.variables).isdisjoint(start.symbols)][:1]
            starts = list(dict.fromkeys([*own, *_known_lower_bounds(target, scope)]))
            if any(_climbs(problem, predicate, s, target, step) for s in starts[:_MOST_STARTS]):
                reached = _with_its_definedness(instance(predicate, target))
                if problem.goal in conjuncts(reached) or problem.prove(
                    problem.goal, assuming=[reached]
                ):
                    return True
    return False


def _predicates(goal: Term, step: _Step) -> Iterator[tuple[Term, Term]]:
    """The claim as a binder over the index, and each index at which it may give the goal."""
    index, claim, variables = step.index, step.claim, step.variables
    others = [v for v in variables if v is not index and v in claim.symbols]
    matched = [bound for part in conjuncts(claim) for bound in matches(part, goal, variables)]
    if others:
        # The step holds for all values of other names too, and the goal tells which are meant.
        matched = [bound for bound in matched if all(v in bound for v in (index, *others))]
        if not matched or any(value.random for value in matched[0].values()):
            return
        for other in others:
            claim = evaluated_at(claim, other, matched[0][other])
    names = counters(goal)
    targets = [*(bound[index] for bound in matched if index in bound), *names]
    targets += [add(counter, ONE) for counter in names[:1]]
    for target in dict.fromkeys(targets):
        if is_integer(target) and not target.random and has_value(target).op is Op.TRUE:
            yield bind(Op.FORALL, index, ANYTHING, claim), target


def is_recursive_in(goal: Term, counter: Term) -> bool:
    """Whether the counter stands where one more makes a difference that algebra can see."""
    for part in goal.subterms():
        places = part.args[1:] if part.op in (Op.POW, Op.APPLY) else part.args
        if part.op in _RECURSIVE and any(counter in place.subterms() for place in places):
            return True
    return False


def _on_the_goal(problem: Problem) -> bool:
    scope = problem.scope
    if problem.depth > 0:
        return False
    claim = implies(all_of(*(guard for guard in scope.guards if guard.random)), problem.goal)
    for target in counters(problem.goal):
        if is_recursive_in(problem.goal, target):
            single = bind(Op.FORALL, target, ANYTHING, claim)
            # A recurrence may look two steps back.
            double = bind(
                Op.FORALL, target, ANYTHING, all_of(claim, instance(single, add(target, ONE)))
            )
            predicates = (single, double) if scope.knowledge.universals else (single,)
            starts = _known_lower_bounds(target, scope)[:_MOST_STARTS]
            if any(_climbs(problem, p, start, target) for p in predicates for start in starts):
                return True
    return False


def _on_a_closed_form(problem: Problem) -> bool:
    goal = problem.goal
    is_closed_form = goal.op is Op.EQ and goal.contains(Op.SUM, Op.PRODUCT, Op.GAMMA)
    return is_closed_form and all(map(is_a_fixed_number, goal.symbols)) and _on_the_goal(problem)


induction = Rule(
    "induction",
    "p(n) for every n, from p(0) and a step `p(k) implies p(k + 1)`",
    moves=(Tactic(Cost.LOW, _from_a_supplied_step),),
)
automatic_induction = Rule(
    "automatic induction",
    "induction on the claim as it stands",
    moves=(Tactic(Cost.HIGH, _on_the_goal),),
)
# Apart, so that it can go before the moves on sums, which are slow to fail on a closed form.
telescoping = Rule(
    automatic_induction.name,
    "a closed form for a sum or product, checked by its differences",
    moves=(Tactic(Cost.LOW, _on_a_closed_form),),
)
