"""The statements that introduce names: `set`, `fix`, `random`, `event`, `field` and `let`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.language import limits
from proofcheck.language.calls import PICKS_ONE, check_definition
from proofcheck.language.context import Context, depth_of
from proofcheck.language.names import (
    USUALLY_INTEGERS,
    Undeclared,
    bare_name,
    require_name,
    take_new_name,
)
from proofcheck.language.pieces import BRACES, Pieces
from proofcheck.language.probability import distributed
from proofcheck.language.relations import relate, split_law
from proofcheck.language.scope import Definition, Meaning, Scope, is_function
from proofcheck.language.syntax import (
    Node,
    ReadError,
    comma_separated,
    counted,
    phrase,
    sole_piece,
    split_at,
)
from proofcheck.language.types import is_numeric, type_of_members
from proofcheck.terms import laws
from proofcheck.terms.binding import bind
from proofcheck.terms.build import ANYTHING, INT, NAT, ONE, REAL, ZERO, is_infinite, make, symbol
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Term

_KINDS = {
    "set": Kind.SET,
    "finite set": Kind.FINITE_SET,
    "fix": Kind.FIXED,
    "random": Kind.RANDOM,
    "event": Kind.EVENT,
    "field": Kind.FIELD,
}
_WITH_CHOSEN_ENDS = ("Uniform", "DiscreteUniform", "Binomial")
_FORMS = {
    Kind.SET: "`set S, T`",
    Kind.FINITE_SET: "`finite set S, T`",
    Kind.FIXED: "`fix a, b in D` or `fix f : D -> D2`",
    Kind.RANDOM: "`random X in D`, `random X ~ law` or `random X : {1..n} -> D`",
    Kind.EVENT: "`event A, B` or `event A : {1..n}`",
    Kind.FIELD: "`field F, G`",
}


@dataclass
class Introduction:
    """Reads one statement, and gathers the names and hypotheses that it adds to its block."""

    context: Context
    taken: Collection[str]  # declared in this block already
    meanings: dict[str, Meaning] = field(default_factory=dict)
    symbols: list[Term] = field(default_factory=list)
    hypotheses: list[Term] = field(default_factory=list)

    def _add(self, name: Node, meaning: Meaning) -> None:
        if name.text in self.taken or name.text in self.meanings:
            raise ReadError(name.span, f"`{name.text}` is declared twice in this block")
        if len(self.context.scope.declared) >= limits.NAMES:
            raise ReadError(name.span, f"at most {limits.NAMES} names may be in scope")
        self.meanings[name.text] = meaning
        self.context = self.context.within(self.context.scope.declaring({name.text: meaning}))

    def _add_symbols(
        self, nodes: Sequence[Node], kind: Kind, domain: Term = ANYTHING, takes: Sequence[Term] = ()
    ) -> list[Term]:
        made = []
        for name in map(require_name, nodes):
            made.append(
                symbol(name.text, kind, domain, takes, self.context.work.serials.new(name.text))
            )
            if depth_of(made[-1], through_domains=True) > limits.DOMAIN_DEPTH:
                raise ReadError(name.span, f"the domain of `{name.text}` is nested too deeply")
            self._add(name, made[-1])
        self.symbols += made
        return made

    def declare(self, statement: Node) -> None:
        keyword, listed, *signature = statement.parts
        kind = _KINDS[keyword.text]
        malformed = ReadError(statement.span, f"expected the form {_FORMS[kind]}")
        has_values = kind in (Kind.FIXED, Kind.RANDOM)
        if signature:
            _, arguments, *result = signature[0].parts
            if bool(result) != has_values or not (has_values or kind is Kind.EVENT):
                raise malformed
            takes = [self._domain(node) for item in arguments.operands for node in _factors(item)]
            domain = self._domain(result[1]) if result else ANYTHING
            self._add_symbols(listed.operands, kind, domain, takes)
            return
        waiting: list[Node] = []
        for item in listed.operands:
            signs = item.signs
            if not signs:
                waiting.append(item)
                continue
            if signs == ["in"] and has_values:
                self._add_symbols([*waiting, item.parts[0]], kind, self._domain(item.parts[2]))
            elif signs[-1] == "~" and kind is Kind.RANDOM:
                self._add_with_law(waiting, item)
            else:
                raise malformed
            waiting = []
        if waiting and has_values:
            raise malformed
        self._add_symbols(waiting, kind)

    def _domain(self, node: Node) -> Term:
        # A misspelt name among numbers, as in `{0, n}`, must not quietly become a label.
        self._add_labels(node, among_values=False)
        domain = self.context.set(node)
        if domain.random:
            raise ReadError(node.span, "a domain cannot be random: state that with `assume`")
        return domain

    def _add_with_law(self, others: Sequence[Node], relation: Node) -> None:
        written = relation.parts[-1].parts[-1]
        if written.kind == "group":
            is_wrapped = written.text == "()" and len(written.parts) == 1
            self._add_labels(written.parts[0] if is_wrapped else written, among_values=False)
        subject, law, conditions = split_law(self.context, relation)
        domain = laws.support(law)
        of_numbers = is_numeric(type_of_members(domain), self.context.scope.inclusions)
        # Given an event, the ends of a law say nothing of the values outside that event.
        on_event = any(c.op is not Op.VALUE or c.args[0] is not c.args[1] for c in conditions.args)
        if domain.random or (on_event and of_numbers and law.data in _WITH_CHOSEN_ENDS):
            if not of_numbers:
                raise ReadError(
                    relation.span, "declare the variable's domain, then `assume` this law"
                )
            domain = REAL if domain.op is not Op.RANGE else NAT if domain.args[0] is ZERO else INT
        for variable in self._add_symbols([*others, subject], Kind.RANDOM, domain):
            self.hypotheses.append(distributed(variable, law, conditions))

    def _add_labels(self, node: Node, among_values: bool) -> None:
        """Undeclared names in a listed set become labels."""
        group = sole_piece(node)
        if group.text not in BRACES or any(part.text != "," for part in group.operators):
            return
        scope = self.context.scope
        names = [bare_name(item) for item in group.operands]
        new = {name.text: name for name in names if name and _is_new(name, scope)}
        # `{e, pi}` holds numbers, but `{c, d, e}` holds labels.
        if all(text in scope.builtins and not is_function(scope.find(text)) for text in new):
            return
        meanings = [name and (name.text in new or scope.own(name.text)) for name in names]
        are_labels = all(m is True or (isinstance(m, Term) and m.op is Op.LABEL) for m in meanings)
        is_progression = any(sole_piece(item).text == "..." for item in group.operands)
        if (are_labels or among_values) and not is_progression:
            for text, name in new.items():
                self._add(name, Term(Op.LABEL, (), text))

    def define(self, statement: Node) -> tuple[str, tuple[str, ...], Term] | None:
        """The new name, its parameters and its value. None if a declared name gets a value."""
        _, head, sign, body = statement.parts
        if sign.text not in ("=", ":="):
            raise ReadError(sign.span, f"expected `=`, but found `{sign.text}`")
        name, parameters = _split_head(head, self.context.scope)
        if not parameters:
            _refuse_member_of_sequence(name, self.context.scope)
            self._add_labels(body, among_values=True)
        declared = assignable(name.text, self.context.scope)
        if declared:
            self.hypotheses.append(self._assigned(declared, name, parameters, sign, body))
            return None
        try:
            return self._add_definition(name, parameters, body)
        except Undeclared as error:
            stem, _, index = name.text.rpartition("_")
            if not stem or index != error.name:
                raise
            name = name._replace(text=stem)  # `let a_n = 1/n` defines a sequence
            return self._add_definition(name, [index, *parameters], body)

    def _add_definition(
        self, name: Node, parameters: Sequence[str], body: Node
    ) -> tuple[str, tuple[str, ...], Term]:
        definition = Definition(name.text, tuple(parameters), body, self.context.scope)
        value = check_definition(self.context, definition)
        if is_infinite(value):
            self.context.as_value(value, body.span)
        self._add(name, definition)
        return name.text, definition.parameters, value

    def _assigned(
        self, declared: Term, name: Node, parameters: Sequence[str], sign: Node, body: Node
    ) -> Term:
        takes = declared.args[1:]
        if len(parameters) != len(takes):
            wanted = counted(len(takes), "argument")
            raise ReadError(
                name.span, f"`{name.text}` was declared with {wanted}, not {len(parameters)}"
            )
        context = self.context
        variables = [*map(context.new_variable, parameters, takes)]
        context = context.within(
            context.scope.binding(dict(zip(parameters, variables, strict=True)))
        )
        value = context.term(body)
        left = make(Op.APPLY, declared, *variables) if takes else declared
        picks = value.op in PICKS_ONE and declared.data.kind is Kind.FIXED
        claim = relate(
            context, (name, sign._replace(text="in" if picks else "="), body), left, value
        )
        for variable, domain in zip(reversed(variables), reversed(takes), strict=True):
            claim = context.made(
                bind(Op.FORALL, variable, domain, claim, name=variable.data.text), body.span
            )
        return claim


def assignable(name: str, scope: Scope) -> Term | None:
    """The symbol, if `let` on this name is an assumption about it."""
    meaning = scope.own(name)
    is_symbol = isinstance(meaning, Term) and meaning.op is Op.SYMBOL
    return meaning if isinstance(meaning, Term) and is_symbol and not meaning.random else None


def _refuse_member_of_sequence(name: Node, scope: Scope) -> None:
    """`let a_0 = 1` would make a new name, and leave the sequence's own `a(0)` free."""
    stem, _, index = name.text.rpartition("_")
    sequence = assignable(stem, scope)
    if not sequence or len(sequence.args) != 2 or scope.own(name.text):
        return
    domain = sequence.args[1]
    is_index = index.isdecimal() or (index in USUALLY_INTEGERS and scope.own(index))
    if domain.op is Op.RANGE and is_index and (index != "0" or domain.args[0] is not ONE):
        raise ReadError(name.span, f"to give one value of the function `{stem}`, use `assume`")


def _is_new(name: Node, scope: Scope) -> bool:
    stem = name.text.partition("_")[0]
    is_product = not name.whole and all(scope.own(letter) for letter in name.text)
    return not (scope.own(name.text) or is_product or is_function(scope.own(stem)))


def _factors(node: Node) -> Iterator[Node]:
    r"""The sets of `S \times T`."""
    if node.kind != "run":
        yield node
        return
    for parts in split_at(node.parts, "*"):
        yield phrase("run", parts)


def _split_head(head: Node, scope: Scope) -> tuple[Node, list[str]]:
    """The name and the parameters of `f(x, y)`, or of `f_i` where f is a declared function."""
    pieces = Pieces(head.parts)
    name = take_new_name(pieces)
    nodes = comma_separated(pieces.take().parts) if pieces.at("()", "[]") else []
    parameters = [bare_name(node) for node in nodes]
    if pieces or not all(parameters):
        advice = "to give one value of a function, use `assume`"
        raise ReadError(head.span, f"expected a name, or a name with parameters; {advice}")
    texts = [parameter.text for parameter in parameters if parameter]
    stem, _, index = name.text.rpartition("_")
    is_index = len(index) == 1 and index.isalpha() and not scope.own(index)
    if is_index and is_function(assignable(stem, scope)) and not scope.own(name.text):
        name, texts = name._replace(text=stem), [index, *texts]
    if len(set(texts)) < len(texts):
        raise ReadError(head.span, "two parameters have the same name")
    return name, texts
