"""A theorem with blanks for its names, and what it says once they are filled.

Whatever is put in the blanks, an instance's conditions imply its conclusion. So this file is the
one on which the soundness of applying a theorem rests, and guessing the values needs no care.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from proofcheck.checking.lemmas import Lemma
from proofcheck.checking.obligations import convergence, provisos
from proofcheck.checking.tasks import Context
from proofcheck.language.types import NUMBERS, inclusions_in, is_numeric, type_of
from proofcheck.terms.binding import bind, fresh, instance, map_children, substitute
from proofcheck.terms.build import (
    ANYTHING,
    ONE,
    REAL,
    TRUE,
    ZERO,
    all_of,
    conjuncts,
    div,
    if_else,
    make,
    surely,
)
from proofcheck.terms.definedness import defined, has_value
from proofcheck.terms.ops import BINDERS, Op
from proofcheck.terms.sets import is_finite, is_inhabited, lies_in, listed, values_of
from proofcheck.terms.term import Kind, Sort, Term

# The value of each blank. That of a function or a family is an `abstraction`.
Values = Mapping[Term, Term]

_BLANKS = range(2 * 10**9, 3 * 10**9)  # serials that no other name has
_CALCULUS = (Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT)


class MisfitError(Exception):
    """A value is of the wrong kind for its blank."""


@dataclass(frozen=True)
class Instance:
    conditions: tuple[Term, ...]  # not random; each is defined where those before it hold
    conclusion: Term


def is_blank(term: Term) -> bool:
    return term.op in (Op.SYMBOL, Op.CHOICE) and term.data.serial in _BLANKS


def has_blanks(term: Term) -> bool:
    return any(map(is_blank, term.symbols))


def chooser(choice: Term) -> Term:
    """Its name, which is a blank too, since a theorem holds whichever member is picked."""
    return Term(Op.CHOICE, (), choice.data)


def abstraction(variables: Sequence[Term], body: Term) -> Term:
    """A function as a term, which `applied` takes apart again."""
    return reduce(lambda inner, v: bind(Op.FORALL, v, ANYTHING, inner), reversed(variables), body)


def applied(function: Term, arguments: Sequence[Term]) -> Term:
    return reduce(instance, arguments, function)


def as_value(name: Term) -> Term:
    """A symbol, as the value of a blank."""
    variables = _variables_in(name.args[1:], name)
    return abstraction(variables, make(Op.APPLY, name, *variables)) if variables else name


def range_of(value: Term) -> Term:
    """A set that it lies in by its shape alone, wherever it is defined."""
    if value.op is Op.INDICATOR:
        return make(Op.SET, ZERO, ONE)
    declared = values_of(value)
    return REAL if declared is ANYTHING and type_of(value) == {NUMBERS} else declared


class Schema:
    def __init__(self, theorem: Lemma) -> None:
        self._theorem = theorem
        premise, conclusion = theorem.premise(theorem.hypotheses), theorem.conclusion
        premise, conclusion = _without_defined(premise), _without_defined(conclusion)
        names = dict.fromkeys((*conclusion.symbols, *premise.symbols))
        # Blanks have no domains of their own, so filling one never changes another.
        blanks = {
            name: Term(
                Op.SYMBOL, (ANYTHING,) * len(name.args), name.data._replace(serial=_BLANKS[place])
            )
            for place, name in enumerate(sorted(names, key=lambda name: len(name.symbols)))
        }
        self.names = {blank: name for name, blank in blanks.items()}
        self._choosers: dict[Term, Term] = {}
        self.domains = {
            blank: tuple(self._blanked(domain, blanks) for domain in name.args)
            for name, blank in blanks.items()
        }
        self.premises = conjuncts(self._blanked(premise, blanks))
        self.conclusion = self._blanked(conclusion, blanks)
        whole = make(Op.AND, *self.premises, self.conclusion)
        self._has_calculus = whole.contains(*_CALCULUS)
        self._pinned = _pinned_in(whole)

    def _blanked(self, root: Term, blanks: Mapping[Term, Term]) -> Term:
        root = substitute(root, blanks)
        # Innermost first, and afresh each time, since one choice may stand within another.
        while choices := [p for p in root.subterms() if p.op is Op.CHOICE and not is_blank(p)]:
            choice = min(choices, key=lambda part: part.size)
            name = choice.data._replace(serial=_BLANKS[abs(choice.data.serial)])
            self._choosers[Term(Op.CHOICE, (), name)] = chooser(choice)
            root = substitute(root, {choice: Term(Op.CHOICE, choice.args, name)})
        return root

    def filled(self, root: Term, values: Values) -> Term:
        """Blanks without a value stay. No value has a blank in it, so all go in at once."""
        done: dict[Term, Term] = {}

        def visit(term: Term) -> Term:
            if term not in done:
                done[term] = fill(term)
            return done[term]

        def fill(term: Term) -> Term:
            if term.op is Op.SYMBOL:
                if term in values and len(term.args) > 1:
                    return self._whole_family(term, values)
                return values.get(term, term)
            if term.op is Op.APPLY and term.args[0] in values:
                return self._application(term.args[0], [*map(visit, term.args[1:])], values)
            if term.op in BINDERS:
                # The domain goes first, so that the variable that is opened lies in the new one.
                outer = term.with_args((*map(visit, term.args[:-1]), term.args[-1]))
                return map_children(outer, visit, *values.values())
            if term.op is Op.CHOICE and is_blank(term):
                name = values.get(chooser(term), self._choosers[chooser(term)]).data
                return Term(Op.CHOICE, tuple(map(visit, term.args)), name)
            return term.with_args([visit(arg) for arg in term.args])

        return visit(root)

    def instance(self, values: Values, context: Context) -> Instance:
        """Every blank needs a value, in the names of the context. Raises MisfitError."""
        self._check_versions(values)
        fits = [part for blank in self.names for part in self._fit(blank, values, context)]
        premises = [self._premise(premise, values) for premise in self.premises]
        conclusion = self.filled(self.conclusion, values)
        if self._theorem.may_fail_in_the_tails(conclusion, context):
            raise MisfitError
        # What the theorem took to exist may diverge under a law that the context names.
        held = (part for p in premises for part in (convergence(p, context), p))
        conditions = all_of(*fits, *held, convergence(conclusion, context))
        return Instance(conjuncts(conditions), conclusion)

    def _takes(self, blank: Term, values: Values) -> list[Term]:
        return [self.filled(domain, values) for domain in self.domains[blank][1:]]

    def _application(self, blank: Term, arguments: Sequence[Term], values: Values) -> Term:
        value = applied(values[blank], arguments)
        if not self._has_calculus or value.sort is not Sort.VALUE:
            return value
        # That an integral or a limit exists is all that says that it keeps within the domain.
        inside = all_of(*map(lies_in, arguments, self._takes(blank, values)))
        return if_else(inside, value, div(ZERO, ZERO))

    def _whole_family(self, blank: Term, values: Values) -> Term:
        takes = self._takes(blank, values)
        for family in values[blank].symbols:
            if list(family.args[1:]) == takes and as_value(family) is values[blank]:
                return family
        raise MisfitError

    def _premise(self, premise: Term, values: Values) -> Term:
        """A family inherits independence from one of which it transforms each member alone."""
        if premise.op not in (Op.IID, Op.INDEPENDENT_FAMILY):
            return self.filled(premise, values)
        blank = premise.args[0]
        indices = _variables_in(self._takes(blank, values), values[blank])
        member = applied(values[blank], indices)
        family = next((name for name in member.symbols if name.random), ZERO)
        rest = substitute(member, {make(Op.APPLY, family, *indices): ZERO}).symbols
        varies = any(index in rest for index in indices)
        if family is ZERO or any(name.random for name in rest) or (varies and premise.op is Op.IID):
            raise MisfitError
        return make(premise.op, family)

    def _fit(self, blank: Term, values: Values, context: Context) -> Iterator[Term]:
        """That the value is what the blank's declaration asks for."""
        domain, takes = self.filled(self.domains[blank][0], values), self._takes(blank, values)
        arguments = _variables_in(takes, values[blank], domain)
        value = applied(values[blank], arguments)
        kind = blank.data.kind
        if value.sort is not blank.sort or value.random != blank.random or value.loose:
            raise MisfitError
        if any(part.random for part in takes) or (kind is Kind.FINITE_SET and not is_finite(value)):
            raise MisfitError
        if not _is_single(value) or (domain is REAL and not _is_number(value, context)):
            raise MisfitError
        yield from (surely(provisos(part, context)) for part in (*takes, domain))
        inside = is_inhabited(value) if value.sort is Sort.SET else _inside(value, domain)
        fit = all_of(provisos(value, context), inside)
        for argument in reversed(arguments):
            fit = fit if fit is TRUE else bind(Op.FORALL, argument, argument.args[0], fit)
        yield surely(fit)

    def _check_versions(self, values: Values) -> None:
        """`| X = x` means something even where it has probability 0.

        There, what holds almost surely is no help: each variable must lie in its domain outright,
        and those that are pinned must be free to take any value in theirs.
        """
        sources = []
        for blank in (blank for blank in self.names if blank.random and self._pinned):
            indices = _variables_in(self._takes(blank, values), values[blank])
            value = applied(values[blank], indices)
            domain = self.filled(self.domains[blank][0], values)
            is_plain = value.op is Op.SYMBOL or (value.op is Op.APPLY and value.args[0].random)
            is_plain = is_plain and (not indices or list(value.args[1:]) == indices)
            if _inside(value, domain) is not TRUE or not (is_plain or has_value(value) is TRUE):
                raise MisfitError
            if blank in self._pinned:
                if not is_plain or _members(values_of(value)) != _members(domain):
                    raise MisfitError
                sources.append(value.args[0] if value.op is Op.APPLY else value)
        if len(set(sources)) < len(sources):
            raise MisfitError


def _pinned_in(term: Term) -> set[Term]:
    """The X of each `| X = x`."""
    pins = (p for p in term.subterms() if p.op is Op.VALUE and p.args[0] is not p.args[1])
    return {name for pin in pins for name in pin.args[0].symbols if name.random}


def _variables_in(domains: Sequence[Term], *avoid: Term) -> list[Term]:
    variables: list[Term] = []
    for domain in domains:
        variables.append(fresh(domain, (*avoid, *variables)))
    return variables


def _members(domain: Term) -> set[Term] | Term:
    return set(listed(domain) or ()) or domain


def _inside(value: Term, domain: Term) -> Term:
    own, members = listed(range_of(value)), listed(domain)
    return TRUE if own and members and set(own) <= set(members) else lies_in(value, domain)


def _is_single(value: Term) -> bool:
    """Not a function or a family by its bare name, nor infinity, nor a part of a notation."""
    if value.op in (Op.ADD, Op.MUL, Op.NEG, Op.DIV):
        return all(map(_is_single, value.args))
    is_notation = value.op in (Op.INFINITY, Op.TUPLE, Op.GIVEN, Op.VALUE, Op.LAW)
    return not is_notation and not value.is_function


def _is_number(value: Term, context: Context) -> bool:
    inclusions = [each for h in context.hypotheses for each in inclusions_in(h.term)]
    return bool(type_of(value)) and is_numeric(type_of(value), inclusions)


def _without_defined(term: Term) -> Term:
    """`f(a)` may be undefined where what is put for it is not, so DEFINED is spelt out first."""
    if not term.contains(Op.DEFINED):
        return term
    if term.op is Op.DEFINED:
        return _without_defined(defined(term.args[0]))
    return map_children(term, _without_defined)
