"""Expectations, entropies and statements about laws, written out on a `Space`."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import TypeAlias

from proofcheck.models import folding
from proofcheck.models.closing import FINITE_SUMS, density_at_bound_point
from proofcheck.models.folding import branch, case_by_case, is_constant, one_if, ordered, times
from proofcheck.models.grounding import Grounder
from proofcheck.models.grounding_sets import Place
from proofcheck.models.values import CannotTell
from proofcheck.terms import laws
from proofcheck.terms.build import (
    ANYTHING,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    all_of,
    implies,
    interval,
    negate,
)
from proofcheck.terms.definedness import defined
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort, Term

_Row: TypeAlias = tuple[Term, ...]  # the values of some variables at one outcome
_Event: TypeAlias = list[Term]  # whether each outcome is in it


class LawGrounder(Grounder):
    def almost_surely(self, condition: Term) -> Term:
        """That a closed condition is defined and true."""
        parts = []
        for part in (defined(condition), condition):
            parts.append(self.space.surely(self.column(part, Place())))
            if parts[-1] is FALSE:
                break
        return all_of(*parts)

    def column(self, term: Term, at: Place, null: bool = False) -> list[Term]:
        count = self.space.count
        self.meter.spend(1 + count // 4)
        if not term.random:
            return [self.ground(term, at)] * count
        return [self.ground(term, Place(outcome, at.bound, null)) for outcome in range(count)]

    def _written_out(self, term: Term, at: Place) -> Term:
        args = term.args
        match term.op:
            case Op.SURELY:
                return self.space.surely(self.column(args[0], at))
            case Op.DEFINED if not term.loose:
                return self.ground(defined(args[0]), at)
            case Op.CONVERGES if args[0].op in FINITE_SUMS:
                return TRUE
            case Op.EXPECT:
                return self._expectation(term, at)
            case Op.ENTROPY if not args[1].args:
                return self._entropy(self._rows(args[0].args, at))
            case Op.INDEPENDENT:
                groups = [self._rows((group,), at) for group in args[1:]]
                cells = self._cells(args[0], at)
                return all_of(*(self._independent(groups, cell) for _, cell in cells))
            case Op.INDEPENDENT_FAMILY | Op.IID:
                return self._independent_family(args[0], term.op is Op.IID)
            case Op.DETERMINED:
                return self._determined(*(self._rows((side,), at) for side in args))
            case Op.DISTRIBUTED:
                return self._distributed(term, at)
        return super()._written_out(term, at)

    def _rows(self, parts: Sequence[Term], at: Place) -> list[_Row]:
        rows: list[_Row] = [()] * self.space.count
        for part in parts:
            if part.op is Op.TUPLE:
                more = self._rows(part.args, at)
            elif part.is_function:
                more = list(zip(*self._family(part), strict=True)) or [()] * len(rows)
            else:
                more = [(value,) for value in self.column(part, at)]
            rows = [row + extra for row, extra in zip(rows, more, strict=True)]
        return rows

    def _family(self, family: Term) -> list[list[Term]]:
        if any(self.members(domain, Place()) is None for domain in family.args[1:]):
            raise CannotTell("an infinite family is taken whole")
        return [column for cell, column in self.space.columns.items() if cell[0] is family]

    def _matching(self, rows: list[_Row], wanted: _Row) -> _Event:
        self.meter.spend(len(rows) // 2)
        truths = {row: all_of(*map(self.equal, row, wanted)) for row in dict.fromkeys(rows)}
        return [truths[row] for row in rows]

    def _mass(self, *events: _Event) -> Term:
        self.meter.spend(self.space.count // 2)
        return self.space.average([one_if(all_of(*each)) for each in zip(*events, strict=True)])

    def _events(self, rows: list[_Row]) -> list[_Event]:
        """That the variables take each value that they can. Two of these events may be the same."""
        return [self._matching(rows, row) for row in dict.fromkeys(rows)]

    def _expectation(self, term: Term, at: Place) -> Term:
        integrand, conditions = term.args
        if not conditions.args:
            return self.space.average(self.column(integrand, at))
        variables = tuple([given.args[0] for given in conditions.args])
        rows = self._rows(variables, at)
        if all(given.args[0] is given.args[1] for given in conditions.args):
            wanted, may_be_null = rows[at.outcome], at.null
        else:
            wanted = tuple([self.ground(given.args[1], at) for given in conditions.args])
            may_be_null = True

        def given(values: _Row) -> Term:
            cell = self._matching(rows, values)
            if all(truth is FALSE for truth in cell):
                return self._any_version(term, at, values, cell)
            value = self._given_event(self.column(integrand, at), cell)
            if not may_be_null:
                return value
            is_possible = ordered(Op.GT, self._mass(cell), ZERO)
            if is_possible is TRUE:
                return value
            return branch(is_possible, value, self._any_version(term, at, values, cell))

        return case_by_case(wanted, given)

    def _given_event(self, values: list[Term], cell: _Event) -> Term:
        if all(map(is_constant, cell)):
            inside = [outcome for outcome, truth in enumerate(cell) if truth is TRUE]
            if all(values[outcome] is values[inside[0]] for outcome in inside):
                return values[inside[0]]
            draws = self.space.draws_defining(inside)
            if draws is not None:
                return self.space.average(values, draws)
        restricted = [branch(truth, value, ZERO) for truth, value in zip(cell, values, strict=True)]
        return folding.operation(Op.DIV, (self.space.average(restricted), self._mass(cell)))

    def _any_version(self, term: Term, at: Place, values: _Row, cell: _Event) -> Term:
        """The expectation given values of probability zero: under any law on their outcomes."""
        integrand, conditions = term.args
        variables = tuple([given.args[0] for given in conditions.args])
        inside = tuple([outcome for outcome, truth in enumerate(cell) if truth is TRUE])
        bound = at.bound[: max(part.loose for part in (integrand, *variables))]
        if inside and all(map(is_constant, cell)) and not self._are_quantified([*bound, *values]):
            context = at.bound[: max(variable.loose for variable in variables)]
            chances = self.space.simplex(("version", variables, context, values), len(inside))
            return folding.total(
                times((chance, self.ground(integrand, Place(outcome, at.bound, True))))
                for chance, outcome in zip(chances, inside, strict=True)
            )
        domain = interval(ZERO, ONE) if integrand.op is Op.INDICATOR else ANYTHING
        arguments = [one_if(x) if x.sort is Sort.CONDITION else x for x in (*bound, *values)]
        return self.space.unknown(("version", integrand, variables), domain, arguments)

    def _cells(self, conditions: Term, at: Place) -> list[tuple[int, _Event]]:
        """The events that the conditions can single out, each with an outcome that does so."""
        pinned = [given for given in conditions.args if given.op is Op.VALUE]
        if any(given.args[0] is not given.args[1] for given in pinned):
            raise CannotTell("a law is conditioned on a value that may have probability zero")
        event = self.column(all_of(*(each for each in conditions.args if each not in pinned)), at)
        rows = self._rows([given.args[0] for given in pinned], at)
        outcomes = {row: outcome for outcome, row in enumerate(rows)}
        return [
            (outcome, list(map(all_of, event, self._matching(rows, row))))
            for row, outcome in outcomes.items()
        ]

    def _independent(self, groups: list[list[_Row]], cell: _Event) -> Term:
        scale = [self._mass(cell)] * (len(groups) - 1)
        margins = [[(e, self._mass(cell, e)) for e in self._events(group)] for group in groups]
        equations = []
        for chosen in product(*margins) if len(groups) > 1 else ():
            together = self._mass(cell, *(event for event, _ in chosen))
            equations.append(self.equal(times([together, *scale]), times(m for _, m in chosen)))
        return all_of(*equations)

    def _independent_family(self, family: Term, identical: bool) -> Term:
        groups: list[list[_Row]] = [
            [(value,) for value in column] for column in self._family(family)
        ]
        parts = [self._independent(groups, [TRUE] * self.space.count)]
        for group in groups[1:] if identical else ():
            for row in dict.fromkeys(groups[0]):
                masses = (self._mass(self._matching(rows, row)) for rows in (groups[0], group))
                parts.append(self.equal(*masses))
        return all_of(*parts)

    def _determined(self, coarse: list[_Row], fine: list[_Row]) -> Term:
        possible = [ordered(Op.GT, weight, ZERO) for weight in self.space.weights()]
        self.meter.spend(len(fine) ** 2)
        parts = []
        for one, other in combinations(range(len(fine)), 2):
            alike = [all_of(*map(self.equal, rows[one], rows[other])) for rows in (fine, coarse)]
            parts.append(implies(all_of(possible[one], possible[other], alike[0]), alike[1]))
        return all_of(*parts)

    def _distributed(self, term: Term, at: Place) -> Term:
        variable, law, conditions = term.args
        if not laws.is_discrete(law):
            return FALSE
        cells = self._cells(conditions, at)
        rows, parts = self._rows((variable,), at), []
        for outcome, cell in cells:
            there = Place(outcome, at.bound[: law.loose])
            if law.random:
                parameters = self._rows(law.args, at)
                steady = self._matching(parameters, parameters[outcome])
                if any(implies(*pair) is not TRUE for pair in zip(cell, steady, strict=True)):
                    raise CannotTell("a law's parameters are not fixed by its conditions")
            for point, guard in self.listed(laws.support(law), there):
                chance = self.ground(
                    density_at_bound_point(law), Place(outcome, (*there.bound, point))
                )
                mass = self._mass(cell, self._matching(rows, (point,)))
                parts.append(implies(guard, self.equal(mass, times((chance, self._mass(cell))))))
        return all_of(*parts)

    def _entropy(self, rows: list[_Row]) -> Term:
        distinct, parts = list(dict.fromkeys(rows)), []
        for place, row in enumerate(distinct):
            is_new = all_of(*map(negate, self._matching(distinct[:place], row)))
            mass = self._mass(self._matching(rows, row))
            parts.append(branch(is_new, times((mass, folding.operation(Op.LOG, (mass,)))), ZERO))
        return folding.minus(folding.total(parts))
