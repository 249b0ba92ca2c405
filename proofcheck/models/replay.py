"""The sole judge of a counterexample. It trusts nothing about how the model was built."""

from dataclasses import dataclass, replace

from flint import ctx

from proofcheck.models.closing import closed
from proofcheck.models.evaluate import PRECISIONS, Meter, Run, indices, with_rising_precision
from proofcheck.models.goals import instances, with_witnesses
from proofcheck.models.grounding_laws import LawGrounder
from proofcheck.models.model import Model, Unlisted, is_set
from proofcheck.models.sets import Finite
from proofcheck.models.space import Space
from proofcheck.models.values import (
    CannotTell,
    Label,
    NoValue,
    Undefined,
    Value,
    is_rational,
)
from proofcheck.solvers.smt import Status, solve
from proofcheck.terms.binding import fresh, instance, opened
from proofcheck.terms.build import FALSE, REAL, TRUE, implies, member, negate
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

_GROUNDING_WORK = 20_000


@dataclass(frozen=True)
class Failure:
    """How a claim fails. Outcomes are numbered among those of positive weight."""

    claim: Term  # the instance of the claim, or the part of it, that fails
    outcome: int | None = None  # if it fails at one outcome
    undefined: Term | None = None  # the term that has no value, if that is the fault


def replay(obligation: Obligation, model: Model) -> Failure | None:
    """How the claim fails, if the model certainly meets the hypotheses and refutes it."""
    weights = model.weights
    if not all(is_rational(weight) and weight >= 0 for weight in weights) or sum(weights) != 1:
        return None
    if any(len(column) != len(weights) for column in model.columns.values()):
        return None
    obligation = as_instantiated(obligation, model)
    model = model.finished().reweighted(list(weights))
    try:
        if not with_rising_precision(lambda run: is_well_formed(run, obligation), model):
            return None
        failure = _failure(obligation.claim, model)
        conditions = (*obligation.hypotheses, *map(stays_in_codomain, model.formulas))
        if failure and all(_holds(condition, model) for condition in conditions):
            return failure
    except NoValue:
        pass
    return None


def as_instantiated(obligation: Obligation, model: Model) -> Obligation:
    """With the claim at the model's witnesses, if it has them."""
    witnessed = with_witnesses(obligation)
    has_them = all(symbol.random or symbol in model.values for symbol in witnessed.symbols)
    return witnessed if has_them else obligation


def is_well_formed(run: Run, obligation: Obligation) -> bool:
    """Whether every symbol has a value, in its own domain."""
    return all(
        lies_in_domain(run, symbol) and (not symbol.random or _lists_its_members(run, symbol))
        for symbol in obligation.symbols
    )


def lies_in_domain(run: Run, symbol: Term) -> bool:
    model = run.model
    if is_set(symbol):
        points = model.values.get(symbol)
        return isinstance(points, Finite) and bool(points.members)
    if symbol.random:
        cells = model.members(symbol)
        values = [value for cell in cells for value in model.columns[cell]]
        if symbol.sort is Sort.CONDITION:
            return all(type(value) is bool for value in values)
    elif symbol not in model.values:
        return False
    elif is_empty_function(run, symbol):
        return True
    else:
        values = [model.values[symbol]]
        if symbol.is_function:
            values += [value for cell, value in model.entries.items() if cell[0] is symbol]
    if symbol.args[0].random or not all(map(_is_exact, values)):
        return False
    return all(map(run.value(symbol.args[0]).contains, values))


def is_empty_function(run: Run, symbol: Term) -> bool:
    """With nothing to map into, and nothing to map. The value that a model gives it is not read."""
    if not symbol.is_function or symbol.args[0].random:
        return False
    values = run.value(symbol.args[0]).members
    return values is not None and not values and indices(run, symbol) == []


def stays_in_codomain(function: Term) -> Term:
    """What must be asked of a function of one argument that is given by a formula."""
    codomain, domain = function.args
    value = Term(Op.APPLY, (function, Term(Op.BOUND, (), 0)))
    return TRUE if codomain is REAL else Term(Op.FORALL, (domain, member(value, codomain)))


def _is_exact(value: Value) -> bool:
    return is_rational(value) or type(value) is Label


def _lists_its_members(run: Run, symbol: Term) -> bool:
    cells, expected = run.model.members(symbol), indices(run, symbol)
    if expected is not None:
        return set(cells) == set(expected)
    domains = [run.value(domain) for domain in symbol.args[1:]]
    return bool(cells) and all(
        domain.contains(index)
        for cell in cells
        for domain, index in zip(domains, cell[1], strict=True)
    )


def failure_in(run: Run, claim: Term) -> Failure | None:
    """The first outcome at which the claim is false or undefined. Raises if none is, for sure."""
    doubt = None
    for outcome in run.outcomes_of(claim):
        place = outcome if claim.random else None
        try:
            if not run.value(claim, outcome):
                return Failure(claim, place)
        except Undefined as fault:
            place = place if fault.outcome is None else fault.outcome
            return Failure(claim, place, closed(fault.term, fault.bindings))
        except Unlisted:
            raise
        except CannotTell as reason:
            doubt = reason
    if doubt:
        raise doubt
    return None


def _failure(claim: Term, model: Model) -> Failure | None:
    try:
        return with_rising_precision(lambda run: _narrowed(run, claim), model)
    except CannotTell:
        return Failure(claim) if _solver_shows(claim, model, holds=False) else None


def _narrowed(run: Run, claim: Term) -> Failure | None:
    """The failure of the first conjunct or instance that has one."""
    doubt = None
    for part in instances(run, claim):
        try:
            failure = failure_in(run, part)
        except CannotTell as reason:
            doubt = reason
            continue
        if failure:
            return _past_guards(run, failure)
    if doubt:
        raise doubt
    return None


def _past_guards(run: Run, failure: Failure) -> Failure:
    claim = failure.claim
    if failure.undefined or claim.op not in (Op.IMPLIES, Op.AND):
        return failure
    for part in claim.args[-1:] if claim.op is Op.IMPLIES else claim.args:
        if run.value(part, failure.outcome or 0) is False:
            return _past_guards(run, replace(failure, claim=part))
    return failure


def _holds(hypothesis: Term, model: Model) -> bool:
    try:
        return with_rising_precision(lambda run: failure_in(run, hypothesis) is None, model)
    except CannotTell:
        return _solver_shows(hypothesis, model, holds=True)


class _ModelGrounder(LawGrounder):
    """For one condition in a model without unknowns."""

    generic: Term | None = None

    def lists_enough_of(self, family: Term) -> bool:
        return family is self.generic or super().lists_enough_of(family)


def _solver_shows(condition: Term, model: Model, holds: bool) -> bool:
    """For what evaluation cannot settle: infinite quantifiers, versions, and algebraic ties."""
    grounder = _ModelGrounder(Space.of(model), Meter(_GROUNDING_WORK))
    grounder.generic = _family_read_one_at_a_time(condition)
    with ctx.workprec(PRECISIONS[0]):
        truth = grounder.almost_surely(condition)
    contrary = negate(_with_variables_freed(truth, [])) if holds else truth
    return contrary is FALSE or solve([contrary, *grounder.space.facts]).status is Status.UNSAT


def _with_variables_freed(condition: Term, freed: list[Term]) -> Term:
    """Valid just when the condition is, and far easier for the solver without its quantifiers."""
    if condition.op is Op.FORALL:
        freed.append(fresh(condition.args[0], (condition, *freed)))
        return _with_variables_freed(instance(condition, freed[-1]), freed)
    if condition.op is Op.IMPLIES:
        return implies(condition.args[0], _with_variables_freed(condition.args[1], freed))
    if condition.op in (Op.AND, Op.OR):
        return condition.with_args([_with_variables_freed(arg, freed) for arg in condition.args])
    return condition


def _family_read_one_at_a_time(condition: Term) -> Term | None:
    """X, for `forall i: ...` that speaks of the law of `X_i` and of nothing else that is random."""
    families = [symbol for symbol in condition.symbols if symbol.random]
    if condition.op is not Op.FORALL or condition.random or len(families) != 1:
        return None
    index, body = opened(condition)
    uses = (
        part
        for part in (*condition.args[0].subterms(), *body.subterms())
        if families[0] in part.args
    )
    return families[0] if all(use.args == (families[0], index) for use in uses) else None
