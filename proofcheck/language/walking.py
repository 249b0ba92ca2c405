"""Going through a tree of statements."""

from collections.abc import Iterable, Iterator

from proofcheck.language.statements import Cases, Section, Statement, Suppose, Theorem


def statements_in(body: Iterable[Statement]) -> Iterator[Statement]:
    """Those within blocks too."""
    for statement in body:
        yield statement
        if isinstance(statement, Theorem):
            yield statement.statement
            yield from statements_in(statement.proof.body if statement.proof else ())
        elif isinstance(statement, Cases):
            yield from statements_in(statement.branches)
        elif isinstance(statement, Section | Suppose):
            yield from statements_in(statement.body)
