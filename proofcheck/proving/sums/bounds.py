"""What the solver is told of a sum or a product whose terms have a known sign or size."""

from collections.abc import Iterator, Sequence

from proofcheck.proving.algebra.polynomial import is_switch
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.algebra.signs import SIGNS_OF, evident_signs
from proofcheck.proving.instantiation import specialised
from proofcheck.proving.problem import Cost, Problem
from proofcheck.proving.sums.domains import written_out
from proofcheck.proving.sums.indexed import (
    Indexed,
    finite_binders,
    finite_binders_in_scope,
    is_plain_sum,
    named_members,
)
from proofcheck.proving.sums.linear import masses_in
from proofcheck.terms.binding import fresh, instance
from proofcheck.terms.build import (
    HALF,
    ONE,
    ZERO,
    add,
    all_of,
    eq,
    exp,
    ge,
    gt,
    implies,
    is_infinite,
    le,
    make,
    mul,
    ne,
    power,
    sub,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import listed, values_of
from proofcheck.terms.term import Term

_MOST_BOUNDED = 12
_WEAKENED = {Op.LT: Op.LE, Op.LE: Op.LE, Op.GT: Op.GE, Op.GE: Op.GE}


def sizes_of_sets(atoms: Sequence[Term], _: Scope) -> Iterator[Term]:
    for atom in atoms:
        if atom.op is Op.CARD:
            yield ge(atom, ONE if atom.args[0].op is Op.SYMBOL else ZERO)


def _has_sign(big: Indexed, op: Op) -> bool:
    """The solver is asked only if it could know more than shapes and declarations tell."""
    if evident_signs(big.poly) <= SIGNS_OF[op]:
        return True
    symbols = set(big.body.symbols)
    is_spoken_of = any(symbols & set(u.body.symbols) for u in big.scope.knowledge.universals)
    may_know = is_spoken_of or big.body.contains(Op.EXPECT) or big.atom.op is Op.PRODUCT
    return may_know and big.knows_each(make(op, big.body, ZERO))


def _is_zero_or_one(total: Indexed) -> bool:
    def is_bit(atom: Term) -> bool:
        return is_switch(atom) or set(listed(values_of(atom)) or [None]) <= {ZERO, ONE}

    return bool(total.factors) and all(map(is_bit, total.poly.atoms))


def signs_of_sums(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    for total in finite_binders(atoms, Op.SUM, scope)[:_MOST_BOUNDED]:
        if not _has_sign(total, Op.GE):
            continue
        atom, is_count = total.atom, _is_zero_or_one(total)
        yield ge(atom, ZERO)
        if _has_sign(total, Op.GT):
            yield implies(scope.condition(total.inhabited), gt(atom, ZERO))
        if is_count:
            yield scope.condition(le(atom, total.count))
        for value in named_members(total, atoms):
            term = instance(atom, value)
            at_most = [le(atom, add(sub(total.count, ONE), term))] if is_count else []
            bounds = all_of(le(term, atom), *at_most)
            yield scope.condition(implies(total.has(value), bounds))


def signs_of_products(atoms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    for product in finite_binders(atoms, Op.PRODUCT, scope)[:_MOST_BOUNDED]:
        atom = product.atom
        is_signed = _has_sign(product, Op.GE)
        is_small = is_signed and product.knows_each(le(product.body, ONE))
        yield from [ge(atom, ZERO)] if is_signed else ()
        yield from [le(atom, ONE)] if is_small else ()
        yield from [ne(atom, ZERO)] if _has_sign(product, Op.NE) else ()
        for value in named_members(product, atoms):
            factor = instance(atom, value)
            bound = le(atom, factor) if is_small else implies(eq(factor, ZERO), eq(atom, ZERO))
            yield scope.condition(implies(product.has(value), bound))


def products_against_sums(problem: Problem) -> Iterator[Term]:
    """Weierstrass's and Bonferroni's inequalities, `1 + u <= exp(u)`, and factor against factor."""
    written = [t for t in problem.written if t.op is Op.PRODUCT]
    terms = dict.fromkeys([*written, *problem.atoms])
    products = finite_binders_in_scope(terms, Op.PRODUCT, problem.scope)
    products = [p for p in products[:_MOST_BOUNDED] if p.knows_each(ge(p.body, ZERO))]
    for product in products:
        atom, excess = product.atom, sub(product.body, ONE)
        first, squares = (product.with_body(power(excess, k), op=Op.SUM) for k in (1, 2))
        second = add(ONE, first, mul(HALF, sub(power(first, 2), squares)))
        yield le(atom, exp(first))
        if product.knows_each(le(excess, ZERO)):
            yield all_of(ge(atom, add(ONE, first)), le(atom, second), le(atom, ONE))
        elif product.knows_each(ge(excess, ZERO)):
            yield all_of(ge(atom, add(ONE, first)), ge(atom, ONE))
        for other in products:
            is_rival = other is not product and other.domain is product.domain
            if is_rival and product.knows_each(
                le(product.body, instance(other.atom, product.index))
            ):
                yield le(atom, other.atom)
        for level in (t.args[0] for t in problem.written if t.op is Op.POW):
            if not product.varies(level) and product.knows_each(ge(level, ZERO)):
                orders = (
                    op for op in (Op.LE, Op.GE) if product.knows_each(make(op, product.body, level))
                )
                yield from (make(op, atom, power(level, product.count)) for op in orders)


def counts_of_events(problem: Problem) -> Iterator[Term]:
    """That none, some, at most one or all of a family of events occur."""
    scope = problem.scope
    if not scope.knowledge.quantified:
        return
    for total in finite_binders(problem.atoms, Op.SUM, scope)[:_MOST_BOUNDED]:
        if not _is_zero_or_one(total):
            continue
        atom, occurs = total.atom, eq(total.body, ONE)
        if total.knows_each(eq(total.body, ZERO)):
            yield eq(atom, ZERO)
        elif total.knows_each(occurs):
            yield eq(atom, total.count)
        other = fresh(total.domain, (atom, *total.inside.guards))
        pair = total.inside.with_variable(other).assuming(ne(other, total.index))
        if pair.knows(eq(mul(total.body, instance(atom, other)), ZERO)):
            yield le(atom, ONE)
        some = total.with_body(occurs, op=Op.EXISTS)
        may_be_known = any(fact.contains(Op.EXISTS) for fact in scope.knowledge.quantified)
        if may_be_known and problem.depth < 2 and problem.prove(some, cost=Cost.LOW):
            yield ge(atom, ONE)


def declared_bounds(problem: Problem) -> Iterator[Term]:
    """A factor that lies in an interval can be replaced by an end, beside weights of one sign."""
    for total in finite_binders(problem.atoms, Op.SUM, problem.scope)[:_MOST_BOUNDED]:
        for factor, times in total.factors if len(total.factors) > 1 else ():
            span = values_of(factor)
            if times != 1 or span.op is not Op.INTERVAL or any(map(is_infinite, span.args)):
                continue
            weight = total.without(factor)
            if not total.varies(span) and total.knows_each(ge(weight, ZERO)):
                low, high = (mul(end, total.with_body(weight)) for end in span.args)
                yield all_of(le(low, total.atom), le(total.atom, high))


def summed_hypotheses(problem: Problem) -> Iterator[Term]:
    """An inequality that holds at each index can be summed."""
    scope = problem.scope
    sums = (part for part in problem.normal.subterms() if is_plain_sum(part) and not part.loose)
    for total in {
        total.atom.args[0]: total for total in finite_binders(sums, Op.SUM, scope)
    }.values():
        for universal in scope.knowledge.universals:
            if len(universal.variables) > 1 or universal.body.op not in _WEAKENED:
                continue
            premise, body = (
                specialised(universal.variables, [total.index], part)
                for part in (universal.premise, universal.body)
            )
            if not premise.random and total.knows_each(premise):
                yield make(_WEAKENED[body.op], *map(total.with_body, body.args))


def total_masses(problem: Problem) -> Iterator[Term]:
    """`sum(P(X = x))` has no atom of its own, and arguments that go term by term need one."""
    for total in finite_binders(problem.atoms, Op.SUM, problem.scope):
        for mass in masses_in(total.body, total.index):
            plain = total.with_body(mass)
            yield eq(plain, problem.scope.poly(plain).term())


def long_sums(problem: Problem) -> Iterator[Term]:
    """A family was summed at a symbolic index, and the problem names its members."""
    named = [a.args[0] for a in problem.atoms if a.op is Op.APPLY] + [
        part.args[0]
        for fact in problem.scope.knowledge.stated
        for part in fact.subterms()
        if part.op is Op.APPLY and part.args[1].op is Op.NUMBER
    ]
    for op in (Op.SUM, Op.PRODUCT, Op.MAXIMUM):
        for big in finite_binders(problem.atoms, op, problem.scope):
            is_named = sum(head in big.body.symbols for head in named) > 2
            if is_named and (terms := written_out(big)):
                yield eq(big.atom, problem.scope.poly(terms).term())
