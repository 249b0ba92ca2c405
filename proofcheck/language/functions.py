"""The built-in constants and elementary functions."""

from collections.abc import Callable, Sequence
from functools import partial

from proofcheck.language.calls import take_power_of_function
from proofcheck.language.context import EMPTY_SET, Context
from proofcheck.language.groups import joined, size_of
from proofcheck.language.names import meaning_at
from proofcheck.language.pieces import ANY_BRACKETS, ROUND_OR_SQUARE, Pieces
from proofcheck.language.scope import Builtin, is_function
from proofcheck.language.syntax import Node, ReadError, comma_separated, counted, phrase
from proofcheck.terms import build
from proofcheck.terms.build import HALF, ONE, TWO, exp, log, make, neg, number
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_CONSTANTS = {
    "e": exp(ONE),
    "pi": build.PI,
    "inf infty infinity": build.INFINITY,
    "true Omega": build.TRUE,
    "false": build.FALSE,
    "emptyset": EMPTY_SET,
    r"Real \mathbb{R}": build.REAL,
    r"Int \mathbb{Z}": build.INT,
    r"Nat \mathbb{N}": build.NAT,
}


def _over(top: Term, bottom: Term) -> Term:
    return make(Op.DIV, top, bottom)


def _gamma(z: Term) -> Term:
    return make(Op.GAMMA, z)


def _sinh(z: Term) -> Term:
    return _over(make(Op.ADD, exp(z), neg(exp(neg(z)))), TWO)


def _cosh(z: Term) -> Term:
    return _over(make(Op.ADD, exp(z), exp(neg(z))), TWO)


def _beta(a: Term, b: Term) -> Term:
    return _over(make(Op.MUL, _gamma(a), _gamma(b)), _gamma(make(Op.ADD, a, b)))


# These may be written without brackets.
_PREFIX: dict[str, Callable[[Term], Term]] = {
    "exp": exp,
    "log ln": log,
    "log2": lambda z: _over(log(z), log(TWO)),
    "log10": lambda z: _over(log(z), log(number(10))),
    "sin": partial(make, Op.SIN),
    "cos": partial(make, Op.COS),
    "tan": partial(make, Op.TAN),
    "cot": lambda z: _over(make(Op.COS, z), make(Op.SIN, z)),
    "sec": lambda z: _over(ONE, make(Op.COS, z)),
    "csc": lambda z: _over(ONE, make(Op.SIN, z)),
    "arctan atan": partial(make, Op.ARCTAN),
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": lambda z: _over(_sinh(z).args[0], _cosh(z).args[0]),
}
_PREFIX_NAMES = " ".join(_PREFIX).split()
_BRACKETED: dict[str, Callable[[Term], Term]] = {
    "abs": partial(make, Op.ABS),
    "sign sgn": partial(make, Op.SIGN),
    "floor": partial(make, Op.FLOOR),
    "ceil": partial(make, Op.CEIL),
    "gamma Gamma": _gamma,
    "factorial": partial(make, Op.FACTORIAL),
    "Phi": partial(make, Op.PHI),
}


def take_arguments(pieces: Pieces, name: Node, count: int) -> list[Node]:
    example = f"{name.text}({', '.join('abcd'[:count])})"
    nodes = comma_separated(pieces.take_group(ANY_BRACKETS, example).parts)
    if len(nodes) != count:
        message = f"`{name.text}` takes {counted(count, 'argument')}, not {len(nodes)}"
        raise ReadError(pieces.since(name), message)
    return nodes


def take_tex_argument(context: Context, pieces: Pieces) -> Node:
    return phrase("run", [pieces.take_argument(context.scope, one_digit=True)])


def _constant(value: Term, context: Context, pieces: Pieces, name: Node) -> Term:
    if name.text == r"\inf":
        raise ReadError(
            name.span, r"infima are not supported: use `\min`, or `\infty` for infinity"
        )
    return value


def _bracketed(
    function: Callable[..., Term], count: int, context: Context, pieces: Pieces, name: Node
) -> Term:
    power = take_power_of_function(context, pieces)
    value = function(*map(context.number, take_arguments(pieces, name, count)))
    return make(Op.POW, value, power) if power else value


def _prefix(function: Callable[[Term], Term], context: Context, pieces: Pieces, name: Node) -> Term:
    base = None
    if function is log and pieces.skip("_"):
        base = context.number(phrase("run", [pieces.take_argument(context.scope)]))
    power = take_power_of_function(context, pieces)
    if pieces.at(*ANY_BRACKETS):
        is_call = not pieces.at("{}") and not (pieces.next.spaced and name.text.startswith("\\"))
        if not is_call and pieces.peek(1).text == "^":
            advice = f"write `{name.text}((a)^k)` or `({name.text}(a))^k`"
            raise ReadError(
                pieces.peek(1).span, f"it is unclear what is raised to this power: {advice}"
            )
        value = function(context.number(take_arguments(pieces, name, 1)[0]))
        if pieces.at("!"):
            raise ReadError(pieces.next.span, f"write `{name.text}((n)!)` or `({name.text}(n))!`")
    else:
        value = function(_take_unbracketed(context, pieces, name))
    if base:
        value = _over(value, log(base))
    return make(Op.POW, value, power) if power else value


def _take_unbracketed(context: Context, pieces: Pieces, name: Node) -> Term:
    """The product that follows, up to the next function."""
    factors: list[Term] = []
    while not factors or (pieces.at_operand() and not _at_function(context, pieces)):
        first = pieces.next
        if factors and first.kind == "NUMBER":
            break
        factors.append(context.as_number(context.factor(pieces), pieces.since(first)))
    following = pieces.next
    is_indexed = pieces.peek(1).text == "_" and not following.whole and following.kind == "WORD"
    # Spaces part `\log a / b`, but nobody means `log(1)/a`, and seldom `log(p(x))/q(x)`.
    is_parted = following.spaced and factors != [ONE] and pieces.last.text != "()"
    in_fraction = pieces.at("/") and not is_parted
    in_fraction = in_fraction and pieces.peek(1).text.lstrip("\\") not in _PREFIX_NAMES
    if is_indexed or in_fraction:
        message = f"it is unclear where the argument of `{name.text}` ends: add brackets"
        raise ReadError(name.span.through(following.span), message)
    return joined(Op.MUL, factors)


def _at_function(context: Context, pieces: Pieces) -> bool:
    word = pieces.next
    if word.kind != "WORD" or word.text in (r"\frac", r"\sqrt", r"\binom"):
        return False
    return is_function(meaning_at(pieces, context.scope))


def _root(context: Context, pieces: Pieces, name: Node) -> Term:
    exponent = HALF
    if pieces.at("[]") and name.text == r"\sqrt":
        exponent = _over(ONE, context.number(phrase("run", [pieces.take()])))
    if pieces.at(*ROUND_OR_SQUARE):
        return make(Op.POW, context.number(take_arguments(pieces, name, 1)[0]), exponent)
    radicand = pieces.take_argument(context.scope)
    if radicand.kind != "group" and pieces.at("^"):
        raise ReadError(pieces.next.span, "it is unclear where the root ends: add brackets")
    return make(Op.POW, context.number(phrase("run", [radicand])), exponent)


def _binomial(context: Context, pieces: Pieces, name: Node) -> Term:
    nodes: Sequence[Node]
    if pieces.at("()"):
        nodes = take_arguments(pieces, name, 2)
    else:
        nodes = [take_tex_argument(context, pieces) for _ in range(2)]
    return make(Op.BINOM, *map(context.number, nodes))


def _size(context: Context, pieces: Pieces, name: Node) -> Term:
    return size_of(context, context.set(take_arguments(pieces, name, 1)[0]), pieces.since(name))


FUNCTIONS = {
    **{names: Builtin(partial(_constant, value), False) for names, value in _CONSTANTS.items()},
    **{names: Builtin(partial(_prefix, f), by_name=True) for names, f in _PREFIX.items()},
    **{names: Builtin(partial(_bracketed, f, 1), by_name=True) for names, f in _BRACKETED.items()},
    "B": Builtin(partial(_bracketed, _beta, 2)),
    "sqrt": Builtin(_root, by_name=True),
    "binom choose": Builtin(_binomial),
    "card": Builtin(_size),
}
