"""What the hypotheses say about how one variable is distributed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofcheck.experiments.specifying import with_plain_indices
from proofcheck.terms.binding import from_outside, instance, opened
from proofcheck.terms.build import TRUE, all_of, conjuncts, eq, indicator
from proofcheck.terms.ops import Op
from proofcheck.terms.sets import lies_in, listed
from proofcheck.terms.term import Term


@dataclass(frozen=True)
class Branch:
    """Where `event` occurs, the variable has this law given `parents`."""

    parents: tuple[Term, ...]
    splits: tuple[Term, ...]  # the indicators of the events among its conditions
    event: Term
    law: Term


def instances(hypotheses: Sequence[Term], indices: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each statement with what it takes for it to apply.

    One about every member of a family is taken at each of a few indices, or else at those given.
    """
    for part in (part for hypothesis in hypotheses for part in conjuncts(hypothesis)):
        if part.op is Op.SURELY:
            yield from instances(part.args, indices)
        elif part.op is Op.FORALL and _is_over_members(part):
            few = listed(part.args[0])
            for index in few or indices:
                applies = TRUE if few else lies_in(index, part.args[0])
                for needed, inner in instances(
                    [with_plain_indices(instance(part, index))], indices
                ):
                    yield all_of(applies, needed), inner
        else:
            yield TRUE, part


def _is_over_members(forall: Term) -> bool:
    parts = forall.args[1].subterms()
    return any(part.op is Op.APPLY and part.args[0].random and part.loose for part in parts)


def definitions(variable: Term, statements: Sequence[Term]) -> Iterator[Term]:
    for statement in statements:
        if statement.op in (Op.EQ, Op.IFF):
            sides = statement.args
            yield from (value for name, value in (sides, sides[::-1]) if name is variable)


def named_laws(variable: Term, statements: Sequence[Term]) -> list[list[Branch]]:
    """Grouped by what they are conditioned on, those with the most conditions first."""
    groups: dict[tuple[frozenset[Term], bool], list[Branch]] = {}
    for statement in statements:
        for branch in _branches(variable, statement, ()):
            groups.setdefault((frozenset(branch.parents), bool(branch.splits)), []).append(branch)
    return sorted(groups.values(), key=lambda group: -len(group[0].parents + group[0].splits))


def _branches(variable: Term, statement: Term, free: tuple[Term, ...]) -> Iterator[Branch]:
    """`free` are the variables of the quantifiers around the statement."""
    if statement.op is Op.FORALL:
        name, body = opened(statement, *free)
        for part in conjuncts(body):
            yield from _branches(variable, part, (*free, name))
    if statement.op is not Op.DISTRIBUTED or statement.args[0] is not variable:
        return
    _, law, given = statement.args
    parents, splits, events, unpinned = [], [], [], list(free)
    for condition in given.args:
        if condition.op is not Op.VALUE:
            splits.append(indicator(condition))
            events.append(condition)
            continue
        parent, value = condition.args
        parents.append(parent)
        if value in unpinned:
            unpinned.remove(value)
            law = from_outside(law, value, parent)
            events.append(lies_in(parent, value.args[0]))
        elif value is not parent:
            events.append(eq(parent, value))
    if not unpinned and not any(name in part.symbols for part in events + parents for name in free):
        yield Branch(tuple(parents), tuple(splits), all_of(*events), law)
