"""An obligation's hypotheses written out for given sizes, with every weight and value unknown."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from math import prod

from proofcheck.models.closing import density_at_bound_point
from proofcheck.models.evaluate import Meter, Run, indices
from proofcheck.models.folding import ordered
from proofcheck.models.goals import instances
from proofcheck.models.grounding_laws import LawGrounder
from proofcheck.models.grounding_sets import MOST_OPTIONS, Member, Place
from proofcheck.models.model import Cell, Model, Unlisted, is_set
from proofcheck.models.sets import Finite
from proofcheck.models.space import Space, Stage
from proofcheck.models.structure import Structure, cells_read, structure_of
from proofcheck.models.values import CannotTell, Label, as_term
from proofcheck.terms import laws
from proofcheck.terms.binding import instance
from proofcheck.terms.build import FALSE, TRUE, implies, is_infinite, make, member, number
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import holds_integers, rational_value
from proofcheck.terms.term import Kind, Term

MOST_OUTCOMES = 260
_MOST_MEMBERS = 12


@dataclass(frozen=True)
class Shape:
    sizes: tuple[tuple[Term, int], ...]  # of each set, and the value of each count
    support: int  # at most, of each variable whose values are not listed


def counts_in(obligation: Obligation) -> list[Term]:
    """The integer symbols whose values must be known before the terms can be written out."""
    domains = [domain for symbol in obligation.symbols for domain in symbol.args]
    needed: set[Term] = set()
    for root in (*obligation.hypotheses, obligation.claim, *domains):
        for term in root.subterms():
            if term.op in (Op.RANGE, Op.FACTORIAL, Op.BINOM, Op.GAMMA):
                parts = term.args
            elif term.op is Op.POW or (term.op is Op.APPLY and term.args[0].random):
                parts = term.args[1:]
            else:
                parts = term.args[:1] if term.op is Op.LAW and term.data == "Binomial" else ()
            needed.update(symbol for part in parts for symbol in part.symbols)
    return [
        symbol
        for symbol in obligation.symbols
        if symbol in needed
        and symbol.data.kind is Kind.FIXED
        and not symbol.is_function
        and holds_integers(symbol.args[0])
    ]


class Instance:
    """Every model of the hypotheses with this shape satisfies `formulas`."""

    def __init__(self, obligation: Obligation, shape: Shape, meter: Meter) -> None:
        self.obligation, self.shape, self.meter = obligation, shape, meter
        self.open_variables: set[Term] = set()  # those whose support the shape bounds
        self.claim = TRUE  # that it is defined and true
        self._members: list[Cell] = []  # of infinite families
        while True:
            try:
                self.formulas = self._written_out()
                return
            except Unlisted as missing:
                self._members.append(missing.cell)
                if len(self._members) > _MOST_MEMBERS:
                    raise

    def _written_out(self) -> list[Term]:
        self.space = space = Space()
        self._grounder = grounder = LawGrounder(space, self.meter)
        self._run = Run(self._skeleton(), self.meter)
        symbols = self.obligation.symbols
        by_chance = [symbol for symbol in symbols if any(used.random for used in symbol.symbols)]
        for symbol in symbols:
            if symbol not in by_chance and self._add_constant(symbol) is FALSE:
                return [FALSE]
        conditions = [p for each in self.obligation.hypotheses for p in instances(self._run, each)]
        early = [each for each in conditions if not any(used.random for used in each.symbols)]
        formulas = self._weakened(early)
        if FALSE in formulas:
            return [FALSE]
        later = [each for each in conditions if each not in early]
        structure = structure_of(self._run, later, self._cells())
        built_in = self._add_law(structure)
        if built_in is None:
            return [FALSE]
        for symbol in by_chance:
            if not symbol.random:
                self._add_constant(symbol)
        self.claim = grounder.almost_surely(self.obligation.claim)
        self._fill_sequences(early)
        later = [part for each in later if each not in built_in for part in self._at_members(each)]
        return [*formulas, *self._weakened(later), *space.facts]

    def _skeleton(self) -> Model:
        """The part of the model that the shape fixes."""
        model = Model()
        for place, (symbol, size) in enumerate(self.shape.sizes):
            if is_set(symbol):
                model.values[symbol] = Finite(Label(f"#{place}.{point}") for point in range(size))
                self.space.sets[symbol] = tuple(map(as_term, model.values[symbol].members))
                self.space.owners.update(dict.fromkeys(self.space.sets[symbol], symbol))
            else:
                model.values[symbol] = size
                self.space.scalars[symbol] = number(size)
        return model

    def _add_constant(self, symbol: Term) -> Term:
        space, grounder = self.space, self._grounder
        if is_set(symbol) or symbol.is_function:
            return TRUE
        if symbol in space.scalars:
            space.facts.append(grounder.contains(space.scalars[symbol], symbol.args[0], Place()))
        else:
            space.scalars[symbol] = grounder.some_member(symbol, symbol.args[0])
        return space.facts[-1]

    def _weakened(self, conditions: Sequence[Term]) -> list[Term]:
        """Leaving out a hypothesis that cannot be written out only admits more models."""
        formulas = []
        for condition in conditions:
            try:
                formulas.append(self._grounder.almost_surely(condition))
            except Unlisted:
                raise
            except CannotTell:
                self.meter.spend(0)
        return formulas

    def _fill_sequences(self, conditions: Sequence[Term]) -> None:
        """A table that is to meet a recurrence needs the entries between those that are read."""
        governed = {
            symbol for each in conditions if each.op is Op.FORALL for symbol in each.symbols
        }
        for function, (index, *others) in list(self.space.entries):
            if function in governed and not others and index.op is Op.NUMBER:
                for earlier in range(min(_MOST_MEMBERS, int(index.data.floor()))):
                    self._grounder.ground(make(Op.APPLY, function, number(earlier)), Place())

    def _at_members(self, condition: Term) -> list[Term]:
        """What a hypothesis about all of an infinite family says of the members that are read."""
        if condition.op is not Op.FORALL or condition.args[0].random:
            return [condition]
        read = [cell for cell in self._members if cell[0] in condition.symbols]
        points = dict.fromkeys(as_term(index) for _, arguments in read for index in arguments)
        domain = condition.args[0]
        return [implies(member(x, domain), instance(condition, x)) for x in points] or [condition]

    def _cells(self) -> list[Cell]:
        cells: list[Cell] = []
        for symbol in self.obligation.symbols:
            if symbol.random:
                members = indices(self._run, symbol) if symbol.is_function else [(symbol, ())]
                cells += members or ()
        return [*cells, *self._members]

    def _add_law(self, structure: Structure) -> list[Term] | None:
        """Factor the weights by the chain rule. Returns the hypotheses that this builds in."""
        space = self.space
        alone, together = self._order(structure)
        options: dict[Cell, list[Term]] = {}
        firsts: dict[Term, Cell] = {}
        for place, cell in enumerate(alone):
            parents = _parents(cell, alone[:place], structure)
            is_copy = cell[0] in structure.identical and not parents
            original = firsts.setdefault(cell[0], cell) if is_copy else cell
            options[cell] = options.get(original) or self._options(cell, structure)
            known = None if parents else self._known_chances(original, structure)
            self._add_stage(original, len(options[cell]), tuple(map(alone.index, parents)), known)
        options.update({cell: self._options(cell, structure) for cell in together})
        if together:
            size = prod(len(options[cell]) for cell in together)
            self._add_stage("rest", size, tuple(range(len(alone))))
        rows = list(product(*options.values()))
        if not rows:
            return None
        for place, cell in enumerate(options):
            space.columns[cell] = [row[place] for row in rows]
        for cell, column in space.columns.items():
            if cell[0].data.kind is Kind.RANDOM:
                inside = {
                    x: self._grounder.contains(x, cell[0].args[0], Place()) for x in options[cell]
                }
                space.facts.append(space.surely([inside[value] for value in column]))
        roots = {
            cell for cell, stage in zip(alone, space.stages, strict=False) if not stage.parents
        }
        return [
            each.hypothesis
            for each in structure.separations
            if each.exact and not each.given and all(set(group) <= roots for group in each.groups)
        ]

    def _add_stage(
        self, key: object, size: int, parents: tuple[int, ...], known: list[Term] | None = None
    ) -> None:
        space = self.space
        if space.count * size > MOST_OUTCOMES:
            raise CannotTell("the joint law has too many outcomes")
        givens = product(*(range(space.stages[parent].size) for parent in parents))
        chances = {given: known or space.simplex(("law", key, given), size) for given in givens}
        space.stages.append(Stage(size, parents, chances))

    def _support(self, cell: Cell, structure: Structure) -> list[Member] | None:
        """That of the variable's law, if it has one and that is finite and not random."""
        law = structure.law_of(cell)
        if law and laws.is_discrete(law[0]) and not any(used.random for used in law[0].symbols):
            return self._grounder.members(laws.support(law[0]), Place())
        return None

    def _known_chances(self, cell: Cell, structure: Structure) -> list[Term] | None:
        law, support = structure.law_of(cell), self._support(cell, structure)
        if not law or law[1] or not support or any(guard is not TRUE for _, guard in support):
            return None
        density = density_at_bound_point(law[0])
        return [self._grounder.ground(density, Place(0, (point,))) for point, _ in support]

    def _order(self, structure: Structure) -> tuple[list[Cell], list[Cell]]:
        """The variables that get a factor of their own, and those that share the last one."""
        roots = (self.obligation.claim, *self.obligation.hypotheses)
        givens = [term for root in roots for term in root.subterms() if term.op is Op.GIVEN]
        conditioned = [
            cell
            for given in sorted(givens, key=lambda term: len(term.args))
            for value in given.args
            if value.op is Op.VALUE
            for cell in cells_read(self._run, value.args[0], structure.cells)
        ]
        exact = [separation for separation in structure.separations if separation.exact]
        apart = [cell for separation in exact for group in separation.groups for cell in group]
        given = [cell for separation in exact for cell in separation.given]
        first = [cell for cell in conditioned if cell in apart]
        alone = list(
            dict.fromkeys((*given, *first, *apart, *conditioned, *list(structure.laws)[:1]))
        )
        return alone, [cell for cell in structure.cells if cell not in alone]

    def _options(self, cell: Cell, structure: Structure) -> list[Term]:
        """Values among which the variable's lie."""
        symbol, grounder = cell[0], self._grounder
        if symbol.data.kind is Kind.EVENT:
            return [TRUE, FALSE]
        domain, support = symbol.args[0], self._support(cell, structure)
        if domain.random:
            raise CannotTell("a variable's domain is random")
        if support is not None:
            return [value for value, _ in support]
        members = grounder.members(domain, Place())
        if members is not None and len(members) <= MOST_OPTIONS:
            return [value for value, _ in members]
        self.open_variables.add(symbol)
        places = range(self.shape.support)
        if symbol.data.kind is Kind.FIELD:
            return list(map(number, places))
        values = [grounder.some_member((cell, place), domain) for place in places]
        # Smaller supports are covered by zero weights, so the values may as well be distinct.
        distinct = _has_room_for(domain, len(values))
        order = Op.LT if distinct else Op.LE
        self.space.facts += [ordered(order, *pair) for pair in pairwise(values)]
        if distinct:
            self.space.ranks.update({value: (cell, rank) for rank, value in enumerate(values)})
        return values


def _has_room_for(domain: Term, count: int) -> bool:
    if domain.op not in (Op.INTERVAL, Op.RANGE):
        return domain.op is Op.ANYTHING
    low, high = map(rational_value, domain.args)
    if low is None or high is None:
        return any(map(is_infinite, domain.args))
    return bool(high - low > (count if domain.op is Op.RANGE else 0))


def _parents(cell: Cell, earlier: Sequence[Cell], structure: Structure) -> list[Cell]:
    """The earlier variables that it may depend on, by weak union and contraction."""
    parents = list(earlier)
    for separation in structure.separations * 2:
        covered = {*separation.given, *(each for group in separation.groups for each in group)}
        if separation.exact and set(separation.given) <= set(parents) <= covered:
            others = separation.others(cell)
            parents = [parent for parent in parents if parent not in others]
    return parents
