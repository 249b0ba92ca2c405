"""Hypotheses about infinite laws, read as a recipe for drawing the variables that have them.

All other random variables are drawn first, from a finite model. Each drawn variable is then
independent of everything before it, given its parents.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.dependence import conditioned_on, family_of, is_function_of
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import prove
from proofcheck.terms.binding import bind, fresh, is_family_member, opened, random_variables
from proofcheck.terms.build import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    REAL,
    TRUE,
    UNCONDITIONAL,
    ZERO,
    conjuncts,
    eq,
    given,
    indicator,
    make,
    member,
    sub,
)
from proofcheck.terms.definedness import defined, pinned_values
from proofcheck.terms.laws import is_discrete, support
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import ABOUT_LAWS, Op
from proofcheck.terms.sets import is_finite, listed, rational_value, values_of
from proofcheck.terms.term import Term

_MOST_VALUES = 2_000
_MOST_MEMBERS = 10  # of a family, whose joint law has at least 2 to that power outcomes


@dataclass(frozen=True)
class Draw:
    subject: Term  # a variable, a member of a family, or a whole family
    law: Term
    parents: tuple[Term, ...]
    statement: Term  # a DISTRIBUTED, perhaps for all indices or all values of the parents
    source: Term  # the hypothesis that it stands for


@dataclass(frozen=True)
class Recipe:
    draws: tuple[Draw, ...]  # parents first
    stated: tuple[Term, ...]  # what the hypotheses say of the drawn variables' laws
    chosen: tuple[Term, ...]  # the independence that the recipe adds
    others: tuple[Term, ...]  # the hypotheses that are still to be met

    @property
    def symbols(self) -> frozenset[Term]:
        return subjects_of(self.draws)


def subjects_of(draws: Iterable[Draw]) -> frozenset[Term]:
    """The symbols that they draw, a family standing for its members."""
    return frozenset(family_of(draw.subject) for draw in draws)


def is_vast(law: Term) -> bool:
    return not is_finite(support(law)) or _length(support(law)) > _MOST_VALUES


def is_a_large_sample(variable: Term) -> bool:
    return variable.is_function and _length(variable.args[1]) > _MOST_MEMBERS


def _length(domain: Term) -> int:
    """0 unless it is a range between numerals."""
    span = rational_value(sub(*reversed(domain.args))) if domain.op is Op.RANGE else None
    return 0 if span is None else int(span) + 1


def split_up(hypotheses: Sequence[Term]) -> list[Term]:
    """As many hypotheses as can be, so that those free of calculus can be told from the rest."""

    def parts(hypothesis: Term) -> Iterator[Term]:
        for part in conjuncts(hypothesis):
            if part.op in (Op.DEFINED, Op.SURELY):
                yield from parts(defined(part.args[0]) if part.op is Op.DEFINED else part.args[0])
            elif part.op is Op.FORALL and part.contains(Op.DISTRIBUTED):
                index, body = opened(part)
                yield from (bind(Op.FORALL, index, part.args[0], each) for each in parts(body))
            else:
                yield part

    return list(dict.fromkeys(part for each in hypotheses for part in parts(each)))


def draws_in(hypotheses: Sequence[Term]) -> list[Draw]:
    """Those too large to list, and those that depend on them; for each subject, the first."""
    found: dict[Term, Draw] = {}
    candidates = [draw for each in hypotheses if (draw := _as_draw(each, hypotheses))]
    for _ in candidates:
        for draw in candidates:
            drawn = subjects_of(found.values())
            follows = any(not drawn.isdisjoint(parent.symbols) for parent in draw.parents)
            if follows or is_vast(draw.law) or is_a_large_sample(draw.subject):
                found.setdefault(draw.subject, draw)
    return list(found.values())


def _as_draw(hypothesis: Term, hypotheses: Sequence[Term]) -> Draw | None:
    index, body = opened(hypothesis) if hypothesis.op is Op.FORALL else (None, hypothesis)
    statement = body if body.op is Op.DISTRIBUTED else _as_a_coin(body)
    if statement is None:
        return None
    subject, law, conditions = statement.args
    if random_variables(subject) != (subject,) or any(
        c.op is not Op.VALUE for c in conditions.args
    ):
        return None
    if index is not None and index in subject.symbols:
        family = subject.args[0]
        if subject.args[1:] != (index,) or family.args[1] is not index.args[0] or conditions.args:
            return None
        subject = family
    elif index is not None and list(pinned_values(conditions).values()) != [index]:
        return None
    elif is_family_member(subject) and make(Op.IID, subject.args[0]) in hypotheses:
        if conditions.args:
            return None
        subject = subject.args[0]
    if index is not None:
        statement = bind(Op.FORALL, index, index.args[0], statement)
    return Draw(subject, law, conditioned_on(conditions), statement, hypothesis)


def _as_a_coin(equation: Term) -> Term | None:
    """`P(Y = 1 | T) = f(T)`, for a Y that is 0 or 1, gives the whole conditional law."""
    for chance, value in (equation.args, equation.args[::-1]) if equation.op is Op.EQ else ():
        if chance.op is not Op.EXPECT or value.contains(Op.EXPECT):
            continue
        for coin in random_variables(chance.args[0]):
            is_coin = set(listed(values_of(coin)) or ()) == {ZERO, ONE}
            if is_coin and chance.args[0] in (coin, indicator(eq(coin, ONE))):
                law = Term(Op.LAW, (value,), "Bernoulli")
                return make(Op.DISTRIBUTED, coin, law, chance.args[1])
    return None


def recipe_for(obligation: Obligation) -> Recipe | None:
    """None if the hypotheses may forbid drawing the variables in this way."""
    hypotheses = split_up(obligation.hypotheses)
    draws = _parents_first(draws_in(hypotheses))
    if draws is None:
        return None
    drawn = subjects_of(draws)
    stated, others = [draw.statement for draw in draws], []
    for draw in draws:
        others += [defined(draw.statement), _fits_its_domain(draw)]
    finite = [name for name in obligation.symbols if name.random and name not in drawn]
    chosen = _independence(draws, finite)
    for hypothesis in hypotheses:
        if any(hypothesis is draw.source for draw in draws):
            continue
        if drawn.isdisjoint(hypothesis.symbols) or not hypothesis.contains(*ABOUT_LAWS):
            others.append(hypothesis)
        elif _is_another_branch(hypothesis, draws, stated):
            stated.append(hypothesis)
            others.append(defined(hypothesis))
        elif (left := _left_to_meet(hypothesis, draws, (*stated, *chosen))) is not None:
            stated.append(hypothesis)
            others.append(left)
        else:
            return None
    return Recipe(tuple(draws), tuple(stated), tuple(chosen), tuple(split_up(others)))


def _parents_first(draws: list[Draw]) -> list[Draw] | None:
    if any(
        d.subject.op is Op.APPLY and d.subject.args[0] is e.subject for d in draws for e in draws
    ):
        return None
    indices = [i for d in draws if d.subject.op is Op.APPLY for i in d.subject.args[1:]]
    if len(indices) > 1 and any(index.op is not Op.NUMBER for index in indices):
        return None  # two members could be one
    ordered: list[Draw] = []
    while waiting := [draw for draw in draws if draw not in ordered]:
        later = subjects_of(waiting)
        # A law that speaks of its own subject, as `Normal(E[X] + c, 1)` may, is an equation.
        ready = [
            d for d in waiting if all(later.isdisjoint(p.symbols) for p in (*d.parents, d.law))
        ]
        if not ready or not all(is_function_of(d.law, set(d.parents)) for d in ready):
            return None
        ordered += ready
    return ordered


def _varies(term: Term) -> bool:
    """With the outcome, or with the index of a family."""
    return term.random or term.is_local


def _fits_its_domain(draw: Draw) -> Term:
    declared, values = values_of(draw.subject), support(draw.law)
    if (
        declared is REAL
        or declared is values
        or (draw.law.data == "Bernoulli" and ({ZERO, ONE} <= set(listed(declared) or ())))
    ):
        return TRUE
    if _varies(values) and values.op in (Op.RANGE, Op.INTERVAL):
        ends = zip(values.args, (MINUS_INFINITY, INFINITY), strict=True)
        values = values.with_args([widest if _varies(end) else end for end, widest in ends])
    if _varies(values):
        return FALSE
    if not is_discrete(draw.law):
        values = Term(Op.INTERVAL, values.args, (False, False))
    value = fresh(values, [declared])
    return bind(Op.FORALL, value, values, member(value, declared))


def _independence(draws: Sequence[Draw], finite: Sequence[Term]) -> list[Term]:
    roots = [draw.subject for draw in draws if not draw.parents]
    groups = [
        make(Op.TUPLE, *group) for group in ([finite] if finite else []) + [[r] for r in roots]
    ]
    facts = [make(Op.INDEPENDENT, UNCONDITIONAL, *groups)] if len(groups) > 1 else []
    facts += [make(Op.INDEPENDENT_FAMILY, r) for r in roots if r.op is Op.SYMBOL and r.args[1:]]
    earlier = [*finite, *roots]
    for draw in (draw for draw in draws if draw.parents):
        sides = (make(Op.TUPLE, draw.subject), make(Op.TUPLE, *earlier))
        facts.append(make(Op.INDEPENDENT, given(*draw.parents), *sides))
        earlier.append(draw.subject)
    return facts


def _is_another_branch(hypothesis: Term, draws: Sequence[Draw], stated: Sequence[Term]) -> bool:
    """As `Y | Z = 1 ~ ...` is beside `Y | Z = 0 ~ ...`."""
    if hypothesis.op is not Op.DISTRIBUTED:
        return False
    subject, law, conditions = hypothesis.args
    pins = pinned_values(conditions)
    earlier = [s for s in stated if s.op is Op.DISTRIBUTED and s.args[0] is subject]
    tables = [pins, *(pinned_values(other.args[2]) for other in earlier)]
    return (
        any(
            d.subject is subject and d.parents == tuple(pins) and d.source in earlier for d in draws
        )
        and len(pins) == len(conditions.args)
        and values_of(subject) in (REAL, support(law))
        and all(table.keys() == pins.keys() for table in tables)
        and all(v.op in (Op.NUMBER, Op.LABEL) for table in tables for v in table.values())
        and pins not in tables[1:]
    )


def _left_to_meet(hypothesis: Term, draws: Sequence[Draw], facts: tuple[Term, ...]) -> Term | None:
    """What a hypothesis on the laws of drawn variables still asks of the others."""
    roots = {draw.subject: draw for draw in draws if not draw.parents}
    drawn = subjects_of(draws)
    if hypothesis.op in (Op.IID, Op.INDEPENDENT_FAMILY) and hypothesis.args[0] in roots:
        varies = _varies(roots[hypothesis.args[0]].law)
        return None if varies and hypothesis.op is Op.IID else TRUE
    if hypothesis.op is Op.INDEPENDENT and hypothesis.args[0] is UNCONDITIONAL:
        parts = hypothesis.args[1:]
        kept = [part for part in parts if drawn.isdisjoint(part.symbols)]
        own = [value for part in parts if part not in kept for value in part.args]
        if set(own) <= set(roots) and len(set(own)) == len(own):
            return make(Op.INDEPENDENT, UNCONDITIONAL, *kept) if kept[1:] else defined(hypothesis)
    is_met = prove(Obligation(facts, hypothesis), EVERY_RULE, Cost.LOW).proved
    return defined(hypothesis) if is_met else None
