"""Applying declared functions, and writing out definitions."""

from collections.abc import Sequence

from proofcheck.language.context import Context, TooLarge, is_local, mismatch
from proofcheck.language.names import bare_name
from proofcheck.language.pieces import ROUND_OR_SQUARE, Pieces, cut
from proofcheck.language.scope import Builtin, Definition, Meaning, Scope, is_function
from proofcheck.language.spellings import GREEK
from proofcheck.language.syntax import Node, ReadError, comma_separated, counted, phrase, sole_piece
from proofcheck.language.types import UNDECIDED, is_field, is_undecided, type_of_members
from proofcheck.terms.binding import bind, from_outside
from proofcheck.terms.build import REAL, make
from proofcheck.terms.ops import Op
from proofcheck.terms.span import Span
from proofcheck.terms.term import Kind, Name, Sort, Term

Argument = tuple[Meaning, Node]
PICKS_ONE = (Op.ARGMIN, Op.ARGMAX)


def is_capitalised(parameter: str) -> bool:
    r"""Whether a parameter, such as `Z`, `X_1` or `\hat{Y}`, stands for a random variable."""
    letters = parameter.partition("{")[2] if parameter.startswith("\\") else parameter
    return "A" <= letters[:1] <= "Z" and letters.partition("_")[0].rstrip("}'^*") not in GREEK


def check_definition(context: Context, definition: Definition) -> Term:
    """Its body, with parameters that may be anything, so that its own errors are found at once."""
    parameters = {
        name: context.new_variable(
            name, UNDECIDED, Kind.RANDOM if is_capitalised(name) else Kind.FIXED
        )
        for name in definition.parameters
    }
    return context.within(definition.scope.binding(parameters)).term(definition.body)


def take_application(
    context: Context, pieces: Pieces, name: Node, function: Term | Definition
) -> Term:
    """The function at the subscripts and bracketed arguments that follow its name."""
    wanted = _arity(function)
    nodes = _take_subscripts(pieces, context.scope, wanted)
    order = 0
    while pieces.skip("'"):
        order += 1
    power = take_power_of_function(context, pieces) if len(nodes) < wanted else None
    if len(nodes) < wanted and pieces.at(*ROUND_OR_SQUARE):
        nodes += comma_separated(pieces.take().parts)
    span = pieces.since(name)
    if len(nodes) != wanted:
        raise ReadError(
            span, f"`{name.text}` takes {counted(wanted, 'argument')}, not {len(nodes)}"
        )
    if order:
        applied = _derivative(context, function, nodes, order, span)
    else:
        applied = apply(context, function, [_argument(context, node) for node in nodes], span)
    return make(Op.POW, context.as_number(applied, span), power) if power else applied


def take_undecided(context: Context, pieces: Pieces, parameter: Term) -> Term:
    """A parameter of the definition being checked, with whatever might be its arguments."""
    nodes = _take_subscripts(pieces, context.scope, 1)
    while pieces.skip("'"):
        pass
    if pieces.at("()"):
        nodes += comma_separated(pieces.take().parts)
    return _undecided_result(parameter, [_argument(context, node) for node in nodes])


def take_power_of_function(context: Context, pieces: Pieces) -> Term | None:
    r"""The 2 of `\sin^2 x`."""
    if not pieces.skip("^"):
        return None
    exponent = pieces.next
    power = context.number(phrase("run", [pieces.take()])) if pieces.at_operand() else None
    is_plain = (
        power and exponent.text != "()" and "()" not in [sole_piece(p).text for p in exponent.parts]
    )
    if not (power and is_plain and power.op is Op.NUMBER and power.data > 0):
        advice = "write `f(x)^k` for a power; inverses are not supported"
        raise ReadError(exponent.span, f"this exponent on a function is ambiguous: {advice}")
    return power


def _arity(function: Term | Definition) -> int:
    return len(function.args) - 1 if isinstance(function, Term) else len(function.parameters)


def _take_subscripts(pieces: Pieces, scope: Scope, arity: int) -> list[Node]:
    if not pieces.skip("_"):
        return []
    subscript = pieces.take_argument(scope)
    if subscript.text != "{}":
        return [phrase("run", [subscript])]
    nodes = comma_separated(subscript.parts)
    word = sole_piece(nodes[0]) if len(nodes) == 1 else subscript
    if word.text == "()":
        raise ReadError(word.span, "order statistics are not supported; an index needs no brackets")
    is_pair = word.kind in ("WORD", "NUMBER") and len(word.text) == arity == 2 and not word.whole
    if is_pair and not scope.own(word.text) and not pieces.at(*ROUND_OR_SQUARE):
        return [phrase("run", [index]) for index in cut(word, 1)]  # `a_{ij}`
    return nodes


def _argument(context: Context, node: Node) -> Argument:
    name = bare_name(node)
    meaning = name and context.scope.find(name.text)
    is_syntax = isinstance(meaning, Builtin) and not meaning.by_name
    if name and meaning and is_function(meaning) and not is_syntax:
        return meaning, name
    return context.term(node), node


def apply(
    context: Context, function: Term | Definition, arguments: Sequence[Argument], span: Span
) -> Term:
    if isinstance(function, Definition):
        return _call(context, function, arguments, span)
    values = []
    for (argument, node), domain in zip(arguments, function.args[1:], strict=True):
        if is_function(argument) or not isinstance(argument, Term):
            raise ReadError(node.span, f"expected a value, but `{node.text}` is a function")
        values.append(context.as_value(argument, node.span))
        context.require_comparable(argument, type_of_members(domain), node.span)
    return make(Op.APPLY, function, *values)


def _derivative(
    context: Context, function: Term | Definition, nodes: Sequence[Node], order: int, span: Span
) -> Term:
    if len(nodes) != 1:
        raise ReadError(span, "a prime needs a function of one argument: use `diff`")
    if isinstance(function, Term) and function.random:
        raise ReadError(span, f"`{function.data.text}'` is not declared")
    point, variable = context.number(nodes[0]), context.new_variable("t", REAL)
    body = context.as_number(apply(context, function, [(variable, nodes[0])], span), span)
    for _ in range(order):
        body = context.made(bind(Op.DERIVATIVE, variable, variable, body, name="t"), span)
    return from_outside(body, variable, point)


def _undecided_result(head: Term, arguments: Sequence[Argument]) -> Term:
    terms = [argument for argument, _ in arguments if isinstance(argument, Term)]
    return make(Op.APPLY, head, *terms) if arguments else head


def _call(
    context: Context, definition: Definition, arguments: Sequence[Argument], span: Span
) -> Term:
    meanings = tuple(argument for argument, _ in arguments)
    if any(isinstance(meaning, Term) and is_undecided(meaning) for meaning in meanings):
        return _undecided_result(context.new_variable(definition.name, UNDECIDED), arguments)
    key = (definition, meanings, context.in_event)
    if key not in context.work.calls:
        try:
            expanded = _expand(context, definition, arguments, span)
        except TooLarge as error:
            raise TooLarge(span, error.message) from None
        except ReadError as error:
            prefix = "" if context.in_definition else f"in this use of `{definition.name}`: "
            raise ReadError(span, prefix + error.message) from None
        written = [
            meaning if isinstance(meaning, Term) else Term(Op.MENTION, (), node.text)
            for meaning, node in arguments
        ]
        context.work.calls[key] = Term(Op.CALL, (expanded, *written), definition.name)
    return context.made(context.work.calls[key], span)


def _expand(
    context: Context, definition: Definition, arguments: Sequence[Argument], span: Span
) -> Term:
    """Values go in after the body is read, so that nothing in the body binds or averages them."""
    parameters: dict[str, Meaning] = {}
    values: dict[Term, Term] = {}
    for name, (argument, node) in zip(definition.parameters, arguments, strict=True):
        parameters[name] = argument
        if not isinstance(argument, Term) or is_function(argument):
            continue
        if argument.random and is_capitalised(name):
            continue
        if argument.sort is Sort.VALUE and not is_field(argument):
            stand_in = context.new_variable(
                name, make(Op.SET, context.as_value(argument, node.span))
            )
            parameters[name], values[stand_in] = stand_in, argument
        elif argument.random:
            advice = f"; only a capitalised parameter can be that, and `{name}` is not"
            raise mismatch(argument, node.span, "a value", advice)
    use = context.scope
    scope = Scope(
        definition.scope.declared, use.builtins, parameters, use.hypotheses, use.inclusions
    )
    body = type(context)(scope, context.work, context.in_event, in_definition=True).term(
        definition.body
    )
    if body.op in PICKS_ONE:
        others = tuple(meaning for meaning in parameters.values() if meaning not in values)
        body = Term(Op.CHOICE, (body, *values), _chooser(context, definition, others, span))
    for stand_in, value in values.items():
        body = context.made(from_outside(body, stand_in, value), span)
    return body


def _chooser(
    context: Context, definition: Definition, others: tuple[Meaning, ...], span: Span
) -> Name:
    """One name for each definition and each choice of the arguments that are not plain values."""
    terms = [meaning for meaning in others if isinstance(meaning, Term)]
    if any(is_local(variable) for term in terms for variable in term.symbols):
        message = (
            "a maximiser cannot be picked for a random argument that has a bound variable in it"
        )
        raise ReadError(span, message)
    serial = context.work.serials.of(definition.name, (definition, others))
    return Name(definition.name, Kind.FIXED, serial)
