"""What a bound variable ranges over, where its author has not said."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofcheck.language.types import expansion, holds_integers
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


def domains_suggested(variable: Term, terms: Sequence[Term]) -> list[Term]:
    """Those of the functions applied to the variable, and of the random variables equated to it."""
    found = (domain for term in terms for domain in _suggested(variable, term))
    domains = list(dict.fromkeys(d for d in found if d.op is not Op.ANYTHING))
    # With `f : Real -> Real`, it is `P(X = x)` that says what x is in `f(x) P(X = x)`.
    return [domain for domain in domains if expansion(domain).op is not Op.INTERVAL] or domains


def is_only_counted(variable: Term, domain: Term, terms: Sequence[Term]) -> bool:
    """Whether the domain is a run of integers beyond which the terms still have values.

    `P(X = k)` has one at any k, unlike `f(k)` or `E[Y | X = k]`.
    """
    plain = expansion(domain)
    listed = sorted(member.data for member in plain.args if member.op is Op.NUMBER)
    is_run = plain.op is Op.SET and holds_integers(plain) and len(listed) == len(plain.args)
    is_run = is_run and all(second - first == 1 for first, second in pairwise(listed))
    needed = (d for term in terms for d in _suggested(variable, term, (Op.APPLY, Op.VALUE)))
    return (is_run or plain.op is Op.RANGE) and domain not in needed


def _suggested(
    variable: Term, root: Term, uses: Sequence[Op] = (Op.APPLY, Op.VALUE, Op.EQ)
) -> Iterator[Term]:
    for term in root.subterms():
        if term.op not in uses or variable not in term.args:
            continue
        if term.op is Op.APPLY:
            pairs = zip(term.args[1:], term.args[0].args[1:], strict=False)
            yield from (domain for argument, domain in pairs if argument is variable)
        else:
            for side in map(expansion, term.args):
                head = side.args[0] if side.op is Op.APPLY else side
                if head.op is Op.SYMBOL and head.random:
                    yield head.args[0]


def needs_integer(variable: Term, body: Term, as_exponent: bool = True) -> bool:
    """Being the exponent of a base that might be negative counts only if `as_exponent`."""
    return any(
        _varies(variable, part)
        for term in body.subterms()
        if as_exponent or term.op is not Op.POW
        for part in _integer_parts(term, variable)
    )


def _varies(variable: Term, term: Term) -> bool:
    if term.op in (Op.FLOOR, Op.CEIL) or term.op is Op.SYMBOL:
        return term is variable
    return variable in term.symbols and any(_varies(variable, arg) for arg in term.args)


def _integer_parts(term: Term, variable: Term) -> Sequence[Term]:
    if term.op in (Op.RANGE, Op.FACTORIAL, Op.BINOM):
        return term.args
    if term.op is Op.APPLY:
        pairs = zip(term.args[1:], term.args[0].args[1:], strict=False)
        return [argument for argument, domain in pairs if holds_integers(domain)]
    if term.op is Op.POW and _may_be_negative(expansion(term.args[0]), variable):
        return term.args[1:]
    return ()


def _may_be_negative(base: Term, variable: Term) -> bool:
    """A base such as `1 + a/x` counts as positive, as it is once x is large."""
    if base.op is Op.NEG:
        return True
    if variable in base.symbols or base.op in (Op.EXP, Op.ABS, Op.PI, Op.PROBABILITY):
        return False
    if base.op is Op.NUMBER:
        return bool(base.data < 0)
    if base.op is Op.SYMBOL and base.args[0].op in (Op.INTERVAL, Op.RANGE):
        return _may_be_negative(base.args[0].args[0], variable)
    if base.op in (Op.ADD, Op.MUL, Op.DIV):
        return any(_may_be_negative(expansion(part), variable) for part in base.args)
    return True
