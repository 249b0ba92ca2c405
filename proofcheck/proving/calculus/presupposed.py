"""Which integrals, derivatives and expectations the hypotheses take to exist."""

from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.instantiation import specialised
from proofcheck.proving.knowledge import Universal
from proofcheck.terms.binding import instance
from proofcheck.terms.build import all_of
from proofcheck.terms.matching import matches
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import is_inhabited
from proofcheck.terms.term import Term


def is_presupposed(term: Term, scope: Scope) -> bool:
    for known in scope.knowledge.converging:
        if _are_alike(known, term, scope):
            return True
        # A second derivative at a point needs the first one there.
        is_higher = known.op is known.args[-1].op is Op.DERIVATIVE
        if is_higher and _are_alike(instance(known, known.args[0]), term, scope):
            return True
    universals = (each for each in scope.knowledge.universals if each.body.op is Op.CONVERGES)
    return any(_is_an_instance(term, universal, scope) for universal in universals)


def _is_an_instance(term: Term, universal: Universal, scope: Scope) -> bool:
    variables, pattern = universal.variables, universal.body.args[0]
    for bound in matches(pattern, term, variables):
        values = [bound.get(variable, variable) for variable in variables]
        # A random value may be put in only from outside.
        if any(value.random for value in values) and not any(
            True for _ in matches(specialised(variables, values, pattern), term, ())
        ):
            continue
        # A variable that the term does not mention must have some value.
        exist = (is_inhabited(each.args[0]) for each in variables if each not in bound)
        if scope.knows(specialised(variables, values, all_of(*exist, universal.premise))):
            return True
    return False


def _are_alike(this: Term, that: Term, scope: Scope) -> bool:
    if this is that or this.op is not that.op or this.op is Op.EXPECT:
        return this is that
    return this.args[-1] is that.args[-1] and all(
        scope.normal(one) is scope.normal(other)
        for one, other in zip(this.args[:-1], that.args[:-1], strict=True)
    )
