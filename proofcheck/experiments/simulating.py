"""Estimates and samples from a model that its hypotheses specify in full."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from proofcheck.experiments.arrays import Array
from proofcheck.experiments.evaluating import exact_value, read_value, seems_defined
from proofcheck.experiments.formulas import computable
from proofcheck.experiments.planning import Plan
from proofcheck.experiments.sampling import Functions, Sampler, with_labels
from proofcheck.experiments.setting import Setting
from proofcheck.experiments.specifying import specified
from proofcheck.experiments.statistics import Statistic
from proofcheck.language.syntax import suggestion
from proofcheck.language.types import expansion, is_numeric, type_of
from proofcheck.results.experiments import FEWEST_SAMPLES, MOST_SAMPLES, ExperimentError, Simulation
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.sets import values_of
from proofcheck.terms.term import Sort, Term
from proofcheck.terms.unfold import unfold

_SIZES_A_DECADE = 8


def simulate_in(
    setting: Setting, expression: str, samples: int, seed: int, functions: Functions
) -> Simulation:
    _require_count(samples, FEWEST_SAMPLES)
    written = read_value(setting, expression)
    _require_estimable(written)
    (term,), sampler = _begin(setting, [written], seed, functions)
    statistic = Statistic(term, sampler.plan, expansion(written).op is Op.PROBABILITY)
    statistic.sample(sampler, samples)
    evaluation = exact_value(written, setting.context)
    # A sample has a mean even where the law has none.
    is_in_doubt = not (evaluation.exact or seems_defined(written, setting.context))
    history = tuple(statistic.estimates(_sizes(samples)))
    if not history or history[-1].samples < samples:
        raise ExperimentError(
            "the sample gives no estimate: a condition was met too rarely, "
            "or a term was undefined or too large at some outcome"
        )
    exact = evaluation if evaluation.exact else None
    laws = tuple(sampler.plan.descriptions())
    found = Simulation(evaluation.expression, seed, history[-1], exact, laws, history=history)
    return replace(found, notes=tuple(_notes(found, term, is_in_doubt)))


def sample_in(
    setting: Setting, expressions: Sequence[str], samples: int, seed: int, functions: Functions
) -> list[Array]:
    _require_count(samples, 1)
    written = [read_value(setting, expression) for expression in expressions]
    terms, sampler = _begin(setting, written, seed, functions)
    terms = tuple(computable(term, sampler.plan.context) for term in terms)
    sampler.plan.cover(terms)
    columns = sampler.columns(terms, samples)
    return [
        with_labels(values_of(term), column) for term, column in zip(terms, columns, strict=True)
    ]


def _require_count(samples: int, fewest: int) -> None:
    if not fewest <= samples <= MOST_SAMPLES:
        raise ExperimentError(f"the number of samples must be from {fewest} to {MOST_SAMPLES}")


def _require_estimable(term: Term) -> None:
    text, is_condition = show(term), term.sort is Sort.CONDITION
    if term.random and term.sort is not Sort.SET:
        wanted = f"P({text})" if is_condition else f"E[{text}]"
        raise ExperimentError(f"{text} is random: ask for a number such as {wanted}")
    if term.sort is not Sort.VALUE or not is_numeric(type_of(term), ()):
        why = "; a sample decides no claim, so use `check`" if is_condition else ""
        raise ExperimentError(f"{text} is not a number{why}")


def _begin(
    setting: Setting, written: Sequence[Term], seed: int, functions: Functions
) -> tuple[tuple[Term, ...], Sampler]:
    if seed < 0:
        raise ExperimentError("the seed cannot be negative")
    if setting.context.outcome:
        raise ExperimentError(
            "this place is under a random supposition: condition with `|` instead"
        )
    named = {_function_name(setting, name): function for name, function in functions.items()}
    terms, context = specified([*map(unfold, written)], setting.context, named)
    return terms, Sampler(Plan(context), named, np.random.default_rng(seed))


def _function_name(setting: Setting, name: str) -> str:
    declared = setting.scope.declared.items()
    fixed = {n: m for n, m in declared if isinstance(m, Term) and m.is_function and not m.random}
    if name not in fixed:
        raise ExperimentError(
            f"`{name}` is not a function declared by `fix`{suggestion(name, fixed)}"
        )
    equations = (h.term for h in setting.context.hypotheses if h.written)
    if any(fixed[name] in term.symbols and not _has_variables(term) for term in equations):
        raise ExperimentError(
            f"a hypothesis says what `{name}` is like, and a callable cannot be held to that"
        )
    return name


def _has_variables(term: Term) -> bool:
    return any(symbol.random for symbol in term.symbols)


def _sizes(samples: int) -> list[int]:
    count = 1 + round(_SIZES_A_DECADE * np.log10(samples / FEWEST_SAMPLES))
    return sorted({samples, *map(round, np.geomspace(FEWEST_SAMPLES, samples, count).tolist())})


def _notes(simulation: Simulation, term: Term, is_in_doubt: bool) -> Iterator[str]:
    estimate, exact = simulation.estimate, simulation.exact
    slack = 1e-9 * abs(estimate.value)
    if exact and exact.number is not None:
        miss = max(estimate.low - exact.number, exact.number - estimate.high) - slack
        if miss > estimate.high - estimate.low:
            yield (
                "the estimate is too far from the exact value to be trusted: "
                "rare outcomes may carry the value, or rounding may have changed it"
            )
        elif miss > 0:
            yield "the interval misses the exact value, as it should about one time in 20"
    elif estimate.high - estimate.low <= slack:
        yield "the sample did not vary, so the interval says nothing of rarer outcomes"
    if is_in_doubt:
        yield "the checker could not tell if it is defined, and a sample cannot show that"
    if term.contains(Op.CHOICE):
        yield "where maximisers or minimisers tie, the first was picked"
