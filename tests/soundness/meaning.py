"""The value of a tree in one model, straight from the definition of the language."""

import math
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

from soundness import analysis
from soundness.arithmetic import OPERATIONS, Undefined, Unsure, compare, divide
from soundness.moments import margin_of, statistic, total_of
from soundness.sets import Endless, has, is_an_integer, is_end, those
from soundness.statements import compares_fields, is_condition
from soundness.trees import FOLDS, INTERVALS, MOMENTS, QUANTIFIERS, RELATIONS, children, subtrees

_SIGNS = {"eq": (0,), "ne": (-1, 1), "lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}
_TRIED = (0, 1, -1, 2, Fraction(1, 2), Fraction(-1, 2), 3, -2, Fraction(1, 10), 4, 5, 7, 12)
KINKS = (*RELATIONS, "min", "max", "abs", "sign")


class NeedsOutcome(Exception):
    """The term is random."""


class _Variable:
    """The argument for a parameter that begins with a capital."""

    def __init__(self, tree, bound):
        self.tree, self.bound = tree, bound


class Model:
    """`values` has the sets, numbers and functions, and `rows` the outcomes with their chances.

    An outcome maps a name, or a pair of a name and an index, to its value. `doubts` gathers the
    reasons why a result is only likely.
    """

    def __init__(self, declarations, definitions, seed):
        self.declarations, self.seed = declarations, seed
        self.definitions = {defined: rest for defined, *rest in definitions}
        self.values, self.rows = {}, [({}, 1)]
        self.doubts, self.averages, self._memo = set(), {}, {}

    def forget(self):
        self._memo.clear()

    def value(self, tree, bound, row):
        op = tree[0]
        if op == "num":
            return tree[1]
        if op in OPERATIONS:
            return OPERATIONS[op](*[self.value(arg, bound, row) for arg in tree[1:]])
        return _MEANINGS[op](self, tree, bound, row)

    def at_outcomes(self, tree, rows=None):
        """Its value at each outcome, or just once if it is not random."""
        try:
            return [self.value(tree, {}, None)]
        except NeedsOutcome:
            return [self.value(tree, {}, row) for row, _ in rows or self.rows]

    def order(self, x, y):
        if isinstance(x, str):
            return int(x != y)
        sign = compare(x, y)
        if sign is None:
            self.doubts.add("rounding")
        return sign or 0

    def _name(self, tree, bound, row):
        text = tree[1]
        if text in bound:
            found = bound[text]
            return self.value(found.tree, found.bound, row) if type(found) is _Variable else found
        if text in self.values:
            return self.values[text]
        if text in self.definitions:
            parameters, body = self.definitions[text]
            return tree if parameters else self.value(body, {}, row)
        return _cell(row, text)

    def _app(self, tree, bound, row):
        (_, text), arguments = tree[1], tree[2:]
        function = bound.get(text, self.values.get(text))
        if isinstance(function, tuple):  # a defined function, passed as an argument
            text = function[1]
        if text in self.definitions:
            parameters, body = self.definitions[text]
            inner = {
                own: _Variable(arg, bound) if own[0].isupper() else self.value(arg, bound, row)
                for own, arg in zip(parameters, arguments, strict=True)
            }
            return self.value(body, inner, row)
        values = [self.value(argument, bound, row) for argument in arguments]
        if function:
            return function(*values)
        if not has(self.value(self.declarations[text].arguments[0], {}, None), values[0]):
            raise Undefined
        return _cell(row, (text, values[0]))

    def _mul(self, tree, bound, row):
        left = self.value(tree[1], bound, row)
        try:
            return left * self.value(tree[2], bound, row)
        except Undefined:
            if left != 0 or tree[2][0] not in ("log", "log2"):
                raise
            if tree[2][1] != tree[1]:
                self.doubts.add("0 log 0")
            return 0

    def _relation(self, tree, bound, row):
        left, right = self.value(tree[1], bound, row), self.value(tree[2], bound, row)
        if isinstance(left, tuple | Endless):
            same = self._within(left, right) and self._within(right, left)
            return same == (tree[0] == "eq")
        if float in (type(left), type(right)) and _is_at_a_node(tree, {**bound, **(row or {})}):
            return (left > right) - (left < right) in _SIGNS[tree[0]]
        return self.order(left, right) in _SIGNS[tree[0]]

    def _connective(self, tree, bound, row):
        left = self.value(tree[1], bound, row)
        if left == (tree[0] == "or"):
            return tree[0] != "and"
        return self.value(tree[2], bound, row)

    def _ite(self, tree, bound, row):
        return self.value(tree[2 if self.value(tree[1], bound, row) else 3], bound, row)

    def _set(self, tree, bound, row):
        if compares_fields(tree):
            law = self._law(tree[1:], bound, self.rows)
            return len(law) == len(margin_of(law, 1))
        op, args = tree[0], [self.value(arg, bound, row) for arg in tree[1:]]
        match op:
            case "Real":
                return Endless(lambda x: True)
            case "Int":
                return Endless(is_an_integer)
            case "Nat":
                return Endless(lambda x: is_an_integer(x) and x >= 0, (0,))
            case "list":
                return tuple(dict.fromkeys(args))
            case "range" if args[1] == math.inf:
                return Endless(lambda x: is_an_integer(x) and x >= args[0], [math.ceil(args[0])])
            case "range":
                if args[1] - args[0] > 200:
                    raise Unsure
                return tuple(range(OPERATIONS["ceil"](args[0]), OPERATIONS["floor"](args[1]) + 1))
            case "in":
                return has(args[1], args[0])
            case "subset":
                return self._within(*args)
            case "card":
                return len(self._listed(args[0]))
            case "pick":
                if not args[0]:
                    raise Undefined
                return Random(f"{self.seed}{tree}{bound}").choice(args[0])
            case "union" if Endless in map(type, args):
                return Endless(lambda x: has(args[0], x) or has(args[1], x))
            case "union":
                return tuple(dict.fromkeys(args[0] + args[1]))
            case "intersect" | "setminus":
                return those(args[0], lambda x: has(args[1], x) == (op == "intersect"))
        (low, high), (left, right) = args, INTERVALS[op]
        return Endless(
            lambda x: (low < x < high) or (low <= high and is_end(x, low, high, left, right)),
            [end for end in (low, high, (low + high) / Fraction(2)) if math.isfinite(end)],
        )

    def _listed(self, members):
        if isinstance(members, Endless):
            raise Unsure
        return members

    def _some(self, members):
        if not isinstance(members, Endless):
            return members
        near = [x for x in self.values.values() if isinstance(x, int | Fraction)]
        return [x for x in dict.fromkeys([*members.ends, *near, *_TRIED]) if members.has(x)]

    def _within(self, members, others):
        holds = all(has(others, member) for member in self._some(members))
        if holds and isinstance(members, Endless):
            self.doubts.add("sampling")
        return holds

    def _quantifier(self, tree, bound, row):
        op, (_, variable), domain, _, body = tree
        members = self.value(domain, bound, row)
        results = [self.value(body, {**bound, variable: x}, row) for x in self._some(members)]
        result = all(results) if op == "forall" else any(results)
        if isinstance(members, Endless) and result == (op == "forall"):
            self.doubts.add("sampling")
        return result

    def _function(self, tree, bound, row):
        return lambda x: self.value(tree[-1], {**bound, tree[1][1]: x}, row)

    def _setof(self, tree, bound, row):
        return those(self.value(tree[2], bound, row), self._function(tree, bound, row))

    def _fold(self, tree, bound, row):
        op, members = tree[0], self.value(tree[2], bound, row)
        body, is_kept = self._function(tree, bound, row), self._function(tree[:4], bound, row)
        if op == "sum" and isinstance(members, Endless) and tree[2][0] in ("Nat", "range"):
            return analysis.series(lambda x: body(x) if is_kept(x) else 0, members.ends[0])
        values = {x: body(x) for x in self._listed(members) if is_kept(x)}
        if op in ("sum", "prod"):
            return (total_of if op == "sum" else math.prod)(values.values())
        best = (min if "min" in op else max)(values.values(), default=None)
        if op.startswith("arg"):
            return tuple(x for x, value in values.items() if self.order(value, best) == 0)
        if best is None:
            raise Undefined
        return best

    def _calculus(self, tree, bound, row):
        function = self._function(tree, bound, row)
        if tree[0] == "diff":
            return analysis.derivative(function, self.value(tree[1], bound, row))
        first, second = self.value(tree[2], bound, row), self.value(tree[3], bound, row)
        if tree[0] == "limit":
            return analysis.limit(function, first, second)
        try:
            return analysis.integral(function, first, second, self.cuts([tree[4]], bound))
        except Undefined:
            raise Unsure from None

    def cuts(self, trees, bound):
        """A guess at the points where the trees have kinks."""
        found = set()
        for kink in (part for tree in trees for part in subtrees(tree) if part[0] in KINKS):
            sides = [self._fixed_parts(side, bound) for side in children(kink)]
            if not all(is_whole for is_whole, _ in sides):
                values = [value for _, own in sides for value in own]
                found.update(values, [0] if kink[0] in ("abs", "sign") else [])
                found.update(-value for value in values if ("abs",) in (k[:1] for k in kink[1:]))
        return tuple(sorted(found))[:4]

    def _fixed_parts(self, tree, bound):
        if not any(part[0] in MOMENTS for part in subtrees(tree)):
            with suppress(NeedsOutcome, KeyError, Undefined):
                value = self.value(tree, bound, None)
                return True, [value] if isinstance(value, int | Fraction) else []
        parts = children(tree) if tree[0] in ("add", "sub", "abs") else ()
        return tree[0] in MOMENTS, [x for part in parts for x in self._fixed_parts(part, bound)[1]]

    def _groups(self, given, bound):
        """The outcomes at which the events hold, by the values of the variables."""
        events = [item for item in given if is_condition(item)]
        variables = [item for item in given if not is_condition(item)]
        groups = defaultdict(list)
        for row, chance in self.rows:
            key = tuple(self.value(variable, bound, row) for variable in variables)
            if all([self.value(event, bound, row) for event in events]):  # noqa: C419
                groups[key].append((row, chance))
        return variables, groups

    def _moment(self, tree, bound, row):
        place = (id(tree), *bound.items())
        if place not in self._memo:
            self._memo[place] = (*self._groups(tree[1][1:], bound), {}, tree)
        variables, groups, results, _ = self._memo[place]
        key = tuple(self.value(variable, bound, row) for variable in variables)
        if key not in results:
            rows = groups.get(key) or self._version(tree[1][1:], bound, variables)
            results[key] = statistic(tree[0], self._law(tree[2:], bound, rows))
            if not variables:
                self.averages[place] = results[key]
        return results[key]

    def _information(self, tree, bound, row):
        """Its average over what is given."""
        variables, groups = self._groups(tree[1][1:], bound)
        if len(variables) < len(tree[1][1:]):
            raise Unsure
        return total_of(
            sum(chance for _, chance in rows) * statistic(tree[0], self._law(tree[2:], bound, rows))
            for rows in groups.values()
        )

    def _version(self, given, bound, variables):
        """A law given values of probability 0: they are put in, and all else is left as it is."""
        parts = [part for item in given for part in _conjuncts(item)]
        if not any(part[0] == "eq" for part in parts):
            if any(type(chance) is float for _, chance in self.rows):
                raise Unsure
            raise Undefined
        if variables or not all(part[0] == "eq" and part[1][0] == "name" for part in parts):
            raise Unsure
        try:
            pinned = {part[1][1]: self.value(part[2], bound, None) for part in parts}
        except NeedsOutcome:
            raise Unsure from None
        self.doubts.add("version")
        return [({**row, **pinned}, chance) for row, chance in self.rows]

    def _law(self, trees, bound, rows):
        law = defaultdict(int)
        for row, chance in rows:
            law[tuple([self.value(tree, bound, row) for tree in trees])] += chance
        total = sum(law.values())
        return law if total == 1 else {key: divide(chance, total) for key, chance in law.items()}

    def _independent(self, tree, bound, row):
        groups = self._groups(tree[1][1:], bound)[1]
        if not groups:
            raise Unsure if any(item[0] == "eq" for item in tree[1][1:]) else Undefined
        parts = [member for part in tree[2:] for member in self._members(part)]
        return all(self._factors(self._law(parts, bound, rows)) for rows in groups.values())

    def _iid(self, tree, bound, row):
        members = self._members(tree[1])
        laws = [self._law([member], bound, self.rows) for member in members]
        is_alike = all(self._same_law(law, laws[0]) for law in laws)
        return is_alike and self._factors(self._law(members, bound, self.rows))

    def _members(self, tree):
        declared = self.declarations.get(tree[1]) if tree[0] == "name" else None
        if not declared or not declared.arguments:
            return [tree]
        cells = [cell for cell in self.rows[0][0] if type(cell) is tuple and cell[0] == tree[1]]
        return [("app", tree, ("num", index)) for _, index in cells]

    def _factors(self, law):
        margins = [margin_of(law, place) for place in range(len(next(iter(law))))]
        if math.prod(map(len, margins)) > len(law):
            if any(type(chance) is float for chance in law.values()):
                self.doubts.add("rounding")
            return False
        chances = ((key, map(dict.get, margins, key)) for key in product(*margins))
        return all(self.order(law[key], math.prod(own)) == 0 for key, own in chances)

    def _same_law(self, law, other):
        return all(self.order(law.get(x, 0), other.get(x, 0)) == 0 for x in {*law, *other})

    def _dist(self, tree, bound, row):
        _, variable, (named, *parameters) = tree
        for key, rows in self._groups(parameters, bound)[1].items():
            law = margin_of(self._law([variable], bound, rows), 0)
            if named not in analysis.INFINITE:
                fits = self._same_law(law, dict(analysis.finite_law(named, *key)))
            else:
                atoms = analysis.infinite_law(named, key, (), 2, False)
                fits = self._same_moments(law.items(), atoms, id(tree))
            if not fits:
                return False
        return True

    def _same_moments(self, atoms, others, place):
        for order in range(1, 5):
            own, other = (sum(x**order * p for x, p in each) for each in (atoms, others))
            self.averages[place, order] = own
            if self.order(own, other):
                return False
        return True


def _cell(row, cell):
    if row is None:
        raise NeedsOutcome
    if cell not in row:  # it has not been drawn
        raise Unsure
    return row[cell]


def _is_at_a_node(relation, values):
    """Nodes of quadrature crowd round the point at which they are cut, but miss it."""
    return any(side[0] == "name" and type(values.get(side[1])) is float for side in relation[1:])


def _conjuncts(tree):
    return [*_conjuncts(tree[1]), *_conjuncts(tree[2])] if tree[0] == "and" else [tree]


_SETS = (
    *("Real", "Int", "Nat", "list", "range", *INTERVALS, "union", "intersect", "setminus"),
    *("in", "subset", "card", "pick"),
)
_MEANINGS = {
    **{op: getattr(Model, f"_{op}") for op in ("name", "app", "mul", "ite", "setof")},
    **{op: getattr(Model, f"_{op}") for op in ("independent", "iid", "dist")},
    **dict.fromkeys(RELATIONS, Model._relation),
    **dict.fromkeys(("and", "or", "implies"), Model._connective),
    **dict.fromkeys(_SETS, Model._set),
    **dict.fromkeys(QUANTIFIERS, Model._quantifier),
    **dict.fromkeys(FOLDS, Model._fold),
    **dict.fromkeys(("diff", "integral", "limit"), Model._calculus),
    **dict.fromkeys(MOMENTS, Model._moment),
    **dict.fromkeys(("H", "I"), Model._information),
}
