"""Integrals, over an interval or against the law of a random variable."""

import re

from proofcheck.language.context import Context, ungrouped
from proofcheck.language.functions import take_arguments
from proofcheck.language.names import require_name, take_new_name
from proofcheck.language.pieces import Pieces, cut
from proofcheck.language.scope import Scope
from proofcheck.language.spellings import GREEK
from proofcheck.language.syntax import Node, ReadError, braced, phrase
from proofcheck.language.types import expansion
from proofcheck.terms.binding import bind, from_outside
from proofcheck.terms.build import ONE, REAL, ZERO, expect, is_infinite, make
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_MEASURES = ("P", r"\mathbb{P}")
_ENDS_IN_DIFFERENTIAL = re.compile(r"(.+)d[A-Za-z]")


def differential_variable(word: Node, scope: Scope) -> str | None:
    """The x of a word `dx` that has no other meaning."""
    rest = word.text[1:]
    is_name = (len(rest) == 1 and rest.isalpha()) or rest in GREEK
    return rest if word.text[:1] == "d" and is_name and not scope.find(word.text) else None


def read_integral(context: Context, pieces: Pieces, name: Node) -> Term:
    if name.text != r"\int":
        body, variable, *ends = take_arguments(pieces, name, 4)
        return _between(context, body, require_name(variable), *map(context.end, ends))
    lower, upper = pieces.take_scripts(context.scope)
    integrand = _take_integrand(context.scope, pieces, name)
    if pieces.at(*_MEASURES):
        if upper:
            raise ReadError(upper.span, r"against a law, give a set: `\int_{(a, b]} f(x) dP_X(x)`")
        return _against_law(context, pieces, integrand, lower and ungrouped(lower))
    variable = take_new_name(pieces)
    _require_end(pieces, integrand)
    if lower and upper:
        return _between(context, integrand, variable, context.end(lower), context.end(upper))
    if not lower:
        raise ReadError(pieces.since(name), r"an integral needs limits, as in `\int_a^b f(x) dx`")
    domain = expansion(context.set(ungrouped(lower)))
    if domain.op is not Op.INTERVAL:
        raise ReadError(lower.span, "an integral `dx` needs two limits or an interval")
    low, high = domain.args
    # An interval whose ends are the wrong way round is empty, where an integral would change sign.
    are_numbers = low.op is high.op is Op.NUMBER
    if not (is_infinite(low) or is_infinite(high) or (are_numbers and low.data <= high.data)):
        high = make(Op.MAX, low, high)
    return _between(context, integrand, variable, low, high)


def _require_end(pieces: Pieces, integrand: Node | None) -> None:
    r"""Neither `\int dx f(x)` nor `\int x dF(x)` is an integral times something."""
    if pieces.at("()") and not pieces.next.spaced:
        advice = "write `dx`, or `dP_X(x)` for the law of X"
        raise ReadError(pieces.next.span, f"this differential takes no argument: {advice}")
    if integrand is None and pieces.at_operand():
        raise ReadError(pieces.next.span, "the integrand belongs before the `dx`")


def _between(context: Context, integrand: Node | None, name: Node, low: Term, high: Term) -> Term:
    variable = context.new_variable(name.text, REAL)
    body = context.binding(variable).number(integrand) if integrand else ONE
    context.work.integrated.append(name.text)
    return bind(Op.INTEGRAL, variable, low, high, body, name=name.text)


def _take_integrand(scope: Scope, pieces: Pieces, name: Node) -> Node | None:
    """All up to this integral's own `d`, which is taken too."""
    parts: list[Node] = []
    inner_integrals = 0
    while pieces:
        is_script = bool(parts) and parts[-1].text in ("^", "_")
        piece = pieces.take()
        if piece.text == r"\frac":
            _lower_differential(scope, pieces)
        if piece.kind == "WORD" and not piece.whole and not scope.find(piece.text):
            if differential_variable(piece, scope) and not is_script:
                piece, rest = cut(piece, 1)
                pieces.put_back(rest)
            elif glued := _ENDS_IN_DIFFERENTIAL.fullmatch(piece.text):
                pieces.put_back(*cut(piece, glued.end(1)))
                continue
        following = pieces.next
        is_d = piece.text == "d" and following.kind == "WORD" and not is_script
        if is_d and not (scope.own("d") and following.spaced):
            if not inner_integrals:
                while parts and parts[-1].text == "*":
                    parts.pop()
                return phrase("run", parts) if parts else None
            inner_integrals -= 1
        inner_integrals += piece.text == r"\int"
        parts.append(piece)
    raise ReadError(name.span, "this integral needs a `dx` after its integrand")


def _lower_differential(scope: Scope, pieces: Pieces) -> None:
    r"""Respell the arguments of `\frac{x\,dx}{y}` as `{x}{y} dx`."""
    top = pieces.next
    is_plain = top.text == "{}" and len(top.parts) == 1 and top.parts[0].kind == "run"
    if not is_plain or pieces.peek(1).text != "{}" or scope.own("d"):
        return
    parts = top.parts[0].parts
    has_d = len(parts) > 1 and parts[-2].text == "d" and parts[-1].kind == "WORD"
    length = 2 if has_d else 1 if differential_variable(parts[-1], scope) else 0
    bottom = pieces.peek(1)
    while bottom.parts:
        bottom = bottom.parts[0]
    is_derivative = bottom.text == "d" or differential_variable(bottom, scope)
    if length and not is_derivative:
        pieces.take()
        rest = parts[:-length] or [Node("NUMBER", "1", top.span)]
        pieces.put_back(braced(rest), pieces.take(), *parts[-length:])


def _against_law(
    context: Context, pieces: Pieces, integrand: Node | None, over: Node | None
) -> Term:
    measure = pieces.take()
    if not pieces.skip("_"):
        _require_end(pieces, integrand)
        body = context.number(integrand) if integrand else ONE
        return expect(make(Op.IF, context.event(over), body, ZERO) if over else body)
    subject = phrase("run", [pieces.take_argument(context.scope)])
    value = context.value(subject)
    if not value.random:
        raise ReadError(subject.span, "expected a random variable after `dP_`")
    name = require_name(take_arguments(pieces, measure, 1)[0])
    variable = context.new_variable(name.text, make(Op.SET, value))
    body = context.binding(variable).number(integrand) if integrand else ONE
    if body.random:
        raise ReadError(
            pieces.since(measure), "an integrand against `dP_X` cannot itself be random"
        )
    body = from_outside(body, variable, value)
    if over is None:
        return expect(body)
    inside = context.condition(
        phrase("relation", [subject, Node("RELATION", "in", over.span), over])
    )
    return expect(make(Op.IF, inside, body, ZERO))
