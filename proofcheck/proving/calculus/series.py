"""Sums and products over ranges of integers that may have no end."""

from proofcheck.proving.algebra.factoring import cancelled
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.calculus.cases import EXISTS, Diverges, Stuck, guarded, holds
from proofcheck.proving.calculus.hypergeometric import hypergeometric_sum
from proofcheck.proving.calculus.limits import is_integrable_near, limit, subsequences
from proofcheck.proving.calculus.pieces import Piece, pieces
from proofcheck.proving.calculus.univariate import natural, put, variable_between
from proofcheck.terms.binding import bind
from proofcheck.terms.build import INFINITY, ONE, ZERO, add, make, mul, number, sub
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MOST_WRITTEN_OUT = 40
_MOST_ADDED = 1_000_000


def series(
    body: Term, index: Term, low: Term, high: Term, scope: Scope, weight: Term = ONE
) -> Term:
    """The value, or EXISTS. `low` is an integer, at most `high + 1`, and the weight is defined."""
    values = []
    for piece in pieces(body, index, low, high, scope, whole=True):
        k = piece.variable
        if not piece.inside.poly(piece.body):
            continue
        term = mul(piece.body, put(weight, index, k))
        try:
            if _is_best_found_from_the_whole(piece, weight, low, high, scope):
                head = _sum(term, k, low, scope.normal(sub(piece.low, ONE)), scope)
                values.append(_sum(term, k, low, high, scope) - head)
            else:
                values.append(_sum(term, k, piece.low, piece.high, scope))
        except Stuck:
            require_summable(term, piece, scope)
            values.append(Poly.atom(EXISTS))
    if any(EXISTS in value.atoms for value in values):
        return EXISTS
    return cancelled(Poly.sum(values)).term()


def _is_best_found_from_the_whole(
    piece: Piece, weight: Term, low: Term, high: Term, scope: Scope
) -> bool:
    """The tails of the exponential and binomial series have no closed forms of their own."""
    if piece.low is low or piece.high is not high or not weight.contains(Op.FACTORIAL, Op.BINOM):
        return False
    anywhere, inside = variable_between(low, high, scope, piece.body, whole=True)
    is_long = _count(piece.low, high, scope) is None
    return is_long and inside.knows_defined(put(piece.body, piece.variable, anywhere))


def _count(low: Term, high: Term, scope: Scope) -> int | None:
    count = None if high is INFINITY else natural(scope.poly(sub(high, low)) + 1)
    return count if count is not None and count <= _MOST_WRITTEN_OUT else None


def _sum(term: Term, index: Term, low: Term, high: Term, scope: Scope) -> Poly:
    if (count := _count(low, high, scope)) is not None:
        return Poly.sum(scope.poly(put(term, index, add(low, number(k)))) for k in range(count))
    try:
        return closed_sum(term, index, low, high, scope)
    except Stuck:
        if high is not INFINITY:
            return _finite_sum(term, index, low, high, scope)
    return _limit_of_partial(Op.SUM, term, index, low, scope)


def _finite_sum(term: Term, index: Term, low: Term, high: Term, scope: Scope) -> Poly:
    """One that stays a sum is of use only if it could be added up, or has a named length."""
    total = scope.poly(bind(Op.SUM, index, make(Op.RANGE, low, high), term))
    length = natural(scope.poly(sub(high, low))) or 0
    if length > _MOST_ADDED and total.term().contains(Op.SUM):
        raise Stuck
    return total


def closed_sum(term: Term, index: Term, low: Term, high: Term, scope: Scope) -> Poly:
    last = None if high is INFINITY else scope.poly(sub(high, low))
    end = INFINITY if last is None else last.term()
    k, inside = variable_between(ZERO, end, scope, term, index, whole=True)
    return hypergeometric_sum(inside.poly(put(term, index, add(low, k))), k, last, scope)


def _limit_of_partial(op: Op, term: Term, index: Term, low: Term, scope: Scope) -> Poly:
    n, inside = variable_between(low, INFINITY, scope, term, index, whole=True)
    partial = guarded(inside.poly(bind(op, index, make(Op.RANGE, low, n), term)))
    if not inside.knows_defined(partial):
        raise Stuck
    return limit(partial, n, INFINITY, 1, scope)


def require_summable(term: Term, piece: Piece, scope: Scope) -> None:
    """Absolutely."""
    if not piece.is_elementary:
        raise Stuck
    if piece.high is not INFINITY:
        return
    try:
        if not is_integrable_near(term, piece.variable, INFINITY, 1, scope):
            raise Diverges
    except Stuck:
        half, (even, _) = subsequences(term, piece.variable, scope)
        if holds(Op.NE, limit(even, half, INFINITY, 1, scope), scope):
            raise Diverges from None
        raise


def infinite_product(body: Term, index: Term, low: Term, scope: Scope) -> Term:
    """Only where its limit is not 0: conventions differ on whether such a product converges."""
    found = pieces(body, index, low, INFINITY, scope, whole=True)
    if not all(piece.is_elementary for piece in found):
        raise Stuck
    value = _limit_of_partial(Op.PRODUCT, body, index, low, scope)
    if not holds(Op.NE, value, scope):
        raise Stuck
    return value.term()
