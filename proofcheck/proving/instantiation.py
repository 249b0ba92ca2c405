"""Choosing the values at which to use the hypotheses that hold for all values."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product

from proofcheck.proving.algebra.conditions import compares_values, difference_of
from proofcheck.proving.algebra.factoring import reciprocal
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.knowledge import Universal
from proofcheck.terms.binding import bind, from_outside, opened
from proofcheck.terms.build import ANYTHING, TRUE, all_of, conjuncts, implies, is_infinite
from proofcheck.terms.definedness import has_value
from proofcheck.terms.matching import matches
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import enclosing, holds_integers, is_integer, values_of
from proofcheck.terms.term import Kind, Term

_MOST_VALUES = 8  # for each variable
_MOST_INSTANCES = 48

# Where a term is used: as which argument of which function, or against which random quantity.
_Slot = tuple[Term, int]


def universals_in(formula: Term, avoid: Sequence[Term]) -> Iterator[Universal]:
    """Each part of a formula, with the quantifiers and premises that lead to it."""

    def visit(
        part: Term, variables: tuple[Term, ...], premise: Term, is_piecemeal: bool
    ) -> Iterator[Universal]:
        if part.op is Op.FORALL and not part.args[0].random:
            variable, body = opened(part, formula, *variables, *avoid)
            inside = Term(Op.IN, (variable, part.args[0]))
            yield from visit(body, (*variables, variable), all_of(premise, inside), is_piecemeal)
        elif part.op is Op.IMPLIES:
            yield from visit(part.args[1], variables, all_of(premise, part.args[0]), is_piecemeal)
        elif part.op is Op.AND or (part.op is Op.SURELY and not premise.random):
            is_piecemeal |= part.op is Op.SURELY and bool(variables)
            for each in part.args:
                yield from visit(each, variables, premise, is_piecemeal)
        else:
            yield Universal(variables, premise, part, is_piecemeal)

    return visit(formula, (), TRUE, False)


def specialised(variables: Sequence[Term], values: Sequence[Term], body: Term) -> Term:
    """The body at the values, all put in at once; random ones from outside."""
    for variable in reversed(variables):
        body = bind(Op.FORALL, variable, ANYTHING, body)
    for value in values:
        variable, opened_body = opened(body, *values)
        body = from_outside(opened_body, variable, value)
    return body


def instances(
    universals: Sequence[Universal],
    formulas: Sequence[Term],
    scope: Scope,
    rounds: int,
    written: Term = TRUE,
) -> list[Term]:
    """Normal instances whose terms meet those of the formulas, of earlier instances, or of the
    goal as it was `written`."""
    found: dict[Term, None] = {}
    tried: set[tuple[Universal, tuple[Term, ...]]] = set()
    recent = list(formulas)
    for round_ in range(rounds):
        used = list(_slots(recent))
        names = [s for formula in formulas for s in formula.symbols] if round_ == 0 else []
        recent = []
        for universal in universals:
            scope.setting.budget.spend(
                (len(used) + universal.body.size) * len(universal.variables) // 8
            )
            choices = [_values(universal, v, used, names, scope) for v in universal.variables]
            matched = _matched(universal, written) if round_ == 0 else ()
            for values in islice(chain(matched, product(*choices)), _MOST_INSTANCES):
                if (universal, values) in tried or len(found) >= _MOST_INSTANCES:
                    continue
                # A recurrence comes to an end on numerals, but on `k`, `k - 1`, ... it never does.
                if round_ > 1 and any(value.symbols for value in values):
                    continue
                if not universal.applies_at(values):
                    continue
                tried.add((universal, values))
                claim = implies(universal.premise, universal.body)
                scope.setting.budget.spend(claim.size * len(values) // 16)
                claim = specialised(universal.variables, values, claim)
                normal = scope.condition(implies(all_of(*map(has_value, values)), claim))
                recent += [part for part in conjuncts(normal) if part not in found]
                found.update(dict.fromkeys(conjuncts(normal)))
    return list(found)


def _matched(universal: Universal, written: Term) -> Iterator[tuple[Term, ...]]:
    """The values at which a part of the body, with every variable in it, is a part of the goal."""
    variables = universal.variables
    parts = [part for part in written.subterms() if not part.loose]
    for pattern in universal.body.subterms():
        if pattern.size > 2 and not pattern.loose and set(variables) <= set(pattern.symbols):
            for part in (part for part in parts if part.op is pattern.op):
                for bound in islice(matches(pattern, part, variables), 2):
                    values = tuple(bound.get(variable, variable) for variable in variables)
                    is_whole = len(bound) == len(variables)
                    if is_whole and (_is_steady(universal) or not any(v.random for v in values)):
                        yield values


def _is_steady(universal: Universal) -> bool:
    """What holds for each x almost surely need not hold at a random x."""
    body = universal.body
    return not (body.random or universal.premise.random or body.contains(Op.SURELY))


def _values(
    universal: Universal,
    variable: Term,
    used: list[tuple[_Slot, Term]],
    names: list[Term],
    scope: Scope,
) -> list[Term]:
    domain = enclosing(variable.args[0])
    inner = scope.setting.scope()
    for each in universal.variables:
        inner = inner.with_variable(each)
    claim = implies(universal.premise, universal.body)
    patterns = list(_slots([claim, inner.condition(universal.body)]))
    values: dict[Term, None] = {}
    for slot, pattern in patterns:
        line = inner.poly(pattern).linear_in(variable) if variable in pattern.symbols else None
        if line is None or any(
            v in part.term().symbols for part in line for v in universal.variables
        ):
            continue
        for other, argument in used:
            if other == slot and line[0].value is not None:
                values[((Poly.read(argument) - line[1]) * reciprocal(line[0])).term()] = None
    if not values or len(universal.variables) > 1:
        values.update(dict.fromkeys(name for name in names if _may_lie_in(name, domain)))
    if not values and names and domain.op is Op.RANGE and not is_infinite(domain.args[0]):
        values[domain.args[0]] = None
    fitting = (v for v in values if (_is_steady(universal) or not v.random) and _fits(v, domain))
    return list(fitting)[:_MOST_VALUES]


def _fits(value: Term, domain: Term) -> bool:
    return not (holds_integers(domain) and value.op is Op.NUMBER and not is_integer(value))


def _may_lie_in(name: Term, domain: Term) -> bool:
    if name.data.kind not in (Kind.FIXED, Kind.RANDOM) or len(name.args) > 1:
        return False
    own = enclosing(values_of(name))
    if Op.SYMBOL in (own.op, domain.op) and Op.ANYTHING not in (own.op, domain.op):
        return own is domain
    return not name.random and (holds_integers(own) or not holds_integers(domain))


def _slots(formulas: Iterable[Term]) -> Iterator[tuple[_Slot, Term]]:
    for part in {term: None for formula in formulas for term in formula.subterms()}:
        if part.op is Op.APPLY:
            pairs = enumerate(part.args[1:])
            yield from (((part.args[0], place), arg) for place, arg in pairs if not arg.loose)
        elif part.loose:
            continue
        elif part.op is Op.VALUE:
            yield (part.args[0], -1), part.args[1]
        elif part.op is Op.IN and part.args[1].op is Op.SYMBOL:
            yield (part.args[1], 0), part.args[0]
        elif part.op is Op.INDICATOR and part.random and compares_values(part.args[0]):
            gap = difference_of(part.args[0])
            steady = gap.separated(lambda atom: atom.random).get((), Poly.constant(0))
            yield ((gap - steady).term(), -2), (-steady).term()
