"""Taking hypotheses in: sorting them by kind, and solving the equations among them."""

from collections.abc import Callable, Iterator, Sequence

from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.factoring import reciprocal
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import family_of
from proofcheck.proving.instantiation import specialised, universals_in
from proofcheck.proving.knowledge import Equation, Universal
from proofcheck.proving.solver_input import is_quantified
from proofcheck.terms.binding import at_outcome, bind, fresh, instance, opened, random_variables
from proofcheck.terms.build import (
    TRUE,
    ZERO,
    all_of,
    conjuncts,
    eq,
    gt,
    implies,
    member,
    negate,
    probability,
)
from proofcheck.terms.definedness import defined, has_value
from proofcheck.terms.matching import matches
from proofcheck.terms.ops import ABOUT_LAWS, Op
from proofcheck.terms.sets import inclusion, is_countable, is_integer, listed, membership, values_of
from proofcheck.terms.term import Sort, Term

# The atoms that an equation may be solved for, the least useful to keep first.
SOLVABLE = (Op.EXPECT, Op.ENTROPY, Op.SUM, Op.PRODUCT, Op.INTEGRAL, Op.APPLY, Op.CARD, Op.SYMBOL)
_BEYOND_ARITHMETIC = (*ABOUT_LAWS, Op.SURELY, Op.CONVERGES, Op.DEFINED, Op.FORALL, Op.EXISTS)
_AVERAGES = (Op.EXPECT, Op.ENTROPY, Op.SUM)


def spelt_out(condition: Term) -> Term:
    """One level of logic, of sets or of definedness made plain, in a goal or a hypothesis."""
    op, args = condition.op, condition.args
    if op is Op.DEFINED:
        return defined(args[0])
    if op is Op.SUBSET:
        return inclusion(*args)
    if op is Op.EQ and args[0].sort is Sort.SET:
        return all_of(inclusion(*args), inclusion(*reversed(args)))
    if op is Op.IN and args[1].op not in (Op.SYMBOL, Op.RANGE):
        return membership(*args)
    if op is Op.FORALL and (members := listed(args[0])) is not None:
        return all_of(*(instance(condition, value) for value in members))
    if op is not Op.NOT:
        return condition
    inner = args[0]
    match inner.op:
        case Op.OR:
            return all_of(*map(negate, inner.args))
        case Op.IMPLIES:
            return all_of(inner.args[0], negate(inner.args[1]))
        case Op.FORALL | Op.EXISTS:
            variable, body = opened(inner)
            dual = Op.EXISTS if inner.op is Op.FORALL else Op.FORALL
            return bind(dual, variable, inner.args[0], negate(body))
    return negate(inner)


def take_in(hypotheses: Sequence[Term], scope: Scope, witness: Callable[[Term], Term]) -> None:
    """Fill the scope's knowledge. `witness` makes a new constant in a domain."""
    pending = list(hypotheses)
    waiting: list[Term] = []  # implications, whose conclusions are of more use on their own
    while pending:
        plain = list(_sorted_out(pending, scope, witness, waiting))
        # Those with no average in them go first: the others' normal forms may depend on them.
        for fact in sorted(plain, key=lambda fact: fact.contains(*_AVERAGES)):
            _learn(fact, scope)
        met = [fact for fact in waiting if scope.knows(fact.args[0])]
        waiting = [fact for fact in waiting if fact not in met]
        pending = [fact.args[1] for fact in met]
    if scope.knowledge.equations:
        _refresh(scope)


def _sorted_out(
    hypotheses: Sequence[Term], scope: Scope, witness: Callable[[Term], Term], waiting: list[Term]
) -> Iterator[Term]:
    knowledge = scope.knowledge
    for fact in (part for hypothesis in hypotheses for part in conjuncts(hypothesis)):
        simpler = fact.args[0] if fact.op is Op.SURELY else spelt_out(fact)
        if fact.op is Op.EXISTS and not fact.random:
            constant = witness(fact.args[0])
            simpler = all_of(member(constant, fact.args[0]), instance(fact, constant))
        if simpler is not fact:
            yield from _sorted_out([simpler], scope, witness, waiting)
        elif fact.op is Op.CONVERGES:
            knowledge.converging.append(fact.args[0])
            knowledge.facts.append(fact)
        elif fact.op in ABOUT_LAWS:
            knowledge.about_laws.append(_with_normal_parts(fact, scope))
            knowledge.facts.append(fact)
            _forget(scope)
        else:
            if fact.op is Op.IMPLIES and not fact.args[0].random and _is_opaque_in_part(fact):
                waiting.append(fact)
            yield fact
            yield from _at_likely_values(fact)


def _is_opaque_in_part(implication: Term) -> bool:
    """Whether the solver, given it whole, would make less of it than we do of its conclusion."""
    conclusions = conjuncts(implication.args[1])
    return implication.contains(*_BEYOND_ARITHMETIC) or any(
        part.op is Op.EQ or part.random for part in conclusions
    )


def _with_normal_parts(fact: Term, scope: Scope) -> Term:
    """So that they can be recognised among normal atoms."""

    def normal(part: Term) -> Term:
        if part.op in (Op.GIVEN, Op.VALUE, Op.TUPLE):
            return part.with_args([normal(arg) for arg in part.args])
        return part if part.op is Op.LAW else scope.normal(part)

    return fact.with_args([normal(arg) for arg in fact.args])


def _at_likely_values(fact: Term) -> Iterator[Term]:
    """What holds almost surely of `E[Z | X]` or `f(X)` holds at each x of positive probability."""
    variables = random_variables(fact)
    is_discrete = all(is_countable(values_of(variable)) for variable in variables)
    functions = (atom for atom in atoms_of([fact]) if atom.op in (Op.EXPECT, Op.APPLY))
    if is_discrete and any(atom.random and atom not in variables for atom in functions):
        yield at_every_value(fact, variables, likely=True)


def at_every_value(fact: Term, variables: Sequence[Term], likely: bool) -> Term:
    """With a fixed value for each variable: any at all, or any that are `likely` together."""
    if any(variable.is_function for variable in variables):
        return TRUE
    points: dict[Term, Term] = {}
    for variable in variables:
        points[variable] = fresh(values_of(variable), [fact, *points.values()])
    body = at_outcome(fact, points)
    chance = probability(all_of(*map(eq, points, points.values())))
    body = implies(gt(chance, ZERO) if likely else has_value(body), body)
    for point in reversed(points.values()):
        body = bind(Op.FORALL, point, point.args[0], body)
    return body


def _learn(fact: Term, scope: Scope) -> None:
    knowledge = scope.knowledge
    if is_quantified(fact) or fact.op is Op.FORALL:
        knowledge.quantified.append(fact)
        for part in universals_in(fact, []):
            if part.variables:
                knowledge.universals.append(part)
                _solve(part, scope)
            elif not is_quantified(claim := implies(part.premise, part.body)):
                _learn(claim, scope)
        return
    knowledge.stated.append(fact)
    normal = scope.condition(fact)
    if is_quantified(normal):
        knowledge.quantified.append(fact)
        return
    knowledge.facts += conjuncts(normal)
    if not _solve(Universal((), TRUE, fact), scope) and normal is not TRUE:
        _forget(scope)


def _forget(scope: Scope) -> None:
    for each in scope.setting.scopes.values():
        each.forget()


def _solve(universal: Universal, scope: Scope) -> bool:
    body = universal.body.args[0] if universal.body.op is Op.SURELY else universal.body
    if not compares_values(body, [Op.EQ]) or universal.premise.random:
        return False
    if _is_recursive(universal):
        return False
    inner = scope.assuming(*conjuncts(universal.premise))
    normal = inner.condition(body)
    if normal.op is not Op.EQ:
        return False
    gap = difference_of(normal)
    candidates = [atom for atom in gap.atoms if _may_go(atom, gap, universal, scope)]
    for atom in sorted(
        candidates,
        key=lambda a: (SOLVABLE.index(a.op), -a.size, -a.data.serial if a.op is Op.SYMBOL else 0),
    ):
        line = gap.linear_in(atom)
        if line is None or (line[0].value is None and atom.op is Op.SYMBOL):
            continue
        if inner.knows_sign(Op.NE, line[0]):
            value = (-line[1] * reciprocal(line[0])).term()
            if all(v in atom.symbols for v in universal.variables if v in value.symbols):
                equation = Equation(atom, value, universal)
                scope.knowledge.equations.append(equation)
                _forget(scope)
                return True
    return False


def _is_recursive(universal: Universal) -> bool:
    """An inductive step: rewriting by it would ask the same question at the index before."""
    functions = {name for name in universal.body.symbols if name.random or len(name.args) > 1}
    equations = (premise for premise in conjuncts(universal.premise) if premise.op is Op.EQ)
    is_counted = any(map(is_integer, universal.variables))
    return is_counted and any(functions.intersection(e.symbols) for e in equations)


def _may_go(atom: Term, gap: Poly, universal: Universal, scope: Scope) -> bool:
    """Whether nothing is lost by putting something else for the atom everywhere."""
    if (
        atom.op not in SOLVABLE
        or atom in universal.variables
        or (gap.term().random and not atom.random)
    ):
        return False
    if atom.op not in (Op.SYMBOL, Op.APPLY):
        return True
    if atom.op is Op.SYMBOL and (universal.variables or any(a.op in _AVERAGES for a in gap.atoms)):
        return False
    knowledge = scope.knowledge
    named = [*knowledge.about_laws, *(v for step in knowledge.filtration for v in step)]
    return not atom.random or not any(family_of(atom) in term.symbols for term in named)


def _refresh(scope: Scope) -> None:
    """Earlier facts were normalised without the later equations."""
    knowledge = scope.knowledge
    again = [part for fact in list(knowledge.facts) for part in conjuncts(scope.condition(fact))]
    knowledge.facts[:] = dict.fromkeys([*knowledge.facts, *again])


def by_hypothesis(atom: Term, scope: Scope) -> Term | None:
    """The rewrite that applies the solved equations."""
    for equation in scope.knowledge.equations:
        variables = equation.source.variables
        if not variables:
            if equation.atom is atom:
                return equation.value
            continue
        for bound in matches(equation.atom, atom, variables):
            values = [bound.get(v) or _any_value(v) for v in variables]
            if not all(values) or not equation.source.applies_at(bound.values()):
                continue
            pattern, premise, value = (
                specialised(variables, [v for v in values if v], part)
                for part in (equation.atom, equation.source.premise, equation.value)
            )
            # A random value may be put in only from outside, and only into what is not random.
            is_sound = not any(v.random for v in bound.values()) or (
                not equation.atom.random and any(True for _ in matches(pattern, atom, ()))
            )
            if is_sound and scope.knows(premise):
                return value
    return None


def _any_value(variable: Term) -> Term | None:
    """For a variable that has dropped out, as i does from `E[X_i] = mu` for an iid family."""
    domain = variable.args[0]
    return domain.args[0] if domain.op is Op.RANGE and domain.args[0].op is Op.NUMBER else None
