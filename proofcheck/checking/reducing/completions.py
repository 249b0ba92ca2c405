"""Choices for what an obligation leaves open, made so that its terms have closed forms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product

from flint import fmpq

from proofcheck.checking.definitions import without_definitions
from proofcheck.checking.reducing.generation import (
    Draw,
    draws_in,
    is_a_large_sample,
    split_up,
    subjects_of,
)
from proofcheck.models.evaluate import plain_value
from proofcheck.proving.calculus.analysis import is_infinitary
from proofcheck.proving.dependence import family_of
from proofcheck.terms.binding import bind, define_function, fresh, substitute
from proofcheck.terms.build import (
    HALF,
    ONE,
    POSITIVE,
    REAL,
    TWO,
    UNCONDITIONAL,
    ZERO,
    add,
    div,
    eq,
    exp,
    expect,
    gt,
    if_else,
    indicator,
    interval,
    make,
    member,
    mul,
    neg,
    number,
    power,
    sub,
)
from proofcheck.terms.definedness import defined
from proofcheck.terms.laws import support
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.sets import holds_integers, is_finite, listed, values_of
from proofcheck.terms.term import Kind, Sort, Term

_VALUES = tuple(map(fmpq, (2, 3, 1, 4, 5, 0, -1, -2, 10, 30)))
_FRACTIONS = (fmpq(1, 3), fmpq(3, 4), fmpq(1, 2), fmpq(1, 10), fmpq(-1, 2))
_MOST_TRIED = 200
_MOST_COUPLED = 3


@dataclass(frozen=True)
class Completion:
    """Each of its models is, with these values, a model of the obligation that it came from."""

    obligation: Obligation
    values: tuple[tuple[str, str], ...] = ()

    def defining(self, equations: Sequence[Term]) -> "Completion":
        stated = Obligation((*equations, *self.obligation.hypotheses), self.obligation.claim)
        obligation, removed = without_definitions(stated)
        shown = ((show(name), show(value)) for name, value in removed)
        return Completion(obligation, (*self.values, *shown))

    def putting(self, variable: Term, value: Term, without: Term | None = None) -> "Completion":
        """A random term for a variable or a whole family, less a hypothesis that it meets."""

        def change(term: Term) -> Term:
            if variable.op is Op.SYMBOL and variable.args[1:]:
                return define_function(
                    term, variable, lambda *index: _member(variable, index, value)
                )
            return substitute(term, {variable: value})

        kept = [h for h in split_up(self.obligation.hypotheses) if h is not without]
        own = [defined(without)] if without else []
        if variable.sort is Sort.VALUE:
            own.append(member(value, values_of(variable)))
        obligation = Obligation(tuple(map(change, (*own, *kept))), change(self.obligation.claim))
        return Completion(obligation, (*self.values, (show(variable), show(value))))


def _member(family: Term, indices: Sequence[Term], value: Term) -> Term:
    return if_else(member(indices[0], family.args[1]), value, div(ZERO, ZERO))


def with_equations_solved(completion: Completion) -> Completion:
    """Put `X + Y` for Z, where `Z = X + Y` is assumed and Z has no law of its own."""
    hypotheses = split_up(completion.obligation.hypotheses)
    drawn = subjects_of(draws_in(hypotheses))
    for equation in (h for h in hypotheses if h.op in (Op.EQ, Op.IFF) and h.random):
        for name, value in (equation.args, equation.args[::-1]):
            is_free = name.op is Op.SYMBOL and name.random and name not in (*drawn, *value.symbols)
            if is_free and not drawn.isdisjoint(value.symbols):
                return with_equations_solved(completion.putting(name, value, without=equation))
    return completion


def with_samples_drawn(completion: Completion) -> Completion:
    """Give each large iid family that has no law a named one, with its parameters left open."""
    obligation = completion.obligation
    hypotheses = split_up(obligation.hypotheses)
    drawn = {draw.subject for draw in draws_in(hypotheses)}
    laws: list[Term] = []
    for family in (h.args[0] for h in hypotheses if h.op is Op.IID):
        is_of_numbers = family.sort is Sort.VALUE and len(family.args) == 2
        if is_of_numbers and is_a_large_sample(family) and family not in drawn:
            first = make(Op.APPLY, family, family.args[1].args[0])
            laws.append(make(Op.DISTRIBUTED, first, _some_law(family), UNCONDITIONAL))
    return Completion(
        Obligation((*obligation.hypotheses, *laws), obligation.claim), completion.values
    )


def _some_law(family: Term) -> Term:
    """Whether it fits the family's domain is checked with the other hypotheses."""

    def parameter(role: str, domain: Term) -> Term:
        name = family.data._replace(text=f"{role}_{family.data.text}", kind=Kind.FIXED)
        return Term(Op.SYMBOL, (domain,), name)

    if family.args[0] is REAL:
        return Term(Op.LAW, (parameter("mean", REAL), parameter("var", POSITIVE)), "Normal")
    return Term(Op.LAW, (parameter("p", interval(ZERO, ONE)),), "Bernoulli")


def couplings(completion: Completion) -> Iterator[Completion]:
    """Ways to make variables depend on each other. Hypotheses may yet rule them out."""
    obligation = completion.obligation
    draws = draws_in(split_up(obligation.hypotheses))
    roots = [d for d in draws if not d.parents and family_of(d.subject) not in d.law.symbols]
    single = [draw for draw in roots if draw.subject.op is Op.APPLY or not draw.subject.args[1:]]
    for this, that in islice(combinations(single, 2), _MOST_COUPLED):
        for value in _copies(this, that.law) if _is_read_by_name(that.subject, obligation) else ():
            yield completion.putting(that.subject, value, without=that.source)
    for draw in (draw for draw in roots if draw not in single and draw.source.op is Op.FORALL):
        if not draw.law.is_local and len(draw.subject.args) == 2:
            alike = _all_alike(completion, draw)
            # What is said of the family as a whole, such as `iid(X)`, cannot be rewritten.
            if draw.subject not in alike.obligation.symbols:
                yield alike
    drawn = subjects_of(draws)
    free = [s for s in obligation.claim.symbols if s.random and s not in drawn and not s.args[1:]]
    for draw, name in islice(product(single, free), _MOST_COUPLED):
        is_high = gt(draw.subject, expect(draw.subject))
        if name.data.kind is Kind.EVENT:
            yield completion.putting(name, is_high)
        elif name.data.kind is Kind.RANDOM:
            few = listed(values_of(name))
            value = if_else(is_high, few[-1], few[0]) if few else draw.subject
            yield completion.putting(name, value)


def _is_read_by_name(variable: Term, obligation: Obligation) -> bool:
    """Whether replacing it replaces every use. A family's member may be read through an index."""
    if variable.op is not Op.APPLY:
        return True
    whole = make(Op.TUPLE, obligation.claim, *obligation.hypotheses)
    family = variable.args[0]
    members = (p for p in whole.subterms() if p.op is Op.APPLY and p.args[0] is family)
    numbered = [m for m in members if all(index.op is Op.NUMBER for index in m.args[1:])]
    named = numbered if variable in numbered else [variable]
    return family not in substitute(whole, dict.fromkeys(named, ZERO)).symbols


def _copies(draw: Draw, law: Term) -> Iterator[Term]:
    """Functions of the drawn variable that have the law."""
    x, own = draw.subject, draw.law
    if own is law:
        yield x
    if own.data == law.data == "Normal":
        step = mul(power(div(law.args[1], own.args[1]), HALF), sub(x, own.args[0]))
        yield from [sub(law.args[0], step), add(law.args[0], step)][: 1 if own is law else 2]
    elif own.data == law.data == "Uniform":
        stretch = div(sub(*law.args), sub(*own.args))
        yield sub(law.args[1], mul(stretch, sub(x, own.args[0])))
    elif own.data == law.data == "Exponential" and own is not law:
        yield mul(div(*own.args, *law.args), x)


def _all_alike(completion: Completion, draw: Draw) -> Completion:
    family, obligation = draw.subject, completion.obligation
    one = Term(Op.SYMBOL, (support(draw.law),), family.data._replace(text=f"{family.data.text}'"))
    law = make(Op.DISTRIBUTED, one, draw.law, UNCONDITIONAL)
    widened = Obligation((law, *obligation.hypotheses), obligation.claim)
    return Completion(widened, completion.values).putting(family, one, without=draw.source)


def formulas(completion: Completion) -> Iterator[Completion]:
    """For functions that are integrated, differentiated, summed or applied to drawn variables."""
    obligation = completion.obligation
    drawn = subjects_of(draws_in(split_up(obligation.hypotheses)))
    parts = [p for root in (obligation.claim, *obligation.hypotheses) for p in root.subterms()]
    wholes = [
        part
        for part in parts
        if is_infinitary(part) or (part.op is Op.APPLY and not drawn.isdisjoint(part.symbols))
    ]
    names = {s: None for whole in wholes for s in whole.symbols if s.args[1:] and not s.random}
    functions = [name for name in names if not all(map(is_finite, name.args[1:]))]
    if not functions:
        yield completion
        return
    for round_ in range(4):
        yield completion.defining([_formula(f, round_, k) for k, f in enumerate(functions)])


def _formula(function: Term, round_: int, place: int) -> Term:
    variables: list[Term] = []
    for domain in function.args[1:]:
        variables.append(fresh(domain, (function, *variables)))
    x = add(*(mul(number(k + 1), variable) for k, variable in enumerate(variables)))
    codomain, weight = function.args[0], number(place + 1)
    if few := listed(codomain):
        value = if_else(gt(x, number(fmpq(round_ + place, 2))), few[-1], few[0])
    elif holds_integers(function.args[1]):
        ratio = number(fmpq(1, place + 2))
        shapes = (power(ratio, x), div(ONE, add(x, weight)), mul(x, power(ratio, x)), ONE)
        value = shapes[round_]
    else:
        bump = mul(indicator(gt(x, ZERO)), exp(neg(mul(weight, x))))
        shapes = (
            add(power(x, TWO), weight),
            mul(weight, x),
            bump,
            div(ONE, add(weight, power(x, 2))),
        )
        value = shapes[round_]
    equation = eq(make(Op.APPLY, function, *variables), value)
    for variable in reversed(variables):
        equation = bind(Op.FORALL, variable, variable.args[0], equation)
    return equation


def small_values(completion: Completion, count: int) -> Iterator[Completion]:
    """Values for the integer parameters alone, and then for all of them."""
    obligation = completion.obligation
    names = [
        name
        for name in obligation.symbols
        if name.data.kind is Kind.FIXED and not name.args[1:]
        if name.args[0].op in (Op.INTERVAL, Op.RANGE, Op.SET)
    ]
    counts = [name for name in names if holds_integers(name.args[0])]
    for chosen in filter(None, dict.fromkeys([tuple(counts), tuple(names)])):
        conditions = [member(name, name.args[0]) for name in chosen]
        conditions += [h for h in split_up(obligation.hypotheses) if set(h.symbols) <= set(chosen)]
        fitting = (values for values in _assignments(chosen) if _may_hold(conditions, values))
        for values in islice(fitting, count):
            yield completion.defining([eq(name, number(value)) for name, value in values.items()])


def _assignments(names: Sequence[Term]) -> Iterator[dict[Term, fmpq]]:
    """Neighbours get different values, since equal ones hide many slips."""
    options = []
    for name in names:
        usual = (
            _VALUES if holds_integers(name.args[0]) else (*_VALUES[:2], *_FRACTIONS, *_VALUES[2:])
        )
        inside = [v for v in usual if _may_hold([member(name, name.args[0])], {name: v})]
        options.append(inside or list(usual))
    for turn, stride in islice(product(range(1, 21), range(10)), _MOST_TRIED):
        yield {
            name: values[(stride + turn * place) % len(values)]
            for place, (name, values) in enumerate(zip(names, options, strict=True))
        }


def _may_hold(conditions: Sequence[Term], values: dict[Term, fmpq]) -> bool:
    numerals = {name: number(value) for name, value in values.items()}
    return all(plain_value(substitute(each, numerals)) is not False for each in conditions)
