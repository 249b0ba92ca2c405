"""Probabilities, moments, information, indicators, independence and laws."""

from collections.abc import Sequence
from functools import partial

from proofcheck.language.calls import take_power_of_function
from proofcheck.language.context import Context, mention, mismatch, ungrouped
from proofcheck.language.functions import take_arguments
from proofcheck.language.groups import conjunction, listed_conditions, size_of
from proofcheck.language.names import bare_name
from proofcheck.language.pieces import ANY_BRACKETS, ROUND_OR_SQUARE, Pieces
from proofcheck.language.scope import Builtin, is_function
from proofcheck.language.syntax import (
    Node,
    ReadError,
    comma_separated,
    counted,
    holds_sum,
    phrase,
    split_at,
    suggestion,
)
from proofcheck.language.types import expansion, is_field, is_undecided, type_of_members
from proofcheck.terms.binding import at_outcome, random_variables
from proofcheck.terms.build import ZERO, conjuncts, is_infinite, make
from proofcheck.terms.laws import LAWS
from proofcheck.terms.ops import Op
from proofcheck.terms.span import Span
from proofcheck.terms.term import Sort, Term

_LAW_NAMES = {
    spelling: names.split()[0]
    for names in (
        "Bernoulli Bern Ber",
        "Binomial Bin Binom B",
        "Geometric Geom Geo",
        "Poisson Pois Poi Po",
        r"Uniform Unif U \mathcal{U}",
        "Exponential Exp Expo",
        r"Normal N Gaussian \mathcal{N}",
        "Beta",
        "Gamma",
    )
    for spelling in names.split()
}


def _take_conditional(pieces: Pieces, name: Node, example: str) -> tuple[list[Node], list[Node]]:
    """The parts of the bracket before its bar, and the items after it."""
    if pieces.at("_"):
        message = f"`{name.text}` takes no subscript: write what is held fixed after a `|`"
        raise ReadError(pieces.next.span, message)
    group = pieces.take_group(ANY_BRACKETS, example)
    before, *after = split_at(group.parts, r"\mid")
    if not before or len(after) > 1:
        raise ReadError(
            group.span, f"expected the form `{example}`, with at most one condition bar"
        )
    return before, comma_separated(after[0]) if after else []


def _whole_family(context: Context, node: Node) -> Term | None:
    name = bare_name(node)
    meaning = name and context.scope.own(name.text)
    return (
        meaning if isinstance(meaning, Term) and meaning.random and is_function(meaning) else None
    )


def _listed_together(context: Context, node: Node) -> list[Node] | None:
    """The items of `(X, Y)` or `sigma(X, Y)`. The latter holds even where sigma is a number."""
    parts = node.parts if node.kind == "run" else ()
    if len(parts) == 1 and parts[0].text == "()" and len(parts[0].parts) > 1:
        return comma_separated(parts[0].parts)
    if [part.text for part in parts] == ["sigma", "()"] and not is_function(
        context.scope.own("sigma")
    ):
        return comma_separated(parts[1].parts)
    return None


def variables(context: Context, nodes: Sequence[Node]) -> Term:
    """Random values, events, fields and whole families, taken jointly."""
    return make(Op.TUPLE, *(part for node in nodes for part in _members(_jointly(context, node))))


def _jointly(context: Context, node: Node) -> Term:
    together = _listed_together(context, node)
    if together is not None:
        return variables(context, together)
    term = _whole_family(context, node) or context.within_event().term(node)
    if term.sort is Sort.SET or is_infinite(term):
        raise mismatch(term, node.span, "a random variable")
    return term


def _members(term: Term) -> Sequence[Term]:
    return expansion(term).args if expansion(term).op is Op.TUPLE else [term]


def given(context: Context, nodes: Sequence[Node]) -> Term:
    return make(Op.GIVEN, *(part for node in nodes for part in _conditions(context, node)))


def _conditions(context: Context, node: Node) -> Sequence[Term]:
    together = _listed_together(context, node)
    if together is not None and not is_written_as_field(context, node):
        return given(context, together).args
    term = _jointly(context, node)
    if term.sort is Sort.CONDITION:
        return _pinned(term)
    values = []
    for part in _members(term):
        if is_function(part):
            raise ReadError(node.span, f"condition on members of the family {mention(part)}")
        if not part.random and not is_undecided(part):
            advice = "name the variable that has this value, as in `X = x`"
            raise ReadError(node.span, f"{mention(part)} is not random: {advice}")
        # The field that an event generates tells whether it happened, not that it did.
        values.append(_own_value(make(Op.INDICATOR, part) if part.sort is Sort.CONDITION else part))
    return values


def _own_value(variable: Term) -> Term:
    return make(Op.VALUE, variable, variable)


def _pinned(event: Term) -> list[Term]:
    """The event as conditions, with each `X = x` in it as the value of a variable."""
    parts = list(conjuncts(event))
    for place, part in enumerate(parts):
        if part.op is Op.EQ and part.args[0].sort is Sort.VALUE:
            left, right = part.args
            if left.random != right.random:
                parts[place] = make(Op.VALUE, *((left, right) if left.random else (right, left)))
    return parts if any(part.op is Op.VALUE for part in parts) else [event]


def _probability(context: Context, pieces: Pieces, name: Node) -> Term:
    parts, conditions = _take_conditional(pieces, name, "P(A | B)")
    event = conjunction([context.event(node) for node in listed_conditions(comma_separated(parts))])
    return make(Op.PROBABILITY, event, given(context, conditions))


def _moment(op: Op, example: str, context: Context, pieces: Pieces, name: Node) -> Term:
    power = take_power_of_function(context, pieces)
    parts, conditions = _take_conditional(pieces, name, example)
    nodes, wanted = comma_separated(parts), example.count(",") + 1
    if len(nodes) != wanted:
        message = f"`{name.text}` takes {counted(wanted, 'argument')}, not {len(nodes)}"
        raise ReadError(pieces.since(name), message)
    moment = make(op, *map(context.number, nodes), given(context, conditions))
    if op is Op.EXPECT and pieces.at("^") and pieces.last.text == "()" and holds_sum(pieces.last):
        advice = "write `E[(a - b)^k]` or `E[a - b]^k`"
        raise ReadError(pieces.next.span, f"it is unclear what is raised to this power: {advice}")
    return make(Op.POW, moment, power) if power else moment


def _information(op: Op, example: str, context: Context, pieces: Pieces, name: Node) -> Term:
    parts, conditions = _take_conditional(pieces, name, example)
    sides = split_at(parts, ";")
    if len(sides) != example.count(";") + 1:
        raise ReadError(pieces.since(name), f"expected the form `{example}`")
    known = variables(context, conditions)
    if any(part.sort is Sort.CONDITION for part in known.args):
        message = f"`{name.text}` can be conditioned on variables, but not on a value or an event"
        raise ReadError(pieces.since(name), message)
    return make(op, *(variables(context, comma_separated(side)) for side in sides), known)


def _independent(context: Context, pieces: Pieces, name: Node) -> Term:
    parts, conditions = _take_conditional(pieces, name, "independent(X, Y | Z)")
    nodes = comma_separated(parts)
    if len(nodes) > 1:
        return independence(context, nodes, conditions)
    if conditions:
        raise ReadError(pieces.since(name), "conditional independence needs two or more variables")
    return make(Op.INDEPENDENT_FAMILY, _family(context, nodes[0], name))


def independence(context: Context, nodes: Sequence[Node], conditions: Sequence[Node]) -> Term:
    groups = [variables(context, [node]) for node in nodes]
    return make(Op.INDEPENDENT, given(context, conditions), *groups)


def _iid(context: Context, pieces: Pieces, name: Node) -> Term:
    return make(Op.IID, _family(context, take_arguments(pieces, name, 1)[0], name))


def _family(context: Context, node: Node, name: Node) -> Term:
    family = _whole_family(context, node) or context.term(node)
    if not is_function(family) and not is_undecided(family):
        example = "such as that of `random X : {1..n} -> Real`"
        raise ReadError(node.span, f"`{name.text}` of one name needs a family, {example}")
    return family


def _generated_field(context: Context, pieces: Pieces, name: Node) -> Term:
    if not pieces.at("()"):
        raise ReadError(name.span, "`sigma` is not declared; introduce it with `fix` or `let`")
    field = variables(context, comma_separated(pieces.take().parts))
    if not all(part.random or is_undecided(part) for part in field.args):
        message = "`sigma` is not declared, and the built-in `sigma(X)` needs random variables"
        raise ReadError(pieces.since(name), message)
    return field


def is_written_as_field(context: Context, node: Node) -> bool:
    return node.parts[0].text == "sigma" and _listed_together(context, node) is not None


def determined(inner: Term, outer: Term, span: Span) -> Term:
    """`G subset F`."""
    groups = []
    for field in map(expansion, (inner, outer)):
        if not is_field(field) and not is_undecided(field):
            raise mismatch(field, span, "a sigma-field")
        groups.append(field if field.op is Op.TUPLE else make(Op.TUPLE, field))
    return make(Op.DETERMINED, *groups)


def take_indicator(context: Context, pieces: Pieces, name: Node) -> Term:
    if not pieces.skip("_"):
        nodes = comma_separated(pieces.take_group(ANY_BRACKETS, "1{p}").parts)
        if not nodes:
            raise ReadError(pieces.since(name), "an indicator needs a condition")
        return make(Op.INDICATOR, conjunction([*map(context.event, listed_conditions(nodes))]))
    node = ungrouped(phrase("run", [pieces.take_argument(context.scope)]))
    subject = context.within_event().term(node)
    if subject.sort is Sort.SET and pieces.at(*ROUND_OR_SQUARE):
        point = context.value(take_arguments(pieces, name, 1)[0])
        context.require_comparable(point, type_of_members(subject), pieces.last.span)
        return make(Op.INDICATOR, make(Op.IN, point, subject))
    return make(Op.INDICATOR, context.as_condition(subject, node.span))


def read_law(context: Context, node: Node) -> Term:
    """A law's name is never shadowed: `N` may be a variable and stand for `Normal` as well."""
    parts = node.parts if node.kind == "run" else ()
    if len(parts) != 2 or parts[0].kind != "WORD" or parts[1].kind != "group":
        raise ReadError(node.span, "expected a law, such as `Bernoulli(p)` or `Normal(0, 1)`")
    word, group = parts
    key = _LAW_NAMES.get(word.text) or _LAW_NAMES.get(word.text.lstrip("\\").capitalize())
    if key is None:
        raise ReadError(word.span, f"`{word.text}` is not a known law{suggestion(word.text, LAWS)}")
    if key == "Uniform" and (group.text != "()" or len(group.parts) == 1):
        is_wrapped = group.text in ROUND_OR_SQUARE and len(group.parts) == 1
        return _uniform_on(context, group.parts[0] if is_wrapped else phrase("run", [group]))
    nodes, wanted = comma_separated(group.parts), LAWS[key].parameters
    if len(nodes) != len(wanted):
        raise ReadError(node.span, f"expected the form `{key}({', '.join(wanted)})`")
    return Term(Op.LAW, tuple(map(context.number, nodes)), key)


def _uniform_on(context: Context, node: Node) -> Term:
    members = context.set(node)
    plain = expansion(members)
    if plain.op is Op.INTERVAL:
        ends = tuple(context.as_number(end, node.span) for end in plain.args)
        return Term(Op.LAW, ends, "Uniform")
    size_of(context, members, node.span)
    return Term(Op.LAW, (members,), "DiscreteUniform")


def distributed(value: Term, law: Term, conditions: Term) -> Term:
    """A law with random parameters is conditional on them, whether or not the author says so."""
    known = {part.args[0]: part.args[1] for part in conditions.args if part.op is Op.VALUE}
    law = at_outcome(law, known)
    unexplained = at_outcome(law, dict.fromkeys(known, ZERO))
    implied = map(_own_value, random_variables(unexplained))
    return make(Op.DISTRIBUTED, value, law, make(Op.GIVEN, *conditions.args, *implied))


def _surely(context: Context, pieces: Pieces, name: Node) -> Term:
    return make(Op.SURELY, context.event(take_arguments(pieces, name, 1)[0]))


def _defined(context: Context, pieces: Pieces, name: Node) -> Term:
    return make(Op.DEFINED, context.value(take_arguments(pieces, name, 1)[0]))


PROBABILITY = {
    r"P Pr Prob \mathbb{P} \mathbf{P}": Builtin(_probability),
    r"E \mathbb{E} \mathbf{E}": Builtin(partial(_moment, Op.EXPECT, "E[Z | X]")),
    r"Var var \mathbb{V}": Builtin(partial(_moment, Op.VARIANCE, "Var(Z | X)")),
    "Cov cov": Builtin(partial(_moment, Op.COVARIANCE, "Cov(X, Y | Z)")),
    "Corr corr Cor": Builtin(partial(_moment, Op.CORRELATION, "Corr(X, Y)")),
    r"H \mathbb{H}": Builtin(partial(_information, Op.ENTROPY, "H(X | Z)")),
    "I": Builtin(partial(_information, Op.INFORMATION, "I(X; Y | Z)")),
    r"\mathbb{1} \mathbf{1} \mathbb{I} indicator": Builtin(take_indicator),
    "independent": Builtin(_independent),
    "iid": Builtin(_iid),
    "sigma": Builtin(_generated_field),
    "surely": Builtin(_surely),
    "defined": Builtin(_defined),
}
