"""Binders and substitution.

A bound variable is stored as its distance from its binder, so renamed copies are one term and
nothing can be captured. Work on a body by `opened`, which puts a symbol in its place, and close it
again by `bind`.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from proofcheck.terms.build import ANYTHING, INFINITY, MINUS_INFINITY, REAL, symbol
from proofcheck.terms.ops import BINDERS, MOMENTS, OF_WHOLE_LAW, Op
from proofcheck.terms.term import Kind, Term


def fresh(domain: Term, avoid: Iterable[Term], text: str = "x", kind: Kind = Kind.FIXED) -> Term:
    """A symbol that occurs in none of `avoid`, and depends on nothing else."""
    serials = [used.data.serial for term in (domain, *avoid) for used in term.symbols]
    return symbol(text, kind, domain, serial=min([0, *serials]) - 1)


def bind(op: Op, variable: Term, *args: Term, name: str | None = None) -> Term:
    """The binder `op` over `args`, the last of which is the body and mentions `variable`."""

    def close(term: Term, depth: int) -> Term | None:
        if term is variable:
            return Term(Op.BOUND, (), depth)
        return term if term.op is Op.SYMBOL or variable not in term.symbols else None

    return Term(op, (*args[:-1], _map_with_depth(args[-1], close)), name)


def instance(binder: Term, value: Term) -> Term:
    """The binder's body at `value`, which is put in from outside if it is random."""
    if value.random:
        variable, body = opened(binder, value)
        return from_outside(body, variable, value)

    def fill(term: Term, depth: int) -> Term | None:
        if term.loose <= depth:
            return term
        return value if term.op is Op.BOUND else None

    return _map_with_depth(binder.args[-1], fill)


def evaluated_at(term: Term, variable: Term, value: Term) -> Term:
    """As `from_outside`, except that the domains of other symbols stay as they are."""
    return instance(bind(Op.FORALL, variable, ANYTHING, term), value)


def opened(binder: Term, *avoid: Term) -> tuple[Term, Term]:
    """A fresh variable, whose domain is the binder's, and the body at it.

    A symbol's domain holds at every outcome, so a random one is widened until it is not random.
    """
    variable = fresh(_steady(variable_domain(binder)), (binder, *avoid), binder.data or "x")
    return variable, instance(binder, variable)


def variable_domain(binder: Term) -> Term:
    if binder.op is Op.AT:
        value = binder.args[0]
        head = value.args[0] if value.op is Op.APPLY else value
        return head.args[0] if head.op is Op.SYMBOL else ANYTHING
    if binder.op in (Op.INTEGRAL, Op.DERIVATIVE):
        return REAL
    return binder.args[-2]


def _steady(domain: Term) -> Term:
    if not domain.random:
        return domain
    if domain.op is Op.RANGE:
        low, high = domain.args
        return domain.with_args(
            (MINUS_INFINITY if low.random else low, INFINITY if high.random else high)
        )
    return _steady(domain.args[0]) if domain.op is Op.FILTER else ANYTHING


def _map_with_depth(root: Term, step: Callable[[Term, int], Term | None]) -> Term:
    done: dict[tuple[Term, int], Term] = {}

    def visit(term: Term, depth: int) -> Term:
        result = step(term, depth) or done.get((term, depth))
        if result is None:
            last = len(term.args) - 1 if term.op in BINDERS else -1
            args = [visit(arg, depth + (place == last)) for place, arg in enumerate(term.args)]
            result = done[term, depth] = term.with_args(args)
        return result

    return visit(root, 0)


def substitute(root: Term, values: Mapping[Term, Term]) -> Term:
    """Replace subterms everywhere: under expectations, and in the domains of symbols too."""
    done = dict(values)

    def visit(term: Term) -> Term:
        result = done.get(term)
        if result is None:
            result = done[term] = term.with_args([visit(arg) for arg in term.args])
        return result

    return visit(root) if values else root


def map_children(term: Term, change: Callable[[Term], Term], *avoid: Term) -> Term:
    """Apply `change` to each argument, with a binder's body opened so that it is not loose."""
    if term.op is Op.SYMBOL or not term.args:
        return term
    if term.op not in BINDERS:
        return term.with_args([change(arg) for arg in term.args])
    variable, body = opened(term, *avoid)
    return bind(term.op, variable, *map(change, term.args[:-1]), change(body), name=term.data)


def define_function(root: Term, function: Term, body_at: Callable[..., Term]) -> Term:
    """Replace each application of `function` by `body_at(*arguments)`."""

    def visit(term: Term) -> Term:
        if function not in term.symbols:
            return term
        if term.op is Op.APPLY and term.args[0] is function:
            return body_at(*map(visit, term.args[1:]))
        if term.op is Op.SYMBOL:
            return term.with_args([visit(arg) for arg in term.args])
        return map_children(term, visit)

    return visit(root)


def from_outside(root: Term, variable: Term, value: Term) -> Term:
    """Put `value` for the fixed `variable`, as `eta(X)` puts X for x in `P(Y = 1 | X = x)`.

    A random value must not be averaged by an expectation in the term, so it stops there as an AT.
    """
    if not value.random:
        return substitute(root, {variable: value})

    def visit(term: Term) -> Term:
        if term is variable:
            return value
        if variable not in term.symbols:
            return term
        if term.op in MOMENTS:
            return into_moment(term) or bind(Op.AT, variable, value, term)
        # A binder's variable is fixed, so it cannot range over a domain that has become random.
        if term.op in OF_WHOLE_LAW or (term.op in BINDERS and averages_body(term)):
            return bind(Op.AT, variable, value, term)
        return map_children(term, visit, variable, value)

    def averages_body(binder: Term) -> bool:
        in_domain = any(variable in arg.symbols for arg in binder.args[:-1])
        return in_domain and binder.op is not Op.AT and binder.args[-1].contains(*MOMENTS)

    def into_moment(moment: Term) -> Term | None:
        *bodies, conditions = moment.args
        pinned = [given.args for given in conditions.args if given.op is Op.VALUE]
        if any(variable in conditioned.symbols for conditioned, _ in pinned):
            return None
        events = [given for given in conditions.args if given.op is not Op.VALUE]
        if any(variable in part.symbols for part in (*bodies, *events)):
            known = [conditioned for conditioned, at in pinned if visit(at) is conditioned]
            if value not in known and not set(random_variables(value)) <= set(known):
                return None
        moved = [
            given.with_args((given.args[0], visit(given.args[1])))
            if given.op is Op.VALUE
            else visit(given)
            for given in conditions.args
        ]
        return moment.with_args([*map(visit, bodies), conditions.with_args(moved)])

    return visit(root)


def at_outcome(root: Term, values: Mapping[Term, Term]) -> Term:
    """Replace random terms where they are read at the current outcome, not where averaged.

    This is what knowing `X = x` allows: `X + E[X] + E[Y | X]` becomes `x + E[X] + E[Y | X = x]`.
    """

    def visit(term: Term) -> Term:
        if not term.random:
            return term
        if term in values:
            return values[term]
        if term.op in MOMENTS:
            moved = [
                given.with_args((given.args[0], visit(given.args[1])))
                if given.op is Op.VALUE
                else given
                for given in term.args[-1].args
            ]
            return term.with_args([*term.args[:-1], term.args[-1].with_args(moved)])
        changed = map_children(term, visit, *values, *values.values())
        if changed.op is Op.AT and not changed.args[0].random:
            return instance(changed, changed.args[0])
        return changed

    return visit(root)


@lru_cache(maxsize=1 << 14)
def random_variables(root: Term) -> tuple[Term, ...]:
    """The random symbols and family members whose values at the outcome fix the term's.

    A family stands for itself, whole, where its index is bound or random.
    """
    found: dict[Term, None] = {}
    seen: set[Term] = set()

    def visit(term: Term) -> None:
        if not term.random or term in seen:
            return
        seen.add(term)
        if term.op is Op.SYMBOL or is_family_member(term):
            found[term] = None
        elif term.op in MOMENTS:
            for given in term.args[-1].args:
                if given.op is Op.VALUE:
                    visit(given.args[1])
        else:
            for arg in term.args[:1] if term.op is Op.CALL else term.args:
                visit(arg)

    visit(root)
    return tuple(found)


def is_family_member(term: Term) -> bool:
    """Whether the term is `X_i` for a random family X and one fixed index."""
    return (
        term.op is Op.APPLY
        and term.args[0].random
        and not term.loose
        and not any(index.random for index in term.args[1:])
    )
