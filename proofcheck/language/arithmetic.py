"""A run of pieces as sums, products, powers and applications."""

from functools import lru_cache

from flint import fmpq, fmpz

from proofcheck.language.calculus import as_fraction_if_derivative, take_evaluation
from proofcheck.language.calls import apply, take_application, take_undecided
from proofcheck.language.context import Context, mention
from proofcheck.language.groups import joined, read_group
from proofcheck.language.names import take_name
from proofcheck.language.pieces import BRACES, ROUND_OR_SQUARE, Pieces
from proofcheck.language.probability import take_indicator
from proofcheck.language.scope import Builtin, Definition, is_function
from proofcheck.language.syntax import Node, ReadError, quoted, sole_piece
from proofcheck.language.types import is_undecided
from proofcheck.terms.build import INFINITY, ONE, ZERO, exp, make, neg, number
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

_EULER = exp(ONE)
_COMPLEMENTS = ("c", "C", r"\complement")
_CONDITIONS = frozenset({"relation", "negation", "conjunction", "disjunction", "combination"})


def read_run(context: Context, run: Node) -> Term:
    if len(run.parts) == 1 and run.parts[0].kind == "group":
        return read_group(context, run.parts[0], alone=True)
    pieces = Pieces(run.parts)
    terms: list[Term] = []
    while pieces:
        first = pieces.next
        term = read_product(context, pieces)
        if pieces and pieces.next.kind != "SIGN":
            raise ReadError(pieces.next.span, f"unexpected {quoted(pieces.next.text)}")
        terms.append(context.as_number(term, pieces.since(first)) if terms or pieces else term)
    return joined(Op.ADD, terms)


def _take_signs(pieces: Pieces) -> int | None:
    """How many minus signs are among the signs at the cursor, if there are any signs."""
    signs = []
    while pieces.next.kind == "SIGN":
        signs.append(pieces.take().text)
    return signs.count("-") if signs else None


def _signed(context: Context, term: Term, minuses: int | None, first: Node, pieces: Pieces) -> Term:
    if minuses is None:
        return term
    if term is not INFINITY:
        context.as_number(term, pieces.since(first))
    return context.made(neg(term), pieces.since(first)) if minuses % 2 else term


def read_product(context: Context, pieces: Pieces) -> Term:
    start = pieces.next
    minuses = _take_signs(pieces)
    first = pieces.next
    factors = [read_factor(context, pieces)]
    while pieces.at_operand() or pieces.next.kind == "TIMES":
        if len(factors) == 1:
            context.as_number(factors[0], pieces.since(first))
        operator = pieces.take() if pieces.next.kind == "TIMES" else None
        following = pieces.next
        if not operator and following.kind == "NUMBER" and factors[-1].op is Op.NUMBER:
            _refuse_adjacent_numbers(pieces)
        operand = context.as_number(_signed_factor(context, pieces), pieces.since(following))
        if operator is None or operator.text == "*":
            factors.append(operand)
            continue
        is_fraction = factors[-1].op is Op.NUMBER and operand.op is Op.NUMBER
        if pieces.at_operand() and not is_fraction:
            span = operator.span.through(pieces.next.span)
            raise ReadError(span, "`a/b c` can be read in two ways: write `a/(b c)` or `(a/b) c`")
        if pieces.next.kind == "NUMBER":
            _refuse_adjacent_numbers(pieces)
        factors = [
            context.made(make(Op.DIV, joined(Op.MUL, factors), operand), pieces.since(first))
        ]
    product = factors[0]
    if len(factors) > 1:
        product = context.made(make(Op.MUL, *factors), pieces.since(first))
    return _signed(context, product, minuses, start, pieces)


def _refuse_adjacent_numbers(pieces: Pieces) -> None:
    if pieces.last.kind == "NUMBER" and not _at_indicator(pieces):
        span = pieces.last.span.through(pieces.next.span)
        raise ReadError(span, "two numbers stand side by side: put an operator between them")


def _signed_factor(context: Context, pieces: Pieces) -> Term:
    first = pieces.next
    minuses = _take_signs(pieces)
    return _signed(context, read_factor(context, pieces), minuses, first, pieces)


def read_factor(context: Context, pieces: Pieces) -> Term:
    first = pieces.next
    with context.nested(first.span):
        term = _primary(context, pieces)
        while pieces.next.kind == "MARK":
            context.made(term, pieces.since(first))
            term = _take_mark(context, pieces, term, first)
        return context.made(term, pieces.since(first))


def _take_mark(context: Context, pieces: Pieces, base: Term, first: Node) -> Term:
    span, mark = pieces.since(first), pieces.take()
    if mark.text == "^" and _is_complement(base, pieces.next, context):
        pieces.take()
        return make(Op.NOT, base)
    if mark.text in ("_", "'", "^*"):
        what = (
            "takes no subscript"
            if mark.text == "_"
            else f"with `{mark.text}` is not a declared name"
        )
        raise ReadError(span.through(mark.span), f"{mention(base)} {what}")
    context.as_number(base, span)
    if mark.text == "!":
        if pieces.at("!"):
            raise ReadError(mark.span, "double factorials are not supported; write `(n!)!` for two")
        return make(Op.FACTORIAL, base)
    if mark.text != "^":
        return make(Op.MAX, base if mark.text == "^+" else neg(base), ZERO)
    following = pieces.next
    exponent = context.as_number(_signed_factor(context, pieces), pieces.since(following))
    if pieces.last.text == "!":
        raise ReadError(span.through(pieces.last.span), "write `a^(n!)` or `(a^n)!`")
    if following.kind == "SIGN" and pieces.at_glued_word():
        raise ReadError(pieces.next.span, "it is unclear where the exponent ends: add brackets")
    return exp(exponent) if base is _EULER else make(Op.POW, base, exponent)


def _is_complement(base: Term, exponent: Node, context: Context) -> bool:
    if exponent.text == "{}" and len(exponent.parts) == 1:
        exponent = sole_piece(exponent.parts[0])
    if exponent.text not in _COMPLEMENTS:
        return False
    return base.sort is Sort.CONDITION or (
        is_undecided(base) and not context.scope.own(exponent.text)
    )


def _at_indicator(pieces: Pieces) -> bool:
    if pieces.next.text != "1":
        return False
    following = pieces.peek(1)
    holds_condition = following.text in ROUND_OR_SQUARE and any(
        part.kind in _CONDITIONS for part in following.parts
    )
    return following.text in (*BRACES, "_") or holds_condition


def _primary(context: Context, pieces: Pieces) -> Term:
    token = pieces.next
    if not pieces.at_operand():
        if pieces.last is token and pieces:
            raise ReadError(token.span, f"`{token.text}` needs something before it")
        raise pieces.missing("an expression")
    if _at_indicator(pieces):
        return take_indicator(context, pieces, pieces.take())
    if token.kind == "NUMBER":
        return _number(pieces.take())
    if token.kind == "group":
        pieces.take()
        has_limits = pieces.at("_") or (pieces.at("^") and pieces.peek(2).text == "_")
        if has_limits and token.text in (*ROUND_OR_SQUARE, r"\left.\rvert"):
            return take_evaluation(context, pieces, token)
        return read_group(context, token, alone=False)
    as_fraction_if_derivative(context, pieces)
    name, meaning = take_name(pieces, context.scope)
    if isinstance(meaning, Builtin):
        return meaning.read(context, pieces, name)
    if is_function(meaning):
        return take_application(context, pieces, name, meaning)
    if isinstance(meaning, Term) and is_undecided(meaning):
        return take_undecided(context, pieces, meaning)
    if pieces.at("()") and len(pieces.next.parts) != 1:
        raise ReadError(name.span, f"`{name.text}` is not a function, so it takes no arguments")
    if name.text == "E" and pieces.at("[]"):
        advice = r"write `\mathbb{E}[...]` for an expectation, or `E * (...)` for a product"
        raise ReadError(name.span, f"`E` is a declared name here: {advice}")
    return apply(context, meaning, (), name.span) if isinstance(meaning, Definition) else meaning


def _number(token: Node) -> Term:
    whole, _, fraction = token.text.partition(".")
    if len(whole) > 1 and whole.startswith("0"):
        message = "a number cannot begin with 0; write large numbers without separators"
        raise ReadError(token.span, message)
    return _decimal(whole, fraction)


@lru_cache(maxsize=256)
def _decimal(whole: str, fraction: str) -> Term:
    return number(fmpq(fmpz(whole + fraction), fmpz(10) ** len(fraction)))
