"""`proofcheck simulate`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from proofcheck.api import simulate
from proofcheck.cli.console import Status, complain
from proofcheck.cli.expressions import EPILOG, add_arguments, show
from proofcheck.results.experiments import SAMPLES


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "simulate",
        help="estimate an expression by sampling",
        description="Sample a fully specified model, and show an expression's estimate and "
        "interval beside its exact value. A simulation is never a verdict.",
        epilog=EPILOG,
    )
    add_arguments(parser)
    parser.add_argument(
        "-n", "--samples", type=int, default=SAMPLES, metavar="N", help="default: %(default)s"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--plot", metavar="FILE", help="write the estimate's convergence as SVG")
    parser.set_defaults(run=run)


def run(options: Namespace) -> Status:
    from proofcheck.report.charts import svg
    from proofcheck.report.experiments import convergence_chart, simulation_text

    if options.plot is not None and not options.plot.lower().endswith(".svg"):
        complain(f"{options.plot}: the plot needs a name that ends in .svg")
        return Status.COULD_NOT_RUN
    simulation = simulate(
        options.file,
        options.expression,
        samples=options.samples,
        seed=options.seed,
        assume=", ".join(options.assume),
        line=options.line,
    )
    status = show(simulation, simulation_text(simulation), options)
    if options.plot is not None:
        try:
            plot = svg(convergence_chart(simulation), standalone=True)
            Path(options.plot).write_text(plot, encoding="utf-8")
        except OSError as error:
            complain(f"{options.plot}: the plot cannot be written: {error.strerror}")
            return Status.COULD_NOT_RUN
    return status
