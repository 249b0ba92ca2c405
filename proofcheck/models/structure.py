"""What some hypotheses say about how the random variables depend on each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from proofcheck.models.evaluate import Run
from proofcheck.models.goals import can_read
from proofcheck.models.model import Cell
from proofcheck.models.values import NoValue, tidy
from proofcheck.terms.binding import random_variables
from proofcheck.terms.build import UNCONDITIONAL
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


@dataclass
class Separation:
    """The groups are mutually independent, given some variables."""

    hypothesis: Term
    groups: list[list[Cell]]
    given: list[Cell]
    exact: bool  # false if the hypothesis speaks only of functions of these variables

    def others(self, cell: Cell) -> list[Cell]:
        """Those that it separates from the cell."""
        if cell in self.given or not any(cell in group for group in self.groups):
            return []
        apart = (other for group in self.groups if cell not in group for other in group)
        return [other for other in apart if other not in self.given]


@dataclass
class Structure:
    cells: list[Cell]
    separations: list[Separation] = field(default_factory=list)
    identical: list[Term] = field(default_factory=list)  # the iid families
    laws: dict[Cell, tuple[Term, list[Cell]]] = field(default_factory=dict)  # and what is given
    determined: dict[Cell, list[Cell]] = field(default_factory=dict)  # a function of these
    definitions: dict[Cell, Term] = field(default_factory=dict)  # which function, if that is said

    def law_of(self, cell: Cell) -> tuple[Term, list[Cell]] | None:
        """One member's law is that of each, in an iid family."""
        if cell in self.laws or cell[0] not in self.identical:
            return self.laws.get(cell)
        shared = (law for other, law in self.laws.items() if other[0] is cell[0] and not law[1])
        return next(shared, None)


def cells_read(run: Run, term: Term, cells: Sequence[Cell]) -> list[Cell]:
    """Those among `cells` on which the term's value at an outcome may depend."""
    found: list[Cell] = []
    for variable in random_variables(term):
        if variable.op is Op.SYMBOL:
            found += [cell for cell in cells if cell[0] is variable]
        else:
            found += _member(run, variable, cells)
    return list(dict.fromkeys(found))


def cells_mentioned(run: Run, term: Term, cells: Sequence[Cell]) -> list[Cell]:
    """Those among `cells` that it reads anywhere, under expectations too."""
    found = []
    for parent in (Term(Op.TUPLE, (term,)), *term.subterms()):
        for part in parent.args if parent.op is not Op.SYMBOL else ():
            if part.op is Op.SYMBOL and part.random:
                is_member = parent.op is Op.APPLY and part is parent.args[0] and not parent.loose
                found += cells_read(run, parent if is_member else part, cells)
    return list(dict.fromkeys(found))


def _member(run: Run, variable: Term, cells: Sequence[Cell]) -> list[Cell]:
    family, *indices = variable.args
    members = [cell for cell in cells if cell[0] is family]
    if not all(can_read(run, index) for index in indices):
        return members
    try:
        arguments = tuple([tidy(run.value(index)) for index in indices])
    except NoValue:
        return members
    return [cell for cell in members if cell[1] == arguments]


def is_bare(run: Run, term: Term) -> bool:
    """Whether it is just a variable, a known member of a family, or a tuple of those."""
    if term.op is Op.TUPLE:
        return all(is_bare(run, part) for part in term.args)
    if term.op is Op.APPLY:
        return term.args[0].random and all(can_read(run, index) for index in term.args[1:])
    return term.op is Op.SYMBOL and term.random


def structure_of(run: Run, hypotheses: Sequence[Term], cells: list[Cell]) -> Structure:
    structure = Structure(cells)

    def conditioned(conditions: Term) -> list[Cell]:
        variables = (given.args[0] if given.op is Op.VALUE else given for given in conditions.args)
        return [cell for variable in variables for cell in cells_read(run, variable, cells)]

    for hypothesis in hypotheses:
        args = hypothesis.args
        if hypothesis.op is Op.INDEPENDENT:
            groups = [cells_read(run, group, cells) for group in args[1:]]
            listed = [cell for group in groups for cell in group]
            exact = (
                len(set(listed)) == len(listed)
                and all(is_bare(run, group) for group in args[1:])
                and all(_is_plain(given) and is_bare(run, given.args[0]) for given in args[0].args)
            )
            structure.separations.append(
                Separation(hypothesis, groups, conditioned(args[0]), exact)
            )
        elif hypothesis.op in (Op.IID, Op.INDEPENDENT_FAMILY):
            groups = [[cell] for cell in cells if cell[0] is args[0]]
            structure.separations.append(Separation(hypothesis, groups, [], True))
            if hypothesis.op is Op.IID:
                structure.identical.append(args[0])
        elif hypothesis.op is Op.DISTRIBUTED and is_bare(run, args[0]):
            if args[2] is UNCONDITIONAL or all(map(_is_plain, args[2].args)):
                targets = cells_read(run, args[0], cells)
                if len(targets) == 1:
                    structure.laws[targets[0]] = (args[1], conditioned(args[2]))
        elif hypothesis.op is Op.DETERMINED:
            coarse, fine = (cells_read(run, side, cells) for side in args)
            structure.determined.update({cell: fine for cell in coarse if cell not in fine})
    apart = {cell for each in structure.separations for group in each.groups for cell in group}
    for hypothesis in hypotheses:
        if (
            hypothesis.op is Op.EQ
            and hypothesis.args[1].random
            and is_bare(run, hypothesis.args[0])
        ):
            outputs, inputs = (cells_read(run, side, cells) for side in hypothesis.args)
            if len(outputs) == 1 and outputs[0] not in (*inputs, *apart, *structure.laws):
                structure.determined[outputs[0]] = inputs
                structure.definitions[outputs[0]] = hypothesis.args[1]
    return structure


def _is_plain(given: Term) -> bool:
    return given.op is Op.VALUE and given.args[0] is given.args[1]
