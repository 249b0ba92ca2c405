"""Which statements can bear on each other."""

from collections.abc import Iterable, Sequence

from proofcheck.terms.term import Term


def linked_names(seeds: Iterable[Term], statements: Sequence[Term]) -> set[Term]:
    """The symbols of the seeds, and those that the statements tie to them, however indirectly."""
    mentioning: dict[Term, list[Term]] = {}
    for statement in statements:
        for name in statement.symbols:
            mentioning.setdefault(name, []).append(statement)
    reached: set[Term] = set()
    pending = list(seeds)
    while pending:
        for name in pending.pop().symbols:
            reached.add(name)
            pending += mentioning.pop(name, ())
    return reached
