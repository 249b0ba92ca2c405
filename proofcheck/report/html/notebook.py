"""Each kind of result as a fragment of HTML that carries its own style, for Jupyter."""

from proofcheck.report.charts import svg
from proofcheck.report.experiments import convergence_chart, evaluation_facts, simulation_facts
from proofcheck.report.html.chains import Row, step_html
from proofcheck.report.html.evidence import counterexample_html, facts_html
from proofcheck.report.html.frame import stylesheet
from proofcheck.report.html.markup import text
from proofcheck.report.html.page import file_html, summary_html
from proofcheck.report.html.typesetting import typeset
from proofcheck.results.counterexample import Counterexample
from proofcheck.results.experiments import Evaluation, Simulation
from proofcheck.results.steps import FileReport, Report, Step


def notebook_html(result: object) -> str:
    # Jupyter would otherwise look for `$...$` in the text.
    classes = "proofcheck in-notebook tex2jax_ignore mathjax_ignore"
    return f'<style>{stylesheet()}</style><div class="{classes}">{_fragment(result)}</div>'


def _fragment(result: object) -> str:
    match result:
        case Report():
            listings = (
                f"<h3>{text(file.path)}</h3>{file_html(file, f'f{number}-')}"
                for number, file in enumerate(result.files, start=1)
            )
            return summary_html(result) + "".join(listings)
        case FileReport():
            return summary_html(Report((result,))) * bool(result.steps) + file_html(result)
        case Step():
            return f'<div class="listing">{step_html(Row(result))}</div>'
        case Counterexample():
            return f'<div class="evidence">{counterexample_html(result)}</div>'
        case Evaluation():
            return _result(_equation(result), [*evaluation_facts(result)])
        case Simulation():
            facts = _result(result.expression.latex, [*simulation_facts(result)])
            return facts + svg(convergence_chart(result))
    raise TypeError(f"a {type(result).__name__} cannot be shown")


def _result(latex: str, facts: list[tuple[str, str]]) -> str:
    listed = facts_html((label, text(fact)) for label, fact in facts)
    return f'<div class="result">{typeset(latex)}</div><div class="evidence">{listed}</div>'


def _equation(evaluation: Evaluation) -> str:
    sign = r" \text{ is } " if evaluation.value.text in ("true", "false") else " = "
    latex = sign.join(dict.fromkeys([evaluation.expression.latex, evaluation.value.latex]))
    if evaluation.decimal is None:
        return latex
    decimal = evaluation.decimal.replace("*", r"\cdot").replace("(", "{").replace(")", "}")
    return latex + (r" \approx " if evaluation.rounded else " = ") + decimal
