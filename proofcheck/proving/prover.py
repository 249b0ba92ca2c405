"""The search for a proof that holds in every model.

A goal is taken apart by logic. Each piece is normalised and put to the solver, and then the rules'
moves are tried on it, cheapest first.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from proofcheck.models.plain_points import hold_at_a_plain_point
from proofcheck.proving.algebra.scope import Scope, Setting
from proofcheck.proving.budget import Budget, OverBudgetError
from proofcheck.proving.filtrations import Filtration, filtrations
from proofcheck.proving.hypotheses import spelt_out, take_in
from proofcheck.proving.knowledge import Knowledge
from proofcheck.proving.methods.high_powers import generalised, high_powers
from proofcheck.proving.methods.residues import may_repeat, on_one_period
from proofcheck.proving.problem import Cost, Instances, Problem, Rule, Tactic
from proofcheck.proving.rulebook import rulebook
from proofcheck.proving.solver_input import (
    atom_facts,
    constants_context,
    context_of,
    is_about_constants,
    is_quantified,
    without_idle_existence,
)
from proofcheck.solvers.smt import Status, solve
from proofcheck.solvers.worker import worker
from proofcheck.terms.binding import instance, opened, random_variables
from proofcheck.terms.build import (
    FALSE,
    REAL,
    TRUE,
    all_of,
    conjuncts,
    eq,
    negate,
    symbol,
)
from proofcheck.terms.definedness import has_value
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_countable, is_inhabited
from proofcheck.terms.term import Kind, Term

_UNITS = {Cost.FREE: 8_000, Cost.LOW: 10_000, Cost.MIDDLE: 20_000, Cost.HIGH: 40_000}
# How often the solver may fail to get one goal, or its subgoals. Most proofs need under five tries.
_SETBACKS = {Cost.FREE: 20, Cost.LOW: 8, Cost.MIDDLE: 50, Cost.HIGH: 120}
_UNITS_PER_QUESTION = 40
_UNITS_PER_SHRUG = 2_000  # when the solver gives up, it has worked long
_DEEPEST = 3
_DEEPEST_QUESTION = 2
_FIRST_CONSTANT = 10**9  # a serial beyond those of declared names


@dataclass(frozen=True)
class Attempt:
    proved: bool
    exhaustive: bool  # every move was tried, and the solver answered every question
    rules: tuple[str, ...] = ()
    provisos: tuple[str, ...] = ()
    spent: int = field(default=0, compare=False)  # units of the budget


def prove(
    obligation: Obligation, rules: Sequence[Rule], cost: Cost = Cost.HIGH, units: int | None = None
) -> Attempt:
    """Prove that the claim is true wherever it is defined. `units` overrides the cost's budget."""
    units = units or _UNITS[cost]
    budget = Budget(units)
    prover = Prover(rules, budget)
    domains = [is_inhabited(name.args[0]) for name in obligation.symbols if len(name.args) == 1]
    hypotheses = (*(d for d in domains if d.op is not Op.EXISTS), *obligation.hypotheses)
    try:
        proved = prover.take_apart(obligation.claim, hypotheses, (), cost)
    except (OverBudgetError, RecursionError):
        return Attempt(proved=False, exhaustive=False, spent=units - budget.left)
    rests_on = tuple(prover.used), tuple(prover.provisos)
    return Attempt(proved, prover.exhaustive, *rests_on, spent=units - budget.left)


class Prover:
    def __init__(self, rules: Sequence[Rule], budget: Budget) -> None:
        self.exhaustive = True
        self.used: dict[str, None] = {}
        self.provisos: dict[str, None] = {}
        self._budget = budget
        self._rules = rulebook(tuple(rules))
        self._settings: dict[object, Setting] = {}
        self._settled: dict[tuple[Term, Scope, Cost], bool] = {}
        self._answers: dict[frozenset[Term], Status] = {}
        self._stand_ins: dict[Term, Term] = {}
        self._constants = 0
        self._depth = 0
        self._subgoals = 0
        self._setbacks = Budget(_SETBACKS[Cost.HIGH])
        self._asking = 0

    def constant(self, domain: Term) -> Term:
        """A new name for some member of the domain."""
        self._constants += 1
        return symbol("c", Kind.FIXED, domain, serial=_FIRST_CONSTANT + self._constants)

    def stand_in(self, term: Term) -> Term:
        """A plain unknown, the same each time, for a term that the solver need not look into."""
        if term not in self._stand_ins:
            self._stand_ins[term] = self.constant(REAL)
        return self._stand_ins[term]

    def scope(self, hypotheses: tuple[Term, ...], goal: Term, filtration: Filtration = ()) -> Scope:
        enumerated = _equated_variables((goal, *hypotheses))
        key = (hypotheses, filtration, enumerated)
        if key not in self._settings:
            knowledge = Knowledge(hypotheses, filtration=filtration, enumerated=enumerated)
            self._settings[key] = Setting(
                knowledge,
                self._rules.rewrites,
                self._rules.facts,
                self._entails,
                self._budget,
                self._rules.names,
                self.used,
                self.provisos,
            )
            take_in(hypotheses, self._settings[key].scope(), self.constant)
        return self._settings[key].scope()

    def prove(
        self, goal: Term, scope: Scope, cost: Cost, assuming: Sequence[Term], afresh: bool
    ) -> bool:
        if self._depth >= _DEEPEST:
            cost = Cost.FREE
        self._depth += 1
        self._subgoals += 1
        try:
            local = [fact for fact in assuming if fact.is_local]
            shared = [fact for fact in assuming if fact not in local]
            hypotheses, guards = (*scope.knowledge.hypotheses, *shared), (*scope.guards, *local)
            return self.take_apart(
                goal, hypotheses, guards, cost, None if shared or afresh else scope.setting
            )
        finally:
            self._depth -= 1

    def take_apart(
        self,
        goal: Term,
        hypotheses: tuple[Term, ...],
        guards: tuple[Term, ...],
        cost: Cost,
        setting: Setting | None = None,
    ) -> bool:
        """`setting`, if given, holds these very hypotheses and is the only view to be tried."""

        def under(premise: Term, conclusion: Term) -> bool:
            parts = conjuncts(premise)
            # A premise after a guard may be defined only under that guard.
            if premise.random or premise.is_local or guards or setting:
                return self.take_apart(conclusion, hypotheses, (*guards, *parts), cost, setting)
            return self.take_apart(conclusion, (*hypotheses, *parts), guards, cost)

        if goal is TRUE or goal in hypotheses or goal in guards:
            return True
        args = goal.args
        match goal.op:
            case Op.AND:
                parts = enumerate(args)
                return all(
                    under(all_of(*args[:k]) if _is_guarded(p) else TRUE, p) for k, p in parts
                )
            case Op.IMPLIES:
                return under(*args)
            case Op.IFF:
                return under(*args) and under(*reversed(args))
            case Op.OR if not goal.random:
                return under(all_of(*map(negate, args[:-1])), args[-1])
            case Op.SURELY:
                steady = tuple(guard for guard in guards if not guard.random)
                return self.take_apart(args[0], hypotheses, steady, cost, setting)
            case Op.FORALL if spelt_out(goal) is goal and _may_fix(goal):
                if guards or setting or goal.is_local:
                    variable, body = opened(goal, *guards)
                else:
                    variable = self.constant(args[0])
                    body = instance(goal, variable)
                inhabited = is_inhabited(args[0])
                inside = Term(Op.IN, (variable, args[0]))
                return under(all_of(inside, TRUE if inhabited.op is Op.EXISTS else inhabited), body)
        if (plainer := spelt_out(goal)) is not goal:
            return self.take_apart(plainer, hypotheses, guards, cost, setting)
        if self._depth == 0 and self._try_recast(goal, hypotheses, guards, min(cost, Cost.LOW)):
            return True
        if setting:
            return self._settle(goal, [setting.scope(guards)], cost)
        formulas = (goal, *guards, *hypotheses)
        orders = filtrations(formulas) if "tower" in self._rules.names else [()]
        views = (self.scope(hypotheses, goal, order).assuming(*guards) for order in orders)
        return self._settle(goal, views, cost)

    def _try_recast(
        self, goal: Term, hypotheses: tuple[Term, ...], guards: tuple[Term, ...], cost: Cost
    ) -> bool:
        """For the goals on which it would not pay to ask the solver first."""
        if powers := high_powers(goal):
            general = generalised(goal, powers, self.scope(hypotheses, goal), self.stand_in)
            return general is not goal and self.take_apart(general, hypotheses, guards, cost)
        if not may_repeat(goal):
            return False
        scope = self.scope(hypotheses, goal).assuming(*guards)
        cases = on_one_period(goal, scope, self.constant)
        return bool(cases) and all(self.prove(case, scope, cost, (), afresh=True) for case in cases)

    def follows(self, normal: Term, scope: Scope, facts: Sequence[Term]) -> bool:
        asked = len(self._answers)
        effort = 2 if self._budget.left > _UNITS_PER_SHRUG else 1
        if self._is_entailed(normal, scope, facts, effort):
            return True
        self._setbacks.spend(len(self._answers) > asked)
        return False

    def _is_entailed(self, normal: Term, scope: Scope, facts: Sequence[Term], effort: int) -> bool:
        formulas = list(dict.fromkeys([negate(normal), *facts]))
        self._budget.spend(len(formulas) // 2)
        if FALSE in formulas:
            return True
        if hold_at_a_plain_point(without_idle_existence(formulas)):
            return False
        formulas = without_idle_existence([*formulas, *atom_facts(formulas, scope)])
        question = frozenset(formulas)
        if question not in self._answers:
            self._budget.spend(_UNITS_PER_QUESTION + sum(f.size for f in formulas) // 8)
            status = Status.UNSAT if FALSE in question else _status(tuple(formulas), effort)
            self._answers[question] = status
            if status is Status.UNKNOWN:
                self.exhaustive = False
                self._budget.spend(_UNITS_PER_SHRUG * effort)
        return self._answers[question] is Status.UNSAT

    def _entails(self, scope: Scope, normal: Term) -> bool:
        """Answer a rewrite's question, which has to be quick."""
        if normal.op is Op.AND:
            return all(map(scope.knows, normal.args))
        if normal.op is Op.SURELY:
            return normal in scope.knowledge.facts or scope.averaged().knows(normal.args[0])
        if normal.op is Op.FORALL and not normal.random:
            _, body, inner = scope.open(normal)
            return inner.knows(body)
        if normal in scope.knowledge.facts:
            return True
        if is_about_constants(normal):
            facts = constants_context(normal, scope)
            return self._is_entailed(normal, scope, facts, effort=1)
        # An instance raises questions of its own, and so more instances.
        rounds = 0 if self._asking >= _DEEPEST_QUESTION else 1
        self._asking += 1
        try:
            facts = [
                fact for fact in context_of([normal], scope, rounds) if not is_quantified(fact)
            ]
        finally:
            self._asking -= 1
        return not is_quantified(normal) and self._is_entailed(normal, scope, facts, effort=1)

    def _settle(self, goal: Term, views: Iterable[Scope], cost: Cost) -> bool:
        if self._depth == 0:
            self._setbacks = Budget(_SETBACKS[cost])
        problems: list[Problem] = []
        for scope in views:
            normal = scope.condition(goal)
            if normal is TRUE:
                return True
            if not problems:
                # How a goal was written matters little once every rule is in force.
                key = (normal if "moments" in self._rules.names else goal, scope, cost)
                if key in self._settled:
                    return self._settled[key]
            context = context_of([normal], scope, 4 if self._depth == 0 else 2, goal)
            context = [fact for fact in context if not is_quantified(fact)]
            problems.append(Problem(goal, scope, self, cost, self._depth, context))
            is_eager = self._depth == 0 and bool(scope.knowledge.filtration)
            # With nothing to go on, the solver seldom gets an equation.
            is_bare = is_eager and normal.op is Op.EQ and not without_idle_existence(context)
            if is_bare and self._try_eagerly(problems[-1]):
                return True
            if not is_quantified(normal) and problems[-1].follows_from():
                return True
            if cost is Cost.LOW and _is_plainly_false(normal, scope):
                return False
            if is_eager and not is_bare and self._try_eagerly(problems[-1]):
                return True
        self._settled[key] = False  # in case a move comes back to the same goal
        self._settled[key] = self._try_moves(problems, cost)
        return self._settled[key]

    def _try_eagerly(self, problem: Problem) -> bool:
        cost, problem.cost = problem.cost, Cost.FREE
        eager = (
            (name, move)
            for name, move in self._rules.moves
            if isinstance(move, Tactic) and move.eager and move.cost <= cost
        )
        return any(self._try_move(problem, name, move, {}) for name, move in eager)

    def _link(self, problems: list[Problem]) -> bool:
        """Tell each view what the others make of the same expectations."""
        if len(problems) < 2:
            return False
        seen = dict.fromkeys(
            t for p in problems for t in (*p.written, *p.atoms) if t.op is Op.EXPECT
        )
        links: dict[Term, None] = {}
        for term in seen:
            forms = dict.fromkeys(problem.scope.poly(term).term() for problem in problems)
            if len(forms) > 1 and problems[0].scope.knows_defined(term):
                first, *others = forms
                links.update(dict.fromkeys(eq(first, other) for other in others))
        facts = [*links, *(fact for problem in problems for fact in problem.context)]
        for problem in problems:
            problem.linked = facts
        return bool(links) and problems[0].follows_from()

    def _try_moves(self, problems: list[Problem], cost: Cost) -> bool:
        learnt: list[dict[Term, str]] = [{} for _ in problems]
        # A subgoal gets only the moves that its parent has reached, so a cheap tactic that made
        # subgoals has a second turn at the end.
        again: list[tuple[Problem, str, Instances | Tactic, dict[Term, str]]] = []
        for tier in (tier for tier in Cost if tier <= cost):
            for name, move in (named for named in self._rules.moves if named[1].cost is tier):
                for problem, earlier in zip(problems, learnt, strict=True):
                    problem.cost, subgoals = tier, self._subgoals
                    if self._try_move(problem, name, move, earlier):
                        return True
                    if self._subgoals > subgoals and tier < cost and isinstance(move, Tactic):
                        again.append((problem, name, move, earlier))
            if tier is Cost.LOW and self._link(problems):
                return True
        for problem in problems:
            problem.cost = cost
        if any(self._try_move(*turn) for turn in again):
            return True
        for problem, earlier in zip(problems, learnt, strict=True):
            if len(set(earlier.values())) > 1 and problem.follows_from(*earlier):
                self.used.update(dict.fromkeys(earlier.values()))
                return True
        return False

    def _try_move(
        self, problem: Problem, name: str, move: Instances | Tactic, earlier: dict[Term, str]
    ) -> bool:
        used = list(self.used)
        if isinstance(move, Tactic):
            succeeded = move.attempt(problem)
        else:
            succeeded = self._try_instances(problem, name, move, earlier)
        if succeeded:
            self.used[name] = None
        else:
            for unused in [rule for rule in self.used if rule not in used]:
                del self.used[unused]
        return succeeded

    def _try_instances(
        self, problem: Problem, name: str, move: Instances, earlier: dict[Term, str]
    ) -> bool:
        scope = problem.scope
        found = list(dict.fromkeys(move.find(problem)))
        if not move.normal:
            found = [scope.condition(fact) for fact in found if scope.knows_defined(fact)]
        found = [f for f in found if f is not TRUE and not is_quantified(f)]
        if all(fact in earlier for fact in found):
            return False
        if problem.follows_from(*found):
            return True
        earlier.update(dict.fromkeys(found, name))
        if move.lasting:
            problem.learn(found)
        return False


@lru_cache(maxsize=1 << 12)
def _status(formulas: tuple[Term, ...], effort: int) -> Status:
    """Neighbouring steps ask much the same. The budget is charged alike, remembered or not."""
    losses = worker.losses
    status = solve(formulas, effort).status
    if worker.losses > losses:  # the questions to come would be no easier
        raise OverBudgetError
    return status


def _is_plainly_false(normal: Term, scope: Scope) -> bool:
    """Unless some term fails to converge there, which the dearer moves are left to find."""
    facts = [fact for fact in scope.knowledge.facts if fact.op is not Op.CONVERGES]
    conditions = [negate(normal), *scope.guards, *facts]
    return not scope.knowledge.quantified and hold_at_a_plain_point(conditions)


def _is_guarded(conjunct: Term) -> bool:
    return has_value(conjunct) is not TRUE


def _may_fix(forall: Term) -> bool:
    """Uncountably many claims that each hold almost surely need not hold together."""
    domain = forall.args[0]
    return not domain.random and (not forall.random or is_countable(domain))


def _equated_variables(formulas: Sequence[Term]) -> tuple[Term, ...]:
    equations = (part for f in formulas for part in f.subterms() if part.op in (Op.EQ, Op.NE))
    found = (v for equation in equations for v in random_variables(equation))
    return tuple({v.args[0] if v.op is Op.APPLY else v: None for v in found})
