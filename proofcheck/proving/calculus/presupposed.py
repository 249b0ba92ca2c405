"""Which integrals, derivatives and expectations the hypotheses take to exist."""

from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.instantiation import specialised
from proofcheck.terms.binding import instance
from proofcheck.terms.matching import matches
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def is_presupposed(term: Term, scope: Scope) -> bool:
    for known in scope.knowledge.converging:
        if _are_alike(known, term, scope):
            return True
        # A second derivative at a point needs the first one there.
        is_higher = known.op is known.args[-1].op is Op.DERIVATIVE
        if is_higher and _are_alike(instance(known, known.args[0]), term, scope):
            return True
    for universal in scope.knowledge.universals:
        if universal.body.op is Op.CONVERGES:
            for bound in matches(universal.body.args[0], term, universal.variables):
                values = [bound.get(variable, variable) for variable in universal.variables]
                if scope.knows(specialised(universal.variables, values, universal.premise)):
                    return True
    return False


def _are_alike(this: Term, that: Term, scope: Scope) -> bool:
    if this is that or this.op is not that.op or this.op is Op.EXPECT:
        return this is that
    return this.args[-1] is that.args[-1] and all(
        scope.normal(one) is scope.normal(other)
        for one, other in zip(this.args[:-1], that.args[:-1], strict=True)
    )
