"""Surface trees as typed terms. This is the way in to elaboration, and holds its logic."""

from itertools import pairwise

from proofcheck.language.arithmetic import read_factor, read_product, read_run
from proofcheck.language.binders import BIG_OPERATORS, read_quantified
from proofcheck.language.calculus import CALCULUS
from proofcheck.language.context import Context, mention
from proofcheck.language.functions import FUNCTIONS
from proofcheck.language.groups import by_cases, conjunction, joined
from proofcheck.language.pieces import Pieces
from proofcheck.language.probability import PROBABILITY
from proofcheck.language.relations import read_relation
from proofcheck.language.scope import Scope
from proofcheck.language.syntax import Node, ReadError, phrase
from proofcheck.language.types import is_undecided
from proofcheck.terms.build import make
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

# The tables list each built-in under all of its spellings at once.
_TABLES = {**FUNCTIONS, **PROBABILITY, **BIG_OPERATORS, **CALCULUS}
EMPTY_SCOPE = Scope({}, {name: entry for names, entry in _TABLES.items() for name in names.split()})


class Elaborator(Context):
    def term(self, node: Node) -> Term:
        with self.nested(node.span):
            return self.made(_READERS[node.kind](self, node), node.span)

    def product(self, pieces: Pieces) -> Term:
        first = pieces.next
        if not pieces:
            raise pieces.missing("an expression")
        return self.made(read_product(self, pieces), pieces.since(first))

    def factor(self, pieces: Pieces) -> Term:
        return read_factor(self, pieces)


def _conjunction(context: Context, node: Node) -> Term:
    return make(Op.AND, *map(context.condition, node.operands))


def _disjunction(context: Context, node: Node) -> Term:
    return make(Op.OR, *map(context.condition, node.operands))


def _negation(context: Context, node: Node) -> Term:
    denied = context.condition(node.parts[1])
    of_event = denied.op is Op.INDEPENDENT and denied.args[1].args[0].sort is Sort.CONDITION
    if node.parts[1].kind == "relation" and (of_event or denied.op is Op.SURELY):
        advice = "write `(not A)` for the complement, or bracket the whole relation"
        raise ReadError(node.span, f"it is unclear how far this `not` reaches: {advice}")
    return make(Op.NOT, denied)


def _complement(context: Context, node: Node) -> Term:
    event = context.term(node.parts[0])
    if event.sort is not Sort.CONDITION and not is_undecided(event):
        message = f"{mention(event)} is not an event, and no name with a bar over it is declared"
        raise ReadError(node.span, message)
    return make(Op.NOT, event)


def _implication(context: Context, node: Node) -> Term:
    premise = context.condition(node.parts[0])
    inner = context.within(context.scope.assuming([premise]))
    return make(Op.IMPLIES, premise, inner.condition(node.parts[2]))


def _equivalence(context: Context, node: Node) -> Term:
    """`p iff q iff r` is a chain, as it is on paper."""
    sides = [context.condition(operand) for operand in node.operands]
    return conjunction([make(Op.IFF, *pair) for pair in pairwise(sides)])


def regrouped(node: Node) -> Node:
    """`y = a if p else b` as `y = (a if p else b)`; any other phrase as it is."""
    if node.kind != "conditional" or node.parts[0].kind != "relation":
        return node
    relation, last = node.parts[0], node
    while last.kind == "conditional":
        last = last.parts[-1]
    if last.kind == "relation":
        raise ReadError(node.span, "it is unclear how far this `if ... else` reaches: add brackets")
    choice = phrase("conditional", [relation.parts[-1], *node.parts[1:]])
    return phrase("relation", [*relation.parts[:-1], choice])


def _conditional(context: Context, node: Node) -> Term:
    if node.parts[0].kind == "relation":
        return context.term(regrouped(node))
    then, condition, otherwise = node.operands
    branches = context.term(then), context.term(otherwise)
    return by_cases(context, context.condition(condition), *branches, node.span)


def _combination(context: Context, node: Node) -> Term:
    """Unions, intersections and differences, of sets or of events."""
    signs = [sign.text for sign in node.operators]
    if "setminus" in signs and "union" in signs:
        raise ReadError(
            node.span, "a difference beside a union can be read in two ways: add brackets"
        )
    terms = [context.term(operand) for operand in node.operands]
    if all(map(is_undecided, terms)):
        return terms[0]
    are_events = any(term.sort is Sort.CONDITION for term in terms)
    check = context.as_condition if are_events else context.as_set
    try:
        first, *rest = [check(t, part.span) for t, part in zip(terms, node.operands, strict=True)]
    except ReadError as error:
        advice = "; a comparison needs brackets here, as in `(X > 0) \\cap (Y > 0)`"
        raise ReadError(error.span, error.message + advice) from None
    groups = [[first]]
    for sign, term in zip(signs, rest, strict=True):
        if sign == "union":
            groups.append([term])
        elif sign == "intersect" or are_events:
            groups[-1].append(term if sign == "intersect" else make(Op.NOT, term))
        else:
            difference = make(Op.DIFFERENCE, joined(Op.INTERSECTION, groups[-1]), term)
            groups[-1] = [context.made(difference, node.span)]
    meet, join = (Op.AND, Op.OR) if are_events else (Op.INTERSECTION, Op.UNION)
    return joined(join, [joined(meet, group) for group in groups])


def _misplaced_generator(context: Context, node: Node) -> Term:
    raise ReadError(node.span, "`for` needs `sum`, `prod`, `min`, `max`, `argmin` or `argmax`")


_READERS = {
    "run": read_run,
    "combination": _combination,
    "relation": read_relation,
    "negation": _negation,
    "complement": _complement,
    "conjunction": _conjunction,
    "disjunction": _disjunction,
    "implication": _implication,
    "equivalence": _equivalence,
    "conditional": _conditional,
    "quantified": read_quantified,
    "generator": _misplaced_generator,
}
