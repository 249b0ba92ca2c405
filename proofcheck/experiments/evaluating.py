"""An expression's exact value, or else the simplest form that the checker proves equal to it."""

from dataclasses import replace

from proofcheck.checking.tasks import Context
from proofcheck.experiments.arranging import arrangements, readable
from proofcheck.experiments.decimals import numerically
from proofcheck.experiments.exact import Unknown
from proofcheck.experiments.setting import Setting
from proofcheck.language.types import is_field
from proofcheck.results.experiments import Evaluation, ExperimentError, Expression
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import is_infinite
from proofcheck.terms.latex import latex
from proofcheck.terms.printing import show
from proofcheck.terms.term import Sort, Term

_MOST_FORMS = 3


def evaluate_in(setting: Setting, expression: str) -> Evaluation:
    term = read_value(setting, expression)
    unknown = Unknown(term, setting.context)
    found = _exact(term, unknown)
    return found if found.exact else _simplified(term, unknown, found)


def read_value(setting: Setting, expression: str) -> Term:
    term = setting.read(expression)
    if is_field(term) or is_infinite(term):
        raise ExperimentError(f"{show(term)} is not a number, a set or a condition")
    return term


def exact_value(term: Term, context: Context) -> Evaluation:
    """Of a term as written. Failing that, the term itself, with a note."""
    return _exact(term, Unknown(term, context))


def _exact(term: Term, unknown: Unknown) -> Evaluation:
    verdicts = set()
    for guess in unknown.guesses():
        value = readable(guess)
        finding = _finding(unknown, value)
        if finding.verdict is Verdict.PROVED:
            exact = Evaluation(as_expression(term), as_expression(value), True, *numerically(guess))
            return replace(exact, provided=finding.provided)
        verdicts.add(finding.verdict)
    if verdicts != {Verdict.REFUTED}:
        note = "the checker could not prove an exact value"
    else:
        note = "it is random" if term.random else "the hypotheses do not fix its value"
    return Evaluation(as_expression(term), as_expression(term), exact=False, note=note)


def seems_defined(term: Term, context: Context) -> bool:
    """False if the checker doubts it. Raises ExperimentError if it is defined in no model."""
    return _finding(Unknown(term, context), term).verdict is Verdict.PROVED


def as_expression(term: Term) -> Expression:
    return Expression(show(term), latex(term))


def _finding(unknown: Unknown, value: Term) -> Finding:
    finding = unknown.equal_to(value)
    if finding.verdict is Verdict.ERROR:
        raise ExperimentError(f"the expression has no value: {finding.message}")
    return finding


def _simplified(term: Term, unknown: Unknown, inexact: Evaluation) -> Evaluation:
    forms = [form for normal in unknown.normal_forms for form in arrangements(normal)]
    # Its own parts in another order are no simpler, and nor is a condition that has grown.
    forms = [form for form in forms if sorted(show(form)) != sorted(show(term))]
    forms = forms if term.sort is Sort.VALUE else [term, *forms]
    shortest = sorted(dict.fromkeys(forms), key=lambda form: len(show(form)))[:_MOST_FORMS]
    for form in (*shortest, term):
        if (finding := _finding(unknown, form)).verdict is Verdict.PROVED:
            return replace(inexact, value=as_expression(form), provided=finding.provided)
    return inexact
