"""Dependence on a declared name that a term does not show.

With `X ~ Bernoulli(p)`, the term `E[X]` does not mention p, and so its derivative in p would be 0.
Nobody means that, so it is refused.
"""

from collections.abc import Iterator, Sequence

from proofcheck.language.context import is_local
from proofcheck.terms.binding import substitute
from proofcheck.terms.build import ZERO, conjuncts
from proofcheck.terms.ops import MOMENTS, OF_WHOLE_LAW, Op
from proofcheck.terms.term import Kind, Term


def hidden_dependant(
    variable: Term, body: Term, hypotheses: Sequence[Term], pointwise: bool
) -> Term | None:
    """A part of the body that varies with `variable` through a domain, a law or a hypothesis.

    If `pointwise`, the outcome is held fixed, as in the score `diff(X log(p), p)`.
    """
    for choice in (term for term in body.subterms() if term.op is Op.CHOICE):
        # A pick is fixed by its arguments, so it could not follow a set that moves without them.
        if variable in choice.symbols and not any(
            variable in arg.symbols for arg in choice.args[1:]
        ):
            return choice
    tied = _tied_to(variable, [part for whole in hypotheses for part in conjuncts(whole)])
    averaged = {
        symbol
        for term in body.subterms()
        if term.op in MOMENTS or term.op in OF_WHOLE_LAW
        for symbol in term.symbols
    }
    for symbol in _named(body):
        if symbol is variable or is_local(symbol):
            continue
        is_plain_value = symbol.data.kind is Kind.FIXED and len(symbol.args) == 1
        if variable in symbol.symbols and not is_plain_value:
            return symbol
        if symbol in tied and not (pointwise and symbol.random and symbol not in averaged):
            return symbol
    return None


def _named(term: Term) -> Iterator[Term]:
    return (part for part in term.subterms() if part.op is Op.SYMBOL)


def _tied_to(variable: Term, hypotheses: Sequence[Term]) -> set[Term]:
    tied, size = {variable}, 0
    while size < len(tied):
        size = len(tied)
        for hypothesis in hypotheses:
            if not tied.isdisjoint(hypothesis.symbols):
                tied.update(symbol for symbol in hypothesis.symbols if symbol.random)
                equations = (term for term in hypothesis.subterms() if term.op is Op.EQ)
                tied.update(*[_fixed_by(equation, tied) for equation in equations])
    return tied


def _fixed_by(equation: Term, tied: set[Term]) -> list[Term]:
    """The names that an equation with a tied name in it gives a value to."""
    alone = [
        side
        for side, other in (equation.args, equation.args[::-1])
        if side.op is Op.SYMBOL and not tied.isdisjoint(other.symbols)
    ]
    # To know f at the point p, as in `f(p) = 0`, does not make f itself vary with p.
    applications = [term for term in equation.subterms() if term.op is Op.APPLY]
    outside = substitute(equation, dict.fromkeys(applications, ZERO))
    functions = [term.args[0] for term in applications]
    if tied.isdisjoint((*outside.symbols, *functions)):
        return alone
    return [*alone, *functions]
