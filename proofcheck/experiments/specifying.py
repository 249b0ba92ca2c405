"""The hypotheses that bear on some terms, with every fixed name that has a value replaced by it."""

from collections.abc import Collection, Sequence
from functools import partial

from proofcheck.checking.definitions import without_definitions
from proofcheck.checking.obligations import connected
from proofcheck.checking.tasks import Context, Hypothesis, Role
from proofcheck.experiments.exact import Unknown
from proofcheck.experiments.formulas import by_cases, few_rows
from proofcheck.terms.binding import define_function
from proofcheck.terms.build import all_of, conjuncts, eq, make, number
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import listed, rational_value
from proofcheck.terms.term import Kind, Term


def specified(
    terms: Sequence[Term], context: Context, bound: Collection[str]
) -> tuple[tuple[Term, ...], Context]:
    """Of unfolded terms. The functions named in `bound` are left for the caller to supply."""
    stated = tuple(hypothesis.term for hypothesis in connected(terms, context.hypotheses))
    whole = without_definitions(Obligation(stated, make(Op.TUPLE, *terms)))[0]
    tried: set[Term] = set()
    while name := next((n for n in _equated(whole) if n not in tried), None):
        tried.add(name)
        if not name.is_function and (value := Unknown(name, _assuming(whole)).constant()):
            implied = Obligation((eq(name, value), *whole.hypotheses), whole.claim)
            whole = without_definitions(implied)[0]
        elif name.is_function and name.data.text not in bound:
            whole = _with_table(name, whole)
    whole = Obligation(tuple(map(with_plain_indices, whole.hypotheses)), whole.claim)
    return tuple(map(with_plain_indices, whole.claim.args)), _assuming(whole)


def _assuming(whole: Obligation) -> Context:
    return Context(hypotheses=tuple(Hypothesis(term, Role.ASSUMED) for term in whole.hypotheses))


def _equated(whole: Obligation) -> list[Term]:
    """The fixed names that some equation mentions, and so may settle."""
    equations = (part for h in whole.hypotheses for part in conjuncts(h) if _is_equation(part))
    names = (name for equation in equations for name in equation.symbols)
    return [name for name in names if name.data.kind is Kind.FIXED]


def _is_equation(hypothesis: Term) -> bool:
    return (
        _is_equation(hypothesis.args[1]) if hypothesis.op is Op.FORALL else hypothesis.op is Op.EQ
    )


def _with_table(function: Term, whole: Obligation) -> Obligation:
    """If the hypotheses fix a function at each of its few arguments."""
    rows = few_rows([listed(domain) for domain in function.args[1:]])
    table = {}
    for row in rows or ():
        table[row] = Unknown(make(Op.APPLY, function, *row), _assuming(whole)).constant()
        if table[row] is None:
            return whole

    def at(*arguments: Term) -> Term:
        cases = [(all_of(*map(eq, arguments, row)), value) for row, value in table.items() if value]
        return table.get(arguments) or by_cases(cases)

    define = partial(define_function, function=function, body_at=at)
    return Obligation(tuple(map(define, whole.hypotheses)), define(whole.claim)) if rows else whole


def with_plain_indices(term: Term) -> Term:
    """`X_{2 + 1}` as `X_3`, so that one member is one term."""
    if term.op is Op.SYMBOL or not term.contains(Op.APPLY):
        return term
    args = [with_plain_indices(arg) for arg in term.args]
    if term.op is Op.APPLY:
        values = map(rational_value, args)
        args = [
            a if value is None else number(value) for a, value in zip(args, values, strict=True)
        ]
    return term.with_args(args)
