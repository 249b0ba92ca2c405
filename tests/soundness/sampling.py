"""Random models that may well meet the hypotheses. The oracle checks that they do."""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import cycle
from operator import mul
from random import Random

from soundness import analysis
from soundness.arithmetic import Undefined, Unsure, divide, recognised
from soundness.meaning import Model
from soundness.sets import Endless, has
from soundness.statements import FIELDS, compares_fields
from soundness.trees import CONDITIONED, names_in, subtrees

_HALVES = tuple(Fraction(top, 2) for top in (-3, -1, 1, 3, 5))
_CHANCES = (0, 1, *(Fraction(top, bottom) for top, bottom in ((1, 2), (1, 3), (2, 3), (1, 4))))
_WIDE = (*range(-4, 7), *_HALVES, *_CHANCES, Fraction(1, 10), Fraction(9, 10), 10, -7)
# Narrow ones make ties likely.
_PALETTES = ((0, 1), (-1, 0, 1), (-1, 1, 2, -2), (0, 1, 2, 3), _CHANCES, _WIDE, _WIDE, _WIDE)
_MOST_ROWS = 4000


class Sampler:
    """`shown` has values, functions and rows that are to be kept. `level` refines infinite laws."""

    def __init__(self, statement, declarations, seed, level=1, shown=None):
        self._statement, self._level, self._shown = statement, level, shown or {}
        self._random = Random(seed)
        self._palette = self._random.choice(_PALETTES)
        self._model = Model(declarations, statement.definitions, seed)
        self._hypotheses = (*statement.hypotheses, *statement.suppositions)
        self._laws = {
            law[1][1]: law[2]
            for law in statement.hypotheses
            if law[0] == "dist" and _is_name(law[1])
        }
        self.infinite = [text for text, law in self._laws.items() if law[0] in analysis.INFINITE]

    def model(self):
        model = self._model
        for text, declared in model.declarations.items():
            if not declared.is_random:
                model.values[text] = self._fixed(text, declared)
        if any(declared.is_random for declared in model.declarations.values()):
            self._build_space()
        for hypothesis in self._hypotheses:
            if hypothesis[0] == "eq" and not self.infinite:
                self._solve(hypothesis)
            elif compares_fields(hypothesis):
                coarse, fine = (side[1] for side in hypothesis[1:])
                model.rows = [({**row, fine: (row[coarse], row[fine])}, p) for row, p in model.rows]
        if not self.infinite:
            self._drop_outcomes()
        model.forget()
        model.doubts.clear()
        return model

    def _set(self, tree):
        return self._model.value(tree, {}, None)

    def _draw(self, members, random=None):
        random = random or self._random
        if not isinstance(members, Endless):
            if not members:
                raise Undefined
            return random.choice(members)
        for palette in (self._palette,) * 3 + (_WIDE,) * 30:
            if members.has(value := random.choice(palette)):
                return value
        raise Unsure

    def _fixed(self, text, declared):
        if declared.arguments:
            return self._function(text, declared)
        if declared.domain is None:
            size = self._random.choice((1, 2, 2, 3, 3, 4, 5, 7))
            return self._shown.get(text, tuple(f"{text}{index}" for index in range(size)))
        members = self._set(declared.domain)
        if text in self._shown and has(members, self._shown[text]):
            return self._shown[text]
        edges = [h[2] for h in self._hypotheses if h[0] in ("le", "ge") and h[1] == ("name", text)]
        edges = [self._set(edge) for edge in edges if not names_in(edge)]
        edges = [edge for edge in edges if has(members, edge)]
        return edges[0] if self._random.random() < len(edges) / 2 else self._draw(members)

    def _function(self, text, declared):
        domains, values = list(map(self._set, declared.arguments)), self._set(declared.domain)
        table, seed = dict(self._shown.get(text, {})), self._random.random()
        self._draw(values)  # there must be one

        def function(*arguments):
            arguments = tuple(map(recognised, arguments))
            if arguments not in table:
                if not all(map(has, domains, arguments)):
                    raise Undefined
                if "other" in table:
                    bound = dict(zip("xy", arguments, strict=False))
                    return _within(values, self._model.value(table["other"], bound, {}))
                if float in map(type, arguments):
                    raise Unsure
                table[arguments] = self._draw(values, Random(f"{seed}{arguments}"))
            return table[arguments]

        return function

    def _cells(self, text):
        declared = self._model.declarations[text]
        if not declared.arguments:
            return [text]
        indices = self._set(declared.arguments[0])
        if isinstance(indices, Endless):
            indices = range(min(5, 2 + self._model.values.get("n", 1)))
        return [(text, index) for index in indices]

    def _cells_in(self, tree):
        declarations = self._model.declarations
        texts = [t for t in names_in(tree) if t in declarations and declarations[t].is_random]
        return [cell for text in texts for cell in self._cells(text)]

    def _independence(self):
        """The cells in the order in which to draw them, and those that each must not depend on."""
        first, apart = [], defaultdict(set)
        for part in (part for h in self._hypotheses for part in subtrees(h)):
            if part[0] not in ("independent", "iid") or self._random.random() < 0.05:
                continue
            given = self._cells_in(part[1]) if part[0] == "independent" else []
            groups = [self._cells_in(tree) for tree in part[1 + (part[0] != "iid") :]]
            groups = [[cell] for cell in groups[0]] if len(groups) == 1 else groups
            first += given
            for group in groups:
                for cell in set(group) - set(given):
                    apart[cell].update(c for g in groups if g is not group for c in g)
                    apart[cell] -= set(given)
        every = self._cells_in(("pair", *(("name", text) for text in self._model.declarations)))
        parameters = [cell for law in self._laws.values() for cell in self._cells_in(law)]
        later = sorted(every, key=lambda cell: (cell not in self._laws, cell not in apart))
        return list(dict.fromkeys([*first, *parameters, *later])), apart

    def _build_space(self):
        cells, apart = self._independence()
        rows = self._shown.get("rows")
        if not rows and not self._laws and self._random.random() < 0.25 and apart:
            self._model.rows = self._parities(cells)
            return
        if not rows:
            size = 1 if apart or self._laws else self._random.choice((1, 2, 2, 3, 3, 4, 5, 6, 8))
            rows = [({"": index}, chance) for index, chance in enumerate(self._chances(size))]
        shared = {}
        for cell in (cell for cell in cells if cell not in rows[0][0]):
            if cell in self._laws:
                rows = self._under_law(rows, cell, is_free=not apart[cell])
            else:
                rows = self._extended(rows, cell, apart, shared)
            rows = [(row, chance) for row, chance in rows if chance]
            if len(rows) > (_MOST_ROWS if self.infinite else 600):
                raise Unsure
        self._model.rows = rows

    def _chances(self, size):
        weights = [self._random.choice((0, 1, 1, 1, 2, 3, 5, 19)) for _ in range(size - 1)] + [1]
        return [Fraction(weight, sum(weights)) for weight in weights]

    def _domain(self, cell):
        return self._model.declarations[cell if type(cell) is str else cell[0]].domain

    def _values(self, cell):
        domain = self._domain(cell)
        return self._set(domain) if domain else (1, 2, 3) if cell in FIELDS else (False, True)

    def _atoms(self, cell, size):
        values = self._values(cell)
        return [(self._draw(values), chance) for chance in self._chances(size)]

    def _extended(self, rows, cell, apart, shared):
        drawn = [text for text in self.infinite if text in rows[0][0] and text not in apart[cell]]
        if drawn and self._domain(cell) == ("Real",) and self._random.random() < 0.3:
            return [({**row, cell: row[drawn[0]]}, chance) for row, chance in rows]
        is_iid = type(cell) is tuple and ("iid", ("name", cell[0])) in self._hypotheses
        parents = [other for other in rows[0][0] if other not in apart[cell]]
        sizes = (2, 2, 2, 3, 3, 4) if apart[cell] or len(rows) == 1 else (1, 1, 1, 2)
        size = self._random.choice(sizes if len(rows) < 9 else sizes[:1])
        if len(apart[cell]) > 2:
            size = 2
        elif len(rows) > 30 and not apart[cell]:
            size = 1
        kernel = shared.setdefault(cell[0], {}) if is_iid else {}
        is_constant = is_iid or bool(self.infinite)  # so that it is the same at every level
        extended = []
        for row, chance in rows:
            key = () if is_constant else tuple(row[parent] for parent in parents)
            if key not in kernel:
                kernel[key] = self._atoms(cell, size)
            extended += [({**row, cell: x}, chance * own) for x, own in kernel[key]]
        return extended

    def _parities(self, cells):
        """Sums of fair bits, which are often independent in pairs and not as a whole."""
        columns = {}
        for cell in cells:
            mask, values = self._random.choice((1, 2, 3, 3, 4, 7)), self._values(cell)
            drawn = [self._draw(values) for _ in range(6)]
            pair = min(drawn), max(drawn)
            columns[cell] = [pair[(mask & bits).bit_count() % 2] for bits in range(8)]
        return [({c: columns[c][bits] for c in cells}, Fraction(1, 8)) for bits in range(8)]

    def _under_law(self, rows, cell, is_free):
        named, *parameters = self._laws[cell]
        self._model.rows = rows
        self._model.forget()
        cuts = self._model.cuts(self._statement.trees, {}) if cell in self.infinite else ()

        def atoms(row):
            values = tuple(self._model.value(tree, {}, row) for tree in parameters)
            if cell not in self.infinite:
                return analysis.finite_law(named, *values)
            return analysis.infinite_law(named, values, cuts, self._level, len(self.infinite) > 1)

        values = self._values(cell)
        if not all(has(values, x) for x, chance in atoms(rows[0][0]) if chance):
            raise Undefined
        if is_free and not self._cells_in(self._laws[cell]) and self._random.random() < 0.5:
            return _coupled(rows, cell, atoms(None)[:: self._random.choice((1, 1, -1))])
        if len(rows) * len(atoms(rows[0][0])) > _MOST_ROWS:
            raise Unsure
        return [({**row, cell: x}, p * own) for row, p in rows for x, own in atoms(row)]

    def _solve(self, equation):
        """One secant step in a shift or a scaling of one name, which is exact if it is linear."""
        model = self._model
        kept = {*self._laws, *self._shown, *self._shown.get("rows", [[()]])[0][0]}
        texts = [text for text in names_in(equation) if text in model.declarations.keys() - kept]
        for text in self._random.sample(texts, len(texts)):
            rows, values = model.rows, dict(model.values)
            move = self._random.choice((_shifted, _shifted, _scaled))
            with suppress(Undefined, Unsure, TypeError):  # a label has no arithmetic
                before = self._gaps(equation)
                if not any(before):
                    return
                moved = [1] * len(rows)
                if len(before) == 1 and self._random.random() < 0.5:
                    moved[1:] = self._random.choices((0, 1), k=len(rows) - 1)
                self._move(text, move, moved)
                after = self._gaps(equation)
                model.rows, model.values = rows, dict(values)
                steps = [divide(x, x - y) if x else 0 for x, y in zip(before, after, strict=True)]
                self._move(text, move, list(map(mul, cycle(steps), moved)))
                if not any(self._gaps(equation)) and self._is_in_domain(text):
                    return
            model.rows, model.values = rows, values

    def _gaps(self, equation):
        self._model.forget()
        return self._model.at_outcomes(("sub", *equation[1:]))

    def _move(self, text, move, steps):
        model = self._model
        if model.declarations[text].is_random:
            model.rows = [
                ({**row, **{cell: move(row[cell], step) for cell in self._cells(text)}}, chance)
                for (row, chance), step in zip(model.rows, steps, strict=True)
            ]
        elif callable(old := model.values[text]):
            values = self._set(model.declarations[text].domain)
            model.values[text] = lambda *at: _within(values, move(old(*at), steps[0]))
        else:
            model.values[text] = move(old, steps[0])

    def _is_in_domain(self, text):
        model, declared = self._model, self._model.declarations[text]
        if any(text in names_in(*other.trees) for other in model.declarations.values()):
            return False
        if declared.is_random:
            cells = self._cells(text)
            values = [row[cell] for row, _ in model.rows for cell in cells]
        else:
            values = [] if declared.arguments else [model.values[text]]
        return bool(declared.domain) and all(has(self._set(declared.domain), x) for x in values)

    def _drop_outcomes(self):
        """Those at which a hypothesis about single outcomes fails."""
        model = self._model
        for hypothesis in self._statement.hypotheses:
            if not any(part[0] in (*CONDITIONED, "iid", "dist") for part in subtrees(hypothesis)):
                rows = [pair for pair in model.rows if model.value(hypothesis, {}, pair[0])]
                total = sum(chance for _, chance in rows)
                if not rows:
                    raise Undefined
                model.rows = [(row, divide(chance, total)) for row, chance in rows]


def _is_name(tree):
    return tree[0] == "name"


def _shifted(value, step):
    return value + step


def _scaled(value, step):
    return value * (1 + step)


def _within(members, value):
    if not has(members, value):
        raise Unsure
    return value


def _coupled(rows, cell, atoms):
    """The new cell rises with the order of the rows."""
    coupled, atoms = [], [list(atom) for atom in reversed(atoms)]
    for row, left in rows:
        while left > 1e-300 and atoms:
            share = min(left, atoms[-1][1])
            coupled.append(({**row, cell: atoms[-1][0]}, share))
            left, atoms[-1][1] = left - share, atoms[-1][1] - share
            if not atoms[-1][1]:
                atoms.pop()
    return coupled
