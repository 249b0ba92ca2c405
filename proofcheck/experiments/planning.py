"""How to draw each variable, if the hypotheses leave their joint law no freedom.

Variables are taken one at a time. Each needs a law given some parents, and the checker's proof
that, given those parents, it is independent of the others before it. Nothing is ever assumed.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from proofcheck.checking.tasks import Context
from proofcheck.experiments.draws import Computed, Counted, Draw, Listed, Named
from proofcheck.experiments.exact import is_proved
from proofcheck.experiments.formulas import NotFixed, computable, few_values, formula, has_value
from proofcheck.experiments.stated import Branch, definitions, instances, named_laws
from proofcheck.proving.dependence import family_of, variables_of
from proofcheck.results.experiments import ExperimentError
from proofcheck.terms.binding import bind, fresh, is_family_member
from proofcheck.terms.build import (
    ONE,
    TRUE,
    add,
    all_of,
    any_of,
    eq,
    given,
    indicator,
    is_infinite,
    make,
    negate,
    probability,
    sub,
)
from proofcheck.terms.laws import is_discrete
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.sets import is_countable, is_integer, listed, values_of
from proofcheck.terms.term import Kind, Sort, Term

_MOST_ATTEMPTS = 600
_LONGEST_DESCENT = 60
_MOST_LISTED_FIRST = 12  # values
_Option = Callable[[], Draw]


class Unspecified(ExperimentError):
    def __init__(self, missing: str) -> None:
        super().__init__(f"the model is not fully specified: {missing}")


class _CircularError(Exception):
    """An option leads back to a variable that is still being planned."""


class Plan:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._hypotheses = [hypothesis.term for hypothesis in context.hypotheses]
        # In the order of drawing. An independent family is one entry, and has no draw of its own.
        self._placed: dict[Term, Draw | None] = {}
        self._members: dict[Term, Draw] = {}  # of those families; an iid one stands for all its own
        self._pending: list[Term] = []
        self._attempts = 0

    def cover(self, terms: Sequence[Term]) -> None:
        """Plan for all the variables that the terms read."""
        for variable in variables_of(terms):
            for unit in self._units(variable):
                self._place(unit)

    def draw_of(self, variable: Term) -> Draw:
        """Of a variable that has been covered, or of a member of a family that has."""
        if draw := self._placed.get(variable):
            return draw
        family = family_of(variable)
        key = family if self._says(Op.IID, family) else variable
        if key not in self._members:
            self._members[key] = self._member_draw(key)
        return self._members[key]

    def descriptions(self) -> Iterator[str]:
        for unit, draw in self._placed.items():
            shared = self._members.get(unit)
            if draw is not None:
                yield f"{show(unit)} {draw.describe()}"
            elif shared is not None:
                yield f"each member of {show(unit)} {shared.describe()}, independently"
            else:
                yield f"each member of {show(unit)} from its own law, independently"

    def is_discrete(self, term: Term) -> bool:
        if term.sort is Sort.CONDITION or is_integer(term) or is_countable(values_of(term)):
            return True
        if term.op is not Op.SYMBOL and not is_family_member(term):
            return all(map(self.is_discrete, variables_of([term])))
        draw = None if term.is_function else self.draw_of(term)
        if isinstance(draw, Named):
            return all(is_discrete(law) for _, law in draw.branches)
        return isinstance(draw, Computed) and self.is_discrete(draw.value)

    def can_be_held(self, variables: Sequence[Term]) -> bool:
        """Whether setting their values is the same as conditioning on them."""
        if not all(each.op is Op.SYMBOL or is_family_member(each) for each in variables):
            return False
        draws = [self.draw_of(variable) for variable in variables]
        return all(
            isinstance(draw, Named) and set(variables_of(draw.terms)) <= set(variables)
            for draw in draws
        )

    def _says(self, op: Op, family: Term) -> bool:
        return make(op, family) in self._hypotheses

    def _units(self, variable: Term) -> list[Term]:
        family = family_of(variable)
        if self._says(Op.IID, family) or self._says(Op.INDEPENDENT_FAMILY, family):
            return [family]
        if not variable.is_function:
            return [variable]
        indices = listed(family.args[1]) if len(family.args) == 2 else None
        if indices is None:
            raise _not_independent(family)
        return [make(Op.APPLY, family, index) for index in indices]

    def _statements(self, variable: Term) -> list[Term]:
        indices = variable.args[1:] if variable.op is Op.APPLY else ()
        return [
            statement
            for needed, statement in instances(self._hypotheses, indices)
            if family_of(variable) in statement.symbols
            and (needed is TRUE or is_proved(needed, Context()))
        ]

    def _place(self, unit: Term) -> None:
        if unit in self._placed:
            return
        if unit in self._pending:
            raise _CircularError
        if unit.op is Op.SYMBOL and unit.data.kind is Kind.FIELD:
            raise Unspecified(f"the field {show(unit)} is not given by variables")
        if unit.is_function:
            self._require_independent(unit, ())
            self._placed[unit] = None
            return
        if len(self._pending) > _LONGEST_DESCENT:
            raise ExperimentError("the variables depend on each other too deeply to be sampled")
        self._pending.append(unit)
        try:
            self._placed[unit] = self._first_of(unit, self._options(unit))
        finally:
            self._pending.pop()

    def _first_of(self, variable: Term, options: Iterator[_Option]) -> Draw:
        before, first_error = dict(self._placed), None
        for option in options:
            self._attempts += 1
            if self._attempts > _MOST_ATTEMPTS:
                raise ExperimentError("the hypotheses are too tangled to find an order of drawing")
            try:
                return option()
            except (Unspecified, NotFixed, _CircularError) as error:
                self._placed = dict(before)
                first_error = first_error or (None if isinstance(error, _CircularError) else error)
        if isinstance(first_error, NotFixed):
            raise Unspecified(f"the hypotheses were not found to fix {first_error.missing}")
        raise first_error or Unspecified(
            f"{show(variable)} has no law: assume one, as in `{show(variable)} ~ Normal(0, 1)`"
        )

    def _options(self, variable: Term) -> Iterator[_Option]:
        statements = self._statements(variable)
        for value in definitions(variable, statements):
            yield partial(self._computed, value)
        for branches in named_laws(variable, statements):
            yield partial(self._named, variable, branches)
        values = few_values(variable) or ()
        has_masses = _is_counted(variable) and any(s.contains(Op.EXPECT) for s in statements)
        # One formula for all the masses takes one proof, where a list takes one for each.
        is_long = len(values) > _MOST_LISTED_FIRST
        if has_masses and (
            not values or (is_long and not self._mentioned_with(variable, statements))
        ):
            yield lambda: self._apart(variable, (), self._counted(variable))
        if values:
            yield lambda: self._listed(variable, self._mentioned_with(variable, statements))
            yield lambda: self._listed(variable, self._drawn())

    def _computed(self, value: Term) -> Draw:
        value = computable(value, self.context)
        self.cover([value])
        return Computed(value)

    def _named(self, variable: Term, branches: Sequence[Branch]) -> Draw:
        parents = [*branches[0].parents, *(split for each in branches for split in each.splits)]
        events = [branch.event for branch in branches]
        if TRUE not in events and not is_proved(any_of(*events), self.context):
            rest = show(all_of(*map(negate, events)))
            raise Unspecified(f"{show(variable)} has no law where {rest}")
        overlaps = (all_of(*pair) for pair in combinations(dict.fromkeys(events), 2))
        if branches[0].splits and not all(is_proved(negate(o), self.context) for o in overlaps):
            raise Unspecified(f"the laws of {show(variable)} are given on events that overlap")
        exactly = partial(computable, context=self.context)
        draw = Named(tuple((exactly(branch.event), exactly(branch.law)) for branch in branches))
        return self._apart(variable, tuple(dict.fromkeys(parents)), draw)

    def _listed(self, variable: Term, parents: Sequence[Term]) -> Draw:
        self.cover(parents)
        if any(parent.is_function for parent in parents):
            raise _CircularError
        observed = [indicator(p) if p.sort is Sort.CONDITION else p for p in parents]
        return self._apart(variable, observed, self._chances(variable, observed))

    def _chances(self, variable: Term, parents: Sequence[Term]) -> Draw:
        *values, last = few_values(variable) or ()
        chances = [
            formula(probability(has_value(variable, value), given(*parents)), self.context)
            for value in values
        ]
        return Listed((*zip(values, chances, strict=True), (last, sub(ONE, add(*chances)))))

    def _counted(self, variable: Term) -> Draw:
        domain = values_of(variable)
        point = fresh(domain, [variable], "k")
        mass = formula(probability(eq(variable, point)), self.context)
        return Counted(domain, bind(Op.SUM, point, domain, mass).args[1])

    def _apart(self, variable: Term, parents: Sequence[Term], draw: Draw) -> Draw:
        self.cover([*parents, *draw.terms])
        self._require_independent(variable, parents)
        return draw

    def _drawn(self) -> list[Term]:
        return [unit for unit, draw in self._placed.items() if not isinstance(draw, Computed)]

    def _require_independent(self, unit: Term, parents: Sequence[Term]) -> None:
        others = [
            other
            for other in self._drawn()
            if other not in parents and indicator(other) not in parents
        ]
        groups = make(Op.TUPLE, unit), make(Op.TUPLE, *others)
        claim = make(Op.INDEPENDENT, given(*parents), *groups)
        if not others or is_proved(claim, self.context):
            return
        if all(other.op is Op.APPLY and other.args[0] is family_of(unit) for other in others):
            raise _not_independent(family_of(unit))
        missing = (
            f"nothing was found to say how {show(unit)} depends on {', '.join(map(show, others))}"
        )
        if not is_proved(negate(claim), self.context):
            missing += f"; if it does not, add `assume {show(claim)}`"
        raise Unspecified(missing)

    def _mentioned_with(self, variable: Term, statements: Sequence[Term]) -> list[Term]:
        """The variables that share a statement about probabilities with it, and can go first."""
        found: dict[Term, None] = {}
        for statement in (each for each in statements if each.contains(Op.EXPECT)):
            names = _variables_anywhere(statement)
            found.update(dict.fromkeys(names if variable in names else ()))
        return [
            other
            for other in found
            if other not in self._pending
            and (other in self._placed or self._leads(other, variable))
        ]

    def _leads(self, other: Term, variable: Term) -> bool:
        """Of two variables with few values, the one that is conditioned on goes first."""
        if not few_values(other) or named_laws(other, self._statements(other)):
            return True
        averages = (p for h in self._hypotheses for p in h.subterms() if p.op is Op.EXPECT)
        if any(
            other in _variables_anywhere(mean.args[1]) and variable in variables_of(mean.args[:1])
            for mean in averages
        ):
            return True
        order = [name for h in self._hypotheses for name in _variables_anywhere(h)]
        return variable not in order or (
            other in order and order.index(other) < order.index(variable)
        )

    def _member_draw(self, key: Term) -> Draw:
        """Its own law, or for an iid family that of any member."""
        family = family_of(key)
        members = [key]
        if key is family:
            named = (v for h in self._hypotheses for v in _variables_anywhere(h))
            members = [*(v for v in named if v.args[0] is family), *_first_member(family)]
        for member in members:
            for branches in named_laws(member, self._statements(member)):
                if not (branches[0].parents or branches[0].splits):
                    return Named(((TRUE, computable(branches[0].law, self.context)),))
        options: list[_Option] = []
        if members and few_values(members[0]):
            options.append(partial(self._chances, members[0], ()))
        elif members and _is_counted(members[0]):
            options.append(partial(self._counted, members[0]))
        return self._first_of(members[0] if members else family, iter(options))


def _not_independent(family: Term) -> Unspecified:
    name = show(family)
    return Unspecified(
        f"nothing says how the members of {name} depend on each other; "
        f"if they do not, add `assume independent({name})` or `assume iid({name})`"
    )


def _is_counted(variable: Term) -> bool:
    domain = values_of(variable)
    return domain.op is Op.RANGE and not is_infinite(domain.args[0])


def _variables_anywhere(term: Term) -> list[Term]:
    """Under expectations too. Whole families are left out."""
    return [
        part
        for part in term.subterms()
        if is_family_member(part) or (part.op is Op.SYMBOL and part.random and not part.is_function)
    ]


def _first_member(family: Term) -> list[Term]:
    indices: list[Term] = []
    for domain in family.args[1:]:
        ends = [end for end in domain.args if not is_infinite(end)] if domain.op is Op.RANGE else []
        indices += (listed(domain) or ends)[:1]
    return [make(Op.APPLY, family, *indices)] if len(indices) == len(family.args) - 1 else []
