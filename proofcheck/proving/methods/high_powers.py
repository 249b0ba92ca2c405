"""Powers of sums that are too high to multiply out, such as `(x - a)^6000`."""

from collections.abc import Callable, Mapping

from proofcheck.proving.algebra.atoms import replace_atoms
from proofcheck.proving.algebra.factoring import factored
from proofcheck.proving.algebra.scope import Scope
from proofcheck.terms.build import TRUE, mul, number, power
from proofcheck.terms.definedness import has_value
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import rational_value
from proofcheck.terms.term import Term

_HIGH = 24


def high_powers(goal: Term) -> dict[Term, int]:
    """Each with its exponent."""
    found = {}
    for part in goal.subterms() if goal.contains(Op.POW) else ():
        if part.op is Op.POW and (times := rational_value(part.args[1])) is not None:
            base = part.args[0]
            is_high = times.q == 1 and times >= _HIGH and base.contains(Op.ADD) and base.symbols
            is_fixed = not (base.loose or base.is_local or base.random)
            if is_high and is_fixed and has_value(base) is TRUE:
                found[part] = int(times)
    return found


def generalised(
    goal: Term, powers: Mapping[Term, int], scope: Scope, unknown: Callable[[Term], Term]
) -> Term:
    """With an `unknown` for the least high power of each factor, and the others written by it."""
    bases = {whole: factored(scope.poly(whole.args[0])) for whole in powers}
    least: dict[Term, int] = {}
    for whole, (_, factors) in bases.items():
        if not all(isinstance(times, int) and times > 0 for times in factors.values()):
            return goal
        for factor in factors:
            least[factor] = min(least.get(factor, powers[whole]), powers[whole])

    def raised(factor: Term, times: int) -> Term:
        if factor.op is not Op.ADD:
            return power(factor, times)
        blocks, rest = divmod(times, least[factor])
        return mul(power(unknown(power(factor, least[factor])), blocks), power(factor, rest))

    written = {
        whole: mul(
            power(number(scale), powers[whole]),
            *(raised(factor, int(times) * powers[whole]) for factor, times in factors.items()),
        )
        for whole, (scale, factors) in bases.items()
    }
    return replace_atoms(goal, written.get)
