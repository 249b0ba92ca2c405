"""Cutting a range into pieces on each of which a term has no kink, jump or pole."""

from dataclasses import dataclass

from flint import fmpq

from proofcheck.proving.algebra.conditions import comparison
from proofcheck.proving.algebra.factoring import factored
from proofcheck.proving.algebra.polynomial import NOUGHT, Poly, monomial_term
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.algebra.signs import POSITIVE, SIGNS_OF, evident_signs
from proofcheck.proving.calculus.branches import Branches
from proofcheck.proving.calculus.cases import Diverges, Stuck, decide, holds, require_value, sign
from proofcheck.proving.calculus.univariate import (
    coefficients,
    line,
    mentions,
    natural,
    put,
    quotient,
    shape_of,
    split,
    variable_between,
)
from proofcheck.terms.build import (
    HALF,
    INT,
    PI,
    TRUE,
    all_of,
    any_of,
    exp,
    ge,
    is_infinite,
    le,
    log,
    lt,
    make,
    member,
    neg,
    negate,
    number,
    power,
)
from proofcheck.terms.definedness import defined
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MOST_CUTS = 40
_TOTAL = (Op.ADD, Op.MUL, Op.NEG, Op.EXP, Op.SIN, Op.COS, Op.ARCTAN, Op.PHI)


@dataclass(frozen=True)
class Piece:
    """An open interval or a range of integers. It may be empty, but its ends are not crossed."""

    low: Term
    high: Term
    variable: Term
    inside: Scope
    body: Term  # defined throughout
    is_elementary: bool  # if not, it has parts such as declared functions, which may jump

    def is_inhabited(self, scope: Scope, whole: bool = False) -> bool:
        if is_infinite(self.low) or is_infinite(self.high):
            return True
        return decide((le if whole else lt)(self.low, self.high), scope)


class _Cut(Exception):
    """Between integers, the cut is just below the point."""

    def __init__(self, point: Poly) -> None:
        self.point = point


def pieces(
    body: Term, variable: Term, low: Term, high: Term, scope: Scope, whole: bool = False
) -> list[Piece]:
    """Raises Diverges if the body is undefined on a whole piece. The ends must not be crossed."""
    found, pending = [], [(low, high)]
    for _ in range(_MOST_CUTS):
        start, end = pending.pop()
        own, inside = variable_between(start, end, scope, body, variable, whole=whole)
        place = _Interval(own, start, end, scope, inside, whole)
        try:
            if whole and start is end:
                require_value(smooth := put(body, variable, start), scope)
            else:
                smooth = place.smoothed(put(body, variable, own))
            found.append(Piece(start, end, own, inside, smooth, place.is_elementary))
        except _Cut as cut:
            pending += [(cut.point.term(), end), (start, (cut.point - int(whole)).term())]
        except Diverges:
            if Piece(start, end, own, inside, body, False).is_inhabited(scope, whole):
                raise
        if not pending:
            return found
    raise Stuck


class _Interval(Branches):
    def __init__(
        self, variable: Term, low: Term, high: Term, scope: Scope, inside: Scope, whole: bool
    ) -> None:
        super().__init__(variable, scope)
        self._low, self._high = (None if is_infinite(e) else scope.poly(e) for e in (low, high))
        self._inside, self._whole = inside, whole
        self._done = {variable: variable}
        self.is_elementary = True

    def smoothed(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._smoothed(term)
        return self._done[term]

    def _smoothed(self, term: Term) -> Term:
        args = term.args
        if self.variable not in term.symbols:
            require_value(term, self.scope)
            return term
        if (branch := self.branch(term)) is not None:
            return self.smoothed(branch)
        match term.op:
            case Op.DIV if defined(term) is not TRUE and not self.sign_of(args[1]):
                raise Diverges
            case Op.LOG if self.sign_of(args[0]) <= 0:
                raise Diverges
            case Op.POW if not self._inside.knows_defined(term) or self._may_have_a_kink(term):
                side = self.sign_of(args[0])
                if side == 0:
                    return self.power_of_zero(args[1])
                if side < 0 and not self._is_whole(args[1]):
                    raise Diverges
            case Op.FLOOR:
                return number(self._floor(self._normal(args[0])))
            case Op.CEIL:
                return self.smoothed(neg(make(Op.FLOOR, neg(args[0]))))
            case Op.GAMMA | Op.FACTORIAL | Op.BINOM if not self._inside.knows_defined(term):
                raise Stuck
            case Op.DIV | Op.LOG | Op.POW | Op.GAMMA | Op.FACTORIAL | Op.BINOM:
                pass
            case op if op not in _TOTAL:
                if not self._inside.knows_defined(term):
                    raise Stuck
                self.is_elementary = False
                return term
        return term.with_args([self.smoothed(arg) for arg in args])

    def _may_have_a_kink(self, raised: Term) -> bool:
        """As `sqrt(x^2)` has."""
        return not self._whole and natural(self.scope.poly(raised.args[1])) is None

    def _is_whole(self, exponent: Term) -> bool:
        if self.variable not in exponent.symbols:
            return decide(member(exponent, INT), self.scope)
        if not self._inside.knows(member(exponent, INT)):
            raise Stuck
        return True

    def _normal(self, term: Term) -> Poly:
        return self._inside.poly(self.smoothed(term))

    def sign_of(self, term: Term) -> int:
        return self._sign(self._normal(term))

    def compares(self, op: Op, gap: Term) -> bool:
        if (unrounded := self._without_rounding(op, gap)) is not None:
            return self.is_true(unrounded)
        normal = self._normal(gap)
        straight = line(normal, self.variable) if self._whole else None
        if straight and op not in (Op.EQ, Op.NE) and (slope := sign(straight[1], self.scope)):
            # Among integers one cut will do, whether or not the root is one of them.
            root = quotient(-straight[0], straight[1])
            holds_above = (op in (Op.GT, Op.GE)) == (slope > 0)
            root_goes_above = (op in (Op.GE, Op.LE)) == holds_above
            return self._is_from(self._first_integer(root, root_goes_above)) == holds_above
        if self._whole and not straight:
            normal_condition = comparison(op, normal)
            for truth, claim in ((True, normal_condition), (False, make(Op.NOT, normal_condition))):
                if self._inside.knows(claim):
                    return truth
        return super().compares(op, gap)

    def _without_rounding(self, op: Op, gap: Term) -> Term | None:
        """A comparison of a floor with a level, as conditions on what is rounded."""
        if not gap.contains(Op.FLOOR, Op.CEIL) or not self._inside.knows_defined(gap):
            return None
        groups = split(self._inside.poly(gap), self.variable)
        rest = groups.pop((), NOUGHT)
        [(monomial, weight), *others] = groups.items() or [((), NOUGHT)]
        rounded = monomial_term(monomial)
        if others or rounded.op is not Op.FLOOR or weight.value is None:
            return None
        level, inside = quotient(-rest, weight), rounded.args[0]
        at_least, above = (ge(inside, self._first_integer(level, e).term()) for e in (True, False))
        by_sign = {1: above, 0: all_of(at_least, negate(above)), -1: negate(at_least)}
        side = 1 if weight.value > 0 else -1
        return any_of(*(by_sign[own * side] for own in sorted(SIGNS_OF[op])))

    def _first_integer(self, level: Poly, or_equal: bool) -> Poly:
        rounded = self.scope.poly(make(Op.CEIL if or_equal else Op.FLOOR, level.term()))
        return rounded if or_equal else rounded + 1

    def _is_from(self, point: Poly) -> bool:
        """Whether the place begins at or after the point; if not, it ends before it."""
        scope = self.scope
        after_start = None if self._low is None else point - self._low
        before_end = None if self._high is None else self._high + int(self._whole) - point
        if after_start is not None and scope.knows_sign(Op.LE, after_start):
            return True
        if before_end is not None and scope.knows_sign(Op.LE, before_end):
            return False
        if after_start is not None and holds(Op.LT, after_start, scope):
            return True
        if before_end is not None and holds(Op.LT, before_end, scope):
            return False
        raise _Cut(point)

    def _side_of(self, root: Poly) -> int:
        """The sign of `variable - root`."""
        if not self._whole:
            return 1 if self._is_from(root) else -1
        if not self._is_from(self._first_integer(root, or_equal=True)):
            return -1
        if self._is_from(self._first_integer(root, or_equal=False)):
            return 1
        return 0

    def _floor(self, inside: Poly) -> int:
        """Of a linear function, on a piece whose start makes it a number."""
        straight = line(inside, self.variable)
        if straight is None or self._low is None or self._high is None:
            raise Stuck
        start = (straight[0] + straight[1] * self._low).value
        if start is None:
            raise Stuck
        level = int(start.floor())
        level -= self._sign(inside - level) < 0
        # Each question cuts the piece where the answer changes, above the level and below it.
        if self._sign(inside - level) < 0 or self._sign(inside - level - 1) >= 0:
            raise Stuck
        return level

    def _sign(self, poly: Poly) -> int:
        if not mentions(poly, self.variable):
            return sign(poly, self.scope)
        if evident_signs(poly) == POSITIVE:
            return 1
        if line(poly, self.variable):
            return self._sign_of_factor(poly)
        scale, factors = factored(poly)
        total = (scale > 0) - (scale < 0)
        for factor, times in factors.items():
            own = self._sign_of_factor(Poly.read(factor))
            total *= own if isinstance(times, int) and times % 2 else abs(own)
        return total

    def _sign_of_factor(self, poly: Poly) -> int:
        if not mentions(poly, self.variable) or evident_signs(poly) == POSITIVE:
            return sign(poly, self.scope)
        polynomial = coefficients(poly, self.variable)
        if polynomial is not None and len(polynomial) <= 3:
            return self._sign_of_quadratic(polynomial)
        for side, op in ((1, Op.GT), (-1, Op.LT)):
            if self._inside.knows_sign(op, poly):
                return side
        return self._sign_by_inverting(poly)

    def _sign_of_quadratic(self, polynomial: list[Poly]) -> int:
        leading = sign(polynomial[-1], self.scope)
        if len(polynomial) == 1:
            return leading
        if not leading:
            return self._sign_of_quadratic(polynomial[:-1])
        if len(polynomial) == 2:
            return leading * self._side_of(quotient(-polynomial[0], polynomial[1]))
        centre = quotient(polynomial[1], polynomial[2]) * fmpq(-1, 2)
        square = centre * centre - quotient(polynomial[0], polynomial[2])
        if holds(Op.LT, square, self.scope):
            return leading
        reach = self.scope.poly(power(square.term(), HALF))
        return leading * self._side_of(centre - reach) * self._side_of(centre + reach)

    def _sign_by_inverting(self, poly: Poly) -> int:
        """Of `a f + b g`, by taking logarithms or undoing a monotone function."""
        groups = split(poly, self.variable)
        rest = groups.pop((), NOUGHT)
        if len(groups) == 1 and len(monomial := next(iter(groups))) == 1:
            [(atom, times)], weight = monomial, groups[monomial]
            if not (side := sign(weight, self.scope)):
                return sign(rest, self.scope)
            level = quotient(-rest, weight)
            if (found := self._against_level(atom, fmpq(times), level)) is not None:
                return side * found
        summands = [*groups.items(), *([((), rest)] if rest else [])]
        shapes = [shape_of(monomial, self.variable) for monomial, _ in summands]
        if len(summands) != 2 or any(shape.others or shape.sign < 0 for shape in shapes):
            raise Stuck
        if any(self._sign(Poly.read(base)) <= 0 for shape in shapes for base in shape.powers):
            raise Stuck
        first, second = (sign(weight, self.scope) for _, weight in summands)
        if first * second >= 0:
            return first or second
        logs = [
            self._inside.poly(log((Poly.of(monomial) * weight * side).term()))
            for (monomial, weight), side in zip(summands, (first, second), strict=True)
        ]
        return first * self._sign(logs[0] - logs[1])

    def _against_level(self, atom: Term, times: fmpq, level: Poly) -> int | None:
        """The sign of `atom^times - level`."""
        if atom is self.variable and times.q == 1 and times > 0:
            side = sign(level, self.scope)
            root = self.scope.poly(power((level * side).term(), 1 / times))
            if int(times) % 2:
                return self._side_of(root * side)
            return 1 if side < 0 else self._side_of(root) * self._side_of(-root)
        if times != 1 or not atom.args or atom.op in (Op.SYMBOL, Op.APPLY):
            return None
        if atom.op is Op.LOG:
            return self._sign(Poly.read(atom.args[0]) - self.scope.poly(exp(level.term())))
        if atom.op in (Op.SIN, Op.COS) and not level and not self._whole:
            half_turns = Poly.read(atom.args[0]) * Poly.atom(PI, -1)
            half_turns += fmpq(1, 2) if atom.op is Op.COS else 0
            count = self._floor(half_turns)
            # With a frequency of 0, the angle may stay on a root.
            return (-1 if count % 2 else 1) * self._sign(half_turns - count)
        return None
