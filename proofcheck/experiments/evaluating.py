"""An expression's exact value, or else the simplest form that the checker proves equal to it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofcheck.checking.legible import legible
from proofcheck.checking.tasks import Context
from proofcheck.experiments.decimals import numerically
from proofcheck.experiments.exact import Unknown
from proofcheck.experiments.setting import Setting
from proofcheck.language.types import is_field
from proofcheck.proving.algebra.factoring import factored
from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.budget import OverBudgetError
from proofcheck.results.experiments import Evaluation, ExperimentError, Expression
from proofcheck.results.steps import Finding
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import (
    HALF,
    TWO,
    div,
    expect,
    is_infinite,
    make,
    mul,
    neg,
    number,
    power,
)
from proofcheck.terms.latex import latex
from proofcheck.terms.ops import MOMENTS, Op
from proofcheck.terms.printing import show
from proofcheck.terms.term import Sort, Term

_MOST_FORMS = 3
_LARGEST_FORM = 400  # nodes


def evaluate_in(setting: Setting, expression: str) -> Evaluation:
    term = read_value(setting, expression)
    found = exact_value(term, setting.context)
    return found if found.exact else _simplified(term, setting.context, found)


def read_value(setting: Setting, expression: str) -> Term:
    term = setting.read(expression)
    if is_field(term) or is_infinite(term):
        raise ExperimentError(f"{show(term)} is not a number, a set or a condition")
    return term


def exact_value(term: Term, context: Context) -> Evaluation:
    """Of a term as written. Failing that, the term itself, with a note."""
    unknown = Unknown(term, context)
    verdicts = set()
    for guess in unknown.guesses():
        value = _readable(guess)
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


def _simplified(term: Term, context: Context, inexact: Evaluation) -> Evaluation:
    unknown = Unknown(term, context)
    forms = [form for normal in unknown.normal_forms for form in _arrangements(normal)]
    # Its own parts in another order are no simpler, and nor is a condition that has grown.
    forms = [form for form in forms if sorted(show(form)) != sorted(show(term))]
    forms = forms if term.sort is Sort.VALUE else [term, *forms]
    shortest = sorted(dict.fromkeys(forms), key=lambda form: len(show(form)))[:_MOST_FORMS]
    for form in (*shortest, term):
        if (finding := _finding(unknown, form)).verdict is Verdict.PROVED:
            return replace(inexact, value=as_expression(form), provided=finding.provided)
    return inexact


def _arrangements(normal: Term) -> Iterator[Term]:
    if normal.size > _LARGEST_FORM:
        return
    if normal.sort is not Sort.VALUE:
        yield _readable(normal)
        return
    for form in dict.fromkeys([normal, _with_covariances(normal)]):
        yield _readable(form)
        with suppress(OverBudgetError):
            coefficient, factors = factored(Poly.read(form))
            powers = (power(factor, exponent) for factor, exponent in factors.items())
            yield _readable(mul(number(coefficient), *powers))


def _with_covariances(normal: Term) -> Term:
    """With each second moment as a variance or a covariance, plus the product of the means."""
    moments = {}
    for atom in Poly.read(normal).atoms:
        if atom.op is Op.EXPECT:
            inside, given = atom.args
            if inside.op is Op.POW and inside.args[1] is TWO:
                pair, centred = [inside.args[0]] * 2, make(Op.VARIANCE, inside.args[0], given)
            elif inside.op is Op.MUL and len(inside.args) == 2:
                pair, centred = list(inside.args), make(Op.COVARIANCE, *inside.args, given)
            else:
                continue
            first, second = (Poly.atom(expect(part, given)) for part in pair)
            moments[atom] = Poly.atom(centred) + first * second
    total = Poly.constant(0)
    for monomial, coefficient in Poly.read(normal):
        product = Poly.constant(coefficient)
        for atom, exponent in monomial:
            is_replaced = atom in moments and exponent == 1
            product *= moments[atom] if is_replaced else Poly.atom(atom, exponent)
        total += product
    return total.term()


def _readable(normal: Term) -> Term:
    return _with_fractions(legible(_in_order(normal)))


def _in_order(term: Term) -> Term:
    """Normal forms are ordered by hash. A reader expects plain names first, and alphabetically."""
    if term.op is Op.SYMBOL:
        return term
    parts = [*map(_in_order, term.args)]
    if term.op in (Op.MUL, Op.COVARIANCE):
        parts.sort(key=lambda p: (p.op is Op.GIVEN, p.random or p.contains(*MOMENTS), _spelling(p)))
    elif term.op is Op.ADD:
        parts.sort(key=lambda part: (not part.symbols, _spelling(part)[::-1]))
    elif term.op is Op.SET and all(part.op is Op.LABEL for part in parts):
        parts.sort(key=show)
    return term.with_args(parts)


def _spelling(term: Term) -> tuple[int, str]:
    base = term.args[0] if term.op is Op.POW else term
    return base.size, "".join(symbol.data.text for symbol in term.symbols)


def _with_fractions(term: Term) -> Term:
    if term.op is Op.NUMBER and term.data.q != 1:
        size = div(number(abs(term.data.p)), number(term.data.q))
        return neg(size) if term.data < 0 else size
    if term.op is Op.SYMBOL:
        return term
    if term.op is Op.POW and term.args[1] is HALF:
        return term.with_args([_with_fractions(term.args[0]), HALF])
    return term.with_args([*map(_with_fractions, term.args)])
