"""A value or a simulation in words, and the chart of how an estimate settles."""

from collections.abc import Iterator
from math import floor, log10

from proofcheck.report.charts import ORANGE, Axis, Band, Chart, Line, Mark, Reference
from proofcheck.results.experiments import Estimate, Evaluation, Simulation

_LONGEST_EXACT = 60  # characters of an exact value that is shown beside an estimate
_MOST_DIGITS = 10
_TICKS = [(1e2, "100"), (1e3, "1k"), (1e4, "10k"), (1e5, "100k"), (1e6, "1M"), (1e7, "10M")]


def evaluation_text(evaluation: Evaluation) -> Iterator[str]:
    expression, value = evaluation.expression.text, evaluation.value.text
    if value in ("true", "false"):
        yield f"{expression} is {value}"
    else:
        yield " = ".join(dict.fromkeys([expression, value])) + _decimal(evaluation)
    yield from (f"  {label}: {fact}" for label, fact in evaluation_facts(evaluation))


def evaluation_facts(evaluation: Evaluation) -> Iterator[tuple[str, str]]:
    yield from (("provided", proviso) for proviso in evaluation.provided)
    if not evaluation.exact:
        yield "no exact value", evaluation.note


def _decimal(evaluation: Evaluation) -> str:
    if evaluation.decimal in (None, evaluation.expression.text):
        return ""
    return f" {'~=' if evaluation.rounded else '='} {evaluation.decimal}"


def simulation_text(simulation: Simulation) -> Iterator[str]:
    yield simulation.expression.text
    yield from (f"  {label + ':':<10}{fact}" for label, fact in simulation_facts(simulation))


def simulation_facts(simulation: Simulation) -> Iterator[tuple[str, str]]:
    value, low, high = _rounded(simulation.estimate)
    yield "estimate", f"{value}, with the 95% interval [{low}, {high}]"
    if (exact := simulation.exact) is None:
        yield "exact", "none was proved"
    elif len(exact.value.text) > _LONGEST_EXACT and exact.decimal:
        yield "exact", f"about {exact.decimal}"
    else:
        yield "exact", exact.value.text + _decimal(exact)
    yield "samples", f"{simulation.estimate.samples}, with the seed {simulation.seed}"
    yield from (("drawn", law) for law in simulation.laws)
    yield from (("note", note) for note in simulation.notes)


def _rounded(estimate: Estimate) -> list[str]:
    """To the second digit of the interval's width."""
    values = estimate.value, estimate.low, estimate.high
    width, size = estimate.high - estimate.low, max(map(abs, values))
    if width <= size / 10**_MOST_DIGITS:
        return [f"{value:.{_MOST_DIGITS}g}" for value in values]
    last = floor(log10(width)) - 1
    if abs(last) > _MOST_DIGITS:
        return [f"{value:.{max(0, floor(log10(size)) - last)}e}" for value in values]
    return [f"{round(value, -last) + 0:.{max(0, -last)}f}" for value in values]


def convergence_chart(simulation: Simulation) -> Chart:
    history, exact = simulation.history, simulation.exact
    marks: list[Mark] = [
        Band([(each.samples, each.low, each.high) for each in history], "95% interval"),
        Line([(each.samples, each.value) for each in history], "estimate"),
    ]
    if exact and exact.number is not None:
        marks.append(Reference(exact.number, "exact value", ORANGE))
    name = simulation.expression.text
    title = f"The estimate of {name} as the sample grows"
    ticks = [tick for tick in _TICKS if history[0].samples <= tick[0] <= history[-1].samples]
    return Chart(title, Axis("samples", log=True, ticks=ticks), Axis(name), marks)
