"""Turning a solver's answer about an `Instance` into a model that replay accepts."""

from collections.abc import Iterator, Sequence

from proofcheck.models.arithmetic import rounded
from proofcheck.models.corners import corners
from proofcheck.models.evaluate import Meter, Run
from proofcheck.models.folding import is_constant, ordered
from proofcheck.models.identities import without_identities
from proofcheck.models.model import Model
from proofcheck.models.replay import replay
from proofcheck.models.sets import Finite
from proofcheck.models.shapes import Instance
from proofcheck.models.values import NoValue, Value, as_term, as_value, tidy
from proofcheck.solvers.smt import Answer, Status, solve
from proofcheck.terms.build import FALSE, TRUE, ZERO, eq, negate, number
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

_RETRIES = 4
_MOST_NONLINEAR_UNKNOWNS = 22  # past this the solver nearly always runs out of budget


def attack(instance: Instance) -> tuple[Status, Model | None]:
    """Whether the claim can fail on the instance, as the solver sees it, and a replayed model."""
    if FALSE in instance.formulas:
        return Status.UNSAT, None
    constants = list(instance.space.scalars.values())
    claim = without_identities(instance.claim, instance.formulas, constants)
    if claim is TRUE:
        return Status.UNSAT, None
    formulas = [negate(claim), *instance.formulas]
    cases = corners(instance.space, claim, instance.formulas) or []
    if cases and all(_fails_nowhere(formulas, case) for case in cases):
        return Status.UNSAT, None
    if _is_beyond_the_solver(formulas):
        return Status.UNKNOWN, None
    weights = instance.space.weights()
    wanted = _wanted(instance, weights)
    first = answer = solve(formulas, wanted=wanted)
    # A value of probability zero leaves conditionals open, and replay rejects what leans on that.
    positive = [ordered(Op.GT, weight, ZERO) for weight in weights]
    for _ in range(_RETRIES):
        if answer.status is not Status.SAT:
            break
        for model in _models(instance, weights, answer):
            if replay(instance.obligation, model):
                return Status.SAT, model
        if not answer.exact:
            formulas += _pinned(answer)
        elif len(positive) > 1:
            formulas, positive = formulas + positive, []
        else:
            break
        answer = solve(formulas, wanted=wanted)
    return first.status, None


def _fails_nowhere(formulas: list[Term], corner: list[Term]) -> bool:
    there = formulas + corner
    return not _is_beyond_the_solver(there) and solve(there).status is Status.UNSAT


def _is_beyond_the_solver(formulas: list[Term]) -> bool:
    whole = Term(Op.AND, tuple(formulas))
    return sum(not symbol.random for symbol in whole.symbols) > _MOST_NONLINEAR_UNKNOWNS and any(
        part.op in (Op.POW, Op.DIV)
        or (part.op is Op.MUL and sum(arg.op is not Op.NUMBER for arg in part.args) > 1)
        for part in whole.subterms()
    )


def _wanted(instance: Instance, weights: list[Term]) -> list[Term]:
    space = instance.space
    tables = [*space.entries.items(), *space.choices.items()]
    terms = [
        *(name for name in space.unknowns.values() if not name.is_function),
        *weights,
        *space.scalars.values(),
        *(value for column in space.columns.values() for value in column),
        *(term for (_, arguments), value in tables for term in (*arguments, value)),
    ]
    return list({part: None for term in dict.fromkeys(terms) for part in _readable(term)})


def _readable(term: Term) -> Iterator[Term]:
    """The solver has no names for labels, so a choice among them is read by its conditions."""
    if term.op is Op.IF:
        for arg in term.args:
            yield from _readable(arg)
    elif not is_constant(term):
        yield term


def _pinned(answer: Answer) -> list[Term]:
    """Some unknown that came out irrational, moved to a rational, for the others to make up for."""
    for term, value in answer.values.items():
        if term.op is Op.SYMBOL and value.q > 10**20:
            scale = 10 ** (1 + len(str((1 / abs(value)).floor())))
            return [eq(term, number(rounded(value, scale)))]
    return [FALSE]


def _models(instance: Instance, weights: list[Term], answer: Answer) -> Iterator[Model]:
    """The answer as a model, with a few choices of what functions are off their tables."""
    space = instance.space

    def read(term: Term) -> Value:
        if term in space.owners:
            return space.sets[space.owners[term]].index(term) + 1
        if is_constant(term):
            return as_value(term)
        if term.op is Op.IF:
            return read(term.args[1] if read(term.args[0]) else term.args[2])
        value = answer.values[term]
        return bool(value) if term.sort is Sort.CONDITION else tidy(value)

    def read_all(terms: Sequence[Term]) -> tuple[Value, ...]:
        return tuple(map(read, terms))

    model = Model(weights=read_all(weights))
    model.values = {symbol: Finite(read_all(points)) for symbol, points in space.sets.items()}
    model.values |= {symbol: read(value) for symbol, value in space.scalars.items()}
    model.entries = {(f, read_all(at)): read(value) for (f, at), value in space.entries.items()}
    model.choices = {(f, read_all(at)): read(value) for (f, at), value in space.choices.items()}
    for (symbol, arguments), column in space.columns.items():
        model.columns[symbol, read_all([*map(as_term, arguments)])] = read_all(column)
    if any(weight < 0 for weight in model.weights) or sum(model.weights) != 1:
        return
    model = model.reweighted(list(model.weights))
    functions = [s for s in instance.obligation.symbols if s.is_function and not s.random]
    is_probed = any(
        part.contains(Op.FORALL, Op.EXISTS) for part in (instance.claim, *instance.formulas)
    )
    for place in (0, -1, 1) if functions and is_probed else (0,):
        model = model.copy()
        for function in functions:
            try:
                codomain = Run(model, Meter()).value(function.args[0])
                options = [*(codomain.members or codomain.likely_members())[:2]]
            except NoValue:
                return
            options += [value for cell, value in model.entries.items() if cell[0] is function]
            if not options:
                return
            model.values[function] = options[place % len(options)]
        yield model
