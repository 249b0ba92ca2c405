"""The normal form of a joint entropy, and what is known of the variables in it."""

from collections.abc import Iterable, Sequence

from proofcheck.proving.algebra.polynomial import Poly
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.dependence import are_determined, are_independent, is_iid
from proofcheck.proving.rules.independence import possible_values
from proofcheck.proving.rules.symmetry import first_members
from proofcheck.terms.binding import at_outcome, is_family_member, random_variables
from proofcheck.terms.build import ZERO, add, indicator, make
from proofcheck.terms.laws import is_discrete
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import enclosing, is_finite, is_integer, values_of
from proofcheck.terms.term import Sort, Term


def entropy(members: Iterable[Term]) -> Term:
    return make(Op.ENTROPY, make(Op.TUPLE, *members), make(Op.TUPLE))


def members_of(atom: Term) -> tuple[Term, ...]:
    return atom.args[0].args


def has_continuous_law(member: Term, scope: Scope) -> bool:
    """Or may well have one, as a function of such a variable."""
    laws = (fact.args for fact in scope.knowledge.about_laws if fact.op is Op.DISTRIBUTED)
    continuous = {value for value, law, _ in laws if not is_discrete(law)}
    if continuous.isdisjoint((member, *random_variables(member))):
        return False
    return not (member.sort is Sort.CONDITION or is_integer(member) or finite_range(member, scope))


def finite_range(member: Term, scope: Scope) -> Term | None:
    """A finite set, not itself random, that holds the member's value."""
    if member.is_function:
        return None
    if member.sort is Sort.CONDITION:
        member = indicator(member)
    declared = enclosing(values_of(member))
    if is_finite(declared) and not declared.random:
        return declared
    values = possible_values(member, scope)
    return make(Op.SET, *values) if values else None


def simplified(atom: Term, scope: Scope) -> Term | None:
    members, inside = members_of(atom), scope.averaged()
    if not members:
        return ZERO
    if any(has_continuous_law(member, scope) for member in members):
        return None
    for place, member in enumerate(members):
        others = (*members[:place], *members[place + 1 :])
        if are_determined([member], others, inside):
            return entropy(others)
        if (plainer := _equivalent(member, others, inside)) is not None:
            return entropy((*others, plainer))
    return _split(members, inside) or _first_copy(atom, scope)


def _equivalent(member: Term, others: Sequence[Term], scope: Scope) -> Term | None:
    """A smaller term that tells just as much, beside the others: `2 X + Y` is X, beside Y."""
    if member.sort is Sort.CONDITION:
        is_family = member.is_function
        return None if is_family else indicator(member)
    if member.op is Op.EXP:
        return member.args[0]
    if member.op not in (Op.ADD, Op.MUL):
        return None
    groups = Poly.read(member).separated(lambda atom: not are_determined([atom], others, scope))
    groups.pop((), None)
    unknown = Poly.sum(Poly.of(monomial) * weight for monomial, weight in groups.items())
    if len(groups) == 1:
        [(monomial, weight)] = groups.items()
        unknown = Poly.of(monomial) if scope.knows_sign(Op.NE, weight) else unknown
    return None if unknown.term() is member else unknown.term()


def _split(members: Sequence[Term], scope: Scope) -> Term | None:
    for member in members if scope.knowledge.about_laws and len(members) > 1 else ():
        others = [other for other in members if other is not member]
        if are_independent([member], others, (), scope):
            return add(entropy([member]), entropy(others))
    return None


def _first_copy(atom: Term, scope: Scope) -> Term | None:
    """What is said of one member of an iid family may be said of the first."""
    variables = random_variables(atom.args[0])
    if len(variables) != 1 or not is_family_member(member := variables[0]):
        return None
    family = member.args[0]
    if not is_iid(family, scope) or not (firsts := first_members(family, 1)):
        return None
    # An expectation in it is a constant, which may be about other members too.
    return entropy(at_outcome(part, {member: firsts[0]}) for part in members_of(atom))
