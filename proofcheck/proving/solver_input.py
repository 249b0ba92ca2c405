"""Gathering what the solver should be told when it is asked about some normal formulas."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from proofcheck.proving.algebra.atoms import atoms_of
from proofcheck.proving.algebra.scope import Scope
from proofcheck.proving.instantiation import instances, universals_in
from proofcheck.proving.knowledge import Universal
from proofcheck.terms.build import TRUE, conjuncts, implies
from proofcheck.terms.ops import ABOUT_LAWS, BINDERS, Op
from proofcheck.terms.sets import is_inhabited, listed
from proofcheck.terms.sharing import linked_names
from proofcheck.terms.term import Sort, Term

_MOST_ATOMS = 300
_BEYOND_CONSTANTS = (*BINDERS, *ABOUT_LAWS, Op.EXPECT, Op.ENTROPY, Op.APPLY, Op.SUBSET, Op.SURELY)


def context_of(
    formulas: Sequence[Term], scope: Scope, rounds: int = 1, written: Term = TRUE
) -> list[Term]:
    """The guards and hypotheses that bear on the formulas, with instances of the universal ones."""
    guards = [part for guard in _normal_guards(scope) for part in conjuncts(guard)]
    averages = any(atom.op is Op.EXPECT and not atom.random for atom in atoms_of(formulas))
    is_random = any(formula.random for formula in (*formulas, *guards))
    # What holds at an outcome rarely bears on an average, except through a rule.
    facts = [f for f in scope.knowledge.facts if is_random or not (averages and f.random)]
    context = _connected([*formulas, *guards], facts)
    universals = _connected_universals([*formulas, *guards, *context], scope)
    found = (
        instances(universals, [*formulas, *guards, *context], scope, rounds, written)
        if universals
        else []
    )
    if found:
        context = _connected([*formulas, *guards, *found], facts)
    return list(dict.fromkeys([*guards, *context, *found]))


def is_about_constants(formula: Term) -> bool:
    return not formula.random and not formula.contains(*_BEYOND_CONSTANTS)


def constants_context(formula: Term, scope: Scope) -> list[Term]:
    """For a question about constants alone, such as a sign, which many scopes ask alike."""
    known = (
        part
        for fact in (*_normal_guards(scope), *scope.knowledge.facts)
        for part in conjuncts(fact)
    )
    return _connected([formula], list(filter(is_about_constants, dict.fromkeys(known))))


def facts_about(formulas: Sequence[Term], scope: Scope) -> list[Term]:
    context = context_of(formulas, scope)
    return [*context, *atom_facts([*formulas, *context], scope)]


def atom_facts(formulas: Sequence[Term], scope: Scope) -> list[Term]:
    """What the rules in force know of each atom, and of the atoms that this brings in."""
    found: dict[Term, None] = {}
    atoms: list[Term] = []
    for _ in range(2):
        earlier, atoms = atoms, atoms_of([*formulas, *found])[:_MOST_ATOMS]
        if len(atoms) == len(earlier):
            break
        for about in scope.setting.facts:
            found.update(dict.fromkeys(about(atoms, scope)))
    universals: list[Universal] = []
    plain = []
    for fact in found:
        if is_quantified(fact):
            for part in universals_in(fact, [*formulas, *scope.guards]):
                if part.variables:
                    universals.append(part)
                elif not is_quantified(claim := implies(part.premise, part.body)):
                    plain.append(claim)
        elif fact is not TRUE:
            plain.append(fact)
    return plain + (instances(universals, [*formulas, *plain], scope, 1) if universals else [])


def without_idle_existence(formulas: Sequence[Term]) -> list[Term]:
    """That a term exists is of no use to the solver unless another formula speaks of that."""
    others = [formula for formula in formulas if formula.op is not Op.CONVERGES]
    return list(formulas) if any(other.contains(Op.CONVERGES) for other in others) else others


@lru_cache(maxsize=1 << 14)
def is_quantified(formula: Term) -> bool:
    return any(
        (atom.op in (Op.FORALL, Op.EXISTS) and listed(atom.args[0]) is None)
        or atom.op is Op.SUBSET
        or (atom.sort is Sort.SET)
        for atom in atoms_of([formula])
    )


def _normal_guards(scope: Scope) -> Iterable[Term]:
    """Each is normalised under those before it, which may be why it is defined."""
    for place, guard in enumerate(scope.guards):
        earlier = scope.setting.scope(scope.guards[:place])
        yield earlier.condition(guard)
        if (
            guard.op is Op.IN
            and guard.args[0].op is Op.SYMBOL
            and guard.args[0].args[0] is guard.args[1]
        ):
            inhabited = earlier.condition(is_inhabited(guard.args[1]))
            yield TRUE if is_quantified(inhabited) else inhabited


def _connected(seeds: Sequence[Term], facts: Sequence[Term]) -> list[Term]:
    names = linked_names(seeds, facts)
    return [fact for fact in facts if not names or names.issuperset(fact.symbols)]


def _connected_universals(seeds: Sequence[Term], scope: Scope) -> list[Universal]:
    reached = {symbol for seed in seeds for symbol in seed.symbols}
    return [
        universal
        for universal in scope.knowledge.universals
        if not reached.isdisjoint(universal.body.symbols)
        or set(universal.body.symbols) <= set(universal.variables)
    ]
