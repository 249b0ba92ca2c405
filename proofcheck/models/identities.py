"""Polynomial identities in a ground claim, which expansion settles far sooner than the solver."""

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from proofcheck.models.values import CannotTell
from proofcheck.terms.build import FALSE, TRUE, all_of, any_of, conjuncts, negate
from proofcheck.terms.ops import COMPARISONS, Op
from proofcheck.terms.term import Sort, Term

_MOST_PRODUCTS = 400_000  # of monomials, in one multiplication
_MOST_VARIABLES = 60
_GREATEST_EXPONENT = 40
_JOINS = {Op.AND: all_of, Op.OR: any_of}


def without_identities(claim: Term, formulas: Sequence[Term], first: Sequence[Term]) -> Term:
    """The claim, with each comparison decided whose sides the formulas make the same polynomial.

    Equations are used to remove the unknowns in `first` before any others.
    """
    equations = [part for each in formulas for part in conjuncts(each) if part.op is Op.EQ]
    comparisons = _comparisons(claim)
    variables = _variables([*first, *(side for c in (*comparisons, *equations) for side in c.args)])
    if not comparisons or len(variables) > _MOST_VARIABLES:
        return claim
    ring, decided = _Ring(variables), {}
    # Many identities need no equation, and the equations may be too large to expand.
    for usable in ([], equations) if equations else ([],):
        with suppress(CannotTell):
            undecided = [each for each in comparisons if each not in decided]
            zeros = ring.reduced_basis(usable) if undecided else []
            for each in undecided:
                if _remainder(ring.gap(each), zeros).is_zero():
                    decided[each] = TRUE if each.op in (Op.EQ, Op.LE, Op.GE) else FALSE
    return _with_decisions(claim, decided) if decided else claim


def _comparisons(condition: Term) -> list[Term]:
    if condition.op in COMPARISONS:
        return [condition] if condition.args[0].sort is Sort.VALUE else []
    if condition.op in (Op.AND, Op.OR, Op.NOT):
        return list(dict.fromkeys(part for arg in condition.args for part in _comparisons(arg)))
    return []


def _with_decisions(condition: Term, decided: dict[Term, Term]) -> Term:
    if condition.op in _JOINS:
        return _JOINS[condition.op](*(_with_decisions(arg, decided) for arg in condition.args))
    if condition.op is Op.NOT:
        return negate(_with_decisions(condition.args[0], decided))
    return decided.get(condition, condition)


def _operands(term: Term) -> tuple[Term, ...] | None:
    """None for a term that is not a sum, product or small power."""
    if term.op is Op.POW and term.args[1].op is Op.NUMBER:
        exponent = term.args[1].data
        return term.args[:1] if exponent.q == 1 and 0 < exponent <= _GREATEST_EXPONENT else None
    return term.args if term.op in (Op.ADD, Op.MUL, Op.NUMBER) else None


def _variables(roots: Sequence[Term]) -> list[Term]:
    found: dict[Term, bool] = {}

    def visit(term: Term) -> None:
        if term not in found:
            operands = _operands(term)
            found[term] = operands is None
            for operand in operands or ():
                visit(operand)

    for root in roots:
        visit(root)
    return [term for term, is_variable in found.items() if is_variable]


class _Ring:
    def __init__(self, variables: Sequence[Term]) -> None:
        self._context = fmpq_mpoly_ctx.get(("x", max(1, len(variables))), "lex")
        self._done = dict(zip(variables, self._context.gens(), strict=False))

    def gap(self, comparison: Term) -> fmpq_mpoly:
        return self._expanded(comparison.args[0]) - self._expanded(comparison.args[1])

    def reduced_basis(self, equations: Sequence[Term]) -> list[fmpq_mpoly]:
        zeros: list[fmpq_mpoly] = []
        for equation in equations:
            gap = _remainder(self.gap(equation), zeros)
            if not gap.is_zero():
                zeros.append(gap)
        return zeros

    def _expanded(self, term: Term) -> fmpq_mpoly:
        if term not in self._done:
            parts = [self._expanded(operand) for operand in _operands(term) or ()]
            if term.op is Op.NUMBER:
                result = self._context.constant(term.data)
            elif term.op is Op.ADD:
                result = sum(parts[1:], parts[0])
            else:
                result, *factors = parts * (int(term.args[1].data) if term.op is Op.POW else 1)
                for factor in factors:
                    _check_size(result, factor)
                    result = result * factor
            self._done[term] = result
        return self._done[term]


def _check_size(one: fmpq_mpoly, other: fmpq_mpoly) -> None:
    if len(one) * len(other) > _MOST_PRODUCTS:
        raise CannotTell("a polynomial is too large")


def _remainder(polynomial: fmpq_mpoly, zeros: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
    for zero in reversed(zeros):
        _check_size(polynomial, zero)
        polynomial = polynomial % zero
    return polynomial
