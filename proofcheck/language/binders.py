"""Quantifiers and big operators, closed over the variables that they introduce."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from proofcheck.language import limits
from proofcheck.language.context import Context, mention
from proofcheck.language.groups import conjunction, joined
from proofcheck.language.inference import domains_suggested, is_only_counted, needs_integer
from proofcheck.language.names import USUALLY_INTEGERS, bare_name
from proofcheck.language.pieces import ANY_BRACKETS, Pieces
from proofcheck.language.scope import Builtin
from proofcheck.language.syntax import Node, ReadError, comma_separated, phrase, sole_piece
from proofcheck.language.types import (
    UNDECIDED,
    expansion,
    holds_integers,
    is_countable,
    is_integer,
    mentions_undecided,
)
from proofcheck.terms.binding import bind
from proofcheck.terms.build import (
    ANYTHING,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    REAL,
    add,
    interval,
    is_infinite,
    make,
    number,
)
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term

_SUMS = (Op.SUM, Op.PRODUCT)
_QUANTIFIERS = (Op.FORALL, Op.EXISTS)
_OF_VALUES = {Op.MINIMUM: Op.MIN, Op.MAXIMUM: Op.MAX}
_OVER_NUMBERS = (*_SUMS, *_OF_VALUES)
_COMMANDS = (r"\sum", r"\prod", r"\min", r"\max")


@dataclass
class _Bounds:
    """What `low <= x < high` says of x. A missing end is infinite."""

    ends: list[Term]
    strict: list[bool]
    written: Node


@dataclass
class _Variable:
    name: Node
    symbol: Term
    domain: Term | None  # None until the body shows it
    bounds: _Bounds | None = None


@dataclass
class _Header:
    """The variables that an operator introduces, and the conditions on them."""

    context: Context
    variables: list[_Variable] = field(default_factory=list)
    filters: list[Node] = field(default_factory=list)

    def introduce(
        self, names: Sequence[Node], domain: Term | None, bounds: _Bounds | None = None
    ) -> None:
        for name in names:
            if self.has(name):
                raise ReadError(name.span, f"`{name.text}` is introduced twice")
            if len(self.variables) > limits.TERM_DEPTH:
                raise ReadError(name.span, f"at most {limits.TERM_DEPTH} variables may be bound")
            symbol = self.context.new_variable(name.text, domain or ANYTHING)
            self.variables.append(_Variable(name, symbol, domain, bounds))
            self.context = self.context.binding(symbol)

    def has(self, name: Node) -> bool:
        return any(variable.name.text == name.text for variable in self.variables)


def _read_header(context: Context, items: Sequence[Node], upper: Node | None = None) -> _Header:
    header = _Header(context)
    waiting: list[Node] = []  # the `i` of `i, j in D`
    for item in _sharing_bounds(_counting(items)):
        if name := bare_name(item):
            waiting.append(name)
            continue
        signs = item.signs
        name = bare_name(item.parts[0]) if signs else None
        if name and not header.has(name) and signs == ["in"]:
            header.introduce([*waiting, name], header.context.set(item.parts[2]))
        elif name and upper and signs == ["="]:
            ends = header.context.end(item.parts[2]), context.end(upper)
            header.introduce([*waiting, name], make(Op.RANGE, *ends))
            upper = None
        else:
            _read_constraint(header, item, waiting)
        waiting = []
    header.introduce(waiting, None)
    if upper:
        raise ReadError(upper.span, r"an upper limit needs a lower one, as in `\sum_{i=1}^n`")
    return header


def _counting(items: Sequence[Node]) -> Sequence[Node]:
    """`i = 1, ..., n` as `i in {1, ..., n}`."""
    first = items[0]
    is_start = first.signs == ["="]
    if not is_start or all(sole_piece(item).text != "..." for item in items):
        return items
    name, sign, low = first.parts
    comma = sign._replace(kind="COMMA", text=",")
    listed = phrase("group", [low, *(part for item in items[1:] for part in (comma, item))], "{}")
    return [phrase("relation", [name, sign._replace(text="in"), phrase("run", [listed])])]


def _sharing_bounds(items: Sequence[Node]) -> Sequence[Node]:
    """`1 <= i, j <= n` as `1 <= i <= n, 1 <= j <= n`."""
    first, last = items[0], items[-1]
    are_bounds = all(
        item.kind == "relation" and len(item.parts) == 3 and item.parts[1].text in ("<", "<=")
        for item in (first, last)
    )
    if len(items) < 2 or not are_bounds:
        return items
    names = [first.parts[2], *items[1:-1], last.parts[0]]
    texts = {name.text for name in map(bare_name, names) if name}
    if len(texts) < len(names) or bare_name(first.parts[0]):
        return items
    return [phrase("relation", [*first.parts[:2], name, *last.parts[1:]]) for name in names]


def _read_constraint(header: _Header, item: Node, waiting: Sequence[Node]) -> None:
    """A condition such as `i < j` or `1 <= i <= n`, which may itself introduce variables."""
    operands = item.operands if item.kind == "relation" else ()
    names = [bare_name(operand) for operand in operands]
    new = _introduced(header, item, names, is_first=not header.variables and not waiting)
    new = [name for name in new if all(name.text != other.text for other in waiting)]
    signs = set(item.signs) if new else set()
    if "=" in signs:
        raise ReadError(item.span, r"expected an upper limit too, as in `\sum_{i=1}^n`")
    if not new or not (signs <= {"<", "<="} or signs <= {">", ">="}):
        header.introduce([*waiting, *new], None)
        header.filters.append(item)
        return
    descending = signs <= {">", ">="}
    places = (-1, 0) if descending else (0, -1)
    ends = [
        infinity if names[place] in new else header.context.end(operands[place])
        for place, infinity in zip(places, (MINUS_INFINITY, INFINITY), strict=True)
    ]
    bounds = _Bounds(ends, [item.operators[place].text in ("<", ">") for place in places], item)
    header.introduce(waiting, None, bounds if len(operands) == 2 and names[0] in new else None)
    header.introduce(new, None, bounds)
    if waiting and len(operands) > 2:
        raise ReadError(item.span, "give each variable its own bounds")
    if len(new) > 1 or len(operands) > 1 + sum(names[place] not in new for place in places):
        header.filters.append(item)


def _introduced(
    header: _Header, item: Node, names: Sequence[Node | None], is_first: bool
) -> list[Node]:
    """The names that are not yet in scope; failing that, the one that is conventionally meant."""
    scope = header.context.scope
    simple = [name for name in names if name and not _is_product(name, header)]
    inner = simple if len(names) == 2 else [name for name in names[1:-1] if name and name in simple]
    plain = [name for name in inner if "_" not in name.text]
    unknown = [name for name in plain if not scope.find(name.text)]
    is_mixed = unknown and any(n not in unknown and n.text not in scope.local for n in plain)
    if is_first and len(names) > 2 and is_mixed:
        raise ReadError(item.span, "it is unclear which names vary here: write `x in D`")
    if unknown or not is_first:
        return unknown
    candidates = [name for name in inner if name.text not in scope.local] or inner
    if not candidates:
        raise ReadError(item.span, "expected a variable and its domain, as in `x in D`")
    has_rival = len(candidates) > 1 and item.parts[1].text != "!="
    if len(names) == 2 and (has_rival or candidates[0] != names[0]):
        raise ReadError(item.span, "it is unclear which name varies here: write `x in D`")
    return candidates[:1] if len(names) == 2 else candidates


def _is_product(name: Node, header: _Header) -> bool:
    own = header.context.scope.own
    return not (name.whole or own(name.text)) and all(map(own, name.text))


def _close(header: _Header, op: Op, read_body: Callable[[Context], Term]) -> Term:
    context = header.context
    filters = [context.condition(node) for node in header.filters]
    with context.nested(header.variables[0].name.span):
        body = read_body(context)
    if op in (Op.ARGMIN, Op.ARGMAX) and len(header.variables) > 1:
        raise ReadError(header.variables[1].name.span, "a maximiser can have only one variable")
    domains = [v.domain or _infer(context, op, v, [body, *filters]) for v in header.variables]
    for variable, domain in zip(reversed(header.variables), reversed(domains), strict=True):
        name, symbol = variable.name, variable.symbol
        if op in _SUMS and not is_countable(domain, context.scope.inclusions):
            needed = "a `finite set`, listed values or integers"
            raise ReadError(name.span, f"`{name.text}` ranges over {mention(domain)}, not {needed}")
        if filters and op in _QUANTIFIERS:
            body = make(Op.IMPLIES if op is Op.FORALL else Op.AND, conjunction(filters), body)
        elif filters:
            domain = bind(Op.FILTER, symbol, domain, conjunction(filters), name=name.text)
        body, filters = context.made(bind(op, symbol, domain, body, name=name.text), name.span), []
    return body


def _infer(context: Context, op: Op, variable: _Variable, terms: Sequence[Term]) -> Term:
    name, bounds = variable.name, variable.bounds
    if any(map(mentions_undecided, terms)):
        return context.new_variable(name.text, UNDECIDED)
    symbol, is_index = variable.symbol, name.text in USUALLY_INTEGERS
    suggested = domains_suggested(symbol, terms)
    only = suggested[0] if len(suggested) == 1 else None
    integers = op in _SUMS or any(needs_integer(symbol, term, is_index) for term in terms)
    has_low, has_high = (not is_infinite(end) for end in bounds.ends) if bounds else (False, False)
    is_bounded = has_low and (has_high or op in _QUANTIFIERS)
    if bounds and is_bounded and only and is_only_counted(symbol, only, terms):
        return _integers_within(variable, bounds)
    if only and (bounds is None or expansion(only).op not in (Op.RANGE, Op.INTERVAL)):
        return _restricted(context, variable, only)
    if bounds and integers and has_low and has_high:
        return _integers_within(variable, bounds)
    if only and only is not REAL and (integers or not is_index or holds_integers(only)):
        return _restricted(context, variable, only)
    if bounds and integers and has_low and len(suggested) < 2:
        return _integers_within(variable, bounds)
    is_real = only or (not suggested and _is_plainly_real(context, variable, terms))
    if integers or is_index or not is_real:
        options = " or ".join(map(mention, suggested))
        reason = f"could range over {options}" if len(suggested) > 1 else "has no evident domain"
        raise ReadError(name.span, f"`{name.text}` {reason}: write `{name.text} in D`")
    if bounds is None:
        return REAL
    return interval(bounds.ends[0], bounds.ends[1], not bounds.strict[0], not bounds.strict[1])


def _is_plainly_real(context: Context, variable: _Variable, terms: Sequence[Term]) -> bool:
    """Unless it may be an integer exponent, or may keep the domain of the name that it hides."""
    hidden = context.scope.declared.get(variable.name.text)
    is_symbol = isinstance(hidden, Term) and hidden.op is Op.SYMBOL and not hidden.is_function
    domain = hidden.args[0] if isinstance(hidden, Term) and is_symbol else REAL
    may_keep_domain = holds_integers(domain) if variable.bounds else domain is not REAL
    is_exponent = any(needs_integer(variable.symbol, term) for term in terms)
    return variable.symbol in terms[0].symbols and not (may_keep_domain or is_exponent)


def _restricted(context: Context, variable: _Variable, domain: Term) -> Term:
    """The members of `domain` that lie within the variable's bounds."""
    if variable.bounds is None:
        return domain
    (low, high), strict = variable.bounds.ends, variable.bounds.strict
    context.as_number(context.new_variable(variable.name.text, domain), variable.name.span)
    orders = [Op.LT if is_strict else Op.LE for is_strict in strict]
    conditions = [make(orders[0], low, variable.symbol)] * (low is not MINUS_INFINITY)
    conditions += [make(orders[1], variable.symbol, high)] * (high is not INFINITY)
    if not conditions:
        return domain
    return bind(
        Op.FILTER, variable.symbol, domain, conjunction(conditions), name=variable.name.text
    )


def _integers_within(variable: _Variable, bounds: _Bounds) -> Term:
    ends = []
    for end, strict, step in zip(bounds.ends, bounds.strict, (ONE, MINUS_ONE), strict=True):
        if strict and end is not INFINITY:
            whole = end if is_integer(end) else make(Op.FLOOR if step is ONE else Op.CEIL, end)
            end = number(whole.data + step.data) if whole.op is Op.NUMBER else add(whole, step)
        ends.append(end)
    return make(Op.RANGE, *ends)


def read_quantified(context: Context, node: Node) -> Term:
    quantifier, introduced, _, body = node.parts
    op = Op.FORALL if quantifier.text == "forall" else Op.EXISTS
    return _close(
        _read_header(context, introduced.operands), op, lambda inner: inner.condition(body)
    )


def _generator(context: Context, op: Op, body: Node, clauses: Sequence[Node]) -> Term:
    if not clauses:
        return context.condition(body) if op in _QUANTIFIERS else context.number(body)
    clause = clauses[0]
    if op in (Op.ARGMIN, Op.ARGMAX) and len(clauses) > 1:
        raise ReadError(clauses[1].span, "a maximiser can have only one variable")
    header = _read_header(context, clause.parts[1].operands)
    header.filters += clause.parts[3:]
    return _close(header, op, lambda inner: _generator(inner, op, body, clauses[1:]))


def _subscripted(op: Op, context: Context, pieces: Pieces, name: Node) -> Term:
    lower, upper = pieces.take_scripts(context.scope)
    if lower is None:
        raise ReadError(name.span, f"`{name.text}` needs a subscript such as `_{{i=1}}^n` or `_x`")
    group = sole_piece(lower)
    parts = list(group.parts) if group.text == "{}" and group.parts else [lower]
    breaks = [at for at, part in enumerate(parts) if part.text in (":", r"\mid", ";")]
    items, conditions = (parts[: breaks[0]], parts[breaks[0] + 1 :]) if breaks else (parts, [])
    header = _read_header(context, comma_separated(items), upper)
    header.filters += comma_separated(conditions)

    factors: list[tuple[Op, Term]] = []  # what follows the body, and how it joins on

    def read_body(inner: Context) -> Term:
        first = pieces.next
        has_second = any(piece.text in _COMMANDS for piece in pieces.product_ahead()[1:])
        check = inner.as_condition if op in _QUANTIFIERS else inner.as_number
        body = check(inner.product(pieces), pieces.since(first))
        if not (has_second and op in (Op.PRODUCT, *_OF_VALUES) and _ends_apart(body, header)):
            return body
        if op is Op.PRODUCT:
            message = "it is unclear where the first product ends: put it in brackets"
            raise ReadError(pieces.since(first), message)
        factors.append((body.op, body.args[-1]))
        return joined(Op.MUL, body.args[:-1])

    term = _close(header, op, read_body)
    return make(factors[0][0], term, factors[0][1]) if factors else term


def _ends_apart(body: Term, header: _Header) -> bool:
    r"""As in `\max_i a_i \sum_j b_j`, where the sum is no part of what is maximised."""
    if body.op not in (Op.MUL, Op.DIV) or body.args[-1].op not in _OVER_NUMBERS:
        return False
    return all(variable.symbol not in body.args[-1].symbols for variable in header.variables)


def _big_operator(op: Op, context: Context, pieces: Pieces, name: Node) -> Term:
    if pieces.at("_", "^"):
        return _subscripted(op, context, pieces, name)
    word = name.text.lstrip("\\")
    group = pieces.take_group(ANY_BRACKETS, f"{word}(f(x) for x in S)")
    nodes = comma_separated(group.parts)
    if len(nodes) == 1 and nodes[0].kind == "generator":
        return _generator(context, op, nodes[0].parts[0], nodes[0].parts[1:])
    if op not in _OF_VALUES or len(nodes) < 2:
        others = ", or two or more values" if op in _OF_VALUES else ""
        raise ReadError(group.span, f"expected the form `{word}(f(x) for x in S)`{others}")
    return make(_OF_VALUES[op], *map(context.number, nodes))


BIG_OPERATORS = {
    names: Builtin(partial(_big_operator, op))
    for names, op in {
        "sum Sigma": Op.SUM,
        "prod product Pi": Op.PRODUCT,
        "min Min": Op.MINIMUM,
        "max Max": Op.MAXIMUM,
        "argmin": Op.ARGMIN,
        "argmax": Op.ARGMAX,
        r"\bigcup \bigvee": Op.EXISTS,
        r"\bigcap \bigwedge": Op.FORALL,
    }.items()
}
