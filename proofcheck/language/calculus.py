"""Derivatives, limits and evaluation between limits: each varies one name."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from proofcheck.language import limits
from proofcheck.language.context import Context, is_local, mention, ungrouped
from proofcheck.language.dependence import hidden_dependant
from proofcheck.language.functions import take_arguments, take_tex_argument
from proofcheck.language.inference import needs_integer
from proofcheck.language.integrals import differential_variable, read_integral
from proofcheck.language.names import Undeclared, bare_name, require_name, take_new_name
from proofcheck.language.pieces import ROUND_OR_SQUARE, Pieces, cut
from proofcheck.language.scope import Builtin, is_function
from proofcheck.language.spellings import GREEK
from proofcheck.language.syntax import (
    Node,
    ReadError,
    braced,
    comma_separated,
    holds_sum,
    phrase,
    sole_piece,
)
from proofcheck.language.types import holds_integers, is_numeric, is_undecided, type_of
from proofcheck.terms.binding import bind, evaluated_at
from proofcheck.terms.build import (
    INFINITY,
    INT,
    MINUS_INFINITY,
    NAT,
    REAL,
    interval,
    is_infinite,
    make,
    neg,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.span import Span
from proofcheck.terms.term import Kind, Term

_SIDES = {"^+": 1, r"\downarrow": 1, "^-": -1, r"\uparrow": -1}


def _is_real_variable(context: Context, meaning: object) -> bool:
    if not isinstance(meaning, Term) or meaning.op is not Op.SYMBOL or is_function(meaning):
        return False
    is_fixed = meaning.data.kind is Kind.FIXED or is_undecided(meaning)
    return is_fixed and is_numeric(type_of(meaning), context.scope.inclusions)


def _vary(
    context: Context, name: Node, read_body: Callable[[Context], Term], pointwise: bool = False
) -> tuple[Term, Term]:
    """The variable and the body. A declared name varies in the definitions that mention it too."""
    variable = context.scope.own(name.text)
    if not (isinstance(variable, Term) and _is_real_variable(context, variable)):
        variable = context.new_variable(name.text, REAL)
        return variable, read_body(context.binding(variable))
    body = read_body(context)
    if is_local(variable):
        return variable, body
    if dependant := hidden_dependant(variable, body, context.scope.hypotheses, pointwise):
        raise ReadError(
            name.span,
            f"{mention(dependant)} depends on `{name.text}` through a law, a domain, a choice or a "
            f"hypothesis, so `{name.text}` cannot vary here: write that dependence out first",
        )
    passed = [
        m for m in context.scope.local.values() if isinstance(m, Term) and m.op is not Op.SYMBOL
    ]
    if any(variable in argument.symbols for argument in passed):
        raise ReadError(
            name.span, f"`{name.text}` varies here, so no random argument may mention it"
        )
    return variable, body


def _differentiate(
    context: Context,
    names: Sequence[Node],
    read_body: Callable[[Context], Term],
    at: Term | None = None,
) -> Term:
    """In each of the names, the last one first; at their own values unless `at` gives a point."""
    if not names:
        return read_body(context)
    name = names[0]
    point = at or context.number(phrase("run", [name]))
    if not at and not _is_real_variable(context, point):
        raise ReadError(name.span, f"a derivative needs a fixed real variable, not `{name.text}`")
    with context.nested(name.span):
        variable, body = _vary(
            context, name, lambda inner: _differentiate(inner, names[1:], read_body), pointwise=True
        )
    derivative = bind(Op.DERIVATIVE, variable, variable, body, name=name.text)
    return _at(derivative, variable, point)


def _at(term: Term, variable: Term, point: Term) -> Term:
    return term if point is variable else evaluated_at(term, variable, point)


def _order(node: Node) -> int:
    text = sole_piece(ungrouped(node)).text
    if not text.isdecimal() or not 1 <= int(text) <= limits.DERIVATIVE_ORDER:
        message = f"expected a derivative's order, from 1 to {limits.DERIVATIVE_ORDER}"
        raise ReadError(node.span, message)
    return int(text)


def _diff(context: Context, pieces: Pieces, name: Node) -> Term:
    nodes = comma_separated(pieces.take_group(ROUND_OR_SQUARE, "diff(f(x), x)").parts)
    if len(nodes) not in (2, 3):
        raise ReadError(pieces.since(name), "expected `diff(f(x), x)` or `diff(f(x), x, order)`")
    variable, point = nodes[1], None
    if variable.signs == ["="]:
        variable, point = variable.parts[0], context.number(variable.parts[2])
    names = [require_name(variable)] * (_order(nodes[2]) if nodes[2:] else 1)
    return _differentiate(context, names, lambda inner: inner.number(nodes[0]), point)


def _take_d(context: Context, pieces: Pieces) -> bool:
    r"""Take a `d` or `\partial`, even from the front of a word."""
    word = pieces.next
    if word.kind == "WORD" and differential_variable(word, context.scope):
        pieces.take()
        pieces.put_back(*cut(word, 1))
    return pieces.skip("d") or pieces.skip(r"\partial")


def _take_order(pieces: Pieces) -> int:
    return _order(phrase("run", [pieces.take()])) if pieces.skip("^") and pieces else 1


def _leibniz_variables(context: Context, bottom: Node) -> list[Node]:
    """The variables of `dx`, `dx^2` or `dx dy`, and none for any other denominator."""
    if bottom.kind != "run":
        return []
    pieces = Pieces(bottom.parts)
    names: list[Node] = []
    while pieces:
        if not _take_d(context, pieces) or pieces.next.kind != "WORD":
            return []
        name = take_new_name(pieces)
        names += [name] * _take_order(pieces)
    return names


def _fraction(context: Context, pieces: Pieces, name: Node) -> Term:
    top, bottom = (ungrouped(take_tex_argument(context, pieces)) for _ in range(2))
    above = Pieces(top.parts)
    # Where d is a number, only a bare `d/dx` that has something to act on is a derivative.
    may_be_ratio = context.scope.own("d") and top.parts[0].text != r"\partial"
    is_ratio = may_be_ratio and not (sole_piece(top).text == "d" and pieces.at_operand())
    names = _leibniz_variables(context, bottom) if top.kind == "run" and not is_ratio else []
    if not names or not _take_d(context, above):
        return make(Op.DIV, context.number(top), context.number(bottom))
    if _take_order(above) != len(names):
        raise ReadError(pieces.since(name), "the orders above and below the line differ")
    if above:
        operand = phrase("run", above.take_all())
        return _differentiate(context, names, lambda inner: inner.number(operand))

    def read_body(inner: Context) -> Term:
        first = pieces.next
        if _has_unclear_end(pieces.product_ahead()):
            raise ReadError(first.span, "it is unclear where the derivative ends: add brackets")
        return inner.as_number(inner.product(pieces), pieces.since(first))

    return _differentiate(context, names, read_body)


def _has_unclear_end(body: Sequence[Node]) -> bool:
    """Whether a bracket may be all that is differentiated, or another derivative may end it."""
    others = [
        place
        for place, (word, top) in enumerate(pairwise(body))
        if word.text == r"\frac" and sole_piece(ungrouped(top)).text in ("d", r"\partial")
    ]
    if others and others[0] > 0:
        return True
    if len(body) < 2 or body[0].text not in ROUND_OR_SQUARE or body[1].kind == "MARK":
        return False
    # The bracket of `(1 - x) f(x)` is needed in any case, and so says nothing.
    is_cut_off = body[0].text == "[]" and body[1].text != "/"
    return is_cut_off or body[1].text == "*" or not holds_sum(body[0])


def as_fraction_if_derivative(context: Context, pieces: Pieces) -> None:
    r"""Respell a `d/dx` at the cursor as `\frac{d}{dx}`."""
    is_slashed = pieces.at("d") and pieces.peek(1).text == "/" and not context.scope.own("d")
    if is_slashed and differential_variable(pieces.peek(2), context.scope):
        top, slash, bottom = pieces.take(), pieces.take(), pieces.take()
        pieces.put_back(slash._replace(kind="WORD", text=r"\frac"), braced([top]), braced([bottom]))


def _limit_term(context: Context, variable: Term, body: Term, point: Term, side: int) -> Term:
    within = REAL
    if is_infinite(point):
        is_declared_integer = not is_local(variable) and holds_integers(variable.args[0])
        if is_declared_integer or needs_integer(variable, body):
            within = NAT if point is INFINITY else INT
    elif side:
        low, high = (point, INFINITY) if side > 0 else (MINUS_INFINITY, point)
        within = interval(low, high, with_low=False, with_high=False)
    return bind(Op.LIMIT, variable, point, within, body, name=variable.data.text)


def _limit(context: Context, pieces: Pieces, name: Node) -> Term:
    side = 0
    if pieces.skip("_"):
        parts = pieces.take_group(["{}"], r"\lim_{x \to a}").parts
        if len(parts) != 3 or parts[1].kind != "ARROW":
            raise ReadError(pieces.last.span, r"expected the form `\lim_{x \to a}`")
        written, target, side = parts[0], parts[2], _SIDES.get(parts[1].text, 0)

        def read_body(inner: Context) -> Term:
            first = pieces.next
            return inner.as_number(inner.product(pieces), pieces.since(first))

    else:
        operand, written, target = take_arguments(pieces, name, 3)

        def read_body(inner: Context) -> Term:
            return inner.number(operand)

    if target.kind == "run" and len(target.parts) > 1 and target.parts[-1].text in _SIDES:
        target, side = phrase("run", target.parts[:-1]), _SIDES[target.parts[-1].text]
    point = context.end(target)
    if point.random:
        raise ReadError(target.span, "a limit cannot be taken at a random point")
    with context.nested(name.span):
        variable, body = _vary(context, require_name(written), read_body)
    return _limit_term(context, variable, body, point, side)


def take_evaluation(context: Context, pieces: Pieces, group: Node) -> Term:
    """`[F(x)]_a^b`. With only `_{x=a}`, it is the value there."""
    lower, upper = pieces.take_scripts(context.scope)
    if lower is None or len(group.parts) != 1:
        raise ReadError(pieces.since(group), "expected the form `[F(x)]_a^b`")
    name, operand = None, group.parts[0]
    ends = []
    for node in map(ungrouped, (upper, lower) if upper else (lower,)):
        if node.signs == ["="]:
            name, node = require_name(node.parts[0]), node.parts[2]
        ends.append(context.end(node))
    if name is None and upper is None:
        raise ReadError(pieces.since(group), "expected the form `[F(x)]_a^b`")
    function = bare_name(operand)
    if function and is_function(context.scope.find(function.text)):
        name = Node("WORD", "t'", group.span, whole=True)  # no word of a file is spelt like this
        operand = phrase(
            "run", [*operand.parts, Node("group", "()", group.span, (phrase("run", [name]),))]
        )
    name = name or _evaluation_variable(context, operand, group.span)
    variable, body = _vary(context, name, lambda inner: inner.number(operand))
    values = [
        _limit_term(context, variable, body, end, 0)
        if is_infinite(end)
        else _at(body, variable, end)
        for end in ends
    ]
    return make(Op.ADD, values[0], neg(values[1])) if upper else values[0]


def _evaluation_variable(context: Context, operand: Node, span: Span) -> Node:
    """The one undeclared name, else that of the statement's integral, else the only real one."""
    try:
        body = context.number(operand)
    except Undeclared as error:
        if len(error.name) > 1 and error.name not in GREEK:
            raise
        return Node("WORD", error.name, span, whole=True)
    fixed = [
        term.data.text
        for term in body.subterms()
        if _is_real_variable(context, term) and not is_local(term)
    ]
    integrated = context.work.integrated
    candidates = [text for text in fixed if text in integrated] if integrated else fixed
    if len(candidates) != 1:
        raise ReadError(span, "it is unclear which name varies here: write `[F(x)]_{x=a}^b`")
    return Node("WORD", candidates[0], span, whole=True)


CALCULUS = {
    r"\frac": Builtin(_fraction),
    "diff": Builtin(_diff),
    "limit lim": Builtin(_limit),
    r"integral \int": Builtin(read_integral),
}
