"""Terms as tuples `(op, *children)`, read from a notation that is nearly Python's.

A binder is `(op, variable, domain, filter, body)`, an integral `(op, variable, low, high, body)`,
and a limit `(op, variable, point, side, body)`. What can be conditioned has a `given` node first.
"""

import ast
import re
from fractions import Fraction

TRUE = ("true",)
LEAVES = ("num", "name")
RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")
MOMENTS = ("E", "P", "Var", "Cov", "Corr", "H", "I")
CONDITIONED = (*MOMENTS, "independent")
QUANTIFIERS = ("forall", "exists")
FOLDS = ("sum", "prod", "minimum", "maximum", "argmin", "argmax")
BINDERS = (*FOLDS, *QUANTIFIERS, "setof", "integral", "limit")
CONNECTIVES = ("and", "or", "not", "implies", "iff")
CONDITIONS = (
    *(*RELATIONS, *CONNECTIVES, *QUANTIFIERS),
    *("true", "false", "in", "subset", "independent", "iid", "dist"),
)
INTERVALS = {"closed": "[]", "open": "()", "lopen": "(]", "ropen": "[)"}
FUNCTIONS = (
    *("abs", "sqrt", "exp", "log", "log2", "sin", "cos", "tan", "arctan", "floor", "ceil", "sign"),
    *("gamma", "Phi", "fact", "binom", "min", "max", "card"),
)
LAWS = (
    *("Bernoulli", "Binomial", "Choice", "Geometric", "Poisson"),
    *("Uniform", "Exponential", "Normal", "Beta", "Gamma"),
)
_CONSTANTS = ("true", "false", "pi", "e", "inf", "Real", "Int", "Nat")
_CALLS = (
    *(*FUNCTIONS, *LAWS, *INTERVALS, "range", "union", "intersect", "setminus", "subset"),
    *("implies", "iff", "ind", "iid", "dist", "integral", "limit", "diff", "pair", "pick"),
)
_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.Pow: "pow",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.In: "in",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.USub: "neg",
}
_GENERATORS = {"min": "minimum", "max": "maximum", "all": "forall", "any": "exists"}
_BAR = ("name", "_given")


def name(text):
    return ("name", text)


def number(value):
    value = Fraction(value)
    if value < 0:
        return ("neg", number(-value))
    whole = ("num", value.numerator)
    return whole if value.denominator == 1 else ("div", whole, ("num", value.denominator))


def read(text):
    """`a <= b = c` becomes a `chain` of its links."""
    python = re.sub(r"(?<![<>!])=", "==", text).replace("^", "**").replace("|", ", _given,")
    return _tree(ast.parse(python.strip(), mode="eval").body)


def _tree(node):
    match node:
        case ast.Constant(value):
            return number(str(value))
        case ast.Name(text):
            return (text,) if text in _CONSTANTS else name(text)
        case ast.BinOp(left, op, right):
            return (_OPERATORS[type(op)], _tree(left), _tree(right))
        case ast.UnaryOp(op, operand):
            return (_OPERATORS[type(op)], _tree(operand))
        case ast.BoolOp(op, values):
            return joined(_OPERATORS[type(op)], map(_tree, values))
        case ast.Compare(first, ops, rest):
            sides = [_tree(side) for side in (first, *rest)]
            links = [(_OPERATORS[type(op)], *sides[i : i + 2]) for i, op in enumerate(ops)]
            return links[0] if len(links) == 1 else ("chain", *links)
        case ast.IfExp(test, then, otherwise):
            return ("ite", _tree(test), _tree(then), _tree(otherwise))
        case ast.Set(members):
            return ("list", *map(_tree, members))
        case ast.Call(ast.Name(head), [ast.GeneratorExp(body, loops)]):
            tree = _tree(body)
            for loop in reversed(loops):
                kept = _tree(loop.ifs[0]) if loop.ifs else TRUE
                op = _GENERATORS.get(head, head)
                tree = (op, _tree(loop.target), _tree(loop.iter), kept, tree)
            return tree
        case ast.Call(ast.Name(head), arguments):
            return _call(head, [_tree(argument) for argument in arguments])
    raise ValueError(f"no tree for {ast.unparse(node)}")


def _call(head, arguments):
    if head in CONDITIONED:
        bar = arguments.index(_BAR) if _BAR in arguments else len(arguments)
        return (head, ("given", *arguments[bar + 1 :]), *arguments[:bar])
    return (head, *arguments) if head in _CALLS else ("app", name(head), *arguments)


def joined(op, trees):
    first, *rest = trees
    for tree in rest:
        first = (op, first, tree)
    return first


def children(tree):
    return () if tree[0] in LEAVES else tree[1:]


def subtrees(tree):
    yield tree
    for child in children(tree):
        yield from subtrees(child)


def names_in(*trees):
    """In order of appearance, bound ones too."""
    found = (part[1] for tree in trees for part in subtrees(tree) if part[0] == "name")
    return list(dict.fromkeys(found))


def rewritten(tree, change):
    """`change` applied to every part, innermost first."""
    if tree[0] not in LEAVES:
        tree = (tree[0], *(rewritten(child, change) for child in tree[1:]))
    return change(tree)


def substituted(tree, terms):
    return rewritten(tree, lambda part: terms.get(part[1], part) if part[0] == "name" else part)


def places(tree, path=()):
    yield path, tree
    for index, child in enumerate(children(tree), 1):
        yield from places(child, (*path, index))


def replaced(tree, path, part):
    if not path:
        return part
    index = path[0]
    return (*tree[:index], replaced(tree[index], path[1:], part), *tree[index + 1 :])
