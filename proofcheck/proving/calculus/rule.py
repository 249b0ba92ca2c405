"""The rule that gathers this package's rewrites and moves. It counts as algebra."""

from collections.abc import Iterator

from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus import formal, monotone, quadrature
from proofcheck.proving.calculus.analysis import Analysis, convergence, is_infinitary
from proofcheck.proving.calculus.cases import UNDEFINED, is_closed, reaches
from proofcheck.proving.calculus.presupposed import is_presupposed
from proofcheck.proving.problem import Cost, Instances, Problem, Rule, Tactic
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import FALSE, TRUE, ZERO, if_else, implies, negate
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def _closed_form(atom: Term, scope: Scope) -> Term | Poly | None:
    if not is_infinitary(atom):
        return None
    tree = Analysis().tree(atom, scope)
    is_linear = atom.op in (Op.INTEGRAL, Op.SUM)
    # An integral or a series may be a part split off from one that converges.
    if not is_linear and tree.op is Op.IF:
        # Under an `if` it need not exist, and its formula must then keep its own conditions.
        is_needed = is_presupposed(atom, scope)
        tree = _where_defined(tree) if is_needed else substitute(tree, {UNDEFINED: ZERO})
    if is_closed(tree):
        return tree
    return formal.by_linearity(atom, scope) if is_linear else None


def _where_defined(tree: Term) -> Term:
    if tree.op is not Op.IF:
        return tree
    so, otherwise = map(_where_defined, tree.args[1:])
    if so is UNDEFINED or otherwise is UNDEFINED:
        return otherwise if so is UNDEFINED else so
    return if_else(tree.args[0], so, otherwise)


def _when_it_converges(problem: Problem) -> Iterator[Term]:
    scope = problem.scope
    for atom in (part for part in problem.normal.subterms() if part.op is Op.CONVERGES):
        if atom.loose:
            continue
        term = atom.args[0]
        if is_presupposed(term, scope):
            yield atom
            continue
        tree = convergence(term, scope)
        yield scope.condition(implies(reaches(tree, TRUE), atom))
        yield scope.condition(implies(reaches(tree, FALSE), negate(atom)))
        if tree is not TRUE and formal.converges_with_another(term, scope):
            yield atom


def _from_what_converges(problem: Problem) -> bool:
    """What is presupposed to converge rules out the parameters for which it would not."""
    if problem.depth > 0:
        return False
    scope = problem.scope.setting.scope()
    trees = (convergence(term, scope) for term in scope.knowledge.converging)
    needs = [need for tree in trees if (need := negate(reaches(tree, FALSE))) is not TRUE]
    return FALSE in needs or (bool(needs) and problem.prove(problem.goal, assuming=needs))


calculus = Rule(
    "calculus",
    "derivatives, integrals, series and limits, where they exist",
    rewrites=tuple(
        (op, _closed_form) for op in (Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT, Op.SUM, Op.PRODUCT)
    ),
    facts=(formal.ranges_add_up,),
    moves=(
        Instances(Cost.LOW, _when_it_converges, normal=True),
        Tactic(Cost.LOW, _from_what_converges),
        Instances(Cost.LOW, formal.shifted_series),
        Instances(Cost.LOW, formal.substitutions),
        Instances(Cost.LOW, quadrature.enclosures, normal=True),
        Instances(Cost.MIDDLE, monotone.normal_tails),
    ),
)

# Apart, so that they can go before the moves that take logarithms or exponentials of a goal.
curve_sketching = Rule(
    calculus.name,
    "inequalities in one variable",
    moves=(
        Tactic(Cost.MIDDLE, monotone.by_the_slope),
        Tactic(Cost.MIDDLE, monotone.by_subdivision),
    ),
)
